"""Whatever `score` is given: what kind of input each side is, and how it is read beside a side of another kind."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence, Set
from dataclasses import replace
from functools import partial
from math import isnan
from numbers import Real
from os import PathLike
from os.path import exists
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from spaneval.model.block import GOLD, IN_MEMORY, SIDES, Form, Source
from spaneval.model.errors import Fault, InputError, shown
from spaneval.model.schemes import OUTSIDE, parse_first_tag
from spaneval.model.settings import Settings
from spaneval.read.names import Role, meaning_of
from spaneval.read.objects.libraries import is_library_record, is_spacy_doc
from spaneval.read.objects.sequences import as_array, as_sentences, as_sequence
from spaneval.read.objects.tagged_words import first_library
from spaneval.read.objects.word_lists import word_source
from spaneval.read.records import Notation, Records, RecordSource
from spaneval.read.request import FIELD_OPTIONS, Candidate, Request

Kind: TypeAlias = Literal["path", "frame", "tags", "words", "labels", "sets", "spans", "records", "empty"]
_TRIED = 200  # sentences, and items of each
_LIKE_A_PATH = re.compile(r"[!-~]*|.*\.[A-Za-z]\w{0,11}")


class Input(NamedTuple):
    kind: Kind
    value: Any  # a generator has become a list


def classified(value: Any, side: int, settings: Settings) -> Input:
    if isinstance(value, str) and not exists(value):  # noqa: PTH110 (it never raises)
        if settings.task != "words" and _look_like_answers([value], side):
            return Input("spans", value)
        if not _LIKE_A_PATH.fullmatch(value):
            return Input("words", value)
    if isinstance(value, str | PathLike):
        return Input("path", value)
    if isinstance(value, Mapping) and value and all(map(_is_frame, value.values())):
        raise InputError(f"this holds several tables, {shown(list(value))}; pass one of them", SIDES[side])
    if _is_frame(value) or (isinstance(value, Mapping) and _holds_columns(value)):
        return Input("frame", value)
    if isinstance(value, Mapping):
        return Input("records", value)
    if isinstance(value, Set):
        return Input("spans" if any(isinstance(item, tuple) and len(item) > 2 for item in value) else "sets", value)
    if hasattr(value, "shape") and (array := as_array(value)).dtype.kind in "biuf":
        return Input(_of_numbers(array.ndim > 1, settings), value)
    if is_spacy_doc(value) and settings.task == "words":
        return Input("words", value)
    if is_library_record(value) or is_spacy_doc(value) or hasattr(value, "doc"):
        return Input("spans", value)
    items = as_sequence(value, SIDES[side], "a path, a table, or a list of tags, words, classes, spans or records")
    if items and isinstance(items[0], Iterator):
        items = [list(own) if isinstance(own, Iterator) else own for own in items]
    return Input("words" if _are_tagged_words(items, settings) else _of_items(items, side, settings), items)


def _is_frame(value: Any) -> bool:
    return hasattr(value, "columns") or hasattr(value, "column_names")


def _holds_columns(value: Mapping[Any, Any]) -> bool:
    """As a batch of a Dataset does: its tokens are a list of sentences."""
    if not all(isinstance(own, list) and own for own in value.values()) or len(set(map(len, value.values()))) > 1:
        return False
    return any(meaning_of(key).role is Role.TOKENS and isinstance(own[0], list) for key, own in value.items())


def _of_numbers(nested: bool, settings: Settings) -> Kind:
    return "labels" if settings.task == "labels" or not (nested or settings.id2label) else "tags"


def _are_tagged_words(items: Any, settings: Settings) -> bool:
    """Unless words are asked for, pairs are strings with their labels, and a Doc stands for its entities."""
    library = first_library(items)
    return library is not None and (settings.task == "words" or not library.maybe_spans)


def _of_items(items: Sequence[Any], side: int, settings: Settings) -> Kind:
    def is_list(item: Any) -> bool:
        return isinstance(item, list | tuple) or getattr(item, "ndim", 0) > 0

    nested = bool(items) and is_list(items[0])
    lists = (own for own in items if is_list(own) and len(own)) if nested else iter([items])
    rows = [list(own[:_TRIED]) for own, _ in zip(lists, range(_TRIED), strict=False)]
    leaves = [leaf for row in rows for leaf in row]
    if not leaves:
        return "empty"
    if isinstance(items[0], Mapping):
        return "records"
    if not nested and settings.task in ("auto", "spans") and _look_like_answers(leaves, side):
        return "spans"
    if all(isinstance(leaf, str) for leaf in leaves):
        if nested and isinstance(items[0], tuple) and set(map(len, rows)) == {2} and not _are_tags(leaves, settings):
            return "spans"  # a string and its label
        if settings.task == "labels":
            return "labels"
        return "tags" if _are_tags(leaves, settings) else "words"
    if all(isinstance(leaf, Real | np.bool_) or getattr(leaf, "ndim", 1) == 0 for leaf in leaves):
        return "spans" if isinstance(items[0], tuple) and not settings.id2label else _of_numbers(nested, settings)
    is_logits = (
        is_list(leaves[0]) and len(leaves[0]) and not isinstance(leaves[0][0], int | np.integer | str | list | tuple)
    )
    return "tags" if is_logits and settings.id2label else "spans"


def _look_like_answers(items: list[Any], side: int) -> bool:
    """Whether they are a language model's, of which some have JSON or markup. A missing one is None or NaN.

    Segmented text has brackets too, so gold needs a mark that it never has.
    """
    strings = [item for item in items if isinstance(item, str)]
    if not all(isinstance(item, str | None) or (isinstance(item, float) and isnan(item)) for item in items) or not any(
        re.search(r"</\w+>|[\[{][\"']" if side == GOLD else r"[\]}>]|##", one) for one in strings
    ):
        return False
    from spaneval.read.notations.answers import read_answer
    from spaneval.read.notations.markup import style_of

    spans = [read_answer(string, None, set()).spans for string in strings]
    return any(spans) or 2 * spans.count([]) > len(spans) or style_of(strings, least_share=0.2) is not None


def _are_tags(strings: list[str], settings: Settings) -> bool:
    """Faulty ones count, so that the refusal says what they may mean."""
    tags = [
        one for one in strings if parse_first_tag(one, settings.suffix) or parse_first_tag(one, not settings.suffix)
    ]
    telling = OUTSIDE in tags or any(len(tag) > 1 for tag in tags) or len(tags) == len(strings)
    numbered = bool(settings.id2label) and all(one.removeprefix("LABEL_").lstrip("-").isdecimal() for one in strings)
    return numbered or settings.scheme != ("auto", "auto") or (telling and 3 * len(tags) > len(strings))


def object_candidates(given: Input, request: Request, spans_key: str | None) -> Iterator[Candidate]:
    from spaneval.read.objects.span_lists import document_candidates, side_candidates

    side, (kind, value) = request.sides[0], given
    if kind == "frame":
        from spaneval.read.containers.frames import NumberedRows, frame_candidates
        from spaneval.read.objects.data_frames import batches_of

        form = Form(description=type(value).__name__, options=FIELD_OPTIONS)
        return frame_candidates(batches_of(value), NumberedRows(IN_MEMORY[side].name, is_file=False), request, form)
    if len(request.sides) > 1 and kind != "records":
        raise InputError("this holds one side only; pass the prediction too", SIDES[GOLD])
    if kind == "sets":
        raise InputError("a set can be scored only against a set or a list of items", SIDES[side])
    if kind in ("spans", "records", "empty"):
        candidates = side_candidates(value, request, spans_key)
        as_words = (
            _of_tagged_words(partial(word_source, value, side, request.settings)) if first_library(value) else None
        )
        return (candidate._replace(as_words=as_words or candidate.as_words) for candidate in candidates)
    if kind == "words" and (source := word_source(value, side, request.settings)).form.description:
        return iter([_of_tagged_words(lambda: source)])
    # The key that the records get is named, so that it is scored whatever the options name on the other side.
    key = {"tags": "tags", "words": "tokens", "labels": "label"}[kind]
    settings = replace(request.settings, column=(key, key), token_column=("auto", "auto"))
    if kind != "tags":
        settings = replace(settings, task=kind)
    records = list(_records(given, key, side, settings))
    return (_heeding_no_fields(one) for one in document_candidates(records, replace(request, settings=settings), None))


def _of_tagged_words(read: Callable[[], Source]) -> Candidate:
    def records(source: Source, done: int = 0) -> Iterator[Records]:
        for block in source.blocks:
            if block.lines is None:  # each sentence counts as a line
                sizes = np.diff(block.bounds)
                block.lines = np.repeat(np.arange(done + 1, (done := done + len(sizes)) + 1), sizes)
                block.sentences = block.sentences[sizes > 0]
            yield Records.of_block(block)

    def open_(other: Candidate | None) -> list[RecordSource]:
        source = read()
        notation = Notation.TAGS if source.kind == "tags" else Notation.WORDS
        return [RecordSource(source.origin, notation, records(source), source.names, source.form)]

    return Candidate("words", "", open_)


def _heeding_no_fields(candidate: Candidate) -> Candidate:
    return candidate._replace(
        open=lambda other: [
            replace(
                one, form=Form(presumed=candidate.task == "words"), unit=one.unit if candidate.items else "sentence"
            )
            for one in candidate.open(other)
        ]
    )


def _records(given: Input, key: str, side: int, settings: Settings) -> Iterator[dict[str, Any]]:
    if isinstance(given.value, str):
        return ({key: line} for line in given.value.splitlines() if line.strip())
    sentences, flat = as_sentences(given.value, SIDES[side], "tag")
    if given.kind == "labels" and flat:
        return ({key: item} for item in sentences[0])
    if sentences and len(sentences[0]) and isinstance(sentences[0][0], float) and not sentences[0][0].is_integer():
        sentences = [sentences]  # one sentence's logits
    return (_with_scores(sentence, key, side, settings) for sentence in sentences)


def _with_scores(sentence: Sequence[Any], key: str, side: int, settings: Settings) -> dict[str, Any]:
    """A sentence's logits are its tags and their confidence."""
    if not sentence or isinstance(sentence[0], str):
        return {key: sentence}
    values = np.array([as_array(item) for item in sentence])
    if values.ndim == 1:
        return {key: values.tolist()}
    from spaneval.read.objects.label_ids import IdTable

    if not settings.id2label:
        raise InputError("logits need the names of their tags; pass id2label", SIDES[side])
    table = IdTable(dict(settings.id2label))
    try:
        indices = table.indices(values)
    except Fault as fault:
        raise InputError(fault.problem, SIDES[side]) from None
    return {
        key: list(map(table.names.__getitem__, indices.tolist())),
        "scores": table.confidences(values, indices).tolist(),
    }
