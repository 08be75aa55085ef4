"""How every returned object shows itself. The renderers load only when one is shown."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from spaneval.render.document import Document, Table
    from spaneval.render.tables import TableForm


class Printable(ABC):
    """Cannot be changed, prints as the command's report, and shows as tables in a notebook."""

    @abstractmethod
    def _report(self) -> Document: ...

    @abstractmethod
    def _table(self, form: TableForm) -> Table: ...

    def table(self, form: TableForm = "markdown") -> str:
        """The main table as `markdown`, `latex` or `csv`."""
        from spaneval.render.tables import as_table

        return as_table(self._table(form), form)

    def __str__(self) -> str:
        from spaneval.render.terminal import as_text

        return as_text(self._report())

    def _repr_html_(self) -> str:
        from spaneval.render.notebook import as_html

        return as_html(self._report())

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a result cannot be changed, so {name!r} cannot be set")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"a result cannot be changed, so {name!r} cannot be deleted")


def materialised(fields: dict[str, Any]) -> dict[str, Any]:
    """With lists in place of its iterators."""
    return {key: list(value) if isinstance(value, Iterator) else value for key, value in fields.items()}
