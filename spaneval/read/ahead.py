"""Parsing the next chunk on another core while the last is scored. numpy lets go of the GIL as it works."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import islice
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Executor, Future

_Item = TypeVar("_Item")
_Parsed = TypeVar("_Parsed")
_IN_THIS_THREAD = 2  # chunks; a small file is read sooner than a thread starts


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Worker:
    """One thread for both sides of a run, since two would spend their time passing the GIL."""

    def __init__(self, closing: ExitStack) -> None:
        self._closing = closing
        self._thread: Executor | None = None

    def map(self, parse: Callable[[_Item], _Parsed], items: Iterator[_Item]) -> Iterator[_Parsed]:
        """As the built-in `map`. The calls come one at a time and in order, so `parse` may keep state of its own."""
        yield from map(parse, islice(items, _IN_THIS_THREAD if usable_cores() > 1 else None))
        pending: deque[Future[_Parsed]] = deque()
        for item in items:
            pending.append(self._started().submit(parse, item))
            if len(pending) > 1:
                yield pending.popleft().result()
        yield from (last.result() for last in pending)

    def _started(self) -> "Executor":
        from concurrent.futures import ThreadPoolExecutor

        self._thread = self._thread or self._closing.enter_context(ThreadPoolExecutor(1))
        return self._thread
