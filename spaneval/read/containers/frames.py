"""Tables whose cells have types: data frames, Arrow and Parquet. They are read as a CSV of the same table is."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np

from spaneval.model.block import Form, Origin
from spaneval.read import stream
from spaneval.read.batches import put_back
from spaneval.read.containers.by_column import ByColumn
from spaneval.read.containers.column_reader import Lines
from spaneval.read.containers.dict_batches import Values
from spaneval.read.containers.layout import Layout
from spaneval.read.containers.record_lists import record_candidates
from spaneval.read.containers.tables import table_candidates
from spaneval.read.fields import columns_of, tag_columns
from spaneval.read.names import ANNOTATION_ROLES, Role, meaning_of
from spaneval.read.request import Candidate, Request
from spaneval.read.stream import Chunk

BATCH_ROWS = 4096
_SAMPLED_ROWS = 1000
_IN_CELL = str.maketrans("\t\n\r\0", "    ")


class NumberedRows(Origin):
    """A table that has rows, and no lines."""

    def __init__(self, name: str, is_file: bool, noun: str = "row") -> None:
        super().__init__(name)
        self.is_file, self._noun = is_file, noun

    def place(self, line: int) -> str:
        return f"{self.name}, {self._noun} {line}"


def frame_candidates(batches: Iterator[ByColumn], origin: Origin, request: Request, form: Form) -> Iterator[Candidate]:
    first = next(batches, None)
    if not first:
        raise request.refusal("this table has no rows")
    batches = put_back([first], batches)
    header, sample = list(map(str, first.columns)), [values[:_SAMPLED_ROWS] for values in first.columns.values()]
    nested = [any(isinstance(cell, list | tuple | Mapping) for cell in cells) for cells in sample]
    # A list beside a column of tags or classes is a token's or an item's own, such as its logits.
    flat = [[None] * len(cells) if is_nested else cells for cells, is_nested in zip(sample, nested, strict=True)]
    lines = [tabbed_line(row)[:-1] for row in zip(*flat, strict=True)]
    columns = columns_of([list(map(str.strip, line.split("\t"))) for line in lines], header, request.settings)
    has_tags = bool(tag_columns(columns))
    roles = {meaning_of(name).role for name, is_nested in zip(header, nested, strict=True) if is_nested}
    if not roles.isdisjoint((Role.TOKENS, *ANNOTATION_ROLES)) or (
        roles and not has_tags and not request.any_word_is_a_tag
    ):
        return record_candidates(_numbered(batches), origin, request.with_headings(header), form)
    layout = Layout(lines, True, True, len(header), 1, columns, header, has_tags=has_tags, has_breaks=False)
    rows = (row for batch in batches for row in zip(*batch.columns.values(), strict=True))
    return table_candidates(
        Lines(origin, lambda: tabbed_chunks(rows), "table", form.description, form.options), layout, request
    )


def _numbered(batches: Iterator[ByColumn]) -> Iterator[Values]:
    first = 1
    for batch in filter(None, batches):
        yield Values(batch, np.arange(first, first := first + len(batch)))


def tabbed_chunks(rows: Iterator[Sequence[Any]]) -> Iterator[Chunk]:
    line = 1
    while lines := list(map(tabbed_line, islice(rows, stream.CHUNK_CHARACTERS // 32 + 1))):
        yield Chunk("".join(lines).encode(errors="replace"), line)
        line += len(lines)


def tabbed_line(row: Iterable[Any]) -> str:
    return "\t".join(map(_text, row)) + "\n"


def _text(cell: object) -> str:
    """Excel stores every number as a float, and pandas those of a column with a gap."""
    if isinstance(cell, str):
        return cell if cell.isprintable() else cell.translate(_IN_CELL)
    if cell is None:
        return ""
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else _text(str(cell))
