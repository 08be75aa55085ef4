"""A source's names as columns of numbers, so that a tag is parsed once however often it is used."""

import numpy as np

from spaneval.core.arrays import EMPTY, Ints, where
from spaneval.core.block import GOLD, Block, Source
from spaneval.core.errors import InputError
from spaneval.core.labels import Labels
from spaneval.core.meanings import LEFT_OUT, REFUSED, SKIPPED, Meaning, meanings
from spaneval.core.schemes import TELLING_LETTERS
from spaneval.core.settings import Settings


class TagTable:
    """A row for each name of one side.

    `label` is the shared label's number, or LEFT_OUT, SKIPPED or REFUSED. Tags of either side agree if their
    `identity` does.
    """

    def __init__(self, source: Source, side: int, labels: Labels, settings: Settings, prefixed: bool) -> None:
        self.prefix = self.family = self.label = self.identity = EMPTY
        self.names = source.names
        self.rows: list[Meaning] = []
        self.spellings: list[str] = []  # each name's label after --map
        self.outside: list[int] = []  # the names that make no span
        self.telling: list[int] = []  # the names whose letters tell one scheme from its twins
        self.skips = self._refuses = False
        self._meanings = meanings(settings, labels.task, side, labels.fold_case, prefixed)
        self._labels = labels
        self._names_labels = side == GOLD and labels.fold_case
        self._families: dict[tuple[str, str] | None, int] = {}
        self._columns: list[int] = []

    def equals(self, other: "TagTable") -> bool:
        return self.names is other.names and self._meanings is other._meanings and not self._labels.fold_case

    def update(self) -> None:
        """Add the names that were read since the last call."""
        known = len(self.rows)
        if known == len(self.names):
            return
        names, labels, families = self.names[known:], self._labels, self._families
        rows = list(map(self._meanings.__getitem__, names))
        if labels.met is not None:
            labels.met.update(names, (row.written for row in rows), (row.spelling for row in rows))
        if self._names_labels:
            rows = list(map(labels.as_gold_spells, rows))
        numbers = labels.numbers(rows)
        for name, (row, label) in enumerate(zip(rows, numbers, strict=True), known):
            identity = 4 * label + row.prefix if label >= 0 else LEFT_OUT
            self._columns += row.prefix, families.setdefault(row.family, len(families)), label, identity
            self.spellings.append(row.spelling)
            if label == LEFT_OUT:
                self.outside.append(name)
            elif row.letter in TELLING_LETTERS:
                self.telling.append(name)
        self.rows += rows
        self.skips |= SKIPPED in numbers
        self._refuses |= REFUSED in numbers
        columns = np.fromiter(self._columns, np.int32, len(self._columns)).reshape(-1, 4).T.copy()
        self.prefix, self.family, self.label, self.identity = columns[0], columns[1], columns[2], columns[3]

    def number(self, label: str) -> int:
        """The number of a label that is not among the source's names."""
        return self._labels.numbers([self._meanings.of_label(label)])[0]

    def check(self, names: Ints, block: Block, positions: Ints | None) -> None:
        """Refuse the first of these names that has no meaning. One that is never used does no harm."""
        if self._refuses and len(refused := where(self.label.take(names) == REFUSED)):
            first = refused[0]
            place = block.place(int(first if positions is None else positions[first]))
            raise InputError(self.rows[names[first]].name, place)
