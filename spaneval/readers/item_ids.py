"""Two files of classes that both have ids: rows pair by id, never by order alone."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

import numpy as np

from spaneval.core.arrays import EMPTY, Ints, offsets_of, ranges, where
from spaneval.core.block import Block, Source
from spaneval.core.errors import InputError, quoted
from spaneval.core.settings import Settings
from spaneval.core.text import PADDING, Text
from spaneval.readers.unzipping import unzip

Items = tuple[Block, Text]  # rows, and their ids

_BY_ORDER = "If the rows are in the same order, whatever their ids, add --align position"


@dataclass(slots=True)
class ItemSource(Source):
    items: Iterator[Items] = field(default_factory=lambda: iter(()))  # what `blocks` draws on
    own_ids: bool = True  # False for row numbers, which each file may count afresh


def pair_items(gold: Source, pred: Source, settings: Settings) -> None:
    """Make the prediction's rows come in gold's order."""
    if isinstance(gold, ItemSource) and isinstance(pred, ItemSource) and settings.align != "position":
        gold.blocks, pred.blocks = unzip(_pairs(gold.items, pred.items, gold.own_ids and pred.own_ids), 2)


def _pairs(gold: Iterator[Items], pred: Iterator[Items], reorder: bool) -> Iterator[tuple[Block, Block]]:
    """Files stream while their ids are in step."""
    held = next(pred)
    for block, ids in gold:
        parts = [held]
        while sum(part.size for part, _ in parts) < block.size and (more := next(pred, None)):
            parts.append(more)
        rows, row_ids = held = _joined(parts)
        if not ids.equals(row_ids[: block.size]):
            if not reorder:
                raise _out_of_step((block, ids), held)
            yield from _reordered(chain([(block, ids)], gold), _joined([held, *pred]))
            return
        opposite, rest = rows.split(block.size)
        held = rest, row_ids[block.size :]
        yield block, opposite
    rows, row_ids = _joined([held, *pred])
    if rows.size:
        raise _alone(row_ids, rows, 0, "gold")


def _reordered(gold: Iterator[Items], pred: Items) -> Iterator[tuple[Block, Block]]:
    rows, row_ids = pred
    places: dict[str, int] = {}
    for place, name in enumerate(row_ids.tokens(0, rows.size)):
        if places.setdefault(name, place) != place:
            raise InputError(
                f"the id {quoted(name)} is used twice, so rows cannot pair by id. {_BY_ORDER}", rows.place(place)
            )
    for block, ids in gold:
        found = np.array([places.pop(name, -1) for name in ids.tokens(0, block.size)], np.intp)
        if len(absent := where(found < 0)):
            raise _alone(ids, block, int(absent[0]), rows.origin.name)
        yield block, _picked(rows, found)
    if places:
        raise _alone(row_ids, rows, min(places.values()), "gold")


def _joined(parts: list[Items]) -> Items:
    return Block.join([block for block, _ in parts]), Text.join([ids for _, ids in parts])


def _picked(rows: Block, at: Ints) -> Block:
    text = rows.text
    if text is not None:
        starts, ends = text.starts[at], text.ends[at]
        offsets = offsets_of(ends - starts)
        units = np.append(text.units.take(ranges(starts, ends)), np.frombuffer(PADDING, np.uint8))
        text = Text(units, offsets[:-1], offsets[1:])
    tags, lines, scores = (None if column is None else column[at] for column in (rows.tags, rows.lines, rows.scores))
    picked = replace(rows, size=len(at), sentences=np.arange(len(at)), documents=EMPTY)
    return replace(picked, text=text, tags=tags, lines=lines, scores=scores)


def _out_of_step(gold: Items, pred: Items) -> InputError:
    (block, ids), (rows, row_ids) = gold, pred
    for at, (own, other) in enumerate(zip(ids.tokens(0, block.size), row_ids.tokens(0, rows.size), strict=False)):
        if own != other:
            return InputError(
                f"this row is numbered {quoted(own)}, and the one opposite, at {rows.place(at)}, {quoted(other)}. "
                f"To pair rows by these numbers, give their column the heading 'id' in both files. {_BY_ORDER}",
                block.place(at),
            )
    return _alone(ids, block, rows.size, rows.origin.name)


def _alone(ids: Text, block: Block, at: int, other: str) -> InputError:
    return InputError(
        f"{other} has no row left with the id {quoted(ids.excerpt(at, at + 1))}. Each row needs one opposite it. "
        + _BY_ORDER,
        block.place(at),
    )
