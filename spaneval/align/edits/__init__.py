"""Texts that differ. Loaded, with rapidfuzz, only when they do.

`anchors` finds the long runs that both share, `differences` cuts out what lies between them, and `stretch` solves
each piece. `missing` finds the sentences with nothing opposite, `sentences` those that are unrelated or in another
order, and `refusals` says what to note and what to refuse.
"""

from dataclasses import replace

import numpy as np

from spaneval.align.axis import Intervals, Pair, Warp
from spaneval.align.compared import Anchors, Compared
from spaneval.align.edits.differences import differences
from spaneval.align.edits.missing import lone_sentences, slide_to_sentences
from spaneval.align.edits.refusals import in_another_order, judge
from spaneval.align.edits.sentences import Reordering, differing_sentences, set_apart, unrelated_sentences
from spaneval.model.arrays import Ints, offsets_of, ranges
from spaneval.model.remarks import Remarks


class EditAligner:
    def __init__(self, allow_missing: bool) -> None:
        self._allow_missing = allow_missing
        self._reordering = Reordering(allow_missing)

    def placed(self, pair: Pair, gold: Compared, pred: Compared, anchors: Anchors, ended: bool) -> tuple[Pair, Remarks]:
        """The pair with room on its axis for what differs. `ended` says that a side ends with it."""
        wordings = gold.wording(), pred.wording()
        rows, long_stretches = differences(*wordings, anchors)
        if not len(rows):
            return pair, Remarks()
        slide_to_sentences(rows[:, :2], rows[:, 2:], wordings[0].text, wordings[0].sentences)
        slide_to_sentences(rows[:, 2:], rows[:, :2], wordings[1].text, wordings[1].sentences)
        facings = (
            differing_sentences(rows[:, :2], rows[:, 2:], *wordings),
            differing_sentences(rows[:, 2:], rows[:, :2], *wordings[::-1]),
        )
        if unrelated := unrelated_sentences(facings[0], (gold, pred), wordings):
            rows = set_apart(rows, unrelated)
        in_gold, in_pred = rows[:, :2], rows[:, 2:]
        lone = lone_sentences(in_gold, in_pred, *wordings), lone_sentences(in_pred, in_gold, *wordings[::-1])
        if moved := self._reordering.first_moved(facings, wordings, [set(starts.tolist()) for starts, _ in lone]):
            side, start = moved
            opposite = int(facings[side].opposite_starts[facings[side].starts.searchsorted(start)])
            raise in_another_order((gold, pred)[side], start, (pred, gold)[side], opposite)
        remarks = judge(gold, pred, rows, lone, long_stretches, ended, self._allow_missing)
        return _widened(pair, Intervals(*in_gold.T.copy()), Intervals(*in_pred.T.copy()), gold.extras), remarks


def _widened(pair: Pair, gold: Intervals, pred: Intervals, gold_extras: Ints) -> Pair:
    gold_lengths = gold.ends - gold.starts
    widths = np.maximum(gold_lengths, pred.ends - pred.starts)
    starts = gold.starts + offsets_of(widths - gold_lengths)[:-1]
    changed = Intervals(starts, starts + widths)
    gold_warp, rewritten = Warp(gold, changed), gold_lengths > 0
    surplus = ranges((starts + gold_lengths)[rewritten], (starts + widths)[rewritten])
    unmeasured = np.sort(np.concatenate([gold_warp.apply(gold_extras, ending=False), surplus]))
    return Pair(
        replace(pair.gold, warp=gold_warp), replace(pair.pred, warp=Warp(pred, changed)), False, changed, unmeasured
    )
