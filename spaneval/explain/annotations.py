"""Every annotator's spans on one axis of units, from the aligned spans of their pairs.

The units are tokens if all annotators share them, and else characters other than whitespace. Where records pair by id
or by text, each has one place on the axis, whichever pairs it is in.
"""

import zlib
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spaneval.explain.extents import Extents
from spaneval.explain.ledger import ids_of
from spaneval.explain.result import Result
from spaneval.explain.stretches import numbered
from spaneval.model.arrays import Array, Bools, Ints, filled_entries, offsets_of, row_hashes, where
from spaneval.model.block import GOLD
from spaneval.model.errors import InputError
from spaneval.model.folding import folded
from spaneval.model.text import as_string
from spaneval.scoring.matched import Matched

_MIXED_PAIRINGS = (
    "some of these annotators' records pair by id and some in order; give them the same ids, or add `--id text`"
)

Pairs = Mapping[tuple[int, int], Result]


class Part(NamedTuple):
    """Some spans of one side of a stretch."""

    annotator: int
    result: Result
    stretch: Matched
    sentences_before: int
    side: int
    spans: Ints  # their indices in the stretch
    start: Ints  # on the shared axis
    end: Ints
    label: Array  # a hash
    identity: Array  # a hash of the bounds, the label and any holes
    extents: Extents  # whose `span` indexes this part


class Annotations(NamedTuple):
    unit: str
    bounds: Ints  # of the records on the axis; one for all of the text, if all annotators have all of it in order
    present: Bools  # by annotator and record
    parts: list[Part]


def annotations_of(pairs: Pairs, annotators: int) -> Annotations:
    unit = _unit(pairs)
    layouts = {pair: _layout(result, unit) for pair, result in pairs.items()}
    in_order = all(one.tally.pairing.by == "order" and not _left_out(one) for one in pairs.values())
    by_id = all(one.tally.pairing.by == "id" for one in pairs.values())
    if len({one.tally.pairing.by for one in pairs.values()}) > 1 and any(map(_left_out, pairs.values())):
        raise InputError(_MIXED_PAIRINGS)
    numbers: dict[Hashable, int] = {}
    lengths: dict[int, int] = {}
    records = {}
    for pair, result in pairs.items():
        bounds = layouts[pair][1][[0, -1]] if in_order else layouts[pair][1]
        keys = [0] if in_order else _record_keys(result, by_id)
        own = [numbers.setdefault(key, len(numbers)) for key in keys]
        if any(lengths.setdefault(*record) != record[1] for record in zip(own, np.diff(bounds).tolist(), strict=True)):
            raise InputError(
                "the annotators' texts differ in length, or a record's id stands for several texts",
                result.tally.readings[GOLD].name,
            )
        records[pair] = np.array(own, np.intp), bounds
    shared = offsets_of(np.array(list(lengths.values()), np.intp))
    present, parts = np.zeros((annotators, len(numbers)), bool), list[Part]()
    for pair, (own_records, bounds) in records.items():
        for side, annotator in enumerate(pair):
            new = ~present[annotator, own_records]
            present[annotator, own_records] = True
            if new.any():
                moves = _Moves(layouts[pair][0], bounds, shared[own_records] - bounds[:-1], new)
                parts += _parts(pairs[pair], annotator, side, unit, moves)
    return Annotations(unit, shared, present, parts)


class _Moves(NamedTuple):
    """From a pair's stretches to the shared axis."""

    stretches: Ints  # where each starts among the pair's units
    bounds: Ints  # of its records there
    shifts: Ints  # of each record
    new: Bools  # whether the annotator's spans in each record are still wanted


def _left_out(result: Result) -> bool:
    return not result.tally.remarks.keys().isdisjoint(("rejected", "unannotated"))


def _unit(pairs: Pairs) -> str:
    task = next(iter(pairs.values())).task
    stretches = [one for own in pairs.values() for one in own.tally.kept()]
    if task == "labels":
        return "item"
    blocks = [one.gold.block for one in stretches if one.gold.block.size]
    if any(block.text is None and block.spans is not None for block in blocks):
        raise InputError(
            "kappa and alpha count the unmarked text too, so the records need their text", blocks[0].origin.name
        )
    same_tokens = all(one.unmeasured is None for one in stretches) and not any(
        one.text and one.text.running for one in blocks
    )
    return "token" if (same_tokens and task != "words") or all(block.text is None for block in blocks) else "character"


def _tokens(stretch: Matched, positions: Ints) -> Ints:
    return positions - stretch.gold.skipped.searchsorted(positions)


def _layout(result: Result, unit: str) -> tuple[Ints, Ints]:
    """Where a pair's stretches start, and the bounds of its records, among its units."""
    stretches = list(result.tally.kept())
    bounds = [
        _tokens(one, one.gold.block.bounds) if unit == "token" else np.append(one.sentences, one.size)
        for one in stretches
    ]
    starts = offsets_of(np.array([own[-1] for own in bounds]))
    return starts, np.concatenate(
        [*(start + own[:-1] for start, own in zip(starts, bounds, strict=False)), starts[-1:]]
    )


def _record_keys(result: Result, by_id: bool) -> list[Hashable]:
    """Ids, or else texts. Records with the same one are told apart by their order."""
    names: list[str] = []
    if by_id and (ids := ids_of(result.tally)):
        names = list(map(str, ids))
    for stretch in () if names else result.tally.kept():
        block = stretch.gold.block
        if block.text is None and block.size:
            raise InputError("some records are left out, so the rest need ids or their text", block.origin.name)
        codes, offsets = block.text.characters() if block.text else (np.zeros(0, np.uint32), np.zeros(1, np.intp))
        text = as_string(codes)
        rest, *begun = (folded(text[start:end]) for start, end in pairwise([0, *offsets[block.bounds].tolist()]))
        names[-1:] = [name + rest for name in names[-1:]]
        names += begun
    seen: Counter[str] = Counter()
    keys: list[Hashable] = []
    for name in names:
        seen[name] += 1
        keys.append((name, seen[name]))
    return keys


def _parts(result: Result, annotator: int, side: int, unit: str, moves: _Moves) -> Iterator[Part]:
    for base, (before, stretch) in zip(moves.stretches.tolist(), numbered(result.tally), strict=False):
        spans = stretch.side(side).spans.copy(flat=False)
        if unit == "token":
            spans.start, spans.end = _tokens(stretch, spans.first), _tokens(stretch, spans.stop)
        record = np.minimum(moves.bounds.searchsorted(base + spans.start, "right"), len(moves.new)) - 1
        chosen = where(moves.new[record] & (spans.start < spans.end))
        spans = spans[chosen].shifted(base + moves.shifts[record[chosen]])
        names = np.array(
            [zlib.crc32(result.tally.key(name).encode(errors="replace")) + 1 for name in stretch.labels], np.int64
        )
        label = row_hashes([names.take(spans.label)])
        identity = row_hashes([spans.start.astype(np.int64), spans.end.astype(np.int64), label])
        for span, own in (*filled_entries(spans.holes), *filled_entries(spans.own_text)):
            identity[span] ^= np.uint64(zlib.crc32(repr(own).encode(errors="replace")))
        if result.task == "words":  # a character's class is whether a word ends there
            extents = Extents(spans.end - 1, spans.end, np.arange(len(spans))).disjoint()
        else:
            extents = Extents.of(spans).disjoint(spans.label)
        yield Part(annotator, result, stretch, before, side, chosen, spans.start, spans.end, label, identity, extents)
