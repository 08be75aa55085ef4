"""The spans in a parsed answer: a list of dicts or tuples, or strings under their labels, among any remarks."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from spaneval.read import names
from spaneval.read.names import Role, meaning_of, plain
from spaneval.read.notations.span_keys import Given, SpanKeys, given_paths, keys_or_none
from spaneval.read.paths import at_path
from spaneval.read.records import UNPLACED

# A start and an end, which may be UNPLACED; a label; a score and a string, either of which may be None.
AnswerSpan = tuple[int, int, str, float | None, str | None]

_LARGEST_OFFSET = 10**9
_SPAN_GROUPS = ("entities", "namedentities", "spans", "ner")
# Keys that are no labels, unless they are in capitals and over a list.
_REMARKS = frozenset(
    (
        *("comment", "confidence", "explanation", "notes", "reasoning", "refusal", "thought", "thoughts"),
        *("sentence", "text", "tokens", "relations", "relationships", "triples"),
    )
)
# Over one value, these tell of a failure or are the parts of a span in an unknown shape.
_UNSURE = frozenset(("error", "errors", "label", "tag", "type", "entitylabel", "entitytype", *names.SPAN_TEXTS))
_LABELS = (*names.SPAN_LABELS[:-1], "entitylabel", names.SPAN_LABELS[-1])  # the last may be the string
LIST = (list, tuple)  # a union would be built anew for each answer
_STRINGS = (*names.SPAN_STRINGS, "token")


def spans_in(value: Any, given: Given, label: str | None = None) -> list[AnswerSpan]:
    """Raises ValueError or TypeError if the value is not annotation.

    `label` is the key that the value stands under, where keys are labels.
    """
    if isinstance(value, LIST):
        spans = []
        for item in value:
            if type(item) is dict and (keys := span_keys_in(item, given, label is not None)):
                spans.append(_of_dict(item, keys, label))
            elif isinstance(item, LIST):
                spans.append(_of_tuple(item if label is None else (*item, label), given))
            elif type(item) is dict and len(item) > 1 and all(map(_may_be_a_part, item, item.values())):
                raise ValueError  # one span, with unknown keys
            else:
                spans += spans_in(item, given, label)
        return spans
    if label is not None and (value is None or isinstance(value, str | int | float)) and not isinstance(value, bool):
        return [] if value in (None, "") else [(UNPLACED, UNPLACED, label, None, str(value))]
    if not isinstance(value, Mapping) or label is not None:
        raise TypeError
    if keys := span_keys_in(value, given):
        return [_of_dict(value, keys, None)]
    spans = []
    for key, own in value.items():  # most often, each key is plainly a label
        if type(own) is not list or (own and type(own[0]) is not str) or not _is_label(key):
            return _of_groups(value, given)
        spans += spans_in(own, given, key.strip())
    return spans


@lru_cache(maxsize=256)
def _is_label(key: Any) -> bool:
    """Whether it is one over a list of strings, whatever stands beside it."""
    return isinstance(key, str) and (key.isupper() or plain(key) not in _REMARKS) and plain(key) not in _SPAN_GROUPS


def _may_be_a_part(key: Any, value: Any) -> bool:
    return not str(key).isupper() and not isinstance(value, list | dict)


def _of_groups(value: Mapping[Any, Any], given: Given) -> list[AnswerSpan]:
    """Each key is a remark, a label, or the name of a group of spans that have their own labels."""
    kept = {str(key): own for key, own in value.items() if not _is_remark(str(key), own)}
    groups = [key for key, own in kept.items() if _wraps(key, own, len(kept), given)]
    if named := [key for key in groups if plain(key) in _SPAN_GROUPS and kept[key]]:
        kept = {key: own for key, own in kept.items() if key in named or (key.isupper() and isinstance(own, LIST))}
    elif groups:
        kept = {key: own for key, own in kept.items() if key in groups or not _describes_groups(key, own)}
    if not kept or (isinstance(value.get("text"), list) and not _UNSURE.isdisjoint(kept)):  # a list for each part
        raise ValueError
    spans: list[AnswerSpan] = []
    for key, own in kept.items():
        if _is_unsure(key, own) or (plain(key) in _SPAN_GROUPS and key not in groups and len(kept) > 1):
            raise ValueError
        found = spans_in(own, given, None if key in groups else key.strip())
        if spans and key in groups and not set(spans).isdisjoint(found):  # as a draft and its revision do
            raise ValueError
        spans += found
    return spans


def _describes_groups(key: str, value: Any) -> bool:
    """As `language` or a list of `entity_types` does. An `error` is kept, since it may be why they are empty."""
    if key.isupper() or key == "error":
        return False
    return not isinstance(value, LIST) or plain(key).endswith(("categories", "labels", "tags", "types"))


def _is_remark(key: str, value: Any) -> bool:
    if plain(key) in _REMARKS:
        return not (key.isupper() and isinstance(value, LIST))
    is_figure = isinstance(value, int | float) and meaning_of(key).role in (Role.SCORE, Role.ID, Role.OTHER)
    return not key.isupper() and (is_figure or isinstance(value, bool) or (key == "error" and value in (None, "")))


def _is_unsure(key: str, value: Any) -> bool:
    if plain(key) in ("start", "end") and isinstance(value, int):
        return True
    return bool(value) and plain(key) in _UNSURE and not key.isupper() and not isinstance(value, LIST)


def _wraps(key: Any, value: Any, siblings: int, given: Given) -> bool:
    """Whether the key, such as `entities`, stands over spans that have labels of their own."""
    if isinstance(value, Mapping):
        return siblings == 1 or meaning_of(key).role in (Role.ANNOTATION, Role.PRED)
    if not isinstance(value, LIST):
        return False
    if not value:
        return plain(key) in _SPAN_GROUPS
    first = value[0]
    if isinstance(first, Mapping):
        return bool(span_keys_in(first, given)) or meaning_of(key).role is Role.ANNOTATION
    return isinstance(first, LIST) and len(first) > 1 and any(isinstance(part, str) for part in first[1:])


def span_keys_in(item: Mapping[Any, Any], given: Given, labelled: bool = False) -> SpanKeys | None:
    """None if the dict is no span. Unlike a file's spans, it may have any other keys."""
    keys = _keys_by_name(tuple(item), labelled)
    if given and (paths := given_paths(item, given)):
        named = {"surface" if part == "text" else part: path for part, path in paths.items()}
        return (keys or _keys_by_name(tuple(item), True) or SpanKeys())._replace(**named)
    return keys if keys and not isinstance(item.get(keys.label), (list, dict)) else None


@lru_cache(maxsize=256)
def _keys_by_name(keys: tuple[Any, ...], labelled: bool) -> SpanKeys | None:
    present = {plain(key): key for key in keys}
    label = None if labelled else next((present[name] for name in _LABELS if name in present), None)
    string = next((present[name] for name in _STRINGS if name in present and present[name] != label), None)
    score = next((present[name] for name in names.SPAN_SCORES if name in present), None)
    places = {key: [0, 1] if plain(key) in names.SPAN_PLACES and key != string else 0 for key in keys}
    bounds = keys_or_none(places | {"label": ""}, ()) or SpanKeys()
    if (label is None and not labelled) or (string is None and bounds.start is None):
        return None
    return SpanKeys(bounds.start, bounds.end, label, score, string, length=bounds.length)


def _of_dict(item: Mapping[Any, Any], keys: SpanKeys, label: str | None) -> AnswerSpan:
    if keys.start is None and keys.score is None and label is None and type(keys.label) is type(keys.surface) is str:
        return _span(None, None, item[keys.label], None, item[keys.surface])
    start, end, length, score, string = (
        at_path(item, key) for key in (keys.start, keys.end, keys.length, keys.score, keys.surface)
    )
    if isinstance(start, int) and isinstance(length, int):
        end = start + length
    return _span(start, end, at_path(item, keys.label) if label is None else label, score, string)


def _of_tuple(item: Any, given: Given) -> AnswerSpan:
    if len(item) == 2 and isinstance(item[0], str):
        return _span(None, None, item[1], None, item[0])
    keys = keys_or_none(item, given)
    if keys is None or keys.fragments is not None:
        raise TypeError
    start, end, label, score, string = (at_path(item, key) for key in keys[:5])
    return _span(start, end, "" if keys.label is None else label, score, string)


def _span(start: Any, end: Any, label: Any, score: Any, string: Any) -> AnswerSpan:
    """Offsets that are no whole numbers cannot fit any text, and are left to fail that test."""
    if type(label) is not str or type(string) is not str:
        if type(label) not in (str, int) or not (string is None or type(string) in (str, int, float)):
            raise TypeError
        label, string = str(label), None if string is None else str(string)
    score = score if type(score) is float or (type(score) is int and abs(score) < 1000) else None
    if start is None and end is None and string is not None:
        return UNPLACED, UNPLACED, label.strip(), score, string
    sound = type(start) is type(end) is int and 0 <= start <= end <= _LARGEST_OFFSET
    if not sound and string is None:
        raise ValueError
    return (start, end, label.strip(), score, string) if sound else (0, 0, label.strip(), score, string)
