"""The spans that fell short in one result, named so that they can be found in another.

Two results cut the input and count their axes each in its own way. So a span is known here by its record, its place
there in gold's characters (or positions, if gold has no text), its length and its label.
"""

import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from spaneval.explain.listing import GroupedStretch
from spaneval.model.arrays import EMPTY, Array, Floats, Ints, changes, filled_entries, row_hashes
from spaneval.model.block import GOLD, PRED
from spaneval.scoring.vocabulary import items_of

_Placing = Callable[[Any], Any]  # from gold's positions to places that are the same in both results


class Shortfalls(NamedTuple):
    """An entry for each span."""

    record: Ints
    start: Ints
    length: Ints
    side: Ints
    label: Ints  # the same in both results
    own: Ints  # a checksum of its holes and its own text
    credit: Floats  # what it fell short by
    error: Ints  # the error that has it, among all of its result's
    member: Ints  # which of that error's spans on its side it is

    @classmethod
    def of(cls, stretches: list[GroupedStretch], labels: Ints, by_text: bool) -> "Shortfalls":
        """`labels` has a number for each of the result's."""
        parts, lead, errors = [cls(*[EMPTY] * len(cls._fields))], 0, 0
        for stretch in stretches:
            block = stretch.block(GOLD)
            place: _Placing = block.text.characters().offsets.take if block.text is not None and by_text else np.asarray
            begun = np.append(-lead, place(block.sentences))
            for side in (GOLD, PRED) if len(stretch) else ():
                parts.append(_of_side(stretch, side, labels, place, begun, errors))
            lead, errors = int(place(block.size) - begun[-1]), errors + len(stretch)
        return cls.joined(parts)

    @classmethod
    def joined(cls, parts: "list[Shortfalls]") -> "Shortfalls":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def taken(self, chosen: Array) -> "Shortfalls":
        return Shortfalls(*(column[chosen] for column in self))

    def beyond(self, other: "Shortfalls") -> "Shortfalls":
        """The spans that fell shorter here, with the difference as their credit."""
        ours, theirs, credit = self._identities(), other._identities(), self.credit.astype(float)
        _, here, there = np.intersect1d(ours, theirs, assume_unique=True, return_indices=True)
        credit[here] -= other.credit[there]
        return self._replace(credit=credit).taken(credit > 0)

    def _identities(self) -> Array:
        """A string that is not in the text may be predicted twice, so equal spans are numbered too."""
        hashes = row_hashes([self.record, self.start, self.length, self.side, self.label, self.own])
        order, index = hashes.argsort(kind="stable"), np.arange(len(hashes))
        hashes[order] += (index - np.maximum.accumulate(index * changes(hashes[order]))).astype(np.uint64)
        return hashes


def _of_side(stretch: GroupedStretch, side: int, labels: Ints, place: _Placing, begun: Ints, errors: int) -> Shortfalls:
    """A set's items, and strings that are not in the text, have no place. They are known by their text."""
    spans, members, (earned, worth) = stretch.spans(side), stretch.groups.members[side], stretch.side(side).credit
    are_items, owners = stretch.matched.task == "sets", members.owners()
    record, start, length = _placed(stretch, side, place, begun)
    placed = ((length > 0) | (side == GOLD)) & (not are_items)
    own = np.zeros(len(spans), np.int64)
    texts = enumerate(items_of(stretch.block(side), spans)) if are_items else filled_entries(spans.own_text)
    for span, value in (*texts, *filled_entries(spans.holes)):
        encoded = ascii(value).encode()
        own[span] ^= zlib.crc32(encoded) << 31 ^ zlib.adler32(encoded)
    found = Shortfalls(
        record,
        start * placed,
        length * placed,
        np.full(len(spans), side),
        labels[stretch.labels[spans.label]],
        own,
        (1 if worth is None else worth[members.spans]) - earned[members.spans].astype(float),
        errors + owners,
        np.arange(len(owners)) - members.offsets[owners],
    )
    counted = stretch.matched.counted
    return found if counted is None else found.taken(counted[spans.label])


def _placed(stretch: GroupedStretch, side: int, place: _Placing, begun: Ints) -> tuple[Ints, Ints, Ints]:
    """The record, start and length of a side's spans in errors."""
    spans, matched = stretch.spans(side), stretch.matched
    record = matched.sentences.searchsorted(spans.start, "right")
    if side == GOLD or matched.unmeasured is None:
        start, end = place(spans.first), place(spans.stop)
        return stretch.sentences_before + record, start - begun.take(record), end - start
    start, end, opening = (
        on_axis - matched.unmeasured.searchsorted(on_axis) for on_axis in (spans.start, spans.end, matched.sentences)
    )
    return stretch.sentences_before + record, start - np.append(begun[0], opening).take(record), end - start
