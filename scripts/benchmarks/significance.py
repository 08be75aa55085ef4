"""Intervals and paired tests, against SciPy's bootstrap and permutation test."""

import random
import tracemalloc

import numpy as np
from scipy import stats

import spaneval
from benchmarks import corpus
from benchmarks.harness import agree, amount, faster, race
from spaneval.explain.ledger import Ledger
from spaneval.explain.units import units_of

SENTENCES, TOKENS = 3000, 62_000


def _systems(tokens, systems, sentences=None):
    """Each system takes some sentences from gold and the rest from one flawed prediction."""
    tagged = corpus.tagged(tokens)
    gold, pred = tagged.gold[:sentences], tagged.pred[:sentences]
    rng = random.Random(0)
    return [
        spaneval.score_tags(gold, [pair[rng.random() < 0.8] for pair in zip(gold, pred, strict=True)])
        for _ in range(systems)
    ]


def _segmenters():
    gold = corpus.words(TOKENS, alphabet=corpus.HAN)[:SENTENCES]
    return [spaneval.score_words(gold, corpus.resegmented(gold, seed)) for seed in range(2)]


def _with_scipy(counts):
    """The interval of the difference, and p, given each sentence's counts for free."""

    def difference(hit_a, size_a, hit_b, size_b, axis):
        return hit_b.sum(axis) / size_b.sum(axis) - hit_a.sum(axis) / size_a.sum(axis)

    hit, size = (row.ravel() for row in counts.transpose(1, 0, 2))

    def swapped(a, b, axis):
        return abs(difference(hit[a], size[a], hit[b], size[b], axis))

    options = {"n_resamples": 10_000, "vectorized": True, "batch": 100, "random_state": 0}
    interval = stats.bootstrap(counts.reshape(4, -1), difference, paired=True, method="percentile", **options)
    units = np.arange(len(hit)).reshape(2, -1)
    test = stats.permutation_test(units, swapped, permutation_type="samples", alternative="greater", **options)
    return interval.confidence_interval, test.pvalue


def _against_scipy(work, results, **targets):
    counts = units_of([Ledger().filled(result.tally) for result in results], "sentence").counts
    ours, theirs = race(lambda: spaneval.compare(*results), lambda: _with_scipy(counts), rounds=2)
    (pair,), (interval, p) = ours.value.pairs, theirs.value
    for end, their_end in zip(pair.ci, interval, strict=True):
        agree(end, their_end, 0.04 * (pair.ci[1] - pair.ci[0]))
    agree(pair.p, p, 0.025)
    return faster(work, ours.seconds, "SciPy bootstrap and permutation_test", theirs.seconds, **targets)


def _seconds(work, results):
    return amount(work, race(lambda: spaneval.compare(*results), seconds=0, rounds=1)[0].seconds, "s")


def _memory(results, resamples):
    tracemalloc.start()
    spaneval.compare(*results, resamples=resamples)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return amount(f"`compare`, memory for {resamples:,} resamples of 3,000 sentences", peak / 2**20, "MiB", 16)


def measure(folder):
    systems = _systems(TOKENS, 10, SENTENCES)
    yield _against_scipy("`compare`, 10,000 resamples of 3,000 sentences", systems[:2], floor=10, aim=25)
    yield _against_scipy("`compare`, the same for word segmentation", _segmenters(), floor=10)
    yield _seconds("`compare`, 10 systems on 3,000 sentences", systems)
    yield _seconds(
        "`compare`, 2 systems on 1M sentences", [sum([part] * 20) for part in _systems(1_010_000, 2, 50_000)]
    )
    yield _memory(systems[:2], 10_000)
    yield _memory(systems[:2], 100_000)
