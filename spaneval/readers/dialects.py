"""Whether a text file is a table, and with which delimiter and quoting."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from spaneval.readers.delimited import Dialect
from spaneval.readers.headings import is_usual
from spaneval.readers.preamble import MOST_LINES
from spaneval.readers.profiles import Profile, profiles_of, tag_profiles
from spaneval.readers.request import Request

_LONGEST_LINE = 20_000
# Quoting that no token is likely to have by itself: a doubled quote, a tab, a line break, or a whole row.
_SURE_QUOTING = re.compile(r'(^|\t)"([^"]*""|[^"\t]*\t[^"]*"(\t|$)|[^"]*$|[^"]*"\t"|(O|[BI]-[^"\t]+)"(\t|$))')


class _Guess(NamedTuple):
    """How well a delimiter splits the first lines. The better guess is the greater."""

    splits: bool
    telling: bool  # it gives a column of tags, or the usual headings
    regular: float
    dialect: Dialect


def find_dialect(request: Request, first: list[str], delimiters: list[str], named: bool) -> Dialect | None:
    """None if the file is no table, or has plain tabs and so is a column file as it stands.

    `first` are its first lines, most of which hold each of `delimiters`. Of two that fit alike, the earlier wins.
    """
    expected = named or request.file.suffix == ".csv"
    classes = request.settings.task == "labels"
    first = [line[:_LONGEST_LINE] for line in first]
    quoted = [line for line in request.file.sample if '"' in line and line[0] != "#"]
    guess = max(
        (_guess(mark, first, quoted, request) for mark in delimiters), key=lambda guess: guess[:3], default=None
    )
    if guess is None or not guess.splits:
        one_column = named or (expected and any(line[0] == line[-1] == '"' for line in quoted if len(line) > 1))
        return Dialect(",", 1, quoting=True, prose=False) if one_column else None
    if expected:
        return guess.dialect
    if guess.dialect.delimiter == "\t":
        is_quoted = guess.dialect.quoting and any(map(_SURE_QUOTING.search, quoted))
        return guess.dialect if is_quoted and (guess.telling or classes or request.file.suffix == ".tsv") else None
    bare_classes = classes and guess.regular == 1 and not any(" " in line for line in first)
    return guess.dialect if guess.telling or bare_classes else None


def _guess(delimiter: str, first: list[str], quoted: list[str], request: Request) -> _Guess:
    prose = request.settings.task == "labels" and delimiter != "\t"
    plain_width = Counter(line.count(delimiter) + 1 for line in reversed(first)).most_common(1)[0][0]
    quoting = prose or not _has_bare_quotes(quoted, delimiter, plain_width)
    rows = _rows(first, delimiter, quoting)
    width, times = Counter(map(len, reversed(rows))).most_common(1)[0]
    shaped = [row for row in rows if len(row) == width]
    headed = any(sum(map(is_usual, row)) > 1 for row in rows[:MOST_LINES])
    columns = tag_profiles(profiles_of(shaped[1:] or shaped, None, request.settings))
    has_tokens = any(sum(map(bool, row)) > 1 for row in shaped)  # unlike ", O" in a column file
    tagged = has_tokens and any(map(_holds_whole_tags, columns))
    dialect = Dialect(delimiter, width, quoting, prose)
    return _Guess(width > 1, headed or (tagged and times >= len(rows) / 2), times / len(rows), dialect)


def _holds_whole_tags(column: Profile) -> bool:
    """Unlike the clause that ends at the comma of "E-mail me, please"."""
    whole = column.at > 0 or any(" " not in cell for cell in column.uses)
    return whole and column.tag_share > 0.5 and not column.holds_bare_prefixes()


def _rows(lines: list[str], delimiter: str, quoting: bool) -> list[list[str]]:
    style = csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE
    try:
        rows = list(csv.reader(lines, delimiter=delimiter, quoting=style, skipinitialspace=True))  # type: ignore[arg-type]
    except csv.Error:  # a quote that is never closed
        rows = [line.split(delimiter) for line in lines]
    return [list(map(str.strip, row)) for row in rows]


def _has_bare_quotes(quoted: list[str], delimiter: str, width: int) -> bool:
    """Whether quotes are plain text: lines on which one has no partner are whole rows, not parts of one."""
    unpaired = [line for line in quoted if line.count('"') % 2]
    return sum(line.count(delimiter) + 1 == width for line in unpaired) > 0.75 * len(unpaired)
