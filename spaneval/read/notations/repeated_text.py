"""Whether an answer gives its record's text again, and which part of it does."""

from collections.abc import Iterator

import numpy as np

from spaneval.model.folding import are_versions, folded
from spaneval.model.text import squeezed
from spaneval.read.notations.answer_spans import AnswerSpan
from spaneval.read.notations.markup import Style

_MARKS = '*_`~^=|@#"()[]{}<>«»【】'  # with which a model may set spans apart

Settled = tuple[str | None, list[AnswerSpan]]  # the model's own text, if the spans refer to that


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, folded(text)))


def _repeats(written: str, text: str) -> bool:
    """Whether it is the text again, give or take its case, spacing and punctuation, with no marks of its own."""
    if len(written) >= 2 * len(text) + 10 or _letters(written) != _letters(text):
        return False
    written, text = folded(written), folded(text)
    unquoted = written[1:-1] if written[:1] == written[-1:] == '"' else written
    return all(unquoted.count(mark) <= text.count(mark) for mark in _MARKS)


def only_repeats(body: str, text: str) -> bool:
    """A line such as `Here is the text:` may come first."""
    first, _, rest = body.partition("\n")
    return _repeats(body, text) or (first.rstrip().endswith(":") and _repeats(rest.strip().strip("`"), text))


def parts_with_markup(body: str, style: Style) -> Iterator[str]:
    """All of the answer, and then just its lines that have markup."""
    opens, closes = style.brackets
    if opens in body:
        yield body
        start, end = body.rfind("\n", 0, body.find(opens)) + 1, body.find("\n", body.rfind(closes))
        if start or end >= 0:
            yield body[start : end if end >= 0 else None]


def of_text(written: str, spans: list[AnswerSpan], text: str, style: Style) -> Settled | None:
    """The part of what was written that is the text, with its spans. None if that is cut short, or is another text."""
    solid = [at for at, character in enumerate(written) if not character.isspace()]
    squeezed_written, wanted = squeezed(written), squeezed(text)
    first_marked = np.searchsorted(solid, min(span[0] for span in spans))
    if wanted and (found := squeezed_written.find(wanted, max(int(first_marked) - len(wanted) + 1, 0))) >= 0:
        start, end = solid[found], solid[found + len(wanted) - 1] + 1
        within = [(a - start, b - start, label, None, None) for a, b, label, _, _ in spans if start <= a and b <= end]
        # Tags on earlier lines frame what the model says before it answers.
        framing = sum(span[1] <= written.rfind("\n", 0, start) for span in spans) * (
            squeezed_written.count(wanted) == 1
        )
        if within and len(within) + framing == len(spans):
            return written[start:end], list(within)
    opens = style.brackets[0][0]
    bare = written.replace("<unk>", "")
    if bare.count(opens) > text.count(opens):  # a span was begun, and never ended
        return None
    letters, whole = _letters(written), _letters(text)
    cut_short = len(letters) < len(whole) and letters[-12:] in whole[:-1] and not whole.endswith(letters[-12:])
    fits = are_versions(written, text) or _agrees_outside_spans(written, spans, text)
    return (written, spans) if fits and not cut_short else None


def _agrees_outside_spans(written: str, spans: list[AnswerSpan], text: str) -> bool:
    """Whether only the spans' strings are made up. The rest must be a good part of the text, to show that it is it."""
    edges = [0, *(edge for span in sorted(span[:2] for span in spans) for edge in span), len(written)]
    first, *others = parts = [squeezed(written[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    text, reached = squeezed(text), len(first)
    for part in others:
        if (found := text.find(part, reached)) < 0:
            return False
        reached = found + len(part)
    return text.startswith(first) and text.endswith(parts[-1]) and 4 * sum(map(len, parts)) >= len(text)
