"""Overall counts under other ways of matching than the headline's."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from spaneval.align.axis import Pair
from spaneval.core.arrays import where
from spaneval.core.counts import Counts
from spaneval.core.settings import MATCHES, Settings
from spaneval.core.spans import Spans
from spaneval.match import match

# SemEval 2013's modes: how spans match, and whether labels count.
_SEMEVAL = {
    "strict": ("strict", True),
    "exact": ("strict", False),
    "partial": ("partial", False),
    "type": ("overlap", True),
}


def other_matches(
    pair: Pair, gold: Spans, pred: Spans, settings: Settings, every: bool
) -> Iterator[tuple[str, Counts]]:
    """SemEval's modes if they were asked for and, with `every`, each --match."""
    if settings.semeval:
        unlabeled = gold.unlabeled().sorted_distinct(), pred.unlabeled().sorted_distinct()
        for name, (mode, labelled) in _SEMEVAL.items():
            yield f"semeval {name}", _overall(*((gold, pred) if labelled else unlabeled), mode, settings)
    for mode in MATCHES if every else ():
        unmeasured = mode == "coverage" and not settings.needs_lengths
        sides = (_measured(gold, pair), _measured(pred, pair)) if unmeasured else (gold, pred)
        yield f"match {mode}", _overall(*sides, mode, settings)


def _measured(spans: Spans, pair: Pair) -> Spans:
    """The spans in counts of gold's characters, as --match coverage would have placed them."""
    start, shape = pair.measured(spans.start), None
    if spans.shape is not None:
        shape = spans.shape.copy()
        for span in where(shape.astype(bool)).tolist():
            if isinstance(shape[span], tuple):
                holes = pair.measured(np.array(shape[span]) + spans.start[span]) - start[span]
                shape[span] = tuple(map(tuple, holes.tolist()))
    return replace(spans, start=start, end=pair.measured(spans.end), shape=shape)


def _overall(gold: Spans, pred: Spans, mode: str, settings: Settings) -> Counts:
    gold_credit, pred_credit = match(gold, pred, mode, settings.min_overlap)
    return Counts.of(gold_credit.total_worth(), pred_credit.total_worth(), gold_credit.earned.sum())
