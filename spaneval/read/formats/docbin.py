"""spaCy's DocBin: a file of Docs, which only spaCy can read."""

import zlib
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

from spaneval.model.block import Form
from spaneval.read.containers.by_column import Record
from spaneval.read.containers.dict_batches import Values
from spaneval.read.containers.frames import BATCH_ROWS, NumberedRows
from spaneval.read.containers.record_lists import record_candidates
from spaneval.read.formats.annotation_tools import INCOMPLETE
from spaneval.read.objects.libraries import spacy_spans
from spaneval.read.request import Candidate, Request
from spaneval.read.stream import InputFile


def candidates(file: InputFile, request: Request, named: bool) -> Iterator[Candidate]:
    try:
        from spacy.tokens import DocBin
        from spacy.vocab import Vocab
    except ImportError:
        raise request.refusal("reading a .spacy file needs spaCy: pip install spacy") from None
    with file.refusing_failures():
        content = file.binary.read()
    try:
        docs = DocBin().from_bytes(content).get_docs(Vocab())
    except (ValueError, KeyError, TypeError, zlib.error) as error:
        raise request.refusal("cannot read this as a DocBin of spaCy 3") from error

    def batches() -> Iterator[Values]:
        first = 1
        while records := [_record(doc, request) for doc in islice(docs, BATCH_ROWS // 4)]:
            yield Values(records, np.arange(first, first := first + len(records)))
        if first == 1:
            raise request.refusal("this DocBin has no Docs")

    form = Form("spacy", "spaCy DocBin", ("format", "column"))
    return record_candidates(batches(), NumberedRows(file.origin.name, is_file=True, noun="Doc"), request, form)


def _record(doc: Any, request: Request) -> Record:
    if request.settings.task == "words":
        return {"tokens": [token.text for token in doc]}
    groups = {name: spacy_spans(group) for name, group in doc.spans.items()}
    reads_entities = request.option("column") in ("auto", "ents") and (doc.has_annotation("ENT_IOB") or not groups)
    if not reads_entities:
        return {"text": doc.text, "spans": groups}
    incomplete = len(doc) > 0 and not doc.has_annotation("ENT_IOB", require_complete=True)
    return {"text": doc.text, "ents": spacy_spans(doc.ents), INCOMPLETE: incomplete}
