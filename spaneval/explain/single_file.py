"""One file, read and decoded for its own sake, with no other side to score it against."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spaneval.align.feed import Feed
from spaneval.align.records import unpaired
from spaneval.explain.result import Result
from spaneval.model.arrays import Ints
from spaneval.model.block import GOLD, PRED, Block
from spaneval.model.errors import InputError, quoted
from spaneval.model.labels import Labels
from spaneval.model.scripts import inside_words
from spaneval.model.settings import OPTIONS, Settings, flag
from spaneval.model.spans import Spans
from spaneval.model.text import Text
from spaneval.read.records import RecordSource, settle_offsets
from spaneval.read.request import Request
from spaneval.read.stream import InputFile
from spaneval.scoring.extract import Extractor
from spaneval.scoring.tally import Tally
from spaneval.scoring.task import choose_task


class Stretch(NamedTuple):
    block: Block
    spans: Spans  # in the block's positions, in order, each once


def single_request(file: InputFile, settings: Settings) -> Request:
    """The file is read as gold is, so where it has several layers of tags the user must choose."""
    defaults = Settings()
    for name in (name for name in settings.given if OPTIONS[name].syntax == "sided"):
        first, second = getattr(settings, name)
        if second not in (first, getattr(defaults, name)[PRED]):
            raise InputError(f"one file has one {flag(name)}, not two; give one value")
    return Request(file.origin.name, settings, (GOLD,), scores=True, single=True)


class SingleFile:
    def __init__(self, records: RecordSource, settings: Settings) -> None:
        source = unpaired(records, settings)
        self.source, self.settings, self._records = source, settings, records
        self.feed = Feed(source)
        self.task = choose_task(self.feed, self.feed, settings)
        if source.form.maybe_classes:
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
        for block, listed in self.extractor.all_spans(self.feed):
            spans = listed.sorted_distinct()
            self.source.remarks.add("duplicates", len(listed) - len(spans))
            self._count(block, spans)
            if block.text is not None and block.text.running:
                self._note_cut_words(block, block.text, spans)
            yield Stretch(block, spans)
        settle_offsets([self._records], self.source.remarks)

    def written(self, label: int) -> str:
        """A label as tags spell it: bare prefixes, and words, have none."""
        name = self.labels.names[label]
        spelled = any(name in table.spellings for table in self.extractor.table.layers())
        return "" if name in ("span", "word") and not spelled else name

    def result(self) -> Result:
        """What was read so far, as the gold side of a result."""
        counts = zip(self.labels.names, self._counts.tolist(), strict=False)
        labels = {name: (count, 0.0, 0.0) for name, count in counts}
        tally = Tally(
            self.settings, self.task, (self.feed.reading(),) * 2, labels, form_totals=(self.extractor.forms, None)
        )
        return Result(replace(tally, remarks=self.source.remarks, met=self.labels.met or set()))

    def _note_cut_words(self, block: Block, text: Text, spans: Spans) -> None:
        cutting = spans[inside_words(text, spans.start, spans.end)]
        bounds = zip(cutting.start.tolist(), cutting.end.tolist(), strict=True)
        examples = (f"{block.place(start)} has {quoted(text.excerpt(start, end))}" for start, end in bounds)
        self.source.remarks.add("cut-words", len(cutting), examples)

    def _count(self, block: Block, spans: Spans) -> None:
        counts = np.bincount(spans.label, minlength=len(self.labels.names))
        if block.parts is not None and self.source.analyses:  # a multiword token stands for its words
            counts += sum(len(self.source.analyses[part]) - 1 for part in block.parts[block.parts > 0].tolist())
        counts[: len(self._counts)] += self._counts
        self._counts = counts
