"""The text of a block and of its spans, spaced as a person would write it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from spaneval.model.arrays import Array, Bools, Ints, filled_entries, offsets_of, where
from spaneval.model.block import Block
from spaneval.model.scripts import FIRST_UNSPACED, is_unspaced
from spaneval.model.spans import Spans
from spaneval.model.text import Text, as_string

CUT = "…"
LONGEST = 400  # characters kept of a span's text, and of the stretch that an error covers

_MOSTLY = 0.9


class Displayed(NamedTuple):
    """Position `i` is `string[starts[i]:ends[i]]`. `starts` has one more place, for the end of the string."""

    string: str
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, text: Text, sentences: Ints) -> Displayed:
        codes, offsets = text.with_whitespace()
        if text.running or not len(codes):
            return cls(as_string(codes), offsets, offsets[1:])
        spaced = _spaced(codes, offsets, sentences)
        starts = offsets + offsets_of(spaced)
        ends = starts[1:] - spaced
        is_text = np.ones(starts[-1], bool)
        is_text[ends[spaced]] = False
        units = np.full(starts[-1], ord(" "), codes.dtype)
        units[is_text] = codes
        return cls(as_string(units), starts, ends)

    def bounds(self, first: Ints, stop: Ints) -> tuple[Ints, Ints]:
        """Where runs of positions lie in the string."""
        starts = self.starts[first]
        return starts, np.where(first < stop, self.ends[stop - 1], starts) if len(self.ends) else starts


def texts_of(spans: Spans, block: Block, wording: Displayed | None) -> list[str | None]:
    if wording is None:
        return [None] * len(spans)
    starts, ends = wording.bounds(spans.first, spans.stop)
    bounds = zip(starts.tolist(), np.minimum(ends, starts + LONGEST).tolist(), strict=True)
    string = wording.string
    texts = [string[start:end].strip() for start, end in bounds]
    for span in where(ends - starts > LONGEST).tolist():
        texts[span] += CUT
    for span, text in (*filled_entries(spans.own_text), *_fragmented(spans, block, wording)):
        texts[span] = text[:LONGEST] + CUT * (len(text) > LONGEST)
    return list(texts)


def _fragmented(spans: Spans, block: Block, wording: Displayed) -> Iterator[tuple[int, str]]:
    """Placing moved the holes of discontinuous spans to the axis. The block still has them as they were read."""
    if (read := block.spans) is None:
        return

    def line(side: Spans, span: int) -> int:
        return 0 if side.line is None else int(side.line[span])

    holes = {(read.start[span], read.end[span], line(read, span)): own for span, own in filled_entries(read.holes)}
    for span, _ in filled_entries(spans.holes):
        first, stop = spans.first[span], spans.stop[span]
        edges = np.concatenate([[first], np.ravel(holes[first, stop, line(spans, span)]) + first, [stop]])
        starts, ends = wording.bounds(edges[::2], edges[1::2])
        fragments = zip(starts, np.minimum(ends, starts + LONGEST + 1), strict=True)
        yield span, f" {CUT} ".join(wording.string[start:end].strip() for start, end in fragments)


def _spaced(codes: Array, offsets: Ints, sentences: Ints) -> Bools:
    """Which tokens a space follows. Each sentence is judged alone, so where blocks are cut changes nothing."""
    spaced = offsets[1:] > offsets[:-1]
    if codes.max() < FIRST_UNSPACED:
        return spaced
    before, after = (is_unspaced(codes.take(offsets[1:] - back, mode="clip")) for back in (1, 0))
    openings = np.union1d(0, sentences[sentences < len(spaced)])
    sizes = np.diff(openings, append=len(spaced))
    single = np.add.reduceat(np.diff(offsets) == 1, openings, dtype=np.intp)
    # With a character a token, digits and Latin letters among the others were not spaced either.
    by_character = np.logical_or.reduceat(before, openings) & (single > _MOSTLY * sizes)
    return spaced & ~(before | after | np.repeat(by_character, sizes))
