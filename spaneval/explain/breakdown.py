"""Where gold's spans went: the confusion of labels, and recall by length."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from spaneval.explain.grouping import BOTH, LABEL, MISSED, SPURIOUS, fell_short
from spaneval.explain.listing import GroupedStretch
from spaneval.model.arrays import Array, Ints, filled_entries, where
from spaneval.model.block import GOLD, PRED
from spaneval.model.counts import plain, ratio
from spaneval.scoring.matched import Matched, Side

_WIDTH = 1 << 31  # more than there are labels
_SHORTEST = np.array([1, 2, 3, 4, 5, 9, 17, 33])  # of each class of lengths
_CLASS_OF_LENGTH = _SHORTEST[1:].searchsorted(np.arange(_SHORTEST[-1] + 1), "right")


class Confusion(NamedTuple):
    """Each span of either side is in one cell, so a row sums to its label's gold count and a column to its predicted.

    The diagonal has the spans with full credit, and the other pairs of labels have the `label` and `both` errors.
    After the labels come a row and a column for the spans of all other errors between the two sides, then a row
    for the spurious spans and a column for the missed.
    """

    rows: list[str]
    columns: list[str]
    cells: dict[tuple[int, int], float]  # by row and column; none is 0

    def to_dict(self) -> dict[str, dict[str, float]]:
        found: dict[str, dict[str, float]] = {}
        for (row, column), count in self.cells.items():
            found.setdefault(self.rows[row], {})[self.columns[column]] = count
        return found


class Lengths(NamedTuple):
    """Gold's spans of some lengths."""

    unit: str
    min: int
    max: int | None
    gold: float
    tp: float
    recall: float


def confused_cells(stretch: GroupedStretch) -> Iterator[dict[tuple[int, int], float]]:
    """Counts by row and column. The two that follow the labels are -2 and -1."""
    for rows, columns, worth in _cells(stretch):
        cells, which = np.unique((rows + 2) * _WIDTH + columns + 2, return_inverse=True)
        places = zip((cells // _WIDTH - 2).tolist(), (cells % _WIDTH - 2).tolist(), strict=True)
        yield dict(zip(places, np.bincount(which, worth).tolist(), strict=True))


def confusion_of(cells: Mapping[tuple[int, int], float], numbers: Ints, labels: list[str]) -> Confusion:
    """`numbers` says where each label of the cells stands in `labels`."""
    place = [*numbers.tolist(), len(labels), len(labels) + 1]
    counts = sorted(((place[row], place[column]), plain(count)) for (row, column), count in cells.items() if count)
    boundary, spurious, missed = (_unlike(labels, name) for name in ("boundary", "spurious", "missed"))
    return Confusion([*labels, boundary, spurious], [*labels, boundary, missed], dict(counts))


def _unlike(labels: list[str], name: str) -> str:
    name = f"({name})"
    return _unlike(labels, name) if name in labels else name


def _cells(stretch: GroupedStretch) -> Iterator[tuple[Ints, Ints, Array | None]]:
    """Rows, columns and what each counts for."""
    gold, pred, kind = stretch.matched.gold, stretch.matched.pred, stretch.groups.kind
    in_gold, in_pred = stretch.groups.members
    right = where(~fell_short(gold))
    totals = np.bincount(gold.spans.label[right], _worth(gold, right))
    diagonal = stretch.labels[where(totals)]
    yield diagonal, diagonal, totals[totals > 0]

    gold_labels, pred_labels = (stretch.labels[stretch.spans(side).label] for side in (GOLD, PRED))
    relabelled = (kind == LABEL) | (kind == BOTH)
    margin = -2 + ((kind == MISSED) | (kind == SPURIOUS))
    opposite = margin.copy()
    opposite[relabelled] = pred_labels[in_pred.offsets[:-1][relabelled]]
    yield gold_labels, opposite[in_gold.owners()], _worth(gold, in_gold.spans)

    unpaired = ~relabelled[in_pred.owners()]
    yield margin[in_pred.owners()[unpaired]], pred_labels[unpaired], _worth(pred, in_pred.spans[unpaired])


def _worth(side: Side, chosen: Ints) -> Array | None:
    return None if side.credit.worth is None else side.credit.worth[chosen]


def length_counts(stretch: Matched) -> Iterator[tuple[str, Array]]:
    """The unit, and gold's spans and their credit by class of length. Nothing where items have no length."""
    if stretch.task in ("spans", "words"):
        unit, lengths = _lengths(stretch.gold, stretch.task)
        classes, earned = _CLASS_OF_LENGTH.take(lengths, mode="clip"), stretch.gold.credit.earned
        yield unit, np.array([np.bincount(classes, weights, len(_SHORTEST)) for weights in (None, earned)])


def recall_by_length(totals: Mapping[str, Array]) -> list[Lengths]:
    longest = [*(_SHORTEST[1:] - 1).tolist(), None]
    return [
        Lengths(unit, low, high, plain(spans), plain(tp), ratio(tp, spans))
        for unit, counts in totals.items()
        for low, high, spans, tp in zip(_SHORTEST.tolist(), longest, *counts.tolist(), strict=True)
        if spans
    ]


def _lengths(gold: Side, task: str) -> tuple[str, Ints]:
    text, spans = gold.block.text, gold.spans
    if text is not None and (text.running or task == "words"):
        offsets = text.characters().offsets
        lengths = offsets[spans.stop] - offsets[spans.first]
        for span, own_text in filled_entries(spans.own_text):
            lengths[span] = len(own_text)
        return "characters", lengths
    skipped = gold.skipped.searchsorted(spans.stop) - gold.skipped.searchsorted(spans.first)
    return "positions" if text is None and gold.block.tags is None else "tokens", spans.stop - spans.first - skipped
