"""Overall counts under other ways of matching than the headline's."""

from collections.abc import Iterator

from spaneval.align.axis import Pair
from spaneval.core.counts import Counts
from spaneval.core.settings import MATCHES, Settings
from spaneval.core.spans import Spans
from spaneval.count.lengths import measured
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
        ours, theirs = (measured(spans, pair).sorted_distinct() if unmeasured else spans for spans in (gold, pred))
        yield f"match {mode}", _overall(ours, theirs, mode, settings)


def _overall(gold: Spans, pred: Spans, mode: str, settings: Settings) -> Counts:
    gold_credit, pred_credit = match(gold, pred, mode, settings.min_overlap)
    return Counts.of(gold_credit.total_worth(), pred_credit.total_worth(), gold_credit.earned.sum())
