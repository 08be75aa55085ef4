"""Tags from memory: lists of strings, or label ids and logits with `id2label`."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress, repeat
from operator import ne
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from spaneval.model.arrays import EMPTY, Array, Floats, Ints, where
from spaneval.model.block import GOLD, IN_MEMORY, PRED, SIDES, Block, Source
from spaneval.model.errors import Fault, InputError, counted, quoted
from spaneval.model.id2label import IGNORED_ID
from spaneval.read.objects import sequences
from spaneval.read.objects.label_ids import IdTable
from spaneval.read.objects.numbering import Numberer, few_at_a_time, flattened, joined, number_items
from spaneval.read.objects.sequences import as_array, as_sentences, batches, sentence_offsets

_Sentences: TypeAlias = Sequence[Sequence[Any]]
_MIXED = "expected sentences of tags, or of label ids or logits with id2label, and all of one kind"


class Tags(NamedTuple):
    """All the sentences' tags end to end."""

    values: Array  # indices into `names`; or, without those, ids or rows of logits
    offsets: Ints
    names: list[Any] | None

    def place(self, side: int, position: int) -> str:
        sentence = int(self.offsets.searchsorted(position, "right"))
        return f"{SIDES[side]}, sentence {sentence}, token {position - self.offsets[sentence - 1] + 1}"


def tag_sources(gold: Any, pred: Any, id2label: Any, scores: bool = False) -> tuple[Source, Source]:
    """With `scores`, logits give each tag its confidence."""
    if id2label is None:
        return _from_strings(as_sentences(gold, SIDES[GOLD], "tag")[0], as_sentences(pred, SIDES[PRED], "tag")[0])
    gold_tags, one_sentence = _flatten(gold, GOLD)
    pred_tags, _ = _flatten(pred, PRED, one_sentence)
    check_lengths(gold_tags.offsets, pred_tags.offsets)
    gold_tags, pred_tags = _as_ids(gold_tags), _as_ids(pred_tags)
    if gold_tags.names is not None and pred_tags.names is not None and len(gold_tags.values):
        raise InputError("id2label was given, but both sides hold tags already; drop it")
    if gold_tags.values.ndim > 1:
        raise InputError("gold must be label ids, not logits; gold comes first")
    return _from_ids((gold_tags, pred_tags), IdTable(id2label), scores)


def _as_ids(tags: Tags) -> Tags:
    """Ids may be spelled as strings: `3`, or `LABEL_3`."""
    digits = [name.removeprefix("LABEL_") for name in tags.names or ()]
    if not digits or not all(name.removeprefix("-").isdecimal() and len(name) < 10 for name in digits):
        return tags
    return Tags(np.array(list(map(int, digits))).take(tags.values), tags.offsets, None)


def _from_strings(gold: _Sentences, pred: _Sentences) -> tuple[Source, Source]:
    """The sides are numbered together, so that one table serves both."""
    offsets, numberer = sentence_offsets(gold), Numberer()
    try:
        in_gold, in_pred = _numbered(gold, pred, offsets, numberer)
    except InputError:
        raise
    except (TypeError, ValueError):  # lists or arrays in place of tags
        raise InputError(_MIXED) from None
    names = numberer.items()
    if not all(map(isinstance, names, repeat(str))):
        _check_strings(Tags(in_gold, offsets, names), GOLD)
        _check_strings(Tags(in_pred, offsets, names), PRED)
    return source_of(GOLD, in_gold, offsets, names), source_of(PRED, in_pred, offsets, names)


def _numbered(gold: _Sentences, pred: _Sentences, offsets: Ints, numberer: Numberer) -> tuple[Ints, Ints]:
    """Comparing a tag takes a fraction of the time of looking it up, and most predicted sentences are gold's."""
    gold_parts, changed_parts, differs = [], [], bytearray()
    even = len(gold) == len(pred)
    for few in few_at_a_time(len(gold), offsets.item(-1)):
        ours, theirs = gold[few], pred[few]
        gold_parts.append(numberer.number(ours))
        differs += (wrong := bytearray(map(ne, ours, theirs)))
        if any(wrong):
            changed_parts.append(numberer.number(changed := list(compress(theirs, wrong))))
            even = even and list(map(len, changed)) == list(map(len, compress(ours, wrong)))
    if not even:
        check_lengths(offsets, sentence_offsets(pred))
    in_gold = joined(gold_parts)
    if not changed_parts or all(differs):
        return in_gold, joined(changed_parts) if changed_parts else in_gold
    numbers = joined(changed_parts)
    in_pred = in_gold.astype(np.promote_types(in_gold.dtype, numbers.dtype))
    in_pred[np.frombuffer(differs, bool).repeat(offsets[1:] - offsets[:-1])] = numbers
    return in_gold, in_pred


def _check_strings(tags: Tags, side: int) -> None:
    names = tags.names or []
    others = np.array([not isinstance(name, str) for name in names], bool)[tags.values]
    if others.any():
        first = int(others.argmax())
        name = names[tags.values[first]]
        way_out = "For label ids, pass id2label" if isinstance(name, int | np.integer) else "Tags are strings"
        raise InputError(f"{quoted(name)} is not a tag. {way_out}", tags.place(side, first))


def _from_ids(sides: tuple[Tags, Tags], table: IdTable, scores: bool) -> tuple[Source, Source]:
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
                indices = table.indices(values) if tags.names is None else values
            except Fault as fault:
                raise InputError(fault.problem, tags.place(side, start + int(kept[fault.index]))) from None
            confidences = table.confidences(values, indices) if scores and values.ndim > 1 else None
            blocks[side].append(Block(IN_MEMORY[side], len(kept), sentences, tags=indices, scores=confidences))
    gold_source, pred_source = (
        Source(IN_MEMORY[side], "tags", iter(blocks[side]), table.names if tags.names is None else tags.names)
        for side, tags in enumerate(sides)
    )
    return gold_source, pred_source


def _flatten(value: Any, side: int, one_sentence: bool = False) -> tuple[Tags, bool]:
    """Ids, logits or tags, and whether they came as one sentence. If gold did, rows of floats are its logits."""
    if hasattr(value, "shape") and (array := as_array(value)).dtype.kind in "iuf" and array.ndim:
        flat = array.ndim == 1 or (one_sentence and array.ndim == 2 and array.dtype.kind == "f")
        rows, length, *logits = (1, *array.shape) if flat else array.shape
        return Tags(array.reshape(rows * length, *logits), np.arange(rows + 1) * length, None), flat
    sentences, flat = as_sentences(value, SIDES[side], "tag")
    first = next((sentence[0] for sentence in sentences if sentence), "")
    if isinstance(first, str):
        with suppress(TypeError):  # lists in place of tags
            offsets = sentence_offsets(sentences)
            numbers, names = number_items(sentences, int(offsets[-1]))
            _check_strings(tags := Tags(numbers, offsets, names), side)
            return tags, flat
    if one_sentence and not flat and isinstance(first, float):
        sentences = [sentences]
    with suppress(ValueError):  # rows of different lengths
        values: Array = np.array(flattened(sentences))
        if values.dtype.kind in "iuf":
            return Tags(values, sentence_offsets(sentences), None), flat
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


def source_of(
    side: int, tags: Ints, offsets: Ints, names: list[Any], weights: Floats | None = None, scores: Floats | None = None
) -> Source:
    """`offsets` are the sentences' bounds."""
    whole = Block(IN_MEMORY[side], len(tags), offsets[:-1], None, tags, None, None, scores, weights)
    blocks = iter([whole]) if len(tags) <= sequences.BLOCK_SIZE else _in_batches(whole, offsets)
    return Source(whole.origin, "tags", blocks, names)


def _in_batches(whole: Block, offsets: Ints) -> Iterator[Block]:
    for first, stop in batches(offsets):
        start, end = offsets.item(first), offsets.item(stop)
        yield whole.part(slice(start, end), end - start, offsets[first:stop] - start, EMPTY)
