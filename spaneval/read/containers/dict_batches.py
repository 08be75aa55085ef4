"""Values from JSON or from memory as batches of record dicts, and the sample of them from which a plan is made."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import compress, count, islice, repeat
from typing import Any, NamedTuple

import numpy as np

from spaneval.model.arrays import Ints, changes, where
from spaneval.model.block import GOLD, Origin
from spaneval.model.errors import InputError, each_converted, quoted, shown
from spaneval.read.containers.by_column import ByColumn, Record, column, keys_in
from spaneval.read.containers.record_fields import Holds, is_filled, is_record
from spaneval.read.containers.record_plan import RecordPlan, plan_records
from spaneval.read.names import TEXT_ROLES, meaning_of, names_a_spans_document, plain
from spaneval.read.notations.span_keys import SpanKeys, is_span, keys_or_none
from spaneval.read.objects.numbering import number_items
from spaneval.read.paths import all_at, at_path
from spaneval.read.records import faults_on
from spaneval.read.request import Request

_SAMPLE_RECORDS = 1000
_MOST_LONE_SPANS = 10  # so many documents may well have one span each
_TELLING_RECORDS = 100  # that are added to the sample for a key that comes late
_MOST_SEARCHED = 100_000  # records, for the first with annotation
_FALSE_IF_EMPTY = frozenset((list, str, type(None)))


class Values(NamedTuple):
    """As a container holds them: records, or spans, or objects around either."""

    values: Sequence[Any]
    lines: Ints


class Batch(NamedTuple):
    dicts: Sequence[Record]
    lines: Ints


def as_dicts(values: Sequence[Any], lines: Ints, origin: Origin) -> Batch:
    """A bare list is a record's spans or tags; a pair of a text and its spans is spaCy's training format."""
    with faults_on(lines, origin):
        are_dicts = isinstance(values, ByColumn) or set(map(type, values)) <= {dict}
        return Batch(values if are_dicts else each_converted(_as_dict, list(values)), lines)


def _as_dict(value: Any) -> Record:
    match value:
        case [str() as text, Mapping() as rest]:
            return {"text": text, **rest}
        case [str() as text, list() as spans]:
            return {"text": text, "spans": spans}
        case list() | tuple():
            return {"spans": value}
        case Mapping():
            return dict(value)
    raise ValueError(f"{shown(value)} is not a record, which is an object or a list of spans")


def by_document(spans: Sequence[Any], lines: Ints, request: Request, own_rows: bool = False) -> Batch | None:
    """Spans that each name their document or hold its text, as a record for each; None if they are one document's.

    A plain `id` is the span's own, unless it repeats or each span has a row of the file to itself (`own_rows`).
    """
    if not spans or not all(map(isinstance, spans, repeat(dict))):
        return None
    placed = (span for span in spans[: _MOST_SEARCHED * own_rows] if is_span(span, False, request.settings.span_key))
    if is_record(first := next(placed, spans[0]), request.settings.span_key):
        return None
    parts = keys_or_none(first, request.settings.span_key) or SpanKeys()
    given, text = request.settings.id[request.sides[0]], _key_of_text(first, spans, parts)
    keys = [key for key in first if key == given or (given == "auto" and names_a_spans_document(key))]
    if not keys and given == "auto" and (key := next((key for key in first if plain(key) == "id"), None)):
        distinct = len(set(map(str, column(spans, key))))
        repeats = distinct < len(spans) or (text is not None and distinct == len(set(map(str, column(spans, text)))))
        if own_rows and not repeats and not text and len(spans) > _MOST_LONE_SPANS:
            raise request.refusal(
                f"each span has its own {quoted(key)}. If that is the id of its document, add "
                f"{request.advice('id', key, *request.sides)}; else name the key that is, with --id"
            )
        keys = [key] if repeats or (own_rows and not text) else []
    if not (keys := list(dict.fromkeys([*keys, *filter(None, [text])]))):
        return None
    ids = [list(map(str, column(spans, key))) for key in keys]
    owners, _ = number_items([zip(*ids, strict=True) if len(ids) > 1 else ids[0]], len(spans))
    order = owners.argsort(kind="stable")
    firsts = order[changes(owners.take(order))]
    sliced_by = [key for key in request.settings.by if key in first and key not in parts and GOLD in request.sides]
    documents = {key: column(map(spans.__getitem__, firsts.tolist()), key) for key in (*keys, *sliced_by)}
    if text:  # beside offsets it would pass for the span's own
        spans = [span | {text: None} for span in spans]
    if parts.label in first and any(labels := column(spans, parts.label)) and not all(labels):
        # A table gives a document with no spans a row with no offsets and no label.
        unlabelled = np.array([label in (None, "") for label in labels])
        for row in (row for row in where(unlabelled).tolist() if at_path(spans[row], parts.start) is not None):
            raise request.refusal(
                f"the span in row {lines[row]:,} has no label, as the others do; give it one, or drop it"
            )
        order = order[~unlabelled[order]]
    ordered = list(map(spans.__getitem__, order.tolist()))
    bounds = owners.take(order).searchsorted(np.arange(len(firsts) + 1)).tolist()
    return Batch(
        ByColumn({**documents, "spans": list(map(ordered.__getitem__, map(slice, bounds, bounds[1:])))}), lines[firsts]
    )


def _key_of_text(first: Record, spans: Sequence[Record], keys: SpanKeys) -> Any:
    """The key under which each span has its whole document's text, and not just its own."""
    placed = list(
        islice((one for one in spans if isinstance(at_path(one, keys.end), int)), _TELLING_RECORDS * bool(keys.end))
    )
    for key in (key for key in first if placed and meaning_of(key).role in TEXT_ROLES and not meaning_of(key).is_id):
        with suppress(TypeError, LookupError):
            rows = list(zip(*(all_at(placed, part) for part in (key, keys.start, keys.end)), strict=True))
            longer = sum(len(text) > end - start + 1 for text, start, end in rows)
            if 2 * longer >= len(rows) and all(len(text) >= end for text, _, end in rows):
                return key
    return None


def sampled(
    batches: Iterator[Batch], request: Request, most: int
) -> tuple[list[Record], list[RecordPlan], list[Batch]]:
    """A sample, its plans, and the batches that were read for it.

    While it shows no annotation to plan by, up to `most` batches are searched for records that fill another key,
    or that have inline tags.
    """
    held = [next(batches)]
    sample = list(held[0].dicts[:_SAMPLE_RECORDS])
    found = _planned(sample, request)
    while not _shows_annotation(sample, found):
        dicts = held[-1].dicts
        telling = [dicts[at] for at in rows_that_fill(dicts, keys_in(dicts) - filled_keys(sample))]
        if not any(map(_has_markup, sample)):
            telling += islice(filter(_has_markup, dicts), _TELLING_RECORDS)
        if telling:
            sample += telling
            found = _planned(sample, request)
            continue
        enough = len(held) >= most or sum(len(batch.dicts) for batch in held) >= _MOST_SEARCHED
        if enough or (batch := next(batches, None)) is None:
            break
        held.append(batch)
    if isinstance(found, InputError):
        raise found
    return sample, found, held


def _planned(sample: list[Record], request: Request) -> list[RecordPlan] | InputError:
    try:
        return plan_records(sample, request)
    except InputError as error:
        return error


def _shows_annotation(sample: list[Record], plans: list[RecordPlan] | InputError) -> bool:
    return isinstance(plans, list) and all(
        any(map(_may_mark_spans if plan.holds is Holds.ANSWERS else is_filled, column(sample, plan.scored)))
        for plan in plans
    )


def _has_markup(record: Record) -> bool:
    return any(isinstance(value, str) and "</" in value for value in record.values())


def _may_mark_spans(answer: Any) -> bool:
    return not isinstance(answer, str | None) or bool(re.search(r"</|[\[{]|@@|:[A-Z]+>", answer or ""))


def rows_that_fill(records: Sequence[Record], keys: set[Any]) -> list[int]:
    """For each of the keys, the first few records that have a value under it."""
    rows: set[int] = set()
    for values in (column(records, key) for key in keys):
        if not _FALSE_IF_EMPTY.issuperset(map(type, values)) or any(values):
            rows.update(islice(compress(count(), map(is_filled, values)), _TELLING_RECORDS))
    return sorted(rows)


def filled_keys(records: list[Record]) -> set[Any]:
    return {key for key in keys_in(records) if any(map(is_filled, column(records, key)))}
