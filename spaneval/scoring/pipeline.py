"""The one way from two sides to a tally: pair the records, align, decode, match, count."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import TYPE_CHECKING, TypeAlias

from spaneval.align import align
from spaneval.align.feed import Feed
from spaneval.model.block import GOLD, Pairing, Source
from spaneval.model.errors import InputError
from spaneval.model.settings import Settings
from spaneval.scoring.matched import Keep, Watch
from spaneval.scoring.scorer import Scorer
from spaneval.scoring.spans import SpanScorer
from spaneval.scoring.tally import Tally
from spaneval.scoring.task import choose_task

if TYPE_CHECKING:
    from spaneval.read.plan import Input
    from spaneval.read.records import RecordSource

Progress: TypeAlias = Callable[[float | None], None]  # takes the share that is done, if it is known

_IN_ORDER = Pairing()


def run(gold: Source, pred: Source, settings: Settings, keep: Keep = True) -> Tally:
    """Of sides that need no pairing, such as tags from memory. With `keep`, the tally holds the matched spans too."""
    if settings.by_values:
        from spaneval.read.carried import with_given_fields

        gold = replace(
            gold, blocks=with_given_fields(gold.blocks, settings.by_values, lambda block: len(block.sentences))
        )
    return _scored(gold, pred, settings, keep).tally(_IN_ORDER)


def run_records(
    gold: "RecordSource",
    pred: "RecordSource",
    settings: Settings,
    keep: Keep = True,
    every_match: bool = False,
    one_file: bool = False,
    tick: Callable[[], None] | None = None,
) -> Tally:
    """`every_match` adds the overall counts under each --match. `tick` is called after each stretch."""
    from spaneval.align.records import pair
    from spaneval.read.carried import with_given_fields
    from spaneval.read.records import settle_offsets
    from spaneval.read.unread import check_perfect_score

    def after_stretch(scorer: Scorer) -> None:
        for unread in filter(None, (gold.unread, pred.unread)):
            if pred.unread and scorer.perfect:
                unread.catch_up()
            else:
                unread.stop()
        if tick:
            tick()

    if settings.by_values:
        gold = replace(gold, batches=with_given_fields(gold.batches, settings.by_values, len))
    paired = pair(gold, pred, settings, one_file)
    scorer = _scored(paired.gold, paired.pred, settings, keep, every_match, after_stretch)
    if pred.answers:
        pred.answers.refuse_if_none_was_read(scorer.remarks, pred.origin.name)
    settle_offsets((gold, pred), scorer.remarks)
    if pred.unread and scorer.perfect:
        check_perfect_score(None if one_file else gold.unread, pred.unread)
    return scorer.tally(paired.pairing())


def run_files(
    gold: "Input",
    preds: Sequence["Input | None"],
    settings: Settings,
    keep: bool | Sequence[Watch] = True,
    progress: Progress | None = None,
    every_match: bool = False,
) -> list[Tally]:
    """A tally for each prediction. None stands for the prediction in gold's own file.

    `keep` may have a watcher for each prediction, which is shown the stretches that are then not kept.
    """
    from spaneval.read.plan import plan_files
    from spaneval.read.stream import STANDARD_INPUT, InputFile

    if preds.count(STANDARD_INPUT) > 1:
        raise InputError("standard input can be only one of the files")
    scores = bool(keep) or settings.threshold is not None

    def run_one(number: int, settings: Settings) -> Tally:
        with ExitStack() as closing:
            plan = plan_files(gold, preds[number], settings, scores, closing, held_gold)

            def tick() -> None:
                if progress:
                    share = plan.progress()
                    progress(None if share is None else (number + share) / len(preds))

            own = keep if isinstance(keep, bool) else keep[number]
            return run_records(plan.gold, plan.pred, settings, own, every_match, plan.one_file, tick)

    with ExitStack() as closing:
        held_gold = (
            InputFile(gold, settings.encoding[GOLD], closing).held_if_piped()
            if len(preds) > 1 and not callable(gold)
            else None
        )
    first = run_one(0, settings)  # its settings hold the vocabulary, which may have come through a pipe
    return [first, *(run_one(number, first.settings) for number in range(1, len(preds)))]


def _scored(
    gold: Source,
    pred: Source,
    settings: Settings,
    keep: Keep,
    every_match: bool = False,
    after_stretch: Callable[[Scorer], None] | None = None,
) -> Scorer:
    gold_feed, pred_feed = Feed(gold), Feed(pred)
    task = choose_task(gold_feed, pred_feed, settings)
    if settings.vocab is not None:
        from spaneval.scoring.vocabulary_files import read_vocabulary

        settings = replace(settings, vocab=read_vocabulary(settings.vocab, task, settings))
    scorer = _scorer(gold_feed, pred_feed, task, settings, keep, every_match)
    for pair in align(gold_feed, pred_feed, settings, scorer.remarks, scorer.needs_lengths, task == "words"):
        try:
            scorer.add(pair)
        except InputError as error:  # a limit is met in a stretch, not at one place
            raise error if error.place else InputError(error.message, pair.gold.block.place(0)) from None
        if after_stretch:
            after_stretch(scorer)
    scorer.finish()
    scorer.remarks.absorb(gold.remarks)
    return scorer


def _scorer(gold: Feed, pred: Feed, task: str, settings: Settings, keep: Keep, every_match: bool) -> Scorer:
    if task == "words":
        from spaneval.scoring.words import WordScorer

        return WordScorer(gold, pred, task, settings, keep)
    if task == "labels":
        from spaneval.scoring.classes import ClassScorer

        return ClassScorer(gold, pred, task, settings, keep)
    return SpanScorer(gold, pred, task, settings, keep, every_match)
