"""What only a record's text can tell about its answer: which reading is meant, and which tokens its tags are for."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from spaneval.model.folding import folded
from spaneval.model.schemes import parse_tag
from spaneval.read.notations.answer_spans import AnswerSpan
from spaneval.read.notations.answers import Answer
from spaneval.read.notations.repeated_text import Settled
from spaneval.read.notations.tagged_pieces import runs_of_tags
from spaneval.read.notations.tags import tokens_for
from spaneval.read.records import UNPLACED

_FAILURE_KEYS = frozenset(("code", "detail", "error", "errors", "message", "status"))


def choose_readings(answers: list[Any], texts: Sequence[str | None]) -> None:
    """Changes the answers in place where the text shows that they were misread.

    `["I-95"]` may have no tag, `{"Ana": "PER"}` may have its string first, and `{"errors": ["rate limit"]}` no span.
    """
    doubtful = {}
    for at, (answer, text) in enumerate(zip(answers, texts, strict=True)):
        if not text or answer is None:
            continue
        if answer.spans:
            start, _, label, _, string = answer.spans[0]
            if start == UNPLACED and (string not in text or label in text):
                doubtful[at] = text
                if all(span[2] in _FAILURE_KEYS and folded(span[4] or "") not in folded(text) for span in answer.spans):
                    answers[at] = Answer(answer.raw)
        elif answer.or_strings and any(len(tag) > 1 and tag in text for tag in answer.tags):
            strings: list[AnswerSpan] = [(UNPLACED, UNPLACED, "", None, tag) for tag in answer.tags]
            answers[at] = Answer(answer.raw, strings, needs_text=False)
    if swapped := [at for at, text in doubtful.items() if _is_swapped(answers[at].spans or [], text)]:
        others = (answers[at] for at in set(range(len(answers))).difference(swapped))
        labels = {span[2] for answer in others if answer for span in answer.spans or ()}
        for answer in map(answers.__getitem__, swapped):
            if not labels.issuperset(span[2] for span in answer.spans):  # else its strings are just made up
                answer.spans = [(a, b, string.strip(), score, label) for a, b, label, score, string in answer.spans]


def _is_swapped(spans: list[AnswerSpan], text: str) -> bool:
    """Whether the text has more of the labels, as whole words, than of the strings."""
    labels = {span[2] for span in spans if span[2] and span[2] in text}
    if not labels or any(span[0] != UNPLACED for span in spans):
        return False
    found = sum(bool(re.search(rf"(?<![A-Za-z]){re.escape(label)}(?![A-Za-z])", text)) for label in labels)
    words, whole = set(re.findall(r"[a-z]+", text.lower())), folded(text)
    strings = {(span[4] or "").lower() for span in spans}
    return found > sum(one in words if one.isascii() and one.isalpha() else folded(one) in whole for one in strings)


def with_tags_decoded(answers: list[Any], texts: Sequence[str | None], spaced: list[bool]) -> dict[int, Settled]:
    """Of the answers that have a label for every token, those whose tokens are known."""
    tokens: dict[int, list[str]] = {}
    for at in (at for at, answer in enumerate(answers) if answer and answer.tags):
        words, tags = _tokens_of(answers[at], texts[at], spaced[at]), answers[at].tags
        if len(words) == len(tags) and all(parse_tag(tag, runs=True) for tag in set(tags)):
            tokens[at] = words
    found: dict[int, Settled] = {}
    for (at, words), runs in zip(tokens.items(), runs_of_tags([answers[at].tags for at in tokens]), strict=True):
        written, text, starts = " ".join(words), texts[at], [0, *accumulate(len(word) + 1 for word in words)]
        spans: list[AnswerSpan] = [(starts[first], starts[stop] - 1, label, None, None) for first, stop, label in runs]
        if text is None or folded(written) == folded(text):
            found[at] = written, spans
        else:  # some tokens are left out or changed, so the rest say nothing of their places
            tags, whole = answers[at].tags, folded(text)
            strings = ((one, label) for a, b, label in runs for one in _apart(words[a:b], tags[a:b], whole))
            found[at] = None, [(UNPLACED, UNPLACED, label, None, string) for string, label in strings]
    return found


def _tokens_of(answer: Answer, text: str | None, spaced: bool) -> list[str]:
    """Those that it lists; else the text's words or characters; else its words and its punctuation."""
    if answer.text:
        return answer.text.split("\t")
    try:
        return tokens_for(text, answer.tags or ())
    except ValueError:
        return re.findall(r"\w+(?:['\u2019.-]\w+)*|\S", text) if text and spaced else []


def _apart(words: list[str], tags: list[str], folded_text: str) -> list[str]:
    """A run of one bare label is several strings where the text has its words, but not side by side."""
    strings = words[:1]
    for word, tag in zip(words[1:], tags[1:], strict=True):
        last, following = folded(strings[-1]), folded(word)
        if (
            not parse_tag(tag)
            and last in folded_text
            and following in folded_text
            and last + following not in folded_text
        ):
            strings.append(word)
        else:
            strings[-1] += " " + word
    return strings
