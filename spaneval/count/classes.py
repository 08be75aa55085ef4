"""The labels task: each item is a span of length one, and has one class on each side."""

from dataclasses import replace

import numpy as np

from spaneval.align.axis import Pair, Placement
from spaneval.core.arrays import Ints, index_in, offsets_of, where
from spaneval.core.errors import InputError, quoted
from spaneval.core.matched import Credit, Side
from spaneval.count.tokens import Kept, first_unpaired


def as_items(pair: Pair, kept: Kept) -> Pair:
    """The pair on an axis that counts items, whatever their text."""
    gold, pred = pair.gold.block, pair.pred.block
    if unpaired := first_unpaired(pair, kept):
        in_gold, in_pred = (max(position - 1, 0) for position in unpaired)
        shown = [
            quoted(block.text.excerpt(position, position + 2))
            for block, position in ((gold, in_gold), (pred, in_pred))
            if block.text is not None
        ]
        raise InputError(
            f"this side has {shown[0]} where {pred.place(in_pred)} has {shown[1]}. Labels need items that pair one "
            "to one; if these do, whatever their text, add --align position",
            gold.place(in_gold),
        )
    return Pair(_by_item(pair.gold, kept[0]), _by_item(pair.pred, kept[1]), pair.by_position)


def _by_item(side: Placement, kept: Ints | None) -> Placement:
    if kept is None:
        return Placement(side.block)
    counted = np.zeros(side.block.size, np.intp)
    counted[kept] = 1
    return replace(side, offsets=offsets_of(counted), warp=None)


def weighed(gold: Side, pred: Side) -> tuple[Side, Side]:
    """Both sides' credit with each item counting for its weight. Weights come with sides that pair by position."""
    weights = gold.block.weights
    if weights is None:
        return gold, pred

    def weigh(side: Side) -> Side:
        worth = weights[side.spans.first]
        return side._replace(credit=Credit(side.credit.earned * worth, worth))

    return weigh(gold), weigh(pred)


def confusions(gold: Side, pred: Side, names: int) -> list[tuple[int, int, float]]:
    """Each gold class, predicted class and number of items, for the pairs of classes that occur."""
    gold_labels, pred_labels, weights = gold.spans.label, pred.spans.label, gold.credit.worth
    if not len(gold.spans) == len(pred.spans) == gold.block.size:  # some classes are left out
        partner = index_in(pred.spans.start, gold.spans.start)
        both = where(partner >= 0)
        gold_labels, pred_labels = gold_labels[both], pred_labels[partner[both]]
        weights = None if weights is None else weights[both]
    cells = gold_labels.astype(np.intp) * names + pred_labels
    if names**2 <= max(len(cells), 1024):
        used = np.arange(names**2)
    else:
        used, cells = np.unique(cells, return_inverse=True)
    totals = np.bincount(cells, weights, len(used))
    filled = where(totals)
    rows, columns = np.divmod(used[filled], max(names, 1))
    return list(zip(rows.tolist(), columns.tolist(), totals[filled].tolist(), strict=True))
