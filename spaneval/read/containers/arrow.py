"""Arrow tables and Parquet files, with the names that the `datasets` library stores for numbered classes."""

import io
import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from spaneval.model.arrays import Ints
from spaneval.model.block import Form
from spaneval.model.errors import InputError
from spaneval.model.text import PADDING, Text
from spaneval.read.containers.by_column import ByColumn
from spaneval.read.containers.frames import BATCH_ROWS, NumberedRows, frame_candidates
from spaneval.read.notations.tags import PackedLists, as_text, spelled_ids
from spaneval.read.request import FIELD_OPTIONS, Candidate, Request
from spaneval.read.stream import InputFile

_MOST_IDS = 1 << 12  # of numbered tags that are spelled by table
_BUFFER_BYTES = 1 << 20


def candidates(file: InputFile, request: Request, named: bool) -> Iterator[Candidate]:
    try:
        from pyarrow import ArrowException, parquet
    except ImportError:
        raise request.refusal(
            "reading Parquet needs pyarrow, which the extra 'arrow' has: pip install pyarrow"
        ) from None

    def batches() -> Iterator[ByColumn]:
        try:
            with file.refusing_failures():
                content = file.binary if file.binary.seekable() else io.BytesIO(file.binary.read())
                table = parquet.ParquetFile(content, buffer_size=_BUFFER_BYTES, pre_buffer=False)
                yield from by_column(table.iter_batches(BATCH_ROWS, use_threads=False), table.schema_arrow)
        except ArrowException as error:
            raise request.refusal(f"cannot read this as Parquet: {error}") from error

    form = Form("parquet", "Parquet", ("format", *FIELD_OPTIONS))
    return frame_candidates(batches(), NumberedRows(file.origin.name, is_file=True), request, form)


def by_column(batches: Iterable[Any], schema: Any) -> Iterator[ByColumn]:
    try:
        features = dict(
            json.loads((getattr(schema, "metadata", None) or {}).get(b"huggingface", "{}"))
            .get("info", {})
            .get("features")
            or {}
        )
    except (ValueError, TypeError, AttributeError):
        raise InputError("the description of this table's features is damaged, so its classes have no names") from None
    for batch in filter(len, batches):
        arrays = zip(batch.schema.names, batch.columns, strict=True)
        yield ByColumn({name: _column(array, features.get(name)) for name, array in arrays})


class _Column(Sequence[Any]):
    """Its values become Python objects only if they are asked for. `feature` is its type as `datasets` has it."""

    def __init__(self, array: Any, feature: Any) -> None:
        self._array, self._feature = array, feature if "ClassLabel" in str(feature) else None

    def __len__(self) -> int:
        return len(self._array)

    def __getitem__(self, rows: Any) -> Any:
        part = self._array[rows]
        return _named(part.to_pylist() if isinstance(rows, slice) else part.as_py(), self._feature)

    def __iter__(self) -> Iterator[Any]:
        return iter(list(self[:]))


class _Lists(_Column, PackedLists):
    """Lists of strings or of whole numbers, with no null."""

    def as_text(self) -> tuple[Text, Ints]:
        items, offsets = self._array.flatten(), self._array.offsets.to_numpy().astype(np.intp)
        bounds = offsets - offsets[0]
        if "string" in str(items.type):
            width = np.int64 if str(items.type) == "large_string" else np.int32
            _, ends, data = items.buffers()
            edges = np.frombuffer(ends, width)[items.offset :][: len(items) + 1].astype(np.intp)
            units = b"".join((memoryview(data)[edges[0] : edges[-1]], PADDING))
            if units.find(0) == len(units) - len(PADDING):
                edges -= edges[0]
                return Text(np.frombuffer(units, np.uint8), edges[:-1], edges[1:]), bounds
        elif np.ptp(ids := items.to_numpy().astype(np.intp)) < _MOST_IDS:
            names = _named(list(range(ids.min(), ids.max() + 1)), self._feature)
            return spelled_ids(ids - ids.min(), list(map(str, names))), bounds
        return as_text(self[:], "token or tag", (str, int))


def _column(array: Any, feature: Any) -> _Column:
    array = array.combine_chunks() if hasattr(array, "chunks") else array
    if not str(array.type).startswith(("list<", "large_list<")) or array.null_count:
        return _Column(array, feature)
    items = array.flatten()
    plain = str(items.type) in ("string", "large_string") or str(items.type).startswith(("int", "uint"))
    return (_Lists if plain and len(items) and not items.null_count else _Column)(array, feature)


def _named(value: Any, feature: Any) -> Any:
    """With the name of each class in place of its number. -1 is what `datasets` has for no class."""
    if feature is None or value is None:
        return value
    if isinstance(feature, list) or ("feature" in feature and "_type" in feature):
        return _named(value, feature[0] if isinstance(feature, list) else feature["feature"])
    if isinstance(value, list):
        return [_named(item, feature) for item in value]
    if isinstance(value, dict):
        return {key: _named(own, feature.get(key)) for key, own in value.items()}
    names = feature.get("names") or ()
    return value if not names or not -1 <= value < len(names) else None if value < 0 else names[value]
