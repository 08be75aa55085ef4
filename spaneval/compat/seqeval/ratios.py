"""Ratios and averages by seqeval's conventions, and in its order of operations, so that every digit agrees."""

import math
import sys
import warnings
from collections.abc import Collection, Sequence
from operator import add
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from spaneval.compat.seqeval.counting import LabelCounts
from spaneval.model.arrays import Array
from spaneval.model.counts import ratio
from spaneval.model.errors import InputError, quoted

ZeroDivision: TypeAlias = Literal["warn"] | float
AVERAGES = ("micro", "macro", "weighted")
ALL_RATIOS = ("precision", "recall", "f-score")


class Scores(NamedTuple):
    """Numbers, or with `average=None` arrays with one for each label."""

    precision: Any
    recall: Any
    fscore: Any
    support: Any


def scores(
    counts: LabelCounts,
    average: str | None,
    zero_division: ZeroDivision,
    warn_for: Collection[str] = ALL_RATIOS,
    beta: float = 1.0,
) -> Scores:
    _check(average, zero_division, beta)
    _, gold, pred, tp = counts
    if average == "micro":
        gold, pred, tp = (sum(gold),), (sum(pred),), (sum(tp),)
    if zero_division == "warn" and not (all(gold) and all(pred)):
        _warn_of_zeros(gold, pred, warn_for)
    undefined, support = float(zero_division == 1), sum(gold)
    rows = [_ratios(*row, beta, undefined) for row in zip(gold, pred, tp, strict=True)]
    if average == "micro":
        precision, recall, fscore = map(np.float64, rows[0])
        return Scores(precision, recall, fscore, support)
    precisions, recalls, fscores = np.array(rows).reshape(-1, 3).T
    if average is None:
        return Scores(precisions, recalls, fscores, np.array(gold, None if gold else int))
    if average == "weighted" and not support:
        unless_predicted = 0.0 if any(pred) else undefined
        return Scores(unless_predicted, undefined, unless_predicted, support)
    weights = np.array(gold) if average == "weighted" else np.ones(len(gold))
    return Scores(_mean(precisions, weights), _mean(recalls, weights), _mean(fscores, weights), support)


def _ratios(gold: float, pred: float, tp: float, beta: float, undefined: float) -> tuple[float, float, float]:
    precision, recall = tp / pred if pred else undefined, tp / gold if gold else undefined
    if math.isinf(beta):
        return precision, recall, recall
    return precision, recall, ratio((1 + beta**2) * precision * recall, beta**2 * precision + recall)


def _check(average: str | None, zero_division: ZeroDivision, beta: float) -> None:
    if average is not None and average not in AVERAGES:
        raise InputError(f"average is None, 'micro', 'macro' or 'weighted', not {quoted(average)}")
    if zero_division not in ("warn", 0, 1):
        raise InputError(f"zero_division is 'warn', 0 or 1, not {quoted(zero_division)}")
    if not beta >= 0:
        raise InputError(f"beta must be 0 or more, not {beta}")


def _mean(values: Array, weights: Array) -> Any:
    return (values * weights).sum() / weights.sum() if len(values) else np.float64("nan")


def _warn_of_zeros(gold: Sequence[float], pred: Sequence[float], warn_for: Collection[str]) -> None:
    # People silence these by scikit-learn's class, or by their words. Whoever names that class has imported it.
    category = getattr(sys.modules.get("sklearn.exceptions"), "UndefinedMetricWarning", UserWarning)
    verb = "and F-score are" if "f-score" in warn_for else "is"
    cases = (
        ("precision" in warn_for, f"Precision {verb}", "predicted", pred),
        ("recall" in warn_for, f"Recall {verb}", "true", gold),
        (tuple(warn_for) == ("f-score",), "F-score is", "true nor predicted", list(map(add, gold, pred))),
    )
    for wanted, subject, lacking, totals in cases:
        if wanted and not all(totals):
            message = (
                f"{subject} ill-defined and being set to 0.0 {'due to' if len(totals) == 1 else 'in labels with'} "
                f"no {lacking} samples. Use `zero_division` parameter to control this behavior."
            )
            warnings.warn(message, category, stacklevel=4)
