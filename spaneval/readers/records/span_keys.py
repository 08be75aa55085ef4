"""Which part of a span, given as a dict or a tuple, is which."""

from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple

from spaneval.core.errors import Fault, listed, quoted
from spaneval.readers.records.batch import shown

_OFFSETS = (
    ("start_char", "end_char"),
    ("char_start", "char_end"),
    ("start_offset", "end_offset"),
    ("start", "end"),
    ("begin", "end"),
    ("start_idx", "end_idx"),
    ("start_index", "end_index"),
    ("start_pos", "end_pos"),
    ("startOffset", "endOffset"),
)
TOKEN_OFFSETS = ("token_start", "token_end")  # Prodigy's: the end is the last token
_FRAGMENTS = ("fragments", "offsets")
_LABELS = ("label", "entity_group", "entity_type", "type", "labels", "tag", "category", "class", "entity")
_SCORES = ("score", "confidence", "probability", "prob")
_SURFACES = ("text", "mention", "surface", "span_text", "entity_text")
# Beside offsets these may be word pieces or normal forms, so they count only where there are none.
_STRINGS = (*_SURFACES, "word", "entity", "name", "span", "string", "value")
ATTRIBUTES = (*dict.fromkeys(key for pair in _OFFSETS for key in pair), *_LABELS, *_SCORES, *_SURFACES)  # of objects
_POSITION_WORDS = ("start", "begin", "offset", "pos", "span", "range", "loc", "from", "index")


class Keys(NamedTuple):
    """Keys of a dict or indices of a tuple; None for a part that the span lacks."""

    start: Any = None
    end: Any = None
    label: Any = None
    score: Any = None
    surface: Any = None
    fragments: Any = None


def keys_of(spans: Sequence[Any], by_token: bool = False) -> Keys:
    """The keys of spans that are all alike."""
    first = spans[0]
    if isinstance(first, Mapping):
        return _of_dict(first, by_token)
    if isinstance(first, list | tuple) and (keys := _of_tuples(spans)):
        return keys
    raise Fault(
        0,
        f"{shown(first)} is not a span. A span is [start, end, label], [string, label], "
        "or has the keys start, end and label",
    )


def is_span(value: Any, strings: bool = True) -> bool:
    """Whether it is a span with a label: by offset or, if `strings` allows, as a string."""
    try:
        keys = keys_of([value])
    except Fault:
        return False
    if keys.start is not None or keys.fragments is not None:
        return keys.label is not None
    return strings and isinstance(value[keys.label], str)


def _of_dict(span: Mapping[Any, Any], by_token: bool) -> Keys:
    present = {key for key, value in span.items() if value is not None}

    def first_of(keys: Sequence[str]) -> str | None:
        return next(filter(present.__contains__, keys), None)

    pairs = (TOKEN_OFFSETS, *_OFFSETS) if by_token else (*_OFFSETS, TOKEN_OFFSETS)
    start, end = next(filter(present.issuperset, pairs), (None, None))
    label, score, fragments = first_of(_LABELS), first_of(_SCORES), first_of(_FRAGMENTS)
    if start or fragments:
        has_entity = label not in ("entity", "entity_group") and isinstance(span.get("entity"), str)
        surface = first_of(_SURFACES) or ("entity" if has_entity else None)
        keys = Keys(start, end, label, score, surface, None if start else fragments)
        if label or set(keys).issuperset(span):  # else its label may be under a key that we don't know
            return keys
    elif label and (string := first_of([key for key in _STRINGS if key != label])):
        placed = any(_may_be_position(key, span[key]) for key in present - {label, *_SCORES, "value", string})
        if isinstance(span[string], str) and not placed:
            return Keys(label=label, score=score, surface=string)
    raise Fault(
        0,
        f"this span has the keys {listed(map(quoted, span)) or 'of an empty dict'}; "
        "it needs values for start, end and label, or for text and label",
    )


def _may_be_position(key: object, value: Any) -> bool:
    """Under whatever key. Looking the string up instead could find another place."""
    name = str(key).lower()
    if any(word in name for word in _POSITION_WORDS):
        return not isinstance(value, str) or value[:1].isdecimal()
    if isinstance(value, Mapping | list | tuple) and value:
        value = next(iter(value.values() if isinstance(value, Mapping) else value))
    return isinstance(value, Integral) and not isinstance(value, bool) and not name.endswith("id")


def _of_tuples(spans: Sequence[Sequence[Any]]) -> Keys | None:
    first = spans[0]
    if len(first) > 5:
        return None
    kinds = "".join(map(_kind, first))
    if kinds in _TUPLES:
        return _TUPLES[kinds]
    start, strings = kinds.find("nn"), [at for at, kind in enumerate(kinds) if kind == "s"]
    if start < 0 or len(strings) != 2 or kinds.replace("s", "") not in ("nn", "nnn"):
        return None
    # Of two strings, the text is the one that is as long as the span.
    fits = [sum(_fits(span[at], span[start], span[start + 1]) for span in spans) for at in strings]
    label, surface = strings if fits[0] < fits[1] or (fits[0] == fits[1] and not start) else strings[::-1]
    return Keys(start, start + 1, label, kinds.rfind("n") if kinds.count("n") == 3 else None, surface)


def _kind(value: object) -> str:
    if isinstance(value, str):
        return "s"
    if isinstance(value, int | Real):
        return "n"
    return "l" if isinstance(value, list | tuple) else "?"


def _fits(string: object, start: Any, end: Any) -> bool:
    return isinstance(string, str) and _kind(start) == _kind(end) == "n" and len(string) == end - start


# By what a tuple holds: numbers, strings and lists.
_TUPLES = {
    "nn": Keys(0, 1),
    "nns": Keys(0, 1, 2),
    "nnn": Keys(0, 1, 2),
    "nnl": Keys(0, 1, 2),
    "nnsn": Keys(0, 1, 2, 3),
    "nns?": Keys(0, 1, 2, 3),
    "nnnn": Keys(0, 1, 2, 3),
    "snn": Keys(1, 2, 0),
    "snnn": Keys(1, 2, 0, 3),
    "ss": Keys(surface=0, label=1),
    "ssn": Keys(surface=0, label=1, score=2),
    "ls": Keys(fragments=0, label=1),
    "lsn": Keys(fragments=0, label=1, score=2),
}
