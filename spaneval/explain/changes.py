"""What a new system fixed and broke, and which false positives it removed and added."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from spaneval.explain.comparison import checked_names
from spaneval.explain.errors import Errors, check_kinds, check_request, names_in
from spaneval.explain.listing import Error, Span
from spaneval.explain.printable import Printable, materialised
from spaneval.explain.result import Result
from spaneval.explain.same_gold import GoldDigest, check_same_gold
from spaneval.explain.shortfalls import Shortfalls
from spaneval.model.arrays import Ints
from spaneval.model.block import GOLD
from spaneval.model.counts import plain
from spaneval.model.errors import InputError, quoted
from spaneval.model.errors import listed as joined

if TYPE_CHECKING:
    from spaneval.render.document import Document, Table
    from spaneval.render.tables import TableForm

CHANGES = {
    "fixed": "gold spans that only the new system finds",
    "broken": "gold spans that only the old system finds",
    "removed": "false positives that only the old system has",
    "added": "false positives that only the new system has",
}
_LISTED_AT_ONCE = 20_000
_KIND_NAMES = tuple(CHANGES)  # by twice the side of the span, plus 1 if the new system has the error


class Change(NamedTuple):
    kind: str
    span: Span
    error: Error  # the one that has the span: the old system's if it is fixed or removed, else the new one's
    credit: float  # 1, unless half credit or an item's weight makes it another

    def to_dict(self) -> dict[str, Any]:
        error = self.error.to_dict()
        place = {name: error.pop(name) for name in ("sentence", "id", "context")}
        return {"kind": self.kind, **self.span.to_dict(), "credit": self.credit, **place, "error": error}


class Diff(Printable):
    """What `diff` returns: the counts of each kind of change, and the changes in the order of the text."""

    old: Result
    new: Result
    names: list[str]
    only_kinds: tuple[str, ...]
    only_labels: tuple[str, ...]
    top: int | None

    def __init__(self, old: Result, new: Result, kind: object = (), label: object = (), top: int | None = None) -> None:
        names = checked_names([old, new], None, "diff")
        tallies = old.tally, new.tally
        check_same_gold(tallies, [GoldDigest.of(tally) for tally in tallies], names)
        check_request(old.tally.settings, top=top)
        check_kinds(names_in(kind), CHANGES)
        if old.tally.settings.distinct != "none":
            raise InputError("a change has a place, and under --distinct a text has several; drop it")
        known = {old.tally.key(name): name for name in (*new.labels, *old.labels)}
        for unknown in (name for name in names_in(label) if old.tally.key(name) not in known):
            labels = joined(map(quoted, known.values()), 20) or "none"
            raise InputError(f"no side has the label {quoted(unknown)}, which --label names; the labels are {labels}")
        vars(self).update(
            old=old, new=new, names=names, only_kinds=names_in(kind), only_labels=names_in(label), top=top
        )

    @classmethod
    def between(cls, old: Errors, new: Errors) -> Diff:
        """Of two results' unfiltered errors, which are then not grouped again."""
        diff = cls(old.result, new.result)
        vars(diff).update(_errors=(old, new))
        return diff

    @cached_property
    def counts(self) -> dict[str, float]:
        """Of the changes that pass the filters, by kind."""
        spans, kinds = self._found
        return dict(zip(CHANGES, map(plain, np.bincount(kinds, spans.credit, len(CHANGES)).tolist()), strict=True))

    @property
    def fixed(self) -> float:
        return self.counts["fixed"]

    @property
    def broken(self) -> float:
        return self.counts["broken"]

    @property
    def removed(self) -> float:
        return self.counts["removed"]

    @property
    def added(self) -> float:
        return self.counts["added"]

    @property
    def total(self) -> int:
        """How many changes pass the filters, whether or not `top` lets them be listed."""
        return len(self._found[1])

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        return tuple(self.first(self.top))

    def first(self, top: int | None) -> Iterator[Change]:
        spans, kinds = self._found
        size = len(kinds[:top])
        for first in range(0, size, _LISTED_AT_ONCE):
            batch = np.arange(first, min(first + _LISTED_AT_ONCE, size))
            some, systems = spans.taken(batch), kinds[batch] % 2
            errors = [own.numbered(np.unique(some.error[systems == at])) for at, own in enumerate(self._errors)]
            columns = (column.tolist() for column in (kinds[batch], some.error, some.member, some.credit))
            for kind, number, member, credit in zip(*columns, strict=True):
                error = errors[kind % 2][number]
                yield Change(_KIND_NAMES[kind], (error.gold, error.pred)[kind // 2][member], error, plain(credit))

    def error_numbers(self) -> dict[str, list[int]]:
        """For each kind of change, where the errors that hold one stand in their own system's `errors()`."""
        spans, kinds = self._found
        return {kind: np.unique(spans.error[kinds == at]).tolist() for at, kind in enumerate(CHANGES)}

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON, as `--json` prints it."""
        return materialised(self.as_json())

    def as_json(self) -> dict[str, Any]:
        """As `to_dict`, with an iterator for its long list."""
        beta = self.old.tally.settings.beta
        systems = {
            role: {"name": name, "overall": result.overall.to_dict(beta), "notes": list(map(asdict, result.notes))}
            for role, name, result in zip(("old", "new"), self.names, (self.old, self.new), strict=True)
        }
        changes = map(Change.to_dict, self.first(self.top))
        return self.counts | systems | {"changes": changes, "signature": self.old.signature}

    def __reduce__(self) -> tuple[Any, ...]:
        return Diff, (self.old, self.new, self.only_kinds, self.only_labels, self.top)

    def __repr__(self) -> str:
        return f"<Diff {' '.join(f'{kind}={own}' for kind, own in self.counts.items())}>"

    def _report(self) -> Document:
        from spaneval.render.changes import change_report

        return change_report(self)

    def _table(self, form: TableForm) -> Table:
        from spaneval.render.changes import change_table

        return change_table(self)

    @cached_property
    def _errors(self) -> tuple[Errors, Errors]:
        return Errors(self.old), Errors(self.new)

    @cached_property
    def _found(self) -> tuple[Shortfalls, Ints]:
        """The spans that changed, in the order of the text, and the kind of each change."""
        key, errors = self.old.tally.key, self._errors
        by_text = all(one.block(GOLD).text is not None for own in errors for one in own.chosen)
        numbers = {name: at for at, name in enumerate(sorted({key(name) for own in errors for name in own.labels}))}
        old, new = (
            Shortfalls.of(own.chosen, np.array([numbers[key(name)] for name in own.labels], np.int64), by_text)
            for own in errors
        )
        in_old, in_new = old.beyond(new), new.beyond(old)
        spans, kinds = Shortfalls.joined([in_old, in_new]), np.append(2 * in_old.side, 2 * in_new.side + 1)
        wanted = np.array([kind in (self.only_kinds or CHANGES) for kind in CHANGES])[kinds]
        if self.only_labels:
            wanted &= np.isin(spans.label, [numbers[key(name)] for name in self.only_labels])
        order = np.lexsort((spans.label, spans.side, spans.length, spans.start, spans.record))
        chosen = order[wanted[order]]
        return spans.taken(chosen), kinds[chosen]
