"""What a format is asked to read, and the readings that it offers in return."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from spaneval.model.arrays import Ints
from spaneval.model.errors import InputError
from spaneval.model.settings import Settings, flag
from spaneval.read.ahead import Worker
from spaneval.read.paths import OwnPath
from spaneval.read.records import Key, RecordSource

if TYPE_CHECKING:
    from spaneval.read.containers.cells import Cells, Grid

FILE_OPTIONS = ("format", "encoding")
FIELD_OPTIONS = ("column", "token_column")
OFFSET_OPTIONS = ("offsets", "ends")


@dataclass(frozen=True, eq=False)
class Request:
    place: str  # the input's name, for refusals
    settings: Settings
    sides: tuple[int, ...]  # which sides the input holds: gold, the prediction, or both
    scores: bool = False  # whether anything will use confidence scores
    single: bool = False  # the file is read for its own sake, with no other side
    running_rows: bool = False  # rows are a text's words, even if no empty line shows it
    on_tags: Callable[[Grid, Cells, Ints], None] | None = None  # is shown each chunk of a column file, with its tags
    worker: Worker | None = None

    def __post_init__(self) -> None:
        if len(self.sides) == 1 and any("," in path for _, path in self.settings.span_key):
            paths = ((part, path, path.split(",")[-self.sides[0]]) for part, path in self.settings.span_key)
            own = tuple((part, OwnPath(one) if "," in path else path) for part, path, one in paths if one != "auto")
            object.__setattr__(self, "settings", replace(self.settings, span_key=own))

    @property
    def any_word_is_a_tag(self) -> bool:
        return self.settings.task == "labels" or any(self.settings.scheme[side] == "io" for side in self.sides)

    def for_side(self, side: int) -> Request:
        return replace(self, sides=(side,))

    def with_headings(self, names: list[str]) -> Request:
        """For a table that is read as records: its columns' numbers in the options become their headings."""
        by_number = {str(number): name for at, name in enumerate(names) for number in (at + 1, at - len(names))}
        changes: dict[str, Any] = {}
        for option in (*FIELD_OPTIONS, "id"):
            values = list(getattr(self.settings, option))
            for side in self.sides:
                values[side] = "+".join(by_number.get(part, part) for part in values[side].split("+"))
            changes[option] = tuple(values)
        return replace(self, settings=replace(self.settings, **changes))

    def option(self, name: str) -> str:
        """The value for this input of an option that takes one for each side."""
        values: set[str] = {getattr(self.settings, name)[side] for side in self.sides}
        if len(values) > 1:
            raise InputError(f"one file has one {flag(name)}, not two")
        return values.pop()

    def gives(self, *names: str) -> bool:
        """Whether the user gave any of these options for this input."""
        return any(getattr(self.settings, name)[side] != "auto" for name in names for side in self.sides)

    def advice(self, name: str, value: object, *sides: int) -> str:
        """The option to give, for a message: `value` for these sides, and for the other what it has now."""
        values = [str(value) if side in sides else given for side, given in enumerate(getattr(self.settings, name))]
        return f"`{flag(name)} {value if self.single else ','.join(dict.fromkeys(values))}`"

    def refusal(self, problem: str) -> InputError:
        return InputError(problem, self.place)


class Candidate(NamedTuple):
    """One way to read a file, as far as its sample shows. Nothing is used up until it is opened."""

    task: str  # what it states, if it is gold: spans, words or labels
    text: str  # the start of its text, by which it is set against the other side
    open: Callable[[Candidate | None], list[RecordSource]]  # takes the other file's reading; gives a source a side
    keys: tuple[Key, ...] = ()
    has_rivals: bool = False  # it has fields that are not scored, and could hold annotation
    items: bool = False  # each row is an item with a class
    classes: frozenset[str] = frozenset()  # the items'; without a table's first row, which may be a header
    header_doubt: str = ""  # what to tell the user, if the first row may be a header
    presumed: bool = False  # its markup may be the plain text's own brackets
    as_words: Candidate | None = None  # the reading of its words, for when the other side has no spans
    needs_text: bool = False  # its offsets count the characters of a text that it lacks
