"""Which record of the prediction stands opposite which of gold: one step for every pair of formats and every task.

    by key       ids or texts (see `keys`), in any order
    in order     one for one, where a side lacks the text, or the tokens, to be aligned by
    in step      sides that each have their text need no pairs, so their record breaks may differ

Pairs come in gold's order. A record with nothing opposite it is refused or, under --allow-missing, gets a stand-in.
"""

import sys
from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from spaneval.align.cursor import Cursor
from spaneval.align.keys import ABSENT, Keys, Waiting, choose_keys, order_checks, spelled
from spaneval.align.left_out import AS_THEY_ARE, Sieve, is_left_out
from spaneval.align.record_blocks import BlockMaker, stand_ins, with_fields
from spaneval.model.arrays import objects, where
from spaneval.model.block import GOLD, PRED, RECORD_ID, STAND_IN, Block, Pairing, Source
from spaneval.model.errors import InputError, quoted
from spaneval.model.folding import are_versions, folded
from spaneval.model.remarks import LACKED
from spaneval.model.settings import Settings
from spaneval.read.batches import uncollected, unzip
from spaneval.read.names import plain
from spaneval.read.records import Records, RecordSource, Status

_Pairs = Iterator[tuple[Records, Records]]
_Problem = Callable[[Records, int, Cursor, Cursor], str]  # for a lone record: takes its own side, then the other
_COUNTED = 1 << 15  # records of each side, to tell whether answers stand one for one
_PROBES = 8  # records of a batch whose texts show that the sides are still in step


class Paired(NamedTuple):
    gold: Source
    pred: Source
    pairing: Callable[[], Pairing]  # ask once all is read: ids may turn out to number different records


def pair(gold: RecordSource, pred: RecordSource, settings: Settings, one_file: bool = False) -> Paired:
    cursors = Cursor(gold, GOLD), Cursor(pred, PRED)
    if pred.answers and not pred.answers.has_own_texts and cursors[GOLD].lists_only_strings():
        # Gold's strings cannot be looked up in a text that the model wrote, since that may be wrong.
        pred.answers.only_strings = True
        cursors[PRED].has_texts = cursors[PRED].has_own_text = False
    sieve = Sieve(settings.allow_missing, may_keep_none=settings.between_annotators)
    maker, pairer = BlockMaker(cursors, sieve.remarks), _Pairer(*cursors, sieve, settings, one_file)
    blocks = (maker.of_pair(*both, pairer.one_for_one, pairer.only_by_order) for both in pairer.pairs())
    streams = unzip(uncollected(blocks) if pred.answers else blocks, 2)
    gold_source, pred_source = (
        _source(cursor.source, chain(stream, map(maker.of_side(cursor), sieve.rest(cursor))), not one_file)
        for cursor, stream in zip(cursors, streams, strict=True)
    )
    gold_source.remarks = sieve.remarks
    return Paired(gold_source, pred_source, lambda: pairer.pairing)


def unpaired(source: RecordSource, settings: Settings) -> Source:
    """One side on its own. Its blocks have their records' ids."""
    cursor = Cursor(source, GOLD)
    sieve = Sieve(settings.allow_missing)
    make = BlockMaker([cursor], sieve.remarks).of_side(cursor)
    names = [key.name for key in source.keys]
    names = [name for name in names if plain(name) == "id"][:1] or names

    def with_ids(records: Records) -> Block:
        block, columns = make(records), [records.keys[name] for name in names]
        if columns:
            ids = (
                columns[0]
                if len(columns) == 1
                else objects(Keys(tuple(zip(names, names, strict=True))).of(records, GOLD))
            )
            return with_fields(block, {RECORD_ID: ids}, records)
        return block

    single = _source(source, map(with_ids, sieve.rest(cursor)), has_other_file=False)
    single.remarks = sieve.remarks
    return single


def _source(source: RecordSource, blocks: Iterator[Block], has_other_file: bool) -> Source:
    form = source.form._replace(options=(*source.form.options, *["id"] * has_other_file))
    return Source(source.origin, source.notation.kind, blocks, source.names, form, source.analyses)


class _Pairer:
    def __init__(self, gold: Cursor, pred: Cursor, sieve: Sieve, settings: Settings, one_file: bool) -> None:
        self._gold, self._pred, self._sieve, self._settings = gold, pred, sieve, settings
        self._keys = None if one_file else choose_keys(gold, pred, settings)
        self.pairing = Pairing("row") if one_file else self._keys.pairing if self._keys else Pairing("order")
        self._both_have_text = gold.has_own_text and pred.has_own_text
        self.one_for_one = True  # whether each pair is one record, and not just a stretch of running text
        self.only_by_order = not self._keys and not one_file and settings.id[GOLD] != "order"
        self._order_checks = (
            [] if self._keys or settings.id[GOLD] == "order" else order_checks(gold, pred, self._both_have_text)
        )

    def pairs(self) -> _Pairs:
        """The records that pair one for one. Any that remain in the cursors are aligned as one running text."""
        if self._keys:
            return self._by_key(self._keys)
        cursors = self._gold, self._pred
        for cursor in cursors:
            in_order = self._settings.id[GOLD] == "order" or self._both_have_text
            if cursor.source.sparse and not in_order and len(cursor.peek()) > 1:
                raise InputError(
                    "these spans name their documents by id, and the other side has no ids to pair them with; add them",
                    cursor.source.origin.name,
                )
        # Order checks and left-out records need a record opposite. Sentences need none: their breaks may differ.
        needs_pairs = bool(self._order_checks) or any(cursor.source.has_statuses for cursor in cursors)
        units = {cursor.source.unit for cursor in cursors}
        whole_records = units <= {"record", "document"}
        if self._pred.source.answers and (not self._both_have_text or self._have_as_many()):
            return self._in_order()
        if self._both_have_text and self._gold.source.origin.is_file:
            self.one_for_one = False
            return self._in_step() if needs_pairs or whole_records else iter(())
        lacks_text = any(cursor.source.notation.kind == "spans" and not cursor.has_own_text for cursor in cursors)
        return self._in_order() if needs_pairs or lacks_text or whole_records or units == {"item"} else iter(())

    def _have_as_many(self) -> bool:
        """Or, if there are very many, whether they are still in step. Answers that give the text may break it anew."""
        gold, pred = (cursor.peek(_COUNTED + 1)[: _COUNTED + 1] for cursor in (self._gold, self._pred))
        if len(gold) != len(pred) or len(gold) <= _COUNTED:
            return len(gold) == len(pred)
        return any(map(are_versions, gold[-_PROBES:].texts_or_tokens(), pred[-_PROBES:].texts_or_tokens()))

    # In order

    def _in_order(self) -> _Pairs:
        for gold in self._gold:
            pred = self._pred.take(len(gold))
            self._check_order(gold, pred)
            if len(pred) < len(gold):
                lone = gold[len(pred) :]
                self._note_missing(lone, self._gold, self._ends_before)
                pred = Records.join([pred, stand_ins(pred, lone)])
            yield self._sieve.pairs(gold, pred)
        yield from self._extra_predictions(iter(self._pred), self._ends_before)

    def _ends_before(self, records: Records, record: int, own: Cursor, other: Cursor) -> str:
        return (
            f"{other.source.origin.name} ends before this record. These records pair in order, so both sides need the "
            f"same number. {own.source.header_doubt or AS_THEY_ARE}"
        )

    def _check_order(self, gold: Records, pred: Records) -> None:
        """With text on both sides, a value that differs is refused only if another predicted record has it."""
        for fields in self._order_checks:
            at = Keys((fields,)).matching_prefix(gold, pred)
            if at == min(len(gold), len(pred)):
                continue
            ours, theirs = spelled(gold.keys[fields[GOLD]]), spelled(pred.keys[fields[PRED]])
            if not self._both_have_text or (
                ours[at] in theirs and are_versions(gold.texts_or_tokens()[at], pred.texts_or_tokens()[at])
            ):
                raise InputError(
                    f"this record has {quoted(ours[at])} under {quoted(fields[GOLD])}, and the one opposite, at "
                    f"{pred.place(at)}, has {quoted(theirs[at])}. If that field says which record is which, add "
                    f"`--id {','.join(dict.fromkeys(fields))}`; if they are in the same order, add `--id order`",
                    gold.place(at),
                )

    # In step

    def _in_step(self) -> _Pairs:
        """While the records are the same, pairs are quicker, and show which stands opposite one that is left out."""
        has_statuses = self._gold.source.has_statuses or self._pred.source.has_statuses
        while len(gold := self._gold.peek()) and len(pred := self._pred.peek()):
            if gold.status is None and pred.status is None:
                size = min(len(gold), len(pred))
                gold, pred = self._gold.take(size), self._pred.take(size)
                self._check_order(gold, pred)
                yield self._sieve.pairs(gold, pred)
                probes = np.arange(max(size - _PROBES, 0), size)
                if not has_statuses and not any(
                    map(are_versions, gold[probes].texts_or_tokens(), pred[probes].texts_or_tokens())
                ):
                    return
            else:
                yield self._around_left_out(gold, pred)

    def _around_left_out(self, gold: Records, pred: Records) -> tuple[Records, Records]:
        """The other side may hold the text of a record that is left out, or may have dropped it already."""
        gold_out, pred_out = is_left_out(gold).tolist(), is_left_out(pred).tolist()
        gold_texts, pred_texts = gold.texts_or_tokens(), pred.texts_or_tokens()
        in_gold, in_pred, gold_only, pred_only = [], [], [], []
        ours = theirs = 0
        while ours < len(gold) and theirs < len(pred):
            either_out = gold_out[ours] or pred_out[theirs]
            if not either_out or folded(gold_texts[ours] or "") == folded(pred_texts[theirs] or ""):
                in_gold.append(ours)
                in_pred.append(theirs)
                ours, theirs = ours + 1, theirs + 1
            elif gold_out[ours]:
                gold_only.append(ours)
                ours += 1
            else:
                pred_only.append(theirs)
                theirs += 1
        gold, pred = self._gold.take(ours), self._pred.take(theirs)
        self._sieve.one_side(gold[np.array(gold_only, np.intp)], GOLD)
        self._sieve.one_side(pred[np.array(pred_only, np.intp)], PRED)
        return self._sieve.pairs(gold[np.array(in_gold, np.intp)], pred[np.array(in_pred, np.intp)])

    # By key

    def _by_key(self, keys: Keys) -> _Pairs:
        """Files stream while their keys are in step. After that, the rest of the prediction is held."""
        last_pair: list[Records] = []
        while len(gold := self._gold.peek()) and (size := keys.matching_prefix(gold, self._pred.peek())):
            last_pair = [self._gold.take(size), self._pred.take(size)]
            yield self._sieve.pairs(*last_pair)
        if not len(gold) and not len(self._pred.peek()):
            return
        if last_pair and self._ids_are_own_numbering(last_pair):
            self.pairing = Pairing("order")
        else:
            yield from self._looked_up(keys, matched=bool(last_pair))

    def _ids_are_own_numbering(self, last_pair: list[Records]) -> bool:
        """Once ids fall out of step: whether each side only numbered its own records, so that the texts must decide."""
        if self._settings.id != ("auto", "auto") or not self._both_have_text:
            return False
        if len(self._gold.peek()) and len(self._pred.peek()):
            return choose_keys(self._gold, self._pred, self._settings) is None
        texts = [records[-1:].texts_or_tokens()[0] for records in last_pair]
        drifted = None not in texts and not are_versions(*texts)
        may_be_recut = "sentence" in (self._gold.source.unit, self._pred.source.unit)
        return drifted or (may_be_recut and not self._settings.between_annotators)

    def _looked_up(self, keys: Keys, matched: bool) -> _Pairs:
        pool = self._pred.take(sys.maxsize)
        waiting = Waiting(keys.required(pool, PRED))

        def no_partner(records: Records, record: int, own: Cursor, other: Cursor) -> str:
            key = keys.of(records[record : record + 1], own.side)[0]
            problem = f"{other.source.origin.name} has no record left with " + (
                f"the id {quoted(key)}" if keys.fields else "this text"
            )
            for later in self._gold:
                waiting.claim(keys.required(later, GOLD))
            if own.side == PRED or not keys.fields or not len(waiting.unclaimed()):
                return f"{problem}. {AS_THEY_ARE}"
            some_match = "; if each side lacks some records, --allow-missing" * (matched or waiting.claimed > 0)
            return f"{problem}, and has other ids. {self._other_pairings()}{some_match}"

        for gold in self._gold:
            found = waiting.claim(keys.required(gold, GOLD))
            absent = found == ABSENT
            pred = pool[found[~absent]]
            if absent.any():
                lone = gold[where(absent)]
                if not self._settings.between_annotators:
                    self._note_missing(lone, self._gold, no_partner)
                gold_order = absent.argsort(kind="stable").argsort()
                pred = Records.join([pred, self._stand_ins(pool, lone)])[gold_order]
            yield self._sieve.pairs(gold, pred)
        if self._settings.between_annotators:
            return
        left = pool[waiting.unclaimed()]
        sparse = self._gold.source.sparse or self._pred.source.sparse  # its one document may just be another
        if len(left) > sparse and not matched and not waiting.claimed:
            raise InputError(f"no record here pairs with one of gold's. {self._other_pairings()}", left.place(0))
        yield from self._extra_predictions(iter([left] if len(left) else []), no_partner)

    def _stand_ins(self, own: Records, lone: Records) -> Records:
        made = stand_ins(own, lone)
        if self._settings.between_annotators:
            made.status = np.full(len(lone), Status.UNANNOTATED, np.int8)
        return made

    def _other_pairings(self) -> str:
        by_text = "; to pair them by their text, `--id text`" * (self._both_have_text and self.pairing.by != "text")
        return f"If the records are in the same order, add `--id order`{by_text}"

    # Records with nothing opposite

    def _extra_predictions(self, batches: Iterator[Records], problem: _Problem) -> _Pairs:
        for pred in batches:
            self._note_missing(pred, self._pred, problem)
            gold = stand_ins(self._gold.peek(), pred)
            gold.fields[STAND_IN] = np.full(len(gold), True, object)
            yield self._sieve.pairs(gold, pred)

    def _note_missing(self, lone: Records, own: Cursor, problem: _Problem) -> None:
        other = self._pred if own is self._gold else self._gold
        missed = where(lone.statuses() == Status.SCORED)
        if other.source.sparse or not len(missed):
            return
        if not self._settings.allow_missing:
            raise InputError(problem(lone, int(missed[0]), own, other), lone.place(int(missed[0])))
        self._sieve.remark(Status.MISSING, lone, missed)
        self._sieve.remarks.add(LACKED[other.side], len(missed))
