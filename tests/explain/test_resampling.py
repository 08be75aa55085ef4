from collections import Counter
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from scipy import stats

from spaneval.explain.resampling import bootstrap, holm, interval, p_value


def system(gold, rng, recall=0.7):
    """Hits and sizes. F1 tends to 2 * recall / (1 + recall + 0.2) where gold has 1.5 spans a unit."""
    tp = rng.binomial(gold, recall)
    return np.array([2 * tp, gold + tp + rng.poisson(0.3, len(gold))], float)


def exact_p(one, other):
    """Over every way to swap, in exact arithmetic."""

    def f1(units):
        size = sum(size for _, size in units)
        return sum(hit for hit, _ in units) / size if size else 0

    def difference(swaps):
        sides = zip(*(pair[::-1] if swap else pair for *pair, swap in zip(one, other, swaps, strict=True)), strict=True)
        return abs(np.subtract(*map(f1, sides)))

    differences = [difference(swaps) for swaps in product((False, True), repeat=len(one))]
    return sum(found >= differences[0] for found in differences) / len(differences)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("weight", [Fraction(1), Fraction(1, 10)], ids=["whole", "tenths"])
def test_p_is_that_of_enumerating_every_swap(seed, weight):
    """Tenths have no exact float, so ties show as differences in the last place."""
    rng = np.random.default_rng(seed)
    gold = rng.poisson(1.5, 7)
    sides = [system(gold, rng, recall).astype(int).astype(object) * weight for recall in (0.4, 0.8)]
    exact = exact_p(*(side.T.tolist() for side in sides))
    found = p_value(*(side.astype(float) for side in sides), 40_000, seed)
    assert found == pytest.approx(exact, abs=4 * (exact * (1 - exact) / 40_000) ** 0.5 + 1e-9)


@pytest.mark.parametrize(("wins", "losses"), [(9, 1), (80, 60), (120, 90), (70, 55)])
def test_on_items_it_is_the_sign_test(wins, losses):
    right = np.repeat([0, 1, 1], [wins, losses, 50]), np.repeat([1, 0, 1], [wins, losses, 50])
    one, other = (np.array([2 * side, np.full(len(side), 2)], float) for side in right)
    assert p_value(one, other, 100_000, 0) == pytest.approx(stats.binomtest(wins, wins + losses).pvalue, rel=0.08)


def test_p_is_never_zero_and_is_one_against_itself():
    one, other = np.array([[0.0] * 100, [2.0] * 100]), np.full((2, 100), 2.0)
    assert p_value(one, other, 999, 0) == 1 / 1000
    assert p_value(one, one, 999, 0) == 1


def test_the_bootstrap_draws_every_unit_alike():
    """20 units of one kind, which are drawn together, and two others: their counts are trinomial."""
    counts = np.array([[[0.0] * 20 + [1, 100], [100.0] * 22]])
    drawn = Counter(np.rint(bootstrap(counts, 50_000, 0)[:, 0] * 2200).astype(int).tolist())
    for first, second in product(range(3), repeat=2):
        share = stats.multinomial.pmf([first, second, 22 - first - second], 22, [1 / 22, 1 / 22, 20 / 22])
        assert drawn[first + 100 * second] / 50_000 == pytest.approx(share, abs=0.005)


def test_every_system_gets_the_same_draws():
    rng = np.random.default_rng(0)
    one = system(rng.poisson(1.5, 300), rng)
    scores = bootstrap(np.array([one, one * [[0.5], [1]]]), 500, 0)
    assert scores[:, 0].std() > 0.01
    assert scores[:, 1] == pytest.approx(scores[:, 0] / 2)


def test_intervals_cover_the_truth_95_times_in_100():
    rng = np.random.default_rng(0)
    truths = np.array([2 * recall / (1.2 + recall) for recall in (0.7, 0.6)])
    covered = np.zeros(2)
    for seed in range(400):
        gold = rng.poisson(1.5, 150)
        scores = bootstrap(np.array([system(gold, rng, 0.7), system(gold, rng, 0.6)]), 600, seed)
        for at, (values, truth) in enumerate([(scores[:, 0], truths[0]), (np.diff(scores), np.diff(truths)[0])]):
            low, high = interval(values)
            covered[at] += low <= truth <= high
    assert covered / 400 == pytest.approx([0.95, 0.95], abs=0.03)


def test_the_test_rejects_5_true_nulls_in_100():
    rng = np.random.default_rng(0)
    rejected = 0
    for seed in range(1000):
        gold = rng.poisson(1.5, 150)
        rejected += p_value(system(gold, rng), system(gold, rng), 399, seed) <= 0.05
    assert rejected / 1000 == pytest.approx(0.05, abs=0.018)


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.005]) == pytest.approx([0.06, 0.03, 0.06, 0.02])
    assert holm([0.7, 0.6]) == [1, 1]
    assert holm([]) == []
