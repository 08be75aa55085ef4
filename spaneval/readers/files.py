"""The choice between the file formats."""

from contextlib import ExitStack
from importlib import import_module
from os import PathLike
from typing import TypeAlias

from spaneval.core.block import GOLD, PRED, Source
from spaneval.core.errors import InputError
from spaneval.core.settings import Settings
from spaneval.readers import json_records
from spaneval.readers.request import Request
from spaneval.readers.stream import STANDARD_INPUT, InputFile

Path: TypeAlias = str | PathLike[str]

# Each format's module, in the order they are tried. Its `read(request, named)` gives a source for each side in
# the file, or None if the file is not its kind. `named` says that the user chose it, so it must not decline.
_MODULES = {
    "brat": "brat",
    "table": "tables",
    "json": "json_records",
    "pubtator": "pubtator",
    "conllu": "conllu",
    "tagged-words": "tagged_words",  # before the column reader, which would take its lines for rows
    "conll": "columns",
    "inline": "inline",
    "words": "segmented",
}


def read_file(request: Request) -> list[Source]:
    chosen = request.option("format")
    if chosen == "json" or request.file.suffix in json_records.SUFFIXES:
        request.file.line_limit = json_records.LINE_CHARACTERS
    for name in _MODULES if chosen == "auto" else [chosen]:
        sources: list[Source] = import_module(f"spaneval.readers.{_MODULES[name]}").read(request, chosen != "auto")
        if sources:
            break
    for source in sources:
        source.format = name
    if len(sources) < len(request.sides):
        raise InputError(
            f"this reads as {sources[0].description}, which holds one side only. Give the prediction as a second file",
            request.file.origin.name,
        )
    return sources


def read_alone(request: Request) -> Source:
    """A file that is read for its own sake, with no other side."""
    return read_file(request)[0]


def open_sides(
    gold: Path, pred: Path | None, settings: Settings, scores: bool, closing: ExitStack, held_gold: bytes | None = None
) -> tuple[Source, Source, InputFile]:
    """Gold, the prediction, and gold's file, whose progress is the run's."""
    if gold == pred == STANDARD_INPUT:
        raise InputError("standard input can be only one of the two files; for one file with both columns, give - once")
    files = [(gold, (GOLD, PRED))] if pred is None else [(gold, (GOLD,)), (pred, (PRED,))]
    requests = [
        Request(
            InputFile(path, settings.encoding[sides[0]], closing, held_gold if GOLD in sides else None),
            settings,
            sides,
            scores,
        )
        for path, sides in files
    ]
    requests[0].option("encoding")
    gold_source, pred_source = (source for request in requests for source in read_file(request))
    if hasattr(gold_source, "records") or hasattr(pred_source, "records"):  # asked so, to import nothing for others
        from spaneval.readers.records.sides import pair

        pair(gold_source, pred_source, settings)
    elif settings.task == "labels":
        from spaneval.readers.item_ids import pair_items

        pair_items(gold_source, pred_source, settings)
    return gold_source, pred_source, requests[0].file
