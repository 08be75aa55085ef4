"""What the readers of Python objects share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from spaneval.model.arrays import Array, Ints
from spaneval.model.errors import InputError, quoted

# Positions a block. The arrays of a block this size stay in the processor's cache.
BLOCK_SIZE = 1 << 17
_LISTS = frozenset((list, tuple))


def as_array(value: Any) -> Array:
    """A tensor of any framework as an array, without importing the framework."""
    if hasattr(value, "detach"):  # PyTorch: it may track gradients, be on a GPU, or be bfloat16
        value = value.detach().cpu()
        value = value.float() if "bfloat" in str(value.dtype) else value
    return np.asarray(value)


def as_sequence(value: Any, side: str, wanted: str) -> Sequence[Any]:
    """A list, tuple, array, column or generator as something with an order, a length and slices."""
    if isinstance(value, (list, tuple)):
        return value
    if isinstance(value, str | bytes | Mapping | Set) or hasattr(value, "columns"):
        raise InputError(f"expected {wanted}, not the {type(value).__name__} {quoted(value)}", side)
    try:
        return list(as_array(value).tolist() if hasattr(value, "shape") else value)
    except TypeError:
        raise InputError(f"expected {wanted}, not {quoted(value)}", side) from None


def as_sentences(value: Any, side: str, item: str) -> tuple[Sequence[Sequence[Any]], bool]:
    """One sentence or a sequence of them, as the latter; and whether it was the former."""
    sentences = (
        value if type(value) in _LISTS else as_sequence(value, side, f"a list of {item}s, or a list of such lists")
    )
    if not _LISTS.issuperset(map(type, sentences)):
        if isinstance(sentences[0], str) or not _holds_items(sentences[0]):
            return [sentences], True
        sentences = [
            as_sequence(sentence, f"{side}, sentence {number}", f"a list of {item}s")
            for number, sentence in enumerate(sentences, 1)
        ]
    return sentences, False


def _holds_items(value: Any) -> bool:
    return len(value.shape) > 0 if hasattr(value, "shape") else isinstance(value, Iterable)


def sentence_offsets(sentences: Sequence[Sequence[Any]]) -> Ints:
    return np.fromiter(accumulate(map(len, sentences), initial=0), np.intp, len(sentences) + 1)


def batches(offsets: Ints) -> Iterator[tuple[int, int]]:
    """Runs of sentences of about a block's size, and at least one run. `offsets` are the sentences' bounds."""
    last = len(offsets) - 1
    if offsets.item(last) <= BLOCK_SIZE:
        return iter([(0, last)])
    cuts = offsets.searchsorted(np.arange(BLOCK_SIZE, offsets[-1], BLOCK_SIZE))
    return pairwise(dict.fromkeys([0, *cuts[offsets[cuts] < offsets[-1]].tolist(), last]))
