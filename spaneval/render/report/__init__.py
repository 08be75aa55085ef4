"""The report as one HTML page, which loads nothing from outside."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from importlib.resources import files

from spaneval.explain.comparison import Comparison
from spaneval.render.comparison import method, verdicts, with_short_names
from spaneval.render.document import Ratio, numeric_columns, shown
from spaneval.render.report.browser import browser_data
from spaneval.render.report.charts import forest
from spaneval.render.report.sections import MOST_LABELS, Scored, labels_by_system, system_section
from spaneval.render.terminal import printable

__all__ = ["LISTED", "Scored", "report_page"]

LISTED = 200_000  # errors of all systems together, unless another number is asked for


def report_page(systems: Sequence[Scored], compared: Comparison, top: int | None) -> Iterator[str]:
    """The page, piece by piece. `top` is how many errors of each system it lists."""
    import jinja2

    def file(name: str) -> str:
        return files(__package__).joinpath(name).read_text(encoding="utf-8")

    def finalize(value: object) -> object:
        return printable(value) if type(value) is str else value  # not Markup, which is our own

    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(file),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=finalize,
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {"shown": shown, "percent": lambda share: shown(Ratio(share)), "numeric": numeric_columns}
    environment.tests["ratio"] = lambda cell: isinstance(cell, Ratio)
    compared = with_short_names(compared)
    listed = LISTED // len(systems) if top is None else top
    script = file("page.js")
    return environment.get_template("page.html").generate(
        compared=compared,
        verdicts=verdicts(compared),
        method=method(compared),
        forest=forest(compared),
        labels_by_system=labels_by_system(compared),
        most_labels=MOST_LABELS,
        systems=[system_section(*pair, listed) for pair in zip(systems, compared.systems, strict=True)],
        errors=browser_data([system.errors for system in systems], listed),
        style=file("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
