"""A system's counts in each of gold's records: all that intervals, tests and `Result.records` need of its spans."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, Self

import numpy as np

from spaneval.explain.same_gold import GoldDigest
from spaneval.model.arrays import EMPTY, Ints
from spaneval.model.block import RECORD_ID
from spaneval.model.settings import Settings
from spaneval.scoring.by_record import RecordCounter, Rows, as_id
from spaneval.scoring.matched import Matched
from spaneval.scoring.tally import Tally

# Sentences of a document are not independent, but it takes this many units for resampling to work.
ENOUGH_UNITS = 20


class Ledger:
    """It takes a result's stretches in order, which may come from several inputs, and need not keep them.

    `keys` are the fields of each record to hold too. With a `digest`, it can be checked that two share their gold.
    """

    def __init__(self, keys: Iterable[str] = (), digest: GoldDigest | None = None) -> None:
        self.digest = digest
        self.stretches: list[Matched] | None = []  # kept only while there are too few sentences to resample
        self._keys = tuple(keys)
        self._counter = RecordCounter(self._keys)
        self._parts: list[Rows] = []
        self._marked, self._inputs = [EMPTY], list[int]()  # the records that open a document, and an input
        self._size = 0

    @classmethod
    def for_comparing(cls, settings: Settings, systems: int) -> Self:
        return cls(settings.by, GoldDigest(settings) if systems > 1 else None)

    def filled(self, tally: Tally) -> Self:
        """With the stretches that a result kept."""
        for stretch in tally.kept():
            self.add(stretch)
        return self

    def add(self, stretch: Matched) -> None:
        block = stretch.gold.block
        if not block.sentences_before:
            self._inputs.append(self._size)
            if len(stretch.sentences) and self._counter.has_begun:
                self._parts.append(_narrowed(self._counter.last()))
                self._counter = RecordCounter(self._keys)
        self._parts.append(_narrowed(self._counter.add(stretch)))
        if len(block.documents):
            self._marked.append(self._size + block.sentences.searchsorted(block.documents))
        self._size += len(stretch.sentences)
        if self._size >= ENOUGH_UNITS:
            self.stretches = None
        elif self.stretches is not None:
            self.stretches.append(stretch.compacted())
        if self.digest:
            self.digest.add(stretch)

    @cached_property
    def rows(self) -> Rows:
        """Its counts are 16-bit integers where they fit that with room to add a few, and else floats."""
        parts, self._parts = [*self._parts, _narrowed(self._counter.last())], []
        values = {key: np.concatenate([rows.values[key] for rows in parts]) for key in self._keys}
        return Rows(np.hstack([rows.counts for rows in parts]), values)

    @cached_property
    def ids(self) -> list[Any] | None:
        """None if gold has none. `RECORD_ID` must be among the keys."""
        ids = self.rows.values[RECORD_ID].tolist()
        return None if ids.count(None) == len(ids) else list(map(as_id, ids))

    @cached_property
    def document_starts(self) -> Ints:
        """The records that open a document, or none if gold marks too few. No document runs on into the next input."""
        if len(marked := np.concatenate(self._marked)) < ENOUGH_UNITS:
            return EMPTY
        starts = np.union1d(marked, self._inputs)
        return starts[starts < self._size]


def _narrowed(rows: Rows) -> Rows:
    counts = rows.counts
    fits = counts.max(initial=0) < 2**12 and (counts == counts.round()).all()
    return Rows(counts.astype(np.int16), rows.values) if fits else rows


def ids_of(tally: Tally) -> list[Any] | None:
    return Ledger([RECORD_ID]).filled(tally).ids
