import pickle
import random
from collections import Counter

import pytest

from spaneval import score_files, score_labels, score_sets, score_spans, score_tags, score_words
from tests.support import conll, refusal


def texts(spans):
    return [span.text for span in spans]


def random_spans(rng):
    starts = (rng.randrange(30) for _ in range(rng.randrange(8)))
    return {(start, start + rng.choice((1, 1, 2, 3, 8)), rng.choice("AB")) for start in starts}


def slow_errors(gold, pred):
    """Grow each error from one unmatched span, by adding those of the other side that overlap."""
    left = {("gold", *span) for span in gold - pred} | {("pred", *span) for span in pred - gold}
    while left:
        error = [left.pop()]
        for side, start, end, _ in error:
            found = {other for other in left if other[0] != side and other[1] < end and start < other[2]}
            error += found
            left -= found
        golds, preds = (frozenset(span[1:] for span in error if span[0] == side) for side in ("gold", "pred"))
        yield slow_kind(list(golds), list(preds)), golds, preds


def slow_kind(golds, preds):
    if not golds or not preds:
        return "missed" if golds else "spurious"
    if len(golds) > 1 or len(preds) > 1:
        return "split" if len(golds) == 1 else "merge" if len(preds) == 1 else "tangled"
    if golds[0][:2] == preds[0][:2]:
        return "label"
    return "boundary" if golds[0][2] == preds[0][2] else "both"


def triples(spans):
    return frozenset((span.start, span.end, span.label) for span in spans)


def check_confusion_adds_up(result):
    confusion = result.errors().confusion
    for name, counts in result.labels.items():
        assert sum(confusion.get(name, {}).values()) == pytest.approx(counts.gold)
        assert sum(row.get(name, 0) for row in confusion.values()) == pytest.approx(counts.pred)


@pytest.mark.parametrize("text", [None, "x" * 40])
def test_every_false_positive_and_negative_is_in_exactly_one_error(text):
    rng = random.Random(0)
    gold = [random_spans(rng) for _ in range(500)]
    pred = [random_spans(rng) | {span for span in spans if rng.random() < 0.3} for spans in gold]
    result = score_spans(list(map(sorted, gold)), list(map(sorted, pred)), text and [text] * len(gold))
    errors = result.errors()
    expected = Counter(
        (number, *error)
        for number, sides in enumerate(zip(gold, pred, strict=True), 1)
        for error in slow_errors(*sides)
    )
    assert Counter((one.sentence, one.kind, triples(one.gold), triples(one.pred)) for one in errors) == expected
    assert errors.kinds == Counter(error[1] for error in expected)
    assert (sum(len(one.gold) for one in errors), sum(len(one.pred) for one in errors)) == (result.fn, result.fp)
    check_confusion_adds_up(result)


@pytest.mark.parametrize("match", ["partial", "overlap"])
def test_lenient_matches_leave_errors_for_all_that_lost_credit(match):
    rng = random.Random(1)
    gold, pred = ([sorted(random_spans(rng)) for _ in range(200)] for _ in "gp")
    result, strict = score_spans(gold, pred, match=match), score_spans(gold, pred)
    errors = result.errors()
    in_errors = sum(len(one.gold) for one in errors), sum(len(one.pred) for one in errors)
    full = result.overall.gold - in_errors[0]
    assert result.overall.pred - in_errors[1] == full
    assert full == result.tp if match == "overlap" else full <= strict.tp < result.tp
    check_confusion_adds_up(result)


def test_half_credit_is_an_error_and_coverage_has_none():
    sides = [(0, 4, "X")], [(0, 2, "X")]
    assert [error.kind for error in score_spans(*sides, match="partial").errors()] == ["boundary"]
    assert not score_spans(*sides, match="overlap").errors()
    assert "coverage" in refusal(score_spans(*sides, match="coverage").errors)


def test_errors_do_not_depend_on_blocks_or_on_pooling(block_size):
    rng = random.Random(2)
    sizes = [rng.choice((1, 5, 90)) for _ in range(30)]
    gold, pred = ([rng.choices(["O", "O", "B-A", "I-A", "B-B", "B-C"], k=size) for size in sizes] for _ in "gp")
    whole = score_tags(gold, pred).errors().to_dict()
    for error in whole["errors"]:
        for span in error["gold"]:
            assert gold[error["sentence"] - 1][span["start"]][2:] == span["label"]
    assert sum(map(score_tags, gold, pred)).errors().to_dict() == whole
    block_size(16)
    assert score_tags(gold, pred).errors().to_dict() == whole


def test_pooled_files_name_their_own_places_and_share_gold_spelling(write):
    first = score_files(write("a", "Ana O B-per\nsaw O O\nOrta B-LOC B-LOC\n"))
    second = score_files(write("b", "Hi O O\nBo B-PER O\nand O O\nCy B-PER B-PER\n"))
    errors = (first + second).errors(label="PER")
    assert [error.places for error in errors] == [["a:1"], ["b:2"]]
    assert errors.confusion == {"LOC": {"LOC": 1}, "PER": {"PER": 1, "(missed)": 1}, "(spurious)": {"PER": 1}}


def test_each_side_is_shown_in_its_own_tokens_and_lines(write):
    gold = write("g", "We O\nleft O\n\nNew B-LOC\nYork I-LOC\n's O\ncafé O\n")
    pred = write("p", "We O\nleft O\nNew O\nYork's B-LOC\ncafé O\n")
    (error,) = score_files(gold, pred).errors()
    assert (error.kind, error.sentence, error.places) == ("boundary", 2, ["g:4", "p:4"])
    assert error.contexts == (("New York 's café", ((0, 8),)), ("We left New York's café", ((12, 18),)))


def test_a_side_with_no_tokens_has_the_other_sides(write):
    (error,) = score_files(write("g", "Ana O\nsaw O\nBo B-PER\n"), write("p", "O\nB-PER\nB-PER\n")).errors()
    assert (texts(error.pred), error.context) == (["saw"], "Ana saw Bo")


def test_running_text_keeps_its_spacing_and_counts_characters():
    result = score_spans([[], [(3, 13, "LOC")]], [[], [(8, 13, "LOC")]], ["First.", "🙂, Lake\tOrta!"])
    (error,) = result.errors()
    assert error.gold[0][:2] + error.gold[0][4:6] == ("Lake\tOrta!", "LOC", 3, 13)
    assert error.context == "🙂, Lake\tOrta!"
    assert result.errors().lengths == (("characters", 9, 16, 1, 0, 0),)


def test_a_string_that_is_not_in_the_text_is_spurious():
    errors = score_spans([(0, 3, "PER")], [("Eve", "PER")], "Ana saw Bo").errors()
    assert sorted((error.kind, texts(error.gold + error.pred)) for error in errors) == [
        ("missed", ["Ana"]),
        ("spurious", ["Eve"]),
    ]
    assert "[Eve] is not in: Ana saw Bo" in str(errors)


def test_a_discontinuous_span_differs_from_its_extent(write):
    write("g.txt", "left and right arm\n")
    write("p.txt", "left and right arm\n")
    gold, pred = write("g.ann", "T1\tX 0 4;15 18\tleft arm\n"), write("p.ann", "T1\tX 0 18\tleft and right arm\n")
    (error,) = score_files(gold, pred).errors()
    assert (error.kind, texts(error.gold), error.places) == ("boundary", ["left … arm"], ["g.ann:1", "p.ann:1"])


def test_words_of_a_multiword_token_go_by_their_forms(write):
    def file(name, second):
        rows = [("1-2", "zum"), ("1", "zu"), ("2", second), ("3", "Glück")]
        return write(name, conll([[(*row, *"_" * 8) for row in rows]], "\t"))

    errors = score_files(file("g.conllu", "dem"), file("p.conllu", "m")).errors()
    assert [(error.kind, texts(error.gold), texts(error.pred)) for error in errors] == [("text", ["dem"], ["m"])]
    assert "[zum] Glück  = [dem]" in str(errors)


def test_segmentation():
    errors = score_words("我/爱/中/国/的/New/York", "我爱/中/国/的/New/Yo/rk", vocab=["我", "中"]).errors()
    assert [(error.kind, texts(error.gold), texts(error.pred)) for error in errors] == [
        ("merge", ["我", "爱"], ["我爱"]),
        ("split", ["York"], ["Yo", "rk"]),
    ]
    assert errors[0].context == "我爱中国的New York"
    assert [span.seen for span in errors[0].gold] == [True, False]
    assert [(row.min, row.gold, row.tp) for row in errors.lengths] == [(1, 5, 3), (3, 1, 1), (4, 1, 0)]
    assert errors.to_dict()["iv"] == {"gold": 2, "tp": 1, "recall": 0.5}


def test_a_character_a_line_is_not_spaced_out(write):
    rows = zip("于2008年5月", ["O", "B-DATE", *["I-DATE"] * 6], "O" * 8, strict=True)
    (error,) = score_files(write("both", conll([rows]))).errors()
    assert (texts(error.gold), error.context) == (["2008年5月"], "于2008年5月")


def test_classes_are_confused_by_weight():
    result = score_labels([0, 1, 1, 2, 2], [1, 1, 0, 2, 0], weights=[2, 1, 0.5, 1, 0])
    errors = result.errors()
    assert [(error.kind, error.sentence) for error in errors] == [("label", 1), ("label", 3)]
    assert errors.confusion == {"0": {"1": 2}, "1": {"0": 0.5, "1": 1}, "2": {"2": 1}}
    assert len(result.errors(label=1)) == 2
    assert "label  item 3\n  gold  1\n  pred  0\n" in str(errors)


def test_sets():
    errors = (score_sets(["a", "b"], ["b", "c"]) + score_sets(["d"], [])).errors()
    found = [(error.sentence, error.kind, *texts(error.gold + error.pred), error.context) for error in errors]
    assert found == [(1, "missed", "a", None), (1, "spurious", "c", None), (2, "missed", "d", None)]


def test_a_label_may_be_called_like_a_margin():
    confusion = score_spans([(0, 1, "A"), (2, 3, "A")], [(0, 1, "(missed)")]).errors().confusion
    assert confusion == {"A": {"(missed)": 1, "((missed))": 1}}


def test_context_and_text_are_bounded():
    text = "a" * 5000 + "b" * 5000 + "c" * 5000
    short, long = score_spans([(2000, 2003, "X"), (5000, 10_000, "X")], [], text).errors()
    assert short.contexts[0] == ("…" + "a" * 403 + "…", ((201, 204),))
    assert (texts(long.gold), long.context) == (["b" * 400 + "…"], "…" + "a" * 200 + "b" * 600 + "…")


@pytest.fixture
def repeats():
    gold = [[(0, 3, "PER")], [(0, 3, "LOC")], [(0, 3, "PER")], [(0, 3, "LOC")], [(0, 3, "LOC")], []]
    pred = [[], [(0, 3, "ORG")], [], [(0, 3, "ORG")], [(0, 3, "ORG")], [(0, 3, "PER")]]
    return score_spans(gold, pred, ["Ana ran", "Rio won", "Ana sat", "Rio lost", "Rio drew", "Run now"])


def test_most_frequent(repeats):
    expected = [("label", (("Rio", "LOC"),), (("Rio", "ORG"),), 3), ("missed", (("Ana", "PER"),), (), 2)]
    assert list(repeats.errors().frequent) == expected
    assert list(repeats.errors(top=1).frequent) == expected[:1]


def test_filters(repeats):
    def sentences(**filters):
        return [error.sentence for error in repeats.errors(**filters)]

    assert sentences(kind=["missed", "spurious"]) == sentences(label="PER") == [1, 3, 6]
    assert sentences(label="ORG", top=2) == [2, 4]
    assert sentences(kind="label", label="PER") == sentences(top=0) == []
    assert repeats.errors(label="ORG", top=2).total == 3
    assert "'PERSON'" in refusal(repeats.errors, label="PERSON")
    assert "spurious" in refusal(repeats.errors, kind="extra")
    assert "--top" in refusal(repeats.errors, top=-1)


def test_errors_are_a_value(repeats):
    errors = repeats.errors(kind="label", top=2)
    assert pickle.loads(pickle.dumps(errors)) == errors != repeats.errors()
    assert "Rio" in errors._repr_html_()
    with pytest.raises(AttributeError):
        errors.total = 0


def test_nothing_to_score():
    for result in (score_tags([], []), score_tags(["O"], ["O"]), score_words("a b", "a b")):
        assert "0 errors" in str(result.errors())
        assert result.errors().to_dict()["errors"] == []


def test_texts_with_the_same_bytes_in_memory_are_not_one_error():
    result = score_tags([["B-LOC"], ["B-LOC"]], [["O"], ["O"]], tokens=[["US"], ["单"]])
    assert list(result.errors().frequent) == []
