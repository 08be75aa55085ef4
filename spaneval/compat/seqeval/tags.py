"""seqeval's reading of tags, in the pipeline's terms."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from spaneval.align.feed import Feed
from spaneval.model.arrays import where
from spaneval.model.block import Block, Memory, Source
from spaneval.model.decode import decode, forms_of
from spaneval.model.errors import InputError, quoted
from spaneval.model.meanings import not_a_tag
from spaneval.model.schemes import ILL_FORMED, OUTSIDE, parse_tag
from spaneval.model.settings import Settings
from spaneval.model.spans import Spans
from spaneval.model.tags import TagTable, finished_table
from spaneval.read.objects.numbering import number_items
from spaneval.read.objects.sequences import sentence_offsets

NAMELESS = "_"  # the label of a bare B or I

_LETTERS = {"IOB1": "BIO", "IOB2": "BIO", "IOE1": "IEO", "IOE2": "IEO", "IOBES": "BIESO", "BILOU": "BILUO"}
# The prefixes, in alphabetical order, from which a scheme can be told.
_TELLING = {
    "IOB2": ("", "B", "BI"),
    "IOE2": ("E", "EI"),
    "IOBES": ("S", "BE", "BEI", "BES", "BEIS"),
    "BILOU": ("U", "BL", "BIL", "BLU", "BILU"),
}


def table_of(source: Source, scheme: str | None, suffix: bool) -> TagTable:
    return finished_table(tuple(source.names), _settings(scheme, suffix))


@cache
def _settings(scheme: str | None, suffix: bool) -> Settings:
    settings = Settings.of({"task": "spans", "scheme": scheme, "suffix": suffix})
    return replace(settings, label_map=(("", NAMELESS),), stacked_tags=False)


def sound_spans(block: Block, table: TagTable, scheme: str | None) -> tuple[Spans, int]:
    """The spans that do not break the scheme, and how many do."""
    decoded = decode(block, table)
    spans = Spans(decoded.first, decoded.stop, table.label[decoded.name], flat=True)
    sound = spans[~ILL_FORMED[scheme.lower()][forms_of(decoded, block, table)]] if scheme else spans
    return sound, len(decoded.first) - len(sound.start)


def scheme_name(scheme: Any) -> str:
    """A scheme goes by its name, so that seqeval's own classes serve too."""
    name = str(getattr(scheme, "__name__", scheme))
    if name not in _LETTERS:
        raise InputError(f"scheme cannot be {quoted(name)}; choose from {', '.join(_LETTERS)}")
    return name


def detect_scheme(letters: set[str]) -> str:
    found = "".join(sorted(letters))
    for scheme, telling in _TELLING.items():
        if found in telling:
            return scheme
    raise InputError(f"cannot tell the scheme from the prefixes {', '.join(found)}; name it, as in scheme=IOB1")


def prefixes(source: Source, suffix: bool) -> set[str]:
    """Those that this side uses, other than O."""
    check_tags([source], None, suffix)
    return {parsed[0] for tag in _used(source) if (parsed := parse_tag(source.names[tag], suffix))} - {OUTSIDE}


def check_tags(sources: list[Source], scheme: str | None, suffix: bool) -> None:
    """The sources share their names."""
    names = sources[0].names
    problems = {number: found for number, tag in enumerate(names) if (found := _problem(tag, scheme, suffix))}
    for source in sources if problems else ():
        if faulty := problems.keys() & _used(source):
            number = min(faulty)
            block = next(block for block in Feed(source).blocks() if block.tags is not None and number in block.tags)
            raise InputError(problems[number], block.place(int(np.argmax(block.tags == number))))


def one_side(sentences: Sequence[Sequence[str]]) -> tuple[Source, Block]:
    """Tags with no other side, and their only block."""
    offsets = sentence_offsets(sentences)
    tags, names = number_items(sentences, int(offsets[-1]))
    block = Block(Memory("tags"), len(tags), offsets[:-1], tags=tags)
    return Source(block.origin, "tags", iter([block]), names), block


def spans_in(
    sentences: Sequence[Sequence[str]], scheme: str | None, suffix: bool
) -> Iterator[tuple[int, str, int, int]]:
    """Each span's sentence, label, start and exclusive end, the last two counted through all the sentences."""
    source, block = one_side(sentences)
    check_tags([source], scheme, suffix)
    table = table_of(source, scheme, suffix)
    spans, _ = sound_spans(block, table, scheme)
    sentence = block.sentences.searchsorted(spans.start, "right") - 1
    labels = map(table.labels.names.__getitem__, spans.label.tolist())
    return zip(sentence.tolist(), labels, spans.start.tolist(), spans.end.tolist(), strict=True)


def _used(source: Source) -> set[int]:
    """Which of its names a side uses: the two sides share one list. The source can still be read afterwards."""
    blocks = list(source.blocks)
    source.blocks = iter(blocks)
    return {tag for block in blocks if block.tags is not None for tag in where(np.bincount(block.tags)).tolist()}


def _problem(tag: object, scheme: str | None, suffix: bool) -> str | None:
    parsed = parse_tag(tag, suffix) if isinstance(tag, str) else None
    if parsed is None:
        return _not_a_tag(tag, suffix)
    if scheme and parsed[0] not in _LETTERS[scheme]:
        return f"{quoted(tag)} is not a tag of {scheme}, which has {', '.join(_LETTERS[scheme])}"
    return None


def _not_a_tag(tag: object, suffix: bool) -> str:
    found = not_a_tag(tag, suffix)
    if isinstance(tag, str) and parse_tag(tag, not suffix):
        return f"{found} Pass suffix={not suffix}"
    return (
        f"{found} If it is padding, leave those positions out. If each run of one label is a span, use "
        "spaneval.score_tags with scheme='io'; for one label a token, spaneval.score_labels"
    )
