"""A file of text with inline tags, such as `<PER>Ana</PER>`: a sentence or document a line."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from spaneval.model.block import Form
from spaneval.model.errors import InputError
from spaneval.read.notations.markup import HTML_NAMES, closed_names, lone_tag, without_markup
from spaneval.read.notations.offsets import OffsetPlacer
from spaneval.read.notations.spans import SpanReader
from spaneval.read.notations.words import BEST_TAGS, choose_separator
from spaneval.read.records import Notation, Records, RecordSource, faults_on
from spaneval.read.request import FILE_OPTIONS, Candidate, Request
from spaneval.read.stream import InputFile


def candidates(file: InputFile, request: Request, named: bool) -> Iterator[Candidate]:
    settings = request.settings
    if named:
        yield inline_candidate(file, request)
    elif settings.task not in ("words", "labels"):
        separator = choose_separator(settings.separator[request.sides[0]], list(filter(str.strip, file.sample)))
        if span_names(file.sample, separator if settings.task == "auto" else ""):
            yield inline_candidate(file, request)


def span_names(lines: Iterable[str], separator: str) -> set[str]:
    """The names of the closed tags that segmented text with this separator would not have."""
    closing = (line for line in lines if "</" in line)
    return closed_names(BEST_TAGS.sub("", line) if separator == "|" else line for line in closing) - HTML_NAMES


def inline_candidate(file: InputFile, request: Request, if_no_tags: InputError | None = None) -> Candidate:
    """`if_no_tags` is raised at the end of a file that turns out to have none."""

    def open_(other: Candidate | None) -> list[RecordSource]:
        reader = SpanReader(file.origin)
        form = Form("inline", "text with inline tags", FILE_OPTIONS, marked_up=True)
        placer = OffsetPlacer(request, request.sides[0], ends_known=True, unit="chars")
        batches, names = _batches(file, reader, if_no_tags), reader.numbering.names
        return [RecordSource(file.origin, Notation.CHARACTERS, batches, names, form, "record", placer=placer)]

    return Candidate("spans", "", open_)


def _batches(file: InputFile, reader: SpanReader, if_no_tags: InputError | None) -> Iterator[Records]:
    names = closed_names(file.sample)
    wrappers = _wrappers(file.sample)
    for chunk in file.chunks():
        rows = {number: line for number, line in enumerate(chunk.data.decode().split("\n"), chunk.line) if line.strip()}
        wrappers = (wrappers | _wrappers(rows.values())) - names
        if wrappers:
            rows = {number: line for number, line in rows.items() if lone_tag(line)[1] not in wrappers}
        lines = np.array(list(rows), np.intp)
        with faults_on(lines, file.origin):
            texts, spans = without_markup(rows.values(), names)
        if texts:
            yield replace(reader.records(spans, lines), texts=list(texts))
    if if_no_tags and not names - HTML_NAMES:
        raise if_no_tags


def _wrappers(lines: Iterable[str]) -> set[str]:
    """The names of the tags that close on a line of their own, as </DOC> does."""
    return {name for closes, name in (lone_tag(line) for line in lines if line.lstrip().startswith("</")) if closes}
