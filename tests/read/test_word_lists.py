import random
from itertools import accumulate, pairwise

import numpy as np
import pytest

from spaneval import score_words
from tests.support import counts, refusal


def cut(rng, items, chance):
    cuts = [0, *(at for at in range(1, len(items)) if rng.random() < chance), len(items)]
    return [items[start:end] for start, end in pairwise(cuts)]


def random_sides(rng):
    """One text, cut twice into words and sentences. Most sentence breaks are shared."""
    texts = cut(rng, "".join(rng.choices("我爱中ก่aé😀", k=rng.randint(1, 200))), 0.1)
    sides = []
    for chance in rng.choices((0.1, 0.5, 1), k=2):
        sentences = []
        for text in texts:
            first, *others = cut(rng, cut(rng, text, chance), 0.05)
            if sentences and rng.random() < 0.15:
                first = sentences.pop() + first
            sentences += first, *others
        sides.append(sentences)
    return sides


def oracle(gold, pred):
    """Gold's count, the prediction's and their intersection, from sets of offsets."""

    def spans(pieces):
        return set(pairwise(accumulate(map(len, pieces), initial=0)))

    words = [spans(word for sentence in side for word in sentence) for side in (gold, pred)]
    sentences = [spans(map("".join, side)) for side in (gold, pred)]
    boundaries = [{end for _, end in side} - {end for _, end in sentences[0]} for side in words]
    return [(len(one), len(other), len(one & other)) for one, other in (words, boundaries, sentences)]


def scores(result):
    return [(found.gold, found.pred, found.tp) for found in (result.overall, result.boundaries, result.sentences)]


def as_text(sentences):
    return "\n".join(map(" ".join, sentences))


@pytest.mark.parametrize("size", [1, 7, 40, 100_000])
def test_counts_equal_those_of_sets_of_offsets(block_size, size):
    block_size(size)
    rng = random.Random(size)
    for _ in range(50):
        gold, pred = random_sides(rng)
        assert scores(score_words(gold, pred)) == oracle(gold, pred)
        assert scores(score_words(as_text(gold), as_text(pred))) == oracle(gold, pred)


def test_swapping_sides_swaps_precision_and_recall():
    rng = random.Random(1)
    for _ in range(40):
        gold, pred = random_sides(rng)
        one, other = score_words(gold, pred), score_words(pred, gold)
        assert (one.precision, one.recall) == (other.recall, other.precision)
        assert one.sentences.precision == other.sentences.recall


def test_the_parts_add_up_to_the_whole():
    rng, vocab = random.Random(2), ["我", "爱", "a"]
    parts = [random_sides(rng) for _ in range(30)]
    gold, pred = ([sentence for part in parts for sentence in part[side]] for side in (0, 1))
    assert sum(score_words(*part, vocab) for part in parts).to_dict() == score_words(gold, pred, vocab).to_dict()


@pytest.mark.parametrize(
    ("gold", "pred", "expected"),
    [
        (["我", "爱", "中", "国"], ["我", "爱", "中国"], (2, 1, 2)),
        ("我/爱/中/国", "我/爱/中国", (2, 1, 2)),
        (["中", "国", "我", "爱"], "中国 我 爱", (2, 1, 2)),
        ([["学生", "会", "去", "学生会"]], [["学生会", "去", "学生", "会"]], (1, 3, 3)),
        ([["今天", "下雨", "了"]], [["今天", "\u3000", "下", "", "雨", "了"]], (2, 2, 1)),
        ([["New York", "is"]], [["New", "York", "is"]], (1, 2, 1)),
        ([["好"], [], ["共", "３", "本", "书"]], [["好"], [" "], ["共", "3", "本书"]], (3, 1, 2)),
        (np.array([["a", "b"], ["c", "d"]]), (iter(words) for words in [["ab"], ["c", "d"]]), (2, 1, 2)),
        ("我 爱\r\n\r\n中国\r\n", "\ufeff我爱\n中国", (1, 1, 2)),
        ("我 爱\r中国\r", [["我爱"], ["中国"]], (1, 1, 2)),
        ([], [], (0, 0, 0)),
        ("", [[]], (0, 0, 0)),
    ],
)
def test_forms_of_input(gold, pred, expected):
    result = score_words(gold, pred)
    assert counts(result) == expected
    assert result.sentences.tp == result.sentences.gold


def test_empty_sentences_count_for_nothing(block_size):
    gold, pred = [[], ["a", "b"], [], [" "], ["c"], []], [["ab"], ["c"]]
    for size in (1, 100):
        block_size(size)
        assert scores(score_words(gold, pred)) == [(3, 2, 1), (1, 0, 0), (2, 2, 2)]


def test_boundaries_do_not_depend_on_the_match():
    gold, pred = [["㈱", "会社"], ["は", "大", "きい"]], [["(株)", "会", "社"], ["は", "大きい"]]
    for match in ("strict", "partial", "coverage"):
        assert scores(score_words(gold, pred, match=match))[1] == (3, 3, 2)


@pytest.mark.parametrize(
    ("gold", "cause"),
    [
        (["我 爱 中 国", "你 好"], "whole sentence"),
        (["我/爱/中国", "你/好"], "whole sentence"),
        ([["我", None]], "sentence 1, token 2"),
        ([["我"], [("爱", "v")]], "sentence 2, token 1"),
        ([["我\x00爱"]], "U+0000"),
        ({"我", "爱"}, "not the set"),
        (None, "expected a list"),
    ],
)
def test_bad_input(gold, cause):
    assert cause in refusal(score_words, gold, [["我", "爱"]])
