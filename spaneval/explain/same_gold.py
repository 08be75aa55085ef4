"""Whether results were scored on the same gold: the same text, sentences, spans and labels.

Where stretches are cut, and what the axis counts, depend on the prediction. So everything here is measured
within gold's own sentences: in characters other than whitespace if every result has the text, else in positions.
"""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from spaneval.model.arrays import Array, Ints, filled_entries, row_hashes
from spaneval.model.block import GOLD
from spaneval.model.errors import InputError, counted
from spaneval.model.settings import Settings
from spaneval.scoring.matched import Matched
from spaneval.scoring.tally import Tally
from spaneval.scoring.vocabulary import items_of


class _Gold(NamedTuple):
    lengths: Array  # of each sentence; like the hashes, it is held to 32 bits
    spans: Array  # for each sentence, the sum of its spans' hashes, which no order changes
    text: int  # a checksum


class _Measure:
    """Gold's sentences in one unit, stretch after stretch. The first entry is for what comes before any sentence."""

    def __init__(self) -> None:
        self._parts = [np.zeros((2, 1), np.uint32)]  # rows of lengths and of hashes

    def add(self, stretch: Matched, bounds: Ints, first: Ints, stop: Ints, with_spans: bool) -> None:
        """`bounds` are those of its sentences, and `first` and `stop` those of its spans."""
        begun = np.append(-int(self._parts[-1][0, -1]), bounds[:-1])
        hashes = np.zeros(len(begun), np.uint64)
        if with_spans:
            slot = stretch.gold.block.sentences.searchsorted(stretch.gold.spans.first, "right")
            np.add.at(hashes, slot, _span_hashes(stretch, first - begun.take(slot), stop - first))
        found = np.array([np.diff(bounds, prepend=0).astype(np.uint32), hashes.astype(np.uint32)])
        self._parts[-1][:, -1] += found[:, 0]
        if len(bounds) > 1:
            self._parts.append(found[:, 1:])

    def add_whole(self, length: int, checksum: int) -> None:
        self._parts.append(np.array([[length], [checksum]], np.uint32))

    def gold(self, text: int) -> _Gold:
        lengths, spans = np.hstack(self._parts)[:, 1:]
        return _Gold(lengths, spans, text)


class GoldDigest:
    """It measures gold both ways, as it is not known yet whether every result has the text."""

    def __init__(self, settings: Settings) -> None:
        # A sentence's span ends with the stretch, and which of a text's spans --distinct keeps depends on the system.
        self._with_spans = settings.headline != "sentences" and settings.distinct == "none"
        self._in_positions, self._in_characters = _Measure(), _Measure()
        self._text = 0
        self.has_text = True

    @classmethod
    def of(cls, tally: Tally) -> "GoldDigest":
        digest = cls(tally.settings)
        for stretch in tally.kept():
            digest.add(stretch)
        return digest

    def add(self, stretch: Matched) -> None:
        block, spans = stretch.gold.block, stretch.gold.spans
        if stretch.task == "sets":  # a set's text holds both sides' items, in no fixed order
            self._in_characters.add_whole(len(spans), _checksum(repr(sorted(items_of(block, spans)))))
            return
        places = [column.astype(np.int64, copy=False) for column in (block.bounds, spans.first, spans.stop)]
        self._in_positions.add(stretch, places[0], places[1], places[2], self._with_spans)
        self.has_text &= block.text is not None
        if block.text is not None:
            codes, offsets = block.text.characters()
            self._text = zlib.crc32(np.ascontiguousarray(codes).data, self._text)
            bounds, first, stop = (offsets.take(column).astype(np.int64, copy=False) for column in places)
            self._in_characters.add(stretch, bounds, first, stop, self._with_spans)

    def gold(self, by_text: bool, has_tokens: bool) -> _Gold:
        if by_text:
            return self._in_characters.gold(self._text)
        # A record of bare offsets has no length of its own: it reaches as far as either side's spans.
        found = self._in_positions.gold(0)
        return found._replace(lengths=found.lengths * has_tokens)


def check_same_gold(tallies: Sequence[Tally], digests: Sequence[GoldDigest], names: Sequence[str]) -> None:
    by_text = all(digest.has_text for digest in digests)
    golds = (
        one.gold(by_text, tally.readings[GOLD].tokens is not None) for one, tally in zip(digests, tallies, strict=True)
    )
    first = next(golds)
    for name, tally, gold in zip(names[1:], tallies[1:], golds, strict=True):
        if difference := _difference(first, gold):
            way_out = "A paired test needs the same gold, in the same order, for every system"
            if any(
                not one.remarks.keys().isdisjoint(("missing", "rejected", "unannotated")) for one in (tallies[0], tally)
            ):
                way_out += ". Records that a prediction adds or rejects change gold too: take them out of every file"
            raise InputError(f"{names[0]} and {name} were scored on different gold: {difference}. {way_out}")


def _difference(one: _Gold, other: _Gold) -> str | None:
    if len(one.lengths) != len(other.lengths):
        return f"one has {counted(len(one.lengths), 'sentence')} and the other {len(other.lengths):,}"
    for what, differs in (("length", one.lengths != other.lengths), ("spans or labels", one.spans != other.spans)):
        if differs.any():
            return f"sentence {differs.argmax() + 1:,} differs in its {what}"
    return "the texts differ" if one.text != other.text else None


def _span_hashes(stretch: Matched, offsets: Ints, lengths: Ints) -> Array:
    gold = stretch.gold
    labels = _label_hashes(tuple(stretch.labels)).take(gold.spans.label)
    columns = [offsets, lengths, labels]
    if gold.block.weights is not None:
        columns.append(gold.block.weights.take(gold.spans.first).astype(float))
    hashes = row_hashes(columns)
    for span, own in (*filled_entries(gold.spans.holes), *filled_entries(gold.spans.own_text)):
        hashes[span] ^= np.uint64(_checksum(repr(own)))  # holes are in characters, as only running text has them
    return hashes


@lru_cache(maxsize=1)
def _label_hashes(labels: tuple[str, ...]) -> Array:
    return np.array(list(map(_checksum, labels)), np.int64)


def _checksum(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))
