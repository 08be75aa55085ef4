"""`spaneval curve`"""

from contextlib import ExitStack
from typing import Annotated

import typer

from spaneval.cli.options import NO_SLICES, OUTPUT, Gold, Json, Pred, TableForm, with_settings
from spaneval.cli.output import chosen_form, progress_bar, write_result
from spaneval.cli.saving import saving
from spaneval.explain.curve import Curve, wanted_of
from spaneval.explain.result import Result
from spaneval.model.settings import Settings
from spaneval.render.curve import curve_report, curve_table
from spaneval.render.plot import form_of, write_plot
from spaneval.scoring.pipeline import run_files

EXAMPLES = """Examples:

spaneval curve gold.conll pred.jsonl

spaneval curve gold.conll pred.jsonl --precision 0.95 --plot curve.pdf

spaneval curve sheet.csv --task labels --positive spam --table csv"""

_TARGET = "Target"
_AT_ONE_THRESHOLD = "describes one threshold, and a curve has many. Choose one, then run `spaneval score --threshold T`"


@with_settings(refused=dict.fromkeys(("semeval", "vocab"), _AT_ONE_THRESHOLD) | NO_SLICES)
def command(
    gold: Gold,
    pred: Pred = None,
    *,
    settings: Settings,
    precision: Annotated[
        float | None,
        typer.Option(metavar="P", help="Find the threshold for this precision, from 0 to 1.", rich_help_panel=_TARGET),
    ] = None,
    recall: Annotated[
        float | None,
        typer.Option(metavar="R", help="Find the threshold for this recall, from 0 to 1.", rich_help_panel=_TARGET),
    ] = None,
    as_json: Json = False,
    table: TableForm = None,
    plot: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Draw the curves in a .png, .svg or .pdf file.", rich_help_panel=OUTPUT),
    ] = None,
) -> None:
    """Precision against recall at every confidence threshold.

    --threshold leaves out the points below it, from average precision too.
    """
    form, wanted = chosen_form(as_json, table), wanted_of(precision, recall)
    with ExitStack() as closing:
        image = None if plot is None else (form_of(plot), closing.enter_context(saving(plot, (gold, pred))))
        with progress_bar() as progress:
            curve = Curve.of(Result(run_files(gold, [pred], settings, progress=progress)[0]), *wanted)
        if image:
            write_plot(curve, *image)
    write_result(form, curve.to_dict, lambda: curve_report(curve), lambda: curve_table(curve, form))
