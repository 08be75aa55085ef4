"""One stream of both sides' blocks as a stream for each side."""

from collections import deque
from collections.abc import Iterator, Sequence

from spaneval.core.block import Block


def unzip(groups: Iterator[Sequence[Block]], size: int) -> list[Iterator[Block]]:
    """One file's sides as streams of their own. Unlike `tee`, it lets go of each block at once."""
    queues: list[deque[Block]] = [deque() for _ in range(size)]

    def stream(queue: deque[Block]) -> Iterator[Block]:
        while True:
            if not queue:
                for waiting, block in zip(queues, next(groups, ()), strict=False):
                    waiting.append(block)
            if not queue:
                return
            yield queue.popleft()

    return list(map(stream, queues))
