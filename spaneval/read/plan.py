"""The plan: how each file is read. It is made once, from both files' samples and the options.

1. Each format that the file's name and first lines allow lists its readings, the likeliest first.
2. The first reading of each file stands, unless its text disagrees with the other file's and another reading's
   agrees. Only the text is compared, never the tags, or a copy of gold would win.
3. The chosen readings are opened, each knowing the other. Every row is then read by them and checked against them.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from copy import copy
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from itertools import islice
from typing import NamedTuple, TypeAlias

from spaneval.model.block import GOLD, PRED, SIDES
from spaneval.model.errors import InputError
from spaneval.model.folding import likeness
from spaneval.model.options import Path
from spaneval.model.settings import Settings
from spaneval.read.ahead import Worker
from spaneval.read.records import Records, RecordSource
from spaneval.read.request import Candidate, Request
from spaneval.read.stream import STANDARD_INPUT, InputFile

JSON_LINE_CHARACTERS = 64_000_000  # a whole export is often one line
_AGREEING = 0.8  # the likeness of two texts that are surely the same one
_CLEARLY_BETTER = 0.2


class Format(NamedTuple):
    """`module` has `candidates(file, request, named)`. `named` says that the user chose it, so it must not decline."""

    name: str  # as --format gives it
    module: str
    suffixes: tuple[str, ...] = ()
    # A pattern that the sample must hold before the module is even loaded; none if no sample shows the format.
    # Every line of the sample comes after a newline, as a pattern that starts with one is searched quickly.
    sign: str = "^"
    openings: tuple[bytes, ...] = ()  # by which a file says what it is, whatever its name


# In the order in which they are tried, except that a format comes first for its own openings and suffixes.
_FORMATS = (
    Format("brat", "formats.brat", (".ann",), r"\A\nT\d+\t\S+ \d+ \d+[\t;]"),
    Format(
        "xml",
        "formats.xml_documents",
        (),
        r"\A\n<(?:collection[\s>]|\w+>\s*<TEXT>)",
        (b"<?xml", b"<!DOCTYPE collection"),
    ),
    Format("parquet", "containers.arrow", (".parquet",), "", (b"PAR1",)),
    Format("spacy", "formats.docbin", (".spacy",), ""),
    Format("webanno", "formats.webanno", (), "", (b"#FORMAT=",)),
    Format("json", "containers.json_files", (".json", ".jsonl", ".ndjson"), r"\A\n[\[{]"),
    Format("pubtator", "formats.pubtator", (".pubtator",), r"\A\n[^\s|]+\|t\|"),
    Format(
        "conllu",
        "formats.conllu",
        (".conllu",),
        r"\n(?: *+\d[\d.-]*+(?:(?: *+\t| ++)\S*+){9}|(?<=\A\n)# *global\.columns)",
    ),
    Format("mecab", "formats.analyses", (), r"(?m)\nEOS\s*$|\t(?:[^\t\n,詞]++|,(?!\*))*+[,詞]"),
    Format("table", "containers.tables", (".csv", ".xlsx", ".xlsm"), r'[,;"\t]'),
    Format("tagged-words", "formats.tagged_words"),  # before column files, which would take its lines for rows
    Format("conll", "containers.columns"),
    Format("inline", "formats.inline", (), r"</|\[|@@|:[A-Z]\w+>|intent:"),
    Format("words", "formats.segmented"),
)


# A path, or what lists the readings of an object in memory.
Input: TypeAlias = Path | Callable[[Request], Iterator[Candidate]]


class Plan(NamedTuple):
    gold: RecordSource
    pred: RecordSource
    one_file: bool
    progress: Callable[[], float | None]  # the share of gold's file that was read


def plan_files(
    gold: Input,
    pred: Input | None,
    settings: Settings,
    scores: bool,
    closing: ExitStack,
    held_gold: bytes | None = None,
) -> Plan:
    """With no `pred`, gold's file holds both sides. `held_gold` is its content, if it was read already."""
    if gold == pred == STANDARD_INPUT:
        raise InputError("standard input can be only one of the two files; for one file with both columns, give - once")
    files: list[InputFile] = []
    worker = Worker(closing)

    def readings(given: Input, *sides: int) -> Iterator[Candidate]:
        if callable(given):
            return given(Request(SIDES[sides[0]], settings, sides, scores))
        files.append(InputFile(given, settings.encoding[sides[0]], closing, held_gold if GOLD in sides else None))
        return _candidates(files[-1], Request(files[-1].origin.name, settings, sides, scores, worker=worker))

    def progress() -> float | None:
        return files[0].progress() if files else None

    if pred is None:
        sources = _all_sides(next(readings(gold, GOLD, PRED)), 2)
        return Plan(sources[GOLD], sources[PRED], True, progress)
    gold_readings, pred_readings = readings(gold, GOLD), readings(pred, PRED)
    gold_reading, pred_reading = next(gold_readings), next(pred_readings)
    if settings.task == "auto" and {gold_reading.task, pred_reading.task} == {"spans", "words"}:
        gold_reading, pred_reading = gold_reading.as_words or gold_reading, pred_reading.as_words or pred_reading
    if pred_reading.task == "words" and gold_reading.task == "spans" and settings.task != "words":
        # Plain lines may be inline markup whose first tag comes after the sample.
        pred_reading = next((one for one in _without_refusals(pred_readings) if one.task == "spans"), pred_reading)
    pred_reading = _best_agreeing(pred_reading, pred_readings, gold_reading.text)
    gold_reading = _best_agreeing(gold_reading, gold_readings, pred_reading.text)
    return Plan(gold_reading.open(pred_reading)[0], pred_reading.open(gold_reading)[0], False, progress)


class HeldGold:
    """A gold file that many predictions are scored against. It is planned once, and parsed once if it can be."""

    def __init__(self, path: Path, content: bytes | None, closing: ExitStack) -> None:
        self._path, self._content, self._closing = path, content, closing
        self._first: Candidate | None = None
        self._opened: dict[object, tuple[RecordSource, list[Records]]] = {}

    def __call__(self, request: Request) -> Iterator[Candidate]:
        self._first = self._first or next(self._readings(request))
        # A second reading, as words, can be opened only once.
        yield (
            next(self._readings(request))
            if self._first.as_words
            else self._first._replace(open=partial(self._open, request))
        )
        yield from islice(self._readings(request), 1, None)

    def _readings(self, request: Request) -> Iterator[Candidate]:
        file = InputFile(self._path, request.settings.encoding[GOLD], self._closing, self._content)
        return _candidates(file, replace(request, place=file.origin.name))

    def _open(self, request: Request, other: Candidate | None) -> list[RecordSource]:
        """How it is opened depends on the other side's reading, though not on its text."""
        shape = other and (
            other.task,
            other.keys,
            other.has_rivals,
            other.needs_text,
            other.presumed,
            other.items and (other.classes, other.header_doubt),
        )
        if shape not in self._opened:
            (source,) = next(self._readings(request)).open(other)
            if source.placer or source.unread:  # these learn from the other side as they are read
                return [source]
            self._opened[shape] = source, list(source.batches)
        source, batches = self._opened[shape]
        return [replace(source, batches=(replace(one, block=copy(one.block)) for one in batches))]


def open_file(file: InputFile, request: Request) -> list[RecordSource]:
    """A file with no other file beside it: a source for each side that it is asked for."""
    return _all_sides(next(_candidates(file, request)), len(request.sides))


def _all_sides(reading: Candidate, wanted: int) -> list[RecordSource]:
    sources = reading.open(None)
    if len(sources) < wanted:
        raise InputError(
            f"this reads as {sources[0].form.description or 'one list'}, which holds one side only. Give the "
            "prediction as a second file",
            sources[0].origin.name,
        )
    return sources


def open_every_side(file: InputFile, request: Request) -> list[RecordSource]:
    """Gold and the prediction if the file holds both, and else its one side. `request` asks for gold."""
    both = replace(request, sides=(GOLD, PRED), single=False)
    try:
        with file.rewinding():
            one_side = next(_candidates(file, request))
    except InputError:
        with suppress(InputError):
            if not request.gives("column") and len(sources := next(_candidates(file, both)).open(None)) > 1:
                return [replace(source, unread=None) for source in sources]
        raise
    return one_side.open(None)


def _candidates(file: InputFile, request: Request) -> Iterator[Candidate]:
    """The readings of the first format that has any. The last format always has."""
    request.option("encoding")
    chosen = request.option("format")
    if file.is_folder:
        by_name = [one for one in _FORMATS if one.name in ("brat", "xml")]
    else:
        opening = file.opening if chosen == "auto" and not file.is_workbook else b""
        by_name = [one for one in _FORMATS if opening.startswith(one.openings)]
        by_name += (one for one in _FORMATS if file.suffix in one.suffixes)
    formats = [one for one in _FORMATS if one.name == chosen] or [*by_name, *_FORMATS]
    if formats[0].name in ("json", "xml"):
        file.line_limit = JSON_LINE_CHARACTERS
    opening_lines = cache(lambda: "\n" + "\n".join(file.sample).lstrip())  # a file that is not text has none
    for one in formats:
        if chosen != "auto" or one in by_name or (one.sign and re.search(one.sign, opening_lines())):
            readings = import_module(f"spaneval.read.{one.module}").candidates(file, request, chosen != "auto")
            if first := next(readings, None):
                yield first
                yield from readings
                return


def _without_refusals(readings: Iterator[Candidate]) -> Iterator[Candidate]:
    with suppress(InputError):
        yield from readings


def _best_agreeing(first: Candidate, others: Iterator[Candidate], text: str) -> Candidate:
    """`text` is the start of the other side's. Files in another order agree under no reading, so the first stands."""
    if not first.text or not text:
        return first
    needed = max(likeness(first.text, text) + _CLEARLY_BETTER, _AGREEING)
    alike = (one for one in _without_refusals(others) if one.task == first.task and likeness(one.text, text) >= needed)
    return first if needed > 1 else next(alike, first)
