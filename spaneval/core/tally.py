"""Everything that a run counted. Tallies pool: the sum of the parts is the tally of the whole."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from spaneval.core.counts import Counts
from spaneval.core.errors import InputError
from spaneval.core.matched import Trail
from spaneval.core.remarks import Remarks
from spaneval.core.schemes import Forms
from spaneval.core.settings import Settings

_Key = TypeVar("_Key")


class Reading(NamedTuple):
    """How one side was read."""

    name: str
    description: str  # empty for input from memory
    sentences: int
    tokens: int | None  # None where the input has text or offsets, not tokens

    def pooled(self, other: Reading) -> Reading:
        name, description = self[:2] if self[:2] == other[:2] else ("several inputs", "")
        tokens = None if self.tokens is None or other.tokens is None else self.tokens + other.tokens
        return Reading(name, description, self.sentences + other.sentences, tokens)


@dataclass(slots=True)
class Tally:
    settings: Settings
    task: str
    readings: tuple[Reading, Reading]
    labels: dict[str, Counts]
    # Scores beside the headline, by name: "boundaries", "oov", "semeval exact" and so on.
    others: dict[str, Counts] = field(default_factory=dict)
    tags: Counts | None = None  # tags that agree, if they paired one to one throughout
    confusion: dict[tuple[str, str], float] = field(default_factory=dict)
    forms: tuple[Forms | None, Forms | None] = (None, None)
    remarks: Remarks = field(default_factory=Remarks)
    met: set[str] = field(default_factory=set)  # every label, before and after mapping
    # Where letter case is overlooked: how many predicted spans had each spelling.
    spellings: Counter[str] | None = None
    trail: Trail | None = None  # None if only totals were kept

    @property
    def signature(self) -> str:
        return self.settings.signature(self.task)

    def __add__(self, other: Tally) -> Tally:
        if self.signature != other.signature:
            raise InputError(
                f"results made with different settings cannot be added:\n  {self.signature}\n  {other.signature}"
            )
        remarks = Remarks(self.remarks)
        remarks.absorb(other.remarks)
        spellings = None if self.spellings is None or other.spellings is None else self.spellings + other.spellings
        labels = _added(self.labels, other.labels)
        gold_forms, pred_forms = (
            mine + theirs if mine and theirs else mine or theirs
            for mine, theirs in zip(self.forms, other.forms, strict=True)
        )
        gold_reading, pred_reading = map(Reading.pooled, self.readings, other.readings)
        confusion = self.confusion.copy()
        for cell, count in other.confusion.items():
            confusion[cell] = confusion.get(cell, 0) + count
        if spellings is not None:
            labels, confusion = _as_gold_spells(labels, confusion)
        return Tally(
            self.settings,
            self.task,
            (gold_reading, pred_reading),
            labels,
            _added(self.others, other.others),
            self.tags + other.tags if self.tags and other.tags else None,
            confusion,
            (gold_forms, pred_forms),
            remarks,
            self.met | other.met,
            spellings,
            self.trail + other.trail if self.trail and other.trail else None,
        )


def _added(one: dict[_Key, Counts], other: dict[_Key, Counts]) -> dict[_Key, Counts]:
    return one | {key: one[key] + counts if key in one else counts for key, counts in other.items()}


def _as_gold_spells(
    labels: dict[str, Counts], confusion: dict[tuple[str, str], float]
) -> tuple[dict[str, Counts], dict[tuple[str, str], float]]:
    """Join a label that one part only predicted to its spelling in another part's gold."""
    in_gold = {name.casefold(): name for name, counts in labels.items() if counts.gold}
    spelled = {
        name: name if counts.gold else in_gold.setdefault(name.casefold(), name) for name, counts in labels.items()
    }
    joined: dict[str, Counts] = {}
    for name, counts in labels.items():
        joined[spelled[name]] = joined.get(spelled[name], Counts()) + counts
    cells: dict[tuple[str, str], float] = {}
    for (gold, pred), count in confusion.items():
        cell = gold, spelled.get(pred, pred)
        cells[cell] = cells.get(cell, 0) + count
    return joined, cells
