"""A model's label ids and logits, to indices into its tags."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from spaneval.model.arrays import Array, Bools, Ints
from spaneval.model.errors import Fault, InputError, quoted

IGNORED_ID = -100  # PyTorch's ignore_index, which Hugging Face gives to padding and later word pieces


class IdTable:
    def __init__(self, id2label: Any) -> None:
        try:
            pairs = id2label.items() if isinstance(id2label, Mapping) else enumerate(id2label)
            table = sorted([(int(key), name) for key, name in pairs])  # a config read from JSON has keys like "0"
        except (TypeError, ValueError):
            table = []
        self.names: list[str] = [name for _, name in table if isinstance(name, str)]
        if not table or len(self.names) < len(table) or isinstance(id2label, str | set):
            raise InputError(f"id2label must be a list of tags, or a dict from id to tag, not {quoted(id2label)}")
        self._ids = [key for key, _ in table]
        self._counts_up = self._ids == list(range(len(table)))
        self._dtype = np.min_scalar_type(len(table))

    def indices(self, values: Array) -> Ints:
        """From an id, or a row of logits, for each token."""
        ids = self._best(values) if values.ndim > 1 else values
        if ids.dtype.kind == "f":
            _refuse(ids % 1 != 0, ids, "{} is not a label id; logits need a row for each token")
        ids = ids.astype(np.int64, copy=False)
        if self._counts_up and ids.view(np.uint64).max(initial=0) < len(self.names):  # as unsigned, -1 is huge
            return ids.astype(self._dtype)
        found = np.searchsorted(self._ids, ids)
        unknown = np.take(self._ids, found, mode="clip") != ids
        _refuse(
            unknown, ids, f"the id {{}} is not in id2label. Only {IGNORED_ID} is skipped, and only where gold has it"
        )
        return found.astype(self._dtype)

    def _best(self, logits: Array) -> Ints:
        if len(logits) and logits.shape[1:] != (self._ids[-1] + 1,):
            raise Fault(0, f"these logits have shape {logits.shape[1:]}, but id2label has {self._ids[-1] + 1} ids")
        best: Ints = logits.argmax(axis=1)
        _refuse(np.isnan(logits[np.arange(len(best)), best]), best, "the logits hold NaN, so they name no label")
        return best


def _refuse(faulty: Bools, values: Array, problem: str) -> None:
    if faulty.any():
        at = int(faulty.argmax())
        raise Fault(at, problem.format(values[at]))
