"""The keys by which records pair: a field of ids on each side, or the records' own text."""

import re
import sys
from collections import defaultdict
from collections.abc import Callable
from itertools import chain, groupby, product
from typing import Any, NamedTuple

import numpy as np

from spaneval.align.cursor import Cursor
from spaneval.model.arrays import Array, Ints, where
from spaneval.model.block import GOLD, PRED, Pairing
from spaneval.model.classes import without_point_zero
from spaneval.model.errors import InputError, quoted
from spaneval.model.folding import ALIKE, are_versions, folded, likeness
from spaneval.model.settings import Settings
from spaneval.model.text import squeezed
from spaneval.read.names import plain
from spaneval.read.records import Records

ABSENT = -1
_HEAD = 500  # records of gold, at least, by which the keys are chosen
_COMPARED = 4096  # records at a time, as keys that fall out of step mostly do so early
_PROBES = 50  # records whose texts are compared


class Keys(NamedTuple):
    """Each of `fields` is a field of gold's and the prediction's that stands opposite it. With none, the text is."""

    fields: tuple[tuple[str, str], ...] = ()
    spelling: Callable[[str], str] = squeezed  # of the text

    @property
    def pairing(self) -> Pairing:
        gold, pred = (" and ".join(pair[side] for pair in self.fields) for side in (GOLD, PRED))
        return Pairing("id", (gold, pred)) if self.fields else Pairing("text")

    @property
    def has_one_name(self) -> bool:
        return all(plain(gold) == plain(pred) for gold, pred in self.fields)

    def of(self, records: Records, side: int) -> list[str | None]:
        """Each record's key; None if it has none."""
        if not self.fields:
            return [None if text is None else self.spelling(text) for text in records.texts_or_tokens()]
        first, *others = (spelled(records.keys[pair[side]]) for pair in self.fields)
        return ["/".join(map(str, parts)) for parts in zip(first, *others, strict=True)] if others else first

    def required(self, records: Records, side: int) -> list[str | None]:
        """Each record's key. A record that has none is refused."""
        found = self.of(records, side)
        if None in found:
            wanted = f"id under {quoted(self.fields[0][side])}" if self.fields else "text"
            raise InputError(
                f"this record has no {wanted}, by which the others pair; add it", records.place(found.index(None))
            )
        return found

    def matching_prefix(self, gold: Records, pred: Records) -> int:
        """How many records, from the first, have the same key on both sides."""
        size = min(len(gold), len(pred))
        if self.fields and all(
            _surely_equal(gold.keys[one][:size], pred.keys[other][:size]) for one, other in self.fields
        ):
            return size
        for first in range(0, size, _COMPARED):
            part = slice(first, min(first + _COMPARED, size))
            pairs = zip(self.of(gold[part], GOLD), self.of(pred[part], PRED), strict=True)
            for at in (at for at, (ours, theirs) in enumerate(pairs, first) if ours != theirs):
                return at
        return size


class Waiting:
    """The predicted records that wait for their turn, by key. Records with the same key pair in order."""

    def __init__(self, keys: list[str | None]) -> None:
        self.claimed = 0
        self._next = _first_indices(keys)
        self._later: dict[str | None, list[int]] = defaultdict(list)  # the last first
        for at in reversed(range(len(keys))) if len(self._next) < len(keys) else ():
            if self._next[keys[at]] != at:
                self._later[keys[at]].append(at)

    def claim(self, keys: list[str | None]) -> Ints:
        """The index of a record for each key, or `ABSENT`."""
        found = []
        for key in keys:
            found.append(self._next.pop(key, ABSENT))
            if later := self._later.get(key):
                self._next[key] = later.pop()
        self.claimed += len(found) - found.count(ABSENT)
        return np.array(found, np.intp)

    def unclaimed(self) -> Ints:
        return np.array(sorted(chain(self._next.values(), *self._later.values())), np.intp)


def _first_indices(keys: list[str | None]) -> dict[str | None, int]:
    return dict(zip(reversed(keys), reversed(range(len(keys))), strict=True))


def _surely_equal(ours: Array, theirs: Array) -> bool:
    return ours.dtype.kind == theirs.dtype.kind and not len(where(ours != theirs))


def spelled(values: Array) -> list[str | None]:
    """Ids as text, so that `1`, `"1"` and `1.0` are one. A text's file name stands for its document."""
    items = values.tolist()
    kinds = set(map(type, items))
    as_they_stand = kinds == {int} or (kinds == {str} and all(items) and not re.search(r"[\s.]", "".join(items)))
    return list(map(str if as_they_stand else _spelled, items))


def _spelled(value: Any) -> str | None:
    if value is None:
        return None
    text = (value.decode() if isinstance(value, bytes) else str(value)).strip()
    return (without_point_zero(text.removesuffix(".txt")) if "." in text else text) or None


def choose_keys(gold: Cursor, pred: Cursor, settings: Settings) -> Keys | None:
    """None if the records pair in order."""
    if not settings.pairs_by_id:
        return _text_keys(gold, pred) if "text" in settings.id else None
    ids = [[key.name for key in side.source.keys if key.kind == "id"] for side in (gold, pred)]
    if settings.id != ("auto", "auto"):
        for side, own in zip((gold, pred), ids, strict=True):
            if not own:
                raise InputError("these records have no id for --id to pair them by", side.source.origin.name)
        if len(ids[GOLD]) == len(ids[PRED]) == 1:
            return Keys(((ids[GOLD][0], ids[PRED][0]),))
    same = [pair for pair in product(ids[GOLD], ids[PRED]) if not _rank(pair)]
    if settings.between_annotators and same:  # annotators may share few of their records
        keys = Keys((same[0],))
        ours, theirs = (set(keys.of(side.peek(sys.maxsize), side.side)) for side in (gold, pred))
        if (ours & theirs) - {None}:
            return keys
    return _agreeing_ids(gold, pred, sorted(product(ids[GOLD], ids[PRED]), key=_rank)) if all(ids) else None


def order_checks(gold: Cursor, pred: Cursor, both_have_text: bool) -> list[tuple[str, str]]:
    """The fields that must be equal in records that pair in order. Ids and row numbers need not, if the texts are."""
    checks = []
    for ours, theirs in product(gold.source.keys, pred.source.keys):
        if "other" in (ours.kind, theirs.kind):
            must_agree = ours.is_like(theirs)
        else:
            must_agree = not both_have_text and (ours.is_like(theirs) or "row number" in (ours.kind, theirs.kind))
        if must_agree:
            checks.append((ours.name, theirs.name))
    return checks


def _text_keys(gold: Cursor, pred: Cursor) -> Keys:
    """Letter case and Unicode form count, unless the prediction has changed them."""
    for side in (gold, pred):
        if not side.has_texts and not side.has_tokens:
            raise InputError(
                "records pair by their text, and these have none; choose another --id", side.source.origin.name
            )
    head, predicted = gold.peek(_HEAD), pred.peek(sys.maxsize)
    choices = Keys(), Keys(spelling=folded)
    return max(choices, key=lambda keys: len(set(keys.of(head, GOLD)).intersection(keys.of(predicted, PRED))))


def _rank(fields: tuple[str, str]) -> int:
    """`id` on both sides comes first, then any other name that both have, then `id` on one."""
    gold, pred = map(plain, fields)
    return (gold != pred) * 2 + ("id" not in (gold, pred))


def _agreeing_ids(gold: Cursor, pred: Cursor, pairs: list[tuple[str, str]]) -> Keys | None:
    """The id fields whose values are each other's, and under which the texts agree.

    If there are none, the records pair in order where their texts agree in order. Otherwise the likeliest fields
    are taken, and pairing by them refuses the first id that has no partner.
    """
    head = gold.peek(_HEAD)
    opposite = pred.peek(len(head))
    candidates = _identifying(pairs, head, opposite)
    if not candidates:
        return None
    likeliest = candidates[0]
    rivals = [keys for keys in candidates if keys.has_one_name == likeliest.has_one_name]
    in_step = likeliest.matching_prefix(head, opposite) == min(len(head), len(opposite))
    if in_step and len(rivals) == 1:
        return likeliest
    both_have_text = gold.has_own_text and pred.has_own_text
    in_order = both_have_text and _start_alike(head, opposite)
    if in_order and None in (*likeliest.of(head[:1], GOLD), *likeliest.of(opposite[:1], PRED)):
        return None
    if not in_step and (not in_order or any(_partners(keys, head, opposite, both_have_text) for keys in candidates)):
        opposite = pred.peek(sys.maxsize)
    found = [(keys, partners) for keys in candidates if (partners := _partners(keys, head, opposite, both_have_text))]
    if not found:
        lone_pair = len(head) == len(opposite) == 1 and not likeliest.has_one_name
        return None if not in_step and (in_order or lone_pair) else likeliest
    if both_have_text:  # a key that repeats pairs its records in order, which fails if one is missing
        found.sort(key=lambda one: len(set(one[0].of(head, GOLD))) < len(head))
    (best, partners), *others = found
    for keys, own in others:
        if keys.has_one_name == best.has_one_name and any(partners.get(at, to) != to for at, to in own.items()):
            one, other = (",".join(dict.fromkeys(choice.fields[0])) for choice in (best, keys))
            raise InputError(
                f"these records pair in one way by {quoted(one)} and in another by {quoted(other)}. "
                f"Say which, as in `--id {one}`",
                pred.source.origin.name,
            )
    return best


def _identifying(pairs: list[tuple[str, str]], gold: Records, pred: Records) -> list[Keys]:
    """Keys that tell records, or runs of them, apart. Ids that repeat are combined, as `doc_id` and `sent_id` are."""
    shared = [pair for pair in pairs if plain(pair[GOLD]) == plain(pair[PRED])]
    found: dict[frozenset[tuple[str, str]], Keys] = {}
    for pair in pairs:
        keys = Keys((pair,))
        if len(shared) > 1 and pair in shared and len(set(keys.of(gold, GOLD))) < len(gold):
            keys = Keys(tuple(shared))
        if not _rank(pair) or all(_tell_apart(keys.of(records, side)) for side, records in enumerate((gold, pred))):
            found.setdefault(frozenset(keys.fields), keys)
    return list(found.values())


def _tell_apart(keys: list[str | None]) -> bool:
    distinct = len(set(keys))
    return len(keys) == 1 or (distinct > 1 and (2 * distinct > len(keys) or distinct == sum(1 for _ in groupby(keys))))


def _start_alike(gold: Records, pred: Records) -> bool:
    ours, theirs = (records[:_PROBES].texts_or_tokens() for records in (gold, pred))
    return None not in (*ours, *theirs) and likeness(*(" ".join(map(str, own)) for own in (ours, theirs))) >= ALIKE


def _partners(keys: Keys, gold: Records, pred: Records, both_have_text: bool) -> dict[int, int]:
    """For gold's first record with each key, the prediction's; nothing if the keys or the texts under them disagree."""
    ours, theirs = _first_indices(keys.of(gold, GOLD)), _first_indices(keys.of(pred, PRED))
    partners = {at: theirs[key] for key, at in ours.items() if key is not None and key in theirs}
    if 2 * len(partners) < min(len(ours), len(theirs)):
        return {}
    probes = list(partners.items())[-_PROBES:] if both_have_text else []
    texts = [(*gold[at : at + 1].texts_or_tokens(), *pred[to : to + 1].texts_or_tokens()) for at, to in probes]
    # A model may put prose around the text.
    agreeing = sum(None in both or are_versions(*both) or _holds(*both) for both in texts)
    return partners if 2 * agreeing >= len(probes) else {}


def _holds(text: str | None, longer: str | None) -> bool:
    return len(words := (text or "").split()) > 2 and "".join(words) in squeezed(longer or "")
