"""The one exception that bad input raises, and what its messages are made of."""

from collections.abc import Iterable


class InputError(ValueError):
    """Input or options that cannot be scored. `place` is `FILE:LINE`, a sentence and token, or None."""

    def __init__(self, problem: str, place: str | None = None) -> None:
        super().__init__(problem, place)
        self.problem = problem
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {self.problem}" if self.place else self.problem


class Fault(Exception):
    """A problem with one of several values. Whoever knows where they came from makes it an InputError."""

    def __init__(self, index: int, problem: str) -> None:
        self.index, self.problem = index, problem


def quoted(value: object, limit: int = 60) -> str:
    """A user's value for a message: short, in quotes, with control characters spelled out."""
    if isinstance(value, str):
        return repr(value[:limit] + "…" * (len(value) > limit))
    shown = repr(value)
    return shown[:limit] + "…" * (len(shown) > limit)


def listed(values: Iterable[str], limit: int = 8) -> str:
    """The first few values, joined for a message."""
    items = list(values)
    more = f" and {len(items) - limit:,} more" if len(items) > limit else ""
    return ", ".join(items[:limit]) + more


def counted(number: float, noun: str) -> str:
    """`1 span`, `2 spans`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
