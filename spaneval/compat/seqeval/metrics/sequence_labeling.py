"""`seqeval.metrics.sequence_labeling`

`y_true` and `y_pred` are lists of sentences of tags. The other arguments mean the same in every function:

average        "micro", "macro", "weighted", or None for an array with a value for each label, in alphabetical order
mode           "strict" drops the spans that break `scheme`, on both sides; without `scheme`, gold's is detected
suffix         tags are written PER-B
sample_weight  what the spans of each sentence count for
zero_division  a ratio with nothing to divide by is 0 or 1; "warn" is 0 with a warning
"""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import chain
from operator import eq
from typing import Any

from spaneval.compat.seqeval.counting import count
from spaneval.compat.seqeval.ratios import ALL_RATIOS, Scores, ZeroDivision, scores
from spaneval.compat.seqeval.report import report_rows, report_text
from spaneval.compat.seqeval.tags import spans_in
from spaneval.model.block import SIDES
from spaneval.model.counts import ratio
from spaneval.model.schemes import OUTSIDE
from spaneval.read.objects.sequences import as_sentences, sentence_offsets
from spaneval.read.objects.tag_lists import check_lengths


def precision_score(
    y_true: Any,
    y_pred: Any,
    *,
    average: str | None = "micro",
    suffix: bool = False,
    mode: str | None = None,
    sample_weight: Any = None,
    zero_division: ZeroDivision = "warn",
    scheme: Any = None,
) -> Any:
    """The share of predicted spans that are right."""
    counts = count(y_true, y_pred, mode, scheme, suffix, sample_weight)
    return scores(counts, average, zero_division, ("precision",)).precision


def recall_score(
    y_true: Any,
    y_pred: Any,
    *,
    average: str | None = "micro",
    suffix: bool = False,
    mode: str | None = None,
    sample_weight: Any = None,
    zero_division: ZeroDivision = "warn",
    scheme: Any = None,
) -> Any:
    """The share of gold's spans that were found."""
    counts = count(y_true, y_pred, mode, scheme, suffix, sample_weight)
    return scores(counts, average, zero_division, ("recall",)).recall


def f1_score(
    y_true: Any,
    y_pred: Any,
    *,
    average: str | None = "micro",
    suffix: bool = False,
    mode: str | None = None,
    sample_weight: Any = None,
    zero_division: ZeroDivision = "warn",
    scheme: Any = None,
) -> Any:
    """The harmonic mean of precision and recall."""
    counts = count(y_true, y_pred, mode, scheme, suffix, sample_weight)
    return scores(counts, average, zero_division, ("f-score",)).fscore


def precision_recall_fscore_support(
    y_true: Any,
    y_pred: Any,
    *,
    average: str | None = None,
    warn_for: Collection[str] = ALL_RATIOS,
    beta: float = 1.0,
    sample_weight: Any = None,
    zero_division: ZeroDivision = "warn",
    suffix: bool = False,
) -> Scores:
    """Precision, recall, F-beta and the number of gold spans. `warn_for` names the ratios that may warn."""
    return scores(count(y_true, y_pred, None, None, suffix, sample_weight), average, zero_division, warn_for, beta)


def classification_report(
    y_true: Any,
    y_pred: Any,
    digits: int = 2,
    suffix: bool = False,
    output_dict: bool = False,
    mode: str | None = None,
    sample_weight: Any = None,
    zero_division: ZeroDivision = "warn",
    scheme: Any = None,
) -> Any:
    """Each label's scores and their averages, as text or, with `output_dict`, as a dict of plain numbers."""
    labels, averages = report_rows(count(y_true, y_pred, mode, scheme, suffix, sample_weight), zero_division)
    return labels | averages if output_dict else report_text(labels, averages, digits)


def get_entities(seq: Any, suffix: bool = False) -> list[tuple[str, int, int]]:
    """Each span's label, first position and last. Over several sentences, each break takes up a position."""
    spans = spans_in(as_sentences(seq, "tags", "tag")[0], None, suffix)
    return [(label, start + breaks, end + breaks - 1) for breaks, label, start, end in spans]


def accuracy_score(y_true: Any, y_pred: Any) -> float:
    """The share of tokens whose two values are equal. They need not be tags."""
    gold, pred, size = _end_to_end(y_true, y_pred)
    return ratio(sum(map(eq, gold, pred)), size)


def performance_measure(y_true: Any, y_pred: Any) -> dict[str, int]:
    """Counts of tokens, not spans. A wrong tag is FN if O was predicted, else FP; a right O is TN."""
    gold, pred, _ = _end_to_end(y_true, y_pred)
    measure = dict.fromkeys(("TP", "FP", "FN", "TN"), 0)
    for (wanted, given), times in Counter(zip(gold, pred, strict=True)).items():
        measure[("T" if given == wanted else "F") + ("N" if given == OUTSIDE else "P")] += times
    return measure


def _end_to_end(y_true: Any, y_pred: Any) -> tuple[Iterator[Any], Iterator[Any], int]:
    gold, pred = (as_sentences(value, side, "tag")[0] for value, side in zip((y_true, y_pred), SIDES, strict=True))
    offsets = sentence_offsets(gold)
    check_lengths(offsets, sentence_offsets(pred))
    return chain.from_iterable(gold), chain.from_iterable(pred), int(offsets[-1])
