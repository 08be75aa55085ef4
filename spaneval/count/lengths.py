"""Spans in the units that --match coverage and --min-overlap count: gold's characters, as written."""

from dataclasses import replace

import numpy as np

from spaneval.align.axis import Pair
from spaneval.core.arrays import Ints, ranges, where
from spaneval.core.spans import Spans


def settle_ruler(pair: Pair, gold: Spans, kept: Ints | None) -> None:
    """Stop the pair measuring what --skip drops, and what a prediction adds inside a gold span."""
    more = []
    if kept is not None:
        skipped = np.delete(np.arange(pair.gold.block.size), kept)
        more.append(ranges(*pair.gold.extents(skipped, skipped + 1)))
    if pair.gold.warp is not None:
        own, axis = pair.gold.warp
        added = where(own.starts == own.ends)
        starts, ends = axis.starts[added], axis.ends[added]
        inside = np.sort(gold.start).searchsorted(starts) > np.sort(gold.end).searchsorted(starts, "right")
        more.append(ranges(starts[inside], ends[inside]))
    if more:
        pair.unmeasured = np.unique(np.concatenate([pair.unmeasured, *more]))


def measured(spans: Spans, pair: Pair) -> Spans:
    if not len(pair.unmeasured):
        return spans
    start, shape = pair.measured(spans.start), None
    if spans.shape is not None:
        shape = spans.shape.copy()
        for span in where(shape.astype(bool)).tolist():
            if isinstance(shape[span], tuple):
                holes = pair.measured(np.array(shape[span]) + spans.start[span]) - start[span]
                shape[span] = tuple((first, stop) for first, stop in holes.tolist() if first < stop) or None
    return replace(spans, start=start, end=pair.measured(spans.end), shape=shape, flat=False)
