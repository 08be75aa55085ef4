"""Array types and the few array idioms that several stages need."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[Any]  # of any width: mypy cannot follow numpy's promotions
Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]
Array: TypeAlias = NDArray[Any]

EMPTY: Ints = np.zeros(0, np.intp)
HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)  # odd, so that multiplying by it loses no bits
_HALF = np.uint64(32)

# glibc keeps up to twice the largest block that was freed so far. Without one, each chunk's arrays are paged in anew,
# which is a fifth of the time on a usual test set.
bytes(8 << 20)


def where(mask: Array) -> Ints:
    """The indices at which a flat mask is set. Several times quicker than `flatnonzero` on short arrays."""
    return mask.nonzero()[0]


def offsets_of(lengths: Ints) -> Ints:
    """Where each piece starts when they are laid end to end, and then the total."""
    offsets = np.zeros(len(lengths) + 1, np.intp)
    np.add.accumulate(lengths, dtype=np.intp, out=offsets[1:])
    return offsets


def ranges(starts: Ints, ends: Ints) -> Ints:
    """`range(start, end)` for each pair, joined."""
    lengths = ends - starts
    offsets = offsets_of(lengths)
    joined: Ints = np.repeat(starts - offsets[:-1], lengths)
    joined += np.arange(offsets[-1])
    return joined


def changes(values: Array) -> Bools:
    """Which values differ from the one before. The first does."""
    changed = np.empty(len(values), bool)
    changed[:1] = True
    np.not_equal(values[1:], values[:-1], out=changed[1:])
    return changed


def distinct(ordered: Ints) -> Ints:
    """Sorted values, each once."""
    changed = changes(ordered)
    return ordered if changed.all() else ordered[changed]


def index_in(known: Ints, wanted: Ints) -> Ints:
    """The index in `known` of each wanted value, or -1. Both are sorted and hold nothing below 0."""
    if not len(known) or not len(wanted):
        return np.full(len(wanted), -1)
    found = candidates_in(known, wanted)
    found[known[found] != wanted] = -1
    return found


def candidates_in(known: Ints, wanted: Ints) -> Ints:
    """As `index_in`, but a value that is not known gets some index too. `known` is not empty."""
    # Where values are many and dense, a table beats bisection.
    if len(wanted) > 256 and (top := max(int(known[-1]), int(wanted[-1]))) < 32 * len(wanted):
        table = np.zeros(top + 1, np.int32)
        table[known] = np.arange(len(known), dtype=np.int32)
        return table.take(wanted).astype(np.intp)
    return known[:-1].searchsorted(wanted)


def objects(values: Sequence[Any]) -> Array:
    """Python objects as a flat array, even if they are lists."""
    return np.fromiter(values, object, len(values))


def filled_entries(column: Array | None) -> list[tuple[int, Any]]:
    """The index and the value of each entry that is not None, in a column of objects."""
    if column is None:
        return []
    filled = where(column.astype(bool))
    return list(zip(filled.tolist(), column[filled].tolist(), strict=True))


def joined_columns(columns: Sequence[Array | None], sizes: Sequence[int], nothing: Any) -> Array | None:
    """Columns end to end. One that is absent is filled with `nothing`, unless all are."""
    if all(column is None for column in columns):
        return None
    parts = zip(columns, sizes, strict=True)
    return np.concatenate([np.full(size, nothing) if column is None else column for column, size in parts])


def as_doubles(values: Array) -> Floats:
    """A narrower float becomes the decimal that it prints as, so that float32's 0.9 is not below 0.9."""
    doubles = values.astype(np.float64)
    if values.dtype.kind != "f" or values.itemsize >= doubles.itemsize:
        return doubles
    shortest = doubles.copy()
    with np.errstate(all="ignore"):  # zero has no magnitude, and stays as it is
        magnitude = np.floor(np.log10(np.abs(doubles)))
        surely_kept = np.finfo(values.dtype).precision
        for digits in range(surely_kept + 3, surely_kept - 1, -1):
            scale = 10 ** (digits - 1 - magnitude)
            rounded = np.round(doubles * scale) / scale
            np.copyto(shortest, rounded, where=rounded.astype(values.dtype) == values)
    return shortest


def row_hashes(columns: Sequence[Array] | Array) -> Array:
    """A number for each row of a table, so that one comparison tells rows apart.

    Each column holds 64-bit integers or floats. The hashes are the same in every run.
    """
    hashes = np.full(len(columns[0]), HASH_FACTOR)
    for column in columns:
        hashes += column.view(np.uint64)
        for _ in range(2):  # multiplying stirs upwards only, and a float's telling bits are at the top
            hashes ^= hashes >> _HALF
            hashes *= HASH_FACTOR
    return hashes
