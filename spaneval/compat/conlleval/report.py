"""conlleval.pl's output, in its order of operations, so that every digit agrees."""

from spaneval.explain.result import Result
from spaneval.model.counts import Counts, ratio
from spaneval.render.tables import latex_text
from spaneval.render.terminal import printable

NAMELESS = " "  # the script prints no label for a bare B or I; no real label is blank


def text_report(result: Result) -> str:
    overall, tags = result.overall, result.tally.tags or Counts()
    lines = [
        f"processed {tags.gold} tokens with {overall.gold} phrases; "
        f"found: {overall.pred} phrases; correct: {overall.tp}."
    ]
    if tags.gold:
        lines.append(f"accuracy: {100 * tags.tp / tags.gold:6.2f}%; {_text_scores(overall)}")
    for name, counts in result.labels.items():
        label = printable(name)
        lines.append(f"{_padding(label, 17)}{label}: {_text_scores(counts)}  {counts.pred}")
    return "\n".join(lines)


def latex_report(result: Result) -> str:
    labels = ((latex_text(printable(name)), counts) for name, counts in result.labels.items())
    rows = [f"{label}{_padding(label, 7)} {_latex_scores(counts)}" for label, counts in labels]
    head = r"        & Precision &  Recall  & F$_{\beta=1} \\\hline"
    return "\n".join([head, *rows]) + f"\\hline\nOverall {_latex_scores(result.overall)}\\hline"


def _padding(label: str, width: int) -> str:
    return " " * (width - len(label.encode()))  # Perl counts bytes


def _percentages(counts: Counts) -> tuple[float, float, float]:
    precision, recall = ratio(100 * counts.tp, counts.pred), ratio(100 * counts.tp, counts.gold)
    return precision, recall, ratio(2 * precision * recall, precision + recall)


def _text_scores(counts: Counts) -> str:
    return "precision: {:6.2f}%; recall: {:6.2f}%; FB1: {:6.2f}".format(*_percentages(counts))


def _latex_scores(counts: Counts) -> str:
    return r"&  {:6.2f}\% & {:6.2f}\% & {:6.2f} \\".format(*_percentages(counts))
