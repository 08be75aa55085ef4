import json
import re
from pathlib import Path

import pytest

from spaneval.cli import app
from tests import chromium
from tests.support import conll

MARKUP = "</script><img/src=x/onerror=alert(1)><!--"
LABEL = '<b>"X'
# Token, gold, first system, second system.
SENTENCES = [
    [("🙂", "O", "O", "O"), ("Ana", "B-PER", "O", "B-PER"), ("saw", "O", "O", "O"), ("Orta", "B-LOC", "B-ORG", "O")],
    [(MARKUP, f"B-{LABEL}", "O", f"B-{LABEL}"), ("Bo", "B-PER", "B-PER", "B-PER")],
    [("@a", "O", "O", "O"), ("مرحبا", "O", "B-LOC", "O"), ("بالعالم", "O", "O", "O")],
    *([(f"name{number}", "B-PER", "O", "B-PER")] for number in range(30)),
]


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if chromium.PROGRAM is None:
        pytest.skip("needs chromium on the PATH")
    running = chromium.Chromium(tmp_path_factory.mktemp("profile"))
    yield running
    running.close()


@pytest.fixture
def files(write):
    for column, name in enumerate(("gold", "runs/old", "runs/<i>new"), 1):
        write(name, conll([[(row[0], row[column]) for row in sentence] for sentence in SENTENCES]))
    return ["gold", "runs/old", "runs/<i>new"]


@pytest.fixture
def page(browser, files):
    assert app.run(["report", *files, "-o", "page.html", "--resamples", "1000"]) == 0
    browser.open(Path("page.html"))
    yield browser
    assert browser.complaints() == []


def texts(page, selector):
    return page.value(f"[...document.querySelectorAll({selector!r})].map(found => found.textContent)")


def click(page, selector):
    page.value(f"document.querySelector({selector!r}).click()")


def choose(page, name, option):
    page.value(
        f"""{{ const select = document.getElementById({name!r});
        select.value = [...select.options].find(option => option.text.startsWith({option!r})).value;
        select.dispatchEvent(new Event("change")); }}"""
    )


def search(page, words):
    page.value("{ const box = document.getElementById('text'); box.focus(); box.select(); }")
    page.call("Input.insertText", text=words)


def test_nothing_loads_from_outside(page):
    assert [url for url in page.requests() if not url.startswith("data:")] == [Path("page.html").resolve().as_uri()]
    assert not re.search(r"https?:|url\(|@import", Path("page.html").read_text(encoding="utf-8"))


def test_markup_shows_as_text(page):
    assert MARKUP in texts(page, "#errors mark")
    assert LABEL in texts(page, "[data-filter=label]")
    assert texts(page, "nav button") == ["old", "<i>new"]
    assert page.value("[document.images.length, document.scripts.length]") == [0, 2]


def test_filters(page):
    assert texts(page, "#status") == ["1 to 25 of 34"]
    choose(page, "kind", "label")
    assert texts(page, "#errors mark") == ["Orta", "Orta"]
    choose(page, "kind", "all")
    choose(page, "label", "LOC")
    assert texts(page, "#errors .kind") == ["label", "spurious"]
    choose(page, "label", "all")
    search(page, "ANA")
    assert texts(page, "#errors .kind") == ["missed", "label"]
    click(page, "#marked")
    assert texts(page, "#errors mark") == ["Ana"]
    search(page, "nowhere")
    assert texts(page, "#status") == ["No error matches."]


def test_a_name_in_a_table_filters(page):
    click(page, "[data-filter=label][data-value*=X]")
    assert texts(page, "#errors mark") == [MARKUP]


def test_pages_and_systems(page):
    click(page, "[data-turn='1']")
    assert texts(page, "#errors mark") == [f"name{number}" for number in range(21, 30)]
    click(page, "[data-show='1']")
    assert texts(page, "#errors .place") == ["gold:4"]
    assert texts(page, "[data-system]:not([hidden]) .lead b") == [f"{100 * 2 * 33 / (34 + 33):.2f}"]


def test_a_sentence_runs_the_way_most_of_its_letters_do(page):
    directions = page.value("[...document.querySelectorAll('.sentence')].map(line => getComputedStyle(line).direction)")
    assert directions[:6] == ["ltr", "ltr", "ltr", "ltr", "rtl", "ltr"]


def test_a_narrow_window_does_not_scroll_sideways(page):
    page.open(Path("page.html"), width=360)
    assert page.value("document.documentElement.scrollWidth") == 360


def test_coverage_has_scores_and_says_that_it_has_no_errors(browser, files):
    assert app.run(["report", *files, "-o", "page.html", "--match", "coverage", "--resamples", "1000"]) == 0
    browser.open(Path("page.html"))
    click(browser, "[data-show='1']")
    gold = sum(len(row[0]) for sentence in SENTENCES for row in sentence if row[1] != "O")
    found = gold - len("Orta")
    assert texts(browser, "[data-system]:not([hidden]) .lead b") == [f"{200 * found / (gold + found):.2f}"]
    shown = browser.value("document.body.innerText")
    assert ("lists no errors" in shown, "Kinds of error" in shown, "Previous" in shown) == (True, False, False)
    assert browser.complaints() == []


def test_a_cut_list_says_so(spaneval, files):
    assert spaneval("report gold runs/old -o page.html --top 5").status == 0
    html = Path("page.html").read_text(encoding="utf-8")
    assert "the first 5 of 34 errors" in html
    assert len(json.loads(re.search(r'id="data">(.*?)</script>', html)[1])["systems"][0]) == 5


@pytest.mark.parametrize(
    ("arguments", "sections"),
    [
        ("ner/gold.conll ner/pred.jsonl", {"Labels", "Match modes", "Confusion", "Precision against recall"}),
        ("ner/gold.conll ner/baseline.conll ner/pred.conll --semeval", {"Side by side", "SemEval 2013"}),
        ("ner/gold.conll ner/pred.conll --task labels", {"Labels", "Confusion"}),
        ("ner/gold.conll ner/gold.conll", {"Labels"}),
        ("zh/gold.txt zh/pred.txt --vocab zh/vocab.txt", {"Kinds of error", "Recall by length and vocabulary"}),
    ],
)
def test_sections(spaneval, tmp_path, monkeypatch, arguments, sections):
    monkeypatch.chdir(Path(__file__).parents[2] / "fixtures")
    assert spaneval(f"report {arguments} -o {tmp_path}/page.html --resamples 100").status == 0
    html = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert sections <= set(re.findall("<h2>(.*?)</h2>", html))
    assert ("Precision against recall" in html) == ("jsonl" in arguments)
    assert "resamples:100|seed:0" in html
    assert "few-resamples" in html


def test_one_file_may_hold_both_sides_and_no_spans(spaneval, write):
    assert spaneval(f"report {write('both', 'a O O' + chr(10) + 'b O O')} -o page.html").status == 0
    assert "0 of 0 predicted" in Path("page.html").read_text(encoding="utf-8")


def test_a_refusal_leaves_every_file_as_it_was(spaneval, files, write):
    before = Path("gold").read_bytes()
    assert "one of the inputs" in spaneval("report gold runs/old -o gold").err
    assert Path("gold").read_bytes() == before
    assert spaneval(f"report gold absent -o {write('page.html', 'earlier')}").status == 2
    assert Path("page.html").read_text() == "earlier"
