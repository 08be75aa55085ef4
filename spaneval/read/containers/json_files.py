"""JSON and JSON Lines: where in the file the records are."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any

import numpy as np

from spaneval.model.block import Form
from spaneval.model.errors import quoted
from spaneval.read.batches import put_back, unzip
from spaneval.read.containers.dict_batches import Batch, as_dicts, by_document, sampled
from spaneval.read.containers.dicts import DictReader
from spaneval.read.containers.json_values import Shape, Values, json_values
from spaneval.read.containers.record_fields import Holds, fields_of, is_record, text_fields
from spaneval.read.formats.annotation_tools import LabelStudioTasks, are_tasks
from spaneval.read.names import TEXT_ROLES, Role, meaning_of
from spaneval.read.notations.span_keys import is_span
from spaneval.read.records import RecordSource
from spaneval.read.request import FIELD_OPTIONS, FILE_OPTIONS, Candidate, Request
from spaneval.read.stream import InputFile

LISTED_SPANS = 1_000_000  # in a file that lists spans, and not records
_SUFFIXES = (".json", ".jsonl", ".ndjson")
_MOST_SAMPLED = 64  # batches, which come to some 4 MB
_TRIED = 100_000  # characters of a line
_STRING = r'"(?:[^"\\\n]|\\.)*"'
# A key, or the first element of an array. A column file may open with a bracket too, but a tag follows that.
_OPENING = rf"\{{\s*{_STRING}\s*:|(?:\[\s*)+(?:\{{\s*{_STRING}\s*:|{_STRING}\s*[,\]]|\d+,|\][ \t]*[\n,\]])"


def candidates(file: InputFile, request: Request, named: bool) -> Iterator[Candidate]:
    sample = file.sample  # which refuses an empty file
    if not (named or file.suffix in _SUFFIXES or _opens_as_json(sample)):
        return
    # A column's number, given for both files at once, is meant for the other file.
    numbered = [name for name in FIELD_OPTIONS if _is_one_number(*getattr(request.settings, name))]
    unnumbered: dict[str, Any] = dict.fromkeys(numbered, ("auto", "auto"))
    shape = json_values(file)
    form = Form("json", shape.name, (*FILE_OPTIONS, *(name for name in FIELD_OPTIONS if name not in numbered)))
    batches, sparse = _records(shape, file, request)
    first = next(batches)
    batches = put_back([first], batches)
    request = replace(
        request, place=file.origin.place(int(first.lines[0])), settings=replace(request.settings, **unnumbered)
    )
    if are_tasks(first.dicts):
        yield _label_studio_candidate(batches, first, file, request, form._replace(description="Label Studio tasks"))
        return
    records, plans, held = sampled(batches, request, _MOST_SAMPLED)
    readings = [plans]
    if len(plans) == 1 and plans[0].holds is Holds.SPANS and plans[0].text and not request.gives("token_column"):
        readings += ([plans[0]._replace(text=one.key)] for one in text_fields(fields_of(records, request.settings))[1:])
    for own in readings:
        readers = [
            DictReader(records, plan, file.origin, request, side) for plan, side in zip(own, request.sides, strict=True)
        ]
        yield _candidate(readers, _copies(put_back(held, batches), len(readers)), form, sparse)


def _copies(batches: Iterator[Batch], size: int) -> list[Iterator[Batch]]:
    return unzip(([batch] * size for batch in batches), size)


def _candidate(readers: list[DictReader], streams: list[Iterator[Batch]], form: Form, sparse: bool) -> Candidate:
    def open_(other: Candidate | None) -> list[RecordSource]:
        sources = (reader.source(stream, form, other) for reader, stream in zip(readers, streams, strict=True))
        return [replace(source, sparse=sparse) for source in sources]

    return readers[0].candidate(open_)


def _label_studio_candidate(
    batches: Iterator[Batch], first: Batch, file: InputFile, request: Request, form: Form
) -> Candidate:
    sides = [LabelStudioTasks(first.dicts, file.origin, side, request.settings) for side in request.sides]
    if len({tasks.key for tasks in sides}) < len(sides):
        raise request.refusal(
            f"these tasks hold one side only, under {quoted(sides[0].key)}. Give the prediction as a second file"
        )
    readers, streams = [], []
    for side, tasks, stream in zip(request.sides, sides, _copies(batches, len(sides)), strict=True):
        settings = replace(request.settings, column=(tasks.key, tasks.key), token_column=("text", "text"))
        own = replace(request, settings=settings, sides=(side,))
        plain_batches = map(tasks.as_records, stream)
        records, (plan,), held = sampled(plain_batches, own, 1)
        readers.append(DictReader(records, plan, file.origin, own, side))
        streams.append(put_back(held, plain_batches))
    return _candidate(readers, list(streams), form, sparse=False)


def _is_one_number(gold: str, pred: str) -> bool:
    return gold == pred and gold.isdecimal()


def _opens_as_json(sample: list[str]) -> bool:
    lines = [line[:_TRIED].strip() for line in filter(str.strip, sample[:100])][:20]
    if not re.match(_OPENING, "\n".join([*lines, ""])):
        return False
    try:  # text may open like JSON, as in `[1, 2] are cited`
        json.loads(lines[0])
    except json.JSONDecodeError as error:
        return lines[0][0] == "{" or error.pos >= len(lines[0]) or len(lines[0]) > _TRIED // 2
    except (ValueError, RecursionError):
        pass
    return True


def _records(shape: Shape, file: InputFile, request: Request) -> tuple[Iterator[Batch], bool]:
    """The records, and whether they were gathered from a list of spans. One object may stand around their list."""
    first = next(shape.batches)
    batches = put_back([first], shape.batches)
    if request.settings.task != "labels" and _lists_spans(first, shape.in_array, request):
        rows = list(islice(chain.from_iterable(zip(*batch, strict=True) for batch in batches), LISTED_SPANS + 1))
        if len(rows) > LISTED_SPANS:
            raise request.refusal(f"this lists over {LISTED_SPANS:,} spans, which is the limit; break it into records")
        spans, lines = [span for span, _ in rows], np.array([line for _, line in rows])
        if documents := by_document(spans, lines, request, own_rows=not shape.in_array):
            return iter([documents]), True
        if not shape.in_array:
            raise request.refusal("each line holds one span, with no id of its document. Name that key with --id")
        return iter([as_dicts([spans], lines[:1], file.origin)]), False
    if len(first.values) == 1 and (inner := _wrapped(first.values[0])):
        if (second := next(shape.batches, None)) is None:
            return iter([as_dicts(inner, np.repeat(first.lines, len(inner)), file.origin)]), False
        batches = put_back([first, second], shape.batches)
    return (as_dicts(values, lines, file.origin) for values, lines in batches), False


def _lists_spans(first: Values, in_array: bool, request: Request) -> bool:
    """On lines of their own, a text and a label are an item and its class, unless a document has several."""
    value = first.values[0]
    if is_record(value):
        return False
    if in_array:
        return True
    if not isinstance(value, dict) or is_span(value, strings=False):
        return isinstance(value, dict)
    documents = by_document(first.values, first.lines, request)
    return documents is not None and len(documents.dicts) < len(first.values)


def _wrapped(value: Any) -> list[Any] | None:
    """The records, if this object only stands around them."""
    if not isinstance(value, dict) or any(isinstance(own, str) and _names_text(key) for key, own in value.items()):
        return None
    lists = [own for own in value.values() if isinstance(own, list) and own and _is_record_with_text(own[0])]
    return lists[0] if len(lists) == 1 else None


def _is_record_with_text(value: Any) -> bool:
    match value:
        case [str(), dict()]:
            return True
        case dict():
            holds_lists = any(isinstance(own, list | dict) for own in value.values())
            return holds_lists and is_record(value) and any(map(_names_text, value))
    return False


def _names_text(key: str) -> bool:
    name = meaning_of(key)
    return name.role in (Role.TOKENS, *TEXT_ROLES) and not name.is_id
