"""Texts that differ. Loaded, with rapidfuzz, only when they do.

`anchors` finds the long runs that both share, `differences` cuts out what lies between them, `stretch` solves each
piece, `missing` finds the sentences with nothing opposite, and `verdict` says what to note and what to refuse.
"""

import numpy as np

from spaneval.align.axis import Intervals, Pair, Warp
from spaneval.align.compared import Anchors, Compared
from spaneval.align.edits.differences import differences
from spaneval.align.edits.missing import lone_sentences, slide_to_sentences
from spaneval.align.edits.verdict import judge, not_surely_words
from spaneval.core.arrays import Ints, offsets_of, ranges
from spaneval.core.remarks import Remarks


def place_differences(
    pair: Pair, gold: Compared, pred: Compared, anchors: Anchors, ended: bool, doubtful: bool, allow_missing: bool
) -> Remarks:
    """Make room on the pair's axis for what differs. `ended` says that a side ends with this pair."""
    wordings = gold.wording(), pred.wording()
    rows, unrelated = differences(*wordings, anchors)
    if not len(rows):
        return Remarks()
    if doubtful:
        raise not_surely_words(gold, pred, rows[0].tolist())
    in_gold, in_pred = rows[:, :2], rows[:, 2:]
    slide_to_sentences(in_gold, in_pred, wordings[0].text, wordings[0].sentences)
    slide_to_sentences(in_pred, in_gold, wordings[1].text, wordings[1].sentences)
    _widen(pair, Intervals(*in_gold.T.copy()), Intervals(*in_pred.T.copy()), gold.extras)
    lone = lone_sentences(in_gold, in_pred, *wordings), lone_sentences(in_pred, in_gold, *wordings[::-1])
    return judge(gold, pred, rows, lone, unrelated, ended, allow_missing)


def _widen(pair: Pair, gold: Intervals, pred: Intervals, gold_extras: Ints) -> None:
    gold_lengths = gold.ends - gold.starts
    widths = np.maximum(gold_lengths, pred.ends - pred.starts)
    starts = gold.starts + offsets_of(widths - gold_lengths)[:-1]
    pair.changed = Intervals(starts, starts + widths)
    pair.gold.warp, pair.pred.warp = Warp(gold, pair.changed), Warp(pred, pair.changed)
    rewritten = gold_lengths > 0
    surplus = ranges((starts + gold_lengths)[rewritten], (starts + widths)[rewritten])
    pair.unmeasured = np.sort(np.concatenate([pair.gold.warp.apply(gold_extras, ending=False), surplus]))
