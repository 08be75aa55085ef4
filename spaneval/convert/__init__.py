"""One file in another scheme or format: read and decode as for scoring, then encode and write.

Spans become tags in `tagging`, on the tokens that `tokens` gives; `columns` and `records` write the two formats.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import IO, NamedTuple

from spaneval.analysis.alone import Alone, request_alone
from spaneval.convert.columns import KeptColumns, new_columns
from spaneval.convert.tagging import Tagger
from spaneval.convert.target import Target, is_column_file
from spaneval.core.block import GOLD, Source
from spaneval.core.errors import InputError, counted
from spaneval.core.notes import Note
from spaneval.core.settings import Settings
from spaneval.core.summary import Summary
from spaneval.readers.files import Path, read_alone
from spaneval.readers.request import Request

__all__ = ["Converted", "Target", "convert"]


class Converted(NamedTuple):
    summary: Summary  # of the input, as its gold side
    format: str
    scheme: str | None  # None if no tags were written
    notes: list[Note]


def convert(path: Path, output: IO[bytes], target: Target, settings: Settings) -> Converted:
    """It writes as it reads, so a refusal may come after some of the output."""
    if settings.task == "labels":
        raise InputError("convert writes spans and words, and --task labels has neither; drop it")
    with ExitStack() as closing:
        request = request_alone(path, settings, closing)
        source = read_alone(request)
        form = target.format_for(source, request.file.suffix)
        write = _to_columns if form == "conll" else _to_records
        alone, tagger, parts = write(request, source, target.scheme)
        for part in parts:
            output.write(part)
    summary = alone.summary()
    return Converted(summary, form, tagger.scheme, list(_notes(summary)))


def _to_columns(request: Request, source: Source, scheme: str | None) -> tuple[Alone, Tagger, Iterator[bytes]]:
    kept = KeptColumns(request) if is_column_file(source) else None
    alone = _opened(replace(source, names=kept.tags, blocks=kept.read()) if kept else source, request.settings)
    tagger = Tagger(alone, scheme, spaces=kept is None or kept.tabs)
    return alone, tagger, kept.retagged(tagger) if kept else new_columns(tagger)


def _to_records(request: Request, source: Source, scheme: str | None) -> tuple[Alone, Tagger, Iterator[bytes]]:
    from spaneval.convert.records import ids_of, span_records, tag_records

    tagged = source.kind != "spans" or scheme is not None
    ids = ids_of(source, tagged)
    alone = _opened(source, request.settings)
    tagger = Tagger(alone, scheme, spaces=True)
    return alone, tagger, tag_records(tagger, ids) if tagged else span_records(alone, ids)


def _opened(source: Source, settings: Settings) -> Alone:
    alone = Alone(source, settings)
    if alone.task == "words" and source.kind != "words" and not alone.extractor.decodes:
        raise InputError("this file marks spans, which --task words would drop; leave it out", source.origin.name)
    return alone


def _notes(summary: Summary) -> Iterator[Note]:
    forms, scheme = summary.tally.forms[GOLD], summary.schemes[GOLD]
    if forms and scheme and (faults := forms.faults(scheme)):
        fate = (
            "dropped."
            if summary.tally.settings.repair == "discard"
            else f"mended. To drop them instead, add --scheme {scheme} --repair discard."
        )
        message = f"{counted(faults, 'span')} broke {scheme.upper()}: {fate}\n{forms.first_fault(scheme)}"
        yield Note("ill-formed", faults, message)
    yield from (note for note in summary.notes if note.code != "ill-formed")
