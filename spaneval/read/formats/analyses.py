"""What MeCab, Sudachi and Janome print: a word, a tab and its features on each line, and `EOS` after each sentence.

学生	名詞,一般,*,*,*,*,学生,ガクセイ,ガクセイ      features between commas, the part of speech first
学生	ガクセー	ガクセイ	学生	名詞-普通名詞-一般      UniDic's and ChaSen's columns
"""

import re
from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from spaneval.model.arrays import Array, Ints, distinct, where
from spaneval.model.block import Block, Form
from spaneval.model.errors import InputError, quoted
from spaneval.model.limits import TAG_BYTES
from spaneval.model.schemes import OUTSIDE, parse_tag
from spaneval.model.text import Text, eight_bytes
from spaneval.read.containers.breaks import Starts
from spaneval.read.containers.cells import Cells, Grid, Names, trimmed
from spaneval.read.notations.words import is_named_part_of_speech, tag_of_features
from spaneval.read.records import Notation, Records, RecordSource
from spaneval.read.request import FILE_OPTIONS, Candidate, Request
from spaneval.read.stream import Chunk, InputFile

_END = "EOS"
_SAMPLED_ROWS = 200


class _Features(NamedTuple):
    column: int
    joint: str


def candidates(file: InputFile, request: Request, named: bool) -> Iterator[Candidate]:
    lines = [line for line in file.sample[:_SAMPLED_ROWS] if line.strip()]
    rows = [line.split("\t") for line in lines if line.strip() != _END]
    has_ends = any(line.strip() == _END for line in file.sample)
    features = _features(rows, has_ends or named)
    if not named and (features is None or _is_for_its_columns(rows, has_ends, request)):
        return
    if features is None:
        raise request.refusal("found no features: an analyser's line has a word, a tab, and its part of speech")

    def open_(other: Candidate | None) -> list[RecordSource]:
        names = Names(file.origin, lambda cell: tag_of_features(cell.split(features.joint)))
        reader = _Reader(file, features, request.settings.features, names)
        description = f"an analyser's output, with its tags from column {features.column + 1}"
        form = Form("mecab", description, (*FILE_OPTIONS, "features"), tagged=True)
        return [RecordSource(file.origin, Notation.WORDS, map(reader.records, file.chunks()), names.names, form)]

    yield Candidate("words", "".join(row[0] for row in rows), open_)


def _features(rows: list[list[str]], sure: bool) -> _Features | None:
    """The column with the parts of speech. Unless it is `sure` that there is one, it must look like none other."""

    def is_usual(column: int, holds: "re.Pattern[str] | None") -> bool:
        cells = [row[column] for row in rows if len(row) > column]
        found = (holds.match(cell) if holds else is_named_part_of_speech(cell.partition("-")[0]) for cell in cells)
        return 2 * sum(map(bool, found)) > len(rows)

    if is_usual(1, re.compile(r"[^,]+," if sure else r"[^,\s]+,(?:[^,\s]*,)*\*(?:,|$)")):
        return _Features(1, ",")
    columns = range(1 if sure else 3, min(max(map(len, rows), default=0), 9))
    named = (column for column in columns if is_usual(column, None))
    column = next(named, 1 if sure and is_usual(1, re.compile(r"\S")) else None)
    return None if column is None else _Features(column, "-")


def _is_for_its_columns(rows: list[list[str]], has_ends: bool, request: Request) -> bool:
    """An analysis is often the first columns of a file of entities or classes."""
    task = request.settings.task
    if request.gives("column", "scheme") or task == "spans" or (task == "labels" and not has_ends):
        return True
    columns = ([cell.strip() for cell in cells] for cells in zip_longest(*(row[1:12] for row in rows), fillvalue=""))
    return any(
        2 * sum(bool(parse_tag(cell, request.settings.suffix)) for cell in cells) > len(rows)
        or 3 * cells.count(OUTSIDE) > len(rows)
        for cells in columns
    )


class _Reader:
    def __init__(self, file: InputFile, features: _Features, wanted: int, names: Names) -> None:
        self._origin, self._features, self._wanted, self._names = file.origin, features, wanted, names
        self._sentences = Starts(at_first_row=True)

    def records(self, chunk: Chunk) -> Records:
        grid = Grid(chunk.data, tabs=True)
        lines = np.arange(len(grid.widths))
        words, cells = grid.columns(lines, [0, self._features.column])
        cells = trimmed(grid.data, cells)
        analysed = (grid.widths > self._features.column) & (cells.starts < cells.ends)
        breaks = where(~analysed)
        self._check_breaks(grid, breaks, chunk.line)
        rows = where(analysed)
        codes, offsets = Text(grid.data, words.starts.take(rows), words.ends.take(rows)).characters()
        rows, offsets = rows.compress(offsets[1:] > offsets[:-1]), distinct(offsets)  # a space is no word, nor a break
        starts = cells.starts.take(rows)
        ends = _feature_ends(grid.data, starts, cells.ends.take(rows), self._features.joint, self._wanted)
        block = Block(self._origin, len(rows), self._sentences.of(len(rows), rows.searchsorted(breaks)))
        block.text, block.lines = Text.solid(codes, offsets), rows + chunk.line
        block.tags = self._names.number(grid.data, Cells(starts, ends), block.lines)
        block.closed = self._sentences.due
        return Records.of_block(block)

    def _check_breaks(self, grid: Grid, breaks: Ints, first_line: int) -> None:
        starts, ends = grid.line_bounds.take(breaks) + 1, grid.line_bounds.take(breaks + 1)
        plain = eight_bytes(grid.data, starts, ends - starts) == int.from_bytes(_END.encode(), "little")
        odd = breaks[~plain & (starts < ends)]
        for line, (start, end) in zip(odd.tolist(), grid.extents(odd), strict=True):
            if (text := grid.raw[start:end].decode().strip()) not in ("", _END):
                raise InputError(
                    f"{quoted(text)} has no features in column {self._features.column + 1}, as the other words do, "
                    "and is not EOS. Mend the line, or remove it",
                    self._origin.place(first_line + line),
                )


def _feature_ends(data: Array, starts: Ints, ends: Ints, joint: str, wanted: int) -> Ints:
    """Where each cell's first features end. They are a small part of the line, so only they are searched."""
    ends, going, at = ends.copy(), np.arange(len(starts)), starts
    left = np.full(len(starts), min(wanted, len(data)))
    while len(going):
        limits = ends.take(going)
        joints = eight_bytes(data, at, limits - at).view(np.uint8).reshape(-1, 8) == ord(joint)
        bits = joints.view(np.uint64).ravel()
        found = bits != 0
        at = at + np.where(found, joints.argmax(axis=1) + 1, 8)
        left = left - found
        ends[going[left == 0]] = at[left == 0] - 1
        unfinished = where((left > 0) & (at < limits) & (at - starts.take(going) <= TAG_BYTES))
        going, at, left = going.take(unfinished), at.take(unfinished), left.take(unfinished)
    return ends
