"""Strict matching: the same bounds, the same label and, if discontinuous, the same fragments."""

import numpy as np

from spaneval.model.arrays import EMPTY, Bools, Ints, candidates_in, where
from spaneval.model.spans import Spans
from spaneval.scoring.matched import Credit


def twins(gold: Spans, pred: Spans) -> tuple[Ints, Ints]:
    """The indices, in gold and in the prediction, of the spans that both have."""
    has_twin, partner = _partners(gold, pred)
    return where(has_twin), partner


def match_strictly(gold: Spans, pred: Spans) -> tuple[Credit, Credit]:
    gold_hit, partner = _partners(gold, pred)
    pred_hit = np.zeros(len(pred.start), bool)
    pred_hit[partner] = True
    return Credit(gold_hit), Credit(pred_hit)


def _partners(gold: Spans, pred: Spans) -> tuple[Bools, Ints]:
    """Which gold spans the prediction has too, and its index for each of those."""
    if gold.flat and pred.flat:
        gold_keys, pred_keys = gold.start, pred.start  # a start names a span
    else:
        gold_keys, pred_keys = np.split(Spans.join([gold, pred]).ranks(), [len(gold)])
    if not len(pred_keys):
        return np.zeros(len(gold_keys), bool), EMPTY
    if gold_keys is pred_keys and gold.end is pred.end:  # decoded once for both
        same = gold.label == pred.label
        return same, where(same)
    partner = candidates_in(pred_keys, gold_keys)
    same = (pred_keys[partner] == gold_keys) & (pred.end[partner] == gold.end) & (pred.label[partner] == gold.label)
    return same, partner[where(same)]
