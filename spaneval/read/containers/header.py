"""The lines above the first row: titles and a header. A row must never pass for either, nor either for a row."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from spaneval.read.conventions import class_fields
from spaneval.read.fields import Field, is_number, is_tag, tag_columns
from spaneval.read.names import SIDE_ROLES, Role, is_usual, meaning_of
from spaneval.read.request import Request

DOCUMENT_MARK = "-DOCSTART-"
DECLARED_COLUMNS = "# global.columns"  # CoNLL-U Plus names its columns in its first line
_MOST_TITLES = 10


class Preamble(NamedTuple):
    lines: int
    header: list[str] | None = None


class _Line(NamedTuple):
    number: int
    text: str
    cells: list[str]
    isolated: bool  # an empty line follows


def find_header(
    sample: list[str],
    split: Callable[[str], list[str]],
    columns: list[Field],
    request: Request,
    tabs: bool,
    table: bool,
) -> Preamble:
    """`columns` are made of the sample's rows of the usual width, the first of which may be the header."""
    if sample[0].startswith(DECLARED_COLUMNS):
        return Preamble(1, sample[0].partition("=")[2].split())
    lines = (
        _Line(number, text, split(text), number < len(sample) and not sample[number].strip())
        for number, text in enumerate(sample, 1)
        if text.strip()
    )
    return _Finder(list(map(Field.below_first, columns)), request, tabs, table).find(lines)


class _Finder:
    def __init__(self, columns: list[Field], request: Request, tabs: bool, table: bool) -> None:
        self._columns, self._settings, self._tabs, self._table = columns, request.settings, tabs, table
        self._classes = request.settings.task == "labels"
        self._tags = [] if self._classes else tag_columns(columns)
        self._any_word = not self._tags and request.any_word_is_a_tag
        if self._any_word:
            self._tags = class_fields(columns, len(request.sides))

    def find(self, lines: Iterator[_Line]) -> Preamble:
        titles: list[_Line] = []
        for line in lines:
            if header := self._as_header(line):
                # "Gold standard" is a title if the next line is a header, and only that one names the tokens.
                for below in islice(lines, not self._any_word and not _names_tokens(header)):
                    if (cells := self._as_header(below)) and _names_tokens(cells):
                        return Preamble(below.number, cells)
                return Preamble(line.number, header)
            if self._is_row(line) or len(titles) == _MOST_TITLES:
                break
            if not line.text.startswith("#"):
                titles.append(line)
        return Preamble(titles[-1].number if titles and all(map(self._is_surely_a_title, titles)) else 0)

    def _is_surely_a_title(self, line: _Line) -> bool:
        """With no header below it. Any other line is read as a row, and refused if it is none."""
        words = line.text.split()
        if any(is_tag(word, self._settings) and (len(word) > 1 or word == "O") for word in words):
            return False
        if self._has_shape(line):  # a title may have as many words as a row has cells
            worded = len(words) > 2 or all(may_be_heading(line.cells[tags.key], line.cells) for tags in self._tags)
            return line.isolated and worded and len(words) > 1 and not self._any_word
        return line.isolated or (len(words) > 1 and not self._any_word)  # else a row that lacks its tag

    def _has_shape(self, line: _Line) -> bool:
        padded = len(line.cells) > 1 and not any(line.cells[1:])  # as a spreadsheet saves a title
        return len(line.cells) == len(self._columns) and not padded

    def _is_row(self, line: _Line) -> bool:
        if DOCUMENT_MARK in line.text.upper():
            return True
        if not self._has_shape(line):
            return False
        if any(self._is_value(line.cells[tags.key], tags) for tags in self._tags):
            return True
        filled = all(line.cells[tags.key] for tags in self._tags)
        return self._any_word and filled and not line.isolated and not line.text.startswith("#")

    def _is_value(self, cell: str, column: Field) -> bool:
        """Whether it belongs in a column of tags or classes, and so is not its heading."""
        if is_number(cell) or cell in column.labels.values() or column.uses[cell] > is_usual(cell):
            return True
        return not self._classes and is_tag(cell, self._settings)

    def _as_header(self, line: _Line) -> list[str] | None:
        cells, width = line.cells, len(self._columns)
        if line.text.startswith("#") and not self._tabs and sum(map(is_usual, cells[1:])) == width == len(cells) - 1:
            return cells[1:]
        if self._has_shape(line):
            return cells if self._is_header(cells, line.text.startswith("#")) else None
        if sum(map(is_usual, cells)) < 2:
            return None
        if len(cells) == width - 1 and self._columns[0].holds_serials():  # R has no heading over its row names
            return ["", *cells]
        return cells if self._tabs else None  # with more or fewer empty cells at its end than the rows

    def _is_header(self, cells: list[str], hashed: bool) -> bool:
        if self._numbers_columns(cells):
            return True
        headings = [cells[tags.key] for tags in self._tags]
        if any(map(self._is_value, headings, self._tags)):
            return False
        options = (*self._settings.column, *self._settings.token_column, *self._settings.id)
        given = {name.casefold() for name in options if not name.isdecimal()} - {"auto", "order"}
        known = [cell for cell in cells if is_usual(cell) or cell.casefold() in given or _is_firm(cell)]
        names_sides = {meaning_of(cell).role for cell in cells if " " not in cell}.issuperset(SIDE_ROLES)
        if len(known) > 1 or names_sides or (not hashed and any(heading in known for heading in headings)):
            return True
        if hashed or not all(may_be_heading(heading, cells) for heading in headings):
            return False
        if known or (self._table and headings and not self._any_word):
            return True
        return self._table and any(column.holds_numbers() and cells[column.key].isalpha() for column in self._columns)

    def _numbers_columns(self, cells: list[str]) -> bool:
        """Whether it is the header that pandas writes for columns with no names, perhaps after an index."""
        indexed = not cells[0]
        numbers = cells[indexed:]
        if numbers != list(map(str, range(len(numbers)))):
            return False
        return (indexed and self._columns[0].holds_serials()) or (self._table and not self._any_word)


def _names_tokens(header: list[str]) -> bool:
    return any(meaning_of(heading).role in (Role.TOKENS, Role.TEXT) for heading in header)


def _is_firm(cell: str) -> bool:
    """Such as `model_output` and `review_id`, which are written as no token or class is."""
    name = meaning_of(cell)
    return "_" in cell and " " not in cell and (name.firm or name.is_id)


def may_be_heading(cell: str, cells: list[str]) -> bool:
    """Unlike PER, X or [CLS], which are faulty tags, unless the whole line is in capitals."""
    if not cell[:1].isalpha():
        return False
    return not cell.isupper() or all(other.isupper() and len(other) > 1 for other in cells)
