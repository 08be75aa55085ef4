"""Tells PubTator files, which open with `ID|t|title`."""

import re

from spaneval.core.block import Source
from spaneval.readers.request import Request


def read(request: Request, named: bool) -> list[Source] | None:
    if not (named or request.file.suffix == ".pubtator" or _opens_with_title(request.file.sample)):
        return None
    from spaneval.readers.records.pubtator_files import pubtator_source

    return [pubtator_source(request)]


def _opens_with_title(sample: list[str]) -> bool:
    """The next line must be of the same document: `don|t|know` is segmented text."""
    first, second, *_ = *filter(str.strip, sample), ""
    name, mark, _ = first.partition("|t|")
    if not mark or not re.fullmatch(r"[^\s|]+", name):
        return False
    only_a_title = name.isdecimal() and (not second or "|t|" in second)
    return only_a_title or second.startswith((f"{name}|a|", f"{name}\t"))
