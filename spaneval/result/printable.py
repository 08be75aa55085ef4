"""How every returned object shows itself."""

from abc import ABC, abstractmethod

from spaneval.render.document import Document, Table
from spaneval.render.notebook import as_html
from spaneval.render.tables import TableForm, as_table
from spaneval.render.terminal import as_text


class Printable(ABC):
    """Prints as the command's report, and shows as tables in a notebook."""

    @abstractmethod
    def _report(self) -> Document: ...

    @abstractmethod
    def _table(self) -> Table: ...

    def table(self, form: TableForm = "markdown") -> str:
        """The main table as `markdown`, `latex` or `csv`."""
        return as_table(self._table(), form)

    def __str__(self) -> str:
        return as_text(self._report())

    def _repr_html_(self) -> str:
        return as_html(self._report())
