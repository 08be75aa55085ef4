"""What a result keeps of its input, for errors, resampling and curves."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeAlias

from spaneval.model.arrays import EMPTY, Array, Bools, Ints
from spaneval.model.block import Block
from spaneval.model.spans import Spans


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
    skipped: Ints = EMPTY  # the positions that --skip dropped

    def weighed(self, worth: Array) -> Side:
        """With each span counting for its `worth`."""
        return self._replace(credit=Credit(self.credit.earned * worth, worth))

    def without(self, skipped: Ints) -> Side:
        """A skipped token is in no span's text or length."""
        text = None if self.block.text is None else self.block.text.blanked(skipped)
        return self._replace(block=replace(self.block, text=text), skipped=skipped)


class Matched(NamedTuple):
    """One stretch of the input with both sides' spans matched. No span crosses into another stretch."""

    gold: Side
    pred: Side
    labels: list[str]  # what the spans' labels stand for
    sentences: Ints  # where gold's sentences start on the axis; spans before the first go on the last stretch's
    seen: Bools | None  # with a vocabulary, which gold spans are in it
    unmeasured: Ints | None  # see `Pair`; None where both sides have the same positions
    task: str
    counted: Bools | None  # with a positive class, which label is that; the headline counts no other
    size: int = 0  # of the axis, where that counts gold's characters

    def side(self, side: int) -> Side:
        return self.pred if side else self.gold

    def compacted(self) -> Matched:
        """The same in less memory, to keep."""
        gold, pred = self.gold.block, self.pred.block
        kept = gold.compacted()
        if pred.text is gold.text:
            pred = replace(replace(pred, text=None).compacted(), text=kept.text)
        else:
            pred = pred.compacted(like=kept.text)
        return self._replace(gold=self.gold._replace(block=kept), pred=self.pred._replace(block=pred))


Watch: TypeAlias = Callable[[Matched], None]
Keep: TypeAlias = bool | Watch  # whether a tally keeps its stretches; or what is shown each, in place of that


@dataclass(frozen=True, slots=True)
class Stretches:
    """Stretches in order. Adding two such lists copies neither, so summing many results stays linear."""

    parts: tuple[Matched | Stretches, ...] = ()

    def __add__(self, other: Stretches) -> Stretches:
        return Stretches((self, other))

    def __iter__(self) -> Iterator[Matched]:
        pending: list[Matched | Stretches] = [self]
        while pending:
            part = pending.pop()
            if isinstance(part, Stretches):
                pending += reversed(part.parts)
            else:
                yield part

    def __reduce__(self) -> tuple[Any, ...]:
        return Stretches, (tuple(self),)  # flat, as pickle recurses
