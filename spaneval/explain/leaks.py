"""What a redactor left readable.

A character other than whitespace is hidden if any prediction covers it, under any label. A gold span leaks if any of
its characters is not hidden.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from spaneval.explain.errors import check_top
from spaneval.explain.excerpts import Displayed, texts_of
from spaneval.explain.exposure import Exposure, Redacted, SpanCounts, covered_places, documents_in, span_counts
from spaneval.explain.extents import Extents
from spaneval.explain.ledger import Ledger
from spaneval.explain.listing import Context, Span, described_spans
from spaneval.explain.metrics import safe_name
from spaneval.explain.printable import Printable
from spaneval.explain.result import Result, natural_order
from spaneval.explain.stretches import labelled
from spaneval.model.arrays import Array, Bools, Ints, offsets_of, where
from spaneval.model.block import DOCUMENT, GOLD, NO_SPANS, PRED, RECORD_ID, STAND_IN
from spaneval.model.errors import InputError, quoted
from spaneval.model.remarks import DROPPED_BY_PREDICTION
from spaneval.model.settings import Settings
from spaneval.scoring.by_record import NO_VALUE, slice_numbers
from spaneval.scoring.notes import Note, unknown_labels

if TYPE_CHECKING:
    from spaneval.render.document import Document, Table
    from spaneval.render.tables import TableForm

NOT_FOR_LEAKS = dict.fromkeys(
    (
        "task",
        "match",
        "min_overlap",
        "span_text",
        "distinct",
        "semeval",
        "beta",
        "vocab",
        "unlabeled",
        "positive",
        "headline",
    ),
    "does not apply to leaks, where any prediction hides the characters that it covers; drop it",
)
# Predictions hide under any label, so all labels are scored, and --only and --ignore act afterwards.
SCORED_AS: dict[str, Any] = {"task": "spans", "match": "coverage", "only": (), "ignore": ()}
_ORIGINAL = "Give the spans that the redactor found in the original text, and not the redacted text"
_MOST_NEEDLESS = 10


class Leak(NamedTuple):
    span: Span
    exposed: tuple[str, ...]
    context: Context  # its marks are those of the exposed parts
    sentence: int
    id: Any
    document: str | None

    def to_dict(self) -> dict[str, Any]:
        place = {"context": self.context.text, "sentence": self.sentence, "id": self.id, "document": self.document}
        return {**self.span.to_dict(), "exposed": list(self.exposed), **place}


class Leaks(Printable):
    """What `leaks` returns: the counts, and the leaks, with those of the worst documents first."""

    result: Result  # under `SCORED_AS`
    settings: Settings
    top: int | None

    def __init__(self, result: Result, settings: Settings, top: int | None = None) -> None:
        if any(stretch.gold.block.text is None for stretch in result.tally.kept()):
            raise InputError(
                "leaks are counted in characters, so gold needs its text", result.tally.readings[GOLD].name
            )
        if dropped := result.tally.remarks.get(DROPPED_BY_PREDICTION):
            raise InputError(
                "this record is marked as rejected, so what it leaves readable is unknown; redact it",
                dropped.examples[0],
            )
        if not result.micro.pred and "text-differs" in result.tally.remarks:
            raise InputError(
                f"this has no spans, and its text is not gold's. {_ORIGINAL}", result.tally.readings[PRED].name
            )
        in_gold = {result.tally.key(name) for name, counts in result.labels.items() if counts.gold}
        if settings.only and in_gold.isdisjoint(map(result.tally.key, settings.only)):
            raise InputError(f"gold has no span with the label {quoted(settings.only[0])}, which --only names")
        vars(self).update(result=result, settings=replace(settings, by_values=None), top=top)

    @classmethod
    def of(cls, score: Callable[[Settings], Result], settings: Settings, top: int | None) -> Leaks:
        check_top(top)
        settings.refuse_given(NOT_FOR_LEAKS)
        try:
            return cls(score(replace(settings, **SCORED_AS)), settings, top)
        except InputError as error:
            if error.message.startswith(NO_SPANS):
                raise InputError(f"{NO_SPANS}. {_ORIGINAL}", error.place) from None
            if top == 0 and error.place and not isinstance(error.__cause__, OSError):
                raise InputError(
                    "this input is refused. The reason may quote its text; to see it, give --top another number",
                    error.place,
                ) from None
            raise

    @cached_property
    def overall(self) -> Exposure:
        return self._by_group(np.zeros(len(self._documents), np.intp), 1)[0]

    @cached_property
    def labels(self) -> Mapping[str, Exposure]:
        """Of each of gold's labels that counts."""
        counts, size = self._counts, len(self.result.labels)
        sums = [np.bincount(counts.label, weights, size) for weights in (*counts.characters[2:], None, counts.leaks)]
        leaking = documents_in(counts.label[counts.leaks], self._documents[counts.record[counts.leaks]], size)
        columns = np.array([*sums, np.full(size, self.overall.documents), leaking], np.int64).T.tolist()
        return {
            name: own for name, row in zip(self.result.labels, columns, strict=True) if (own := Exposure(*row)).spans
        }

    @cached_property
    def slices(self) -> Mapping[str, Mapping[str, Exposure]]:
        def by(key: str) -> dict[str, Exposure]:
            numbers, names = slice_numbers(self._ledger.rows.values[key])
            return dict(
                sorted(
                    zip(names, self._by_group(numbers, len(names)), strict=True), key=lambda one: natural_order(one[0])
                )
            )

        return {key: by(key) for key in self.settings.by}

    @cached_property
    def leaks(self) -> tuple[Leak, ...]:
        return tuple(self.first(self.top))

    @cached_property
    def needless(self) -> tuple[tuple[str, int], ...]:
        """The most frequent predictions that hide nothing of gold's spans, and how often each was made."""
        found: Counter[str] = Counter()
        for stretch in self._stretches if self.top != 0 else ():
            gold, pred = stretch.matched.gold, stretch.matched.pred
            covered = offsets_of(covered_places(Extents.of(gold.spans[stretch.chosen]), len(stretch.hidden)))
            spans = pred.spans[
                (covered[pred.spans.end] == covered[pred.spans.start]) & (pred.spans.start < pred.spans.end)
            ]
            if len(spans) and (text := pred.block.text or gold.block.text):
                found.update(map(str, texts_of(spans, pred.block, Displayed.of(text, pred.block.sentences))))
        return tuple(found.most_common(self.top or _MOST_NEEDLESS))

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        """Their examples quote the text, so with `top` 0 they have none."""
        tally = self.result.tally
        met = tally.met | {name for name, counts in self.result.labels.items() if counts.gold}
        notes = [
            note for note in self.result.notes if note.code not in ("label-not-in-gold", "label-case", "unknown-label")
        ]
        notes += unknown_labels(replace(tally, settings=self.settings, met=met), "No span of gold has")
        return tuple(
            replace(note, message=note.message.partition("\n")[0]) if self.top == 0 else note for note in notes
        )

    @property
    def has_documents(self) -> bool:
        """If not, each record counts as one."""
        return self._document_names[1] != [NO_VALUE]

    @property
    def signature(self) -> str:
        return self.settings.signature("leaks").replace("match:strict|", "")

    def first(self, top: int | None) -> Iterator[Leak]:
        counts = self._counts
        leaking = where(counts.leaks)
        documents = self._documents[counts.record[leaking]]
        harm = np.bincount(documents, counts.characters[1, leaking])
        chosen = leaking[np.lexsort((documents, -harm[documents]))][:top]
        found: dict[int, Leak] = {}
        for number in np.unique(counts.stretch[chosen]).tolist():
            own = chosen[counts.stretch[chosen] == number]
            found.update(zip(own.tolist(), self._described(self._stretches[number], own), strict=True))
        return map(found.__getitem__, chosen.tolist())

    def metrics(self) -> dict[str, float]:
        """Every count under a flat name, such as `leaked_documents` or `PER_leaked_spans`."""
        slices = {f"{key}_{name}": one for key, own in self.slices.items() for name, one in own.items()}
        parts = (slices | dict(self.labels)).items()
        named = {f"{safe_name(part)}_{name}": value for part, one in parts for name, value in one.to_dict().items()}
        return named | self.overall.to_dict()

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON, as `--json` prints it."""
        slices = {key: {name: one.to_dict() for name, one in own.items()} for key, own in self.slices.items()}
        return {
            "overall": self.overall.to_dict(),
            "labels": {name: one.to_dict() for name, one in self.labels.items()},
            **({"slices": slices} if slices else {}),
            "leaks": [leak.to_dict() for leak in self.leaks],
            "needless": [{"text": text, "times": times} for text, times in self.needless],
            "notes": list(map(asdict, self.notes)),
            "signature": self.signature,
        }

    def __reduce__(self) -> tuple[Any, ...]:
        return Leaks, (self.result, self.settings, self.top)

    def __repr__(self) -> str:
        counts = self.overall
        return (
            f"<Leaks spans={counts.leaked_spans}/{counts.spans} documents={counts.leaked_documents}/{counts.documents}>"
        )

    def _report(self) -> Document:
        from spaneval.render.leaks import leak_report

        return leak_report(self)

    def _table(self, form: TableForm) -> Table:
        from spaneval.render.leaks import leak_table

        return leak_table(self)

    @cached_property
    def _ledger(self) -> Ledger:
        return Ledger({RECORD_ID, DOCUMENT, STAND_IN, *self.settings.by}).filled(self.result.tally)

    @cached_property
    def _document_names(self) -> tuple[Ints, list[str]]:
        return slice_numbers(self._ledger.rows.values[DOCUMENT])

    @cached_property
    def _documents(self) -> Ints:
        """Of each record. One that is in no document is its own."""
        numbers, names = self._document_names
        alone = numbers == (names.index(NO_VALUE) if NO_VALUE in names else -1)
        return np.where(alone, len(names) + np.arange(len(numbers)), numbers)

    @cached_property
    def _stretches(self) -> list[Redacted]:
        key, settings = self.result.tally.key, self.settings
        only, ignore = set(map(key, settings.only)), set(map(key, settings.ignore))
        found = []
        for before, matched, labels in labelled(self.result):
            counts = np.array(
                [key(name) not in ignore and (not only or key(name) in only) for name in matched.labels], bool
            )
            size = int(max(side.spans.end.max(initial=0) for side in (matched.gold, matched.pred)))
            hidden = covered_places(Extents.of(matched.pred.spans), size)
            found.append(Redacted(matched, before, labels, hidden, where(counts.take(matched.gold.spans.label))))
        return found

    @cached_property
    def _counts(self) -> SpanCounts:
        parts = [span_counts(number, stretch) for number, stretch in enumerate(self._stretches)]
        return SpanCounts(*(np.concatenate(column, axis=-1) for column in zip(*parts, strict=True)))

    @cached_property
    def _hidden(self) -> Array:
        """How many characters of each record are."""
        found = np.zeros(len(self._documents) + 1)
        for matched, before, _, _, _ in self._stretches:
            start, end, _ = Extents.of(matched.pred.spans).disjoint()
            own = np.bincount(matched.sentences.searchsorted(start, "right"), end - start)
            found[before : before + len(own)] += own
        found[1:2] += found[0]
        return found[1:]

    def _by_group(self, groups: Ints, size: int) -> list[Exposure]:
        """`groups` has a number for each record."""
        counts, documents = self._counts, self._documents
        own, leaking = groups.take(counts.record), counts.record[counts.leaks]
        characters, leaked, *spans = (
            np.bincount(own, weights, size) for weights in (*counts.characters[:2], None, counts.leaks)
        )
        # Of a record that only the prediction has, nothing is known.
        golds = ~self._ledger.rows.values[STAND_IN].astype(bool)
        needless = np.bincount(groups, self._hidden * golds, size) - (characters - leaked)
        in_documents = (
            documents_in(groups[golds], documents[golds], size),
            documents_in(groups[leaking], documents[leaking], size),
        )
        return [
            Exposure(*row)
            for row in np.array([characters, leaked, *spans, *in_documents, needless], np.int64).T.tolist()
        ]

    def _described(self, stretch: Redacted, chosen: Ints) -> Iterator[Leak]:
        counts, ids, (documents, names) = self._counts, self._ledger.ids, self._document_names
        spans, gold = counts.span[chosen], stretch.matched.gold.spans
        described = described_spans(
            stretch.matched, GOLD, spans, np.arange(len(spans) + 1), stretch.labels, list(self.result.labels)
        )
        for span, record, ((own,), context) in zip(
            spans.tolist(), counts.record[chosen].tolist(), described, strict=True
        ):
            assert context is not None
            is_open, edges = np.zeros(gold.end[span] - gold.start[span], bool), gold.fragment_edges(span)
            for start, end in edges.reshape(-1, 2).tolist():
                is_open[start - edges[0] : end - edges[0]] = ~stretch.hidden[start:end]
            marks = _open_runs(context, is_open)
            exposed, document = tuple(context.text[slice(*mark)] for mark in marks), names[documents[record]]
            yield Leak(
                own,
                exposed,
                Context(context.text, marks),
                record + 1,
                ids and ids[record],
                None if document == NO_VALUE else document,
            )


def _open_runs(context: Context, is_open: Bools) -> tuple[tuple[int, int], ...]:
    """`is_open` has an entry for each of the marked span's characters other than whitespace."""
    ((start, end),) = context.marks
    solid = [at for at in range(start, end) if not context.text[at].isspace()]
    edges = where(np.diff(is_open[: len(solid)], prepend=False, append=False)).reshape(-1, 2).tolist()
    return tuple((solid[first], solid[stop - 1] + 1) for first, stop in edges)
