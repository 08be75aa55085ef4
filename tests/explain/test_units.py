import random

import pytest

from spaneval import compare, score_files, score_labels, score_sets, score_spans, score_tags, score_words
from spaneval.explain.ledger import Ledger
from spaneval.explain.units import sentence_name, units_of
from tests.support import conll

TAGS = ["O", "O", "B-A", "I-A", "B-B"]


def units_in(*results):
    return units_of([Ledger().filled(one.tally) for one in results], sentence_name(results[0].tally))


def hits_and_sizes(*results):
    return [list(map(tuple, system.T.tolist())) for system in units_in(*results).counts]


def alone(results):
    return [(2 * one.tp, one.overall.gold + one.overall.pred) for one in results]


@pytest.mark.parametrize("size", [4, 50, 10_000])
@pytest.mark.parametrize("match", ["strict", "partial", "overlap", "coverage"])
def test_a_sentence_has_the_counts_that_it_has_alone(block_size, size, match):
    rng = random.Random(size)
    lengths = rng.choices([0, 1, 5, 40], k=30)
    gold, pred = ([rng.choices(TAGS, k=length) for length in lengths] for _ in range(2))
    expected = alone(score_tags([one], [other], match=match) for one, other in zip(gold, pred, strict=True))
    block_size(size)
    assert hits_and_sizes(score_tags(gold, pred, match=match)) == [expected]
    parts = [score_tags(gold[at : at + 7], pred[at : at + 7], match=match) for at in range(0, 30, 7)]
    assert hits_and_sizes(sum(parts)) == [expected]


@pytest.mark.parametrize("size", [64, 200, 100_000])
def test_long_sentences_run_over_stretches_whatever_the_prediction_is_cut_into(write, block_size, size):
    rng = random.Random(size)
    gold = [[(f"w{rng.randrange(999)}", rng.choice(TAGS)) for _ in range(rng.choice([2, 60]))] for _ in range(12)]
    pred = [[(token, rng.choice(TAGS)) for token, _ in sentence] for sentence in gold]
    halves = [
        [row for token, tag in rows for row in ((token[:1], tag), (token[1:], tag.replace("B-", "I-")))]
        for rows in pred
    ]
    expected = alone(
        score_tags([tag for _, tag in one], [tag for _, tag in other]) for one, other in zip(gold, pred, strict=True)
    )
    block_size(size)
    results = [score_files(write("g", conll(gold)), write("p", conll(rows))) for rows in (pred, halves)]
    assert hits_and_sizes(*results) == [expected, expected]


def test_a_pair_that_straddles_sentences_takes_half_its_credit_to_each(write):
    result = score_files(write("g", "a O\n\nb B-X\n"), write("p", "a B-X\nb I-X\n"), match="overlap")
    assert hits_and_sizes(result) == [[(1, 1), (1, 1)]]


def test_a_span_before_golds_text_is_in_the_first_sentence(write):
    result = score_files(write("g", "Ana B-X\nsang O\n\nwell O\n"), write("p", "So B-X\nAna B-X\nsang O\n\nwell O\n"))
    assert hits_and_sizes(result) == [[(2, 3), (0, 0)]]


def test_words():
    assert hits_and_sizes(score_words("我 爱 中国\n你 好", "我 爱 中 国 你 好")) == [[(4, 7), (4, 4)]]


def test_a_string_that_is_not_in_the_text_stays_in_its_record():
    gold, pred = [[(0, 3, "X")], [(0, 3, "X")]], [[("Zed", "X")], [("Bob", "X"), ("Zed", "X")]]
    assert hits_and_sizes(score_spans(gold, pred, ["Ana sang", "Bob too"])) == [[(0, 2), (2, 3)]]


@pytest.mark.parametrize(("documents", "name", "units"), [(19, "sentence", 39), (20, "document", 21)])
def test_documents_are_the_units_from_20_on(write, block_size, documents, name, units):
    block_size(64)
    text = "early B-X B-X\n\n" + "-DOCSTART- O O\n\na B-X B-X\n\nb B-X O\n\n" * documents
    found = units_in(score_files(write("both", text)))
    assert (found.name, found.counts.shape[2]) == (name, units)
    assert found.counts[0, :, -1].tolist() == ([2, 3] if name == "document" else [0, 1])


def test_a_document_ends_with_its_file(write):
    marked = score_files(write("marked", "-DOCSTART- O O\n\na B-X B-X\n\n" * 20))
    assert hits_and_sizes(marked + score_files(write("plain", "b B-X O\n"))) == [[(2, 2)] * 20 + [(0, 1)]]


def test_only_the_positive_class_counts_with_its_weights():
    result = score_labels([1, 1, 0, 0], [1, 0, 1, 0], positive=1, weights=[0.5, 2, 3, 4])
    assert hits_and_sizes(result) == [[(1, 1), (0, 2), (0, 3), (0, 0)]]


def test_classes_with_no_sentence_breaks_are_resampled_by_item(write, block_size):
    block_size(16)
    text = "a yes YES\nb skip no\nc no yes\n" * 10
    result = score_files(write("both", text), task="labels", positive="yes", skip="skip")
    assert units_in(result).name == "item"
    assert hits_and_sizes(result + result) == [[(2, 2), (0, 0), (0, 1)] * 20]


def test_parts_of_speech_are_resampled_by_sentence():
    result = score_labels([["N", "V"], ["N"]], [["N", "N"], ["N"]])
    assert units_in(result).name == "sentence"
    assert hits_and_sizes(result) == [[(2, 4), (2, 2)]]


def test_pooled_sets():
    assert hits_and_sizes(score_sets({1, 2}, {2, 3, 4}) + score_sets({5}, {5})) == [[(2, 5), (2, 2)]]


@pytest.mark.parametrize("size", [64, 100_000])
def test_a_long_text_with_no_breaks_is_resampled_in_runs(write, block_size, size):
    block_size(size)
    gold = write("g", "Loch B-X\nNess I-X\nis O\n" * 300)
    good, poor = (
        score_files(
            gold, write("p", "".join(f"Loch B-X\nNess {'I-X' if at % step else 'O'}\nis O\n" for at in range(300)))
        )
        for step in (20, 5)
    )
    runs = hits_and_sizes(good, poor)
    assert [len(system) for system in runs] == [pytest.approx(900 / 30, abs=1)] * 2
    assert [sum(hit for hit, _ in system) for system in runs] == [2 * 285, 2 * 240]
    assert all(hit % 2 == size % 2 == 0 for system in runs for hit, size in system)  # no run cuts a span
    comparison = compare(good, poor)
    assert comparison.pairs[0].p < 0.01
    assert "unit:run" in comparison.signature
