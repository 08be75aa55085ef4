"""A record's tokens or tags as one string, each followed by NUL, so that no object a token outlives the parsing."""

from collections.abc import Sequence
from itertools import repeat
from operator import add
from typing import Any

import numpy as np

from spaneval.core.arrays import Ints, where
from spaneval.core.errors import Fault
from spaneval.core.text import PADDING, Text
from spaneval.readers.objects import sentence_offsets
from spaneval.readers.records.batch import shown

END = "\0"


def packed(lists: Sequence[Sequence[Any]], noun: str = "token", kinds: tuple[type, ...] = (str,)) -> list[str]:
    """Items of the other `kinds` are spelled as strings."""
    try:
        strings = list(map(add, map(END.join, lists), repeat(END)))
    except TypeError:
        _check(lists, noun, kinds)
        strings = [END.join(map(str, items)) + END for items in lists]
    if not all(lists):
        strings = [string if items else "" for string, items in zip(strings, lists, strict=True)]
    data = np.frombuffer("".join(strings).encode(errors="surrogatepass"), np.uint8)
    if len(data) - np.count_nonzero(data) != sum(map(len, lists)):  # many times as quick as str.count
        _check(lists, noun, kinds)
    return strings


def _check(lists: Sequence[Sequence[Any]], noun: str, kinds: tuple[type, ...]) -> None:
    for index, items in enumerate(lists):
        for item in items:
            if not isinstance(item, kinds) or END in str(item):
                raise Fault(index, f"{shown(item)} is not a {noun}, which is a string with no NUL in it")


def spaced(string: str) -> str:
    return string.replace(END, " ")


def unpacked(strings: Sequence[str]) -> tuple[Text, Ints]:
    """All the items end to end; and how many come before each record, and in all."""
    encoded = list(map(str.encode, strings, repeat("utf-8"), repeat("surrogatepass")))
    data = np.frombuffer(b"".join([*encoded, PADDING]), np.uint8)
    ends = where(data[: -len(PADDING)] == ord(END))
    bounds = ends.searchsorted(sentence_offsets(encoded))
    return Text(data, np.append(0, ends + 1)[:-1], ends), bounds
