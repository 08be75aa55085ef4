"""CSV rewritten with bare tabs between its cells, a chunk at a time, for the column reader."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from spaneval.core import limits
from spaneval.core.arrays import Array, Ints, changes, ranges, where
from spaneval.core.block import Origin
from spaneval.core.errors import InputError
from spaneval.readers.cells import FOLD, NEWLINE, SPACE, TAB
from spaneval.readers.stream import Chunk

_QUOTE = ord('"')
_DROPPED = b"\0"  # which no chunk holds


class Dialect(NamedTuple):
    delimiter: str
    width: int
    quoting: bool
    prose: bool  # a line within a quoted cell may well look like a row


class _Quotes(NamedTuple):
    opening: Ints  # where each quoted cell opens and closes; the last may stay open
    closing: Ints
    dropped: Ints  # the quotes that are not text


def with_tabs(chunks: Iterator[Chunk], dialect: Dialect, origin: Origin) -> Iterator[Chunk]:
    """A tab within a cell becomes a space, and a line break within a cell a FOLD."""
    delimiter = dialect.delimiter.encode()
    to_tabs = None if delimiter == b"\t" else bytes.maketrans(delimiter + b"\t", b"\t ")
    waiting: Chunk | None = None  # it ends within a quoted cell
    for chunk in chunks:
        if waiting:
            chunk = Chunk(waiting.data + chunk.data, waiting.line)
        if not dialect.quoting or b'"' not in chunk.data:
            yield Chunk(chunk.data.translate(to_tabs), chunk.line)
            continue
        quotes = _find_quotes(np.frombuffer(chunk.data, np.uint8), delimiter[0])
        whole, waiting = _whole_rows(chunk, quotes)
        if whole.data:
            yield _unquoted(whole, quotes, to_tabs, dialect, origin)
        if waiting and len(waiting.data) > limits.LINE_CHARACTERS:
            break
    if waiting:
        raise _stray_quote("is never closed", origin.place(waiting.line))


def _find_quotes(codes: Array, delimiter: int) -> _Quotes:
    """Quotes as the csv module reads them, run by run.

    A run of even length leaves us on the same side. An odd one at a cell's start takes us in or out; an odd
    one elsewhere always leaves us outside, for it either closes a cell or is plain text, as in 5" disk.
    """
    quotes = where(codes == _QUOTE)
    firsts = where(changes(quotes - np.arange(len(quotes))))
    starts, lengths = quotes[firsts], np.diff(firsts, append=len(quotes))
    before = codes[starts - 1]  # before the first byte comes the last, a newline
    at_start = (before == delimiter) | (before == NEWLINE) | ((before == SPACE) & (codes[starts - 2] == delimiter))
    odd = (lengths & 1).astype(bool)
    turns = np.cumsum(odd & at_start)
    inside_after = ((turns - np.maximum.accumulate(turns * (odd & ~at_start))) & 1).astype(bool)
    inside_before = np.append(False, inside_after[:-1])
    opens = at_start & ~inside_before
    closes = (opens | inside_before) & ~inside_after
    kept = np.where(opens | inside_before, (lengths - opens - closes) // 2, lengths)
    return _Quotes(starts[opens], (starts + lengths - 1)[closes], ranges(starts + kept, starts + lengths))


def _whole_rows(chunk: Chunk, quotes: _Quotes) -> tuple[Chunk, Chunk | None]:
    """The chunk up to the row that is still open at its end, and that row."""
    if len(quotes.opening) == len(quotes.closing):
        return chunk, None
    cell = len(quotes.closing)
    end = chunk.data.rfind(b"\n", 0, quotes.opening[cell]) + 1
    while cell and quotes.closing[cell - 1] >= end:  # the row has an earlier quoted cell, perhaps of several lines
        cell -= 1
        if quotes.opening[cell] < end:
            end = chunk.data.rfind(b"\n", 0, quotes.opening[cell]) + 1
    return Chunk(chunk.data[:end], chunk.line), Chunk(chunk.data[end:], chunk.line + chunk.data.count(b"\n", 0, end))


def _unquoted(chunk: Chunk, quotes: _Quotes, to_tabs: bytes | None, dialect: Dialect, origin: Origin) -> Chunk:
    codes = np.frombuffer(chunk.data, np.uint8)
    closing = quotes.closing[quotes.closing < len(codes)]
    opening = quotes.opening[: len(closing)]
    within = ranges(opening + 1, closing)
    text = codes.take(within)
    folds = within[text == NEWLINE]
    for cell in np.unique(closing.searchsorted(folds)).tolist() if len(folds) else ():
        _check_folded(chunk, int(opening[cell]), int(closing[cell]), dialect, origin)
    result = bytearray(chunk.data).translate(to_tabs)
    view = np.frombuffer(result, np.uint8)
    view[within[text == ord(dialect.delimiter)]] = ord(dialect.delimiter)
    view[within[text == TAB]] = SPACE
    view[folds] = FOLD
    view[quotes.dropped[quotes.dropped < len(codes)]] = _DROPPED[0]
    return Chunk(bytes(result).replace(_DROPPED, b""), chunk.line)


def _check_folded(chunk: Chunk, opening: int, closing: int, dialect: Dialect, origin: Origin) -> None:
    """A cell of several lines may be two stray quotes, with the rows between them swallowed."""
    data, delimiter = chunk.data, dialect.delimiter.encode()
    lines = data[data.rfind(b"\n", 0, opening) + 1 : data.find(b"\n", closing)].split(b"\n")
    like_rows = all(line.count(delimiter) == dialect.width - 1 for line in (lines[0], lines[-1]))
    if data[closing + 1] not in delimiter + b"\n" or (like_rows and not dialect.prose):
        line = chunk.line + data.count(b"\n", 0, opening)
        raise _stray_quote(f"runs on to line {line + len(lines) - 1}", origin.place(line))


def _stray_quote(fault: str, place: str) -> InputError:
    return InputError(
        f'a quote opens a cell here that {fault}. In a table, put a cell that holds " between quotes and double its '
        'own, as in """"; if tabs part the cells and nothing is quoted, add --format conll',
        place,
    )
