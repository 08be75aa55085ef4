"""The curve report."""

from collections.abc import Callable

import numpy as np

from spaneval.analysis.curves import Curves
from spaneval.analysis.sweep import Point, Sweep, Wanted
from spaneval.render.document import Cell, Document, Paragraph, Ratio, Table, shown
from spaneval.render.noting import note_paragraphs, signature_paragraph
from spaneval.render.scores import readings

_SAMPLES = 10
_POINT = ("Threshold", "Precision", "Recall", "F1", "Gold", "Pred", "TP")


def curve_report(curves: Curves) -> Document:
    overall = curves.overall
    tables: list[Paragraph | Table] = [_sampled(overall), _best(curves)]
    if overall.beta:
        tables.append(_chosen(curves, f"Best F{overall.beta:g}", lambda sweep: sweep.best_fbeta))
    if _wanted(overall.wanted) and len(curves.labels) > 1:
        tables.append(_chosen(curves, _wanted(overall.wanted).capitalize(), lambda sweep: sweep.target))
    return [
        list(readings(curves.summary)),
        list(_headlines(curves)),
        *([table] for table in tables),
        list(note_paragraphs(curves.notes)),
        [signature_paragraph(curves.summary.signature)],
    ]


def curve_table(curves: Curves, form: str | None = None) -> Table:
    """Each label's best point and its target; or, for CSV, every point."""
    if form == "csv":
        return _points(curves)
    best = _best(curves)
    if not _wanted(curves.overall.wanted):
        return best
    targets = _chosen(curves, "", lambda sweep: sweep.target)
    shown_of_target = slice(1, 4)  # its threshold, precision and recall
    headings = [*best.headings, *(f"Target {name.lower()}" for name in targets.headings[shown_of_target])]
    pairs = zip([*best.rows, *best.totals], [*targets.rows, *targets.totals], strict=True)
    *rows, total = ([*row, *target[shown_of_target]] for row, target in pairs)
    return Table(headings, rows, [total])


def _best(curves: Curves) -> Table:
    """Each label's best point and average precision."""
    table = _chosen(curves, "Best F1", lambda sweep: sweep.best)
    *rows, total = (
        [*row, Ratio(sweep.average_precision)]
        for row, (_, sweep) in zip([*table.rows, *table.totals], _named(curves), strict=True)
    )
    return Table([*table.headings, "AP"], rows, [total])


def _points(curves: Curves) -> Table:
    """Every point of every curve. Here the threshold is a number, as CSV writes numbers in full."""
    beta, marked = curves.overall.beta, bool(_wanted(curves.overall.wanted))
    rows: list[list[Cell]] = []
    for name, sweep in _named(curves):
        target = sweep.target
        for point in sweep.points:
            mark = ["yes" if point == target else "no"] if marked else []
            rows.append([name, point.threshold, *_cells(point, beta)[1:], *mark])
    return Table(["Label", *_headings(beta), *["Target"] * marked], rows)


def subject(curves: Curves) -> str:
    """What was counted."""
    summary = curves.summary
    how = f"{summary.tally.settings.match} match" if summary.positive is None else f"positive class {summary.positive}"
    return f"{summary.task}, {how}"


def _headlines(curves: Curves) -> list[Paragraph]:
    found = [
        Paragraph(f"Average precision {shown(Ratio(curves.average_precision))}%   ({subject(curves)})", "strong"),
        Paragraph(f"Best F1 at {_described(curves.best)}"),
    ]
    if wanted := _wanted(curves.overall.wanted):
        reached = f"{wanted.capitalize()} at {_described(curves.target)}" if curves.target else None
        found.append(Paragraph(reached or f"No threshold gives {wanted}: {_limits(curves.overall)}"))
    return found


def _limits(sweep: Sweep) -> str:
    precision, recall = (shown(Ratio(values.max())) for values in (sweep.precisions, sweep.recalls))
    return f"precision reaches {precision}% at most, and recall {recall}%"


def _described(point: Point) -> str:
    f1, precision, recall = (shown(Ratio(value)) for value in (point.f1, point.precision, point.recall))
    return f"--threshold {point.threshold}: F1 {f1}%, precision {precision}%, recall {recall}%"


def _wanted(wanted: Wanted) -> str:
    return " and ".join(f"{name} ≥ {100 * value:g}%" for name, value in wanted._asdict().items() if value is not None)


def _sampled(sweep: Sweep) -> Table:
    """A few points, evenly spread over the thresholds."""
    size = len(sweep.thresholds)
    chosen = np.linspace(0, size - 1, min(size, _SAMPLES)).round().astype(int).tolist()
    return Table(_headings(sweep.beta), [_cells(sweep.point(index), sweep.beta) for index in chosen])


def _chosen(curves: Curves, title: str, choose: Callable[[Sweep], Point | None]) -> Table:
    def row(name: str, sweep: Sweep) -> list[Cell]:
        if point := choose(sweep):
            return [name, *_cells(point, sweep.beta)]
        return [name, "none", *(sweep.gold if heading == "Gold" else None for heading in headings[1:])]

    headings = _headings(curves.overall.beta)
    *rows, total = (row(*named) for named in _named(curves))
    return Table([title, *headings], rows, [total])


def _named(curves: Curves) -> list[tuple[str, Sweep]]:
    """A single label's curve is the overall one."""
    return [*(curves.labels.items() if len(curves.labels) > 1 else ()), ("overall", curves.overall)]


def _headings(beta: float | None) -> list[str]:
    return [*_POINT[:4], *([f"F{beta:g}"] if beta else []), *_POINT[4:]]


def _cells(point: Point, beta: float | None) -> list[Cell]:
    """The threshold is in full: a rounded one would keep other predictions."""
    ratios = [point.precision, point.recall, point.f1, *([point.fbeta(beta)] if beta else [])]
    return [str(point.threshold), *map(Ratio, ratios), point.gold, point.pred, point.tp]
