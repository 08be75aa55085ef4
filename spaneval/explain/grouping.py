"""The spans that fell short of full credit, grouped into errors.

A gold span and a predicted one that overlap are in the same error, so each false positive and false negative
is in exactly one:

    gold   [---]        [-----]   [-------]   [--][---]   [--][----]
    pred          [--]  [---]     [--][---]   [-------]   [----][--]
           missed spurious  boundary  split     merge       tangled
"""

from typing import NamedTuple

import numpy as np

from spaneval.explain.result import label_order
from spaneval.model.arrays import Bools, Ints, filled_entries, offsets_of, ranges, where
from spaneval.model.spans import Spans
from spaneval.scoring.matched import Matched, Side

KINDS = {
    "missed": "a gold span with no prediction",
    "spurious": "a prediction with no gold span",
    "label": "the right bounds, the wrong label",
    "boundary": "the right label, the wrong bounds",
    "both": "the wrong label and the wrong bounds",
    "split": "one gold span, several predicted",
    "merge": "several gold spans, one predicted",
    "tangled": "several of each",
    "text": "the right place, with other characters",
}
MISSED, SPURIOUS, LABEL, BOUNDARY, BOTH, SPLIT, MERGE, TANGLED, TEXT = range(len(KINDS))

# By how many gold spans, then how many predicted: none, one or several.
_BY_NUMBER = np.array([[-1, SPURIOUS, -1], [MISSED, TEXT, SPLIT], [-1, MERGE, TANGLED]])
# One against one: by whether the bounds differ, then the labels.
_BY_DIFFERENCE = np.array([[TEXT, LABEL], [BOUNDARY, BOTH]])


class Members(NamedTuple):
    """One side's part in some errors: error `i` has `spans[offsets[i]:offsets[i + 1]]`."""

    spans: Ints
    offsets: Ints

    @classmethod
    def of(cls, index: Ints, error: Ints, errors: int) -> "Members":
        return cls(index[error.argsort(kind="stable")], offsets_of(np.bincount(error, minlength=errors)))

    def sizes(self) -> Ints:
        return self.offsets[1:] - self.offsets[:-1]

    def owners(self) -> Ints:
        """The error of each span in `spans`."""
        return np.repeat(np.arange(len(self.offsets) - 1), self.sizes())

    def of_errors(self, chosen: Ints) -> "Members":
        starts, ends = self.offsets[chosen], self.offsets[chosen + 1]
        return Members(self.spans[ranges(starts, ends)], offsets_of(ends - starts))


class Groups(NamedTuple):
    """The errors of one stretch, in the order of the text."""

    kind: Ints
    start: Ints  # on the axis
    members: tuple[Members, Members]

    def only(self, chosen: Ints) -> "Groups":
        gold, pred = (side.of_errors(chosen) for side in self.members)
        return Groups(self.kind[chosen], self.start[chosen], (gold, pred))


def fell_short(side: Side) -> Bools:
    earned, worth = side.credit
    return ~earned if earned.dtype == bool and worth is None else earned < (1 if worth is None else worth)


def _in_order(side: Side, labels: list[str]) -> Ints:
    """The spans that fell short. Labels are numbered as they are met, so ties go by their names."""
    spans, short = side.spans, where(fell_short(side))
    if spans.flat:
        return short
    ranks = np.argsort(sorted(range(len(labels)), key=lambda label: label_order(labels[label])))
    return short[np.lexsort((ranks[spans.label[short]], spans.end[short], spans.start[short]))]


def group(matched: Matched) -> Groups:
    in_gold, in_pred = _in_order(matched.gold, matched.labels), _in_order(matched.pred, matched.labels)
    gold, pred = matched.gold.spans, matched.pred.spans
    start = np.concatenate([gold.start[in_gold], pred.start[in_pred]])
    end = np.concatenate([gold.end[in_gold], pred.end[in_pred]])
    error, starts = _connected(start, end, len(in_gold))
    members = (
        Members.of(in_gold, error[: len(in_gold)], len(starts)),
        Members.of(in_pred, error[len(in_gold) :], len(starts)),
    )
    return Groups(_kinds(gold, pred, *members), starts, members)


def _connected(start: Ints, end: Ints, golds: int) -> tuple[Ints, Ints]:
    """The group of each span, and where each group starts. The first `golds` spans are gold's."""
    order = start.argsort(kind="stable")
    low, high = (places[order] for places in _on_shared_ground(start, end, golds))
    linked = where(low < high)
    joins = np.zeros(len(order), bool)
    joins[linked[1:]] = low[linked[1:]] < np.maximum.accumulate(high[linked[:-1]])
    number = (~joins).cumsum() - 1
    # A lone span may start among the spans of a group, so each takes the number of its group's first.
    number[linked] = np.maximum.accumulate(number[linked] * ~joins[linked])
    error = np.empty_like(number)
    error[order] = number
    return error, start[order[~joins]]


def _on_shared_ground(start: Ints, end: Ints, golds: int) -> tuple[Ints, Ints]:
    """The bounds on an axis of only what both sides cover: one side's nested spans do not link by themselves."""
    places, rank = np.unique(np.concatenate([start, end]), return_inverse=True)
    opens, closes = rank[: len(start)], rank[len(start) :]
    gold, pred = (
        (np.bincount(opens[side], minlength=len(places)) - np.bincount(closes[side], minlength=len(places))).cumsum()
        for side in (slice(golds), slice(golds, None))
    )
    shared = offsets_of((gold > 0) & (pred > 0))
    return shared[opens], shared[closes]


def _kinds(gold: Spans, pred: Spans, in_gold: Members, in_pred: Members) -> Ints:
    kind: Ints = _BY_NUMBER[np.minimum(in_gold.sizes(), 2), np.minimum(in_pred.sizes(), 2)]
    pairs = where(kind == TEXT)
    one, other = gold[in_gold.spans[in_gold.offsets[pairs]]], pred[in_pred.spans[in_pred.offsets[pairs]]]
    moved = (one.start != other.start) | (one.end != other.end)
    for pair, _ in set(filled_entries(one.holes)) ^ set(filled_entries(other.holes)):
        moved[pair] = True
    kind[pairs] = _BY_DIFFERENCE[moved.astype(int), (one.label != other.label).astype(int)]
    return kind
