"""What differs within one short stretch: by words first, then by characters."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from operator import ne
from typing import NamedTuple, TypeAlias

from rapidfuzz.distance import Indel, LCSseq, Postfix, Prefix
from rapidfuzz.process import extractOne

from spaneval.align.edits.anchors import UNRELATED

# Gold's start and end, then the prediction's.
BothExtents: TypeAlias = tuple[int, int, int, int]

_SHORTEST_MATCH = 3  # characters; shorter matches inside different words are chance
_MUCH_THE_SAME = 2 / 3  # the share of two words' characters that they have in common
_MOST_COMPARISONS = 1_000_000


class Words(NamedTuple):
    """A short part of a wording, for plain Python."""

    text: str
    bounds: list[int]

    def between(self, start: int, end: int) -> list[int]:
        return self.bounds[bisect_left(self.bounds, start) : bisect_right(self.bounds, end)]

    def words(self, bounds: list[int]) -> list[str]:
        return [self.text[start:end] for start, end in pairwise(bounds)]


def surely_one_for_one(gold: Words, pred: Words) -> list[BothExtents] | None:
    """The rewritten words, if pairing the words in order explains as many characters as anything could."""
    if len(gold.bounds) != len(pred.bounds) or gold.bounds[-1] - gold.bounds[0] > UNRELATED:
        return None
    gold_words, pred_words = gold.words(gold.bounds), pred.words(pred.bounds)
    if sum(map(_likeness, gold_words, pred_words)) < LCSseq.similarity("".join(gold_words), "".join(pred_words)):
        return None
    return _rewritten(gold_words, pred_words, gold.bounds, pred.bounds)


def _rewritten(gold: list[str], pred: list[str], gold_bounds: list[int], pred_bounds: list[int]) -> list[BothExtents]:
    pairs = zip(pairwise(gold_bounds), pairwise(pred_bounds), map(ne, gold, pred), strict=True)
    return [(*ours, *theirs) for ours, theirs, differs in pairs if differs]


def without_equal_ends(gold: Words, pred: Words) -> BothExtents:
    gold_start, gold_end, pred_start, pred_end = (gold.bounds[0], gold.bounds[-1], pred.bounds[0], pred.bounds[-1])
    same = Prefix.similarity(gold.text[gold_start:gold_end], pred.text[pred_start:pred_end])
    if head := next(_whole_words(gold, pred, [(gold_start, pred_start, same)]), None):
        _, gold_start, _, pred_start = head
    same = Postfix.similarity(gold.text[gold_start:gold_end], pred.text[pred_start:pred_end])
    if tail := next(_whole_words(gold, pred, [(gold_end - same, pred_end - same, same)]), None):
        gold_end, _, pred_end, _ = tail
    return gold_start, gold_end, pred_start, pred_end


def _whole_words(gold: Words, pred: Words, runs: Iterable[tuple[int, int, int]]) -> Iterator[BothExtents]:
    """The part of each run of equal characters that starts and ends at a word boundary of both sides."""
    for in_gold, in_pred, length in runs:
        shift = in_pred - in_gold
        in_both = set(pred.between(in_pred, in_pred + length))
        shared = [bound for bound in gold.between(in_gold, in_gold + length) if bound + shift in in_both]
        if len(shared) > 1:
            yield shared[0], shared[-1], shared[0] + shift, shared[-1] + shift


def around(matches: Iterable[BothExtents], within: BothExtents) -> Iterator[BothExtents]:
    """What is left of a stretch around its matches."""
    gold_at, gold_end, pred_at, pred_end = within
    for gold_start, gold_stop, pred_start, pred_stop in [*matches, (gold_end, gold_end, pred_end, pred_end)]:
        if gold_at < gold_start or pred_at < pred_start:
            yield gold_at, gold_start, pred_at, pred_start
        gold_at, pred_at = gold_stop, pred_stop


def by_words(gold: Words, pred: Words, stretch: BothExtents) -> Iterator[BothExtents]:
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
        yield from _rewritten(gold_words, pred_words, gold_bounds, pred_bounds)
    elif matches:
        for rest in around(matches, stretch):
            yield from by_words(gold, pred, rest)
    else:
        runs = _long_runs(gold, pred, stretch)
        likeness, ours, theirs = _most_alike(gold_words, pred_words)
        if likeness > _matched(runs):  # a word that was respelled, beside one that was dropped or added
            pair = gold_bounds[ours], gold_bounds[ours + 1], pred_bounds[theirs], pred_bounds[theirs + 1]
            for rest in sorted([pair, *around([pair], stretch)]):
                yield from by_words(gold, pred, rest)
        else:
            yield from _merged(edge for rest in around(runs, stretch) for edge in _with_word_edges(gold, pred, rest))


def _same_words(gold: list[str], pred: list[str], gold_bounds: list[int], pred_bounds: list[int]) -> list[BothExtents]:
    numbers: dict[str, int] = {}  # rapidfuzz would compare words by their hashes
    gold_numbers, pred_numbers = ([numbers.setdefault(word, len(numbers)) for word in words] for words in (gold, pred))
    return [
        (gold_bounds[ours], gold_bounds[ours + count], pred_bounds[theirs], pred_bounds[theirs + count])
        for ours, theirs, count in LCSseq.editops(gold_numbers, pred_numbers).as_matching_blocks()
        if count
    ]


def _same_text(gold: Words, pred: Words, stretch: BothExtents) -> list[BothExtents]:
    """Like `_same_words`, but the words may be cut differently."""
    gold_start, gold_end, pred_start, pred_end = stretch
    runs = LCSseq.editops(gold.text[gold_start:gold_end], pred.text[pred_start:pred_end]).as_matching_blocks()
    shifted = ((gold_start + ours, pred_start + theirs, size) for ours, theirs, size in runs if size)
    return list(_whole_words(gold, pred, shifted))


def _matched(matches: list[BothExtents]) -> int:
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


def _long_runs(gold: Words, pred: Words, stretch: BothExtents) -> list[BothExtents]:
    """Equal characters in a stretch with no word in common. The longest are taken first."""
    gold_start, gold_end, pred_start, pred_end = stretch
    matches: list[BothExtents] = []
    if (gold_end - gold_start) * (pred_end - pred_start) <= _MOST_COMPARISONS:
        matcher = SequenceMatcher(None, gold.text[gold_start:gold_end], pred.text[pred_start:pred_end], autojunk=False)
        for ours, theirs, size in matcher.get_matching_blocks()[:-1]:
            match = (gold_start + ours, gold_start + ours + size, pred_start + theirs, pred_start + theirs + size)
            if size >= _SHORTEST_MATCH or len(gold.between(*match[:2])) > 1 or len(pred.between(*match[2:])) > 1:
                matches.append(match)
    return matches


def _with_word_edges(gold: Words, pred: Words, rest: BothExtents) -> Iterator[BothExtents]:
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
    yield from sorted([*edges, *around(edges, rest)])


def _merged(found: Iterable[BothExtents]) -> list[BothExtents]:
    """Two differences may both have claimed the one matched character between them."""
    merged: list[BothExtents] = []
    for extents in found:
        if merged and (extents[0] < merged[-1][1] or extents[2] < merged[-1][3]):
            earlier = merged.pop()
            extents = earlier[0], extents[1], earlier[2], extents[3]
        merged.append(extents)
    return merged
