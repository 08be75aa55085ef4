"""What one file holds, and what is wrong with it."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from spaneval.analysis.alone import Alone, request_alone
from spaneval.core.arrays import Ints, where
from spaneval.core.block import GOLD, Block
from spaneval.core.decode import decode
from spaneval.core.encode import LETTERS, spelled, token_places
from spaneval.core.errors import InputError, listed, quoted
from spaneval.core.notes import Note
from spaneval.core.schemes import FORM_COUNT, ILL_FORMED
from spaneval.core.settings import Settings
from spaneval.core.summary import Summary
from spaneval.count.tokens import unskipped
from spaneval.readers.files import Path, read_alone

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
    summary: Summary  # the file is its gold side
    documents: int
    ill_formed: int
    listed: tuple[IllFormed, ...]  # the first few of those
    clashes: tuple[str, ...]  # labels that differ only in letter case, which gold may not have

    @property
    def sound(self) -> bool:
        return not self.ill_formed and not self.clashes

    @property
    def notes(self) -> list[Note]:
        notes = [note for note in self.summary.notes if note.code != "ill-formed"]
        if self.clashes:
            message = (
                f"Labels differ only in letter case: {listed(map(quoted, self.clashes))}. To make them one, "
                "use --map FROM=TO; if they are meant to differ, add --exact-labels."
            )
            notes.append(Note("label-case", len(self.clashes), message))
        return notes

    def to_dict(self) -> dict[str, Any]:
        reading = self.summary.tally.readings[GOLD]
        return {
            "file": reading.name,
            "read_as": reading.description,
            "task": self.summary.task,
            "scheme": self.summary.schemes[GOLD],
            "documents": self.documents,
            "sentences": reading.sentences,
            "tokens": reading.tokens,
            "total": self.summary.micro.gold,
            "labels": {name: counts.gold for name, counts in self.summary.labels.items()},
            "sound": self.sound,
            "ill_formed": self.ill_formed,
            "faults": list(map(asdict, self.listed)),
            "notes": list(map(asdict, self.notes)),
        }


def survey(path: Path, settings: Settings, top: int) -> Survey:
    """`top` is how many ill-formed spans to list."""
    if top < 0:
        raise InputError(f"--top takes a number of faults, 0 or more, not {top}")
    with ExitStack() as closing:
        alone = Alone(read_alone(request_alone(path, settings, closing)), settings)
        samples, documents = _Samples(alone, top), 0
        for block, _ in alone:
            samples.add(block)
            documents += len(block.documents)
    summary = alone.summary()
    forms, scheme = summary.tally.forms[GOLD], summary.schemes[GOLD]
    clashes = () if settings.exact_labels else tuple(_case_clashes(summary))
    if forms is None or scheme is None:
        return Survey(summary, documents, 0, (), clashes)
    return Survey(summary, documents, forms.faults(scheme), tuple(samples.faults(scheme)), clashes)


def _case_clashes(summary: Summary) -> Iterator[str]:
    spellings = defaultdict(list)
    for name in summary.labels:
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

    def __init__(self, alone: Alone, top: int) -> None:
        self._alone, self._top = alone, top
        self._met: Ints = np.zeros(FORM_COUNT, np.intp)
        self._samples: list[_Sample] = []

    def add(self, block: Block) -> None:
        forms, table = self._alone.extractor.forms, self._alone.extractor.table
        if forms is None:
            return
        room = np.minimum(forms.counts, self._top) - np.minimum(self._met, self._top)
        self._met = forms.counts.copy()
        if not room.any():
            return
        assert block.tags is not None and block.lines is not None
        kept = unskipped(block, table)
        decoded = decode(block, table, kept)
        chosen = np.concatenate([where(decoded.form == form)[: room[form]] for form in where(room)])
        for first, stop, name, form in zip(*(column[np.sort(chosen)].tolist() for column in decoded), strict=True):
            positions = np.arange(first, stop) if kept is None else kept[slice(*kept.searchsorted([first, stop]))]
            shown = np.append(positions[:-1][:_SHOWN_TOKENS], positions[-1]).tolist()
            tokens = [] if block.text is None else [block.text.excerpt(at, at + 1) for at in shown]
            tags = [table.names[tag] for tag in block.tags[shown].tolist()]
            self._samples.append(_Sample(form, int(block.lines[first]), table.spellings[name], tokens, tags))

    def faults(self, scheme: str) -> Iterator[IllFormed]:
        faulty = [sample for sample in self._samples if ILL_FORMED[scheme][sample.form]]
        for sample in faulty[: self._top]:
            before, after = (np.array([bool(sample.form & bit)]) for bit in (2, 1))  # see `form_of`
            places = token_places(scheme, np.array([len(sample.tags)]), before, after)
            expected = [spelled(LETTERS[scheme][place], sample.label, self._alone.settings.suffix) for place in places]
            quotes = map(_joined, (sample.tokens, sample.tags, expected))
            yield IllFormed(*self._alone.source.origin.locate(sample.line), *quotes)


def _joined(parts: list[str]) -> str:
    return " ".join(parts if len(parts) <= _SHOWN_TOKENS else [*parts[:3], "…", parts[-1]])
