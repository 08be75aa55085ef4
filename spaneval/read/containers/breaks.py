"""Where sentences and documents start, and their ids: from a column, or from comments such as `# sent_id = 7`."""

import re
from collections import defaultdict
from itertools import repeat

import numpy as np

from spaneval.model.arrays import EMPTY, Array, Ints, distinct, objects, ranges, where
from spaneval.model.settings import Settings
from spaneval.model.text import eight_bytes
from spaneval.read.containers.cells import Cells, Grid, trimmed
from spaneval.read.fields import Field


class Starts:
    """The rows at which a unit starts, chunk after chunk."""

    def __init__(self, at_first_row: bool) -> None:
        self.due = at_first_row  # whether the next row starts one

    def of(self, size: int, *found: Ints) -> Ints:
        """`found` may hold `size`, for a break after the chunk's last row."""
        if not self.due and not any(map(len, found)):
            return EMPTY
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
        self._last_key: object = b""

    def filled_in(self, keys: Array) -> Array:
        """Each sentence's id. One that has none is in the document of the sentence before it."""
        if len(blank := where(keys == b"")):
            given = np.arange(1, len(keys) + 1)
            given[blank] = 0
            keys = objects([self._last_key, *keys.tolist()]).take(np.maximum.accumulate(given))
        self._last_key = keys[-1] if len(keys) else self._last_key
        return keys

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


def comment_fields(sample: list[str], settings: Settings) -> list[Field]:
    """The comments `# key = value` that most sentences have."""
    values = defaultdict(list)
    for key, value in re.findall(r"\n# ?([\w.-]+) ?= ?(.*)", "\n".join(["", *sample])):
        values[key].append(value.strip())
    sentences = max(map(len, values.values()), default=0)
    return [Field(key, key, own, settings, is_column=False) for key, own in values.items() if 2 * len(own) > sentences]


class Comments:
    """One such comment's value for each sentence, chunk after chunk."""

    def __init__(self, key: str) -> None:
        self._pattern = re.compile(rb"\n# ?%b ?= ?([^\n]*)" % re.escape(key.encode()))
        self._openings = f"# {key}".encode(), f"#{key}".encode()
        self._waiting: bytes | None = None  # from a comment whose sentence starts in a later chunk

    def of(self, grid: Grid, first_lines: Ints) -> Array:
        """`first_lines` are those of the sentences that start in the chunk. One with no such comment has None."""
        hashed = where(grid.leads == ord("#"))
        starts = grid.line_bounds[hashed[grid.start_with(hashed, *self._openings)]].tolist()
        found = list(filter(None, map(self._pattern.match, repeat(grid.raw), starts)))
        sentences = grid.line_bounds.take(first_lines).searchsorted([match.start() for match in found])
        values = np.full(len(first_lines) + 1, None)
        values[0] = self._waiting
        values[sentences] = objects([match[1].strip() for match in found])
        self._waiting = values[-1]
        return values[:-1]
