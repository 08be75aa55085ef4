"""One random corpus, in any pair of formats, gives the oracle's counts or a refusal whose advice gives them."""

import json
import random
import re
from dataclasses import dataclass
from typing import NamedTuple

import pytest

from spaneval import InputError, score_files
from tests.read.test_every_format import entities, table, text_and_spans
from tests.support import conll, counts

WORDS = [
    *(first + last for first in ("ba", "ko", "mé", "Tu", "ri", "so") for last in ("n", "la", "sk", "pö")),
    ",",
    "7",
]
LABELS = ["PER", "LOC", "ORG"]
GOLD_NAMES = ["label", "labels", "entities", "ner", "gold", "gold_entities", "y_true", "annotations"]
PRED_NAMES = ["pred", "prediction", "predicted_entities", "output", "y_pred", "y_hat"]
UNKNOWN_NAMES = ["bert", "extracted", "run2"]
ID_NAMES = ["id", "uid", "doc_id", "sent_id", "sentence_id", "custom_id", "idx"]
FILLERS = 1500  # more than a sample holds


class Record(NamedTuple):
    id: int
    rows: list  # of (token, tag)
    gold_rows: list


@dataclass
class Side:
    """How one side is saved."""

    records: list
    name: str  # of the field that should be scored
    id_name: str | None
    has_text: bool
    copy_name: str | None  # of gold's copy
    copy_first: bool

    def fields(self, record, notation):
        own = [(self.name, notation(record.rows))]
        copy = [(self.copy_name, notation(record.gold_rows))] if self.copy_name else []
        return dict(copy + own if self.copy_first else own + copy)

    def head(self, record):
        return {self.id_name: record.id} if self.id_name else {}


def tokens(rows):
    return [token for token, _ in rows]


def tags(rows):
    return [tag for _, tag in rows]


def offsets(rows):
    return text_and_spans(rows)[1]


def dicts(rows):
    text, spans = text_and_spans(rows)
    return [{"start": start, "end": end, "type": label, "text": text[start:end]} for start, end, label in spans]


def markup(rows):
    words = tokens(rows)
    for label, first, last in entities(rows):
        words[first] = f"<{label}>{words[first]}"
        words[last] += f"</{label}>"
    return " ".join(words)


def class_of(rows):
    return next((tag[2:].lower() for tag in tags(rows) if tag != "O"), "none")


def json_records(side, notation):
    for record in side.records:
        words = {"tokens": tokens(record.rows)} if notation is tags else {"text": " ".join(tokens(record.rows))}
        yield side.head(record) | (words if side.has_text else {}) | side.fields(record, notation)


def json_lines(notation):
    return lambda side: {"x.jsonl": "".join(json.dumps(record) + "\n" for record in json_records(side, notation))}


def json_array(notation):
    return lambda side: {"x.json": json.dumps(list(json_records(side, notation)), indent=1)}


def token_rows(side, record):
    return list(zip(tokens(record.rows), *side.fields(record, tags).values(), strict=True))


def columns(side):
    comment = "# sent_id = {}\n" * bool(side.id_name)
    return {"x": "".join(comment.format(one.id) + conll([token_rows(side, one)], "\t") for one in side.records)}


def token_table(side):
    header = ["sentence_id" if side.id_name else "Sentence #", "word", *side.fields(side.records[0], tags)]
    numbered = enumerate(side.records)
    rows = [(one.id if side.id_name else at, *row) for at, one in numbered for row in token_rows(side, one)]
    return {"x.csv": table([header, *rows])}


def item_table(name, **dialect):
    def files(side):
        records = list(json_records(side, class_of))
        return {name: table([records[0], *(record.values() for record in records)], **dialect)}

    return files


def inline(side):
    return {"x": "".join(markup(record.rows) + "\n" for record in side.records)}


def pubtator(side):
    lines = []
    for record in side.records:
        text, spans = text_and_spans(record.rows)
        lines += f"{record.id}|t|{text}", f"{record.id}|a|"
        lines += [*(f"{record.id}\t{start}\t{end}\t{text[start:end]}\t{label}\t-" for start, end, label in spans), ""]
    return {"x": "\n".join(lines)}


class Format(NamedTuple):
    files: object
    ids: bool | None = None  # None where it may have them or not
    may_lack_text: bool = False
    holds_copy: bool = True
    spaced: bool = True  # it has the text with its spacing, which offsets need


FORMATS = {
    "spans": {
        "columns": Format(columns, spaced=False),
        "token table": Format(token_table, spaced=False),
        "offsets": Format(json_lines(offsets), may_lack_text=True),
        "dicts": Format(json_array(dicts), may_lack_text=True),
        "tags": Format(json_lines(tags), spaced=False),
        "markup": Format(json_lines(markup)),
        "inline": Format(inline, ids=False, holds_copy=False),
        "pubtator": Format(pubtator, ids=True, holds_copy=False),
    },
    "labels": {
        "csv": Format(item_table("x.csv"), may_lack_text=True),
        "tsv": Format(item_table("x.tsv", delimiter="\t"), may_lack_text=True),
        "lines": Format(json_lines(class_of), may_lack_text=True),
        "array": Format(json_array(class_of), may_lack_text=True),
    },
}
PAIRS = [(task, gold, pred) for task, formats in FORMATS.items() for gold in formats for pred in formats]


def random_rows(rng, words):
    rows = []
    for word in words:
        label = rng.choice([None, None, *LABELS])
        goes_on = rows and rows[-1][1][2:] == label
        rows.append((word, f"{'I' if goes_on else 'B'}-{label}" if label else "O"))
    return rows


def random_corpus(rng):
    """Gold's records and the prediction's. The first of each has a span, unless fillers come before it."""
    fillers = FILLERS if rng.random() < 0.08 else 0
    gold, pred = [], []
    for at, number in enumerate(rng.sample(range(10_000, 99_999), fillers + rng.choice([1, 2, 3, 8, 30]))):
        words = [*rng.choices(WORDS, k=rng.randint(4, 8)), f"w{at}"]
        rows = [(word, "O") for word in words] if at < fillers else [("Ines", "B-PER"), *random_rows(rng, words)]
        guess = rows if at < fillers or rng.random() < 0.4 else [("Ines", "B-LOC"), *random_rows(rng, words)]
        gold.append(Record(number, rows, rows))
        pred.append(Record(number, guess, rows))
    return gold, pred


def oracle(task, pred):
    def found(rows):
        return set(entities(rows)) if task == "spans" else {class_of(rows)}

    pairs = [(found(record.gold_rows), found(record.rows)) for record in pred]
    return tuple(sum(map(len, sets)) for sets in zip(*((g & p, p - g, g - p) for g, p in pairs), strict=True))


def random_sides(rng, gold_format, pred_format):
    gold_records, pred_records = random_corpus(rng)
    gold_id, pred_id = (
        rng.choice(ID_NAMES) if one.ids or (one.ids is None and rng.random() < 0.6) else None
        for one in (gold_format, pred_format)
    )
    gold = Side(gold_records, rng.choice(GOLD_NAMES), gold_id, True, None, False)
    copy_name = gold.name if pred_format.holds_copy and rng.random() < 0.5 else None
    shows_classes = len(gold_records) > 3  # in fewer, a field of wrong classes looks like any remark
    name = rng.choice(PRED_NAMES + (UNKNOWN_NAMES * shows_classes if copy_name else ["label", "entities"]))
    has_text = not (pred_format.may_lack_text and gold_format.spaced and rng.random() < 0.5)
    pred = Side(pred_records, name, pred_id, has_text, copy_name, rng.random() < 0.5)
    if (has_text or (gold_id and pred_id)) and rng.random() < 0.4:  # else nothing could show the order
        pred.records = rng.sample(pred_records, len(pred_records))
    return gold, pred


def true_advice(message, gold, pred):
    """Of the options that a refusal names, the first that is true of the input."""
    in_order = [record.id for record in gold.records] == [record.id for record in pred.records]
    place = 2 + bool(pred.copy_name and pred.copy_first)  # in a file with no header
    true = {f"--column {own},{field}" for own in ("auto", gold.name) for field in (pred.name, place)}
    true |= {"--id text", "--format inline,auto"}
    named = re.findall(r"--[a-z-]+ [\w,]*\w", message)
    if "Name their field with --column" in message:
        return {"column": f"{gold.name},auto" if message.startswith("g/") else f"auto,{pred.name}"}
    found = [option for option in named if option in true or (in_order and option == "--id order")]
    assert found, message
    return dict([found[0].removeprefix("--").split()])


def with_advice(options, advice):
    """What was given for gold stays, when the prediction's column is named next."""
    if "column" in advice and "column" in options:
        advice = {"column": options["column"].replace("auto", advice["column"].split(",")[1])}
    return options | advice


@pytest.mark.parametrize(("task", "gold_name", "pred_name"), PAIRS)
def test_any_pair_gives_the_counts_or_advice_that_does(write, task, gold_name, pred_name, rounds=8):
    formats = FORMATS[task][gold_name], FORMATS[task][pred_name]
    for seed in range(rounds):
        sides = random_sides(random.Random(f"{gold_name} {pred_name} {seed}"), *formats)
        files = [
            write(f"{folder}/{name}", content)
            for folder, side, form in zip("gp", sides, formats, strict=True)
            for name, content in form.files(side).items()
        ]
        options = {"task": task} if task == "labels" else {}
        while True:
            try:
                result = score_files(*files, **options)
                break
            except InputError as error:
                advice = true_advice(error.for_command_line(), *sides)
                assert with_advice(options, advice) != options, error
                options = with_advice(options, advice)
        assert counts(result) == oracle(task, sides[1].records), (seed, options)
