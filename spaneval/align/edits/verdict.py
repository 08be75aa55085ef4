"""What the user is told about differences: a note, or a refusal where the sides are not the same text."""

from collections.abc import Sequence

import numpy as np

from spaneval.align.compared import Compared
from spaneval.align.edits.anchors import UNRELATED
from spaneval.align.edits.stretch import Extents
from spaneval.core.arrays import Ints
from spaneval.core.errors import InputError
from spaneval.core.remarks import Remarks

_WAY_OUT = "Check that both sides hold the same text in the same order. To score them as they are, add --allow-missing"


def judge(
    gold: Compared,
    pred: Compared,
    rows: Ints,
    lone: Sequence[tuple[Ints, Ints]],
    unrelated: list[Extents],
    ended: bool,
    allow_missing: bool,
) -> Remarks:
    """`rows` are the differences of a stretch, and `lone` each side's `lone_sentences`."""
    sides = (gold, rows[:, :2], rows[:, 2:]), (pred, rows[:, 2:], rows[:, :2])
    gold_lengths, pred_lengths = np.diff(rows)[:, ::2].T
    long_gap = (np.minimum(gold_lengths, pred_lengths) == 0) & (gold_lengths + pred_lengths > UNRELATED)
    # Two signs that need no sentence breaks: unrelated text, and much text after the other side's end.
    apart = long_gap & np.isin(rows[:, 1], [gold_end for _, gold_end, _, _ in unrelated])
    apart[-1] |= long_gap[-1] and ended and rows[-1, 1] == len(gold)
    gone = apart.copy()
    for _, in_rows in lone:
        gone[in_rows] = True
        apart[in_rows] = False

    if gone.any() and not allow_missing:
        row = int(gone.argmax())
        if unrelated and unrelated[0][:2] == tuple(rows[row, :2]):
            raise parted(gold, pred, unrelated[0])
        for (side, _, opposite), other, (starts, in_rows) in zip(sides, (pred, gold), lone, strict=True):
            if row in in_rows:
                raise _nothing_opposite(side, int(starts[in_rows == row][0]), other, int(opposite[row, 0]))
        raise parted(gold, pred, rows[row].tolist())

    remarks = Remarks()
    for side, (starts, _) in zip((gold, pred), lone, strict=True):
        remarks.add("missing", len(starts), () if side.block.lines is None else map(side.place, starts))
    remarks.add("missing", int(apart.sum()))
    differing = rows[~gone]
    remarks.add("text-differs", len(differing), (_contrast(gold, pred, row) for row in differing))
    return remarks


def parted(gold: Compared, pred: Compared, extents: Sequence[int]) -> InputError:
    gold_start, gold_end, pred_start, pred_end = extents
    return InputError(
        f"the texts part here: this side has {gold.shown(gold_start, gold_end)}, "
        f"and {pred.place(pred_start)} has {pred.shown(pred_start, pred_end)}. {_WAY_OUT}",
        gold.place(gold_start),
    )


def not_surely_words(gold: Compared, pred: Compared, extents: Sequence[int]) -> InputError:
    gold_start, gold_end, pred_start, pred_end = extents
    return InputError(
        f"this side has {gold.shown(gold_start, gold_end)} where {pred.place(pred_start)} has "
        f"{pred.shown(pred_start, pred_end)}. The lines have the same number of fields and no tags. If they "
        "hold classes or parts of speech, add --task labels; if words, add --task words",
        gold.place(gold_start),
    )


def _contrast(gold: Compared, pred: Compared, row: Ints) -> str:
    # Places in memory are left out: they would differ between the whole and a sum of its parts.
    return ", ".join(
        f"{side.block.origin.name if side.block.lines is None else side.place(start)} has {side.shown(start, end)}"
        for side, (start, end) in zip((gold, pred), row.reshape(2, 2).tolist(), strict=True)
    )


def _nothing_opposite(side: Compared, start: int, other: Compared, opposite: int) -> InputError:
    sentences = side.sentences()
    shown = side.shown(start, int(sentences[sentences.searchsorted(start, "right")]))
    there = f"at {other.place(opposite)}" if opposite < len(other) else f"at the end of {other.block.origin.name}"
    return InputError(f"the sentence {shown} has nothing opposite it {there}. {_WAY_OUT}", side.place(start))
