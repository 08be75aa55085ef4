"""Which record of the prediction stands opposite which of gold. Pairs come in gold's order."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np

from spaneval.core.arrays import Bools, Ints, where
from spaneval.core.errors import InputError, quoted
from spaneval.core.remarks import Remarks
from spaneval.readers.records.batch import Cursor, Records
from spaneval.readers.records.packed import spaced
from spaneval.readers.records.surfaces import squeezed

Pairs = Iterator[tuple[Records, Records]]
_ABSENT = -1


@dataclass
class Pairing:
    gold: Cursor
    pred: Cursor
    allow_missing: bool
    remarks: Remarks
    from_files: bool = True

    def by_order(self) -> Pairs:
        for gold in self.gold:
            pred = self.pred.take(len(gold))
            if len(pred) < len(gold):
                self._missing(gold, where(~gold.left_out()[len(pred) :]) + len(pred), pred, by_id=False)
                pred = Records.join([pred, pred.blanks(len(gold) - len(pred))])
            yield self._accepted(gold, pred)
        yield from self._unpaired(self.pred, by_id=False)

    def by_id(self) -> Pairs:
        waiting = _Waiting(self.pred)
        for gold in self.gold:
            if not waiting.size and (self.pred.peek(len(gold)).ids or [])[: len(gold)] == gold.ids:
                yield self._accepted(gold, self.pred.take(len(gold)))
                continue
            pred, absent = waiting.partners(gold)
            self._missing(gold, where(absent & ~gold.left_out()), pred, by_id=True)
            yield self._accepted(gold, pred)
        yield from self._unpaired(waiting.rest(), by_id=True)

    def while_in_step(self) -> Pairs:
        """Sides that are one running text each need no pairs. While their records are the same, pairs are quicker,
        and tell which record stands opposite a rejected one."""
        ahead = 1
        while len(gold := self.gold.peek()) and len(pred := self.pred.peek(min(ahead, len(gold)))):
            if gold.rejected is None and pred.rejected is None:
                size = min(len(gold), len(pred))
                gold, pred = self.gold.take(size), self.pred.take(size)
            else:
                gold, pred = self._past_rejected(gold, pred)
            yield gold, pred
            probes = range(len(gold) - 1, len(gold) // 2 - 1, -max(len(gold) // 16, 1))
            if len(gold) and not any(_wording(gold, at) == _wording(pred, at) for at in probes):
                return
            ahead = 1 << 30

    def alone(self, records: Records) -> Records:
        return self._accepted(records, records)[0]

    def _past_rejected(self, gold: Records, pred: Records) -> tuple[Records, Records]:
        """The other side may hold a rejected record's text, or have left it out already."""
        gold_out, pred_out = gold.left_out().tolist(), pred.left_out().tolist()
        kept, left, right = [], 0, 0
        while left < len(gold) and right < len(pred):
            both = True
            if gold_out[left] or pred_out[right]:
                both = _wording(gold, left) == _wording(pred, right)
                self._remark("rejected", *((gold, [left]) if gold_out[left] else (pred, [right])))
            else:
                kept.append((left, right))
            left, right = left + (both or gold_out[left]), right + (both or not gold_out[left])
        in_gold, in_pred = np.array(kept, np.intp).reshape(-1, 2).T
        return self.gold.take(left)[in_gold], self.pred.take(right)[in_pred]

    def _accepted(self, first: Records, second: Records) -> tuple[Records, Records]:
        if first.rejected is None and second.rejected is None:
            return first, second
        self._remark("rejected", first, where(first.left_out()).tolist())
        self._remark("rejected", second, where(second.left_out() & ~first.left_out()).tolist())
        kept = where(~(first.left_out() | second.left_out()))
        return first[kept], second[kept]

    def _unpaired(self, batches: Iterator[Records] | Cursor, by_id: bool) -> Pairs:
        for pred in batches:
            gold = self.gold.peek().blanks(len(pred))
            self._missing(pred, where(~pred.left_out()), gold, by_id)
            yield self._accepted(gold, pred)

    def _missing(self, records: Records, lone: Ints, other: Records, by_id: bool) -> None:
        if len(lone) and not self.allow_missing:
            first = int(lone[0])
            problem = (
                f"{other.origin.name} has no record left with the id {quoted((records.ids or [])[first])}. "
                "Records pair by id where both sides have ids"
                if by_id
                else f"{other.origin.name} ends before this record. These records pair by order, so both sides "
                "need the same number"
            )
            raise InputError(f"{problem}. To score them as they are, add --allow-missing", records.place(first))
        self._remark("missing", records, lone.tolist())

    def _remark(self, code: str, records: Records, chosen: list[int]) -> None:
        self.remarks.add(code, len(chosen), map(records.place, chosen) if self.from_files else ())


def _wording(records: Records, record: int) -> str:
    if records.texts is not None and records.texts[record] is not None:
        return squeezed(records.texts[record])
    return squeezed(spaced(records.tokens[record] or "")) if records.tokens else ""


class _Waiting:
    """Predicted records that were read before their turn. Records with the same id pair in order."""

    def __init__(self, cursor: Cursor) -> None:
        self.size = 0
        self._cursor = cursor
        self._pool = cursor.take(0)
        self._places: dict[str, list[int]] = {}  # by id, last first
        self._unwanted: Counter[str] = Counter()  # the ids of rejected gold records, which are not waited for

    def partners(self, gold: Records) -> tuple[Records, Bools]:
        """A record for each of gold's, and which are stand-ins."""
        ids, rejected = list(map(str, gold.ids or ())), gold.left_out().tolist()
        self._read_for(Counter(key for key, out in zip(ids, rejected, strict=True) if not out))
        found = np.array([self._pop(key, out) for key, out in zip(ids, rejected, strict=True)], np.intp)
        absent = found == _ABSENT
        pred = self._pool[found[~absent]]
        self.size -= len(pred)
        if absent.any():
            order = absent.argsort(kind="stable").argsort()
            pred = Records.join([pred, pred.blanks(int(absent.sum()))])[order]
        return pred, absent

    def rest(self) -> Iterator[Records]:
        for records in chain([self._unclaimed()], map(self._wanted, self._cursor)):
            if len(records):
                yield records

    def _pop(self, key: str, rejected: bool) -> int:
        if places := self._places.get(key):
            return places.pop()
        if rejected:
            self._unwanted[key] += 1
        return _ABSENT

    def _read_for(self, needed: Counter[str]) -> None:
        needed -= Counter({key: len(self._places.get(key, ())) for key in needed})
        parts, read = [], 0
        # Once the pool must be rebuilt, it grows by half at least, which keeps the rebuilding linear.
        while (needed or 0 < read < self.size // 2) and (size := len(self._cursor.peek())):
            parts.append(self._wanted(self._cursor.take(size)))
            needed -= Counter(filter(needed.__contains__, map(str, parts[-1].ids or ())))
            read += size
        if parts:
            self._pool = Records.join([self._unclaimed(), *parts])
            self.size, self._places = len(self._pool), defaultdict(list)
            for place, key in reversed(list(enumerate(self._pool.ids or ()))):
                self._places[str(key)].append(place)

    def _unclaimed(self) -> Records:
        return self._pool[np.array(sorted(chain.from_iterable(self._places.values())), np.intp)]

    def _wanted(self, records: Records) -> Records:
        if not self._unwanted:
            return records
        kept = []
        for place, key in enumerate(map(str, records.ids or ())):
            if self._unwanted[key]:
                self._unwanted[key] -= 1
            else:
                kept.append(place)
        return records[np.array(kept, np.intp)]
