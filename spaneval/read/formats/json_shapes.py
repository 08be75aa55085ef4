"""The JSON of corpora, tools and services whose records are not plain ones. Each shape is a row of `_SHAPES`.

A shape that differs only in what its keys are called needs no row, but an entry in `names.py`.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import accumulate, repeat
from operator import contains, itemgetter
from typing import Any, NamedTuple

import numpy as np

from spaneval.model.block import Origin
from spaneval.model.errors import InputError, quoted, shown
from spaneval.read.containers.by_column import Record
from spaneval.read.containers.dict_batches import Batch, Values
from spaneval.read.formats import chat
from spaneval.read.formats.annotation_tools import FAILED
from spaneval.read.names import ANNOTATION_ROLES, Role, meaning_of
from spaneval.read.notations.offsets import BY_STRING
from spaneval.read.request import Request

_TRIED = 20  # values, of which one must show the shape
_GOOGLE_LANGUAGE_KEYS = [{"language"}, {"languagecode"}, {"languagecode", "languagesupported"}]
_GOOGLE_TYPES = {
    **dict(
        enumerate(("UNKNOWN", "PERSON", "LOCATION", "ORGANIZATION", "EVENT", "WORK_OF_ART", "CONSUMER_GOOD", "OTHER"))
    ),
    **dict(enumerate(("PHONE_NUMBER", "ADDRESS", "DATE", "NUMBER", "PRICE"), 9)),
}


class Shape(NamedTuple):
    writer: str
    keys: str  # of which a record must have one, before anything else is tried; none for any
    fits: Callable[[Any], Any]  # whether a value has this shape; it may raise on one that has not
    records: Callable[[Any], Iterable[Record]]  # the plain records in one value
    ends: str = "auto"  # what --ends is, unless it is given
    order: Callable[[Any], Any] | None = None  # for values that may come in any order
    task: str = ""  # the only task under which it is read

    def request(self, request: Request) -> Request:
        gold, pred = (self.ends if given == "auto" else given for given in request.settings.ends)
        return replace(request, settings=replace(request.settings, ends=(gold, pred)))

    def read(self, batches: Iterator[Values], origin: Origin) -> Iterator[Batch]:
        rows: Iterable[list[tuple[Any, int]]] = (
            list(zip(one.values, one.lines.tolist(), strict=True)) for one in batches
        )
        if order := self.order:
            rows = [sorted((row for batch in rows for row in batch), key=lambda row: self._tried(order, row, origin))]
        for batch in rows:
            found = [self._tried(lambda value: list(self.records(value)), row, origin) for row in batch]
            if any(found):
                lines = np.repeat([line for _, line in batch], list(map(len, found)))
                yield Batch([record for records in found for record in records], lines)

    def _tried(self, convert: Callable[[Any], Any], row: tuple[Any, int], origin: Origin) -> Any:
        value, line = row
        try:
            return convert(value)
        except InputError as error:
            raise InputError(error.message, origin.place(line)) from None
        except (TypeError, LookupError, AttributeError, ValueError, RecursionError):
            problem = f"{shown(value)} is not as {self.writer} writes it, as the first records here are"
            raise InputError(problem, origin.place(line)) from None


def known_shape(values: Sequence[Any], request: Request) -> Shape | None:
    tried = values[:_TRIED]
    keys = set[Any]().union(*(value for value in tried if isinstance(value, dict)))
    for shape in (shape for shape in _SHAPES if shape.task in ("", request.settings.task)):
        for value in tried if not keys.isdisjoint(shape.keys.split()) else () if shape.keys else tried[:1]:
            with suppress(TypeError, LookupError, AttributeError, StopIteration, RecursionError):
                if shape.fits(value):
                    return shape
    return None


def _presidio(sample: Record) -> Iterator[Record]:
    """Its tags only repeat its spans. A slot that was filled with nothing is no span."""
    record = {key: value for key, value in sample.items() if key not in ("masked", "tokens", "tags", "template_id")}
    yield record | {"spans": [span for span in sample["spans"] if span.get("entity_value") != ""]}


def _is_dygie(document: Record) -> bool:
    by_sentence = next(own for key, own in document.items() if key.endswith("ner"))
    spans = (span for sentence in by_sentence for span in sentence)
    return isinstance(document["sentences"][0], list) and all(isinstance(span, list) for span in spans)


def _dygie(document: Record) -> Iterator[Record]:
    """Each sentence has a list of spans, whose offsets count tokens through the whole document."""
    sentences = document["sentences"]
    shared = {key: value for key, value in document.items() if not isinstance(value, list)}
    records = [shared | {"tokens": tokens} for tokens in sentences]
    firsts = list(accumulate(map(len, sentences), initial=0))[:-1]
    for key in (key for key in document if key.endswith("ner")):
        for record, first, spans in zip(records, firsts, document[key], strict=True):
            # A prediction ends in its logit and its probability.
            record[key] = [(span[0] - first, span[1] - first, span[2], *span[3:][-1:]) for span in spans]
    return iter(records)


def _snips_intents(value: Record) -> Record:
    if "intents" in value:
        return {name: intent["utterances"] for name, intent in value["intents"].items()}
    return {value.get("intent"): [value]} if "data" in value else value


def _is_snips(value: Record) -> bool:
    chunks = next(iter(_snips_intents(value).values()))[0]["data"]
    are_chunks = (
        isinstance(chunks, list) and isinstance(chunks[0]["text"], str) and not {"label", "id"} & chunks[0].keys()
    )
    return are_chunks and not any(isinstance(own, list | dict) for own in chunks[0].values())


def _snips(value: Record) -> Iterator[Record]:
    """A text comes in chunks, some of which are slots."""
    for intent, utterances in _snips_intents(value).items():
        for utterance in utterances:
            text, slots = "", []
            for chunk in utterance["data"]:
                start, text = len(text), text + chunk["text"]
                if label := chunk.get("slot_name") or chunk.get("entity"):
                    slots.append((start, len(text), label))
            yield {"text": text, "slots": slots, "intent": intent}


def _token_lists(value: Any) -> Iterator[list[Record]]:
    """Each sentence's tokens, at whatever depth."""
    if isinstance(value, dict):
        yield from _token_lists(value.get("paragraphs") or value.get("sentences") or value["tokens"])
    elif value and isinstance(value[0], dict) and ("text" in value[0] or "orth" in value[0]):
        yield value
    else:
        for inner in value:
            if not isinstance(inner, list | dict):
                raise TypeError
            yield from _token_lists(inner)


def _has_tagged_tokens(value: Any, key: str) -> bool:
    has_spans = isinstance(value, dict) and any(meaning_of(name).role in ANNOTATION_ROLES for name in value)
    token = next(_token_lists(value))[0]
    return not has_spans and isinstance(token[key], str) and isinstance(token["ner"], str)


def _tagged_tokens(value: Any, key: str) -> Iterator[Record]:
    """Stanza tags a multiword token, and lists its words after it with no tag."""
    for sentence in _token_lists(value):
        tokens = sentence if all(map(contains, sentence, repeat("ner"))) else [one for one in sentence if "ner" in one]
        if not tokens:
            raise InputError("this sentence's tokens have no 'ner', as the first ones do; add their tags")
        yield {"tokens": list(map(itemgetter(key), tokens)), "ner": list(map(itemgetter("ner"), tokens))}


def _flair(sentence: Record) -> Iterator[Record]:
    spans = [
        (span["start_pos"], span["end_pos"], label["value"], label["confidence"])
        for span in sentence["entities"]
        for label in span["labels"]
    ]
    yield {"text": sentence["text"], "entities": spans}


def _comprehend(result: Record) -> Iterator[Record]:
    yield {"Entities": [] if "ErrorCode" in result else result["Entities"], FAILED: "ErrorCode" in result}


def _comprehend_batch(response: Record) -> Iterator[Record]:
    for result in sorted(response["ResultList"] + response.get("ErrorList", []), key=itemgetter("Index")):
        yield from _comprehend(result)


def _azure_results(response: Record) -> list[Record]:
    """Those with entities, of one request or of a job's tasks."""
    tasks = response.get("tasks", {})
    jobs = [task for own in tasks.values() if isinstance(own, list) for task in own] if tasks else [response]
    results = [task.get("results", task) for task in jobs]
    return [own for own in results if "errors" in own and all("entities" in one for one in own["documents"])]


def _azure(response: Record) -> Iterator[Record]:
    results, *others = _azure_results(response)
    if others:
        raise InputError("this job has several tasks that find entities; keep the results of one")
    documents = results["documents"] + results["errors"]
    if results["errors"] and all(document["id"].isdecimal() for document in documents):
        documents.sort(key=lambda document: int(document["id"]))
    for document in documents:
        # Later versions give a finer type beside the category.
        spans = [span | {"type": None} if "category" in span else span for span in document.get("entities", ())]
        yield {"id": document["id"], "entities": spans, FAILED: "entities" not in document}


def _is_google(response: Record) -> bool:
    if not response.get("entities"):
        return {key.lower().replace("_", "") for key in response} - {"entities"} in _GOOGLE_LANGUAGE_KEYS
    return "content" in response["entities"][0]["mentions"][0]["text"]


def _google(response: Record) -> Iterator[Record]:
    """Each mention is a span. An offset of 0 may be left out, and is -1 if the request named no encoding."""
    spans = []
    for entity in response.get("entities", ()):
        kind = entity.get("type", entity.get("type_", 0))
        for mention in entity["mentions"]:
            place = mention["text"]
            span = {
                "text": place["content"],
                "label": _GOOGLE_TYPES.get(kind, kind),
                "score": mention.get("probability"),
            }
            start = place.get("beginOffset", place.get("begin_offset", 0))
            spans.append(span if start < 0 else span | {"start": start, "length": len(place["content"])})
    yield {key: value for key, value in response.items() if not isinstance(value, list)} | {"entities": spans}


def _is_pandas(table: Record) -> bool:
    """`to_json()` has a dict from row numbers to cells for each column."""
    rows = [column.keys() for column in table.values()]
    return bool(rows[0]) and all(map(str.isdecimal, rows[0])) and all(own == rows[0] for own in rows)


def _pandas(table: Record) -> Iterator[Record]:
    if "columns" in table:  # orient="split"
        return (dict(zip(table["columns"], row, strict=True)) for row in table["data"])
    return ({name: column[row] for name, column in table.items()} for row in next(iter(table.values())))


def _class_lists(record: Record) -> list[str]:
    """The keys of a record with no tokens that hold a list of classes."""
    if any(meaning_of(key).role is Role.TOKENS for key in record):
        return []
    return [key for key, own in record.items() if isinstance(own, list) and meaning_of(key).role in ANNOTATION_ROLES]


def _has_listed_class(record: Record) -> bool:
    """One tag would do only for a text of one word."""
    texts = [own for key, own in record.items() if meaning_of(key).role is Role.TEXT and isinstance(own, str)]
    return all(len(text) > 1 for text in texts) and any(len(record[key]) == 1 for key in _class_lists(record))


def _doccano_classes(record: Record) -> Iterator[Record]:
    keys = _class_lists(record)
    for key in (key for key in keys if len(record[key]) > 1):
        raise InputError(
            f"this item has several classes under {quoted(key)}, and one is scored for each. "
            "Keep one, or score each item's classes with score_sets"
        )
    yield record | {key: next(iter(record[key]), None) for key in keys} | {"annotation_id": None}


_SHAPES = (
    Shape("presidio-research", "masked", lambda one: "full_text" in one and "spans" in one, _presidio),
    Shape("DyGIE", "sentences", _is_dygie, _dygie, ends="inclusive"),
    Shape(
        "Flair", "relations", lambda one: one.keys() == {"text", "labels", "entities", "relations", "tokens"}, _flair
    ),
    Shape("Amazon Comprehend", "ResultList", bool, _comprehend_batch),
    Shape("Amazon Comprehend", "Line", lambda one: "Entities" in one, _comprehend, order=itemgetter("File", "Line")),
    Shape("Azure AI Language", "documents results tasks", _azure_results, _azure),
    Shape("Google Cloud", "entities languageCode language_code language", _is_google, _google, ends=BY_STRING),
    Shape("a batch of requests", "custom_id", chat.is_batch_line, chat.batch_line),
    Shape("a language model's API", "choices stop_reason output", chat.is_response, chat.one_response),
    Shape("a chat", "messages conversations", chat.is_transcript, chat.transcript),
    Shape("doccano", "label labels cats", _has_listed_class, _doccano_classes, task="labels"),
    Shape("pandas", "columns", lambda one: one.keys() - {"index"} == {"columns", "data"}, _pandas),
    Shape("pandas", "", _is_pandas, _pandas),
    Shape("Snips", "", _is_snips, _snips, ends="exclusive"),
    Shape("Stanza", "", partial(_has_tagged_tokens, key="text"), partial(_tagged_tokens, key="text")),
    Shape("spaCy 2", "paragraphs", partial(_has_tagged_tokens, key="orth"), partial(_tagged_tokens, key="orth")),
)
