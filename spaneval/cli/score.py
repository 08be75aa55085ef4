"""`spaneval score`"""

from typing import Annotated

import typer

from spaneval.cli.options import (
    NO_VALUE,
    OUTPUT,
    Gold,
    Json,
    Pred,
    Require,
    TableForm,
    failures_of,
    gates_of,
    with_settings,
)
from spaneval.cli.output import chosen_form, fail_with, progress_bar, write_result
from spaneval.cli.resampling import INTERVALS, Resamples, Seed, compared_files, resampling
from spaneval.explain.result import Result
from spaneval.model.errors import InputError
from spaneval.model.settings import Settings
from spaneval.render.scores import score_report, score_table
from spaneval.scoring.pipeline import run_files

EXAMPLES = """Examples:

spaneval score gold.conll pred.conll

spaneval score gold.conll pred.conll --ci

spaneval score gold.txt segmented.txt --vocab train.txt

spaneval score gold.conll pred.conll --by document

spaneval score gold.conll pred.conll --require 'f1>=0.9' --require 'PER_recall>=0.95' """


@with_settings(in_full=True)
def command(
    gold: Gold,
    pred: Pred = None,
    *,
    settings: Settings,
    as_json: Json = False,
    table: TableForm = None,
    fail_under: Annotated[
        float | None,
        typer.Option(metavar="F1", help="Exit with 1 if F1, from 0 to 1, is lower.", rich_help_panel=OUTPUT),
    ] = None,
    require: Require = None,
    ci: Annotated[
        bool, typer.Option("--ci", metavar=NO_VALUE, help="Add the 95% interval of F1.", rich_help_panel=INTERVALS)
    ] = False,
    resamples: Resamples = None,
    seed: Seed = None,
) -> None:
    """Precision, recall and F1."""
    if fail_under is not None and not 0 <= fail_under <= 1:
        raise InputError(f"--fail-under takes an F1 from 0 to 1, not {fail_under:g}; for 90%, give 0.9")
    if not ci and (resamples, seed) != (None, None):
        raise InputError(f"{'--resamples' if seed is None else '--seed'} is for the interval; add --ci, or drop it")
    form, gates = chosen_form(as_json, table), gates_of(require)
    compared = compared_files(gold, [pred], settings, resampling(resamples, seed)) if ci else None
    result = compared.systems[0].result if compared else _scored(gold, pred, settings)
    failures = failures_of(gates, result.metrics)
    if compared:
        from spaneval.render.comparison import interval_report, interval_table

        write_result(form, compared.scores_dict, lambda: interval_report(compared), lambda: interval_table(compared))
    else:
        write_result(form, result.to_dict, lambda: score_report(result), lambda: score_table(result))
    if fail_under is not None and result.f1 < fail_under:
        failures.append(f"F1 is {result.f1:.6g}, under {fail_under:g}")
    fail_with(failures)


def _scored(gold: str, pred: str | None, settings: Settings) -> Result:
    with progress_bar() as progress:
        return Result(run_files(gold, [pred], settings, keep=False, progress=progress)[0])
