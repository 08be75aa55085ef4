"""A sentence a line, each word joined to its tag: `我/r 爱/v` or `Ana/B-PER saw/O`. Or the tags alone: `B-PER O`.

KyTea adds a reading, `私/名詞/わたし`, and the Sejong corpus joins a word's morphemes, `나/NP+는/JX`.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from spaneval.model.arrays import EMPTY, Ints, offsets_of, ranges, where
from spaneval.model.block import Block, Form
from spaneval.model.errors import InputError, quoted
from spaneval.model.schemes import OUTSIDE, parse_tag, task_of_tags
from spaneval.model.text import Text, as_string
from spaneval.read.containers.cells import NEWLINE, Cells, Grid, Names
from spaneval.read.containers.layout import usual_width
from spaneval.read.fields import columns_of, tag_columns
from spaneval.read.formats.segmented import WORD_OPTIONS, is_a_word_a_line, word_blocks
from spaneval.read.notations.words import WHITESPACE, are_parts_of_speech, choose_separator, is_part_of_speech
from spaneval.read.records import Notation, Records, RecordSource
from spaneval.read.request import FILE_OPTIONS, Candidate, Request
from spaneval.read.stream import InputFile

_CAPITALS_OR_MARKS = r"[A-Z][A-Z0-9$_-]*|[^\w\s]+"
_WIDEST_TABLE = 4  # lines that all have so few tags are rows of columns
_JOINTS = "/_#|"
_SAMPLED_LINES, _SAMPLED_FIELDS = 100, 12
_TAG = r"\S{1,40}|[A-Z][-_]\S+"
_OUTSIDE_CHUNK = "o"  # of MSRA's entities: 张三/nr 去了/o
_READING = r"/(?:\\\S|[^\s/\\])*+(?!\S)|\\(?=[ /&])"  # and KyTea's escapes
_WITH_READING = re.compile(r"(\S*?)/([^\s/]+)/[^\s/]+")
# The + of `했/VV+EP` joins two tags, not two morphemes.
_MORPHEME_JOINT = re.compile(
    r"(/[A-Z][A-Z_]*+|(?<=[가-힣])/[a-z]++|\+[A-Z]{2,}+)(?:\+| \+ )(?![A-Z]{2,}\+[^+/])(?=\S+/[A-Za-z])"
)
_BEFORE_MORPHEMES = r"(?m)^[^\n]*\t(?=[^\n]*/)"  # Sejong's own files have a word's id and form first
# The People's Daily corpus numbers each paragraph, and brackets the words of a name: [中央/n 电视台/n]nt
_PARAGRAPH_NUMBER = r"(?m)^\d{8}-\d\d-\d{3}-\d{3}/m"
_COMPOUND = r"\[(?<!\S\[)([^\s/\[\]][^\[\]\n]*/[A-Za-z]+)\]/?[A-Za-z]+(?!\S)"
_MIDDLE = r"(?<=\S)[{joint}][^\s\d{joint}][^\s{joint}]*(?=[{joint}][^\s{joint}]+(?!\S))"  # of London|NNP|B-GPE


class _Cleaning(NamedTuple):
    """What makes the lines plain words with their tags."""

    apply: Callable[[str], str] = str
    description: str = ""
    word_a_line: bool = False


class _Dialect(NamedTuple):
    separator: str  # between words
    joint: str  # between a word and its tag
    tags: Counter[str]  # in the first lines


def candidates(file: InputFile, request: Request, named: bool) -> Iterator[Candidate]:
    if request.gives("column") and not named:
        return
    lines = list(islice(filter(str.strip, file.sample), _SAMPLED_LINES))
    rows = [line.split(None, 1000)[:1000] for line in lines]
    if _are_tags_alone(rows, request, named):
        form = Form("tagged-words", "tags with no text, a sentence a line", FILE_OPTIONS)
        task = task_of_tags(tag for row in rows for tag in row)
        yield _candidate(file, task, Notation.TAGS, form, word_blocks(file, file.chunks(), WHITESPACE), joint=None)
        return
    cleaning = _cleaning(lines, request)
    if not (dialect := _dialect(request, list(map(cleaning.apply, lines)), named)):
        return
    outside = dialect.tags[_OUTSIDE_CHUNK] if request.settings.task in ("auto", "spans") else 0
    if not outside or outside < max(dialect.tags.values()) or _are_span_tags(dialect.tags, request):
        yield _joined_candidate(file, request, lines, dialect, cleaning)
    if 5 * outside >= dialect.tags.total() > 0:  # a prediction's, if gold has entities
        form = Form("tagged-words", f"chunk{dialect.joint}LABEL, with o for no entity", WORD_OPTIONS)
        blocks = word_blocks(file, file.chunks(), dialect.separator, is_a_word_a_line(lines, dialect.separator))
        yield _candidate(file, "spans", Notation.TAGS, form, blocks, dialect.joint, _tag_of_chunk)


def _tag_of_chunk(label: str) -> str:
    return OUTSIDE if label == _OUTSIDE_CHUNK else f"B-{label}"


def _cleaning(lines: list[str], request: Request) -> _Cleaning:
    head = "\n".join(lines)[:2000]
    if "+" in head and re.search("[가-힣]/", head) and _MORPHEME_JOINT.search(head):
        cells = [line.rstrip().split("\t") for line in lines]
        in_columns = 2 * sum(len(row) > 1 and "/" not in "".join(row[:-1]) for row in cells) > len(lines)

        def morphemes(text: str) -> str:
            return _MORPHEME_JOINT.sub(r"\1 ", re.sub(_BEFORE_MORPHEMES, "", text) if in_columns else text)

        return _Cleaning(morphemes, "; + joins morphemes", in_columns or is_a_word_a_line(lines, WHITESPACE))
    if "/" in head and request.option("separator") in ("auto", WHITESPACE):
        unescaped = (re.sub(r"\\.", "x", line[:1000]) for line in lines)
        fields = [field for line in unescaped for field in line.split()[:_SAMPLED_FIELDS]]
        found = [match for field in fields if (match := _WITH_READING.fullmatch(field))]
        readings = sum(not _is_span_tag(match[0].rpartition("/")[2], request.settings.suffix) for match in found)
        tagged = sum(is_part_of_speech(match[2], match[1]) for match in found)
        if len(fields) > len(lines) and readings >= 0.8 * len(fields) and 2 * tagged > len(fields):
            return _Cleaning(partial(re.sub, _READING, ""), "; without the readings")
    return _Cleaning()


def _joined_candidate(
    file: InputFile, request: Request, lines: list[str], dialect: _Dialect, cleaning: _Cleaning
) -> Candidate:
    spans = _are_span_tags(dialect.tags, request)
    word_a_line = cleaning.word_a_line or is_a_word_a_line(lines, dialect.separator)
    description = f"token{dialect.joint}TAG" if spans else f"word{dialect.joint}POS"
    description += ", one a line" if word_a_line else ", a sentence a line"
    cleaned: Callable[[str], str] = _without_markup if dialect.joint == "/" else str
    middle = _MIDDLE.format(joint=dialect.joint)
    if cleaning.description:
        cleaned, description = cleaning.apply, description + cleaning.description
    elif spans and len(re.findall(middle, head := " ".join(lines)[:2000])) > 0.8 * len(head.split()):
        cleaned = partial(re.sub, middle, "")
        description += "; without the parts of speech"
    elif dialect.joint == "/" and any(_without_markup(line) != line for line in lines):
        description += "; without the People's Daily numbers and brackets"
    form = Form("tagged-words", description, WORD_OPTIONS, tagged=not spans)
    task, notation = (task_of_tags(dialect.tags), Notation.TAGS) if spans else ("words", Notation.WORDS)
    blocks = word_blocks(file, file.chunks(), dialect.separator, word_a_line, cleaned)
    return _candidate(file, task, notation, form, blocks, dialect.joint)


def _candidate(
    file: InputFile,
    task: str,
    notation: Notation,
    form: Form,
    blocks: Iterator[Block],
    joint: str | None,
    spelling: Callable[[str], str] = str.strip,
) -> Candidate:
    """Each token of the blocks is a word and its tag or, with no `joint`, a tag."""
    names = Names(file.origin, spelling)

    def records(block: Block) -> Records:
        assert block.text is not None
        block.text, tags = _parted(block.text, joint, block) if joint else (None, block.text)
        block.tags = _numbered(names, tags, block)
        return Records.of_block(block)

    source = RecordSource(file.origin, notation, map(records, blocks), names.names, form)
    return Candidate(task, "", lambda other: [source])


def _is_span_tag(field: str, suffix: bool) -> bool:
    """A lone small letter does not count: it may be a word, or a part of speech."""
    return parse_tag(field, suffix) is not None and (len(field) > 1 or field.isupper())


def _are_tags_alone(rows: list[list[str]], request: Request, named: bool) -> bool:
    """Nearly all of the pieces are tags (the decoder names a faulty one), and they are not a few even columns."""
    settings = request.settings
    width, share = usual_width(rows)
    as_columns = share >= 0.9 and width <= _WIDEST_TABLE
    if as_columns and len(rows) == 1 < width:  # one line is a row only if it starts with a token
        as_columns = all(column.key for column in tag_columns(columns_of(rows, None, settings)))
    if len(request.sides) > 1 or (as_columns and not named):
        return False
    unprefixed = request.any_word_is_a_tag and max(map(len, rows)) > _WIDEST_TABLE

    def is_tag(field: str) -> bool:
        bare = unprefixed and bool(re.fullmatch(_CAPITALS_OR_MARKS, field))
        return bare or _is_span_tag(field, settings.suffix) or field in settings.skip

    if 2 * sum(is_tag(row[0]) for row in rows) <= len(rows):
        return False
    uses = Counter(field for row in rows for field in row)
    return sum(times for field, times in uses.items() if is_tag(field)) >= 0.85 * uses.total()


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
    evident = sum(is_part_of_speech(tag, word) or _is_span_tag(tag, suffix) for word, tag in pairs)
    latin = 2 * sum(tag.isascii() for _, tag in pairs) > len(pairs)
    alone = len(fields) == len(lines)  # then `New/York` could be two words, and `topic/NLP` a class
    inner = [(word.rpartition(joint)[2], tag) for word, tag in pairs if joint in word]
    # A part of speech may stand before a span tag. Nothing else has two joints as a rule.
    nested = sum(alone or _is_span_tag(middle, suffix) or not _is_span_tag(tag, suffix) for middle, tag in inner)
    if not named and (
        (2 * evident <= len(pairs) and (joint != "/" or alone or not (latin or are_parts_of_speech(pairs))))
        or 2 * nested > len(pairs)
        or (alone and request.settings.task == "labels")
        or 2 * sum(_is_span_tag(field, suffix) for field in fields) > len(fields)  # columns of B_PER
    ):
        pairs = []
    return len(pairs) / max(len(fields), 1), Counter(tag for _, tag in pairs)


def _are_span_tags(tags: Counter[str], request: Request) -> bool:
    """Much `O` is enough, so that `Ana/PERSON saw/O` is refused until --scheme io says what it means."""
    settings = request.settings
    prefixed = sum(uses for tag, uses in tags.items() if _is_span_tag(tag, settings.suffix))
    return (
        2 * prefixed > tags.total()
        or 3 * tags[OUTSIDE] > tags.total()
        or (set("be") <= tags.keys() <= set("bmies"))
        or settings.scheme[request.sides[0]] != "auto"
    )


def _without_markup(lines: str) -> str:
    return re.sub(_COMPOUND, r"\1", re.sub(_PARAGRAPH_NUMBER, "", lines))


def _numbered(names: Names, tags: Text, block: Block) -> Ints:
    """The numbers of tags that are held as code points, one for each position of the block."""
    assert block.lines is not None
    if not len(tags):
        return EMPTY
    codes = tags.units.take(ranges(tags.starts, tags.ends + 1), mode="clip")
    codes[(tags.ends - tags.starts + 1).cumsum() - 1] = NEWLINE
    grid = Grid(as_string(codes).encode(), tabs=True)
    return names.number(grid.data, Cells(grid.line_bounds[:-1] + 1, grid.line_bounds[1:]), block.lines)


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
    words = Text(
        codes.take(ranges(starts, last)), offsets[:-1], offsets[1:], bounds=offsets if (last > starts).all() else None
    )
    return words, Text(codes, last + 1, ends)
