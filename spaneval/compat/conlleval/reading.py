"""conlleval.pl's input, with nothing guessed.

Every line is a token whose last two fields are gold's tag and the predicted one, unless it is empty or its first
field is -X-: those end a sentence. There are no comments, headers or document marks.
"""

import io
import re
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from spaneval.model.arrays import Bools, Ints, where
from spaneval.model.block import Block, Origin, Source
from spaneval.model.errors import InputError, counted, quoted
from spaneval.model.schemes import OUTSIDE, parse_tag
from spaneval.model.text import eight_bytes
from spaneval.read.batches import unzip
from spaneval.read.containers.cells import NEWLINE, SPACE, TAB, Cells, Grid, Names
from spaneval.read.stream import Chunk, InputFile

_BOUNDARY = b"-X-"
_BLANKS = (" ", " +", r"\s", r"\s+")
_ONE_CHARACTER = re.compile(r"\\?(\W)|(\w)")


class Dialect(NamedTuple):
    """The script's -d, -r and -o."""

    delimiter: str = " "
    raw: bool = False
    outside: str = OUTSIDE


def read(path: str, encoding: str, dialect: Dialect, closing: ExitStack) -> tuple[Source, Source]:
    file = _AnyTokens(path, encoding, closing)
    reader = _Reader(file.origin, dialect)
    chunks = chain(file.chunks(), [Chunk(b"\n", 0)])  # an empty file too must give a block
    gold, pred = (
        Source(file.origin, "tags", blocks, column.tags)
        for blocks, column in zip(unzip(map(reader.blocks, chunks), 2), reader.columns, strict=True)
    )
    return gold, pred


class _AnyTokens(InputFile):
    """Tokens are never read, so their bytes may be anything, as they may for the script: CoNLL-2002 is Latin-1."""

    def _decoded(self, raw: Any) -> io.TextIOWrapper:
        stream = super()._decoded(raw)
        stream.reconfigure(errors="replace")
        return stream


class _TagColumn:
    """Numbers one side's fields, and keeps the tag that each stands for."""

    def __init__(self, origin: Origin, dialect: Dialect) -> None:
        self.tags: list[str] = []
        self._origin, self._dialect = origin, dialect
        self._fields = Names(origin)

    def number(self, grid: Grid, cells: Cells, lines: Ints) -> Ints:
        numbers = self._fields.number(grid.data, cells, lines)
        for field in self._fields.names[len(self.tags) :]:
            tag = OUTSIDE if field in (OUTSIDE, self._dialect.outside) else "B-" * self._dialect.raw + field
            if parse_tag(tag) is None or "\ufffd" in tag:
                raise InputError(_not_a_tag(field), self._origin.place(lines[np.argmax(numbers == len(self.tags))]))
            self.tags.append(tag)
        return numbers


class _Reader:
    def __init__(self, origin: Origin, dialect: Dialect) -> None:
        self.columns = _TagColumn(origin, dialect), _TagColumn(origin, dialect)
        self._origin = origin
        self._with_tabs = _tabs_for(dialect.delimiter)
        self._width = 0  # of the first row
        self._first_row = ""
        self._in_sentence = False

    def blocks(self, chunk: Chunk) -> list[Block]:
        grid = Grid(chunk.data, False) if self._with_tabs is None else _split_at_tabs(self._with_tabs(chunk.data))
        is_row = _rows(grid)
        rows = where(is_row)
        lines = rows + chunk.line
        sentences = where(~np.append(self._in_sentence, is_row).take(rows))
        self._in_sentence = bool(is_row[-1])
        tags = [
            column.number(grid, cells, lines)
            for column, cells in zip(self.columns, self._last_two(grid, rows, chunk.line), strict=True)
        ]
        return [
            Block(self._origin, len(rows), sentences, tags=side, lines=lines, closed=not self._in_sentence)
            for side in tags
        ]

    def _last_two(self, grid: Grid, rows: Ints, first_line: int) -> list[Cells]:
        widths = grid.widths.take(rows)
        if len(rows) and not self._width:
            self._width, self._first_row = max(int(widths[0]), 2), _texts(grid, rows[:1])[0]
        found = grid.columns(rows, [max(self._width - 2, 0), max(self._width - 1, 0)])
        odd = where(widths != self._width)
        for row, text in zip(rows[odd].tolist(), _texts(grid, rows[odd]), strict=True):
            self._check_odd_row(text, int(grid.widths[row]), first_line + row)
        for width in set(widths[odd].tolist()):
            these = odd[widths[odd] == width]
            for cells, own in zip(found, grid.columns(rows[these], [width - 2, width - 1]), strict=True):
                cells.starts[these], cells.ends[these] = own
        return found

    def _check_odd_row(self, text: str, width: int, line: int) -> None:
        fields = text.split(" ")  # as the script has it, where a field that is not a tag may be empty
        if not self._with_tabs and width > 1 and len(fields) == self._first_row.count(" ") + 1 > 1 and fields[-2]:
            return
        wanted = "a row needs two tags" if width < 2 else f"the first row has {self._width}"
        raise InputError(
            f"{quoted(text)} has {counted(width, 'field')}, but {wanted}. Mend this row, "
            "or name the file's delimiter, as in -d '\\t' or -d ,",
            self._origin.place(line),
        )


def _rows(grid: Grid) -> Bools:
    """Which lines are tokens."""
    is_row: Bools = (grid.leads != NEWLINE) & (grid.widths > 0)
    dashed = where(grid.leads == _BOUNDARY[0])
    starts, ends = grid.columns(dashed, [0])[0]
    is_row[dashed] = eight_bytes(grid.data, starts, ends - starts) != int.from_bytes(_BOUNDARY, "little")
    return is_row


def _texts(grid: Grid, lines: Ints) -> list[str]:
    return [grid.raw[start:end].decode().rstrip() for start, end in grid.extents(lines)]


def _tabs_for(delimiter: str) -> Callable[[bytes], bytes] | None:
    """What puts a tab for each delimiter, which is a regular expression. None if blanks are the delimiter."""
    if delimiter in _BLANKS:
        return None
    if delimiter in ("\t", r"\t"):
        return lambda data: data
    if single := _ONE_CHARACTER.fullmatch(delimiter):
        character = (single[1] or single[2]).encode()
        return lambda data: data.replace(b"\t", b" ").replace(character, b"\t")
    try:
        pattern = re.compile(delimiter)
    except re.error as error:
        raise InputError(f"-d takes a character or a regular expression, not {quoted(delimiter)}: {error}") from None
    if pattern.fullmatch(""):
        raise InputError(f"-d {quoted(delimiter)} matches the empty string, so it would split every field")
    return lambda data: "\n".join(map(partial(pattern.sub, "\t"), data.decode().split("\n"))).encode()


def _split_at_tabs(data: bytes) -> Grid:
    """Without the empty fields at the end of a line, which Perl drops."""
    grid = Grid(data, True)
    last = grid.data.take(grid.line_bounds[1:] - 1)
    if ((last == TAB) | (last == SPACE)).any():
        return Grid(b"\n".join(map(bytes.rstrip, data.split(b"\n"))), True)
    return grid


def _not_a_tag(field: str) -> str:
    if "\ufffd" in field:
        return f"the tag {quoted(field)} is in another encoding. Name it with --encoding, such as gbk or latin-1"
    return (
        f"{quoted(field)} is not a tag: the last two fields of a row are each O, or a prefix and a label, like B-PER. "
        "If each token has one label with no prefix, add -r; if this stands for O, name it with -o"
    )
