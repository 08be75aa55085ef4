"""`spaneval compare`"""

from typing import Annotated

import typer

from spaneval.cli.options import NO_VALUE, OUTPUT, Gold, Json, TableForm, with_settings
from spaneval.cli.output import chosen_form, fail_with, write_result
from spaneval.cli.resampling import Resamples, Seed, compared_files, resampling
from spaneval.model.errors import InputError
from spaneval.model.settings import Settings
from spaneval.render.comparison import comparison_report, comparison_table

EXAMPLES = """Examples:

spaneval compare gold.conll baseline.conll new.conll

spaneval compare gold.conll run1.conll run2.conll run3.conll --table latex"""


@with_settings()
def command(
    gold: Gold,
    preds: Annotated[
        list[str],
        typer.Argument(metavar="PRED PRED...", help="Each system's predictions. The first is the baseline."),
    ],
    *,
    settings: Settings,
    as_json: Json = False,
    table: TableForm = None,
    fail_if_worse: Annotated[
        bool,
        typer.Option(
            "--fail-if-worse",
            metavar=NO_VALUE,
            help="Exit with 1 if a system is significantly worse than the first.",
            rich_help_panel=OUTPUT,
        ),
    ] = False,
    resamples: Resamples = None,
    seed: Seed = None,
) -> None:
    """Whether one system is really better: intervals and paired tests."""
    form, draws = chosen_form(as_json, table), resampling(resamples, seed)
    if fail_if_worse and len(preds) < 2:
        raise InputError("--fail-if-worse sets a system against the first; give a second prediction")
    compared = compared_files(gold, preds, settings, draws)
    write_result(form, compared.to_dict, lambda: comparison_report(compared), lambda: comparison_table(compared, form))
    worse = [pair for pair in compared.pairs if fail_if_worse and pair.significant and pair.delta < 0]
    fail_with([f"{pair.b} is significantly worse than {pair.a}" for pair in worse])
