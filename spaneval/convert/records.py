"""JSON Lines: a record for each sentence of tags, or for each text with spans."""

from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import orjson

from spaneval.analysis.alone import Alone, Stretch
from spaneval.convert.tagging import Tagger
from spaneval.convert.weave import strings
from spaneval.core.arrays import Ints, offsets_of
from spaneval.core.block import Source
from spaneval.core.text import as_string
from spaneval.readers.records.batch import Cursor, Marks, Records, RecordSource

Record = dict[str, Any]


def ids_of(source: Source, tagged: bool) -> deque[Any]:
    """A queue that fills with the ids of the records as they are read, where each gives one record of output."""
    ids: deque[Any] = deque()
    if not isinstance(source, RecordSource) or not source.has_ids:
        return ids
    running = source.marks is Marks.CHARACTERS
    if running and tagged:  # its lines become sentences
        return ids

    def noting(batches: Cursor) -> Iterator[Records]:
        for batch in batches:
            filled = [True] * len(batch) if running else batch.tokens or batch.tags or []
            rows = zip(batch.ids or (), filled, batch.left_out(), strict=True)
            ids.extend(id_ for id_, tokens, rejected in rows if tokens and not rejected)
            yield batch

    source.records = Cursor(noting(source.records))
    return ids


def tag_records(tagger: Tagger, ids: deque[Any]) -> Iterator[bytes]:
    unfinished: list[Record] = []  # the last sentence may go on in the next block
    for block, tags in tagger:
        columns = {} if block.text is None else {"tokens": strings(block.text)}
        columns["tags"] = np.array(tagger.names, object).take(tags).tolist()
        bounds = [*block.sentences.tolist(), block.size]
        for record in unfinished:
            for key, column in columns.items():
                record[key] += column[: bounds[0]]
        begun = [{key: column[start:end] for key, column in columns.items()} for start, end in pairwise(bounds)]
        records = unfinished + begun
        yield _lines(records[:-1], ids)
        unfinished = records[-1:]
    yield _lines(unfinished, ids)


def span_records(alone: Alone, ids: deque[Any]) -> Iterator[bytes]:
    """Offsets count the text's characters or, where a record has tokens instead, those."""
    for stretch in alone:
        block, spans = stretch
        bounds = np.append(block.sentences, block.size)
        offsets = None
        records: list[Record]
        if block.text is None:
            records = [{} for _ in block.sentences]
        elif block.text.running:
            offsets = offsets_of(block.text.ends - block.text.starts)
            text = as_string(block.text.packed())
            records = [
                {"text": text[start:end].removesuffix("\n")} for start, end in pairwise(offsets[bounds].tolist())
            ]
        else:
            tokens = strings(block.text)
            records = [{"tokens": tokens[start:end]} for start, end in pairwise(bounds.tolist())]
        listed = _span_dicts(stretch, offsets, alone.labels.names)
        firsts = np.append(spans.start.searchsorted(block.sentences), len(spans)).tolist()
        for record, (first, stop) in zip(records, pairwise(firsts), strict=True):
            record["spans"] = listed[first:stop]
        yield _lines(records, ids)


def _span_dicts(stretch: Stretch, offsets: Ints | None, labels: list[str]) -> list[Record]:
    block, spans = stretch

    def placed(positions: Ints) -> Ints:
        return positions if offsets is None else offsets[positions]

    bases = placed(block.sentences[block.sentences.searchsorted(spans.start, "right") - 1])
    rows = zip((placed(spans.start) - bases).tolist(), (placed(spans.end) - bases).tolist(), spans.label, strict=True)
    listed: list[Record] = [{"start": start, "end": end, "label": labels[label]} for start, end, label in rows]
    for span in () if spans.shape is None else np.flatnonzero(spans.shape.astype(bool)):
        assert spans.shape is not None
        holes = placed(np.ravel(spans.shape[span]) + spans.start[span]) - bases[span]
        edges = np.array([listed[span].pop("start"), *holes, listed[span].pop("end")])
        listed[span] = {"fragments": edges.reshape(-1, 2).tolist()} | listed[span]
    for one, score in zip(listed, () if spans.score is None else spans.score.tolist(), strict=False):
        if score == score:
            one["score"] = score
    return listed


def _lines(records: list[Record], ids: deque[Any]) -> bytes:
    if ids:
        records = [{"id": ids.popleft()} | record for record in records]
    return b"".join([orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records])
