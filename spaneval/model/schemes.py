"""Tag schemes as tables.

Every scheme is decoded by one rule (see `decode`). Schemes differ only in which spans they allow, and that
depends on nothing but a span's *form*: its first and last prefix, and whether a span of the same label
touches it before and after. Counting forms therefore counts the faults under every scheme at once.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product

import numpy as np

from spaneval.model.arrays import Bools, Ints

S, B, E, I = range(4)  # noqa: E741
PREFIXES = {"B": B, "I": I, "M": I, "E": E, "L": E, "S": S, "U": S, "W": S}
OUTSIDE = "O"
_SEVERAL_TAGS = re.compile(r"\s(O|[BIES]-\S+)(\s|$)|^O\s|[\t\n]")

LAYER_JOINT = "|"
_NEXT_LAYER = re.compile(r"[|+](?=O(?:[|+]|$)|[BIESLUMbi][-_]\w)")
_NEXT_SUFFIX_LAYER = re.compile(r"(?:(?<=\bO)|(?<=[-_][BIESLUM]))\|")

_Rule = Callable[[int, int, bool, bool], bool]


def _both_ends_marked(first: int, last: int, before: bool, after: bool) -> bool:
    return (first, last) in ((S, S), (B, E))


# In the order that breaks ties.
_ALLOWS: dict[str, _Rule] = {
    "iob2": lambda first, last, before, after: first == B and last in (B, I),
    "iob1": lambda first, last, before, after: (first == I or (first == B and before)) and last in (B, I),
    "iobes": _both_ends_marked,
    "bilou": _both_ends_marked,
    "bmes": _both_ends_marked,
    "ioe2": lambda first, last, before, after: first in (I, E) and last == E,
    "ioe1": lambda first, last, before, after: first in (I, E) and (last == I or (last == E and after)),
    "io": lambda first, last, before, after: first == last == I,
}
SCHEMES = tuple(_ALLOWS)
_FORMS = list(product(range(4), range(4), (False, True), (False, True)))
FORM_COUNT = len(_FORMS)
ILL_FORMED: dict[str, Bools] = {
    scheme: np.array([not allows(*form) for form in _FORMS]) for scheme, allows in _ALLOWS.items()
}
# The letters that tell apart the schemes which allow the same spans.
_OWN_LETTERS = {"bilou": "LU", "bmes": "M"}
TELLING_LETTERS = frozenset("".join(_OWN_LETTERS.values()))


def form_of(first: Ints, last: Ints, before: Bools, after: Bools) -> Ints:
    """Its index in `_FORMS`."""
    forms: Ints = 16 * first + 4 * last + (2 * before.view(np.int8) + after)
    return forms


@lru_cache(maxsize=8192)
def parse_tag(tag: str, suffix: bool = False, runs: bool = False) -> tuple[str, str] | None:
    """A tag's prefix letter and label, or None if it is no tag. With `runs`, `PER` is `I-PER`."""
    if tag in ("O", "o"):
        return OUTSIDE, ""
    letter, joint, label = (tag[-1:], tag[-2:-1], tag[:-2]) if suffix else (tag[:1], tag[1:2], tag[2:])
    letter = letter.upper() if letter.isascii() else letter
    if letter in PREFIXES:
        joined = joint == "-" or (joint == "_" and (letter in "BI" or not runs))  # as a run, E_MAIL is a label
        if joined and label and label == label.strip():
            # A label may hold spaces, but "B-PER O" is a sentence that was never split.
            return None if _SEVERAL_TAGS.search(tag) else (letter, label)
        if len(tag) == 1 and (letter == "I" or not runs):
            return letter, ""
    return ("I", tag) if runs and tag.strip() else None


def split_layers(tag: str, suffix: bool = False) -> tuple[str, str]:
    """The first of the tags of nested spans that are stacked in one cell, as in `B-ORG|U-LOC`, and any others."""
    first, *others = (_NEXT_SUFFIX_LAYER if suffix else _NEXT_LAYER).split(tag, 1)
    return first, "".join(others)


def parse_first_tag(cell: str, suffix: bool = False) -> tuple[str, str] | None:
    """Like `parse_tag`, for a cell that may hold a stack of tags."""
    return parse_tag(split_layers(cell, suffix)[0] if "|" in cell or "+" in cell else cell, suffix)


@dataclass(frozen=True, slots=True)
class Forms:
    """How one side's tags formed their spans."""

    counts: Ints
    letters: frozenset[str] = frozenset()
    examples: dict[int, str] = field(default_factory=dict)  # in files, the first span of each form, in order

    def __add__(self, other: Forms) -> Forms:
        later = {form: example for form, example in other.examples.items() if form not in self.examples}
        return Forms(self.counts + other.counts, self.letters | other.letters, self.examples | later)

    def faults(self, scheme: str) -> int:
        return int(self.counts[ILL_FORMED[scheme]].sum())

    def first_fault(self, scheme: str) -> str | None:
        return next((example for form, example in self.examples.items() if ILL_FORMED[scheme][form]), None)

    def scheme(self, given: str, preferred: str = "iob2") -> str:
        """The scheme that was named, or else the one with the fewest faults."""
        if given != "auto":
            return given

        def rank(scheme: str) -> tuple[int, bool, bool]:
            spelled_so = not self.letters.isdisjoint(_OWN_LETTERS.get(scheme, ""))
            return self.faults(scheme), _ALLOWS[scheme] is not _ALLOWS[preferred], not spelled_so

        return min(SCHEMES, key=rank)


NO_FORMS = Forms(np.zeros(FORM_COUNT, np.intp))


def same_scheme(one: str, other: str) -> bool:
    return _ALLOWS[one] is _ALLOWS[other]


def task_of_tags(tags: Iterable[str]) -> str:
    """Bare B, M, E and S cut a text into words. B and I alone could as well mark entities."""
    letters = set(map(str.upper, tags))
    return "words" if letters <= set("BMIES") and not letters <= set("BI") else "spans"
