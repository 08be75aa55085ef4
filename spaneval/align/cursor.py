"""One side's records as a stream from which any number can be taken."""

from collections.abc import Iterator
from itertools import chain

from spaneval.read.records import Notation, Records, RecordSource


class Cursor:
    """What its first records have, the side is taken to have."""

    def __init__(self, source: RecordSource, side: int) -> None:
        self.source, self.side = source, side
        first = next(source.batches)
        self.has_texts = first.texts is not None and first.texts.count(None) < len(first)
        self.has_tokens = first.block is not None and first.block.text is not None
        self._batches: Iterator[Records] = chain([first], source.batches)
        self._held: Records | None = None

    @property
    def has_words(self) -> bool:
        """Whether the side has the text or the tokens that its spans or tags refer to."""
        return self.has_tokens or (self.has_texts and self.source.notation is Notation.CHARACTERS)

    def peek(self, size: int = 1) -> Records:
        """At least `size` whole records, unless fewer are left."""
        if self._held is None:
            self._batches = _whole(self._batches)
            self._held = next(self._batches)
        parts, wanted = [self._held], size - len(self._held)
        while wanted > 0 and (batch := next(self._batches, None)) is not None:
            parts.append(batch)
            wanted -= len(batch)
        self._held = Records.join(parts)
        return self._held

    def take(self, size: int) -> Records:
        held = self.peek(size)
        self._held = held[size:]
        return held[:size]

    def __iter__(self) -> Iterator[Records]:
        while size := len(self.peek()):
            yield self.take(size)

    def rest(self) -> Iterator[Records]:
        """What was not taken. If nothing was, a long sentence is not gathered into one batch."""
        yield from self._batches if self._held is None else self


def _whole(batches: Iterator[Records]) -> Iterator[Records]:
    """The same records, in batches that cut none in two."""
    unfinished: list[Records] = []
    for batch in batches:
        if batch.block is None or batch.block.closed:
            yield Records.join([*unfinished, batch])
            unfinished = []
        elif len(batch):
            joined = Records.join([*unfinished, batch])
            yield joined[:-1]
            unfinished = [joined[-1:]]
        else:
            unfinished.append(batch)
    if unfinished:
        yield Records.join(unfinished).closed()
