"""An index of a text's runs of characters, for when scanning it again and again would take quadratic time."""

import numpy as np

from spaneval.model.arrays import Array, Ints, ranges
from spaneval.model.text import code_points

_FACTOR = np.uint32(0x01000193)
_PLACE_BITS = np.uint64(32)


class Grams:
    """Where each run of `size` characters stands, by its hash. So a place that it gives must still be checked."""

    def __init__(self, text: str, size: int) -> None:
        self._size = size
        codes = code_points(text)
        hashes = np.zeros(max(len(codes) - size + 1, 0), np.uint32)
        for depth in range(size):
            hashes *= _FACTOR
            hashes += codes[depth : depth + len(hashes)]
        self._keys = hashes.astype(np.uint64) << _PLACE_BITS | np.arange(len(hashes), dtype=np.uint64)
        self._keys.sort()
        self._powers = _FACTOR ** np.arange(size - 1, -1, -1, dtype=np.uint32)

    def places(self, grams: list[str], start: int, end: int, most: int) -> Ints:
        """In order, the first `most` places of each gram from `start` up to `end`."""
        first, stop = self._extents(grams, start, end)
        return np.unique(self._places(ranges(first, np.minimum(stop, first + most))))

    def starts_of(self, string: str) -> Ints:
        """In order, the places where the string could start: those that fit its rarest gram."""
        last = len(string) - self._size
        depths = [*range(0, last, self._size), last]
        first, stop = self._extents([string[at : at + self._size] for at in depths], 0, len(self._keys))
        rarest = int((stop - first).argmin())
        starts: Ints = self._places(slice(first[rarest], stop[rarest])) - depths[rarest]
        return starts.compress(starts >= 0)

    def _extents(self, grams: list[str], start: int, end: int) -> tuple[Ints, Ints]:
        hashes = code_points("".join(grams)).reshape(-1, self._size) @ self._powers
        keys = hashes.astype(np.uint64) << _PLACE_BITS
        return self._keys.searchsorted(keys + np.uint64(start)), self._keys.searchsorted(keys + np.uint64(end))

    def _places(self, chosen: Ints | slice) -> Array:
        return self._keys[chosen].astype(np.uint32).astype(np.intp)
