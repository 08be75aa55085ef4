"""`seqeval.metrics.v1`: the functions of `sequence_labeling`, always in strict mode."""

from collections.abc import Collection
from typing import Any

from spaneval.compat.seqeval.counting import count
from spaneval.compat.seqeval.metrics import sequence_labeling
from spaneval.compat.seqeval.ratios import ALL_RATIOS, Scores, ZeroDivision, scores


def precision_recall_fscore_support(
    y_true: Any,
    y_pred: Any,
    *,
    average: str | None = None,
    warn_for: Collection[str] = ALL_RATIOS,
    beta: float = 1.0,
    sample_weight: Any = None,
    zero_division: ZeroDivision = "warn",
    scheme: Any = None,
    suffix: bool = False,
) -> Scores:
    counts = count(y_true, y_pred, "strict", scheme, suffix, sample_weight)
    return scores(counts, average, zero_division, warn_for, beta)


def classification_report(y_true: Any, y_pred: Any, **options: Any) -> Any:
    return sequence_labeling.classification_report(y_true, y_pred, mode="strict", **options)


def unique_labels(y_true: Any, y_pred: Any, scheme: Any, suffix: bool = False) -> list[str]:
    """The labels that `average=None` gives values for."""
    return list(count(y_true, y_pred, "strict", scheme, suffix, None).names)
