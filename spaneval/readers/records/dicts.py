"""Records that are dicts, from JSON or from memory, to columns."""

from collections.abc import Callable, Mapping
from numbers import Real
from operator import itemgetter
from typing import Any

import numpy as np

from spaneval.core.arrays import Bools, Ints
from spaneval.core.block import PRED, Origin
from spaneval.core.errors import Fault, InputError, counted, listed, quoted
from spaneval.core.settings import Settings
from spaneval.readers.records.batch import Marks, Numbering, Records, shown
from spaneval.readers.records.markup import closed_names, without_markup
from spaneval.readers.records.offset_units import counts_tokens
from spaneval.readers.records.packed import packed
from spaneval.readers.records.record_keys import (
    TEXT_KEYS,
    TOKEN_KEYS,
    Holds,
    Keys,
    Record,
    column,
    filled,
    several_keys,
)
from spaneval.readers.records.span_columns import TURNED_DOWN, SpanReader
from spaneval.readers.records.span_tables import as_spans

_ANSWERS = ("accept", *TURNED_DOWN)
_NONE = type(None)


def as_dicts(values: list[Any], lines: Ints, origin: Origin) -> list[Record]:
    """A bare list is a record's spans or tags; a pair of a text and its spans is spaCy's training format."""
    if set(map(type, values)) <= {dict}:
        return values
    try:
        return _each(_as_dict, values)
    except Fault as fault:
        raise InputError(fault.problem, origin.place(int(lines[fault.index]))) from None


def _as_dict(value: Any) -> Record:
    match value:
        case [str() as text, Mapping() as rest]:
            return {"text": text, **rest}
        case [str() as text, list() as spans]:
            return {"text": text, "spans": spans}
        case list() | tuple():
            return {"spans": value}
        case Mapping():
            return dict(value)
    raise ValueError(f"{shown(value)} is not a record, which is an object or a list of spans")


def _each(convert: Callable[[Any], Any], values: list[Any]) -> list[Any]:
    converted = []
    try:
        for value in values:
            converted.append(convert(value))
    except ValueError as error:
        raise Fault(len(converted), str(error)) from None
    return converted


class DictReader:
    """Reads one side. Its first records settle the keys, and later ones must keep to them."""

    def __init__(
        self, first: list[Record], origin: Origin, line: int, side: int, settings: Settings, scores: bool
    ) -> None:
        keys = Keys(first, settings, origin.place(line))
        self._origin, self._side, self._settings = origin, side, settings
        self._group = _span_group(keys, side)
        self.key: Any
        self.key, self.holds = ("spans", Holds.SPANS) if self._group else keys.marks(side)
        self._rivals = [] if self._group or keys.named("column", side) else keys.rivals(self.key)
        self._usual = {key for record in first if record.get(self.key) is not None for key in record}
        named = keys.named("token_column", side)
        self.text_key = keys.first_with([named] if named else TEXT_KEYS, str)
        self.token_key = keys.first_with([named] if named else TOKEN_KEYS, list | tuple)
        self._id_keys = keys.ids()
        self._score_key = keys.first_with(("scores", "confidence"), list) if scores and side == PRED else None
        self._tag_names = closed_names(map(str, filled(first, self.key))) if self.holds is Holds.MARKUP else set()
        if self.holds is Holds.MARKUP and not self._tag_names:
            _refuse_other_strings(first, self.key, self.text_key, keys.place)
        self.marks = Marks.CHARACTERS if self.holds in (Holds.SPANS, Holds.MARKUP) else Marks.TAGS
        if self.holds is Holds.SPANS and counts_tokens(keys, self.key, self.text_key, self.token_key):
            self.marks = Marks.TOKENS
        self.numbering = Numbering()
        inclusive = (self.token_key, self.key) == ("tokenized_text", "ner")  # GLiNER's training data
        self._spans = SpanReader(origin, self.numbering, scores, self.marks is Marks.TOKENS, inclusive)

    def description(self) -> str:
        if self.holds is Holds.NOTHING:
            return f"words in {quoted(self.token_key)}"
        what = {Holds.MARKUP: "inline tags", Holds.CLASS: "classes"}.get(self.holds, self.marks.value)
        ends = ", with inclusive ends" * self._spans.inclusive
        return f"{what} in {quoted(self._group or self.key)}{ends}"

    def read(self, dicts: list[Record], lines: Ints) -> Records:
        try:
            return self._read(dicts, lines)
        except Fault as fault:
            raise InputError(fault.problem, self._origin.place(int(lines[fault.index]))) from None

    def _read(self, dicts: list[Record], lines: Ints) -> Records:
        rejected = _rejected(dicts)
        values = self._values(dicts, rejected)
        if self.holds is Holds.SPANS:
            records = self._with_spans(dicts, lines, values)
        elif self.holds is Holds.MARKUP:
            texts, spans = without_markup(_checked(values, (str,), self.key, "text with inline tags"), self._tag_names)
            records = self._spans.records(spans, lines)
            records.texts = texts
        else:
            records = self._with_tags(dicts, lines, values)
        records.rejected, records.ids = rejected, self._ids(dicts)
        return records

    def _values(self, dicts: list[Record], rejected: Bools | None) -> list[Any]:
        """What is under the key. A record may lack it only if nothing else in it could be its spans."""
        values = column(dicts, self.key)
        for rival in self._rivals:
            if any(column(dicts, rival)) and Keys(dicts, self._settings, "").sure(rival):
                index = next(index for index, record in enumerate(dicts) if record.get(rival))
                raise Fault(index, several_keys([self.key, rival], self._side))
        if self.key is not None and None in values:
            for index, (record, value) in enumerate(zip(dicts, values, strict=True)):
                if value is None and record.get("answer") not in _ANSWERS and not self._usual.issuperset(record):
                    raise Fault(
                        index,
                        f"this record has no {quoted(self.key)}, as the others do, but {listed(map(quoted, record))}. "
                        "If it has no spans, give it an empty list",
                    )
        if rejected is not None and self.holds in (Holds.SPANS, Holds.TAGS, Holds.TAGGED_TOKENS):
            values = [[] if out else value for value, out in zip(values, rejected.tolist(), strict=True)]
        return values

    def _with_spans(self, dicts: list[Record], lines: Ints, values: list[Any]) -> Records:
        if not set(map(type, values)) <= {list, tuple}:
            values = _each(lambda value: as_spans(value, self._group), values)
        records = self._spans.records(values, lines)
        records.texts = self._texts(dicts)
        if self.marks is Marks.TOKENS or records.texts is None:
            records.tokens = self._tokens(dicts)
        return records

    def _with_tags(self, dicts: list[Record], lines: Ints, values: list[Any]) -> Records:
        if self.holds is Holds.CLASS:
            return Records.bare(self._origin, lines, tags=packed([[value] for value in values], "class", (str, int)))
        records = Records.bare(self._origin, lines, texts=self._texts(dicts), tokens=self._tokens(dicts))
        if self.holds is Holds.NOTHING:
            return records
        tags = _checked(values, (list, tuple), self.key, "a list of tags")
        if self.holds is Holds.TAGGED_TOKENS:
            pairs = _each(_tokens_and_tags, values)
            records.tokens, tags = packed(list(map(itemgetter(0), pairs))), list(map(itemgetter(1), pairs))
        elif records.tokens is None and records.texts is not None:
            records.tokens = packed(_each(_tokens_for, list(zip(records.texts, tags, strict=True))))
        records.tags = packed(tags, "tag", (str, int))
        if self._score_key:
            records.scores = _checked(column(dicts, self._score_key), (list, _NONE), self._score_key, "a list")
        return records

    def _texts(self, dicts: list[Record]) -> list[Any] | None:
        if self.text_key is None:
            return None
        return _checked(column(dicts, self.text_key), (str, _NONE), self.text_key, "a string")

    def _tokens(self, dicts: list[Record]) -> list[str] | None:
        if self.token_key is None:
            return None
        lists = _checked(column(dicts, self.token_key), (list, tuple), self.token_key, "a list of tokens")
        if isinstance(next(filter(None, lists), [""])[0], dict):  # as Prodigy writes them
            lists = [[token.get("text", token) if isinstance(token, dict) else token for token in own] for own in lists]
        return packed(lists)

    def _ids(self, dicts: list[Record]) -> list[Any] | None:
        columns = [_checked(column(dicts, key), (str, Real), key, "an id") for key in self._id_keys]
        columns = [list(map(_whole, own)) if float in set(map(type, own)) else own for own in columns]
        if len(columns) > 1:
            return ["/".join(map(str, parts)) for parts in zip(*columns, strict=True)]
        return columns[0] if columns else None


def _checked(values: list[Any], kinds: tuple[type, ...], key: str, wanted: str) -> list[Any]:
    if not all(issubclass(kind, kinds) for kind in set(map(type, values))):
        at = next(at for at, value in enumerate(values) if not isinstance(value, kinds))
        found = "nothing" if values[at] is None else shown(values[at])
        raise Fault(at, f"expected {wanted} under {quoted(key)}, not {found}")
    return values


def _refuse_other_strings(records: list[Record], key: Any, text_key: str | None, place: str) -> None:
    """Where no string has inline tags, only a copy of the record's text surely means that there are no spans."""
    for record in records:
        value, text = record.get(key), record.get(text_key) if text_key != key else None
        if value and str(value).split() != str(text).split():
            raise InputError(
                f"{quoted(key)} holds strings with no inline tags, such as {shown(value)}. "
                "Write tags or spans as a JSON list, not inside a string",
                place,
            )


def _span_group(keys: Keys, side: int) -> str | None:
    """--column may name one of spaCy's span groups."""
    name = keys.settings.column[side]
    if name == "auto" or name in keys.all:
        return None
    grouped = any(isinstance(groups, Mapping) and name in groups for groups in filled(keys.records, "spans"))
    return name if grouped else None


def _whole(number: Any) -> Any:
    return int(number) if isinstance(number, float) and number.is_integer() else number


def _rejected(dicts: list[Record]) -> Bools | None:
    answers = column(dicts, "answer")
    if answers.count(None) == len(answers) or not any(answer in answers for answer in TURNED_DOWN):
        return None
    return np.array([answer in TURNED_DOWN for answer in answers])


def _tokens_and_tags(pairs: list[Any]) -> tuple[list[Any], list[Any]]:
    for pair in pairs:
        if not isinstance(pair, list | tuple) or len(pair) != 2:
            raise ValueError(f"{shown(pair)} is not a token and its tag")
    return [token for token, _ in pairs], [tag for _, tag in pairs]


def _tokens_for(text_and_tags: tuple[str | None, list[Any]]) -> list[str]:
    """Tags beside a text are those of its words or of its characters."""
    text, tags = text_and_tags
    words = (text or "").split()
    for tokens in (words, list(text or ""), list("".join(words))):
        if len(tokens) == len(tags) or not tags:
            return tokens
    raise ValueError(
        f"this record has {counted(len(tags), 'tag')} ({shown(tags)}) for a text of {counted(len(words), 'word')}. "
        'Give the tokens under "tokens"; if these are not its tags, name the key of its spans with --column'
    )
