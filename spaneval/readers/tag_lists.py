"""Tags from memory: lists of strings, or label ids and logits with `id2label`."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import reduce
from itertools import count, repeat
from operator import iadd, itemgetter
from typing import Any, NamedTuple

import numpy as np

from spaneval.core.arrays import Array, Floats, Ints, offsets_of, where
from spaneval.core.block import GOLD, PRED, SIDES, Block, Origin, Source
from spaneval.core.errors import InputError, counted, quoted
from spaneval.readers.label_ids import IGNORED_ID, BadId, IdTable
from spaneval.readers.objects import as_array, as_sentences, batches

_ORIGINS = Origin(SIDES[GOLD]), Origin(SIDES[PRED])
_MIXED = "expected sentences of tags, or of label ids or logits with id2label, and all of one kind"
_FEW = 4096  # tags looked up at a time, so that they are still in the cache


class Tags(NamedTuple):
    """All the sentences' tags end to end."""

    values: Array  # indices into `names`; or, without those, ids or rows of logits
    offsets: Ints
    names: list[Any] | None

    def place(self, side: int, position: int) -> str:
        sentence = int(self.offsets.searchsorted(position, "right"))
        return f"{SIDES[side]}, sentence {sentence}, token {position - self.offsets[sentence - 1] + 1}"


def tag_sources(gold: Any, pred: Any, id2label: Any) -> tuple[Source, Source]:
    if id2label is None:
        gold_tags, pred_tags = _from_strings(
            {side: as_sentences(value, SIDES[side], "tag")[0] for side, value in enumerate((gold, pred))}
        )
        check_lengths(gold_tags.offsets, pred_tags.offsets)
        return source_of(gold_tags, GOLD), source_of(pred_tags, PRED)
    gold_tags, one_sentence = _flatten(gold, GOLD)
    pred_tags, _ = _flatten(pred, PRED, one_sentence)
    check_lengths(gold_tags.offsets, pred_tags.offsets)
    if gold_tags.names is not None and pred_tags.names is not None and len(gold_tags.values):
        raise InputError("id2label was given, but both sides hold tags already; drop it")
    if gold_tags.values.ndim > 1:
        raise InputError("gold must be label ids, not logits; gold comes first")
    return _from_ids((gold_tags, pred_tags), IdTable(id2label))


def _from_strings(sides: dict[int, Sequence[Sequence[Any]]]) -> list[Tags]:
    """The sides are numbered together, so that one table serves them all."""
    sentences: list[Sequence[Any]] = reduce(iadd, sides.values(), [])
    offsets = _offsets(sentences)
    try:
        numbers, names = number_items(sentences, offsets)
    except TypeError:
        raise InputError(_MIXED) from None
    found, first = [], 0
    for own in sides.values():
        bounds = offsets[first : (first := first + len(own)) + 1]
        found.append(Tags(numbers[bounds[0] : bounds[-1]], bounds - bounds[0], names))
    if not all(map(isinstance, names, repeat(str))):
        number, name = next(item for item in enumerate(names) if not isinstance(item[1], str))
        side, tags = next(pair for pair in zip(sides, found, strict=True) if number in pair[1].values)
        way_out = "For label ids, pass id2label" if isinstance(name, int | np.integer) else "Tags are strings"
        raise InputError(
            f"{quoted(name)} is not a tag. {way_out}", tags.place(side, int(np.argmax(tags.values == number)))
        )
    return found


def _offsets(sentences: Sequence[Sequence[Any]]) -> Ints:
    return offsets_of(np.fromiter(map(len, sentences), np.intp, len(sentences)))


def _from_ids(sides: tuple[Tags, Tags], table: IdTable) -> tuple[Source, Source]:
    """A batch at a time, which keeps the padded arrays' copies small."""
    gold = sides[GOLD]
    blocks: tuple[list[Block], list[Block]] = [], []
    for first, stop in batches(gold.offsets // 2):  # about half is padding
        start, end = int(gold.offsets[first]), int(gold.offsets[stop])
        kept = where(gold.values[start:end] != IGNORED_ID) if gold.names is None else np.arange(end - start)
        sentences = kept.searchsorted(gold.offsets[first:stop] - start)
        for side, tags in enumerate(sides):
            values = tags.values[start:end].take(kept, axis=0)
            try:
                values = table.indices(values) if tags.names is None else values
            except BadId as bad:
                raise InputError(bad.problem, tags.place(side, start + int(kept[bad.at]))) from None
            blocks[side].append(Block(_ORIGINS[side], len(kept), sentences, tags=values))
    gold_source, pred_source = (
        Source(_ORIGINS[side], "tags", iter(blocks[side]), table.names if tags.names is None else tags.names)
        for side, tags in enumerate(sides)
    )
    return gold_source, pred_source


def number_items(sentences: Sequence[Iterable[Any]], offsets: Ints) -> tuple[Ints, list[Any]]:
    """A number for each item, and the items by number."""
    numbers: dict[Any, int] = defaultdict(count().__next__)
    parts = []
    step = max(len(sentences) * _FEW // max(int(offsets[-1]), 1), 1)
    for first in range(0, len(sentences), step):
        items: list[Any] = reduce(iadd, sentences[first : first + step], [])
        # One itemgetter is the quickest way that Python has to look up many keys.
        found = itemgetter(*items)(numbers) if len(items) > 1 else [numbers[item] for item in items]
        parts.append(np.frombuffer(bytearray(found), np.uint8) if len(numbers) <= 256 else np.array(found, np.int32))
    return parts[0] if len(parts) == 1 else np.concatenate([np.zeros(0, np.uint8), *parts]), list(numbers)


def _flatten(value: Any, side: int, one_sentence: bool = False) -> tuple[Tags, bool]:
    """Ids, logits or tags, and whether they came as one sentence. If gold did, rows of floats are its logits."""
    if hasattr(value, "shape") and (array := as_array(value)).dtype.kind in "iuf" and array.ndim:
        flat = array.ndim == 1 or (one_sentence and array.ndim == 2 and array.dtype.kind == "f")
        rows, length, *logits = (1, *array.shape) if flat else array.shape
        return Tags(array.reshape(rows * length, *logits), np.arange(rows + 1) * length, None), flat
    sentences, flat = as_sentences(value, SIDES[side], "tag")
    first = next((sentence[0] for sentence in sentences if sentence), "")
    if isinstance(first, str):
        return _from_strings({side: sentences})[0], flat
    if one_sentence and not flat and isinstance(first, float):
        sentences = [sentences]
    with suppress(ValueError):  # rows of different lengths
        values: Array = np.array(reduce(iadd, sentences, []))
        if values.dtype.kind in "iuf":
            return Tags(values, _offsets(sentences), None), flat
    raise InputError(_MIXED, SIDES[side])


def check_lengths(gold: Ints, pred: Ints) -> None:
    if len(gold) != len(pred):
        raise InputError(
            f"gold has {counted(len(gold) - 1, 'sentence')} and the prediction has {len(pred) - 1:,}; "
            "tags pair by position, so both need the same sentences"
        )
    if gold.tobytes() != pred.tobytes():
        end = int(np.argmax(gold != pred))
        raise InputError(
            f"gold has {counted(int(gold[end] - gold[end - 1]), 'tag')} and the prediction has "
            f"{pred[end] - pred[end - 1]:,}. Tags pair by position; if the model cut the sentence short, pad it with O",
            f"sentence {end}",
        )


def source_of(tags: Tags, side: int, scores: Floats | None = None, weights: Floats | None = None) -> Source:
    assert tags.names is not None
    origin, offsets = _ORIGINS[side], tags.offsets
    blocks = []
    for first, stop in batches(offsets):
        start, end = int(offsets[first]), int(offsets[stop])
        block = Block(origin, end - start, offsets[first:stop] - start, tags=tags.values[start:end])
        block.scores = None if scores is None else scores[start:end]
        block.weights = None if weights is None else weights[start:end]
        blocks.append(block)
    return Source(origin, "tags", iter(blocks), tags.names)
