"""seqeval's arguments to counts by label. Its sides always pair by position, so they need no aligner."""

import warnings
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from spaneval.compat.seqeval.tags import check_tags, detect_scheme, prefixes, scheme_name, sound_spans, table_of
from spaneval.model.arrays import Array
from spaneval.model.block import GOLD, SIDES
from spaneval.model.errors import InputError, counted, quoted
from spaneval.read.objects.sequences import as_array, as_sentences
from spaneval.read.objects.tag_lists import tag_sources
from spaneval.scoring.match.strict import match_strictly
from spaneval.scoring.matched import Side
from spaneval.scoring.scorer import NO_COUNTS, counted_by_label


class LabelCounts(NamedTuple):
    """An entry for each label, in alphabetical order."""

    names: tuple[str, ...] = ()
    gold: tuple[float, ...] = ()
    pred: tuple[float, ...] = ()
    tp: tuple[float, ...] = ()


def count(y_true: Any, y_pred: Any, mode: str | None, scheme: Any, suffix: bool, sample_weight: Any) -> LabelCounts:
    if mode not in (None, "default", "strict"):
        raise InputError(f"mode is None or 'strict', not {quoted(mode)}")
    strict, weights = mode == "strict", None
    if sample_weight is not None:
        y_true, _ = as_sentences(y_true, SIDES[GOLD], "tag")
        weights = np.repeat(_checked_weights(sample_weight, len(y_true)), list(map(len, y_true)))
    gold, pred = tag_sources(y_true, y_pred, None)
    name = None if scheme is None else scheme_name(scheme)
    if strict and name is None:
        name = detect_scheme(prefixes(gold, suffix) or prefixes(pred, suffix))
    check_tags([gold, pred], name, suffix)
    table = table_of(gold, name, suffix)
    labels, counts, weighted = table.labels.names, NO_COUNTS, NO_COUNTS
    dropped_in_gold = dropped_in_pred = 0
    for gold_block, pred_block in zip(gold.blocks, pred.blocks, strict=True):
        (in_gold, gold_faults), (in_pred, pred_faults) = (
            sound_spans(gold_block, table, name),
            sound_spans(pred_block, table, name),
        )
        dropped_in_gold, dropped_in_pred = dropped_in_gold + gold_faults, dropped_in_pred + pred_faults
        gold_credit, pred_credit = match_strictly(in_gold, in_pred)
        sides = Side(gold_block, gold.names, in_gold, gold_credit), Side(pred_block, pred.names, in_pred, pred_credit)
        counts = counted_by_label(*sides, len(labels), counts)
        if weights is not None:  # each span counts as the weight of its first position
            ours, theirs = (side.weighed(weights[side.spans.start]) for side in sides)
            weighted = counted_by_label(ours, theirs, len(labels), weighted)
            weights = weights[gold_block.size :]
    if name:
        _account_for_dropped(dropped_in_gold, dropped_in_pred, name, strict)
    if weights is not None:  # a label whose spans all weigh 0 still has its row
        rows = zip(labels, *weighted.astype(weights.dtype).tolist(), strict=True)
        return LabelCounts(*zip(*sorted(compress(rows, map(any, counts.T))), strict=True))
    rows = zip(labels, *counts.tolist(), strict=True)
    return LabelCounts(*zip(*sorted(row for row in rows if row[1] or row[2]), strict=True))


def _account_for_dropped(in_gold: int, in_pred: int, scheme: str, strict: bool) -> None:
    if not strict and (in_gold or in_pred):
        raise InputError(
            f"{counted(in_gold + in_pred, 'span')} broke {scheme}, and a scheme without a mode does not say what "
            "to do about it. To drop such spans, add mode='strict'; to score them, as seqeval does, leave out scheme"
        )
    if in_gold:
        warnings.warn(f"Strict mode dropped {counted(in_gold, 'span')} of gold that broke {scheme}.", stacklevel=4)


def _checked_weights(sample_weight: Any, sentences: int) -> Array:
    weights = as_array(sample_weight)
    if weights.shape != (sentences,) or weights.dtype.kind not in "biuf":
        raise InputError(
            f"sample_weight needs a number for each of {counted(sentences, 'sentence')}, not {quoted(sample_weight)}"
        )
    if not np.isfinite(weights).all() or (weights < 0).any():
        raise InputError("sample_weight must be finite and not below 0")
    return weights.astype(float if weights.dtype.kind == "f" else np.int64)
