"""What went wrong in a result, and where."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import asdict, replace
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from spaneval.explain.advice import cut_words_note
from spaneval.explain.breakdown import Confusion, Lengths, confusion_of, recall_by_length
from spaneval.explain.error_counts import Choice, ErrorCounts, ErrorWatcher, Grouper, Repeats
from spaneval.explain.grouping import KINDS, TEXT
from spaneval.explain.ledger import Ledger
from spaneval.explain.listing import Error, GroupedStretch, listed
from spaneval.explain.printable import Printable, materialised
from spaneval.explain.result import Result
from spaneval.explain.stretches import LabelNumbers, labelled
from spaneval.explain.units import sentence_name
from spaneval.model.arrays import Floats, Ints, offsets_of, where
from spaneval.model.block import RECORD_ID
from spaneval.model.counts import plain
from spaneval.model.errors import InputError, quoted
from spaneval.model.errors import listed as joined
from spaneval.model.settings import Settings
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

    @classmethod
    def watched(cls, result: Result, watcher: ErrorWatcher, kind: object, label: object, top: int | None) -> Errors:
        """Of a result that kept no stretches, as the watcher took them in its place."""
        errors = cls(result, kind, label, top)
        numbers = np.array(list(map(LabelNumbers(result).of, watcher.labels)), np.intp)
        chosen = [replace(stretch, labels=numbers) for stretch in watcher.stretches]
        vars(errors).update(_counts=watcher.counts, _repeats=watcher.repeats, _ledger=watcher.ledger)
        vars(errors).update(_numbers=numbers, chosen=chosen)
        return errors

    @cached_property
    def kinds(self) -> Mapping[str, int]:
        """How many errors there are of each kind. `text` is there only where it occurs."""
        counts = self._counts.kinds.tolist()
        return MappingProxyType({kind: counts[at] for at, kind in enumerate(KINDS) if at != TEXT or counts[at]})

    @property
    def total(self) -> int:
        """How many errors pass the filters, whether or not `top` lets them be listed."""
        return sum(self.kinds.values())

    @cached_property
    def matrix(self) -> Confusion:
        return confusion_of(self._counts.cells, self._numbers, self.labels)

    @property
    def confusion(self) -> dict[str, dict[str, float]]:
        """Spans by gold label and then predicted label, with `(missed)`, `(spurious)` and `(boundary)`."""
        return self.matrix.to_dict()

    @cached_property
    def lengths(self) -> tuple[Lengths, ...]:
        """Recall by the length of gold's spans."""
        return tuple(recall_by_length(self._counts.lengths))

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
        found = (kind for kind, count in self.kinds.items() if count)
        return MappingProxyType(self._counts.mending.gains(self.result.overall, found))

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        return *self.result.notes, *cut_words_note(self._counts.cutting_words, self._counts.wrong_predictions)

    @property
    def ids(self) -> list[Any] | None:
        """Each record's id, if gold has any."""
        return self._ledger.ids

    def most_frequent(self, top: int | None) -> list[Repeated]:
        """Ties come in the order of the text."""

        def named(phrases: tuple[tuple[str | None, int], ...]) -> Phrases:
            return tuple((text, self.labels[self._numbers[label]]) for text, label in phrases)

        found = self._repeats.most_frequent(top)
        return [Repeated(kind, named(gold), named(pred), times) for (kind, gold, pred), times in found]

    def first(self, top: int | None) -> Iterator[Error]:
        wanted = sum(map(len, self.chosen)) if top is None else top
        for stretch in filter(len, self.chosen):
            if wanted <= 0:
                return
            yield from self._described(stretch.only(np.arange(wanted)) if wanted < len(stretch) else stretch)
            wanted -= len(stretch)

    def numbered(self, numbers: Ints) -> dict[int, Error]:
        """The errors at these places in the sequence, which are in order."""
        bounds = offsets_of(np.array(list(map(len, self.chosen))))
        stretches, found = bounds.searchsorted(numbers, "right") - 1, dict[int, Error]()
        for at in np.unique(stretches).tolist():
            own = numbers[stretches == at]
            found.update(zip(own.tolist(), self._described(self.chosen[at].only(own - bounds[at])), strict=True))
        return found

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON, as `--json` prints it."""
        return materialised(self.as_json())

    def as_json(self) -> dict[str, Any]:
        """As `to_dict`, with iterators for its long lists."""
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
            "frequent": (
                {"kind": kind, "gold": _spelled_out(gold), "pred": _spelled_out(pred), "times": times}
                for kind, gold, pred, times in self.frequent
            ),
            "errors": map(Error.to_dict, self.first(self.top)),
            "notes": list(map(asdict, self.notes)),
            "signature": scores["signature"],
            "pairing": scores["pairing"],
        }

    def __len__(self) -> int:
        return self.total if self.top is None else min(self.total, self.top)

    def __iter__(self) -> Iterator[Error]:
        return iter(self._listed)

    def __getitem__(self, index: Any) -> Any:
        return self._listed[index]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Errors):
            return NotImplemented
        return self.to_dict() | {"pairing": None} == other.to_dict() | {"pairing": None}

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

    @cached_property
    def chosen(self) -> list[GroupedStretch]:
        """Each stretch with its errors that pass the filters."""
        return list(map(Choice(self.only_kinds, self.only_labels, self.result.tally.folds_case).of, self._stretches))

    @cached_property
    def _stretches(self) -> list[GroupedStretch]:
        grouper = Grouper()
        return [grouper.grouped(matched, labels) for _, matched, labels in labelled(self.result)]

    @cached_property
    def _numbers(self) -> Ints:
        """The result's number for each label of `_counts` and `_repeats`."""
        return np.arange(len(self.labels) + 1)

    @cached_property
    def _counts(self) -> ErrorCounts:
        counts = ErrorCounts()
        for stretch, chosen in zip(self._stretches, self.chosen, strict=True):
            counts.add(stretch, chosen)
        return counts

    @cached_property
    def _repeats(self) -> Repeats:
        repeats = Repeats()
        for stretch in self.chosen:
            repeats.add(stretch)
        return repeats

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger([RECORD_ID]).filled(self.result.tally)

    @cached_property
    def _wrong(self) -> Floats:
        gold, tp, fp = self._ledger.rows.counts[:3]
        wrong: Floats = (gold - tp + fp).astype(float)
        return wrong

    @cached_property
    def _listed(self) -> tuple[Error, ...]:
        return tuple(self.first(self.top))

    def _described(self, stretch: GroupedStretch) -> Iterator[Error]:
        return listed(stretch, self.labels, sentence_name(self.result.tally), self.ids)

    def _spelled(self, label: str) -> str:
        numbers = LabelNumbers(self.result)
        if numbers.of(label) == numbers.absent or (
            self.result.tally.settings.exact_labels and label not in self.labels
        ):
            known = joined(map(quoted, self.labels), 20) or "none"
            raise InputError(f"neither side has the label {quoted(label)}, which --label names; the labels are {known}")
        return self.labels[numbers.of(label)]


def names_in(given: object) -> tuple[str, ...]:
    """Classes may be numbers, which results name by their digits."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return () if given is None else (str(given),)
    return tuple(dict.fromkeys(map(str, given)))


def _spelled_out(phrases: Phrases) -> list[dict[str, str | None]]:
    return [{"text": text, "label": label} for text, label in phrases]
