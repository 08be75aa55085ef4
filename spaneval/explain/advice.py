"""What the errors say to work on."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from spaneval.explain.grouping import KINDS
from spaneval.explain.listing import GroupedStretch
from spaneval.model.arrays import Array, Floats
from spaneval.model.block import GOLD, PRED
from spaneval.model.counts import Counts
from spaneval.model.errors import counted
from spaneval.model.scripts import inside_words
from spaneval.scoring.notes import Note

_FEWEST_CUTS, _LEAST_SHARE_CUT = 3, 0.1  # of the wrong predictions


class Mending(NamedTuple):
    """By kind of error, what the totals would gain if its errors' predictions were gold's spans."""

    tp: Floats
    pred: Floats

    def gains(self, now: Counts, kinds: Iterable[str]) -> dict[str, float]:
        """The rise in F1 for each of these kinds, the largest first."""
        mended = dict(zip(KINDS, zip(self.tp.tolist(), self.pred.tolist(), strict=True), strict=True))
        gains = {kind: (now + Counts(0, mended[kind][1], mended[kind][0])).f1 - now.f1 for kind in kinds}
        return dict(sorted(gains.items(), key=lambda gain: -gain[1]))


def mending_of(stretch: GroupedStretch) -> Mending:
    def by_kind(side: int) -> list[Array]:
        """What the side's spans in errors are worth, and what they earned."""
        members, (earned, worth) = stretch.groups.members[side], stretch.side(side).credit
        kinds, chosen = stretch.groups.kind[members.owners()], members.spans
        if (counted := stretch.matched.counted) is not None:
            counts = counted[stretch.spans(side).label]
            kinds, chosen = kinds[counts], chosen[counts]
        return [np.bincount(kinds, None if own is None else own[chosen], len(KINDS)) for own in (worth, earned)]

    (gold, earned), (pred, _) = by_kind(GOLD), by_kind(PRED)
    return Mending(gold - earned, gold - pred)


def cutting_words(stretch: GroupedStretch) -> int:
    """How many wrong predictions by offset start or end inside a word."""
    text = stretch.block(PRED).text
    if stretch.matched.task != "spans" or text is None or not text.running or not len(spans := stretch.spans(PRED)):
        return 0
    return int(np.count_nonzero(inside_words(text, spans.first, spans.stop)))


def cut_words_note(cutting: int, wrong: int) -> Iterator[Note]:
    if cutting >= max(_FEWEST_CUTS, _LEAST_SHARE_CUT * wrong):
        message = (
            f"{counted(cutting, 'wrong prediction')} ({cutting / wrong:.0%}) start or end inside a word. If they come "
            'from a Transformers pipeline, give it aggregation_strategy="first": "simple" lets the pieces of one word '
            "take different labels."
        )
        yield Note("cut-words", cutting, message)
