"""What differs between two anchors: tokens first, then characters.

The result is a list of differences, each an extent of gold and an extent of the prediction that stand
opposite each other. Either may be empty. Everything between two differences is the same text.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from operator import ne
from typing import NamedTuple, TypeAlias

import numpy as np
from rapidfuzz.distance import Indel, LCSseq, Postfix, Prefix
from rapidfuzz.process import extractOne

from spaneval.align.compared import Anchors, Wording
from spaneval.align.edits.anchors import UNRELATED
from spaneval.core.arrays import Ints, index_in, ranges, where

# Gold's start and end, then the prediction's.
Extents: TypeAlias = tuple[int, int, int, int]

_SHORTEST_MATCH = 3  # characters; shorter matches inside different words are chance
_MUCH_THE_SAME = 2 / 3  # the share of two words' characters that they have in common
_MOST_COMPARISONS = 1_000_000


class _Words(NamedTuple):
    """A short part of a wording, for plain Python."""

    text: str
    bounds: list[int]

    def between(self, start: int, end: int) -> list[int]:
        return self.bounds[bisect_left(self.bounds, start) : bisect_right(self.bounds, end)]

    def words(self, bounds: list[int]) -> list[str]:
        return [self.text[start:end] for start, end in pairwise(bounds)]


def differences(gold: Wording, pred: Wording, anchors: Anchors) -> tuple[Ints, list[Extents]]:
    """The differences as rows of extents, in order; and apart, the stretches that are not the same text."""
    stretches = _between_anchors(gold, pred, anchors)
    words = np.hstack([gold.bounds.searchsorted(stretches[:, :2]), pred.bounds.searchsorted(stretches[:, 2:])])
    sizes = words[:, 1::2] - words[:, ::2]
    settled = (sizes == 1).all(axis=1) | (sizes == 0).any(axis=1)  # one word for one, or for none
    found: list[Extents] = []
    unrelated: list[Extents] = []
    for gold_first, gold_last, pred_first, pred_last in words[~settled].tolist():
        sides = (
            _Words(gold.text, gold.bounds[gold_first : gold_last + 1].tolist()),
            _Words(pred.text, pred.bounds[pred_first : pred_last + 1].tolist()),
        )
        gold_start, gold_end, pred_start, pred_end = rest = _without_equal_ends(*sides)
        if min(gold_end - gold_start, pred_end - pred_start) > UNRELATED:
            unrelated.append(rest)
            found += ((gold_start, gold_end, pred_start, pred_start), (gold_end, gold_end, pred_start, pred_end))
        else:
            found += _by_words(*sides, rest)
    simple = [row for row in stretches[settled].tolist() if gold.text[row[0] : row[1]] != pred.text[row[2] : row[3]]]
    return np.array(sorted([*map(tuple, simple), *found]), np.intp).reshape(-1, 4), unrelated


def _between_anchors(gold: Wording, pred: Wording, anchors: Anchors) -> Ints:
    """The stretches from the last word boundary that both sides have in one anchor to the first in the next."""
    first = gold.bounds.searchsorted(anchors.gold)
    stop = gold.bounds.searchsorted(anchors.gold + anchors.length, "right")
    anchor = np.repeat(np.arange(len(first)), stop - first)
    in_gold = gold.bounds.take(ranges(first, stop))
    in_pred = in_gold + (anchors.pred - anchors.gold).take(anchor)
    shared = where(index_in(pred.bounds, in_pred) >= 0)
    anchor = np.concatenate([[-1], anchor.take(shared), [len(first)]])
    in_gold = np.concatenate([[0], in_gold.take(shared), gold.bounds[-1:]])
    in_pred = np.concatenate([[0], in_pred.take(shared), pred.bounds[-1:]])
    last = where(anchor[1:] != anchor[:-1])
    return np.column_stack([in_gold[last], in_gold[last + 1], in_pred[last], in_pred[last + 1]])


def _without_equal_ends(gold: _Words, pred: _Words) -> Extents:
    gold_start, gold_end, pred_start, pred_end = (gold.bounds[0], gold.bounds[-1], pred.bounds[0], pred.bounds[-1])
    same = Prefix.similarity(gold.text[gold_start:gold_end], pred.text[pred_start:pred_end])
    if head := next(_whole_words(gold, pred, [(gold_start, pred_start, same)]), None):
        _, gold_start, _, pred_start = head
    same = Postfix.similarity(gold.text[gold_start:gold_end], pred.text[pred_start:pred_end])
    if tail := next(_whole_words(gold, pred, [(gold_end - same, pred_end - same, same)]), None):
        gold_end, _, pred_end, _ = tail
    return gold_start, gold_end, pred_start, pred_end


def _whole_words(gold: _Words, pred: _Words, runs: Iterable[tuple[int, int, int]]) -> Iterator[Extents]:
    """The part of each run of equal characters that starts and ends at a word boundary of both sides."""
    for in_gold, in_pred, length in runs:
        shift = in_pred - in_gold
        in_both = set(pred.between(in_pred, in_pred + length))
        shared = [bound for bound in gold.between(in_gold, in_gold + length) if bound + shift in in_both]
        if len(shared) > 1:
            yield shared[0], shared[-1], shared[0] + shift, shared[-1] + shift


def _around(matches: Iterable[Extents], within: Extents) -> Iterator[Extents]:
    """What is left of a stretch around its matches."""
    gold_at, gold_end, pred_at, pred_end = within
    for gold_start, gold_stop, pred_start, pred_stop in [*matches, (gold_end, gold_end, pred_end, pred_end)]:
        if gold_at < gold_start or pred_at < pred_start:
            yield gold_at, gold_start, pred_at, pred_start
        gold_at, pred_at = gold_stop, pred_stop


def _by_words(gold: _Words, pred: _Words, stretch: Extents) -> Iterator[Extents]:
    """The reading that explains most characters wins; of equals, one word for one."""
    gold_start, gold_end, pred_start, pred_end = stretch
    gold_text, pred_text = gold.text[gold_start:gold_end], pred.text[pred_start:pred_end]
    if gold_text == pred_text:
        return
    gold_bounds, pred_bounds = gold.between(gold_start, gold_end), pred.between(pred_start, pred_end)
    if not gold_text or not pred_text or len(gold_bounds) == len(pred_bounds) == 2:
        yield stretch
        return
    gold_words, pred_words = gold.words(gold_bounds), pred.words(pred_bounds)
    matches = max(
        _same_words(gold_words, pred_words, gold_bounds, pred_bounds), _same_text(gold, pred, stretch), key=_matched
    )
    if len(gold_words) == len(pred_words) and sum(map(_likeness, gold_words, pred_words)) >= _matched(matches):
        pairs = zip(pairwise(gold_bounds), pairwise(pred_bounds), map(ne, gold_words, pred_words), strict=True)
        yield from ((*ours, *theirs) for ours, theirs, rewritten in pairs if rewritten)
    elif matches:
        for rest in _around(matches, stretch):
            yield from _by_words(gold, pred, rest)
    else:
        runs = _long_runs(gold, pred, stretch)
        likeness, ours, theirs = _most_alike(gold_words, pred_words)
        if likeness > _matched(runs):  # a word that was respelled, beside one that was dropped or added
            pair = gold_bounds[ours], gold_bounds[ours + 1], pred_bounds[theirs], pred_bounds[theirs + 1]
            for rest in sorted([pair, *_around([pair], stretch)]):
                yield from _by_words(gold, pred, rest)
        else:
            yield from _merged(edge for rest in _around(runs, stretch) for edge in _with_word_edges(gold, pred, rest))


def _same_words(gold: list[str], pred: list[str], gold_bounds: list[int], pred_bounds: list[int]) -> list[Extents]:
    numbers: dict[str, int] = {}  # rapidfuzz would compare words by their hashes
    gold_numbers, pred_numbers = ([numbers.setdefault(word, len(numbers)) for word in words] for words in (gold, pred))
    return [
        (gold_bounds[ours], gold_bounds[ours + count], pred_bounds[theirs], pred_bounds[theirs + count])
        for ours, theirs, count in LCSseq.editops(gold_numbers, pred_numbers).as_matching_blocks()
        if count
    ]


def _same_text(gold: _Words, pred: _Words, stretch: Extents) -> list[Extents]:
    """Like `_same_words`, but the words may be cut differently."""
    gold_start, gold_end, pred_start, pred_end = stretch
    runs = LCSseq.editops(gold.text[gold_start:gold_end], pred.text[pred_start:pred_end]).as_matching_blocks()
    shifted = ((gold_start + ours, pred_start + theirs, size) for ours, theirs, size in runs if size)
    return list(_whole_words(gold, pred, shifted))


def _matched(matches: list[Extents]) -> int:
    return sum(end - start for start, end, _, _ in matches)


def _likeness(gold: str, pred: str) -> int:
    """The characters that two words share, if these are too many to be chance."""
    shared = len(gold) if gold == pred else LCSseq.similarity(gold, pred)
    return shared if 4 * shared >= len(gold) + len(pred) else 0


def _most_alike(gold: list[str], pred: list[str]) -> tuple[int, int, int]:
    """The likeness of the two words that are much the same, if there are any, and which they are."""
    found = (0, 0, 0)
    for theirs, word in enumerate(pred if len(gold) * len(pred) <= _MOST_COMPARISONS // 100 else ()):
        if best := extractOne(word, gold, scorer=Indel.normalized_similarity, score_cutoff=_MUCH_THE_SAME):
            found = max(found, (_likeness(best[0], word), best[2], theirs))
    return found


def _long_runs(gold: _Words, pred: _Words, stretch: Extents) -> list[Extents]:
    """Equal characters in a stretch with no word in common. The longest are taken first."""
    gold_start, gold_end, pred_start, pred_end = stretch
    matches: list[Extents] = []
    if (gold_end - gold_start) * (pred_end - pred_start) <= _MOST_COMPARISONS:
        matcher = SequenceMatcher(None, gold.text[gold_start:gold_end], pred.text[pred_start:pred_end], autojunk=False)
        for ours, theirs, size in matcher.get_matching_blocks()[:-1]:
            match = (gold_start + ours, gold_start + ours + size, pred_start + theirs, pred_start + theirs + size)
            if size >= _SHORTEST_MATCH or len(gold.between(*match[:2])) > 1 or len(pred.between(*match[2:])) > 1:
                matches.append(match)
    return matches


def _with_word_edges(gold: _Words, pred: _Words, rest: Extents) -> Iterator[Extents]:
    """Keep the unmatched end or start of a word with that word, so that the word's edge stays opposite its twin's.

    gold   T u r k u r e a l l y
    pred   T u r k . . . . . . .
                 [-] [ dropped ]
    """
    gold_start, gold_end, pred_start, pred_end = rest
    gold_bounds, pred_bounds = gold.between(gold_start, gold_end), pred.between(pred_start, pred_end)
    if not gold_bounds or not pred_bounds:
        yield rest
        return
    one_sided = gold_start == gold_end or pred_start == pred_end
    tails = gold_bounds[0] - gold_start, pred_bounds[0] - pred_start
    heads = gold_end - gold_bounds[-1], pred_end - pred_bounds[-1]
    edges = []
    if all(tails) or (one_sided and any(tails)):
        edges.append((gold_start - one_sided, gold_bounds[0], pred_start - one_sided, pred_bounds[0]))
    if all(heads) or (one_sided and any(heads)):
        edges.append((gold_bounds[-1], gold_end + one_sided, pred_bounds[-1], pred_end + one_sided))
    yield from sorted([*edges, *_around(edges, rest)])


def _merged(found: Iterable[Extents]) -> list[Extents]:
    """Two differences may both have claimed the one matched character between them."""
    merged: list[Extents] = []
    for extents in found:
        if merged and (extents[0] < merged[-1][1] or extents[2] < merged[-1][3]):
            earlier = merged.pop()
            extents = earlier[0], extents[1], earlier[2], extents[3]
        merged.append(extents)
    return merged
