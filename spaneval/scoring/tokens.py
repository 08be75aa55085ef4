"""Token by token: which positions are scored, and whether the two sides' pair one to one."""

from typing import NamedTuple

import numpy as np

from spaneval.align.axis import Intervals, Pair, Placement
from spaneval.model.arrays import EMPTY, Ints, where
from spaneval.model.block import Block
from spaneval.model.counts import Counts
from spaneval.model.meanings import SKIPPED
from spaneval.model.tags import TagTable


class Kept(NamedTuple):
    """Each side's scored positions; None for all."""

    gold: Ints | None = None
    pred: Ints | None = None
    skipped: tuple[Ints, Ints] | None = None  # each side's positions that --skip drops


_ALL = Kept()


def unskipped(block: Block, table: TagTable) -> Ints | None:
    return where(table.label.take(block.tags) != SKIPPED) if table.skips and block.tags is not None else None


def kept_positions(pair: Pair, table: TagTable) -> Kept:
    """Leave out joined word pieces, stand-ins, what --skip names in gold, and what stands opposite that."""
    gold, pred = pair.gold.block, pair.pred.block
    if not table.skips and not len(pair.pred.pieces) and gold.absent is None and pred.absent is None:
        return _ALL
    in_gold = in_pred = EMPTY
    if table.skips and gold.tags is not None:
        in_gold = where((table.label.take(gold.tags) == SKIPPED) & (True if gold.absent is None else ~gold.absent))
        if pair.by_position:
            in_pred = in_gold
        elif pred.spans is None:
            in_pred = where(
                Intervals(*_extents(pair.gold, in_gold)).overlap(*_extents(pair.pred, np.arange(pred.size)))
            )
    kept = _without(gold, in_gold), _without(pred, np.concatenate([in_pred, pair.pred.pieces]))
    return Kept(*kept, (in_gold, in_pred) if len(in_gold) else None)


def _without(block: Block, positions: Ints) -> Ints | None:
    dropped = np.zeros(block.size, bool) if block.absent is None else block.absent.copy()
    dropped[positions] = True
    return where(~dropped) if dropped.any() else None


def first_unpaired(pair: Pair, kept: Kept) -> tuple[int, int] | None:
    """The first position of each side at which tokens do not pair one to one, or None if all do."""
    if pair.by_position and pair.gold.block.absent is None and pair.pred.block.absent is None:
        return None
    gold, pred = (
        np.arange(side.block.size) if positions is None else positions
        for side, positions in zip((pair.gold, pair.pred), kept[:2], strict=True)
    )
    size = min(len(gold), len(pred))
    apart = pair.gold.starts(gold[:size]) != pair.pred.starts(pred[:size])
    if not apart.any() and len(gold) == len(pred):
        return None
    at = int(apart.argmax()) if apart.any() else size
    return int(np.append(gold, pair.gold.block.size)[at]), int(np.append(pred, pair.pred.block.size)[at])


def agreeing_tags(pair: Pair, kept: Kept, tables: tuple[TagTable, TagTable]) -> Counts:
    """How many tags are paired, and how many of the pairs mean the same."""
    gold, pred = pair.gold.block.tags, pair.pred.block.tags
    assert gold is not None and pred is not None
    gold, pred = gold if kept.gold is None else gold[kept.gold], pred if kept.pred is None else pred[kept.pred]
    ours, theirs = tables
    size = len(gold)
    # Only few pairs need looking up: those of different names, or else those that are not O and O.
    if ours is theirs:
        doubted = where(gold != pred)
    else:
        doubted = where((gold != next(iter(ours.outside), -1)) | (pred != next(iter(theirs.outside), -1)))
    gold, pred = gold[doubted], pred[doubted]
    return Counts(size, size, size - int(np.count_nonzero(ours.identity(gold) != theirs.identity(pred))))


def _extents(side: Placement, positions: Ints) -> tuple[Ints, Ints]:
    return side.extents(positions, positions + 1)
