import csv
import subprocess
import sys

import pytest


@pytest.fixture
def files(write):
    write("g", "a B-X\n\n" * 100)
    write("half", "a B-X\n\n" * 50 + "a O\n\n" * 50)
    write("ill", "a B-X\n\n" * 79 + "a I-X\n\n" + "a O\n\n" * 20)


def test_the_report_has_the_verdict_and_each_systems_notes(files, spaneval):
    out = spaneval("compare g ill half").out
    assert "half is significantly worse than ill (F1 -22.22 points, p = 0.0001)." in out
    assert "Note  ill: [ill-formed]" in out


def test_the_report_leaves_out_shared_folders_and_json_does_not(files, spaneval, write):
    runs = " ".join(write(f"runs/{name}/pred", "a B-X\n\n" * 100) for name in ("one", "two"))
    assert "\ntwo/pred is not significantly different from one/pred" in spaneval(f"compare g {runs}").out
    assert spaneval(f"compare g {runs} --json").json["pairs"][0]["a"] == "runs/one/pred"


def test_json(files, spaneval):
    found = spaneval("compare g half ill --json --seed 3 --resamples 1999").json
    assert [(one["name"], one["overall"]["tp"], len(one["notes"])) for one in found["systems"]] == [
        ("half", 50, 0),
        ("ill", 80, 1),
    ]
    assert (found["pairs"][0]["p"], found["unit"], found["units"]) == (1 / 2000, "sentence", 100)
    assert "resamples:1999|seed:3|unit:sentence" in found["signature"]


def test_a_table_has_a_row_a_system_and_the_notes_go_beside_it(files, spaneval):
    done = spaneval("compare g half ill --table csv")
    rows = list(csv.DictReader(done.out.splitlines()))
    assert [(row["F1"], row["Difference"], row["p"]) for row in rows] == [
        ("66.67", "", ""),
        ("88.89", "22.22", "0.0001"),
    ]
    assert "ill-formed" in done.err


def test_score_adds_the_interval_to_every_form(files, spaneval):
    """The 2.5% and 97.5% points of B(100, 0.5) are 40 and 60."""
    plain, found = (spaneval(f"score g half --json {more}").json for more in ("", "--ci --resamples 50000"))
    assert found.pop("ci") == pytest.approx([80 / 140, 120 / 160])
    assert "resamples:50000|seed:0|unit:sentence" in found["signature"]
    assert found | {"signature": ""} == plain | {"signature": ""}
    report = spaneval("score g half --ci --resamples 50000").out
    assert "57.14% to 75.00%" in report
    assert (report.count("Signature"), report.count("seed:0")) == (1, 1)
    assert spaneval("score g half --ci --resamples 50000 --table csv").out.endswith(",57.14,75.00\n")


def test_the_interval_of_a_positive_class_is_in_its_row(write, spaneval):
    write("both", "a yes yes\nb no maybe\n" * 30)
    rows = csv.reader(spaneval("score both --task labels --positive yes --ci --table csv").out.splitlines())
    assert [(row[0], *row[-2:]) for row in rows if row[-1]][1:] == [("overall", "100.00", "100.00")]


@pytest.mark.parametrize("option", ["--seed", "--resamples"])
def test_score_refuses_resampling_options_without_ci(files, spaneval, option):
    done = spaneval(f"score g half {option} 5")
    assert done.status == 2
    assert f"{option} is for the interval; add --ci" in done.err


def test_fail_under_holds_with_ci(files, spaneval):
    assert spaneval("score g half --ci --fail-under 0.7").status == 1


def test_score_loads_no_statistics_unasked(files):
    script = "import sys; from spaneval.cli import app; app.run(['score', 'g', 'half']); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "spaneval.cli.score" in loaded
    assert "spaneval.explain.resampling" not in loaded


def test_wnut_second_place_is_not_significantly_behind_and_the_last_is(data, spaneval):
    names = " ".join(f"{data}/wnut17/{name}.conll" for name in ("gold", "uh_ritual", "spinningbytes", "drexel_cci"))
    found = spaneval(f"compare {names} --json").json
    assert found["systems"][0]["ci"] == pytest.approx([0.3845, 0.4525], abs=0.0035)
    second, last = found["pairs"]
    assert (second["delta"], second["p"]) == (pytest.approx(-0.01085, abs=1e-5), pytest.approx(0.5, abs=0.03))
    assert last["p_adjusted"] < 0.001
