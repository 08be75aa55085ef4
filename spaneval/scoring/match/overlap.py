"""One-to-one matching of spans that overlap, for the largest total credit.

Twins are a gold and a predicted span that match strictly. Under `partial`, pairing all twins is always best:
parting two could win back no more than two halves. Under `overlap`, two wholes may be won.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spaneval.model.arrays import Floats, Ints, changes, where
from spaneval.model.spans import Spans
from spaneval.scoring.match.pairs import overlapping
from spaneval.scoring.match.strict import match_strictly, twins
from spaneval.scoring.match.tangles import NOBODY, Matching
from spaneval.scoring.matched import Credit


class OneToOne(NamedTuple):
    in_gold: Ints  # the pairs that were made
    in_pred: Ints
    gained: Floats  # what each prediction added to the total credit when its turn came


def match_by_overlap(gold: Spans, pred: Spans, min_overlap: float | None) -> tuple[Credit, Credit]:
    pairing = pair_off(gold, pred, min_overlap)
    gold_hit, pred_hit = np.zeros(len(gold), bool), np.zeros(len(pred), bool)
    gold_hit[pairing.in_gold] = pred_hit[pairing.in_pred] = True
    return Credit(gold_hit), Credit(pred_hit)


def match_partially(gold: Spans, pred: Spans, min_overlap: float | None) -> tuple[Credit, Credit]:
    gold_earned, pred_earned = (credit.earned.astype(float) for credit in match_strictly(gold, pred))
    gold_rest, pred_rest = where(gold_earned == 0), where(pred_earned == 0)
    pairing = pair_off(gold[gold_rest], pred[pred_rest], min_overlap)
    gold_earned[gold_rest[pairing.in_gold]] = pred_earned[pred_rest[pairing.in_pred]] = 0.5
    return Credit(gold_earned), Credit(pred_earned)


def pair_off(
    gold: Spans, pred: Spans, min_overlap: float | None, halves: bool = False, turn: Ints | None = None
) -> OneToOne:
    """Predictions take their `turn`, or else those with a twin go first. With `halves`, only twins earn 1."""
    twin_golds, twin_preds = twins(gold, pred)
    twin = np.full(len(pred), NOBODY)
    twin[twin_preds] = twin_golds
    in_gold, in_pred = overlapping(gold, pred, min_overlap)
    alone = (np.bincount(in_gold).take(in_gold) == 1) & (np.bincount(in_pred).take(in_pred) == 1)
    blank = where((twin != NOBODY) & (pred.start == pred.end))  # twins with no width overlap nothing
    golds, preds = [in_gold[alone], twin.take(blank)], [in_pred[alone], blank]
    gained = np.zeros(len(pred))
    gained[preds[0]] = np.where(twin.take(preds[0]) == golds[0], 1, 0.5) if halves else 1
    gained[blank] = 1
    if not alone.all():
        if turn is None:  # by end, most predictions find a free gold span with no search
            turn = np.lexsort((pred.end, twin == NOBODY)).argsort()
        choices = _choices(gold, in_gold[~alone], in_pred[~alone], twin, turn)
        matching, tangled = Matching(choices), list(choices)
        if halves:
            gained[tangled] = [_join(matching, *pair) for pair in zip(tangled, twin[tangled].tolist(), strict=True)]
        else:
            gained[tangled] = list(map(matching.add, tangled))
        golds.append(np.array(list(matching.holder)))
        preds.append(np.array(list(matching.holder.values())))
    return OneToOne(np.concatenate(golds), np.concatenate(preds), gained)


def _choices(gold: Spans, in_gold: Ints, in_pred: Ints, twin: Ints, turn: Ints) -> dict[int, list[int]]:
    """Each prediction in turn with the gold spans that it overlaps: its twin, then the others by their ends."""
    preference = np.where(twin.take(in_pred) == in_gold, -1, gold.end.take(in_gold))
    order = np.lexsort((preference, turn.take(in_pred)))
    golds, preds = in_gold.take(order).tolist(), in_pred.take(order)
    firsts = where(changes(preds))
    bounds = pairwise([*firsts.tolist(), len(golds)])
    return {pred: golds[first:stop] for pred, (first, stop) in zip(preds[firsts].tolist(), bounds, strict=True)}


def _join(matching: Matching, pred: int, twin: int) -> float:
    """The credit that one more prediction adds under `partial`."""
    if twin == NOBODY:
        return 0.5 * matching.add(pred)
    return 1 if matching.claim(pred, twin) else 0.5
