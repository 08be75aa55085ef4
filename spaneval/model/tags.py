"""A source's names as columns of numbers, so that a tag is parsed once however often it is used."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from spaneval.model import limits
from spaneval.model.arrays import EMPTY, Ints, where
from spaneval.model.block import GOLD, PRED, Block, Source
from spaneval.model.errors import InputError
from spaneval.model.labels import Labels
from spaneval.model.meanings import LEFT_OUT, REFUSED, SKIPPED, Meaning, meanings
from spaneval.model.schemes import OUTSIDE, TELLING_LETTERS
from spaneval.model.settings import Settings

_FEW_NAMES = 16


class TagTable:
    """Columns with a row for each name of one side. Of stacked tags it has the first, and `deeper` has the rest."""

    deeper: "TagTable | None" = None
    label = EMPTY  # the shared label's number, or LEFT_OUT, SKIPPED or REFUSED
    offers = seeks = EMPTY  # see `Meaning`
    skips = False  # whether any name is SKIPPED
    _refuses = False
    _columns: Ints = EMPTY.reshape(5, 0)

    def __init__(self, names: list[str], side: int, labels: Labels, settings: Settings, prefixed: bool) -> None:
        self.names = names
        self.spellings: list[str] = []  # each name's label after --map
        self.outside: list[int] = []  # the names that make no span
        self._rows: list[Meaning] = []
        self._meanings = meanings(settings, labels.task, side, labels.fold_case, prefixed)
        self._side, self._settings = side, settings
        self.labels = labels
        self._names_labels = side == GOLD and labels.fold_case

    def update(self) -> None:
        """Add the names that were read since the last call."""
        known = len(self._rows)
        if known == len(self.names):
            return
        names, labels = self.names[known:], self.labels
        rows = list(map(self._meanings.__getitem__, names))
        if self._names_labels:
            rows = list(map(labels.as_gold_spells, rows))
        keys, named, spellings, written, _, prefixes, lanes, offers, seeks, deeper = zip(*rows, strict=True)
        if labels.met is not None:
            labels.met.update(names, written, spellings)
        numbers = labels.numbers(keys, named)
        columns = np.fromiter((*numbers, *offers, *seeks, *lanes, *prefixes), np.int64).reshape(5, -1)
        self._columns = columns = np.hstack([self._columns, columns]) if known else columns
        self.label, self.offers, self.seeks = columns[0], columns[1], columns[2]
        self.outside += [name for name, label in enumerate(numbers, known) if label == LEFT_OUT]
        self.spellings += spellings
        self.skips |= SKIPPED in numbers
        self._refuses |= REFUSED in numbers
        self._rows += rows
        if self.deeper or any(deeper):
            self._update_deeper(deeper, known)

    @property
    def lane(self) -> Ints:
        return self._columns[3, :]

    @property
    def prefix(self) -> Ints:
        return self._columns[4, :]

    def identity(self, names: Ints) -> Ints:
        """The label and the prefix as one number: tags of either side agree if this does."""
        identities: Ints = 4 * self.label + self.prefix
        return identities.take(names)

    def layers(self) -> list["TagTable"]:
        """A table for each depth of stacked tags. The same names index them all."""
        return [self, *self.deeper.layers()] if self.deeper else [self]

    def _update_deeper(self, names: Sequence[str], known: int) -> None:
        if max(map(len, names)) > limits.TAG_BYTES:
            raise InputError(f"a stack of tags is over {limits.TAG_BYTES} characters long, which is the limit")
        self.deeper = self.deeper or TagTable([OUTSIDE] * known, self._side, self.labels, self._settings, True)
        self.deeper.names += (name or OUTSIDE for name in names)
        self.deeper.update()

    def number(self, label: str) -> int:
        """The number of a label that is not among the source's names."""
        meaning = self._meanings.of_label(label)
        return self.labels.numbers([meaning.key], [meaning.name])[0]

    def telling_letters(self, names: Ints) -> frozenset[str]:
        """Those prefix letters of these names that tell one scheme from its twins."""
        if TELLING_LETTERS.isdisjoint(row.letter for row in self._rows):
            return frozenset()
        return TELLING_LETTERS & {self._rows[name].letter for name in where(np.bincount(names)).tolist()}

    def check(self, names: Ints, block: Block, positions: Ints | None) -> None:
        """Refuse the first of these names that has no meaning. One that is never used does no harm."""
        if self._refuses and len(refused := where(self.label.take(names) == REFUSED)):
            first = refused[0]
            place = block.place(int(first if positions is None else positions[first]))
            raise InputError(self._rows[names[first]].name, place)


def shared_table(gold: Source, pred: Source, settings: Settings) -> TagTable | None:
    """One finished table for both sides, where tags from memory have the same names under the same rules."""
    same_rules = not settings.skip and settings.scheme[GOLD] == settings.scheme[PRED]
    if gold.names is not pred.names or gold.kind != "tags" or gold.origin.is_file or not same_rules:
        return None
    return finished_table(tuple(gold.names), settings)


def finished_table(names: tuple[str, ...], settings: Settings) -> TagTable:
    """A model's tags are the same from call to call, and short sentences often have the same few."""
    return (_small_table if len(names) <= _FEW_NAMES else _large_table)(names, settings)


def _table(names: tuple[str, ...], settings: Settings) -> TagTable:
    table = TagTable(list(names), GOLD, Labels(settings, "spans", fold_case=False), settings, prefixed=True)
    table.update()
    return table


_small_table, _large_table = lru_cache(maxsize=512)(_table), lru_cache(maxsize=4)(_table)
