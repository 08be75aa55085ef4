"""The HTML report in Chromium and in Firefox."""

import io
import json
import random
import re
from pathlib import Path

import pypdf
import pytest

from spaneval import score_files
from spaneval.cli import app
from tests import browsers
from tests.support import conll

PAGE = Path("page.html")
MARKUP = "</script><img/src=x/onerror=alert(1)><!--"
LABEL = '<b>"X'
# Token, gold, the old system and the new one.
SENTENCES = [
    [("🙂", "O", "O", "O"), ("Ana", "B-PER", "O", "B-PER"), ("saw", "O", "O", "O"), ("Orta", "B-LOC", "B-ORG", "O")],
    [(MARKUP, f"B-{LABEL}", "O", f"B-{LABEL}"), ("Bo", "B-PER", "B-PER", "O")],
    [("@a", "O", "O", "O"), ("مرحبا", "O", "B-LOC", "O"), ("بالعالم", "O", "O", "O")],
    *([(f"name{number}", "B-PER", "O", "B-PER")] for number in range(30)),
]
SHOWN = "[data-system]:not(.other)"


@pytest.fixture(scope="module", params=browsers.PROGRAMS)
def browser(request, tmp_path_factory):
    if browsers.PROGRAMS[request.param] is None:
        pytest.skip("needs chromedriver and firefox on the PATH")
    running = browsers.Browser(request.param, tmp_path_factory.mktemp("profile"))
    yield running
    running.close()


@pytest.fixture
def report(browser, write):
    def opened(*arguments, **more):
        assert app.run(["report", *map(str, arguments), "-o", str(PAGE), "--resamples", "1000"]) == 0
        browser.open(PAGE, **more)
        return browser

    yield opened
    assert browser.complaints() == []


@pytest.fixture
def files(write):
    names = ["gold", "runs/old", "runs/<i>new"]
    for column, name in enumerate(names, 1):
        write(name, conll([[(row[0], row[column]) for row in sentence] for sentence in SENTENCES]))
    return names


@pytest.fixture
def page(report, files):
    return report(*files, "--by", "length", address="#system=old")


def click(page, selector, text=""):
    page.value(
        f"[...document.querySelectorAll({json.dumps(selector)})]"
        f".find(one => one.textContent.startsWith({json.dumps(text)})).click()"
    )


def choose(page, selector, option):
    chosen = f"[...one.options].findIndex(option => option.text.startsWith({json.dumps(option)}))"
    page.each(selector, f"one.selectedIndex = {chosen}, one.dispatchEvent(new Event('change'))")


def type_in(page, selector, *keys):
    page.each(selector, "one.focus(), one.select()")
    page.press(*keys)


def boxes(page, selector):
    return page.each(selector, "one.getBoundingClientRect().toJSON()")


def records(write, name, *spans_by_text):
    lines = (json.dumps({"text": text, "spans": spans}) + "\n" for text, spans in spans_by_text)
    return write(name, "".join(lines))


def span(text, words, label, **more):
    return {"start": text.index(words), "end": text.index(words) + len(words), "label": label, **more}


def test_nothing_loads_from_outside(page):
    assert [url for url in page.requests() if not url.startswith(("data:", PAGE.resolve().as_uri()))] == []
    assert not re.search(r"https?://|url\(|@import", PAGE.read_text(encoding="utf-8"))


def test_markup_shows_as_text(page):
    assert MARKUP in page.each("#errors mark")
    assert page.each("nav button") == ["<i>new", "old"]
    click(page, f"{SHOWN} .link", LABEL)
    assert page.each("#errors mark") == [MARKUP]
    assert page.value("[document.images.length, document.scripts.length]") == [0, 2]


def test_the_best_system_comes_first_and_the_tested_pairs_are_named(report, files):
    page = report(*files, "gold")
    assert page.each(".winner") == ["gold has the highest F1, 100.00."]
    assert page.each("#systems > .frame:first-of-type tbody .link") == ["gold", "runs/<i>new", "runs/old"]
    assert "against the baseline, runs/old, and no other pair" in page.each("#systems .caption")[0]
    assert page.each(f"{SHOWN} .lead b") == ["100.00"]


def test_the_menus_count_what_the_other_filters_leave(page):
    assert page.each("#status") == ["1 to 25 of 34"]
    choose(page, "#label", "LOC")
    assert page.each("#errors .kind") == ["label", "spurious"]
    assert page.each("#kind option") == ["all", "label (1)", "spurious (1)"]
    click(page, f"{SHOWN} .link", "label")
    assert page.each("#errors mark") == ["Orta", "Orta"]
    assert page.each("#label option") == ["all", "LOC (1)", "ORG (1)"]
    assert page.each("#kind, #label", "one.value") == ["label", "LOC"]
    click(page, "#clear")
    assert page.each("#status") == ["1 to 25 of 34"]


def test_a_search_marks_its_hits(page):
    type_in(page, "#text", *"ANA")
    assert page.each("#errors .kind") == ["missed", "label"]
    assert page.each("#errors .hit") == ["Ana"] * 3
    click(page, "#in")
    assert page.each("#errors mark") == ["Ana"]
    type_in(page, "#text", *"nowhere")
    assert page.each("#status") == ["No error matches."]


def test_a_word_is_found_however_it_was_cut_and_wraps_whole(report, write):
    lines = [(f"{'我 ' * size}中华 人民 好", f"{'我 ' * size}中 华人 民 好") for size in range(8, 24)]
    sides = (write(name, "\n".join(own)) for name, own in zip(("gold", "pred"), zip(*lines, strict=True), strict=True))
    page = report(*sides, address="#text=华人民&in=spans", width=390)
    assert page.each("#status") == ["1 to 16 of 16"]
    assert page.each("#errors li:first-child .hit") == ["华", "人民", "华人", "民"]
    assert len({round(box["height"]) for box in boxes(page, "#errors mark")}) == 1


def test_slices_records_and_changes_open_their_errors(report, files):
    page = report(*files, "--by", "length", address="#system=old&kind=spurious")
    click(page, f"{SHOWN} .link", "1-5 tokens")
    assert page.each("#status") == ["1 to 25 of 34"]
    click(page, f"{SHOWN} [data-opens*=record]")
    assert page.each("#errors mark") == ["Ana", "Orta", "Orta"]
    assert page.each("#changes .link") == ["32", "1", "2"]
    click(page, "#changes [data-opens*=broken]")
    assert page.each("#errors mark") == ["Bo"]
    click(page, "#changes [data-opens*=removed]")
    assert page.each("#errors mark.pred") == ["Orta", "مرحبا"]
    assert page.each("#change option") == ["all", "fixed (32)", "removed (2)", "broken (1)"]
    assert page.each("#meaning") == ["Errors of old with a false positive that <i>new does not have."]


def test_a_slice_lists_its_own_errors(report, write):
    rows = [{"text": f"Ana {lang}", "lang": lang, "spans": [span("Ana", "Ana", "PER")]} for lang in ("fi", "pt", "fi")]
    write("gold", "\n".join(map(json.dumps, rows)))
    page = report("gold", records(write, "pred", *((row["text"], []) for row in rows)), "--by", "lang")
    click(page, ".link", "fi")
    assert page.each("#errors .place > :first-child") == ["record 1", "record 3"]


def test_the_address_keeps_the_view(page):
    def view():
        return page.each("#system, #kind, #label, #text", "one.value"), page.each("#errors mark")

    start = view()
    choose(page, "#kind", "missed")
    type_in(page, "#text", *"name29")
    searched = view()
    assert searched == (["old", "missed", "", "name29"], ["name29"])
    click(page, "nav button", "<i>new")
    assert page.each(f"{SHOWN} .lead b") == [f"{200 * 32 / (34 + 32):.2f}"]
    page.back()
    assert view() == searched
    page.reload()
    assert view() == searched
    link = page.value("location.hash")
    page.back()
    page.back()
    assert view() == start
    page.open(PAGE, link)
    assert view() == searched


def test_an_address_that_was_mistyped_still_opens(page):
    page.open(PAGE, "#system=none&change=constructor&page=99&size=x&unknown=1&%")
    assert page.each("#status") == ["1 to 2 of 2"]


def test_pages_turn_and_jump(page):
    click(page, "[data-turn='1']")
    assert page.each("#errors mark") == [f"name{number}" for number in range(21, 30)]
    type_in(page, "#page", "1", "Enter")
    assert page.each("#status") == ["1 to 25 of 34"]
    choose(page, "#size", "100")
    assert page.each("#status") == ["1 to 34 of 34"]


def test_the_keyboard_follows_a_row_to_its_errors(page):
    page.value(f"document.querySelector('{SHOWN} .link').focus()")
    page.press("Enter", "Tab")
    assert page.value("document.activeElement.id") == "system"
    assert 0 <= boxes(page, "#system")[0]["top"] < 200
    assert page.each("#label", "one.value") == ["PER"]


def test_mixed_direction(report, write):
    directions = {
        "הוא עובד ב Microsoft Research בחיפה .": "rtl",
        "@name قال إن Microsoft Research رائعة": "rtl",
        "Microsoft Research נמצאת בחיפה": "rtl",
        "Microsoft Research is not far from תל אביב": "ltr",
    }
    gold = records(write, "gold", *((text, [span(text, "Microsoft Research", "ORG")]) for text in directions))
    halves = ((text, [span(text, "Microsoft", "A"), span(text, "Research", "B")]) for text in directions)
    page = report(gold, records(write, "pred", *halves))
    assert page.each("#errors .sentence", "one.dir")[::2] == list(directions.values())
    marks = boxes(page, "#errors mark.pred")
    assert all(0 < second["left"] - first["right"] < 15 for first, second in zip(marks[::2], marks[1::2], strict=True))


def test_nested_and_crossing_spans_each_have_their_extent(report, write):
    text = "University of New York City"
    spans = [span(text, *one) for one in (("University of New York", "ORG"), ("New York", "LOC"), ("York City", "X"))]
    page = report(records(write, "gold", (text, spans)), records(write, "pred", (text, [span(text, text, "ORG")])))
    found = page.each("#errors mark.gold", "[one.textContent, one.dataset.label]")
    assert found == [["University of New York", "ORG"], ["New York", "LOC"], ["York City", "X"]]


def test_classes_show_as_classes(report, write):
    page = report(write("gold", "spam\nham\nham\n"), write("pred", "ham\nham\nham\n"), "--task", "labels")
    assert page.each("#errors li:first-child .sentence") == ["spam", "ham"]


@pytest.fixture
def wide(write):
    """Three systems and two labels whose long names differ only at the end. Each finds 459 of 1,377 spans."""
    labels = [f"a_label_with_a_very_long_name_that_goes_on_and_on_{end}" for end in "AB"]
    write("gold", conll([[("w", f"B-{labels[at % 2]}")] for at in range(1377)]))
    rows = [[("w", f"B-{labels[at % 2]}" if at < 459 else "O")] for at in range(1377)]
    names = [f"bert_large_cased_whole_word_masking_lr3e-5_batch32_warmup500_seed{seed}" for seed in (1, 2, 3)]
    return ["gold", *(write(name, conll(rows)) for name in names), "--beta", "2", "--by", "length"]


def test_at_390_pixels_all_can_be_reached(report, wide):
    page = report(*wide, width=390)
    assert page.value("document.documentElement.scrollWidth") <= 390
    assert all(box["right"] <= 390 for box in boxes(page, "nav button"))
    assert not any(page.each("th bdi, .link, nav button", "one.scrollWidth > one.clientWidth + 1"))
    page.value("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    signs = page.each(".scroll", "[one.scrollWidth > one.clientWidth + 1, one.parentElement.matches('.overflows')]")
    assert [True, True] in signs
    assert all(overflows == signed for overflows, signed in signs)
    page.each(".scroll", "one.scrollLeft = 1000")
    assert all(box["left"] >= 0 for box in boxes(page, f"{SHOWN} tbody th"))


def test_at_1280_pixels_no_column_is_lost(report, wide):
    assert not any(report(*wide).each(".scroll", "one.scrollWidth > one.clientWidth + 1"))


def test_paper_has_whole_tables_of_every_system(report, wide):
    sheets = pypdf.PdfReader(io.BytesIO(report(*wide).pdf())).pages
    text = " ".join(" ".join(sheet.extract_text() for sheet in sheets).split())
    assert len(re.findall(r"overall [\d. ]+ 1,377 459 459 0 918", text)) == 3
    assert len(re.findall(r"1,377 459 459 0 918 1,377 [\d.]+ to [\d.]+", text)) == 3


@pytest.fixture
def confident(write):
    """More distinct scores than the page keeps."""
    rng, text = random.Random(0), "a b"
    scores = [rng.random() for _ in range(2500)]
    labels = rng.choices(["X", "Y"], k=len(scores))
    gold = ((text, [span(text, "a" if rng.random() < s else "b", one)]) for s, one in zip(scores, labels, strict=True))
    pred = ((text, [span(text, "a", one, score=s)]) for s, one in zip(scores, labels, strict=True))
    return records(write, "gold", *gold), records(write, "pred", *pred)


def reading(page):
    return page.each(".reading b")


def scored_at(files, threshold, **options):
    result = score_files(*files, threshold=float(threshold), **options)
    return [threshold, *(f"{100 * share:.2f}" for share in (result.precision, result.recall, result.f1))]


def test_each_point_of_the_curve_is_what_scoring_at_its_threshold_gives(report, confident):
    page = report(*confident)
    readings = [reading(page)]
    page.each(".slider", "one.focus()")
    for keys in (["Home"], ["Right", "Right"], ["End"]):
        page.press(*keys)
        readings.append(reading(page))
    page.each(".curve", "one.scrollIntoView()")
    (chart,) = boxes(page, ".curve")
    page.point(chart["left"] + chart["width"] / 4, chart["top"] + chart["height"] / 8)
    readings.append(reading(page))
    assert len({threshold for threshold, *_ in readings}) == 5
    assert readings == [scored_at(confident, threshold) for threshold, *_ in readings]
    page.point(1, 1)
    assert reading(page) == readings[-2]
    choose(page, ".labels", "Y")
    assert reading(page) == scored_at(confident, reading(page)[0], only="Y")


@pytest.mark.parametrize(
    ("typed", "wanted"),
    [
        ({}, {}),
        ({"precision": "80"}, {"precision": 0.8}),
        ({"precision": "0.73"}, {"precision": 0.73}),
        ({"recall": "30,5%"}, {"recall": 0.305}),
        ({"precision": "70", "recall": "20"}, {"precision": 0.7, "recall": 0.2}),
    ],
)
def test_a_wanted_precision_or_recall_gives_the_commands_threshold(report, confident, typed, wanted):
    page, curve = report(*confident), score_files(*confident).curve(**wanted)
    for name, keys in typed.items():
        type_in(page, f".least-{name}", *keys)
    for label, sweep in (("all", curve.overall), ("X", curve.labels["X"])):
        choose(page, ".labels", label)
        assert reading(page)[0] == sweep.short_threshold((sweep.target if wanted else sweep.best).threshold)


def test_a_recall_out_of_reach_says_so(report, confident):
    page = report(*confident)
    type_in(page, ".least-recall", *"99")
    assert reading(page)[0] == "none"
    assert page.each(".reason")[0].startswith("No threshold gives recall ≥ 99%")
    type_in(page, ".least-recall", *"lots")
    assert page.each(".reason") == ["Type a percentage, such as 90."]


def test_the_page_rounds_as_the_command_does(page):
    shares = [part / whole for whole in (32, 160, 800, 7) for part in range(whole + 1)]
    assert page.value(f"{shares}.map(percent)") == [f"{100 * share:.2f}" for share in shares]


def test_coverage_has_scores_and_says_that_it_has_no_errors(report, files):
    page = report(*files, "--match", "coverage")
    gold = sum(len(row[0]) for sentence in SENTENCES for row in sentence if row[1] != "O")
    found = gold - len("OrtaBo")
    assert page.each(f"{SHOWN} .lead b") == [f"{200 * found / (gold + found):.2f}"]
    shown = page.value("document.body.innerText")
    assert ("lists no errors" in shown, "Kinds of error" in shown, "Previous" in shown) == (True, False, False)


def test_names_with_control_characters_still_choose_and_filter(report, write):
    gold = write("gold", json.dumps({"text": "Ana", "spans": [[0, 3, "PER"]], "k\tt": "x"}))
    page = report(gold, gold, records(write, "a\tb", ("Ana", [])), "--by", "k\tt")
    choose(page, "#system", "a")
    assert page.each("#errors .kind", "one.textContent") == ["missed"]


def test_a_mark_of_both_directions_leaves_the_sentence_in_order(report, write):
    text = "قال John Smith في New York Times أمس ok ثم غادر"
    gold = records(write, "gold", (text, [span(text, "New York Times", "ORG")]))
    page = report(gold, records(write, "pred", (text, [span(text, "York Times أمس", "ORG")])))
    assert page.each("#errors .embedded", "one.dir") == ["ltr", ""]


def test_the_labels_say_that_only_the_positive_class_has_its_errors_listed(report, write):
    page = report(write("gold", "a\nb\nc\n"), write("pred", "b\nc\nc\n"), "--task", "labels", "--positive", "a")
    assert "Only the errors in class a are listed." in " ".join(page.each(".caption", "one.textContent"))
