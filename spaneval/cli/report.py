"""`spaneval report`"""

from pathlib import PurePath
from typing import Annotated

import typer

from spaneval.analysis.curves import Curves, has_scores
from spaneval.analysis.errors import Diagnosis, check_request
from spaneval.analysis.significance import Significance
from spaneval.cli.options import OUTPUT, Gold, with_settings
from spaneval.cli.output import progress_bar
from spaneval.cli.resampling import Resamples, Seed, resampling
from spaneval.cli.saving import saving
from spaneval.core.block import PRED
from spaneval.core.settings import Settings
from spaneval.core.summary import Summary
from spaneval.pipeline import run_files
from spaneval.render.report import LISTED, Scored, report_page

EXAMPLES = """Examples:

spaneval report gold.conll pred.conll -o report.html

spaneval report gold.conll baseline.conll new.jsonl -o report.html"""


@with_settings()
def command(
    gold: Gold,
    preds: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[PRED]...",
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
        int | None,
        typer.Option(
            metavar="N",
            help=f"List the first N errors of each system. Without it: {LISTED:,} of all together.",
            rich_help_panel=OUTPUT,
        ),
    ] = None,
    resamples: Resamples = None,
    seed: Seed = None,
) -> None:
    """One HTML page of scores, charts and errors to browse."""
    check_request(settings, top=top)
    draws = resampling(resamples, seed)
    files: list[str | None] = [*preds] if preds else [None]
    with saving(output, [gold, *files, settings.vocab]) as page:
        with progress_bar() as progress:
            summaries = list(map(Summary, run_files(gold, files, settings, progress=progress, every_match=True)))
        compared = Significance.of(summaries, *draws, _short_names(summaries))
        systems = [Scored(Diagnosis(one), Curves.of(one) if has_scores(one.tally) else None) for one in summaries]
        page.writelines(piece.encode(errors="backslashreplace") for piece in report_page(systems, compared, top))


def _short_names(summaries: list[Summary]) -> list[str]:
    """The predictions' paths without the folders that they all share."""
    paths = [PurePath(summary.tally.readings[PRED].name) for summary in summaries]
    shared = (folder for folder in paths[0].parents if all(folder in path.parents for path in paths))
    folder = next(shared, None)
    return [str(path.relative_to(folder) if folder else path) for path in paths]
