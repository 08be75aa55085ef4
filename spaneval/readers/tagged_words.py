"""A sentence a line, each word joined to its tag: `我/r 爱/v`, `The_DT lake_NN` or `Ana/B-PER saw/O`."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from spaneval.core.arrays import offsets_of, ranges, where
from spaneval.core.block import Block, Source
from spaneval.core.errors import InputError, quoted
from spaneval.core.schemes import OUTSIDE
from spaneval.core.text import Text
from spaneval.readers import tag_lines
from spaneval.readers.cells import Names
from spaneval.readers.request import Request
from spaneval.readers.segmented import (
    WHITESPACE,
    WORD_OPTIONS,
    choose_separator,
    file_blocks,
    is_a_word_a_line,
    is_part_of_speech,
)
from spaneval.readers.tag_lines import is_span_tag, number_tags

_JOINTS = "/_#|"
_SAMPLED_LINES, _SAMPLED_FIELDS = 100, 12
_TAG = r"[!-~]{1,40}|[A-Z][-_]\S+"
# The People's Daily corpus numbers each paragraph, and brackets the words of a name: [中央/n 电视台/n]nt
_PARAGRAPH_NUMBER = r"(?m)^\d{8}-\d\d-\d{3}-\d{3}/m"
_COMPOUND = r"\[(?<!\S\[)([^\s/\[\]][^\[\]\n]*/[A-Za-z]+)\]/?[A-Za-z]+(?!\S)"
_MIDDLE = r"(?<=\S)[{joint}][^\s\d{joint}][^\s{joint}]*(?=[{joint}][^\s{joint}]+(?!\S))"  # of London|NNP|B-GPE


class _Dialect(NamedTuple):
    separator: str  # between words
    joint: str  # between a word and its tag
    tags: Counter[str]  # in the first lines


def read(request: Request, named: bool) -> list[Source] | None:
    settings = request.settings
    if not named and any(settings.column[side] != "auto" for side in request.sides):
        return None
    lines = list(islice(filter(str.strip, request.file.sample), _SAMPLED_LINES))
    if sources := tag_lines.read(request, [line.split(None, 1000)[:1000] for line in lines], named):
        return sources
    dialect = _dialect(request, lines, named)
    if dialect is None:
        return None
    spans = _are_span_tags(dialect.tags, request)
    word_a_line = is_a_word_a_line(lines, dialect.separator)
    description = f"token{dialect.joint}TAG" if spans else f"word{dialect.joint}POS"
    description += ", one a line" if word_a_line else ", a sentence a line"
    cleaned: Callable[[str], str] = _without_markup if dialect.joint == "/" else str
    middle = _MIDDLE.format(joint=dialect.joint)
    if spans and len(re.findall(middle, head := " ".join(lines)[:2000])) > 0.8 * len(head.split()):
        cleaned = partial(re.sub, middle, "")
        description += "; without the parts of speech"
    elif dialect.joint == "/" and any(_without_markup(line) != line for line in lines):
        description += "; without the People's Daily numbers and brackets"
    names = Names(request.file.origin)
    origin, blocks = request.file.origin, _blocks(request, dialect, names, word_a_line, cleaned)
    return [Source(origin, "tags" if spans else "words", blocks, names.names, description, WORD_OPTIONS, not spans)]


def _dialect(request: Request, lines: list[str], named: bool) -> _Dialect | None:
    given = request.settings.separator[request.sides[0]]
    separators = [WHITESPACE] * (given == "auto") + [choose_separator(given, lines)]
    found = [
        (*_tagged_share(lines, separator, joint, request, named), separator, joint)
        for separator in dict.fromkeys(separators)
        for joint in _JOINTS
        if joint != separator and (named or 2 * sum(joint in line for line in lines) > len(lines))
    ]
    share, tags, separator, joint = max(found, key=lambda option: option[0], default=(0, Counter[str](), "", ""))
    return _Dialect(separator, joint, tags) if named or share >= 0.8 else None


def _tagged_share(
    lines: list[str], separator: str, joint: str, request: Request, named: bool
) -> tuple[float, Counter[str]]:
    """How much of the text reads as tagged words, and their tags."""
    rows = [line.split(None if separator == WHITESPACE else separator, _SAMPLED_FIELDS) for line in lines]
    fields = list(filter(None, (field.strip() for row in rows for field in row[:_SAMPLED_FIELDS])))
    parts = [field.rpartition(joint) for field in fields]
    # The slash of </PER> closes an inline tag.
    pairs = [(word, tag) for word, joined, tag in parts if joined and re.fullmatch(_TAG, tag) and tag[-1] != ">"]
    suffix = request.settings.suffix
    evident = sum(is_part_of_speech(tag, word) or is_span_tag(tag, suffix) for word, tag in pairs)
    alone = len(fields) == len(lines)  # then `New/York` could be two words, and `topic/NLP` a class
    inner = [(word.rpartition(joint)[2], tag) for word, tag in pairs if joint in word]
    # A part of speech may stand before a span tag. Nothing else has two joints as a rule.
    nested = sum(alone or is_span_tag(middle, suffix) or not is_span_tag(tag, suffix) for middle, tag in inner)
    if not named and (
        (2 * evident <= len(pairs) and (joint != "/" or alone))
        or 2 * nested > len(pairs)
        or (alone and request.settings.task == "labels")
        or 2 * sum(is_span_tag(field, suffix) for field in fields) > len(fields)  # columns of B_PER
    ):
        pairs = []
    return len(pairs) / max(len(fields), 1), Counter(tag for _, tag in pairs)


def _are_span_tags(tags: Counter[str], request: Request) -> bool:
    """Much `O` is enough, so that `Ana/PERSON saw/O` is refused until --scheme io says what it means."""
    settings = request.settings
    prefixed = sum(uses for tag, uses in tags.items() if is_span_tag(tag, settings.suffix))
    return (
        2 * prefixed > tags.total()
        or 3 * tags[OUTSIDE] > tags.total()
        or (set("be") <= tags.keys() <= set("bmies"))
        or settings.scheme[request.sides[0]] != "auto"
    )


def _without_markup(lines: str) -> str:
    return re.sub(_COMPOUND, r"\1", re.sub(_PARAGRAPH_NUMBER, "", lines))


def _blocks(
    request: Request, dialect: _Dialect, names: Names, word_a_line: bool, cleaned: Callable[[str], str]
) -> Iterator[Block]:
    for block in file_blocks(request, dialect.separator, word_a_line, cleaned):
        assert block.text is not None
        block.text, tags = _parted(block.text, dialect.joint, block)
        block.tags = number_tags(names, tags, block)
        yield block


def _parted(fields: Text, joint: str, block: Block) -> tuple[Text, Text]:
    """The words and the tags. A word may hold the joint, as in `1/2/m`; a tag only as all of it, as in `///`."""
    codes, starts, ends = fields.units, fields.starts, fields.ends
    joints = np.append(-1, where(codes == ord(joint)))
    last = joints.take(joints.searchsorted(ends - 1) - 1)
    if len(bare := where(last < starts)):
        raise InputError(
            f"{quoted(fields.excerpt(int(bare[0]), int(bare[0]) + 1))} has no tag, where the other words have one "
            f"after {quoted(joint)}. Add its tag or, if this is plain segmented text, add --format words",
            block.place(int(bare[0])),
        )
    offsets = offsets_of(last - starts)
    words = Text(codes.take(ranges(starts, last)), offsets[:-1], offsets[1:], solid=bool((last > starts).all()))
    return words, Text(codes, last + 1, ends)
