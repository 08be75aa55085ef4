"""Sentences that have nothing opposite them: the sign of a wrong, reordered or truncated file."""

import numpy as np

from spaneval.core.arrays import Ints, where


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


def lone_sentences(own: Ints, other: Ints, sentences: Ints) -> tuple[Ints, Ints]:
    """The offset of each sentence with nothing opposite it, and the difference that it lies in."""
    starts, ends = sentences[:-1], sentences[1:]
    row = own[:, 0].searchsorted(starts, "right") - 1
    own_length, other_length = np.diff(own[row]).ravel(), np.diff(other[row]).ravel()
    # A dropped sentence can share a difference with a rewritten neighbour, which then is all that is opposite.
    crowded_out = (own_length > ends - starts) & (2 * (own_length - other_length) >= ends - starts)
    lone = where((row >= 0) & (ends <= own[row, 1]) & ((other_length == 0) | crowded_out))
    return starts[lone], row[lone]
