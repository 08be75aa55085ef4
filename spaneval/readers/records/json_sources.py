"""A JSON file as a source for each side that it holds."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np

from spaneval.core.arrays import Ints
from spaneval.core.block import Source
from spaneval.core.errors import InputError, listed, quoted
from spaneval.readers.records.batch import Marks, Records
from spaneval.readers.records.dicts import DictReader, as_dicts
from spaneval.readers.records.gathering import gathered, uncollected
from spaneval.readers.records.json_values import Shape, Values, json_values
from spaneval.readers.records.label_studio import Tasks, are_tasks
from spaneval.readers.records.record_keys import TOKEN_KEYS, Holds, Record, is_record
from spaneval.readers.records.sides import record_source
from spaneval.readers.request import FILE_OPTIONS, Request
from spaneval.readers.unzipping import unzip

Batch = tuple[list[Record], Ints]
LISTED_SPANS = 1_000_000  # in a file that is one record's spans
_KEY_OPTIONS = ("column", "token_column")


def json_sources(request: Request) -> list[Source]:
    origin, shape = request.file.origin, json_values(request.file)
    batches = ((as_dicts(values, lines, origin), lines) for values, lines in _record_values(shape, request))
    streams = unzip(([batch] * len(request.sides) for batch in batches), len(request.sides))
    sources, keys = zip(
        *(_source(stream, shape.name, side, request) for stream, side in zip(streams, request.sides, strict=True)),
        strict=True,
    )
    if len(keys) > len(set(keys)):
        raise InputError(
            f"these records hold one side only, under {listed(map(quoted, set(keys)))}. Give the prediction as a "
            'second file, put it under "predictions", or name both keys with --column GOLD,PRED',
            origin.name,
        )
    return list(sources)


def _source(batches: Iterator[Batch], name: str, side: int, request: Request) -> tuple[Source, Any]:
    """The source, and the key that it reads."""
    origin = request.file.origin
    # A column's number, given for both files at once, is meant for the other file.
    numbered = [name for name in _KEY_OPTIONS if _is_one_number(*getattr(request.settings, name))]
    unnumbered: dict[str, Any] = dict.fromkeys(numbered, ("auto", "auto"))
    settings = replace(request.settings, **unnumbered)
    first = next(batches)
    batches = chain([first], batches)
    if are_tasks(first[0]):
        tasks = Tasks(first[0], origin, side, settings)
        batches = (batch for own in batches if (batch := tasks.records(*own))[0])
        first = next(batches, ([], first[1]))
        if not first[0]:
            raise InputError(f"none of these tasks has {tasks.key}", origin.name)
        name, batches = "Label Studio tasks", chain([first], batches)
        settings = replace(settings, column=(tasks.key, tasks.key), token_column=("text", "text"))
    reader = DictReader(first[0], origin, int(first[1][0]), side, settings, request.scores)
    by_character = reader.marks is Marks.CHARACTERS and reader.holds is Holds.SPANS
    source = record_source(
        uncollected(map(Records.join, gathered((reader.read(*batch) for batch in batches), Records.bulk))),
        side,
        reader.marks,
        reader.numbering,
        description=f"{name}: {reader.description()}",
        options=(*FILE_OPTIONS, *(name for name in _KEY_OPTIONS if name not in numbered), *["offsets"] * by_character),
        offsets=settings.offsets[side] if by_character else "chars",
        may_reject=any("answer" in record for record in first[0]),
    )
    if reader.holds is Holds.NOTHING:
        source.kind = "words"
    return source, reader.key


def _is_one_number(gold: str, pred: str) -> bool:
    return gold == pred and gold.isdecimal()


def _record_values(shape: Shape, request: Request) -> Iterator[Values]:
    """A file may be one record's list of spans, or one object around the list of records."""
    batches = shape.batches
    first = next(batches)
    if shape.in_array and request.settings.task != "labels" and not is_record(first.values[0]):
        spans = list(islice(chain.from_iterable(batch.values for batch in chain([first], batches)), LISTED_SPANS + 1))
        if len(spans) > LISTED_SPANS:
            problem = f"this is one list of over {LISTED_SPANS:,} spans, which is the limit; break it into records"
            raise InputError(problem, request.file.origin.name)
        return iter([Values([spans], first.lines[:1])])
    if len(first.values) == 1 and (inner := _wrapped(first.values[0])):
        if (second := next(batches, None)) is None:
            return iter([Values(inner, np.repeat(first.lines, len(inner)))])
        batches = chain([second], batches)
    return chain([first], batches)


def _wrapped(value: Any) -> list[Any] | None:
    if not isinstance(value, dict) or any(isinstance(value.get(key), str) for key in TOKEN_KEYS):
        return None
    lists = [own for own in value.values() if isinstance(own, list) and own and _has_words(own[0])]
    return lists[0] if len(lists) == 1 else None


def _has_words(value: Any) -> bool:
    match value:
        case [str(), dict()]:
            return True
        case dict():
            holds_lists = any(isinstance(own, list | dict) for own in value.values())
            return holds_lists and is_record(value) and not value.keys().isdisjoint(TOKEN_KEYS)
    return False
