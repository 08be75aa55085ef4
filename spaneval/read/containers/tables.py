"""Tables: CSV, TSV and workbooks. Each is rewritten with bare tabs between its cells, and read as a column file."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from spaneval.model.errors import InputError
from spaneval.read.containers.column_reader import Lines
from spaneval.read.containers.columns import column_candidates
from spaneval.read.containers.layout import Layout, find_layout, usual_width
from spaneval.read.fields import Field, tag_columns
from spaneval.read.names import is_usual
from spaneval.read.request import Candidate, Request
from spaneval.read.stream import Chunk, InputFile

_DELIMITERS = {"\t": "tab", ";": "semicolon", ",": "comma"}  # of two that fit alike, the earlier wins
# Quoting that no token is likely to have by itself: a doubled quote, a tab, a line break, or a whole row.
_SURE_QUOTING = r'(^|\t)"([^"]*""|[^"\t]*\t[^"]*"(\t|$)|[^"]*$|[^"]*"\t"|(O|[BI]-[^"\t]+)"(\t|$))'

# In the first rows, between tabs: a list, a sentence's tags, inline tags, or the heading of an offset.
_RECORDS = re.compile(
    r"\t.*[\[{].*[\]}]|\t(O|[BI]-\S+) (O|[BI]-\S)|\t.*</|\A.*(?i:start|begin|offset|mention)", re.MULTILINE
)


class Dialect(NamedTuple):
    delimiter: str
    width: int
    quoting: bool
    prose: bool  # a line within a quoted cell may well look like a row


def candidates(file: InputFile, request: Request, named: bool) -> Iterator[Candidate]:
    """None if the file is no table, or has plain tabs and so is a column file as it stands."""
    if file.is_workbook:
        from spaneval.read.containers.workbook import sheet_candidates

        yield from sheet_candidates(file, request)
        return
    expected = named or file.suffix == ".csv"
    filled = list(filter(str.strip, file.sample))
    lines = [line for line in filled if line[0] != "#"] or filled[:1]
    delimiters = _delimiters(lines, may_fold=expected or file.suffix == ".tsv")
    if not expected and "\t" in delimiters and not _has_sure_quoting(lines) and not _may_be_records(lines):
        delimiters.remove("\t")
    readings = [_read_sample(file, mark, lines, request) for mark in delimiters]
    readings = [(dialect, layout) for dialect, layout in readings if layout.width > 1]
    if not expected:
        readings = [(dialect, layout) for dialect, layout in readings if _is_a_table(dialect, layout, file, request)]
    elif not readings and (named or any(line[0] == line[-1] == '"' for line in lines if len(line) > 1)):
        readings = [_read_sample(file, ",", lines, request)]  # one column
    if readings:
        from spaneval.read.containers.delimited import with_tabs

        dialect, layout = max(readings, key=lambda reading: (_is_telling(reading[1]), reading[1].regular))
        form = f"{_DELIMITERS[dialect.delimiter]}-separated table"
        rows = Lines(file.origin, lambda: with_tabs(file.chunks(), dialect, file.origin), "table", form)
        yield from table_candidates(rows, layout, request)


def table_candidates(lines: Lines, layout: Layout, request: Request) -> Iterator[Candidate]:
    """Of any table whose cells have tabs between them."""
    if _may_hold_records(layout, request):
        from spaneval.read.containers.table_records import RecordTable

        if (table := RecordTable(layout, request)).holds_records():
            return table.candidates(lines)
    return column_candidates(lines, layout, request)


def _may_hold_records(layout: Layout, request: Request) -> bool:
    """With a column of tags, each row is a token, whatever else it has."""
    tags = tag_columns(layout.columns) if layout.has_tags and request.settings.task != "labels" else []
    return bool(layout.columns) and (not tags or any(map(Field.holds_spaced_tags, tags)))


def _delimiters(lines: list[str], may_fold: bool) -> list[str]:
    """The marks that most lines have. One that the first line lacks is text, if all the lines have another."""
    in_first = [mark for mark in _DELIMITERS if mark in lines[0]]
    found = [mark for mark in _DELIMITERS if 2 * sum(mark in line for line in lines) >= len(lines)]
    if may_fold and any(line.count('"') % 2 for line in lines):  # most lines may be within cells
        found = [mark for mark in _DELIMITERS if mark in found or mark in in_first]
    return (
        [mark for mark in found if mark in in_first]
        if any(all(mark in line for line in lines) for mark in in_first)
        else found
    )


def _may_be_records(lines: list[str]) -> bool:
    return bool(_RECORDS.search("\n".join(lines[:5])))


def _has_sure_quoting(lines: list[str]) -> bool:
    return any(re.search(_SURE_QUOTING, line) for line in lines if '"' in line)


def _read_sample(file: InputFile, delimiter: str, lines: list[str], request: Request) -> tuple[Dialect, Layout]:
    """Quotes are plain text if the lines that hold them are whole rows as they stand, and are not once unquoted."""
    width, regular = usual_width([line.split(delimiter) for line in lines])
    width = width if width > 1 else lines[0].count(delimiter) + 1
    prose = request.settings.task == "labels" and delimiter != "\t"
    dialect = Dialect(delimiter, width, quoting=True, prose=prose)
    rows, whole = _with_tabs(file, dialect)
    with_quotes = [line for line in lines if '"' in line]
    if with_quotes and all(line.count(delimiter) + 1 == width for line in with_quotes):
        unquoted = [row.split("\t") for row in rows if row.strip() and row[0] != "#"]
        if not whole or not unquoted or usual_width(unquoted)[1] < regular:
            dialect = dialect._replace(quoting=False)
            rows, _ = _with_tabs(file, dialect)
    if not any(map(str.strip, rows)):  # its first quote is never closed, as reading it will say
        rows, _ = _with_tabs(file, dialect._replace(quoting=False))
    if not any(map(str.strip, rows)):
        raise request.refusal("this table has only empty cells")
    layout = find_layout(rows, request, table=True)
    return dialect._replace(width=layout.width), layout


def _with_tabs(file: InputFile, dialect: Dialect) -> tuple[list[str], bool]:
    """The sample's rows up to any stray quote, and whether there was none."""
    from spaneval.read.containers.delimited import with_tabs

    rewritten, whole = b"", False
    with suppress(InputError):
        for chunk in with_tabs(iter([Chunk("\n".join([*file.sample, ""]).encode(), 1)]), dialect, file.origin):
            rewritten += chunk.data
        whole = True
    return rewritten.decode().replace("\r", " ").split("\n")[:-1], whole


def _is_a_table(dialect: Dialect, layout: Layout, file: InputFile, request: Request) -> bool:
    """Of a file whose name does not say so."""
    classes = request.settings.task == "labels"
    if _may_hold_records(layout, request) and _may_be_records(layout.sample):
        from spaneval.read.containers.table_records import RecordTable

        if RecordTable(layout, request).holds_records():
            return True
    if dialect.delimiter == "\t":
        surely_quoted = dialect.quoting and _has_sure_quoting([line for line in file.sample if line[:1] != "#"])
        return surely_quoted and (_is_telling(layout) or classes or file.suffix == ".tsv")
    bare_classes = classes and layout.regular == 1 and not any(" " in line or "\t" in line for line in file.sample)
    return bare_classes or _is_telling(layout)


def _is_telling(layout: Layout) -> bool:
    """Whether it has the usual headings, or tags that are whole cells beside other filled cells."""
    if sum(map(is_usual, layout.header or ())) > 1:
        return True
    # The comma of "E-mail me, please" ends no tag, and that of the row ", O" is a token.
    whole = [tags for tags in tag_columns(layout.columns) if tags.key or any(" " not in cell for cell in tags.uses)]
    has_tags = any(tags.tag_share > 0.5 and not tags.holds_bare_prefixes() for tags in whole)
    return has_tags and layout.regular >= 0.5 and sum(any(column.cells) for column in layout.columns) > 1
