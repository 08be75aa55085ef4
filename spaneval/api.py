"""The library's front door. Gold comes first, and options are keywords named as on the command line."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Any, Unpack

from spaneval.explain.result import Result
from spaneval.model.block import GOLD, PRED
from spaneval.model.errors import InputError, quoted
from spaneval.model.options import (
    AnyOptions,
    ClassOptions,
    Id2Label,
    Options,
    Path,
    TagOptions,
    Vocabulary,
    WordOptions,
)
from spaneval.model.settings import Settings
from spaneval.read.objects.tag_lists import tag_sources
from spaneval.read.objects.word_lists import word_source
from spaneval.scoring.pipeline import run, run_files, run_records

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from spaneval.explain.agreement import Agreement
    from spaneval.explain.changes import Diff
    from spaneval.explain.comparison import Comparison
    from spaneval.explain.grid import Grid
    from spaneval.explain.leaks import Leaks

# The options that only one function takes, with its kind of input.
_OWN_OPTIONS = {
    "tokens": "tags",
    "texts": "spans",
    "spans_key": "spans",
    "weights": "labels",
    "scores": "labels",
    "k": "sets",
}


def score(gold: Any, pred: Any = None, **options: Unpack[AnyOptions]) -> Result:
    """Score anything against anything: paths, data frames, Arrow tables, datasets, and what any `score_*` takes.

    With no `pred`, `gold` holds both sides. A string is a path, unless no such file exists and it reads as text.
    Lists of strings are tags if over a third of them are, and otherwise words; for classes, pass `task="labels"`.

    >>> score([["B-PER", "O"], ["B-LOC"]], [["B-PER", "O"], ["O"]]).recall
    0.5
    """
    from spaneval.read.objects.any_input import Input, classified, object_candidates

    given: dict[str, Any] = {name: value for name, value in options.items() if value is not None}
    own = {name: given.pop(name) for name in _OWN_OPTIONS if name in given}
    settings = Settings.of(given)
    # A side that could be either is words if the options or gold say that words are scored.
    of_words = replace(settings, task="words") if settings.task == "auto" else settings
    sides = [classified(gold, GOLD, settings if settings.headline == "words" else of_words)]
    if pred is not None:
        words = sides[GOLD].kind == "words" or settings.headline != "words"
        sides.append(classified(pred, PRED, of_words if words else settings))
    kinds = {side.kind for side in sides} - {"empty"}
    kind = "sets" if "k" in own or (sides[GOLD].kind == "sets" and not kinds & {"path", "frame"}) else None
    if kinds <= {"spans", "records"} and settings.task in ("auto", "spans") and not settings.id2label:
        kind = kind or "spans"
    elif len(kinds) == 1 and kinds <= {"tags", "words", "labels"}:
        kind = kind or kinds.pop()
    kind = kind if len(sides) > 1 else None
    for name in (name for name in own if _OWN_OPTIONS[name] != kind and name != "spans_key"):
        raise InputError(f"{name} is for two sides of {_OWN_OPTIONS[name]} from memory, which these are not; drop it")
    if kind == "words" and settings.task == "auto":
        sources = [word_source(side.value, number, settings) for number, side in enumerate(sides)]
        sources[GOLD].form = sources[GOLD].form._replace(presumed=not sources[GOLD].form.tagged, maybe_classes=True)
        return Result(run(sources[GOLD], sources[PRED], settings))
    if kind:
        return _BY_KIND[kind](sides[GOLD].value, sides[PRED].value, **given, **own)
    if "labels" in kinds and settings.task == "auto":
        settings = replace(settings, task="labels")

    def to_read(side: Input) -> Any:
        return side.value if side.kind == "path" else partial(object_candidates, side, spans_key=own.get("spans_key"))

    first, second, *_ = *map(to_read, sides), None
    return Result(run_files(first, [second], settings)[0])


def score_tags(
    gold: Any, pred: Any, id2label: Id2Label | None = None, tokens: Any = None, **options: Unpack[TagOptions]
) -> Result:
    """Score the spans that tags mark, in any scheme.

    Each side is one sentence's tags or a sequence of sentences. With `id2label`, they may be label ids, as
    lists, arrays or tensors, and the prediction may be logits, which give its spans confidence scores. Positions
    where gold is -100 are skipped. `tokens`, in the shape of gold, lets errors show their words.

    A span's confidence is the mean softmax probability of its tags. Rows that sum to 1 are used as they are.

    >>> score_tags(["B-PER", "I-PER", "O", "B-LOC"], ["B-PER", "I-PER", "O", "O"]).recall
    0.5
    """
    settings = Settings.of(options)
    sources = tag_sources(gold, pred, id2label, scores=True)
    if tokens is not None:
        from spaneval.read.objects.token_lists import with_tokens

        sources = with_tokens(sources, tokens, gold)
    return Result(run(*sources, settings))


def score_words(gold: Any, pred: Any, vocab: Vocabulary | None = None, **options: Unpack[WordOptions]) -> Result:
    """Score a word segmentation. A word is right if it has gold's place in the text.

    Each side is one sentence's words, a sequence of such lists, or segmented text as one string with a
    sentence a line. Words may have their tags: as `(word, tag)` pairs, as tagged text, as an analyser's output, or
    as the tokens of jieba, fugashi, Janome, Sudachi or spaCy.
    `vocab`, the words seen in training or the path of their file, adds `oov` and `iv`.

    >>> score_words("我/爱/中/国", "我/爱/中国").tp
    2
    """
    settings = Settings.of({**options, "vocab": vocab})
    return Result(run(word_source(gold, GOLD, settings), word_source(pred, PRED, settings), settings))


def score_files(gold: Path, pred: Path | None = None, **options: Unpack[Options]) -> Result:
    """Score two files, each in any format that spaneval reads, or one file that holds both sides."""
    for path in (gold,) if pred is None else (gold, pred):
        if not isinstance(path, str | PathLike):
            raise InputError(f"score_files takes paths, not {quoted(path)}")
    return Result(run_files(gold, [pred], Settings.of(options))[0])


def score_spans(
    gold: Any,
    pred: Any,
    texts: str | Iterable[str] | None = None,
    spans_key: str | None = None,
    **options: Unpack[Options],
) -> Result:
    """Score spans given by offset: `(start, end, label)` tuples, span dicts or spaCy Docs.

    Each side is one document's spans or a sequence of documents. With `texts`, a span may also be a
    `(string, label)` pair, which is looked up in its text. Of a Doc, `ents` are scored, or `spans[spans_key]`.
    For Flair, `spans_key` names the label type.

    A tuple's fourth item is its confidence, and `([(0, 4), (15, 18)], label)` is a discontinuous span.

    >>> score_spans([(0, 3, "PER"), (9, 14, "LOC")], [(0, 3, "PER"), (9, 12, "LOC")], match="partial").tp
    1.5
    """
    from spaneval.read.objects.span_lists import span_sources

    settings = Settings.of(options)
    return Result(run_records(*span_sources(gold, pred, texts, settings, spans_key), settings))


def score_labels(
    gold: Any, pred: Any, positive: Any = None, weights: Any = None, scores: Any = None, **options: Unpack[ClassOptions]
) -> Result:
    """Score one label an item: classes or parts of speech, as strings or whole numbers.

    With `positive`, the headline is that class. `weights` says how much each item counts. `scores`, each item's
    score for the positive class, allows `threshold` and `Result.curve`.

    >>> score_labels([1, 1, 0, 0], [1, 0, 0, 0], positive=1).tn
    2
    """
    from spaneval.read.objects.class_lists import class_sources

    *sources, positive = class_sources(gold, pred, positive, weights, scores)
    settings = _for_task("labels", {**options, "positive": positive})
    return Result(run(sources[GOLD], sources[PRED], settings))


def score_sets(gold: Any, pred: Any, k: int | None = None, **options: Unpack[Options]) -> Result:
    """Score the items that were found against those that should be. With `k`, only the first `k` predicted count.

    For several queries, add the results, or average their ratios.

    >>> score_sets({"a", "b", "c", "d"}, ["a", "x", "b", "c"], k=3).recall
    0.5
    """
    from spaneval.read.objects.set_lists import set_sources

    settings = _for_task("sets", {**options, "k": k})
    return Result(run(*set_sources(gold, pred, settings.k), settings))


def compare(
    baseline: Result, *others: Result, resamples: int = 10_000, seed: int = 0, names: Sequence[str] | None = None
) -> Comparison:
    """Set each result against the baseline: 95% intervals, and paired tests of the difference in F1.

    The results must come from the same gold and settings. With the baseline alone, it gives that one's interval.
    """
    from spaneval.explain.comparison import Comparison

    return Comparison.of([baseline, *others], resamples, seed, names)


def diff(
    old: Result, new: Result, kind: str | Iterable[str] = (), label: str | Iterable[str] = (), top: int | None = None
) -> Diff:
    """What the new result `fixed` and has `broken`, and which false positives it `removed` and `added`.

    Both must come from the same gold and settings. `kind` and `label` choose the changes; `top` limits the list.

    >>> diff(score_tags(["B-PER", "O"], ["O", "O"]), score_tags(["B-PER", "O"], ["B-PER", "B-LOC"]))
    <Diff fixed=1 broken=0 removed=0 added=1>
    """
    from spaneval.explain.changes import Diff

    return Diff(old, new, kind, label, top)


def grid(
    gold: Path, pred: Path, metric: str = "f1", executor: Executor | None = None, **options: Unpack[Options]
) -> Grid:
    """Score every file that two path patterns name, and average `metric` over each data set's and system's runs.

    The patterns take `{data}`, `{system}` and `{run}`. For `fp` and `fn`, the lowest mean is the best. `executor`
    is any `concurrent.futures` executor; without one, a large grid uses every core.
    """
    from spaneval.explain.grid import Grid

    return Grid.of(gold, pred, metric, Settings.of(options), executor)


def leaks(gold: Any, pred: Any = None, top: int | None = None, **options: Unpack[AnyOptions]) -> Leaks:
    """What a redactor left readable. It takes what `score` does. With `top=0`, nothing that it shows has any text.

    >>> leaks([(5, 13, "PER")], [(0, 8, "NAME")], texts="Call Ana Lima").leaks[0].exposed
    ('Lima',)
    """
    from spaneval.explain.leaks import SCORED_AS, Leaks

    scoring: dict[str, Any] = {**options, **SCORED_AS}
    settings = Settings.of({name: value for name, value in options.items() if name not in _OWN_OPTIONS})
    return Leaks.of(lambda _: score(gold, pred, **scoring), settings, top)


def agree(
    *annotations: Any, names: Sequence[str] | None = None, top: int | None = None, **options: Unpack[Options]
) -> Agreement:
    """How far annotators agree. Pass each one's work as `score` takes gold, or one export that names several.

    >>> agree([["B-PER", "O", "B-LOC"]], [["B-PER", "O", "O"]]).labels
    {'LOC': 0.0, 'PER': 1.0}
    """
    from spaneval.explain.agreement import Agreement
    from spaneval.read.objects.any_input import classified

    if not annotations:
        raise InputError("agree takes each annotator's work, or one export that names several")
    settings = Settings.of(options)
    return Agreement.of([classified(one, GOLD, settings) for one in annotations], names, settings, top)


def _for_task(task: str, options: dict[str, Any]) -> Settings:
    if (given := options.pop("task", task)) not in (task, "auto", None):
        raise InputError(f"score_{task} always counts {task}, so task cannot be {quoted(given)}")
    return Settings.of(options | {"task": task}) if task == "labels" else replace(Settings.of(options), task=task)


_BY_KIND: dict[str, Callable[..., Result]] = {
    "tags": score_tags,
    "words": score_words,
    "labels": score_labels,
    "spans": score_spans,
    "sets": score_sets,
}
