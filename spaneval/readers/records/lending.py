"""A record that has no text takes that of the record opposite."""

from dataclasses import replace
from typing import Any

import numpy as np

from spaneval.core.arrays import Array
from spaneval.core.errors import InputError
from spaneval.core.schemes import OUTSIDE
from spaneval.readers.records.batch import UNPLACED, Marks, Records, RecordSource
from spaneval.readers.records.packed import END, packed, spaced

# The spans of a record that only one side has, with no text, are laid on this, up to a length.
_FILLER, _MOST_FILLER = "\ufffd", 1_000_000


def completed(source: RecordSource, own: Records, other: Records, worded: bool) -> Records:
    """`own` with what its blocks need. `worded` says that there is text or tokens for them, on either side."""
    if source.marks is Marks.CHARACTERS:
        if worded and (own.texts is None or None in own.texts):
            return replace(own, texts=_texts(own, other), surfaces=_checkable_surfaces(own, other))
        return own if worded or own.texts is None else replace(own, texts=None)
    if worded and (own.tokens is None or None in own.tokens):
        own = replace(own, tokens=_tokens(own, other))
    if own.tags is not None and None in own.tags:
        rows = zip(own.tags, own.tokens or _entries(other, other.tags), strict=True)
        own = replace(
            own, tags=[(OUTSIDE + END) * (like or "").count(END) if tags is None else tags for tags, like in rows]
        )
    return own


def _entries(records: Records, column: list[Any] | None) -> list[Any]:
    return column or [None] * len(records)


def _texts(own: Records, other: Records) -> list[str]:
    if own.texts is None and other.texts is not None and None not in other.texts:
        return other.texts
    texts = zip(_entries(own, own.texts), _entries(other, other.texts), strict=True)
    return [
        text if text is not None else lent if lent is not None else _made_up_text(own, other, record)
        for record, (text, lent) in enumerate(texts)
    ]


def _checkable_surfaces(own: Records, other: Records) -> Array | None:
    """A record with no text and nothing opposite has only filler at its offsets."""
    if own.surfaces is None or other.lines.all():
        return own.surfaces
    filler = (other.lines == 0) & np.array([text is None for text in _entries(own, own.texts)])
    return np.where(np.repeat(filler, own.counts()) & (own.spans.start != UNPLACED), np.array(None), own.surfaces)


def _made_up_text(own: Records, other: Records, record: int) -> str:
    """Tokens with spaces between them will do to look strings up in, but not for offsets."""
    tokens = next((side.tokens[record] for side in (own, other) if side.tokens and side.tokens[record]), None)
    reach = _reach(own, record)
    if tokens is None and not (own.lines[record] and other.lines[record]):  # one is a stand-in
        return _FILLER * min(max(reach, _reach(other, record)), _MOST_FILLER)
    if reach != UNPLACED:
        opposite = "the other side has only tokens" if tokens else "neither side has one here"
        raise InputError(
            f"character offsets need a text with its spacing, and {opposite}. Add each record's text",
            own.place(record),
        )
    return spaced(tokens or "")


def _reach(records: Records, record: int) -> int:
    first, stop = records.bounds.item(record), records.bounds.item(record + 1)
    return int(records.spans.end[first:stop].max()) if first < stop else UNPLACED


def _tokens(own: Records, other: Records) -> list[str]:
    rows = zip(_entries(own, own.tokens), _entries(other, other.tokens), _entries(other, other.texts), strict=True)
    lists = []
    for record, (tokens, lent, text) in enumerate(rows):
        if tokens is None and lent is None and not own.lines[record] and text is not None:
            tokens = packed([text.replace(END, " ").split()])[0]  # a stand-in has no spans, so any tokens will do
        elif tokens is None and lent is None:
            holder = own if own.lines[record] else other
            raise InputError("this record has no tokens, and none stand opposite it; add them", holder.place(record))
        lists.append(lent if tokens is None else tokens)
    return lists
