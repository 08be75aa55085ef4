"""Which scripts put spaces between words, and so where the words of a running text start."""

import re
import unicodedata
from functools import cache

import numpy as np

from spaneval.model.arrays import Array, Bools, Ints, where
from spaneval.model.text import Text, is_space

# The scripts that are written with no space between words, as ranges of code points.
_UNSPACED_RANGES = (
    (0x0E00, 0x1000),  # Thai, Lao, Tibetan
    (0x1000, 0x10A0),  # Myanmar
    (0x1780, 0x1800),  # Khmer
    (0x2E80, 0x3130),  # Chinese radicals and punctuation, kana, Bopomofo
    (0x3190, 0xA000),  # Chinese characters
    (0xF900, 0xFB00),  # their compatibility forms
    (0xFE30, 0xFE50),  # vertical punctuation
    (0xFF00, 0xFFA0),  # full-width forms and half-width kana
    (0x20000, 0x20001),  # rare Chinese characters: the last entry stands for all above it
)
FIRST_UNSPACED = _UNSPACED_RANGES[0][0]
_SIZE = _UNSPACED_RANGES[-1][1]
_UNKNOWN, _NO, _YES = range(3)
_JOINS = np.zeros(_SIZE, np.uint8)  # `joins_word` by code point, filled as characters are met


@cache
def _unspaced() -> Bools:
    table = np.zeros(_SIZE, bool)
    for start, end in _UNSPACED_RANGES:
        table[start:end] = True
    return table


def is_unspaced(codes: Array) -> Bools:
    return _unspaced().take(codes, mode="clip")


@cache
def joins_word(character: str) -> bool:
    """Whether a character is a letter, mark or digit of a script that puts spaces between words."""
    return unicodedata.category(character)[0] in "LMN" and not _unspaced()[min(ord(character), _SIZE - 1)]


def join_words(codes: Array) -> Bools:
    """`joins_word` for each code point."""
    known = _JOINS.take(codes, mode="clip")
    if not known.all():
        for code in set(np.minimum(codes[known == _UNKNOWN], _SIZE - 1).tolist()):
            _JOINS[code] = _YES if joins_word(chr(code)) else _NO
        known = _JOINS.take(codes, mode="clip")
    joins: Bools = known == _YES
    return joins


def inside_words(text: Text, firsts: Ints, stops: Ints) -> Bools:
    """Which of these runs of a running text's positions start or end inside a word."""
    places = np.append(text.starts, text.ends[-1:]).take([firsts, stops])
    inside = join_words(text.units.take([places - 1, places], mode="clip")).all(axis=0)
    cuts: Bools = (inside & (places > 0) & (places < len(text.units))).any(axis=0) & (firsts < stops)
    return cuts


def word_starts(text: Text) -> Ints:
    """The offsets, not counting whitespace, at which the words of a running text start.

    Letters and digits of spaced scripts hold together. Any other character is a word of its own.
    """
    codes = text.packed()
    letters = join_words(codes)
    starts = np.ones(len(codes), bool)
    starts[1:] = ~(letters[1:] & letters[:-1])
    return where(starts[~is_space(codes)])


def is_vietnamese(text: str) -> bool:
    """By letters that no other language has."""
    return bool(re.search("[\u1ea0-\u1ef9ơư]", text))
