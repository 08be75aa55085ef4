"""What `Result.curve` returns."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from spaneval.analysis.curves import Curves
from spaneval.render.curves import curve_report, curve_table
from spaneval.render.document import Document, Table
from spaneval.render.plot import figure_of
from spaneval.render.tables import TableForm, as_table
from spaneval.result.printable import Printable

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class Curve(Curves, Printable):
    """The scores at every confidence threshold. It is immutable, pickles, and prints as the report."""

    def __eq__(self, other: object) -> bool:
        return self.to_dict() == other.to_dict() if isinstance(other, Curve) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.best, self.summary.signature))

    def __repr__(self) -> str:
        return (
            f"<Curve average_precision={self.average_precision:.4f} "
            f"best_f1={self.best.f1:.4f} threshold={self.best.threshold}>"
        )

    def figure(self) -> Figure:
        """The curves as a matplotlib figure. It needs the `plot` extra."""
        return figure_of(self)

    def table(self, form: TableForm = "markdown") -> str:
        """Each label's best point as `markdown` or `latex`, or every point as `csv`."""
        return as_table(curve_table(self, form), form)

    def _report(self) -> Document:
        return curve_report(self)

    def _table(self) -> Table:
        return curve_table(self)
