"""Spans from memory: tuples, dicts and other objects, record dicts, and spaCy Docs."""

from collections.abc import Iterator, Mapping, Sequence, Set
from itertools import chain
from numbers import Real
from typing import Any

import numpy as np

from spaneval.core.block import GOLD, PRED, SIDES, Origin, Source
from spaneval.core.errors import InputError, counted, listed, quoted
from spaneval.core.settings import Settings
from spaneval.readers import objects
from spaneval.readers.numbering import flattened
from spaneval.readers.records.batch import Marks, Numbering, Records, RecordSource
from spaneval.readers.records.dicts import DictReader, as_dicts
from spaneval.readers.records.record_keys import is_record
from spaneval.readers.records.sides import pair, record_source
from spaneval.readers.records.span_columns import SpanReader
from spaneval.readers.records.span_keys import ATTRIBUTES

_PLAIN = {list, tuple, dict}
_DOCUMENT_SIZE = 16  # a document counts as this many positions of a block


class Documents(Origin):
    """A side in memory, whose line numbers are those of its documents."""

    def place(self, line: int) -> str:
        return f"{self.name}, document {line}"


_ORIGINS = Documents(SIDES[GOLD]), Documents(SIDES[PRED])


def span_sources(
    gold: Any, pred: Any, texts: Any, settings: Settings, spans_key: str | None = None
) -> tuple[Source, Source]:
    sides = [_documents(value, name) for value, name in zip((gold, pred), SIDES, strict=True)]
    given = None if texts is None else _texts(texts)
    if spans_key is not None and not any(_is_doc(own[0]) for own in sides):
        raise InputError("spans_key names a span group of spaCy Docs, and neither side is one; drop it")
    gold_source, pred_source = (
        _source(documents, side, given, settings, spans_key) for side, documents in enumerate(sides)
    )
    counts = [len(documents) for documents in sides]
    if given is not None and len(given) != counts[GOLD]:
        raise InputError(f"there are {counted(len(given), 'text')} for gold's {counted(counts[GOLD], 'document')}")
    if counts[GOLD] != counts[PRED] and not (settings.allow_missing or (gold_source.has_ids and pred_source.has_ids)):
        raise InputError(
            f"gold has {counted(counts[GOLD], 'document')} and the prediction has {counts[PRED]:,}. They pair by "
            "order, so give a document with no spans an empty list"
        )
    pair(gold_source, pred_source, settings)
    return gold_source, pred_source


def _texts(texts: Any) -> Sequence[str]:
    given = [texts] if isinstance(texts, str) else objects.as_sequence(texts, "texts", "a string or a list of strings")
    if set(map(type, given)) - {str}:
        for number, text in enumerate(given, 1):
            if not isinstance(text, str):
                raise InputError(f"expected a string, not {quoted(text)}", f"texts, document {number}")
    return given


def _is_doc(value: Any) -> bool:
    return hasattr(value, "ents") and hasattr(value, "spans")


def _is_group(value: Any) -> bool:
    """spaCy's SpanGroup. Its Span has a `doc` too."""
    return hasattr(value, "doc") and not hasattr(value, "start_char")


def _documents(value: Any, side: str) -> Sequence[Any]:
    """One document or a sequence of them, as the latter."""
    if _is_doc(value) or _is_group(value) or (isinstance(value, Mapping) and is_record(value)):
        return [value]
    if hasattr(value, "start_char"):
        raise InputError("expected a Doc or a list of spans, not one Span; for its entities, pass its .ents", side)
    items = _in_order(value, side, "a list of spans, or a list of such lists")
    if not items or not _is_document(items[0]):
        return [items]
    if isinstance(value, Set):
        raise InputError("documents pair by order, and a set has none; give a list", side)
    return items


def _in_order(value: Any, place: str, wanted: str) -> Sequence[Any]:
    return list(value) if isinstance(value, Set) else objects.as_sequence(value, place, wanted)


def _is_document(item: Any) -> bool:
    """As against a span, which opens with a number, a string, or its fragments and then a label."""
    if isinstance(item, Mapping):
        return is_record(item) and any(isinstance(own, list | tuple | Mapping) for own in item.values())
    if isinstance(item, np.ndarray):
        return item.ndim > 1 or not item.size or item.dtype == object
    if not isinstance(item, list | tuple):
        return _is_doc(item) or (np.iterable(item) and not isinstance(item, str) and not hasattr(item, "start_char"))
    return _is_text_and_spans(item) or not any(isinstance(part, str | Real) for part in item[:2])


def _source(
    documents: Sequence[Any], side: int, texts: Sequence[str] | None, settings: Settings, spans_key: str | None
) -> RecordSource:
    origin, first, size = _ORIGINS[side], documents[0], max(objects.BLOCK_SIZE // _DOCUMENT_SIZE, 1)
    parts = (
        (list(documents[start : start + size]), np.arange(start + 1, min(start + size, len(documents)) + 1))
        for start in range(0, len(documents), size)
    )
    if isinstance(first, Mapping) or (isinstance(first, tuple | list) and _is_text_and_spans(first)):
        dicts = ((as_dicts(part, lines, origin), lines) for part, lines in parts)
        head = next(dicts)
        reader = DictReader(head[0], origin, 1, side, settings, scores=True)
        marks, numbering = reader.marks, reader.numbering
        batches = (reader.read(*batch) for batch in chain([head], dicts))
    else:
        marks, numbering = Marks.CHARACTERS, Numbering()
        batches = (_records(part, lines, SpanReader(origin, numbering), spans_key) for part, lines in parts)
    counts_units = marks is Marks.CHARACTERS and not _is_doc(first)
    return record_source(
        batches if texts is None else _with_texts(batches, texts),
        side,
        marks,
        numbering,
        options=("offsets",) * counts_units + ("column", "token_column") * isinstance(first, Mapping),
        offsets=settings.offsets[side] if counts_units else "chars",
    )


def _is_text_and_spans(document: Sequence[Any]) -> bool:
    """spaCy's training format."""
    return len(document) == 2 and isinstance(document[0], str) and isinstance(document[1], Mapping)


def _with_texts(batches: Iterator[Records], texts: Sequence[str]) -> Iterator[Records]:
    """A document that has a text of its own keeps it."""
    for records in batches:
        start = int(records.lines[0]) - 1
        given: list[Any] = list(texts[start : start + len(records)])
        given += [None] * (len(records) - len(given))
        own = records.texts
        records.texts = given if own is None else [a if a is not None else b for a, b in zip(own, given, strict=True)]
        yield records


def _records(documents: list[Any], lines: Any, reader: SpanReader, spans_key: str | None) -> Records:
    if set(map(type, documents)) <= {list, tuple} and set(map(type, flattened(documents))) <= _PLAIN:
        return reader.records(documents, lines)
    places = map(reader.origin.place, lines.tolist())
    unpacked = [_unpacked(document, place, spans_key) for document, place in zip(documents, places, strict=True)]
    records = reader.records([spans for spans, _ in unpacked], lines)
    records.texts = [text for _, text in unpacked]
    return records


def _unpacked(document: Any, place: str, spans_key: str | None) -> tuple[list[Any], str | None]:
    """A document's spans as tuples or dicts, and its text if it knows it."""
    if _is_doc(document):
        if spans_key is not None and spans_key not in document.spans:
            groups = listed(map(quoted, document.spans)) or "none"
            raise InputError(f"this Doc has no span group {quoted(spans_key)}; it has {groups}", place)
        if spans_key is None and not document.has_annotation("ENT_IOB") and any(map(len, document.spans.values())):
            groups = listed(map(quoted, document.spans))
            raise InputError(f"this Doc has no entities set, but the span groups {groups}; pass spans_key", place)
        return _of_spacy(document.ents if spans_key is None else document.spans[spans_key]), document.text
    if _is_group(document):
        return _of_spacy(document), document.doc.text
    spans = _in_order(document, place, "a list of spans")
    text = spans[0].doc.text if spans and hasattr(spans[0], "label_") and hasattr(spans[0], "doc") else None
    return list(map(_plain, spans)), text


def _of_spacy(spans: Any) -> list[Any]:
    """spaCy's span categoriser keeps its confidence beside the group."""
    scores = getattr(spans, "attrs", {}).get("scores")
    plain = list(map(_plain, spans))
    if scores is None or len(scores) != len(plain):
        return plain
    return [(*span, score) for span, score in zip(plain, map(float, scores), strict=True)]


def _plain(span: Any) -> Any:
    if hasattr(span, "label_"):
        return span.start_char, span.end_char, span.label_
    if hasattr(span, "_asdict"):  # a named tuple
        return span._asdict() if {"start", "end"} <= set(span._fields) else tuple(span)
    if isinstance(span, Mapping | list | tuple | str):
        return span
    if isinstance(span, np.ndarray):
        return span.tolist()
    return {name: getattr(span, name) for name in ATTRIBUTES if hasattr(span, name)} or span
