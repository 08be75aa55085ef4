"""How far annotators agree, and where they do not."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from spaneval.explain.annotations import Annotations, Pairs, annotations_of
from spaneval.explain.chance import Runs, differing_pairs
from spaneval.explain.errors import check_top
from spaneval.explain.ledger import ids_of
from spaneval.explain.listing import Context, Span, described_spans
from spaneval.explain.printable import Printable
from spaneval.explain.result import Result, natural_order
from spaneval.explain.stretches import LabelNumbers
from spaneval.model.arrays import Array, Bools, Floats, Ints, changes, where
from spaneval.model.block import GOLD
from spaneval.model.counts import Counts
from spaneval.model.errors import InputError, counted, listed
from spaneval.model.settings import OPTIONS, Settings, flag
from spaneval.read.objects.any_input import Input
from spaneval.scoring.annotator_pairs import run_pairs
from spaneval.scoring.notes import Note
from spaneval.scoring.pipeline import Progress

if TYPE_CHECKING:
    from spaneval.render.document import Document, Table
    from spaneval.render.tables import TableForm

NOT_FOR_AGREEMENT = dict.fromkeys(
    (
        "allow_missing",
        "span_text",
        "distinct",
        "threshold",
        "semeval",
        "beta",
        "vocab",
        "by",
        "headline",
        "positive",
        "repair",
    ),
    "does not apply to agreement, where no side is gold and only shared records count; drop it",
)


class AnnotatorPair(NamedTuple):
    a: str
    b: str
    records: int  # that both annotated
    f1: float | None  # None if neither has a span in them
    kappa: float | None


class Version(NamedTuple):
    """One annotator's spans at a place."""

    spans: tuple[Span, ...] = ()
    context: Context | None = None


class Disagreement(NamedTuple):
    divided: float  # the share of the pairs of its annotators who differ here
    versions: Mapping[str, Version]  # by annotator, of all who annotated the record
    id: Any

    @property
    def context(self) -> str | None:
        return next((own.context.text for own in self.versions.values() if own.context), None)

    def to_dict(self) -> dict[str, Any]:
        spans = {name: [span.to_dict() for span in own.spans] for name, own in self.versions.items()}
        return {"divided": self.divided, "id": self.id, "context": self.context, "spans": spans}


class _Places(NamedTuple):
    """Each is a group of overlapping spans that not all of the record's annotators have."""

    of_span: Ints  # for the spans of all parts, end to end; -1 for those that all have
    present: Bools  # by annotator and place
    divided: Floats


def _check_options(settings: Settings) -> None:
    settings.refuse_given(NOT_FOR_AGREEMENT)
    for name in settings.given:
        if OPTIONS[name].syntax == "sided" and len(set(getattr(settings, name))) > 1:
            raise InputError(f"{flag(name)} takes one value here, for all the annotators")


class Agreement(Printable):
    """What `agree` returns."""

    annotators: tuple[str, ...]
    top: int | None
    _results: Pairs
    _annotations: Annotations

    def __init__(self, annotators: Sequence[str], results: Pairs, top: int | None = None) -> None:
        shared = {pair: result for pair, result in results.items() if result.tally.readings[GOLD].sentences}
        if not shared:
            raise InputError("no two annotators have a record in common. If their ids differ, add `--id text`")
        if len({result.task for result in shared.values()}) > 1:
            raise InputError("some of these hold words, and some spans; say which to compare with --task")
        vars(self).update(annotators=tuple(annotators), top=top, _results=results)
        vars(self).update(_annotations=annotations_of(shared, len(annotators)))

    @classmethod
    def of(
        cls,
        inputs: Sequence[Input],
        names: Sequence[str] | None,
        settings: Settings,
        top: int | None,
        progress: Progress | None = None,
    ) -> Agreement:
        _check_options(settings)
        check_top(top)
        names, tallies = run_pairs(inputs, names, settings, progress)
        return cls(names, {pair: Result(tally) for pair, tally in tallies.items()}, top)

    @cached_property
    def pairs(self) -> tuple[AnnotatorPair, ...]:
        names = self.annotators
        return tuple(
            AnnotatorPair(
                names[a], names[b], result.tally.readings[GOLD].sentences, _f1(result.overall), self._runs.kappa(a, b)
            )
            for (a, b), result in self._results.items()
        )

    @property
    def f1(self) -> float | None:
        """The mean of the pairs' F1."""
        scores = [pair.f1 for pair in self.pairs if pair.f1 is not None]
        return fmean(scores) if scores else None

    @cached_property
    def alpha(self) -> float | None:
        return self._runs.alpha()

    @property
    def unit(self) -> str:
        """What kappa and alpha count: token, character or item."""
        return self._annotations.unit

    @cached_property
    def labels(self) -> Mapping[str, float]:
        """Each label's mean F1, over the pairs in which either has it."""
        scores: dict[str, list[tuple[str, float]]] = {}
        for result in self._results.values():
            for name, counts in result.labels.items():
                scores.setdefault(result.tally.key(name), []).append((name, counts.f1))
        means = {min(own)[0]: fmean(f1 for _, f1 in own) for own in scores.values()}
        return {name: means[name] for name in sorted(means, key=natural_order)}

    @property
    def total(self) -> int:
        """How many disagreements there are, whether or not `top` lets them be listed."""
        return len(self._places.divided)

    @cached_property
    def disagreements(self) -> tuple[Disagreement, ...]:
        """The most divided first."""
        return tuple(self.first(self.top))

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        apart = [f"{pair.a} and {pair.b}" for pair in self.pairs if not pair.records]
        message = f"{counted(len(apart), 'pair')} with no record in common, left out of the mean: {listed(apart)}"
        notes = [Note("no-shared-records", len(apart), message)] * bool(apart)
        for code in ("ill-formed", "duplicates", "rejected", "unknown-label"):
            found = [
                (pair, note)
                for pair, own in zip(self.pairs, self._results.values(), strict=True)
                for note in own.notes
                if note.code == code
            ]
            if found and (code != "unknown-label" or len(found) == len(self.pairs)):
                pair, note = found[0]
                notes.append(
                    Note(code, note.count, f"With {pair.a} as gold and {pair.b} as the prediction: {note.message}")
                )
        return tuple(notes)

    @property
    def signature(self) -> str:
        return self._annotations.parts[0].result.signature

    def first(self, top: int | None) -> Iterator[Disagreement]:
        places = self._places
        chosen = (-places.divided).argsort(kind="stable")[:top]
        versions = {
            place: {self.annotators[at]: Version() for at in where(places.present[:, place]).tolist()}
            for place in chosen.tolist()
        }
        ids: dict[int, Any] = {}
        for name, place, version, record_id in self._versions(chosen):
            versions[place][name], ids[place] = version, ids.get(place, record_id)
        return (Disagreement(float(places.divided[place]), own, ids.get(place)) for place, own in versions.items())

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON, as `--json` prints it."""
        return {
            **{name: getattr(self, name) for name in ("f1", "alpha", "unit", "total")},
            "annotators": list(self.annotators),
            "pairs": [pair._asdict() for pair in self.pairs],
            "labels": {name: {"f1": f1} for name, f1 in self.labels.items()},
            "disagreements": [one.to_dict() for one in self.disagreements],
            "notes": list(map(asdict, self.notes)),
            "signature": self.signature,
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return Agreement, (self.annotators, self._results, self.top)

    def __repr__(self) -> str:
        return f"<Agreement annotators={len(self.annotators)} f1={self.f1} alpha={self.alpha}>"

    def _report(self) -> Document:
        from spaneval.render.agreement import agreement_report

        return agreement_report(self)

    def _table(self, form: TableForm) -> Table:
        from spaneval.render.agreement import pair_table

        return pair_table(self)

    @cached_property
    def _runs(self) -> Runs:
        return Runs.of(self._annotations)

    @cached_property
    def _places(self) -> _Places:
        _, bounds, present, parts = self._annotations
        start, end, identity = (
            np.concatenate([getattr(part, name) for part in parts]) for name in ("start", "end", "identity")
        )
        annotator = np.repeat([part.annotator for part in parts], [len(part.spans) for part in parts])
        record = bounds.searchsorted(start, "right") - 1
        _, same, holders = np.unique(identity, return_inverse=True, return_counts=True)
        contested = where(holders[same] < present.sum(axis=0)[record])
        contested = contested[start[contested].argsort(kind="stable")]
        opens = start[contested] >= np.append(0, np.maximum.accumulate(end[contested]))[:-1]
        of_span = np.full(len(start), -1)
        of_span[contested] = opens.cumsum() - 1
        versions = np.zeros((len(present), np.count_nonzero(opens)), np.uint64)
        np.add.at(versions, (annotator[contested], of_span[contested]), identity[contested])
        here = present[:, record[contested[opens]]]
        return _Places(of_span, here, _divided(versions, here))

    def _versions(self, chosen: Ints) -> Iterator[tuple[str, int, Version, Any]]:
        """Each annotator's spans at these places, with their record's id."""
        done, ids = 0, dict[int, list[Any] | None]()
        for part in self._annotations.parts:
            places = self._places.of_span[done : (done := done + len(part.spans))]
            own = where(np.isin(places, chosen))
            if not len(own):
                continue
            result, firsts = part.result, where(changes(places[own]))
            if id(result) not in ids:
                ids[id(result)] = ids_of(result.tally)
            numbers = np.array(list(map(LabelNumbers(result).of, part.stretch.labels)))
            spans = part.spans[own]
            described = described_spans(
                part.stretch, part.side, spans, np.append(firsts, len(own)), numbers, list(result.labels)
            )
            starts = part.stretch.side(part.side).spans.start[spans[firsts]]
            records = part.sentences_before + part.stretch.sentences.searchsorted(starts, "right") - 1
            for place, record, version in zip(places[own[firsts]].tolist(), records.tolist(), described, strict=True):
                own_ids = ids[id(result)]
                yield self.annotators[part.annotator], place, Version(*version), own_ids and own_ids[record]


def _f1(counts: Counts) -> float | None:
    return counts.f1 if counts.gold or counts.pred else None


def _divided(versions: Array, present: Bools) -> Floats:
    annotators = present.sum(axis=0)
    shares: Floats = 2 * differing_pairs(versions, present) / (annotators * (annotators - 1))
    return shares
