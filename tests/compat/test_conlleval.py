import io
import random

import conlleval
import pytest

from tests.compat.random_tags import random_sides
from tests.support import conll

BOTH = "Ana B-PER B-PER\nsaw O O\n\nLake B-LOC B-LOC\nOrta I-LOC O\n"
REPORT = """\
processed 4 tokens with 2 phrases; found: 2 phrases; correct: 1.
accuracy:  75.00%; precision:  50.00%; recall:  50.00%; FB1:  50.00
              LOC: precision:   0.00%; recall:   0.00%; FB1:   0.00  1
              PER: precision: 100.00%; recall: 100.00%; FB1: 100.00  1
"""
LATEX = r"""        & Precision &  Recall  & F$_{\beta=1} \\\hline
LOC     &    0.00\% &   0.00\% &   0.00 \\
PER     &  100.00\% & 100.00\% & 100.00 \\\hline
Overall &   50.00\% &  50.00\% &  50.00 \\\hline
"""


@pytest.fixture
def score(spaneval, write):
    return lambda content, flags="": spaneval(f"conlleval {flags} {write('both', content)}")


def test_standard_input(spaneval, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(BOTH.encode())))
    assert spaneval("conlleval") == (0, REPORT, "")


def test_latex_escapes_labels(score):
    rows = score("a B-WORK_OF_ART O\nb O B-\\input{x}\n", "-l").out.splitlines()
    assert [row.split()[0] for row in rows[1:3]] == [r"WORK\_OF\_ART", r"\textbackslash{}input\{x\}"]


def test_latex(score):
    assert score(BOTH, "-l").out == LATEX


@pytest.mark.parametrize("letters", ["BI", "IE", "BIES"])
def test_reports_are_those_of_the_python_port(letters, score, block_size):
    rng = random.Random(letters)
    for _ in range(25):
        block_size(rng.choice([16, 1000]))
        rows = [
            [(rng.choice(["a", "#", "-DOCSTART-", "-X-", "-X-Y"]), "NN", *tags) for tags in zip(*sides, strict=True)]
            for sides in zip(*random_sides(rng, letters, labels=["PER", "per", "a-b"]), strict=True)
        ]
        text = conll([[("a", "NN", "O", "O")], *rows])
        expected = conlleval.evaluate(text.splitlines())
        for row in (expected["overall"]["chunks"], *expected["slots"]["chunks"].values()):
            row["evals"]["prec"] *= bool(row["stats"]["pred"])  # the port has 1 for nothing found, the script 0
        assert score(text).out == conlleval.report(expected)


@pytest.mark.parametrize(
    ("content", "flags"),
    [
        (BOTH.replace("\n", "\r\n"), ""),
        ("\ufeff\n" + BOTH.rstrip(), ""),
        (BOTH.replace(" ", "\t"), ""),
        (BOTH.replace(" ", "   ").replace("\n", " \n"), ""),
        (BOTH.replace("\n\n", "\n-X- B-PER B-LOC\n"), ""),
        (BOTH.replace("\n\n", "\n-X-\n"), ""),
        (BOTH.replace("saw", ""), ""),
        (BOTH.replace("Ana", ""), ""),
        (BOTH.replace("Ana", "Iñigo").encode("latin-1"), ""),
        (BOTH.encode("utf-16"), "--encoding utf-16"),
        (BOTH.replace(" O", " NONE"), "-o NONE"),
        (BOTH.replace(" ", "\t").replace("Ana", "Ana Maria"), r"-d '\t'"),
        (BOTH.replace(" ", "\t").replace("\n", "\t\r\n"), "-d '\t'"),
        (BOTH.replace(" ", ",").replace("Ana", "A\tna"), "-d ,"),
        (BOTH.replace(" ", "|"), r"-d '\|'"),
        (BOTH.replace(" ", " ; "), r"-d '\s*;\s*'"),
    ],
)
def test_other_forms_of_the_same_file(score, content, flags):
    assert score(content, flags) == (0, REPORT, "")


def test_raw_tags_make_a_chunk_of_each_token(score):
    assert score("a NN NN\nb NN -LRB-\nc X O\n", "-r -o X").out.splitlines() == [
        "processed 3 tokens with 2 phrases; found: 2 phrases; correct: 1.",
        "accuracy:  66.67%; precision:  50.00%; recall:  50.00%; FB1:  50.00",
        "            -LRB-: precision:   0.00%; recall:   0.00%; FB1:   0.00  1",
        "               NN: precision: 100.00%; recall:  50.00%; FB1:  66.67  1",
    ]


def test_labels_are_padded_by_their_bytes_and_may_be_absent(score):
    lines = score("a B B\nb B-文章 B-文章\n").out.splitlines()
    assert [line.partition(":")[0] for line in lines[2:]] == [" " * 17, " " * 11 + "文章"]


def test_empty_input(score):
    assert score("").out == "processed 0 tokens with 0 phrases; found: 0 phrases; correct: 0.\n"
    assert "no tokens" in score("\n").err


def test_notes_go_to_standard_error(score):
    outcome = score("a B-X B-X\nb O O\nc B-X B-X\nd O O\ne B-X I-X\n")
    assert outcome.out.startswith("processed 5 tokens with 3 phrases; found: 3 phrases; correct: 3.\n")
    assert "both:5 has 'I-X'" in outcome.err


@pytest.mark.parametrize(
    ("content", "flags", "words"),
    [
        ("a B-NP B-X B-X\nb B-NP B-X\n", "", "both:2: 'b B-NP B-X' has 3 fields, but the first row has 4"),
        ("a B-NP B-X B-X\nb B-NP  B-X\n", "", "both:2: 'b B-NP  B-X' has 3 fields"),
        ("a,O,O\n", "", "both:1: 'a,O,O' has 1 field, but a row needs two tags"),
        ("a O O\n", "-d ,", "has 1 field"),
        ("a O O\n\nb O NN\n", "", "both:3: 'NN' is not a tag"),
        ("a,,NN\n", "-r -d ,", "'' is not a tag"),
        ("a B-é B-é\n".encode("latin-1"), "", "--encoding"),
        (BOTH, "-d '(a'", "regular expression"),
        (BOTH, "-d ' *'", "empty string"),
    ],
)
def test_refusals(score, content, flags, words):
    outcome = score(content, flags)
    assert (outcome.status, outcome.out) == (2, "")
    assert words in outcome.err
