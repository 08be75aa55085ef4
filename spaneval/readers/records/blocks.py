"""Records, complete with their text or tokens, to the pipeline's blocks."""

from collections.abc import Sequence
from itertools import repeat
from typing import NamedTuple

import numpy as np

from spaneval.core.arrays import EMPTY, Ints, distinct, offsets_of, where
from spaneval.core.block import Block
from spaneval.core.errors import Fault, InputError, counted, quoted
from spaneval.core.spans import Spans
from spaneval.core.text import Text
from spaneval.readers.cells import Cells
from spaneval.readers.numbering import flattened
from spaneval.readers.objects import sentence_offsets
from spaneval.readers.records.batch import UNPLACED, Marks, Records, RecordSource
from spaneval.readers.records.packed import unpacked
from spaneval.readers.records.placing import Running, first_outside, hole_edges, holed, in_text, laid_out, moved
from spaneval.readers.records.span_columns import confidences
from spaneval.readers.records.surfaces import squeezed


class Part(NamedTuple):
    """Some records of one side."""

    source: RecordSource
    records: Records


def blocks_of(*parts: Part) -> list[Block]:
    """A block for each side's records. Sides with the same text share it, which spares the aligner its work."""
    first, last = parts[0].records, parts[-1].records
    by_character = {part.source.marks is Marks.CHARACTERS for part in parts}
    if by_character == {True} and first.texts == last.texts:
        return _bare(parts) if first.texts is None else _running(parts)
    if by_character == {False} and first.tokens == last.tokens:
        return _tokenised(parts)
    return [block for part in parts for block in blocks_of(part)]


def _running(parts: Sequence[Part]) -> list[Block]:
    """The text is cut wherever a record or a span of either side starts or ends."""
    running = Running(parts[0].records.texts or [])
    sides = [in_text(records, running, source) for source, records in parts]
    edges = [running.bounds]
    for spans in sides:
        edges += spans.start, spans.end, *map(hole_edges, repeat(spans), holed(spans))
    if any(source.documents for source, _ in parts):
        edges.append(running.newlines + 1)
    cuts = distinct(np.sort(np.concatenate(edges)))
    positions = np.empty(len(running.codes) + 1, np.intp)  # set, and read, only at the cuts
    positions[cuts] = np.arange(len(cuts))
    text = Text(running.codes, cuts[:-1], cuts[1:], running=True)
    bounds = positions.take(running.bounds)
    blocks = []
    for part, spans in zip(parts, sides, strict=True):
        block = _block(part, bounds, text, moved(spans, positions.take))
        if part.source.documents and part.source.has_texts and block.lines is not None:
            lines_before = running.newlines.searchsorted(text.starts)
            block.lines += lines_before - np.repeat(lines_before[bounds[:-1]], np.diff(bounds))
        blocks.append(block)
    return blocks


def _bare(parts: Sequence[Part]) -> list[Block]:
    """With no text, a record is as wide as its spans reach on either side."""
    widths = np.ones(len(parts[0].records), np.intp)
    for _, records in parts:
        _refuse_strings(records, "there is no text to find it in. Give either side the text, or this one offsets")
        np.maximum.at(widths, np.repeat(np.arange(len(records)), records.counts()), records.spans.end)
    bounds = offsets_of(widths)
    blocks = []
    for source, records in parts:
        spans = laid_out(records, bounds)
        if source.from_file and spans.line is None:
            spans.line = np.repeat(records.lines, records.counts())
        documents = bounds[:-1] if source.documents else EMPTY
        blocks.append(Block(records.origin, int(bounds[-1]), bounds[:-1], spans=spans, documents=documents))
    return blocks


def _tokenised(parts: Sequence[Part]) -> list[Block]:
    tokens = None if parts[0].records.tokens is None else unpacked(parts[0].records.tokens)
    blocks = []
    for part in parts:
        if tokens is None or part.source.kind == "tags":
            blocks.append(_tagged(part, tokens))
        else:
            text, bounds = tokens
            spans = _in_tokens(part.records, bounds, text) if part.source.kind == "spans" else None
            blocks.append(_block(part, bounds, text, spans))
    return blocks


def _tagged(part: Part, tokens: tuple[Text, Ints] | None) -> Block:
    source, records = part
    tags, tag_bounds = unpacked(records.tags or [])
    text, bounds = tokens or (None, tag_bounds)
    _check_lengths(records, tag_bounds, bounds, "tag")
    block = _block(part, bounds, text, None)
    lines = np.repeat(records.lines, np.diff(bounds)) if block.lines is None else block.lines
    assert source.tag_names is not None
    block.tags = source.tag_names.number(tags.units, Cells(tags.starts, tags.ends), lines)
    if records.scores is not None:
        sizes = np.diff(bounds).tolist()
        lists = [[None] * size if own is None else own for own, size in zip(records.scores, sizes, strict=True)]
        _check_lengths(records, sentence_offsets(lists), bounds, "score")
        try:
            block.scores = confidences(flattened(lists))
        except Fault as fault:
            raise InputError(fault.problem, block.place(fault.index)) from None
    return block


def _check_lengths(records: Records, own: Ints, bounds: Ints, noun: str) -> None:
    if len(uneven := where(own != bounds)):
        record = int(uneven[0]) - 1
        found, size = (int(np.diff(column)[record]) for column in (own, bounds))
        problem = f"this record has {counted(found, noun)} for {counted(size, 'token')}; each needs one"
        raise InputError(problem, records.place(record))


def _in_tokens(records: Records, bounds: Ints, text: Text) -> Spans:
    _refuse_strings(records, "the spans before it are given by token; give all of them one way")
    sizes = np.diff(bounds)
    if (span := first_outside(records, sizes)) is not None:
        raise records.refusal(
            span,
            f"this span reaches token {records.spans.end[span]:,} of {sizes[records.owner(span)]:,}. "
            'If its offsets count characters, they need the text with its spacing, under the key "text"',
        )
    spans = laid_out(records, bounds)
    for span, stated in enumerate(() if records.surfaces is None else records.surfaces.tolist()):
        if stated is not None and (spans.shape is None or not spans.shape[span]):
            start, end = int(spans.start[span]), int(spans.end[span])
            if squeezed(found := text.excerpt(start, end)) != squeezed(stated):
                inclusive = squeezed(text.excerpt(start, end + 1)) == squeezed(stated)
                cause = "The end seems to be inclusive: add 1 to each" if inclusive else "Do its offsets count tokens?"
                problem = f"this span says it is {quoted(stated)}, but its tokens are {quoted(found)}. {cause}"
                raise records.refusal(span, problem)
    return spans


def _refuse_strings(records: Records, reason: str) -> None:
    if records.surfaces is not None and len(strings := where(records.spans.start == UNPLACED)):
        span = int(strings[0])
        raise records.refusal(span, f"the span {quoted(records.surfaces[span])} is given as a string, but {reason}")


def _block(part: Part, bounds: Ints, text: Text | None, spans: Spans | None) -> Block:
    """`bounds` are the positions at which the records start, and then the size."""
    source, records = part
    sentences = distinct(bounds)[:-1]
    lines = np.repeat(records.lines, bounds[1:] - bounds[:-1]) if source.from_file else None
    documents = sentences if source.documents else EMPTY
    return Block(records.origin, int(bounds[-1]), sentences, text, None, spans, lines, documents=documents)
