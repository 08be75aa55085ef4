"""What is resampled: each system's counts in each of gold's documents, sentences, items or runs.

A unit has two numbers, `hit` and `size`: the credit that its spans earned and what they are worth, each summed
over both sides. Pooled F1 is `sum(hit) / sum(size)`. A span belongs to the unit in which it starts, and takes
its own credit along, so F1 stays within 0 and 1 in any resample, even where a matched pair straddles two units.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from spaneval.explain.ledger import Ledger
from spaneval.model.arrays import EMPTY, Floats, Ints, where
from spaneval.model.block import GOLD
from spaneval.scoring.by_record import credit_by_unit
from spaneval.scoring.matched import Matched
from spaneval.scoring.tally import Tally

# Sentences that are too few to resample are cut into runs of about this length, if they are long.
_RUN_TOKENS, _RUN_CHARACTERS = 30, 120
_FEWEST_RUNS = 4


class Units(NamedTuple):
    name: str  # document, sentence, record, set, item or run
    counts: Floats  # indexed by system, then hit or size, then unit


def units_of(ledgers: Sequence[Ledger], sentence: str, unseen: bool = False) -> Units:
    """The ledgers share their gold, whose sentences go by the name `sentence`.

    With `unseen`, only gold's spans that are not in the vocabulary count, so the pooled ratio is their recall.
    """

    def units(name: str, by_system: Iterator[Floats]) -> Units:
        return Units(name, np.array([_hits_and_sizes(counts, unseen) for counts in by_system], float))

    if (few := ledgers[0].stretches) is not None:
        ends = _run_ends(few)
        if len(ends) >= max(2 * sum(len(stretch.sentences) for stretch in few), _FEWEST_RUNS):
            return units("run", (_by_run(ledger.stretches or [], ends) for ledger in ledgers))
    documents = np.unique(np.concatenate([ledger.document_starts for ledger in ledgers]))
    if len(documents):
        return units("document", (np.add.reduceat(ledger.rows.counts, documents, 1, float) for ledger in ledgers))
    return units(sentence, (ledger.rows.counts for ledger in ledgers))


def _hits_and_sizes(counts: Floats, unseen: bool) -> list[Floats]:
    """Where gold is empty, there is one empty unit."""
    gold, tp, fp, earned, *of_unseen = counts if counts.size else np.zeros((len(counts), 1))
    return of_unseen[::-1] if unseen else [tp + earned, gold + fp + earned]


def _by_run(stretches: list[Matched], ends: Ints) -> Floats:
    parts = [credit_by_unit(*own) for own in zip(stretches, _run_starts(stretches, ends), strict=True)]
    starts_run = np.concatenate([np.arange(part.shape[1]) > 0 for part in parts])
    return np.add.reduceat(np.hstack(parts), where(starts_run), axis=1)


def _run_ends(stretches: list[Matched]) -> Ints:
    """Where long sentences are cut into runs: the gold spans, counted through the input, after which one ends.

    Only gold's own spans and text decide, so every system gets the same runs.
    """
    ends, spans_before, lead = [EMPTY], 0, 0
    for stretch in stretches:
        block, spans = stretch.gold.block, stretch.gold.spans
        running = block.text is not None and block.text.running
        offsets = block.text.characters().offsets if block.text and running else None
        stop, size = (spans.stop, block.size) if offsets is None else (offsets[spans.stop], int(offsets[-1]))
        reach = np.maximum.accumulate(spans.end)
        free = where(reach <= np.append(spans.start[1:], reach[-1:]))  # no later span reaches back over the cut
        marks = (lead + np.maximum.accumulate(stop)[free]) // (_RUN_TOKENS if block.spans is None else _RUN_CHARACTERS)
        ends.append(np.column_stack([spans_before + free, marks]).ravel())
        spans_before, lead = spans_before + len(spans), lead + size
    free, marks = np.concatenate(ends).reshape(-1, 2).T
    cuts: Ints = free[:-1][(np.diff(marks, prepend=0) > 0)[:-1]]
    return cuts


def _run_starts(stretches: list[Matched], ends: Ints) -> Iterator[Ints]:
    """For each stretch, the places on its axis at which a run starts."""
    before = 0
    for number, stretch in enumerate(stretches):
        spans = stretch.gold.spans
        own = ends[slice(*ends.searchsorted([before, before + len(spans)]))] - before
        starts = np.maximum.accumulate(spans.end)[own]
        yield starts if number else np.append(0, starts)
        before += len(spans)


def sentence_name(tally: Tally) -> str:
    """What users call one of gold's sentences."""
    reading = tally.readings[GOLD]
    if tally.task == "sets":
        return "set"
    if reading.tokens is None:
        return "record"
    return "item" if tally.task == "labels" and reading.tokens == reading.sentences else "sentence"
