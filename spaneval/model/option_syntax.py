"""How an option is written: what values each kind takes, and how a value is spelled again."""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from typing import Any, Literal, NamedTuple

from spaneval.model.errors import InputError, quoted
from spaneval.model.id2label import names_of_ids

_ALIASES = {"bio": "iob2", "bioes": "iobes", "utf-16": "utf16"}

BySide = tuple[str, str]
Syntax = Literal["value", "sided", "switch", "number", "count", "list", "map", "file", "names", "keys"]


class Option(NamedTuple):
    """How a setting is given. A `sided` one takes one value, or gold's and the prediction's."""

    syntax: Syntax
    group: str
    help: str
    metavar: str = ""
    choices: tuple[str, ...] = ()
    flag: str = ""  # on the command line, and in messages
    name: str = ""  # as a keyword

    def checked(self, value: object) -> Any:
        """A user's value in the form that `Settings` holds."""
        return _CHECKS[self.syntax](self, value)

    def spelled(self, value: Any) -> str:
        """A checked value in a signature."""
        match self.syntax:
            case "sided":
                return ",".join(dict.fromkeys(value))
            case "list":
                return ",".join(value)
            case "map":
                return ",".join(map("=".join, value))
            case "switch":
                return "yes"
            case "file" | "names":
                digest = zlib.crc32("\n".join(sorted(map(str, value))).encode(errors="surrogatepass"))
                return f"{len(value)}#{digest:08x}"
            case _:
                return str(value)

    def as_flags(self, value: Any) -> list[str]:
        """A checked value as on the command line. A file is told by its number of entries."""
        match self.syntax:
            case "switch":
                return [self.flag]
            case "file" | "names":
                return [f"{self.flag} ({len(value):,} entries)"]
            case "list" | "keys" | "map":
                return [f"{self.flag} {'='.join(one) if self.syntax == 'map' else one}" for one in value]
            case _:
                return [f"{self.flag} {self.spelled(value)}"]


def _value(option: Option, value: object) -> str:
    text, choices = str(value), option.choices
    if not choices:
        return text
    choice = _ALIASES.get(text.lower(), text.lower())
    if choice not in choices:
        raise InputError(f"{option.flag} cannot be {quoted(value)}; choose from {', '.join(choices)}")
    return choice


def _sided(option: Option, value: object) -> BySide:
    if isinstance(value, tuple | list):
        values = list(value)
    else:
        values = [value] if value == "," else list(str(value).split(","))
    if len(values) not in (1, 2) or "" in values:
        raise InputError(f"{option.flag} takes one value, or two as GOLD,PRED, not {quoted(value)}")
    return _value(option, values[0]), _value(option, values[-1])


def _switch(option: Option, value: object) -> bool:
    if value not in (True, False):
        raise InputError(f"{option.name} is True or False, not {quoted(value)}")
    return bool(value)


def _number(option: Option, value: object) -> float:
    if not isinstance(value, Real) or not math.isfinite(value):
        raise InputError(f"{option.flag} takes a number, not {quoted(value)}")
    return float(value)


def _count(option: Option, value: object) -> int:
    if not isinstance(value, Integral) or isinstance(value, bool) or int(value) < 1:
        raise InputError(f"{option.flag} takes a whole number from 1, not {quoted(value)}")
    return int(value)


def _list(option: Option, values: object) -> tuple[str, ...]:
    if isinstance(values, str) or not isinstance(values, Iterable):
        return (str(values),)
    return tuple(sorted(set(map(str, values))))


def _keys(option: Option, keys: object) -> tuple[str, ...]:
    given = tuple(map(str, keys if isinstance(keys, Iterable) and not isinstance(keys, str) else [keys]))
    if len(set(given)) < len(given) or hasattr(keys, "tolist"):
        raise InputError(
            f"{option.flag} takes keys, each once. In Python, each record's value goes in a dict under its key"
        )
    return given


def _map(option: Option, value: object) -> tuple[tuple[str, str], ...]:
    if isinstance(value, Mapping):
        pairs = [(str(old), str(new)) for old, new in value.items()]
    else:
        pairs = [(old, new) for old, _, new in (pair.partition("=") for pair in _list(option, value))]
    targets: dict[str, str] = {}
    for old, new in pairs:
        if not old or not new:
            raise InputError(f"{option.flag} takes {option.metavar}, not {quoted(old or new)}")
        if targets.setdefault(old, new) != new:
            raise InputError(f"{option.flag} gives {quoted(old)} two values; keep one")
    return tuple(sorted(targets.items()))


_CHECKS: dict[Syntax, Callable[[Option, Any], Any]] = {
    "value": _value,
    "sided": _sided,
    "switch": _switch,
    "number": _number,
    "count": _count,
    "list": _list,
    "keys": _keys,
    "map": _map,
    "file": lambda option, value: value,  # the vocabulary reader turns it into a frozenset
    "names": lambda option, value: names_of_ids(value),
}
