"""seqeval's classification report, as a dict and as text."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from spaneval.compat.seqeval.counting import LabelCounts
from spaneval.compat.seqeval.ratios import AVERAGES, ZeroDivision, scores

Rows: TypeAlias = dict[str, dict[str, float]]
_HEADINGS = ("precision", "recall", "f1-score", "support")


def report_rows(counts: LabelCounts, zero_division: ZeroDivision) -> tuple[Rows, Rows]:
    """The labels' rows and the averages', in plain numbers."""
    columns = (column.tolist() for column in scores(counts, None, zero_division))
    labels = {name: _row(values) for name, *values in zip(counts.names, *columns, strict=True)}
    averages = {
        f"{average} avg": _row(np.asarray(value).item() for value in scores(counts, average, zero_division))
        for average in AVERAGES
    }
    return labels, averages


def report_text(labels: Rows, averages: Rows, digits: int) -> str:
    width = max(digits, *map(len, labels | averages))

    def line(name: str, cells: Iterable[str]) -> str:
        return f"{name:>{width}} " + "".join(f" {cell:>9}" for cell in cells) + "\n"

    def lines(rows: Rows) -> str:
        return "".join(line(name, _cells(row, digits)) for name, row in rows.items())

    return "\n".join((line("", _HEADINGS), lines(labels), lines(averages)))


def _row(values: Iterable[float]) -> dict[str, float]:
    return dict(zip(_HEADINGS, values, strict=True))


def _cells(row: dict[str, float], digits: int) -> list[str]:
    *ratios, support = row.values()
    return [*(f"{ratio:.{digits}f}" for ratio in ratios), str(round(support, digits))]
