"""Sources of records: each read alone, and two set against each other."""

from collections import deque
from collections.abc import Iterator
from itertools import chain
from typing import Any

from spaneval.core.block import GOLD, Block, Source
from spaneval.core.errors import InputError
from spaneval.core.settings import Settings
from spaneval.readers.cells import Names
from spaneval.readers.numbering import flattened
from spaneval.readers.records.batch import Cursor, Marks, Numbering, Records, RecordSource
from spaneval.readers.records.blocks import Part, blocks_of
from spaneval.readers.records.lending import completed
from spaneval.readers.records.pairing import Pairing
from spaneval.readers.records.sentences import as_records, only_sentences, whole_sentences
from spaneval.readers.unzipping import unzip


def record_source(
    batches: Iterator[Records], side: int, marks: Marks, numbering: Numbering, **more: Any
) -> RecordSource:
    """What its first records have, the source is taken to have. `more` are other fields of it."""
    cursor = Cursor(batches)
    first = cursor.peek()
    tag_names = Names(first.origin) if marks is Marks.TAGS else None
    source = RecordSource(
        first.origin,
        "tags" if marks is Marks.TAGS else "spans",
        iter(()),
        (tag_names or numbering).names,
        records=cursor,
        side=side,
        marks=marks,
        tag_names=tag_names,
        has_ids=first.ids is not None,
        has_texts=first.texts is not None and first.texts.count(None) < len(first),
        has_tokens=first.tokens is not None,
        **more,
    )
    source.blocks = _alone(source)
    return source


def pair(gold: Source, pred: Source, settings: Settings) -> None:
    """Give both sources blocks in which their records are in step and complete."""
    if isinstance(gold, RecordSource) and isinstance(pred, RecordSource):
        _pair_records(gold, pred, settings)
    for own, other in ((gold, pred), (pred, gold)):
        if isinstance(own, RecordSource) and not isinstance(other, RecordSource):
            if own.marks is not Marks.TAGS and not _has_words(own, own.marks):
                _pair_with_sentences(own, other, settings)
            elif own.may_reject and _has_words(own, own.marks):
                _drop_rejected_sentences(own, other, settings)


def _has_words(source: RecordSource, marks: Marks) -> bool:
    """Whether it has what records that mark their spans in this way stand on."""
    return source.has_tokens or (source.has_texts and marks is Marks.CHARACTERS)


def _alone(source: RecordSource) -> Iterator[Block]:
    if source.marks is Marks.TOKENS and not source.has_tokens:
        raise InputError("these spans are given by token, but there are no tokens; add them", source.origin.name)
    pairing = Pairing(source.records, source.records, False, source.remarks, source.from_file)
    for records in map(pairing.alone, source.records):
        yield from blocks_of(Part(source, completed(source, records, records, _has_words(source, source.marks))))


def _pair_records(gold: RecordSource, pred: RecordSource, settings: Settings) -> None:
    gold_worded, pred_worded = (_has_words(gold, own.marks) or _has_words(pred, own.marks) for own in (gold, pred))
    for own, other, worded in ((gold, pred, gold_worded), (pred, gold, pred_worded)):
        if not worded:
            _check_comparable(own, other)
    pairing = Pairing(gold.records, pred.records, settings.allow_missing, gold.remarks, gold.from_file)
    if gold.has_ids and pred.has_ids:
        pairs = pairing.by_id()
    elif gold.from_file and _has_words(gold, gold.marks) and _has_words(pred, pred.marks):
        pairs = pairing.while_in_step()
    else:
        pairs = pairing.by_order()
    blocks = (
        blocks_of(
            Part(gold, completed(gold, in_gold, in_pred, gold_worded)),
            Part(pred, completed(pred, in_pred, in_gold, pred_worded)),
        )
        for in_gold, in_pred in pairs
    )
    for source, stream in zip((gold, pred), unzip(blocks, 2), strict=True):
        source.blocks = chain(stream, source.blocks) if _has_words(source, source.marks) else stream


def _check_comparable(own: RecordSource, other: RecordSource) -> None:
    """With nothing to stand on, offsets or tags can be set only against their like."""
    if own.marks is Marks.TOKENS or own.marks is not other.marks:
        wanted = "a text" if own.marks is Marks.CHARACTERS else "tokens"
        raise InputError(f"these {own.marks.value} need {wanted}, which neither side has", own.origin.name)
    if own.offsets != other.offsets:
        raise InputError("offsets in different units need the text, which neither side has", own.origin.name)


def _pair_with_sentences(own: RecordSource, other: Source, settings: Settings) -> None:
    """Records with no text pair by order with the sentences of a file of tokens."""
    passed: deque[Block] = deque()

    def sentences(blocks: Iterator[Block]) -> Iterator[Records]:
        for block in whole_sentences(blocks):
            if block.text is None:
                raise InputError(f"these spans need a text, and {other.origin.name} has no tokens", own.origin.name)
            passed.append(block)
            yield as_records(block)

    pairing = _pairing(own, Cursor(sentences(other.blocks)), settings)

    def groups() -> Iterator[tuple[list[Block], list[Block]]]:
        for both in pairing.by_order():
            yield _own_blocks(own, both), _drained(passed)
        yield [], _drained(passed)

    own.blocks, other.blocks = map(chain.from_iterable, unzip(groups(), 2))


def _drop_rejected_sentences(own: RecordSource, other: Source, settings: Settings) -> None:
    """A file of tokens loses the sentences that stand opposite rejected records."""

    def groups(blocks: Iterator[Block]) -> Iterator[tuple[list[Block], list[Block]]]:
        for block in whole_sentences(blocks):
            sentences = Cursor(iter([as_records(block)]))
            pairs = list(_pairing(own, sentences, settings).while_in_step())
            kept = [*(both[1 - own.side] for both in pairs), *sentences]
            own_blocks = flattened([_own_blocks(own, both) for both in pairs])
            yield own_blocks, [only_sentences(block, flattened([records.ids or [] for records in kept]))]

    stream, other.blocks = map(chain.from_iterable, unzip(groups(other.blocks), 2))
    own.blocks = chain(stream, own.blocks)


def _pairing(own: RecordSource, sentences: Cursor, settings: Settings) -> Pairing:
    gold, pred = (own.records, sentences) if own.side == GOLD else (sentences, own.records)
    return Pairing(gold, pred, settings.allow_missing, own.remarks)


def _own_blocks(own: RecordSource, both: tuple[Records, Records]) -> list[Block]:
    return blocks_of(Part(own, completed(own, both[own.side], both[1 - own.side], worded=True)))


def _drained(queue: deque[Block]) -> list[Block]:
    return [queue.popleft() for _ in range(len(queue))]
