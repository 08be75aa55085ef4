"""Items as a vocabulary holds them: as written, without whitespace."""

from collections.abc import Iterator

from spaneval.align.feed import Feed
from spaneval.core.arrays import where
from spaneval.core.block import GOLD, Block, Source
from spaneval.core.errors import InputError
from spaneval.core.labels import Labels
from spaneval.core.settings import Settings
from spaneval.core.spans import Spans
from spaneval.core.text import as_string
from spaneval.count.extract import Extractor


def items_of(block: Block, spans: Spans) -> list[str]:
    if block.text is None:
        raise InputError("--vocab needs the text, and there is none here", block.origin.name)
    codes, offsets = block.text.characters()
    text = as_string(codes)
    bounds = zip(offsets[spans.first].tolist(), offsets[spans.stop].tolist(), strict=True)
    items = [text[start:end] for start, end in bounds]
    if block.parts is not None and spans.shape is not None:  # the words of multiword tokens
        for word in where(spans.shape.astype(bool)).tolist():
            items[word] = "".join(spans.shape[word].split())
    return items


def items_in(training: Source, task: str, settings: Settings) -> Iterator[str]:
    """The words, or the text of the spans, of training data."""
    feed = Feed(training)
    extractor = Extractor(feed, GOLD, task, Labels(settings, task, fold_case=False), settings)
    for block, spans in extractor.alone(feed):
        yield from items_of(block, spans if block.parts is None else spans[block.parts.take(spans.first) == 0])
    for analysis in training.analyses or ():
        yield from ("".join(form.split()) for form, _ in analysis)
