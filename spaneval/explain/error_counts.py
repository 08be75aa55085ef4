"""What `errors` reports, summed stretch by stretch, so that the command need not keep the text.

Labels go by the numbers that the stretches give them. `Errors` turns those into the result's at the end.
"""

import marshal
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from spaneval.explain.advice import Mending, cutting_words, mending_of
from spaneval.explain.breakdown import confused_cells, length_counts
from spaneval.explain.grouping import KINDS, group
from spaneval.explain.ledger import Ledger
from spaneval.explain.listing import GroupedStretch, phrases, places_in
from spaneval.model.arrays import EMPTY, Array, Bools, Ints, where
from spaneval.model.block import GOLD, PRED, RECORD_ID, Block
from spaneval.model.classes import label_key
from spaneval.scoring.matched import Matched

_SLOTS = 1 << 23


class Choice(NamedTuple):
    """Which errors count. With no kinds or no labels, all do."""

    kinds: tuple[str, ...]
    labels: tuple[str, ...]
    fold_case: bool

    def of(self, stretch: GroupedStretch) -> GroupedStretch:
        matched = stretch.matched
        if not self.kinds and not self.labels and matched.counted is None:
            return stretch
        chosen = np.array([kind in (self.kinds or KINDS) for kind in KINDS])[stretch.groups.kind]
        if self.labels:
            keys = {label_key(name, matched.task, self.fold_case) for name in self.labels}
            wanted = [label_key(name, matched.task, self.fold_case) in keys for name in matched.labels]
            chosen &= _with_label(stretch, np.array(wanted, bool))
        if matched.counted is not None:  # other classes' confusions are no false positives or negatives
            chosen &= _with_label(stretch, matched.counted)
        return stretch.only(where(chosen))


def _with_label(stretch: GroupedStretch, wanted: Bools) -> Bools:
    found = np.zeros(len(stretch), bool)
    for side, members in enumerate(stretch.groups.members):
        found[members.owners()[wanted[stretch.spans(side).label]]] = True
    return found


class Grouper:
    """Groups the errors of stretches that come in order."""

    def __init__(self) -> None:
        self._sentences, self._leads = 0, (0, 0)

    def grouped(self, matched: Matched, labels: Ints) -> GroupedStretch:
        stretch = GroupedStretch(matched, group(matched), labels, self._sentences, self._leads)
        self._sentences += len(matched.sentences)
        self._leads = (
            _lead_after(matched.gold.block, self._leads[GOLD]),
            _lead_after(matched.pred.block, self._leads[PRED]),
        )
        return stretch


def _lead_after(block: Block, lead: int) -> int:
    """How much there is so far of the sentence that the block leaves open."""
    if block.closed:
        return 0
    opening, end = places_in(block, np.array([block.sentences.max(initial=0), block.size])).tolist()
    return int(end - opening) + (0 if len(block.sentences) else lead)


class ErrorCounts:
    """The kinds and what mending them gains are of the chosen errors, and the rest is of all."""

    def __init__(self) -> None:
        self.kinds = np.zeros(len(KINDS), int)
        self.mending = Mending(np.zeros(len(KINDS)), np.zeros(len(KINDS)))
        self.cells: Counter[tuple[int, int]] = Counter()  # see `confused_cells`
        self.lengths: dict[str, Array] = {}  # see `length_counts`
        self.wrong_predictions = self.cutting_words = 0

    def add(self, stretch: GroupedStretch, chosen: GroupedStretch) -> None:
        self.kinds += np.bincount(chosen.groups.kind, minlength=len(KINDS))
        self.mending = Mending(*map(np.add, self.mending, mending_of(chosen)))
        for cells in confused_cells(stretch):
            self.cells.update(cells)
        for unit, counts in length_counts(stretch.matched):
            self.lengths[unit] = self.lengths.get(unit, 0) + counts
        self.wrong_predictions += len(stretch.groups.members[PRED].spans)
        self.cutting_words += cutting_words(stretch)


class Repeats:
    """How often each error was made. Most are made once, and of those only a hash is held."""

    def __init__(self) -> None:
        self._hashes = [EMPTY]
        self._met = np.zeros(_SLOTS, bool)  # by hash; where two errors share a slot, one is held needlessly
        self._packed: dict[int, bytes] = {}

    def add(self, stretch: GroupedStretch) -> None:
        errors = list(phrases(stretch)) if len(stretch) else []
        # Python hashes a string's bytes in memory, and those of "US" are those of "单". Their reprs differ.
        hashes, met = list(map(hash, map(repr, errors))), self._met.data
        for error, own in zip(errors, hashes, strict=True):
            if met[own % _SLOTS] and own not in self._packed:
                self._packed[own] = marshal.dumps(error)
            met[own % _SLOTS] = True
        self._hashes.append(np.array(hashes, np.int64))

    def most_frequent(self, top: int | None) -> Iterator[tuple[Any, int]]:
        """Those made more than once, as `phrases` gives them. Ties come in the order of the text."""
        hashes, firsts, times = np.unique(np.concatenate(self._hashes), return_index=True, return_counts=True)
        repeated = where(times > 1)
        chosen = repeated[np.lexsort((firsts[repeated], -times[repeated]))[:top]]
        errors = (marshal.loads(self._packed[own]) for own in hashes[chosen].tolist())
        return zip(errors, times[chosen].tolist(), strict=True)


class ErrorWatcher:
    """Takes one run's stretches as they are scored, and keeps only those with the first `listed` errors."""

    def __init__(self, kinds: Iterable[str], labels: Iterable[str], fold_case: bool, listed: int | None) -> None:
        self.counts, self.repeats, self.ledger = ErrorCounts(), Repeats(), Ledger([RECORD_ID])
        self.stretches: list[GroupedStretch] = []
        self.labels: list[str] = []  # by number; a later stretch may yet spell one otherwise
        self._grouper, self._choice = Grouper(), Choice(tuple(kinds), tuple(labels), fold_case)
        self._listed = listed

    def add(self, matched: Matched) -> None:
        self.labels = matched.labels
        stretch = self._grouper.grouped(matched, np.arange(len(matched.labels)))
        chosen = self._choice.of(stretch)
        if len(chosen) and (self._listed is None or self.counts.kinds.sum() < self._listed):
            self.stretches.append(chosen.only_to_list())
        self.counts.add(stretch, chosen)
        self.repeats.add(chosen)
        self.ledger.add(matched)
