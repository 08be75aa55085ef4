"""Match each stretch's spans and add up the counts."""

from dataclasses import replace

import numpy as np

from spaneval.align.axis import Pair
from spaneval.align.feed import Feed
from spaneval.core.arrays import Array, Bools, Ints
from spaneval.core.block import GOLD, PRED
from spaneval.core.counts import Counts
from spaneval.core.labels import Labels
from spaneval.core.matched import Credit, Matched, Side, Trail
from spaneval.core.notes import CHANGED_HITS
from spaneval.core.remarks import Remarks
from spaneval.core.settings import Settings
from spaneval.core.spans import Spans
from spaneval.core.tags import shared_table
from spaneval.core.tally import Reading, Tally
from spaneval.count.classes import as_items, confusions, weighed
from spaneval.count.extract import Extractor
from spaneval.count.lengths import measured, settle_ruler
from spaneval.count.modes import other_matches
from spaneval.count.tokens import Kept, agreeing_tags, first_unpaired, kept_positions
from spaneval.count.vocabulary import items_of
from spaneval.count.words import WordScores
from spaneval.match import match


class Scorer:
    def __init__(self, gold: Feed, pred: Feed, task: str, settings: Settings, keep: bool, every_match: bool) -> None:
        self.remarks = Remarks()
        self._every_match = every_match and task == "spans"
        self.needs_lengths = settings.needs_lengths or self._every_match
        self._task, self._settings = task, settings
        table = shared_table(gold.source, pred.source, settings) if task == "spans" else None
        fold_case = bool(gold.source.description) and not settings.exact_labels
        self._labels = table.labels if table else Labels(settings, task, fold_case)
        self.gold = Extractor(gold, GOLD, task, self._labels, settings, table)
        self.pred = Extractor(pred, PRED, task, self._labels, settings, table)
        self._by_label: Array = np.zeros((3, 0), int)  # gold, predicted, credit
        self._others: dict[str, Counts] = {}
        self._confusion: dict[tuple[int, int], float] = {}
        self._tags_pair = self.gold.decodes and self.pred.decodes
        self._tags = self._tags_agreeing = 0
        self._words = WordScores(gold.source, pred.source, settings) if task == "words" else None
        self._kept: list[Matched] | None = [] if keep else None

    def add(self, pair: Pair) -> None:
        self.gold.update()
        self.pred.update()
        kept = kept_positions(pair, self.gold.table)
        if self._task == "labels":
            pair = as_items(pair, kept)
        gold_spans, pred_spans = self._spans(pair, kept)
        gold_credit, pred_credit = self._match(pair, gold_spans, pred_spans)
        gold = Side(pair.gold.block, self.gold.table.names, gold_spans, gold_credit)
        pred = Side(pair.pred.block, self.pred.table.names, pred_spans, pred_credit)
        if self._words:
            gold, pred, others = self._words.score(pair, gold, pred)
            for name, counts in others.items():
                self._count_other(name, counts)
        if self._task == "labels":
            gold, pred = weighed(gold, pred)
            self._count_classes(gold, pred, kept[GOLD])
        self._count_labels(gold, pred)
        self._tags_pair = self._tags_pair and first_unpaired(pair, kept) is None
        if self._tags_pair:
            tags, agreeing = agreeing_tags(pair, kept, (self.gold.table, self.pred.table))
            self._tags, self._tags_agreeing = self._tags + tags, self._tags_agreeing + agreeing
        if self._settings.semeval or self._every_match:
            for name, counts in other_matches(pair, gold.spans, pred.spans, self._settings, self._every_match):
                self._count_other(name, counts)
        seen = None if self._settings.vocab is None else self._count_seen(gold)
        if self._kept is not None:
            self._keep(pair, gold, pred, seen)

    def tally(self, readings: tuple[Reading, Reading]) -> Tally:
        names = self._labels.names
        return Tally(
            self._settings,
            self._task,
            readings,
            dict(zip(names, zip(*self._by_label.tolist(), strict=True), strict=False)),
            self._others,
            Counts(self._tags, self._tags, self._tags_agreeing) if self._tags_pair else None,
            {(names[gold], names[pred]): items for (gold, pred), items in self._confusion.items()},
            forms=(self.gold.forms, self.pred.forms),
            remarks=self.remarks,
            met=self._labels.met or set(),
            spellings=self.pred.spellings if self._labels.fold_case else None,
            trail=None if self._kept is None else Trail(tuple(self._kept)),
        )

    def _spans(self, pair: Pair, kept: Kept) -> tuple[Spans, Spans]:
        gold, pred = self.gold.spans(pair.gold, kept[GOLD]), self.pred.spans(pair.pred, kept[PRED])
        if self.needs_lengths:
            settle_ruler(pair, gold, kept[GOLD])
        if self._settings.needs_lengths:
            gold, pred = measured(gold, pair), measured(pred, pair)
        return self._each_once(gold), self._each_once(pred)

    def _each_once(self, spans: Spans) -> Spans:
        if spans.flat:
            return spans
        once = spans.sorted_distinct()
        self.remarks.add("duplicates", len(spans) - len(once))
        return once

    def _match(self, pair: Pair, gold: Spans, pred: Spans) -> tuple[Credit, Credit]:
        gold_credit, pred_credit = match(gold, pred, self._settings.match, self._settings.min_overlap)
        if not len(pair.changed.starts):
            return gold_credit, pred_credit
        gold_changed, pred_changed = (
            pair.changed.overlap(*side.extents(spans.first, spans.stop))
            for side, spans in ((pair.gold, gold), (pair.pred, pred))
        )
        if self._task == "words" and self._settings.match == "strict":
            return Credit(gold_credit.earned & ~gold_changed), Credit(pred_credit.earned & ~pred_changed)
        self.remarks.add(CHANGED_HITS, int(np.count_nonzero(gold_credit.earned[gold_changed])))
        return gold_credit, pred_credit

    def _count_labels(self, gold: Side, pred: Side) -> None:
        size = len(self._labels.names)
        counts = np.array(
            [
                _by_label(gold.spans.label, gold.credit.worth, size),
                _by_label(pred.spans.label, pred.credit.worth, size),
                _by_label(gold.spans.label, gold.credit.earned, size),
            ]
        )
        if known := self._by_label.shape[1]:
            counts = counts.astype(np.result_type(counts, self._by_label))
            counts[:, :known] += self._by_label
        self._by_label = counts

    def _count_classes(self, gold: Side, pred: Side, kept: Ints | None) -> None:
        for row, column, items in confusions(gold, pred, len(self._labels.names)):
            self._confusion[row, column] = self._confusion.get((row, column), 0) + items
        weights = gold.block.weights
        if weights is None:
            total: float = gold.block.size if kept is None else len(kept)
        else:
            total = weights.sum() if kept is None else weights[kept].sum()
        self._count_other("items", Counts.of(total, total, 0))

    def _count_other(self, name: str, counts: Counts) -> None:
        self._others[name] = self._others[name] + counts if name in self._others else counts

    def _count_seen(self, gold: Side) -> Bools:
        items = items_of(gold.block, gold.spans)
        seen = np.fromiter(map(self._settings.vocab.__contains__, items), bool, len(items))
        totals, earned = (np.bincount(seen, weights, 2) for weights in (gold.credit.worth, gold.credit.earned))
        for name, total, tp in zip(("oov", "iv"), totals.tolist(), earned.tolist(), strict=True):
            self._count_other(name, Counts.of(total, tp, tp))
        return seen

    def _keep(self, pair: Pair, gold: Side, pred: Side, seen: Bools | None) -> None:
        assert self._kept is not None
        if gold.block.text is not None or pred.block.text is not None:
            gold, pred = self._compacted(pair, gold, pred)
        sentences = pair.gold.starts(gold.block.sentences)
        if self._settings.needs_lengths:
            sentences = pair.measured(sentences)
        self._kept.append(Matched(gold, pred, self._labels.names, sentences, seen))

    def _compacted(self, pair: Pair, gold: Side, pred: Side) -> tuple[Side, Side]:
        gold_block = gold.block.compacted()
        if gold_block.text is not None and pair.by_position and self._settings.align != "position":
            pred_block = replace(pred.block, text=gold_block.text)  # the same tokens, held once
        else:
            pred_block = pred.block.compacted()
        return gold._replace(block=gold_block), pred._replace(block=pred_block)


def _by_label(label: Ints, weights: Array | None, size: int) -> Array:
    if weights is not None and weights.dtype != bool:
        return np.bincount(label, weights, size)
    if size == 1:  # as in segmentation, where spans are many
        return np.array([len(label) if weights is None else np.count_nonzero(weights)])
    return np.bincount(label if weights is None else label.compress(weights), minlength=size)
