"""Tells text with inline tags, such as `<PER>Ana</PER>`."""

from spaneval.core.block import Source
from spaneval.readers.request import Request

# Segmented text from the web, or with sentence marks, has these too.
_NOT_LABELS = {"a", "b", "div", "em", "font", "i", "p", "s", "strong", "sub", "sup", "u"}


def read(request: Request, named: bool) -> list[Source] | None:
    if not named and (request.settings.task in ("words", "labels") or not _has_tags(request)):
        return None
    from spaneval.readers.records.inline_files import inline_source

    return [inline_source(request)]


def _has_tags(request: Request) -> bool:
    sample = request.file.sample
    if not (closing := [line for line in sample if "</" in line]):
        return False
    from spaneval.readers.records.markup import closed_names
    from spaneval.readers.segmented import BEST_TAGS, choose_separator

    given = request.settings.separator[request.sides[0]]
    if request.settings.task == "auto" and choose_separator(given, list(filter(str.strip, sample))) == "|":
        closing = [BEST_TAGS.sub("", line) for line in closing]
    return bool(closed_names(closing) - _NOT_LABELS)
