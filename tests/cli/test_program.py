"""The command as a process: exit status, streams, terminals and output files."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from spaneval import __version__, score_files
from spaneval.cli.app import COMMANDS
from spaneval.cli.saving import saving
from tests.support import refusal

BOTH = "Ana NNP B-PER B-PER\nsaw VBD O O\nLake NNP B-LOC B-LOC\nOrta NNP I-LOC O\n"
PROGRAM = [sys.executable, "-m", "spaneval"]


def test_standard_input_with_both_columns():
    done = subprocess.run([*PROGRAM, "score", "-", "--json"], input=BOTH, capture_output=True, text=True, check=True)
    overall = json.loads(done.stdout)["overall"]
    assert (overall["tp"], overall["fp"], overall["fn"], done.stderr) == (1, 1, 1, "")


def test_the_command_and_the_library_agree(write, spaneval):
    write("both", BOTH)
    result = score_files("both", label_map={"LOC": "X"}, beta=2)
    assert spaneval("score both --map LOC=X --beta 2 --json").json == result.to_dict()
    assert spaneval("score both --map LOC=X --beta 2").out == f"{result}\n"
    assert spaneval("score both --map LOC=X --beta 2 --table latex").out == result.table("latex") + "\n"


@pytest.mark.parametrize(("floor", "status"), [("0.5", 0), ("0.51", 1), ("50", 2), ("nan", 2)])
def test_fail_under(floor, status, write, spaneval):
    outcome = spaneval(f"score {write('both', BOTH)} --fail-under {floor}")
    assert outcome.status == status
    assert ("F1 50.00%" in outcome.out) == (status < 2)


def test_notes_go_to_standard_error_beside_a_table(write, spaneval):
    outcome = spaneval(f"score {write('both', 'a O B-X')} --table csv")
    assert "label-not-in-gold" in outcome.err
    assert "label-not-in-gold" not in outcome.out


@pytest.mark.parametrize("arguments", ["nowhere", "both --json --table csv", "- -", "both --match x", "both --nope"])
def test_a_refusal_prints_no_number(arguments, write, spaneval):
    write("both", BOTH)
    outcome = spaneval(f"score {arguments}")
    assert (outcome.status, outcome.out) == (2, "")
    assert outcome.err


def test_version(spaneval):
    assert spaneval("--version").out == f"spaneval {__version__}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_help_shows_an_example(command, spaneval):
    outcome = spaneval(f"{command} --help")
    assert outcome.status == 0
    assert f"spaneval {command} " in outcome.out.partition("Example")[2]


def test_help_has_a_commands_own_options_first_and_leaves_reading_to_score(spaneval):
    score, errors = (spaneval(f"{command} --help").out for command in ("score", "errors"))
    assert score.index("--json") < score.index("--match") < score.index("--encoding")
    assert errors.index("--kind") < errors.index("--match")
    assert "--encoding" not in errors
    assert "Reading in" in " ".join(errors.split())


@pytest.mark.parametrize("command", ["check", "convert"])
def test_help_for_one_file_speaks_of_no_sides(command, spaneval):
    assert not {"GOLD,PRED.", "sides", "sides.", "sides,", "gold"} & set(spaneval(f"{command} --help").out.split())


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        ("score both >/dev/full", 2, "cannot write the output"),
        ("convert both - --column 3 >/dev/full", 2, "cannot write the output"),
        ("--version >/dev/full", 2, "cannot write the output"),
        ("score both >&-", 2, "cannot write the output"),
        ("score - <&-", 2, "standard input: cannot read"),
        ("score nowhere 2>/dev/full", 2, ""),
        ("score nowhere 2>&-", 2, ""),
        ("score both >/dev/null 2>&-", 0, ""),
    ],
)
def test_streams_that_are_full_or_closed(write, arguments, status, said):
    write("both", BOTH)
    done = subprocess.run(
        ["sh", "-c", f'"$@" {arguments}', "sh", *PROGRAM], capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (status, "", bool(said))
    assert said in done.stderr


def test_running_out_of_memory_is_a_refusal(spaneval, monkeypatch):
    def exhausted(*arguments, **options):
        raise MemoryError

    monkeypatch.setattr("spaneval.cli.score.run_files", exhausted)
    status, _, err = spaneval("score both")
    assert (status, "out of memory" in err) == (2, True)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX pipes")
def test_a_closed_pipe_ends_quietly(write):
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*PROGRAM, "score", write("both", BOTH)], stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert done.stderr == b""


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_ctrl_c_ends_quietly():
    import signal

    with subprocess.Popen([*PROGRAM, "score", "-"], stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(b"a O O\n\n" * 100_000)  # returns once the program is reading
        process.send_signal(signal.SIGINT)
        assert (process.communicate()[1].strip(), process.returncode) == (b"", 130)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
def test_a_terminated_run_leaves_no_file(tmp_path):
    with subprocess.Popen([*PROGRAM, "convert", "-", "out.jsonl"], stdin=subprocess.PIPE, cwd=tmp_path) as process:
        process.stdin.write(b"a O\n\n" * 500_000)
        assert list(tmp_path.iterdir())  # the draft
        process.terminate()
        assert (process.wait(), list(tmp_path.iterdir())) == (143, [])


def test_a_terminal_gets_colour_and_a_bar_once_a_run_is_long(write, spaneval, monkeypatch):
    write("both", BOTH)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    for stream in (sys.stdout, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    quick = spaneval("score both")
    assert ("\x1b[1mF1 50.00%" in quick.out, quick.err) == (True, "")
    monkeypatch.setattr("spaneval.cli.output._QUIET_SECONDS", 0)
    assert "Scoring" in spaneval("score both").err


def test_an_output_is_written_whole_or_not_at_all(write, tmp_path):
    write("out", "old")
    with pytest.raises(KeyboardInterrupt), saving("out", []) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("out", "old")]


def test_an_output_never_replaces_an_input(write, tmp_path):
    write("brat/a.ann", "T1"), write("brat/a.txt", "text")
    (tmp_path / "link").symlink_to(write("gold", BOTH))
    for output, source in (("./gold", "gold"), ("link", "gold"), ("brat/a.txt", "brat"), ("brat/a.txt", "brat/a.ann")):
        assert "one of the inputs" in refusal(saving(output, [None, source]).__enter__)
    assert "cannot write" in refusal(saving("no/folder", []).__enter__)
