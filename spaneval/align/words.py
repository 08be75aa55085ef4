"""Where a side's words begin, for the edit aligner: word pieces joined, running text cut up."""

import unicodedata
from functools import cache

import numpy as np

from spaneval.core.arrays import EMPTY, Bools, Ints, index_in, where
from spaneval.core.block import Block
from spaneval.core.text import Characters, Text, as_string, is_space

_HASH = ord("#")
_UNSPACED = range(0x0E00, 0x1100)  # Thai, Lao, Tibetan, Myanmar
_KHMER = range(0x1780, 0x1800)
_END_OF_ALPHABETS = 0x2000


def without_piece_marks(pred: Characters, block: Block, gold: Characters) -> tuple[Characters, Ints]:
    """The prediction's text without the `##` of the word pieces that gold lacks, and which tokens those are."""
    pieces = _marked(pred)
    if not len(pieces) or (block.text is not None and block.text.running):
        return pred, EMPTY
    pieces = pieces[index_in(block.sentences, pieces) < 0]
    if in_gold := set(_in_context(gold, _marked(gold))):
        pieces = pieces[np.array([piece not in in_gold for piece in _in_context(pred, pieces)], bool)]
    marks = pred.offsets[pieces]
    offsets = pred.offsets - 2 * pieces.searchsorted(np.arange(len(pred.offsets)))
    return Characters(np.delete(pred.codes, np.concatenate([marks, marks + 1])), offsets), pieces


def _marked(text: Characters) -> Ints:
    """The tokens, after the first character, that are `##` and more."""
    hashes = where(text.codes == _HASH)
    doubled = hashes[:-1][(hashes[1:] - hashes[:-1] == 1) & (hashes[:-1] > 0)]
    tokens: Ints = text.offsets.searchsorted(doubled, "right") - 1
    return tokens.compress((text.offsets[tokens] == doubled) & (text.offsets[tokens + 1] > doubled + 2))


def _in_context(text: Characters, tokens: Ints) -> list[str]:
    """Each token with the character before it."""
    return [as_string(text.codes[text.offsets[token] - 1 : text.offsets[token + 1]]) for token in tokens.tolist()]


def word_starts(text: Text) -> Ints:
    """Offsets, not counting whitespace, at which the words of a running text start.

    Letters and digits of spaced scripts hold together. Any other character is a word of its own.
    """
    codes = text.packed()
    letters = _letters().take(codes, mode="clip")
    starts = np.ones(len(codes), bool)
    starts[1:] = ~(letters[1:] & letters[:-1])
    return where(starts[~is_space(codes)])


@cache
def _letters() -> Bools:
    return np.array(
        [
            unicodedata.category(chr(code))[0] in "LMN" and code not in _UNSPACED and code not in _KHMER
            for code in range(_END_OF_ALPHABETS + 1)
        ]
    )
