"""Spans that are given as strings, and where they stand in their text.

A string says nothing about its place. Each is put at the leftmost place that is still unused; the scorer then moves
a predicted one to where gold has the same text and label, if gold has (see `scoring/strings.py`).
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain, pairwise, repeat

import numpy as np

from spaneval.model.arrays import Ints, distinct, where
from spaneval.model.block import GOLD
from spaneval.model.errors import quoted
from spaneval.model.folding import fold_character, folded
from spaneval.model.grams import Grams
from spaneval.model.scripts import joins_word
from spaneval.model.spans import Spans
from spaneval.read.notations.offsets import RunningText
from spaneval.read.records import UNPLACED, Records

Place = tuple[int, int]
_MOST_SCANNED = 1 << 24  # characters, over all the passes for one record's strings; after that its text is indexed
_GRAM_SIZES = (16, 8, 4, 2, 1)


def with_strings_placed(records: Records, spans: Spans, running: RunningText, side: int) -> Spans:
    """`spans` are the records' own in the running text, with each string still at its record's start."""
    stated = records.stated
    assert stated is not None
    if stated.surfaces is None or not len(strings := where(stated.spans.start == UNPLACED)):
        return spans
    wanted = stated.surfaces[strings].tolist()
    owners = stated.bounds.searchsorted(strings, "right") - 1
    starts, ends, unsettled = _at_first_places(wanted, owners, running)
    for record in unsettled.tolist():
        own = slice(*owners.searchsorted([record, record + 1]).tolist())
        starts[own], ends[own] = zip(
            *(place or (0, 0) for place in look_up(wanted[own], running.texts[record])), strict=True
        )
    spans = replace(spans, start=spans.start.copy(), end=spans.end.copy(), string=np.full(len(spans), None))
    assert spans.string is not None
    spans.start[strings] += starts
    spans.end[strings] += ends
    spans.string[strings] = [string or " " for string in wanted]  # an empty one would pass for none
    if len(lost := strings[ends == 0]):
        if side == GOLD:
            problem = f"{quoted(stated.surfaces[lost[0]])} is not in the text as often as this record lists it"
            raise records.refusal_at_span(int(lost[0]), problem)
        spans.own_text = np.full(len(spans), None)
        spans.own_text[lost] = spans.string[lost]
    return spans


def _at_first_places(strings: list[str], owners: Ints, running: RunningText) -> tuple[Ints, Ints, Ints]:
    """Each string's first place in its record; and the records where `look_up` might choose otherwise.

    It would not where all of a record's first places are whole words that do not overlap, as most are. A string that
    is nowhere in the text has the place 0 to 0.
    """
    sizes = np.diff(running.bounds).take(owners) * np.bincount(owners).take(owners)
    texts = map([*running.texts, ""].__getitem__, np.where(sizes > _MOST_SCANNED, -1, owners).tolist())
    strings = list(map(str.strip, strings))
    starts = np.fromiter(map(str.find, texts, strings), np.intp, len(strings))
    ends = starts + np.fromiter(map(len, strings), np.intp, len(strings))
    doubtful, lost = (starts < 0) | (starts == ends), np.zeros(len(strings), bool)
    for at in where(doubtful & (sizes <= _MOST_SCANNED)).tolist():
        lost[at] = folded(strings[at]) not in folded(running.texts[owners[at]])
    bases = running.bounds.take(owners)
    places = Spans(bases + starts * ~doubtful, bases + ends * ~doubtful, owners)
    doubtful |= running.cut_words(places)
    order = where(~lost).take(places.start[~lost].argsort())
    doubtful[order[1:]] |= places.start[order[1:]] < np.maximum.accumulate(places.end[order[:-1]])
    return starts * ~lost, ends * ~lost, distinct(owners[doubtful & ~lost])


def on_own_lines(sides: Sequence[Records]) -> tuple[RunningText, list[Spans]]:
    """Where neither side has a text, one is made of their strings: a line for each, shared by equal ones."""
    texts = []
    places: list[list[Place]] = [[] for _ in sides]
    stated = [records.stated for records in sides if records.stated]
    strings: list[list[str]] = [[] if own.surfaces is None else own.surfaces.tolist() for own in stated]
    base = 0
    for bounds in zip(*(pairwise(own.bounds.tolist()) for own in stated), strict=True):
        lines: dict[tuple[str, int], Place] = {}  # by a string and how often it came before
        text = ""
        for listed, found, (first, stop) in zip(strings, places, bounds, strict=True):
            seen: Counter[str] = Counter()
            for string in listed[first:stop]:
                line = folded(string), seen[folded(string)]
                seen[line[0]] += 1
                if line not in lines:
                    lines[line] = base + len(text), base + len(text) + len(string)
                    text += string + "\n"
                found.append(lines[line])
        texts.append(text)
        base += len(text) + 1
    spans = []
    for own, found in zip(stated, places, strict=True):
        start, end = np.array(found, np.intp).reshape(-1, 2).T
        spans.append(replace(own.spans, start=start, end=end, string=own.surfaces))
    return RunningText(texts), spans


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
        self._text, self._as_spelled = text, _Searched(text)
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
        return ((start, start + len(string)) for start in self._as_spelled.occurrences(string))

    def _loosely(self, string: str) -> Iterator[Place]:
        """Whatever the spacing, letter case and Unicode form, as texts are compared."""
        wanted = folded(string)
        for start in self._folded.occurrences(wanted) if wanted else ():
            yield self._origins[start], self._origins[start + len(wanted) - 1] + 1

    @cached_property
    def _folded(self) -> "_Searched":
        return _Searched(folded(self._text))

    @cached_property
    def _origins(self) -> list[int]:
        """For each character of the folded text, the one that it came from."""
        return list(chain.from_iterable(map(repeat, range(len(self._text)), map(len, map(fold_character, self._text)))))

    def _is_whole(self, place: Place) -> bool:
        text = self._text
        return not any(0 < at < len(text) and joins_word(text[at - 1]) and joins_word(text[at]) for at in place)


class _Searched:
    """A text that is scanned for each string until that has taken long, and is then indexed, so time stays linear."""

    def __init__(self, text: str) -> None:
        self._text, self._scanned = text, 0
        self._indexes: dict[int, Grams] = {}

    def occurrences(self, string: str) -> Iterator[int]:
        text = self._text
        self._scanned += len(text)
        if self._scanned > max(_MOST_SCANNED, 64 * len(text)):
            yield from (start for start in self._candidates(string) if text.startswith(string, start))
            return
        start = -1
        while (start := text.find(string, start + 1)) >= 0:
            yield start

    def _candidates(self, string: str) -> list[int]:
        size = next(size for size in _GRAM_SIZES if size <= len(string))
        if size not in self._indexes:
            self._indexes[size] = Grams(self._text, size)
        places: list[int] = self._indexes[size].starts_of(string).tolist()
        return places
