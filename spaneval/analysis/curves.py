"""Precision against recall, overall and for each label. Each point is what scoring at its threshold gives."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from numbers import Real
from types import MappingProxyType
from typing import Any, NamedTuple, Self

import numpy as np

from spaneval.analysis.sweep import Point, Sweep, Wanted
from spaneval.analysis.trail import labelled
from spaneval.core.arrays import Array, Floats, Ints, index_in, offsets_of, where
from spaneval.core.block import PRED
from spaneval.core.errors import InputError, listed, quoted
from spaneval.core.matched import Credit, Matched, Side
from spaneval.core.notes import Note
from spaneval.core.summary import Summary
from spaneval.core.tally import Tally
from spaneval.match import gains

_IN_SAMPLE = (
    "Thresholds are in-sample: chosen on the data that scores them, which flatters them. "
    "Choose one on development data, then score the test data with --threshold."
)


@dataclass(frozen=True, eq=False)
class Curves:
    summary: Summary  # at the lowest threshold
    overall: Sweep
    _labels: dict[str, Sweep]

    @classmethod
    def of(cls, summary: Summary, precision: float | None = None, recall: float | None = None) -> Self:
        """`precision` and `recall` are the least that the `target` must have."""
        wanted = wanted_of(precision, recall)
        if obstacle := _obstacle(summary):
            raise obstacle
        sweeps = _of_positive_class if summary.task == "labels" else _of_spans
        return cls(Summary(replace(summary.tally, trail=None)), *sweeps(summary, wanted))

    @property
    def labels(self) -> Mapping[str, Sweep]:
        """Each label's own curve, with its `average_precision`, `best`, `target` and `points`."""
        return MappingProxyType(self._labels)

    @property
    def average_precision(self) -> float:
        return self.overall.average_precision

    @property
    def best(self) -> Point:
        """The point with the highest F1."""
        best = self.overall.best
        assert best is not None  # a curve with no predictions is refused
        return best

    @property
    def best_fbeta(self) -> Point | None:
        return self.overall.best_fbeta

    @property
    def target(self) -> Point | None:
        """The best point with the wanted precision or recall, if one was wanted and any has it."""
        return self.overall.target

    @property
    def points(self) -> tuple[Point, ...]:
        """One for each distinct score, from the highest down."""
        return self.overall.points

    @property
    def notes(self) -> tuple[Note, ...]:
        return Note("in-sample", len(self.overall.thresholds), _IN_SAMPLE), *self.summary.notes

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON, as `--json` prints it."""
        return {
            "task": self.summary.task,
            "match": self.summary.tally.settings.match,
            **self.overall.to_dict(),
            "labels": {name: sweep.to_dict() for name, sweep in self.labels.items()},
            "notes": list(map(asdict, self.notes)),
            "signature": self.summary.signature,
        }


def has_scores(tally: Tally) -> bool:
    """Whether a curve can be drawn."""
    return _obstacle(Summary(tally)) is None


def wanted_of(precision: float | None, recall: float | None) -> Wanted:
    for name, value in (("precision", precision), ("recall", recall)):
        if value is not None and not (isinstance(value, Real) and 0 <= value <= 1):
            raise InputError(f"--{name} takes a ratio from 0 to 1, not {quoted(value)}; for 90%, give 0.9")
    return Wanted(*(None if value is None else float(value) for value in (precision, recall)))


class _Predictions(NamedTuple):
    score: Floats
    label: Ints
    worth: Array  # what each adds to the predicted total, after those that score higher
    earned: Array

    @classmethod
    def of(cls, score: Floats, label: Ints, credit: Credit) -> _Predictions:
        return cls(score, label, np.ones(len(score), bool) if credit.worth is None else credit.worth, credit.earned)

    @classmethod
    def ranked(cls, parts: list[_Predictions]) -> _Predictions:
        joined = cls(*map(np.concatenate, zip(*parts, strict=True)))
        return joined.taken(joined.score.argsort()[::-1])

    def taken(self, chosen: Ints) -> _Predictions:
        return _Predictions(*(column.take(chosen) for column in self))

    def sweep(self, *more: Any) -> Sweep:
        return Sweep.of(self.score, self.worth, self.earned, *more)


def _of_spans(summary: Summary, wanted: Wanted) -> tuple[Sweep, dict[str, Sweep]]:
    settings = summary.tally.settings
    parts = []
    for stretch, score, label in _stretches(summary):
        credit = stretch.pred.credit  # under strict matching, no prediction takes credit from another
        if settings.match != "strict":
            turn = (-score).argsort().argsort()
            credit = gains(stretch.gold.spans, stretch.pred.spans, settings.match, settings.min_overlap, turn)
        parts.append(_Predictions.of(score, label.take(stretch.pred.spans.label), credit))
    ranked = _Predictions.ranked(parts)
    by_label = ranked.label.argsort(kind="stable")
    bounds = offsets_of(np.bincount(ranked.label, minlength=len(summary.labels)))
    labels = {
        name: ranked.taken(by_label[bounds[number] : bounds[number + 1]]).sweep(counts.gold, wanted, settings.beta)
        for number, (name, counts) in enumerate(summary.labels.items())
    }
    return ranked.sweep(summary.overall.gold, wanted, settings.beta), labels


def _of_positive_class(summary: Summary, wanted: Wanted) -> tuple[Sweep, dict[str, Sweep]]:
    """Every item is a prediction of the positive class, at a low enough threshold."""
    assert summary.positive is not None
    lowest = summary.tally.settings.threshold
    positive, parts = list(summary.labels).index(summary.positive), []
    for stretch, score, label in _stretches(summary):
        gold, pred = stretch.gold.spans, stretch.pred.spans
        right = index_in(gold.start[label.take(gold.label) == positive], pred.start) >= 0
        worth = stretch.pred.credit.worth
        credit = Credit(right if worth is None else right * worth, worth)
        items = _Predictions.of(score, pred.label, credit)
        parts.append(items if lowest is None else items.taken(where(score >= lowest)))
    counts = summary.overall
    negatives = counts.fp + (summary.tn or 0)
    sweep = _Predictions.ranked(parts).sweep(counts.gold, wanted, summary.tally.settings.beta, negatives)
    return sweep, {summary.positive: sweep}


def _stretches(summary: Summary) -> Iterator[tuple[Matched, Floats, Ints]]:
    """Each stretch that has predictions, their scores, and where its labels stand in the summary's."""
    for _, stretch, label in labelled(summary):
        if spans := stretch.pred.spans:
            yield stretch, np.full(len(spans), np.nan) if spans.score is None else spans.score, label


def _obstacle(summary: Summary) -> InputError | None:
    """Why there is no curve, if there is none."""
    name = summary.tally.readings[PRED].name
    stretches = [(stretch.pred, score) for stretch, score, _ in _stretches(summary)]
    if (lowest := summary.tally.settings.threshold) is not None and not summary.overall.pred:
        return InputError(f"no prediction scores {lowest} or more, so there is no curve; lower --threshold", name)
    if not stretches:
        return InputError("there are no predictions, so no confidence scores for a curve; check this file", name)
    if all(np.isnan(score).all() for _, score in stretches):
        return InputError(
            'a curve needs confidence scores, and the predictions have none. Give each span a "score", '
            "or each tag or label a score in the next column (in score_labels, scores=)",
            name,
        )
    for pred, score in stretches:
        if not (finite := np.isfinite(score)).all():
            problem = "this prediction has no finite confidence score; a curve needs one for each"
            return InputError(problem, _place(pred, int(finite.argmin())))
    return _obstacle_to_classes(summary) if summary.task == "labels" else None


def _obstacle_to_classes(summary: Summary) -> InputError | None:
    settings = summary.tally.settings
    if summary.positive is None:
        return InputError("a curve of labels needs --positive: the class that the scores are for")
    if settings.only or settings.ignore:
        return InputError("a curve of labels needs every item, whatever was predicted; drop --only and --ignore")
    if summary.positive not in summary.labels:
        known = listed(map(quoted, summary.labels))
        return InputError(
            f"--positive is {quoted(summary.positive)}, and neither side has that class; they have {known}"
        )
    positive = list(summary.labels).index(summary.positive)
    lowest, highest = (np.inf, ""), (-np.inf, "")  # of the items predicted positive, and of the others
    for stretch, score, label in _stretches(summary):
        chosen = label.take(stretch.pred.spans.label) == positive
        inside, outside = np.where(chosen, score, np.inf), np.where(chosen, -np.inf, score)
        lowest = min(lowest, (float(inside.min()), _place(stretch.pred, int(inside.argmin()))))
        highest = max(highest, (float(outside.max()), _place(stretch.pred, int(outside.argmax()))))
    if highest[0] < lowest[0]:
        return None
    return InputError(
        f"no threshold gives the predictions: this item scores {highest[0]} and is not predicted "
        f"{quoted(summary.positive)}, while {lowest[1]} scores {lowest[0]} and is. Each score must be that of the "
        "positive class, not the confidence in whichever class was predicted",
        highest[1],
    )


def _place(side: Side, span: int) -> str:
    if side.spans.line is not None and side.spans.line[span]:
        return side.block.origin.place(int(side.spans.line[span]))
    return side.block.place(int(side.spans.first[span]))
