"""The score report."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from spaneval.explain.result import WORD_SCORES, Result
from spaneval.model.block import PRED, SIDES
from spaneval.model.counts import Average, Counts, ratio
from spaneval.model.errors import counted, quoted
from spaneval.model.remarks import LACKED
from spaneval.render.document import Cell, Document, Paragraph, Ratio, Table, shown
from spaneval.render.notes import note_paragraphs, signature_paragraph

if TYPE_CHECKING:
    from spaneval.explain.slices import Intervals

INTERVAL = ("F1 low", "F1 high")
_MOST_CONFUSED = 20  # classes; a wider matrix is for --json
_PAIRINGS = {
    "order": "in order",
    "id": "by id",
    "text": "by text",
    "row": "within the one file",
    "several": "in several ways",
}
_MATCHES = {
    "strict": "strict match",
    "partial": "half credit for an overlap",
    "overlap": "full credit for an overlap",
    "coverage": "counted in characters covered",
}


def score_report(result: Result, intervals: "Intervals | None" = None) -> Document:
    return [
        [*inputs(result)],
        [headline(result)],
        [label_table(result)],
        *([table] for table in (*_more_tables(result), *slice_tables(result, intervals))),
        list(note_paragraphs(result.notes)),
        [signature_paragraph(result.signature)],
    ]


def inputs(result: Result) -> list[Paragraph]:
    """How each side was read, and how they were paired."""
    return [*readings(result), Paragraph(_pairing(result), lead="Pairing".ljust(len("Prediction")))]


def paired_prediction(result: Result) -> Paragraph:
    """For one of several systems, each of which pairs with gold in its own way."""
    reading = readings(result)[PRED]
    return replace(reading, text=f"{reading.text.rstrip()}\npaired {_pairing(result)}")


def _pairing(result: Result) -> str:
    found = result.pairing
    text = _PAIRINGS[found["by"]]
    if found["fields"]:
        text += ": " + " with ".join(map(quoted, dict.fromkeys(found["fields"])))
    if found["searched"]:
        text += f"; {counted(found['searched'], 'string')} placed by search in the text"
    return text


def readings(result: Result) -> list[Paragraph]:
    """How each side was read."""
    found = []
    for side, reading, scheme, lacked in zip(SIDES, result.tally.readings, result.schemes, LACKED, strict=True):
        facts = [counted(reading.sentences, "record" if reading.tokens is None else "sentence")]
        if reading.tokens is not None:
            facts.append(counted(reading.tokens, "token"))
        if result.task == "sets":
            facts = [counted(reading.sentences, "set")]
        elif result.task == "labels" and reading.sentences == reading.tokens:
            facts = [counted(reading.sentences, "item")]
        if lacked in result.tally.remarks:
            facts[0] += f" (it lacks {result.tally.remarks[lacked].times:,} of them)"
        if scheme:
            facts.append(f"{scheme.upper()} tags")
        text = f"{reading.name}: " * (reading.name != side) + ", ".join(facts)
        proven = result.pairing["offsets"].get(side)
        description = reading.description + (f"\nthe stated strings show that offsets count {proven}" if proven else "")
        found.append(Paragraph(f"{text}\n{description}", lead=side.title().ljust(len("Prediction"))))
    return found


def headline(result: Result) -> Paragraph:
    f1, precision, recall = (shown(Ratio(value)) for value in (result.f1, result.precision, result.recall))
    fbeta = "" if result.fbeta is None else f"F{result.tally.settings.beta:g} {shown(Ratio(result.fbeta))}%   "
    return Paragraph(f"F1 {f1}%   precision {precision}%   recall {recall}%   {fbeta}({counted_as(result)})", "strong")


def counted_as(result: Result) -> str:
    """What the headline counts, and what earns credit."""
    settings = result.tally.settings
    if result.task == "labels":
        how = "all classes" if result.positive is None else f"positive class {result.positive}"
    elif result.task == "sets":
        how = f"at {settings.k}" if settings.k else "all items"
    else:
        how = _MATCHES[settings.match] + ", labels ignored" * settings.unlabeled
    return f"{settings.headline if result.task == 'words' else result.task}, {how}"


def score_table(result: Result) -> Table:
    """The report's rows of scores in one table."""
    table, beta = label_table(result), result.tally.settings.beta
    more = [_row(f"SemEval {mode}", counts, beta) for mode, counts in (result.semeval or {}).items()]
    for name, counts in by_vocabulary(result).items():
        known = {"Recall": Ratio(counts.recall), "Gold": counts.gold, "TP": counts.tp, "FN": counts.fn}
        more.append([name, *map(known.get, table.headings[1:])])
    more += (_row(f"{key}: {name}", one, beta) for key, own in result.slices.items() for name, one in own.items())
    return replace(table, totals=[*table.totals, *more])


def label_table(result: Result) -> Table:
    """The first of its totals is the headline."""
    beta = result.tally.settings.beta
    if result.task == "words":
        chosen, scores = result.tally.settings.headline, result.tally.others
        totals = [_row(name, scores[name], beta) for name in dict.fromkeys((chosen, *WORD_SCORES)) if name in scores]
        if chosen != "tagged":
            return Table(_headings("", beta), [], totals)
        totals.insert(1, _average("macro average", result.macro))
        return Table(_headings("Tag", beta), [_row(*label, beta) for label in result.labels.items()], totals)
    totals = [_row("overall", result.overall, beta)]
    if result.positive is not None:
        totals.append(_row("micro average", result.micro, beta))
    if len(result.labels) > 1:
        totals += _average("macro average", result.macro), _average("weighted average", result.weighted)
    return Table(_headings("Label", beta), [_row(*label, beta) for label in result.labels.items()], totals)


def slice_tables(result: Result, intervals: "Intervals | None" = None) -> Iterator[Table]:
    beta = result.tally.settings.beta
    for key, slices in result.slices.items():
        rows = [[*_row(name, one, beta), one.records] for name, one in slices.items()]
        for name, row in zip(slices, rows, strict=True) if intervals else ():
            row += interval_cells(intervals[key][name] if intervals else None)
        yield Table([*_headings(f"By {key}", beta), "Records", *(INTERVAL if intervals else ())], rows)


def interval_cells(ci: tuple[float, float] | None) -> list[Cell]:
    return [None, None] if ci is None else list(map(Ratio, ci))


def semeval_tables(result: Result) -> list[Table]:
    """One, if it was asked for."""
    beta = result.tally.settings.beta
    rows = [_row(*mode, beta) for mode in (result.semeval or {}).items()]
    return [Table(_headings("SemEval 2013", beta), rows)] if rows else []


def by_vocabulary(result: Result) -> dict[str, Counts]:
    return {"seen (IV)": result.iv, "unseen (OOV)": result.oov} if result.iv and result.oov else {}


def _more_tables(result: Result) -> list[Table | Paragraph]:
    found: list[Table | Paragraph] = []
    if result.accuracy is not None and (tags := result.tally.tags or result.micro):
        share = f"{shown(Ratio(result.accuracy))}% ({shown(tags.tp)} of {shown(tags.gold)})"
        found.append(Paragraph(f"{'Accuracy' if result.task == 'labels' else 'Token accuracy'} {share}"))
    if result.tn is not None:
        found.append(Paragraph(f"True negatives {shown(result.tn)}"))
    if result.confusion and len(result.labels) <= _MOST_CONFUSED:
        rows_of_gold = result.confusion.items()
        cells: list[list[Cell]] = [[gold, *(row.get(pred, 0) for pred in result.labels)] for gold, row in rows_of_gold]
        found.append(Table(["Gold \\ predicted", *result.labels], cells))
    found += semeval_tables(result)
    if parts := by_vocabulary(result):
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
