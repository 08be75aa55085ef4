"""A block's tokens as one string, spaced as a person would write them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from spaneval.core.arrays import Array, Bools, Ints, offsets_of, where
from spaneval.core.text import Text, as_string, code_points

# Scripts that put no space between words: Thai, Lao and Tibetan; Myanmar; Khmer; then Chinese and Japanese.
_UNSPACED_RANGES = (
    (0x0E00, 0x1000),
    (0x1000, 0x10A0),
    (0x1780, 0x1800),
    (0x2E80, 0x3130),
    (0x3190, 0xA000),
    (0xF900, 0xFB00),
    (0xFE30, 0xFE50),
    (0xFF00, 0xFFA0),
    (0x20000, 0x20001),  # which stands for all above it
)
_UNSPACED = np.zeros(_UNSPACED_RANGES[-1][1], bool)
for _start, _end in _UNSPACED_RANGES:
    _UNSPACED[_start:_end] = True
_MOSTLY = 0.9


class Wording(NamedTuple):
    """Position `i` is `string[starts[i]:ends[i]]`. `starts` has one more place, for the end of the string."""

    string: str
    starts: Ints
    ends: Ints

    @classmethod
    def of(cls, text: Text) -> Wording:
        codes, offsets = _as_code_points(text)
        if text.running or not len(codes):
            return cls(as_string(codes), offsets, offsets[1:])
        spaced = _spaced(codes, offsets)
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


def _as_code_points(text: Text) -> tuple[Array, Ints]:
    """The tokens end to end, a unit a character, and the offset of each."""
    units, offsets = text.packed(), offsets_of(text.ends - text.starts)
    if units.itemsize == 1 and len(trailing := where(units.view(np.int8) < -64)):  # UTF-8's bytes 10xxxxxx
        return code_points(as_string(units)), offsets - trailing.searchsorted(offsets)
    return units, offsets


def _spaced(codes: Array, offsets: Ints) -> Bools:
    """Which tokens a space follows."""
    spaced = np.ones(len(offsets) - 1, bool)
    if codes.itemsize == 1:
        return spaced
    before, after = (_UNSPACED.take(codes.take(offsets[1:] - back, mode="clip"), mode="clip") for back in (1, 0))
    if before.any() and np.mean(np.diff(offsets) == 1) > _MOSTLY:
        return ~spaced  # a character a token: digits and Latin letters among them were not spaced either
    return ~(before | after)
