"""How a column file is laid out, from its first lines: delimiter, width, title and header."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from spaneval.core import limits
from spaneval.core.errors import InputError
from spaneval.core.schemes import OUTSIDE
from spaneval.readers.headings import is_usual
from spaneval.readers.preamble import DOCUMENT_MARK, PreambleFinder
from spaneval.readers.profiles import Profile, is_number, is_tag, profiles_of, tag_profiles
from spaneval.readers.request import Request

_MOST_CLASS_WORDS = 8
_WIDEST_LONE_ROW = 4


class Layout(NamedTuple):
    tabs: bool
    width: int
    rows: list[list[str]]  # the sample's rows of that width
    header: list[str] | None
    preamble: int  # how many lines to pass over: the title and the header
    regular: float  # the share of rows that have that width
    tagged: list[int]  # the columns that look like tags
    has_breaks: bool = True  # whether empty lines stand between the sample's rows
    table: bool = False  # the tabs were written by a program, and are the only delimiter


def find_layout(request: Request, table: bool = False) -> Layout:
    sample, settings = request.file.sample, request.settings
    lines = _row_lines(sample) or [line for line in sample if line.strip()]
    tabs = table or _splits_at_tabs(lines, request) or _is_a_class_a_line(lines, request)
    split = _at_tabs if tabs else _at_blanks
    rows = list(map(split, lines))
    width, regular = _usual_width(rows)
    if width > limits.COLUMNS:  # such as a whole text on one line
        return Layout(tabs, width, [], None, 0, regular, [])
    shaped = [row for row in rows if len(row) == width]
    columns = profiles_of(shaped[1:] or shaped, None, settings)
    preamble, header = PreambleFinder(request, columns, tabs, table).find(split)
    usual = sum(map(is_usual, header or ()))
    if header and not any(map(str.strip, sample[preamble:])):
        if table or usual == len(header) > 1:
            raise InputError("this file has a header and no rows", request.file.origin.name)
        preamble, header = 0, None  # a sentence with a word such as "text" in it
    if preamble:
        rows = rows[len(_row_lines(sample[:preamble])) :]
        shaped = [row for row in rows if len(row) == width] or shaped
    if header and len(header) != width:
        width, header, shaped = _evened(header, shaped)
    columns = profiles_of(shaped, header, settings)
    headed = header and (table or 2 * usual >= width)
    sure = [column.at for column in tag_profiles(columns) if headed or _is_no_chance(column, columns, regular)]
    return Layout(tabs, width, shaped, header, preamble, regular, sure, _has_breaks(sample[preamble:]), table)


def _is_no_chance(tags: Profile, columns: list[Profile], regular: float) -> bool:
    """A few sentences may have as many words each, and an I, an O or an E-mail in the same place."""
    later, outside = columns[tags.at + 1 :], OUTSIDE in tags.uses
    lone = len(tags.cells) == 1 and not tags.cells[0].startswith("B")
    if lone and len(columns) > _WIDEST_LONE_ROW and any(map(_holds_other_words, later)):
        return False
    if tags.has_named_tags() or (not later and len(columns) <= 2):
        return True
    if regular < 0.75:
        return False
    if later[0].holds_scores() if later else outside:
        return True
    if later and not outside and len(tags.uses) == 1:
        return False
    return len(tags.cells) > (1 if tags.labels or (tags.at and outside) else 2)


def _holds_other_words(column: Profile) -> bool:
    return column.holds_words() and not column.holds_tags()


def _row_lines(lines: list[str]) -> list[str]:
    """Those that are surely not empty lines, comments or marks."""
    return [line for line in lines if line.strip() and line[0] != "#" and DOCUMENT_MARK not in line]


def _at_tabs(line: str) -> list[str]:
    return list(map(str.strip, line.split("\t", limits.COLUMNS)))


def _at_blanks(line: str) -> list[str]:
    fields = line.replace("\t", " ").split(" ", limits.COLUMNS)
    return fields if all(fields) else list(filter(None, fields))


def _usual_width(rows: list[list[str]]) -> tuple[int, float]:
    """The commonest, and its share. Of equally common widths the later, as titles come first."""
    width, times = Counter(map(len, reversed(rows))).most_common(1)[0]
    return width, times / len(rows)


def _evened(header: list[str], rows: list[list[str]]) -> tuple[int, list[str], list[list[str]]]:
    """The header and the rows at one width, which has room for every heading."""
    width = max(len(rows[0]), *(at + 1 for at, heading in enumerate(header) if heading))
    header, *rows = [(row + [""] * width)[:width] for row in (header, *rows)]
    return width, header, rows


def _has_breaks(lines: list[str]) -> bool:
    filled = [bool(line.strip()) for line in lines]
    return sum(this and not before for before, this in pairwise([False, *filled])) > 1


def _splits_at_tabs(lines: list[str], request: Request) -> bool:
    """At tabs, so that tokens can hold spaces, unless runs of blanks make the rows more alike."""
    if sum("\t" in line for line in lines) < len(lines) / 2:
        return False
    tab_width, tab_share = _usual_width([line.split("\t", limits.COLUMNS) for line in lines])
    if tab_share == 1 and not any(" " in line for line in lines):
        return True
    blank_width, blank_share = _usual_width(list(map(_at_blanks, lines)))
    if blank_share > tab_share:
        return False
    # `paste` joins files of spaced columns with a tab. A few texts or classes may have as many words by chance.
    enough_lines = len(lines) > (20 if request.settings.task == "labels" else 2)
    pasted = blank_width > tab_width and blank_share > 0.9 and enough_lines
    return not pasted or sum(_ends_in_spaced_tag(line, request) for line in lines) > 0.9 * len(lines)


def _ends_in_spaced_tag(line: str, request: Request) -> bool:
    """Such as B-first name, which is one cell."""
    *_, cell = _at_tabs(line)
    return " " in cell and is_tag(cell, request.settings) and not is_number(cell.rpartition(" ")[2])


def _is_a_class_a_line(lines: list[str], request: Request) -> bool:
    """Whether lines such as `very good` and `5 stars` are classes, not a token and its class."""
    settings, side = request.settings, request.sides[0]
    if settings.task != "labels" or len(request.sides) > 1 or any("\t" in line for line in lines):
        return False
    rows = list(map(_at_blanks, lines))
    width, regular = _usual_width(rows)
    if width == 1:
        return True
    if (settings.column[side], settings.token_column[side]) != ("auto", "auto"):
        return False
    firsts, lasts = {row[0] for row in rows}, {row[-1] for row in rows}
    if all(is_number(last) and not last.isdecimal() for last in lasts):  # a class and its score
        return False
    kinds = len(set(map(tuple, rows)))
    repeating = kinds <= min(0.7 * len(rows), 5 * len(lasts))
    if regular < 0.9:
        return repeating or (max(map(len, rows)) <= _MOST_CLASS_WORDS and not _has_breaks(request.file.sample))
    if firsts & lasts or _has_breaks(request.file.sample):  # gold beside the prediction, or sentences
        return False
    return repeating or len(firsts) == 1 < len(rows)
