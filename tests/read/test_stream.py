"""Encodings, gzip, pipes and limits."""

import gzip
import io
import os
import random
import sys
import threading
from contextlib import ExitStack

import pytest

from spaneval import score_files
from spaneval.model import limits
from spaneval.read.stream import InputFile
from tests.support import counts, refusal

GOLD = "Zoë B-PER\nrowed O\n\nLoch B-LOC\nNess I-LOC\n"
PRED = "Zoë B-PER\nrowed O\n\nLoch B-LOC\nNess O\n"


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le", "utf-32", "gb18030"])
def test_an_encoding_is_named_and_never_guessed(write, encoding):
    files = write("g", GOLD, encoding), write("p", PRED)
    message = refusal(score_files, *files)
    assert message.startswith("g:1: ")
    assert "--encoding" in message
    assert counts(score_files(*files, encoding=(encoding, "utf-8"))) == (1, 1, 1)


def test_a_late_undecodable_byte_is_named_by_its_line(write):
    gold = write("g", b"word O\r\n" * 100_000 + b"Zo\xeb O\r\n")
    assert refusal(score_files, gold, gold).startswith("g:100001: ")


@pytest.mark.parametrize("encoding", ["klingon", "zlib", "rot13", "idna", "punycode", "undefined"])
def test_a_codec_that_reads_no_text_is_refused(write, encoding):
    assert "--encoding" in refusal(score_files, write("g", GOLD), write("p", PRED), encoding=encoding)


def test_gzip_goes_by_the_name(write):
    pred = write("p", PRED)
    assert counts(score_files(write("g.gz", gzip.compress(GOLD.encode())), pred)) == (1, 1, 1)
    assert counts(score_files(write("g.csv.GZ", gzip.compress(GOLD.replace(" ", ",").encode())), pred)) == (1, 1, 1)
    assert ".gz" in refusal(score_files, write("g", gzip.compress(GOLD.encode())), pred)
    assert "cannot read" in refusal(score_files, write("g.gz", gzip.compress(GOLD.encode())[:-9]), pred)
    assert "cannot read" in refusal(score_files, write("g.gz", GOLD), pred)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_pipes_and_standard_input(write, monkeypatch):
    os.mkfifo("pipe")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO((PRED + "\n").replace(" ", ",").encode() * 20_000)))
    writer = threading.Thread(target=write, args=("pipe", (GOLD + "\n") * 20_000))
    writer.start()
    assert counts(score_files("pipe", "-")) == (20_000, 20_000, 20_000)
    writer.join()


@pytest.mark.parametrize("name", ["nowhere", "nowhere.xlsx"])
def test_a_file_that_cannot_be_opened_is_refused(write, name):
    assert "cannot read" in refusal(score_files, write("g", GOLD), name)


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("size", [1, 2, 5, 64])
def test_chunks_hold_the_lines_and_know_their_numbers(write, block_size, ending, size):
    block_size(size)
    rng = random.Random(size)
    lines = ["".join(rng.choices("aé中\x85\u2028", k=rng.randrange(4))) for _ in range(100)] + ["end"]
    with ExitStack() as closing:
        chunks = list(InputFile(write("f", "\ufeff" + ending.join(lines)), "utf-8", closing).chunks())
    found = [pair for chunk in chunks for pair in enumerate(chunk.data.decode().split("\n")[:-1], chunk.line)]
    assert found == list(enumerate(lines, 1))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GOLD + "x" * 3000 + " O\n", "g:6: this line is over 2,000 characters"),
        ("\n" * 200_000 + GOLD, "g: this file is empty for over 2,000 bytes"),
        (GOLD + "x B-" + "X" * 300, "g:6: this tag is over 256 bytes"),
        ("".join(f"x B-L{number}\n" for number in range(30)), "over 20 distinct tags"),
        ("x " * 60 + "O\n", "over 50 columns"),
    ],
    ids=["line", "emptiness", "tag", "tags", "columns"],
)
def test_input_past_a_limit_is_refused(write, monkeypatch, block_size, text, message):
    block_size(500)
    for name, value in {"LINE_CHARACTERS": 2000, "TAGS": 20, "COLUMNS": 50}.items():
        monkeypatch.setattr(limits, name, value)
    assert message in refusal(score_files, write("g", text), "g", format="conll")
