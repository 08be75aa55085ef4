"""Token by token: which positions are scored, and whether the two sides' pair one to one."""

import numpy as np

from spaneval.align.axis import Intervals, Pair, Placement
from spaneval.core.arrays import Bools, Ints, where
from spaneval.core.block import Block
from spaneval.core.meanings import SKIPPED
from spaneval.core.tags import TagTable

Kept = tuple[Ints | None, Ints | None]  # each side's scored positions; None for all


def unskipped(block: Block, table: TagTable) -> Ints | None:
    return where(table.label.take(block.tags) != SKIPPED) if table.skips and block.tags is not None else None


def kept_positions(pair: Pair, gold: TagTable) -> Kept:
    """Leave out joined word pieces, what --skip names in gold, and what stands opposite that."""
    gold_kept = unskipped(pair.gold.block, gold)
    dropped: Bools | None = None
    if gold_kept is not None:
        if pair.by_position:
            return gold_kept, gold_kept
        if pair.pred.block.spans is None:
            skips = Intervals(*_extents(pair.gold, np.delete(np.arange(pair.gold.block.size), gold_kept)))
            dropped = skips.overlap(*_extents(pair.pred, np.arange(pair.pred.block.size)))
    if len(pair.pred.pieces):
        dropped = np.zeros(pair.pred.block.size, bool) if dropped is None else dropped
        dropped[pair.pred.pieces] = True
    return gold_kept, None if dropped is None else where(~dropped)


def first_unpaired(pair: Pair, kept: Kept) -> tuple[int, int] | None:
    """The first position of each side at which tokens do not pair one to one, or None if all do."""
    if pair.by_position:
        return None
    gold, pred = (
        np.arange(side.block.size) if positions is None else positions
        for side, positions in zip((pair.gold, pair.pred), kept, strict=True)
    )
    size = min(len(gold), len(pred))
    apart = pair.gold.starts(gold[:size]) != pair.pred.starts(pred[:size])
    if not apart.any() and len(gold) == len(pred):
        return None
    at = int(apart.argmax()) if apart.any() else size
    return int(np.append(gold, pair.gold.block.size)[at]), int(np.append(pred, pair.pred.block.size)[at])


def agreeing_tags(pair: Pair, kept: Kept, tables: tuple[TagTable, TagTable]) -> tuple[int, int]:
    """How many tags are paired, and how many of the pairs mean the same."""
    gold, pred = pair.gold.block.tags, pair.pred.block.tags
    assert gold is not None and pred is not None
    gold, pred = gold if kept[0] is None else gold[kept[0]], pred if kept[1] is None else pred[kept[1]]
    ours, theirs = tables
    size = len(gold)
    # Only few pairs need looking up: those of different names, or else those that are not O and O.
    if ours is theirs:
        doubted = where(gold != pred)
    else:
        doubted = where((gold != next(iter(ours.outside), -1)) | (pred != next(iter(theirs.outside), -1)))
    gold, pred = gold[doubted], pred[doubted]
    return size, size - int(np.count_nonzero(ours.identity.take(gold) != theirs.identity.take(pred)))


def _extents(side: Placement, positions: Ints) -> tuple[Ints, Ints]:
    return side.extents(positions, positions + 1)
