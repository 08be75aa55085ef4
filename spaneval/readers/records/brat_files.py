"""brat's standoff format: NAME.ann holds the annotations of NAME.txt. Only text-bound ones (T lines) are spans."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from spaneval.core.block import Origin, Source
from spaneval.core.errors import InputError, counted, quoted
from spaneval.readers.records.standoff import Document, document_source
from spaneval.readers.request import Request
from spaneval.readers.stream import BOM, InputFile, not_text

FILE_BYTES = 64_000_000
_FILE = 1 << 32  # a line's number is its file's index times this, plus the line within the file
_TEXT_BOUND = re.compile(r"T\S*\t(\S[^\t]*?) (\d{1,30}) (\d{1,30})((?:; ?\d{1,30} \d{1,30})*) *(?:\t(.*))?", re.DOTALL)
_OTHER = re.compile(r"[REAMN]\d\S*\s|[#*]|\s*$")  # relations, events, attributes, normalisations and notes


class Files(Origin):
    """A folder, or a file and the text beside it."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.paths = [name]

    def add(self, path: str) -> int:
        """The number of the file's first line."""
        self.paths.append(path)
        return (len(self.paths) - 1) * _FILE + 1

    def locate(self, line: int) -> tuple[str, int]:
        return self.paths[line // _FILE], line % _FILE


def brat_source(request: Request) -> Source:
    file = request.file
    origin = Files(file.origin.name)
    if file.piped or not file.path.is_dir():
        lines = b"".join(chunk.data for chunk in file.chunks()).decode()
        beside = None if file.piped else _text_path(file.path.with_name(file.path.name.removesuffix(".gz")))
        document = _document(None, origin.name, lines, beside, origin, file)
        return document_source(iter([document]), origin, request, "brat")
    if not (names := sorted(_annotation_files(origin.name))):
        raise InputError("this folder has no .ann files; a folder is read as brat annotations", origin.name)
    return document_source(_documents(names, origin, file), origin, request, f"brat, {counted(len(names), 'file')}")


def _annotation_files(folder: str) -> Iterator[str]:
    """Relative paths. Hidden files, such as the ._ copies that macOS makes, are not documents."""

    def refuse(error: OSError) -> None:
        raise InputError(f"cannot read this folder: {error.strerror}", error.filename)

    for parent, folders, names in os.walk(folder, onerror=refuse):
        folders[:] = [name for name in folders if not name.startswith(".")]
        within = Path(parent).relative_to(folder).as_posix()
        prefix = "" if within == "." else within + "/"
        yield from (prefix + name for name in names if name.endswith(".ann") and not name.startswith("."))


def _documents(names: list[str], origin: Files, folder: InputFile) -> Iterator[Document]:
    for name in names:
        path = folder.path / name
        lines = _content(path, folder.encoding).removeprefix(BOM).replace("\r\n", "\n")
        yield _document(name.removesuffix(".ann"), str(path), lines, _text_path(path), origin, folder)


def _text_path(annotations: Path) -> Path | None:
    path = annotations.with_suffix(".txt")
    return path if path != annotations and path.is_file() else None


def _content(path: Path, encoding: str) -> str:
    """With its line endings as they are, since offsets count them."""
    try:
        if not path.is_file() or path.stat().st_size > FILE_BYTES:
            raise InputError(f"this is not a file of at most {FILE_BYTES:,} bytes, which is the limit", str(path))
        return path.read_bytes().decode(encoding)
    except OSError as error:
        raise InputError(f"cannot read this file: {error.strerror}", str(path)) from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise not_text(encoding, f"{path}:{line}") from error
    except (LookupError, UnicodeError):
        raise InputError(f"--encoding {quoted(encoding)} is not a text codec that Python knows") from None


def _document(name: str | None, path: str, lines: str, text: Path | None, origin: Files, file: InputFile) -> Document:
    first_line = origin.add(path)
    document = Document(name, first_line, None)
    for number, line in enumerate(lines.split("\n"), first_line):
        if found := _TEXT_BOUND.fullmatch(line):
            document.spans.append(_span(*found.groups()))
            document.span_lines.append(number)
        elif not _OTHER.match(line):
            raise InputError(
                f"{quoted(line)} is not a brat annotation, such as 'T1<tab>PER 0 3<tab>Ana'", origin.place(number)
            )
    if text is not None:
        document.line, document.text = origin.add(str(text)), _content(text, file.encoding)
        if document.text.startswith(BOM):
            document.text = " " * _counts_mark(document) + document.text[1:]
    return document


def _span(label: str, start: str, end: str, more: str, surface: str | None) -> dict[str, object]:
    if more:
        fragments = [(start, end), *map(str.split, more.split(";")[1:])]
        return {"fragments": fragments, "label": label, "text": surface or None}
    return {"start": int(start), "end": int(end), "label": label, "text": surface or None}


def _counts_mark(document: Document) -> bool:
    """brat counts a byte order mark as a character, but an editor may have added it since."""
    text = document.text or ""
    stated = [span for span in document.spans if span["text"] and "start" in span]
    return not stated or text[stated[0]["start"] + 1 : stated[0]["end"] + 1] != stated[0]["text"].rstrip("\t")
