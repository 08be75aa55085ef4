"""Tags that are decoded as they are read: a pipeline's word pieces, and the tokens that a language model lists."""

from dataclasses import replace

import numpy as np

from spaneval.model.arrays import Ints, changes, where
from spaneval.model.block import Block, Origin
from spaneval.model.decode import decode, mean_scores
from spaneval.model.errors import Fault, shown
from spaneval.model.schemes import parse_tag
from spaneval.model.settings import Settings
from spaneval.model.spans import Spans
from spaneval.model.tags import finished_table
from spaneval.read.objects.numbering import Numbering, flattened
from spaneval.read.objects.sequences import sentence_offsets


def joined_pieces(pieces: Spans, tags: list[str], indices: Ints | None, records: Ints) -> tuple[Ints, Spans, list[str]]:
    """Each span's first piece, the spans and their labels. The pieces' tags are decoded as any others."""
    numbering = Numbering()
    numbers = numbering.numbers(tags)
    for number, tag in enumerate(numbering.names):
        if parse_tag(tag) is None:
            problem = f"{shown(tag)} is not a tag like B-PER; give the pipeline an aggregation_strategy"
            raise Fault(int(np.argmax(numbers == number)), problem)
    table = finished_table(tuple(numbering.names), Settings())
    if indices is None:  # no piece fits in a gap of one character, which is a space
        after_gap = np.append(True, pieces.start[1:] > pieces.end[:-1] + 1)
    else:
        after_gap = changes(indices - np.arange(len(indices)))
    runs = where(changes(records) | after_gap)  # the pieces between are O
    first, stop, name = decode(Block(Origin(""), len(tags), runs, tags=numbers), table, None)
    wide = pieces.start[first] < pieces.end[stop - 1]  # a piece that stands for a space has no width
    first, stop, name = first[wide], stop[wide], name[wide]
    spans = Spans(pieces.start[first], pieces.end[stop - 1], name)
    if pieces.score is not None:
        spans.score = mean_scores(pieces.score, first, stop, None)
    return first, spans, [table.spellings[number] for number in name.tolist()]


def runs_of_tags(lists: list[list[str]]) -> list[list[tuple[int, int, str]]]:
    """Each list's spans by token. A tag may have a prefix or be a bare label, each run of which is a span."""
    runs: list[list[tuple[int, int, str]]] = [[] for _ in lists]
    if lists:
        numbering, bounds = Numbering(), sentence_offsets(lists)
        numbers = numbering.numbers(flattened(lists))
        table = finished_table(tuple(numbering.names), replace(Settings(), scheme=("io", "io"), stacked_tags=False))
        first, stop, name = decode(Block(Origin(""), len(numbers), bounds[:-1], tags=numbers), table)
        owners = bounds.searchsorted(first, "right") - 1
        columns = owners, first - bounds[owners], stop - bounds[owners], name
        for owner, start, end, tag in zip(*(column.tolist() for column in columns), strict=True):
            runs[owner].append((start, end, table.spellings[tag]))
    return runs
