"""Segmented text: a sentence a line, with whitespace, `/` or `|` between the words."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from spaneval.core.arrays import Ints, changes, distinct, where
from spaneval.core.block import Block, Origin, Source
from spaneval.core.errors import InputError, quoted
from spaneval.core.text import Text, code_points, is_space
from spaneval.readers import columns
from spaneval.readers.request import FILE_OPTIONS, Request

WHITESPACE = "space"
WORD_OPTIONS = (*FILE_OPTIONS, "separator")
_MARKS = "|/"
_WIDEST_ROW = 4
_CAPITALS = r"[A-Z][A-Z0-9$+_-]{0,15}"
_SMALL_LETTERS = r"[A-Za-z][a-z]{0,6}[0-9]?"
_LATIN = "[A-Za-z\u00c0-\u024f\u1e00-\u1eff]"
_TAGGED_ROW = re.compile(r".{1,50}?[\s,;|:]+(O|[BIESLUM][-_]\S+)\s*")


def read(request: Request, named: bool) -> list[Source] | None:
    file = request.file
    lines = [line for line in file.sample if line.strip()]
    if not named and 2 * sum(bool(_TAGGED_ROW.fullmatch(line)) for line in lines) > len(lines):
        raise InputError(
            "most lines end in a tag, but they are not columns of one width with tabs or plain spaces between "
            "them. Mend the file, or say what it is with --format conll, table or words",
            file.origin.name,
        )
    separator = choose_separator(request.option("separator"), lines)
    rows = [line.split() for line in lines]
    width, times = Counter(map(len, rows)).most_common(1)[0]
    if not named and 1 < width <= _WIDEST_ROW and times >= 0.75 * len(rows) > 1 and _end_in_tags(rows, width):
        return [_words_with_tags(request)]
    regular = separator == WHITESPACE and len(rows) > 1 and times >= 0.9 * len(rows)
    word_a_line = regular and width == 1
    between = "spaces" if separator == WHITESPACE else quoted(separator)
    description = f"segmented text, {'a word a line' if word_a_line else f'{between} between words'}"
    source = Source(file.origin, "words", _blocks(request, separator, word_a_line), [], description, WORD_OPTIONS)
    source.doubtful = regular and not named and request.settings.task == "auto"
    return [source]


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
    """`/` or `|` only where most lines hold it and whitespace does not do the separating."""
    if given == "auto":
        text = "\n".join(line[:1000] for line in lines[:200])
        for mark in _MARKS:
            if 2 * sum(mark in line for line in lines) > len(lines):
                spaces = re.findall(rf"(?<=[^\s{mark}])[^\S\n]+(?=[^\s{mark}])", text)
                if text.count(mark) >= 2 * len(spaces):
                    return mark
        return WHITESPACE
    if given != WHITESPACE and len(given) != 1:
        raise InputError(f"--separator is one character, or 'space' for any whitespace, not {quoted(given)}")
    return WHITESPACE if given == " " else given


def _blocks(request: Request, separator: str, word_a_line: bool) -> Iterator[Block]:
    origin = request.file.origin
    in_sentence = False
    for chunk in request.file.chunks():
        text, line_starts = split_words(chunk.data.decode(), separator)
        block = lines_block(origin, text, line_starts, chunk.line)
        if word_a_line:  # an empty line ends a sentence
            breaks = distinct(
                np.append(np.zeros(int(not in_sentence), int), line_starts[:-1][np.diff(line_starts) == 0])
            )
            in_sentence = block.size not in breaks[-1:]
            block.sentences, block.closed = breaks[breaks < block.size], not in_sentence
        yield block


def words_block(origin: Origin, text: Text, line_starts: Ints) -> Block:
    """Each line that has a word is a sentence."""
    return Block(origin, len(text), distinct(line_starts)[:-1], text)


def lines_block(origin: Origin, text: Text, line_starts: Ints, first_line: int) -> Block:
    """Likewise, for the lines of a file."""
    block = words_block(origin, text, line_starts)
    block.lines = np.repeat(np.arange(first_line, first_line + len(line_starts) - 1), np.diff(line_starts))
    return block


def split_words(lines: str, separator: str, line_end: str = "\n") -> tuple[Text, Ints]:
    """The words of whole lines, without their whitespace; and how many words come before each line, and in all."""
    codes = code_points(lines)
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
