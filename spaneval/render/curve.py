"""The curve report."""

from collections.abc import Callable

import numpy as np

from spaneval.explain.curve import Curve
from spaneval.explain.sweep import Point, Sweep, Wanted
from spaneval.render.document import Cell, Document, Paragraph, Ratio, Table, shown
from spaneval.render.notes import note_paragraphs, signature_paragraph
from spaneval.render.scores import counted_as, inputs

_SAMPLES = 10
_POINT = ("Threshold", "Precision", "Recall", "F1", "Gold", "Pred", "TP")


def curve_report(curve: Curve) -> Document:
    overall = curve.overall
    tables: list[Paragraph | Table] = [_sampled(overall), _best(curve)]
    if overall.beta:
        tables.append(_chosen(curve, f"Best F{overall.beta:g}", lambda sweep: sweep.best_fbeta))
    if _wanted(overall.wanted) and len(curve.labels) > 1:
        tables.append(_chosen(curve, _wanted(overall.wanted).capitalize(), lambda sweep: sweep.target))
    return [
        list(inputs(curve.result)),
        list(_headlines(curve)),
        *([table] for table in tables),
        list(note_paragraphs(curve.notes)),
        [signature_paragraph(curve.result.signature)],
    ]


def curve_table(curve: Curve, form: str | None = None) -> Table:
    """Each label's best point and its target; or, for CSV, every point."""
    if form == "csv":
        return _points(curve)
    best = _best(curve)
    if not _wanted(curve.overall.wanted):
        return best
    targets = _chosen(curve, "", lambda sweep: sweep.target)
    shown_of_target = slice(1, 4)  # its threshold, precision and recall
    headings = [*best.headings, *(f"Target {name.lower()}" for name in targets.headings[shown_of_target])]
    pairs = zip([*best.rows, *best.totals], [*targets.rows, *targets.totals], strict=True)
    *rows, total = ([*row, *target[shown_of_target]] for row, target in pairs)
    return Table(headings, rows, [total])


def _best(curve: Curve) -> Table:
    """Each label's best point and average precision."""
    table = _chosen(curve, "Best F1", lambda sweep: sweep.best)
    *rows, total = (
        [*row, Ratio(sweep.average_precision)]
        for row, (_, sweep) in zip([*table.rows, *table.totals], _named(curve), strict=True)
    )
    return Table([*table.headings, "AP"], rows, [total])


def _points(curve: Curve) -> Table:
    """Every point of every curve. Here the threshold is a number, as CSV writes numbers in full."""
    beta, marked = curve.overall.beta, bool(_wanted(curve.overall.wanted))
    rows: list[list[Cell]] = []
    for name, sweep in _named(curve):
        target = sweep.target
        for point in sweep.points:
            mark = ["yes" if point == target else "no"] if marked else []
            rows.append([name, point.threshold, *_scores(point, beta), *mark])
    return Table(["Label", *_headings(beta), *["Target"] * marked], rows)


def _headlines(curve: Curve) -> list[Paragraph]:
    found = [
        Paragraph(
            f"Average precision {shown(Ratio(curve.average_precision))}%   ({counted_as(curve.result)})", "strong"
        ),
        Paragraph(f"Best F1 at {_described(curve.best, curve.overall)}"),
    ]
    if wanted := _wanted(curve.overall.wanted):
        reached = f"{wanted.capitalize()} at {_described(curve.target, curve.overall)}" if curve.target else None
        found.append(Paragraph(reached or f"No threshold gives {wanted}: {_limits(curve.overall)}"))
    return found


def _limits(sweep: Sweep) -> str:
    precision, recall = (shown(Ratio(values.max())) for values in (sweep.precisions, sweep.recalls))
    return f"precision reaches {precision}% at most, and recall {recall}%"


def _described(point: Point, sweep: Sweep) -> str:
    f1, precision, recall = (shown(Ratio(value)) for value in (point.f1, point.precision, point.recall))
    return f"--threshold {sweep.short_threshold(point.threshold)}: F1 {f1}%, precision {precision}%, recall {recall}%"


def _wanted(wanted: Wanted) -> str:
    return " and ".join(f"{name} ≥ {100 * value:g}%" for name, value in wanted._asdict().items() if value is not None)


def _sampled(sweep: Sweep) -> Table:
    """A few points, evenly spread over the thresholds."""
    size = len(sweep.thresholds)
    chosen = np.linspace(0, size - 1, min(size, _SAMPLES)).round().astype(int).tolist()
    return Table(_headings(sweep.beta), [_cells(sweep.point(index), sweep) for index in chosen])


def _chosen(curve: Curve, title: str, choose: Callable[[Sweep], Point | None]) -> Table:
    def row(name: str, sweep: Sweep) -> list[Cell]:
        if point := choose(sweep):
            return [name, *_cells(point, sweep)]
        return [name, "none", *(sweep.gold if heading == "Gold" else None for heading in headings[1:])]

    headings = _headings(curve.overall.beta)
    *rows, total = (row(*named) for named in _named(curve))
    return Table([title, *headings], rows, [total])


def _named(curve: Curve) -> list[tuple[str, Sweep]]:
    """A single label's curve is the overall one."""
    return [*(curve.labels.items() if len(curve.labels) > 1 else ()), ("overall", curve.overall)]


def _headings(beta: float | None) -> list[str]:
    return [*_POINT[:4], *([f"F{beta:g}"] if beta else []), *_POINT[4:]]


def _cells(point: Point, sweep: Sweep) -> list[Cell]:
    return [sweep.short_threshold(point.threshold), *_scores(point, sweep.beta)]


def _scores(point: Point, beta: float | None) -> list[Cell]:
    ratios = [point.precision, point.recall, point.f1, *([point.fbeta(beta)] if beta else [])]
    return [*map(Ratio, ratios), point.gold, point.pred, point.tp]
