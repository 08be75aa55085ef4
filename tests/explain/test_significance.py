import json
import pickle
import statistics

import numpy as np
import pytest

from spaneval import compare, score_tags
from tests.support import codes, refusal


def finding(found, sentences=100, **options):
    """A system that finds the one span of each of the first sentences, and nothing else."""
    return score_tags([["B-X"]] * sentences, [["B-X"]] * found + [["O"]] * (sentences - found), **options)


def f1(found):
    return 2 * found / (100 + found)


def test_each_system_is_set_against_the_first():
    compared = compare(finding(60), finding(80), finding(59), finding(55), names=["base", "a", "b", "c"])
    assert [(pair.a, pair.b) for pair in compared.pairs] == [("base", "a"), ("base", "b"), ("base", "c")]
    assert [pair.delta for pair in compared.pairs] == pytest.approx([f1(n) - f1(60) for n in (80, 59, 55)])
    # With n differences, all one way, 2 of the 2^n swaps are as extreme.
    assert [pair.p for pair in compared.pairs] == pytest.approx([1 / 10_001, 1, 2 / 32], rel=0.1)
    assert [pair.p_adjusted for pair in compared.pairs] == pytest.approx([3 / 10_001, 1, 4 / 32], rel=0.1)
    scores = list(map(f1, (60, 80, 59, 55)))
    assert (compared.mean, compared.sd) == pytest.approx((statistics.mean(scores), statistics.stdev(scores)))
    better, same, _ = compared.verdict.split("\n")
    assert better.startswith("a is significantly better than base (F1 +13.89 points, adjusted p = 0.0003)")
    assert same.startswith("b is not significantly different from base")


def test_one_system_has_the_binomial_interval():
    compared = compare(finding(50), resamples=50_000)
    assert compared.systems[0].ci == pytest.approx((f1(40), f1(60)))  # the 2.5% and 97.5% points of B(100, 0.5)
    assert (compared.pairs, compared.sd, compared.notes) == ((), None, ())
    assert "F1 66.67%, 95% interval is 57.14% to 75.00%" in str(compared)


def test_a_system_against_itself():
    (pair,) = compare(finding(60), finding(60)).pairs
    assert (pair.delta, pair.ci, pair.p, pair.significant) == (0, (0, 0), 1, False)


def test_the_seed_decides_and_is_signed():
    results = finding(60), finding(57)
    one, again, other = (compare(*results, resamples=np.int64(2000), seed=seed) for seed in (1, 1, 2))
    assert one == again
    assert one.pairs != other.pairs
    assert "|resamples:2000|seed:1|unit:sentence|version:" in one.signature
    assert json.loads(json.dumps(one.to_dict())) == one.to_dict()


def test_the_order_of_sentences_changes_nothing():
    gold = [["B-X"] * (1 + at % 7) for at in range(50)]
    pred = [["B-X" if (at + token) % 3 else "O" for token in range(len(tags))] for at, tags in enumerate(gold)]
    assert compare(score_tags(gold, pred)) == compare(score_tags(gold[::-1], pred[::-1]))


def test_it_is_immutable_and_pickles_without_the_spans():
    compared = compare(finding(6000, 10_000), finding(5000, 10_000), resamples=1000)
    pickled = pickle.dumps(compared)
    assert len(pickled) < 10_000
    assert str(pickle.loads(pickled)) == str(compared)
    for name in ("seed", "anything"):
        with pytest.raises(AttributeError):
            setattr(compared, name, 1)


def test_too_little_to_go_on_is_said():
    assert codes(compare(finding(10, 20))) == set()
    assert codes(compare(finding(10, 19))) == {"few-units"}
    assert codes(compare(finding(10, 20), resamples=100)) == {"few-resamples"}
    mostly_empty = [["B-X"]] + [["O"]] * 100
    assert "only 1 sentence." in str(compare(score_tags(mostly_empty, mostly_empty)))


def test_no_spans_at_all():
    compared = compare(score_tags(["O"], ["O"]), score_tags(["O"], ["O"]))
    assert (compared.systems[0].ci, compared.pairs[0].p) == ((0, 0), 1)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"resamples": 0}, "--resamples takes"),
        ({"resamples": 10**9}, "1,000,000"),
        ({"resamples": 1.5}, "--resamples takes"),
        ({"seed": -1}, "--seed takes"),
        ({"names": ["one"]}, "a list of 2 names"),
        ({"names": "ab"}, "a list of 2 names"),
    ],
)
def test_bad_options(options, words):
    assert words in refusal(compare, finding(1), finding(2), **options)


def test_only_results_with_the_same_settings():
    assert "different settings" in refusal(compare, finding(1), finding(2, unlabeled=True))
    assert "compare(*results)" in refusal(compare, [finding(1), finding(2)])
    assert "score each system first" in refusal(compare, 0.9, 0.8)
