"""Tables: CSV, TSV and workbooks. Each is rewritten with tabs between its cells and read as a column file."""

import csv
import re
from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from spaneval.core.block import Source
from spaneval.readers.columns import read_columns
from spaneval.readers.delimited import Dialect, with_tabs
from spaneval.readers.headings import is_usual
from spaneval.readers.layout import find_layout
from spaneval.readers.preamble import MOST_LINES
from spaneval.readers.profiles import profiles_of, tag_profiles
from spaneval.readers.request import Request

_DELIMITERS = {"\t": "tab", ";": "semicolon", ",": "comma"}  # on a tie, commas are the likeliest to be text
_SNIFFED_LINES = 200
_SNIFFED_CHARACTERS = 20_000
# Quoting that no token is likely to have by itself: a doubled quote, a tab, a line break, or a whole row.
_SURE_QUOTING = re.compile(r'(^|\t)"([^"]*""|[^"\t]*\t[^"]*"(\t|$)|[^"]*$|[^"]*"\t"|(O|[BI]-[^"\t]+)"(\t|$))')


class _Guess(NamedTuple):
    """How well a delimiter splits the first lines. The better guess is the greater."""

    splits: bool
    telling: bool  # it gives a column of tags, or the usual headings
    regular: float
    rank: int
    dialect: Dialect


def read(request: Request, named: bool) -> list[Source] | None:
    file = request.file
    if file.is_workbook:
        from spaneval.readers.workbook import read_workbook

        return read_workbook(request)
    dialect = _find_dialect(request, named)
    if dialect is None:
        return None
    request = replace(request, file=file.rewritten(with_tabs(file.chunks(), dialect, file.origin)))
    return read_columns(request, find_layout(request, table=True), f"{_DELIMITERS[dialect.delimiter]}-separated table")


def _find_dialect(request: Request, named: bool) -> Dialect | None:
    """None if the file is no table, or has plain tabs and so is a column file as it stands."""
    expected = named or request.file.suffix == ".csv"
    classes = request.settings.task == "labels"
    lines = [line[:_SNIFFED_CHARACTERS] for line in request.file.sample if line.strip()]
    first = [line for line in lines[:_SNIFFED_LINES] if line[0] != "#"] or lines[:1]
    if not expected and first[0].lstrip().startswith(("{", "[{", "[[", '["')):  # JSON is full of commas and quotes
        return None
    present = [mark for mark in _DELIMITERS if sum(mark in line for line in first) >= len(first) / 2]
    guess = max((_guess(mark, first, lines, request) for mark in present), default=None)
    if guess is None or not guess.splits:
        one_column = named or (expected and any(line[0] == line[-1] == '"' for line in lines if len(line) > 1))
        return Dialect(",", 1, quoting=True, prose=False) if one_column else None
    if guess.dialect.delimiter == "\t":
        quoted = guess.dialect.quoting and any(_SURE_QUOTING.search(line) for line in lines if '"' in line)
        return guess.dialect if expected or quoted else None
    bare_classes = classes and guess.regular == 1 and not any(" " in line for line in first)
    return guess.dialect if expected or guess.telling or bare_classes else None


def _guess(delimiter: str, first: list[str], lines: list[str], request: Request) -> _Guess:
    prose = request.settings.task == "labels" and delimiter != "\t"
    plain_width = Counter(line.count(delimiter) + 1 for line in reversed(first)).most_common(1)[0][0]
    quoting = prose or not _has_bare_quotes(lines, delimiter, plain_width)
    rows = _rows(first, delimiter, quoting)
    width, times = Counter(map(len, reversed(rows))).most_common(1)[0]
    shaped = [row for row in rows if len(row) == width]
    headed = any(sum(map(is_usual, row)) > 1 for row in rows[:MOST_LINES])
    columns = tag_profiles(profiles_of(shaped[1:] or shaped, None, request.settings))
    tagged = any(column.tag_share > 0.5 and not column.holds_bare_prefixes() for column in columns)
    rank = -list(_DELIMITERS).index(delimiter)
    dialect = Dialect(delimiter, width, quoting, prose)
    return _Guess(width > 1, headed or (tagged and times >= len(rows) / 2), times / len(rows), rank, dialect)


def _rows(lines: list[str], delimiter: str, quoting: bool) -> list[list[str]]:
    style = csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE
    try:
        rows = list(csv.reader(lines, delimiter=delimiter, quoting=style, skipinitialspace=True))  # type: ignore[arg-type]
    except csv.Error:  # a quote that is never closed
        rows = [line.split(delimiter) for line in lines]
    return [list(map(str.strip, row)) for row in rows]


def _has_bare_quotes(lines: list[str], delimiter: str, width: int) -> bool:
    """Whether quotes are plain text: some have no partner, and the rows are whole without any."""
    quoted = [line for line in lines if '"' in line and line[0] != "#"]
    unpaired = any(line.count('"') % 2 for line in quoted)
    return unpaired and all(line.count(delimiter) + 1 == width for line in quoted)
