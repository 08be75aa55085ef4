"""Sentences that have nothing opposite them: the sign of a wrong, reordered or truncated file."""

import numpy as np

from spaneval.align.compared import Wording
from spaneval.model.arrays import Array, Ints, offsets_of, where


class Projection:
    """One side's text laid over the other's. `own` and `other` are the extents of the differences on each."""

    def __init__(self, own: Ints, other: Ints, ours: Wording, theirs: Wording) -> None:
        self._own, self._sentences = own, ours.sentences
        self._edges = np.r_[0, own.ravel(), len(ours.text)]
        self._opposite_edges = np.r_[0, other.ravel(), len(theirs.text)]

    def opposite(self, offsets: Ints) -> Array:
        """Where these offsets fall in the other text; within a difference, in proportion."""
        return np.interp(offsets, self._edges, self._opposite_edges)

    def unmatched(self) -> Array:
        """How many characters of each sentence lie in differences."""
        before_edges = offsets_of(self._own[:, 1] - self._own[:, 0]).repeat(2)
        return np.diff(np.interp(self._sentences, self._edges, before_edges))


def slide_to_sentences(own: Ints, other: Ints, text: str, sentences: Ints) -> None:
    """Move gaps onto whole sentences where the text allows it. `own` and `other` are extents, changed in place.

    A diff cannot tell these apart, but only the second shows what happened:

        The [cat sat . The] dog ran .        [The cat sat .] The dog ran .
    """
    if not len(sentences):
        return
    gaps = where(other[:, 0] == other[:, 1])
    after = sentences.searchsorted(own[gaps, 0])
    for starts in (sentences.take(after, mode="clip"), sentences.take(after - 1, mode="clip")):
        ends = starts + own[gaps, 1] - own[gaps, 0]
        fits = sentences.take(sentences.searchsorted(ends), mode="clip") == ends
        for row, start, end in zip(gaps[fits].tolist(), starts[fits].tolist(), ends[fits].tolist(), strict=True):
            old_start, old_end = own[row].tolist()
            free = (not row or own[row - 1, 1] <= start) and (row + 1 == len(own) or end <= own[row + 1, 0])
            if free and text[slice(*sorted((start, old_start)))] == text[slice(*sorted((end, old_end)))]:
                own[row] = start, end
                other[row] += start - old_start


def lone_sentences(own: Ints, other: Ints, ours: Wording, theirs: Wording) -> tuple[Ints, Ints]:
    """The offset of each sentence with nothing opposite it, and the first difference that it reaches into.

    Stray words, such as the [SEP] of the sentence before, are nothing. So a sentence is also lone if little of
    it is matched, fewer words stand opposite it, and these are not a sentence themselves.
    """
    starts, ends = ours.sentences[:-1], ours.sentences[1:]
    row = own[:, 1].searchsorted(starts, "right").clip(max=len(own) - 1)
    in_gap = (own[row, 0] <= starts) & (ends <= own[row, 1]) & (other[row, 0] == other[row, 1])

    projection = Projection(own, other, ours, theirs)
    unmatched, opposite = projection.unmatched(), projection.opposite(ours.sentences)
    fewer_words = np.diff(theirs.bounds.searchsorted(opposite)) < np.diff(ours.bounds.searchsorted(ours.sentences))
    # Within one difference there is no telling what stands opposite what, so all of it may.
    reach = np.array([np.minimum(starts, own[row, 0]), np.maximum(ends, own[own[:, 0].searchsorted(ends) - 1, 1])])
    middles = (theirs.sentences[:-1] + theirs.sentences[1:]) / 2
    facing = projection.opposite(reach)
    no_sentence = _within(middles, facing) == 0
    too_few_words = _within(theirs.bounds, facing) < _within((starts + ends) / 2, reach)  # not one for each sentence
    lone = where(in_gap | ((4 * unmatched >= 3 * (ends - starts)) & fewer_words & (no_sentence | too_few_words)))
    return starts[lone], row[lone]


def _within(points: Array, extents: Array) -> Ints:
    """How many of the points lie in each extent, given as a row of starts and a row of ends."""
    return np.diff(points.searchsorted(extents), axis=0).ravel()
