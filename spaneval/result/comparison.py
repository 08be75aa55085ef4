"""What `compare` returns."""

from spaneval.analysis.significance import Significance
from spaneval.render.comparison import comparison_report, comparison_table, verdicts, with_short_names
from spaneval.render.document import Document, Table
from spaneval.result.printable import Printable


class Comparison(Significance, Printable):
    """Immutable intervals and paired tests. It prints as the report, and pickles."""

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a comparison cannot be changed, so {name!r} cannot be set")

    def __repr__(self) -> str:
        systems = "; ".join(f"{one.name} f1={one.overall.f1:.4f}" for one in self.systems)
        return f"<Comparison {systems}>"

    @property
    def verdict(self) -> str:
        """What the tests found, in plain words, a line for each pair."""
        return "\n".join(paragraph.text for paragraph in verdicts(with_short_names(self)))

    def _report(self) -> Document:
        return comparison_report(self)

    def _table(self) -> Table:
        return comparison_table(self)
