"""Python objects to numbers. For lists of tags this is most of the time that scoring takes."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import count
from operator import iadd, itemgetter
from typing import Any

import numpy as np

from spaneval.model.arrays import Ints
from spaneval.model.errors import Fault, shown

_LABEL_TYPES = (str, int, np.integer)
FEW = 4096  # items looked up at a time, so that they are still in the cache


def flattened(lists: Iterable[Iterable[Any]]) -> list[Any]:
    return reduce(iadd, lists, [])


class Numberer:
    """Numbers items in order of first use."""

    def __init__(self) -> None:
        self._numbers: dict[Any, int] = defaultdict(count().__next__)

    def items(self) -> list[Any]:
        return list(self._numbers)

    def number(self, sentences: Iterable[Iterable[Any]]) -> Ints:
        """A number for each item. Pass about FEW at a time."""
        numbers = self._numbers
        items = flattened(sentences)
        # One itemgetter is the quickest way that Python has to look up many keys.
        found = itemgetter(*items)(numbers) if len(items) > 1 else [numbers[item] for item in items]
        return np.frombuffer(bytearray(found), np.uint8) if len(numbers) <= 256 else np.fromiter(found, np.int32)


def few_at_a_time(sentences: int, size: int) -> Iterable[slice]:
    """Slices of that many sentences, which have `size` items in all. There is at least one."""
    if size <= FEW:
        return (slice(None),)
    step = max(sentences * FEW // size, 1)
    return (slice(first, first + step) for first in range(0, sentences, step))


def joined(parts: list[Ints]) -> Ints:
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def number_items(sentences: Sequence[Iterable[Any]], size: int) -> tuple[Ints, list[Any]]:
    """A number for each of the `size` items of all the sentences, and the distinct items by number."""
    numberer = Numberer()
    return joined([numberer.number(sentences[few]) for few in few_at_a_time(len(sentences), size)]), numberer.items()


def _label_name(value: object) -> str | None:
    return str(value).strip() if isinstance(value, _LABEL_TYPES) else None


class Numbering:
    """Numbers labels in order of first use, batch after batch. `name` gives None for a value that is no label."""

    def __init__(self, name: Callable[[Any], str | None] = _label_name) -> None:
        self.names: list[Any] = []
        self._name = name
        self._numberer = Numberer()

    def numbers(self, labels: Sequence[Any]) -> Ints:
        numbers = None
        with suppress(TypeError):  # a list or a dict
            numbers = self._numberer.number([labels]).astype(np.int32)
        self.names += map(self._name, self._numberer.items()[len(self.names) :])
        for at, label in enumerate(labels) if numbers is None or None in self.names else ():
            if self._name(label) is None:
                raise Fault(at, f"{shown(labels[at])} is not a label, which is a string or a whole number")
        assert numbers is not None
        return numbers
