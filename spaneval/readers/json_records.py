"""Tells JSON and JSON Lines, by the file's name or by how it opens."""

import re

from spaneval.core.block import Source
from spaneval.readers.request import Request

SUFFIXES = (".json", ".jsonl", ".ndjson")
LINE_CHARACTERS = 64_000_000  # a whole export is often one line
_TRIED = 100_000  # characters of a line
_STRING = r'"(?:[^"\\\n]|\\.)*"'
# A key, or the first element of an array. A column file may open with a bracket too, but a tag follows that.
_OPENING = rf"\{{\s*{_STRING}\s*:|(?:\[\s*)+(?:\{{\s*{_STRING}\s*:|{_STRING}\s*[,\]]|\d+,|\][ \t]*[\n,\]])"


def read(request: Request, named: bool) -> list[Source] | None:
    file = request.file
    sample = file.sample  # also when it is named, to refuse an empty file
    if not (named or file.suffix in SUFFIXES or _opens_as_json(sample)):
        return None
    from spaneval.readers.records.json_sources import json_sources

    return json_sources(request)


def _opens_as_json(sample: list[str]) -> bool:
    lines = [line[:_TRIED].strip() for line in filter(str.strip, sample[:100])][:20]
    if not lines or lines[0][0] not in "{[" or not re.match(_OPENING, "\n".join([*lines, ""])):
        return False
    import json

    try:  # text may open like JSON, as in `[1, 2] are cited`
        json.loads(lines[0])
    except json.JSONDecodeError as error:
        return lines[0][0] == "{" or error.pos >= len(lines[0]) or len(lines[0]) > _TRIED // 2
    except (ValueError, RecursionError):
        pass
    return True
