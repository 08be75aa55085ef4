"""The counts at every threshold: predictions join from the most confident down, those that tie together."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from spaneval.model.arrays import Array, Floats, Ints, changes, where
from spaneval.model.counts import Counts, plain, ratio

_MOST_PLACES = 17
_EXACT = 2**53  # whole numbers below this are exact as floats


@dataclass(frozen=True, slots=True)
class Point(Counts):
    """The counts of the predictions that score `threshold` or more."""

    threshold: float = 0
    tn: float | None = None  # in the labels task

    def to_dict(self, beta: float | None = None) -> dict[str, float]:
        found = {"threshold": self.threshold} | Counts.to_dict(self, beta)
        return found if self.tn is None else found | {"tn": self.tn}


class Wanted(NamedTuple):
    """The least precision and the least recall that a target must have."""

    precision: float | None = None
    recall: float | None = None


@dataclass(frozen=True, eq=False)
class Sweep:
    """One precision-recall curve. Thresholds fall, so recall rises."""

    thresholds: Floats
    pred: Floats
    tp: Floats
    gold: float
    wanted: Wanted
    beta: float | None = None
    negatives: float | None = None  # in the labels task, the items that gold gives another class
    lowest: float = -math.inf  # the --threshold, under which there may be predictions that it lacks

    def __post_init__(self) -> None:
        for column in (self.thresholds, self.pred, self.tp):
            column.setflags(write=False)

    @classmethod
    def of(cls, scores: Floats, worth: Array, earned: Array, gold: float, *more: Any) -> Sweep:
        """From the predictions in falling order of score, and what each adds to `pred` and to `tp`."""
        last = where(changes(scores[::-1])[::-1])
        pred, tp = (column.cumsum(dtype=float).take(last) for column in (worth, earned))
        return cls(scores.take(last), pred, np.minimum(tp, gold), gold, *more)  # sums of weights round

    def __repr__(self) -> str:
        return f"<Sweep average_precision={self.average_precision:.4f} points={len(self.thresholds)}>"

    @property
    def precisions(self) -> Floats:
        return _ratios(self.tp, self.pred)

    @property
    def recalls(self) -> Floats:
        return _ratios(self.tp, self.gold)

    @property
    def average_precision(self) -> float:
        """Each rise in recall times the precision at which it came, summed. Not interpolated."""
        return ratio(float((np.diff(self.tp, prepend=0) * self.precisions).sum()), self.gold)

    def short_threshold(self, threshold: float) -> str:
        """One of the thresholds, with the fewest digits that keep the same predictions."""
        return repr(float(self.short_thresholds(where(self.thresholds == threshold))[0]))

    def short_thresholds(self, indices: Ints) -> Floats:
        """The thresholds at these indices, each rounded down as far as it keeps the same predictions."""
        exact = self.thresholds.take(indices)
        next_lower = np.append(self.thresholds[1:], np.nextafter(self.lowest, -math.inf)).take(indices)
        shortest = exact.copy()
        for places in range(_MOST_PLACES, 0, -1):
            scale = 10.0**places
            digits = np.round(exact.clip(-_EXACT, _EXACT) * scale)
            short = (digits - (digits / scale > exact)) / scale
            np.copyto(shortest, short, where=(short > next_lower) & (abs(digits) < _EXACT))
        return shortest

    def frontier(self) -> Ints:
        """The points that are more precise than all with more recall. Only these can be the best or a target."""
        firsts = where(changes(self.tp))
        precisions = self.precisions.take(firsts)
        best_after = np.append(np.maximum.accumulate(precisions[::-1])[-2::-1], -1)
        return firsts[precisions > best_after[: len(firsts)]]

    @property
    def points(self) -> tuple[Point, ...]:
        return tuple(map(self._point, self.thresholds.tolist(), self.pred.tolist(), self.tp.tolist()))

    @property
    def best(self) -> Point | None:
        """The point with the highest F1, or None if nothing was predicted. A tie goes to the higher threshold."""
        return self._highest(self._f_scores(1))

    @property
    def best_fbeta(self) -> Point | None:
        return self._highest(self._f_scores(self.beta)) if self.beta else None

    @property
    def target(self) -> Point | None:
        """The highest recall at the wanted precision, the reverse, or the highest F1 at both. None if out of reach."""
        precision, recall = self.wanted
        if precision is None and recall is None:
            return None
        precisions, recalls = self.precisions, self.recalls
        reached = (precisions >= (precision or 0)) & (recalls >= (recall or 0))
        if not reached.any():
            return None
        if precision is None:  # of equal precisions, the one with the most recall
            reached &= precisions == precisions[reached].max()
        merit = recalls if precision is None or recall is None else self._f_scores(1)
        return self._highest(np.where(reached, merit, -1))

    def point(self, index: int) -> Point:
        return self._point(float(self.thresholds[index]), float(self.pred[index]), float(self.tp[index]))

    def to_dict(self) -> dict[str, Any]:
        chosen = {"best": self.best} | ({"best_fbeta": self.best_fbeta} if self.beta else {}) | {"target": self.target}
        return {
            "average_precision": self.average_precision,
            **{name: point and point.to_dict(self.beta) for name, point in chosen.items()},
            "points": [point.to_dict(self.beta) for point in self.points],
        }

    def _point(self, threshold: float, pred: float, tp: float) -> Point:
        tn = None if self.negatives is None else plain(max(self.negatives - (pred - tp), 0))
        return Point(self.gold, plain(pred), plain(tp), threshold, tn)

    def _f_scores(self, beta: float) -> Floats:
        """In proportion to F-beta. The weights are at most 1, so that no beta overflows."""
        gold_weight, pred_weight = (1, beta**-2) if beta > 1 else (beta**2, 1)
        return _ratios(self.tp, gold_weight * self.gold + pred_weight * self.pred)

    def _highest(self, merit: Array) -> Point | None:
        return self.point(int(merit.argmax())) if len(merit) else None


def _ratios(parts: Floats, wholes: Floats | float) -> Floats:
    ratios: Floats = np.divide(parts, wholes, out=np.zeros(len(parts)), where=np.not_equal(wholes, 0))
    return ratios
