"""The sentences of a column file or the like as records, to set real records against."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from spaneval.core.arrays import changes, where
from spaneval.core.block import Block
from spaneval.readers.records.batch import Records
from spaneval.readers.records.packed import packed


def whole_sentences(blocks: Iterator[Block]) -> Iterator[Block]:
    """The same positions, in blocks that cut no sentence."""
    held: list[Block] = []
    for block in blocks:
        if not block.closed and len(block.sentences):
            ended, block = block.split(int(block.sentences[-1]))
            yield Block.join([*held, ended])
            held = []
        held.append(block)
        if block.closed:
            yield Block.join(held)
            held = []
    if held:
        yield Block.join(held)


def as_records(block: Block) -> Records:
    """Each record has a sentence's tokens, if the block has any, and its index as an id."""
    starts = block.sentences.tolist()
    lines = np.ones(len(starts), np.intp) if block.lines is None else block.lines[starts]
    records = Records.bare(block.origin, lines, ids=list(range(len(starts))))
    if block.text is not None:
        tokens = block.text.tokens(0, block.size)
        records.tokens = packed([tokens[start:end] for start, end in pairwise([*starts, block.size])])
    return records


def only_sentences(block: Block, kept: list[int]) -> Block:
    if len(kept) == len(block.sentences):
        return block
    wanted = np.zeros(len(block.sentences), bool)
    wanted[kept] = True
    parts = []
    for run in where(changes(wanted))[::-1].tolist():
        block, tail = block.split(int(block.sentences[run]))
        parts += [tail] * bool(wanted[run])
    return Block.join(parts[::-1] or [block])
