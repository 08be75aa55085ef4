"""CoNLL-U, as Universal Dependencies has it. Its words need only FORM, so trees may be absent."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from spaneval.model.arrays import Bools, Ints, distinct, offsets_of, ranges, where
from spaneval.model.block import PRED, Analysis, Block, Form
from spaneval.model.errors import InputError
from spaneval.model.text import Text
from spaneval.read.carried import carried_fields, comment_of
from spaneval.read.containers.breaks import Comments, comment_fields
from spaneval.read.containers.cells import Names, checksum, trimmed
from spaneval.read.containers.column_reader import Lines
from spaneval.read.containers.columns import column_candidates
from spaneval.read.conventions import key_fields
from spaneval.read.formats.conllu_entities import entity_layout, with_whole_tokens
from spaneval.read.formats.conllu_rows import NAMES, Columns, Rows, rows_of
from spaneval.read.records import Key, Notation, Records, RecordSource, shared_keys
from spaneval.read.request import FILE_OPTIONS, Candidate, Request
from spaneval.read.stream import InputFile
from spaneval.read.unread import Digest, UnreadFields

_NO_VALUE = "_"
_ID = re.compile(r"\s*[0-9]+([-.][0-9]+)?\s")
_DECLARED = re.compile(r"# *global\.columns *= *(.*)")  # CoNLL-U Plus


class _Sample(NamedTuple):
    columns: Columns
    rows: list[list[str]]


def candidates(file: InputFile, request: Request, named: bool) -> Iterator[Candidate]:
    """Its entities if it has any, or the column that is named; else its words."""
    sample = _recognised(file, named)
    if sample is None:
        return
    (columns, rows), task = sample, request.settings.task
    asked_for = request.gives("token_column") or (request.gives("column") and not _names_upos(request))
    if rows and (asked_for or task == "spans" or (task != "words" and not named)):
        layout = entity_layout(file.sample, columns, rows, request)
        in_misc = any(column.part for column in layout.columns)
        if asked_for or layout.has_tags or (task == "labels" and "UPOS" not in columns.names):
            lines = Lines(
                file.origin, lambda: with_whole_tokens(file.chunks()), "conllu" if in_misc else "conll", "CoNLL-U"
            )
            has_words = "FORM" in columns.names and not asked_for and len(request.sides) == 1
            words = _words_candidate(file, request, columns, rows) if has_words else None
            yield from (one._replace(as_words=words) for one in column_candidates(lines, layout, request))
            return
    if "FORM" not in columns.names:
        raise request.refusal("this is CoNLL-U Plus, and it has neither a column FORM nor one of tags")
    yield _words_candidate(file, request, columns, rows)


def _words_candidate(file: InputFile, request: Request, columns: Columns, rows: list[list[str]]) -> Candidate:
    upos = columns.place("UPOS")
    tagged = upos is not None and any(row[upos].strip() not in (_NO_VALUE, "") for row in rows)
    description = "CoNLL-U" if tagged else "CoNLL-U without UPOS"
    form = Form("conllu", description, (*FILE_OPTIONS, *["column"] * _names_upos(request)), tagged)
    comments = comment_fields(file.sample, request.settings)
    form = form._replace(fields=tuple(field.name for field in comments))
    carried = {key: comment_of(key, field) for key, field in carried_fields(comments, request).items()}
    own_keys = tuple(key_fields([field for field in comments if field.is_id], comments, request))

    def open_(other: Candidate | None) -> list[RecordSource]:
        keys = shared_keys(own_keys, other.keys if other else ())
        reader = _Reader(file, request, columns, keys, carried, watched=bool(other and other.has_rivals))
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

    return Candidate("words", "", open_, own_keys, has_rivals=True)


def _names_upos(request: Request) -> bool:
    return request.settings.task == "labels" and request.settings.column[request.sides[0]].upper() == "UPOS"


def _recognised(file: InputFile, named: bool) -> _Sample | None:
    declared = _DECLARED.match(file.sample[0])
    lines = [line for line in file.sample if line.strip() and not line.startswith("#")]
    if not named and not declared and 2 * sum(bool(_ID.match(line)) for line in lines) <= len(lines):
        return None
    tabs = any("\t" in line.strip() for line in lines)
    rows = [line.split("\t" if tabs else None) for line in lines]
    names = tuple(declared[1].split()) if declared else _standard(rows, tabs, named or file.suffix == ".conllu")
    return _Sample(Columns(tabs, names), [row for row in rows if len(row) >= len(names)]) if names else None


def _standard(rows: list[list[str]], tabs: bool, surely: bool) -> tuple[str, ...]:
    """The ten columns or, in a file that is surely CoNLL-U, the first few of them."""
    ten = sum(len(row) >= len(NAMES) and not "".join(row[len(NAMES) :]).strip() for row in rows)
    restarts = any(row[0].strip() == "1" for row in rows[:3])
    if 2 * ten > len(rows) and (surely or tabs or (restarts and any(_NO_VALUE in row for row in rows))):
        return NAMES
    widest = max(map(len, rows), default=1)
    return (NAMES[:widest] if widest > 1 else NAMES) if surely else ()


class _Reader:
    """A block's positions are the surface tokens or, for scoring their labels, the words."""

    def __init__(
        self,
        file: InputFile,
        request: Request,
        columns: Columns,
        keys: tuple[Key, ...],
        carried: dict[str, str],
        watched: bool,
    ) -> None:
        """The other columns are `watched` if the other side has any to set them against."""
        self.tags = Names(file.origin)
        self.analyses: list[Analysis] = [()]
        self.by_token = request.settings.task != "labels"
        settled = not watched or request.settings.task == "words" or request.settings.column[PRED] != "auto"
        self.unread = None if settled else UnreadFields(self._rival_refusal)
        self._file, self._request, self._columns = file, request, columns
        self._comments = {key.name: Comments(key.name) for key in keys}
        self._carried = {key: Comments(name) for key, name in carried.items()}
        self._numbers: dict[Analysis, int] = {}

    def batches(self) -> Iterator[Records]:
        for rows in rows_of(self._file, self._columns):
            if self.unread:
                self.unread.add(partial(self._digests, rows))
            first_lines = rows.in_grid.take(rows.sentences)
            keys = {name: comments.of(rows.grid, first_lines) for name, comments in self._comments.items()}
            records = Records.of_block(self._block(rows), keys)
            records.fields = {key: comments.of(rows.grid, first_lines) for key, comments in self._carried.items()}
            yield records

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
            + "; to score entity tags there, name their key, as in `--column MISC.NE`"
            * (name == "MISC")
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
