"""The report as one HTML page, which loads nothing from outside. Its template, style and scripts are in `page/`."""

import base64
import hashlib
from collections.abc import Iterator, Sequence
from importlib.resources import files

from spaneval.explain.comparison import Comparison
from spaneval.explain.result import Result
from spaneval.render.comparison import method, verdicts, winner, with_short_names
from spaneval.render.document import Ratio, numeric_columns, shown
from spaneval.render.report.charts import forest
from spaneval.render.report.data import page_data
from spaneval.render.report.sections import explained, side_by_side, system_section
from spaneval.render.scores import counted_as
from spaneval.render.terminal import printable

LISTED = 200_000  # errors of all systems together, unless another number is asked for
_SCRIPTS = ("elements.js", "sentences.js", "filters.js", "browser.js", "curve.js", "tables.js")


def report_page(results: Sequence[Result], compared: Comparison, top: int | None) -> Iterator[str]:
    """The page, piece by piece. The first result is the baseline. `top` is how many errors of each it lists."""
    import jinja2

    def file(name: str) -> str:
        return files(__package__).joinpath("page", name).read_text(encoding="utf-8")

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
    listed = LISTED // len(results) if top is None else top
    ranked = sorted(explained(results, compared), key=lambda one: -one.system.overall.f1)
    script = '"use strict";\n' + "\n".join(map(file, _SCRIPTS))
    return environment.get_template("page.html").generate(
        compared=compared,
        baseline=compared.systems[0],
        counted_as=counted_as(results[0]),
        winner=winner(compared),
        verdicts=verdicts(compared),
        method=method(compared),
        forest=forest([one.system for one in ranked]),
        side_by_side=list(side_by_side(ranked)),
        systems=[system_section(one, listed) for one in ranked],
        data=page_data(ranked, listed),
        style=file("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
