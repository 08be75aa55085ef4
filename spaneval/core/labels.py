"""The labels that both sides share, after --map, --only, --ignore and --unlabeled."""

from spaneval.core import limits
from spaneval.core.block import GOLD, PRED
from spaneval.core.errors import InputError, quoted
from spaneval.core.schemes import OUTSIDE
from spaneval.core.settings import Settings

LEFT_OUT = -1


class Labels:
    """Numbers each label as it is first met, on either side."""

    def __init__(self, settings: Settings, task: str, fold_case: bool) -> None:
        self.fold_case = fold_case
        self.names: list[str] = []
        self.met: set[str] = set()  # before and after mapping, to tell when an option names no label
        self.renames = dict(settings.label_map)
        self._nameless = "word" if task == "words" else "span"
        self._as_one = settings.unlabeled or task == "words"
        self._only = set(map(self.key, settings.only))
        self._ignore = set(map(self.key, settings.ignore))
        self._outside = None if task == "labels" else OUTSIDE
        # A threshold says only whether an item is positive, so the other classes become one.
        self._positive = None if settings.threshold is None else settings.positive
        self._numbers: dict[str, int] = {}
        self._gold_spellings: dict[str, str] = {}

    def key(self, label: str) -> str:
        return label.casefold() if self.fold_case else label

    def decided(self) -> tuple[int, int]:
        """The numbers of the two classes that a threshold chooses between: the rest, and the positive one."""
        met = self.met.copy()
        numbers = self.number(f"not {self._positive}", PRED), self.number(str(self._positive), PRED)
        self.met = met
        return numbers

    def number(self, label: str, side: int) -> int:
        """The label's number, or LEFT_OUT."""
        name = self.renames.get(label, label)
        self.met.update((label, name))
        key = self.key(name)
        if key in self._ignore or (self._only and key not in self._only) or label != name == self._outside:
            return LEFT_OUT
        if self._positive is not None and key != self.key(self._positive):
            name = f"not {self._positive}"
            key = self.key(name)
        if self._as_one or not name:
            name = key = self._nameless
        number = self._numbers.setdefault(key, len(self.names))
        if number == len(self.names):
            if number == limits.LABELS:
                raise InputError(
                    f"more than {limits.LABELS:,} distinct labels, which is the limit; is this the right column?"
                )
            self.names.append(name)
        if side == GOLD and self.fold_case:
            spelling = self.names[number] = self._gold_spellings.setdefault(key, name)
            if spelling != name:
                raise InputError(
                    f"gold spells a label both {quoted(spelling)} and {quoted(name)}. If they are one label, "
                    f"add --map {name}={spelling}; if they are two, add --exact-labels"
                )
        return number
