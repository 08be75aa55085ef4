"""The axis that both sides share.

It counts tokens where the sides have the same ones, else characters other than whitespace. Where the texts
differ, it is as wide as the longer of the two:

    gold   A n a r e a l l y l i k e s g t .
    pred   A n a . . . . . . l i k e s g e t
                 [ changed ]           [chg]
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from spaneval.model.arrays import EMPTY, Bools, Ints
from spaneval.model.block import Block


class Intervals(NamedTuple):
    """In order, with no overlap."""

    starts: Ints
    ends: Ints

    def overlap(self, starts: Ints, ends: Ints) -> Bools:
        """Which of these spans overlap one of the intervals."""
        return self.starts.searchsorted(ends) > self.ends.searchsorted(starts, "right")


NOWHERE = Intervals(EMPTY, EMPTY)


class Warp(NamedTuple):
    """One side's offsets to the axis. Each difference has its extent in that side's text and on the axis."""

    own: Intervals
    axis: Intervals

    def apply(self, offsets: Ints, ending: bool) -> Ints:
        """Where only the other side has text, an end stops before it and a start comes after it."""
        last = self.own.starts.searchsorted(offsets, "left" if ending else "right") - 1
        own_end = self.own.ends[last]
        moved = np.where(
            offsets < own_end, self.axis.starts[last] - self.own.starts[last], self.axis.ends[last] - own_end
        )
        return offsets + np.where(last < 0, 0, moved)


@dataclass(slots=True)
class Placement:
    """Where one block's positions lie on the axis."""

    block: Block
    offsets: Ints | None = None  # of each position in the block's own text; None if the axis counts positions
    warp: Warp | None = None
    pieces: Ints = field(default_factory=lambda: EMPTY)  # tokens that are joined to the one before

    def starts(self, positions: Ints) -> Ints:
        return self._place(positions, ending=False)

    def ends(self, positions: Ints) -> Ints:
        return self._place(positions, ending=True)

    def extents(self, first: Ints, stop: Ints) -> tuple[Ints, Ints]:
        starts, ends = self.starts(first), self.ends(stop)
        return starts, ends if self.warp is None else np.maximum(starts, ends)

    def _place(self, positions: Ints, ending: bool) -> Ints:
        offsets = positions if self.offsets is None else self.offsets.take(positions)
        return offsets if self.warp is None else self.warp.apply(offsets, ending)


@dataclass(slots=True)
class Pair:
    """A stretch of both sides that no span leaves."""

    gold: Placement
    pred: Placement
    by_position: bool
    changed: Intervals = NOWHERE  # where the texts differ
    # Places on the axis that add nothing to a length: the rest of a character that normalisation spelled
    # out, and what a rewritten token has over gold's.
    unmeasured: Ints = field(default_factory=lambda: EMPTY)

    def measured(self, places: Ints) -> Ints:
        """Places on the axis as counts of gold's characters."""
        return places - self.unmeasured.searchsorted(places)
