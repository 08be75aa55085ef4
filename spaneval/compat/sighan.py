"""The summary of the SIGHAN 2005 bakeoff's `score` script, in its order of operations."""

from spaneval.explain.result import Result
from spaneval.model.counts import Counts, ratio


def sighan_report(result: Result) -> str:
    precision, recall = result.precision, result.recall
    values = {
        "TOTAL TRUE WORD COUNT": result.overall.gold,
        "TOTAL TEST WORD COUNT": result.overall.pred,
        "TOTAL TRUE WORDS RECALL": f"{recall:.3f}",
        "TOTAL TEST WORDS PRECISION": f"{precision:.3f}",
        "F MEASURE": f"{ratio(2 * precision * recall, precision + recall):.3f}",
        "OOV Rate": f"{result.oov_rate or 0:.3f}",
        "OOV Recall Rate": _recall(result.oov),
        "IV Recall Rate": _recall(result.iv),
    }
    return "\n".join(f"=== {name}:\t{value}" for name, value in values.items())


def _recall(counts: Counts | None) -> str:
    return f"{1 - counts.fn / counts.gold:.3f}" if counts and counts.gold else "--"
