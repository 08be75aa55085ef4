"""The library's front door. Gold comes first, and options are keywords named as on the command line."""

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any

from spaneval.core.block import GOLD, PRED
from spaneval.core.errors import InputError, quoted
from spaneval.core.settings import Settings
from spaneval.pipeline import run, run_files
from spaneval.readers.tag_lists import tag_sources
from spaneval.readers.word_lists import word_source
from spaneval.result import Result


def score_tags(
    gold: Any, pred: Any, id2label: Sequence[str] | Mapping[Any, str] | None = None, **options: Any
) -> Result:
    """Score the spans that tags mark, in any scheme.

    Each side is one sentence's tags or a sequence of sentences. With `id2label`, they may be label ids, as
    lists, arrays or tensors, and the prediction may be logits; positions where gold is -100 are skipped.

    >>> score_tags(["B-PER", "I-PER", "O", "B-LOC"], ["B-PER", "I-PER", "O", "O"]).recall
    0.5
    """
    settings = Settings.of(options)
    return Result(run(*tag_sources(gold, pred, id2label), settings))


def score_words(
    gold: Any, pred: Any, vocab: Iterable[str] | str | PathLike[str] | None = None, **options: Any
) -> Result:
    """Score a word segmentation. A word is right if it has gold's place in the text.

    Each side is one sentence's words, a sequence of such lists, or segmented text as one string with a
    sentence a line. `vocab`, the words seen in training or the path of their file, adds `oov` and `iv`.

    >>> score_words("我/爱/中/国", "我/爱/中国").tp
    2
    """
    settings = Settings.of(options | {"vocab": vocab})
    return Result(run(word_source(gold, GOLD, settings), word_source(pred, PRED, settings), settings))


def score_files(gold: str | PathLike[str], pred: str | PathLike[str] | None = None, **options: Any) -> Result:
    """Score two files, each in any format that spaneval reads, or one file that holds both sides."""
    for path in (gold,) if pred is None else (gold, pred):
        if not isinstance(path, str | PathLike):
            raise InputError(f"score_files takes paths, not {quoted(path)}")
    return Result(run_files(gold, pred, Settings.of(options)))
