"""What went wrong in a result, and where."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from spaneval.explain.advice import cut_words_note, gains_by_kind
from spaneval.explain.breakdown import Confusion, Lengths, confusion_of, recall_by_length
from spaneval.explain.grouping import KINDS, TEXT, group
from spaneval.explain.listing import Error, GroupedStretch, listed, phrases, places_in
from spaneval.explain.printable import Printable
from spaneval.explain.result import Result
from spaneval.explain.slices import ids_of, rows_of
from spaneval.explain.stretches import LabelNumbers, labelled
from spaneval.explain.units import sentence_name
from spaneval.model.arrays import Bools, Floats, where
from spaneval.model.block import GOLD, PRED, Block
from spaneval.model.counts import plain
from spaneval.model.errors import InputError, quoted
from spaneval.model.errors import listed as joined
from spaneval.model.settings import Settings
from spaneval.scoring.by_record import Rows
from spaneval.scoring.notes import Note

if TYPE_CHECKING:
    from spaneval.render.document import Document, Table
    from spaneval.render.tables import TableForm

_WORST = 10
_NOTHING = 1e-9  # sums of weights round
Phrases = tuple[tuple[str | None, str], ...]  # the text and label of each span


class Repeated(NamedTuple):
    """An error that was made more than once."""

    kind: str
    gold: Phrases
    pred: Phrases
    times: int


class Worst(NamedTuple):
    """A record with many errors."""

    id: Any  # None if gold has no ids
    sentence: int  # from 1
    errors: float  # its false positives and false negatives


def check_request(settings: Settings, kinds: Iterable[str] = (), top: int | None = None) -> None:
    """What can be refused before any file is read."""
    if settings.match == "coverage":
        raise InputError("--match coverage counts characters, and errors are made of spans; choose another --match")
    check_kinds(kinds, KINDS)
    check_top(top)


def check_kinds(kinds: Iterable[str], known: Collection[str]) -> None:
    if unknown := set(kinds) - set(known):
        raise InputError(f"--kind cannot be {quoted(min(unknown))}; choose from {', '.join(known)}")


def check_top(top: int | None) -> None:
    if top is not None and (not isinstance(top, int | np.integer) or top < 0):
        raise InputError(f"--top takes a number of errors, 0 or more, not {quoted(top)}")


class Errors(Printable):
    """What `Result.errors()` returns: a sequence of errors in the order of the text, with their counts.

    Kinds, labels and a positive class choose the errors, and `top` how many are listed. Confusion and recall are of
    the whole.
    """

    result: Result
    labels: list[str]  # all of the result's
    only_kinds: tuple[str, ...]
    only_labels: tuple[str, ...]
    top: int | None

    def __init__(self, result: Result, kind: object = (), label: object = (), top: int | None = None) -> None:
        check_request(result.tally.settings, names_in(kind), top)
        vars(self).update(result=result, labels=list(result.labels), only_kinds=names_in(kind), top=top)
        vars(self).update(only_labels=tuple(map(self._spelled, names_in(label))))

    @cached_property
    def kinds(self) -> Mapping[str, int]:
        """How many errors there are of each kind. `text` is there only where it occurs."""
        counts = np.zeros(len(KINDS), int)
        for stretch in self.chosen:
            counts += np.bincount(stretch.groups.kind, minlength=len(KINDS))
        return MappingProxyType({kind: int(counts[at]) for at, kind in enumerate(KINDS) if at != TEXT or counts[at]})

    @property
    def total(self) -> int:
        """How many errors pass the filters, whether or not `top` lets them be listed."""
        return sum(self.kinds.values())

    @cached_property
    def matrix(self) -> Confusion:
        return confusion_of(self.stretches, self.labels)

    @property
    def confusion(self) -> dict[str, dict[str, float]]:
        """Spans by gold label and then predicted label, with `(missed)`, `(spurious)` and `(boundary)`."""
        return self.matrix.to_dict()

    @cached_property
    def lengths(self) -> tuple[Lengths, ...]:
        """Recall by the length of gold's spans."""
        return tuple(recall_by_length(self.stretches, self.result.task))

    @cached_property
    def frequent(self) -> tuple[Repeated, ...]:
        """The errors that were made more than once, the most frequent first."""
        return tuple(self.most_frequent(self.top))

    @cached_property
    def records(self) -> Mapping[str, int]:
        """How many records gold has, and how many of them are `right`: they have no error."""
        return MappingProxyType({"total": len(self._wrong), "right": int(np.count_nonzero(self._wrong < _NOTHING))})

    @cached_property
    def worst(self) -> tuple[Worst, ...]:
        """The records with the most false positives and false negatives: ten, or `top`."""
        wrong = where(self._wrong >= _NOTHING)
        chosen = wrong[(-self._wrong[wrong]).argsort(kind="stable")[: _WORST if self.top is None else self.top]]
        return tuple(Worst(self.ids and self.ids[at], at + 1, plain(self._wrong[at])) for at in chosen.tolist())

    @cached_property
    def gains(self) -> Mapping[str, float]:
        """For each kind, the rise in F1 if its errors' predictions were gold's spans. The largest comes first."""
        return MappingProxyType(gains_by_kind(filter(len, self.chosen), self.result))

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        return *self.result.notes, *cut_words_note(self.stretches, self.result)

    @cached_property
    def ids(self) -> list[Any] | None:
        """Each record's id, if gold has any."""
        return ids_of(self._rows)

    def most_frequent(self, top: int | None) -> list[Repeated]:
        """Ties come in the order of the text."""
        counts: Counter[tuple[str, Phrases, Phrases]] = Counter()
        for stretch in filter(len, self.chosen):
            counts.update(phrases(stretch, self.labels))
        return [Repeated(*error, times) for error, times in counts.most_common(top) if times > 1]

    def first(self, top: int | None) -> Iterator[Error]:
        wanted = self.total if top is None else top
        for stretch in filter(len, self.chosen):
            if wanted <= 0:
                return
            size = len(stretch)
            shown = replace(stretch, groups=stretch.groups.only(np.arange(wanted))) if wanted < size else stretch
            yield from listed(shown, self.labels, sentence_name(self.result.tally), self.ids)
            wanted -= size

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON, as `--json` prints it."""
        return self._findings() | {"pairing": self.result.pairing}

    def __len__(self) -> int:
        return self.total if self.top is None else min(self.total, self.top)

    def __iter__(self) -> Iterator[Error]:
        return iter(self._listed)

    def __getitem__(self, index: Any) -> Any:
        return self._listed[index]

    def __eq__(self, other: object) -> bool:
        return self._findings() == other._findings() if isinstance(other, Errors) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self.kinds.values()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Errors, (self.result, self.only_kinds, self.only_labels, self.top)

    def __repr__(self) -> str:
        kinds = "".join(f" {kind}={count}" for kind, count in self.kinds.items() if count)
        return f"<Errors total={self.total}{kinds}>"

    def _report(self) -> Document:
        from spaneval.render.errors import error_report

        return error_report(self)

    def _table(self, form: TableForm) -> Table:
        from spaneval.render.errors import error_table

        return error_table(self)

    def _findings(self) -> dict[str, Any]:
        scores = self.result.to_dict()
        return {
            "overall": scores["overall"],
            "total": self.total,
            "kinds": dict(self.kinds),
            "gains": dict(self.gains),
            "records": dict(self.records),
            "worst": [record._asdict() for record in self.worst],
            "confusion": self.confusion,
            "lengths": [row._asdict() for row in self.lengths],
            **{name: scores[name] for name in ("iv", "oov", "oov_rate", "semeval", "slices") if name in scores},
            "frequent": [
                {"kind": kind, "gold": _spelled_out(gold), "pred": _spelled_out(pred), "times": times}
                for kind, gold, pred, times in self.frequent
            ],
            "errors": [error.to_dict() for error in self],
            "notes": list(map(asdict, self.notes)),
            "signature": scores["signature"],
        }

    @cached_property
    def _rows(self) -> Rows:
        return rows_of(self.result.tally)

    @cached_property
    def _wrong(self) -> Floats:
        gold, tp, fp = self._rows.counts
        wrong: Floats = gold - tp + fp
        return wrong

    @cached_property
    def _listed(self) -> tuple[Error, ...]:
        return tuple(self.first(self.top))

    @cached_property
    def stretches(self) -> list[GroupedStretch]:
        """All the errors, whatever the filters."""
        return list(self._grouped())

    @cached_property
    def chosen(self) -> list[GroupedStretch]:
        """The errors that pass the filters."""
        filtered = self.only_kinds or self.only_labels or self.result.positive is not None
        return list(map(self._chosen, self.stretches)) if filtered else self.stretches

    def _spelled(self, label: str) -> str:
        numbers = LabelNumbers(self.result)
        if numbers.of(label) == numbers.absent:
            known = joined(map(quoted, self.labels), 20) or "none"
            raise InputError(f"neither side has the label {quoted(label)}, which --label names; the labels are {known}")
        return self.labels[numbers.of(label)]

    def _grouped(self) -> Iterator[GroupedStretch]:
        leads = 0, 0
        for sentences, matched, labels in labelled(self.result):
            yield GroupedStretch(matched, group(matched, labels), labels, sentences, leads)
            leads = _lead_after(matched.gold.block, leads[GOLD]), _lead_after(matched.pred.block, leads[PRED])

    def _chosen(self, stretch: GroupedStretch) -> GroupedStretch:
        chosen = np.array([kind in (self.only_kinds or KINDS) for kind in KINDS])[stretch.groups.kind]
        if self.only_labels:
            chosen &= self._with_label(stretch, self.only_labels)
        if self.result.positive is not None:  # other classes' confusions are no false positives or negatives
            chosen &= self._with_label(stretch, [self.result.positive])
        return replace(stretch, groups=stretch.groups.only(where(chosen)))

    def _with_label(self, stretch: GroupedStretch, labels: Collection[str]) -> Bools:
        wanted = np.isin(stretch.labels, [number for number, name in enumerate(self.labels) if name in labels])
        found = np.zeros(len(stretch.groups.kind), bool)
        for side, members in enumerate(stretch.groups.members):
            found[members.owners()[wanted[stretch.spans(side).label]]] = True
        return found


def names_in(given: object) -> tuple[str, ...]:
    """Classes may be numbers, which results name by their digits."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return () if given is None else (str(given),)
    return tuple(dict.fromkeys(map(str, given)))


def _spelled_out(phrases: Phrases) -> list[dict[str, str | None]]:
    return [{"text": text, "label": label} for text, label in phrases]


def _lead_after(block: Block, lead: int) -> int:
    """How much there is so far of the sentence that the block leaves open."""
    if block.closed:
        return 0
    opening, end = places_in(block, np.array([block.sentences.max(initial=0), block.size])).tolist()
    return int(end - opening) + (0 if len(block.sentences) else lead)
