"""`spaneval diff`"""

from typing import Annotated

import typer

from spaneval.cli.options import (
    NO_SLICES,
    Gold,
    Json,
    Labels,
    TableForm,
    kind_option,
    top_option,
    with_settings,
)
from spaneval.cli.output import chosen_form, progress_bar, write_result
from spaneval.explain.changes import CHANGES, Diff
from spaneval.explain.errors import check_kinds, check_request
from spaneval.explain.result import Result
from spaneval.model.settings import Settings
from spaneval.render.changes import change_report, change_table
from spaneval.render.errors import LISTED
from spaneval.scoring.pipeline import run_files

EXAMPLES = """Examples:

spaneval diff gold.conll old.conll new.conll

spaneval diff gold.conll old.conll new.jsonl --kind broken --label PER"""

_NO_SCORES = "adds scores, and this command lists changes; use `spaneval compare`"


@with_settings(refused=dict.fromkeys(("semeval", "beta"), _NO_SCORES) | NO_SLICES)
def command(
    gold: Gold,
    old: Annotated[str, typer.Argument(metavar="OLD", help="The earlier system's predictions.")],
    new: Annotated[str, typer.Argument(metavar="NEW", help="The later system's.")],
    *,
    settings: Settings,
    kind: Annotated[list[str] | None, kind_option(CHANGES)] = None,
    label: Labels = None,
    top: Annotated[
        int | None, top_option(f"List the first N changes. Without it: {LISTED}, or all in JSON and tables.")
    ] = None,
    as_json: Json = False,
    table: TableForm = None,
) -> None:
    """What a new system fixed, and what it broke."""
    form = chosen_form(as_json, table)
    check_request(settings, top=top)
    check_kinds(kind or (), CHANGES)
    with progress_bar() as progress:
        old_result, new_result = map(Result, run_files(gold, [old, new], settings, progress=progress))
    diff = Diff(old_result, new_result, kind, label, top)
    write_result(form, diff.as_json, lambda: change_report(diff), lambda: change_table(diff))
