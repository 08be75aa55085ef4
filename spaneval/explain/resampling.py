"""The bootstrap and the paired randomisation test of pooled F1, on counts as `units` gives them.

A resample needs only how often each unit was drawn, and most units have the same counts as many others. So
each common kind of unit gets one random number, its total, and only the rare ones are drawn singly. The
distribution is exactly that of drawing every unit. Resamples are made in batches that fit the processor's cache.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from spaneval.model.arrays import Array, Floats, Ints, changes, row_hashes, where

LEVEL = 0.95
# Multiplications a batch. Past this, BLAS starts threads, which on a busy machine cost more than they save.
_BATCH_WORK = 1 << 18
# How many single draws, and how many coin flips, take as long as one binomial number.
_DRAWS_A_BINOMIAL, _FLIPS_A_BINOMIAL = 12, 64
# Differences in F1 that are this close are equal: far above rounding error, far below one span in a billion.
_TIE = 1e-12


class _Kinds(NamedTuple):
    """Units as rows. Their order depends on their counts alone, so shuffling the input changes nothing."""

    common: Floats  # each once
    times: Ints  # how often each of those occurs
    rare: Floats  # as often as they occur

    @classmethod
    def of(cls, columns: Floats, least: int) -> "_Kinds":
        hashes = row_hashes(columns)
        order = hashes.argsort()
        firsts = where(changes(hashes[order]))
        times = np.diff(firsts, append=len(order))
        common = times >= least
        return cls(columns.T[order[firsts[common]]], times[common], columns.T[order[np.repeat(~common, times)]])

    def batches(self, resamples: int) -> Iterator[int]:
        size = max(_BATCH_WORK // (self.common.size + self.rare.size), 1)
        return (min(size, resamples - done) for done in range(0, resamples, size))


def bootstrap(counts: Floats, resamples: int, seed: int) -> Floats:
    """Each system's F1, in a column, when as many units as there are get drawn with replacement."""
    systems, _, units = counts.shape
    kinds = _Kinds.of(counts.reshape(2 * systems, units), _DRAWS_A_BINOMIAL)
    shares = np.append(len(kinds.rare), kinds.times) / units
    random = np.random.default_rng(seed)
    scores = []
    for size in kinds.batches(resamples):
        drawn = random.multinomial(units, shares, size)
        totals = drawn[:, 1:] @ kinds.common + _times_drawn(random, drawn[:, 0], len(kinds.rare)) @ kinds.rare
        scores.append(_f1(totals.reshape(size, systems, 2)))
    return np.concatenate(scores)


def interval(values: Floats) -> tuple[float, float]:
    """The percentile interval."""
    low, high = np.quantile(values, [(1 - LEVEL) / 2, (1 + LEVEL) / 2]).tolist()
    return low, high


def p_value(one: Floats, other: Floats, resamples: int, seed: int) -> float:
    """Two-sided: how often F1 differs at least as much when each unit's two outputs swap on a coin flip."""
    totals = one.sum(axis=1), other.sum(axis=1)
    observed = abs(_f1(totals[1]) - _f1(totals[0]))
    moves = (other - one).compress((other != one).any(axis=0), axis=1)  # all that a swap moves
    if not moves.size:
        return 1.0
    kinds = _Kinds.of(moves, _FLIPS_A_BINOMIAL)
    random = np.random.default_rng(seed)
    as_large = 0
    for size in kinds.batches(resamples):
        moved = random.binomial(kinds.times, 0.5, (size, len(kinds.times))) @ kinds.common
        moved += _flips(random, size, len(kinds.rare)) @ kinds.rare
        as_large += int(np.count_nonzero(abs(_f1(totals[1] - moved) - _f1(totals[0] + moved)) >= observed - _TIE))
    return (as_large + 1) / (resamples + 1)


def holm(p_values: Sequence[float]) -> list[float]:
    """Adjusted so that the chance of any false finding among them all is at most the level."""
    adjusted, floor = list(p_values), 0.0
    for rank, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        floor = adjusted[at] = max(floor, min((len(p_values) - rank) * p_values[at], 1.0))
    return adjusted


def _times_drawn(random: np.random.Generator, draws: Ints, units: int) -> Floats:
    """A row for each number of draws: how often each unit came up."""
    cells = random.integers(0, units, draws.sum())
    cells += np.repeat(np.arange(len(draws)) * units, draws)
    return np.bincount(cells, minlength=len(draws) * units).reshape(len(draws), units).astype(float)


def _flips(random: np.random.Generator, rows: int, columns: int) -> Floats:
    bits = np.unpackbits(np.frombuffer(random.bytes(rows * columns // 8 + 1), np.uint8), count=rows * columns)
    return bits.reshape(rows, columns).astype(float)


def _f1(totals: Array) -> Floats:
    """The last axis holds hit and size."""
    hit, size = totals[..., 0], totals[..., 1]
    scores: Floats = np.divide(hit, size, out=np.zeros(hit.shape), where=size > 0)
    return scores
