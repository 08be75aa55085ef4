"""The items that a system saw in training: a list, or training data in gold's format."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from os import PathLike
from typing import Any

from spaneval.align.feed import Feed
from spaneval.align.records import unpaired
from spaneval.model.block import GOLD, Source
from spaneval.model.errors import InputError, quoted
from spaneval.model.labels import Labels
from spaneval.model.scripts import is_unspaced
from spaneval.model.settings import Settings
from spaneval.model.text import code_points, squeezed
from spaneval.read.notations.words import is_part_of_speech
from spaneval.read.plan import open_file
from spaneval.read.request import Request
from spaneval.read.stream import InputFile, not_text
from spaneval.scoring.extract import Extractor
from spaneval.scoring.vocabulary import items_of

_NEVER_LISTS = (".json", ".jsonl", ".ann", ".xlsx", ".conllu")
_SEVERAL_PARTS = re.compile(r"\s|[^\d|/,;][|/,;].")  # 1,000 and 1/2 are one
_WITH_COUNT = re.compile(r"\S+[\s,;]+\d+(\s+[A-Za-z]+)?")
_SEPARATOR = re.compile("[\t|/,;]")
_FEWEST_PHRASES = 10


def read_vocabulary(vocab: Any, task: str, settings: Settings) -> frozenset[str]:
    """Items lose their whitespace, which has no position, and nothing else."""
    if isinstance(vocab, str | PathLike):
        with ExitStack() as closing:
            return frozenset(_from_file(InputFile(vocab, settings.encoding[GOLD], closing), task, settings))
    try:
        return frozenset(_without_whitespace(vocab))
    except (TypeError, AttributeError):
        raise InputError(f"vocab is a path or a flat collection of strings, not {quoted(vocab)}") from None


def read_decodable_words(path: str, settings: Settings) -> tuple[frozenset[str], list[int]]:
    """And the lines that do not decode, as some in the bakeoff's Big5 list do. If most fail, the encoding is wrong."""
    with ExitStack() as closing:
        file = InputFile(path, settings.encoding[GOLD], closing)
        undecoded: list[int] = []
        file.undecoded = undecoded
        try:
            words = frozenset(_from_file(file, "words", settings))
        except InputError:
            if not undecoded:
                raise
            words = frozenset()
    if len(undecoded) > sum(not word.isascii() for word in words):
        raise not_text(file.encoding, file.origin.place(undecoded[0]))
    return words, undecoded


def _without_whitespace(items: Iterable[str]) -> Iterable[str]:
    return filter(None, map(squeezed, items))


def _from_file(file: InputFile, task: str, settings: Settings) -> Iterable[str]:
    if file.is_folder or file.suffix in _NEVER_LISTS or not _is_list(file):
        as_gold = replace(settings, task=task, format=("auto", "auto"), id=("order", "order"))
        (training,) = open_file(file, Request(file.origin.name, as_gold, (GOLD,), single=True))
        if training.notation.kind != "words" or task in ("words", "labels"):  # else a list of names
            return _items_in(unpaired(training, as_gold), task, settings)
    return (item for chunk in file.chunks() for item in _without_whitespace(chunk.data.decode().split("\n")))


def _items_in(training: Source, task: str, settings: Settings) -> Iterator[str]:
    """The words, or the text of the spans, of training data."""
    feed = Feed(training)
    extractor = Extractor(feed, GOLD, task, Labels(settings, task, fold_case=False), settings)
    for block, spans in extractor.all_spans(feed):
        yield from items_of(block, spans if block.parts is None else spans[block.parts.take(spans.first) == 0])
    for analysis in training.analyses or ():
        yield from (squeezed(form) for form, _ in analysis)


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
    # Only in a script with spaces can a listed item hold one.
    phrases = [
        line.split() for line in lines if not _SEPARATOR.search(line) and not is_unspaced(code_points(line)).any()
    ]
    rows = sum(is_part_of_speech(phrase[-1], phrase[0]) for phrase in phrases)  # such as "lake NN" and "Ana B-PER"
    short = sum(map(len, phrases)) < 3 * len(phrases)
    return short and len(phrases) >= max(0.9 * len(lines), _FEWEST_PHRASES) and 2 * rows < len(phrases)
