"""Tokens for tags to stand on, and the spans that tags cannot hold."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from spaneval.explain.single_file import SingleFile, Stretch
from spaneval.model.arrays import Ints, distinct, filled_entries, where
from spaneval.model.block import Block
from spaneval.model.errors import InputError, quoted
from spaneval.model.scripts import word_starts
from spaneval.model.spans import Spans
from spaneval.model.text import Text

_AS_SPANS = "To keep it, write JSON Lines with no --to-scheme"


def tokenised(single: SingleFile) -> Iterator[Stretch]:
    """Running text is cut into tokens, and segmented text into characters. No span overlaps another."""
    for stretch in single:
        block, spans = stretch
        if single.source.kind == "words":
            yield _in_characters(block, spans)
            continue
        if single.source.kind == "spans":
            if block.text is None:
                raise InputError(
                    f"these offsets have no text, so there is nothing to tag. {_AS_SPANS}", block.origin.name
                )
            _check_unbroken(stretch)
            stretch = _in_words(block, spans) if block.text.running else stretch
        if single.source.kind == "spans" or single.extractor.table.deeper:
            _check_apart(stretch, single.labels.names)
        yield stretch


def refusal(stretch: Stretch, span: int, problem: str) -> InputError:
    block, spans = stretch
    start, end = int(spans.start[span]), int(spans.end[span])
    place = block.place(start) if spans.line is None else block.origin.place(int(spans.line[span]))
    shown = "a span" if block.text is None else f"the span {quoted(block.text.excerpt(start, min(end, start + 60)))}"
    return InputError(f"{shown} {problem}", place)


def _in_characters(block: Block, spans: Spans) -> Stretch:
    assert block.text is not None
    if block.parts is not None and len(multiwords := where(block.parts)):
        problem = "is a multiword token, whose words are not parts of its text, so tags cannot mark them. Keep CoNLL-U"
        raise refusal(Stretch(block, spans), int(multiwords[0]), problem)
    offsets = block.text.characters().offsets
    spans = spans[offsets[spans.start] < offsets[spans.end]]  # a blank is no word
    return _recut(block, spans, np.arange(offsets[-1] + 1), block.sentences)


def _in_words(block: Block, spans: Spans) -> Stretch:
    """Tokens also end wherever a span starts or ends. A line of a document is a sentence, unless a span runs on."""
    assert block.text is not None and block.lines is not None
    codes, offsets = block.text.characters()
    if not codes.all():
        place = block.place(int(offsets.searchsorted(codes.argmin(), "right")) - 1)
        raise InputError(f"this text has a NUL character, which no token may hold. {_AS_SPANS}", place)
    start, end = offsets[spans.start], offsets[spans.end]
    if len(blank := where(start == end)):
        raise refusal(Stretch(block, spans), int(blank[0]), f"is blank, so it has no token to tag. {_AS_SPANS}")
    cuts = np.unique(np.concatenate([word_starts(block.text), start, end, offsets[-1:]]))
    new_lines = where(np.diff(block.lines)) + 1
    crossed = np.sort(start).searchsorted(offsets[new_lines]) > np.sort(end).searchsorted(offsets[new_lines], "right")
    return _recut(block, spans, cuts, np.union1d(block.sentences, new_lines[~crossed]))


def _recut(block: Block, spans: Spans, cuts: Ints, sentences: Ints) -> Stretch:
    """The block with the tokens that lie between `cuts`, which count characters other than whitespace."""
    assert block.text is not None and block.lines is not None
    codes, offsets = block.text.characters()
    moved, size = cuts.searchsorted(offsets), len(cuts) - 1
    sentences, documents = (distinct(moved[starts][moved[starts] < size]) for starts in (sentences, block.documents))
    lines = block.lines[offsets.searchsorted(cuts[:-1], "right") - 1]
    text = Text.solid(codes, cuts)
    spans = Spans(moved[spans.start], moved[spans.end], spans.label, spans.score, line=spans.line)
    ids = None if block.text.running else block.fields  # the lines of a running text become sentences
    recut = replace(block, size=size, sentences=sentences, documents=documents, text=text, lines=lines, fields=ids)
    return Stretch(recut, spans.sorted_distinct())


def _check_unbroken(stretch: Stretch) -> None:
    for span, _ in filled_entries(stretch.spans.holes):
        raise refusal(stretch, span, f"is discontinuous, which tags cannot show. {_AS_SPANS}")


def _check_apart(stretch: Stretch, labels: list[str]) -> None:
    block, spans = stretch
    if len(empty := where(spans.start == spans.end)):
        raise refusal(stretch, int(empty[0]), f"has no token to tag. {_AS_SPANS}")
    if len(overlapping := where(spans.start[1:] < spans.end[:-1])):
        span = int(overlapping[0])
        other = quoted(block.text.excerpt(int(spans.start[span]), int(spans.end[span]))) if block.text else "another"
        raise refusal(
            stretch,
            span + 1,
            f"({labels[spans.label[span + 1]]}) overlaps {other} ({labels[spans.label[span]]}), and a token has "
            f"only one tag. {_AS_SPANS}; or leave a label out with --ignore",
        )
