"""What one file holds, and what is wrong with it."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from spaneval.explain.result import Result
from spaneval.explain.single_file import SingleFile, single_request
from spaneval.model.arrays import Ints, where
from spaneval.model.block import GOLD, Block
from spaneval.model.decode import decode, forms_of
from spaneval.model.encode import LETTERS, spelled, token_places
from spaneval.model.errors import InputError, listed, quoted
from spaneval.model.options import Path
from spaneval.model.schemes import FORM_COUNT, ILL_FORMED
from spaneval.model.settings import Settings
from spaneval.model.tags import TagTable
from spaneval.read.plan import open_every_side
from spaneval.read.stream import InputFile
from spaneval.scoring.notes import Note
from spaneval.scoring.tokens import unskipped

_SHOWN_TOKENS = 12


@dataclass(frozen=True, slots=True)
class IllFormed:
    """A span that its scheme does not allow. Of a long one, only the ends are quoted."""

    file: str
    line: int
    text: str
    tags: str
    expected: str  # how the scheme writes that span


@dataclass(frozen=True, slots=True)
class Survey:
    result: Result  # the file is its gold side
    documents: int
    ill_formed: int
    listed: tuple[IllFormed, ...]  # the first few of those
    clashes: tuple[str, ...]  # labels that differ only in letter case, which gold may not have

    @property
    def sound(self) -> bool:
        return not self.ill_formed and not self.clashes

    @property
    def notes(self) -> list[Note]:
        notes = [note for note in self.result.notes if note.code != "ill-formed"]
        if self.clashes:
            message = (
                f"Labels differ only in letter case: {listed(map(quoted, self.clashes))}. To make them one, "
                "use --map FROM=TO; if they are meant to differ, add --exact-labels."
            )
            notes.append(Note("label-case", len(self.clashes), message))
        return notes

    def to_dict(self) -> dict[str, Any]:
        reading = self.result.tally.readings[GOLD]
        return {
            "file": reading.name,
            "read_as": reading.description,
            "task": self.result.task,
            "scheme": self.result.schemes[GOLD],
            "documents": self.documents,
            "sentences": reading.sentences,
            "tokens": reading.tokens,
            "total": self.result.micro.gold,
            "labels": {name: counts.gold for name, counts in self.result.labels.items()},
            "sound": self.sound,
            "ill_formed": self.ill_formed,
            "faults": list(map(asdict, self.listed)),
            "notes": list(map(asdict, self.notes)),
        }


def survey(path: Path, settings: Settings, top: int) -> list[Survey]:
    """One for each side that the file holds. `top` is how many ill-formed spans to list."""
    if top < 0:
        raise InputError(f"--top takes a number of faults, 0 or more, not {top}")
    with ExitStack() as closing:
        file = InputFile(path, settings.encoding[GOLD], closing)
        sides = [SingleFile(source, settings) for source in open_every_side(file, single_request(file, settings))]
        samples, documents = [_Samples(single, top) for single in sides], [0] * len(sides)
        for stretches in zip_longest(*sides):  # the sides share the file's chunks, so neither may run ahead
            for side, stretch in enumerate(stretches):
                if stretch is not None:
                    samples[side].add(stretch.block)
                    documents[side] += len(stretch.block.documents)
    return list(map(_survey, sides, samples, documents))


def _survey(single: SingleFile, samples: "_Samples", documents: int) -> Survey:
    result, settings = single.result(), single.settings
    forms, scheme = result.tally.forms[GOLD], result.schemes[GOLD]
    clashes = () if settings.exact_labels else tuple(_case_clashes(result))
    if forms is None or scheme is None:
        return Survey(result, documents, 0, (), clashes)
    return Survey(result, documents, forms.faults(scheme), tuple(samples.faults(scheme)), clashes)


def _case_clashes(result: Result) -> Iterator[str]:
    spellings = defaultdict(list)
    for name in result.labels:
        spellings[name.casefold()].append(name)
    return (name for names in spellings.values() if len(names) > 1 for name in names)


@dataclass(frozen=True, slots=True)
class _Sample:
    form: int
    line: int
    label: str
    tokens: list[str]
    tags: list[str]


class _Samples:
    """The first spans of every form. Which forms are faults is known only at the end, when the scheme is."""

    def __init__(self, single: SingleFile, top: int) -> None:
        self._single, self._top = single, top
        self._met: Ints = np.zeros(FORM_COUNT, np.intp)
        self._samples: list[_Sample] = []

    def add(self, block: Block) -> None:
        if not (forms := self._single.extractor.forms):
            return
        met, self._met = self._met, forms.value().counts
        room = np.minimum(self._met, self._top) - np.minimum(met, self._top)
        for table in self._single.extractor.table.layers() if room.any() else ():
            self._sample(block, table, room)

    def _sample(self, block: Block, table: TagTable, room: Ints) -> None:
        assert block.tags is not None and block.lines is not None
        kept = unskipped(block, self._single.extractor.table)
        decoded = decode(block, table, kept)
        forms = forms_of(decoded, block, table, kept)
        chosen = np.concatenate([where(forms == form)[: room[form]] for form in where(room)])
        for first, stop, name, form in zip(
            *(column[np.sort(chosen)].tolist() for column in (*decoded, forms)), strict=True
        ):
            positions = np.arange(first, stop) if kept is None else kept[slice(*kept.searchsorted([first, stop]))]
            shown = np.append(positions[:-1][:_SHOWN_TOKENS], positions[-1]).tolist()
            tokens = [] if block.text is None else [block.text.excerpt(at, at + 1) for at in shown]
            tags = [table.names[tag] for tag in block.tags[shown].tolist()]
            self._samples.append(_Sample(form, int(block.lines[first]), table.spellings[name], tokens, tags))

    def faults(self, scheme: str) -> Iterator[IllFormed]:
        faulty = [sample for sample in self._samples if ILL_FORMED[scheme][sample.form]]
        for sample in sorted(faulty, key=lambda sample: sample.line)[: self._top]:
            before, after = (np.array([bool(sample.form & bit)]) for bit in (2, 1))  # see `form_of`
            places = token_places(scheme, np.array([len(sample.tags)]), before, after)
            expected = [spelled(LETTERS[scheme][place], sample.label, self._single.settings.suffix) for place in places]
            quotes = map(_joined, (sample.tokens, sample.tags, expected))
            yield IllFormed(*self._single.source.origin.locate(sample.line), *quotes)


def _joined(parts: list[str]) -> str:
    return " ".join(parts if len(parts) <= _SHOWN_TOKENS else [*parts[:3], "…", parts[-1]])
