"""What the page's scripts work on, as compact JSON. A string that repeats, such as a sentence, is held once."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any, TypeAlias

import numpy as np

from spaneval.explain.errors import Errors
from spaneval.explain.ledger import Ledger
from spaneval.explain.listing import Context, Error, Span
from spaneval.explain.sweep import Sweep
from spaneval.explain.units import sentence_name
from spaneval.model.counts import plain
from spaneval.render.errors import named
from spaneval.render.report.sections import Explained
from spaneval.scoring.by_record import slice_numbers

_SPREAD_POINTS = 2000  # of a curve, beside those that could be chosen

_Numbers: TypeAlias = defaultdict[str | None, int]  # each string's index in `strings`


def page_data(ranked: Sequence[Explained], listed: int) -> dict[str, Any]:
    numbers: _Numbers = defaultdict(count().__next__)
    result = ranked[0].system.result
    systems = [
        {
            "name": system.name,
            "isBaseline": difference is None,
            **_errors(errors, listed, numbers),
            "changes": changes.error_numbers() if changes else {},
            "curves": [_curve(sweep) for sweep in (curve.overall, *curve.labels.values())] if curve else [],
        }
        for system, difference, errors, changes, curve in ranked
    ]
    return {"task": result.task, "unit": sentence_name(result.tally), "systems": systems, "strings": list(numbers)}


def _errors(errors: Errors | None, listed: int, numbers: _Numbers) -> dict[str, Any]:
    """An error is `[kind, record, gold, pred]`. `ids` and each of `slices` have an entry for each error.

    A side is null or `[context, file, line, spans]`. A span is `[text, label, start, end, score?]`, with its place in
    the context in code points.
    """
    if errors is None:
        return {"errors": [], "unparsed": [], "ids": None, "slices": {}}
    result, found = errors.result, list(errors.first(listed))
    are_classes = result.task == "labels"

    def span(one: Span, mark: tuple[int, int]) -> list[float]:
        text = one.label if are_classes and one.text is None else named(one)
        score = () if one.score is None else (round(one.score, 4),)
        return [numbers[text], numbers[one.label], *mark, *score]

    def side(spans: Sequence[Span], context: Context | None) -> list[Any] | None:
        if not spans:
            return None
        text, marks = context or (None, [(one.start, one.start) for one in spans])
        return [numbers[text], numbers[spans[0].file], spans[0].line, list(map(span, spans, marks))]

    def row(error: Error) -> list[Any]:
        return [numbers[error.kind], error.sentence, *map(side, (error.gold, error.pred), error.contexts)]

    records = [max(error.sentence - 1, 0) for error in found]
    values = Ledger(result.slices).filled(result.tally).rows.values if result.slices else {}
    slices = {key: slice_numbers(values[key][records]) for key in result.slices}
    return {
        "errors": list(map(row, found)),
        "unparsed": [at for at, error in enumerate(found) if error.unparsed],
        "ids": errors.ids and [numbers[None if error.id is None else str(error.id)] for error in found],
        "slices": {key: [numbers[names[one]] for one in own.tolist()] for key, (own, names) in slices.items()},
    }


def _curve(sweep: Sweep) -> dict[str, Any]:
    """A long curve keeps evenly spread points, and every point that a wanted precision or recall could choose."""
    size = len(sweep.thresholds)
    kept = np.union1d(np.linspace(0, size - 1, min(size, _SPREAD_POINTS)).round().astype(int), sweep.frontier())
    pred, tp = (list(map(plain, column.take(kept).tolist())) for column in (sweep.pred, sweep.tp))
    return {
        "gold": sweep.gold,
        "averagePrecision": sweep.average_precision,
        "thresholds": sweep.short_thresholds(kept).tolist(),
        "pred": pred,
        "tp": tp,
    }
