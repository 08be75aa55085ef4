"""What every scoring function returns."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal

from spaneval.core.summary import Summary
from spaneval.render.document import Document, Table
from spaneval.render.scores import score_report, score_table
from spaneval.result.printable import Printable

if TYPE_CHECKING:
    from spaneval.result.curve import Curve
    from spaneval.result.errors import Errors


class Result(Summary, Printable):
    """Immutable scores. It prints as the report, pickles, and adds: `sum(results)` pools their counts."""

    def __add__(self, other: Result) -> Result:
        return Result(self.tally + other.tally) if isinstance(other, Result) else NotImplemented

    def __radd__(self, other: Literal[0]) -> Result:
        return self if isinstance(other, int) and not other else NotImplemented

    def __eq__(self, other: object) -> bool:
        return self.to_dict() == other.to_dict() if isinstance(other, Result) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.overall, self.signature))

    def __repr__(self) -> str:
        return (
            f"<Result precision={self.precision:.4f} recall={self.recall:.4f} f1={self.f1:.4f} "
            f"tp={self.tp} fp={self.fp} fn={self.fn}>"
        )

    def errors(self, kind: str | Iterable[str] = (), label: str | Iterable[str] = (), top: int | None = None) -> Errors:
        """What went wrong and where, optionally of some kinds or labels only, listing the first `top`."""
        from spaneval.result.errors import Errors

        return Errors.of(self, kind, label, top)

    def curve(self, precision: float | None = None, recall: float | None = None) -> Curve:
        """The scores at every confidence threshold. Give a precision or a recall to find the threshold for it."""
        from spaneval.result.curve import Curve

        return Curve.of(self, precision, recall)

    def _report(self) -> Document:
        return score_report(self)

    def _table(self) -> Table:
        return score_table(self)
