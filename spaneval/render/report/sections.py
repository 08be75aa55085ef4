"""What the page says about each system, as tables for the template to lay out."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from spaneval.analysis.curves import Curves
from spaneval.analysis.errors import Diagnosis
from spaneval.analysis.grouping import KINDS
from spaneval.analysis.significance import Significance, System
from spaneval.core.counts import Counts
from spaneval.core.settings import MATCHES
from spaneval.core.summary import Summary
from spaneval.render.document import Cell, Ratio, Table
from spaneval.render.errors import FREQUENT, cut_short, recall_table
from spaneval.render.report.charts import curve_path, heat_map
from spaneval.render.scores import label_table, readings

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
    diagnosis: Diagnosis | None  # None under --match coverage
    curves: Curves | None  # where the predictions have scores


def system_section(scored: Scored, system: System, listed: int) -> dict[str, Any]:
    diagnosis, curves = scored
    summary = system.summary
    others = summary.tally.others
    matches = {mode: others[f"match {mode}"] for mode in MATCHES if f"match {mode}" in others}
    return {
        "name": system.name,
        "ci": system.ci,
        "summary": summary,
        "readings": readings(summary),
        "scores": _scores(summary),
        "matches": _modes(matches, _CREDIT),
        "semeval": _modes(summary.semeval or {}, _SEMEVAL_CREDIT),
        "recall": recall_table(summary, diagnosis.lengths if diagnosis else ()),
        "curve": curves,
        "curve_path": curve_path(curves.overall) if curves else None,
        "errors": _errors(diagnosis, listed) if diagnosis else None,
    }


def _errors(diagnosis: Diagnosis, listed: int) -> dict[str, Any]:
    labels = len(diagnosis.names)
    return {
        "total": diagnosis.total,
        "kinds": [(kind, KINDS[kind], count) for kind, count in diagnosis.kinds.items() if count],
        "heat_map": heat_map(diagnosis.confusion, labels) if labels > 1 else None,
        "frequent": diagnosis.frequent(FREQUENT),
        "cut_short": cut_short(listed, diagnosis.total) if listed < diagnosis.total else "",
    }


def labels_by_system(compared: Significance) -> Table:
    """Each label's F1, with a column a system."""
    summaries = [system.summary for system in compared.systems]
    in_gold = {name: counts.gold for name, counts in summaries[0].labels.items() if counts.gold}
    rows: list[list[Cell]] = [
        [name, in_gold[name], *(Ratio(summary.labels.get(name, Counts()).f1) for summary in summaries)]
        for name in _commonest(in_gold)
    ]
    return Table(["Label", "Gold", *(system.name for system in compared.systems)], rows)


def _commonest(counts: Mapping[str, float]) -> list[str]:
    return sorted(counts, key=lambda name: -counts[name])[:MOST_LABELS]


def _scores(summary: Summary) -> Table:
    table = label_table(summary)
    if not table.rows:
        return table
    by_name = dict(zip(summary.labels, table.rows, strict=True))
    commonest = _commonest({name: counts.gold for name, counts in summary.labels.items()})
    return replace(table, rows=[by_name[name] for name in commonest])


def _modes(modes: Mapping[str, Counts], credit: Mapping[str, str]) -> Table:
    rows: list[list[Cell]] = [
        [mode, credit[mode], *map(Ratio, (counts.precision, counts.recall, counts.f1))]
        for mode, counts in modes.items()
    ]
    return Table(("Mode", "Credit for", "Precision", "Recall", "F1"), rows)
