"""Sets from memory. Each distinct item is a position, and a side has a span on each item that it holds."""

from collections.abc import Sequence, Set
from typing import Any

import numpy as np

from spaneval.model.block import GOLD, IN_MEMORY, PRED, SIDES, Block, Source
from spaneval.model.errors import InputError
from spaneval.model.spans import Spans
from spaneval.model.text import Text
from spaneval.read.objects.numbering import number_items
from spaneval.read.objects.sequences import as_sequence


def set_sources(gold: Any, pred: Any, k: int | None) -> tuple[Source, Source]:
    if k is not None and isinstance(pred, Set):
        raise InputError("k takes the first items of a ranked list, and a set has no order; pass a list", SIDES[1])
    sides = [_items(gold, SIDES[0]), _items(pred, SIDES[1])[:k]]
    try:
        numbers, items = number_items(sides, sum(map(len, sides)))
    except TypeError as error:
        raise InputError(
            f"items must be hashable ({error}). For several queries, score each and add the results with sum()"
        ) from None
    text = Text.of([shown if (shown := str(item)).strip() else repr(shown) for item in items])

    def source(side: int, positions: Any) -> Source:
        origin, start = IN_MEMORY[side], positions.astype(np.intp)
        spans = Spans(start, start + 1, np.zeros_like(start))
        return Source(
            origin, "spans", iter([Block(origin, len(items), np.zeros(1, np.intp), text, spans=spans)]), ["item"]
        )

    return source(GOLD, numbers[: len(sides[0])]), source(PRED, numbers[len(sides[0]) :])


def _items(value: Any, side: str) -> Sequence[Any]:
    return list(value) if isinstance(value, Set) else as_sequence(value, side, "a set or list of items")
