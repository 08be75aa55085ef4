"""Which lines of a chunk are rows, breaks, comments and document marks."""

import numpy as np

from spaneval.model.arrays import Bools, Ints, where
from spaneval.model.block import Origin
from spaneval.read.containers.cells import NEWLINE, SPACE, Grid
from spaneval.read.containers.column_roles import Roles
from spaneval.read.containers.header import DOCUMENT_MARK
from spaneval.read.containers.layout import Layout
from spaneval.read.containers.odd_lines import SUMMARIES, Line, OddLines, Row
from spaneval.read.request import Request

_HASH, _DASH = b"#-"


class LineKinds:
    """Most lines are told by their shape, all at once. The rest go to `OddLines` one by one."""

    def __init__(self, origin: Origin, request: Request, layout: Layout, roles: Roles) -> None:
        self._layout, self._roles = layout, roles
        self._odd_lines = OddLines(origin, request, layout, roles)
        self._preamble = layout.preamble
        self._ended_in_row = False

    def of(self, grid: Grid, first_line: int) -> tuple[Ints, dict[int, Row]]:
        """What each line is and, by line, the cells of the rows that are not in the file's usual shape."""
        empty = self._empty(grid)
        empty[: self._preamble] = True
        self._preamble = max(self._preamble - len(empty), 0)
        kinds = empty.view(np.int8)  # ROW or BREAK
        odd = self._odd(grid)
        if len(hashed := where(grid.leads == _HASH)):
            odd[hashed] |= ~self._word_pieces(grid, hashed)
            metadata = self._metadata(grid, hashed)
            kinds[metadata[kinds[metadata] == Line.ROW]] = Line.COMMENT
        lines = where(odd & (kinds == Line.ROW.value))
        mended: dict[int, Row] = {}
        numbers = grid.numbers(lines, first_line).tolist()
        for line, number, (start, end) in zip(lines.tolist(), numbers, grid.extents(lines), strict=True):
            after_row = kinds.item(line - 1) == Line.ROW if line else self._ended_in_row
            found = self._odd_lines.read(grid.raw[start:end], number, after_row)
            if isinstance(found, Line):
                kinds[line] = found
            else:
                mended[line] = [(start + first, start + stop) for first, stop in found]
        self._ended_in_row = Line.ROW in kinds[-1:].tolist()
        return kinds, mended

    def _empty(self, grid: Grid) -> Bools:
        if self._layout.tabs:  # nothing but tabs
            empty: Bools = np.diff(grid.line_bounds) == grid.widths
        else:
            empty = (grid.leads == NEWLINE) | (grid.widths == 0)
        return empty

    def _odd(self, grid: Grid) -> Bools:
        odd: Bools = grid.widths < self._odd_lines.needed if self._layout.uneven else grid.widths != self._layout.width
        if self._layout.tabs:
            odd[grid.blank_in(self._roles.tags[0].key)] = True
        if len(dashed := where(grid.leads == _DASH)):
            odd[dashed[grid.start_with(dashed, b"-X-", b"-DOCSTAR", b"-docstar")]] = True
        if self._roles.token is None or self._roles.token.key:
            odd[grid.lines_holding(DOCUMENT_MARK.encode())] = True
        if self._odd_lines.may_sum:
            odd |= grid.start_with(np.arange(len(odd)), *(f"{word}\t".encode() for word in SUMMARIES))
        if self._odd_lines.header:
            odd[grid.lines_holding(f"\n{self._odd_lines.header}\n".encode())] = True
        return odd

    def _word_pieces(self, grid: Grid, hashed: Ints) -> Bools:
        """`##ing` is a row, whatever its tag."""
        third = grid.data.take(grid.line_bounds[hashed] + 3)
        pieces: Bools = grid.start_with(hashed, b"##") & (third > SPACE) & (third != _HASH)
        return pieces

    def _metadata(self, grid: Grid, hashed: Ints) -> Ints:
        """The lines of the form `# key = value`, which are comments even if they end like a row."""
        lines = hashed[grid.start_with(hashed, b"# ") & ~grid.start_with(hashed, b"# newdoc", b"# = ")]
        if self._layout.tabs:
            lines = lines[grid.widths[lines] == 1]
        if not len(lines):
            return lines
        signs = where(grid.data == ord("="))
        signs = signs[(grid.data[signs - 1] == SPACE) & (grid.data[signs + 1] <= SPACE)]
        before, within = signs.searchsorted([grid.line_bounds[lines], grid.line_bounds[lines + 1]])
        return lines.compress(before < within)
