"""Class labels from memory: one an item, as lists, arrays, tensors or columns."""

from collections.abc import Sequence
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from spaneval.model.arrays import Array, Floats, Ints, as_doubles, where
from spaneval.model.block import GOLD, PRED, SIDES, Source
from spaneval.model.classes import class_name
from spaneval.model.errors import InputError, counted, quoted
from spaneval.read.objects.numbering import few_at_a_time, number_items
from spaneval.read.objects.sequences import as_array, as_sentences, sentence_offsets
from spaneval.read.objects.tag_lists import check_lengths, source_of

_MOST_COUNTED = 1 << 16  # integer classes in a range this small are numbered without sorting


class _Classes(NamedTuple):
    numbers: Ints
    values: list[Any]
    offsets: Ints  # of sentences; in a flat list each item is one


def class_sources(gold: Any, pred: Any, positive: Any, weights: Any, scores: Any) -> tuple[Source, Source, str | None]:
    """Both sides, and the name of the positive class."""
    sides = [_classes(gold, GOLD), _classes(pred, PRED)]
    size, predicted = (len(side.numbers) for side in sides)
    if size != predicted:
        raise InputError(
            f"gold has {counted(size, 'label')} and the prediction has {predicted:,}; each item needs both"
        )
    check_lengths(sides[GOLD].offsets, sides[PRED].offsets)
    # True, 1 and 1.0 are one class. It is called True only if nothing is a number.
    booleans = all(isinstance(value, bool | np.bool_) for side in sides for value in side.values)
    names = [_names(side, number, booleans) for number, side in enumerate(sides)]
    item_weights = _column(weights, "weights", size)
    if item_weights is not None and len(negative := where(item_weights < 0)):
        raise InputError(f"the weight {item_weights[negative[0]]:g} is below 0", f"weights, item {negative[0] + 1}")
    offsets = sides[GOLD].offsets
    in_gold = source_of(GOLD, sides[GOLD].numbers, offsets, names[GOLD], weights=item_weights)
    in_pred = source_of(PRED, sides[PRED].numbers, offsets, names[PRED], scores=_column(scores, "scores", size))
    return in_gold, in_pred, None if positive is None else _name(positive, booleans) or str(positive)


def _classes(value: Any, side: int) -> _Classes:
    if hasattr(value, "shape") and not hasattr(value, "columns"):
        array = as_array(value)
        if array.ndim == 2 and array.shape[1] == 1:
            array = array[:, 0]
        if array.ndim == 1 and array.dtype.kind in "biuf":
            return _Classes(*_number_array(array), np.arange(len(array) + 1))
        value = array
    sentences, flat = as_sentences(value, SIDES[side], "label")
    items: Sequence[Any] = sentences[0] if flat else ()
    if flat:
        sentences = [items[few] for few in few_at_a_time(len(items), len(items))]
    offsets = sentence_offsets(sentences)
    try:
        numbers, values = number_items(sentences, int(offsets[-1]))
    except TypeError:
        raise InputError("expected one label an item, each a string or a whole number", SIDES[side]) from None
    if not flat and not all(isinstance(label, str) for label in values):
        raise InputError(
            "expected one label an item, not rows of numbers. For logits or one-hot rows take argmax(axis=1); "
            "for sentences of ids, join them into one list",
            SIDES[side],
        )
    return _Classes(numbers, values, np.arange(len(items) + 1) if flat else offsets)


def _number_array(array: Array) -> tuple[Ints, list[Any]]:
    if array.dtype.kind in "iu" and len(array) and 0 <= array.min() <= array.max() < _MOST_COUNTED:
        array = array.astype(np.intp, copy=False)
        used = np.bincount(array) > 0
        return (used.cumsum(dtype=np.int32) - 1).take(array), where(used).tolist()
    values, numbers = np.unique(array, return_inverse=True)
    return numbers, values.tolist()


def _name(value: Any, booleans: bool) -> str | None:
    if isinstance(value, Real | np.bool_) and value in (0, 1):
        value = bool(value) if booleans else int(value)  # type: ignore[arg-type]
    return value if isinstance(value, str) else class_name(value)  # a string is no cell of a file, to be trimmed


def _names(classes: _Classes, side: int, booleans: bool) -> list[str]:
    names = []
    for number, value in enumerate(classes.values):
        if (name := _name(value, booleans)) is None:
            way_out = (
                "Pass probabilities as scores="
                if isinstance(value, float) and value == value
                else "Each item needs one"
            )
            raise InputError(
                f"{quoted(value)} is not a label: labels are strings or whole numbers. {way_out}",
                f"{SIDES[side]}, item {np.argmax(classes.numbers == number) + 1}",
            )
        names.append(name)
    return names


def _column(values: Any, name: str, size: int) -> Floats | None:
    if values is None:
        return None
    try:
        column = as_doubles(as_array(values))
    except (TypeError, ValueError):
        raise InputError(f"expected a number an item, not {quoted(values)}", name) from None
    if column.shape != (size,):
        raise InputError(f"expected {counted(size, 'number')}, one an item, not an array of shape {column.shape}", name)
    if len(faulty := where(~np.isfinite(column))):
        raise InputError(f"{column[faulty[0]]} is not a finite number", f"{name}, item {faulty[0] + 1}")
    return column
