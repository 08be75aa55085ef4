"""Which key of a record holds what, told from the first records."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import chain, repeat
from typing import Any

from spaneval.core.block import GOLD, PRED, SIDES
from spaneval.core.errors import InputError, listed, quoted
from spaneval.core.schemes import parse_tag
from spaneval.core.settings import Settings, flag
from spaneval.readers.records.markup import closed_names
from spaneval.readers.records.span_keys import is_span

Record = dict[Any, Any]

TEXT_KEYS = ("text", "sentence", "content", "document", "full_text", "context", "input", "data")
TOKEN_KEYS = ("tokens", "words", "tokenized_text", *TEXT_KEYS)
_SPAN_KEYS = ("entities", "ents", "spans", "label", "labels", "ner", "annotations", "mentions", "entity_mentions")
_TAG_KEYS = ("ner_tags", "tags", "ner_labels", "bio_tags", "bio")
_CLASS_KEYS = ("pos_tags", "pos", "upos", "class")  # for --task labels
_ID_KEYS = ("doc_id", "document_id", "doc_key", "pmid", "sent_id", "sentence_id")
_ROLES = (
    {"gold", "true", "truth", "reference", "references", "expected", "target", "targets"},
    {"pred", "preds", "predicted", "prediction", "predictions", "output", "outputs", "response", "hypothesis"},
)
# A key with one of these words holds something else, whatever its value looks like.
_OTHER_WORDS = {"id", "score", "scores", "probs", "confidence", "logits", "tokens", "words", "sents", "chunk"}
_OTHER_WORDS |= {"relations", "comments", "time"}
_SPAN_WORDS = {"entities", "ents", "spans", "ner", "mentions"}


class Holds(Enum):
    SPANS = auto()
    TAGS = auto()
    TAGGED_TOKENS = auto()  # [token, tag] pairs
    MARKUP = auto()
    CLASS = auto()
    NOTHING = auto()  # the tokens are what is scored


def column(records: Iterable[Record], key: Any) -> list[Any]:
    return list(map(dict.get, records, repeat(key)))


def filled(records: Iterable[Record], key: Any) -> list[Any]:
    """The values under a key that are not null or empty."""
    return list(filter(None, column(records, key)))


def is_record(value: Any) -> bool:
    """Whether an element of an array is a record, rather than one of a single record's spans."""
    if isinstance(value, Mapping):
        lists = (value.get(key) for key in value if key in (*_SPAN_KEYS, *_TAG_KEYS, "tokens") or _role(key) >= 0)
        holds_many = any(isinstance(own, list | tuple | Mapping) for own in lists)
        return not is_span(value) or (holds_many and not isinstance(value.get("labels"), list))
    return not is_span(value) or _are_tags(value)


def _are_tags(values: Iterable[Any]) -> bool:
    return all(isinstance(value, str) and parse_tag(value) for value in values)


@lru_cache(maxsize=1024)
def _words(key: object) -> frozenset[str]:
    return frozenset(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", "_", str(key)).lower()))


def _role(key: object) -> int:
    """The side that a key's name gives it to, or -1."""
    words = _words(key)
    return next((side for side in (PRED, GOLD) if words & _ROLES[side]), -1)


def _surely_holds(values: Sequence[Any], known: bool) -> Holds | None:
    """What values hold, where their shape leaves no doubt. Under an unknown key, strings alone tell nothing."""
    first = values[0] if values else None
    if isinstance(first, str):
        return Holds.MARKUP if known and closed_names(value for value in values if isinstance(value, str)) else None
    if isinstance(first, Mapping):
        return Holds.SPANS if known else None
    if not isinstance(first, list | tuple):
        return None
    if _are_tags(first):
        return Holds.TAGS
    pairs = all(isinstance(item, list | tuple) and len(item) == 2 for item in first)
    if pairs and known and _are_tags(tag for _, tag in first) and any(len(tag) > 1 or tag == "O" for _, tag in first):
        return Holds.TAGGED_TOKENS
    return Holds.SPANS if is_span(first[0], strings=known or isinstance(first[0], Mapping)) else None


@dataclass
class Keys:
    """The keys of some records."""

    records: list[Record]
    settings: Settings
    place: str

    def __post_init__(self) -> None:
        self.all = list(dict.fromkeys(chain.from_iterable(self.records)))
        usual = (*_SPAN_KEYS, *_TAG_KEYS, *_CLASS_KEYS * (self.settings.task == "labels"))
        self._known = {key for key in self.all if key in usual or _words(key) & _SPAN_WORDS}
        self._candidates = [key for key in self.all if key not in TOKEN_KEYS and not _words(key) & _OTHER_WORDS]

    def first_with(self, keys: Iterable[str], kind: Any) -> str | None:
        return next((key for key in keys if key in self.all and isinstance(self._first(key), kind)), None)

    def ids(self) -> list[str]:
        first = self.records[0]
        named = [key for key in ("id", "ID") if first.get(key) is not None]
        return named[:1] or [key for key in _ID_KEYS if first.get(key) is not None]

    def named(self, option: str, side: int) -> str | None:
        """The key that --column or --token-column names."""
        key: str = getattr(self.settings, option)[side]
        if key != "auto" and key not in self.all:
            raise InputError(
                f"{flag(option)} {quoted(key)} is not a key of these records, which have {self._listed()}. "
                "To name a column of one file only, give GOLD,PRED with auto for the other",
                self.place,
            )
        return None if key == "auto" else key

    def marks(self, side: int) -> tuple[Any, Holds]:
        """The key that holds a side's spans or tags."""
        if key := self.named("column", side):
            return key, self.holds(key)
        keys = self._candidates
        # A key named for the other side is read only if nothing else could be meant.
        for role in (side, -1, 1 - side) if len(keys) == 1 else (side, -1):
            if (key := self._choice([key for key in keys if _role(key) == role], role, side)) is not None:
                return key, self.holds(key)
        if "answer" in self.all and "_input_hash" in self.all:  # Prodigy leaves out the spans where there are none
            return "spans", Holds.SPANS
        if self.settings.task == "words" and self.first_with(TOKEN_KEYS, list):
            return None, Holds.NOTHING
        if _surely_holds(filled(self.records, "text"), known=True) is Holds.MARKUP:
            return "text", Holds.MARKUP
        raise self.unknown()

    def rivals(self, chosen: Any) -> list[Any]:
        """Keys that are empty so far, and could turn out to hold the spans."""
        keys = [key for key in self._candidates if key != chosen and _role(key) == _role(chosen)]
        return [key for key in keys if not filled(self.records, key)]

    def sure(self, key: Any) -> bool:
        known = key in self._known or _role(key) >= 0
        return _surely_holds(filled(self.records, key), known) is not None

    def holds(self, key: Any) -> Holds:
        values = filled(self.records, key)
        first = values[0] if values else self._first(key)
        if self.settings.task == "labels" and isinstance(first, str | int):
            return Holds.CLASS
        if isinstance(first, str):
            return Holds.MARKUP
        plain = isinstance(first, list | tuple) and first and isinstance(first[0], str | int)
        return _surely_holds(values, known=True) or (Holds.TAGS if plain or key in _TAG_KEYS else Holds.SPANS)

    def unknown(self) -> InputError:
        return InputError(
            f"found no spans or tags under a known key; these records have {self._listed()}. "
            'Put them under "entities" or "ner_tags", or name their key with --column',
            self.place,
        )

    def _listed(self) -> str:
        return listed(map(quoted, self.all), 20) or "no keys"

    def _first(self, key: Any) -> Any:
        return next((record[key] for record in self.records if record.get(key) is not None), None)

    def _choice(self, keys: list[Any], role: int, side: int) -> Any:
        sure = [key for key in keys if self.sure(key)]
        if "ents" in sure and isinstance(self._first("spans"), Mapping):  # spaCy's entities come before its groups
            sure = [key for key in sure if key != "spans"]
        scalars = (str, int) if self.settings.task == "labels" else ()
        named = [key for key in keys if role >= 0 or key in self._known]
        possible = [key for key in named if isinstance(self._first(key), (list, tuple, Mapping, *scalars))]
        used = [key for key in possible if filled(self.records, key)]
        chosen = used if scalars else sure or used
        if len(chosen) > 1:
            raise InputError(several_keys(chosen, side), self.place)
        # Another key may hold a copy of gold, so a prediction that cannot be read is not passed over.
        unread = role == side == PRED and any(isinstance(self._first(key), str) for key in named) and not possible
        if (chosen and chosen[0] not in named) or (unread and not chosen):
            raise self.unknown()
        return next(iter(chosen or possible), None)


def several_keys(keys: Sequence[Any], side: int) -> str:
    return (
        f"the {SIDES[side]} could be under {' or '.join(map(quoted, keys))}. "
        "Name the key with --column (GOLD,PRED for one each)"
    )
