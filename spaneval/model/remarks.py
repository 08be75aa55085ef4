"""Things met on the way that the user must hear of. `notes` puts them into words."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

EXAMPLES = 3

# Remarks that make no note of their own.
CHANGED_HITS = "changed-hits"  # true positives whose text differs
ANSWERS = "answers"  # all of a language model's, read or not
STRINGS = "strings"  # all the predicted spans that were given as strings
SEARCHED = "searched"  # spans that were given as strings, and placed by search
OFFSETS = ("gold-offsets", "pred-offsets")  # by side; the example is the convention that stated strings proved
LACKED = ("gold-lacks", "pred-lacks")  # by side: the records that only the other side has
DROPPED_BY_PREDICTION = "dropped by the prediction"  # records that it marks as rejected, and gold does not


class Remark(NamedTuple):
    times: int = 0
    examples: tuple[str, ...] = ()


class Remarks(dict[str, Remark]):
    """By note code: how often, and the first few examples."""

    def add(self, code: str, times: int, examples: Iterable[str] = ()) -> None:
        """Examples are drawn only while there is room, so pass a generator."""
        if times:
            known = self.get(code, Remark())
            wanted = islice(examples, EXAMPLES - len(known.examples))
            self[code] = Remark(known.times + times, (*known.examples, *wanted))

    def absorb(self, other: Remarks) -> None:
        for code, remark in other.items():
            self.add(code, *remark)
