"""Records that are dicts, from JSON or from memory, read by their plan."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from spaneval.model.arrays import Ints, objects, where
from spaneval.model.block import DOCUMENT, GOLD, PRED, Block, Form, Origin
from spaneval.model.classes import class_name
from spaneval.model.errors import Fault, InputError, each_converted, listed, quoted, shown
from spaneval.model.schemes import OUTSIDE, task_of_tags
from spaneval.model.text import Text
from spaneval.read.batches import gathered, uncollected
from spaneval.read.carried import carried_fields
from spaneval.read.containers.by_column import Record, column, keys_in, lists_under
from spaneval.read.containers.cells import Cells, Names, spelling_for
from spaneval.read.containers.dict_batches import Batch, filled_keys, rows_that_fill
from spaneval.read.containers.record_fields import Holds, fields_of, is_filled
from spaneval.read.containers.record_plan import (
    RecordPlan,
    characters_or_tokens,
    counts_tokens,
    plan_records,
    record_keys,
)
from spaneval.read.containers.unread_keys import key_digests, unread_keys
from spaneval.read.fields import Field
from spaneval.read.formats.annotation_tools import STATUS_KEYS, statuses
from spaneval.read.formats.chat import answers_in
from spaneval.read.names import Role, meaning_of
from spaneval.read.notations.offsets import OffsetPlacer
from spaneval.read.notations.span_keys import has_paths
from spaneval.read.notations.span_tables import as_spans
from spaneval.read.notations.spans import SpanReader, confidences
from spaneval.read.notations.tags import PackedLists, as_text, check_one_each, tokens_and_tags, tokens_for
from spaneval.read.notations.words import WHITESPACE, choose_separator
from spaneval.read.objects.numbering import Numbering, flattened
from spaneval.read.objects.sequences import sentence_offsets
from spaneval.read.paths import KeyPath, at_path, find_path, paths_in
from spaneval.read.records import Key, Notation, Records, RecordSource, faults_on, shared_keys
from spaneval.read.request import OFFSET_OPTIONS, Candidate, Request
from spaneval.read.unread import UnreadFields, may_be_the_prediction

if TYPE_CHECKING:
    from spaneval.read.notations.settled_answers import AnswerReader

_NONE = type(None)


def _checked(values: Any, kinds: tuple[type, ...], key: Any, wanted: str) -> Any:
    if not isinstance(values, PackedLists) and not all(issubclass(kind, kinds) for kind in set(map(type, values))):
        at = next(at for at, value in enumerate(values) if not isinstance(value, kinds))
        found = "nothing" if values[at] is None else shown(values[at])
        raise Fault(at, f"expected {wanted} under {quoted(key)}, not {found}")
    return values


class DictReader:
    """Reads one side. `request` is that of the whole input, which may hold both sides."""

    def __init__(self, sample: list[Record], plan: RecordPlan, origin: Origin, request: Request, side: int) -> None:
        self._sample, self._plan, self._origin, self._request, self._side = sample, plan, origin, request, side
        fields = fields_of(sample, request.settings)
        self._key_fields = record_keys(fields, plan, request)
        self._fields = _carried(sample, fields, request) if side == GOLD else {}
        self._keys = {key for record in sample for key in record}
        self._filled = filled_keys(sample)
        self._usual = {key for record in sample if record.get(plan.scored) is not None for key in record}
        self._by_token = plan.by_token
        ends = request.settings.ends[side]
        self._gliner = (plan.tokens, plan.scored) == ("tokenized_text", "ner")  # whose ends are inclusive
        inclusive = plan.holds is Holds.SPANS and (ends == "inclusive" or (self._gliner and ends == "auto"))
        self._spans = SpanReader(origin, inclusive, bool(plan.by_token), request.scores, request.settings.span_key)
        self._tags, self._classes = Names(origin, spelling_for(request.settings.task)), Numbering(class_name)
        self._carried: dict[str, Any] = {}
        self._unread: UnreadFields | None = None
        self._copied: list[Any] = []  # gold's scored key, if the prediction may keep it under another name
        self._answers = _answer_reader(sample, plan, request, side) if plan.holds is Holds.ANSWERS else None

    @property
    def names(self) -> list[str]:
        if self._plan.holds in (Holds.SPANS, Holds.ANSWERS):
            return (self._answers or self._spans).numbering.names
        return self._classes.names if self._plan.holds is Holds.CLASS else self._tags.names

    def candidate(self, open_: Callable[[Candidate | None], list[RecordSource]]) -> Candidate:
        plan = self._plan
        values = list(filter(is_filled, column(self._sample[:100], plan.scored)))
        tags = (str(tag) for own in values if isinstance(own, list | tuple) for tag in own)
        task = "words" if plan.holds is Holds.WORDS else task_of_tags(tags) if plan.holds is Holds.TAGS else "spans"
        texts = [] if plan.holds is Holds.ANSWERS else column(self._sample[:100], plan.text)
        classes = frozenset(map(str, values)) if plan.holds is Holds.CLASS else frozenset[str]()
        text = " ".join(text for text in texts if isinstance(text, str))
        has_rivals = bool(unread_keys(self._keys, plan, self._side))
        keys, needs_text = tuple(self._key_fields), plan.holds in (Holds.SPANS, Holds.ANSWERS) and not text
        return Candidate(task, text, open_, keys, has_rivals, plan.holds is Holds.CLASS, classes, needs_text=needs_text)

    def source(self, batches: Iterator[Batch], form: Form, other: Candidate | None) -> RecordSource:
        """`form` is the container's, to which the notation's part is added."""
        plan, request = self._plan, self._request
        own = list(self._key_fields)
        keys: tuple[Key, ...] = tuple(key for key in own if key.kind == "id") if request.single else ()
        keys = shared_keys(own, other.keys) if other else keys
        self._carried = {key.name: self._key_fields[key].key for key in keys}
        if not request.single and (request.settings.column[PRED] == "auto" or self._side != PRED):
            self._unread = UnreadFields(self._rival_refusal)
            self._copied = [plan.scored] if self._side != PRED and other and other.has_rivals else []
        by_offset = plan.holds is Holds.SPANS
        notation = Notation.TOKENS if plan.by_token else Notation.CHARACTERS
        if plan.holds not in (Holds.SPANS, Holds.ANSWERS):
            notation = Notation.WORDS if plan.holds is Holds.WORDS else Notation.TAGS
        style = self._answers and self._answers.style
        what = notation.value if by_offset else "inline tags" if style else plan.holds.value
        ends = ", with inclusive ends" * self._spans.inclusive
        options = (*form.options, *OFFSET_OPTIONS[bool(plan.by_token) :] * by_offset)
        given = request.settings.span_key
        options += ("ends", "span_key") * bool(self._answers and not style)
        options += ("span_key",) * (by_offset and bool(given) and has_paths(column(self._sample, plan.scored), given))
        description = f"{form.description}: {what} in {quoted(plan.group or plan.scored)}{ends}" * self._origin.is_file
        placer = OffsetPlacer(request, self._side, self._gliner or not by_offset, None if by_offset else "chars")
        placer.end_keys = self._spans.end_keys
        return RecordSource(
            self._origin,
            notation,
            uncollected(map(Records.join, gathered(self._batches(batches), Records.bulk))),
            self.names,
            form._replace(
                description=description,
                options=options,
                marked_up=bool(style),
                fields=tuple(paths_in(self._sample[0])) if self._sample else (),
            ),
            "item" if plan.holds is Holds.CLASS else "record",
            keys,
            placer,
            unread=self._unread,
            answers=self._answers if self._side == PRED else None,
            has_statuses=not STATUS_KEYS.isdisjoint(self._keys),
        )

    def _batches(self, batches: Iterator[Batch]) -> Iterator[Records]:
        for dicts, lines in batches:
            with faults_on(lines, self._origin):
                yield self._read(dicts, lines)

    def _read(self, dicts: Sequence[Record], lines: Ints) -> Records:
        plan = self._plan
        keys = keys_in(dicts)
        self._keys |= keys
        self._check_plan(dicts, keys)
        status = statuses(dicts, self._keys, plan.scored, self._side)
        values = self._values(dicts, status)
        if plan.holds is Holds.SPANS:
            records = self._with_spans(dicts, lines, values)
        elif self._answers:
            records = self._with_answers(self._answers, dicts, lines, answers_in(values))
        elif plan.holds is Holds.CLASS:
            records = self._with_classes(dicts, lines, values)
        else:
            records = self._with_tags(dicts, lines, values, status)
        records.status = status
        records.keys |= {name: objects(column(dicts, key)) for name, key in self._carried.items()}
        records.fields = {key: objects(_values_at(dicts, path, key)) for key, path in self._fields.items()}
        if self._unread and (watched := [*unread_keys(keys, plan, self._side), *self._copied]):
            self._unread.add(partial(key_digests, dicts, watched, plan, self._side, self.names, self._request.settings))
        return records

    def _check_plan(self, dicts: Sequence[Record], keys: set[Any]) -> None:
        """The sample settles only what it has evidence for. New evidence must not make another plan."""
        plan = self._plan
        known_names = {key for key in keys - self._filled if meaning_of(key).role not in (None, Role.OTHER)}
        if rows := rows_that_fill(dicts, known_names):
            self._sample = [*self._sample, *(dicts[at] for at in rows)]
            self._filled = filled_keys(self._sample)
            try:
                self._check_same_plan()
            except InputError as error:
                raise Fault(rows[0], error.message) from None
        if self._by_token is None:
            self._by_token = counts_tokens(dicts, plan, self._spans.given)
            if self._by_token:
                first = next(at for at, record in enumerate(dicts) if counts_tokens([record], plan, self._spans.given))
                raise Fault(first, characters_or_tokens(plan))

    def _check_same_plan(self) -> None:
        """The sample has grown by records that have a key which the first ones lack."""
        plan, request = self._plan, self._request
        again = plan_records(self._sample, request)[request.sides.index(self._side)]
        ids, ids_now = (
            [key.name for key in keys if key.kind == "id"]
            for keys in (self._key_fields, record_keys(fields_of(self._sample, request.settings), plan, request))
        )
        if again.scored != plan.scored:
            key, way_out = again.scored, f"If it is to be scored, add {self._advice(again.scored)}"
        elif plan.text is None and plan.tokens is None and (key := again.text or again.tokens):
            way_out = "Give it to all the records, or to none"
        elif ids_now and not ids and not request.single:
            key, way_out = ids_now[0], "Give it to all the records or, to pair them in order, add `--id order`"
        else:
            return
        raise InputError(f"this record has {quoted(key)}, which the first records lack. {way_out}")

    def _values(self, dicts: Sequence[Record], status: Ints | None) -> Any:
        """What is under the key. A record may lack it, unless it has a key that the others lack, such as `error`."""
        plan = self._plan
        packs = plan.holds is Holds.TAGS and status is None
        values: Any = (lists_under if packs else column)(dicts, plan.scored)
        for at in () if status is None else where(status).tolist():
            values[at] = OUTSIDE if plan.holds is Holds.CLASS else []
        failures_count = self._answers and self._side == PRED
        if self._usual and not failures_count and isinstance(values, list) and None in values:
            for at, (record, value) in enumerate(zip(dicts, values, strict=True)):
                if value is None and record.get("answer") != "accept" and not self._usual.issuperset(record):
                    raise Fault(
                        at,
                        f"this record has no {quoted(plan.scored)}, as the others do, but "
                        f"{listed(map(quoted, record))}. If it has no spans, give it an empty list",
                    )
        return values

    def _with_spans(self, dicts: Sequence[Record], lines: Ints, values: list[Any]) -> Records:
        plan = self._plan
        if not set(map(type, values)) <= {list, tuple}:
            named = plan.group == self._request.settings.column[self._side]
            values = each_converted(partial(as_spans, group=plan.group, group_is_named=named), values)
        records = self._spans.records(values, lines)
        records.texts = self._texts(dicts)
        if plan.tokens is not None and (plan.by_token or records.texts is None):
            records.block = self._block(lines, *as_text(self._tokens(dicts, plan.tokens)))
        return records

    def _with_answers(self, reader: "AnswerReader", dicts: Sequence[Record], lines: Ints, values: list[Any]) -> Records:
        records = Records(self._origin, lines, texts=self._own_texts(dicts))
        if self._side != PRED:
            return reader.as_gold(records, values, self._request.single and meaning_of(self._plan.text).firm)
        ids = [field.key for key, field in self._key_fields.items() if key.kind == "id" and not self._carried]
        return reader.unsettled(records, values, column(dicts, ids[0]) if len(ids) == 1 else None)

    def _with_classes(self, dicts: Sequence[Record], lines: Ints, values: list[Any]) -> Records:
        plan, texts = self._plan, self._texts(dicts)
        text = None if texts is None else as_text([[own or ""] for own in texts], "text")[0]
        block = self._block(lines, text, np.arange(len(dicts) + 1))
        block.tags = self._classes.numbers(values)
        block.scores = None if plan.scores is None else confidences(column(dicts, plan.scores))
        return Records(self._origin, lines, block)

    def _with_tags(self, dicts: Sequence[Record], lines: Ints, values: list[Any], status: Ints | None) -> Records:
        plan, texts = self._plan, self._texts(dicts)
        if plan.holds is Holds.WORDS:
            words = self._segmented(values) if isinstance(values[0], str) else self._tokens(dicts, plan.scored)
            return Records(self._origin, lines, self._block(lines, *as_text(words)), texts)
        tags = _checked(values, (list, tuple), plan.scored, "a list of tags")
        tokens = None if plan.tokens is None else self._tokens(dicts, plan.tokens)
        if plan.holds is Holds.TAGGED_TOKENS:
            tokens, tags = map(list, zip(*each_converted(tokens_and_tags, tags), strict=True))
        elif tokens is None and texts is not None:
            tokens = each_converted(tokens_for, texts, tags)
        for at in where(status).tolist() if status is not None and tokens else ():
            tags[at] = [OUTSIDE] * len(tokens[at] if tokens else ())
        spelled, tag_bounds = as_text(tags, "tag", (str, int))
        text, bounds = (None, tag_bounds) if tokens is None else as_text(tokens)
        check_one_each(tag_bounds, bounds, "tag")
        block = self._block(lines, text, bounds)
        tag_lines = np.repeat(lines, np.diff(bounds)) if block.lines is None else block.lines
        block.tags = self._tags.number(spelled.units, Cells(spelled.starts, spelled.ends), tag_lines)
        if plan.scores is not None:
            given = _checked(column(dicts, plan.scores), (list, _NONE), plan.scores, "a list")
            lists = [[None] * len(own) if scores is None else scores for scores, own in zip(given, tags, strict=True)]
            check_one_each(sentence_offsets(lists), bounds, "score")
            with faults_on(tag_lines, self._origin):
                block.scores = confidences(flattened(lists))
        return Records(self._origin, lines, block, texts)

    def _segmented(self, values: list[Any]) -> list[list[str]]:
        sample = list(map(str, column(self._sample, self._plan.scored)))
        separator = choose_separator("auto", sample)
        texts = _checked(values, (str,), self._plan.scored, "segmented text")
        return [list(filter(str.strip, text.split(None if separator == WHITESPACE else separator))) for text in texts]

    def _block(self, lines: Ints, text: Text | None, bounds: Ints) -> Block:
        position_lines = np.repeat(lines, bounds[1:] - bounds[:-1]) if self._origin.is_file else None
        return Block(self._origin, int(bounds[-1]), bounds[:-1], text, lines=position_lines)

    def _texts(self, dicts: Sequence[Record]) -> list[Any] | None:
        key = self._plan.text
        return None if key is None else list(_checked(column(dicts, key), (str, _NONE), key, "a string"))

    def _own_texts(self, dicts: Sequence[Record]) -> list[Any] | None:
        """Beside answers, `input` may well be the whole prompt, and so only a firm name is the text."""
        is_text = meaning_of(self._plan.text).firm or self._request.settings.token_column[self._side] != "auto"
        return self._texts(dicts) if is_text or self._side != PRED else None

    def _tokens(self, dicts: Sequence[Record], key: Any) -> Any:
        lists = _checked(lists_under(dicts, key), (list, tuple), key, "a list of tokens")
        if isinstance(lists, PackedLists) or not isinstance(next(filter(None, lists), [""])[0], dict):
            return lists
        texts = column(dicts, self._plan.text)
        return [[_token_text(token, text) for token in own] for own, text in zip(lists, texts, strict=True)]

    def _rival_refusal(self, title: str) -> InputError:
        scored, rival = self._plan.scored, next(key for key in self._keys if quoted(key) == title)
        problem = may_be_the_prediction(quoted(scored), title, self._advice(scored), self._advice(rival))
        return InputError(problem, self._origin.name)

    def _advice(self, key: Any) -> str:
        return self._request.advice("column", key, self._side)


def _carried(sample: list[Record], fields: Sequence[Field], request: Request) -> dict[str, Any]:
    """The key or the path of each field that the records carry."""
    return {
        key: field.key
        if field
        else next(filter(None, (find_path(record, key) for record in sample)), KeyPath(key.split(".")))
        for key, field in carried_fields(fields, request).items()
        if field or key in request.settings.by
    }


def _values_at(dicts: Sequence[Record], path: Any, key: str) -> list[Any]:
    values = [at_path(record, path) for record in dicts] if isinstance(path, KeyPath) else column(dicts, path)
    # With None, a record would be in the document of the one before it.
    return ["" if value is None else value for value in values] if key == DOCUMENT else values


def _answer_reader(sample: list[Record], plan: RecordPlan, request: Request, side: int) -> "AnswerReader":
    from spaneval.read.notations.settled_answers import AnswerReader

    values, settings = list(filter(is_filled, answers_in(column(sample, plan.scored)))), request.settings
    return AnswerReader(values, plan.scored, settings.span_key, settings.ends[side] == "inclusive", side)


def _token_text(token: Any, text: Any) -> Any:
    """Prodigy's tokens have their text, and spaCy's only their place in the record's."""
    match token:
        case {"text": own}:
            return own
        case {"start": int() as start, "end": int() as end} if isinstance(text, str):
            return text[start:end]
    return token
