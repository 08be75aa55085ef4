"""What each key of a record holds, and in which notation, told from a sample of records."""

import re
from collections.abc import Mapping, Sequence
from enum import Enum
from itertools import chain
from math import isnan
from typing import Any

from spaneval.model.schemes import OUTSIDE
from spaneval.model.settings import Settings
from spaneval.read.containers.by_column import Record, column
from spaneval.read.fields import Field
from spaneval.read.formats.chat import answers_in
from spaneval.read.names import (
    ANNOTATION_ROLES,
    SIDE_ROLES,
    TEXT_ROLES,
    Role,
    meaning_of,
    names_answers,
    plain,
    rank_of,
)
from spaneval.read.notations.markup import closed_names, style_of
from spaneval.read.notations.span_keys import Given, is_span, keys_of
from spaneval.read.notations.tags import are_tags
from spaneval.read.paths import paths_in

LISTS = (list, tuple)
_TRIED_ANSWERS = 100
_BRACKETS = frozenset("[{<@")
_SIZED = (*LISTS, str)


class Holds(Enum):
    SPANS = "spans"
    TAGS = "tags"
    TAGGED_TOKENS = "tokens with tags"  # [token, tag] pairs
    ANSWERS = "answers"  # strings that hold JSON or inline markup
    CLASS = "classes"
    WORDS = "words"


class RecordField(Field):
    """Its cells are its scalar values, or the items of its lists."""

    def __init__(self, key: Any, records: Sequence[Record], settings: Settings) -> None:
        self.values = answers_in(column(records, key)) if names_answers(key) else column(records, key)
        self.filled = list(filter(is_filled, self.values))
        # One raw answer shows that the field has answers, though others were parsed. NaN stands for no value.
        raw = (value for value in self.filled if isinstance(value, str)) if names_answers(key) else ()
        telling = (value for value in self.filled if not (isinstance(value, float) and isnan(value)))
        self.first: Any = next(chain(raw, telling, (value for value in self.values if value is not None)), None)
        self.is_scalar = self.first is not None and not isinstance(self.first, (*LISTS, Mapping))
        items = (
            self.values
            if self.is_scalar
            else [item for own in self.filled[:50] if isinstance(own, LISTS) for item in own]
        )
        cells = [str(item) if isinstance(item, str | int | float) else "" for item in items] or [""]
        super().__init__(key, str(key), cells, settings, is_column=False)

    def paths(self) -> list[str]:
        return paths_in({self.name: self.first})


def is_filled(value: Any) -> bool:
    """0 and false are values. A dict of empty groups is as empty as a list."""
    if isinstance(value, _SIZED):
        return len(value) > 0
    return value is not None and (not isinstance(value, Mapping) or any(map(is_filled, value.values())))


def fields_of(records: list[Record], settings: Settings) -> list[RecordField]:
    return [RecordField(key, records, settings) for key in dict.fromkeys(chain.from_iterable(records))]


def is_record(value: Any, given: Given = ()) -> bool:
    """Whether an element of an array is a record, and not one of a single record's spans."""
    if given and is_span(value, False, given):
        return False
    if not isinstance(value, Mapping):
        return not is_span(value) or are_tags(value)
    if not is_span(value):
        return True
    keys = keys_of([value])
    if keys.start is None and keys.fragments is None:  # the supposed label may be the text with inline tags, or none
        label = value[keys.label]
        if "</" in label or (" " in label and label == value[keys.surface]):
            return True
    roles = Role.TOKENS, *ANNOTATION_ROLES
    holds_many = any(isinstance(own, (*LISTS, Mapping)) and meaning_of(key).role in roles for key, own in value.items())
    return holds_many and not isinstance(value.get("labels"), list)


def lists_strings(field: RecordField) -> bool:
    return bool(field.filled) and isinstance(field.first, LISTS) and isinstance(field.first[0], str)


def token_fields(fields: list[RecordField]) -> list[RecordField]:
    lists = [field for field in fields if field.role in (Role.TOKENS, *TEXT_ROLES) and isinstance(field.first, LISTS)]
    return sorted(lists, key=lambda field: rank_of(field.name))


def text_fields(fields: list[RecordField]) -> list[RecordField]:
    """The likeliest first."""
    strings = [field for field in fields if field.role in TEXT_ROLES and isinstance(field.first, str)]
    texts = [field for field in strings if not (field.holds_ids() and (field.is_id or field.holds_codes()))]
    return sorted(texts, key=lambda field: (plain(field.name) != "text", not field.firm, rank_of(field.name)))


def surely_holds(field: RecordField) -> Holds | None:
    """What its values hold, where their shape leaves no doubt. Under an unknown name, strings alone tell nothing."""
    first, known = field.first, field.role is not None
    if not field.filled:
        return None
    if isinstance(first, str):
        meant = known and (field.firm or field.role not in SIDE_ROLES)  # `system` may be a prompt with an example
        return Holds.ANSWERS if _holds_answers(field, meant) else None
    if isinstance(first, Mapping):
        if field.role is Role.PRED and _has_parsed_answers(field):
            return Holds.ANSWERS
        return Holds.SPANS if known and (field.firm or field.role is Role.ANNOTATION or _has_lists(first)) else None
    if not isinstance(first, LISTS):
        return None
    if are_tags(first) or (field.role is None and field.holds_tag_ids()):
        return Holds.TAGS
    pairs = all(isinstance(item, LISTS) and len(item) == 2 for item in first)
    if (
        pairs
        and known
        and are_tags(tag for _, tag in first)
        and any(len(tag) > 1 or tag == OUTSIDE for _, tag in first)
    ):
        return Holds.TAGGED_TOKENS
    if pairs and known and any(_labels_every_token(own) for own in field.filled[:_TRIED_ANSWERS]):
        return Holds.ANSWERS
    return Holds.SPANS if is_span(first[0], known or isinstance(first[0], Mapping), field.settings.span_key) else None


def _holds_answers(field: RecordField, meant: bool) -> bool:
    """With no name for it, they must be lists of spans: other JSON in a string may be anything."""
    strings = [own for own in field.filled if isinstance(own, str)]
    if (meant and closed_names(strings)) or _has_parsed_answers(field):
        return True
    bracketed = [own for own in strings[:_TRIED_ANSWERS] if not _BRACKETS.isdisjoint(own)]
    named = meant or names_answers(field.name)
    if not named:  # it may be a prompt, with an example in it
        bracketed = [own for own in bracketed if own.lstrip().startswith(("[", "{", "```", "<think"))]
    if not bracketed:
        return False
    from spaneval.read.notations.answers import read_answer

    if field.role is not Role.TEXT:
        listing = (own for own in bracketed if named or field.role or re.search(r"\[\s*[{(\[]", own))
        read = [own for own in listing if read_answer(own, None, set()).spans]
        if 4 * len(read) >= min(len(strings), _TRIED_ANSWERS):
            return True
    return named and style_of(strings[:_TRIED_ANSWERS], least_share=0.2) is not None


def _has_parsed_answers(field: RecordField) -> bool:
    """Whether most values are dicts of strings, under a name for answers. Any later one may have failed."""
    tried = field.filled[:_TRIED_ANSWERS] if names_answers(field.name) else []
    if not (parsed := [own for own in tried if isinstance(own, Mapping)]):
        return False
    from spaneval.read.notations.answers import read_answer

    answers = [read_answer(own, None, set()) for own in parsed if any(isinstance(one, LISTS) for one in own.values())]
    return 2 * sum(not answer.needs_text for answer in answers) >= len(tried)


def _labels_every_token(pairs: Any) -> bool:
    return isinstance(pairs, LISTS) and any(isinstance(one, LISTS) and list(one[1:]) == [OUTSIDE] for one in pairs)


def _has_lists(value: Mapping[Any, Any]) -> bool:
    return all(isinstance(own, (*LISTS, Mapping, type(None))) for own in value.values())


def chosen_holds(field: RecordField, task: str) -> Holds:
    """For a field that was chosen, whatever it looks like."""
    if task == "labels" and not isinstance(field.first, LISTS):
        return Holds.CLASS
    if isinstance(field.first, str):
        return Holds.WORDS if task == "words" and not closed_names(field.uses) else Holds.ANSWERS
    if task == "words" and (field.role is Role.TOKENS or (lists_strings(field) and not are_tags(field.first))):
        return Holds.WORDS
    field.role = field.role or Role.ANNOTATION  # being chosen is as good as a name
    flat = bool(field.filled) and isinstance(field.first, LISTS) and isinstance(field.first[0], str | int)
    return surely_holds(field) or (Holds.TAGS if flat or "tags" in plain(field.name) else Holds.SPANS)
