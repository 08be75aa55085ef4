"""Tables whose rows are not tokens or items: a sentence a row with its annotation in one cell, or a span a row."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import repeat
from typing import Any

import numpy as np

from spaneval.model.arrays import offsets_of
from spaneval.model.block import Form
from spaneval.model.errors import counted, each_converted
from spaneval.read.containers.by_column import ByColumn
from spaneval.read.containers.cells import as_float
from spaneval.read.containers.column_reader import Lines
from spaneval.read.containers.dict_batches import Values
from spaneval.read.containers.layout import Layout
from spaneval.read.containers.record_lists import record_candidates
from spaneval.read.fields import Field, columns_of
from spaneval.read.names import ANNOTATION_ROLES, SPAN_TEXTS, Role, names_answers, plain
from spaneval.read.notations.literals import all_as_json, printed_literal
from spaneval.read.notations.markup import closed_names, style_of
from spaneval.read.notations.span_keys import SpanKeys, keys_or_none
from spaneval.read.notations.tags import are_tags
from spaneval.read.records import faults_on
from spaneval.read.request import Candidate, Request

_TRIED = 20  # cells of a column
_SAMPLED_ANSWERS = 1000
_OPENS_LITERAL = re.compile(r"\s*(\[.*\]|\{.*\})\s*", re.DOTALL)

_Parser = Callable[[Sequence[str]], list[Any]]


class RecordTable:
    def __init__(self, layout: Layout, request: Request) -> None:
        self._layout, self._request = _headed(layout, request), request
        self._columns = columns = self._layout.columns
        headings = [column.name for column in columns]
        self._names = [name if name and name not in headings[:at] else str(at + 1) for at, name in enumerate(headings)]
        self._names[0] = "index" if self._layout.header and not headings[0] else self._names[0]  # pandas'
        self._parsers = {column.key: parser for column in columns if (parser := _parser(column))}
        lists_spans = any(columns[at].role in ANNOTATION_ROLES for at in self._parsers) or any(
            map(_is_answers, columns)
        )
        self._span_keys = None if lists_spans else _span_keys(self._layout, self._names, request)

    def holds_records(self) -> bool:
        sentences = (_holds_a_sentence(one, self._parsers.get(one.key), self._request) for one in self._columns)
        return self._span_keys is not None or any(sentences)

    def candidates(self, lines: Lines) -> Iterator[Candidate]:
        names, parsers, keys = self._names, dict(self._parsers), self._span_keys
        if keys:
            numeric = set(map(str, (keys.start, keys.end, keys.length, keys.score)))
            parsers |= {at: _numbers for at, name in enumerate(names) if name in numeric}
        elif _spaced in parsers.values():
            parsers = {column.key: _spaced for column in self._columns if column.role is Role.TOKENS} | parsers
        # With no column but the spans' parts, nothing could name a document, and so they are all of one.
        one_document = keys is not None and set(map(str, keys)).issuperset(names)
        form = Form("table", lines.description + ", a span a row" * bool(keys), lines.options)
        values, request = _values(lines, self._layout, names, parsers), self._request.with_headings(names)
        return record_candidates(values, lines.origin, request, form, one_document, spans=keys is not None)


def _headed(layout: Layout, request: Request) -> Layout:
    """Above a column of lists or of offsets, a word is a heading, whatever it says."""
    if layout.header or len(layout.columns[0].cells) < 2:
        return layout
    first, *rows = (list(row) for row in zip(*(column.cells for column in layout.columns), strict=True))
    columns = columns_of(rows, first, request.settings)
    if not any(
        one.name[:1].isalpha() and not are_tags(one.name.split()) and (_parser(one) or one.holds_numbers())
        for one in columns
    ):
        return layout
    above = next(at for at, line in enumerate(layout.sample) if list(map(str.strip, line.split("\t"))) == first)
    return layout._replace(columns=columns, header=first, preamble=above + 1)


def _parser(column: Field) -> _Parser | None:
    """How its cells spell lists, if most do."""
    cells = [cell for cell in column.cells if cell][:_TRIED]
    if _is_answers(column):
        return None
    if 2 * sum(not isinstance(_literal(cell), str) for cell in cells if _OPENS_LITERAL.fullmatch(cell)) > len(cells):
        return _literals
    return _spaced if column.holds_spaced_tags() else None


def _literals(cells: Sequence[str]) -> list[Any]:
    with suppress(ValueError):
        return all_as_json(cells)
    return list(map(_literal, cells))


def _literal(cell: str) -> Any:
    """A cell that spells nothing stays a string, to be refused at its line if it is read."""
    try:
        return printed_literal(cell) if cell.strip() else None
    except ValueError:
        return cell


def _spaced(cells: Sequence[str]) -> list[Any]:
    return list(map(str.split, cells))


def _numbers(cells: Sequence[str]) -> list[Any]:
    """Each distinct cell is parsed once."""
    numbers = {cell: as_float(cell) for cell in set(cells)}
    whole = {cell: int(number) for cell, number in numbers.items() if number.is_integer()}
    faulty = {cell: cell.strip() or None for cell, number in numbers.items() if math.isnan(number)}
    return list(map({**numbers, **whole, **faulty}.__getitem__, cells))


def _holds_a_sentence(column: Field, parser: _Parser | None, request: Request) -> bool:
    """Beside classes, lists may be scores or features. Those are not named as annotation is."""
    named = column.role in ANNOTATION_ROLES or names_answers(column.name)
    if parser:
        return named or column.role is Role.TOKENS or not request.any_word_is_a_tag
    if request.settings.task == "words":
        return named and 2 * sum(" " in cell for cell in column.cells) > len(column.cells)
    if request.settings.task == "labels" or not named:
        return False
    return _is_answers(column) or bool(closed_names(column.uses) or style_of(column.cells[:_TRIED], least_share=0.2))


def _is_answers(column: Field) -> bool:
    """A language model's, which are read one by one: they have such a name, or some are not plain literals."""
    predicts = column.role is Role.PRED or names_answers(column.name)
    cells = [cell for cell in column.cells if cell][:_SAMPLED_ANSWERS] if predicts else []
    if not any("[" in cell or "{" in cell for cell in cells):
        return names_answers(column.name) and column.holds_spaced_tags()
    return names_answers(column.name) or any(isinstance(value, str) for value in _literals(cells))


def _span_keys(layout: Layout, names: list[str], request: Request) -> SpanKeys | None:
    """If each row is a span. A row with no offsets must say that it is one, as `mention` does and `text` does not."""
    if request.any_word_is_a_tag:
        return None
    row = {name: 0 if column.holds_numbers() else "" for name, column in zip(names, layout.columns, strict=True)}
    keys = keys_or_none(row, request.settings.span_key)
    if keys is None or keys.start is not None:
        return keys
    return (
        keys
        if "text" in dict(request.settings.span_key) or plain(keys.surface) in (*SPAN_TEXTS[1:], "entity")
        else None
    )


def _values(lines: Lines, layout: Layout, names: list[str], parsers: dict[int, _Parser]) -> Iterator[Values]:
    header = layout.sample[layout.preamble - 1] if layout.header and layout.preamble else None
    preamble, width = layout.preamble, len(names)
    for chunk in lines.chunks():
        rows = chunk.data.decode().split("\n")[:-1]
        folds = np.fromiter(map(str.count, rows, repeat("\r")), np.intp)  # the line breaks within cells
        kept = [at for at, row in enumerate(rows) if at >= preamble and row != header and row and not row.isspace()]
        numbers = (chunk.line + offsets_of(folds + 1)).take(kept)
        preamble, rows = max(preamble - len(rows), 0), list(map(rows.__getitem__, kept))
        if not rows:
            continue
        if set(map(str.count, rows, repeat("\t"))) != {width - 1}:
            with faults_on(numbers, lines.origin):
                rows = each_converted(partial(_of_width, width), rows)
        text = "\t".join(rows).replace("\r", "\n")
        padded = "\t " in (header or "")  # a space follows each comma, and is no part of a text
        cells = (text.replace("\t ", "\t") if padded else text).split("\t")
        yield Values(
            ByColumn({name: parsers.get(at, list)(cells[at::width]) for at, name in enumerate(names)}), numbers
        )


def _of_width(width: int, row: str) -> str:
    cells = row.split("\t")
    if len(cells) < width or "".join(cells[width:]).strip():
        raise ValueError(
            f"this row has {counted(len(cells), 'cell')}, and the others have {width}. Mend it, and quote any cell "
            "that holds the delimiter"
        )
    return "\t".join(cells[:width])
