"""`spaneval report`"""

from typing import Annotated

import typer

from spaneval.cli.options import OUTPUT, Gold, Json, TableForm, top_option, with_settings
from spaneval.cli.output import chosen_form, progress_bar, write_result
from spaneval.cli.resampling import Resamples, Seed, resampling
from spaneval.cli.saving import STANDARD_OUTPUT, saving
from spaneval.explain.comparison import Comparison
from spaneval.explain.errors import check_request
from spaneval.explain.result import Result
from spaneval.model.errors import InputError
from spaneval.model.settings import Settings
from spaneval.render.comparison import comparison_report, comparison_table
from spaneval.render.report import LISTED, report_page
from spaneval.scoring.pipeline import run_files

EXAMPLES = """Examples:

spaneval report gold.conll pred.conll -o report.html

spaneval report gold.conll baseline.conll new.jsonl --by length -o report.html"""


@with_settings()
def command(
    gold: Gold,
    preds: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="PRED...",
            help="Each system's predictions; the first is the baseline. Leave it out if GOLD holds both sides.",
            show_default=False,
        ),
    ] = None,
    *,
    settings: Settings,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE.html", help="The page to write.", rich_help_panel=OUTPUT)
    ],
    top: Annotated[
        int | None, top_option(f"List the first N errors of each system. Without it: {LISTED:,} of all together.")
    ] = None,
    as_json: Json = False,
    table: TableForm = None,
    resamples: Resamples = None,
    seed: Seed = None,
) -> None:
    """One HTML page of scores, charts and errors to browse.

    With --json or --table, it also prints the page's figures, as `spaneval compare` does.
    """
    form, draws = chosen_form(as_json, table), resampling(resamples, seed)
    if form and output in STANDARD_OUTPUT:
        raise InputError("the page and the figures cannot both go to standard output; give -o a file's name")
    if settings.match != "coverage":
        check_request(settings, top=top)
    elif top is not None:
        raise InputError("--top limits the errors listed, and --match coverage has none to list; drop one of them")
    files: list[str | None] = [*preds] if preds else [None]
    with saving(output, [gold, *files, settings.vocab]) as page:
        with progress_bar() as progress:
            results = list(map(Result, run_files(gold, files, settings, progress=progress, every_match=True)))
        compared = Comparison.of(results, *draws)
        page.writelines(piece.encode(errors="backslashreplace") for piece in report_page(results, compared, top))
    if form:
        write_result(
            form, compared.to_dict, lambda: comparison_report(compared), lambda: comparison_table(compared, form)
        )
