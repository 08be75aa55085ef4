"""Tags to spans, by one rule for every scheme.

A token continues the open span when its prefix is I or E, the previous prefix is B or I, the label is the
same and the sentence is the same. Any other token but O starts a span.

    B-X I-X O I-X E-X S-X B-Y I-X
    [-----]   [-----] [-] [-] [-]
"""

from typing import NamedTuple

import numpy as np

from spaneval.model.arrays import EMPTY, Bools, Floats, Ints, ranges, where
from spaneval.model.block import NO_TAG, Block
from spaneval.model.meanings import LEFT_OUT, SKIPPED
from spaneval.model.schemes import form_of
from spaneval.model.tags import TagTable

_ONE = np.array(1)  # numpy adds this to a short array in half the time of a Python 1


class Decoded(NamedTuple):
    """Spans in the block's positions, with the tag that opens each."""

    first: Ints
    stop: Ints
    name: Ints


_NO_SPANS = Decoded(EMPTY, EMPTY, EMPTY)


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
    if not len(inside):
        return _NO_SPANS
    names = tags[inside].astype(np.intp, copy=False)
    positions = inside if kept is None else kept[inside]
    table.check(names, block, positions)

    breaks = np.empty(len(inside) + 1, bool)  # before each of those tokens, and after the last
    np.not_equal((table.offers[names] + inside)[:-1], (table.seeks[names] + inside)[1:], out=breaks[1:-1])
    breaks[0] = breaks[-1] = True
    if len(sentences) and sentences[-1]:
        breaks[:-1] |= _marked(sentences, len(tags))[inside]
    edges = where(breaks)
    first = edges[:-1]
    return Decoded(positions[first], positions[edges[1:] - _ONE] + _ONE, names[first])


def forms_of(decoded: Decoded, block: Block, table: TagTable, kept: Ints | None = None) -> Ints:
    """The form of each span that `decode` found (see `schemes`)."""
    assert block.tags is not None
    (first, stop, name), sentences, size = decoded, block.sentences, block.size
    prefixes = table.prefix[name], table.prefix.take(block.tags[stop - 1])
    if kept is not None:
        first, stop, sentences = map(kept.searchsorted, (first, stop, sentences))
        size = len(kept)

    # touches[i]: a span of the same label and sentence ends where span i starts.
    touches, lane = np.zeros(len(first) + 1, bool), table.lane[name]
    np.logical_and(first[1:] == stop[:-1], lane[1:] == lane[:-1], out=touches[1:-1])
    touches[:-1] &= ~_marked(sentences, size)[first]
    if block.tag_before != NO_TAG and 0 in first[:1]:
        touches[0] = table.lane[block.tag_before] == lane[0]
    if block.tag_after != NO_TAG and size in stop[-1:]:
        touches[-1] = table.lane[block.tag_after] == lane[-1]
    return form_of(*prefixes, touches[:-1], touches[1:])


def _marked(positions: Ints, size: int) -> Bools:
    marks = np.zeros(size + 1, bool)
    marks[positions] = True
    return marks


def cuts_no_span(tags: Ints, table: TagTable, positions: Ints) -> Bools:
    """Whether no span can cross each of these positions, none of which is at either end."""
    before, after = tags[positions - 1], tags[positions]
    crossed = table.offers[before] == table.seeks[after] + 1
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
