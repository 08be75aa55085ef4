"""Records that are not scored, as their annotation tool marks them rejected or not annotated. Each is counted."""

from collections.abc import Iterator

import numpy as np

from spaneval.align.cursor import Cursor
from spaneval.model.arrays import Bools, Ints, where
from spaneval.model.block import GOLD
from spaneval.model.errors import InputError
from spaneval.model.remarks import DROPPED_BY_PREDICTION, Remarks
from spaneval.read.records import Records, Status

AS_THEY_ARE = "To score them as they are, add --allow-missing"
_LEFT_OUT = Status.REJECTED, Status.UNANNOTATED


def is_left_out(records: Records) -> Bools:
    return np.isin(records.statuses(), _LEFT_OUT)


class Sieve:
    """Every record passes through it once, alone or with the one opposite. It returns those that are scored."""

    def __init__(self, allow_missing: bool, may_keep_none: bool = False) -> None:
        self.remarks = Remarks()
        self._allow_missing, self._may_keep_none = allow_missing, may_keep_none
        self._kept_gold = 0

    def pairs(self, gold: Records, pred: Records) -> tuple[Records, Records]:
        """Of two records that stand opposite each other, both go if either is left out."""
        gold, pred = self._kept([gold, pred])
        self._kept_gold += len(gold)
        return gold, pred

    def one_side(self, records: Records, side: int) -> Records:
        (kept,) = self._kept([records])
        if side == GOLD:
            self._kept_gold += len(kept)
        return kept

    def rest(self, cursor: Cursor) -> Iterator[Records]:
        """The records of one side that were not paired. At their end, gold is refused if none of it was kept."""
        for records in cursor.rest():
            yield self.one_side(records, cursor.side)
        if cursor.side == GOLD and "unannotated" in self.remarks and not (self._kept_gold or self._may_keep_none):
            raise InputError(
                "this has no annotations that are complete: its tool marks every record as not annotated, or as a "
                "yes-or-no answer on one span. Export the annotated records",
                cursor.source.origin.name,
            )

    def remark(self, status: Status, records: Records, chosen: Ints) -> None:
        places = map(records.place, chosen) if records.origin.is_file else ()
        self.remarks.add(status.name.lower(), len(chosen), places)

    def _kept(self, sides: list[Records]) -> list[Records]:
        if all(records.status is None for records in sides):
            return sides
        kept = np.ones(len(sides[0]), bool)
        for records in sides:
            for status in _LEFT_OUT:
                self.remark(status, records, where(kept & (records.statuses() == status)))
            if records is not sides[GOLD]:
                dropped = where(kept & is_left_out(records))
                self.remarks.add(DROPPED_BY_PREDICTION, len(dropped), map(records.place, dropped))
            kept &= ~is_left_out(records)
        sides = [records[where(kept)] for records in sides]
        unanswered = where(sides[-1].statuses() == Status.MISSING)
        if len(unanswered) and not self._allow_missing:
            problem = f"this record has no predictions: its request failed, or its task was left open. {AS_THEY_ARE}"
            raise InputError(problem, sides[-1].place(int(unanswered[0])))
        self.remark(Status.MISSING, sides[-1], unanswered)
        return sides
