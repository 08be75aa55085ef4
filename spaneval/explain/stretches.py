"""The stretches that a result kept, with their sentences and labels numbered as in the whole."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from spaneval.explain.result import Result
from spaneval.model.arrays import Ints
from spaneval.model.classes import label_key
from spaneval.scoring.matched import Matched
from spaneval.scoring.tally import Tally


def numbered(tally: Tally) -> Iterator[tuple[int, Matched]]:
    """Each stretch, with how many of gold's sentences start before it."""
    before = 0
    for stretch in tally.kept():
        yield before, stretch
        before += len(stretch.sentences)


def labelled(result: Result) -> Iterator[tuple[int, Matched, Ints]]:
    """As `numbered`, and with the result's number for each label of the stretch."""
    numbers = LabelNumbers(result)
    names, labels = None, np.zeros(0, np.intp)
    for before, stretch in numbered(result.tally):
        if stretch.labels is not names:  # the stretches of one run share their list
            names = stretch.labels
            labels = np.array(list(map(numbers.of, names)), np.intp)
        yield before, stretch, labels


class LabelNumbers:
    """A result's labels by number. The parts of a sum may spell one otherwise than the whole does."""

    def __init__(self, result: Result) -> None:
        exact = {name: number for number, name in enumerate(result.labels)}
        self.absent = len(exact)  # for a label with nothing to count
        self._key = partial(label_key, task=result.task, fold_case=True)
        self._numbers = {self._key(name): number for name, number in exact.items()} | exact

    def of(self, label: str) -> int:
        return self._numbers.get(label, self._numbers.get(self._key(label), self.absent))
