"""Word pieces: predicted tokens that start with `##`, where gold has no such token."""

import numpy as np

from spaneval.model.arrays import EMPTY, Ints, index_in, where
from spaneval.model.block import Block
from spaneval.model.text import Characters, as_string

_HASH = ord("#")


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
