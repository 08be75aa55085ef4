"""What each column of a file looks like in its first rows."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby, pairwise

from spaneval.core.schemes import OUTSIDE, parse_tag
from spaneval.core.settings import Settings
from spaneval.readers.headings import Role, role_of

_PHRASES = {"NP", "VP", "PP", "ADJP", "ADVP", "CONJP", "INTJ", "LST", "PRT", "SBAR", "UCP", "NC", "VC", "PC"}
_FILLERS = {"", "_", "-"}
_MAY_BE_TAG = re.compile(r".$|.[-_]|.*[-_].$")  # spares most tokens a parse
_WRAPPED_TAG = re.compile(r"(b?[\[('\"]+)?(O|[BIES]-\w[\w.-]*)[/:|,;()\]'\"]")  # O/0.98, ['B-PER']
_TAG_LIST = re.compile(r"""[\['"]*(O|[BIES]-[\w.-]+)['",]* ['"]?(O\b|[BIES]-\w)""")  # B-PER O, ['B-PER', 'O']
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|\.\d+)([eE][-+]?\d+)?")
_WHOLE_NUMBER = re.compile(r"-?\d+([.,]0*)?")
_TAG_NUMBER = re.compile(r"(LABEL_|tensor\(|-)?\d{1,4}(\.0|\))?")
_SERIAL = re.compile(r"\S{0,60}\d\S{0,60}")  # 7, 2-14, doc3_t12


def is_tag(cell: str, settings: Settings) -> bool:
    """Whether a cell is a prefixed tag, O, or something that the options make a tag of."""
    return bool(parse_tag(cell, settings.suffix)) or cell in settings.skip or (cell, OUTSIDE) in settings.label_map


def is_number(cell: str) -> bool:
    return len(cell) < 40 and bool(_NUMBER.fullmatch(cell))


def column_name(at: int, header: Sequence[str] | None) -> str:
    return f"column {at + 1}" + (f" ({header[at]})" if header and header[at] else "")


class Profile:
    def __init__(self, at: int, cells: Sequence[str], header: Sequence[str] | None, settings: Settings) -> None:
        self.at, self.cells = at, cells
        self.heading = header[at] if header else ""
        self.role = role_of(self.heading)
        self.name = column_name(at, header)
        self.uses = Counter(cells)
        self._settings = settings

    @cached_property
    def _parsed(self) -> dict[str, tuple[str, str]]:
        """Tags in the other order count too, so that the refusal can name --suffix."""
        suffix = self._settings.suffix
        candidates = filter(_MAY_BE_TAG.match, self.uses)
        return {cell: parts for cell in candidates if (parts := parse_tag(cell, suffix) or parse_tag(cell, not suffix))}

    @cached_property
    def labels(self) -> dict[str, str]:
        """The label of each tag that has one."""
        return {cell: label for cell, (_, label) in self._parsed.items() if label}

    @cached_property
    def tag_share(self) -> float:
        settings = self._settings
        by_option = [*settings.skip, *(old for old, new in settings.label_map if new == OUTSIDE)]
        return self.share({*self._parsed, *by_option})

    def share(self, values: set[str]) -> float:
        """Of the rows, those that hold one of these values."""
        return sum(self.uses[value] for value in values) / len(self.cells)

    def holds_tags(self) -> bool:
        """Faulty tags count: a column passed over for them could leave gold scored against itself."""
        if self.tag_share > 0.5:
            return True
        if not self.at:  # the usual place of tokens, some of which look like tags
            return False
        if self.share({OUTSIDE}) >= 1 / 3:
            return True
        other_values = len(self.uses) - len(self._parsed)
        return other_values <= 2 and self.has_named_tags()  # something else stands for O

    def has_named_tags(self) -> bool:
        """Such as B-PER, and unlike e-mail, B-52 or I, which may be words."""
        return any(tag[0].isupper() and not label[0].isdecimal() for tag, label in self.labels.items())

    def holds_tag_lists(self) -> bool:
        return self.share(set(filter(_TAG_LIST.match, self.uses))) >= 0.5

    def holds_bare_prefixes(self) -> bool:
        return not self.labels and any(prefix != OUTSIDE for prefix, _ in self._parsed.values())

    def holds_phrases(self) -> bool:
        phrases = {tag for tag, label in self.labels.items() if label in _PHRASES}
        return self.share(phrases) > self.share(set(self.labels)) / 2

    def holds_numbers(self) -> bool:
        return not self.is_filler() and all(map(is_number, self.uses.keys() - _FILLERS))

    def holds_fractions(self) -> bool:
        return self.holds_numbers() and not all(map(_WHOLE_NUMBER.fullmatch, self.uses.keys() - _FILLERS))

    def holds_scores(self) -> bool:
        """Fractions, or 1.0 throughout."""
        return self.holds_fractions() or self.uses.keys() == {"1.0"}

    def holds_serials(self) -> bool:
        """A number or a code that is different in each row."""
        return self.is_distinct() and len(self.cells) > 1 and all(map(_SERIAL.fullmatch, self.uses))

    def holds_codes(self) -> bool:
        """Such as 7 and s12."""
        return all(map(_SERIAL.fullmatch, self.uses.keys() - {""})) and not self.holds_fractions()

    def holds_words(self) -> bool:
        """Not an index, an offset, or an id that runs over many rows."""
        if self.share({*_FILLERS, *filter(_SERIAL.fullmatch, self.uses)}) > 0.8:
            return False
        repeats = sum(one == other for one, other in pairwise(self.cells))
        return len(self.cells) < 4 or repeats < len(self.cells) * 2 / 3

    def holds_prose(self) -> bool:
        """Words that are no names for runs of rows."""
        return self.holds_words() and not self.holds_sentence_ids() and not len(self.uses) == 1 < len(self.cells)

    def holds_sentence_ids(self) -> bool:
        """Each value has one run of rows, or stands on its first row only, and runs are of several rows."""
        runs = [value for value, _ in groupby(filter(None, self.cells))]
        return bool(self.cells[0]) and 1 < len(runs) == len(set(runs)) <= len(self.cells) / 2

    def holds_positions(self) -> bool:
        """It counts up from 0 or 1, and starts afresh."""
        if self.cells[0] not in ("0", "1") or not all(cell.isdecimal() and len(cell) < 9 for cell in self.uses):
            return False
        numbers = list(map(int, self.cells))
        counts = all(later in (number + 1, numbers[0]) for number, later in pairwise(numbers))
        return counts and numbers != sorted(numbers)

    def is_distinct(self) -> bool:
        return len(self.uses) == len(self.cells)

    def is_filler(self) -> bool:
        return self.uses.keys() <= _FILLERS

    def shares_values(self, other: "Profile", least: float = 0.5) -> bool:
        """Whether this share of its cells are values or labels of the other column."""
        known = {value.casefold() for value in (*other.uses, *other.labels.values())} - _FILLERS
        return self.share({cell for cell in self.uses if cell.casefold() in known}) >= least

    def renames(self, other: "Profile") -> bool:
        """Whether their values pair one to one."""
        return len(self.uses) == len(other.uses) == len(set(zip(self.cells, other.cells, strict=True)))

    def may_restate(self, tags: "Profile") -> bool:
        """Whether it could be tags in another form: as bare labels, wrapped in something, or as numbers."""
        if self.shares_values(tags) or self.share(set(filter(_WRAPPED_TAG.match, self.uses))) > 0.5:
            return True
        return self._follows(tags)

    def _follows(self, tags: "Profile") -> bool:
        """As label ids and renamed labels do, it has much the same value wherever the commonest tag stands."""
        numbers = all(map(_TAG_NUMBER.fullmatch, self.uses))
        if len(self.uses) == 1:
            return self.cells[0] in ("0", "LABEL_0")
        if len(self.uses) > 2 * len(tags.uses) + 1 or (numbers and self.holds_sentence_ids()):
            return False
        commonest, times = tags.uses.most_common(1)[0]
        beside = Counter(cell for cell, tag in zip(self.cells, tags.cells, strict=True) if tag == commonest)
        value, together = beside.most_common(1)[0]
        if numbers:
            return together > times / 2
        elsewhere = self.uses[value] - together
        telling = together > max(0.75 * times, 1) and elsewhere < (len(self.cells) - times) / 2
        return telling and value not in _FILLERS and not self.holds_numbers()  # unlike links, and scores


def profiles_of(rows: Sequence[Sequence[str]], header: Sequence[str] | None, settings: Settings) -> list[Profile]:
    """Rows are of one length."""
    return [Profile(at, cells, header, settings) for at, cells in enumerate(zip(*rows, strict=True))]


def tag_profiles(columns: list[Profile]) -> list[Profile]:
    """The columns that look like tags."""
    found = [column for column in columns if column.role is not Role.TOKEN and column.holds_tags()]
    if len(found) > 1 and not found[0].at and _only_look_like_tags(found[0], found[1]):
        del found[0]
    # Bare prefixes before labelled tags are a feature, such as a character's place in its word.
    last_labelled = max((column.at for column in found if column.labels), default=0)
    return [column for column in found if column.at >= last_labelled or not column.holds_bare_prefixes()]


def _only_look_like_tags(tokens: Profile, tags: Profile) -> bool:
    """Such as O and B-52, in a short file."""
    numbered = bool(tokens.labels) and all(map(str.isdecimal, tokens.labels.values()))
    return tokens.tag_share < 0.9 or (numbered and tags.has_named_tags())


def class_profiles(columns: list[Profile], wanted: int) -> list[Profile]:
    """The columns that look like classes, which may be any word. Enough are left for `wanted` sides."""
    found = [column for column in columns if not column.is_filler() and not column.holds_fractions()]
    for column in list(found):
        if len(found) > wanted and column.holds_serials() and column is not found[-1]:
            found.remove(column)
    if len(found) <= wanted:
        return found
    texts = max(found, key=lambda column: (len(column.uses), any(" " in cell for cell in column.uses)))
    fewest = min(len(column.uses) for column in found)
    if not any(texts.shares_values(other) for other in found if other is not texts):
        found.remove(texts)
    narrow = [column for column in found if len(column.uses) <= max(100, 3 * fewest)]  # unlike lemmas
    return narrow if len(narrow) >= wanted else found
