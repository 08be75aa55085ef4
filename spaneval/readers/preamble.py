"""The lines above a column file's first row: titles and a header. A row must never pass for either."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from spaneval.core.errors import InputError, quoted
from spaneval.readers.headings import Role, is_usual, role_of
from spaneval.readers.profiles import Profile, class_profiles, is_number, is_tag, tag_profiles
from spaneval.readers.request import Request
from spaneval.readers.tag_choice import any_word_is_a_tag

DOCUMENT_MARK = "-DOCSTART-"
MOST_LINES = 10  # that are neither empty nor comments


class Preamble(NamedTuple):
    lines: int
    header: list[str] | None = None


class _Line(NamedTuple):
    number: int
    text: str
    cells: list[str]
    alone: bool  # an empty line follows


class PreambleFinder:
    def __init__(self, request: Request, columns: list[Profile], tabs: bool, table: bool) -> None:
        """`columns` are made of the rows of the usual width, less the first, which may be the header."""
        self._request, self._columns, self._tabs, self._table = request, columns, tabs, table
        self._classes = request.settings.task == "labels"
        self._tags = [] if self._classes else tag_profiles(columns)
        self._any_word = not self._tags and any_word_is_a_tag(request)
        if self._any_word:
            self._tags = class_profiles(columns, len(request.sides))

    def find(self, split: Callable[[str], list[str]]) -> Preamble:
        above: list[_Line] = []
        lines = self._lines(split)
        for line in lines:
            if header := self._as_header(line):
                return self._truer_header(header, next(lines, None)) or Preamble(line.number, header)
            if self._is_row(line) or len(above) == MOST_LINES:
                self._check_is_no_header(line)
                break
            if not line.text.startswith("#"):
                above.append(line)
        return self._titles(above)

    def _lines(self, split: Callable[[str], list[str]]) -> Iterator[_Line]:
        sample = self._request.file.sample
        for number, text in enumerate(sample, 1):
            if text.strip():
                yield _Line(number, text, split(text), number < len(sample) and not sample[number].strip())

    def _truer_header(self, header: list[str], below: _Line | None) -> Preamble | None:
        """A line such as "Gold standard" is a title if the next is a header, and only that one names the tokens."""
        if below is None or self._any_word or Role.TOKEN in map(role_of, header):
            return None
        cells = self._as_header(below)
        return Preamble(below.number, cells) if cells and Role.TOKEN in map(role_of, cells) else None

    def _titles(self, lines: list[_Line]) -> Preamble:
        """With no header below them, only lines that can be nothing else are titles."""
        if not all(map(self._is_title, lines)):
            return Preamble(0)
        return Preamble(lines[-1].number if lines else 0)

    def _is_title(self, line: _Line) -> bool:
        words = line.text.split()
        if any(is_tag(word, self._request.settings) and (len(word) > 1 or word == "O") for word in words):
            return False
        if self._has_shape(line):  # a title may have as many words as a row has cells
            worded = len(words) > 2 or all(_may_be_heading(line.cells[column.at], line.cells) for column in self._tags)
            return line.alone and worded and len(words) > 1 and not self._any_word
        return line.alone or (len(words) > 1 and not self._any_word)  # else a row that lacks its tag

    def _has_shape(self, line: _Line) -> bool:
        padded = len(line.cells) > 1 and not any(line.cells[1:])  # as a spreadsheet saves a title
        return len(line.cells) == len(self._columns) and not padded

    def _is_row(self, line: _Line) -> bool:
        if DOCUMENT_MARK in line.text.upper():
            return True
        if not self._has_shape(line):
            return False
        if any(self._is_value(line.cells[column.at], column) for column in self._tags):
            return True
        filled = all(line.cells[column.at] for column in self._tags)
        return self._any_word and filled and not line.alone and not line.text.startswith("#")

    def _is_value(self, cell: str, column: Profile) -> bool:
        """Whether it belongs in a tag column, and so is not its heading."""
        if is_number(cell) or cell in column.labels.values() or column.uses[cell] > is_usual(cell):
            return True
        return not self._classes and is_tag(cell, self._request.settings)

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
        headings = [cells[column.at] for column in self._tags]
        if any(map(self._is_value, headings, self._tags)):
            return False
        settings = self._request.settings
        named = {name.casefold() for name in (*settings.column, *settings.token_column) if not name.isdecimal()}
        known = [cell for cell in cells if is_usual(cell) or cell.casefold() in named - {"auto"}]
        if len(known) > 1 or (not hashed and any(heading in known for heading in headings)):
            return True
        if hashed or not all(_may_be_heading(heading, cells) for heading in headings):
            return False
        if known or (self._table and headings and not self._any_word):
            return True
        return self._table and any(column.holds_numbers() and cells[column.at].isalpha() for column in self._columns)

    def _numbers_columns(self, cells: list[str]) -> bool:
        """Whether it is the header that pandas writes for columns with no names, perhaps after an index."""
        indexed = not cells[0]
        numbers = cells[indexed:]
        if numbers != list(map(str, range(len(numbers)))):
            return False
        return (indexed and self._columns[0].holds_serials()) or (self._table and not self._any_word)

    def _check_is_no_header(self, line: _Line) -> None:
        """Where any word is a class, a first row that has one to itself has two readings."""
        if not self._any_word or not self._has_shape(line) or not (self._table or len(line.cells) > 1):
            return
        for column in self._tags:
            cell = line.cells[column.at]
            unique = {value for value, times in column.uses.items() if times == 1}
            if self._is_value(cell, column) or cell.isupper() or column.share(unique) > 0.25:
                return
            if self._table or len(cell) > 4:
                raise InputError(
                    f"{quoted(cell)} stands only in the first row, which may be a header. If it is, name the column "
                    f"by its heading with --column; if not, add a header such as 'text' and 'label'",
                    self._request.file.origin.place(line.number),
                )


def _may_be_heading(cell: str, cells: list[str]) -> bool:
    """Unlike PER, X or [CLS], which are faulty tags, unless the whole line is in capitals."""
    if not cell[:1].isalpha():
        return False
    return not cell.isupper() or all(other.isupper() and len(other) > 1 for other in cells)
