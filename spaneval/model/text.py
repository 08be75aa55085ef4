"""A column of tokens as one buffer and two arrays of offsets, never an object a token."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spaneval.model.arrays import EMPTY, Array, Bools, Ints, offsets_of, ranges, row_hashes, where

# The characters for which str.isspace() holds.
WHITESPACE = "\t\n\v\f\r\x1c\x1d\x1e\x1f \x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_IS_SPACE = np.zeros(0x3002, bool)
_IS_SPACE[[ord(space) for space in WHITESPACE]] = True
_OPENS_SPACE = np.zeros(1 << 16, bool)  # by the first two bytes of a token's UTF-8
for _lead in (space.encode() for space in WHITESPACE):
    _OPENS_SPACE[slice(_lead[0], None, 256) if len(_lead) == 1 else _lead[0] + 256 * _lead[1]] = True
_OPENS_SPACE[0] = True

PADDING = bytes(8)
_LOW_BYTES = np.array([(1 << 8 * count) - 1 for count in range(9)], np.uint64)


def code_points(text: str) -> Array:
    return np.array([text]).view(np.uint32)[: len(text)]  # quicker than encoding it as UTF-32


def as_string(units: Array) -> str:
    """Code points, or UTF-8 bytes, as a str."""
    return str(units.data, "utf-8" if units.itemsize == 1 else "utf-32-le", "surrogatepass")


def squeezed(text: str) -> str:
    """Without its whitespace, which has no position."""
    return "".join(text.split())


def is_space(codes: Array) -> Bools:
    return _IS_SPACE.take(codes, mode="clip")


def may_be_space(codes: Array) -> Bools:
    """All whitespace, with control characters and some punctuation. On a long text it is quicker than `is_space`."""
    suspects: Bools = codes <= ord(" ")
    highest = codes.max(initial=0)
    for first, last in ((0x85, 0xA0), (0x1680, 0x3000)):
        if highest >= first:
            suspects |= codes - np.uint32(first) <= last - first  # those below the first wrap around
    return suspects


def eight_bytes(data: Array, starts: Ints, lengths: Ints) -> Array:
    """Up to eight bytes from each start, as one number. `data` ends in PADDING."""
    words = _words_at(data, starts)
    words &= _LOW_BYTES.take(lengths, mode="clip")
    return words


def _words_at(data: Array, starts: Ints) -> Array:
    words: Array = np.ndarray(len(data) - 7, "<u8", data, strides=(1,))[starts]
    return words


class Characters(NamedTuple):
    """Tokens laid end to end without their whitespace: token `i` is `codes[offsets[i]:offsets[i + 1]]`."""

    codes: Array
    offsets: Ints


def _without_spaces(codes: Array, offsets: Ints) -> Characters:
    suspects = where(may_be_space(codes))
    spaces = suspects[is_space(codes[suspects])]
    if not len(spaces):
        return Characters(codes, offsets)
    return Characters(np.delete(codes, spaces), offsets - spaces.searchsorted(offsets))


@dataclass(slots=True)
class Text:
    """Token `i` is `units[starts[i]:ends[i]]`. Tokens are in order and do not overlap.

    The units are code points, or UTF-8 bytes that end in PADDING, so that a column file's tokens stay
    where they were read.
    """

    units: Array
    starts: Ints
    ends: Ints
    running: bool = False  # the tokens are consecutive slices of a text with its own spacing, not words
    bounds: Ints | None = None  # if the text is `solid`: the starts, and then the last end

    @classmethod
    def solid(cls, codes: Array, bounds: Ints) -> Text:
        """Code points with no whitespace, no empty token and nothing between tokens."""
        return cls(codes, bounds[:-1], bounds[1:], bounds=bounds)

    @classmethod
    def of(cls, tokens: Sequence[str]) -> Text:
        offsets = offsets_of(np.fromiter(map(len, tokens), np.intp, len(tokens)))
        return cls(code_points("".join(tokens)), offsets[:-1], offsets[1:])

    @classmethod
    def join(cls, texts: Sequence[Text]) -> Text:
        texts = [text for text in texts if len(text)] or texts[:1]
        if len(texts) == 1:
            return texts[0]
        if len({text.units.itemsize for text in texts}) > 1:
            texts = [text.in_code_points() for text in texts]
        parts = [text.units[text.starts[0] : text.ends[-1]] for text in texts]
        bases = offsets_of(np.array([len(part) for part in parts]))
        shifts = [(text, base - text.starts[0]) for text, base in zip(texts, bases, strict=False)]
        if all(text.bounds is not None for text in texts):
            return cls.solid(
                _padded(parts), np.concatenate([*(text.starts + shift for text, shift in shifts), bases[-1:]])
            )
        return cls(
            _padded(parts),
            np.concatenate([text.starts + shift for text, shift in shifts]),
            np.concatenate([text.ends + shift for text, shift in shifts]),
            texts[0].running,
        )

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, part: slice) -> Text:
        if self.bounds is not None:
            first, stop, _ = part.indices(len(self))
            return Text.solid(self.units, self.bounds[first : max(first, stop) + 1])
        return Text(self.units, self.starts[part], self.ends[part], self.running)

    def take(self, positions: Ints) -> Text:
        """The tokens at these positions, in any order."""
        starts, ends = self.starts[positions], self.ends[positions]
        offsets = offsets_of(ends - starts)
        units = _padded([self.units.take(ranges(starts, ends))])
        return Text(units, offsets[:-1], offsets[1:], self.running, None if self.bounds is None else offsets)

    def blanked(self, positions: Ints) -> Text:
        """With the tokens at these positions made empty."""
        ends = self.ends.copy()
        ends[positions] = self.starts[positions]
        return Text(self.units, self.starts, ends, self.running)

    def in_code_points(self) -> Text:
        codes, offsets = self.with_whitespace()
        return Text(codes, offsets[:-1], offsets[1:], self.running)

    def hashes(self) -> Array:
        """A number for each token of a file's bytes: the same for equal tokens, and almost surely not for others."""
        lengths = self.ends - self.starts
        hashes = eight_bytes(self.units, self.starts, lengths)
        long = where(lengths > 8)
        firsts = offsets_of((lengths[long] - 1) >> 3)
        tails = _in_eights(self.units, self.starts[long] + 8, self.ends[long])
        depth = np.arange(len(tails)) - np.repeat(firsts[:-1], np.diff(firsts))
        hashes[long] += np.add.reduceat(row_hashes([tails, depth.astype(np.int64)]), firsts[:-1])
        return hashes

    def tokens(self, first: int, stop: int) -> list[str]:
        bounds = zip(self.starts[first:stop].tolist(), self.ends[first:stop].tolist(), strict=True)
        return [as_string(self.units[start:end]) for start, end in bounds]

    def excerpt(self, first: int, stop: int) -> str:
        """These tokens as a person would read them."""
        return ("" if self.running else " ").join(self.tokens(first, stop)).strip()

    def spaced(self, firsts: Ints) -> list[str]:
        """For each run of tokens, given by its first, the tokens with a space after each."""
        codes, offsets = self.with_whitespace()
        whole = as_string(np.insert(codes, offsets[1:], ord(" ")))
        bounds = (offsets + np.arange(len(offsets))).take(np.append(firsts, len(self))).tolist()
        return [whole[start:end] for start, end in pairwise(bounds)]

    def extent(self) -> int:
        """How many units the tokens hold."""
        if self.bounds is not None:
            return int(self.bounds[-1] - self.bounds[0])
        return int(self.ends.sum() - self.starts.sum())

    def equals(self, other: Text) -> bool:
        """Whether the tokens are the same, unit for unit."""
        if self.units is other.units and np.array_equal(self.starts, other.starts):
            return np.array_equal(self.ends, other.ends)
        lengths = self.ends - self.starts
        if self.units.itemsize != other.units.itemsize or not np.array_equal(lengths, other.ends - other.starts):
            return False
        if self.units.itemsize > 1:
            return np.array_equal(self.packed(), other.packed())
        # The first eight bytes and the last eight settle nearly every token.
        differences = _words_at(self.units, self.starts)
        differences ^= _words_at(other.units, other.starts)
        differences &= _LOW_BYTES.take(lengths, mode="clip")
        if differences.max(initial=0):
            return False
        long = where(lengths > 8)
        if (_words_at(self.units, self.ends[long] - 8) != _words_at(other.units, other.ends[long] - 8)).any():
            return False
        long = long[lengths[long] > 16]
        ours, theirs = (_in_eights(text.units, text.starts[long] + 8, text.ends[long] - 8) for text in (self, other))
        return np.array_equal(ours, theirs)

    def blanks(self) -> Ints:
        """The tokens that are empty or all whitespace."""
        if self.bounds is not None:
            return EMPTY
        if self.units.itemsize > 1:
            return where(np.diff(self.characters().offsets) == 0)
        leads = self.units.view(np.int8).take(self.starts)  # as signed, the bytes of other scripts are below 0
        suspects = where((leads <= ord(" ")) | (self.starts == self.ends))
        starts = self.starts[suspects]
        two_bytes = self.units.take(starts) + 256 * self.units.take(starts + 1).astype(np.intp)
        suspects = suspects[_OPENS_SPACE.take(two_bytes) | (starts == self.ends[suspects])]
        if not len(suspects):
            return EMPTY
        offsets = Text(self.units, self.starts[suspects], self.ends[suspects]).characters().offsets
        blanks: Ints = suspects.compress(np.diff(offsets) == 0)
        return blanks

    def characters(self) -> Characters:
        if (bounds := self.bounds) is not None:
            return Characters(self.packed(), bounds - bounds[0] if bounds[0] else bounds)
        return _without_spaces(*self.with_whitespace())

    def with_whitespace(self) -> tuple[Array, Ints]:
        """The tokens' code points end to end, and the offset of each token."""
        codes, offsets = self.packed(), offsets_of(self.ends - self.starts)
        if codes.itemsize > 1:
            return codes, offsets
        trailing = where(codes.view(np.int8) < -64)  # the bytes 10xxxxxx, which start no character
        return code_points(as_string(codes)), offsets - trailing.searchsorted(offsets) if len(trailing) else offsets

    def compacted(self, like: Text | None = None) -> Text:
        """The same tokens without the rest of the file's bytes, to keep. Segmentations of one text share it."""
        if (
            like
            and like.bounds is not None
            and self.bounds is not None
            and np.array_equal(like.packed(), self.packed())
        ):
            return Text.solid(like.packed(), self.characters().offsets)
        if self.units.itemsize > 1:
            return self
        offsets = offsets_of(self.ends - self.starts).astype(np.int32 if len(self.units) < 2**31 else np.intp)
        return Text(_padded([self.packed()]), offsets[:-1], offsets[1:], self.running)

    def packed(self) -> Array:
        """The tokens' units, end to end."""
        if not len(self):
            return self.units[:0]
        units = self.units[self.starts[0] : self.ends[-1]]
        if self.extent() == len(units):
            return units
        if self.units.itemsize > 1:
            return self.units.take(ranges(self.starts, self.ends))
        # Eight bytes at a time, and then without the zeros that fill them up: files hold no NUL.
        return np.frombuffer(_in_eights(self.units, self.starts, self.ends).tobytes().translate(None, b"\0"), np.uint8)


def _in_eights(data: Array, starts: Ints, ends: Ints) -> Array:
    """The bytes of each extent in as many 8-byte numbers as it takes."""
    sizes = (ends - starts + 7) >> 3
    firsts = offsets_of(sizes)
    owner = np.repeat(np.arange(len(sizes)), sizes)
    places = (starts - 8 * firsts[:-1]).take(owner) + np.arange(0, 8 * len(owner), 8)
    return eight_bytes(data, places, ends.take(owner) - places)


def _padded(parts: list[Array]) -> Array:
    return np.concatenate([*parts, np.zeros(len(PADDING) * (parts[0].itemsize == 1), parts[0].dtype)])
