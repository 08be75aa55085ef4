"""Spans as columns of numbers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from spaneval.core.arrays import EMPTY, Array, Bools, Floats, Ints, changes, where

_OPTIONAL: dict[str, tuple[Any, Any]] = {"score": (np.nan, np.float64), "shape": (None, object), "line": (0, np.intp)}


@dataclass(slots=True)
class Spans:
    """Span `i` is `[start[i], end[i])` with `label[i]`.

    A reader gives `start` and `end` in its block's positions and `label` as an index into its source's
    names. Placing moves them to the axis that both sides share, and to the labels that both share;
    `first` and `stop` then keep the block's positions.

    `shape` is None for an ordinary span. A discontinuous one has a tuple of its holes, each a
    `(start, end)` counted from the span's start. One that was given as a string and is not in the text
    has that string, and no width. A word inside a multiword token has its form, and the token's extent.
    """

    start: Ints
    end: Ints
    label: Ints
    score: Floats | None = None  # confidence; NaN where a span has none
    shape: Array | None = None
    line: Ints | None = None  # where spans stand on lines of their own, apart from the text
    first: Ints = field(default_factory=lambda: EMPTY)
    stop: Ints = field(default_factory=lambda: EMPTY)
    flat: bool = False  # known to be in order, with no two starting together and none discontinuous

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, chosen: Ints | Bools | slice) -> Spans:
        """The chosen spans. Choose in order if they are `flat`."""
        score, shape, line = (
            None if column is None else column[chosen] for column in (self.score, self.shape, self.line)
        )
        first, stop = (self.first[chosen], self.stop[chosen]) if len(self.first) else (EMPTY, EMPTY)
        return Spans(
            self.start[chosen], self.end[chosen], self.label[chosen], score, shape, line, first, stop, self.flat
        )

    def shifted(self, by: int) -> Spans:
        return replace(self, start=self.start + by, end=self.end + by)

    def unlabeled(self) -> Spans:
        return replace(self, label=np.zeros_like(self.label))

    @classmethod
    def join(cls, parts: Sequence[Spans]) -> Spans:
        """One after another, as a reader gives them."""
        columns = {name: np.concatenate([getattr(part, name) for part in parts]) for name in ("start", "end", "label")}
        for name, (absent, dtype) in _OPTIONAL.items():
            if any(getattr(part, name) is not None for part in parts):
                columns[name] = np.concatenate(
                    [
                        np.full(len(part), absent, dtype) if getattr(part, name) is None else getattr(part, name)
                        for part in parts
                    ]
                )
        return cls(flat=False, **columns)

    def sorted_distinct(self) -> Spans:
        """In order of start, end and label, each span once. Of copies, the most confident stays."""
        if self.flat:
            return self
        if self.shape is None and (self.start[1:] > self.start[:-1]).all():
            return replace(self, flat=True)
        rank = self.ranks()
        order = np.lexsort((rank,) if self.score is None else (-self.score, rank))
        return self[order[changes(rank[order])]]

    def ranks(self) -> Ints:
        """A number for each span that rises with start, end and label, and is equal for equal spans."""
        keys = [self.label, self.end, self.start]
        if self.shape is not None:
            unusual = where(self.shape.astype(bool))
            shapes = list(map(repr, self.shape[unusual]))
            numbers = {shape: number for number, shape in enumerate(sorted(set(shapes)), 1)}
            keys.insert(0, np.zeros(len(self), np.intp))
            keys[0][unusual] = [numbers[shape] for shape in shapes]
        order = np.lexsort(keys)
        rank = np.empty(len(self), np.intp)
        rank[order] = np.logical_or.reduce([changes(key[order]) for key in keys]).cumsum()
        return rank
