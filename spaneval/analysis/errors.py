"""What went wrong in a result, and where."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from spaneval.analysis.breakdown import Confusion, Lengths, confusion_of, recall_by_length
from spaneval.analysis.grouping import KINDS, TEXT, group
from spaneval.analysis.listing import Error, GroupedStretch, listed, phrases, places_in
from spaneval.analysis.trail import LabelNumbers, labelled
from spaneval.analysis.units import sentence_name
from spaneval.core.arrays import Bools, where
from spaneval.core.block import GOLD, PRED, Block
from spaneval.core.errors import InputError, quoted
from spaneval.core.errors import listed as joined
from spaneval.core.settings import Settings
from spaneval.core.summary import Summary

Phrases = tuple[tuple[str | None, str], ...]  # the text and label of each span


class Repeated(NamedTuple):
    """An error that was made more than once."""

    kind: str
    gold: Phrases
    pred: Phrases
    times: int


def check_request(settings: Settings, kinds: Iterable[str] = (), top: int | None = None) -> None:
    """What can be refused before any file is read."""
    if settings.match == "coverage":
        raise InputError("--match coverage counts characters, and errors are made of spans; choose another --match")
    if unknown := set(kinds) - set(KINDS):
        raise InputError(f"--kind cannot be {quoted(min(unknown))}; choose from {', '.join(KINDS)}")
    if top is not None and (not isinstance(top, int | np.integer) or top < 0):
        raise InputError(f"--top takes a number of errors, 0 or more, not {quoted(top)}")


class Diagnosis:
    """Kinds, labels and a positive class choose the errors. Confusion and recall are of the whole."""

    def __init__(self, summary: Summary, kinds: tuple[str, ...] = (), labels: tuple[str, ...] = ()) -> None:
        check_request(summary.tally.settings, kinds)
        self.summary = summary
        self.names = list(summary.labels)
        self.only_kinds = kinds
        self.only_labels = tuple(map(self._spelled, labels))
        self._whole = list(self._stretches())
        chosen = map(self._chosen, self._whole) if kinds or labels or summary.positive is not None else self._whole
        self._stretches_with_errors = [stretch for stretch in chosen if len(stretch.groups.kind)]

    @cached_property
    def kinds(self) -> dict[str, int]:
        """How many errors there are of each kind. `text` is there only where it occurs."""
        counts = np.zeros(len(KINDS), int)
        for stretch in self._stretches_with_errors:
            counts += np.bincount(stretch.groups.kind, minlength=len(KINDS))
        return {kind: int(counts[number]) for number, kind in enumerate(KINDS) if number != TEXT or counts[number]}

    @property
    def total(self) -> int:
        return sum(self.kinds.values())

    @cached_property
    def confusion(self) -> Confusion:
        return confusion_of(self._whole, self.names)

    @cached_property
    def lengths(self) -> list[Lengths]:
        return recall_by_length(self._whole, self.summary.task)

    def frequent(self, top: int | None) -> list[Repeated]:
        """The most frequent first, and ties in the order of the text."""
        counts: Counter[tuple[str, Phrases, Phrases]] = Counter()
        for stretch in self._stretches_with_errors:
            counts.update(phrases(stretch, self.names))
        return [Repeated(*error, times) for error, times in counts.most_common(top) if times > 1]

    def errors(self, top: int | None) -> Iterator[Error]:
        """In the order of the text."""
        wanted = self.total if top is None else top
        for stretch in self._stretches_with_errors:
            if wanted <= 0:
                return
            size = len(stretch.groups.kind)
            shown = replace(stretch, groups=stretch.groups.only(np.arange(wanted))) if wanted < size else stretch
            yield from listed(shown, self.names, sentence_name(self.summary.tally))
            wanted -= size

    def _spelled(self, label: str) -> str:
        numbers = LabelNumbers(self.names)
        if numbers.of(label) == numbers.absent:
            known = joined(map(quoted, self.names), 20) or "none"
            raise InputError(f"neither side has the label in --label {quoted(label)}; the labels are {known}")
        return self.names[numbers.of(label)]

    def _stretches(self) -> Iterator[GroupedStretch]:
        leads = 0, 0
        for sentences, matched, labels in labelled(self.summary):
            yield GroupedStretch(matched, group(matched), labels, sentences, leads)
            leads = _lead_after(matched.gold.block, leads[GOLD]), _lead_after(matched.pred.block, leads[PRED])

    def _chosen(self, stretch: GroupedStretch) -> GroupedStretch:
        chosen = np.array([kind in (self.only_kinds or KINDS) for kind in KINDS])[stretch.groups.kind]
        if self.only_labels:
            chosen &= self._with_label(stretch, self.only_labels)
        if self.summary.positive is not None:  # other classes' confusions are no false positives or negatives
            chosen &= self._with_label(stretch, [self.summary.positive])
        return replace(stretch, groups=stretch.groups.only(where(chosen)))

    def _with_label(self, stretch: GroupedStretch, labels: Collection[str]) -> Bools:
        wanted = np.isin(stretch.labels, [number for number, name in enumerate(self.names) if name in labels])
        found = np.zeros(len(stretch.groups.kind), bool)
        for side, members in enumerate(stretch.groups.members):
            found[members.owners()[wanted[stretch.spans(side).label]]] = True
        return found


def _lead_after(block: Block, lead: int) -> int:
    """How much there is so far of the sentence that the block leaves open."""
    if block.closed:
        return 0
    opening, end = places_in(block, np.array([block.sentences.max(initial=0), block.size])).tolist()
    return int(end - opening) + (0 if len(block.sentences) else lead)
