"""What `Result.errors()` returns."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any

from spaneval.analysis.breakdown import Lengths
from spaneval.analysis.errors import Diagnosis, Phrases, Repeated, check_request
from spaneval.analysis.listing import Error
from spaneval.core.summary import Summary
from spaneval.render.document import Document, Table
from spaneval.render.errors import error_report, error_table
from spaneval.result.printable import Printable


@dataclass(frozen=True, eq=False, repr=False)
class Errors(Printable):
    """An immutable sequence of errors in the order of the text, with their counts. It prints as the report."""

    _diagnosis: Diagnosis
    _top: int | None

    @classmethod
    def of(
        cls, summary: Summary, kind: str | Iterable[str] = (), label: str | Iterable[str] = (), top: int | None = None
    ) -> Errors:
        check_request(summary.tally.settings, top=top)
        return cls(Diagnosis(summary, _names(kind), _names(label)), top)

    @property
    def total(self) -> int:
        """How many errors pass the filters, whether or not `top` lets them be listed."""
        return self._diagnosis.total

    @property
    def kinds(self) -> Mapping[str, int]:
        return MappingProxyType(self._diagnosis.kinds)

    @property
    def confusion(self) -> dict[str, dict[str, float]]:
        """Spans by gold label and then predicted label, with `(missed)`, `(spurious)` and `(boundary)`."""
        return self._diagnosis.confusion.to_dict()

    @cached_property
    def frequent(self) -> tuple[Repeated, ...]:
        """The errors that were made more than once, the most frequent first."""
        return tuple(self._diagnosis.frequent(self._top))

    @property
    def lengths(self) -> tuple[Lengths, ...]:
        """Recall by the length of gold's spans."""
        return tuple(self._diagnosis.lengths)

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON, as `--json` prints it."""
        summary = self._diagnosis.summary
        scores = summary.to_dict()
        return {
            "overall": scores["overall"],
            "total": self.total,
            "kinds": dict(self.kinds),
            "confusion": self.confusion,
            "lengths": [row._asdict() for row in self.lengths],
            **{name: scores[name] for name in ("iv", "oov", "oov_rate", "semeval") if name in scores},
            "frequent": [
                {"kind": kind, "gold": _spelled_out(gold), "pred": _spelled_out(pred), "times": times}
                for kind, gold, pred, times in self.frequent
            ],
            "errors": [error.to_dict() for error in self],
            "notes": list(map(asdict, summary.notes)),
            "signature": summary.signature,
        }

    def __len__(self) -> int:
        return self.total if self._top is None else min(self.total, self._top)

    def __iter__(self) -> Iterator[Error]:
        return iter(self._listed)

    def __getitem__(self, index: Any) -> Any:
        return self._listed[index]

    def __eq__(self, other: object) -> bool:
        return self.to_dict() == other.to_dict() if isinstance(other, Errors) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self.kinds.values()))

    def __reduce__(self) -> tuple[Any, ...]:
        diagnosis = self._diagnosis
        return Errors.of, (diagnosis.summary, diagnosis.only_kinds, diagnosis.only_labels, self._top)

    def __repr__(self) -> str:
        kinds = "".join(f" {kind}={count}" for kind, count in self.kinds.items() if count)
        return f"<Errors total={self.total}{kinds}>"

    @cached_property
    def _listed(self) -> tuple[Error, ...]:
        return tuple(self._diagnosis.errors(self._top))

    def _report(self) -> Document:
        return error_report(self._diagnosis, self._top)

    def _table(self) -> Table:
        return error_table(self._diagnosis, self._top)


def _names(given: object) -> tuple[str, ...]:
    """Classes may be numbers, which results name by their digits."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return () if given is None else (str(given),)
    return tuple(dict.fromkeys(map(str, given)))


def _spelled_out(phrases: Phrases) -> list[dict[str, str | None]]:
    return [{"text": text, "label": label} for text, label in phrases]
