"""What the aligner takes: a Source, which yields one side of the input block by block."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from spaneval.model.arrays import EMPTY, Array, Bools, Floats, Ints, joined_columns, offsets_of, ranges, where
from spaneval.model.remarks import Remarks
from spaneval.model.spans import Spans
from spaneval.model.text import Text

GOLD, PRED = 0, 1
SIDES = ("gold", "prediction")
NO_TAG = -1
RECORD_ID, STAND_IN, DOCUMENT = "\0id", "\0stand-in", "document"  # among a block's fields

NO_SPANS = "found no tags or spans"
_PER_POSITION = ("tags", "lines", "scores", "weights", "parts", "absent", "unparsed")

Kind: TypeAlias = Literal["tags", "spans", "words"]
Analysis: TypeAlias = tuple[tuple[str, str], ...]  # the form and part of speech of each word of a multiword token


class Origin:
    """The file that input came from. It is kept in results, so it must pickle."""

    is_file = True

    def __init__(self, name: str) -> None:
        self.name = name

    def locate(self, line: int) -> tuple[str, int]:
        """The file and line that a block's line number stands for. A folder's reader overrides this."""
        return self.name, line

    def place(self, line: int) -> str:
        return "{}:{}".format(*self.locate(line))


class Memory(Origin):
    """Input from Python objects. It has no lines, so its documents are numbered instead."""

    is_file = False

    def place(self, line: int) -> str:
        return f"{self.name}, document {line}"


IN_MEMORY = Memory(SIDES[GOLD]), Memory(SIDES[PRED])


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
    absent: Bools | None = None  # the positions that stand in for a record which this side lacks
    unparsed: Bools | None = None  # in gold: the positions of the records whose answer could not be read
    fields: dict[str, Array] | None = None  # each sentence's id, and what --by names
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

    @property
    def bounds(self) -> Ints:
        """Where each sentence starts, and then the size."""
        return np.append(self.sentences, self.size)

    def sentence_ends(self) -> Ints:
        ends = self.sentences[1:] if len(self.sentences) and not self.sentences[0] else self.sentences
        return np.append(ends, self.size) if self.closed else ends

    def split(self, at: int) -> tuple[Block, Block]:
        """The positions before `at`, and the rest. No span may cross it."""
        sentence, document = self.sentences.searchsorted(at), self.documents.searchsorted(at)
        at_end = at == self.size
        closed = self.closed if at_end else at in self.sentences[sentence : sentence + 1]
        head = self.part(slice(at), at, self.sentences[:sentence], self.documents[:document])
        rest = self.part(
            slice(at, None), self.size - at, self.sentences[sentence:] - at, self.documents[document:] - at
        )
        head.closed = closed
        if self.fields:
            head.fields = {key: values[:sentence] for key, values in self.fields.items()}
            rest.fields = {key: values[sentence:] for key, values in self.fields.items()}
        rest.sentences_before += int(sentence)
        if at:
            rest.tag_before = NO_TAG if closed or self.tags is None else int(self.tags[at - 1])
        if not at_end:
            head.tag_after = NO_TAG if closed or self.tags is None else int(self.tags[at])
        if self.spans is not None:
            early = self.spans.start < at
            head.spans, rest.spans = self.spans[early], self.spans[~early].shifted(-at)
        return head, rest

    def of_sentences(self, chosen: Ints | slice) -> Block:
        """Some of the sentences, in any order. The block must start with a sentence, and have no `spans`."""
        starts, ends = self.sentences[chosen], self.bounds[1:][chosen]
        bounds = offsets_of(ends - starts)
        documents = bounds[where(np.isin(starts, self.documents))] if len(self.documents) else EMPTY
        if isinstance(chosen, slice):
            positions: Ints | slice = slice(starts[0], ends[-1]) if len(starts) else slice(0)
        else:
            positions = ranges(starts, ends)
        return replace(self.part(positions, int(bounds[-1]), bounds[:-1], documents), closed=True)

    def emptied(self) -> Block:
        """What is left when all of it is taken."""
        spans = None if self.spans is None else self.spans[:0]
        text = None if self.text is None else self.text[:0]
        tags = None if self.tags is None else EMPTY
        lines = None if self.lines is None else self.lines[-1:]
        return Block(self.origin, 0, EMPTY, text, tags, spans, lines)

    def compacted(self, like: Text | None = None) -> Block:
        """The same block in less memory, to keep."""
        text = None if self.text is None else self.text.compacted(like)
        return replace(self, text=text, tags=_narrowed(self.tags), lines=_narrowed(self.lines))

    def part(self, part: Ints | slice, size: int, sentences: Ints, documents: Ints) -> Block:
        """These positions, with the size and the starts that they have as a block of their own."""
        columns = {name: column[part] for name in _PER_POSITION if (column := getattr(self, name)) is not None}
        if self.text is not None:
            columns["text"] = self.text[part] if isinstance(part, slice) else self.text.take(part)
        return replace(self, size=size, sentences=sentences, documents=documents, **columns)

    @classmethod
    def join(cls, blocks: Sequence[Block]) -> Block:
        first = blocks[0]
        if len(blocks) == 1:
            return first
        sizes = [block.size for block in blocks]
        *bases, size = offsets_of(np.array(sizes)).tolist()
        based = list(zip(blocks, bases, strict=True))
        columns: dict[str, Any] = {
            name: joined_columns([getattr(block, name) for block in blocks], sizes, False) for name in _PER_POSITION
        }
        records = [len(block.sentences) for block in blocks]
        columns["fields"] = {
            key: joined_columns([(block.fields or {}).get(key) for block in blocks], records, None)
            for key in {key for block in blocks for key in block.fields or ()}
        }
        for name in ("sentences", "documents"):
            columns[name] = np.concatenate([getattr(block, name) + base for block, base in based])
        if texts := [block.text for block in blocks if block.text is not None]:
            columns["text"] = Text.join(texts)
        if spans := [block.spans.shifted(base) for block, base in based if block.spans is not None]:
            columns["spans"] = Spans.join(spans)
        return replace(first, size=size, closed=blocks[-1].closed, **columns)


def _narrowed(numbers: Ints | None) -> Ints | None:
    """Of numbers from 0 up."""
    if numbers is None or numbers.itemsize == 1:
        return numbers
    most = numbers.max(initial=0)
    return numbers.astype(np.uint8 if most < 2**8 else np.int32 if most < 2**31 else np.int64, copy=False)


class Form(NamedTuple):
    """The form in which one side was found."""

    format: str = ""  # as --format names it
    description: str = ""  # for the report
    options: tuple[str, ...] = ()  # the reading options that it heeds; giving any other is refused
    tagged: bool = False  # words with parts of speech
    marked_up: bool = False  # the spans are markup within the text, which a model may have written
    presumed: bool = False  # taken for segmented text, since it is nothing else
    maybe_classes: bool = False  # segmented text whose lines could as well be rows of classes
    fields: tuple[str, ...] = ()  # the names that --by could take, for its refusal

    @property
    def no_spans(self) -> str:
        """The problem with words where spans are wanted."""
        return (
            f"{NO_SPANS}: this reads as {self.description or 'words'}. If a column holds the tags, name it "
            "with --column; to compare the words alone, add --task words"
        )


NO_FORM = Form()  # of tags, words and classes from memory


class Reading(NamedTuple):
    """What was read of one side."""

    name: str
    description: str
    is_file: bool
    sentences: int
    tokens: int | None  # None where the input has text or offsets, not tokens

    def pooled(self, other: Reading) -> Reading:
        same_input = (self.name, self.description) == (other.name, other.description)
        tokens = None if self.tokens is None or other.tokens is None else self.tokens + other.tokens
        pooled = self._replace(sentences=self.sentences + other.sentences, tokens=tokens)
        return pooled if same_input else pooled._replace(name="several inputs", description="", is_file=False)


class Pairing(NamedTuple):
    """How the two sides' records were set opposite each other."""

    by: Literal["order", "id", "text", "row", "several"] = "order"  # row: one file holds both sides
    fields: tuple[str, str] | None = None  # gold's id field and the prediction's


@dataclass(slots=True)
class Source:
    """One side of the input. It has at least one block, and its blocks all have the same columns."""

    origin: Origin
    kind: Kind
    blocks: Iterator[Block]
    names: list[str]  # the tags or labels that blocks refer to, in order of first use; grows as they are read
    form: Form = NO_FORM
    analyses: list[Analysis] | None = None  # in CoNLL-U, each distinct multiword token's words, from index 1
    remarks: Remarks = field(default_factory=Remarks)
