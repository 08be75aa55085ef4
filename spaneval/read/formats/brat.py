"""brat's standoff format: NAME.ann holds the annotations of NAME.txt. Only text-bound ones (T lines) are spans."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from spaneval.model.block import Form, Origin
from spaneval.model.errors import InputError, counted, quoted
from spaneval.read.formats.standoff import Document, document_candidate
from spaneval.read.request import Candidate, Request
from spaneval.read.stream import BOM, InputFile, not_text

FILE_BYTES = 16_000_000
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


def candidates(file: InputFile, request: Request, named: bool) -> Iterator[Candidate]:
    origin = Files(file.origin.name)
    if not file.is_folder:
        lines = b"".join(chunk.data for chunk in file.chunks()).decode()
        beside = origin.name.removesuffix(".gz")[: -len(".ann")] + ".txt" if file.suffix == ".ann" else None
        document = _document(None, origin.name, lines, beside, origin, file)
        yield document_candidate(iter([document]), origin, request, Form("brat", "brat"), None)
    elif names := sorted(_annotation_files(origin.name)):
        form = Form("brat", f"brat, {counted(len(names), 'file')}")
        stems = [name.removesuffix(".ann") for name in names]
        yield document_candidate(_documents(names, origin, file), origin, request, form, stems)
    else:
        raise request.refusal("this folder has no .ann files; a folder is read as brat annotations")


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
    prefix = f"{folder.path}{os.sep}"
    for name in names:
        lines = _content(prefix + name, folder.encoding)
        if lines is None:
            raise InputError("this is a link to a file that is not there", prefix + name)
        stem, lines = name.removesuffix(".ann"), lines.removeprefix(BOM).replace("\r\n", "\n")
        yield _document(stem, prefix + name, lines, f"{prefix}{stem}.txt", origin, folder)


def _content(path: str, encoding: str) -> str | None:
    """With its line endings as they are, since offsets count them. None if there is no such file."""
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (making a Path takes longer than the reading)
            if os.fstat(file.fileno()).st_size > FILE_BYTES:
                raise InputError(f"this file is over {FILE_BYTES:,} bytes long, which is the limit", path)
            return file.read().decode(encoding)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise InputError(f"cannot read this file: {error.strerror}", path) from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise not_text(encoding, f"{path}:{line}") from error
    except (LookupError, UnicodeError):
        raise InputError(f"--encoding {quoted(encoding)} is not a text codec that Python knows") from None


def _document(name: str | None, path: str, lines: str, text: str | None, origin: Files, file: InputFile) -> Document:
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
    if text is not None and (content := _content(text, file.encoding)) is not None:
        document.line, document.text = origin.add(text), content
        if content.startswith(BOM):
            document.text = " " * _counts_mark(document) + content[1:]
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
    return not stated or text[stated[0]["start"] + 1 : stated[0]["end"] + 1] != stated[0]["text"]
