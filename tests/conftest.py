import json
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest

from spaneval.align import feed
from spaneval.cli import app
from spaneval.read import stream
from spaneval.read.objects import sequences
from tests.read.records.common import Files

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write a file, byte for byte, in an empty working folder, and give its name."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return name

    return write_file


@pytest.fixture
def files(write):
    return Files(write)


@pytest.fixture
def spaneval(capsys):
    """Run a command line in this process."""

    def run(arguments):
        status = app.run(shlex.split(arguments))
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def block_size(monkeypatch):
    """Make input arrive in blocks of about this many characters or tags."""

    def set_size(size):
        monkeypatch.setattr(stream, "CHUNK_CHARACTERS", size)
        monkeypatch.setattr(sequences, "BLOCK_SIZE", size)
        monkeypatch.setattr(feed, "LONG_SENTENCE", max(size // 16, 1))

    return set_size


@pytest.fixture
def data():
    """The folder of real corpora, which are not part of the project."""
    if not DATA.is_dir():
        pytest.skip("needs the real corpora in ../shared/data")
    return DATA
