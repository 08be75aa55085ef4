"""Sides with the same tokens, or with none: position `i` of one is position `i` of the other."""

import numpy as np

from spaneval.align.axis import Pair, Placement
from spaneval.align.feed import Feed, last_cut
from spaneval.model.arrays import Ints, offsets_of
from spaneval.model.block import Block
from spaneval.model.errors import InputError, counted
from spaneval.model.settings import Settings


class PositionAligner:
    def __init__(self, gold: Feed, pred: Feed, settings: Settings, lengths: bool) -> None:
        self._gold, self._pred = gold, pred
        self._ignores_text = settings.align == "position"
        self._lengths = lengths
        self._blind = self._ignores_text or gold.block.text is None or pred.block.text is None
        self._stalled = False
        self._uneven: InputError | None = None
        if self._blind:
            self._check_both_have_positions()

    def applies(self) -> bool:
        gold, pred = self._gold.block.text, self._pred.block.text
        if self._blind or gold is None or pred is None:
            return True
        stalled, self._stalled = self._stalled, False
        size = min(len(gold), len(pred))
        return not stalled and gold[:size].equals(pred[:size])

    def next_pair(self) -> Pair | None:
        """The next stretch, or None after reading on."""
        gold, pred = self._gold, self._pred
        size = min(gold.block.size, pred.block.size)
        if not (
            gold.block.size == pred.block.size and gold.block.closed and pred.block.closed and gold.last == pred.last
        ):
            cut = last_cut(gold, pred, size, lambda positions: (positions, positions))
            if cut is None:
                self._read_on()
                return None
            size = cut[0]
        gold_block, pred_block = gold.take(size), pred.take(size)
        if self._blind:
            self._check_sentences(gold_block, pred_block)
        offsets = self._offsets(gold_block, pred_block)
        return Pair(Placement(gold_block, offsets), Placement(pred_block, offsets), by_position=True)

    def _read_on(self) -> None:
        shorter, longer = sorted((self._gold, self._pred), key=lambda feed: (feed.block.size, feed.last))
        if not shorter.last:
            shorter.grow()
        elif not self._blind:
            self._stalled = True  # one side has run out: the text aligner says what is missing
        else:
            self._check_sentences(self._gold.block, self._pred.block)
            size = shorter.block.size
            raise InputError(
                f"{shorter.source.origin.name} ends after {counted(shorter.positions + size, 'token')}, but this "
                "side goes on. Sides that pair by position need the same length: is one of them cut short?",
                longer.block.place(size),
            )

    def _offsets(self, gold: Block, pred: Block) -> Ints | None:
        text = pred.text if gold.text is None else gold.text
        if text is None:
            return None
        if self._lengths:
            return text.characters().offsets
        if self._ignores_text or not len(blanks := text.blanks()):
            return None
        widths = np.ones(len(text), np.intp)
        widths[blanks] = 0
        return offsets_of(widths)

    def _check_both_have_positions(self) -> None:
        for feed in (self._gold, self._pred):
            if feed.block.text is not None and feed.block.text.running:
                cause = "--align position" if self._ignores_text else "The other side has no text, and so it"
                raise InputError(
                    f"this is running text, which has no tokens. {cause} needs tokens to pair with"
                    + ("; drop the option" if self._ignores_text else "; give that side its tokens"),
                    feed.source.origin.name,
                )

    def _check_sentences(self, gold: Block, pred: Block) -> None:
        """With no text to go by, sentence breaks are the only sign of a slip, unless a side has none."""
        if self._uneven is None and gold.sentences.tobytes() != pred.sentences.tobytes():
            size = min(gold.size, pred.size)
            odd = np.setxor1d(gold.sentences[gold.sentences < size], pred.sentences[pred.sentences < size])
            if len(odd):
                at = int(odd[0])
                ended, going = (gold, pred) if at in gold.sentences else (pred, gold)
                self._uneven = InputError(
                    f"a sentence starts here, but at {going.place(at)} the one before goes on. "
                    "Sides that pair by position need sentences of the same length",
                    ended.place(at),
                )
        if self._uneven and all(block.sentences_before + len(block.sentences) > 1 for block in (gold, pred)):
            raise self._uneven
