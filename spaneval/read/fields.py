"""A field as the sample shows it. A field is a column, a JSON key or an attribute."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import filterfalse, groupby, pairwise
from operator import eq
from typing import Any

from spaneval.model.classes import label_key, without_point_zero
from spaneval.model.errors import quoted
from spaneval.model.schemes import LAYER_JOINT, OUTSIDE, parse_first_tag
from spaneval.model.settings import Settings
from spaneval.read.names import ANNOTATION_ROLES, Role, meaning_of

FILLERS = frozenset(("", "_", "-"))  # what stands in a cell that has no value
_PHRASES = {"NP", "VP", "PP", "ADJP", "ADVP", "CONJP", "INTJ", "LST", "PRT", "SBAR", "UCP", "NC", "VC", "PC"}
_MAY_BE_TAG = re.compile(r".[-_]|O[|+]|.*[-_].$")  # spares most tokens a parse
_NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|\.\d+)([eE][-+]?\d+)?")
_WHOLE_NUMBER = re.compile(r"-?\d+([.,]0*)?")
_FILE_NAME = re.compile(r"[!-~]{0,120}")
_CODE = re.compile(r"\S{0,60}\d\S{0,60}")  # 7, 2-14, doc3_t12


def is_tag(cell: str, settings: Settings) -> bool:
    """Whether a cell is a prefixed tag, O, or something that the options make a tag of."""
    return (
        bool(parse_first_tag(cell, settings.suffix)) or cell in settings.skip or (cell, OUTSIDE) in settings.label_map
    )


def is_number(cell: str) -> bool:
    return len(cell) < 40 and bool(_NUMBER.fullmatch(cell))


class Field:
    """`key` finds the field in its container: a column's index, or a dict's key. `cells` are its values as text."""

    part = ""  # where each cell lists `name=value`, as CoNLL-U's MISC does: the name whose value this field is
    layers: Sequence[Field] = ()  # the columns whose tags this field stacks

    def __init__(self, key: Any, name: str, cells: Sequence[str], settings: Settings, is_column: bool = True) -> None:
        self.key, self.name, self.cells, self.is_column = key, name, cells, is_column
        self.role, self.firm, self.is_id = meaning_of(name)
        self.settings = settings

    @property
    def title(self) -> str:
        """As messages name it."""
        if not self.is_column:
            return quoted(self.name)
        if self.layers:
            return f"columns {self.name}"
        return f"column {self.number}" + (f" ({self.name})" if self.name else "")

    @property
    def number(self) -> int:
        """A column's, from 1; or from -1 if it is found from the end of each row."""
        number: int = self.key + (self.key >= 0)
        return number

    @classmethod
    def stacked(cls, layers: Sequence[Field]) -> Field:
        cells = list(map(LAYER_JOINT.join, zip(*(layer.cells for layer in layers), strict=True)))
        field = cls(layers[0].key, "+".join(layer.option_value for layer in layers), cells, layers[0].settings)
        field.layers, field.role = layers, None
        return field

    def below_first(self) -> Field:
        """With no name, and without the first row, which may be a header."""
        field = Field(self.key, "", self.cells[1:] or self.cells, self.settings)
        if len(self.cells) > 1:  # quicker than counting anew
            field.uses = Counter(self.uses)
            field.uses[self.cells[0]] -= 1
            if not field.uses[self.cells[0]]:
                del field.uses[self.cells[0]]
            field._parsed = {cell: parts for cell, parts in self._parsed.items() if cell in field.uses}
        return field

    @property
    def option_value(self) -> str:
        """As --column and --id name it."""
        by_name = self.name and not (self.is_column and (self.name.isdecimal() or "," in self.name))
        return self.name if by_name else str(self.number)

    def paths(self) -> list[str]:
        """Its name or, if it holds dicts, the path to each value in them."""
        return [self.name] if self.name else []

    @cached_property
    def uses(self) -> Counter[str]:
        return Counter(self.cells)

    def share(self, values: Iterable[str]) -> float:
        """Of the rows, those that hold one of these distinct values."""
        return sum(self.uses[value] for value in values) / len(self.cells)

    # Tags

    @cached_property
    def _parsed(self) -> dict[str, tuple[str, str]]:
        """Tags in the other order count too, so that the refusal can name --suffix."""
        suffix = self.settings.suffix
        candidates = [cell for cell in self.uses if len(cell) == 1 or (not cell.isalpha() and _MAY_BE_TAG.match(cell))]
        return {
            cell: parts
            for cell in candidates
            if (parts := parse_first_tag(cell, suffix) or parse_first_tag(cell, not suffix))
        }

    @cached_property
    def labels(self) -> dict[str, str]:
        """The label of each tag that has one."""
        return {cell: label for cell, (_, label) in self._parsed.items() if label}

    @cached_property
    def tag_share(self) -> float:
        settings = self.settings
        return self.share({*self._parsed, *settings.skip, *(old for old, new in settings.label_map if new == OUTSIDE)})

    def holds_tags(self) -> bool:
        """Faulty tags count: a column passed over for them could leave gold scored against itself."""
        if self.tag_share > 0.5 or self.holds_tag_ids():
            return True
        if not self.key:  # the usual place of tokens, some of which look like tags
            return False
        something_stands_for_o = len(self.uses) - len(self._parsed) <= 2 and self.has_named_tags()
        return something_stands_for_o or self.share({OUTSIDE}) >= 1 / 3

    def holds_spaced_tags(self) -> bool:
        """A sentence's in each cell, such as `B-PER O`."""
        several = (cell for cell in self.uses if " " in cell and all(map(parse_first_tag, cell.split())))
        return self.share(several) > 1 / 3

    def holds_tag_ids(self) -> bool:
        """Numbers that --id2label names, and that do not just count the tokens."""
        ids = dict(self.settings.id2label)
        named = bool(ids) and all(cell.removeprefix("LABEL_") in ids or cell == "-100" for cell in self.uses)
        return named and (self.role in ANNOTATION_ROLES or (self.role is None and not self._counts_up()))

    def _counts_up(self) -> bool:
        return self.holds_positions() or (len(self.cells) > 1 and self.holds_serials() and not self.key)

    def has_named_tags(self) -> bool:
        """Such as B-PER, and unlike e-mail, B-52 or I, which may be words."""
        named = (tag[0].isupper() and not label[0].isdecimal() for tag, label in self.labels.items())
        return any(named) or self.holds_tag_ids()

    def holds_bare_prefixes(self) -> bool:
        return not self.labels and any(prefix != OUTSIDE for prefix, _ in self._parsed.values())

    def holds_phrases(self) -> bool:
        """Chunks such as B-NP, as against entities."""
        return self.share(tag for tag, label in self.labels.items() if label in _PHRASES) > self.share(self.labels) / 2

    # Numbers, codes and words

    def is_empty(self) -> bool:
        return self.uses.keys() <= FILLERS

    def is_distinct(self) -> bool:
        return len(self.uses) == len(self.cells)

    def holds_numbers(self) -> bool:
        return not self.is_empty() and all(map(is_number, self.uses.keys() - FILLERS))

    def holds_fractions(self) -> bool:
        whole = (_WHOLE_NUMBER.fullmatch(without_point_zero(cell)) for cell in self.uses.keys() - FILLERS)
        return self.holds_numbers() and not all(whole)

    def holds_scores(self) -> bool:
        return self.holds_fractions() or self.uses.keys() == {"1.0"}

    def holds_codes(self) -> bool:
        """Such as 7 and s12."""
        return all(map(_CODE.fullmatch, self.uses.keys() - {""})) and not self.holds_fractions()

    def holds_serials(self) -> bool:
        """A number or a code that is different in each row."""
        return len(self.cells) > 1 and self.is_distinct() and all(map(_CODE.fullmatch, self.uses))

    def holds_words(self) -> bool:
        """Not an index, an offset, or an id that runs over many rows."""
        if self.share({*FILLERS, *filter(_CODE.fullmatch, filterfalse(str.isalpha, self.uses))}) > 0.8:
            return False
        repeats = sum(map(eq, self.cells, self.cells[1:]))
        return len(self.cells) < 4 or repeats < len(self.cells) * 2 / 3

    def holds_positions(self) -> bool:
        """It counts up from 0 or 1, and starts afresh."""
        if self.cells[0] not in ("0", "1") or not all(cell.isdecimal() and len(cell) < 9 for cell in self.uses):
            return False
        numbers = list(map(int, self.cells))
        counts = all(later in (number + 1, numbers[0]) for number, later in pairwise(numbers))
        return counts and numbers != sorted(numbers)

    def may_rename(self, classes: int) -> bool:
        """Whether it has a few values that recur, as so many classes have under other names."""
        return self.role is None and 1 < len(self.uses) <= 2 * classes and not self.is_distinct()

    # Ids

    def holds_ids(self) -> bool:
        """`document` and `sentence` may be the text, or only name it."""
        names_units = self.role in (Role.SENTENCE, Role.DOCUMENT) and all(map(_FILE_NAME.fullmatch, self.uses))
        return (self.is_id or names_units) and not self.is_empty()

    def runs(self) -> int:
        """How many values it has, if each stands on one run of rows or only on its first; else 0."""
        values = [value for value, _ in groupby(filter(None, self.cells))]
        return len(values) if len(values) == len(set(values)) else 0

    def groups_rows(self) -> bool:
        """As sentence ids do."""
        return bool(self.cells[0]) and 1 < self.runs() <= len(self.cells) / 2

    def tells_rows_apart(self) -> bool:
        return len(self.uses.keys() - FILLERS) > max(len(self.cells) / 2, 1) and not self.holds_fractions()

    # One field against another

    @cached_property
    def classes(self) -> frozenset[str]:
        """Its values, and the labels of its tags, however they are spelled."""
        return frozenset(label_key(value, "labels", True) for value in (*self.uses, *self.labels.values())) - FILLERS

    def shares_values(self, other: Field, least: float = 0.5) -> bool:
        """Whether this share of its cells are values or labels of the other field."""
        return self.share(cell for cell in self.uses if label_key(cell, "labels", True) in other.classes) >= least


def columns_of(rows: Sequence[Sequence[str]], header: Sequence[str] | None, settings: Settings) -> list[Field]:
    """The rows are all of one length."""
    columns = enumerate(zip(*rows, strict=True))
    return [Field(at, header[at] if header else "", cells, settings) for at, cells in columns]


def tag_columns(columns: Sequence[Field]) -> list[Field]:
    """The columns that look like tags."""
    found = [column for column in columns if column.role not in (Role.TOKENS, Role.TEXT) and column.holds_tags()]
    found = [column for column in found if not (column.is_id and column.holds_bare_prefixes())]  # as the id b is
    if len(found) > 1 and not found[0].key:  # in a short file, tokens such as O and B-52 only look like tags
        numbered = bool(found[0].labels) and all(map(str.isdecimal, found[0].labels.values()))
        if found[0].tag_share < 0.9 or (numbered and found[1].has_named_tags()):
            del found[0]
    # Bare prefixes before labelled tags are a feature, such as a character's place in its word.
    last_labelled = max((column.key for column in found if column.labels), default=0)
    return [column for column in found if column.key >= last_labelled or not column.holds_bare_prefixes()]


def by_name_or_number(value: str, fields: Sequence[Field]) -> Field | None:
    columns = [field for field in fields if field.is_column]
    exact = [field for field in fields if field.name == value and not (field.is_column and value.isdecimal())]
    numbered = [column for at, column in enumerate(columns) if value in (str(column.number), str(at - len(columns)))]
    in_any_case = [field for field in fields if field.name.casefold() == value.casefold()]
    return next((found[0] for found in (exact, numbered, in_any_case) if len(found) == 1), None)
