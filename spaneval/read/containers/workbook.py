"""Excel workbooks: the one sheet that holds tags, as lines with tabs between their cells."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

from spaneval.model import limits
from spaneval.model.errors import InputError, listed, quoted
from spaneval.read import stream
from spaneval.read.containers.column_reader import Lines
from spaneval.read.containers.frames import tabbed_chunks, tabbed_line
from spaneval.read.containers.layout import Layout, find_layout
from spaneval.read.containers.tables import table_candidates
from spaneval.read.request import FIELD_OPTIONS, Candidate, Request
from spaneval.read.stream import Chunk, InputFile, first_lines

_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]{1,9})(\d{1,12})["'][^>/]*>""")
_SHARED_STRING = re.compile(rb"<(?:\w+:)?si[ >/]")
_STRING_USE = re.compile(rb"""t=["']s["'][^>]*>\s*<(?:\w+:)?v>(\d{1,9})""")
_AS_CSV = "Save the sheet as CSV, which has no such limit"


def sheet_candidates(file: InputFile, request: Request) -> Iterator[Candidate]:
    sheets: dict[str, tuple[Iterator[Chunk], Layout]] = {}
    for name, rows in _sheets(file):
        chunks, head = _chunks(rows, request.place), list[Chunk]()
        while sum(len(chunk.data.strip()) for chunk in head) < stream.SAMPLE_BYTES and (chunk := next(chunks, None)):
            head.append(chunk)
        sample = first_lines(b"".join(chunk.data for chunk in head))
        sheets[name] = chain(head, chunks), find_layout(sample, request, table=True)
    if not sheets:
        raise request.refusal("this workbook is empty")
    tagged = [name for name, (_, layout) in sheets.items() if layout.has_tags and request.settings.task != "labels"]
    names = tagged or [name for name, (_, layout) in sheets.items() if layout.header] or list(sheets)
    if len(names) > 1:
        raise request.refusal(
            f"several sheets could be scored: {listed(map(quoted, names))}. Save the right one as a file of its own"
        )
    chunks, layout = sheets[names[0]]
    lines = Lines(file.origin, lambda: chunks, "table", f"sheet {quoted(names[0])}", ("format", *FIELD_OPTIONS))
    return table_candidates(lines, layout, request)


def _sheets(file: InputFile) -> Iterator[tuple[str, Iterator[list[Any]]]]:
    """The name and the rows of each sheet that can be seen and has any."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    content = file.workbook_bytes
    with _refusing_damage(file.origin.name):
        _check_size(content, file.origin.name)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet and about.visible == SheetVisibleEnum.Visible:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                if sheet.start is not None and any(tabbed_line(row).strip() for row in sheet.iter_rows()):
                    margin = [""] * sheet.start[1]  # so that columns count from A
                    yield about.name, map(margin.__add__, sheet.iter_rows())


@contextmanager
def _refusing_damage(place: str) -> Iterator[None]:
    import zipfile
    import zlib

    from python_calamine import CalamineError

    try:
        yield
    except InputError:
        raise
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise InputError(f"cannot read this as an xlsx workbook ({error}). Save it again, or as CSV", place) from error


def _check_size(content: bytes, place: str) -> None:
    """The library holds a sheet as one rectangle, with a copy of a shared string for each use of it."""
    import zipfile

    too_large = InputError(
        f"this workbook holds over {limits.WORKBOOK_BYTES:,} bytes, which is the limit. {_AS_CSV}", place
    )
    if len(content) > limits.WORKBOOK_BYTES:
        raise too_large
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > limits.WORKBOOK_BYTES:
            raise too_large
        parts = {name.lower(): archive.open(name).read(limits.WORKBOOK_BYTES) for name in archive.namelist()}
    shared = b"".join(part for name, part in parts.items() if name.endswith("sharedstrings.xml"))
    bounds = [*(match.start() for match in _SHARED_STRING.finditer(shared)), len(shared)]
    cells = text = 0
    for part in parts.values():
        if b"sheetData" in part:
            cells += _area(part)
            uses = (int(match[1]) for match in _STRING_USE.finditer(part))
            text += sum(bounds[use + 1] - bounds[use] for use in uses if use + 1 < len(bounds))
    if cells > limits.WORKBOOK_CELLS:
        raise InputError(
            f"these sheets span over {limits.WORKBOOK_CELLS:,} cells, which is the limit. {_AS_CSV}", place
        )
    if text > limits.WORKBOOK_BYTES:
        raise too_large


def _area(sheet: bytes) -> int:
    """From A1 to the last row and column that a cell with a value names."""
    rows = columns = 0
    letters: set[bytes] = set()
    for match in _FILLED_CELL.finditer(sheet):
        letters.add(match[1])
        rows = max(rows, int(match[2]))
    for name in letters:
        columns = max(columns, sum((letter & 31) * 26**power for power, letter in enumerate(reversed(name))))
    return rows * columns


def _chunks(rows: Iterator[list[Any]], place: str) -> Iterator[Chunk]:
    with _refusing_damage(place):
        yield from tabbed_chunks(rows)
