"""The items that a system saw in training: a list, or training data in gold's format."""

import re
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from os import PathLike
from typing import Any

from spaneval.core.block import GOLD
from spaneval.core.errors import InputError, quoted
from spaneval.core.settings import Settings
from spaneval.count.vocabulary import items_in
from spaneval.readers.files import read_alone
from spaneval.readers.request import Request
from spaneval.readers.segmented import is_part_of_speech
from spaneval.readers.stream import InputFile

_NEVER_LISTS = (".json", ".jsonl", ".ann", ".xlsx", ".conllu")
_SEVERAL_PARTS = re.compile(r"\s|[^\d|/,;][|/,;].")  # 1,000 and 1/2 are one
_WITH_COUNT = re.compile(r"\S+[\s,;]+\d+(\s+[A-Za-z]+)?")
# Thai, Lao, Tibetan, Burmese, Chinese and Japanese have no spaces inside words.
_PHRASE = re.compile("[^\t|/,;\u0e00-\u109f\u3000-\u9fff]+")
_FEWEST_PHRASES = 10


def read_vocabulary(vocab: Any, task: str, settings: Settings) -> frozenset[str]:
    """Items lose their whitespace, which has no position, and nothing else."""
    if isinstance(vocab, str | PathLike):
        with ExitStack() as closing:
            return frozenset(_from_file(InputFile(vocab, settings.encoding[GOLD], closing), task, settings))
    try:
        return frozenset(_without_whitespace(vocab))
    except (TypeError, AttributeError):
        raise InputError(f"vocab is a path or a collection of strings, not {quoted(vocab)}") from None


def _without_whitespace(items: Iterable[str]) -> Iterable[str]:
    return filter(None, map("".join, map(str.split, items)))


def _from_file(file: InputFile, task: str, settings: Settings) -> Iterable[str]:
    if file.path.is_dir() or file.suffix in _NEVER_LISTS or not _is_list(file):
        training = read_alone(Request(file, replace(settings, task=task, format=("auto", "auto")), (GOLD,)))
        if training.kind != "words" or task in ("words", "labels"):  # else a list of names
            return items_in(training, task, settings)
    return (item for chunk in file.chunks() for item in _without_whitespace(chunk.data.decode().split("\n")))


def _is_list(file: InputFile) -> bool:
    """In training data nearly every line has several parts. In a list few do, or else they are short phrases."""
    lines = [line[:1000].strip() for line in file.sample if line.strip()]
    if 2 * sum(bool(_SEVERAL_PARTS.search(line)) for line in lines) <= len(lines):
        return True
    if sum(bool(_WITH_COUNT.fullmatch(line)) for line in lines) >= 0.9 * len(lines) > 1:
        raise InputError(
            f"lines like {quoted(lines[-1])} hold a word and a number, and a vocabulary has an item a line. "
            "Keep the words alone, as with: awk '{print $1}'",
            file.origin.name,
        )
    phrases = [line.split() for line in lines if _PHRASE.fullmatch(line)]
    rows = sum(is_part_of_speech(phrase[-1], phrase[0]) for phrase in phrases)  # such as "lake NN" and "Ana B-PER"
    short = sum(map(len, phrases)) < 3 * len(phrases)
    return short and len(phrases) >= max(0.9 * len(lines), _FEWEST_PHRASES) and 2 * rows < len(phrases)
