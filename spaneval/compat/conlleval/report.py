"""conlleval.pl's output, in its order of operations, so that every digit agrees."""

from collections.abc import Iterator

from spaneval.core.counts import Counts, ratio
from spaneval.core.summary import Summary
from spaneval.render.terminal import printable

NAMELESS = " "  # the script prints no label for a bare B or I; no real label is blank


def text_report(summary: Summary) -> str:
    overall, tags = summary.overall, summary.tally.tags or Counts()
    lines = [
        f"processed {tags.gold} tokens with {overall.gold} phrases; "
        f"found: {overall.pred} phrases; correct: {overall.tp}."
    ]
    if tags.gold:
        lines.append(f"accuracy: {100 * tags.tp / tags.gold:6.2f}%; {_text_scores(overall)}")
    for label, size, counts in _labels(summary):
        lines.append(f"{' ' * (17 - size)}{label}: {_text_scores(counts)}  {counts.pred}")
    return "\n".join(lines)


def latex_report(summary: Summary) -> str:
    rows = [f"{label}{' ' * (7 - size)} {_latex_scores(counts)}" for label, size, counts in _labels(summary)]
    head = r"        & Precision &  Recall  & F$_{\beta=1} \\\hline"
    return "\n".join([head, *rows]) + f"\\hline\nOverall {_latex_scores(summary.overall)}\\hline"


def _labels(summary: Summary) -> Iterator[tuple[str, int, Counts]]:
    """With each label's size in bytes, by which Perl pads."""
    for name, counts in summary.labels.items():
        label = printable(name)
        yield label, len(label.encode()), counts


def _percentages(counts: Counts) -> tuple[float, float, float]:
    precision, recall = ratio(100 * counts.tp, counts.pred), ratio(100 * counts.tp, counts.gold)
    return precision, recall, ratio(2 * precision * recall, precision + recall)


def _text_scores(counts: Counts) -> str:
    return "precision: {:6.2f}%; recall: {:6.2f}%; FB1: {:6.2f}".format(*_percentages(counts))


def _latex_scores(counts: Counts) -> str:
    return r"&  {:6.2f}\% & {:6.2f}\% & {:6.2f} \\".format(*_percentages(counts))
