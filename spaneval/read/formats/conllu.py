"""CoNLL-U, as Universal Dependencies has it. Only ID, FORM and UPOS are read, so trees may be absent."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spaneval.model.arrays import Bools, Ints, distinct, offsets_of, ranges, where
from spaneval.model.block import PRED, Analysis, Block, Form
from spaneval.model.errors import InputError
from spaneval.model.schemes import parse_tag
from spaneval.model.text import Text
from spaneval.read.containers.breaks import Comments, comment_fields
from spaneval.read.containers.cells import Names, checksum, trimmed
from spaneval.read.conventions import key_fields
from spaneval.read.formats.conllu_rows import Columns, Rows, rows_of
from spaneval.read.records import Key, Notation, Records, RecordSource, shared_keys
from spaneval.read.request import FILE_OPTIONS, Candidate, Request
from spaneval.read.stream import InputFile
from spaneval.read.unread import Digest, UnreadFields

_NAMES = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_NO_VALUE = "_"
_ID = re.compile(r"\s*[0-9]+([-.][0-9]+)?\s")
_DECLARED = re.compile(r"# *global\.columns *= *(.*)")  # CoNLL-U Plus
_ENTITY_IN_MISC = r"(?i)(?:^|\|)(?:name|ner?|entity)=(?:O\b|[BIESLU]-)"
_SAMPLED = 500


class _Sample(NamedTuple):
    columns: Columns
    rows: list[list[str]]


def candidates(file: InputFile, request: Request, named: bool) -> Iterator[Candidate]:
    sample = _recognised(file, request, named)
    if sample is None:
        return
    columns, rows = sample
    upos = columns.place("UPOS")
    tagged = upos is not None and any(row[upos].strip() not in (_NO_VALUE, "") for row in rows)
    description = "CoNLL-U" if tagged else "CoNLL-U without UPOS"
    if any(re.search(_ENTITY_IN_MISC, row[len(columns.names) - 1]) for row in rows):
        description += "; the entity tags in MISC are not scored"
        if request.settings.task == "spans":
            raise request.refusal(
                "entity tags inside MISC are not read. Leave nothing in that column but each token's tag, "
                "such as B-PER or O"
            )
    form = Form("conllu", description, (*FILE_OPTIONS, *["column"] * _names_upos(request)), tagged)
    comments = comment_fields(file.sample, request.settings)
    own_keys = tuple(key_fields([field for field in comments if field.is_id], comments, request))

    def open_(other: Candidate | None) -> list[RecordSource]:
        keys = shared_keys(own_keys, other.keys if other else ())
        reader = _Reader(file, request, columns, keys, watched=bool(other and other.has_rivals))
        names, analyses = reader.tags.names, reader.analyses if reader.by_token else None
        return [
            RecordSource(
                file.origin,
                Notation.WORDS,
                reader.batches(),
                names,
                form,
                keys=keys,
                analyses=analyses,
                unread=reader.unread,
            )
        ]

    yield Candidate("words", "", open_, own_keys, has_rivals=True)


def _names_upos(request: Request) -> bool:
    return request.settings.task == "labels" and request.settings.column[request.sides[0]].upper() == "UPOS"


def _recognised(file: InputFile, request: Request, named: bool) -> _Sample | None:
    """None for a file that is not CoNLL-U, or is to be read as plain columns."""
    settings, head = request.settings, file.sample[:_SAMPLED]
    declared = _DECLARED.match(head[0])
    lines = [line for line in head if line.strip() and not line.startswith("#")]
    if not named and (request.gives("token_column") or (request.gives("column") and not _names_upos(request))):
        return None
    if not named and not declared and 2 * sum(bool(_ID.match(line)) for line in lines) <= len(lines):
        return None
    tabs = any("\t" in line.strip() for line in lines)
    rows = [line.split("\t" if tabs else None) for line in lines]
    names = tuple(declared[1].split()) if declared else _standard(rows, tabs, named or file.suffix == ".conllu")
    if not names:
        return None
    rows = [row for row in rows if len(row) >= len(names)]
    after_form = names.index("FORM") + 1 if "FORM" in names else 0
    if not named and settings.task != "words" and _has_span_tags(rows, after_form, settings.suffix):
        return None
    if names[0] != "ID" or "FORM" not in names:
        if settings.task == "labels" and not named:
            return None
        raise request.refusal(
            "this is CoNLL-U Plus, and its words are read only if its columns have ID first, and FORM"
        )
    return _Sample(Columns(tabs, names), rows)


def _standard(rows: list[list[str]], tabs: bool, surely: bool) -> tuple[str, ...]:
    """The ten columns or, in a file that is surely CoNLL-U, the first few of them."""
    ten = sum(len(row) >= len(_NAMES) and not "".join(row[len(_NAMES) :]).strip() for row in rows)
    restarts = any(row[0].strip() == "1" for row in rows[:3])
    if 2 * ten > len(rows) and (surely or tabs or (restarts and any(_NO_VALUE in row for row in rows))):
        return _NAMES
    widest = max(map(len, rows), default=1)
    return (_NAMES[:widest] if widest > 1 else _NAMES) if surely else ()


def _has_span_tags(rows: list[list[str]], first: int, suffix: bool) -> bool:
    """Bare letters do not count: several treebanks have B, E, I and S as parts of speech."""
    for column in list(zip(*rows, strict=False))[first:]:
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

    def __init__(
        self, file: InputFile, request: Request, columns: Columns, keys: tuple[Key, ...], watched: bool
    ) -> None:
        """The other columns are `watched` if the other side has any to set them against."""
        self.tags = Names(file.origin)
        self.analyses: list[Analysis] = [()]
        self.by_token = request.settings.task != "labels"
        settled = not watched or request.settings.task == "words" or request.settings.column[PRED] != "auto"
        self.unread = None if settled else UnreadFields(self._rival_refusal)
        self._file, self._request, self._columns = file, request, columns
        self._comments = {key.name: Comments(key.name) for key in keys}
        self._numbers: dict[Analysis, int] = {}

    def batches(self) -> Iterator[Records]:
        for rows in rows_of(self._file, self._columns):
            if self.unread:
                self.unread.add(partial(self._digests, rows))
            first_lines = rows.in_grid.take(rows.sentences)
            keys = {name: comments.of(rows.grid, first_lines) for name, comments in self._comments.items()}
            yield Records.of_block(self._block(rows), keys)

    def _digests(self, rows: Rows) -> Iterator[tuple[str, Digest]]:
        """Any column may hold what the prediction is for."""
        grid, names = rows.grid, self._columns.names
        forms = Text(grid.data, *trimmed(grid.data, rows.forms))
        for name, cells in zip(names, grid.columns(rows.in_grid, list(range(len(names)))), strict=True):
            if name not in ("ID", "FORM") and (self.by_token or name != "UPOS"):
                yield (
                    name,
                    Digest(checksum(Text(grid.data, *trimmed(grid.data, cells)), forms), suspect=True, copy=False),
                )

    def _rival_refusal(self, name: str) -> InputError:
        scored, settles = ("words", "--task words") if self.by_token else ("parts of speech", "`--column UPOS`")
        return self._request.refusal(
            f"the {scored} are all right, but the files differ in {name}, which is not scored. If the {scored} are "
            f"what you mean, add {settles}; to score that column as classes, add --task labels "
            f"`--column {self._columns.names.index(name) + 1}`"
        )

    def _block(self, rows: Rows) -> Block:
        tags = self.tags.number(rows.grid.data, rows.upos, rows.lines)
        multiwords = where(rows.words)
        within = ranges(multiwords + 1, multiwords + 1 + rows.words[multiwords])
        left_out = within if self.by_token else multiwords
        kept: Bools = np.ones(len(tags), bool)
        kept[left_out] = False
        size = len(tags) - len(left_out)
        sentences, documents = (at - left_out.searchsorted(at) for at in (rows.sentences, rows.documents))
        text = Text(rows.grid.data, rows.forms.starts[kept], rows.forms.ends[kept])
        block = Block(self._file.origin, size, distinct(sentences), text, tags[kept], lines=rows.lines[kept])
        block.documents, block.closed = documents, rows.closed
        if self.by_token:
            self._check_forms(rows, multiwords)
            block.parts = np.zeros(size, np.int32)
            block.parts[multiwords - within.searchsorted(multiwords)] = self._analysed(rows, tags, multiwords, within)
        return block

    def _check_forms(self, rows: Rows, multiwords: Ints) -> None:
        blanks = Text(rows.grid.data, rows.forms.starts[multiwords], rows.forms.ends[multiwords]).blanks()
        if len(blanks):
            place = self._file.origin.place(int(rows.lines[multiwords[blanks[0]]]))
            raise InputError("this multiword token has no form; give it the text that its words stand for", place)

    def _analysed(self, rows: Rows, tags: Ints, multiwords: Ints, within: Ints) -> list[int]:
        """Each multiword token's index into the analyses."""
        bounds = zip(rows.forms.starts[within].tolist(), rows.forms.ends[within].tolist(), strict=True)
        forms = [rows.grid.raw[start:end].decode() for start, end in bounds]
        words = tuple(zip(forms, map(self.tags.names.__getitem__, tags[within].tolist()), strict=True))
        found = [words[first:stop] for first, stop in pairwise(offsets_of(rows.words[multiwords]).tolist())]
        for analysis in found:
            if self._numbers.setdefault(analysis, len(self.analyses)) == len(self.analyses):
                self.analyses.append(analysis)
        return list(map(self._numbers.__getitem__, found))
