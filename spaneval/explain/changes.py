"""What a new system fixed and broke, and which false positives it removed and added.

Two results cut the input and count their axes each in its own way. So a span is known here by its record, its place
there in gold's characters (or positions, if gold has no text), its length and its label.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import cached_property
from itertools import accumulate, chain, count, repeat
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from spaneval.explain.comparison import checked_names
from spaneval.explain.errors import Errors, check_kinds, check_request, names_in
from spaneval.explain.listing import Error, GroupedStretch, Span, listed
from spaneval.explain.printable import Printable
from spaneval.explain.result import Result
from spaneval.explain.units import sentence_name
from spaneval.model.arrays import Ints
from spaneval.model.block import GOLD, PRED
from spaneval.model.counts import plain
from spaneval.model.errors import InputError, quoted
from spaneval.model.errors import listed as joined
from spaneval.scoring.tally import Tally
from spaneval.scoring.vocabulary import items_of

if TYPE_CHECKING:
    from spaneval.render.document import Document, Table
    from spaneval.render.tables import TableForm

CHANGES = {
    "fixed": "gold spans that only the new system finds",
    "broken": "gold spans that only the old system finds",
    "removed": "false positives that only the old system has",
    "added": "false positives that only the new system has",
}
_OLD, _NEW = 0, 1
_KINDS = {(GOLD, _OLD): "fixed", (GOLD, _NEW): "broken", (PRED, _OLD): "removed", (PRED, _NEW): "added"}


class Change(NamedTuple):
    kind: str
    span: Span
    error: Error  # the one that has the span: the old system's if it is fixed or removed, else the new one's
    credit: float  # 1, unless half credit or an item's weight makes it another

    def to_dict(self) -> dict[str, Any]:
        error = self.error.to_dict()
        place = {name: error.pop(name) for name in ("sentence", "id", "context")}
        return {"kind": self.kind, **self.span.to_dict(), "credit": self.credit, **place, "error": error}


class _Key(NamedTuple):
    sentence: int
    start: int
    length: int
    side: int
    label: str
    own: Any  # its holes and its own text
    repeat: int = 0  # a string that is not in the text may be predicted twice


class _Shortfall(NamedTuple):
    """What one span fell short by, and where the span is among a result's errors."""

    credit: float
    stretch: int
    error: int
    member: int  # of the error's spans on its side


class _Found(NamedTuple):
    key: _Key
    system: int
    shortfall: _Shortfall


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

    @cached_property
    def counts(self) -> dict[str, float]:
        """Of the changes that pass the filters, by kind."""
        counts = dict.fromkeys(CHANGES, 0.0)
        for key, system, shortfall in self._found:
            counts[_KINDS[key.side, system]] += shortfall.credit
        return {kind: plain(own) for kind, own in counts.items()}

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
        return len(self._found)

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        return tuple(self.first(self.top))

    def first(self, top: int | None) -> Iterator[Change]:
        found = self._found[:top]
        wanted: dict[tuple[int, int], set[int]] = {}
        for _, system, shortfall in found:
            wanted.setdefault((system, shortfall.stretch), set()).add(shortfall.error)
        errors = {
            (system, stretch, number): error
            for (system, stretch), numbers in wanted.items()
            for number, error in zip(sorted(numbers), self._described(system, stretch, sorted(numbers)), strict=True)
        }
        for key, system, shortfall in found:
            error = errors[system, shortfall.stretch, shortfall.error]
            span = (error.gold, error.pred)[key.side][shortfall.member]
            yield Change(_KINDS[key.side, system], span, error, plain(shortfall.credit))

    def error_numbers(self) -> dict[str, list[int]]:
        """For each kind of change, where the errors that hold one stand in their own system's `errors()`."""
        before = [list(accumulate(map(len, errors.chosen), initial=0)) for errors in self._errors]
        numbers: dict[str, set[int]] = {kind: set() for kind in CHANGES}
        for key, system, shortfall in self._found:
            numbers[_KINDS[key.side, system]].add(before[system][shortfall.stretch] + shortfall.error)
        return {kind: sorted(own) for kind, own in numbers.items()}

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON, as `--json` prints it."""
        beta = self.old.tally.settings.beta
        systems = {
            role: {"name": name, "overall": result.overall.to_dict(beta), "notes": list(map(asdict, result.notes))}
            for role, name, result in zip(("old", "new"), self.names, (self.old, self.new), strict=True)
        }
        changes = [change.to_dict() for change in self.changes]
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

    def _described(self, system: int, number: int, chosen: list[int]) -> Iterator[Error]:
        errors = self._errors[system]
        stretch = errors.chosen[number]
        stretch = replace(stretch, groups=stretch.groups.only(np.array(chosen)))
        return listed(stretch, errors.labels, sentence_name(errors.result.tally), errors.ids)

    @cached_property
    def _found(self) -> list[_Found]:
        by_text = all(one.block(GOLD).text is not None for errors in self._errors for one in errors.chosen)
        shortfalls = [_shortfalls(errors, by_text) for errors in self._errors]
        tally, found = self.old.tally, []
        labels = set(map(tally.key, self.only_labels))
        for system, (own, other) in enumerate((shortfalls, shortfalls[::-1])):
            for key, shortfall in own.items():
                more = shortfall.credit - (other[key].credit if key in other else 0)
                wanted = _KINDS[key.side, system] in (self.only_kinds or CHANGES) and (
                    not labels or key.label in labels
                )
                if more > 0 and wanted:
                    found.append(_Found(key, system, shortfall._replace(credit=more)))
        return sorted(found, key=lambda one: (one.key[:5], one.system))


def _shortfalls(errors: Errors, by_text: bool) -> dict[_Key, _Shortfall]:
    tally, found = errors.result.tally, dict[_Key, _Shortfall]()
    counts_label, lead = tally.counts_label, 0
    for number, stretch in enumerate(errors.chosen):
        block = stretch.block(GOLD)
        places = block.text.characters().offsets if block.text is not None and by_text else np.arange(block.size + 1)
        begun = np.append(-lead, places.take(block.sentences))
        lead = int(places[-1] - begun[-1])
        for side, members in enumerate(stretch.groups.members):
            earned, worth = stretch.side(side).credit
            credits = (1 if worth is None else worth[members.spans]) - earned[members.spans].astype(float)
            owners = members.owners()
            within = np.arange(len(owners)) - members.offsets[owners]
            shortfalls = map(_Shortfall, credits.tolist(), repeat(number), owners.tolist(), within.tolist())
            for key, shortfall in zip(_keys(stretch, side, tally, places, begun), shortfalls, strict=True):
                if not counts_label or counts_label(key.label):
                    repeats = (key._replace(repeat=times) for times in count(1))
                    found[next(one for one in chain([key], repeats) if one not in found)] = shortfall
    return found


def _keys(stretch: GroupedStretch, side: int, tally: Tally, places: Ints, begun: Ints) -> Iterator[_Key]:
    """A set's items, and strings that are not in the text, have no place. They are known by their text."""
    spans, are_items = stretch.spans(side), tally.task == "sets"
    texts = items_of(stretch.block(side), spans) if are_items else spans.own_texts().tolist()
    holes = [None] * len(spans) if spans.holes is None else spans.holes.tolist()
    labels = [tally.key(label) for label in stretch.matched.labels]
    columns = (column.tolist() for column in (*_placed(stretch, side, places, begun), spans.label))
    for sentence, start, length, label, *own in zip(*columns, holes, texts, strict=True):
        placed = not are_items and (side == GOLD or length > 0)
        yield _Key(sentence, start * placed, length * placed, side, labels[label], tuple(own))


def _placed(stretch: GroupedStretch, side: int, places: Ints, begun: Ints) -> tuple[Ints, Ints, Ints]:
    """The record, start and length of a side's spans in errors. `places` are those of gold's positions."""
    spans, matched = stretch.spans(side), stretch.matched
    record = matched.sentences.searchsorted(spans.start, "right")
    if side == GOLD or matched.unmeasured is None:
        start, end = places.take(spans.first), places.take(spans.stop)
        return stretch.sentences_before + record, start - begun.take(record), end - start
    start, end, opening = (
        on_axis - matched.unmeasured.searchsorted(on_axis) for on_axis in (spans.start, spans.end, matched.sentences)
    )
    return stretch.sentences_before + record, start - np.append(begun[0], opening).take(record), end - start
