"""Array types and the few array idioms that several stages need."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[Any]  # of any width: mypy cannot follow numpy's promotions
Floats: TypeAlias = NDArray[np.float64]
Bools: TypeAlias = NDArray[np.bool_]
Array: TypeAlias = NDArray[Any]

EMPTY: Ints = np.zeros(0, np.intp)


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
    # Where values are many and dense, a table beats bisection.
    if len(wanted) > 256 and (top := max(int(known[-1]), int(wanted[-1]))) < 32 * len(wanted):
        table = np.zeros(top + 1, np.int32)
        table[known] = np.arange(1, len(known) + 1, dtype=np.int32)
        return np.subtract(table.take(wanted), 1, dtype=np.intp)
    found = known.searchsorted(wanted)
    found[known.take(found, mode="clip") != wanted] = -1
    return found
