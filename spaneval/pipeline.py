"""The one way from two sources to a tally: align, decode, match, count."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import TypeAlias

from spaneval.align import align
from spaneval.align.feed import Feed
from spaneval.core.block import GOLD, Source
from spaneval.core.errors import InputError
from spaneval.core.settings import OPTIONS, Settings, flag
from spaneval.core.tally import Reading, Tally
from spaneval.count.extract import first_tags
from spaneval.count.scorer import Scorer
from spaneval.readers.files import Path, open_sides
from spaneval.readers.stream import STANDARD_INPUT, InputFile
from spaneval.readers.vocabulary import read_vocabulary

Progress: TypeAlias = Callable[[float | None], None]  # takes the share that is done, if it is known

_WORD_TAGS = frozenset("MESmes")  # with no label; B and I alone could as well mark entities
_READING_OPTIONS = ("format", "encoding", "column", "token_column", "separator", "offsets")
_TAG_OPTIONS = ("scheme", "suffix", "repair")
_LABEL_OPTIONS = ("only", "ignore", "unlabeled", "exact_labels")
_NOT_FOR_TASK = {
    "spans": ("positive", "k"),
    "words": ("positive", "k", "semeval", *_LABEL_OPTIONS),
    "labels": ("k", "match", "min_overlap", "semeval", "unlabeled", *_TAG_OPTIONS),
    "sets": tuple(OPTIONS.keys() - {"task", "k", "beta", "vocab"}),
}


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
    task = _task_of(gold_feed, settings)
    _check_sources(gold, pred, task, settings)
    _check_options(gold, pred, task, settings)
    if settings.vocab is not None:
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
    return scorer.tally((_reading(gold_feed), _reading(pred_feed)))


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

    def run_one(number: int, held_gold: bytes | None) -> Tally:
        with ExitStack() as closing:
            *sources, file = open_sides(gold, preds[number], settings, scores, closing, held_gold)

            def tick() -> None:
                if progress:
                    share = file.progress()
                    progress(None if share is None else (number + share) / len(preds))

            return run(sources[0], sources[1], settings, keep, tick, every_match)

    with ExitStack() as closing:
        held_gold = InputFile(gold, settings.encoding[GOLD], closing).held_if_piped() if len(preds) > 1 else None
    return [run_one(number, held_gold) for number in range(len(preds))]


def _task_of(gold: Feed, settings: Settings) -> str:
    if settings.task != "auto":
        return settings.task
    source = gold.source
    if source.kind == "tags" and settings.scheme[GOLD] != "io" and not _WORD_TAGS.isdisjoint(source.names):
        return "words" if first_tags(gold) <= set("BMIES") else "spans"
    return "words" if source.kind == "words" else "spans"


def _check_sources(gold: Source, pred: Source, task: str, settings: Settings) -> None:
    for source in (gold, pred):
        if task == "spans" and source.kind == "words":
            raise InputError(
                f"found no tags or spans: this reads as {source.description or 'words'}. If a column holds the "
                "tags, name it with --format conll --column N; to compare the words alone, add --task words",
                source.origin.name,
            )
        if task == "labels" and source.kind != "tags" and not source.tagged:
            raise InputError(
                f"--task labels needs one label an item, but this reads as {source.description or source.kind}",
                source.origin.name,
            )
        if task == "words" and source.kind == "words" and settings.align == "position":
            raise InputError("words are scored by their text, which --align position ignores; drop the option")


def _check_options(gold: Source, pred: Source, task: str, settings: Settings) -> None:
    """Refuse an option that could have no effect: the user expects one."""
    for name in settings.given:
        if name in _NOT_FOR_TASK.get(task, ()):
            raise InputError(f"{flag(name)} does not apply to the {task} task; drop it, or choose another --task")
        if name in _READING_OPTIONS and name not in gold.options + pred.options:
            read_as = " and ".join(dict.fromkeys(source.description or "input from memory" for source in (gold, pred)))
            raise InputError(f"{flag(name)} does not apply to {read_as}; drop it")
        if name in _TAG_OPTIONS and "tags" not in (gold.kind, pred.kind):
            raise InputError(f"{flag(name)} is about tags, and neither side has any; drop it")
    if settings.skip and gold.kind != "tags" and task != "labels":
        raise InputError("--skip names a tag of gold, and gold has no tags; drop it, or use --ignore for a label")


def _reading(feed: Feed) -> Reading:
    block, source = feed.block, feed.source
    has_tokens = block.spans is None or (block.text is not None and not block.text.running)
    return Reading(source.origin.name, source.description, feed.sentences, feed.positions if has_tokens else None)
