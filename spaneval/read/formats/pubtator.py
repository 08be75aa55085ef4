"""PubTator: `ID|t|title`, `ID|a|abstract`, then a tab-separated line for each mention.

Offsets count through the title, one character, and the abstract.
"""

import re
from collections.abc import Iterator
from operator import itemgetter

from spaneval.model.block import Form
from spaneval.model.errors import InputError, quoted
from spaneval.read.formats.standoff import Document, document_candidate
from spaneval.read.request import Candidate, Request
from spaneval.read.stream import InputFile

_PASSAGE = re.compile(r"([^\s|]+)\|([ta])\|(.*)")
_MENTION = re.compile(r"([^\s|]+)\t(\d{1,30})\t(\d{1,30})\t([^\t]*)\t *([^\t]*[^\s])")
_RELATION = re.compile(r"[^\s|]+\t[^\W\d][^\t]*\t[^\t]+\t[^\t]")


def candidates(file: InputFile, request: Request, named: bool) -> Iterator[Candidate]:
    if named or file.suffix == ".pubtator" or _opens_with_title(file.sample):
        documents = map(_aligned, _documents(file))
        yield document_candidate(documents, file.origin, request, Form("pubtator", "PubTator"), [])


def _opens_with_title(sample: list[str]) -> bool:
    """The next line must be of the same document: `don|t|know` is segmented text."""
    first, second, *_ = *filter(str.strip, sample), ""
    name = first.partition("|t|")[0]
    only_a_title = name.isdecimal() and (not second or "|t|" in second)
    return only_a_title or second.startswith((f"{name}|a|", f"{name}\t"))


def _documents(file: InputFile) -> Iterator[Document]:
    document = None
    for number, line in _lines(file):
        if mention := _MENTION.match(line):
            name, start, end, surface, label = mention.groups()
            if document is None or (document.name != name and document.text is None):  # a file of mentions alone
                yield from filter(None, [document])
                document = Document(name, number, None)
            if document.name != name:
                problem = f"this mention is of {quoted(name)}, but it stands under the text of {quoted(document.name)}"
                raise InputError(problem, file.origin.place(number))
            document.spans.append({"start": int(start), "end": int(end), "label": label, "text": surface or None})
            document.span_lines.append(number)
        elif (passage := _PASSAGE.match(line)) and passage[2] == "t":
            yield from filter(None, [document])
            document = Document(passage[1], number, passage[3])
        elif passage and document and document.name == passage[1] and document.text is not None:
            document.text += "\n" + passage[3]
        elif not _RELATION.match(line) or document is None:
            raise InputError(
                f"{quoted(line)} is not a PubTator line: ID|t|title, then ID|a|abstract, then mentions, each with "
                "its ID, start, end, text and type between tabs",
                file.origin.place(number),
            )
    if document is None:
        raise InputError("this file is empty", file.origin.name)
    yield document


def _aligned(document: Document) -> Document:
    """Offsets count the blanks after a title, unless an editor has added them since."""
    title, newline, abstract = (document.text or "").partition("\n")
    if title != title.rstrip() and document.spans:
        bare, last = title.rstrip() + newline + abstract, max(document.spans, key=itemgetter("end"))
        if bare[last["start"] : last["end"]] == last["text"]:
            document.text = bare
    return document


def _lines(file: InputFile) -> Iterator[tuple[int, str]]:
    for chunk in file.chunks():
        yield from (row for row in enumerate(chunk.data.decode().split("\n"), chunk.line) if row[1].strip())
