"""XML: BioC collections, and the de-identification files of i2b2, n2c2 and MEDDOCAN, alone or in a folder.

No DTD or other file is opened, and a document that declares entities of its own is refused.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from spaneval.model import limits
from spaneval.model.block import Form, Origin
from spaneval.model.errors import InputError, counted, listed, quoted
from spaneval.read.folders import Files, contents, files_in
from spaneval.read.formats.standoff import Document, document_candidate
from spaneval.read.names import SPAN_LABELS, plain
from spaneval.read.request import Candidate, Request
from spaneval.read.stream import Chunk, InputFile

DEEPEST = 100
_DOCUMENT = re.compile(rb"<document[\s>/]")
_OTHER_XML = (
    "this is an XML document, and of those only BioC and i2b2's de-identification format are read. Write its spans "
    "as JSON Lines or as a column file; if each line is a text with inline tags, add --format inline"
)


def candidates(file: InputFile, request: Request, named: bool) -> Iterator[Candidate]:
    origin = Files(file.origin.name)
    names = sorted(files_in(origin.name, ".xml")) if file.is_folder else []
    if file.is_folder and not names:
        raise request.refusal("this folder has no .ann files and no .xml files; it is read as brat's or i2b2's")
    files: Iterable[tuple[str | None, Iterable[Chunk]]] = [(None, file.chunks())]
    if names:
        files = ((stem, [Chunk(text.encode(), origin.add(path))]) for stem, path, text in contents(file, names))
    label_key = dict(request.settings.span_key).get("label")
    found = (document for stem, chunks in files for document in _documents(chunks, stem, origin, label_key))
    kind, first = next(found, ("", None))
    if first is None:
        raise request.refusal("this BioC collection has no documents")
    form = Form(
        "xml",
        f"{kind} XML" + f", {counted(len(names), 'file')}" * bool(names),
        ("span_key",) * (kind == "BioC" and len(request.settings.span_key) == 1 and bool(label_key)),
    )
    documents = chain([first], (document for _, document in found))
    yield document_candidate(documents, origin, request, form, None if first.name is None else [first.name])


def _documents(
    chunks: Iterable[Chunk], stem: str | None, origin: Origin, label_key: str | None
) -> Iterator[tuple[str, Document]]:
    """Each with the name of its format. `stem` is the name of a file in a folder."""
    for element, line in _elements(chunks, origin):
        try:
            if element.tag == "document" and element.find("passage") is not None:
                yield "BioC", _bioc(element, line, label_key)
            elif element.find("TEXT") is not None and element.find("TAGS") is not None:
                yield "i2b2", _i2b2(element, stem, line)
            else:
                raise InputError(_OTHER_XML, origin.place(line))
        except InputError as error:
            raise InputError(error.message, origin.place(line)) from None


def _elements(chunks: Iterable[Chunk], origin: Origin) -> Iterator[tuple[Element, int]]:
    """Each document of a collection as it ends, or else the root, with its line."""
    builder = TreeBuilder()
    top, parser = builder.start("top", {}), XMLParser(target=builder, encoding="utf-8")  # the root grows under `top`
    first_line, lines = 0, deque[int]()

    def ended(elements: list[Element], line: int) -> Iterator[tuple[Element, int]]:
        _check_depth(elements, origin.place(line))
        return ((one, lines.popleft() if lines else line) for one in elements if one.tag == "document")

    try:
        for data, line in chunks:
            first_line = first_line or line
            if not len(top) and b"<!ENTITY" in data:
                raise InputError("this XML declares entities, and none is expanded; write them out", origin.place(line))
            lines += _lines_of_documents(Chunk(data, line))
            parser.feed(data.lstrip() if line == first_line else data)
            _check_depth(top[-1:], origin.place(line), last_only=True)
            if len(top) and top[0].tag == "collection":
                yield from ended(top[0][:-1], line)
                del top[0][:-1]
            elif len(top) and line > first_line and top[0].find("TEXT") is None:
                raise InputError(_OTHER_XML, origin.place(first_line))  # before all of it is held
        parser.close()
    except ParseError as error:
        problem = f"this is not well-formed XML: {str(error).partition(': line')[0]}"
        raise InputError(problem, origin.place(first_line + error.position[0] - 1)) from None
    documents = ended(list(top[0]), first_line)
    yield from documents if top[0].tag == "collection" else [(top[0], first_line)]


def _check_depth(level: list[Element], place: str, last_only: bool = False) -> None:
    """`last_only` follows the elements that may be open still."""
    for _ in range(DEEPEST):
        if not (level := [child for one in level for child in one[-1:]] if last_only else list(chain(*level))):
            return
    raise InputError(f"this XML is nested over {DEEPEST} deep, which is the limit", place)


def _lines_of_documents(chunk: Chunk) -> Iterator[int]:
    line, counted_to = chunk.line, 0
    for found in _DOCUMENT.finditer(chunk.data):
        line, counted_to = line + chunk.data.count(b"\n", counted_to, found.start()), found.start()
        yield line


def _number(text: Any, what: str) -> int:
    try:
        return int(text)
    except (TypeError, ValueError):
        raise InputError(f"expected a whole number for {what}, not {quoted(text or '')}") from None


def _i2b2(root: Element, name: str | None, line: int) -> Document:
    """A tag's own copy of its text is compared only where few fit, since the task's scorer never reads it."""
    text, spans = root.findtext("TEXT") or "", list[dict[str, Any]]()
    for tag in root.iterfind("TAGS/*"):
        start, end = (_number(tag.get(key), f"the {key} of <{tag.tag}>") for key in ("start", "end"))
        spans.append({"start": start, "end": end, "label": tag.get("TYPE") or tag.tag, "text": tag.get("text")})
    misfits = [span for span in spans if span["text"] != text[span["start"] : span["end"]]]
    for span in misfits if 10 * len(misfits) < len(spans) else ():
        span["text"] = None
    return Document(name, line, text, spans, [line] * len(spans))


def _bioc(element: Element, line: int, label_key: str | None) -> Document:
    """Each passage or sentence stands at its offset, with blanks before it."""
    text, spans = "", []
    placed: dict[Element, tuple[int, int, str]] = {}  # by annotation: its passage's offset, start and text
    for passage in (one for own in element.findall("passage") for one in (own, *own.findall("sentence"))):
        if own := passage.findtext("text"):
            offset = _number(passage.findtext("offset"), f"the offset of a <{passage.tag}>")
            if not 0 <= offset <= limits.LINE_CHARACTERS:
                raise InputError(f"a passage starts at {offset:,}, and the limits are 0 and {limits.LINE_CHARACTERS:,}")
            text += " " * max(offset - len(text), bool(text) and offset < len(text))
            placed |= dict.fromkeys(passage.findall("annotation"), (offset, len(text), own))
            text += own.replace("\n", " ")
    for annotation in element.iter("annotation"):
        offset, start, own = placed.get(annotation) or (0, 0, text)
        if span := _bioc_span(annotation, label_key, offset, start, own):
            spans.append(span)
    return Document((element.findtext("id") or "").strip(), line, text or None, spans, [line] * len(spans))


def _bioc_span(
    annotation: Element, label_key: str | None, offset: int, start: int, passage: str
) -> dict[str, Any] | None:
    """`offset` is its passage's as stated, and `start` is where that stands in the document's text.

    An annotation with no location is about the whole document, and an individual mention repeats part of a composite
    one. Neither is a span.
    """
    infons, edges = {}, []
    for infon in annotation.findall("infon"):
        infons[infon.get("key")] = infon.text
    for location in annotation.findall("location"):
        first = _number(location.get("offset"), "a location's offset") - offset
        edges.append((first, first + _number(location.get("length"), "a location's length")))
    if not edges or infons.get("CompositeRole") == "IndividualMention":
        return None
    string = annotation.findtext("text") or None
    if not passage.isascii() and string and string not in " ".join(passage[first:stop] for first, stop in edges):
        edges = _from_bytes(edges, passage, string)
    label = infons.get(label_key or "type") or _other_label(infons, label_key)
    score, (first, stop) = infons.get("score"), edges[0]
    if len(edges) > 1:
        return {"fragments": [(start + first, start + stop) for first, stop in edges], "label": label, "score": score}
    return {"start": start + first, "end": start + stop, "label": label, "score": score, "text": string}


def _other_label(infons: dict[Any, str | None], wanted: str | None) -> str:
    """Of an annotation that lacks the infon `type`, or the one that is wanted. With no infon, it has no label."""
    by_name = {plain(key): value for key, value in infons.items()}
    found = next(filter(None, map(by_name.get, SPAN_LABELS)), "")
    if infons and (wanted or not found):
        raise InputError(
            f"an annotation here has the infons {listed(map(quoted, infons))}, and not {quoted(wanted or 'type')}. "
            "Name the one with its label, as in `--span-key label=KEY`"
        )
    return found


def _from_bytes(edges: list[tuple[int, int]], passage: str, string: str) -> list[tuple[int, int]]:
    """BioC's DTD counts bytes, and its libraries count characters. The string shows which."""
    data = passage.encode()
    if " ".join(data[first:stop].decode(errors="replace") for first, stop in edges) != string:
        return edges
    return [(len(data[:first].decode()), len(data[:stop].decode())) for first, stop in edges]
