"""One side's spans in an aligned stretch, on the shared axis and with the shared labels."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import numpy as np

from spaneval.align.axis import Placement
from spaneval.align.feed import Feed
from spaneval.model.arrays import Ints, where
from spaneval.model.block import GOLD, Block
from spaneval.model.decode import Decoded, decode, mean_scores
from spaneval.model.labels import Labels
from spaneval.model.schemes import OUTSIDE
from spaneval.model.settings import Settings
from spaneval.model.spans import Spans
from spaneval.model.tags import TagTable
from spaneval.scoring.confidence import Threshold
from spaneval.scoring.repair import Repair
from spaneval.scoring.tokens import unskipped


def first_tags(feed: Feed) -> set[str]:
    """The tags that a side starts with, in capitals."""
    tags = feed.block.tags
    return set() if tags is None else {feed.source.names[tag].upper() for tag in where(np.bincount(tags)).tolist()}


def marks_words(feed: Feed) -> bool:
    """Whether tags segment the text, as B M E S do. If they mark entities among O, the tokens are the words."""
    tags = first_tags(feed)
    return OUTSIDE not in tags or not tags.isdisjoint("BMES") or feed.block.text is None


class Shared:
    """The table of two sides from memory. Where the prediction has gold's very tags, they are decoded once."""

    def __init__(self, table: TagTable) -> None:
        self.table = table
        self._last: tuple[Ints | None, Decoded] | None = None

    def decoded(self, block: Block) -> Decoded:
        if self._last is None or self._last[0] is not block.tags:
            self._last = block.tags, decode(block, self.table)
        return self._last[1]


class Extractor:
    def __init__(
        self, feed: Feed, side: int, task: str, labels: Labels, settings: Settings, shared: Shared | None = None
    ) -> None:
        source = feed.source
        self.side = side
        self.decodes = source.kind == "tags" and task != "labels" and (task != "words" or marks_words(feed))
        self._shared = shared
        self.table = shared.table if shared else TagTable(source.names, side, labels, settings, prefixed=self.decodes)
        self._repair = Repair(self.table, side, settings)
        self.forms = self._repair.forms if self.decodes else None
        self.spellings: dict[str, int] = {}  # in files: how many predicted spans had each spelling
        self._threshold = None if side == GOLD or settings.threshold is None else Threshold(self.table, settings)
        self._task = task
        self._labels = labels
        self._named = self.decodes or source.kind == "spans" or task == "labels"
        if self.decodes:
            feed.table = self.table

    def update(self) -> None:
        if self._named and not self._shared:
            self.table.update()

    def all_spans(self, feed: Feed) -> Iterator[tuple[Block, Spans]]:
        """Each block and its spans, where there is no other side."""
        for block in feed.blocks():
            self.update()
            yield block, self.spans(Placement(block), unskipped(block, self.table))

    def spans(self, placement: Placement, kept: Ints | None) -> Spans:
        """The spans of the `kept` positions, on the axis."""
        block = placement.block
        if self.decodes:
            spans = self._from_tags(placement, kept, self.table)
            if deeper := self.table.deeper:
                spans = Spans.join([spans, *(self._from_tags(placement, kept, table) for table in deeper.layers())])
        elif block.spans is not None:
            self.table.check(block.spans.label, block, block.spans.start)
            spans = self._labelled(block.spans.copy(block.spans.flat), self.table)
        else:
            spans = self._from_tokens(placement, kept)
        if self._threshold:
            spans = self._threshold.applied(spans, block)
        if placement.offsets is None:
            spans.first, spans.stop = spans.start, spans.end
            return spans
        spans = _placed(spans, placement)
        blank = spans.start == spans.end
        if blank.any():
            spans.flat = False
            return spans[~blank] if self._task == "words" else spans
        return spans

    def _from_tags(self, placement: Placement, kept: Ints | None, table: TagTable) -> Spans:
        block = placement.block
        decoded = (
            self._shared.decoded(block)
            if self._shared and table is self.table and kept is None
            else decode(block, table, kept)
        )
        faulty = self._repair.dropped(decoded, block, table, kept)
        first, stop, name = decoded
        score = None if block.scores is None else mean_scores(block.scores, first, stop, kept)
        spans = Spans(first, _past_pieces(stop, placement.pieces), name, score, flat=True)
        return self._labelled(spans if faulty is None else spans[~faulty], table)

    def _from_tokens(self, placement: Placement, kept: Ints | None) -> Spans:
        """Each token is a word, or an item with a class."""
        block = placement.block
        bounds = _counting(block.size.bit_length())[: block.size + 1]
        first, stop = (bounds[:-1], bounds[1:]) if kept is None else (kept, kept + 1)
        stop = _past_pieces(stop, placement.pieces)
        if not self._named:
            return Spans(first, stop, np.full(len(first), self.table.number(""), np.int8), flat=True)
        assert block.tags is not None
        names = block.tags if kept is None else block.tags[kept]
        self.table.check(names, block, kept)
        scores = None if block.scores is None else block.scores[first]
        return self._labelled(Spans(first, stop, names, scores, flat=True), self.table)

    def _labelled(self, spans: Spans, table: TagTable) -> Spans:
        if self.side != GOLD and self._labels.fold_case:
            uses = np.bincount(spans.label)
            for name in where(uses).tolist():
                spelling = table.spellings[name]
                self.spellings[spelling] = self.spellings.get(spelling, 0) + int(uses[name])
        spans.label = table.label[spans.label]
        return spans if self.decodes or not table.outside else spans[spans.label >= 0]


@lru_cache(maxsize=2)
def _counting(bits: int) -> Ints:
    """0, 1, 2 and so on, shared by the stretches that a result keeps."""
    numbers = np.arange(1 << bits)
    numbers.flags.writeable = False
    return numbers


def _past_pieces(stop: Ints, pieces: Ints) -> Ints:
    """Move ends past the word pieces that follow them."""
    if not len(pieces):
        return stop
    words_before = pieces - np.arange(len(pieces))
    earlier = pieces.searchsorted(stop)
    return stop + words_before.searchsorted(stop - earlier, "right") - earlier


def _placed(spans: Spans, placement: Placement) -> Spans:
    block, offsets = placement.block, placement.offsets
    if (
        block.spans is None
        and spans.flat
        and len(spans) == block.size
        and offsets is not None
        and placement.warp is None
    ):
        # Each token is a span. Words are many, so their offsets are not copied.
        placed = replace(spans, start=offsets[:-1], end=offsets[1:])
    else:
        placed = spans.moved(placement.starts, placement.ends)
        placed.end = placed.end if placement.warp is None else np.maximum(placed.start, placed.end)
    placed.first, placed.stop = spans.start, spans.end
    return placed
