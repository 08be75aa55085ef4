"""Where sentences and documents start: after an empty line or a mark, or where a column of ids changes."""

import numpy as np

from spaneval.core.arrays import Array, Ints, distinct, ranges, where
from spaneval.core.text import eight_bytes
from spaneval.readers.cells import Cells, trimmed


class Starts:
    """The rows at which a unit starts, chunk after chunk."""

    def __init__(self, at_first_row: bool) -> None:
        self.due = at_first_row  # whether the next row starts one

    def of(self, size: int, *found: Ints) -> Ints:
        """`found` may hold `size`, for a break after the chunk's last row."""
        rows = distinct(np.sort(np.concatenate([np.zeros(int(self.due), np.intp), *found]), kind="stable"))
        self.due = size in rows[-1:]
        return rows[:-1] if self.due else rows


def restarts(data: Array, positions: Cells, first: str) -> Ints:
    """The rows that have a sentence's first position, which is one digit."""
    starts, ends = trimmed(data, positions)
    return where((ends - starts == 1) & (data.take(starts) == ord(first)))


class Ids:
    """A column of ids, on every row or only on the first of each unit."""

    def __init__(self) -> None:
        self._last = b""

    def changes(self, data: Array, cells: Cells) -> Ints:
        """The rows whose id is not the last one given."""
        starts, ends = trimmed(data, cells)
        filled = where(starts < ends)
        if not len(filled):
            return filled
        starts, ends = starts.take(filled), ends.take(filled)
        lengths = ends - starts
        heads = eight_bytes(data, starts, lengths)
        first_changes = data[starts[0] : ends[0]].tobytes() != self._last
        changed = np.append(first_changes, (heads[1:] != heads[:-1]) | (lengths[1:] != lengths[:-1]))
        # Most ids fit one machine word; only the tails of the others are compared byte by byte.
        long = where(~changed[1:] & (lengths[1:] > 8)) + 1
        tails = ranges(starts[long] + 8, ends[long])
        earlier = tails - np.repeat(starts[long] - starts[long - 1], lengths[long] - 8)
        changed[ends.searchsorted(tails[data.take(tails) != data.take(earlier)], "right")] = True
        self._last = data[starts[-1] : ends[-1]].tobytes()
        return filled.compress(changed)
