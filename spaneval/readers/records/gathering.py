"""What is parsed from a file, in batches that are quick to work on."""

import gc
from collections.abc import Callable, Iterator
from typing import TypeVar

from spaneval.readers import stream

_Part = TypeVar("_Part")


def gathered(parts: Iterator[_Part], bulk: Callable[[_Part], int]) -> Iterator[list[_Part]]:
    """In lists of about a chunk's size. Parsing is quickest a little at a time, and the later steps in bulk."""
    batch, size = [], 0
    for part in parts:
        batch.append(part)
        size += bulk(part)
        if size >= stream.CHUNK_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def uncollected(batches: Iterator[_Part]) -> Iterator[_Part]:
    """What is parsed has no cycles, yet its many lists would set the cycle collector searching the whole heap."""
    while True:
        collecting = gc.isenabled()
        gc.disable()
        try:
            batch = next(batches, None)
        finally:
            if collecting:
                gc.enable()
        if batch is None:
            return
        yield batch
