"""The score report."""

from dataclasses import replace

from spaneval.core.block import SIDES
from spaneval.core.counts import Average, Counts, ratio
from spaneval.core.errors import counted
from spaneval.core.summary import WORD_SCORES, Summary
from spaneval.render.document import Cell, Document, Paragraph, Ratio, Table, shown
from spaneval.render.noting import note_paragraphs, signature_paragraph

_MOST_CONFUSED = 20  # classes; a wider matrix is for --json
_MATCHES = {
    "strict": "strict match",
    "partial": "half credit for an overlap",
    "overlap": "full credit for an overlap",
    "coverage": "counted in characters covered",
}


def score_report(summary: Summary) -> Document:
    return [
        list(readings(summary)),
        [headline(summary)],
        [label_table(summary)],
        *([table] for table in _more_tables(summary)),
        list(note_paragraphs(summary.notes)),
        [signature_paragraph(summary.signature)],
    ]


def readings(summary: Summary) -> list[Paragraph]:
    """How each side was read."""
    found = []
    for side, reading, scheme in zip(SIDES, summary.tally.readings, summary.schemes, strict=True):
        facts = [counted(reading.sentences, "record" if reading.tokens is None else "sentence")]
        if reading.tokens is not None:
            facts.append(counted(reading.tokens, "token"))
        if summary.task == "sets":
            facts = [counted(reading.sentences, "set")]
        elif summary.task == "labels" and reading.sentences == reading.tokens:
            facts = [counted(reading.sentences, "item")]
        if scheme:
            facts.append(f"{scheme.upper()} tags")
        text = f"{reading.name}: " * (reading.name != side) + ", ".join(facts)
        found.append(Paragraph(f"{text}\n{reading.description}", lead=side.title().ljust(len("Prediction"))))
    return found


def headline(summary: Summary) -> Paragraph:
    f1, precision, recall = (shown(Ratio(value)) for value in (summary.f1, summary.precision, summary.recall))
    settings = summary.tally.settings
    if summary.task == "labels":
        how = "all classes" if summary.positive is None else f"positive class {summary.positive}"
    elif summary.task == "sets":
        how = f"at {settings.k}" if settings.k else "all items"
    else:
        how = _MATCHES[settings.match]
    fbeta = "" if summary.fbeta is None else f"F{settings.beta:g} {shown(Ratio(summary.fbeta))}%   "
    scores = f"F1 {f1}%   precision {precision}%   recall {recall}%   {fbeta}"
    return Paragraph(f"{scores}({summary.task}, {how})", "strong")


def score_table(summary: Summary) -> Table:
    """The report's rows of scores in one table."""
    table, beta = label_table(summary), summary.tally.settings.beta
    more = [_row(f"SemEval {mode}", counts, beta) for mode, counts in (summary.semeval or {}).items()]
    for name, counts in by_vocabulary(summary).items():
        known = {"Recall": Ratio(counts.recall), "Gold": counts.gold, "TP": counts.tp, "FN": counts.fn}
        more.append([name, *map(known.get, table.headings[1:])])
    return replace(table, totals=[*table.totals, *more])


def label_table(summary: Summary) -> Table:
    """The first of its totals is the headline."""
    beta = summary.tally.settings.beta
    if summary.task == "words":
        rows = [(name, counts) for name in WORD_SCORES if (counts := summary.tally.others.get(name))]
        return Table(_headings("", beta), [], [_row(*row, beta) for row in [("words", summary.overall), *rows]])
    totals = [_row("overall", summary.overall, beta)]
    if summary.positive is not None:
        totals.append(_row("micro average", summary.micro, beta))
    if len(summary.labels) > 1:
        totals += _average("macro average", summary.macro), _average("weighted average", summary.weighted)
    return Table(_headings("Label", beta), [_row(*label, beta) for label in summary.labels.items()], totals)


def semeval_tables(summary: Summary) -> list[Table]:
    """One, if it was asked for."""
    beta = summary.tally.settings.beta
    rows = [_row(*mode, beta) for mode in (summary.semeval or {}).items()]
    return [Table(_headings("SemEval 2013", beta), rows)] if rows else []


def by_vocabulary(summary: Summary) -> dict[str, Counts]:
    return {"seen (IV)": summary.iv, "unseen (OOV)": summary.oov} if summary.iv and summary.oov else {}


def _more_tables(summary: Summary) -> list[Table | Paragraph]:
    found: list[Table | Paragraph] = []
    if summary.accuracy is not None and (tags := summary.tally.tags or summary.micro):
        share = f"{shown(Ratio(summary.accuracy))}% ({shown(tags.tp)} of {shown(tags.gold)})"
        found.append(Paragraph(f"{'Accuracy' if summary.task == 'labels' else 'Token accuracy'} {share}"))
    if summary.tn is not None:
        found.append(Paragraph(f"True negatives {shown(summary.tn)}"))
    if summary.confusion and len(summary.labels) <= _MOST_CONFUSED:
        rows_of_gold = summary.confusion.items()
        cells: list[list[Cell]] = [[gold, *(row.get(pred, 0) for pred in summary.labels)] for gold, row in rows_of_gold]
        found.append(Table(["Gold \\ predicted", *summary.labels], cells))
    found += semeval_tables(summary)
    if parts := by_vocabulary(summary):
        total = sum(counts.gold for counts in parts.values())
        rows = [
            (name, Ratio(one.recall), one.gold, one.tp, Ratio(ratio(one.gold, total))) for name, one in parts.items()
        ]
        found.append(Table(("Vocabulary", "Recall", "Gold", "TP", "Share"), rows))
    return found


def _headings(first: str, beta: float | None) -> list[str]:
    return [first, "Precision", "Recall", "F1", *([f"F{beta:g}"] if beta else []), "Gold", "Pred", "TP", "FP", "FN"]


def _row(name: str, counts: Counts, beta: float | None) -> list[Cell]:
    ratios = [counts.precision, counts.recall, counts.f1, *([counts.fbeta(beta)] if beta else [])]
    return [name, *map(Ratio, ratios), counts.gold, counts.pred, counts.tp, counts.fp, counts.fn]


def _average(name: str, average: Average) -> list[Cell]:
    return [name, *map(Ratio, average.to_dict().values()), None, None, None, None, None]
