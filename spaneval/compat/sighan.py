"""The summary of the SIGHAN 2005 bakeoff's `score` script, in its order of operations."""

from spaneval.core.counts import Counts, ratio
from spaneval.core.summary import Summary


def sighan_report(summary: Summary) -> str:
    precision, recall = summary.precision, summary.recall
    values = {
        "TOTAL TRUE WORD COUNT": summary.overall.gold,
        "TOTAL TEST WORD COUNT": summary.overall.pred,
        "TOTAL TRUE WORDS RECALL": f"{recall:.3f}",
        "TOTAL TEST WORDS PRECISION": f"{precision:.3f}",
        "F MEASURE": f"{ratio(2 * precision * recall, precision + recall):.3f}",
        "OOV Rate": f"{summary.oov_rate or 0:.3f}",
        "OOV Recall Rate": _recall(summary.oov),
        "IV Recall Rate": _recall(summary.iv),
    }
    return "\n".join(f"=== {name}:\t{value}" for name, value in values.items())


def _recall(counts: Counts | None) -> str:
    return f"{1 - counts.fn / counts.gold:.3f}" if counts and counts.gold else "--"
