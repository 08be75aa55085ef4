import json
import random

import pytest

from spaneval import compare, score_files, score_labels, score_sets, score_spans, score_tags, score_words
from tests.support import conll, refusal

GOLD = "Ana B-PER\nsaw O\n\nLake B-LOC\nOrta I-LOC\n"


def deltas(*results):
    return [pair.delta for pair in compare(*results, resamples=10).pairs]


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (GOLD.replace("B-PER", "B-ORG"), "sentence 1 differs in its spans or labels"),
        (GOLD.replace("I-LOC", "B-LOC"), "sentence 2 differs in its spans or labels"),
        (GOLD.replace("Ana B-PER\nsaw O", "Ana O\nsaw B-PER"), "sentence 1 differs in its spans or labels"),
        (GOLD.replace("saw", "was"), "the texts differ"),
        (GOLD.replace("\n\n", "\n"), "one has 2 sentences and the other 1"),
        (GOLD.replace("saw O\n\n", "\nsaw O\n"), "sentence 1 differs in its length"),
    ],
)
def test_any_change_to_gold_is_refused(write, other, cause):
    results = [score_files(write(name, text), name) for name, text in (("a", GOLD), ("b", other))]
    assert f"a and b were scored on different gold: {cause}." in refusal(compare, *results)


def test_the_same_sentences_in_another_order_are_refused():
    one, other = [["B-X"], ["O"]], [["O"], ["B-X"]]
    assert "different gold" in refusal(compare, score_tags(one, one), score_tags(other, other))


@pytest.mark.parametrize("size", [80, 100_000])
@pytest.mark.parametrize("match", ["strict", "coverage"])
def test_the_form_of_the_prediction_does_not_matter(write, block_size, size, match):
    rng = random.Random(size)
    gold = [
        [(f"w{rng.randrange(9999)}", rng.choice(["O", "B-A", "B-B"])) for _ in range(rng.choice([3, 50]))]
        for _ in range(10)
    ]
    forms = [
        conll(gold),
        conll([[row for rows in gold for row in rows]]),
        conll([[(token + "x" * (rng.random() < 0.03), "B-Z") for token, _ in rows] for rows in gold]),
        conll([[(tag,) for _, tag in rows] for rows in gold]),
        "".join(json.dumps({"text": " ".join(token for token, _ in rows), "entities": []}) + "\n" for rows in gold),
    ]
    results = []
    for text in forms:
        block_size(size := size + 7)
        results.append(score_files(write("g", conll(gold)), write("p", text), match=match))
    assert deltas(*results) == [0, -1, 0, -1]


def test_pooled_batches_are_the_whole():
    gold = [["B-X", "O"], ["B-Y"], [], ["O", "B-X"]]
    assert deltas(score_tags(gold, gold), sum(score_tags([one], [one]) for one in gold)) == [0]


def test_tags_from_memory_are_the_tags_of_a_file(write):
    tags = [["B-PER", "O"], ["B-LOC", "I-LOC"]]
    assert deltas(score_files(write("g", GOLD), "g"), score_tags(tags, tags)) == [0]


@pytest.mark.parametrize("texts", [None, ["Ana saw Lake Orta", "and then Bob did"]])
def test_offsets_do_not_depend_on_how_far_a_prediction_reaches(texts):
    gold, far = [[(0, 3, "X")], [(9, 12, "X")]], [[(5, 16, "X")], [(1, 2, "Y"), (10, 15, "X")]]
    assert deltas(score_spans(gold, gold, texts), score_spans(gold, far, texts)) == [-1]
    moved = [[(0, 3, "X")], [(10, 12, "X")]]
    assert "sentence 2" in refusal(compare, score_spans(gold, gold, texts), score_spans(moved, gold, texts))


def test_words_cut_otherwise_are_other_gold():
    assert "different gold" in refusal(
        compare, score_words("我 爱 中国", "我爱中国 "), score_words("我 爱中 国", "我爱中国 ")
    )


def test_weights_are_part_of_gold():
    results = [score_labels([0, 1], [0, 1], weights=weights) for weights in ([1, 2], [1, 3])]
    assert "different gold" in refusal(compare, *results)


def test_sets_have_no_order():
    assert deltas(score_sets(["a", "b"], ["a", "b"]), score_sets(["b", "a"], ["x"])) == [-1]
    assert "different gold" in refusal(compare, score_sets(["a", "b"], ["a"]), score_sets(["a", "c"], ["a"]))


def test_records_by_id_may_be_reordered_or_missing_but_not_extra(write):
    lines = [json.dumps({"id": at, "text": f"Ana {at}", "spans": [[0, 3, "X"]]}) + "\n" for at in range(4)]
    whole, reordered, short, long = (
        score_files(write("g", "".join(lines[:3])), write("p", "".join(some)), allow_missing=True)
        for some in (lines[:3], lines[2::-1], lines[1:3], lines)
    )
    assert deltas(whole, reordered, short) == pytest.approx([0, 4 / 5 - 1])
    assert "Records that a prediction adds" in refusal(compare, whole, long)
