"""`spaneval errors`"""

from typing import Annotated

from spaneval.cli.options import Gold, Json, Labels, Pred, TableForm, kind_option, top_option, with_settings
from spaneval.cli.output import chosen_form, progress_bar, write_result
from spaneval.explain.error_counts import ErrorWatcher
from spaneval.explain.errors import Errors, check_request
from spaneval.explain.grouping import KINDS
from spaneval.explain.result import Result
from spaneval.model.settings import Settings
from spaneval.render.errors import LISTED, error_report, error_table
from spaneval.scoring.pipeline import run_files

EXAMPLES = """Examples:

spaneval errors gold.conll pred.conll

spaneval errors gold.conll pred.conll --kind missed --label PER --top 50

spaneval errors gold.conll pred.conll --table csv > errors.csv"""

_NOT_IN_A_TABLE = "adds scores, and this table lists errors. Drop --table, or use `spaneval score --table`"


@with_settings()
def command(
    gold: Gold,
    pred: Pred = None,
    *,
    settings: Settings,
    kind: Annotated[list[str] | None, kind_option(KINDS)] = None,
    label: Labels = None,
    top: Annotated[
        int | None,
        top_option(
            f"List the N most frequent errors and the first N. Without it: {LISTED}, or all in JSON and tables."
        ),
    ] = None,
    as_json: Json = False,
    table: TableForm = None,
) -> None:
    """What went wrong, and where."""
    form = chosen_form(as_json, table)
    if table:
        settings.refuse_given(dict.fromkeys(("semeval", "beta", "by"), _NOT_IN_A_TABLE))
    check_request(settings, kind or (), top)
    listed = LISTED if top is None and form is None else top
    watcher = ErrorWatcher(kind or (), label or (), not settings.exact_labels, listed)
    with progress_bar() as progress:
        result = Result(run_files(gold, [pred], settings, [watcher.add], progress)[0])
    errors = Errors.watched(result, watcher, kind, label, top)
    write_result(form, errors.as_json, lambda: error_report(errors), lambda: error_table(errors))
