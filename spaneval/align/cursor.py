"""One side's records as a stream from which any number can be taken."""

from collections.abc import Iterator

from spaneval.read.batches import put_back
from spaneval.read.records import UNPLACED, Notation, Records, RecordSource, whole_records

_MOST_SEARCHED = 1 << 16  # records, for the first that has a span


class Cursor:
    """Whether the side has texts or tokens is judged from its first batch."""

    def __init__(self, source: RecordSource, side: int) -> None:
        self.source, self.side = source, side
        first = next(source.batches)
        self.has_texts = first.texts is not None and first.texts.count(None) < len(first)
        self.has_tokens = first.block is not None and first.block.text is not None
        # Whether it has the text or the tokens that its spans or tags refer to.
        self.has_own_text = self.has_tokens or (self.has_texts and source.notation is Notation.CHARACTERS)
        self._batches = put_back([first], source.batches)
        self._whole_batches = whole_records(self._batches)
        self._held: list[Records] = []
        self._latest: Records | None = None  # the last batch that was held, as a model for an empty one

    def peek(self, size: int = 1) -> Records:
        """At least `size` whole records, unless fewer are left."""
        if self._hold(size):
            return self._held[0]
        assert self._latest is not None
        return self._latest[:0]

    def take(self, size: int) -> Records:
        held = self.peek(size)
        self._held = [held[size:]] if size < len(held) else []
        return held[:size] if self._held else held

    def __iter__(self) -> Iterator[Records]:
        while self._hold(1):
            yield self._held.pop()

    def lists_only_strings(self) -> bool | None:
        """Whether it has no text, and its spans are strings. The first span tells; None if there is none."""
        if self.has_texts or self.has_tokens:
            return False
        size = 0
        while size <= _MOST_SEARCHED and len(records := self.peek(2 * size + 1)) > size:
            if records.stated and len(records.stated.spans):
                return bool(records.stated.spans.start[0] == UNPLACED)
            size = len(records)
        return None

    def rest(self) -> Iterator[Records]:
        """What was not taken. If nothing was, a long sentence is not gathered into one batch."""
        yield from self._batches if self._latest is None else self

    def _hold(self, size: int) -> bool:
        """Gather so many records into one batch. False if none is left."""
        wanted = size - sum(map(len, self._held))
        while wanted > 0 and (batch := next(self._whole_batches, None)) is not None:
            self._latest = batch
            self._held += [batch] if len(batch) else []
            wanted -= len(batch)
        if len(self._held) > 1:
            self._held = [Records.join(self._held)]
        return bool(self._held)
