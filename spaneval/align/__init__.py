"""Put both sides on one axis, stretch by stretch: by position if the tokens are the same, else by text."""

from collections.abc import Iterator

from spaneval.align.axis import Pair
from spaneval.align.feed import Feed
from spaneval.align.position import PositionAligner
from spaneval.model.remarks import Remarks
from spaneval.model.settings import Settings


def align(gold: Feed, pred: Feed, settings: Settings, remarks: Remarks, lengths: bool, words: bool) -> Iterator[Pair]:
    """With `lengths`, the axis counts characters wherever the text is known. With `words`, the cuts are scored."""
    by_position = PositionAligner(gold, pred, settings, lengths)
    by_text = None
    while not (gold.finished and pred.finished):
        if by_position.applies():
            pair = by_position.next_pair()
        else:
            from spaneval.align.characters import TextAligner

            by_text = by_text or TextAligner(gold, pred, settings, remarks, words)
            pair = by_text.next_pair()
        if pair:
            yield pair
