"""Output files: written whole or not at all, and never over an input."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import IO

from spaneval.model.errors import InputError

STANDARD_OUTPUT = ("-", "/dev/stdout")


def saving(name: str, inputs: Iterable[object]) -> AbstractContextManager[IO[bytes]]:
    """Enter it before the work, so that a bad name is refused at once. `inputs` may hold None."""
    return _standard_output() if name in STANDARD_OUTPUT else _file(name, inputs)


@contextmanager
def _standard_output() -> Iterator[IO[bytes]]:
    """Held back until the end: the next program in a pipe would take a part for the whole."""
    with tempfile.SpooledTemporaryFile(1 << 22) as held:
        yield held
        held.seek(0)
        shutil.copyfileobj(held, sys.stdout.buffer)


@contextmanager
def _file(name: str, inputs: Iterable[object]) -> Iterator[IO[bytes]]:
    try:
        target = Path(name)
        if target.exists() and not target.is_file() and not target.is_dir():
            with target.open("wb") as device:  # such as /dev/null or a pipe, which must not be replaced
                yield device
            return
        target = target.resolve()
        _check_target(target, name, inputs)
        draft = target.with_name(f".spaneval-{os.getpid()}.part")
        try:
            with draft.open("xb") as file:
                yield file
            if target.exists():
                shutil.copymode(target, draft)
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write this file: {error.strerror or error}", name) from error


def _check_target(target: Path, name: str, inputs: Iterable[object]) -> None:
    if target.is_dir():
        raise InputError("this is a folder; name a file to write", name)
    if not target.exists():
        return
    for source in inputs:
        path = Path("/dev/stdin" if source == "-" else str(source))
        # A brat folder, or a .ann file, is read with the files in or beside it.
        read_with = path.is_dir() and path.resolve() in target.parents and target.suffix in (".ann", ".txt")
        read_with |= path.suffix == ".ann" and path.with_suffix(".txt").resolve() == target
        if source is not None and path.exists() and (read_with or target.samefile(path)):
            raise InputError("this is one of the inputs, and would be lost; name another file to write", name)
