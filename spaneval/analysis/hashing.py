"""A number for each row of a table, so that rows can be told apart with one comparison."""

from collections.abc import Sequence

import numpy as np

from spaneval.core.arrays import Array

_ODD = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


def row_hashes(columns: Sequence[Array] | Array) -> Array:
    """Each column holds 64-bit integers or floats. The hashes are the same in every run."""
    hashes = np.full(len(columns[0]), _ODD)
    for column in columns:
        hashes += column.view(np.uint64)
        for _ in range(2):  # multiplying stirs upwards only, and a float's telling bits are at the top
            hashes ^= hashes >> _HALF
            hashes *= _ODD
    return hashes
