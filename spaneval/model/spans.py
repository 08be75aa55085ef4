"""Spans as columns of numbers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np

from spaneval.model.arrays import EMPTY, Array, Bools, Floats, Ints, changes, filled_entries, joined_columns, where

Holes: TypeAlias = tuple[tuple[int, int], ...]
Move: TypeAlias = Callable[[Ints], Ints]

# The columns that spans may lack, each with the value that stands for nothing.
_OPTIONAL: dict[str, Any] = {"score": np.nan, "line": 0, "holes": None, "own_text": None, "string": None}


@dataclass(slots=True)
class Spans:
    """Span `i` is `[start[i], end[i])` with `label[i]`.

    A reader gives `start` and `end` in its block's positions, and `label` as an index into its source's
    names. The scorer moves them to the axis and the labels that both sides share; `first` and `stop` then keep
    the block's positions.
    """

    start: Ints
    end: Ints
    label: Ints
    score: Floats | None = None  # confidence; NaN where a span has none
    line: Ints | None = None  # where spans stand on lines of their own, apart from the text
    holes: Array | None = None  # of a discontinuous span: the `Holes` between its fragments, counted from its start
    own_text: Array | None = None  # a span's text, where that is not gold's text between its start and end
    string: Array | None = None  # the string that a span was given as, in place of offsets
    first: Ints = field(default_factory=lambda: EMPTY)
    stop: Ints = field(default_factory=lambda: EMPTY)
    flat: bool = False  # known to be in order, with no two starting together, no holes and no own text

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, chosen: Ints | Bools | slice) -> Spans:
        """The chosen spans. Choose in order if they are `flat`."""
        optional = self.score, self.line, self.holes, self.own_text, self.string
        score, line, holes, own_text, string = [None if column is None else column[chosen] for column in optional]
        first, stop = (self.first[chosen], self.stop[chosen]) if len(self.first) else (EMPTY, EMPTY)
        start, end, label = self.start[chosen], self.end[chosen], self.label[chosen]
        return Spans(start, end, label, score, line, holes, own_text, string, first, stop, self.flat)

    def copy(self, flat: bool) -> Spans:
        """With the same columns. `dataclasses.replace` takes a noticeable part of a small call."""
        optional = self.score, self.line, self.holes, self.own_text, self.string
        return Spans(self.start, self.end, self.label, *optional, self.first, self.stop, flat)

    def own_texts(self) -> Array:
        """A copy of `own_text` to write in."""
        return np.full(len(self), None) if self.own_text is None else self.own_text.copy()

    def shifted(self, by: Ints | int) -> Spans:
        return replace(self, start=self.start + by, end=self.end + by)

    def moved(self, move_starts: Move, move_ends: Move | None = None) -> Spans:
        """The spans with every edge moved, those of their fragments too. A hole that closes is gone."""
        move_ends = move_ends or move_starts
        start = move_starts(self.start)
        holes = None if self.holes is None else self.holes.copy()
        for span, _ in filled_entries(self.holes):
            assert holes is not None
            edges = self.fragment_edges(span)
            opens, closes = move_ends(edges[1:-1:2]) - start[span], move_starts(edges[2:-1:2]) - start[span]
            moved = zip(opens.tolist(), closes.tolist(), strict=True)
            holes[span] = tuple(hole for hole in moved if hole[0] < hole[1]) or None
        return replace(self, start=start, end=move_ends(self.end), holes=holes)

    def fragment_edges(self, span: int) -> Ints:
        """The start and end of each fragment of a span, one after the other."""
        holes: Holes = () if self.holes is None else self.holes[span] or ()
        start = int(self.start[span])
        return np.array([start, *(start + edge for hole in holes for edge in hole), self.end[span]], np.intp)

    def unlabeled(self) -> Spans:
        return replace(self, label=np.zeros_like(self.label))

    @classmethod
    def join(cls, parts: Sequence[Spans]) -> Spans:
        """One after another, as a reader gives them."""
        columns: dict[str, Any] = {
            name: np.concatenate([getattr(part, name) for part in parts]) for name in ("start", "end", "label")
        }
        sizes = list(map(len, parts))
        for name, nothing in _OPTIONAL.items():
            columns[name] = joined_columns([getattr(part, name) for part in parts], sizes, nothing)
        return cls(**columns)

    def sorted_distinct(self) -> Spans:
        """In order of start, end and label, each span once. Of copies, the most confident stays."""
        if self.flat:
            return self
        if self.holes is None and self.own_text is None and (self.start[1:] > self.start[:-1]).all():
            return self.copy(flat=True)
        rank = self.ranks()
        order = np.lexsort((rank,) if self.score is None else (-self.score, rank))
        return self[order[changes(rank[order])]]

    def ranks(self) -> Ints:
        """A number for each span that rises with start, end and label, and is equal for equal spans."""
        keys = [_ranks_of(column) for column in (self.own_text, self.holes) if column is not None]
        keys += self.label, self.end, self.start
        order = np.lexsort(keys)
        rank = np.empty(len(self), np.intp)
        rank[order] = np.logical_or.reduce([changes(key[order]) for key in keys]).cumsum()
        return rank


def _ranks_of(column: Array) -> Ints:
    """0 for None, and from 1 up in the order of the other values."""
    filled = where(column.astype(bool))
    values = column[filled].tolist()
    numbers = {value: number for number, value in enumerate(sorted(set(values)), 1)}
    ranks = np.zeros(len(column), np.intp)
    ranks[filled] = [numbers[value] for value in values]
    return ranks
