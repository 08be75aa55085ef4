"""A Hugging Face pipeline's output with no aggregation: a tag for each word piece that is not O."""

import numpy as np

from spaneval.core.arrays import Ints, changes, where
from spaneval.core.block import PRED, Block, Origin
from spaneval.core.decode import decode
from spaneval.core.errors import Fault
from spaneval.core.labels import Labels
from spaneval.core.schemes import parse_tag
from spaneval.core.settings import Settings
from spaneval.core.spans import Spans
from spaneval.core.tags import TagTable
from spaneval.count.confidence import mean_scores
from spaneval.readers.records.batch import Numbering, shown


def joined_pieces(pieces: Spans, tags: list[str], indices: Ints, records: Ints) -> tuple[Ints, Spans, list[str]]:
    """Each span's first piece, the spans and their labels, as aggregation_strategy="simple" would group them."""
    numbering, origin, settings = Numbering(), Origin(""), Settings()
    numbers = numbering.numbers(tags)
    for number, tag in enumerate(numbering.names):
        if parse_tag(tag) is None:
            problem = f"{shown(tag)} is not a tag like B-PER; give the pipeline an aggregation_strategy"
            raise Fault(int(np.argmax(numbers == number)), problem)
    table = TagTable(numbering.names, PRED, Labels(settings, "spans", fold_case=False), settings, prefixed=True)
    table.update()
    runs = where(changes(records) | changes(indices - np.arange(len(indices))))  # the pieces between are O
    first, stop, name, _ = decode(Block(origin, len(tags), runs, tags=numbers), table, None)
    spans = Spans(pieces.start[first], pieces.end[stop - 1], name)
    if pieces.score is not None:
        spans.score = mean_scores(pieces.score, first, stop, None)
    return first, spans, [table.spellings[number] for number in name.tolist()]
