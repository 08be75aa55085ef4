"""What each of a source's names means: parsed once, then looked up by number."""

import numpy as np

from spaneval.core.arrays import EMPTY, Ints, where
from spaneval.core.block import GOLD, Block, Source
from spaneval.core.errors import InputError, quoted
from spaneval.core.labels import LEFT_OUT, Labels
from spaneval.core.schemes import OUTSIDE, PREFIXES, S, parse_tag
from spaneval.core.settings import Settings

SKIPPED, REFUSED = -2, -3


class TagTable:
    """Columns with a row for each name of one side. Where names are not tags, each is a whole label.

    `label` is the shared label's number, or LEFT_OUT (as for `O`), SKIPPED or REFUSED. Tags continue each
    other only within a `family`: two labels mapped to one still make two spans. Tags of either side agree
    if their `meaning` does.
    """

    def __init__(self, source: Source, side: int, labels: Labels, settings: Settings, prefixed: bool) -> None:
        self.prefix = self.family = self.label = self.meaning = EMPTY
        self.names = source.names
        self.side = side
        self.letters: set[str] = set()
        self.spellings: list[str] = []  # each name's label as written, after mapping
        self.outside: list[int] = []  # the names that make no span
        self.skips = False
        self._labels = labels
        self._settings = settings
        self._prefixed = prefixed
        self._rows: list[int] = []
        self._families: dict[tuple[str, int], int] = {}
        self._problems: dict[int, str] = {}

    def update(self) -> None:
        """Parse the names that were read since the last call."""
        known = len(self.spellings)
        if known == len(self.names):
            return
        for number, name in enumerate(self.names[known:], known):
            try:
                prefix, family, label, spelling = self._parse(name)
            except InputError as error:  # raised where the name is first used, to give its place
                prefix, family, label, spelling = S, LEFT_OUT, REFUSED, name
                self._problems[number] = error.problem
            if label == LEFT_OUT:
                self.outside.append(number)
            self._rows += prefix, family, label, LEFT_OUT if label < 0 else 4 * label + prefix
            self.spellings.append(spelling)
        columns = np.array(self._rows, np.int32).reshape(-1, 4).T.copy()
        self.prefix, self.family, self.label, self.meaning = columns

    def check(self, names: Ints, block: Block, positions: Ints | None) -> None:
        """Refuse the first of these names that has no meaning."""
        if self._problems and len(refused := where(self.label.take(names) == REFUSED)):
            first = refused[0]
            place = block.place(int(first if positions is None else positions[first]))
            raise InputError(self._problems[int(names[first])], place)

    def _parse(self, name: str) -> tuple[int, int, int, str]:
        settings, labels = self._settings, self._labels
        if self.side == GOLD and name in settings.skip:
            self.skips = True
            labels.met.add(name)
            return S, LEFT_OUT, SKIPPED, name
        letter, label = self._split(name) if self._prefixed else ("S", name)
        if letter == OUTSIDE:
            return S, LEFT_OUT, LEFT_OUT, ""
        self.letters.add(letter)
        number = labels.number(label, self.side)
        family = self._families.setdefault((labels.key(label), number), len(self._families))
        return PREFIXES[letter], family, number, labels.renames.get(label, label)

    def _split(self, name: str) -> tuple[str, str]:
        runs = self._settings.scheme[self.side] == "io"
        tag = self._labels.renames.get(name, name)
        if tag != name:
            self._labels.met.add(name)
            if runs and tag != OUTSIDE:  # a bare label: it is renamed like any other, after decoding
                tag = name
        parsed = parse_tag(tag, self._settings.suffix, runs)
        if parsed is None:
            raise InputError(_not_a_tag(tag, self._settings, self.side))
        return parsed


def _not_a_tag(tag: str, settings: Settings, side: int) -> str:
    found = f"{quoted(tag)} is not a tag: a tag is O, or a prefix and a label, like "
    if parse_tag(tag, not settings.suffix):
        return found + ("PER-B. Drop --suffix" if settings.suffix else "B-PER. For tags like PER-B, add --suffix")
    word = tag if tag.isprintable() and 0 < len(tag) < 30 else "TAG"
    if side != GOLD and tag in settings.skip:
        return f"{quoted(tag)} is predicted where gold has another tag, so --skip keeps it. Add --map {word}=O"
    return (
        f"{found}{'PER-B' if settings.suffix else 'B-PER'}. Say what it means:\n"
        f"  --scheme io    each run of one label is a span\n"
        f"  --task labels  each token has one label, like a part of speech\n"
        f"  --skip {word}  leave out the tokens where gold has it\n"
        f"  --map {word}=O  it means O"
    )
