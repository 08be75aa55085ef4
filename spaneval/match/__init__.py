"""Which spans earn credit. Both sides' spans lie on one axis, in order, each once."""

from spaneval.core.matched import Credit
from spaneval.core.spans import Spans
from spaneval.match.strict import match_strictly


def match(gold: Spans, pred: Spans, mode: str, min_overlap: float | None) -> tuple[Credit, Credit]:
    """Gold's credit and the prediction's."""
    return match_strictly(gold, pred)
