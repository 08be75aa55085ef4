"""What the page says about the systems, as tables for the template to lay out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeAlias

from spaneval.explain.changes import Diff
from spaneval.explain.comparison import Comparison, Difference, System
from spaneval.explain.curve import Curve, has_scores
from spaneval.explain.errors import Errors
from spaneval.explain.result import Result
from spaneval.explain.units import sentence_name
from spaneval.model.counts import Counts
from spaneval.model.settings import MATCHES
from spaneval.render.document import Cell, Ratio, Table, shown
from spaneval.render.errors import FREQUENT, cut_short, kind_table, recall_table, worst_table
from spaneval.render.report.charts import heat_map
from spaneval.render.scores import label_table, paired_prediction, readings, slice_tables

_MOST_ROWS = 500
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

Filters: TypeAlias = dict[str, Cell]  # of the list of errors, named as in the page's address


class Explained(NamedTuple):
    """One system, and all that can be said about it."""

    system: System
    difference: Difference | None  # from the baseline
    errors: Errors | None  # None under --match coverage
    changes: Diff | None  # since the baseline
    curve: Curve | None  # where the predictions have scores


def explained(results: Sequence[Result], compared: Comparison) -> Iterator[Explained]:
    """The first result is the baseline."""
    settings = results[0].tally.settings
    errors = [None if settings.match == "coverage" else Errors(result) for result in results]
    baseline = errors[0] if settings.distinct == "none" else None
    for system, difference, result, own in zip(compared.systems, (None, *compared.pairs), results, errors, strict=True):
        changes = None if difference is None or baseline is None or own is None else Diff.between(baseline, own)
        yield Explained(system, difference, own, changes, Curve.of(result) if has_scores(result.tally) else None)


class Linked(NamedTuple):
    """A table whose rows open their errors."""

    title: str
    table: Table
    opens: Sequence[Filters] = ()  # for each row
    caption: str = ""


def system_section(one: Explained, listed: int) -> dict[str, Any]:
    system, difference, errors, changes, curve = one
    result = system.result
    others = result.tally.others
    matches = {mode: others[f"match {mode}"] for mode in MATCHES if f"match {mode}" in others}
    return {
        "name": system.name,
        "ci": system.ci,
        "difference": difference,
        "changes": changes.counts if changes else None,
        "result": result,
        "notes": errors.notes if errors is not None else result.notes,
        "readings": [readings(result)[0], paired_prediction(result)],
        "scores": list(_scores(system)),
        "modes": [
            _modes("Match modes", matches, _CREDIT),
            _modes("SemEval 2013", result.semeval or {}, _SEMEVAL_CREDIT),
        ],
        "recall": recall_table(result, errors.lengths if errors is not None else ()),
        "curve": curve,
        "errors": _errors(errors, listed) if errors is not None else None,
    }


def side_by_side(ranked: Sequence[Explained]) -> Iterator[Linked]:
    """F1 by label, and by each key of --by, with a column a system."""
    results = [one.system.result for one in ranked]

    def table(name: str, filter_name: str, by_system: Sequence[Mapping[str, Counts]]) -> Linked:
        in_gold = {value: counts for value, counts in by_system[0].items() if counts.gold}
        rows: list[list[Cell]] = [
            [value, counts.gold, *(Ratio(own.get(value, Counts()).f1) for own in by_system)]
            for value, counts in in_gold.items()
        ]
        whole = Table([name.capitalize(), "Gold", *(one.system.name for one in ranked)], rows)
        return _largest(f"F1 by {name}", whole, filter_name, in_gold)

    if len(results[0].labels) > 1:
        yield table("label", "label", [result.labels for result in results])
    for key in results[0].slices:
        yield table(key, f"by.{key}", [result.slices[key] for result in results])


def _scores(system: System) -> Iterator[Linked]:
    result = system.result
    table = label_table(result)
    labels = _largest("Labels", table, "label", result.labels) if table.rows else Linked("Scores", table)
    if result.positive is not None:
        labels = labels._replace(caption=f"{labels.caption} Only the errors in class {result.positive} are listed.")
    yield labels
    for (key, slices), table in zip(result.slices.items(), slice_tables(result), strict=True):
        intervals = (" to ".join(shown(Ratio(end)) for end in system.slice_cis[key][name] or ()) for name in slices)
        rows = [[*row, interval] for row, interval in zip(table.rows, intervals, strict=True)]
        yield _largest(f"By {key}", Table([key, *table.headings[1:], "95% interval of F1"], rows), f"by.{key}", slices)


def _largest(title: str, table: Table, filter_name: str, counts: Mapping[str, Counts]) -> Linked:
    """Of a table with a row for each of `counts`. Labels come in order of size, and slices keep their own order."""
    rows = dict(zip(counts, table.rows, strict=True))
    names = sorted(counts, key=lambda name: -counts[name].gold)[:_MOST_ROWS]
    if filter_name != "label":
        names = list(filter(set(names).__contains__, counts))
    caption = f"Listed: the {len(names):,} largest of {len(counts):,}." if len(names) < len(counts) else ""
    table = replace(table, rows=[rows[name] for name in names])
    return Linked(title, table, [{filter_name: name} for name in names], caption)


def _errors(errors: Errors, listed: int) -> dict[str, Any]:
    labels, unit = len(errors.labels), sentence_name(errors.result.tally)
    kinds, worst = kind_table(errors), worst_table(errors)
    gains = "The gain is the rise in F1 if these errors were all mended."
    right = f"No error in {errors.records['right']:,} of {errors.records['total']:,}."
    return {
        "total": errors.total,
        "kinds": Linked("Kinds of error", kinds, [{"kind": row[0]} for row in kinds.rows], gains),
        "worst": Linked(
            f"Worst {unit}s",
            replace(worst, headings=[unit.capitalize(), *worst.headings[1:]]),
            [{"record": row[0]} for row in worst.rows],
            right,
        ),
        "heat_map": heat_map(errors.matrix, labels) if labels > 1 else None,
        "frequent": errors.most_frequent(FREQUENT),
        "cut_short": cut_short(listed, errors.total) if listed < errors.total else "",
    }


def _modes(title: str, modes: Mapping[str, Counts], credit: Mapping[str, str]) -> Linked:
    rows: list[list[Cell]] = [
        [mode, credit[mode], *map(Ratio, (counts.precision, counts.recall, counts.f1))]
        for mode, counts in modes.items()
    ]
    return Linked(title, Table(("Mode", "Credit for", "Precision", "Recall", "F1"), rows))
