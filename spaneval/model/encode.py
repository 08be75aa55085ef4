"""Spans to tags: the one way that each scheme writes a span. `decode` undoes it."""

import numpy as np

from spaneval.model.arrays import Bools, Ints, offsets_of

_SINGLE, _FIRST, _MIDDLE, _LAST, _PLAIN = range(5)
# The prefix of a token in each of those places. IOB1 and IOE1 leave a span plain unless another touches it.
LETTERS = {
    "iob2": "BBIII",
    "iob1": "BBIII",
    "iobes": "SBIEI",
    "bilou": "UBILI",
    "bmes": "SBMEI",
    "ioe2": "EIIEI",
    "ioe1": "EIIEI",
    "io": "IIIII",
}
PLACES = _PLAIN + 1


def token_places(scheme: str, lengths: Ints, before: Bools, after: Bools) -> Ints:
    """For every token of these spans, its index into the scheme's letters.

    `before` and `after` say whether a span of the same label touches each one there.
    """
    offsets = offsets_of(lengths)
    places = np.full(offsets[-1], _MIDDLE)
    places[offsets[1:] - 1] = _LAST
    places[offsets[:-1]] = np.where(lengths == 1, _SINGLE, _FIRST)
    if scheme in ("iob1", "ioe1"):
        places[np.repeat(~(before if scheme == "iob1" else after), lengths)] = _PLAIN
    return places


def spelled(letter: str, label: str, suffix: bool) -> str:
    if not label:
        return letter
    return f"{label}-{letter}" if suffix else f"{letter}-{label}"
