"""Where spans that are given as strings stand in their text."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain, repeat

from spaneval.align.folding import fold_character

Place = tuple[int, int]


def look_up(strings: Sequence[str], text: str) -> list[Place | None]:
    """A place for each string, left to right, and each place once.

    Longer strings go first, so that "Paris" passes over "Paris Hilton" whichever is listed first.
    """
    listings = defaultdict(list)
    for index, string in enumerate(strings):
        listings[string.strip()].append(index)
    finder = _Finder(text)
    found: list[Place | None] = [None] * len(strings)
    for string in sorted(filter(None, listings), key=len, reverse=True):
        for index, place in zip(listings[string], finder.claim(string), strict=False):
            found[index] = place
    return found


class _Finder:
    def __init__(self, text: str) -> None:
        self._text = text
        self._used: set[Place] = set()
        self._covered = bytearray(len(text))

    def claim(self, string: str) -> Iterator[Place]:
        """Unused places, best first: whole words as spelled, whole words spelled loosely, parts of words."""
        for places in (
            filter(self._is_whole, self._exactly(string)),
            filter(self._is_whole, self._loosely(string)),
            self._exactly(string),
        ):
            for start, end in self._free_first(places):
                if (start, end) not in self._used:
                    self._used.add((start, end))
                    self._covered[start:end] = b"\1" * (end - start)
                    yield start, end

    def _free_first(self, places: Iterator[Place]) -> Iterator[Place]:
        nested = []
        for place in places:
            if self._covered.find(1, *place) < 0:
                yield place
            else:
                nested.append(place)
        yield from nested

    def _exactly(self, string: str) -> Iterator[Place]:
        return ((start, start + len(string)) for start in _occurrences(string, self._text))

    def _loosely(self, string: str) -> Iterator[Place]:
        """Whatever the spacing, letter case and Unicode form, as texts are compared."""
        wanted = "".join(map(fold_character, string))
        for start in _occurrences(wanted, self._folding[0]) if wanted else ():
            yield self._origins[start], self._origins[start + len(wanted) - 1] + 1

    @cached_property
    def _folding(self) -> tuple[str, list[str]]:
        characters = list(map(fold_character, self._text))
        return "".join(characters), characters

    @cached_property
    def _origins(self) -> list[int]:
        """For each character of the folded text, the one that it came from."""
        return list(chain.from_iterable(map(repeat, range(len(self._text)), map(len, self._folding[1]))))

    def _is_whole(self, place: Place) -> bool:
        text = self._text
        return not any(0 < at < len(text) and _holds(text[at - 1]) and _holds(text[at]) for at in place)


def _occurrences(string: str, text: str) -> Iterator[int]:
    start = text.find(string)
    while start >= 0:
        yield start
        start = text.find(string, start + 1)


@lru_cache(maxsize=1 << 14)
def _holds(character: str) -> bool:
    """Whether it is part of a word in a script that puts spaces between words."""
    unspaced = "\u0e00" <= character < "\u10a0" or "\u1780" <= character < "\u1800" or character >= "\u2000"
    hangul = "\uac00" <= character < "\ud7a4"
    return unicodedata.category(character)[0] in "LMN" and (hangul or not unspaced)
