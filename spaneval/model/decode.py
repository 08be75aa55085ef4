"""Tags to spans, by one rule for every scheme.

A token continues the open span when its prefix is I or E, the previous prefix is B or I, the label is the
same and the sentence is the same. Any other token but O starts a span.

    B-X I-X O I-X E-X S-X B-Y I-X
    [-----]   [-----] [-] [-] [-]
"""

from typing import NamedTuple

import numpy as np

from spaneval.model.arrays import Bools, Floats, Ints, ranges, where
from spaneval.model.block import NO_TAG, Block
from spaneval.model.meanings import LEFT_OUT, SKIPPED
from spaneval.model.schemes import form_of
from spaneval.model.tags import TagTable


class Decoded(NamedTuple):
    """Spans in the block's positions, with the tag that opens each and its form (see `schemes`)."""

    first: Ints
    stop: Ints
    name: Ints
    form: Ints


def decode(block: Block, table: TagTable, kept: Ints | None = None) -> Decoded:
    """The spans of a block's tags. With `kept`, the other positions are passed over as if absent."""
    assert block.tags is not None
    tags, sentences = block.tags, block.sentences
    if kept is not None:
        tags, sentences = tags[kept], kept.searchsorted(sentences)

    # Most tags are O, so everything below works on the others alone.
    outside = table.outside
    inside = where(tags != outside[0]) if outside else np.arange(len(tags))
    if len(outside) > 1:
        inside = inside[table.label.take(tags.take(inside)) != LEFT_OUT]
    names = tags.take(inside).astype(np.intp, copy=False)
    positions = inside if kept is None else kept[inside]
    table.check(names, block, positions)

    # touches[i]: a token of the same label and sentence stands just before token i.
    touches = np.zeros(len(inside) + 1, bool)
    places = table.lane.take(names) + inside
    starts_sentence = np.zeros(len(tags) + 1, bool)
    starts_sentence[sentences] = True
    np.greater(places[1:] - places[:-1] == 1, starts_sentence[inside[1:]], out=touches[1:-1])  # and not
    continues = touches.copy()
    continues[:-1] &= table.continues.take(names)
    continues[1:] &= table.goes_on.take(names)
    if block.tag_before != NO_TAG and 0 in inside[:1]:
        touches[0] = table.lane[block.tag_before] == table.lane[names[0]]
    if block.tag_after != NO_TAG and len(tags) - 1 in inside[-1:]:
        touches[-1] = table.lane[block.tag_after] == table.lane[names[-1]]

    edges = where(~continues)
    first, last = edges[:-1], edges[1:] - 1
    opening, touched = names[first], touches[edges]
    form = form_of(table.prefix[opening], table.prefix[names[last]], touched[:-1], touched[1:])
    return Decoded(positions[first], positions[last] + 1, opening, form)


def cuts_no_span(tags: Ints, table: TagTable, positions: Ints) -> Bools:
    """Whether no span can cross each of these positions, none of which is at either end."""
    before, after = tags[positions - 1], tags[positions]
    crossed = (table.lane[before] == table.lane[after]) & table.goes_on[before] & table.continues[after]
    safe: Bools = ~crossed & (table.label[before] != SKIPPED) & (table.label[after] != SKIPPED)
    return safe


def mean_scores(scores: Floats, first: Ints, stop: Ints, kept: Ints | None) -> Floats:
    """A span's confidence is the mean of its tags'."""
    if kept is not None:
        scores, first, stop = scores[kept], kept.searchsorted(first), kept.searchsorted(stop)
    lengths = stop - first
    leading = scores[first]  # summing differences from one score keeps equal scores exact
    spread = scores[ranges(first, stop)] - np.repeat(leading, lengths)
    means: Floats = leading + np.bincount(np.repeat(np.arange(len(first)), lengths), spread, len(first)) / lengths
    return means
