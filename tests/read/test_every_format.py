"""One random corpus in every format gives the same counts; a damaged file gives a result or an InputError."""

import csv
import gzip
import io
import json
import random
from contextlib import suppress
from html import escape
from itertools import accumulate

import openpyxl
import pytest
from seqeval.metrics.sequence_labeling import get_entities

from spaneval import InputError, score_files
from tests.support import conll, counts

WORDS = ["the", "river", "Zoë", "北京", ",", ";", '"', "#", "#oban", "O", "B-52", "NA", "7", "it's", "😀", "-", "a,b"]
LABELS = ["PER", "LOC", "WORK_OF_ART"]


def random_sides(seed, size=25):
    """Gold and a prediction, as sentences of (token, tag)."""
    rng = random.Random(seed)
    tags = ["O"] * 6 + [f"{prefix}-{label}" for prefix in "BI" for label in LABELS]
    gold = [[(rng.choice(WORDS), rng.choice(tags)) for _ in range(rng.randint(2, 9))] for _ in range(size)]
    return gold, [[(word, tag if rng.random() < 0.8 else rng.choice(tags)) for word, tag in rows] for rows in gold]


def entities(rows):
    return get_entities([tag for _, tag in rows])


def expected(*sides):
    gold, pred = ({(at, *span) for at, rows in enumerate(side) for span in entities(rows)} for side in sides)
    return len(gold & pred), len(pred - gold), len(gold - pred)


def text_and_spans(rows):
    starts = [0, *accumulate(len(word) + 1 for word, _ in rows)]
    spans = [(starts[first], starts[last + 1] - 1, label) for label, first, last in entities(rows)]
    return " ".join(word for word, _ in rows), spans


def reshaped(side, row, delimiter=" "):
    return conll([[row(at, *cells) for at, cells in enumerate(rows, 1)] for rows in side], delimiter)


def commented(side):
    sentences = (reshaped([rows], lambda at, word, tag: (str(at), word, tag, "-"), "\t") for rows in side)
    return "".join(f"# sent_id = {at}\n# text = O\n{sentence}" for at, sentence in enumerate(sentences))


def sheet(side, every_row=True):
    rows = [
        (at if every_row or not row else "", *cells) for at, rows in enumerate(side) for row, cells in enumerate(rows)
    ]
    return [("Sentence #", "Word", "Tag"), *rows]


def table(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(side):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in sheet(side):
        book.active.append(row)
    book.save(content)
    return content.getvalue()


def json_tags(side):
    records = ({"tokens": [word for word, _ in rows], "tags": [tag for _, tag in rows]} for rows in side)
    return "".join(json.dumps(record) + "\n" for record in records)


def json_spans(side):
    records = [{"text": text, "entities": spans} for text, spans in map(text_and_spans, side)]
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def pubtator(side):
    lines = []
    for at, (text, spans) in enumerate(map(text_and_spans, side), 1):
        lines += f"{at}|t|{text}", f"{at}|a|"
        lines += [*(f"{at}\t{start}\t{end}\t{text[start:end]}\t{label}\t-" for start, end, label in spans), ""]
    return "\n".join(lines)


def inline(side):
    lines = []
    for rows in side:
        words = [escape(word, quote=False) for word, _ in rows]
        for label, first, last in entities(rows):
            words[first] = f"<{label}>{words[first]}"
            words[last] += f"</{label}>"
        lines.append(" ".join(words) + "\n")
    return "".join(lines)


def brat(side):
    """The annotations, and their text."""
    whole, lines = "", []
    for text, spans in map(text_and_spans, side):
        for start, end, label in spans:
            lines.append(f"T{len(lines) + 1}\t{label} {len(whole) + start} {len(whole) + end}\t{text[start:end]}\n")
        whole += text + "\n"
    return "".join(lines), whole


WRITERS = {
    "spaces": conll,
    "tabs.tsv": lambda side: conll(side, "\t"),
    "windows": lambda side: "\ufeff" + conll(side, "\t").replace("\n", "\r\n"),
    "old-mac": lambda side: conll(side).replace("\n", "\r"),
    "aligned": lambda side: reshaped(side, lambda at, word, tag: (word.ljust(9), tag.ljust(14))),
    "tag-first": lambda side: reshaped(side, lambda at, word, tag: (tag, word), "\t"),
    "tags-alone": lambda side: reshaped(side, lambda at, word, tag: (tag,)),
    "2003": lambda side: "-DOCSTART- -X- -X- O\n\n" + reshaped(side, lambda at, word, tag: (word, "NN", "B-NP", tag)),
    "commented": commented,
    "titled": lambda side: "Test set, version 2\n\ntoken\ttag\n" + conll(side, "\t"),
    "zipped.gz": lambda side: gzip.compress(conll(side).encode()),
    "commas.csv": lambda side: table(sheet(side)),
    "semicolons.csv": lambda side: table(sheet(side, every_row=False), delimiter=";"),
    "quoted.csv": lambda side: table(sheet(side), quoting=csv.QUOTE_ALL),
    "quoted.tsv": lambda side: table(sheet(side, every_row=False), delimiter="\t"),
    "headless.csv": lambda side: table(sheet(side)[1:]),
    "book.xlsx": workbook,
    "tags.jsonl": json_tags,
    "spans.jsonl": json_spans,
    "abstracts": pubtator,
    "inline": inline,
    "standoff.ann": lambda side: brat(side)[0],
}
OTHER_TASKS = {
    "segmented": lambda side: "".join(" ".join(word for word, _ in rows) + "\n" for rows in side),
    "tagged": lambda side: "".join(" ".join(map("/".join, rows)) + "\n" for rows in side),
    "treebank.conllu": lambda side: reshaped(side, lambda at, word, tag: (str(at), word, "_", "X", *"______"), "\t"),
}


def saved(write, folder, name, side):
    if name.endswith(".ann"):
        write(f"{folder}/standoff.txt", brat(side)[1])
    return write(f"{folder}/{name}", (WRITERS | OTHER_TASKS)[name](side))


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(("seed", "size"), [(0, 3), (1, 200), (2, 1 << 19)])
def test_each_format_gives_the_same_counts(write, block_size, name, seed, size):
    block_size(size)
    gold, pred = random_sides(seed, 5 if size < 10 else 20)
    gold_file, pred_file = saved(write, "gold", name, gold), saved(write, "pred", name, pred)
    assert counts(score_files(gold_file, pred_file)) == expected(gold, pred)
    assert counts(score_files(write("plain", conll(gold)), pred_file)) == expected(gold, pred)


def damaged(content, rng):
    pieces = [
        b"\n",
        b"\r",
        b"\t",
        b" ",
        b'"',
        b",",
        b"#",
        b"\0",
        b"\xff",
        b"O",
        b"-1",
        b"9" * 20,
        b"{",
        b"]",
        b"<",
        b"",
    ]
    for _ in range(rng.randint(1, 3)):
        start = rng.randrange(len(content) + 1)
        end = rng.choice([start, start + 1, start + rng.randrange(30), len(content)])
        moved = content[rng.randrange(len(content) + 1) :][: rng.randrange(40)]
        content = content[:start] + rng.choice([*pieces, moved, moved]) + content[end:]
    return content


@pytest.mark.parametrize("name", WRITERS | OTHER_TASKS)
def test_a_damaged_file_gives_a_result_or_a_refusal(write, tmp_path, spaneval, name, rounds=20):
    rng = random.Random(name)
    side = random_sides(0, 3)[0]
    whole, broken = saved(write, "whole", name, side), saved(write, "broken", name, side)
    for _ in range(rounds):
        write(broken, damaged((tmp_path / whole).read_bytes(), rng))
        files = rng.choice([(whole, broken), (broken, whole), (broken, broken), (broken,)])
        with suppress(InputError):
            result = score_files(*files, **rng.choice([{}, {}, {"task": "labels"}, {"scheme": "io"}]))
            assert min(counts(result)) >= 0
        assert spaneval(f"check {broken}").status in (0, 1, 2)
