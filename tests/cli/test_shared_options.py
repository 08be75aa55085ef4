"""Each shared option has an effect in every command and form, or is refused with the reason."""

import csv
import subprocess
import sys
from pathlib import Path

import pytest

from spaneval import score_labels

FORMS = ["", "--json", "--table markdown", "--table csv"]
OPTIONS = ["--beta 2", "--semeval", "--vocab v", "--threshold 0.65"]


@pytest.fixture(autouse=True)
def files(write):
    """Of three gold spans, Ana is seen and found, Bo has the wrong label and Cy is missed."""
    write("g", "Ana B-PER\nsaw O\n\nBo B-PER\nand O\nCy B-PER\n")
    write("p", "Ana B-PER 0.9\nsaw O 0.9\n\nBo B-LOC 0.6\nand O 0.8\nCy O 0.8\n")
    write("v", "Ana\n")


def rows_of(outcome):
    return list(csv.DictReader(outcome.out.splitlines()))


@pytest.mark.parametrize("option", OPTIONS)
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("command", ["score g p", "errors g p", "compare g p p --resamples 9", "curve g p"])
def test_no_option_is_ignored(spaneval, command, form, option):
    def without_signature(outcome):
        return [line for line in outcome.out.splitlines() if "version:" not in line]

    outcome, flag = spaneval(f"{command} {form} {option}"), option.split()[0]
    in_curve = "curve" in command and flag in ("--semeval", "--vocab")
    in_list = "errors" in command and "table" in form and flag in ("--semeval", "--beta")
    if in_curve or in_list:
        assert (outcome.status, outcome.out) == (2, "")
        assert outcome.err.startswith(f"spaneval: {flag} ")
    else:
        assert outcome.status == 0
        assert without_signature(outcome) != without_signature(spaneval(f"{command} {form}"))


def test_a_score_table_has_semeval_and_vocabulary_rows(spaneval):
    rows = {row["Label"]: row for row in rows_of(spaneval("score g p --semeval --vocab v --table csv"))}
    assert [rows[f"SemEval {mode}"]["F1"] for mode in ("strict", "exact")] == ["40.00", "80.00"]
    assert [(rows[name]["Recall"], rows[name]["Gold"]) for name in ("seen (IV)", "unseen (OOV)")] == [
        ("100.00", "1"),
        ("0.00", "2"),
    ]


def test_each_compared_system_has_its_own(spaneval):
    command = "compare g p g --semeval --vocab v"
    systems = spaneval(f"{command} --json").json["systems"]
    assert [(one["oov"]["tp"], one["semeval"]["exact"]["tp"]) for one in systems] == [(0, 2), (2, 3)]
    rows = rows_of(spaneval(f"{command} --table csv"))
    assert [(row["Recall, unseen (OOV)"], row["SemEval exact F1"]) for row in rows] == [
        ("0.00", "80.00"),
        ("100.00", "100.00"),
    ]


def test_errors_have_the_scores_and_what_was_seen(spaneval):
    assert f"F2 {100 * 5 / (4 * 3 + 2):.2f}%" in spaneval("errors g p --beta 2").out
    assert spaneval("errors g p --semeval --json").json["semeval"]["exact"]["tp"] == 2
    assert [row["Gold seen"] for row in rows_of(spaneval("errors g p --vocab v --table csv"))] == ["no", "no"]


def test_a_threshold_ends_the_curve(spaneval):
    assert [point["threshold"] for point in spaneval("curve g p --threshold 0.65 --json").json["points"]] == [0.9]
    assert "lower --threshold" in spaneval("curve g p --threshold 0.95").err
    classes = score_labels([1, 0, 1], [1, 1, 0], positive=1, scores=[0.9, 0.6, 0.2], threshold=0.6)
    assert [(point.threshold, point.tp, point.tn) for point in classes.curve().points] == [(0.9, 1, 1), (0.6, 1, 0)]


def test_a_curves_table_has_the_target(spaneval):
    table = spaneval("curve g p --precision 0.9 --table markdown").out.splitlines()
    assert table[0].endswith("| Target threshold | Target precision | Target recall |")
    assert table[-1].endswith("| 0.9 | 100.00 | 33.33 |")
    marked = [row for row in rows_of(spaneval("curve g p --precision 0.9 --table csv")) if row["Target"] == "yes"]
    assert [(row["Label"], row["Threshold"]) for row in marked] == [("PER", "0.9"), ("overall", "0.9")]


@pytest.mark.parametrize("form", ["--json", "--table latex"])
def test_a_report_prints_the_comparison_too(spaneval, form):
    assert spaneval(f"report g p g -o page.html {form}").out == spaneval(f"compare g p g {form}").out != ""
    assert "highest F1" in Path("page.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("options", ["-o x --table word", "-o - --json", "-o x --match coverage --top 1"])
def test_a_report_is_refused_before_it_is_written(spaneval, options):
    assert spaneval(f"report g p {options}")[:2] == (2, "")
    assert sorted(path.name for path in Path().iterdir()) == ["g", "p", "v"]


def test_a_piped_vocabulary_serves_every_system():
    command = [sys.executable, "-m", "spaneval", "compare", "g", "p", "g", "--vocab", "-", "--table", "csv"]
    done = subprocess.run(command, input="Ana\n", capture_output=True, text=True, check=True)
    assert [row["Recall, seen (IV)"] for row in csv.DictReader(done.stdout.splitlines())] == ["100.00", "100.00"]


def test_overall_is_the_positive_class_in_tables_and_errors():
    result = score_labels(list("aabcb"), list("abcbb"), positive="a")
    rows = {row["Label"]: row for row in csv.DictReader(result.table("csv").splitlines())}
    assert (rows["overall"]["Recall"], rows["micro average"]["Recall"]) == ("50.00", "40.00")
    assert [error.sentence for error in result.errors()] == [2]
    assert result.errors(label="c").total == 0
