"""Whether a span's stated string is the text at its offsets, and if not, why."""

from collections.abc import Iterator

UNITS = {"chars": "characters", "utf16": "UTF-16 units", "bytes": "UTF-8 bytes"}
_CODECS = {"chars": ("utf-32-le", 4), "utf16": ("utf-16-le", 2), "bytes": ("utf-8", 1)}


def squeezed(text: str) -> str:
    return "".join(text.split())


def same_wording(found: str, stated: str) -> bool:
    """Whitespace has no position. Label Studio spells out newlines, and PubTator has spaces for double quotes."""
    return squeezed(found) == squeezed(stated) or stated in (found.replace("\n", "\\n"), found.replace('"', " "))


def likely_cause(text: str, start: int, end: int, stated: str | None, unit: str) -> str:
    """The first other reading of the offsets that gives the stated string or, with none, lies within the text."""
    for found, cause in _other_readings(text, start, end, unit):
        if found and stated is not None and found.strip() == stated.strip():
            return cause
    if stated is None and not text.isascii():
        for other in UNITS:
            if other != unit and _excerpt(text, start, end, other):
                return f"If the offsets count {UNITS[other]}, add --offsets {other} (GOLD,PRED for one each)"
    return "Check that the offsets belong to this text, count from 0 and end after the last character"


def _other_readings(text: str, start: int, end: int, unit: str) -> Iterator[tuple[str, str]]:
    for other in UNITS:
        if other != unit:
            cause = f"The offsets seem to count {UNITS[other]}: add --offsets {other} (GOLD,PRED for one each)"
            yield _excerpt(text, start, end, other), cause
    unix = text.replace("\r\n", "\n")
    yield (
        _excerpt(unix, start, end, unit),
        "The text has CRLF line endings, and the offsets seem to count each as one character: save it with LF",
    )
    yield (
        _excerpt(unix.replace("\n", "\r\n"), start, end, unit),
        "The offsets seem to count CRLF line endings, which the text has lost: save it with CRLF",
    )
    yield _excerpt(text, start, end + 1, unit), "The end seems to be inclusive: add 1 to each end"
    for last in (end - 1, end):
        yield _excerpt(text, start - 1, last, unit), "The offsets seem to count from 1: make them count from 0"


def _excerpt(text: str, start: int, end: int, unit: str) -> str:
    """Empty if the offsets are outside the text or cut a character."""
    codec, width = _CODECS[unit]
    data = text.encode(codec, "replace")
    try:
        return data[start * width : end * width].decode(codec) if start >= 0 and end * width <= len(data) else ""
    except UnicodeDecodeError:
        return ""
