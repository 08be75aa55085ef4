"""A file, pipe or standard input as chunks of whole lines: UTF-8, with LF endings and no BOM."""

from __future__ import annotations

import codecs
import io
import os
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np

from spaneval.model import limits
from spaneval.model.block import Origin
from spaneval.model.errors import InputError, quoted

CHUNK_CHARACTERS = 1 << 19
SAMPLE_BYTES = 1 << 17
_SAMPLE_LINES = 1000
_OPENING_BYTES = 64
STANDARD_INPUT = "-"
BOM = "\ufeff"

# Undecodable bytes become a lone surrogate, which no text holds, so that the refusal can name their line.
_UNDECODABLE = "\udcff"
MARK_UNDECODABLE = "spaneval.mark"
codecs.register_error(MARK_UNDECODABLE, lambda error: (_UNDECODABLE, error.end))


class Chunk(NamedTuple):
    data: bytes  # ends with a newline
    line: int  # the number of its first line


class InputFile:
    """It is read once, so pipes work. `sample` looks ahead without using anything up."""

    def __init__(
        self, path: str | os.PathLike[str], encoding: str, closing: ExitStack, content: bytes | None = None
    ) -> None:
        """`content` is what the file holds, if it has been read already."""
        self.path = Path(path)
        self.piped = isinstance(path, str) and path == STANDARD_INPUT
        self.origin = Origin("standard input" if self.piped else os.fspath(path))
        self.encoding = encoding
        self.line_limit = limits.LINE_CHARACTERS
        self.undecoded: list[int] | None = None  # if a list: lines that do not decode are emptied, and listed here
        self.is_workbook = self.suffix in (".xlsx", ".xlsm")
        self.is_folder = not self.piped and os.path.isdir(self.path)  # noqa: PTH112 (it never raises)
        self._closing = closing
        self._content = content
        self._raw: IO[bytes] | None = None
        self._held: list[Chunk] = []
        self._taken: list[Chunk] | None = None
        self._chunks, self._ended = self._read(), False

    @cached_property
    def suffix(self) -> str:
        """In lower case, and looking past `.gz`."""
        return Path(self.path.name.lower().removesuffix(".gz")).suffix

    @cached_property
    def opening(self) -> bytes:
        """The first few bytes after any BOM and blanks, even of a file that is not text."""
        with self.refusing_failures():
            return self.binary.peek(_OPENING_BYTES)[:_OPENING_BYTES].removeprefix(BOM.encode()).lstrip()

    @cached_property
    def sample(self) -> list[str]:
        """The first lines, from which the format is told."""
        size = 0
        for chunk in self._chunks:
            self._held.append(chunk)
            size += len(chunk.data)
            if size >= SAMPLE_BYTES and not chunk.data.isspace():
                break
            if size > limits.LINE_CHARACTERS:
                raise InputError(f"this file is empty for over {limits.LINE_CHARACTERS:,} bytes", self.origin.name)
        lines = first_lines(b"".join(chunk.data for chunk in self._held))
        if not any(map(str.strip, lines)):
            raise InputError("this file is empty", self.origin.name)
        return lines

    def chunks(self) -> Iterator[Chunk]:
        """From the first line on. A chunk ends at an empty line where there is one near."""
        while chunk := self._held.pop(0) if self._held else next(self._chunks, None):
            if self._taken is not None:
                self._taken.append(chunk)
            yield chunk
        if not self._ended:
            raise InputError("this file could not be read to its end", self.origin.name)

    @contextmanager
    def rewinding(self) -> Iterator[None]:
        """If what is tried within this is refused, the chunks that it took can be read again."""
        self._taken = []
        try:
            yield
        except InputError:
            self._held[:0] = self._taken
            raise
        finally:
            self._taken = None

    def progress(self) -> float | None:
        """The share of the file that was read; None for a pipe."""
        if (
            self._raw is None
            or self._content is not None
            or not stat.S_ISREG((status := os.fstat(self._raw.fileno())).st_mode)
        ):
            return None
        return self._raw.tell() / max(status.st_size, 1)

    @cached_property
    def binary(self) -> io.BufferedReader:
        """The bytes, unzipped if the name says so. Use it under `refusing_failures`."""
        stream: Any = self._open_raw()
        self._raw = stream
        if self.path.suffix.lower() == ".gz":
            import gzip

            stream = self._closing.enter_context(gzip.GzipFile(fileobj=stream))
        return stream if hasattr(stream, "peek") else io.BufferedReader(stream)

    @cached_property
    def workbook_bytes(self) -> bytes:
        """All of the file, or one byte more than a workbook may have."""
        with self.refusing_failures():
            return self.binary.read(limits.WORKBOOK_BYTES + 1)

    def held(self) -> bytes | None:
        """All of its bytes, for reading it more than once; None for a folder."""
        with self.refusing_failures():
            return None if self.is_folder else self._open_raw().read()

    def held_if_piped(self) -> bytes | None:
        with self.refusing_failures():
            return self.held() if self.piped or self.path.is_fifo() else None

    def _open_raw(self) -> IO[bytes]:
        if self._content is not None:
            return io.BytesIO(self._content)
        return sys.stdin.buffer if self.piped else self._closing.enter_context(self.path.open("rb"))

    @contextmanager
    def refusing_failures(self) -> Iterator[None]:
        try:
            yield
        except (OSError, EOFError, zlib.error) as error:
            reason = getattr(error, "strerror", None) or error
            raise InputError(f"cannot read this file: {reason}", self.origin.name) from error
        except UnicodeError as error:
            raise self._not_text(1) from error

    def _read(self) -> Iterator[Chunk]:
        with self.refusing_failures():
            stream = self._decoded(self.binary)
            line, rest = 1, ""
            while text := stream.read(max(CHUNK_CHARACTERS, len(rest))):
                text = rest + text
                end = _chunk_end(text)
                if len(rest) + CHUNK_CHARACTERS > self.line_limit and _first_line_end(text) > self.line_limit:
                    raise InputError(
                        f"this line is over {self.line_limit:,} characters long, which is the limit; "
                        "break it into sentences or documents",
                        self.origin.place(line),
                    )
                rest = text[end:]
                if end:
                    chunk = self._chunk(text[:end], line)
                    line += int(np.count_nonzero(np.frombuffer(chunk.data, np.uint8) == ord("\n")))
                    yield chunk
            if rest:
                yield self._chunk(rest if rest.endswith("\n") else rest + "\n", line)
        self._ended = True

    def _decoded(self, raw: Any) -> io.TextIOWrapper:
        try:
            stream = io.TextIOWrapper(raw, self.encoding, MARK_UNDECODABLE, newline="\n")  # which translates nothing
        except LookupError:
            raise InputError(
                f"--encoding {quoted(self.encoding)} is not a text codec that Python knows; try utf-8, gbk or latin-1"
            ) from None
        self._closing.callback(stream.detach)  # or it would close the file, which may be standard input, when it goes
        return stream

    def _chunk(self, text: str, line: int) -> Chunk:
        if BOM in text:  # at any line's start, as files get joined with cat
            text = text.replace("\n" + BOM, "\n").removeprefix(BOM)
        if self.undecoded is not None and _UNDECODABLE in text:
            lines = text.split("\n")
            self.undecoded += (number for number, own in enumerate(lines, line) if _UNDECODABLE in own)
            text = "\n".join("" if _UNDECODABLE in own else own for own in lines)
        data = text.encode(errors="surrogatepass")
        if b"\r" in data:
            data = _with_newlines(data)
        if b"\0" in data or _UNDECODABLE in text:
            found = (data.find(b"\0"), data.find(_UNDECODABLE.encode(errors="surrogatepass")))
            raise self._not_text(line + data.count(b"\n", 0, min(at for at in found if at >= 0)))
        return Chunk(data, line)

    def _not_text(self, line: int) -> InputError:
        return not_text(self.encoding, self.origin.place(line))


def first_lines(head: bytes) -> list[str]:
    """As many lines as make a sample, not counting empty ones at the start."""
    end = head.find(b"\n", len(head) - len(head.lstrip()) + SAMPLE_BYTES // 2)
    text = head[: end + 1 or None].decode()
    return text.split("\n", text.count("\n", 0, len(text) - len(text.lstrip())) + _SAMPLE_LINES)[:-1]


def not_text(encoding: str, place: str) -> InputError:
    return InputError(
        f"this is not {encoding.upper()} text. Name the file's encoding with --encoding, such as utf-16, gbk or "
        "latin-1 (GOLD,PRED for one each). A gzipped file's name must end in .gz",
        place,
    )


def _with_newlines(data: bytes) -> bytes:
    """Lines end in CRLF, in CR alone, or in the CR CR LF that a second conversion leaves."""
    codes = np.frombuffer(data, np.uint8)
    if data.endswith(b"\r") or ((codes[:-1] == ord("\r")) & (codes[1:] != ord("\n"))).any():
        return data.replace(b"\r\r\n", b"\n").replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.translate(None, b"\r")  # three times as quick as replacing pairs


def _chunk_end(text: str) -> int:
    """After the last empty line of the second half, else after the last line, else 0."""
    last = text.rfind("\n")
    if last < 0:
        return text.rfind("\r", 0, len(text.rstrip("\r"))) + 1  # a last CR may be half of a CRLF
    empty_line = "\n\r\n" if text[last - 1 : last] == "\r" else "\n\n"
    found = text.rfind(empty_line, len(text) // 2)
    return last + 1 if found < 0 else found + len(empty_line)


def _first_line_end(text: str) -> int:
    return min((at for at in (text.find("\n"), text.find("\r")) if at >= 0), default=len(text))
