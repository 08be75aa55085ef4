"""What a result keeps of its input, for errors, resampling and curves."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from spaneval.core.arrays import Array, Bools, Ints
from spaneval.core.block import Block
from spaneval.core.spans import Spans


class Credit(NamedTuple):
    """What each span of one side earned. Both sides' `earned` have the same sum for each label."""

    earned: Array  # from 0 to the span's worth; booleans where it is all or nothing
    worth: Array | None = None  # what each span counts for, if not 1: characters, or an item's weight

    def total_worth(self) -> float:
        return len(self.earned) if self.worth is None else float(self.worth.sum())


class Side(NamedTuple):
    block: Block
    names: list[str]  # what the block's tags stand for
    spans: Spans  # on the shared axis, in order, each once
    credit: Credit


class Matched(NamedTuple):
    """One stretch of the input with both sides' spans matched. No span crosses into another stretch."""

    gold: Side
    pred: Side
    labels: list[str]  # what the spans' labels stand for
    sentences: Ints  # where gold's sentences start on the axis; spans before the first go on the last stretch's
    seen: Bools | None  # with a vocabulary, which gold spans are in it


@dataclass(frozen=True, slots=True)
class Trail:
    """Stretches in order. Adding two trails copies neither, so summing many results stays linear."""

    parts: tuple[Matched | Trail, ...] = ()

    def __add__(self, other: Trail) -> Trail:
        return Trail((self, other))

    def __iter__(self) -> Iterator[Matched]:
        pending: list[Matched | Trail] = [self]
        while pending:
            part = pending.pop()
            if isinstance(part, Trail):
                pending += reversed(part.parts)
            else:
                yield part

    def __reduce__(self) -> tuple[Any, ...]:
        return Trail, (tuple(self),)  # flat, as pickle recurses
