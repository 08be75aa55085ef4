"""The scores that go with word segmentation: boundaries, sentences and parts of speech."""

import numpy as np

from spaneval.align.axis import Pair, Placement
from spaneval.core.arrays import Ints, distinct, index_in, where
from spaneval.core.block import Source
from spaneval.core.counts import Counts
from spaneval.core.matched import Side
from spaneval.core.settings import Settings
from spaneval.match.strict import twins


class WordScores:
    def __init__(self, gold: Source, pred: Source, settings: Settings) -> None:
        self._tagged = gold.tagged and pred.tagged
        self._in_step = True  # whether the sentences now open started together

    def score(self, pair: Pair, gold: Side, pred: Side) -> tuple[Side, Side, dict[str, Counts]]:
        """From the matched tokens: the matched words, and the other scores by name."""
        gold_ends, pred_ends = self._sentence_ends(pair.gold), self._sentence_ends(pair.pred)
        others = {"boundaries": _boundaries(gold, pred, gold_ends), "sentences": self._sentences(gold_ends, pred_ends)}
        if self._tagged:
            others["tagged"] = _tagged(gold, pred)
        return gold, pred, others

    @staticmethod
    def _sentence_ends(side: Placement) -> Ints:
        """Of the sentences that hold any text."""
        ends = distinct(side.ends(side.block.sentence_ends()))
        began_here = 0 in side.block.sentences[:1]
        return ends[ends > 0] if began_here else ends

    def _sentences(self, gold: Ints, pred: Ints) -> Counts:
        """A sentence is right if both sides end it, and the one before it, at the same place."""
        partner = index_in(pred, gold)
        earlier = np.append(-1 if self._in_step else -2, np.where(partner < 0, -2, partner))[:-1]
        right = np.count_nonzero((partner >= 0) & (earlier == partner - 1))
        if len(gold) or len(pred):
            self._in_step = bool(len(gold) and len(pred) and gold[-1] == pred[-1])
        return Counts(len(gold), len(pred), int(right))


def _boundaries(gold: Side, pred: Side, sentence_ends: Ints) -> Counts:
    """A boundary is a word's end that is not the end of one of gold's sentences."""
    size = int(max(places.max(initial=0) for places in (gold.spans.end, pred.spans.end, sentence_ends))) + 1
    in_gold, in_pred = np.zeros((2, size), bool)
    in_gold[gold.spans.end] = in_pred[pred.spans.end] = True
    in_gold[sentence_ends] = in_pred[sentence_ends] = False
    return Counts(*(int(np.count_nonzero(places)) for places in (in_gold, in_pred, in_gold & in_pred)))


def _tagged(gold: Side, pred: Side) -> Counts:
    """Words that are right and have gold's part of speech."""
    in_gold, in_pred = twins(gold.spans, pred.spans)
    right = where(gold.credit.earned[in_gold])
    gold_tags, pred_tags = (
        side.block.tags[side.spans.first[spans[right]]]
        for side, spans in ((gold, in_gold), (pred, in_pred))
        if side.block.tags is not None
    )
    numbers = {name: number for number, name in enumerate(gold.names)}
    as_gold = np.array([numbers.get(name, -1) for name in pred.names], np.intp)
    return Counts(len(gold.spans), len(pred.spans), int(np.count_nonzero(as_gold[pred_tags] == gold_tags)))
