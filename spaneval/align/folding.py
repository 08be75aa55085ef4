"""Text as it is compared: after NFKC and case folding.

Two texts are equal under NFKC exactly when they are equal under NFKD, and decomposing needs no context, so
each character is folded on its own, by table, and keeps its place.
"""

import sys
import unicodedata
from functools import lru_cache

import numpy as np

from spaneval.core.arrays import EMPTY, Array, Ints, offsets_of, ranges, where
from spaneval.core.text import Characters, code_points

_UNKNOWN, _SEVERAL = 0, sys.maxunicode + 1
_FIRST_MARK = 0x300
# Filled as characters are met. Untouched pages of these tables take no memory.
_FOLDED = np.zeros(sys.maxunicode + 1, np.uint32)
_COMBINING_CLASS = np.zeros(sys.maxunicode + 1, np.uint8)


@lru_cache(maxsize=1 << 14)
def fold_character(character: str) -> str:
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
    return "".join(folded.split())


def fold(characters: Characters) -> tuple[Characters, Ints]:
    """The folded text, and its offsets that hold a second or later part of one character."""
    codes, offsets = characters
    folded = _look_up(codes)
    extras = EMPTY
    if len(several := where(folded == _SEVERAL)):
        kinds, kind_of = np.unique(codes[several], return_inverse=True)
        spelled = [fold_character(chr(code)) for code in kinds.tolist()]
        bounds = offsets_of(np.array([len(letters) for letters in spelled]))
        starts, ends = bounds[:-1][kind_of], bounds[1:][kind_of]
        letters = code_points("".join(spelled))
        added = offsets_of(ends - starts - 1)
        folded[several] = letters[starts]
        folded = np.insert(folded, np.repeat(several + 1, np.diff(added)), letters[ranges(starts + 1, ends)])
        extras = ranges(several + added[:-1] + 1, several + added[1:] + 1)
        offsets = offsets + added[several.searchsorted(offsets)]
    return Characters(_with_marks_in_order(folded), offsets), extras


def _look_up(codes: Array) -> Array:
    folded = _FOLDED.take(codes)
    if len(new := where(folded == _UNKNOWN)):
        for code in np.unique(codes[new]).tolist():
            letters = fold_character(chr(code))
            for letter in letters:
                _COMBINING_CLASS[ord(letter)] = unicodedata.combining(letter)
            _FOLDED[code] = ord(letters) if len(letters) == 1 else _SEVERAL
        folded[new] = _FOLDED[codes[new]]
    return folded


def _with_marks_in_order(codes: Array) -> Array:
    """Unicode's canonical ordering of the combining marks that follow one letter."""
    marks = where(codes >= _FIRST_MARK)
    marks = marks[_COMBINING_CLASS.take(codes[marks]) > 0]
    cluster = marks - np.arange(len(marks))
    codes[marks] = codes[marks[np.lexsort((_COMBINING_CLASS.take(codes[marks]), cluster))]]
    return codes
