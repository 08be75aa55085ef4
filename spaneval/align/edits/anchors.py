"""The long runs that two texts share. They pin the alignment, so that each difference is solved alone.

gold   thesoldierwaskilled.whenanotheravalanchehit
pred   thesoldierwasslain..whenanotheravalanchehit
       [  an anchor  ]    [       an anchor      ]
"""

import sys
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count, islice, pairwise
from typing import TypeAlias

from rapidfuzz.distance import LCSseq, Levenshtein

from spaneval.align.compared import LOOKAHEAD, RUN, Anchors, Compared
from spaneval.model.arrays import Ints
from spaneval.model.grams import Grams
from spaneval.model.text import as_string

UNRELATED = 400  # a stretch longer than this on both sides, with no anchor, is not the same text
WINDOW = 2048  # characters diffed at a time: time is the window's length times its differences
_PROBE = 2 * RUN
_CHECKED = 300
_MOST_SENTENCES = 20_000  # paired at a time: memory grows with the square
_MOST_SCANNED = 1024  # characters; a farther meeting is looked up in an index
_PLACES_A_PROBE = 4  # that are tried there


class _Searched:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def grams(self) -> Grams:
        return Grams(self.text, _PROBE)


_Place: TypeAlias = tuple[_Searched, int]


def find_anchors(gold: Compared, pred: Compared, whole: tuple[bool, bool], allow_missing: bool) -> Anchors:
    """`whole` says of each text that no more follows."""
    texts = as_string(gold.characters.codes), as_string(pred.characters.codes)
    # Where much is missing, the diff of a window has too little to go by, so sentences are paired first.
    bounds = gold.sentences(), pred.sentences()
    sentences = list(_sentences_cut_short(*texts, *bounds))
    if allow_missing:
        sentences = max(_same_sentences(texts, *bounds), sentences, key=len)
    reach = sys.maxsize if allow_missing else LOOKAHEAD
    runs = [[0, 0, 0]]
    for sentence in [*sentences, None]:
        at_gold, at_pred = runs[-1][0] + runs[-1][2], runs[-1][1] + runs[-1][2]
        gold_end, pred_end = sentence[:2] if sentence else map(len, texts)
        between = texts[0][at_gold:gold_end], texts[1][at_pred:pred_end]
        for in_gold, in_pred, length in _runs(*between, (True, True) if sentence else whole, reach):
            _add(runs, [at_gold + in_gold, at_pred + in_pred, length])
        if sentence:
            _add(runs, sentence)
    return Anchors.of(runs)


def _add(runs: list[list[int]], run: list[int]) -> None:
    last = runs[-1]
    if run[:2] == [last[0] + last[2], last[1] + last[2]]:
        last[2] += run[2]
    else:
        runs.append(run)


def _sentences_cut_short(gold: str, pred: str, gold_ends: Ints, pred_ends: Ints) -> Iterator[list[int]]:
    """From the start, for as long as each predicted sentence opens gold's, as a model's maximum length leaves it."""
    start = pred_start = reached = cut = 0
    for end, pred_end in zip(gold_ends[gold_ends > 0].tolist(), pred_ends[pred_ends > 0].tolist(), strict=False):
        sentence = pred[pred_start:pred_end]
        broken_in_two = not cut and gold.startswith(sentence, reached, start)
        if broken_in_two or not gold.startswith(sentence, start, end):
            return
        cut += reached < start
        yield [start, pred_start, len(sentence)]
        start, pred_start, reached = end, pred_end, start + len(sentence)


def _same_sentences(texts: tuple[str, str], *bounds: Ints) -> list[list[int]]:
    """The sentences that both sides have in the same order, unless they are so few that it may be chance."""
    gold, pred = (
        [(start, text[start:end]) for start, end in pairwise(own.tolist()) if end - start >= RUN]
        for text, own in zip(texts, bounds, strict=True)
    )
    fewest = min(len(gold), len(pred))
    numbers = dict(zip({text for _, text in gold} & {text for _, text in pred}, count()))
    gold, pred = ([found for found in side if found[1] in numbers][:_MOST_SENTENCES] for side in (gold, pred))
    edits = LCSseq.editops(*([numbers[text] for _, text in side] for side in (gold, pred)))
    same = [
        [gold[ours + step][0], pred[theirs + step][0], len(gold[ours + step][1])]
        for ours, theirs, size in edits.as_matching_blocks()
        for step in range(size)
    ]
    return same if 10 * len(same) >= min(fewest, _MOST_SENTENCES) else []


def _runs(gold: str, pred: str, whole: tuple[bool, bool], reach: int) -> Iterator[list[int]]:
    """A gap of more than `reach` characters is not crossed."""
    at_gold = at_pred = 0
    searched = _Searched(gold), _Searched(pred)
    while True:
        left = len(gold) - at_gold, len(pred) - at_pred
        if not min(left) or any(rest < WINDOW and not ends for rest, ends in zip(left, whole, strict=True)):
            return
        found = _in_window(gold, pred, at_gold, at_pred) or _after_gap(*searched, at_gold, at_pred, reach)
        if not found:
            return
        yield from found
        at_gold, at_pred = found[-1][0] + found[-1][2], found[-1][1] + found[-1][2]


def _in_window(gold: str, pred: str, at_gold: int, at_pred: int) -> list[list[int]]:
    """The anchors of the next window, up to the first long stretch without one."""
    left = len(gold) - at_gold, len(pred) - at_pred
    # Against a much longer text, a short one would be matched letter by letter all over it.
    size = min(WINDOW, min(left) + WINDOW // 2)
    # Near a window's end the diff cannot tell a gap from a rewrite.
    trusted = size if max(left) <= size else size * 3 // 4
    edits = Levenshtein.editops(gold[at_gold : at_gold + size], pred[at_pred : at_pred + size], score_hint=64)
    runs: list[list[int]] = []
    gold_end = pred_end = 0
    for in_gold, in_pred, length in edits.as_matching_blocks():
        if length >= RUN or (length and not in_gold and not in_pred):
            if max(in_gold - gold_end, in_pred - pred_end) > UNRELATED or max(in_gold, in_pred) > trusted:
                break
            runs.append([at_gold + in_gold, at_pred + in_pred, length])
            gold_end, pred_end = in_gold + length, in_pred + length
    return runs


def _after_gap(gold: _Searched, pred: _Searched, at_gold: int, at_pred: int, reach: int) -> list[list[int]]:
    """The next anchor where the diff found none: across a long gap, or in heavily rewritten text."""
    sides = (gold, at_gold), (pred, at_pred)
    close = _meeting(*sides, near=UNRELATED, far=_MOST_SCANNED, probe=RUN)
    reach = min(reach, 8 * WINDOW) if close else reach
    longest = min(max(len(gold.text) - at_gold, len(pred.text) - at_pred), reach)
    far, sure = 256, None
    while not sure and far < (longest if close else max(longest, 8 * min(longest, LOOKAHEAD))):
        far *= 4
        sure = _meeting(*sides, near=min(far // 8, LOOKAHEAD), far=min(far, reach), probe=_PROBE)
    # A short run may be chance, so a sure meeting wins if it leaves no more of the shorter side unexplained.
    found = sure if sure and (not close or min(sure) <= min(close) + RUN) else close
    return [[at_gold + found[0], at_pred + found[1], RUN]] if found else []


def _meeting(gold: _Place, pred: _Place, near: int, far: int, probe: int) -> tuple[int, int] | None:
    """How much to skip of each text to reach a shared run: up to `near` of one and `far` of the other."""
    found = [
        *islice(_probes_found(gold, pred, near, far, probe), 1),
        *islice((skips[::-1] for skips in _probes_found(pred, gold, near, far, probe)), 1),
    ]
    # A gap on one side is likelier than one on both.
    return min(found, key=lambda skips: max(skips) + 8 * min(skips), default=None)


def _probes_found(searched: _Place, probed: _Place, near: int, far: int, size: int) -> Iterator[tuple[int, int]]:
    text, start, other, other_start = searched[0].text, searched[1], probed[0].text, probed[1]
    starts = range(other_start, min(other_start + near, len(other) - size + 1), max(size - RUN, 1))
    probes = {other[at : at + size]: at for at in reversed(starts)}
    places: Iterable[int] = range(start, end := min(start + far, len(text)))
    if end - start > _MOST_SCANNED and probes:
        places = searched[0].grams.places(list(probes), start, end, _PLACES_A_PROBE).tolist()
    for at in places:
        if (other_at := probes.get(text[at : at + size])) is not None:
            # Far off, a stock phrase is no meeting: what follows must be alike too.
            following = text[at : at + _CHECKED], other[other_at : other_at + _CHECKED]
            if size == RUN or 3 * LCSseq.similarity(*following) >= 2 * min(map(len, following)):
                yield at - start, other_at - other_start
