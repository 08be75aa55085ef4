"""Tags to spans, by one rule for every scheme.

A token continues the open span when its prefix is I or E, the previous prefix is B or I, the label is the
same and the sentence is the same. Any other token but O starts a span.

    B-X I-X O I-X E-X S-X B-Y I-X
    [-----]   [-----] [-] [-] [-]
"""

from typing import NamedTuple

import numpy as np

from spaneval.core.arrays import Bools, Ints, where
from spaneval.core.block import NO_TAG, Block
from spaneval.core.meanings import LEFT_OUT, SKIPPED
from spaneval.core.schemes import form_of
from spaneval.core.tags import TagTable


class Decoded(NamedTuple):
    """Spans in the block's positions, with the tag that opens each and its form (see `schemes`)."""

    first: Ints
    stop: Ints
    name: Ints
    form: Ints


def _continues(earlier: Ints, later: Ints) -> Bools:
    return np.asarray(earlier & (later >> 1), bool)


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
    prefix, family = table.prefix.take(names), table.family.take(names)

    # touches[i]: a token of the same label and sentence stands just before token i.
    starts_sentence = np.zeros(len(tags) + 1, bool)
    starts_sentence[sentences] = True
    touches = np.zeros(len(inside) + 1, bool)
    adjacent = (inside[1:] - inside[:-1] == 1) & (family[1:] == family[:-1])
    np.greater(adjacent, starts_sentence.take(inside[1:]), out=touches[1:-1])
    breaks = ~touches
    breaks[1:-1] |= ~_continues(prefix[:-1], prefix[1:])
    if len(inside):
        if block.tag_before != NO_TAG and inside[0] == 0:
            touches[0] = table.family[block.tag_before] == family[0]
        if block.tag_after != NO_TAG and inside[-1] == len(tags) - 1:
            touches[-1] = table.family[block.tag_after] == family[-1]

    edges = where(breaks)
    first, last = edges[:-1], edges[1:] - 1
    touched = touches.take(edges)
    form = form_of(prefix.take(first), prefix.take(last), touched[:-1], touched[1:])
    return Decoded(positions.take(first), positions.take(last) + 1, names.take(first), form)


def cuts_no_span(tags: Ints, table: TagTable, positions: Ints) -> Bools:
    """Whether no span can cross each of these positions, none of which is at either end."""
    before, after = tags[positions - 1], tags[positions]
    crossed = (table.family[before] == table.family[after]) & (_continues(table.prefix[before], table.prefix[after]))
    safe: Bools = ~crossed & (table.label[before] != SKIPPED) & (table.label[after] != SKIPPED)
    return safe
