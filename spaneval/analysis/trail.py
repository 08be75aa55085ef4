"""The stretches that a result kept, with their sentences and labels numbered as in the whole."""

from collections.abc import Iterable, Iterator

import numpy as np

from spaneval.core.arrays import Ints
from spaneval.core.matched import Matched
from spaneval.core.summary import Summary
from spaneval.core.tally import Tally


def numbered(tally: Tally) -> Iterator[tuple[int, Matched]]:
    """Each stretch, with how many of gold's sentences start before it."""
    before = 0
    for stretch in tally.trail or ():
        yield before, stretch
        before += len(stretch.sentences)


def labelled(summary: Summary) -> Iterator[tuple[int, Matched, Ints]]:
    """As `numbered`, and with the summary's number for each label of the stretch."""
    numbers = LabelNumbers(summary.labels)
    names, labels = None, np.zeros(0, np.intp)
    for before, stretch in numbered(summary.tally):
        if stretch.labels is not names:  # the stretches of one run share their list
            names = stretch.labels
            labels = np.array(list(map(numbers.of, names)), np.intp)
        yield before, stretch, labels


class LabelNumbers:
    """Parts of a sum may differ from the whole in the letter case of a label that they only predicted."""

    def __init__(self, names: Iterable[str]) -> None:
        exact = {name: number for number, name in enumerate(names)}
        self.absent = len(exact)  # for a label with nothing to count
        self._numbers = {name.casefold(): number for name, number in exact.items()} | exact

    def of(self, label: str) -> int:
        return self._numbers.get(label, self._numbers.get(label.casefold(), self.absent))
