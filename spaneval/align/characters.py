"""Sides whose tokens differ: spans are placed by character offset, through the edits if the texts differ too."""

from operator import itemgetter
from typing import TYPE_CHECKING

import numpy as np

from spaneval.align.axis import Pair, Placement
from spaneval.align.compared import LOOKAHEAD, RUN, Anchors, Compared
from spaneval.align.feed import Feed, last_cut
from spaneval.align.pieces import PieceMarks
from spaneval.model.arrays import EMPTY, Ints, distinct, index_in
from spaneval.model.folding import fold
from spaneval.model.remarks import Remarks
from spaneval.model.settings import Settings

if TYPE_CHECKING:
    from spaneval.align.edits import EditAligner


class TextAligner:
    def __init__(self, gold: Feed, pred: Feed, settings: Settings, remarks: Remarks, words: bool) -> None:
        self._gold, self._pred = gold, pred
        self._words = words
        # A segmenter's pieces are its words, unless it has tags such as B and E that say where those are.
        self._joins_pieces = settings.pieces == "first" and not (words and pred.table is None)
        self._settings = settings
        self._remarks = remarks
        self._edits: EditAligner | None = None
        self._marks = PieceMarks()

    def next_pair(self) -> Pair | None:
        """The next stretch, or None after reading on."""
        self._balance()
        gold, pred = Compared.of(self._gold.block), Compared.of(self._pred.block)
        anchors = self._anchors(gold, pred)
        cut = self._cut(gold, pred, anchors)
        if cut is None:
            self._read_on(gold, pred, anchors)
            return None
        gold, pred = gold.cut_to(self._gold.take(cut[0])), pred.cut_to(self._pred.take(cut[1]))
        joined = pred.pieces if self._joins_pieces else EMPTY
        pair = Pair(
            Placement(gold.block, gold.characters.offsets),
            Placement(pred.block, pred.characters.offsets, pieces=joined),
            by_position=False,
            unmeasured=gold.extras,
        )
        if not len(gold) == len(pred) <= anchors.length[0]:
            from spaneval.align.edits import EditAligner

            self._edits = self._edits or EditAligner(self._settings.allow_missing)
            ended = self._gold.finished or self._pred.finished
            pair, remarks = self._edits.placed(pair, gold, pred, anchors.cut_to(len(gold), len(pred)), ended)
            self._remarks.absorb(remarks)
        if not pred.sure_pieces:
            pair.pred.pieces = _within_gold_words(pair, gold)
        return pair

    def _balance(self) -> None:
        """Keep the buffers about as long as each other, so that little is prepared and then left."""
        while True:
            (short, feed), (long, _) = sorted(
                ((feed.block.text.extent() if feed.block.text else 0, feed) for feed in (self._gold, self._pred)),
                key=itemgetter(0),
            )
            if feed.last or 2 * short >= long:
                return
            feed.grow()

    def _anchors(self, gold: Compared, pred: Compared) -> Anchors:
        """Each step is taken only if the texts still differ."""

        def alike() -> bool:
            size = min(len(gold), len(pred))
            return np.array_equal(gold.characters.codes[:size], pred.characters.codes[:size])

        same = alike()
        differs = not same or len(gold) < len(pred)
        if unmarked := self._marks.removed(pred.characters, pred.block, gold.characters, differs):
            pred.characters, pred.pieces, pred.sure_pieces = unmarked
            same = alike()
        if not same and self._words:
            from spaneval.align.spellings import respelled

            gold.characters, pred.characters = respelled(gold, pred)
        if not same:
            gold.characters, gold.extras = fold(gold.characters)
            pred.characters, pred.extras = fold(pred.characters)
        if same or alike():
            return Anchors.of([[0, 0, min(len(gold), len(pred))]])
        from spaneval.align.edits.anchors import find_anchors

        return find_anchors(gold, pred, (self._gold.last, self._pred.last), self._settings.allow_missing)

    def _cut(self, gold: Compared, pred: Compared, anchors: Anchors) -> tuple[int, int] | None:
        """How many positions of each side are settled."""
        both_end = gold.block.closed and pred.block.closed and self._gold.last == self._pred.last
        if both_end and (self._gold.last or 0 < len(gold) == len(pred) == anchors.length[0]):
            return gold.block.size, pred.block.size
        gold_offsets, pred_offsets = gold.characters.offsets, pred.characters.offsets
        gold_end, pred_end = anchors.ends()

        def opposite(positions: Ints) -> tuple[Ints, Ints]:
            offsets = gold_offsets[positions]
            anchor = anchors.gold.searchsorted(offsets, "right") - 1
            depth = offsets - anchors.gold[anchor]
            wanted = anchors.pred[anchor] + depth
            first, stop = pred_offsets.searchsorted(wanted), pred_offsets.searchsorted(wanted, "right")
            # Blank tokens at the cut fall on the same side of it in both.
            found = np.minimum(first + positions - gold_offsets.searchsorted(offsets), stop - 1)
            # Keep well inside an anchor: a difference next to it may take some of it yet.
            inside = ((depth >= RUN) | (anchor == 0)) & (depth + RUN <= anchors.length[anchor])
            usable = inside & (first < stop)
            if len(pred.pieces):
                beside_piece = np.isin(found, pred.pieces) | np.isin(found - 1, pred.pieces)
                usable &= ~beside_piece | np.isin(found, pred.block.sentences)
            return positions[usable], found[usable]

        if cut := last_cut(self._gold, self._pred, gold.position(gold_end), opposite):
            return cut
        # Where one side has ended, the rest of the other is missing from it, and need not be held.
        if self._pred.last and pred_end == len(pred) and len(gold) > gold_end + LOOKAHEAD:
            size = self._gold.own_cut()
            return (size, pred.block.size) if gold_offsets[size] > gold_end else None
        if self._gold.last and gold_end == len(gold) and len(pred) > pred_end + LOOKAHEAD:
            size = self._pred.own_cut()
            return (gold.block.size, size) if pred_offsets[size] > pred_end else None
        return None

    def _read_on(self, gold: Compared, pred: Compared, anchors: Anchors) -> None:
        gold_end, pred_end = anchors.ends()
        tails = [
            (tail, feed)
            for tail, feed in ((len(gold) - gold_end, self._gold), (len(pred) - pred_end, self._pred))
            if not feed.last
        ]
        shortest, feed = min(tails, key=itemgetter(0))
        if shortest > LOOKAHEAD and not self._settings.allow_missing:
            from spaneval.align.edits.refusals import parted

            raise parted(gold, pred, (gold_end, len(gold), pred_end, len(pred)))
        feed.grow()


def _within_gold_words(pair: Pair, gold: Compared) -> Ints:
    """Of the tokens that may be pieces, those that start no word of gold's, as the stop in `▁Porto .` does.

    After a mark that stands alone, or in the midst of a character's bytes, a token is a piece wherever it starts.
    """
    pieces, offsets, bounds = pair.pred.pieces, pair.pred.offsets, gold.word_bounds()
    assert offsets is not None
    bounds = bounds if pair.gold.warp is None else pair.gold.warp.apply(bounds, ending=False)
    inside = index_in(distinct(bounds), pair.pred.starts(pieces)) < 0
    after_lone_mark = (offsets[pieces - 1] == offsets[pieces]) & (index_in(pieces, pieces - 1) < 0)
    return pieces.compress(inside | after_lone_mark | (offsets[pieces] == offsets[pieces + 1]))
