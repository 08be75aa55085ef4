"""A file of text with inline tags, a sentence or document a line."""

from collections.abc import Iterable, Iterator

import numpy as np

from spaneval.core.block import Source
from spaneval.core.errors import Fault, InputError
from spaneval.readers.records.batch import Marks, Numbering, Records
from spaneval.readers.records.markup import closed_names, lone_tag, without_markup
from spaneval.readers.records.sides import record_source
from spaneval.readers.records.span_columns import SpanReader
from spaneval.readers.request import FILE_OPTIONS, Request
from spaneval.readers.stream import InputFile


def inline_source(request: Request) -> Source:
    reader = SpanReader(request.file.origin, Numbering())
    return record_source(
        _batches(request.file, reader),
        request.sides[0],
        Marks.CHARACTERS,
        reader.numbering,
        description="text with inline tags",
        options=FILE_OPTIONS,
    )


def _batches(file: InputFile, reader: SpanReader) -> Iterator[Records]:
    names = closed_names(file.sample)
    wrappers = _wrappers(file.sample)
    for chunk in file.chunks():
        rows = {number: line for number, line in enumerate(chunk.data.decode().split("\n"), chunk.line) if line.strip()}
        wrappers = (wrappers | _wrappers(rows.values())) - names
        if wrappers:
            rows = {number: line for number, line in rows.items() if lone_tag(line)[1] not in wrappers}
        lines = np.array(list(rows), np.intp)
        try:
            texts, spans = without_markup(rows.values(), names)
        except Fault as fault:
            raise InputError(fault.problem, file.origin.place(int(lines[fault.index]))) from None
        records = reader.records(spans, lines)
        records.texts = texts
        yield records


def _wrappers(lines: Iterable[str]) -> set[str]:
    """The names of the tags that close on a line of their own, as </DOC> does."""
    return {name for closes, name in (lone_tag(line) for line in lines if line.lstrip().startswith("</")) if closes}
