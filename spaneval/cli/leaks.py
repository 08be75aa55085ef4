"""`spaneval leaks`"""

from typing import Annotated

from spaneval.cli.options import (
    Gold,
    Json,
    Pred,
    Require,
    TableForm,
    failures_of,
    gates_of,
    refuse_top_in_counts,
    top_option,
    with_settings,
)
from spaneval.cli.output import chosen_form, fail_with, progress_bar, write_result
from spaneval.explain.leaks import NOT_FOR_LEAKS, Leaks
from spaneval.explain.result import Result
from spaneval.model.settings import Settings
from spaneval.render.errors import LISTED
from spaneval.render.leaks import leak_report, leak_table
from spaneval.scoring.pipeline import run_files

EXAMPLES = """Examples:

spaneval leaks gold.jsonl found.jsonl

spaneval leaks gold.jsonl found.jsonl --top 0 --require 'PER_leaked_spans<=0' """


@with_settings(refused=NOT_FOR_LEAKS)
def command(
    gold: Gold,
    pred: Pred = None,
    *,
    settings: Settings,
    top: Annotated[
        int | None, top_option(f"List N leaks; 0 prints no text at all. Without it: {LISTED}, or all in JSON.")
    ] = None,
    require: Require = None,
    as_json: Json = False,
    table: TableForm = None,
) -> None:
    """What a redactor left readable."""
    form, gates = chosen_form(as_json, table), gates_of(require)
    refuse_top_in_counts(table, top)
    with progress_bar() as progress:
        leaks = Leaks.of(lambda own: Result(run_files(gold, [pred], own, progress=progress)[0]), settings, top)
    failures = failures_of(gates, leaks.metrics)
    write_result(form, leaks.to_dict, lambda: leak_report(leaks), lambda: leak_table(leaks))
    fail_with(failures)
