"""`spaneval report` as a command. tests/render/test_page.py opens the page in browsers."""

import json
import re
from pathlib import Path

import pytest

from tests.support import conll


@pytest.fixture
def files(write):
    for name, tag in (("gold", "B-PER"), ("runs/old", "O")):
        write(name, conll([[(f"name{number}", tag), ("left", "O")] for number in range(34)]))


def test_a_cut_list_says_so(spaneval, files):
    assert spaneval("report gold runs/old -o page.html --top 5").status == 0
    html = Path("page.html").read_text(encoding="utf-8")
    assert "the first 5 of 34 errors" in html
    assert len(json.loads(re.search(r'id="data">(.*?)</script>', html)[1])["systems"][0]["errors"]) == 5


@pytest.mark.parametrize(
    ("arguments", "sections"),
    [
        ("ner/gold.conll ner/pred.jsonl", {"Labels", "Match modes", "Confusion", "Precision against recall"}),
        ("ner/gold.conll ner/baseline.conll ner/pred.conll --semeval", {"Changes since the baseline", "SemEval 2013"}),
        ("ner/gold.conll ner/pred.conll --task labels", {"Labels", "Confusion"}),
        ("ner/gold.conll ner/gold.conll", {"Labels"}),
        ("zh/gold.txt zh/pred.txt --vocab zh/vocab.txt", {"Kinds of error", "Recall by length and vocabulary"}),
    ],
)
def test_sections(spaneval, tmp_path, monkeypatch, arguments, sections):
    monkeypatch.chdir(Path(__file__).parents[2] / "fixtures")
    assert spaneval(f"report {arguments} -o {tmp_path}/page.html --resamples 100").status == 0
    html = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert sections <= set(re.findall("<h2>(.*?)</h2>", html))
    assert ("<h2>Precision against recall" in html) == ("jsonl" in arguments)
    assert "resamples:100|seed:0" in html
    assert "few-resamples" in html


def test_one_file_may_hold_both_sides_and_no_spans(spaneval, write):
    assert spaneval(f"report {write('both', 'a O O' + chr(10) + 'b O O')} -o page.html").status == 0
    assert "0 of 0 predicted" in Path("page.html").read_text(encoding="utf-8")


def test_a_refusal_leaves_every_file_as_it_was(spaneval, files, write):
    before = Path("gold").read_bytes()
    assert "one of the inputs" in spaneval("report gold runs/old -o gold").err
    assert Path("gold").read_bytes() == before
    assert spaneval(f"report gold absent -o {write('page.html', 'earlier')}").status == 2
    assert Path("page.html").read_text() == "earlier"


def test_the_header_states_every_setting(spaneval, files):
    assert spaneval("report gold runs/old -o page.html --unlabeled --map PER=X --ignore A --ignore B").status == 0
    header = re.search("<header>(.*)</header>", Path("page.html").read_text(encoding="utf-8"), re.DOTALL)[1]
    assert "spans, strict match, labels ignored" in header
    assert re.findall('"flag">(.*?)<', header) == ["--ignore A", "--ignore B", "--map PER=X", "--unlabeled"]
