"""Everything that a run counted. Tallies pool: the sum of the parts is the tally of the whole."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from operator import add
from typing import TypeAlias, TypeVar

from spaneval.model.block import Pairing, Reading
from spaneval.model.classes import label_key
from spaneval.model.counts import Counts
from spaneval.model.errors import InputError
from spaneval.model.remarks import Remarks
from spaneval.model.running_total import RunningTotal
from spaneval.model.schemes import Forms
from spaneval.model.settings import Settings
from spaneval.scoring.matched import Stretches

Triple: TypeAlias = tuple[float, float, float]
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


@dataclass(slots=True)
class Tally:
    settings: Settings
    task: str
    readings: tuple[Reading, Reading]
    # By label: gold's count, the prediction's and the credit. Plain numbers, as most runs ask only for their sums.
    by_label: dict[str, Triple]
    # Scores beside the headline, by name: "boundaries", "oov", "semeval exact" and so on.
    others: dict[str, Counts] = field(default_factory=dict)
    tag_total: RunningTotal[Counts] | None = None
    confusion: dict[tuple[str, str], float] = field(default_factory=dict)
    form_totals: tuple[RunningTotal[Forms] | None, RunningTotal[Forms] | None] = (None, None)
    remarks: Remarks = field(default_factory=Remarks)
    met: set[str] = field(default_factory=set)  # every label, before and after mapping
    # Where letter case is overlooked: how many predicted spans had each spelling.
    spellings: dict[str, int] | None = None
    stretches: Stretches | None = None  # None if only totals were kept
    pairing: Pairing = field(default_factory=Pairing)
    by_tag: dict[str, Triple] = field(default_factory=dict)  # in the words task, by part of speech
    slices: dict[str, dict[str, tuple[float, ...]]] = field(default_factory=dict)  # see `by_record.Slices`

    def key(self, label: str) -> str:
        """Labels with the same key were counted as one."""
        return label_key(label, self.task, self.folds_case)

    @property
    def folds_case(self) -> bool:
        return self.spellings is not None

    def kept(self) -> Stretches:
        if self.stretches is None:
            raise InputError("this result holds totals only, and not each record's spans; score it with score_tags")
        return self.stretches

    @property
    def tags(self) -> Counts | None:
        """The tags that agree, if they paired one to one throughout."""
        return self.tag_total.value() if self.tag_total else None

    @property
    def forms(self) -> list[Forms | None]:
        """How each side's tags formed their spans, if it has tags."""
        return [total.value() if total else None for total in self.form_totals]

    @property
    def labels(self) -> dict[str, Counts]:
        """The labels that either side has."""
        return {name: Counts.of(gold, pred, tp) for name, (gold, pred, tp) in self.by_label.items() if gold or pred}

    @property
    def signature(self) -> str:
        return self.settings.signature(self.task)

    def __add__(self, other: Tally) -> Tally:
        if self.task != other.task and self.settings == other.settings:  # an empty batch shows no task
            if not self.readings[0].sentences and not self.labels:
                return other
            if not other.readings[0].sentences and not other.labels:
                return self
        if (self.settings is not other.settings or self.task != other.task) and self.signature != other.signature:
            raise InputError(
                f"results made with different settings cannot be added:\n  {self.signature}\n  {other.signature}"
            )
        if self.settings.distinct == "corpus":
            raise InputError(
                "results under `--distinct corpus` cannot be added, as both may count one text; score it whole"
            )
        if self.slices.keys() != other.slices.keys():
            raise InputError(
                f"results that are sliced by other keys cannot be added: {list(self.slices)}, {list(other.slices)}"
            )
        remarks = Remarks(self.remarks)
        remarks.absorb(other.remarks)
        spellings = (
            None
            if self.spellings is None or other.spellings is None
            else _added(self.spellings, other.spellings.items(), add)
        )
        labels = _added(self.by_label, other.by_label.items(), _add_triples)
        gold_forms, pred_forms = (
            mine + theirs if mine and theirs else mine or theirs
            for mine, theirs in zip(self.form_totals, other.form_totals, strict=True)
        )
        gold_reading, pred_reading = map(Reading.pooled, self.readings, other.readings)
        confusion = _added(self.confusion, other.confusion.items(), add)
        if spellings is not None or self.task == "labels":
            labels, confusion = _spelled_once(
                labels, confusion, partial(label_key, task=self.task, fold_case=spellings is not None)
            )
        return Tally(
            self.settings,
            self.task,
            (gold_reading, pred_reading),
            labels,
            _added(self.others, other.others.items(), add),
            self.tag_total + other.tag_total if self.tag_total and other.tag_total else None,
            confusion,
            (gold_forms, pred_forms),
            remarks,
            self.met | other.met,
            spellings,
            self.stretches + other.stretches if self.stretches and other.stretches else None,
            self.pairing if self.pairing == other.pairing else Pairing("several"),
            _added(self.by_tag, other.by_tag.items(), _add_triples),
            {key: _added(own, other.slices[key].items(), _add_each) for key, own in self.slices.items()},
        )


def _add_each(one: tuple[float, ...], other: tuple[float, ...]) -> tuple[float, ...]:
    return tuple(map(add, one, other))


def _add_triples(one: Triple, other: Triple) -> Triple:
    return one[0] + other[0], one[1] + other[1], one[2] + other[2]


def _added(
    totals: dict[_Key, _Value], more: Iterable[tuple[_Key, _Value]], plus: Callable[[_Value, _Value], _Value]
) -> dict[_Key, _Value]:
    totals = totals.copy()
    for key, value in more:
        totals[key] = plus(totals[key], value) if key in totals else value
    return totals


def _spelled_once(
    labels: dict[str, Triple], confusion: dict[tuple[str, str], float], key: Callable[[str], str]
) -> tuple[dict[str, Triple], dict[tuple[str, str], float]]:
    """Join the parts' spellings of one label: `1` comes before `True`, and gold's before a predicted one."""
    chosen: dict[str, str] = {}
    for name in sorted(labels, key=lambda name: (not name.isdecimal(), not labels[name][0])):
        chosen.setdefault(key(name), name)
    spelled = {name: chosen[key(name)] for name in labels}
    return (
        _added({}, ((spelled[name], triple) for name, triple in labels.items()), _add_triples),
        _added({}, (((spelled[gold], spelled[pred]), items) for (gold, pred), items in confusion.items()), add),
    )
