"""The one exception that bad input raises, and what its messages are made of."""

import re
from collections.abc import Callable, Iterable
from typing import Any

# Messages name options as the command line does. A value that is not one of an option's fixed choices stands with
# its flag between backticks, as in `--column 3`. What a user wrote stands between quotes, and is left as it is.
_OPTION = re.compile(
    r"""(?<!\w)(?:'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*")"""
    r"|`(?P<flag>--[a-z0-9-]+) (?P<value>[^`\n]+)`"
    r"|(?<![\w-])(?P<bare>--[a-z][a-z0-9-]*)(?: (?P<next>[a-z0-9-]+(?:,[a-z0-9-]+)?))?"
)


class InputError(ValueError):
    """Input or options that cannot be scored. `place` is `FILE:LINE`, a sentence and token, or None."""

    __module__ = "spaneval"  # as tracebacks show it

    def __init__(self, message: str, place: str | None = None) -> None:
        super().__init__(message, place)
        self.message = message
        self.place = place

    @property
    def problem(self) -> str:
        """What was found and what to do, with options named as Python keywords."""
        return _OPTION.sub(_as_keyword, self.message)

    def __str__(self) -> str:
        return self._at_place(self.problem)

    def for_command_line(self) -> str:
        return self._at_place(_OPTION.sub(_as_flag, self.message))

    def _at_place(self, problem: str) -> str:
        return f"{self.place}: {problem}" if self.place else problem


def _as_flag(found: re.Match[str]) -> str:
    if not found["flag"]:
        return found[0]
    import shlex

    plain = re.fullmatch(r"[\w,=.+/-]+", found["value"])
    return f"{found['flag']} {found['value'] if plain else shlex.quote(found['value'])}"


def _as_keyword(found: re.Match[str]) -> str:
    from spaneval.model.settings import as_keyword, is_choice

    if found["flag"]:
        return as_keyword(found["flag"], found["value"])
    if not found["bare"]:
        return found[0]
    if found["next"] and is_choice(found["bare"], found["next"]):
        return as_keyword(found["bare"], found["next"])
    keyword, is_advice = as_keyword(found["bare"]), found.string.endswith(("with ", "add "), 0, found.start())
    return (keyword if is_advice else keyword.removesuffix("=")) + found[0].removeprefix(found["bare"])


class Fault(Exception):
    """A problem with one of several values. Whoever knows where they came from makes it an InputError."""

    def __init__(self, index: int, problem: str) -> None:
        self.index, self.problem = index, problem


def each_converted(convert: Callable[..., Any], *columns: list[Any]) -> list[Any]:
    """Like `map`, but a ValueError becomes a Fault at its row."""
    converted = []
    try:
        for values in zip(*columns, strict=True):
            converted.append(convert(*values))
    except ValueError as error:
        raise Fault(len(converted), str(error)) from None
    return converted


def quoted(value: object, limit: int = 60) -> str:
    """A user's value for a message: short, in quotes, with control characters spelled out."""
    if isinstance(value, str):
        return repr(value[:limit] + "…" * (len(value) > limit))
    spelled = repr(value)
    return spelled[:limit] + "…" * (len(spelled) > limit)


def shown(value: object) -> str:
    """Like `quoted`, for a value that may be huge or deeply nested."""
    import reprlib

    short = reprlib.Repr()
    short.maxlevel, short.maxdict, short.maxstring = 3, 8, 60
    return short.repr(value)[:200]


def listed(values: Iterable[str], limit: int = 8) -> str:
    """The first few values, joined for a message."""
    items = list(values)
    more = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(items[:limit]) + more


def told_apart(names: list[str]) -> list[str]:
    """A name that repeats gets its number in the list."""
    return [f"{name} ({at})" if names.count(name) > 1 else name for at, name in enumerate(names, 1)]


def counted(number: float, noun: str) -> str:
    """`1 span`, `2 spans`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
