"""What is resampled: each system's counts in each of gold's documents, sentences or items.

A unit has two numbers, `hit` and `size`: the credit that its spans earned and what they are worth, each summed
over both sides. Pooled F1 is `sum(hit) / sum(size)`. A span belongs to the unit in which it starts, and takes
its own credit along, so F1 stays within 0 and 1 in any resample, even where a matched pair straddles two units.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spaneval.analysis.trail import numbered
from spaneval.core.arrays import EMPTY, Array, Floats, Ints
from spaneval.core.block import GOLD
from spaneval.core.matched import Matched, Side
from spaneval.core.tally import Tally

# Sentences of a document are not independent, but it takes this many units for resampling to work.
ENOUGH_UNITS = 20


class Units(NamedTuple):
    name: str  # document, sentence, record, set or item
    counts: Floats  # indexed by system, then hit or size, then unit


def units_of(tallies: Sequence[Tally]) -> Units:
    """The tallies share their gold and have kept their trails."""
    counts = np.array([_sentence_counts(tally) for tally in tallies])
    documents = np.unique(np.concatenate([_document_starts(tally) for tally in tallies]))
    if len(documents):
        return Units("document", np.add.reduceat(counts, documents, axis=2))
    return Units(sentence_name(tallies[0]), counts)


def _sentence_counts(tally: Tally) -> Floats:
    """A row of hits and a row of sizes, with a column for each of gold's sentences. A lone item is a sentence."""
    counts = np.zeros((2, 1 + max(tally.readings[GOLD].sentences, 1)))
    for before, stretch in numbered(tally):
        slots = len(stretch.sentences) + 1  # the first is for a sentence that an earlier stretch began
        for side in (stretch.gold, stretch.pred):
            start, *values = _headline_spans(tally, stretch, side)
            slot = stretch.sentences.searchsorted(start, "right")
            for row, weights in zip(counts, values, strict=True):
                row[before : before + slots] += np.bincount(slot, weights, slots)
    counts[:, 1] += counts[:, 0]  # what is predicted before gold's text begins
    return counts[:, 1:]


def _headline_spans(tally: Tally, stretch: Matched, side: Side) -> tuple[Ints, Array, Array | None]:
    """The start, credit and worth of the spans that count towards the headline."""
    start, (earned, worth), positive = side.spans.start, side.credit, tally.settings.positive
    if positive is None:
        return start, earned, worth
    key = str if tally.spellings is None else str.casefold
    chosen = np.array([key(label) == key(positive) for label in stretch.labels], bool).take(side.spans.label)
    return start[chosen], earned[chosen], None if worth is None else worth[chosen]


def _document_starts(tally: Tally) -> Ints:
    """The sentences that open a document, or none if gold marks too few."""
    marked, inputs = [EMPTY], []
    for before, stretch in numbered(tally):
        block = stretch.gold.block
        marked.append(before + block.sentences.searchsorted(block.documents))
        if not block.sentences_before:  # in a pooled result, no document runs on into the next input
            inputs.append(before)
    starts = np.concatenate(marked)
    if len(starts) < ENOUGH_UNITS:
        return EMPTY
    starts = np.append(starts, inputs)
    return starts[starts < tally.readings[GOLD].sentences]


def sentence_name(tally: Tally) -> str:
    """What users call one of gold's sentences."""
    reading = tally.readings[GOLD]
    if tally.task == "sets":
        return "set"
    if reading.tokens is None:
        return "record"
    return "item" if tally.task == "labels" and reading.tokens == reading.sentences else "sentence"
