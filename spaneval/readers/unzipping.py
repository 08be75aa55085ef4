"""One stream of both sides' blocks as a stream for each side."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import TypeVar

_Item = TypeVar("_Item")


def unzip(groups: Iterator[Sequence[_Item]], size: int) -> list[Iterator[_Item]]:
    """One file's sides as streams of their own. Unlike `tee`, it lets go of each item at once."""
    queues: list[deque[_Item]] = [deque() for _ in range(size)]

    def stream(queue: deque[_Item]) -> Iterator[_Item]:
        while True:
            if not queue:
                for waiting, item in zip(queues, next(groups, ()), strict=False):
                    waiting.append(item)
            if not queue:
                return
            yield queue.popleft()

    return list(map(stream, queues))
