"""What brat and PubTator share: documents whose spans stand on lines of their own."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from spaneval.core.block import Origin, Source
from spaneval.readers.numbering import flattened
from spaneval.readers.records.batch import ITEM_BULK, Marks, Numbering, Records
from spaneval.readers.records.gathering import gathered, uncollected
from spaneval.readers.records.sides import record_source
from spaneval.readers.records.span_columns import SpanReader
from spaneval.readers.request import FILE_OPTIONS, Request


@dataclass(slots=True)
class Document:
    name: str | None
    line: int
    text: str | None
    spans: list[dict[str, Any]] = field(default_factory=list)
    span_lines: list[int] = field(default_factory=list)

    def bulk(self) -> int:
        return len(self.text or "") + ITEM_BULK * (len(self.spans) + 1)


def document_source(documents: Iterator[Document], origin: Origin, request: Request, description: str) -> Source:
    """There must be at least one document."""
    reader = SpanReader(origin, Numbering())
    side = request.sides[0]
    return record_source(
        uncollected(_records(batch, reader) for batch in gathered(documents, Document.bulk)),
        side,
        Marks.CHARACTERS,
        reader.numbering,
        description=description,
        options=(*FILE_OPTIONS, "offsets"),
        offsets=request.settings.offsets[side],
        documents=True,
    )


def _records(batch: list[Document], reader: SpanReader) -> Records:
    lines = np.array([document.line for document in batch])
    span_lines = np.array(flattened([document.span_lines for document in batch]), np.intp)
    records = reader.records([document.spans for document in batch], lines, span_lines)
    records.texts = [document.text for document in batch]
    records.ids = None if batch[0].name is None else [document.name for document in batch]
    return records
