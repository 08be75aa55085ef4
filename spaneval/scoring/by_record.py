"""The headline's counts in each of gold's records, and their sums over slices.

A span belongs to the record in which it starts. A true positive is counted where gold has it.
"""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from spaneval.model.arrays import Array, Bools, Floats, Ints, objects, where
from spaneval.model.block import DOCUMENT, Block, Source
from spaneval.model.classes import without_point_zero
from spaneval.model.errors import InputError, listed, quoted
from spaneval.read.objects.numbering import Numberer
from spaneval.scoring.matched import Matched, Side

LENGTH, NO_VALUE = "length", "(none)"
_LONGEST = {"tokens": (5, 10, 20, 40, 80), "characters": (25, 50, 100, 200, 400, 1000, 5000)}  # of each class

_LONG_TOKEN = 12  # units, on average, from which a record's one token is a whole text

# By key and then by value: gold's count, the true positives, the false positives, and the records.
Slices: TypeAlias = dict[str, dict[str, tuple[float, ...]]]


class Rows(NamedTuple):
    """Some whole records."""

    counts: Floats  # see `credit_by_unit`
    values: dict[str, Array]  # by key, as they were read


def credit_by_unit(stretch: Matched, starts: Ints) -> Floats:
    """A column for each unit that starts at these places, after one for the unit that an earlier stretch began.

    The rows are gold's count, the true positives, the false positives and the predictions' own credit, which is the
    true positives unless a matched pair straddles two units. With a vocabulary, the first two follow for unseen items.
    """

    def sums(side: Side, chosen: Bools | None) -> list[Array]:
        unit, columns = starts.searchsorted(side.spans.start, "right"), [side.credit.worth, side.credit.earned]
        if chosen is not None:
            unit, columns = unit[chosen], [None if column is None else column[chosen] for column in columns]
        return [np.bincount(unit, weights, len(starts) + 1) for weights in columns]

    (gold, tp), (pred, earned) = (
        sums(side, None if stretch.counted is None else stretch.counted.take(side.spans.label))
        for side in (stretch.gold, stretch.pred)
    )
    unseen = [] if stretch.seen is None else sums(stretch.gold, ~stretch.seen)
    return np.array([gold, tp, pred - earned, earned, *unseen], float)


class RecordCounter:
    """Takes one input's stretches in order. The last record is held back, as the next stretch may have more of it."""

    def __init__(self, keys: Iterable[str]) -> None:
        self._keys = tuple(keys)
        self._open = Rows(np.zeros((1, 1)), {})
        self.has_begun = False
        self._unit = ""  # of the records' lengths, if those are a key
        self._document: Any = None
        self._documents = 0

    def add(self, stretch: Matched) -> Rows:
        counts, block = credit_by_unit(stretch, stretch.sentences), stretch.gold.block
        counts[:, 0] += self._open.counts[:, 0]
        values = {key: self._values(key, block) for key in self._keys}
        if not self.has_begun and len(block.sentences):  # what was predicted before gold's text begins
            counts[:, 1] += counts[:, 0]
            counts, values, self.has_begun = counts[:, 1:], {key: own[1:] for key, own in values.items()}, True
        self._open = Rows(counts[:, -1:], {key: own[-1:] for key, own in values.items()})
        return self._named(Rows(counts[:, :-1], {key: own[:-1] for key, own in values.items()}))

    def last(self) -> Rows:
        size = int(self.has_begun or self._open.counts.any())
        values = {key: self._open.values.get(key, np.full(1, None))[:size] for key in self._keys}
        return self._named(Rows(self._open.counts[:, :size], values))

    def _values(self, key: str, block: Block) -> Array:
        """The open record's, and then that of each record that starts here."""
        own, earlier = (block.fields or {}).get(key), self._open.values.get(key)
        if key == LENGTH and (self._unit or own is None or all(value is None for value in own.tolist())):
            lengths = self._lengths(block)
            lengths[0] += 0 if earlier is None else earlier[0]
            return lengths
        own = np.full(len(block.sentences), None) if own is None else own
        own = self._documents_of(block, own) if key == DOCUMENT else own
        return np.concatenate([np.full(1, None) if earlier is None else earlier, own])

    def _lengths(self, block: Block) -> Ints:
        text, bounds = block.text, np.append(0, block.bounds)
        if text is None and block.spans is not None:
            raise InputError("`--by length` needs gold's text, and it has none", block.origin.name)
        one_each = block.size == len(block.sentences)
        whole_texts = text is not None and (
            text.running or (one_each and len(text.packed()) > _LONG_TOKEN * block.size)
        )
        self._unit = self._unit or ("characters" if whole_texts else "tokens")
        return np.diff(text.characters().offsets[bounds] if text is not None and self._unit == "characters" else bounds)

    def _documents_of(self, block: Block, names: Array) -> Array:
        """A document's name stands on its first record. One that is marked but has no name goes by its number."""
        names = objects([self._document, *names.tolist()])
        marked = block.sentences.searchsorted(block.documents) + 1
        for record in marked[marked < len(names)].tolist():
            self._documents += 1
            names[record] = self._documents if names[record] is None else names[record]
        named = np.zeros(len(names), np.intp)
        given = where(np.not_equal(names, np.array(None)))
        named[given] = given
        names = names.take(np.maximum.accumulate(named))
        self._document = names[-1]
        return names[1:]

    def _named(self, rows: Rows) -> Rows:
        if self._unit:
            longest = _LONGEST[self._unit]
            classes = [f"{low + 1}-{high} {self._unit}" for low, high in zip((0, *longest), longest, strict=False)]
            names = objects([*classes, f"{longest[-1] + 1}+ {self._unit}"])
            rows.values[LENGTH] = names.take(np.searchsorted(longest, rows.values[LENGTH]))
        return rows


def as_id(value: Any) -> Any:
    value = value.decode() if isinstance(value, bytes) else value
    return None if isinstance(value, str) and not value else value


def slice_numbers(values: Array) -> tuple[Ints, list[str]]:
    """Each record's slice, and the slices' names. `1`, `"1"` and `1.0` are one."""
    numberer, items = Numberer(), values.tolist()
    try:
        numbers = numberer.number([items])
    except TypeError:  # lists or dicts
        numberer = Numberer()
        numbers = numberer.number(
            [[item if isinstance(item, Hashable) else str(item) if len(item) else None for item in items]]
        )
    names = Numberer()
    return names.number([map(_slice_name, numberer.items())]).take(numbers), names.items()


def _slice_name(value: Any) -> str:
    is_missing = not isinstance(value, str | bytes) and str(value) in ("None", "nan", "<NA>", "NaT")
    text = value.decode() if isinstance(value, bytes) else "" if is_missing else str(value)
    return without_point_zero(text.strip()) or NO_VALUE


class Slicer:
    """Its memory grows with the slices, and not with the input."""

    def __init__(self, keys: tuple[str, ...]) -> None:
        self._counter = RecordCounter(keys)
        self._totals: dict[str, dict[str, Floats]] = {key: {} for key in keys}

    def add(self, stretch: Matched) -> None:
        self._sum(self._counter.add(stretch))

    def finished(self, gold: Source) -> Slices:
        self._sum(self._counter.last())
        for key, totals in self._totals.items():
            if list(totals) == [NO_VALUE]:
                fields = listed(map(quoted, gold.form.fields), 12)
                known = f"its fields are {fields}" if fields else "it has no named fields"
                raise InputError(
                    f"no record of gold has {quoted(key)}, which --by names; {known}. "
                    "`--by length` needs none, and `--by document` only marks where documents start",
                    gold.origin.name,
                )
        return {
            key: {name: tuple(own.tolist()) for name, own in totals.items()} for key, totals in self._totals.items()
        }

    def _sum(self, rows: Rows) -> None:
        for key, totals in self._totals.items():
            numbers, names = slice_numbers(rows.values[key])
            sums = np.array([np.bincount(numbers, weights, len(names)) for weights in (*rows.counts[:3], None)])
            for name, own in zip(names, sums.T, strict=True):
                totals[name] = totals.get(name, 0) + own
