"""Lines to cells, and cells to numbers, on the bytes of a whole chunk at once."""

from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np

from spaneval.model import limits
from spaneval.model.arrays import EMPTY, HASH_FACTOR, Array, Bools, Floats, Ints, changes, objects, row_hashes, where
from spaneval.model.block import Origin
from spaneval.model.classes import class_name
from spaneval.model.errors import InputError
from spaneval.model.text import PADDING, Text, eight_bytes

TAB, NEWLINE, SPACE = 9, 10, 32
FOLD = 13  # stands for a line break within a table's cell; no chunk has a CR of its own
_SLOT_BITS = 16
_FIRST_CELLS = 1000
_LONGEST_KEY = 64  # bytes; longer ones are held as objects, so that one long cell does not widen all


class Cells(NamedTuple):
    """Extents in a chunk's bytes."""

    starts: Ints
    ends: Ints


class Grid:
    """A chunk's lines, split at tabs or else at runs of tabs and spaces."""

    def __init__(self, chunk: bytes, tabs: bool) -> None:
        self.tabs = tabs
        self.raw = b"".join((b"\n", chunk, PADDING))  # so that every cell stands between two delimiters
        self._folds = EMPTY
        if FOLD in chunk:
            self._folds = where(np.frombuffer(self.raw, np.uint8) == FOLD)
            self.raw = self.raw.replace(b"\r", b" ")
        self.data = np.frombuffer(self.raw, np.uint8)
        body = self.data[: -len(PADDING)]
        delimiter = body <= (NEWLINE if tabs else SPACE)
        delimiters = where(delimiter)
        kinds = body.take(delimiters)
        # Control characters belong to tokens. They are rare, so they are put back here, not left out above.
        if len(controls := where((kinds - np.uint8(TAB) > 1) & (kinds != SPACE))):
            delimiters, kinds = np.delete(delimiters, controls), np.delete(kinds, controls)
        first = where(kinds == NEWLINE)
        self.line_bounds = delimiters.take(first)  # the newline before each line, and the last
        self.leads = body[1:].take(self.line_bounds[:-1])  # each line's first byte
        self._before, self._after = delimiters[:-1], delimiters[1:]
        if not tabs and np.count_nonzero(delimiter[1:] & delimiter[:-1]) > np.count_nonzero(self.leads == NEWLINE):
            filled = where(self._after - self._before > 1)
            self._before, self._after, first = (self._before[filled], self._after[filled], filled.searchsorted(first))
        self._first = first[:-1]
        self.widths = first[1:] - self._first

    def columns(self, lines: Ints, columns: list[int]) -> list[Cells]:
        """A column below 0 counts from each line's end. Where a line has no such column, its extent means nothing."""
        if not len(self._before):
            return [Cells(lines.copy(), lines.copy()) for _ in columns]
        from_start = self._first.take(lines)
        found = []
        for column in columns:
            first = from_start if column >= 0 else from_start + self.widths.take(lines) + column
            column = min(max(column, 0), len(self._before) - 1)
            starts = self._before[column:].take(first, mode="clip")
            starts += 1
            found.append(Cells(starts, self._after[column:].take(first, mode="clip")))
        return found

    def extents(self, lines: Ints) -> list[tuple[int, int]]:
        return list(zip((self.line_bounds[lines] + 1).tolist(), self.line_bounds[lines + 1].tolist(), strict=True))

    def numbers(self, lines: Ints, first: int) -> Ints:
        """The numbers that these lines have in the file."""
        if len(self._folds):
            lines = lines + self._folds.searchsorted(self.line_bounds[lines])
        return lines + first

    def start_with(self, lines: Ints, *openings: bytes) -> Bools:
        """Only the first eight bytes of each opening count."""
        heads = eight_bytes(self.data, self.line_bounds[lines] + 1, np.full(len(lines), 8))
        found = np.zeros(len(lines), bool)
        for opening in (opening[:8] for opening in openings):
            found |= heads & np.uint64(256 ** len(opening) - 1) == np.uint64(int.from_bytes(opening, "little"))
        return found

    def blank_in(self, column: int) -> Ints:
        """The lines whose cell in this column starts and ends with a blank, or is empty."""
        cells = self._first + column + (self.widths if column < 0 else 0)
        lines = where(self.data[1:].take(self._before.take(cells, mode="clip")) <= SPACE)
        return lines.compress(self.data.take(self._after.take(cells[lines], mode="clip") - 1) <= SPACE)

    def lines_holding(self, text: bytes) -> Ints:
        """`text` may start with the newline before the line."""
        found, at = [], -1
        while (at := self.raw.find(text, at + 1)) >= 0:
            found.append(at + 1)
        return self.line_bounds.searchsorted(np.array(found, np.intp)) - 1


class Names:
    """Numbers the distinct values of a column, in order of first use.

    A cell is read as 8-byte words and hashed to a slot, which guesses its number. The guess is checked
    against that name's own words, so a collision costs time and never gives a wrong name.
    """

    def __init__(self, origin: Origin, spelling: Callable[[str], str] = str.strip) -> None:
        self.names: list[str] = []
        self._origin = origin
        self._spelling = spelling
        self._numbers: dict[bytes, int] = {}
        self._slots = np.zeros(1 << _SLOT_BITS, np.int32)
        self._words = np.full((1, 1), np.iinfo(np.uint64).max)  # a column for each name

    def number(self, data: Array, cells: Cells, lines: Ints) -> Ints:
        """`lines` are the cells' line numbers, for refusals."""
        starts, lengths = cells.starts, cells.ends - cells.starts
        if not self.names:  # new names go through Python, so the usual ones are learnt from a few cells first
            few = where(changes(eight_bytes(data, starts[:_FIRST_CELLS], lengths[:_FIRST_CELLS])))
            self._look_up(data, starts.take(few), lengths.take(few), lines.take(few))
        outside = self._numbers.get(b"O")
        if outside is None:
            return self._look_up(data, starts, lengths, lines)
        others = where((lengths != 1) | (data.take(starts) != ord("O")))  # few, in most files
        numbers = np.full(len(starts), outside, np.int32)
        numbers[others] = self._look_up(data, starts.take(others), lengths.take(others), lines.take(others))
        return numbers

    def _look_up(self, data: Array, starts: Ints, lengths: Ints, lines: Ints) -> Ints:
        longest = int(lengths.max(initial=0))
        if longest > limits.TAG_BYTES:
            raise InputError(
                f"this tag is over {limits.TAG_BYTES} bytes long, which is the limit; is --column right?",
                self._origin.place(int(lines[np.argmax(lengths > limits.TAG_BYTES)])),
            )
        # One word more than the longest cell fills, so that a longer name cannot pass for it.
        words = _words(data, starts, lengths, longest // 8 + 1)
        if len(words) > len(self._words):
            more = np.zeros((len(words) - len(self._words), self._words.shape[1]), np.uint64)
            self._words = np.concatenate([self._words, more])
        mixed = words[-1] * HASH_FACTOR
        for word in words[-2::-1]:  # from the last, so that empty words change nothing
            mixed += word
            mixed *= HASH_FACTOR
        slots = (mixed >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        numbers = self._slots.take(slots)
        wrong = np.zeros(len(starts), bool)
        for word, known in zip(words, self._words, strict=False):
            wrong |= known.take(numbers) != word
        if len(unknown := where(wrong)):
            values = _as_strings([word[unknown] for word in words]).tolist()
            self._learn(values, lines[unknown])
            numbers[unknown] = self._slots[slots[unknown]] = list(map(self._numbers.__getitem__, values))
        return numbers

    def _learn(self, values: list[bytes], lines: Ints) -> None:
        new = [value for value in dict.fromkeys(values) if value not in self._numbers]
        if len(self.names) + len(new) > limits.TAGS:
            raise InputError(
                f"this column has over {limits.TAGS:,} distinct tags, which is the limit; is --column right?",
                self._origin.place(int(lines[-1])),
            )
        if new:
            size = len(self._words)
            words = np.array(new, f"S{8 * size}").view("<u8").reshape(-1, size).T
            self._words = np.hstack([self._words[:, : len(self.names)], words])
            self._numbers.update(zip(new, count(len(self.names))))
            self.names += (self._spelling(value.decode()) for value in new)


def spelling_for(task: str) -> Callable[[str], str]:
    return (lambda cell: class_name(cell) or "") if task == "labels" else str.strip


def trimmed(data: Array, cells: Cells) -> Cells:
    """Without the spaces at their edges."""
    spaced = (data.take(cells.starts) == SPACE) | (data.take(cells.ends - 1) == SPACE)
    if not (spaced & (cells.starts < cells.ends)).any():
        return cells
    solid = where(data != SPACE)
    starts = np.minimum(solid[solid.searchsorted(cells.starts)], cells.ends)
    return Cells(starts, np.maximum(starts, solid[solid.searchsorted(cells.ends) - 1] + 1))


def as_floats(data: Array, cells: Cells) -> Floats:
    """NaN where a cell is not a number. A decimal comma is a point."""
    lengths = np.where(cells.ends - cells.starts > 32, 0, cells.ends - cells.starts)
    values = _as_strings(_words(data, cells.starts, lengths, int(lengths.max(initial=0)) // 8 + 1))
    characters = values.view(np.uint8)
    characters[characters == ord(",")] = ord(".")
    try:
        return np.fromiter(map(float, values.tolist()), float, len(values))
    except ValueError:
        return np.array([as_float(value.decode()) for value in values.tolist()])


def as_keys(data: Array, cells: Cells) -> Array:
    """The cells as an array of byte strings."""
    lengths = cells.ends - cells.starts
    if (longest := int(lengths.max(initial=0))) <= _LONGEST_KEY:
        return _as_strings(_words(data, cells.starts, lengths, longest // 8 + 1))
    raw = data.tobytes()
    return objects([raw[start:end] for start, end in zip(cells.starts.tolist(), cells.ends.tolist(), strict=True)])


_SMALL_LETTERS = np.uint64(0x2020_2020_2020_2020)  # in each byte, the bit by which most letters differ from capitals


def checksum(cells: Text, tokens: Text | None) -> int:
    """A sum over the filled cells, each with how its row's token starts, which no order of the rows changes."""
    hashes = cells.hashes()
    filled = where((hashes != 0) & (hashes != ord("_")))
    columns = [hashes]
    if tokens is not None:
        columns.append(eight_bytes(tokens.units, tokens.starts, tokens.ends - tokens.starts) | _SMALL_LETTERS)
    return int(row_hashes([column.take(filled) for column in columns]).sum())


def as_float(cell: str) -> float:
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return np.nan


def _words(data: Array, starts: Ints, lengths: Ints, size: int) -> list[Array]:
    last = len(data) - len(PADDING)
    return [
        eight_bytes(data, np.minimum(starts + skipped, last), lengths - skipped)
        if skipped
        else eight_bytes(data, starts, lengths)
        for skipped in range(0, 8 * size, 8)
    ]


def _as_strings(words: list[Array]) -> Array:
    return np.column_stack(words).view(f"S{8 * len(words)}").ravel()
