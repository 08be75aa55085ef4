"""What one answer of a language model says. Nothing in it is repaired, and nothing is executed.

    JSON or a Python literal    bare, fenced or within prose
    inline markup               the text again, with its spans marked
    tags                        one for each word

Reasoning, and tags around the answer, are passed over. `answer_spans.py` reads the spans in a literal, and
`settled_answers.py` then sets each answer against its text.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from spaneval.model.schemes import OUTSIDE, parse_tag
from spaneval.read import names
from spaneval.read.notations.answer_spans import LIST, AnswerSpan, span_keys_in, spans_in
from spaneval.read.notations.literals import literal
from spaneval.read.notations.markup import Style, parsed
from spaneval.read.notations.span_keys import Given
from spaneval.read.records import UNPLACED, NoAnswer

ANSWER_CHARACTERS = 1_000_000
DEEPEST = 50  # brackets within brackets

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
_TAG_KEYS = frozenset(("labels", "ner", "ner_tags", "tags"))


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
    one_each = all(isinstance(value, dict) and span_keys_in(value, given) for value in values)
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
    if isinstance(value, LIST) and value and isinstance(value[0], str):
        if _are_tags(value):
            return Answer(raw, tags=list(value), or_strings=OUTSIDE not in value)
        value = {"": value}
    spans = spans_in(value, given)
    has_offsets = has_tags = False
    for start, _, label, _, _ in spans:
        if start != UNPLACED:
            has_offsets = True
        if label[:2] in (OUTSIDE, "B-", "I-"):
            has_tags = True
    if has_tags and isinstance(value, LIST) and all(tokens := [(span[4] or "").strip() for span in spans]):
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
