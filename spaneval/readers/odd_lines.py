"""The few lines of a column file that are not plain rows: comments, marks, and rows of another shape."""

import re
from enum import IntEnum

from spaneval.core.arrays import Ints
from spaneval.core.errors import InputError, counted, quoted
from spaneval.readers.cells import Grid
from spaneval.readers.layout import DOCUMENT_MARK, Layout
from spaneval.readers.request import Request
from spaneval.readers.roles import Roles, any_word_is_a_tag, is_tag

Extent = tuple[int, int]

_NEW_DOCUMENT = re.compile(rb"# ?newdoc(?: id\b.*|[ \t]*)$", re.MULTILINE)
_METADATA = re.compile(rb"# [\w.:\[\]-]+(?: id)? =(?: |$)", re.MULTILINE)
_FIELD = re.compile(rb"[^ \t]+")
_CELL = re.compile(rb"(?<![^\t\n])[^\t]*")
_FILLED_CELL = re.compile(rb"[^\t]*[^ \t][^\t]*")


class Line(IntEnum):
    ROW = 0
    BREAK = 1
    COMMENT = 2
    DOCUMENT = 3


class OddLines:
    def __init__(self, request: Request, layout: Layout, roles: Roles) -> None:
        self._request, self._layout, self._roles = request, layout, roles
        self._any_word = any_word_is_a_tag(request)
        self._sampled = {row[column] for row in layout.rows for column in roles.tags}
        self._last_needed = max(*roles.tags, roles.token or 0, roles.score or 0)

    def read(self, grid: Grid, lines: Ints, first_line: int) -> tuple[list[Line], dict[int, list[Extent]]]:
        """What each line is and, by line, the cells of those that are rows."""
        raw = grid.raw
        kinds: list[Line] = []
        rows: dict[int, list[Extent]] = {}
        for line, (start, end) in zip(lines.tolist(), grid.extents(lines), strict=True):
            if _NEW_DOCUMENT.match(raw, start, end):
                found: Line | list[Extent] | None = Line.DOCUMENT
            elif _METADATA.match(raw, start, end):
                found = Line.COMMENT
            else:
                found = self._read_line(raw, start, end)
            if found is None:
                raise self._misshapen(raw[start:end].decode(), first_line + line)
            if isinstance(found, list):
                rows[line] = found
            kinds.append(Line.ROW if isinstance(found, list) else found)
        return kinds, rows

    def _read_line(self, raw: bytes, start: int, end: int) -> Line | list[Extent] | None:
        text = raw[start:end].decode()
        words = text.split()
        if not words:
            return Line.BREAK
        if DOCUMENT_MARK in words:
            return Line.DOCUMENT
        hashed = text[0] == "#"
        for cells in self._readings(raw, start, end):
            tags = [raw[slice(*cells[column])].decode().strip() for column in self._roles.tags]
            # Where any word can be a tag, "# Title" is still a comment unless the file uses that tag.
            if all(self._is_tag(tag, surely=hashed and words[0] == "#") for tag in tags[: 1 if hashed else None]):
                return cells
        return Line.COMMENT if hashed else self._as_split(raw, start, end)

    def _is_tag(self, cell: str, surely: bool = True) -> bool:
        return (
            is_tag(cell, self._request.settings)
            or cell in self._sampled
            or (self._any_word and not surely and bool(cell))
        )

    def _as_split(self, raw: bytes, start: int, end: int) -> list[Extent] | None:
        """A row of the right width with a faulty tag, which the decoder will name."""
        cells = _extents(_CELL if self._layout.tabs else _FIELD, raw, start, end)
        whole = len(cells) == self._layout.width and all(raw[slice(*cells[at])].strip() for at in self._roles.tags)
        return cells if whole else None

    def _readings(self, raw: bytes, start: int, end: int) -> list[list[Extent]]:
        """Ways to split a row into the file's columns, the likeliest first."""
        width, token = self._layout.width, self._roles.token
        fields = _extents(_FIELD, raw, start, end)
        cells = _extents(_CELL, raw, start, end) if b"\t" in raw[start:end] else []
        readings = [split for split in (cells, _extents(_FILLED_CELL, raw, start, end), fields) if len(split) == width]

        def no_tags(extra: list[Extent]) -> bool:  # a spare tag would leave it open which one is meant
            return not any(self._is_tag(raw[slice(*cell)].decode().strip()) for cell in extra)

        # More or fewer columns after those that matter.
        ragged = cells if self._layout.tabs and cells else fields
        if (
            len(ragged) > self._last_needed
            and (len(ragged) > width or width > self._last_needed + 1)
            and no_tags(ragged[width:])
            and (self._layout.tabs or not self._any_word)
        ):
            readings.append(ragged)
        if token is not None and not (self._layout.tabs and cells) and raw[start] != ord("#"):
            spare = len(fields) - width
            if spare > 0 and no_tags(fields[token + 1 : token + spare + 1]):  # a token with spaces in it
                readings.append(
                    [*fields[:token], (fields[token][0], fields[token + spare][1]), *fields[token + spare + 1 :]]
                )
            elif spare == -1 and not token and fields[0][0] > start:  # a space as the token
                readings.append([(start, start), *fields])
        return readings

    def _misshapen(self, text: str, line: int) -> InputError:
        tags = " and ".join(map(self._roles.name, self._roles.tags))
        return InputError(
            f"cannot read the row {quoted(text)}: the other rows have {counted(self._layout.width, 'column')}, "
            f"with a tag in {tags}. Mend this row, or make it a comment with #",
            self._request.file.origin.place(line),
        )


def _extents(pattern: re.Pattern[bytes], raw: bytes, start: int, end: int) -> list[Extent]:
    return [match.span() for match in pattern.finditer(raw, start, end)]
