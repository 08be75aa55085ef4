"""A result record by record, and the intervals of its slices."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from spaneval.explain.ledger import ENOUGH_UNITS, Ledger
from spaneval.explain.resampling import bootstrap, interval
from spaneval.model.arrays import Array, changes, objects, offsets_of, where
from spaneval.model.block import RECORD_ID
from spaneval.scoring.by_record import slice_numbers
from spaneval.scoring.tally import Tally

Intervals = dict[str, dict[str, tuple[float, float] | None]]  # by key, and then by value


def records_of(tally: Tally) -> dict[str, Array]:
    ledger = Ledger([RECORD_ID]).filled(tally)
    counts, ids = ledger.rows.counts[:3], ledger.ids
    whole = counts.astype(np.int64)
    gold, tp, fp = whole if (whole == counts).all() else counts
    size = gold + tp + fp
    return {
        "id": np.arange(1, len(gold) + 1) if ids is None else objects(ids),
        "gold": gold,
        "pred": tp + fp,
        "tp": tp,
        "fp": fp,
        "fn": gold - tp,
        "f1": np.divide(2 * tp, size, out=np.ones(len(size)), where=size > 0),
    }


def slice_intervals(ledger: Ledger, resamples: int, seed: int) -> Intervals:
    """Each slice is resampled on its own: by documents if it has enough, else by records, if it has several."""
    rows = ledger.rows
    if not rows.values:
        return {}
    gold, tp, fp = rows.counts[:3]
    counts = np.array([2 * tp, gold + tp + fp], float)
    documents = ledger.document_starts.searchsorted(np.arange(len(gold)), "right")

    def intervals(key: str) -> Iterator[tuple[str, tuple[float, float] | None]]:
        numbers, names = slice_numbers(rows.values[key])
        order = numbers.argsort(kind="stable")
        for name, (first, stop) in zip(names, pairwise(offsets_of(np.bincount(numbers))), strict=True):
            units, starts = counts[:, order[first:stop]], where(changes(documents[order[first:stop]]))
            units = np.add.reduceat(units, starts, axis=1) if len(starts) >= ENOUGH_UNITS else units
            yield name, interval(bootstrap(units[None], resamples, seed)[:, 0]) if units.shape[1] > 1 else None

    return {key: dict(intervals(key)) for key in rows.values}
