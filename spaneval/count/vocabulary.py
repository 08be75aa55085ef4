"""Items as a vocabulary holds them: as written, without whitespace."""

from collections.abc import Iterator

from spaneval.align.axis import Placement
from spaneval.align.feed import Feed
from spaneval.core.block import GOLD, Block, Source
from spaneval.core.errors import InputError
from spaneval.core.labels import Labels
from spaneval.core.settings import Settings
from spaneval.core.spans import Spans
from spaneval.core.text import as_string
from spaneval.count.extract import Extractor
from spaneval.count.tokens import unskipped


def items_of(block: Block, spans: Spans) -> list[str]:
    if block.text is None:
        raise InputError("--vocab needs the text, and there is none here", block.origin.name)
    codes, offsets = block.text.characters()
    text = as_string(codes)
    bounds = zip(offsets[spans.first].tolist(), offsets[spans.stop].tolist(), strict=True)
    return [text[start:end] for start, end in bounds]


def items_in(training: Source, task: str, settings: Settings) -> Iterator[str]:
    """The words, or the text of the spans, of training data."""
    feed = Feed(training)
    extractor = Extractor(feed, GOLD, task, Labels(settings, task, fold_case=False), settings)
    for block in feed.alone():
        extractor.update()
        yield from items_of(block, extractor.spans(Placement(block), unskipped(block, extractor.table)))
