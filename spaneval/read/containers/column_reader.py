"""A column file's rows as records, a chunk at a time, once its layout and the roles of its columns are settled."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from spaneval.model.arrays import EMPTY, Array, Ints, where
from spaneval.model.block import PRED, Block, Origin
from spaneval.model.text import Text
from spaneval.read.carried import comment_of
from spaneval.read.containers.breaks import Comments, Ids, Starts, restarts
from spaneval.read.containers.cells import Cells, Grid, as_floats, as_keys, checksum, trimmed
from spaneval.read.containers.column_roles import Roles
from spaneval.read.containers.layout import Layout
from spaneval.read.containers.line_kinds import LineKinds
from spaneval.read.containers.odd_lines import Line, Row
from spaneval.read.containers.tag_cells import TagCells
from spaneval.read.fields import Field
from spaneval.read.records import Records
from spaneval.read.request import FIELD_OPTIONS, FILE_OPTIONS, Request
from spaneval.read.stream import Chunk
from spaneval.read.unread import Digest, UnreadFields


class Lines(NamedTuple):
    """A file's rows, with tabs or blanks between their cells."""

    origin: Origin
    chunks: Callable[[], Iterator[Chunk]]
    format: str
    description: str
    options: tuple[str, ...] = (*FILE_OPTIONS, *FIELD_OPTIONS)


class Wanted(NamedTuple):
    """What the other side and the options ask of a file, beside its tokens and tags."""

    items: bool  # each row is a record of its own
    keys: dict[str, Field]  # by which its records pair
    carried: dict[str, Field | None]  # see `carried_fields`
    watched: list[Field]  # see `unread`
    texts: Comments | None  # its sentences' `# text =`


class _Rows(NamedTuple):
    """A chunk's rows, cut into cells."""

    grid: Grid
    rows: Ints  # the grid's lines that are rows
    mended: dict[int, Row]  # by line, the cells of those that are not in the file's usual shape
    cells: dict[int, Cells]  # by column, of the columns that are read
    kinds: Ints  # of all the grid's lines
    lines: Ints  # the rows' numbers in the file
    tags: list[Ints]  # of each side
    new_names: list[list[str]]  # of each side, the tags that first occur here


class ColumnReader:
    def __init__(self, lines: Lines, layout: Layout, roles: Roles, request: Request, wanted: Wanted) -> None:
        self._lines, self._layout, self._roles, self._request = lines, layout, roles, request
        self._items, self._keys, carried, self._watched, self._texts = wanted
        self._tags = [TagCells(field, lines.origin, request, layout.conllu) for field in roles.tags]
        self.names: list[list[str]] = [[] for _ in self._tags]  # of each side, as far as batches were given out
        self._id_column = next(
            (one.key for one in self._layout.columns if self._layout.conllu and one.name == "ID"), None
        )
        self._carried = {key: field.key for key, field in carried.items() if field and field.is_column}
        self._carried_comments = {
            key: Comments(comment_of(key, field)) for key, field in carried.items() if key not in self._carried
        }
        key_columns = (field.key for field in self._keys.values() if field.is_column)
        self._columns = list({*self._roles.columns(), *key_columns, *self._carried.values()})
        self._kinds = LineKinds(self._lines.origin, self._request, self._layout, self._roles)
        self._sentences, self._documents = Starts(at_first_row=True), Starts(at_first_row=False)
        self._ids = {column: Ids() for column in self._columns}
        self._comments = {name: Comments(name) for name, field in self._keys.items() if not field.is_column}

    def batches(self, unread: UnreadFields | None) -> Iterator[list[Records]]:
        """A batch for each side. Chunks with no rows are left out, so that they cannot pile up further on."""
        found, worker = False, self._request.worker
        parsed = (worker.map if worker else map)(self._rows, self._lines.chunks())
        for sides in map(partial(self._records, unread), parsed):  # `map` lets go of each chunk's grid at once
            if sides[0].block and sides[0].block.size:
                found = True
                yield sides
        if not found:
            raise self._request.refusal("this file has no rows, only comments and marks")

    def _rows(self, chunk: Chunk) -> _Rows:
        """This may run ahead in another thread, so it changes nothing but `_kinds` and `_tags`."""
        grid = Grid(chunk.data, self._layout.tabs)
        kinds, mended = self._kinds.of(grid, chunk.line)
        rows = where(kinds == Line.ROW.value)
        if self._id_column is not None:
            kinds[rows[self._tags[0].passed_over(grid, rows, self._id_column)]] = Line.COMMENT
            rows = where(kinds == Line.ROW.value)
            mended = {line: row for line, row in mended.items() if kinds[line] == Line.ROW}
        cells = _cells_in(self._columns, grid, rows, mended)
        lines, known = grid.numbers(rows, chunk.line), [len(side.names) for side in self._tags]
        tags = [side.numbers(grid, cells, lines) for side in self._tags]
        new_names = [side.names[size:] for side, size in zip(self._tags, known, strict=True)]
        return _Rows(grid, rows, mended, cells, kinds, lines, tags, new_names)

    def _records(self, unread: UnreadFields | None, found: _Rows) -> list[Records]:
        if unread:
            unread.add(partial(self._digests, found))
        roles, (grid, rows, _, cells, kinds, lines, tags, new_names) = self._roles, found
        for names, new in zip(self.names, new_names, strict=True):
            names += new
        sentences, documents = self._breaks(grid, kinds, cells, len(rows))
        text = Text(grid.data, *cells[roles.token.key]) if roles.token else None
        scores = as_floats(grid.data, cells[roles.score.key]) if roles.score else None
        blocks = [
            Block(
                self._lines.origin,
                len(rows),
                sentences,
                text,
                own,
                lines=lines,
                scores=scores if side == PRED else None,
                documents=documents,
                closed=self._items or self._sentences.due,
            )
            for side, own in zip(self._request.sides, tags, strict=True)
        ]
        keys = {name: self._key(name, grid, cells, rows, sentences) for name in self._keys}
        stated = self._texts.of(grid, rows.take(sentences)).tolist() if self._texts else None
        texts = stated and [text and text.decode() for text in stated]
        fields = {key: _first_cells(grid, cells[column], sentences) for key, column in self._carried.items()}
        fields |= {key: comments.of(grid, rows.take(sentences)) for key, comments in self._carried_comments.items()}
        return [replace(Records.of_block(block, keys), texts=texts, fields=fields) for block in blocks]

    def _breaks(self, grid: Grid, kinds: Ints, cells: dict[int, Cells], size: int) -> tuple[Ints, Ints]:
        """The rows at which sentences and documents start."""
        sentence, document, position = self._roles.sentence, self._roles.document, self._roles.position
        others = where(kinds != Line.ROW.value)
        rows_before, kinds = others - np.arange(len(others)), kinds[others]
        marked = rows_before[kinds == Line.DOCUMENT]
        new_documents = self._ids[document.key].changes(grid.data, cells[document.key]) if document else EMPTY
        if self._items:
            new_sentences = np.arange(size)
        elif sentence:
            new_sentences = self._ids[sentence.key].changes(grid.data, cells[sentence.key])
        else:
            new_sentences = rows_before[kinds == Line.BREAK]
        restarted = restarts(grid.data, cells[position.key], position.cells[0]) if position else EMPTY
        sentences = self._sentences.of(size, new_sentences, restarted, marked, new_documents)
        return sentences, self._documents.of(size, marked, new_documents)

    def _key(self, name: str, grid: Grid, cells: dict[int, Cells], rows: Ints, sentences: Ints) -> Array:
        """A field's value for each sentence that starts in the chunk."""
        if name in self._comments:
            return self._comments[name].of(grid, rows.take(sentences))
        column = self._keys[name].key
        values = _first_cells(grid, cells[column], sentences)
        return values if self._items else self._ids[column].filled_in(values)

    def _digests(self, found: _Rows) -> Iterator[tuple[str, Digest]]:
        grid, scored, token = found.grid, self._roles.tags[-1].key, self._roles.token
        tokens = Text(grid.data, *found.cells[token.key]) if token else None
        cells = _cells_in([scored, *(column.key for column in self._watched)], grid, found.rows, found.mended)
        texts = {column: Text(grid.data, *trimmed(grid.data, own)) for column, own in cells.items()}
        for column in self._watched:
            text = texts[column.key]
            yield column.title, Digest(checksum(text, tokens), True, text.equals(texts[scored]))


def _cells_in(columns: list[int], grid: Grid, rows: Ints, mended: dict[int, Row]) -> dict[int, Cells]:
    cells = dict(zip(columns, grid.columns(rows, columns), strict=True))
    at = rows.searchsorted(list(mended)) if mended else EMPTY
    for column, (starts, ends) in cells.items() if mended else ():
        starts[at], ends[at] = np.array([row[column] for row in mended.values()]).T
    return cells


def _first_cells(grid: Grid, cells: Cells, sentences: Ints) -> Array:
    return as_keys(grid.data, trimmed(grid.data, Cells(cells.starts.take(sentences), cells.ends.take(sentences))))
