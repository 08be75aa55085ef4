"""Whole sentences that are not versions of what stands opposite them: unrelated ones, and those in another order."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import Indel

from spaneval.align.compared import Compared, Wording
from spaneval.align.edits.missing import Projection
from spaneval.align.edits.stretch import BothExtents
from spaneval.model.arrays import Ints, where
from spaneval.model.folding import folded

_FEWEST_TOKENS = 4
_PLACEHOLDER = re.compile(r"\[[a-z_]+\]|<[a-z_]+>|\ufffd+|\*{2,}|x{3,}|_+")  # in folded text: [UNK], <mask>, XXX
_SHORTEST_LONE = 8  # characters; both sides may lack a shorter sentence, such as "Yes.", in different places
_OPENING = 100  # characters from a sentence's start that tell a passage from any other, however it is broken up
_MOST_COMPARED = 10_000  # characters at the start of two sentences, as time grows with the square
_MOST_REMEMBERED = 100_000  # differing sentences of a side


class Facing(NamedTuple):
    """The sentences of one side that differ, each with the extent of the other side that stands opposite it."""

    starts: Ints
    ends: Ints
    opposite_starts: Ints
    opposite_ends: Ints
    unmatched: Ints  # how many of its characters lie in differences


def differing_sentences(own: Ints, other: Ints, ours: Wording, theirs: Wording) -> Facing:
    """`own` and `other` are the extents of the differences, on this side and on the other."""
    starts, ends = ours.sentences[:-1], ours.sentences[1:]
    projection = Projection(own, other, ours, theirs)
    unmatched, opposite = projection.unmatched(), projection.opposite(ours.sentences)
    touched = where(own[:, 0].searchsorted(ends, "right") > own[:, 1].searchsorted(starts))
    # An edge goes to the other side's nearest word boundary, or to its sentence's if that is as near as two words.
    bounds = _nearest(theirs.bounds, opposite)
    if len(theirs.sentences):
        breaks = _nearest(theirs.sentences, opposite)
        near = np.abs(theirs.bounds.searchsorted(breaks) - theirs.bounds.searchsorted(bounds)) <= 2
        in_difference = own[:, 0].searchsorted(ours.sentences, "right") > own[:, 1].searchsorted(ours.sentences)
        bounds = np.maximum.accumulate(np.where(near & in_difference, breaks, bounds))
    return Facing(starts[touched], ends[touched], bounds[touched], bounds[touched + 1], unmatched[touched].astype(int))


def _nearest(places: Ints, points: Ints) -> Ints:
    after = places.searchsorted(points)
    lower, upper = places.take(after - 1, mode="clip"), places.take(after, mode="clip")
    return np.where(points - lower <= upper - points, lower, upper)


def unrelated_sentences(
    facing: Facing, sides: tuple[Compared, Compared], wordings: tuple[Wording, Wording]
) -> list[BothExtents]:
    """Gold's sentences that share under a third of their tokens and under half of their characters with the other's."""
    doubtful = where(3 * facing.unmatched >= facing.ends - facing.starts)
    rows = zip(*(column[doubtful].tolist() for column in facing[:4]), strict=True)
    return [
        (start, end, first, stop)
        for start, end, first, stop in rows
        if _are_unrelated(_tokens(sides[0], wordings[0], start, end), _tokens(sides[1], wordings[1], first, stop))
    ]


def _tokens(side: Compared, wording: Wording, start: int, end: int) -> list[str]:
    bounds = wording.bounds[wording.bounds.searchsorted(start) : wording.bounds.searchsorted(end, "right")].tolist()
    if len(bounds) == 2 and not side.text.running:  # an item's text is one token, with its own spacing
        return list(map(folded, side.text.excerpt(side.position(start), side.position(start) + 1).split()))
    inner = {
        at for found in _PLACEHOLDER.finditer(wording.text, start, end) for at in range(found.start() + 1, found.end())
    }
    cuts = [bound for bound in bounds if bound not in inner or not side.text.running]
    return [wording.text[first:stop] for first, stop in pairwise(cuts)]


def _are_unrelated(gold: list[str], pred: list[str]) -> bool:
    """A placeholder may stand for any token, and a sentence that lost most of its tokens is still the same one."""
    ours, theirs = ([token for token in tokens if not _PLACEHOLDER.fullmatch(token)] for tokens in (gold, pred))
    if min(len(ours), len(theirs)) < _FEWEST_TOKENS:
        return False
    shared = (Counter(ours) & Counter(theirs)).total()
    placeholders = max(len(gold) - len(ours), len(pred) - len(theirs))
    if 6 * (shared + placeholders) >= len(gold) + len(pred) or 4 * shared >= 3 * min(len(ours), len(theirs)):
        return False
    one, other = "".join(ours), "".join(theirs)
    share = min(_MOST_COMPARED / max(len(one), len(other), 1), 1)
    return Indel.normalized_similarity(one[: round(share * len(one))], other[: round(share * len(other))]) < 0.5


def set_apart(rows: Ints, unrelated: list[BothExtents]) -> Ints:
    """The differences, with each unrelated pair as two gaps: nothing in one may match anything in the other."""
    merged: list[list[int]] = []
    marked = sorted(
        [*((*row, False) for row in rows.tolist()), *((*extents, True) for extents in unrelated)], key=_order
    )
    for gold_start, gold_end, pred_start, pred_end, apart in marked:
        last = merged[-1] if merged else None
        if last and (gold_start < last[1] or pred_start < last[3]):
            last[:] = (
                min(last[0], gold_start),
                max(last[1], gold_end),
                min(last[2], pred_start),
                max(last[3], pred_end),
                last[4] or apart,
            )
        else:
            merged.append([gold_start, gold_end, pred_start, pred_end, apart])
    return np.array(list(_as_gaps(merged)), np.intp)


def _order(row: tuple[int, ...]) -> tuple[int, int]:
    return row[0] + row[2], -row[1] - row[3]


def _as_gaps(rows: list[list[int]]) -> Iterator[BothExtents]:
    for gold_start, gold_end, pred_start, pred_end, apart in rows:
        if apart:
            yield from ((gold_start, gold_end, pred_start, pred_start), (gold_end, gold_end, pred_start, pred_end))
        else:
            yield gold_start, gold_end, pred_start, pred_end


class Reordering:
    """Remembers the sentences that differ, to find those that stand elsewhere on the other side, word for word."""

    def __init__(self, allow_missing: bool) -> None:
        self._shortest = _SHORTEST_LONE if allow_missing else 2
        # For each side, by a sentence's hash: the hash of the sentence opposite, or None if it has nothing opposite.
        self._differing: tuple[dict[int, int | None], dict[int, int | None]] = {}, {}

    def first_moved(
        self, facings: tuple[Facing, Facing], wordings: tuple[Wording, Wording], lone: list[set[int]]
    ) -> tuple[int, int] | None:
        """The side and offset of a sentence that was moved. `lone` are each side's sentences with nothing opposite."""
        new = [
            list(_hashed(facings[side], wordings[side], wordings[1 - side], lone[side], self._shortest))
            for side in (0, 1)
        ]
        for known, found in zip(self._differing, new, strict=True):
            if len(known) > _MOST_REMEMBERED:
                known.clear()
            known.update((own, opposite) for _, own, opposite in found)
        for side, found in enumerate(new):
            ours, theirs = self._differing[side], self._differing[1 - side]
            for start, own, opposite in found:
                if own in theirs and (opposite is None or theirs[own] is None or opposite in ours):
                    return side, start
        return None


def _hashed(
    facing: Facing, ours: Wording, theirs: Wording, lone: set[int], shortest: int
) -> Iterator[tuple[int, int, int | None]]:
    """Each differing sentence's offset and hash, and the hash of the sentence opposite, if there is one."""
    breaks = np.concatenate([[0], theirs.sentences, [len(theirs.text)]])
    middle = theirs.sentences.searchsorted((facing.opposite_starts + facing.opposite_ends) // 2, "right")
    columns = facing.starts, facing.ends, breaks[middle], breaks[middle + 1]
    differs = facing.unmatched > 0  # the others only stand beside a gap
    for start, end, first, stop in zip(*(column[differs].tolist() for column in columns), strict=True):
        own, opposite = ours.text[start:end], theirs.text[first:stop]
        if start in lone and start + _OPENING <= len(ours.text):  # the other side may hold it as several sentences
            yield start, _digest(ours.text[start : start + _OPENING]), None
        if start in lone and end - start >= shortest:
            yield start, _digest(own), None
        elif own != opposite or start in lone:
            yield start, _digest(own), _digest(opposite)


def _digest(text: str) -> int:
    return hash(text.encode(errors="surrogatepass"))  # as strings, "US" and "单" have one hash


def share_sentences(gold: Wording, pred: Wording, extents: Sequence[int]) -> bool:
    """Whether two stretches that could not be aligned have a sentence in common."""
    ours, theirs = (
        {side.text[start:end] for start, end in pairwise(side.sentences.tolist()) if first <= start < stop}
        for side, first, stop in zip((gold, pred), extents[::2], extents[1::2], strict=True)
    )
    return any(len(sentence) >= _SHORTEST_LONE for sentence in ours & theirs)
