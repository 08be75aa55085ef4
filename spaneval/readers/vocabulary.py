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
from spaneval.readers.stream import InputFile

_PARTS = re.compile(r"[^\s|/,;]+")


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
    lines = [line for line in file.sample if line.strip()]
    # In a word list few lines have several parts; in training data nearly all do.
    if file.suffix == ".json" or 2 * sum(len(_PARTS.findall(line, 0, 1000)) > 1 for line in lines) > len(lines):
        training = read_alone(Request(file, replace(settings, format=("auto", "auto")), (GOLD,)))
        if training.kind != "words" or task == "words":  # else a list of names
            return items_in(training, task, settings)
    return (item for chunk in file.chunks() for item in _without_whitespace(chunk.data.decode().split("\n")))
