"""What the user is told about differences: a note, or a refusal where the sides are not the same text."""

from collections.abc import Sequence

import numpy as np

from spaneval.align.compared import Compared
from spaneval.align.edits.anchors import UNRELATED
from spaneval.align.edits.sentences import share_sentences
from spaneval.align.edits.stretch import BothExtents
from spaneval.model.arrays import Ints
from spaneval.model.errors import InputError
from spaneval.model.remarks import Remarks

_WAY_OUT = "Check that both sides hold the same text in the same order. To score them as they are, add --allow-missing"
_BY_TEXT = (
    "The sentences are in another order. If the two sides break the text into different records, sort one of them; "
    "otherwise pair them by their text, with `--id text`"
)


def judge(
    gold: Compared,
    pred: Compared,
    rows: Ints,
    lone: Sequence[tuple[Ints, Ints]],
    unrelated: list[BothExtents],
    ended: bool,
    allow_missing: bool,
) -> Remarks:
    """`rows` are the differences of a stretch, `lone` each side's `lone_sentences`, and `unrelated` the long
    stretches that share no text."""
    sides = (gold, rows[:, :2], rows[:, 2:]), (pred, rows[:, 2:], rows[:, :2])
    gold_lengths, pred_lengths = np.diff(rows)[:, ::2].T
    long_gap = (np.minimum(gold_lengths, pred_lengths) == 0) & (gold_lengths + pred_lengths > UNRELATED)
    # Two signs that need no sentence breaks: unrelated text, and much text after the other side's end.
    apart = long_gap & np.isin(rows[:, 1], [gold_end for _, gold_end, _, _ in unrelated])
    apart[-1] |= long_gap[-1] and ended and rows[-1, 1] == len(gold) and not _is_cut_short(gold, rows[-1])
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


def _is_cut_short(gold: Compared, gap: Ints) -> bool:
    """Whether the gap is only the end of the last of several sentences, as a model's maximum length leaves it."""
    block, sentences = gold.block, gold.sentences()
    return bool(
        block.sentences_before + len(block.sentences) > 1 and len(sentences) > 1 and sentences[-2] < gap[0] < gap[1]
    )


def parted(gold: Compared, pred: Compared, extents: Sequence[int]) -> InputError:
    gold_start, gold_end, pred_start, pred_end = extents
    reordered = share_sentences(gold.wording(), pred.wording(), extents)
    return InputError(
        f"the texts part here: this side has {gold.shown(gold_start, gold_end)}, and {pred.place(pred_start)} has "
        f"{pred.shown(pred_start, pred_end)}. {_BY_TEXT if reordered else _WAY_OUT}",
        gold.place(gold_start),
    )


def in_another_order(side: Compared, start: int, other: Compared, opposite: int) -> InputError:
    problem = f"the sentence {_sentence_at(side, start)} is not {_there(other, opposite)}, but elsewhere on that side"
    return InputError(f"{problem}. {_BY_TEXT}", side.place(start))


def _there(other: Compared, opposite: int) -> str:
    return f"at {other.place(opposite)}" if opposite < len(other) else f"at the end of {other.block.origin.name}"


def _sentence_at(side: Compared, start: int) -> str:
    sentences = side.sentences()
    return side.shown(start, int(sentences[sentences.searchsorted(start, "right")]))


def _contrast(gold: Compared, pred: Compared, row: Ints) -> str:
    # Places in memory are left out: they would differ between the whole and a sum of its parts.
    return ", ".join(
        f"{side.block.origin.name if side.block.lines is None else side.place(start)} has {side.shown(start, end)}"
        for side, (start, end) in zip((gold, pred), row.reshape(2, 2).tolist(), strict=True)
    )


def _nothing_opposite(side: Compared, start: int, other: Compared, opposite: int) -> InputError:
    problem = f"the sentence {_sentence_at(side, start)} has nothing opposite it {_there(other, opposite)}"
    return InputError(f"{problem}. {_WAY_OUT}", side.place(start))
