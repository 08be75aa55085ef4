"""The words task: words, boundaries, sentences, surface tokens and tagged words, of which one is the headline."""

from collections import Counter
from dataclasses import replace

import numpy as np

from spaneval.align.axis import Pair
from spaneval.align.feed import Feed
from spaneval.model.arrays import Array, Ints, where
from spaneval.model.block import GOLD, PRED, Pairing, Source
from spaneval.model.counts import Counts
from spaneval.model.errors import InputError, quoted
from spaneval.model.labels import Labels
from spaneval.model.settings import Settings
from spaneval.model.text import as_string
from spaneval.scoring.cuts import Sentences, boundaries, boundary_marks, sentence_ends, without_stand_ins
from spaneval.scoring.match.strict import twins
from spaneval.scoring.matched import Credit, Keep, Side
from spaneval.scoring.multiword import Words, pairs_by_form, words_of
from spaneval.scoring.parts_of_speech import PartsOfSpeech, has_parts_of_speech
from spaneval.scoring.scorer import NO_COUNTS, Scorer, by_name, counted_by_label
from spaneval.scoring.tally import Tally
from spaneval.scoring.tokens import Kept

# What one of the headline's spans is called, where it is no word.
_LABELS = {"boundaries": "boundary", "sentences": "sentence", "sentence-ends": "sentence end", "tokens": "token"}

_Sides = tuple[Side, Side]


class WordScorer(Scorer):
    def __init__(self, gold: Feed, pred: Feed, task: str, settings: Settings, keep: Keep) -> None:
        super().__init__(gold, pred, task, settings, keep)
        self._sources = gold.source, pred.source
        self._sentences = Sentences()
        self._text_errors = self._word_errors = 0.0  # the former are words that are wrong where the texts differ
        self._doubt: InputError | None = None
        self._parts_of_speech: PartsOfSpeech | None = None
        self._by_tag: Array = NO_COUNTS
        untagged = [source for source in self._sources if not has_parts_of_speech(source, settings.suffix)]
        if not untagged:
            self._parts_of_speech = PartsOfSpeech(self._sources, settings)
            self._parts_of_speech.labels.met = self._labels.met
        if settings.headline in _LABELS:
            met, self._labels = self._labels.met, Labels(settings, task, fold_case=False)
            self._labels.met, self._labels.names = met, [_LABELS[settings.headline]]
        elif settings.headline == "tagged":
            if not self._parts_of_speech:
                raise InputError(
                    f"`--headline tagged` needs parts of speech, and this has none: it reads as "
                    f"{untagged[0].form.description or 'plain words'}",
                    untagged[0].origin.name,
                )
            self._labels = self._parts_of_speech.labels

    @property
    def perfect(self) -> bool:
        others = (counts for name, counts in self._others.items() if name in ("words", "sentences", "tokens", "tagged"))
        return super().perfect and not any(counts.fp or counts.fn for counts in others)

    def finish(self) -> None:
        """Refuse what was only presumed to be segmented text, if most errors come from text that differs."""
        if self._doubt and 2 * self._text_errors > self._word_errors:
            raise self._doubt

    def tally(self, pairing: Pairing) -> Tally:
        tally = super().tally(pairing)
        if self._parts_of_speech:
            tally.by_tag = by_name(self._parts_of_speech.labels.names, self._by_tag)
        return tally

    def _score(self, pair: Pair, kept: Kept) -> tuple[Pair, Side, Side]:
        spans = self._gold.spans(pair.gold, kept.gold), self._pred.spans(pair.pred, kept.pred)
        pair, gold, pred = self._matched(pair, kept, *spans)
        _check_spans_are_words(gold)
        if len(pair.changed.starts):
            gold, pred = self._with_differences(pair, gold, pred)
        scores = self._cuts(pair, gold, pred) | self._words(gold, pred)
        for name, sides in scores.items():
            counts = _counts(*sides)
            self._word_errors += counts.fp + counts.fn if name == "words" else 0
            self._count_other(name, counts)
        return pair, *scores[self._settings.headline]

    def _cuts(self, pair: Pair, gold: Side, pred: Side) -> dict[str, _Sides]:
        """Boundaries are many, so they become spans only for the headline."""
        sentences = self._sentences.matched(pair, gold, pred)
        ends = sentences[GOLD].spans.end
        in_gold, in_pred = boundary_marks(
            gold.spans, pred.spans, pair.measured(ends) if self._settings.needs_lengths else ends
        )
        sentences = without_stand_ins(*sentences)
        found = {"sentences": sentences}
        if self._settings.headline == "sentence-ends":
            found["sentence-ends"] = sentence_ends(*sentences, all(feed.exhausted() for feed in self._feeds))
        if self._settings.headline == "boundaries":
            found["boundaries"] = boundaries(gold, in_gold, in_pred), boundaries(pred, in_pred, in_gold)
        else:
            marks = in_gold, in_pred, in_gold & in_pred
            self._count_other("boundaries", Counts(*(int(np.count_nonzero(places)) for places in marks)))
        return found

    def _words(self, gold: Side, pred: Side) -> dict[str, _Sides]:
        """`gold` and `pred` are the surface tokens."""
        found = {"words": (gold, pred)}
        if self._settings.headline == "tokens" or any(source.analyses is not None for source in self._sources):
            found["tokens"] = gold, pred
        words, right = None, None
        if any(side.block.parts is not None and side.block.parts.any() for side in (gold, pred)):
            self._check_strict(gold, pred)
            words = words_of(gold, self._sources[GOLD].analyses), words_of(pred, self._sources[PRED].analyses)
            right = _right_words(gold, pred, words)
            found["words"] = _credited(gold, words[GOLD], right[GOLD]), _credited(pred, words[PRED], right[PRED])
        if self._parts_of_speech:
            found["tagged"] = self._parts_of_speech.tagged(found["words"], words, right or _right_tokens(gold, pred))
            self._by_tag = counted_by_label(*found["tagged"], len(self._parts_of_speech.labels.names), self._by_tag)
        return found

    def _with_differences(self, pair: Pair, gold: Side, pred: Side) -> tuple[Side, Side]:
        """Under strict matching, a word is right only if its characters are gold's too."""
        sides = []
        for placement, side in ((pair.gold, gold), (pair.pred, pred)):
            changed = pair.changed.overlap(*placement.extents(side.spans.first, side.spans.stop))
            strict = self._settings.match == "strict"
            sides.append(side._replace(credit=Credit(side.credit.earned & ~changed)) if strict else side)
            worth = 1 if side.credit.worth is None else side.credit.worth
            self._text_errors += (worth - sides[-1].credit.earned.astype(float))[changed].sum()
        missing = self.remarks.get("missing")  # sentences with nothing opposite were asked for, and are no doubt
        if self._sources[GOLD].form.presumed and self._doubt is None and not missing:
            self._doubt = _not_surely_words(pair, self._sources, self.remarks["text-differs"].examples[0])
        return sides[GOLD], sides[PRED]

    def _check_strict(self, gold: Side, pred: Side) -> None:
        for block in (gold.block, pred.block):
            if self._settings.match != "strict" and block.parts is not None and block.parts.any():
                raise InputError(
                    "the words of this multiword token have no place in the text, "
                    f"which `--match {self._settings.match}` needs; drop the option",
                    block.place(int(where(block.parts)[0])),
                )


def _counts(gold: Side, pred: Side) -> Counts:
    earned = gold.credit.earned
    tp = int(np.count_nonzero(earned)) if earned.dtype == bool else earned.sum()
    return Counts.of(gold.credit.total_worth(), pred.credit.total_worth(), tp)


def _check_spans_are_words(gold: Side) -> None:
    """Words given by offset cover their text. Entities do not."""
    text, spans = gold.block.text, gold.spans
    if gold.block.spans is not None and text is not None and len(spans):
        offsets = text.characters().offsets
        if (offsets[spans.stop] - offsets[spans.first]).sum() < 0.9 * offsets[-1]:
            raise InputError(
                "these spans leave much of the text uncovered, so they are not its words. Give each record its tokens, "
                "or drop --task to score the spans",
                gold.block.place(0),
            )


def _not_surely_words(pair: Pair, sources: tuple[Source, Source], example: str) -> InputError:
    ways_out = ["If this really is segmented text, add --task words"]
    texts = [as_string(text.characters().codes) for side in (pair.gold, pair.pred) if (text := side.block.text)]
    marks = Counter(character for text in texts for character in text[:2000] if not character.isalnum())
    for mark, _ in marks.most_common(3):
        if len({text.replace(mark, "") for text in texts}) == 1:
            separators = dict.fromkeys(mark if mark in text else "auto" for text in texts)
            value = mark if mark == "," else ",".join(separators)
            ways_out = [
                f"If {quoted(mark)} separates the words, add `--separator {value}`; if it is text, --task words"
            ]
    if marks["/"] > 2:
        ways_out.append("if a tag follows each slash, --format tagged-words")
    if any(source.form.maybe_classes for source in sources):
        ways_out.append("if each line holds a class or a part of speech, --task labels")
    return InputError(
        "this was taken for segmented text, but the two sides differ more in their text than in their cuts: "
        f"{example}. It may be in a format that is not read. {'; '.join(ways_out)}",
        sources[GOLD].origin.name,
    )


def _right_tokens(gold: Side, pred: Side) -> tuple[Ints, Ints]:
    in_gold, in_pred = twins(gold.spans, pred.spans)
    right = where(gold.credit.earned[in_gold])
    return in_gold[right], in_pred[right]


def _right_words(gold: Side, pred: Side, words: tuple[Words, Words]) -> tuple[Ints, Ints]:
    """The indices of the words that pair: by form where there are multiword tokens, and elsewhere by place."""
    in_gold, in_pred = twins(gold.spans, pred.spans)
    text = pred.block.text or gold.block.text  # tags with no tokens of their own pair with gold's by position
    blocks = replace(gold.block, text=gold.block.text or text), replace(pred.block, text=text)
    gold_formed, pred_formed = pairs_by_form(words, (in_gold, in_pred), blocks)
    plain = where(gold.credit.earned[in_gold] & ~words[GOLD].multiword[in_gold] & ~words[PRED].multiword[in_pred])
    gold_placed, pred_placed = words[GOLD].offsets[in_gold[plain]], words[PRED].offsets[in_pred[plain]]
    # Only where a side's words overlap each other can one of these have paired by form as well.
    once = ~np.isin(gold_formed, gold_placed) & ~np.isin(pred_formed, pred_placed)
    return np.append(gold_placed, gold_formed[once]), np.append(pred_placed, pred_formed[once])


def _credited(tokens: Side, words: Words, right: Ints) -> Side:
    earned = np.zeros(len(words.spans), bool)
    earned[right] = True
    return tokens._replace(spans=words.spans, credit=Credit(earned))
