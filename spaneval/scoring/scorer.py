"""What the scorers of all tasks do with each aligned stretch: count by label, and keep it if they are asked to."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from spaneval.align.axis import Pair
from spaneval.align.feed import Feed
from spaneval.model.arrays import EMPTY, Array, Bools, Ints, where
from spaneval.model.block import GOLD, PRED, Pairing
from spaneval.model.classes import label_key
from spaneval.model.counts import Counts
from spaneval.model.labels import Labels
from spaneval.model.remarks import Remarks
from spaneval.model.running_total import RunningTotal
from spaneval.model.settings import Settings
from spaneval.model.spans import Spans
from spaneval.model.tags import shared_table
from spaneval.scoring.extract import Extractor, Shared
from spaneval.scoring.lengths import measured, with_ruler
from spaneval.scoring.match import match
from spaneval.scoring.matched import Keep, Matched, Side, Stretches
from spaneval.scoring.tally import Tally, Triple
from spaneval.scoring.tokens import Kept, agreeing_tags, first_unpaired, kept_positions
from spaneval.scoring.vocabulary import items_of, look_up

if TYPE_CHECKING:
    from spaneval.scoring.by_record import Slicer

NO_COUNTS = np.zeros((3, 0), int)
_NO_TAGS = Counts()


class Scorer(ABC):
    """Unless the tally is to `keep` the matched spans, memory does not grow with the input."""

    def __init__(self, gold: Feed, pred: Feed, task: str, settings: Settings, keep: Keep) -> None:
        self.remarks = Remarks()
        self.needs_lengths = settings.needs_lengths  # whether the axis must count characters
        self._feeds, self._task, self._settings = (gold, pred), task, settings
        table = shared_table(gold.source, pred.source, settings) if task == "spans" else None
        fold_case = gold.source.origin.is_file and not settings.exact_labels
        self._labels = table.labels if table else Labels(settings, task, fold_case)
        shared = Shared(table) if table else None
        self._gold = Extractor(gold, GOLD, task, self._labels, settings, shared)
        self._pred = Extractor(pred, PRED, task, self._labels, settings, shared)
        self._by_label: Array = NO_COUNTS  # gold, predicted, credit
        self._others: dict[str, Counts] = {}
        self._confusion: dict[tuple[int, int], float] = {}
        self._tags = RunningTotal(_NO_TAGS) if self._gold.decodes and self._pred.decodes else None
        self._kept: list[Matched] | None = [] if keep is True else None
        self._watchers = [keep] if callable(keep) else []
        self._is_seen = None if settings.vocab is None else look_up(settings.vocab)
        self._slicer: Slicer | None = None
        if settings.by:
            from spaneval.scoring import by_record

            self._slicer = by_record.Slicer(settings.by)
            self._watchers.append(self._slicer.add)

    @abstractmethod
    def _score(self, pair: Pair, kept: Kept) -> tuple[Pair, Side, Side]:
        """Both sides' spans with their credit, and the pair on whose axis they lie. It counts the task's own scores."""

    def add(self, pair: Pair) -> None:
        self._gold.update()
        self._pred.update()
        kept = kept_positions(pair, self._gold.table)
        pair, gold, pred = self._score(pair, kept)
        self._by_label = counted_by_label(gold, pred, len(self._labels.names), self._by_label)
        tables = self._gold.table, self._pred.table
        if self._tags and not (tables[GOLD].deeper or tables[PRED].deeper or first_unpaired(pair, kept)):
            self._tags.add(
                partial(agreeing_tags, pair, kept, tables), gold.block.origin.is_file or pred.block.origin.is_file
            )
        else:
            self._tags = None
        if kept.skipped:
            gold, pred = gold.without(kept.skipped[GOLD]), pred.without(kept.skipped[PRED])
        seen = self._count_seen(gold, self._is_seen) if self._is_seen else None
        if self._kept is None and not self._watchers:
            return
        stretch = self._stretch(pair, gold, pred, seen)
        for watch in self._watchers:
            watch(stretch)
        if self._kept is not None:
            is_all = not self._kept and self._feeds[GOLD].finished  # of a small input, which has little to spare
            self._kept.append(stretch if is_all else stretch.compacted())

    def finish(self) -> None:  # noqa: B027 (most tasks have nothing to refuse)
        """Refuse what shows only once all is scored."""

    @property
    def perfect(self) -> bool:
        """Whether all that was scored so far is right."""
        return bool((self._by_label == self._by_label[0]).all())

    def tally(self, pairing: Pairing) -> Tally:
        names = self._labels.names
        return Tally(
            replace(self._settings, by_values=None) if self._settings.by_values else self._settings,
            self._task,
            (self._feeds[GOLD].reading(), self._feeds[PRED].reading()),
            by_name(names, self._by_label),
            self._others,
            self._tags,
            {(names[gold], names[pred]): items for (gold, pred), items in self._confusion.items()},
            form_totals=(self._gold.forms, self._pred.forms),
            remarks=self.remarks,
            met=self._labels.met or set(),
            spellings=self._pred.spellings if self._labels.fold_case else None,
            stretches=None if self._kept is None else Stretches(tuple(self._kept)),
            pairing=pairing,
            slices=self._slicer.finished(self._feeds[GOLD].source) if self._slicer else {},
        )

    def _matched(self, pair: Pair, kept: Kept, gold: Spans, pred: Spans) -> tuple[Pair, Side, Side]:
        """Spans on the pair's axis, matched as --match says."""
        if self.needs_lengths:
            pair = with_ruler(pair, gold, kept.gold)
        if self._settings.needs_lengths:
            gold, pred = measured(gold, pair), measured(pred, pair)
        gold, pred = self._each_once(gold), self._each_once(pred)
        gold_credit, pred_credit = match(gold, pred, self._settings.match, self._settings.min_overlap)
        gold_side = Side(pair.gold.block, self._gold.table.names, gold, gold_credit)
        return pair, gold_side, Side(pair.pred.block, self._pred.table.names, pred, pred_credit)

    def _each_once(self, spans: Spans) -> Spans:
        if spans.flat:
            return spans
        once = spans.sorted_distinct()
        self.remarks.add("duplicates", len(spans) - len(once))
        return once

    def _count_other(self, name: str, counts: Counts) -> None:
        self._others[name] = self._others[name] + counts if name in self._others else counts

    def _count_seen(self, gold: Side, is_seen: Callable[[str], bool]) -> Bools:
        items = items_of(gold.block, gold.spans)
        seen = np.fromiter(map(is_seen, items), bool, len(items))
        totals, earned = (np.bincount(seen, weights, 2) for weights in (gold.credit.worth, gold.credit.earned))
        for name, total, tp in zip(("oov", "iv"), totals.tolist(), earned.tolist(), strict=True):
            self._count_other(name, Counts.of(total, tp, tp))
        return seen

    def _stretch(self, pair: Pair, gold: Side, pred: Side, seen: Bools | None) -> Matched:
        text, names, settings = gold.block.text, self._labels.names, self._settings
        if text is not None and pair.by_position and settings.align != "position":  # the same tokens, held once
            pred = pred._replace(block=replace(pred.block, text=text))
        counted = None
        if settings.positive is not None:
            key = partial(label_key, task=self._task, fold_case=self._labels.fold_case)
            counted = np.array(list(map(key(settings.positive).__eq__, map(key, names))), bool)
        sentences, size = pair.gold.starts(gold.block.sentences), 0
        unmeasured = None if pair.by_position else EMPTY if settings.needs_lengths else pair.unmeasured
        if settings.needs_lengths:
            sentences, size = pair.measured(sentences), int(pair.measured(pair.gold.ends(gold.block.bounds[-1:]))[0])
        return Matched(gold, pred, names, sentences, seen, unmeasured, self._task, counted, size)


def counted_by_label(gold: Side, pred: Side, labels: int, so_far: Array) -> Array:
    """Rows of gold's counts, the prediction's and the credit, with a column for each label."""
    in_gold, in_pred = gold.spans.label, pred.spans.label
    counts = np.array(
        [
            _by_label(in_gold, gold.credit.worth, labels),
            _by_label(in_pred, pred.credit.worth, labels),
            _by_label(in_gold, gold.credit.earned, labels),
        ]
    )
    if so_far is not NO_COUNTS:
        counts = counts.astype(np.result_type(counts, so_far))
        counts[:, : so_far.shape[1]] += so_far
    return counts


def by_name(names: list[str], counts: Array) -> dict[str, Triple]:
    return dict(zip(names, zip(*counts.tolist(), strict=True), strict=False))


def _by_label(label: Ints, weights: Array | None, size: int) -> Array | list[int]:
    if weights is not None and weights.dtype.kind != "b":
        return np.bincount(label, weights, size)
    if size <= 1:  # as in segmentation, where spans are many
        return [len(label) if weights is None else int(np.count_nonzero(weights))] * size
    return np.bincount(label if weights is None else label[where(weights)], None, size)
