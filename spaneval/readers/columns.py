"""Column files, as in the CoNLL shared tasks: a token a line, and an empty line after each sentence."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from spaneval.core import limits
from spaneval.core.arrays import EMPTY, Ints, where
from spaneval.core.block import GOLD, PRED, Block, Source
from spaneval.core.errors import InputError
from spaneval.core.text import Text
from spaneval.readers.breaks import Ids, Starts, restarts
from spaneval.readers.cells import Cells, Grid, Names, as_floats, trimmed
from spaneval.readers.headings import Role, role_of
from spaneval.readers.layout import Layout, find_layout
from spaneval.readers.line_kinds import LineKinds
from spaneval.readers.odd_lines import Line, no_tag
from spaneval.readers.request import FILE_OPTIONS, Request
from spaneval.readers.roles import Roles, choose_roles
from spaneval.readers.stream import Chunk
from spaneval.readers.tag_choice import any_word_is_a_tag
from spaneval.readers.unzipping import unzip

_OPTIONS = (*FILE_OPTIONS, "column", "token_column")
_POINT_ZERO = re.compile(r"^(-?\d+)[.,]0+$")


def read(request: Request, named: bool) -> list[Source] | None:
    layout = find_layout(request)
    asked_for = named or any_word_is_a_tag(request) or len(request.sides) > 1
    asked_for |= any(request.settings.column[side] != "auto" for side in request.sides)
    if not asked_for and not (layout.tagged and layout.regular >= 0.5):
        return None
    return read_columns(request, layout, f"{'tab' if layout.tabs else 'space'}-separated columns")


def read_columns(request: Request, layout: Layout, form: str) -> list[Source]:
    """`form` says in a few words what kind of file it is."""
    origin = request.file.origin
    if layout.width > limits.COLUMNS:
        raise InputError(
            f"these lines have over {limits.COLUMNS:,} columns, which is the limit; give each token a line", origin.name
        )
    roles = choose_roles(layout.rows, layout.header, request, layout.has_breaks)
    if len(request.sides) > 1 or not _is_itemised(request, layout, roles):
        roles = roles._replace(item=None)
    reader = ColumnReader(request, layout, roles)
    about = _description(request, layout, roles, form), _OPTIONS
    if roles.item is not None:
        from spaneval.readers.item_ids import ItemSource

        items = ((blocks[0], ids) for blocks, ids in reader.pieces() if ids is not None)
        own_ids = layout.header is not None and role_of(layout.header[roles.item]) not in (None, Role.INDEX)
        rows = (block for block, _ in items)
        return [ItemSource(origin, "tags", rows, reader.names[0].names, *about, items=items, own_ids=own_ids)]
    streams = unzip((piece.blocks for piece in reader.pieces()), len(roles.tags))
    return [
        Source(origin, "tags", blocks, names.names, *about) for blocks, names in zip(streams, reader.names, strict=True)
    ]


def _description(request: Request, layout: Layout, roles: Roles, form: str) -> str:
    classes = request.settings.task == "labels"
    if layout.width == 1 and not layout.table:
        described = f"a {'class' if classes else 'tag'} a line"
    else:
        described = f"{form}: {roles.description(classes)}"
    has_title = layout.preamble > bool(layout.header and layout.width > 1)
    return described + (f"; from line {layout.preamble + 1}" if has_title else "")


class _Piece(NamedTuple):
    blocks: list[Block]  # one for each side
    ids: Text | None


class ColumnReader:
    def __init__(self, request: Request, layout: Layout, roles: Roles) -> None:
        spelling = _class_name if request.settings.task == "labels" else str.strip
        self.names = [Names(request.file.origin, spelling) for _ in roles.tags]
        self._request, self._layout, self._roles = request, layout, roles
        self._kinds = LineKinds(request, layout, roles)
        self._itemised = _is_itemised(request, layout, roles)
        self._sentences, self._documents = Starts(at_first_row=True), Starts(at_first_row=False)
        self._sentence_ids, self._document_ids = Ids(), Ids()

    def pieces(self) -> Iterator[_Piece]:
        """The whole file. Chunks with no rows are left out, so that they cannot pile up further on."""
        found = False
        for piece in map(self._piece, self._request.file.chunks()):
            if piece.blocks[0].size:
                found = True
                yield piece
        if not found:
            raise InputError("this file has no rows, only comments and marks", self._request.file.origin.name)

    def _piece(self, chunk: Chunk) -> _Piece:
        roles = self._roles
        grid = Grid(chunk.data, self._layout.tabs)
        kinds, mended = self._kinds.of(grid, chunk.line)
        rows = where(kinds == Line.ROW.value)
        cells = dict(zip(roles.columns, grid.columns(rows, roles.columns), strict=True))
        if mended:
            at = rows.searchsorted(list(mended))
            for column, (starts, ends) in cells.items():
                starts[at], ends[at] = np.array([row[column] for row in mended.values()]).T
        sentences, documents = self._breaks(grid, kinds, cells, len(rows))
        lines = grid.numbers(rows, chunk.line)
        text = None if roles.token is None else Text(grid.data, *cells[roles.token])
        scores = None if roles.score is None else as_floats(grid.data, cells[roles.score])
        blocks = [
            Block(
                self._request.file.origin,
                len(rows),
                sentences,
                text,
                self._tags(names, grid, column, cells[column], lines),
                lines=lines,
                scores=scores if side == PRED else None,
                documents=documents,
                closed=self._itemised or self._sentences.due,
            )
            for side, column, names in zip(self._request.sides, roles.tags, self.names, strict=True)
        ]
        return _Piece(blocks, None if roles.item is None else Text(grid.data, *trimmed(grid.data, cells[roles.item])))

    def _tags(self, names: Names, grid: Grid, column: int, cells: Cells, lines: Ints) -> Ints:
        known = len(names.names)
        tags = names.number(grid.data, cells, lines)
        if "" in names.names[known:]:
            raise no_tag(self._request, self._roles, column, int(lines[np.argmax(tags == names.names.index(""))]))
        return tags

    def _breaks(self, grid: Grid, kinds: Ints, cells: dict[int, Cells], size: int) -> tuple[Ints, Ints]:
        """The rows at which sentences and documents start."""
        sentence, document, position = self._roles.sentence, self._roles.document, self._roles.position
        others = where(kinds != Line.ROW.value)
        rows_before, kinds = others - np.arange(len(others)), kinds[others]
        marked = rows_before[kinds == Line.DOCUMENT]
        new_documents = EMPTY if document is None else self._document_ids.changes(grid.data, cells[document])
        if self._itemised:
            new_sentences = np.arange(size)
        elif sentence is None:
            new_sentences = rows_before[kinds == Line.BREAK]
        else:
            new_sentences = self._sentence_ids.changes(grid.data, cells[sentence])
        restarted = EMPTY if position is None else restarts(grid.data, cells[position], self._layout.rows[0][position])
        sentences = self._sentences.of(size, new_sentences, restarted, marked, new_documents)
        return sentences, self._documents.of(size, marked, new_documents)


def _is_itemised(request: Request, layout: Layout, roles: Roles) -> bool:
    """Whether each row is a sentence of its own, as classes are unless the file groups them."""
    if request.settings.task != "labels" or roles.sentence is not None:
        return False
    if roles.token is None and not layout.header and roles.item is None:
        # Bare predictions with no breaks must pair with gold's sentences too, if it has any.
        return not layout.has_breaks and GOLD in request.sides
    holds_texts = roles.token is None or sum(" " in row[roles.token] for row in layout.rows) > len(layout.rows) / 2
    return holds_texts or not layout.has_breaks


def _class_name(cell: str) -> str:
    """A column with a gap in it comes out of pandas as floats, and 1.0 is the class 1."""
    return _POINT_ZERO.sub(r"\1", cell.strip())
