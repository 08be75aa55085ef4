"""Values from JSON or from memory as batches of record dicts, and the sample of them from which a plan is made."""

from collections.abc import Iterator, Mapping
from itertools import compress, count, islice
from typing import Any, NamedTuple

from spaneval.model.arrays import Ints
from spaneval.model.block import Origin
from spaneval.model.errors import InputError, each_converted, quoted, shown
from spaneval.read.containers.record_fields import Holds, Record, RecordPlan, column, is_filled, is_record, plan_records
from spaneval.read.names import names_a_spans_document, plain
from spaneval.read.records import faults_on
from spaneval.read.request import Request

_SAMPLE_RECORDS = 1000
_MOST_LONE_SPANS = 10  # so many documents may well have one span each
_TELLING_RECORDS = 100  # that are added to the sample for a key that comes late
_MOST_SEARCHED = 100_000  # records, for the first with annotation
_FALSE_IF_EMPTY = frozenset((list, str, type(None)))


class Batch(NamedTuple):
    dicts: list[Record]
    lines: Ints


def as_dicts(values: list[Any], lines: Ints, origin: Origin) -> Batch:
    """A bare list is a record's spans or tags; a pair of a text and its spans is spaCy's training format."""
    with faults_on(lines, origin):
        return Batch(values if set(map(type, values)) <= {dict} else each_converted(_as_dict, values), lines)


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


def by_document(spans: list[Any], lines: Ints, request: Request, own_rows: bool = False) -> Batch | None:
    """Spans that each name their document, as a record for each document; None if they are one document's.

    A plain `id` is the span's own, unless it repeats or each span has a row of the file to itself (`own_rows`).
    """
    if not spans or not all(isinstance(span, Mapping) for span in spans) or is_record(spans[0]):
        return None
    given = request.settings.id[request.sides[0]]
    keys = [key for key in spans[0] if key == given or (given == "auto" and names_a_spans_document(key))]
    if not keys and given == "auto" and (key := next((key for key in spans[0] if plain(key) == "id"), None)):
        repeats = len({str(span.get(key)) for span in spans}) < len(spans)
        if own_rows and not repeats and len(spans) > _MOST_LONE_SPANS:
            raise request.refusal(
                f"each span has its own {quoted(key)}. If that is the id of its document, add "
                f"{request.advice('id', key, *request.sides)}; else name the key that is, with --id"
            )
        keys = [key] if own_rows or repeats else []
    documents: dict[str, Record] = {}
    firsts = []
    for row, span in enumerate(spans if keys else ()):
        ids = {key: span.get(key) for key in keys}
        if str(ids) not in documents:
            documents[str(ids)] = ids | {"spans": []}
            firsts.append(row)
        documents[str(ids)]["spans"].append(span)
    return Batch(list(documents.values()), lines[firsts]) if keys else None


def sampled(
    batches: Iterator[Batch], request: Request, most: int
) -> tuple[list[Record], list[RecordPlan], list[Batch]]:
    """A sample, its plans, and the batches that were read for it.

    While it shows no annotation to plan by, up to `most` batches are searched for records that fill another key,
    or that have inline tags.
    """
    held = [next(batches)]
    sample = held[0].dicts[:_SAMPLE_RECORDS]
    found = _planned(sample, request)
    while not _shows_annotation(sample, found):
        dicts = held[-1].dicts
        telling = [dicts[at] for at in rows_that_fill(dicts, set[Any]().union(*dicts) - filled_keys(sample))]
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
        any(map(_has_markup, sample) if plan.holds is Holds.MARKUP else map(is_filled, column(sample, plan.scored)))
        for plan in plans
    )


def _has_markup(record: Record) -> bool:
    return any(isinstance(value, str) and "</" in value for value in record.values())


def rows_that_fill(records: list[Record], keys: set[Any]) -> list[int]:
    """For each of the keys, the first few records that have a value under it."""
    rows: set[int] = set()
    for values in (column(records, key) for key in keys):
        if not _FALSE_IF_EMPTY.issuperset(map(type, values)) or any(values):
            rows.update(islice(compress(count(), map(is_filled, values)), _TELLING_RECORDS))
    return sorted(rows)


def filled_keys(records: list[Record]) -> set[Any]:
    return {key for key in set[Any]().union(*records) if any(map(is_filled, column(records, key)))}
