"""The comparison report, and the score report with an interval."""

from collections.abc import Iterator
from dataclasses import replace
from functools import reduce
from pathlib import PurePath

from spaneval.explain.comparison import ALPHA, Comparison, Difference, System
from spaneval.model.block import GOLD, PRED
from spaneval.model.errors import counted, told_apart
from spaneval.render.document import Cell, Document, Paragraph, Ratio, Table, shown
from spaneval.render.notes import note_paragraphs, signature_paragraph
from spaneval.render.scores import (
    INTERVAL,
    by_vocabulary,
    headline,
    interval_cells,
    paired_prediction,
    readings,
    score_report,
    score_table,
)


def comparison_report(compared: Comparison) -> Document:
    inputs = [readings(compared.systems[0].result)[GOLD], *map(_reading, compared.systems)]
    compared = with_short_names(compared)
    pairs = _pairs_tables(compared)
    more: Document = [[table] for table in (*pairs[:1], *_more_tables(compared), *pairs[1:], *_slice_tables(compared))]
    return [
        list(inputs),
        [*verdicts(compared)],
        [_systems_table(compared), *_spread(compared)],
        *more,
        [method(compared)],
        [*(note for system in compared.systems for note in _named_notes(system)), *note_paragraphs(compared.notes)],
        [signature_paragraph(compared.signature)],
    ]


def comparison_table(compared: Comparison, form: str | None) -> Table:
    """The report's tables side by side, with a row for each system. CSV is for programs, and keeps whole paths."""
    compared = compared if form == "csv" else with_short_names(compared)
    table = reduce(_beside, _more_tables(compared), _systems_table(compared))
    for key, own in compared.systems[0].result.slices.items():
        rows = [[one.name, *(_slice_f1(one, key, name) for name in own)] for one in compared.systems]
        table = _beside(table, Table(["System", *(f"F1, {key}: {name}" for name in own)], rows))
    for pairs in _pairs_tables(compared):
        table = _beside(table, replace(pairs, rows=[[None] * len(pairs.headings), *pairs.rows]))
    return table


def with_short_names(compared: Comparison) -> Comparison:
    """Systems that go by their paths lose the folders that they all share. A path that repeats is numbered."""
    if any(system.name != system.result.tally.readings[PRED].name for system in compared.systems):
        return compared
    paths = [PurePath(system.name) for system in compared.systems]
    shared = next((folder for folder in paths[0].parents if all(folder in path.parents for path in paths)), None)
    names = told_apart([str(path.relative_to(shared) if shared else path) for path in paths])
    return replace(
        compared,
        systems=tuple(replace(system, name=name) for system, name in zip(compared.systems, names, strict=True)),
        pairs=tuple(replace(pair, a=names[0], b=name) for pair, name in zip(compared.pairs, names[1:], strict=True)),
    )


def verdicts(compared: Comparison) -> list[Paragraph]:
    """What each test found, in plain words; or, for one system, its interval."""
    if not compared.pairs:
        return [Paragraph(f"F1 {shown(Ratio(compared.mean))}%, {_interval(compared.systems[0].ci)}", "strong")]
    return [Paragraph(_verdict(pair, adjusted=len(compared.pairs) > 1), "strong") for pair in compared.pairs]


def winner(compared: Comparison) -> str:
    """Which of several systems has the highest F1."""
    highest = max(system.overall.f1 for system in compared.systems)
    *others, last = (system.name for system in compared.systems if system.overall.f1 == highest)
    subject = f"{', '.join(others)} and {last} share" if others else f"{last} has"
    return f"{subject} the highest F1, {shown(Ratio(highest))}."


def method(compared: Comparison) -> Paragraph:
    text = f"Intervals are 95% percentile intervals from {_draws(compared)}."
    if compared.pairs:
        adjusted = ", after Holm's adjustment" * (len(compared.pairs) > 1)
        text += f" The test is a two-sided paired randomisation test; significant means p ≤ {ALPHA}{adjusted}."
    return Paragraph(text, "faint")


def interval_report(compared: Comparison) -> Document:
    """The first system's score report, with the interval under the headline."""
    system = compared.systems[0]
    *sections, _ = score_report(system.result, system.slice_cis)
    line = Paragraph(f"F1's {_interval(system.ci)}, from {_draws(compared)}")
    lines = [line, *([Paragraph(f"OOV recall's {_interval(system.oov_ci)}")] if system.oov_ci else [])]
    top = headline(system.result)
    sections = [[*section, *lines] if top in section else section for section in sections]
    return [*sections, [*note_paragraphs(compared.notes)], [signature_paragraph(compared.signature)]]


def interval_table(compared: Comparison) -> Table:
    """The first system's score table, with the interval in the headline's row."""
    system = compared.systems[0]
    table = score_table(system.result)
    top, *averages = table.totals
    blank = [None] * len(INTERVAL)
    of_slices = [system.slice_cis[key][name] for key, own in system.result.slices.items() for name in own]
    intervals = [system.ci, *[None] * (len(averages) - len(of_slices)), *of_slices]
    totals = [[*row, *interval_cells(ci)] for row, ci in zip((top, *averages), intervals, strict=True)]
    return Table([*table.headings, *INTERVAL], [[*row, *blank] for row in table.rows], totals)


def _shown_p(p: float) -> str:
    """Four places, or as many as it takes not to show 0."""
    return f"{p:.{4 if p >= 0.00005 else 6}f}"


def _verdict(pair: Difference, adjusted: bool) -> str:
    p = f"{'adjusted ' * adjusted}p = {_shown_p(pair.p_adjusted)}"
    evidence = f"F1 {100 * pair.delta:+.2f} points, {p}"
    if pair.significant:
        return f"{pair.b} is significantly {'better' if pair.delta > 0 else 'worse'} than {pair.a} ({evidence})."
    return f"{pair.b} is not significantly different from {pair.a} ({evidence})."


def _systems_table(compared: Comparison) -> Table:
    beta = compared.systems[0].result.tally.settings.beta

    def row(system: System) -> list[Cell]:
        counts = system.overall
        ratios = [counts.precision, counts.recall, counts.f1, *system.ci, *([counts.fbeta(beta)] if beta else [])]
        return [system.name, *map(Ratio, ratios)]

    headings = ["System", "Precision", "Recall", "F1", *INTERVAL, *([f"F{beta:g}"] if beta else [])]
    return Table(headings, list(map(row, compared.systems)))


def _more_tables(compared: Comparison) -> Iterator[Table]:
    """What --semeval and --vocab add."""
    for scores in (_semeval_f1, _vocabulary_recall):
        if headings := scores(compared.systems[0]):
            rows: list[list[Cell]] = [[one.name, *scores(one).values()] for one in compared.systems]
            yield Table(["System", *headings], rows)


def _slice_tables(compared: Comparison) -> Iterator[Table]:
    """Each system's F1, with its interval."""
    for key, own in compared.systems[0].result.slices.items():
        headings = [heading for one in compared.systems for heading in (one.name, "low", "high")]
        rows = [
            [
                name,
                counts.records,
                *(
                    cell
                    for one in compared.systems
                    for cell in (_slice_f1(one, key, name), *interval_cells(one.slice_cis[key].get(name)))
                ),
            ]
            for name, counts in own.items()
        ]
        yield Table([f"F1 by {key}", "Records", *headings], rows)


def _slice_f1(system: System, key: str, name: str) -> Cell:
    counts = system.result.slices[key].get(name)
    return None if counts is None else Ratio(counts.f1)


def _semeval_f1(system: System) -> dict[str, Ratio]:
    return {f"SemEval {mode} F1": Ratio(counts.f1) for mode, counts in (system.result.semeval or {}).items()}


def _vocabulary_recall(system: System) -> dict[str, Ratio]:
    recalls = {f"Recall, {name}": Ratio(counts.recall) for name, counts in by_vocabulary(system.result).items()}
    return recalls | dict(zip(("OOV low", "OOV high"), map(Ratio, system.oov_ci or ()), strict=False))


def _beside(left: Table, right: Table) -> Table:
    rows = [[*one, *other[1:]] for one, other in zip(left.rows, right.rows, strict=True)]
    return Table([*left.headings, *right.headings[1:]], rows)


def _pairs_tables(compared: Comparison) -> list[Table]:
    """Of F1, and then of recall on unseen items."""

    def row(name: str, pair: Difference) -> list[Cell]:
        return [name, *map(Ratio, (pair.delta, *pair.ci)), _shown_p(pair.p), _shown_p(pair.p_adjusted)]

    tables = (
        Table(
            ("Against the first", "Difference", "Diff. low", "Diff. high", "p", "Holm p"),
            [row(pair.b, pair) for pair in compared.pairs],
        ),
        Table(
            ("Against the first", "OOV diff.", "OOV diff. low", "OOV diff. high", "OOV p", "OOV Holm p"),
            [row(pair.b, pair.oov) for pair in compared.pairs if pair.oov],
        ),
    )
    return [table for table in tables if table.rows]


def _spread(compared: Comparison) -> list[Paragraph]:
    if compared.sd is None:
        return []
    mean, sd = shown(Ratio(compared.mean)), shown(Ratio(compared.sd))
    return [Paragraph(f"Over these {len(compared.systems)}, F1 has mean {mean} and standard deviation {sd}.")]


def _interval(ci: tuple[float, float]) -> str:
    return f"95% interval is {shown(Ratio(ci[0]))}% to {shown(Ratio(ci[1]))}%"


def _draws(compared: Comparison) -> str:
    return f"{counted(compared.resamples, 'resample')} of {counted(compared.units, compared.unit)}"


def _reading(system: System) -> Paragraph:
    paragraph = paired_prediction(system.result)
    named = paragraph.text.startswith(f"{system.name}: ")
    return paragraph if named else replace(paragraph, text=f"{system.name}: {paragraph.text}")


def _named_notes(system: System) -> list[Paragraph]:
    return [replace(note, text=f"{system.name}: {note.text}") for note in note_paragraphs(system.result.notes)]
