"""How a column file is laid out, from its first lines: delimiter, width, title and header."""

import re
from collections import Counter
from dataclasses import dataclass

from spaneval.readers.request import Request
from spaneval.readers.roles import any_word_is_a_tag, is_tag, role_of, tag_columns

DOCUMENT_MARK = "-DOCSTART-"
_FIELD = re.compile(r"[^ \t]+")
_MOST_TITLE_LINES = 5


@dataclass(frozen=True)
class Layout:
    tabs: bool
    width: int
    rows: list[list[str]]  # the sample's rows of that width
    header: list[str] | None
    preamble: int  # how many lines to pass over: the title and the header
    regular: float  # the share of rows that have that width
    tagged: list[int]  # the columns that look like tags


def find_layout(request: Request) -> Layout:
    sample = request.file.sample
    filled = [line for line in sample if line.strip()]
    lines = [line for line in filled if not line.startswith("#") and DOCUMENT_MARK not in line] or filled
    tabs, split = _split(lines)
    width, regular = _usual_width(split)
    rows = [row for row in split if len(row) == width]
    tagged = tag_columns(rows[1:] or rows, request.settings)
    header, preamble = _preamble(sample, tabs, width, tagged, request)
    passed = [_cells(line, tabs) for line in sample[:preamble]]
    rows = [row for row in rows[:preamble] if row not in passed] + rows[preamble:] or rows
    return Layout(tabs, width, rows, header, preamble, regular, tag_columns(rows, request.settings))


def _cells(line: str, tabs: bool) -> list[str]:
    return [cell.strip() for cell in line.split("\t")] if tabs else _FIELD.findall(line)


def _usual_width(rows: list[list[str]]) -> tuple[int, float]:
    """Of equally common widths the later, as titles come first."""
    width, times = Counter(map(len, reversed(rows))).most_common(1)[0]
    return width, times / len(rows)


def _split(lines: list[str]) -> tuple[bool, list[list[str]]]:
    """At tabs, so that tokens can hold spaces, unless runs of blanks make the rows more alike."""
    if 2 * sum("\t" in line for line in lines) < len(lines):
        return False, list(map(_FIELD.findall, lines))
    by_tabs = [_cells(line, tabs=True) for line in lines]
    by_blanks = list(map(_FIELD.findall, lines))
    (tab_width, tab_share), (blank_width, blank_share) = _usual_width(by_tabs), _usual_width(by_blanks)
    pasted = blank_width > tab_width and len(lines) > 2  # as when `paste` adds a column to a spaced file
    if blank_share > tab_share or (pasted and blank_share > 0.9):
        return False, by_blanks
    return True, by_tabs


def _preamble(
    sample: list[str], tabs: bool, width: int, tagged: list[int], request: Request
) -> tuple[list[str] | None, int]:
    """A row with a faulty tag must not pass for a title, so a title has another shape than the rows."""
    preamble = titles = 0
    for number, line in enumerate(sample, 1):
        cells = _cells(line, tabs)
        if len(cells) == width and _is_header(cells, tagged, request):
            return cells, number
        if not line.strip() or line.startswith("#"):
            continue
        titles += 1
        words = line.split()
        alone = number < len(sample) and not sample[number].strip()
        # A spreadsheet pads a title with empty cells; a title may also have as many words as a row has cells.
        other_shape = (
            len(cells) != width
            or (tabs and not any(cells[1:]) and width > 1)
            or (len(words) > 2 and alone and bool(tagged))
        )
        if (
            not other_shape
            or any(is_tag(word, request.settings) and (len(word) > 1 or word == "O") for word in words)
            or DOCUMENT_MARK in line
            or (
                len(words) == 1
                and not alone
                and not _header_follows(sample[number : number + 1], tabs, tagged, request)
            )
            or titles > _MOST_TITLE_LINES
        ):
            break
        preamble = number
    return None, preamble


def _header_follows(lines: list[str], tabs: bool, tagged: list[int], request: Request) -> bool:
    return any(_is_header(_cells(line, tabs), tagged, request) for line in lines)


def _is_header(cells: list[str], tagged: list[int], request: Request) -> bool:
    settings = request.settings
    named = {*settings.column, *settings.token_column} - {"auto"}
    known = [cell for cell in cells if role_of(cell) or (cell in named and not cell.isdecimal())]
    if any_word_is_a_tag(request):  # "word NN" is a row; "word tag" is not
        return len(known) > 1 or (cells[-1] in known and role_of(cells[-1]) != "token")
    headings = [cells[at] for at in tagged if at < len(cells)]
    return bool(known) and not any(is_tag(heading, settings) or heading.isdecimal() for heading in headings)
