"""The labels that both sides share."""

from collections.abc import Sequence

from spaneval.model import limits
from spaneval.model.classes import label_key
from spaneval.model.errors import InputError, quoted
from spaneval.model.meanings import LEFT_OUT, REFUSED, SKIPPED, Meaning
from spaneval.model.settings import Settings


class Labels:
    """Numbers each label as it is first met, on either side."""

    def __init__(self, settings: Settings, task: str, fold_case: bool) -> None:
        self.task, self.fold_case = task, fold_case
        self.names: list[str] = []
        # Where an option names labels: every name before and after mapping, to tell if it names none.
        self.met: set[str] | None = None
        if settings.only or settings.ignore or settings.label_map or settings.positive is not None:
            self.met = set()
        self._numbers: dict[str | int, int] = {LEFT_OUT: LEFT_OUT, SKIPPED: SKIPPED, REFUSED: REFUSED}
        self._in_gold: dict[str | int, str] = {}

    def numbers(self, keys: Sequence[str | int], named: Sequence[str]) -> list[int]:
        """For the keys and names of meanings: each one's label, or LEFT_OUT, SKIPPED or REFUSED."""
        numbers, names = self._numbers, self.names
        for key, name in zip(keys, named, strict=True):
            if key not in numbers:
                numbers[key] = len(names)
                names.append(name)
        if len(names) > limits.LABELS:
            raise InputError(
                f"there are over {limits.LABELS:,} distinct labels, which is the limit; is --column right?"
            )
        return list(map(numbers.__getitem__, keys))

    def as_gold_spells(self, meaning: Meaning) -> Meaning:
        """Where letter case is overlooked, gold names each label, and may spell it only one way."""
        if isinstance(meaning.key, int):
            return meaning
        spelling = self._in_gold.setdefault(meaning.key, meaning.name)
        if label_key(spelling, self.task, False) != label_key(meaning.name, self.task, False):
            return Meaning(
                REFUSED,
                f"gold spells a label both {quoted(spelling)} and {quoted(meaning.name)}. If they are one label, "
                f"add `--map {meaning.name}={spelling}`; if they are two, add --exact-labels",
            )
        if meaning.key in self._numbers:
            self.names[self._numbers[meaning.key]] = spelling
        return meaning
