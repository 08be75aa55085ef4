"""Records as columns, and a side of the input as a stream of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

import numpy as np

from spaneval.core.arrays import EMPTY, Array, Bools, Ints, offsets_of, ranges
from spaneval.core.block import Origin, Source
from spaneval.core.errors import Fault, InputError
from spaneval.core.spans import Spans
from spaneval.readers.cells import Names
from spaneval.readers.numbering import flattened, number_items

UNPLACED = -1  # the start and end of a span that is given as a string
ITEM_BULK = 32  # a record or a span takes as much room as so many characters
_LISTS = ("ids", "texts", "tokens", "tags", "scores")


class Marks(Enum):
    """How a side's records mark their spans."""

    CHARACTERS = "spans by character"  # or as strings
    TOKENS = "spans by token"
    TAGS = "tags"


class Numbering:
    """Numbers labels in order of first use, batch after batch."""

    def __init__(self) -> None:
        self.names: list[str] = []
        self._numbers: dict[Any, int] = {}

    def numbers(self, labels: Sequence[Any]) -> Ints:
        try:
            own, distinct = number_items([labels], len(labels))
            return np.array(list(map(self._number, distinct)), np.int32).take(own)
        except TypeError:
            at = next(at for at, label in enumerate(labels) if not _is_name(label))
            raise Fault(at, f"{shown(labels[at])} is not a label, which is a string") from None

    def _number(self, label: Any) -> int:
        if label not in self._numbers:
            if not _is_name(label):
                raise TypeError
            self._numbers[label] = len(self.names)
            self.names.append(str(label).strip())
        return self._numbers[label]


def _is_name(value: object) -> bool:
    return isinstance(value, str | int | np.integer)


def shown(value: object) -> str:
    """A value for a message, however large or deep it is."""
    import reprlib

    short = reprlib.Repr()
    short.maxlevel, short.maxdict, short.maxstring = 3, 8, 60
    return short.repr(value)[:200]


def objects(values: Sequence[Any]) -> Array:
    return np.fromiter(values, object, len(values))


def no_spans() -> Spans:
    return Spans(EMPTY, EMPTY, EMPTY)


@dataclass(slots=True)
class Records:
    """Record `i` has `spans[bounds[i]:bounds[i + 1]]`, whose offsets count from its own start, as they were given.

    An entry of a list is None where one record lacks what the others have.
    """

    origin: Origin
    lines: Ints
    bounds: Ints
    spans: Spans = field(default_factory=no_spans)
    surfaces: Array | None = None  # the string, or None, that each span says it is
    ids: list[Any] | None = None
    texts: list[Any] | None = None
    tokens: list[Any] | None = None  # packed, like the tags
    tags: list[Any] | None = None
    scores: list[Any] | None = None  # of the tags
    rejected: Bools | None = None

    @classmethod
    def bare(cls, origin: Origin, lines: Ints, **columns: Any) -> Records:
        """Records with no spans."""
        return cls(origin, lines, np.zeros(len(lines) + 1, np.intp), **columns)

    def __len__(self) -> int:
        return len(self.lines)

    def __getitem__(self, chosen: Ints | slice) -> Records:
        starts, ends = self.bounds[:-1][chosen], self.bounds[1:][chosen]
        rows: Ints | slice
        if isinstance(chosen, slice):
            if len(starts) == len(self):
                return self
            rows = slice(starts[0], ends[-1]) if len(starts) else slice(0)
            lists = {name: column[chosen] for name, column in self._lists()}
        else:
            rows, indices = ranges(starts, ends), chosen.tolist()
            lists = {name: list(map(column.__getitem__, indices)) for name, column in self._lists()}
        surfaces = None if self.surfaces is None else self.surfaces[rows]
        rejected = None if self.rejected is None else self.rejected[chosen]
        bounds = offsets_of(ends - starts)
        return Records(self.origin, self.lines[chosen], bounds, self.spans[rows], surfaces, rejected=rejected, **lists)

    @classmethod
    def join(cls, parts: Sequence[Records]) -> Records:
        parts = [part for part in parts if len(part)] or parts[:1]
        if len(parts) == 1:
            return parts[0]
        joined = cls(
            parts[0].origin,
            np.concatenate([part.lines for part in parts]),
            offsets_of(np.concatenate([part.counts() for part in parts])),
            Spans.join([part.spans for part in parts]),
        )
        for name in {name for part in parts for name, _ in part._lists()}:
            setattr(joined, name, flattened([getattr(part, name) or [None] * len(part) for part in parts]))
        if any(part.surfaces is not None for part in parts):
            joined.surfaces = np.concatenate([part.stated() for part in parts])
        if any(part.rejected is not None for part in parts):
            joined.rejected = np.concatenate([part.left_out() for part in parts])
        return joined

    def blanks(self, size: int) -> Records:
        """Stand-ins for records that this side lacks. They are told by their line, which is 0."""
        return Records.bare(self.origin, np.zeros(size, np.intp), **{name: [None] * size for name, _ in self._lists()})

    def bulk(self) -> int:
        """Roughly how many characters they come to."""
        strings = [column for column in (self.texts, self.tokens, self.tags) if column]
        return sum(map(len, filter(None, flattened(strings)))) + ITEM_BULK * (len(self) + len(self.spans))

    def counts(self) -> Ints:
        return self.bounds[1:] - self.bounds[:-1]

    def stated(self) -> Array:
        return np.full(len(self.spans), None) if self.surfaces is None else self.surfaces

    def left_out(self) -> Bools:
        return np.zeros(len(self), bool) if self.rejected is None else self.rejected

    def place(self, record: int) -> str:
        return self.origin.place(int(self.lines[record]))

    def owner(self, span: int) -> int:
        return int(self.bounds.searchsorted(span, "right")) - 1

    def span_place(self, span: int) -> str:
        own_lines = self.spans.line
        return self.place(self.owner(span)) if own_lines is None else self.origin.place(int(own_lines[span]))

    def refusal(self, span: int, problem: str) -> InputError:
        return InputError(problem, self.span_place(span))

    def _lists(self) -> Iterator[tuple[str, Any]]:
        return ((name, column) for name in _LISTS if (column := getattr(self, name)) is not None)


class Cursor:
    """A stream of records from which any number can be taken. It must have at least one batch."""

    def __init__(self, batches: Iterator[Records]) -> None:
        self._batches = batches
        self._held = next(batches)

    def peek(self, size: int = 1) -> Records:
        """At least `size` records, unless fewer are left."""
        parts, wanted = [self._held], size - len(self._held)
        while wanted > 0 and (batch := next(self._batches, None)) is not None:
            parts.append(batch)
            wanted -= len(batch)
        self._held = Records.join(parts)
        return self._held

    def take(self, size: int) -> Records:
        held = self.peek(size)
        self._held = held[size:]
        return held[:size]

    def __iter__(self) -> Iterator[Records]:
        while size := len(self.peek()):
            yield self.take(size)


@dataclass(slots=True, kw_only=True)
class RecordSource(Source):
    """Its blocks are those of the side read alone, until `sides.pair` sets it against the other side."""

    records: Cursor
    side: int
    marks: Marks
    tag_names: Names | None = None
    offsets: str = "chars"  # what character offsets count
    documents: bool = False  # each record is a document, whose text stands on consecutive lines of a file
    may_reject: bool = False  # it comes from an annotation tool that keeps rejected records
    has_ids: bool = False
    has_texts: bool = False
    has_tokens: bool = False

    @property
    def from_file(self) -> bool:
        return bool(self.description)
