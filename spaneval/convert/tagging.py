"""A file's spans as tags of one scheme."""

from collections.abc import Iterator
from itertools import chain, pairwise

import numpy as np

from spaneval.convert.tokens import refusal, tokenised
from spaneval.explain.single_file import SingleFile, Stretch
from spaneval.model.arrays import Bools, Ints, ranges
from spaneval.model.block import GOLD, Block
from spaneval.model.encode import LETTERS, PLACES, spelled, token_places
from spaneval.model.errors import InputError, quoted
from spaneval.model.meanings import LEFT_OUT
from spaneval.model.schemes import OUTSIDE, parse_tag, same_scheme


class Tagger:
    """Yields blocks of tokens, each with its new tags as indices into `names`, which grows."""

    def __init__(self, single: SingleFile, scheme: str | None, spaces: bool) -> None:
        """With no `scheme`, tags stay in their own. `spaces` says whether a tag may hold any."""
        self.names = [OUTSIDE]
        self._file, self._spaces = single, spaces
        self._given = self.scheme = scheme

    def __iter__(self) -> Iterator[tuple[Block, Ints]]:
        # A long sentence is cut into stretches, so a span may touch one in the stretch before or after.
        touched = False
        filled = (stretch for stretch in tokenised(self._file) if stretch.block.size)
        for stretch, following in pairwise(chain(filled, [None])):
            assert stretch is not None
            touches = _touches(stretch, touched, following)
            touched = touches[-1]
            yield stretch.block, self._tags(stretch, touches)
        if not self._given and self.scheme and not same_scheme(self.scheme, found := self._own_scheme()):
            raise InputError(
                f"the tags start as {self.scheme.upper()}, but as a whole they are nearer {found.upper()}; "
                "say which scheme to write with --to-scheme",
                self._file.source.origin.name,
            )

    def _own_scheme(self) -> str:
        if forms := self._file.extractor.forms:
            return forms.value().scheme(self._file.settings.scheme[GOLD])
        return "bmes" if self._file.source.kind == "words" else "iob2"

    def _tags(self, stretch: Stretch, touches: Bools) -> Ints:
        block, spans = stretch
        tags = np.zeros(block.size, np.intp)
        if not len(spans):
            return tags
        scheme = self.scheme = self.scheme or self._own_scheme()
        if scheme == "io" and touches[:-1].any():
            problem = "follows another with the same label, and IO tags would join them; choose another --to-scheme"
            raise refusal(stretch, int(touches.argmax()), problem)
        self._name_tags(stretch, scheme)
        lengths = spans.end - spans.start
        places = token_places(scheme, lengths, touches[:-1], touches[1:])
        tags[ranges(spans.start, spans.end)] = 1 + np.repeat(spans.label, lengths) * PLACES + places
        return tags

    def _name_tags(self, stretch: Stretch, scheme: str) -> None:
        suffix = self._file.settings.suffix
        for number in range(len(self.names) // PLACES, len(self._file.labels.names)):
            label = self._file.written(number)
            legible = parse_tag(spelled("B", label, suffix), suffix) == ("B", label)
            if not legible or not set(label).isdisjoint("\r\0" + " " * (not self._spaces)):
                raise InputError(
                    f"the label {quoted(label)} cannot stand in a tag of this file; rename it with `--map FROM=TO`",
                    stretch.block.origin.name,
                )
            self.names += (spelled(letter, label, suffix) for letter in LETTERS[scheme])


def _touches(stretch: Stretch, touched: bool, following: Stretch | None) -> Bools:
    """Before each span and after the last: whether two spans of one label and sentence meet there."""
    block, spans = stretch
    touches = np.zeros(len(spans) + 1, bool)
    if len(spans):
        touches[0] = touched
        meeting = (spans.start[1:] == spans.end[:-1]) & (spans.label[1:] == spans.label[:-1])
        touches[1:-1] = meeting & ~np.isin(spans.start[1:], block.sentences)
        touches[-1] = spans.end[-1] == block.size and spans.label[-1] == _label_going_on(following)
    return touches


def _label_going_on(stretch: Stretch | None) -> int:
    """The label of a span that opens the stretch in the middle of a sentence."""
    if stretch is None or 0 in stretch.block.sentences[:1] or 0 not in stretch.spans.start[:1]:
        return LEFT_OUT
    return int(stretch.spans.label[0])
