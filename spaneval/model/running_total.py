"""A sum whose terms may be worked out only when the sum is asked for."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, Protocol, Self, TypeVar


class _Addable(Protocol):
    def __add__(self, other: Self) -> Self: ...


_Value = TypeVar("_Value", bound=_Addable)


class RunningTotal(Generic[_Value]):
    """For counts that only a report shows, since a caller in a training loop often wants F1 alone."""

    __slots__ = ("_state",)

    def __init__(self, value: _Value) -> None:
        self._state: tuple[_Value, list[Callable[[], _Value]]] = value, []  # one attribute, as threads may share it

    def add(self, term: Callable[[], _Value], at_once: bool) -> None:
        """A term that waits holds on to its input, so those of a file are worked out `at_once`."""
        self._state[1].append(term)
        if at_once:
            self.value()

    def value(self) -> _Value:
        value, terms = self._state
        for term in terms:
            value = value + term()
        self._state = value, []
        return value

    def __add__(self, other: RunningTotal[_Value]) -> RunningTotal[_Value]:
        return RunningTotal(self.value() + other.value())

    def __reduce__(self) -> tuple[Any, ...]:
        return RunningTotal, (self.value(),)
