"""Python objects to numbers. For lists of tags this is most of the time that scoring takes."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import count
from operator import iadd, itemgetter
from typing import Any

import numpy as np

from spaneval.core.arrays import Ints

_FEW = 4096  # items looked up at a time, so that they are still in the cache


def number_items(sentences: Sequence[Iterable[Any]], size: int) -> tuple[Ints, list[Any]]:
    """A number for each of the `size` items of all the sentences, and the distinct items by number."""
    numbers: dict[Any, int] = defaultdict(count().__next__)
    parts = []
    step = max(len(sentences) * _FEW // max(size, 1), 1)
    for first in range(0, len(sentences) or 1, step):
        items: list[Any] = reduce(iadd, sentences[first : first + step], [])
        # One itemgetter is the quickest way that Python has to look up many keys.
        found = itemgetter(*items)(numbers) if len(items) > 1 else [numbers[item] for item in items]
        few = len(numbers) <= 256
        parts.append(np.frombuffer(bytearray(found), np.uint8) if few else np.fromiter(found, np.int32, len(found)))
    return parts[0] if len(parts) == 1 else np.concatenate(parts), list(numbers)
