"""The comparison report, and the score report with an interval."""

from collections.abc import Sequence
from dataclasses import replace

from spaneval.analysis.significance import ALPHA, Difference, Significance, System
from spaneval.core.block import GOLD, PRED
from spaneval.core.errors import counted
from spaneval.render.document import Cell, Document, Paragraph, Ratio, Table, shown
from spaneval.render.noting import note_paragraphs
from spaneval.render.scores import headline, readings, score_report, score_table

_INTERVAL = ("F1 low", "F1 high")


def comparison_report(compared: Significance) -> Document:
    systems = compared.systems
    return [
        [readings(systems[0].summary)[GOLD], *(_reading(system) for system in systems)],
        [*verdicts(compared)],
        [_systems_table(compared), *_spread(compared)],
        [_pairs_table(compared)] if compared.pairs else [],
        [method(compared)],
        [*(note for system in systems for note in _named_notes(system)), *note_paragraphs(compared.notes)],
        [_signature(compared)],
    ]


def comparison_table(compared: Significance) -> Table:
    """Both tables of the report in one, with a row for each system."""
    systems, pairs = _systems_table(compared), _pairs_table(compared)
    if not compared.pairs:
        return systems
    tests = [[None] * len(pairs.headings), *pairs.rows]
    rows = [[*system, *test[1:]] for system, test in zip(systems.rows, tests, strict=True)]
    return Table([*systems.headings, *pairs.headings[1:]], rows)


def verdicts(compared: Significance) -> list[Paragraph]:
    """What each test found, in plain words; or, for one system, its interval."""
    if not compared.pairs:
        return [Paragraph(f"F1 {shown(Ratio(compared.mean))}%, {_interval(compared.systems[0].ci)}", "strong")]
    return [Paragraph(_verdict(pair, adjusted=len(compared.pairs) > 1), "strong") for pair in compared.pairs]


def method(compared: Significance) -> Paragraph:
    text = f"Intervals are 95% percentile intervals from {_draws(compared)}."
    if compared.pairs:
        adjusted = ", after Holm's adjustment" * (len(compared.pairs) > 1)
        text += f" The test is a two-sided paired randomisation test; significant means p ≤ {ALPHA}{adjusted}."
    return Paragraph(text, "faint")


def interval_report(compared: Significance) -> Document:
    """The first system's score report, with the interval under the headline."""
    system = compared.systems[0]
    *sections, _ = score_report(system.summary)
    line = Paragraph(f"F1's {_interval(system.ci)}, from {_draws(compared)}")
    top = headline(system.summary)
    sections = [[*section, line] if top in section else section for section in sections]
    return [*sections, [*note_paragraphs(compared.notes)], [_signature(compared)]]


def interval_table(compared: Significance) -> Table:
    """The first system's score table, with the interval in the headline's row."""
    system = compared.systems[0]
    table = score_table(system.summary)
    positive = system.summary.positive
    top = table.totals[0] if positive is None else next((row for row in table.rows if row[0] == positive), None)

    def widened(rows: Sequence[Sequence[Cell]]) -> list[list[Cell]]:
        return [[*row, *(map(Ratio, system.ci) if row is top else (None, None))] for row in rows]

    return Table([*table.headings, *_INTERVAL], widened(table.rows), widened(table.totals))


def shown_p(p: float) -> str:
    """Four places, or as many as it takes not to show 0."""
    return f"{p:.{4 if p >= 0.00005 else 6}f}"


def _verdict(pair: Difference, adjusted: bool) -> str:
    p = f"{'adjusted ' * adjusted}p = {shown_p(pair.p_adjusted)}"
    evidence = f"F1 {100 * pair.delta:+.2f} points, {p}"
    if pair.significant:
        return f"{pair.b} is significantly {'better' if pair.delta > 0 else 'worse'} than {pair.a} ({evidence})."
    return f"{pair.b} is not significantly different from {pair.a} ({evidence})."


def _systems_table(compared: Significance) -> Table:
    beta = compared.systems[0].summary.tally.settings.beta

    def row(system: System) -> list[Cell]:
        counts = system.overall
        ratios = [counts.precision, counts.recall, counts.f1, *system.ci, *([counts.fbeta(beta)] if beta else [])]
        return [system.name, *map(Ratio, ratios)]

    headings = ["System", "Precision", "Recall", "F1", *_INTERVAL, *([f"F{beta:g}"] if beta else [])]
    return Table(headings, list(map(row, compared.systems)))


def _pairs_table(compared: Significance) -> Table:
    return Table(
        ("Against the first", "Difference", "Diff. low", "Diff. high", "p", "Holm p"),
        [
            [pair.b, *map(Ratio, (pair.delta, *pair.ci)), shown_p(pair.p), shown_p(pair.p_adjusted)]
            for pair in compared.pairs
        ],
    )


def _spread(compared: Significance) -> list[Paragraph]:
    if compared.sd is None:
        return []
    mean, sd = shown(Ratio(compared.mean)), shown(Ratio(compared.sd))
    return [Paragraph(f"Over these {len(compared.systems)}, F1 has mean {mean} and standard deviation {sd}.")]


def _interval(ci: tuple[float, float]) -> str:
    return f"95% interval is {shown(Ratio(ci[0]))}% to {shown(Ratio(ci[1]))}%"


def _draws(compared: Significance) -> str:
    return f"{counted(compared.resamples, 'resample')} of {counted(compared.units, compared.unit)}"


def _reading(system: System) -> Paragraph:
    paragraph = readings(system.summary)[PRED]
    named = paragraph.text.startswith(f"{system.name}: ")
    return paragraph if named else replace(paragraph, text=f"{system.name}: {paragraph.text}")


def _named_notes(system: System) -> list[Paragraph]:
    return [replace(note, text=f"{system.name}: {note.text}") for note in note_paragraphs(system.summary.notes)]


def _signature(compared: Significance) -> Paragraph:
    return Paragraph(compared.signature, "faint", "Signature")
