"""`seqeval.scheme`: the schemes of strict mode, and the spans that are well formed under one."""

from collections.abc import Iterable, Sequence
from itertools import chain
from typing import NamedTuple

from spaneval.compat.seqeval.tags import detect_scheme, one_side, prefixes, scheme_name, spans_in
from spaneval.read.objects.sequences import as_sentences, sentence_offsets


class Token:
    """The base of the schemes. Their rules are in `spaneval.model.schemes`."""


class IOB1(Token):
    """Spans are I, but open with B straight after a span of the same label."""


class IOB2(Token):
    """Every span opens with B."""


class IOE1(Token):
    """Spans are I, but close with E straight before a span of the same label."""


class IOE2(Token):
    """Every span closes with E."""


class IOBES(Token):
    """A span is S alone, or runs from B to E."""


class BILOU(Token):
    """A span is U alone, or runs from B to L."""


class Entity(NamedTuple):
    sent_id: int | None
    start: int
    end: int  # exclusive
    tag: str

    def to_tuple(self) -> tuple[int | None, str, int, int]:
        return self.sent_id, self.tag, self.start, self.end

    def __repr__(self) -> str:
        return "({}, {}, {}, {})".format(*self.to_tuple())


class Entities:
    """The well-formed spans of each sentence."""

    def __init__(self, sequences: Iterable[Sequence[str]], scheme: type[Token], suffix: bool = False) -> None:
        sentences, _ = as_sentences(sequences, "tags", "tag")
        offsets = sentence_offsets(sentences).tolist()
        self.entities: list[list[Entity]] = [[] for _ in sentences]
        for sentence, label, start, end in spans_in(sentences, scheme_name(scheme), suffix):
            self.entities[sentence].append(Entity(sentence, start - offsets[sentence], end - offsets[sentence], label))

    def filter(self, tag_name: str) -> set[Entity]:
        return {entity for entity in chain.from_iterable(self.entities) if entity.tag == tag_name}

    @property
    def unique_tags(self) -> set[str]:
        return {entity.tag for entity in chain.from_iterable(self.entities)}


class Tokens:
    """The well-formed spans of one sentence."""

    def __init__(
        self, tokens: Sequence[str], scheme: type[Token], suffix: bool = False, *, sent_id: int | None = None
    ) -> None:
        self.entities = [entity._replace(sent_id=sent_id) for entity in Entities([tokens], scheme, suffix).entities[0]]


def auto_detect(sequences: Iterable[Sequence[str]], suffix: bool = False) -> type[Token]:
    """IOB2, IOE2, IOBES or BILOU, by the prefixes in use."""
    source, _ = one_side(as_sentences(sequences, "tags", "tag")[0])
    name = detect_scheme(prefixes(source, suffix))
    return next(scheme for scheme in (IOB2, IOE2, IOBES, BILOU) if scheme.__name__ == name)
