"""CoNLL-U, as Universal Dependencies has it. Only ID, FORM and UPOS are read, so trees may be absent."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spaneval.core.arrays import Bools, Ints, distinct, offsets_of, ranges, where
from spaneval.core.block import Block, Source
from spaneval.core.errors import InputError
from spaneval.core.schemes import parse_tag
from spaneval.core.text import Text
from spaneval.readers.cells import Names
from spaneval.readers.conllu_rows import Columns, Rows, rows_of
from spaneval.readers.request import FILE_OPTIONS, Request

_WIDTH, _UPOS = 10, 3
_NO_VALUE = "_"
_ID = re.compile(r"\s*[0-9]+([-.][0-9]+)?\s")
_DECLARED = re.compile(r"# *global\.columns *= *(ID .*)")  # CoNLL-U Plus
_ENTITY_IN_MISC = r"(?i)(?:^|\|)(?:name|ner?|entity)=(?:O\b|[BIESLU]-)"
_SAMPLED = 500

Analysis = tuple[tuple[str, str], ...]


class _Sample(NamedTuple):
    columns: Columns
    rows: list[list[str]]


def read(request: Request, named: bool) -> list[Source] | None:
    sample = _recognised(request, named)
    if sample is None:
        return None
    upos = sample.columns.upos
    tagged = upos is not None and any(row[upos].strip() not in (_NO_VALUE, "") for row in sample.rows)
    by_token = request.settings.task != "labels"
    reader = _Reader(request, sample.columns, by_token)
    description = "CoNLL-U" if tagged else "CoNLL-U without UPOS"
    if any(re.search(_ENTITY_IN_MISC, row[sample.columns.width - 1]) for row in sample.rows):
        description += "; the entity tags in MISC are not scored"
        if request.settings.task == "spans":
            raise InputError(
                "entity tags inside MISC are not read. Leave nothing in that column but each token's tag, "
                "such as B-PER or O",
                request.file.origin.name,
            )
    source = Source(request.file.origin, "words", reader.blocks(), reader.tags.names, description, FILE_OPTIONS, tagged)
    source.analyses = reader.analyses if by_token else None
    return [source]


def _recognised(request: Request, named: bool) -> _Sample | None:
    settings, head = request.settings, request.file.sample[:_SAMPLED]
    given = [getattr(settings, name)[side] for name in ("column", "token_column") for side in request.sides]
    lines = [line for line in head if line.strip() and not line.startswith("#")]
    if not named and (set(given) != {"auto"} or 2 * sum(bool(_ID.match(line)) for line in lines) <= len(lines)):
        return None
    tabs = any("\t" in line.strip() for line in lines)
    rows = [line.split("\t" if tabs else None) for line in lines]
    columns = _declared(head[0], tabs) or _standard(rows, tabs, named or request.file.suffix == ".conllu")
    if columns is None:
        return None
    rows = [row for row in rows if len(row) >= columns.width]
    if not named and settings.task != "words" and _has_span_tags(rows, columns, settings.suffix):
        return None
    return _Sample(columns, rows)


def _declared(first_line: str, tabs: bool) -> Columns | None:
    found = _DECLARED.match(first_line)
    names = found[1].split() if found else []
    if "FORM" not in names:
        return None
    return Columns(tabs, len(names), names.index("FORM"), names.index("UPOS") if "UPOS" in names else None)


def _standard(rows: list[list[str]], tabs: bool, surely: bool) -> Columns | None:
    """Ten columns or, in a file that is surely CoNLL-U, the first few of them."""
    ten = sum(len(row) >= _WIDTH and not "".join(row[_WIDTH:]).strip() for row in rows)
    restarts = any(row[0].strip() == "1" for row in rows[:3])
    if 2 * ten > len(rows) and (surely or tabs or (restarts and any(_NO_VALUE in row for row in rows))):
        return Columns(tabs, _WIDTH, 1, _UPOS)
    if not surely:
        return None
    widest = max(map(len, rows), default=_WIDTH)
    width = min(widest, _WIDTH) if widest > 1 else _WIDTH
    return Columns(tabs, width, 1, _UPOS if width > _UPOS else None)


def _has_span_tags(rows: list[list[str]], columns: Columns, suffix: bool) -> bool:
    """Bare letters do not count: several treebanks have B, E, I and S as parts of speech."""
    for column in list(zip(*rows, strict=False))[columns.form + 1 :]:
        cells = [cell for cell in map(str.strip, column) if cell != _NO_VALUE]
        tags = {cell for cell in set(cells) if cell == "O" or _is_labelled(cell, suffix)}
        if 2 * sum(map(tags.__contains__, cells)) > len(cells) and (len(tags) > 1 or len(cells) > len(column) // 2):
            return True
    return False


def _is_labelled(cell: str, suffix: bool) -> bool:
    letter, label = parse_tag(cell, suffix) or ("", "")
    return label[:1].isalpha() and "--" not in cell and letter == cell[-1 if suffix else 0]


class _Reader:
    """A block's positions are the surface tokens or, for scoring their labels, the words."""

    def __init__(self, request: Request, columns: Columns, by_token: bool) -> None:
        self.tags = Names(request.file.origin)
        self.analyses: list[Analysis] = [()]
        self._file, self._columns, self._by_token = request.file, columns, by_token
        self._numbers: dict[Analysis, int] = {}

    def blocks(self) -> Iterator[Block]:
        return map(self._block, rows_of(self._file, self._columns))

    def _block(self, rows: Rows) -> Block:
        tags = self.tags.number(rows.data, rows.upos, rows.lines)
        multiwords = where(rows.words)
        within = ranges(multiwords + 1, multiwords + 1 + rows.words[multiwords])
        left_out = within if self._by_token else multiwords
        kept: Bools = np.ones(len(tags), bool)
        kept[left_out] = False
        size = len(tags) - len(left_out)
        sentences, documents = (at - left_out.searchsorted(at) for at in (rows.sentences, rows.documents))
        text = Text(rows.data, rows.forms.starts[kept], rows.forms.ends[kept])
        block = Block(self._file.origin, size, distinct(sentences), text, tags[kept], lines=rows.lines[kept])
        block.documents, block.closed = documents, rows.closed
        if self._by_token:
            self._check_forms(rows, multiwords)
            block.parts = np.zeros(size, np.int32)
            block.parts[multiwords - within.searchsorted(multiwords)] = self._analysed(rows, tags, multiwords, within)
        return block

    def _check_forms(self, rows: Rows, multiwords: Ints) -> None:
        blanks = Text(rows.data, rows.forms.starts[multiwords], rows.forms.ends[multiwords]).blanks()
        if len(blanks):
            place = self._file.origin.place(int(rows.lines[multiwords[blanks[0]]]))
            raise InputError("this multiword token has no form; give it the text that its words stand for", place)

    def _analysed(self, rows: Rows, tags: Ints, multiwords: Ints, within: Ints) -> list[int]:
        """Each multiword token's index into the analyses."""
        bounds = zip(rows.forms.starts[within].tolist(), rows.forms.ends[within].tolist(), strict=True)
        forms = [rows.raw[start:end].decode() for start, end in bounds]
        words = tuple(zip(forms, map(self.tags.names.__getitem__, tags[within].tolist()), strict=True))
        found = [words[first:stop] for first, stop in pairwise(offsets_of(rows.words[multiwords]).tolist())]
        for analysis in found:
            if self._numbers.setdefault(analysis, len(self.analyses)) == len(self.analyses):
                self.analyses.append(analysis)
        return list(map(self._numbers.__getitem__, found))
