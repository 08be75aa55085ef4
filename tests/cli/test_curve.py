import csv
import re
import sys
from pathlib import Path

import pytest

from spaneval import score_files
from tests.support import conll

ROWS = [
    ("Ana", "B-PER", "B-PER", "0.9"),
    ("met", "O", "B-LOC", "0.7"),
    ("Bo", "B-PER", "B-PER", "0.6000001"),
    ("in", "O", "B-PER", "0.6"),
    ("Oslo", "B-LOC", "O", "0.5"),
]


@pytest.fixture
def files(write):
    write("gold", conll([[row[:2] for row in ROWS]]))
    write("pred", conll([[(row[0], *row[2:]) for row in ROWS]]))
    return "gold pred"


def test_json_is_the_librarys(spaneval, files):
    found = spaneval(f"curve {files} --precision 0.9 --json").json
    assert found == score_files("gold", "pred").curve(precision=0.9).to_dict()
    assert found["average_precision"] == pytest.approx((1 + 2 / 3) / 3)
    assert (found["best"]["tp"], found["target"]["threshold"]) == (2, 0.9)


def test_the_printed_threshold_gives_the_printed_score(spaneval, files):
    report = spaneval(f"curve {files} --recall 0.9").out
    option = re.search(r"Best F1 at (--threshold \S+): F1 66.67%", report)[1]
    assert spaneval(f"score {files} {option} --json").json["overall"]["f1"] == pytest.approx(2 / 3)
    assert "No threshold gives recall ≥ 90%" in report
    assert "in-sample" in report
    assert report == f"{score_files('gold', 'pred').curve(recall=0.9)}\n"


def test_csv_has_every_point_and_markdown_the_best(spaneval, files):
    rows = list(csv.DictReader(spaneval(f"curve {files} --table csv").out.splitlines()))
    assert [row["Threshold"] for row in rows if row["Label"] == "overall"] == ["0.9", "0.7", "0.6000001", "0.6"]
    _, table, notes = spaneval(f"curve {files} --table markdown")
    assert "| PER | 0.6000001 | 100.00 | 100.00 | 100.00 | 2 | 2 | 2 | 100.00 |" in table
    assert "in-sample" in notes


def test_a_sheet_of_classes(spaneval, write):
    write("sheet.csv", "id,label,pred,score\n1,1,1,0.9\n2,1,0,0.4\n3,0,1,0.6\n4,0,0,0.1\n5,1,1,0.8\n")
    found = spaneval("curve sheet.csv --task labels --positive 1 --json").json
    assert found["average_precision"] == pytest.approx((1 + 1 + 3 / 4) / 3)
    assert "sheet.csv:2: no threshold" in spaneval("curve sheet.csv --task labels --positive 0").err


@pytest.mark.parametrize(("name", "start"), [("a.png", b"\x89PNG"), ("a.PDF", b"%PDF"), ("a.svg", b"<?xml")])
def test_plots(spaneval, files, name, start):
    assert "Average precision" in spaneval(f"curve {files} --plot {name}").out
    assert Path(name).read_bytes().startswith(start)


@pytest.mark.filterwarnings("error:.*Glyph")
def test_labels_in_a_plot_stay_text(spaneval, write):
    labels = [r"$\broken{$", "_hidden", "<b>&", "人名"]
    write("gold", conll([[("w", f"B-{label}") for label in labels]]))
    write("pred", conll([[("w", f"B-{label}", "0.5") for label in labels]]))
    assert spaneval("curve gold pred --plot a.svg").status == 0
    names = [text.get_text() for text in score_files("gold", "pred").curve().figure().axes[0].get_legend().get_texts()]
    assert {f"{label} (AP 100.00%)" for label in labels[:3]} <= set(names)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("gold gold --plot a.png", "confidence scores"),
        ("gold pred --plot a.jpg", ".png, .svg or .pdf"),
        ("gold pred --plot nowhere/a.png", "cannot write"),
        ("gold pred --plot a.png --precision 95", "give 0.9"),
    ],
)
def test_a_refusal_leaves_no_file(spaneval, files, arguments, cause):
    status, out, err = spaneval(f"curve {arguments}")
    assert (status, out, sorted(path.name for path in Path().iterdir())) == (2, "", ["gold", "pred"])
    assert cause in err


def test_without_matplotlib_only_the_plot_is_refused(spaneval, files, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert 'pip install ".[plot]"' in spaneval(f"curve {files} --plot a.png").err
    assert spaneval(f"curve {files}").status == 0


def test_a_real_model(spaneval, data):
    files = f"{data}/uner_pud/gold.iob2 {data}/uner_pud/bert_first.jsonl"
    found = spaneval(f"curve {files} --ignore MISC --precision 0.99 --json").json
    assert found["average_precision"] == pytest.approx(0.68201, abs=1e-5)
    assert (found["best"]["threshold"], found["best"]["tp"], found["target"]) == (
        pytest.approx(0.8276, abs=1e-5),
        856,
        None,
    )
