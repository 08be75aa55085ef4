"""Files with a sentence a line that would pass for columns. They are looked for before column files are."""

from collections import Counter
from itertools import islice, zip_longest

from spaneval.core.block import Source
from spaneval.core.schemes import OUTSIDE, parse_tag
from spaneval.readers import segmented, tagged_words
from spaneval.readers.request import Request

_SAMPLED_LINES, _SAMPLED_FIELDS = 100, 30
_MANY_LINES = 10
_ABOUT_COLUMNS = {"column", "token_column", "scheme", "suffix", "skip", "label_map"}


def read(request: Request) -> list[Source] | None:
    if sources := tagged_words.read(request, named=False):
        return sources
    settings = request.settings
    if len(request.sides) > 1 or settings.task not in ("auto", "words") or _ABOUT_COLUMNS.intersection(settings.given):
        return None
    lines = (line for line in request.file.sample if line.strip() and line[0] != "#")
    rows = [line.split(None, _SAMPLED_FIELDS) for line in islice(lines, _SAMPLED_LINES)]
    return segmented.read(request, named=False) if _words_resemble_tags(rows) else None


def _words_resemble_tags(rows: list[list[str]]) -> bool:
    """As in `a b c` or `I love NY`: a column looks like tags, but none does convincingly."""
    suspects = False
    for at, column in enumerate(zip_longest(*rows, fillvalue="")):
        tags = [field for field in column if parse_tag(field) or parse_tag(field, suffix=True)]
        if any(len(tag) > 1 and (at or tag[0].isupper()) for tag in tags) or (at and OUTSIDE in tags):
            return False
        if 2 * len(tags) >= len(rows):
            if _convince(tags, at, rows):
                return False
            suspects = True
    return suspects


def _convince(tags: list[str], at: int, rows: list[list[str]]) -> bool:
    """Whether a column of lone letters, or a first column of what could be tags, is a tag column."""
    width, _ = Counter(map(len, reversed(rows))).most_common(1)[0]
    last, throughout = at == width - 1, len(tags) > max(1, 0.8 * len(rows))
    if not at and throughout and len(rows) >= _MANY_LINES:
        return True
    if all(map(str.isupper, tags)):
        return last or (len(rows) > 1 and (at > 0 or width == 2 or len(set(tags)) > 1))
    unlike_the_words = not all(row[0].isascii() for row in rows)
    return throughout and (unlike_the_words or (last and not set(tags).isdisjoint("bo")))
