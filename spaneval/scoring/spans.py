"""The spans task: entities, chunks and slots. Sets are scored as spans too."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from spaneval.align.axis import Pair
from spaneval.align.feed import Feed
from spaneval.model.arrays import filled_entries, where
from spaneval.model.block import Pairing
from spaneval.model.counts import Counts
from spaneval.model.errors import quoted
from spaneval.model.remarks import CHANGED_HITS, SEARCHED, STRINGS
from spaneval.model.settings import MATCHES, Settings
from spaneval.model.spans import Spans
from spaneval.scoring.distinct import Distinct
from spaneval.scoring.lengths import measured
from spaneval.scoring.match import match
from spaneval.scoring.matched import Keep, Side
from spaneval.scoring.scorer import Scorer
from spaneval.scoring.tally import Tally
from spaneval.scoring.tokens import Kept

# SemEval 2013's modes: how spans match, and whether labels count.
_SEMEVAL = {
    "strict": ("strict", True),
    "exact": ("strict", False),
    "partial": ("partial", False),
    "type": ("overlap", True),
}


class SpanScorer(Scorer):
    """`every_match` adds the overall counts under each --match to the tally's `others`."""

    def __init__(self, gold: Feed, pred: Feed, task: str, settings: Settings, keep: Keep, every_match: bool) -> None:
        # Under --distinct, which spans count is known only at the end, so a watcher sees the stretches then.
        self._late_watch = keep if callable(keep) and settings.distinct != "none" else None
        super().__init__(gold, pred, task, settings, bool(self._late_watch) or keep)
        self._every_match = every_match
        self.needs_lengths |= every_match
        self._same_text = settings.span_text == "same" or (settings.span_text == "auto" and pred.source.form.marked_up)
        self._distinct = None if settings.distinct == "none" else Distinct(settings.distinct == "document", bool(keep))
        self._every_match &= self._distinct is None

    def tally(self, pairing: Pairing) -> Tally:
        if self._distinct:
            self._by_label = self._distinct.by_label(len(self._labels.names))
            self._kept = self._kept and list(self._distinct.thinned(self._kept))
        if self._late_watch:
            for stretch in self._kept or ():
                self._late_watch(stretch)
        return super().tally(pairing)

    def _score(self, pair: Pair, kept: Kept) -> tuple[Pair, Side, Side]:
        gold_spans, pred_spans = self._gold.spans(pair.gold, kept.gold), self._pred.spans(pair.pred, kept.pred)
        if pred_spans.string is not None:
            from spaneval.scoring.strings import at_gold_places

            pred_spans = at_gold_places(pair, gold_spans, pred_spans)
            self._note_strings(pair, pred_spans)
        if gold_spans.string is not None:
            self.remarks.add(SEARCHED, len(filled_entries(gold_spans.string)))
        if self._same_text and len(pair.changed.starts):
            pred_spans = _with_differing_texts(pair, pred_spans)
        pair, gold, pred = self._matched(pair, kept, gold_spans, pred_spans)
        if len(pair.changed.starts):
            changed = pair.changed.overlap(*pair.gold.extents(gold.spans.first, gold.spans.stop))
            self.remarks.add(CHANGED_HITS, int(np.count_nonzero(gold.credit.earned[changed])))
        if self._distinct:
            self._distinct.add(pair, gold, pred)
        if self._settings.semeval or self._every_match:
            for name, counts in self._other_matches(pair, gold.spans, pred.spans):
                self._count_other(name, counts)
        return pair, gold, pred

    def _note_strings(self, pair: Pair, pred: Spans) -> None:
        block, lost = pair.pred.block, filled_entries(pred.own_text)
        assert pred.string is not None
        strings = int(np.count_nonzero(pred.string))
        self.remarks.add(STRINGS, strings)
        self.remarks.add(SEARCHED, strings - len(lost))
        places = (
            f"{block.place(int(pred.first[span]))} has " * block.origin.is_file + quoted(text) for span, text in lost
        )
        self.remarks.add("not-found", len(lost), places)

    def _other_matches(self, pair: Pair, gold: Spans, pred: Spans) -> Iterator[tuple[str, Counts]]:
        if self._settings.semeval:
            unlabeled = gold.unlabeled().sorted_distinct(), pred.unlabeled().sorted_distinct()
            for name, (mode, labelled) in _SEMEVAL.items():
                yield f"semeval {name}", self._overall(*((gold, pred) if labelled else unlabeled), mode)
        for mode in MATCHES if self._every_match else ():
            unmeasured = mode == "coverage" and not self._settings.needs_lengths
            ours, theirs = (measured(spans, pair).sorted_distinct() if unmeasured else spans for spans in (gold, pred))
            yield f"match {mode}", self._overall(ours, theirs, mode)

    def _overall(self, gold: Spans, pred: Spans, mode: str) -> Counts:
        gold_credit, pred_credit = match(gold, pred, mode, self._settings.min_overlap)
        return Counts.of(gold_credit.total_worth(), pred_credit.total_worth(), gold_credit.earned.sum())


def _with_differing_texts(pair: Pair, pred: Spans) -> Spans:
    """A prediction whose text is not gold's gets that text as its own, so that it is the twin of no gold span."""
    text = pair.pred.block.text
    assert text is not None
    own_text = pred.own_texts()
    for span in where(pair.changed.overlap(pred.start, pred.end) & (pred.start < pred.end)).tolist():
        own_text[span] = text.excerpt(int(pred.first[span]), int(pred.stop[span])) or " "
    return replace(pred, own_text=own_text, flat=False)
