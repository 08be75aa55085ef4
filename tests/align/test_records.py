"""Random corpora in every format, against counts from sets of tuples."""

import json
import random

import pytest

from spaneval import score_files, score_spans
from tests.read.records.common import COLUMNS, GOLD, TEXT, json_lines, notes
from tests.support import conll, counts

WORDS = ["an", "be", "çà", "我们", "🚲", "x1", "Ana", "of"]


def corpus(rng, size, nested=True):
    """For each document: its words, and each side's spans by word."""

    def spans(length):
        if nested:
            starts = (rng.randrange(length) for _ in range(rng.randrange(4)))
            return {(start, rng.randint(start + 1, length), rng.choice("AB")) for start in starts}
        return {(at, min(at + rng.randint(1, 2), length), rng.choice("AB")) for at in range(0, length, 3)}

    documents = []
    for number in range(size):
        words = [*rng.choices(WORDS, k=rng.randint(0, 8)), f"n{number}"]
        gold = spans(len(words))
        documents.append((words, gold, gold if rng.random() < 0.4 else spans(len(words))))
    return documents


def expected(documents):
    return tuple(
        sum(len(part(gold, pred)) for _, gold, pred in documents)
        for part in (set.intersection, lambda gold, pred: pred - gold, set.difference)
    )


def by_character(words, spans, size=len):
    return [
        (size(" ".join([*words[:start], ""])), size(" ".join(words[:end])), label)
        for start, end, label in sorted(spans)
    ]


def records(documents, side, text=True, ids=False, size=len):
    return [
        {"entities": by_character(words, sides[side], size)}
        | ({"text": " ".join(words)} if text else {})
        | ({"id": words[-1]} if ids else {})
        for words, *sides in documents
    ]


def tags(words, spans):
    found = ["O"] * len(words)
    for start, end, label in spans:
        found[start:end] = [f"B-{label}"] + [f"I-{label}"] * (end - start - 1)
    return found


def save(write, form, documents, side):
    name, rows = f"{form}{side}", [(words, sides[side]) for words, *sides in documents]
    mentions = [
        [(start, end, label, " ".join(words)[start:end]) for start, end, label in by_character(words, spans)]
        for words, spans in rows
    ]
    if form == "brat":
        for number, ((words, _), own) in enumerate(zip(rows, mentions, strict=True)):
            write(f"{name}/{number:04}.txt", " ".join(words))
            write(f"{name}/{number:04}.ann", "".join("T1\t{2} {0} {1}\t{3}\n".format(*span) for span in own))
        return name
    lines = {
        "json": lambda: [json.dumps(records(documents, side), indent=1)],
        "tags": lambda: [json_lines({"tokens": words, "tags": tags(words, spans)}) for words, spans in rows],
        "by-token": lambda: [json_lines({"tokens": words, "spans": list(spans)}) for words, spans in rows],
        "conll": lambda: [conll([zip(words, tags(words, spans), strict=True)]) for words, spans in rows],
        "pubtator": lambda: [
            f"{number:04}|t|{' '.join(words)}\n{number:04}|a|\n"
            + "".join("{4:04}\t{0}\t{1}\t{3}\t{2}\t-\n".format(*span, number) for span in own)
            for number, ((words, _), own) in enumerate(zip(rows, mentions, strict=True))
        ],
        "inline": lambda: [inline(words, spans) for words, spans in rows],
    }[form]()
    return write(name, "".join(lines))


def inline(words, spans):
    marked = list(words)
    for start, end, label in spans:
        marked[start] = f"<{label}>{marked[start]}"
        marked[end - 1] += f"</{label}>"
    return " ".join(marked) + "\n"


@pytest.mark.parametrize("size", [200, 1 << 16])
def test_every_format_against_every_other(write, block_size, size):
    block_size(size)
    documents = corpus(random.Random(size), 30, nested=False)
    forms = ["json", "tags", "by-token", "conll", "pubtator", "inline", "brat"]
    golds, preds = ([save(write, form, documents, side) for form in forms] for side in (0, 1))
    for gold in golds:
        for pred in preds:
            result = score_files(gold, pred)
            assert (counts(result), notes(result)) == (expected(documents), {}), (gold, pred)


@pytest.mark.parametrize("seed", range(24))
def test_shuffled_missing_and_rejected_records(files, block_size, monkeypatch, seed):
    monkeypatch.setattr("spaneval.read.stream.SAMPLE_BYTES", 64)
    rng = random.Random(seed)
    block_size(rng.choice([100, 600, 1 << 16]))
    documents = corpus(rng, 60)
    gold = records(documents, 0, text=seed % 4 < 2, ids=True)
    pred = records(documents, 1, text=seed % 2, ids=True)
    fates = rng.choices(["both", "gold", "pred", "rejected", "rejected alone"], [8, 1, 1, 1, 1], k=60)
    gold = [own | {"answer": "reject"} if "rej" in fate else own for own, fate in zip(gold, fates, strict=True)]
    gold = [own for own, fate in zip(gold, fates, strict=True) if fate != "pred"]
    pred = [own for own, fate in zip(pred, fates, strict=True) if fate in ("both", "pred", "rejected")]
    if seed % 3:
        rng.shuffle(pred)
    scored = [
        (words, set() if fate == "pred" else in_gold, set() if fate == "gold" else in_pred)
        for (words, in_gold, in_pred), fate in zip(documents, fates, strict=True)
        if "rej" not in fate
    ]
    result = files.score(tuple(gold), tuple(pred), allow_missing=True)
    assert counts(result) == expected(scored)
    assert notes(result) == {"missing": fates.count("gold") + fates.count("pred"), "rejected": 60 - len(scored)}
    assert "--allow-missing" in files.refusal(tuple(gold), tuple(pred))


@pytest.mark.parametrize("size", [100, 1 << 16])
@pytest.mark.parametrize("form", ["json", "tags", "conll", "inline"])
def test_rejected_records_with_no_ids(write, block_size, monkeypatch, size, form):
    monkeypatch.setattr("spaneval.read.stream.SAMPLE_BYTES", 64)
    block_size(size)
    rng = random.Random(size)
    documents = corpus(rng, 60, nested=False)
    answers = rng.choices(["accept", "reject", "ignore"], [4, 1, 1], k=60)
    gold = [own | {"answer": answer} for own, answer in zip(records(documents, 0), answers, strict=True)]
    accepted = [own for own, answer in zip(documents, answers, strict=True) if answer == "accept"]
    for predicted in (documents, accepted):
        result = score_files(write("gold", json_lines(*gold)), save(write, form, predicted, 1))
        assert (counts(result), notes(result)) == (expected(accepted), {"rejected": 60 - len(accepted)})


@pytest.mark.parametrize("size", [100, 1 << 16])
def test_record_breaks_may_differ(files, block_size, size):
    block_size(size)
    documents = corpus(random.Random(2), 60)
    joined = [
        (words + more, set(), pred | {(start + len(words), end + len(words), label) for start, end, label in later})
        for (words, _, pred), (more, _, later) in zip(documents[20::2], documents[21::2], strict=True)
    ]
    assert files.counts(tuple(records(documents, 0)), tuple(records(documents[:20] + joined, 1))) == expected(documents)


@pytest.mark.parametrize(("unit", "codec", "width"), [("utf16", "utf-16-le", 2), ("bytes", "utf-8", 1)])
def test_offsets_in_other_units(files, unit, codec, width):
    documents = corpus(random.Random(3), 40)
    pred = records(documents, 1, text=False, size=lambda text: len(text.encode(codec)) // width)
    assert files.counts(tuple(records(documents, 0)), tuple(pred), offsets=("chars", unit)) == expected(documents)


@pytest.mark.parametrize("size", [16, 1 << 16])
def test_from_memory(block_size, size):
    block_size(size)
    documents = corpus(random.Random(4), 50)
    gold, pred = ([by_character(words, sides[side]) for words, *sides in documents] for side in (0, 1))
    texts = [" ".join(words) for words, *_ in documents]
    assert counts(score_spans(gold, pred)) == counts(score_spans(gold, pred, texts)) == expected(documents)
    assert counts(score_spans(records(documents, 0, ids=True), records(documents, 1, ids=True)[::-1])) == expected(
        documents
    )


def test_strings_follow_the_sentences_of_a_column_file(files, block_size, monkeypatch):
    monkeypatch.setattr("spaneval.read.stream.SAMPLE_BYTES", 64)
    block_size(24)
    found, lost = {"entities": [["New York", "LOC"]]}, {"entities": [["Oslo", "LOC"]]}
    gold = "\n".join([COLUMNS] * 20)
    assert files.counts(gold, (found, lost) * 10) == (10, 10, 30)
    assert "g:109: p ends before" in files.refusal(gold, (found, lost) * 9)
    assert "p:21: g ends before" in files.refusal(gold, (found,) * 21)
    assert files.counts(gold, (found,) * 18, allow_missing=True) == (18, 0, 22)
    assert files.counts(gold, (found,) * 21, allow_missing=True) == (20, 1, 20)


def test_ids(files):
    first, second = GOLD | {"id": 1}, {"id": 2, "text": "to Turku", "entities": [[2, 8, "LOC"]]}
    assert files.counts((first, second), ({"id": "2", "spans": [[3, 8, "LOC"]]}, {"id": 1.0, "spans": []})) == (1, 0, 2)
    assert "g:2: p has no record left with the id '2'" in files.refusal((first, second), first)
    assert "p:2: g has no record left with the id '1'" in files.refusal(first, (first, first))
    assert "p:2: this record has no id" in files.refusal((first, second), (first, GOLD))


def test_records_with_no_text_pair_by_order(files):
    far = {"entities": [[0, 10**12, "X"]]}
    assert files.counts((far, {"entities": []}), (far, far)) == (1, 1, 0)
    assert "g:2: p ends before this record" in files.refusal((GOLD, GOLD), {"entities": []})
    assert "no text to find it in" in files.refusal(far, {"entities": [["Ana", "PER"]]})
    assert "different units" in files.refusal(far, far, offsets="chars,utf16")


@pytest.mark.parametrize(
    ("text", "start", "end", "cause"),
    [
        ("so\r\nto Oslo now", 6, 10, "CRLF"),
        ("so\nto Oslo now", 7, 11, "CRLF"),
        ("so to Oslo now", 6, 9, "all count in one way"),
        ("so to Oslo now", 7, 11, "from 1"),
        ("so to Rome now", 6, 10, "belong to this text"),
    ],
)
def test_a_stated_string_must_be_the_text(files, text, start, end, cause):
    record = {"text": text, "entities": [{"start": start, "end": end, "label": "LOC", "text": "Oslo"}]}
    message = files.refusal((GOLD, record), (GOLD, record))
    assert message.startswith("g:2: ")
    assert cause in message


def test_an_offset_inside_a_character(files):
    assert "cuts a character" in files.refusal(*[{"text": "🚲 a", "spans": [[1, 4, "X"]]}] * 2, offsets="utf16")


def test_empty_texts_and_a_side_that_is_all_rejected(files):
    empty = {"text": "", "entities": []}
    assert files.counts((empty, GOLD, empty), (empty, GOLD, empty)) == files.counts((empty, GOLD), COLUMNS) == (2, 0, 0)
    rejected = {"text": TEXT, "spans": [], "answer": "reject"}
    assert files.counts(rejected, GOLD) == files.counts(rejected, COLUMNS) == (0, 0, 0)
    tagged = {"tokens": ["Ana"], "tags": ["B-PER"]}
    assert files.counts(tagged | {"answer": "reject"}, tagged) == (0, 0, 0)
    assert files.counts(*[{"tokens": [], "tags": []}] * 2) == (0, 0, 0)
