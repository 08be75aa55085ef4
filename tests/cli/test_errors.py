import csv
import io

import pytest

from tests.support import conll


@pytest.fixture
def lake(write):
    write("g", "Ana B-PER\nsaw O\nLake B-LOC\nOrta I-LOC\n")
    write("p", "Ana B-PER\nsaw O\nLake B-LOC\nOrta O\n")


def test_an_error_has_its_place(spaneval, lake):
    found = spaneval("errors g p --json").json
    assert found["errors"] == [
        {
            "kind": "boundary",
            "gold": [{"text": "Lake Orta", "label": "LOC", "file": "g", "line": 3, "start": 2, "end": 4}],
            "pred": [{"text": "Lake", "label": "LOC", "file": "p", "line": 3, "start": 2, "end": 3}],
            "context": "Ana saw Lake Orta",
            "sentence": 1,
            "id": None,
        }
    ]
    assert found["confusion"] == {"LOC": {"(boundary)": 1}, "PER": {"PER": 1}, "(boundary)": {"LOC": 1}}
    assert [(row["min"], row["recall"]) for row in found["lengths"]] == [(1, 1), (2, 0)]


def test_the_terminal_marks_both_sides(spaneval, lake):
    assert (
        "boundary  g:3  p:3\n  gold  Ana saw [Lake Orta]LOC\n  pred  Ana saw [Lake]LOC Orta\n"
        in spaneval("errors g p").out
    )


def test_the_terminal_says_when_it_lists_only_some(spaneval, write):
    write("both", conll([[(f"w{number}", "B-X", "O")] for number in range(30)]))
    assert "the first 20 of 30 errors" in spaneval("errors both").out
    assert "the first" not in spaneval("errors both --top 30").out
    assert len(spaneval("errors both --json").json["errors"]) == 30
    assert len(spaneval("errors both --table csv").out.splitlines()) == 31
    assert len(spaneval("errors both --table csv --top 3").out.splitlines()) == 4


def test_many_labels_give_the_largest_confusions(spaneval, write):
    rows = [("w", f"B-L{number}", f"B-L{number + 1}") for number in range(40)] + [("w", "B-L7", "B-L8")]
    table = spaneval(f"errors {write('both', conll([rows]))}").out.partition("Most confused")[2]
    assert table.splitlines()[2].split() == ["L7", "L8", "2"]


@pytest.mark.parametrize("size", [1, 16, 100_000])
def test_spacing_depends_on_the_sentence_alone(spaneval, write, monkeypatch, size):
    monkeypatch.setattr("spaneval.read.stream.CHUNK_CHARACTERS", size)
    sentences = ["Oslo Lake", "2 0 0 4 年", "a b c", "New York 很 大"]
    write("both", conll([[(token, "B-X", "O") for token in sentence.split()] for sentence in sentences]))
    contexts = {error["context"] for error in spaneval("errors both --json").json["errors"]}
    assert contexts == {"Oslo Lake", "2004年", "a b c", "New York很大"}


def test_users_text_stays_text(spaneval, write):
    write("both", "=1+1 B-X O\n\x1b[31m O O\na|b&c O B-X\n")
    assert "\x1b" not in spaneval("errors both").out
    first = next(csv.DictReader(io.StringIO(spaneval("errors both --table csv").out)))
    assert (first["Gold"], first["Gold place"], first["Context"]) == ("'=1+1", "both:1", "[=1+1] \\x1b[31m a|b&c")
    assert r"a\|b\&c" in spaneval("errors both --table markdown").out
    assert r"a\textbar{}b\&c" in spaneval("errors both --table latex").out


@pytest.mark.parametrize(
    ("options", "named"),
    [("--match coverage", "coverage"), ("--kind wrong", "boundary"), ("--label ORG", "'LOC'"), ("--top -1", "--top")],
)
def test_refusals(spaneval, lake, options, named):
    outcome = spaneval(f"errors g p {options}")
    assert outcome.status == 2
    assert named in outcome.err


def test_kinds_in_real_output(spaneval, data):
    def kinds(arguments):
        return {kind: count for kind, count in spaneval(f"errors {arguments} --json").json["kinds"].items() if count}

    entities = {"missed": 59, "spurious": 80, "label": 74, "boundary": 40, "both": 6, "split": 17, "merge": 1}
    assert kinds(f"{data}/uner_pud/gold.iob2 {data}/uner_pud/bert_first.jsonl --ignore MISC") == entities
    words = {"merge": 1238, "split": 161, "tangled": 74}
    assert kinds(f"{data}/ud_chinese/gold.txt {data}/ud_chinese/jieba.txt") == words
