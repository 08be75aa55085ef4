"""Records to the aligner's blocks. A record that has no text, or no tokens, takes those of the record opposite."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from spaneval.align.cursor import Cursor
from spaneval.model.arrays import EMPTY, Array, Ints, distinct, filled_entries, offsets_of, where
from spaneval.model.block import GOLD, PRED, Block
from spaneval.model.errors import InputError, quoted
from spaneval.model.remarks import Remarks
from spaneval.model.spans import Spans
from spaneval.model.text import Text
from spaneval.read.notations.tags import check_one_each
from spaneval.read.objects.sequences import sentence_offsets
from spaneval.read.records import UNPLACED, Notation, Records, StatedSpans, faults_on

# The spans of a record that only one side has, with no text, are laid on this, up to a length.
_FILLER, _MOST_FILLER = "\ufffd", 1_000_000


class _Part(NamedTuple):
    cursor: Cursor
    records: Records


class BlockMaker:
    def __init__(self, cursors: Sequence[Cursor], remarks: Remarks) -> None:
        self._cursors, self._remarks = cursors, remarks
        self._has_text = any(cursor.has_texts or cursor.has_tokens for cursor in cursors)
        for own, other in zip(cursors, cursors[::-1], strict=True):
            _check_comparable(own, other)
        by_character = [cursor.source.notation for cursor in cursors] == [Notation.CHARACTERS] * 2
        # A side of answers, or with no span at all, is like the other.
        listing = (cursor.lists_only_strings() for cursor in cursors if not cursor.source.answers)
        self._only_strings = by_character and not self._has_text and set(listing) - {None} == {True}

    def of_pair(self, gold: Records, pred: Records, one_for_one: bool, only_by_order: bool) -> list[Block]:
        in_gold, in_pred = self._of_pair(gold, pred, one_for_one, only_by_order)
        return [with_fields(in_gold, gold.fields, gold if gold.block else pred), in_pred]

    def _of_pair(self, gold: Records, pred: Records, one_for_one: bool, only_by_order: bool) -> list[Block]:
        answers = self._cursors[PRED].source.answers
        if answers is None:
            return self._blocks(gold, pred)
        pred, unparsed = answers.settled(pred, gold if one_for_one else None, self._remarks, only_by_order)
        if self._only_strings:
            pred = _as_strings(pred)
        blocks = self._blocks(gold, pred)
        if one_for_one and unparsed.any():
            bounds = (
                blocks[GOLD].bounds
                if gold.block is None or len(blocks[GOLD].sentences) == len(gold)
                else gold.block.bounds
            )
            blocks[GOLD] = replace(blocks[GOLD], unparsed=np.repeat(unparsed, np.diff(bounds)))
        return blocks

    def _blocks(self, gold: Records, pred: Records) -> list[Block]:
        parts = [_Part(*part) for part in zip(self._cursors, (gold, pred), strict=True)]
        if all(part.cursor.source.notation is Notation.CHARACTERS for part in parts):
            return self._by_character(parts, [pred, gold])
        return [self._block(parts[0], pred), self._block(parts[1], gold)]

    def of_side(self, cursor: Cursor) -> Callable[[Records], Block]:
        def block_of(records: Records) -> Block:
            if answers := cursor.source.answers:
                records, _ = answers.settled(records, None, self._remarks, ordered=False)
            return with_fields(self._block(_Part(cursor, records), records), records.fields, records)

        return block_of

    def _block(self, part: _Part, opposite: Records) -> Block:
        source, block = part.cursor.source, part.records.block
        if source.notation is Notation.CHARACTERS:
            return self._by_character([part], [opposite])[0]
        if source.notation is Notation.TOKENS:
            return _by_token(part, block or opposite.block)
        assert block is not None
        if block.text is None and opposite.block is not None and opposite.block.text is not None:
            with faults_on(part.records.lines, source.origin):
                check_one_each(block.bounds, opposite.block.bounds, "tag")
        return block if source.unit == "sentence" else replace(block, sentences=distinct(block.bounds)[:-1])

    def _by_character(self, parts: list[_Part], opposites: list[Records]) -> list[Block]:
        if not self._has_text and not self._only_strings:
            return _as_numbers(parts)
        from spaneval.read.notations.offsets import RunningText
        from spaneval.read.notations.strings import on_own_lines, with_strings_placed

        if self._only_strings:
            for part in parts:
                _refuse_spans(
                    part.records, "has offsets, but neither side has a text, and the others are strings", strings=False
                )
            running, sides = on_own_lines([part.records for part in parts])
            return _on_running_text(parts, sides, running.codes, running.bounds, running.newlines)
        texts = [_texts(part.records, opposite) for part, opposite in zip(parts, opposites, strict=True)]
        if texts[0] != texts[-1]:
            return [
                block
                for part, other in zip(parts, opposites, strict=True)
                for block in self._by_character([part], [other])
            ]
        running, sides = RunningText(texts[0]), []  # one text for both sides spares the aligner its work
        for (cursor, records), opposite in zip(parts, opposites, strict=True):
            assert cursor.source.placer is not None
            spans = cursor.source.placer.in_text(_without_unchecked_strings(records, opposite), running)
            sides.append(with_strings_placed(records, spans, running, cursor.side))
        by_line = any(part.cursor.source.unit == "document" for part in parts)
        return _on_running_text(parts, sides, running.codes, running.bounds, running.newlines if by_line else EMPTY)


def with_fields(block: Block, fields: dict[str, Array], records: Records) -> Block:
    """`records` have the block's tokens, if it has any. Those with none are not among its sentences."""
    if fields and records.block and len(block.sentences) < len(records):
        filled = np.diff(records.block.bounds) > 0
        fields = {key: values[filled] for key, values in fields.items()}
    return replace(block, fields=fields) if fields else block


def _check_comparable(own: Cursor, other: Cursor) -> None:
    """With no text on either side, offsets can be set only against their like."""
    notation, origin = own.source.notation, own.source.origin
    if notation is Notation.TOKENS and not (own.has_tokens or other.has_tokens):
        raise InputError("these spans are given by token, and neither side has tokens; add them", origin.name)
    if notation is Notation.CHARACTERS and not any(cursor.has_texts or cursor.has_tokens for cursor in (own, other)):
        if other.source.notation is not notation:
            raise InputError("these spans need a text, which neither side has; add it", origin.name)
        if len({cursor.source.placer.convention.unit for cursor in (own, other) if cursor.source.placer}) > 1:
            raise InputError("offsets in different units need the text, which neither side has", origin.name)


def _as_strings(records: Records) -> Records:
    """With no text, an answer's offsets say nothing, where it has a string beside them."""
    stated = _stated(records)
    if stated.surfaces is not None:
        given = np.not_equal(stated.surfaces, np.array(None))
        stated.spans.start[given] = stated.spans.end[given] = UNPLACED
    return records


def _stated(records: Records) -> StatedSpans:
    assert records.stated is not None
    return records.stated


def _refuse_spans(records: Records, problem: str, *, strings: bool) -> None:
    """Refuse the first span that is given as a string or, if not `strings`, by offset."""
    stated = _stated(records)
    if len(found := where((stated.spans.start == UNPLACED) == strings)):
        span = int(found[0])
        named = f"the span {quoted(stated.surfaces[span])}" if strings and stated.surfaces is not None else "this span"
        raise records.refusal_at_span(span, f"{named} {problem}")


def _own_block(part: _Part, bounds: Ints, text: Text, spans: Spans) -> Block:
    """`bounds` are the positions at which the records start, and then the size."""
    records, sentences = part.records, distinct(bounds)[:-1]
    lines = np.repeat(records.lines, bounds[1:] - bounds[:-1]) if records.origin.is_file else None
    documents = sentences if part.cursor.source.unit == "document" else EMPTY
    return Block(records.origin, int(bounds[-1]), sentences, text, None, spans, lines, documents=documents)


def _on_running_text(parts: list[_Part], sides: list[Spans], codes: Ints, bounds: Ints, newlines: Ints) -> list[Block]:
    """The text is cut wherever a record, a line or a span of either side starts or ends."""
    edges = [bounds, newlines + 1]
    for spans in sides:
        edges += spans.start, spans.end, *(spans.fragment_edges(span) for span, _ in filled_entries(spans.holes))
    cuts = distinct(np.sort(np.concatenate(edges)))
    positions = np.empty(len(codes) + 1, np.intp)  # set, and read, only at the cuts
    positions[cuts] = np.arange(len(cuts))
    text, firsts = Text(codes, cuts[:-1], cuts[1:], running=True), positions.take(bounds)
    blocks = [
        _own_block(part, firsts, text, spans.moved(positions.take)) for part, spans in zip(parts, sides, strict=True)
    ]
    for (cursor, _), block in zip(parts, blocks, strict=True):
        if cursor.source.unit == "document" and cursor.has_texts and block.lines is not None:
            lines_before = newlines.searchsorted(text.starts)
            block.lines += lines_before - np.repeat(lines_before[firsts[:-1]], np.diff(firsts))
    return blocks


def _as_numbers(parts: list[_Part]) -> list[Block]:
    """With no text, a record is as wide as its spans reach on either side."""
    widths = np.ones(len(parts[0].records), np.intp)
    for _, records in parts:
        if _stated(records).surfaces is not None:
            _refuse_spans(
                records, "is a string, and there is no text to find it in. Give either side the text", strings=True
            )
        np.maximum(widths, _reach(records), out=widths)
    bounds, blocks = offsets_of(widths + 1), []  # with room for ends that turn out to be inclusive
    for cursor, records in parts:
        assert cursor.source.placer is not None
        spans = cursor.source.placer.as_numbers(records, bounds)
        if records.origin.is_file and spans.line is None:
            spans.line = np.repeat(records.lines, _stated(records).counts())
        documents = bounds[:-1] if cursor.source.unit == "document" else EMPTY
        blocks.append(Block(records.origin, int(bounds[-1]), bounds[:-1], spans=spans, documents=documents))
    return blocks


def _by_token(part: _Part, tokens: Block | None) -> Block:
    assert tokens is not None and tokens.text is not None and part.cursor.source.placer is not None
    _refuse_spans(
        part.records, "is a string, but the spans before it are given by token; give all of them one way", strings=True
    )
    spans = part.cursor.source.placer.in_tokens(part.records, tokens.text, tokens.bounds)
    if part.cursor.source.unit == "sentence":  # of a column file, whose tokens have lines and documents of their own
        return replace(tokens, spans=spans)
    return _own_block(part, tokens.bounds, tokens.text, spans)


def _texts(own: Records, other: Records) -> list[str]:
    """Each record's own text, else the one opposite. Tokens will do to look strings up in, but not for offsets."""
    texts = own.texts if own.texts is not None else other.texts
    if texts is not None and None not in texts:
        return texts  # type: ignore[return-value]
    nothing: list[str | None] = [None] * len(own)
    rows = zip(
        own.texts or nothing,
        other.texts or nothing,
        own.texts_or_tokens(),
        other.texts_or_tokens(),
        _reach(own).tolist(),
        _reach(other).tolist(),
        strict=True,
    )
    found = []
    for record, (text, opposite, tokens, other_tokens, reach, other_reach) in enumerate(rows):
        text, tokens = opposite if text is None else text, tokens or other_tokens
        if text is None and not tokens and not (own.lines[record] and other.lines[record]):  # one is a stand-in
            text = _FILLER * min(max(reach, other_reach), _MOST_FILLER)
        if text is None and reach != UNPLACED:
            cause = "there are only tokens" if tokens else "neither side has one here"
            problem = f"character offsets need a text with its spacing, and {cause}. Add each record's text"
            raise InputError(problem, own.place(record))
        found.append(tokens or "" if text is None else text)
    return found


def _reach(records: Records) -> Ints:
    """The furthest end of each record's offsets, or UNPLACED."""
    reach = np.full(len(records), UNPLACED)
    if records.stated is not None:
        np.maximum.at(reach, np.arange(len(records)).repeat(records.stated.counts()), records.stated.spans.end)
    return reach


def _without_unchecked_strings(own: Records, other: Records) -> Records:
    """A record with no text and nothing opposite has only filler at its offsets."""
    stated = _stated(own)
    if stated.surfaces is None or other.lines.all():
        return own
    filler = (other.lines == 0) & np.array([text is None for text in own.texts or [None] * len(own)])
    surfaces = np.where(np.repeat(filler, stated.counts()), np.array(None), stated.surfaces)
    return own.with_stated(stated._replace(surfaces=surfaces))


def stand_ins(own: Records, lone: Records) -> Records:
    """For the other side's `lone` records, records like `own` with no spans."""
    lines = np.zeros(len(lone), np.intp)
    made = Records(own.origin, lines, keys={name: np.full(len(lone), None) for name in own.keys})
    made.fields = {key: np.full(len(lone), "", object) for key in own.fields}
    made.texts = None if own.texts is None else [None] * len(lone)
    made.stated = own.stated and StatedSpans(np.zeros(len(lone) + 1, np.intp), Spans(EMPTY, EMPTY, EMPTY))
    if own.block is None:
        return made
    if lone.block is not None:
        text, bounds = lone.block.text, lone.block.bounds
    else:
        words = [(text or "").split() for text in lone.texts_or_tokens()]
        text, bounds = Text.of([word for own_words in words for word in own_words]), sentence_offsets(words)
    size = int(bounds[-1])
    text = None if own.block.text is None else Text.of([_FILLER] * size) if text is None else text
    made.block = Block(own.origin, size, bounds[:-1], text, absent=np.ones(size, bool))
    for name in ("tags", "lines", "parts", "scores"):
        if (column := getattr(own.block, name)) is not None:
            setattr(made.block, name, np.zeros(size, column.dtype))
    return made
