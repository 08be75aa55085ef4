"""Column files: the input's own with new tags in it, or a new one of tokens and tags."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from spaneval.convert.tagging import Tagger
from spaneval.convert.weave import strings, woven
from spaneval.model.arrays import EMPTY, Array, Ints, where
from spaneval.model.block import Block
from spaneval.model.errors import InputError, quoted
from spaneval.model.schemes import OUTSIDE
from spaneval.model.text import PADDING, Text, as_string
from spaneval.read.containers.cells import Cells, Grid
from spaneval.read.containers.header import DOCUMENT_MARK

# What would break a row, or make a comment or a mark of it.
_UNCARRIED = re.compile(rf"[\t\n\r]|^(\s*$|\ufeff|# |#newdoc\b)|(?<!\S){DOCUMENT_MARK}(?!\S)")
_SUSPECT = ("\r", "\n\ufeff", "\n# ", "\n#newdoc", DOCUMENT_MARK)


class _Held(NamedTuple):
    """A chunk that waits for its new tags."""

    data: Array
    cells: Cells  # of its tags
    tags: Ints


class KeptColumns:
    """A column file's chunks with where their tags stand, so as to change those and nothing else."""

    def __init__(self) -> None:
        self.wanted = True
        self.tabs = True
        self._held: deque[_Held] = deque()

    def hold(self, grid: Grid, cells: Cells, tags: Ints) -> None:
        if self.wanted:
            self.tabs = grid.tabs
            self._held.append(_Held(grid.data, cells, tags))

    def retagged(self, tagger: Tagger, old_names: list[str]) -> Iterator[bytes]:
        waiting = EMPTY
        for _, tags in tagger:
            waiting = np.append(waiting, tags)
            while self._held and (size := len(self._held[0].tags)) <= len(waiting):
                yield self._spliced(self._held.popleft(), old_names, waiting[:size], tagger.names)
                waiting = waiting[size:]
        for rowless in self._held:
            yield self._spliced(rowless, old_names, EMPTY, tagger.names)

    @staticmethod
    def _spliced(held: _Held, old_names: list[str], tags: Ints, names: list[str]) -> bytes:
        numbers = {name: number for number, name in enumerate(old_names)}
        changed = where(np.array([numbers.get(name, -1) for name in names]).take(tags) != held.tags)
        # The grid's data has a newline before the chunk and padding after it.
        starts = np.append(1, held.cells.ends[changed])
        ends = np.append(held.cells.starts[changed], len(held.data) - len(PADDING))
        return woven(Text(held.data, starts, ends), [*names, ""], np.append(tags[changed], len(names))).tobytes()


def new_columns(tagger: Tagger) -> Iterator[bytes]:
    """A token, a tab and a tag on each line; or, with no tokens, the tag alone."""
    for block, tags in tagger:
        tab = "\t" * (block.text is not None)
        mark = f"{DOCUMENT_MARK}{tab and tab + OUTSIDE}\n\n"
        endings = ["\n", "\n\n", f"\n\n{mark}"]
        ending = np.zeros(block.size, np.intp)
        ending[block.sentence_ends() - 1] = 1
        ending[block.documents[block.documents > 0] - 1] = 2
        text = block.text or Text(np.zeros(0, np.uint8), 0 * tags, 0 * tags)
        fillers = [tab + name + end for name in tagger.names for end in endings]
        rows = as_string(woven(text, fillers, tags * len(endings) + ending))
        if block.text is not None:
            _check_tokens(block, block.text)
        yield (mark * (0 in block.documents[:1]) + rows).encode()


def _check_tokens(block: Block, text: Text) -> None:
    lines = "\n" + as_string(woven(text, ["\n"], np.zeros(len(text), np.intp)))
    whole = lines.count("\n") == len(text) + 1 and "\t" not in lines
    if whole and not len(text.blanks()) and not any(suspect in lines for suspect in _SUSPECT):
        return
    for position, token in enumerate(strings(text)):
        if _UNCARRIED.search(token):
            problem = f"a column file cannot carry the token {quoted(token)}; write JSON Lines, which can"
            raise InputError(problem, block.place(position))
