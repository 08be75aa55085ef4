"""The geometry of the page's charts. Places are percentages of a chart's width or height."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from spaneval.explain.breakdown import Confusion
from spaneval.explain.comparison import System

MOST_IN_HEAT_MAP = 24  # labels
_MOST_IN_HALF_A_PAGE = 8
_TICK_STEPS = (0.5, 1, 2, 5, 10, 20, 25)  # in points of F1
_MOST_TICKS = 5


class Forest(NamedTuple):
    ticks: list[tuple[float, float]]  # value and place
    marks: list[tuple[float, float, float]]  # for each system, the places of its interval's ends and of its F1


class Shade(NamedTuple):
    value: float
    right: bool
    depth: float  # from 0 to 1


class HeatMap(NamedTuple):
    columns: list[str]
    rows: list[tuple[str, list[Shade]]]
    labels: int  # how many are shown

    @property
    def wide(self) -> bool:
        return self.labels > _MOST_IN_HALF_A_PAGE


def forest(systems: Sequence[System]) -> Forest:
    """The systems' intervals on one scale, which is no wider than they need."""
    points = [[100 * value for value in (*system.ci, system.overall.f1)] for system in systems]
    low, high = min(map(min, points)), max(map(max, points))
    step = next(step for step in _TICK_STEPS if math.ceil(high / step) - math.floor(low / step) <= _MOST_TICKS)
    last = max(math.ceil(high / step), 1)
    first = min(math.floor(low / step), last - 1)

    def place(value: float) -> float:
        return round(100 * (value / step - first) / (last - first), 2)

    ticks = [(tick * step, place(tick * step)) for tick in range(first, last + 1)]
    return Forest(ticks, [(place(start), place(end), place(f1)) for start, end, f1 in points])


def heat_map(confusion: Confusion, labels: int) -> HeatMap:
    """Of many labels, it has those in the most errors. Right and wrong cells are shaded on scales of their own."""
    errors: Counter[int] = Counter(dict.fromkeys(range(labels), 0))
    for cell, count in confusion.cells.items():
        if cell[0] != cell[1]:
            errors.update({label: count for label in cell if label < labels})
    chosen = sorted(label for label, _ in errors.most_common(MOST_IN_HEAT_MAP))
    rows, columns = (
        chosen + sorted({cell[axis] for cell in confusion.cells if cell[axis] >= labels}) for axis in (0, 1)
    )
    counts = {(row, column): confusion.cells.get((row, column), 0) for row in rows for column in columns}
    largest = {
        right: max((count for (row, column), count in counts.items() if (row == column) == right), default=0)
        for right in (False, True)
    }

    def shade(row: int, column: int) -> Shade:
        count, right = counts[row, column], row == column
        return Shade(count, right, round(math.sqrt(count / largest[right]), 2) if count else 0)

    shaded = [(confusion.rows[row], [shade(row, column) for column in columns]) for row in rows]
    return HeatMap([confusion.columns[column] for column in columns], shaded, len(chosen))
