"""One file, read and decoded for its own sake, with no other side to score it against."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spaneval.align.feed import Feed
from spaneval.core.arrays import Ints
from spaneval.core.block import GOLD, PRED, Block, Source
from spaneval.core.errors import InputError
from spaneval.core.labels import Labels
from spaneval.core.settings import OPTIONS, Settings, flag
from spaneval.core.spans import Spans
from spaneval.core.summary import Summary
from spaneval.core.tally import Tally
from spaneval.count.extract import Extractor
from spaneval.count.task import choose_task
from spaneval.readers.files import Path
from spaneval.readers.request import Request
from spaneval.readers.stream import InputFile


class Stretch(NamedTuple):
    block: Block
    spans: Spans  # in the block's positions, in order, each once


def request_alone(path: Path, settings: Settings, closing: ExitStack) -> Request:
    """The file is read as gold is, so where it has several tag columns the user must choose."""
    defaults = Settings()
    for name in (name for name in settings.given if OPTIONS[name].form == "sided"):
        first, second = getattr(settings, name)
        if second not in (first, getattr(defaults, name)[PRED]):
            raise InputError(f"one file has one {flag(name)}, not two; give one value")
    return Request(InputFile(path, settings.encoding[GOLD], closing), settings, (GOLD,), scores=True)


class Alone:
    def __init__(self, source: Source, settings: Settings) -> None:
        self.source, self.settings = source, settings
        self.feed = Feed(source)
        self.task = choose_task(self.feed, self.feed, settings)
        if source.doubtful:
            raise InputError(
                "these lines have the same number of fields and no tags. If they hold classes or parts of speech, "
                "add --task labels; if words, add --task words",
                source.origin.name,
            )
        self.labels = Labels(settings, self.task, fold_case=False)
        side = PRED if settings.repair == "discard" else GOLD  # gold's spans are never dropped
        self.extractor = Extractor(self.feed, side, self.task, self.labels, settings)
        self._counts: Ints = np.zeros(0, np.intp)

    def __iter__(self) -> Iterator[Stretch]:
        for block, listed in self.extractor.alone(self.feed):
            spans = listed.sorted_distinct()
            self.source.remarks.add("duplicates", len(listed) - len(spans))
            self._count(block, spans)
            yield Stretch(block, spans)

    def written(self, label: int) -> str:
        """A label as tags spell it: bare prefixes, and words, have none."""
        name = self.labels.names[label]
        return "" if name in ("span", "word") and name not in self.extractor.table.spellings else name

    def summary(self) -> Summary:
        """What was read so far, as the gold side of a result."""
        counts = zip(self.labels.names, self._counts.tolist(), strict=False)
        labels = {name: (count, 0.0, 0.0) for name, count in counts}
        tally = Tally(self.settings, self.task, (self.feed.reading(),) * 2, labels, forms=(self.extractor.forms, None))
        return Summary(replace(tally, remarks=self.source.remarks, met=self.labels.met or set()))

    def _count(self, block: Block, spans: Spans) -> None:
        counts = np.bincount(spans.label, minlength=len(self.labels.names))
        if block.parts is not None and self.source.analyses:  # a multiword token stands for its words
            counts += sum(len(self.source.analyses[part]) - 1 for part in block.parts[block.parts > 0].tolist())
        counts[: len(self._counts)] += self._counts
        self._counts = counts
