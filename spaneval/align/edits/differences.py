"""What differs between the anchors.

The result is a list of differences, each an extent of gold and an extent of the prediction that stand
opposite each other. Either may be empty. Everything between two differences is the same text.
"""

from collections.abc import Iterator

import numpy as np

from spaneval.align.compared import Anchors, Wording
from spaneval.align.edits.anchors import UNRELATED
from spaneval.align.edits.stretch import BothExtents, Words, around, by_words, surely_one_for_one, without_equal_ends
from spaneval.model.arrays import Ints, index_in, ranges, where


def differences(gold: Wording, pred: Wording, anchors: Anchors) -> tuple[Ints, list[BothExtents]]:
    """The differences as rows of extents, in order; and apart, the stretches that are not the same text."""
    words = _between_anchors(gold, pred, anchors)
    stretches = np.hstack([gold.bounds[words[:, :2]], pred.bounds[words[:, 2:]]])
    sizes = words[:, 1::2] - words[:, ::2]
    settled = (sizes == 1).all(axis=1) | (sizes == 0).any(axis=1)  # one word for one, or for none
    found: list[BothExtents] = []
    unrelated: list[BothExtents] = []
    for gold_first, gold_last, pred_first, pred_last in words[~settled].tolist():
        sides = (
            Words(gold.text, gold.bounds[gold_first : gold_last + 1].tolist()),
            Words(pred.text, pred.bounds[pred_first : pred_last + 1].tolist()),
        )
        if (rewritten := surely_one_for_one(*sides)) is not None:
            found += rewritten
            continue
        rest = without_equal_ends(*sides)
        if not _is_long(rest):
            found += by_words(*sides, rest)
            continue
        for hole in _holes(anchors, rest):  # no word boundary pins these anchors, but their text is shared
            if _is_long(hole):
                gold_start, gold_end, pred_start, pred_end = hole
                unrelated.append(hole)
                found += (gold_start, gold_end, pred_start, pred_start), (gold_end, gold_end, pred_start, pred_end)
            else:
                found.append(hole)
    simple = [row for row in stretches[settled].tolist() if gold.text[row[0] : row[1]] != pred.text[row[2] : row[3]]]
    return np.array(sorted([*map(tuple, simple), *found]), np.intp).reshape(-1, 4), unrelated


def _is_long(stretch: BothExtents) -> bool:
    return min(stretch[1] - stretch[0], stretch[3] - stretch[2]) > UNRELATED


def _holes(anchors: Anchors, stretch: BothExtents) -> Iterator[BothExtents]:
    """What the anchors leave of a stretch."""
    gold_start, gold_end, pred_start, pred_end = stretch
    first, stop = anchors.gold.searchsorted([gold_start, gold_end], "right")
    in_gold, in_pred, length = (column[max(first - 1, 0) : stop] for column in anchors)
    skipped = np.maximum(gold_start - in_gold, pred_start - in_pred).clip(0)
    length = np.minimum(length, np.minimum(gold_end - in_gold, pred_end - in_pred))
    runs = np.column_stack([in_gold + skipped, in_gold + length, in_pred + skipped, in_pred + length])
    return around(runs[length > skipped].tolist(), stretch)


def _between_anchors(gold: Wording, pred: Wording, anchors: Anchors) -> Ints:
    """The words from the last boundary that both sides have in one anchor to the first in the next."""
    first = gold.bounds.searchsorted(anchors.gold)
    stop = gold.bounds.searchsorted(anchors.gold + anchors.length, "right")
    anchor, in_gold = np.repeat(np.arange(len(first)), stop - first), ranges(first, stop)
    in_pred = index_in(pred.bounds, gold.bounds.take(in_gold) + (anchors.pred - anchors.gold).take(anchor))
    shared = where(in_pred >= 0)
    anchor = np.concatenate([[-1], anchor.take(shared), [len(first)]])
    in_gold = np.concatenate([[0], in_gold.take(shared), [len(gold.bounds) - 1]])
    in_pred = np.concatenate([[0], in_pred.take(shared), [len(pred.bounds) - 1]])
    start = where(anchor[1:] != anchor[:-1])
    end = start + 1

    # "Yo u" against "You u" looks like two words joined and one added. Where the text just beside a stretch
    # evens out its words, it belongs to the stretch.
    def surplus(pins: Ints) -> Ints:
        return np.subtract(in_gold.take(pins, mode="clip"), in_pred.take(pins, mode="clip"))

    uneven = surplus(start) != surplus(end)
    earlier = uneven & (surplus(start - 1) == surplus(end)) & (anchor.take(start - 2, mode="clip") == anchor[start])
    later = uneven & (surplus(start) == surplus(end + 1)) & (anchor.take(end + 2, mode="clip") == anchor[end])
    start, end = start - earlier, end + (later & ~earlier)
    return np.column_stack([in_gold[start], in_gold[end], in_pred[start], in_pred[end]])
