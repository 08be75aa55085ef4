"""What one answer of a language model says. Nothing in it is repaired, and nothing is executed.

    JSON or a Python literal    bare, fenced or within prose
    inline markup               the text again, with its spans marked
    tags                        one for each word

Reasoning, and tags around the answer, are passed over. `settled_answers.py` then sets each answer against its text.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from spaneval.model.schemes import OUTSIDE, parse_tag
from spaneval.read import names
from spaneval.read.names import Role, meaning_of, plain
from spaneval.read.notations.literals import literal
from spaneval.read.notations.markup import Style, parsed
from spaneval.read.notations.span_keys import Given, SpanKeys, given_paths, keys_or_none
from spaneval.read.paths import at_path
from spaneval.read.records import UNPLACED, NoAnswer

ANSWER_CHARACTERS = 1_000_000
DEEPEST = 50  # brackets within brackets

# A start and an end, which may be UNPLACED; a label; a score and a string, either of which may be None.
AnswerSpan = tuple[int, int, str, float | None, str | None]

_FENCED = re.compile(r"```[\w-]*[ \t]*\n?((?:[^`]++|`(?!``))*+)(```)?")
_OPENS_LITERAL = re.compile(r"""[\[{][\s\[{(]{0,200}+(?:["'\]}]|-?\d++\s*+,|\Z)""")
_IN_LITERAL = re.compile(r"""[\[\]{}]|"(?:[^"\\]|\\.)*+"?|'(?:[^'\\\n]|\\.)*+'?""", re.DOTALL)
# Prose may leave a square bracket open. That of a list opens or ends a line, or stands before a comment or a key.
_PROSE_BRACKET = re.compile(r"^\[|\[(?= *+(?:$|//|/\*|#|\w++:))|[{}\]]", re.MULTILINE)
_GOES_ON = re.compile(r"\s*+(?:[\]}]|,\s*+(?:[\[{]|\Z))")
_HEADING = re.compile(r"""(?:\A|[\n,;])[^\w\n]*+(\w++(?: \w++)?)[*"']*+ ?[:=][\s*]*+\Z""")
_REASONING = re.compile(r"^<(reasoning|scratchpad)>.*?(?:</\1>|\Z)", re.DOTALL | re.MULTILINE)
_WRAPPED = re.compile(r"^<((?:final_)?answer|output|response|result)>(.*?)(?:(</\1>) *$|\Z)", re.DOTALL | re.MULTILINE)
_ON_OWN_LINES = re.compile(r"<(\w+)>(\n.*\n)(</\1>)", re.DOTALL)
_END_TOKEN = re.compile(r"(?:</s>|<eos>|<end_of_turn>|<\|\w+\|>)\Z")
_ANSWER_WORDS = frozenset(("answer", "corrected", "entities", "final", "json", "named", "output", "result", "tags"))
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
_TAG_KEYS = frozenset(("labels", "ner", "ner_tags", "tags"))
_LIST = (list, tuple)  # a union would be built anew for each answer
_STRINGS = (*names.SPAN_STRINGS, "token")


@dataclass(slots=True)
class Answer:
    """With none of `spans`, `text` and `tags`, it could not be read."""

    raw: Any
    spans: list[AnswerSpan] | None = None
    text: str | None = None  # the model's own, to which the spans refer
    tags: list[str] | None = None  # one for each token of `text` or, with none, of the record's own text
    needs_text: bool = True  # to show that it is sound; strings alone do not
    or_strings: bool = False  # its tags may be strings, such as I-95


def read_answer(raw: Any, style: Style | None, tag_names: set[str], given: Given = ()) -> Answer:
    """`style` is the markup that the other answers have, if any."""
    try:
        if not isinstance(raw, str):
            return _of_value(raw, raw, given)
        body = body_of(raw)
        if _OPENS_LITERAL.match(body) and (value := _all_of(body)) is not None:
            return _of_value(raw, value, given)
        if style:
            text, spans = parsed(body, style, tag_names)
            if spans:
                return Answer(raw, [(*span, None, None) for span in spans], text)
        if answer := _within_prose(raw, body, given):
            return answer
    except (ValueError, TypeError, RecursionError):
        return Answer(raw)
    words = body.split()
    if words and all(word == OUTSIDE or (parse_tag(word) or ("", ""))[1] for word in words):
        return Answer(raw, tags=words)
    return Answer(raw, text=body)


def body_of(raw: str) -> str:
    """Without reasoning, and without tags or a fence around it all. Raises ValueError if nothing can be read of it."""
    if len(raw) > ANSWER_CHARACTERS or isinstance(raw, NoAnswer):
        raise ValueError
    body = (_unwrapped(raw) if "<" in raw else raw).strip()
    return fenced[1].strip() if body[:1] == "`" and (fenced := _FENCED.fullmatch(body)) else body


def _unwrapped(raw: str) -> str:
    if "think" in raw:
        raw = re.split(r"</think(?:ing)?>", raw)[-1]
        if re.search(r"<think(?:ing)?>", raw):
            raise ValueError
    body = _REASONING.sub("", raw.strip()).strip()
    if (end := _END_TOKEN.search(body, max(len(body) - 30, 0))) and "<s>" not in body[1:]:
        body = body[: end.start()].removeprefix("<s>").strip()
    *_, wrapped = _ON_OWN_LINES.fullmatch(body), *_WRAPPED.finditer(body)
    return wrapped[2] if wrapped and wrapped[3] and wrapped[3] not in wrapped[2] else body


def has_literal(text: str) -> bool:
    return bool(_OPENS_LITERAL.search(text))


def _all_of(body: str) -> Any:
    """The literal that is all of it; None if there is more, or it is faulty."""
    try:
        if len(body) > 2 * DEEPEST and body.count("[") + body.count("{") > DEEPEST:
            _end_of_literal(body, 0)
        return None if body[-1] == "," else literal(body)  # Python would take what was cut there for a tuple
    except ValueError:
        return None


def _end_of_literal(text: str, start: int) -> int:
    """Where the bracket at `start` closes. Raises ValueError if it never does, or holds too many levels."""
    depth = 0
    for found in _IN_LITERAL.finditer(text, start):
        depth += (found[0] in "[{") - (found[0] in "]}")
        if not depth:
            return found.end()
        if depth > DEEPEST:
            break
    raise ValueError


def _literals(text: str) -> Iterator[tuple[str, Any]]:
    """Each with the prose before it. Raises ValueError at one that is faulty, or is a part of something that is."""
    end = depth = 0
    while found := _OPENS_LITERAL.search(text, end):
        before, end = text[end : found.start()], _end_of_literal(text, found.start())
        value = literal(text[found.start() : end])
        for bracket in _PROSE_BRACKET.findall(before):
            depth = depth + 1 if bracket in "[{" else max(depth - 1, 0)
        cites = isinstance(value, list) and value and all(isinstance(item, int) for item in value)  # as in [1, 2]
        if cites or (before.endswith("]") and "entity" in text[found.start() : end]):  # or is Rasa's markup
            continue
        if depth or (_GOES_ON.match(text, end) and not _OPENS_LITERAL.search(text, end)):
            raise ValueError
        yield before, value


def _within_prose(raw: str, body: str, given: Given) -> Answer | None:
    """A fence comes before the prose around it. The last literal is the answer, unless each is one span."""
    fenced = [found[1] for found in _FENCED.finditer(body)] if "```" in body else []
    literals = next(filter(None, (list(_literals(part)) for part in (*fenced[::-1], body))), None)
    if not literals:
        return None
    values = [value for _, value in literals]
    one_each = all(isinstance(value, dict) and _keys(value, given) for value in values)
    answer = _of_value(raw, values if one_each else _last(literals), given)
    answer.needs_text = True  # the brackets may be the text's own
    return answer


def _last(literals: list[tuple[str, Any]]) -> Any:
    """Raises ValueError if it may be the list of just one label, as in `LOC: [...]`, or only a mention of `[]`."""
    *earlier, (before, value) = literals
    if not value and any(own for _, own in earlier) and not before.rstrip(" *").endswith((":", "\n")):
        raise ValueError
    heading = _HEADING.search(before[-80:]) if isinstance(value, list) else None
    if heading and not _ANSWER_WORDS.issuperset(names.words_of(heading[1])):
        lacks_labels = heading[1].isupper() and any(isinstance(item, str) for item in value)
        if lacks_labels or any(isinstance(own, list) and _HEADING.search(lead[-80:]) for lead, own in earlier):
            raise ValueError
    return value


def _of_value(raw: Any, value: Any, given: Given) -> Answer:
    """Raises ValueError or TypeError if the value is not annotation."""
    if type(value) is dict and not _TAG_KEYS.isdisjoint(value):
        value = _tagged(value)
    if isinstance(value, _LIST) and value and isinstance(value[0], str):
        if _are_tags(value):
            return Answer(raw, tags=list(value), or_strings=OUTSIDE not in value)
        value = {"": value}
    spans = _spans(value, given)
    has_offsets = has_tags = False
    for start, _, label, _, _ in spans:
        if start != UNPLACED:
            has_offsets = True
        if label[:2] in (OUTSIDE, "B-", "I-"):
            has_tags = True
    if has_tags and isinstance(value, _LIST) and all(tokens := [(span[4] or "").strip() for span in spans]):
        return Answer(raw, text="\t".join(tokens), tags=[span[2] or OUTSIDE for span in spans])
    return Answer(raw, spans, None, None, has_offsets)


def _are_tags(items: Sequence[Any]) -> bool:
    return all(isinstance(item, str) and parse_tag(item) for item in items) and (OUTSIDE in items or len(items[0]) > 1)


def _tagged(value: dict[Any, Any]) -> Any:
    """The tags in a dict, each with its token if it lists those too. With no tags, the dict."""
    tags, tokens = next(value[key] for key in value if key in _TAG_KEYS), value.get("tokens", value.get("words"))
    if not isinstance(tags, list) or not tags or not (OUTSIDE in tags or _are_tags(tags)):
        return value
    return tags if tokens is None else list(zip(tokens, tags, strict=True))


def _spans(value: Any, given: Given, label: str | None = None) -> list[AnswerSpan]:
    """`label` is the key that the value stands under, where keys are labels."""
    if isinstance(value, _LIST):
        spans = []
        for item in value:
            if type(item) is dict and (keys := _keys(item, given, label is not None)):
                spans.append(_of_dict(item, keys, label))
            elif isinstance(item, _LIST):
                spans.append(_of_tuple(item if label is None else (*item, label), given))
            elif type(item) is dict and len(item) > 1 and all(map(_may_be_a_part, item, item.values())):
                raise ValueError  # one span, with unknown keys
            else:
                spans += _spans(item, given, label)
        return spans
    if label is not None and (value is None or isinstance(value, str | int | float)) and not isinstance(value, bool):
        return [] if value in (None, "") else [(UNPLACED, UNPLACED, label, None, str(value))]
    if not isinstance(value, Mapping) or label is not None:
        raise TypeError
    if keys := _keys(value, given):
        return [_of_dict(value, keys, None)]
    spans = []
    for key, own in value.items():  # most often, each key is plainly a label
        if type(own) is not list or (own and type(own[0]) is not str) or not _is_label(key):
            return _of_groups(value, given)
        spans += _spans(own, given, key.strip())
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
        kept = {key: own for key, own in kept.items() if key in named or (key.isupper() and isinstance(own, _LIST))}
    elif groups:
        kept = {key: own for key, own in kept.items() if key in groups or not _describes_groups(key, own)}
    if not kept or (isinstance(value.get("text"), list) and not _UNSURE.isdisjoint(kept)):  # a list for each part
        raise ValueError
    spans: list[AnswerSpan] = []
    for key, own in kept.items():
        if _is_unsure(key, own) or (plain(key) in _SPAN_GROUPS and key not in groups and len(kept) > 1):
            raise ValueError
        found = _spans(own, given, None if key in groups else key.strip())
        if spans and key in groups and not set(spans).isdisjoint(found):  # as a draft and its revision do
            raise ValueError
        spans += found
    return spans


def _describes_groups(key: str, value: Any) -> bool:
    """As `language` or a list of `entity_types` does. An `error` is kept, since it may be why they are empty."""
    if key.isupper() or key == "error":
        return False
    return not isinstance(value, _LIST) or plain(key).endswith(("categories", "labels", "tags", "types"))


def _is_remark(key: str, value: Any) -> bool:
    if plain(key) in _REMARKS:
        return not (key.isupper() and isinstance(value, _LIST))
    is_figure = isinstance(value, int | float) and meaning_of(key).role in (Role.SCORE, Role.ID, Role.OTHER)
    return not key.isupper() and (is_figure or isinstance(value, bool) or (key == "error" and value in (None, "")))


def _is_unsure(key: str, value: Any) -> bool:
    if plain(key) in ("start", "end") and isinstance(value, int):
        return True
    return bool(value) and plain(key) in _UNSURE and not key.isupper() and not isinstance(value, _LIST)


def _wraps(key: Any, value: Any, siblings: int, given: Given) -> bool:
    """Whether the key, such as `entities`, stands over spans that have labels of their own."""
    if isinstance(value, Mapping):
        return siblings == 1 or meaning_of(key).role in (Role.ANNOTATION, Role.PRED)
    if not isinstance(value, _LIST):
        return False
    if not value:
        return plain(key) in _SPAN_GROUPS
    first = value[0]
    if isinstance(first, Mapping):
        return bool(_keys(first, given)) or meaning_of(key).role is Role.ANNOTATION
    return isinstance(first, _LIST) and len(first) > 1 and any(isinstance(part, str) for part in first[1:])


def _keys(item: Mapping[Any, Any], given: Given, labelled: bool = False) -> SpanKeys | None:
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
    sound = type(start) is type(end) is int and 0 <= start <= end <= ANSWER_CHARACTERS * 1000
    if not sound and string is None:
        raise ValueError
    return (start, end, label.strip(), score, string) if sound else (0, 0, label.strip(), score, string)
