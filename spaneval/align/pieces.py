"""Word pieces: predicted tokens with a tokeniser's marks, which gold does not have.

    WordPiece        Tur ##ku      the mark opens a later piece
    BPE              Tur@@ ku      it ends an earlier piece
    SentencePiece    ▁Tur ku       it stands for the space before a word
    byte-level BPE   ĠTur ku       likewise, and every other character stands for a byte of UTF-8

A mark is not text. In the last two styles nothing marks a later piece, and so any token with no mark may be one.
"""

from typing import NamedTuple

import numpy as np

from spaneval.model.arrays import Array, Bools, Ints, index_in, offsets_of, where
from spaneval.model.block import Block
from spaneval.model.text import Characters, as_string, code_points, is_space

_SPECIAL_TOKENS = ("<s>", "</s>", "<pad>", "[CLS]", "[SEP]", "[PAD]", "<bos>", "<eos>")
# GPT-2 writes a printable byte as itself, and the other bytes, in order, as the characters from U+0100 on.
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_BYTE_OF = np.array([*range(256), *sorted(set(range(256)).difference(_PRINTABLE))], np.uint8)


class Unmarked(NamedTuple):
    text: Characters
    pieces: Ints  # the tokens that go on with the word before them
    sure: bool = True  # False if they may as well be words that no space precedes, such as punctuation


class PieceMarks:
    """A style that marks spaces is remembered, since a short stretch may have no space to show it."""

    def __init__(self) -> None:
        self._space: str | None = None

    def removed(self, pred: Characters, block: Block, gold: Characters, differs: bool) -> Unmarked | None:
        """`differs` says whether the prediction's text is other than gold's as it stands."""
        if not (differs or self._space) or (block.text is not None and block.text.running):
            return None
        self._space = self._space or _mark_of_spaces(pred, gold)
        found = _without_space_marks(pred, self._space) if self._space else _without_joints(pred, gold, block)
        return found and found._replace(pieces=found.pieces[index_in(block.sentences, found.pieces) < 0])


def _without_joints(pred: Characters, gold: Characters, block: Block) -> Unmarked | None:
    for mark, at_end in (("#", False), ("@", True)):
        marked = _with_doubled(pred, mark, at_end)
        marked = marked[index_in(block.sentences, marked + at_end) < 0]
        if len(marked) and (in_gold := set(_in_context(gold, _with_doubled(gold, mark, at_end), at_end))):
            marked = marked[np.array([token not in in_gold for token in _in_context(pred, marked, at_end)], bool)]
        if len(marked):
            marks = pred.offsets[marked + at_end] - 2 * at_end
            dropped = np.zeros(len(pred.codes), bool)
            dropped[marks] = dropped[marks + 1] = True
            return Unmarked(_without(pred, dropped), marked + at_end)
    return None


def _with_doubled(text: Characters, mark: str, at_end: bool) -> Ints:
    """The tokens that start, or end, with the mark twice and have more, with some text on that side of them."""
    marks = where(text.codes == ord(mark))
    edges = marks[:-1][marks[1:] - marks[:-1] == 1] + 2 * at_end
    edges = edges[(edges > 0) & (edges < len(text.codes))]
    tokens: Ints = text.offsets.searchsorted(edges - at_end, "right") - 1
    sizes = text.offsets[tokens + 1] - text.offsets[tokens]
    return tokens.compress((text.offsets[tokens + at_end] == edges) & (sizes > 2))


def _in_context(text: Characters, tokens: Ints, at_end: bool) -> list[str]:
    """Each token with the character that its mark would join it to."""
    bounds = zip(
        (text.offsets[tokens] - 1 + at_end).tolist(), (text.offsets[tokens + 1] + at_end).tolist(), strict=True
    )
    return [as_string(text.codes[start:end]) for start, end in bounds]


def _mark_of_spaces(pred: Characters, gold: Characters) -> str | None:
    """Ġ is a letter of Maltese too. Bytes of a script with no spaces show by being Latin where gold is not."""

    def is_mark(mark: str, least_share: float) -> bool:
        ours, theirs = (np.count_nonzero(text.codes == ord(mark)) for text in (pred, gold))
        return bool(ours * len(gold.codes) > 4 * theirs * len(pred.codes) and ours >= least_share * len(pred.offsets))

    if is_mark("▁", 0.01):
        return "▁"
    if len(pred.codes) and pred.codes.max() < len(_BYTE_OF):
        spelled_out = 2 * np.count_nonzero(pred.codes > 127) > len(pred.codes)
        not_latin = 2 * np.count_nonzero(gold.codes >= len(_BYTE_OF)) > len(gold.codes)
        return "Ġ" if is_mark("Ġ", 0.1) or (spelled_out and not_latin) else None
    return None


def _without_space_marks(pred: Characters, mark: str) -> Unmarked:
    special = _special_tokens(pred)
    starts_word = (np.pad(pred.codes, (0, 1)).take(pred.offsets[:-1]) == ord(mark)) | special
    starts_word[1:] |= special[:-1]
    text = _decoded(pred) if mark == "Ġ" and pred.codes.max(initial=0) < len(_BYTE_OF) else pred
    spaces = is_space(text.codes) | ((text.codes == ord(mark)) & (text is pred))
    return Unmarked(_without(text, spaces), where(~starts_word[1:]) + 1, sure=False)


def _special_tokens(text: Characters) -> Bools:
    special = np.zeros(len(text.offsets) - 1, bool)
    leads = np.pad(text.codes, (0, 1)).take(text.offsets[:-1])
    for token in where((leads == ord("<")) | (leads == ord("["))).tolist():
        special[token] = as_string(text.codes[text.offsets[token] : text.offsets[token + 1]]) in _SPECIAL_TOKENS
    return special


def _decoded(text: Characters) -> Characters:
    """A character whose bytes are in several tokens goes to the first of them."""
    codes: Array = code_points(_BYTE_OF.take(text.codes).tobytes().decode(errors="surrogateescape"))
    widths = np.array([0x80, 0x800, 0x10000]).searchsorted(codes, "right") + 1
    widths[codes >> 8 == 0xDC] = 1  # a byte that is no character
    return Characters(codes, offsets_of(widths).searchsorted(text.offsets))


def _without(text: Characters, dropped: Bools) -> Characters:
    return Characters(text.codes[~dropped], text.offsets - where(dropped).searchsorted(text.offsets))
