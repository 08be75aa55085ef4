"""Column files, as in the CoNLL shared tasks: a token or an item a line, and an empty line after each sentence."""

from collections.abc import Iterator
from dataclasses import replace

from spaneval.model import limits
from spaneval.model.block import GOLD, PRED, Form
from spaneval.model.errors import InputError, quoted
from spaneval.model.schemes import parse_first_tag, task_of_tags
from spaneval.read.batches import unzip
from spaneval.read.carried import carried_fields
from spaneval.read.containers.breaks import Comments, comment_fields
from spaneval.read.containers.column_reader import ColumnReader, Lines, Wanted
from spaneval.read.containers.column_roles import Roles, may_restate, possible_roles
from spaneval.read.containers.header import may_be_heading
from spaneval.read.containers.layout import Layout, find_layout
from spaneval.read.containers.uneven_rows import uneven_layout
from spaneval.read.conventions import key_fields
from spaneval.read.fields import Field
from spaneval.read.names import Role
from spaneval.read.notations.cell_marks import marked_columns, marks_in, with_marks_read
from spaneval.read.records import Key, Notation, RecordSource, shared_keys
from spaneval.read.request import Candidate, Request
from spaneval.read.stream import InputFile
from spaneval.read.unread import UnreadFields, may_be_the_prediction


def candidates(file: InputFile, request: Request, named: bool) -> Iterator[Candidate]:
    layout = find_layout(file.sample, request)
    layout = (uneven_layout(layout, request) if layout.columns else None) or layout
    asked_for = named or request.any_word_is_a_tag or len(request.sides) > 1 or request.gives("column")
    if asked_for or (
        layout.regular >= 0.5 and (layout.has_tags or marked_columns(layout.columns)) and not _are_plurals(layout)
    ):
        description = f"{'tab' if layout.tabs else 'space'}-separated columns"
        yield from column_candidates(Lines(file.origin, file.chunks, "conll", description), layout, request)


def _are_plurals(layout: Layout) -> bool:
    """In `cat s`, the s is a morpheme. As a tag it would stand after one character, and among b and e."""
    if not any("s" in column.uses for column in layout.columns[1:]):
        return False
    rows = [line.split() for line in layout.sample]
    tags = {cell for row in rows for cell in row[1:] if parse_first_tag(cell) or cell.isdecimal()}
    return tags == {"s"} and any(len(row[0]) > 1 for row in rows if row)


def column_candidates(lines: Lines, layout: Layout, request: Request) -> Iterator[Candidate]:
    if layout.width > limits.COLUMNS:
        raise request.refusal(
            f"these lines have over {limits.COLUMNS:,} columns, which is the limit; give each token a line"
        )
    classes = request.settings.task == "labels"
    for roles in possible_roles(layout, request):
        plan = _ColumnPlan(lines, layout, roles, request)
        yield Candidate(
            "labels" if classes else task_of_tags(roles.tags[0].uses),
            " ".join(roles.token.cells) if roles.token else "",
            plan.open,
            tuple(plan.keys),
            bool(plan.rivals),
            plan.items,
            frozenset().union(*(tags.cells[1:] for tags in roles.tags)),
            plan.header_doubt,
        )


class _ColumnPlan:
    """What the sample settles about one file, and what is left for the other file to settle."""

    def __init__(self, lines: Lines, layout: Layout, roles: Roles, request: Request) -> None:
        self.lines, self.layout, self.roles, self.request = lines, layout, roles, request
        self._classes = request.settings.task == "labels"
        self.items = not request.running_rows and self._has_items()
        self.comments = comment_fields(layout.sample, request.settings)
        self.keys = self._keys()
        of_tokens = [] if self.items else [one for one in layout.columns if one not in (roles.sentence, roles.document)]
        self.carried = carried_fields([*layout.columns, *self.comments], request, of_tokens)
        self.rivals = self._rivals()
        self.header_doubt = self._header_doubt()

    def open(self, other: Candidate | None) -> list[RecordSource]:
        request, roles = self.request, self.roles
        doubt = self.header_doubt if other is None or roles.tags[0].cells[0] not in other.classes else ""
        # If only one side has such a row, and it is a header, the sides differ in length and pairing says so.
        if doubt and (other is None or other.header_doubt or request.settings.allow_missing):
            raise InputError(doubt, self.lines.origin.place(self.layout.preamble + 1))
        items = self.items
        if items and other and not (roles.token or self.layout.header or self.keys) and GOLD not in request.sides:
            items = other.items  # bare classes with no breaks pair with gold's sentences too
        keys = shared_keys(list(self.keys), other.keys if other else ())
        watched = (
            self.rivals if PRED in request.sides else [*self.rivals, *roles.tags] if other and other.has_rivals else []
        )
        unread = UnreadFields(self._rival_refusal) if watched else None
        has_text = any(field.name == "text" for field in self.comments)
        texts = Comments("text") if has_text and other and other.needs_text else None
        wanted = Wanted(items, {key.name: self.keys[key] for key in keys}, self.carried, watched, texts)
        reader = ColumnReader(self.lines, self.layout, roles, request, wanted)
        marks = [None if request.any_word_is_a_tag else marks_in(tags) for tags in roles.tags]
        as_they_stand = not any(marks) and not any(tags.layers for tags in roles.tags)
        form = Form(self.lines.format if as_they_stand else "", self._description(), self.lines.options)
        form = form._replace(fields=tuple(one.name for one in (*self.layout.columns, *self.comments) if one.name))
        sources = [
            RecordSource(
                self.lines.origin,
                Notation.TAGS,
                batches,
                names,
                form,
                "item" if items else "sentence",
                keys,
                unread=unread,
                header_doubt=doubt,
            )
            for batches, names in zip(unzip(reader.batches(unread), len(roles.tags)), reader.names, strict=True)
        ]
        if request.settings.task == "words":  # marks are not a segmentation, so the tokens are
            return [
                replace(one, notation=Notation.WORDS) if own else one for one, own in zip(sources, marks, strict=True)
            ]
        return [
            with_marks_read(source, own, request, side) if own else source
            for source, own, side in zip(sources, marks, request.sides, strict=True)
        ]

    def _has_items(self) -> bool:
        """Whether each row is a record of its own, as classes are unless the file groups them."""
        token = self.roles.token
        if not self._classes or self.roles.sentence:
            return False
        if token is None:
            return bool(self.layout.header or self.roles.free) or not self.layout.has_breaks
        return not self.layout.has_breaks or 2 * sum(" " in cell for cell in token.cells) > len(token.cells)

    def _keys(self) -> dict[Key, Field]:
        layout, roles, settings = self.layout, self.roles, self.request.settings
        units = [field for field in (roles.document, roles.sentence) if field]
        if self.items:
            ignored = settings.align == "position" and not self.request.gives("id")
            free = [field for field in (*units, roles.token, *roles.free) if field]
            return {} if ignored else key_fields(free, layout.columns, self.request)
        ids = [field for field in (*units, *self.comments) if field.is_id]
        return key_fields(ids, [*layout.columns, *self.comments], self.request)

    def _rivals(self) -> list[Field]:
        """The columns that are not scored, and hold annotation or may yet do so."""
        roles, request = self.roles, self.request
        if request.single or (PRED in request.sides and request.settings.column[PRED] != "auto"):
            return []
        read = roles.token, roles.score, roles.sentence, roles.document, roles.position, *roles.tags
        others = [column for column in self.layout.columns if column not in read]
        if PRED not in request.sides:
            return others
        others = [column for column in others if column.role not in (Role.GOLD, Role.OTHER, Role.SCORE)]
        if len(request.sides) > 1:  # gold has the same columns, so only a third answer counts
            return [one for one in others if one not in roles.free and not one.holds_phrases() and not self._classes]
        return [
            column
            for column in others
            if column not in roles.free or column.role is Role.PRED or self._may_answer(column)
        ]

    def _may_answer(self, column: Field) -> bool:
        tags = self.roles.tags[-1]
        if self._classes and column.may_rename(len(tags.uses)):
            return True
        return not column.is_id and not column.holds_positions() and may_restate(column, tags, self.request)

    def _rival_refusal(self, title: str) -> InputError:
        tags, rival = self.roles.tags[-1], next(column for column in self.rivals if column.title == title)
        keep, switch = (self.request.advice("column", field.option_value, PRED) for field in (tags, rival))
        return self.request.refusal(may_be_the_prediction(tags.title, title, keep, switch))

    def _header_doubt(self) -> str:
        """Where any word is a class, and the first row's occurs nowhere else, that row may be a header."""
        if self.layout.header or not self.request.any_word_is_a_tag or self.layout.has_tags:
            return ""
        first_row = [column.cells[0] for column in self.layout.columns]
        for tags in self.roles.tags:
            first = tags.cells[0]
            rare = tags.share(cell for cell, times in tags.uses.items() if times == 1 and cell != first)
            recurs = sum(one.uses[first] for one in self.roles.tags) > 1
            unnamed_series = first == "0" and not tags.holds_numbers()  # as pandas heads one
            heading = unnamed_series or may_be_heading(first, first_row)
            like_a_tag = not heading or (self.layout.has_breaks and first.isupper())
            if recurs or like_a_tag or rare > 0.25:
                return ""
        if len(tags.cells) < 3:
            return ""
        headings = ",".join(one.cells[0] for one in self.roles.tags)
        return (
            f"{quoted(headings)} stands only in the first row, which may be a header. If it is, name the column by "
            "its heading with --column; if not, add a header such as 'label'"
        )

    def _description(self) -> str:
        layout = self.layout
        if layout.width == 1 and not layout.table:
            described = f"a {'class' if self._classes else 'tag'} a line"
        else:
            described = f"{self.lines.description}: {self.roles.description(self._classes)}"
        has_title = layout.preamble > bool(layout.header and layout.width > 1)
        return described + (f"; from line {layout.preamble + 1}" if has_title else "")
