"""What the page says about each system, as tables for the template to lay out."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from spaneval.explain.comparison import Comparison, System
from spaneval.explain.curve import Curve
from spaneval.explain.errors import Errors
from spaneval.explain.grouping import KINDS
from spaneval.explain.result import Result
from spaneval.model.counts import Counts
from spaneval.model.settings import MATCHES
from spaneval.render.document import Cell, Ratio, Table
from spaneval.render.errors import FREQUENT, cut_short, recall_table
from spaneval.render.report.charts import curve_path, heat_map
from spaneval.render.scores import label_table, paired_prediction, readings

MOST_LABELS = 500  # rows of a table
_CREDIT = {
    "strict": "the same bounds",
    "partial": "those, or half for an overlap",
    "overlap": "any overlap",
    "coverage": "each character covered",
}
_SEMEVAL_CREDIT = {
    "strict": "bounds and label",
    "exact": "bounds alone",
    "partial": "bounds, or half for an overlap",
    "type": "an overlap, with the label",
}


class Scored(NamedTuple):
    errors: Errors | None  # None under --match coverage
    curve: Curve | None  # where the predictions have scores


def system_section(scored: Scored, system: System, listed: int) -> dict[str, Any]:
    errors, curve = scored
    result = system.result
    others = result.tally.others
    matches = {mode: others[f"match {mode}"] for mode in MATCHES if f"match {mode}" in others}
    return {
        "name": system.name,
        "ci": system.ci,
        "result": result,
        "readings": [readings(result)[0], paired_prediction(result)],
        "scores": _scores(result),
        "matches": _modes(matches, _CREDIT),
        "semeval": _modes(result.semeval or {}, _SEMEVAL_CREDIT),
        "recall": recall_table(result, errors.lengths if errors is not None else ()),
        "curve": curve,
        "curve_path": curve_path(curve.overall) if curve else None,
        "errors": _errors(errors, listed) if errors is not None else None,
    }


def _errors(errors: Errors, listed: int) -> dict[str, Any]:
    labels = len(errors.labels)
    return {
        "total": errors.total,
        "kinds": [(kind, KINDS[kind], count) for kind, count in errors.kinds.items() if count],
        "heat_map": heat_map(errors.matrix, labels) if labels > 1 else None,
        "frequent": errors.most_frequent(FREQUENT),
        "cut_short": cut_short(listed, errors.total) if listed < errors.total else "",
    }


def labels_by_system(compared: Comparison) -> Table:
    """Each label's F1, with a column a system."""
    results = [system.result for system in compared.systems]
    in_gold = {name: counts.gold for name, counts in results[0].labels.items() if counts.gold}
    rows: list[list[Cell]] = [
        [name, in_gold[name], *(Ratio(result.labels.get(name, Counts()).f1) for result in results)]
        for name in _commonest(in_gold)
    ]
    return Table(["Label", "Gold", *(system.name for system in compared.systems)], rows)


def _commonest(counts: Mapping[str, float]) -> list[str]:
    return sorted(counts, key=lambda name: -counts[name])[:MOST_LABELS]


def _scores(result: Result) -> Table:
    table = label_table(result)
    if not table.rows:
        return table
    by_name = dict(zip(result.labels, table.rows, strict=True))
    commonest = _commonest({name: counts.gold for name, counts in result.labels.items()})
    return replace(table, rows=[by_name[name] for name in commonest])


def _modes(modes: Mapping[str, Counts], credit: Mapping[str, str]) -> Table:
    rows: list[list[Cell]] = [
        [mode, credit[mode], *map(Ratio, (counts.precision, counts.recall, counts.f1))]
        for mode, counts in modes.items()
    ]
    return Table(("Mode", "Credit for", "Precision", "Recall", "F1"), rows)
