"""Errors in words: the text of their spans, their places and their sentences."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, repeat
from typing import Any, NamedTuple

import numpy as np

from spaneval.explain.excerpts import CUT, LONGEST, Displayed, texts_of
from spaneval.explain.grouping import KINDS, Groups, Members
from spaneval.model.arrays import EMPTY, Ints, where
from spaneval.model.block import GOLD, PRED, Block
from spaneval.model.spans import Spans
from spaneval.scoring.matched import Credit, Matched, Side

MARGIN = 200  # characters of its sentence kept on each side of an error
_KIND_NAMES = tuple(KINDS)


class Span(NamedTuple):
    """A span in an error. What the input does not say is None."""

    text: str | None
    label: str
    file: str | None
    line: int | None
    start: int  # in its sentence or record, from 0: characters of running text, else tokens or the given offsets
    end: int
    score: float | None
    seen: bool | None  # whether a gold span is in the vocabulary

    @property
    def place(self) -> str | None:
        """`FILE:LINE`, if it was read from a file."""
        return f"{self.file}:{self.line}" if self.line else None

    def to_dict(self) -> dict[str, Any]:
        text, label, file, line, start, end, score, seen = self
        found: dict[str, Any] = {"text": text, "label": label, "file": file, "line": line, "start": start, "end": end}
        if score is not None:
            found["score"] = score
        return found if seen is None else found | {"seen": seen}


class Context(NamedTuple):
    """One side's sentence, and where in it each of that side's spans lies. A span that is not in it has no width."""

    text: str
    marks: tuple[tuple[int, int], ...]


class Error(NamedTuple):
    """Gold spans and predictions that overlap and did not earn full credit."""

    kind: str
    gold: tuple[Span, ...]
    pred: tuple[Span, ...]
    sentence: int  # gold's, from 1
    unit: str  # what `sentence` counts: sentence, record, item or set
    contexts: tuple[Context | None, Context | None]  # of the sides that have spans here, if there is text
    unparsed: bool = False  # the answer for this record could not be read
    id: Any = None  # of its record, if gold has ids

    @property
    def context(self) -> str | None:
        """The sentence: gold's, unless the error is spurious."""
        context = self.contexts[GOLD] or self.contexts[PRED]
        return context.text if context else None

    @property
    def places(self) -> list[str]:
        """`FILE:LINE` of the first span of each side, or the sentence's number for input from memory."""
        firsts = (*self.gold[:1], *self.pred[:1])
        found = dict.fromkeys(span.place for span in firsts if span.place)
        return list(found) or [f"{self.unit} {self.sentence}"]

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "gold": [span.to_dict() for span in self.gold],
            "pred": [span.to_dict() for span in self.pred],
            "context": self.context,
            "sentence": self.sentence,
            "id": self.id,
        } | ({"unparsed": True} if self.unparsed else {})


@dataclass(frozen=True, slots=True)
class GroupedStretch:
    """A stretch of the input, with what it takes to name its errors as parts of the whole."""

    matched: Matched
    groups: Groups
    labels: Ints  # the result's number for each label of the stretch
    sentences_before: int
    leads: tuple[int, int]  # how much of each side's open sentence lies in earlier stretches

    def __len__(self) -> int:
        """How many errors it has."""
        return len(self.groups.kind)

    def side(self, side: int) -> Side:
        return self.matched.side(side)

    def spans(self, side: int) -> Spans:
        """Those in errors, error by error."""
        return self.side(side).spans[self.groups.members[side].spans]

    def block(self, side: int) -> Block:
        return self.side(side).block

    def only(self, errors: Ints) -> GroupedStretch:
        return replace(self, groups=self.groups.only(errors))

    def only_to_list(self) -> GroupedStretch:
        """In less memory, without the spans that are in no error."""
        sides, members, seen = [], [], self.matched.seen
        for side, own in enumerate(self.groups.members):
            spans, block = self.spans(side), self.block(side)
            spans.start, spans.end = spans.first, spans.stop  # the axis is needed no more
            if block.spans is None:  # a line for each span takes less than one for each token
                spans.line, block = _lines(spans, block), replace(block, lines=None, tags=None, scores=None)
            sides.append(Side(block, [], spans, Credit(EMPTY)))
            members.append(Members(np.arange(len(spans), dtype=np.int32), own.offsets))
        seen = None if seen is None else seen[self.groups.members[GOLD].spans]
        matched = self.matched._replace(gold=sides[GOLD], pred=sides[PRED], seen=seen).compacted()
        return replace(self, matched=matched, groups=self.groups._replace(members=(members[GOLD], members[PRED])))

    def wordings(self) -> tuple[Displayed | None, Displayed | None]:
        """A side with no text pairs by position, and so has the other's."""
        gold, pred = self.block(GOLD), self.block(PRED)
        in_gold = None if gold.text is None else Displayed.of(gold.text, gold.sentences)
        if pred.text is None or pred.text is gold.text:
            return in_gold, in_gold
        in_pred = Displayed.of(pred.text, pred.sentences)
        return in_gold or in_pred, in_pred


def places_in(block: Block, positions: Ints) -> Ints:
    """Positions as users count them from the block's start: in characters if it is running text."""
    text = block.text
    if text is None or not text.running or not len(text):
        return positions
    return np.append(0, np.cumsum(text.ends - text.starts))[positions]


def listed(stretch: GroupedStretch, labels: list[str], unit: str, ids: list[Any] | None) -> Iterator[Error]:
    groups, wordings = stretch.groups, stretch.wordings()
    sides = [
        _by_error(_described(stretch, side, wordings[side], labels), groups.members[side]) for side in (GOLD, PRED)
    ]
    contexts = [_contexts(stretch, side, None if unit == "set" else wordings[side]) for side in (GOLD, PRED)]
    sentences = stretch.sentences_before + stretch.matched.sentences.searchsorted(groups.start, "right")
    kinds = map(_KIND_NAMES.__getitem__, groups.kind.tolist())
    unparsed = np.zeros(len(groups.kind), bool)
    if (marked := stretch.block(GOLD).unparsed) is not None:
        unparsed[groups.members[GOLD].owners()] = marked.take(stretch.spans(GOLD).first, mode="clip")
    numbers = sentences.tolist()
    own_ids = repeat(None) if ids is None else (ids[max(number - 1, 0)] for number in numbers)
    return map(Error, kinds, *sides, numbers, repeat(unit), zip(*contexts, strict=True), unparsed.tolist(), own_ids)


def described_spans(
    matched: Matched, side: int, spans: Ints, offsets: Ints, numbers: Ints, labels: list[str]
) -> Iterator[tuple[tuple[Span, ...], Context | None]]:
    """Groups of one side's spans, each with its sentence. `numbers` index `labels`, for each label of the stretch."""
    own, none, unknown = Members(spans, offsets), Members(spans[:0], 0 * offsets), np.zeros(len(offsets) - 1, np.intp)
    stretch = GroupedStretch(
        matched, Groups(unknown, unknown, (none, own) if side else (own, none)), numbers, 0, (0, 0)
    )
    wording = stretch.wordings()[side]
    return zip(
        _by_error(_described(stretch, side, wording, labels), own), _contexts(stretch, side, wording), strict=True
    )


def phrases(stretch: GroupedStretch) -> Iterator[tuple[Any, ...]]:
    """Each error as its kind, and each side's pairs of a text and a label's number. Repeats of an error are equal."""
    sides = []
    for side, wording in enumerate(stretch.wordings()):
        spans = stretch.spans(side)
        pairs = zip(texts_of(spans, stretch.block(side), wording), stretch.labels[spans.label].tolist(), strict=True)
        sides.append(_by_error(list(pairs), stretch.groups.members[side]))
    return zip(map(_KIND_NAMES.__getitem__, stretch.groups.kind.tolist()), *sides, strict=True)


def _by_error(values: list[Any], members: Members) -> list[tuple[Any, ...]]:
    held = tuple(values)
    return [held[start:end] for start, end in pairwise(members.offsets.tolist())]


def _described(stretch: GroupedStretch, side: int, wording: Displayed | None, labels: list[str]) -> list[Span]:
    spans, block, seen = stretch.spans(side), stretch.block(side), stretch.matched.seen
    unknown = [None] * len(spans)
    places = [block.origin.locate(line) if line else (None, None) for line in _lines(spans, block).tolist()]
    scores = unknown if spans.score is None else [None if math.isnan(one) else one for one in spans.score.tolist()]
    seens = unknown if seen is None or side != GOLD else seen[stretch.groups.members[side].spans].tolist()
    sentence_starts = np.append(-stretch.leads[side], places_in(block, block.sentences))
    bases = sentence_starts[block.sentences.searchsorted(spans.first, "right")]
    starts, ends = ((places_in(block, positions) - bases).tolist() for positions in (spans.first, spans.stop))
    files, lines = [file for file, _ in places], [line for _, line in places]
    texts, names = texts_of(spans, block, wording), map(labels.__getitem__, stretch.labels[spans.label].tolist())
    return list(map(Span, texts, names, files, lines, starts, ends, scores, seens))


def _lines(spans: Spans, block: Block) -> Ints:
    """0 where a span is from no file."""
    lines = np.zeros(len(spans), np.intp)
    if block.lines is not None and len(block.lines):
        lines = block.lines.take(spans.first, mode="clip")
    return lines if spans.line is None else np.where(spans.line > 0, spans.line, lines)


def _contexts(stretch: GroupedStretch, side: int, wording: Displayed | None) -> list[Context | None]:
    members = stretch.groups.members[side]
    contexts: list[Context | None] = [None] * len(stretch.groups.kind)
    if wording is None or not len(members.spans):
        return contexts
    spans, block, present = stretch.spans(side), stretch.block(side), where(members.sizes())
    first = np.minimum.reduceat(spans.first, members.offsets[present])
    stop = np.maximum.reduceat(spans.stop, members.offsets[present])
    breaks = np.concatenate([[0], block.sentences, [block.size]])
    opening, closing = wording.bounds(
        breaks[block.sentences.searchsorted(first, "right")],
        breaks[block.sentences.searchsorted(np.maximum(stop, first + 1)) + 1],
    )
    low, high = wording.bounds(first, stop)
    left, right = np.maximum(opening, low - MARGIN), np.minimum(closing, np.minimum(high, low + LONGEST) + MARGIN)
    cut_before, cut_after = left > opening, right < closing
    shift, limit = (np.repeat(values, members.sizes()[present]) for values in (left - cut_before, right))
    marks = ((np.minimum(edges, limit) - shift).tolist() for edges in wording.bounds(spans.first, spans.stop))
    marks_by_error = _by_error(list(zip(*marks, strict=True)), members)
    columns = (column.tolist() for column in (present, left, right, cut_before, cut_after))
    for error, start, end, before, after in zip(*columns, strict=True):
        text = CUT * before + wording.string[start:end] + CUT * after
        contexts[error] = Context(text.removesuffix("\n"), marks_by_error[error])  # which ends each record
    return contexts
