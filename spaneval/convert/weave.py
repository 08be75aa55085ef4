"""Output is made a block at a time, by one gather from the text and a few strings to put between its pieces."""

from collections.abc import Sequence

import numpy as np

from spaneval.model.arrays import Array, Ints, offsets_of, ranges
from spaneval.model.text import Text, as_string, code_points

_BETWEEN = "\0"  # which no token holds


def woven(pieces: Text, fillers: Sequence[str], chosen: Ints) -> Array:
    """Piece `i` and then `fillers[chosen[i]]`, for each piece in turn, in the pieces' own units."""
    used = np.flatnonzero(np.bincount(chosen))
    encoded = [_units(fillers[filler], pieces.units.itemsize) for filler in used.tolist()]
    bounds = len(pieces.units) + offsets_of(np.array(list(map(len, encoded)), np.intp))
    numbers = np.zeros(len(fillers), np.intp)
    numbers[used] = np.arange(len(used))
    chosen = numbers.take(chosen)
    starts = np.column_stack([pieces.starts, bounds.take(chosen)]).ravel()
    ends = np.column_stack([pieces.ends, bounds[1:].take(chosen)]).ravel()
    return np.concatenate([pieces.units, *encoded]).take(ranges(starts, ends))


def strings(tokens: Text) -> list[str]:
    """Every token. One split is many times quicker than a slice for each."""
    return as_string(woven(tokens, [_BETWEEN], np.zeros(len(tokens), np.intp))).split(_BETWEEN)[:-1]


def _units(text: str, width: int) -> Array:
    return code_points(text) if width > 1 else np.frombuffer(text.encode(errors="surrogatepass"), np.uint8)
