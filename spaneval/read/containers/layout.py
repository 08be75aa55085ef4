"""How the lines of a sample are cut into cells, and what stands above the first row."""

from collections import Counter
from itertools import groupby, islice
from typing import NamedTuple

from spaneval.model import limits
from spaneval.model.schemes import OUTSIDE, parse_tag
from spaneval.read.batches import collection_paused
from spaneval.read.containers.header import DOCUMENT_MARK, find_header
from spaneval.read.fields import Field, columns_of, is_number, is_tag, tag_columns
from spaneval.read.names import is_usual
from spaneval.read.request import Request

_MOST_CLASS_WORDS = 8
_WIDEST_LONE_ROW = 4


class Layout(NamedTuple):
    sample: list[str]
    tabs: bool  # cells end at tabs, and not at runs of blanks
    table: bool  # the tabs were written by a program, and are the only delimiter
    width: int
    regular: float  # the share of rows that have that width
    columns: list[Field]  # of the sample's rows of that width
    header: list[str] | None = None
    preamble: int = 0  # how many lines to pass over: the title and the header
    has_tags: bool = False  # whether a column surely holds tags
    has_breaks: bool = True  # whether empty lines stand between the sample's rows
    uneven: bool = False  # rows may be wider than `width`, and columns below 0 count from each row's end
    conllu: bool = False  # rows of multiword tokens stand before those of their words, and `_` or `*` is O


@collection_paused()
def find_layout(sample: list[str], request: Request, table: bool = False) -> Layout:
    settings = request.settings
    lines = row_lines(sample) or [line for line in sample if line.strip()]
    tabs = table or _splits_at_tabs(lines, request) or _is_a_class_a_line(lines, sample, request)
    split = at_tabs if tabs else at_blanks
    rows = list(map(split, lines))
    width, regular = usual_width(rows)
    if width > limits.COLUMNS:  # such as a whole text on one line
        return Layout(sample, tabs, table, width, regular, [])
    shaped = rows if regular == 1 else [row for row in rows if len(row) == width]
    columns = columns_of(shaped, None, settings)
    preamble, header = find_header(sample, split, columns, request, tabs, table)
    usual = sum(map(is_usual, header or ()))
    if header and not any(map(str.strip, sample[preamble:])):
        if table or usual == len(header) > 1:
            raise request.refusal("this file has a header and no rows")
        preamble, header = 0, None  # a sentence with a word such as "text" in it
    if preamble:
        shaped = [row for row in rows[len(row_lines(sample[:preamble])) :] if len(row) == width] or shaped
        if header and len(header) != width:
            width = max(width, *(at + 1 for at, heading in enumerate(header) if heading))
            header, *shaped = [(row + [""] * width)[:width] for row in (header, *shaped)]
        columns = columns_of(shaped, header, settings)
    headed = bool(header) and (table or 2 * usual >= width)
    has_tags = any(headed or _is_no_chance(tags, columns, regular) for tags in tag_columns(columns))
    return Layout(
        sample, tabs, table, width, regular, columns, header, preamble, has_tags, _has_breaks(sample[preamble:])
    )


def row_lines(lines: list[str]) -> list[str]:
    """Those that are surely not empty lines, comments or marks."""
    return [line for line in filter(str.strip, lines) if line[0] != "#" and DOCUMENT_MARK not in line]


def usual_width(rows: list[list[str]]) -> tuple[int, float]:
    """The commonest, and its share. Of equally common widths the later, as titles come first."""
    width, times = Counter(map(len, reversed(rows))).most_common(1)[0]
    return width, times / len(rows)


def _is_no_chance(tags: Field, columns: list[Field], regular: float) -> bool:
    """A few sentences may have as many words each, and an I, an O or an E-mail in the same place."""
    later, outside = columns[tags.key + 1 :], OUTSIDE in tags.uses
    lone = len(tags.cells) == 1 and not tags.cells[0].startswith("B")
    if lone and len(columns) > _WIDEST_LONE_ROW and any(one.holds_words() and not one.holds_tags() for one in later):
        return False
    if tags.has_named_tags() or (not later and len(columns) <= 2):
        return True
    if regular < 0.75:
        return False
    if later[0].holds_scores() if later else outside:
        return True
    if later and not outside and len(tags.uses) == 1:
        return False
    return len(tags.cells) > (1 if tags.labels or (tags.key and outside) else 2)


def at_tabs(line: str) -> list[str]:
    return list(map(str.strip, line.split("\t", limits.COLUMNS)))


def open_ended_row(line: str) -> list[str] | None:
    """The cells of a row of Label Studio's CoNLL export, `Ana -X- _ B-Person name`, whose label may hold spaces."""
    cells = line.strip().split(" ", 3)
    if cells[1:3] != ["-X-", "_"] or len(cells) < 4 or not parse_tag(cells[3]):
        return None
    return None if is_number(cells[3].rpartition(" ")[2]) else cells  # a number there is a confidence score


def at_blanks(line: str) -> list[str]:
    fields = line.replace("\t", " ").split(" ", limits.COLUMNS)
    if len(fields) > 4 and (cells := open_ended_row(line)):
        return cells
    return fields if all(fields) else list(filter(None, fields))


def _has_breaks(lines: list[str]) -> bool:
    runs_of_rows = (filled for filled, _ in groupby(map(str.strip, lines), bool) if filled)
    return any(islice(runs_of_rows, 1, None))


def _splits_at_tabs(lines: list[str], request: Request) -> bool:
    """At tabs, so that tokens and classes can hold spaces, unless runs of blanks make the rows more alike."""
    if len([line for line in lines if "\t" in line]) < len(lines) / 2:
        return False
    tab_width, tab_share = usual_width([line.split("\t", limits.COLUMNS) for line in lines])
    if tab_share == 1 and (request.settings.task == "labels" or " " not in "".join(lines)):
        return True
    blank_width, blank_share = usual_width(list(map(at_blanks, lines)))
    if blank_share > tab_share:
        return False
    pasted = blank_width > tab_width and blank_share > 0.9 and len(lines) > 2  # `paste` joins spaced columns with a tab
    return not pasted or all(_ends_in_spaced_tag(line, request) for line in lines)


def _ends_in_spaced_tag(line: str, request: Request) -> bool:
    """Such as B-first name, which is one cell."""
    *_, cell = at_tabs(line)
    return " " in cell and is_tag(cell, request.settings) and not is_number(cell.rpartition(" ")[2])


def _is_a_class_a_line(lines: list[str], sample: list[str], request: Request) -> bool:
    """Whether lines such as `very good` and `5 stars` are classes, and not a token and its class."""
    if request.settings.task != "labels" or len(request.sides) > 1 or any("\t" in line for line in lines):
        return False
    rows = list(map(at_blanks, lines))
    width, regular = usual_width(rows)
    if width == 1:
        return True
    firsts, lasts = {row[0] for row in rows}, {row[-1] for row in rows}
    with_scores = all(is_number(last) and not last.isdecimal() for last in lasts)
    if with_scores or request.gives("column", "token_column"):
        return False
    repeating = len(set(map(tuple, rows))) <= min(0.7 * len(rows), 5 * len(lasts))
    if regular < 0.9:
        return repeating or (max(map(len, rows)) <= _MOST_CLASS_WORDS and not _has_breaks(sample))
    if firsts & lasts or _has_breaks(sample):  # gold beside the prediction, or sentences
        return False
    return repeating or len(firsts) == 1 < len(rows)
