"""Which part of a span, given as a dict or a tuple, is which."""

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple

from spaneval.model.errors import Fault, listed, quoted, shown
from spaneval.read import names
from spaneval.read.names import meaning_of, plain

_POSITION_WORDS = ("start", "begin", "offset", "pos", "span", "range", "loc", "from", "index")
_NOT_POSITIONS = (*names.SPAN_SCORES, "value")


class SpanKeys(NamedTuple):
    """Keys of a dict or indices of a tuple; None for a part that the span lacks."""

    start: Any = None
    end: Any = None
    label: Any = None
    score: Any = None
    surface: Any = None
    fragments: Any = None
    length: Any = None  # in place of the end

    def counts_tokens(self) -> bool:
        return plain(self.start) == names.SPAN_TOKENS[0]


def keys_of(spans: Sequence[Any], by_token: bool = False) -> SpanKeys:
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
        return isinstance(value, list | tuple) and sorted(map(_kind, value)) == list("nnss")  # which string is which
    if keys.start is not None or keys.fragments is not None:
        return keys.label is not None
    return strings and isinstance(value[keys.label], str)


def _of_dict(span: Mapping[Any, Any], by_token: bool) -> SpanKeys:
    present = {plain(key): key for key, value in span.items() if value is not None}

    def first_of(wanted: Iterable[str]) -> Any:
        return next((present[name] for name in wanted if name in present), None)

    def pair_of(pairs: Iterable[tuple[str, str]]) -> tuple[Any, Any]:
        found = ((present[one], present[other]) for one, other in pairs if one in present and other in present)
        return next(found, (None, None))

    tokens = (names.SPAN_TOKENS,)
    start, end = pair_of(tokens + names.SPAN_BOUNDS if by_token else names.SPAN_BOUNDS + tokens)
    start, length = (start, None) if end else pair_of(names.SPAN_START_AND_LENGTH)
    label, score, fragments = map(first_of, (names.SPAN_LABELS, names.SPAN_SCORES, names.SPAN_FRAGMENTS))
    if start or fragments:
        entity = None if plain(label) in ("entity", "entitygroup") else first_of(["entity"])  # beside a type
        surface = first_of(names.SPAN_TEXTS) or (entity if entity and isinstance(span[entity], str) else None)
        keys = SpanKeys(start, end, label, score, surface, None if start else fragments, length)
        if label or all(key in keys or meaning_of(key).is_id for key in span):  # else its label may be unknown to us
            return keys
    elif label and (string := first_of(name for name in names.SPAN_STRINGS if name != plain(label))):
        others = [key for name, key in present.items() if key not in (label, string) and name not in _NOT_POSITIONS]
        if isinstance(span[string], str) and not any(_may_be_position(key, span[key]) for key in others):
            return SpanKeys(label=label, score=score, surface=string)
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
    return (
        isinstance(value, Integral)
        and not isinstance(value, bool)
        and not name.endswith("id")
        and not meaning_of(key).is_id
    )


def _of_tuples(spans: Sequence[Sequence[Any]]) -> SpanKeys | None:
    first = spans[0]
    if len(first) > 5:
        return None
    kinds = "".join(map(_kind, first))
    if kinds in _TUPLES:
        return _TUPLES[kinds]
    start, strings = kinds.find("nn"), [at for at, kind in enumerate(kinds) if kind == "s"]
    if start < 0 or len(strings) != 2 or kinds.replace("s", "") not in ("nn", "nnn"):
        return None
    label, surface = _label_and_text(spans, start, *strings)
    return SpanKeys(start, start + 1, label, kinds.rfind("n") if kinds.count("n") == 3 else None, surface)


def _label_and_text(spans: Sequence[Sequence[Any]], start: int, one: int, other: int) -> tuple[int, int]:
    """Of two strings, the text is as long as its span. Failing that, the label is the one in capitals."""

    def signs_of_text(at: int) -> tuple[int, int]:
        fitting = sum(_fits(span[at], span[start], span[start + 1]) for span in spans)
        return fitting, sum(not str(span[at]).isupper() for span in spans)

    if signs_of_text(one) == signs_of_text(other) and start and any(span[one] != span[other] for span in spans):
        raise Fault(0, f"either string of {shown(spans[0])} could be its label; give spans as dicts")
    return (other, one) if signs_of_text(one) > signs_of_text(other) else (one, other)


def _kind(value: object) -> str:
    if isinstance(value, str):
        return "s"
    if isinstance(value, int | Real):
        return "n"
    return "l" if isinstance(value, list | tuple) else "?"


def _fits(string: object, start: Any, end: Any) -> bool:
    """Under either kind of end."""
    return isinstance(string, str) and _kind(start) == _kind(end) == "n" and 0 <= len(string) - (end - start) <= 1


# By what a tuple holds: numbers, strings and lists.
_TUPLES = {
    "nn": SpanKeys(0, 1),
    "nns": SpanKeys(0, 1, 2),
    "nnn": SpanKeys(0, 1, 2),
    "nnl": SpanKeys(0, 1, 2),
    "nnsn": SpanKeys(0, 1, 2, 3),
    "nns?": SpanKeys(0, 1, 2, 3),
    "nnnn": SpanKeys(0, 1, 2, 3),
    "snn": SpanKeys(1, 2, 0),
    "snnn": SpanKeys(1, 2, 0, 3),
    "ss": SpanKeys(surface=0, label=1),
    "ssn": SpanKeys(surface=0, label=1, score=2),
    "ls": SpanKeys(fragments=0, label=1),
    "lsn": SpanKeys(fragments=0, label=1, score=2),
}
