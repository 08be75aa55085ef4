"""What a reader gives the pipeline: a Source, which yields one side of the input block by block."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from spaneval.core.arrays import EMPTY, Floats, Ints, offsets_of
from spaneval.core.remarks import Remarks
from spaneval.core.spans import Spans
from spaneval.core.text import Text

GOLD, PRED = 0, 1
SIDES = ("gold", "prediction")
NO_TAG = -1

_PER_POSITION = ("tags", "lines", "scores", "weights", "parts")


class Origin:
    """Where input came from. It is kept in results, so it must pickle."""

    def __init__(self, name: str) -> None:
        self.name = name

    def locate(self, line: int) -> tuple[str, int]:
        """The file and line that a block's line number stands for. A folder's reader overrides this."""
        return self.name, line

    def place(self, line: int) -> str:
        return "{}:{}".format(*self.locate(line))


@dataclass(slots=True)
class Block:
    """A run of `size` positions: tokens, slices of a running text, or bare places.

    It states its spans in one of three ways, as its source's `kind` says: by `tags`, by `spans`, or, in
    segmented text, by the tokens themselves (`tags` are then parts of speech, if there are any).
    """

    origin: Origin
    size: int
    sentences: Ints  # the positions at which a sentence starts
    text: Text | None = None
    tags: Ints | None = None  # indices into the source's names
    spans: Spans | None = None  # each lies within the block
    lines: Ints | None = None  # the line of each position; None for input from memory
    scores: Floats | None = None  # the confidence of each tag
    weights: Floats | None = None  # the weight of each item, in the labels task
    parts: Ints | None = None  # in CoNLL-U: 0, or a multiword token's index into the source's analyses
    documents: Ints = field(default_factory=lambda: EMPTY)  # the positions at which a document starts
    closed: bool = True  # False if its last sentence may go on in the next block
    sentences_before: int = 0  # set by the aligner, like the two below
    tag_before: int = NO_TAG  # the neighbouring tags, where the block was cut from a sentence
    tag_after: int = NO_TAG

    def place(self, position: int) -> str:
        """A position as messages name it."""
        position = max(min(position, self.size - 1), 0)
        if self.lines is not None and len(self.lines):
            return self.origin.place(int(self.lines[position]))
        begun = int(self.sentences.searchsorted(position, "right"))
        sentence = f"{self.origin.name}, sentence {self.sentences_before + begun}"
        if not begun or self.spans is not None:
            return sentence
        return f"{sentence}, token {position - self.sentences[begun - 1] + 1}"

    def sentence_ends(self) -> Ints:
        ends = self.sentences[1:] if len(self.sentences) and not self.sentences[0] else self.sentences
        return np.append(ends, self.size) if self.closed else ends

    def split(self, at: int) -> tuple[Block, Block]:
        """The positions before `at`, and the rest. No span may cross it."""
        sentence, document = self.sentences.searchsorted(at), self.documents.searchsorted(at)
        at_end = at == self.size
        closed = self.closed if at_end else at in self.sentences[sentence : sentence + 1]
        head = self._part(slice(at), at, self.sentences[:sentence], self.documents[:document])
        rest = self._part(
            slice(at, None), self.size - at, self.sentences[sentence:] - at, self.documents[document:] - at
        )
        head.closed = closed
        rest.sentences_before += int(sentence)
        if at:
            rest.tag_before = NO_TAG if closed or self.tags is None else int(self.tags[at - 1])
        if not at_end:
            head.tag_after = NO_TAG if closed or self.tags is None else int(self.tags[at])
        if self.spans is not None:
            early = self.spans.start < at
            head.spans, rest.spans = self.spans[early], self.spans[~early].shifted(-at)
        return head, rest

    def emptied(self) -> Block:
        """What is left when all of it is taken."""
        spans = None if self.spans is None else self.spans[:0]
        text = None if self.text is None else self.text[:0]
        tags = None if self.tags is None else EMPTY
        lines = None if self.lines is None else self.lines[-1:]
        return Block(self.origin, 0, EMPTY, text, tags, spans, lines)

    def compacted(self) -> Block:
        """The same block in less memory, to keep."""
        return self if self.text is None else replace(self, text=self.text.compacted())

    def _part(self, part: slice, size: int, sentences: Ints, documents: Ints) -> Block:
        columns = {
            name: column[part] for name in ("text", *_PER_POSITION) if (column := getattr(self, name)) is not None
        }
        return replace(self, size=size, sentences=sentences, documents=documents, **columns)

    @classmethod
    def join(cls, blocks: Sequence[Block]) -> Block:
        first = blocks[0]
        if len(blocks) == 1:
            return first
        *bases, size = offsets_of(np.array([block.size for block in blocks])).tolist()
        based = list(zip(blocks, bases, strict=True))
        columns: dict[str, Any] = {
            name: np.concatenate([getattr(block, name) for block in blocks])
            for name in _PER_POSITION
            if getattr(first, name) is not None
        }
        for name in ("sentences", "documents"):
            columns[name] = np.concatenate([getattr(block, name) + base for block, base in based])
        if texts := [block.text for block in blocks if block.text is not None]:
            columns["text"] = Text.join(texts)
        if spans := [block.spans.shifted(base) for block, base in based if block.spans is not None]:
            columns["spans"] = Spans.join(spans)
        return replace(first, size=size, closed=blocks[-1].closed, **columns)


@dataclass(slots=True)
class Source:
    """One side of the input. It has at least one block, and its blocks all have the same columns."""

    origin: Origin
    kind: Literal["tags", "spans", "words"]
    blocks: Iterator[Block]
    names: list[str]  # the tags or labels that blocks refer to, in order of first use; grows as they are read
    description: str = ""  # how a file was read, for the report; empty for input from memory
    options: tuple[str, ...] = ()  # the reading options that it heeds; giving any other is refused
    tagged: bool = False  # segmented text with parts of speech
    # In CoNLL-U, each distinct way to split a multiword token, as (form, part of speech) pairs. Index 0 is unused.
    analyses: list[tuple[tuple[str, str], ...]] | None = None
    doubtful: bool = False  # segmented text that could as well be a column of classes
    remarks: Remarks = field(default_factory=Remarks)
    format: str = ""  # the --format that a file was read in
