"""Segmented text: a sentence a line, with whitespace, `/` or `|` between the words."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from spaneval.core.arrays import Ints, changes, distinct, where
from spaneval.core.block import Block, Origin, Source
from spaneval.core.errors import InputError, quoted
from spaneval.core.text import Text, code_points, is_space
from spaneval.readers import columns
from spaneval.readers.breaks import Starts
from spaneval.readers.lookalikes import refuse_lookalikes
from spaneval.readers.request import FILE_OPTIONS, Request

WHITESPACE = "space"
WORD_OPTIONS = (*FILE_OPTIONS, "separator")
_MARKS = "|/"
_WIDEST_ROW = 4
_MOST_CELLS = 10
_CELL_END = re.compile(r"\t|[,;](?!\s|\d{3})")  # not the commas of prose, or of 1,000
_OWN_MARKS = r"(?<=\d)[|/](?=\d)|://[!-{]*"  # those of dates, fractions and links
_CAPITALS = r"[A-Z][A-Z0-9$+_-]{0,15}"
_SMALL_LETTERS = r"[A-Za-z][a-z]{0,6}[0-9]?"
_LATIN = "[A-Za-z\u00c0-\u024f\u1e00-\u1eff]"
BEST_TAGS = re.compile("</?(?:NE|AB|POEM)>")  # around names, abbreviations and poems in the Thai BEST corpus


def read(request: Request, named: bool) -> list[Source] | None:
    file = request.file
    lines = [line for line in file.sample if line.strip()]
    if not named:
        refuse_lookalikes(request, lines)
    separator = choose_separator(request.option("separator"), lines)
    rows = [line.split() for line in lines]
    width, times = Counter(map(len, rows)).most_common(1)[0]
    if not named and 1 < width <= _WIDEST_ROW and times >= 0.75 * len(rows) > 1 and _end_in_tags(rows, width):
        return [_words_with_tags(request)]
    word_a_line = is_a_word_a_line(lines, separator)
    between = "spaces" if separator == WHITESPACE else quoted(separator)
    description = f"segmented text, {'a word a line' if word_a_line else f'{between} between words'}"
    if separator == "|" and any(map(BEST_TAGS.search, lines)):
        description += "; without BEST's <NE>, <AB> and <POEM> tags"
    blocks = file_blocks(request, separator, word_a_line)
    source = Source(file.origin, "words", blocks, [], description, WORD_OPTIONS)
    source.doubtful = separator == WHITESPACE and not named and request.settings.task == "auto" and _may_be_rows(lines)
    return [source]


def _even_width(rows: list[list[str]]) -> int:
    """How many fields nearly all of several rows have; else 0."""
    width, times = Counter(map(len, rows)).most_common(1)[0]
    return width if len(rows) > 1 and times >= 0.9 * len(rows) else 0


def is_a_word_a_line(lines: list[str], separator: str) -> bool:
    return separator == WHITESPACE and _even_width([line.split(None, 1) for line in lines]) == 1


def _may_be_rows(lines: list[str]) -> bool:
    """Such as tokens or texts with their classes, which look like more words."""
    cells = [_CELL_END.split(line.strip(), _MOST_CELLS) for line in lines]
    return _even_width(cells) in range(2, _MOST_CELLS) or _even_width(list(map(str.split, lines))) > 0


def is_part_of_speech(tag: str, word: str) -> bool:
    """Whether the tag could hardly be one more word: it has another letter case, or another script."""
    if re.fullmatch(_CAPITALS, tag):
        return not re.fullmatch(_CAPITALS, word)
    return bool(re.fullmatch(_SMALL_LETTERS, tag)) and not word.isascii() and not re.search(_LATIN, word)


def _end_in_tags(rows: list[list[str]], width: int) -> bool:
    return 2 * sum(is_part_of_speech(row[-1], row[-2]) for row in rows if len(row) == width) > len(rows)


def _words_with_tags(request: Request) -> Source:
    """Rows of a word and its part of speech, whose tags must never count as words."""
    if request.settings.task == "auto":
        raise InputError(
            "each line reads as a token and a tag with no prefix. If the tags are classes or parts of speech, add "
            "--task labels; to score the tokens as words, --task words; if each run of one tag is a span, --scheme "
            "io; if this is segmented text, --format words",
            request.file.origin.name,
        )
    sources = columns.read(replace(request, settings=replace(request.settings, task="labels")), named=True)
    assert sources is not None
    return replace(sources[0], kind="words", tagged=True)


def choose_separator(given: str, lines: list[str]) -> str:
    """`/` or `|` only where it outweighs the spaces between words and the lines that lack it."""
    if given == "auto":
        lines = [line[:1000] for line in lines[:200]]
        return next((mark for mark in _MARKS if _separates(mark, lines)), WHITESPACE)
    if given != WHITESPACE and len(given) != 1:
        raise InputError(f"--separator is one character, or 'space' for any whitespace, not {quoted(given)}")
    return WHITESPACE if given == " " else given


def _separates(mark: str, lines: list[str]) -> bool:
    if mark not in (text := "\n".join(lines)):
        return False
    text = re.sub(_OWN_MARKS, "", text)
    spaces = re.findall(rf"(?<=[^\s{mark}])[^\S\n]+(?=[^\s{mark}])", text)
    lacking = sum(mark not in line for line in text.split("\n"))
    return text.count(mark) >= 2 * len(spaces) + lacking


def file_blocks(
    request: Request, separator: str, word_a_line: bool = False, cleaned: Callable[[str], str] = str
) -> Iterator[Block]:
    """The file's words. Each line is a sentence or, with a word a line, an empty line ends one."""
    sentences = Starts(at_first_row=True)
    for chunk in request.file.chunks():
        text, line_starts = split_words(cleaned(chunk.data.decode()), separator)
        block, sizes = words_block(request.file.origin, text, line_starts), np.diff(line_starts)
        block.lines = np.repeat(np.arange(chunk.line, chunk.line + len(sizes)), sizes)
        if word_a_line:
            block.sentences = sentences.of(block.size, line_starts[:-1][sizes == 0])
            block.closed = sentences.due
        yield block


def words_block(origin: Origin, text: Text, line_starts: Ints) -> Block:
    """Each line that has a word is a sentence."""
    return Block(origin, len(text), distinct(line_starts)[:-1], text)


def split_words(lines: str, separator: str, line_end: str = "\n") -> tuple[Text, Ints]:
    """The words of whole lines, without their whitespace; and how many words come before each line, and in all."""
    codes = code_points(BEST_TAGS.sub("", lines) if separator == "|" else lines)
    gap = is_space(codes)
    if separator != WHITESPACE:
        cut = codes == ord(separator)
        if separator in _MARKS and separator * 3 in lines:
            cut[_literal_marks(where(cut))] = False
        cut |= codes == ord(line_end)
        gap |= cut
    gaps = where(gap)
    offsets = np.arange(-1, len(gaps))
    np.subtract(gaps, offsets[1:], out=offsets[1:])  # the characters of words before each gap
    offsets[0] = 0
    ends_line = codes.take(gaps) == ord(line_end)
    if separator != WHITESPACE and np.count_nonzero(cut) < len(gaps):
        cuts = cut.take(gaps)
        offsets, ends_line = offsets.compress(np.append(True, cuts)), ends_line.compress(cuts)
    line_starts = np.append(0, where(ends_line) + 1)
    if len(empty := where(offsets[1:] == offsets[:-1])):
        offsets, line_starts = distinct(offsets), line_starts - empty.searchsorted(line_starts)
    return Text(codes.compress(~gap), offsets[:-1], offsets[1:], solid=True), line_starts


def _literal_marks(marks: Ints) -> Ints:
    """In `1///2`, the slash between two separators is a word."""
    index = np.arange(len(marks))
    starts_run = changes(marks - index)
    depth = index - np.maximum.accumulate(index * starts_run)
    return marks[:-1].compress((depth[:-1] % 2 == 1) & ~starts_run[1:])
