"""Column files, as in the CoNLL shared tasks: a token a line, and an empty line after each sentence."""

from collections import deque
from collections.abc import Iterator, Sequence

import numpy as np

from spaneval.core.arrays import Ints, distinct, where
from spaneval.core.block import PRED, Block, Source
from spaneval.core.text import Text
from spaneval.readers.cells import NEWLINE, SPACE, Grid, Names, as_floats
from spaneval.readers.layout import DOCUMENT_MARK, Layout, find_layout
from spaneval.readers.odd_lines import Line, OddLines
from spaneval.readers.request import FILE_OPTIONS, Request
from spaneval.readers.roles import Roles, any_word_is_a_tag, choose_roles
from spaneval.readers.stream import Chunk

COLUMN_OPTIONS = (*FILE_OPTIONS, "column", "token_column")


def read(request: Request, named: bool) -> list[Source] | None:
    layout = find_layout(request)
    asked_for = named or any_word_is_a_tag(request) or len(request.sides) > 1
    asked_for |= any(request.settings.column[side] != "auto" for side in request.sides)
    if not asked_for and not (layout.tagged and layout.regular >= 0.5):
        return None
    roles = choose_roles(layout.rows, layout.header, request)
    reader = ColumnReader(request, layout, roles)
    description = f"{'tab' if layout.tabs else 'space'}-separated columns: {roles.description()}"
    if layout.preamble:
        description += f"; from line {layout.preamble + 1}"
    return [
        Source(request.file.origin, "tags", blocks, names.names, description, COLUMN_OPTIONS)
        for blocks, names in zip(
            unzip(map(reader.blocks, request.file.chunks()), len(roles.tags)), reader.names, strict=True
        )
    ]


def unzip(groups: Iterator[Sequence[Block]], size: int) -> list[Iterator[Block]]:
    """One file's sides as streams of their own. Unlike `tee`, it lets go of each block at once."""
    queues: list[deque[Block]] = [deque() for _ in range(size)]

    def stream(queue: deque[Block]) -> Iterator[Block]:
        while True:
            if not queue:
                for waiting, block in zip(queues, next(groups, ()), strict=False):
                    waiting.append(block)
            if not queue:
                return
            yield queue.popleft()

    return list(map(stream, queues))


class ColumnReader:
    def __init__(self, request: Request, layout: Layout, roles: Roles) -> None:
        self.names = [Names(request.file.origin) for _ in roles.tags]
        self._request, self._layout, self._roles = request, layout, roles
        self._columns = [column for column in (*roles.tags, roles.token, roles.score) if column is not None]
        self._odd_lines = OddLines(request, layout, roles)
        self._in_sentence = False
        self._document_starts = False

    def blocks(self, chunk: Chunk) -> list[Block]:
        """The chunk as a block for each side."""
        grid = Grid(chunk.data, self._layout.tabs)
        kinds, mended = self._classify(grid, chunk.line)
        rows = where(kinds == Line.ROW)
        cells = dict(zip(self._columns, grid.columns(rows, self._columns), strict=True))
        if mended:
            at = rows.searchsorted(list(mended))
            for column, (starts, ends) in cells.items():
                starts[at], ends[at] = np.array([row[column] for row in mended.values()]).T
        sentences, documents = self._breaks(kinds, len(rows))
        lines = rows + chunk.line
        token, score = self._roles.token, self._roles.score
        text = None if token is None else Text(grid.data, *cells[token])
        scores = None if score is None else as_floats(grid.data, cells[score])
        return [
            Block(
                self._request.file.origin,
                len(rows),
                sentences,
                text,
                names.number(grid.data, cells[column], lines),
                lines=lines,
                scores=scores if side == PRED else None,
                documents=documents,
                closed=not self._in_sentence,
            )
            for side, column, names in zip(self._request.sides, self._roles.tags, self.names, strict=True)
        ]

    def _classify(self, grid: Grid, first_line: int) -> tuple[Ints, dict[int, list[tuple[int, int]]]]:
        """What each line is, and the cells of the rows that are not in the file's usual shape."""
        empty = (grid.leads == NEWLINE) | (grid.widths == 0)
        kinds = empty.astype(np.int8)  # ROW or BREAK
        odd = (grid.widths != self._layout.width) | (grid.leads == ord("#"))
        if self._layout.tabs and len(indented := where((grid.leads <= SPACE) & ~empty)):
            odd[indented] |= grid.data[grid.line_bounds[indented + 1] - 1] <= SPACE  # perhaps nothing but tabs
        odd[grid.lines_holding(DOCUMENT_MARK.encode())] = True
        odd &= ~empty
        preamble = slice(max(self._layout.preamble + 1 - first_line, 0))
        kinds[preamble], odd[preamble] = Line.BREAK, False
        lines = where(odd)
        kinds[lines], mended = self._odd_lines.read(grid, lines, first_line)
        return kinds, mended

    def _breaks(self, kinds: Ints, size: int) -> tuple[Ints, Ints]:
        """The rows at which sentences and documents start. A break after the last row is the next chunk's."""
        others = where(kinds != Line.ROW)
        rows_before, kinds = others - np.arange(len(others)), kinds[others]
        sentences = distinct(np.append(np.zeros(int(not self._in_sentence), int), rows_before[kinds != Line.COMMENT]))
        documents = distinct(np.append(np.zeros(int(self._document_starts), int), rows_before[kinds == Line.DOCUMENT]))
        self._in_sentence, self._document_starts = size not in sentences[-1:], size in documents[-1:]
        return sentences[sentences < size], documents[documents < size]
