"""The one way from two sources to a tally: align, decode, match, count."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import TypeAlias

from spaneval.align import align
from spaneval.align.feed import Feed
from spaneval.core.block import GOLD, Source
from spaneval.core.errors import InputError
from spaneval.core.settings import Settings
from spaneval.core.tally import Tally
from spaneval.count.scorer import Scorer
from spaneval.count.task import choose_task
from spaneval.readers.files import Path, open_sides
from spaneval.readers.stream import STANDARD_INPUT, InputFile

Progress: TypeAlias = Callable[[float | None], None]  # takes the share that is done, if it is known


def run(
    gold: Source,
    pred: Source,
    settings: Settings,
    keep: bool = True,
    tick: Callable[[], None] | None = None,
    every_match: bool = False,
) -> Tally:
    """With `keep`, the tally holds the matched spans too; without, memory does not grow with the input.

    `tick` is called after each stretch. `every_match` adds the overall counts under each --match to `others`.
    """
    gold_feed, pred_feed = Feed(gold), Feed(pred)
    task = choose_task(gold_feed, pred_feed, settings)
    if settings.vocab is not None:
        from spaneval.readers.vocabulary import read_vocabulary

        settings = replace(settings, vocab=read_vocabulary(settings.vocab, task, settings))
    scorer = Scorer(gold_feed, pred_feed, task, settings, keep, every_match)
    for pair in align(gold_feed, pred_feed, settings, scorer.remarks, scorer.needs_lengths):
        try:
            scorer.add(pair)
        except InputError as error:  # a limit is met in a stretch, not at one place
            raise error if error.place else InputError(error.problem, pair.gold.block.place(0)) from None
        if tick:
            tick()
    scorer.remarks.absorb(gold.remarks)
    scorer.remarks.absorb(pred.remarks)
    return scorer.tally((gold_feed.reading(), pred_feed.reading()))


def run_files(
    gold: Path,
    preds: Sequence[Path | None],
    settings: Settings,
    keep: bool = True,
    progress: Progress | None = None,
    every_match: bool = False,
) -> list[Tally]:
    """A tally for each prediction. None stands for the prediction in gold's own file."""
    if preds.count(STANDARD_INPUT) > 1:
        raise InputError("standard input can be only one of the files")
    scores = keep or settings.threshold is not None

    def run_one(number: int, settings: Settings) -> Tally:
        with ExitStack() as closing:
            *sources, file = open_sides(gold, preds[number], settings, scores, closing, held_gold)

            def tick() -> None:
                if progress:
                    share = file.progress()
                    progress(None if share is None else (number + share) / len(preds))

            return run(sources[0], sources[1], settings, keep, tick, every_match)

    with ExitStack() as closing:
        held_gold = InputFile(gold, settings.encoding[GOLD], closing).held_if_piped() if len(preds) > 1 else None
    first = run_one(0, settings)  # its settings hold the vocabulary, which may have come through a pipe
    return [first, *(run_one(number, first.settings) for number in range(1, len(preds)))]
