"""The labels task: each item is a span of length one, and has one class on each side."""

from dataclasses import replace

import numpy as np

from spaneval.align.axis import Pair, Placement
from spaneval.model.arrays import Ints, index_in, offsets_of, where
from spaneval.model.counts import Counts
from spaneval.model.errors import InputError, quoted
from spaneval.scoring.matched import Side
from spaneval.scoring.scorer import Scorer
from spaneval.scoring.tokens import Kept, first_unpaired


class ClassScorer(Scorer):
    def _score(self, pair: Pair, kept: Kept) -> tuple[Pair, Side, Side]:
        pair = _as_items(pair, kept, self._settings.allow_missing)
        gold_spans, pred_spans = self._gold.spans(pair.gold, kept.gold), self._pred.spans(pair.pred, kept.pred)
        if pair.gold.offsets is not None:  # an item ends before any that only the other side has
            gold_spans, pred_spans = (replace(spans, end=spans.start + 1) for spans in (gold_spans, pred_spans))
        pair, gold, pred = self._matched(pair, kept, gold_spans, pred_spans)
        weights = gold.block.weights
        if weights is None:
            total: float = gold.block.size if kept.gold is None else len(kept.gold)
        else:
            total = weights.sum() if kept.gold is None else weights[kept.gold].sum()
            # Weights come with sides that pair by position.
            gold, pred = (side.weighed(weights[side.spans.first]) for side in (gold, pred))
        self._count_other("items", Counts.of(total, total, 0))
        for row, column, items in _confusions(gold, pred, len(self._labels.names)):
            self._confusion[row, column] = self._confusion.get((row, column), 0) + items
        return pair, gold, pred


def _as_items(pair: Pair, kept: Kept, allow_missing: bool) -> Pair:
    """The pair on an axis that counts items, whatever their text."""
    sides = pair.gold, pair.pred
    if pair.by_position:
        return Pair(Placement(pair.gold.block), Placement(pair.pred.block), by_position=True)
    if (unpaired := first_unpaired(pair, kept)) is None:
        return Pair(_by_item(pair.gold, kept.gold), _by_item(pair.pred, kept.pred), by_position=False)
    extents = [side.extents(at, at + 1) for side in sides for at in [np.arange(side.block.size)]]
    scored = [
        (starts, ends) if own is None else (starts[own], ends[own])
        for (starts, ends), own in zip(extents, kept[:2], strict=True)
    ]
    if not (allow_missing and _are_whole(*scored) and _are_whole(*scored[::-1])):
        raise _not_one_to_one(pair, unpaired)
    items = np.union1d(scored[0][0], scored[1][0])
    gold, pred = (
        replace(side, offsets=np.append(items.searchsorted(starts), len(items)), warp=None)
        for side, (starts, _) in zip(sides, extents, strict=True)
    )
    return Pair(gold, pred, by_position=False)


def _are_whole(own: tuple[Ints, Ints], other: tuple[Ints, Ints]) -> bool:
    """Whether each item starts where one of the other side does, or has nothing opposite it."""
    (starts, _), (other_starts, other_ends) = own, other
    return not (other_starts.searchsorted(starts) > other_ends.searchsorted(starts, "right")).any()


def _not_one_to_one(pair: Pair, unpaired: tuple[int, int]) -> InputError:
    gold, pred = pair.gold.block, pair.pred.block
    in_gold, in_pred = (max(position - 1, 0) for position in unpaired)
    shown = [
        quoted(block.text.excerpt(position, position + 2))
        for block, position in ((gold, in_gold), (pred, in_pred))
        if block.text is not None
    ]
    return InputError(
        f"this side has {shown[0]} where {pred.place(in_pred)} has {shown[1]}. Labels need items that pair one "
        "to one; if these do, whatever their text, add --align position",
        gold.place(in_gold),
    )


def _by_item(side: Placement, kept: Ints | None) -> Placement:
    counted = np.zeros(side.block.size, np.intp)
    counted[slice(None) if kept is None else kept] = 1
    return replace(side, offsets=offsets_of(counted), warp=None)


def _confusions(gold: Side, pred: Side, names: int) -> list[tuple[int, int, float]]:
    """Each gold class, predicted class and number of items, for the pairs of classes that occur."""
    gold_labels, pred_labels, weights = gold.spans.label, pred.spans.label, gold.credit.worth
    if not np.array_equal(gold.spans.start, pred.spans.start):  # some classes are left out, or some items missing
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
