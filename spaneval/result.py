"""What every scoring function returns."""

from __future__ import annotations

from typing import Literal

from spaneval.core.summary import Summary
from spaneval.render.notebook import as_html
from spaneval.render.scores import score_report
from spaneval.render.terminal import as_text


class Result(Summary):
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

    def __str__(self) -> str:
        return as_text(score_report(self))

    def _repr_html_(self) -> str:
        return as_html(score_report(self))
