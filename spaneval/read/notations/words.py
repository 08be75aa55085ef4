"""Words that stand between separators: whitespace, `/`, `|` or another character."""

import re
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_

import numpy as np

from spaneval.model.arrays import EMPTY, Array, Bools, Ints, changes, distinct, where
from spaneval.model.block import Block, Origin
from spaneval.model.errors import InputError, quoted
from spaneval.model.text import Text, code_points, is_space, may_be_space

WHITESPACE = "space"
_ZERO_WIDTH_SPACE = "\u200b"  # which Khmer, Lao, Burmese and Thai put between words
_MARKS = "|/"
_OWN_MARKS = r"(?<=\d)[|/](?=\d)|://[!-{]*"  # those of dates, fractions and links
_CAPITALS = r"[A-Z][A-Z0-9$+_-]{0,15}"
_SMALL_LETTERS = r"[A-Za-z][a-z]{0,6}[0-9]?"
# Japanese, Chinese and Korean name their parts of speech with a few endings. English has a few names.
_NAMED = re.compile(
    r"(?:\w{0,5}(?:詞|词|記号|記號|符号|标点|接[頭尾]辞|語尾|空白|フィラー|[명동조부]사|형용사|관형사|감탄사|수사|어미|접[두미]?사|기호))(?:[-,・]\S*)?"
    r"|(?i:noun|propn|verb|adj(?:ective)?|adv(?:erb)?|det(?:erminer)?|pron(?:oun)?|adp|prep|[cs]?conj|punct(?:uation)?)"
)
_FEWEST_TO_REPEAT = 40  # words
_LATIN = "[A-Za-z\u00c0-\u024f\u1e00-\u1eff]"
BEST_TAGS = re.compile("</?(?:NE|AB|POEM)>")  # around names, abbreviations and poems in the Thai BEST corpus


def is_part_of_speech(tag: str, word: str) -> bool:
    """Whether the tag could hardly be one more word: it has another letter case or script, or a grammar's name."""
    if re.fullmatch(_CAPITALS, tag):
        return not re.fullmatch(_CAPITALS, word)
    if is_named_part_of_speech(tag):
        return True
    if not tag.isascii():
        return len(tag) > 1 and tag.isupper() and not word.isupper()
    return bool(re.fullmatch(_SMALL_LETTERS, tag)) and not word.isascii() and not re.search(_LATIN, word)


def is_named_part_of_speech(tag: str) -> bool:
    return bool(_NAMED.fullmatch(tag))


def are_parts_of_speech(pairs: Sequence[Sequence[str]]) -> bool:
    """Of words and what is joined to them. In a script with no capitals, tags show by being few."""
    if 2 * sum(is_part_of_speech(tag, word) for word, tag in pairs) > len(pairs):
        return True
    words, tags = ({pair[part] for pair in pairs} for part in (0, 1))
    few = len(pairs) >= _FEWEST_TO_REPEAT and 1 < len(tags) <= len(words) / 3
    return few and not re.search(_LATIN, "".join(tag for tag in tags if not tag.isupper()))


def tag_of_features(features: Iterable[str | None]) -> str:
    """As UniDic writes it: `名詞-数詞`. A `*` stands for no feature."""
    return "-".join(filter(None, ((feature or "").strip().strip("*") for feature in features))) or "*"


def with_visible_spaces(text: str) -> str:
    return text.replace(_ZERO_WIDTH_SPACE, " ")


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


def words_block(origin: Origin, text: Text, line_starts: Ints) -> Block:
    """Each line that has a word is a sentence."""
    return Block(origin, len(text), distinct(line_starts)[:-1], text)


def split_words(lines: str, separator: str) -> tuple[Text, Ints]:
    """The words of whole lines, without their whitespace; and how many words come before each line, and in all."""
    codes = code_points(BEST_TAGS.sub("", lines) if separator == "|" else lines)
    text, cuts, empty = cut_words(codes, separator, line_end="\n")
    line_starts = np.append(0, where(cuts == ord("\n")) + 1)
    return text, line_starts - empty.searchsorted(line_starts) if len(empty) else line_starts


def cut_words(codes: Array, separator: str, line_end: str = "") -> tuple[Text, Array, Ints]:
    """The words without their whitespace, the character at each cut, and which of the cuts end no word."""
    enders = (" " + _ZERO_WIDTH_SPACE if separator == WHITESPACE else separator) + line_end
    is_gap, gaps, cuts, only_enders = _gaps(codes, enders)
    offsets = np.arange(-1, len(gaps))
    np.subtract(gaps, offsets[1:], out=offsets[1:])  # the characters of words before each gap
    offsets[0] = 0
    if separator != WHITESPACE and not only_enders:
        ends_word = _is_any_of(cuts, enders)
        offsets, cuts = offsets.compress(np.append(True, ends_word)), cuts.compress(ends_word)
    empty = where(offsets[1:] == offsets[:-1])
    letters = codes.take(where(~is_gap), mode="wrap")  # twice as quick as `compress`
    return Text.solid(letters, distinct(offsets) if len(empty) else offsets), cuts, empty


def _gaps(codes: Array, enders: str) -> tuple[Bools, Ints, Array, bool]:
    """Which characters belong to no word, where and what those are, and whether they are all `enders`."""
    is_gap = may_be_space(codes)
    if enders[0] > " ":
        is_gap |= codes == ord(enders[0])
    gaps = where(is_gap)
    marks = codes.take(gaps)
    ends_word = _is_any_of(marks, enders)
    if enders[0] in _MARKS:
        separators = where(marks == ord(enders[0]))
        ends_word[separators[_literal_marks(gaps.take(separators))]] = False
    others = where(~ends_word)
    in_words = others[~is_space(marks[others])]
    if len(in_words):
        is_gap[gaps[in_words]] = False
        gaps, marks = np.delete(gaps, in_words), np.delete(marks, in_words)
    return is_gap, gaps, marks, len(others) == len(in_words)


def _is_any_of(codes: Array, characters: str) -> Bools:
    found: Bools = reduce(or_, (codes == ord(character) for character in characters))
    return found


def _literal_marks(marks: Ints) -> Ints:
    """Which of the separators at these places are words, as the middle slash is in `1///2`."""
    if not (marks[2:] - marks[:-2] == 2).any():
        return EMPTY
    index = np.arange(len(marks))
    starts_run = changes(marks - index)
    depth = index - np.maximum.accumulate(index * starts_run)
    return where((depth[:-1] % 2 == 1) & ~starts_run[1:])
