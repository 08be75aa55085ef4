"""Tables: CSV, TSV and workbooks. Each is rewritten with tabs between its cells and read as a column file."""

from dataclasses import replace

from spaneval.core.block import Source
from spaneval.readers.columns import read_columns
from spaneval.readers.layout import find_layout
from spaneval.readers.request import Request

_DELIMITERS = {"\t": "tab", ";": "semicolon", ",": "comma"}  # commas are the likeliest to be text
_SNIFFED_LINES = 200
_JSON_OPENINGS = ("{", "[{", "[[", '["')


def read(request: Request, named: bool) -> list[Source] | None:
    file = request.file
    if file.is_workbook:
        from spaneval.readers.workbook import read_workbook

        return read_workbook(request)
    filled = list(filter(str.strip, file.sample))
    first = [line for line in filled[:_SNIFFED_LINES] if line[0] != "#"] or filled[:1]
    delimiters = [mark for mark in _DELIMITERS if sum(mark in line for line in first) >= len(first) / 2]
    if not named and file.suffix != ".csv" and (not delimiters or _is_json(first)):
        return None
    from spaneval.readers.delimited import with_tabs
    from spaneval.readers.dialects import find_dialect

    dialect = find_dialect(request, first, delimiters, named)
    if dialect is None:
        return None
    request = replace(request, file=file.rewritten(with_tabs(file.chunks(), dialect, file.origin)))
    return read_columns(request, find_layout(request, table=True), f"{_DELIMITERS[dialect.delimiter]}-separated table")


def _is_json(lines: list[str]) -> bool:
    """It is full of commas, quotes and tags too."""
    return lines[0].strip() == "[" or lines[0].lstrip().startswith(_JSON_OPENINGS)
