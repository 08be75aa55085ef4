"""Spans from their own records' offsets to those of the records laid end to end, checked against the text."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from operator import ne

import numpy as np

from spaneval.core.arrays import Array, Ints, changes, offsets_of, where
from spaneval.core.block import GOLD
from spaneval.core.errors import InputError, quoted
from spaneval.core.spans import Spans
from spaneval.core.text import code_points
from spaneval.readers.objects import sentence_offsets
from spaneval.readers.records.batch import UNPLACED, Records, RecordSource
from spaneval.readers.records.surfaces import UNITS, likely_cause, same_wording

SEARCHED_CHARACTERS = 5 * 10**9  # in one record: each string takes a pass over the text


@dataclass
class Running:
    """Texts end to end, each followed by a newline, so that none is empty and no words run together."""

    texts: list[str]

    def __post_init__(self) -> None:
        self.string = "\n".join([*self.texts, ""])
        self.codes = code_points(self.string)
        self.bounds = sentence_offsets(self.texts) + np.arange(len(self.texts) + 1)

    @cached_property
    def newlines(self) -> Ints:
        return where(self.codes == ord("\n"))

    def unit_offsets(self, unit: str) -> Ints:
        """How many UTF-16 units or UTF-8 bytes come before each character, and in all."""
        widths = np.ones(len(self.codes), np.intp)
        for wider_from in (0x10000,) if unit == "utf16" else (0x80, 0x800, 0x10000):
            widths += self.codes >= wider_from
        return offsets_of(widths)


def laid_out(records: Records, bounds: Ints) -> Spans:
    """Each record's spans moved to where it starts. Strings stay at the start, with no width."""
    spans, bases = records.spans, np.repeat(bounds[:-1], records.counts())
    start, end = np.maximum(spans.start, 0) + bases, np.maximum(spans.end, 0) + bases
    return Spans(start, end, spans.label, spans.score, spans.shape, spans.line)


def first_outside(records: Records, sizes: Ints) -> int | None:
    outside = where(records.spans.end > np.repeat(sizes, records.counts()))
    return int(outside[0]) if len(outside) else None


def holed(spans: Spans) -> list[int]:
    """The spans that are discontinuous."""
    shapes = spans.shape
    return [] if shapes is None else [at for at in where(shapes.astype(bool)).tolist() if type(shapes[at]) is tuple]


def hole_edges(spans: Spans, span: int) -> Ints:
    assert spans.shape is not None
    edges: Ints = np.ravel(spans.shape[span]) + spans.start[span]
    return edges


def moved(spans: Spans, move: Callable[[Ints], Ints]) -> Spans:
    """The spans with every edge moved, those of their holes too."""
    start, shape = move(spans.start), None if spans.shape is None else spans.shape.copy()
    for span in holed(spans):
        assert shape is not None
        edges = (move(hole_edges(spans, span)) - start[span]).tolist()
        shape[span] = tuple(zip(edges[::2], edges[1::2], strict=True))
    return Spans(start, move(spans.end), spans.label, spans.score, shape, spans.line)


def in_text(records: Records, running: Running, source: RecordSource) -> Spans:
    """The spans by code point of the running text."""
    units = None if source.offsets == "chars" else running.unit_offsets(source.offsets)
    bounds = running.bounds if units is None else units[running.bounds]

    def refuse(span: int, problem: str) -> Exception:
        start, end = int(records.spans.start[span]), int(records.spans.end[span])
        cause = likely_cause(running.texts[records.owner(span)], start, end, records.stated()[span], source.offsets)
        return records.refusal(span, f"the span from {start} to {end} {problem}. {cause}")

    sizes = bounds[1:] - bounds[:-1] - 1
    if (span := first_outside(records, sizes)) is not None:
        raise refuse(span, f"ends after its text, which has {sizes[records.owner(span)]:,} {UNITS[source.offsets]}")
    spans = laid_out(records, bounds)
    if units is not None:
        given, spans = spans, moved(spans, units.searchsorted)
        if len(cutting := where((units[spans.start] != given.start) | (units[spans.end] != given.end))):
            raise refuse(int(cutting[0]), "cuts a character in two")
    if records.surfaces is None:
        return spans
    strings = records.spans.start == UNPLACED
    stated = where(np.not_equal(records.surfaces, np.array(None)) & ~strings)
    for span in _misquoted(spans, stated, records.surfaces, running.string):
        found = _wording(spans, span, running.string)
        if not same_wording(found, records.surfaces[span]):
            raise refuse(span, f"says it is {quoted(records.surfaces[span])}, but the text there is {quoted(found)}")
    return _with_strings(records, spans, where(strings), running, source) if strings.any() else spans


def _misquoted(spans: Spans, stated: Ints, surfaces: Array, text: str) -> list[int]:
    """The spans whose extent is not, letter for letter, what they state."""
    found = map(text.__getitem__, map(slice, spans.start[stated].tolist(), spans.end[stated].tolist()))
    differing: list[int] = stated[np.fromiter(map(ne, found, surfaces[stated].tolist()), bool, len(stated))].tolist()
    return differing


def _wording(spans: Spans, span: int, text: str) -> str:
    holes = hole_edges(spans, span).tolist() if spans.shape is not None and spans.shape[span] else []
    edges = [spans.start[span], *holes, spans.end[span]]
    return " ".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))


def _with_strings(records: Records, spans: Spans, strings: Ints, running: Running, source: RecordSource) -> Spans:
    from spaneval.readers.records.lookup import look_up

    wanted = records.stated()[strings].tolist()
    owners = records.bounds.searchsorted(strings, "right") - 1
    firsts = where(changes(owners)).tolist()
    places = []
    for record, first, stop in zip(owners[firsts].tolist(), firsts, [*firsts[1:], len(wanted)], strict=True):
        text = running.texts[record]
        if (stop - first) * len(text) > SEARCHED_CHARACTERS:
            raise InputError(
                f"{stop - first:,} strings in a text of {len(text):,} characters: the limit on their product is "
                f"{SEARCHED_CHARACTERS:,}. Give offsets, or shorter records",
                records.place(record),
            )
        places += look_up(wanted[first:stop], text)
    starts, ends = np.array([place or (0, 0) for place in places]).T
    spans.start[strings] += starts
    spans.end[strings] += ends
    lost = strings[ends == 0].tolist()
    if not lost:
        return spans
    surfaces = records.stated()
    if source.side == GOLD:
        raise records.refusal(lost[0], f"{quoted(surfaces[lost[0]])} is not in the text as often as gold lists it")
    places_shown = (f"{records.span_place(span)} has " * source.from_file + quoted(surfaces[span]) for span in lost)
    source.remarks.add("not-found", len(lost), places_shown)
    shape = np.full(len(spans), None) if spans.shape is None else spans.shape.copy()
    shape[lost] = [surfaces[span] or " " for span in lost]  # an empty shape would mean an ordinary span
    return replace(spans, shape=shape)
