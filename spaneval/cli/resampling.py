"""The options of the commands that resample. `score` declares them without loading the statistics."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from spaneval.cli.output import progress_bar
from spaneval.explain.result import Result
from spaneval.model.settings import Settings
from spaneval.scoring.pipeline import run_files

if TYPE_CHECKING:
    from spaneval.explain.comparison import Comparison

INTERVALS = "Intervals"

Resamples = Annotated[
    int | None,
    typer.Option(metavar="N", help="How many resamples to draw; 10,000 by default.", rich_help_panel=INTERVALS),
]
Seed = Annotated[
    int | None, typer.Option(metavar="N", help="The seed of the draws; 0 by default.", rich_help_panel=INTERVALS)
]


def resampling(resamples: int | None, seed: int | None) -> tuple[int, int]:
    """The two values, with their defaults, checked before any file is read."""
    from spaneval.explain.comparison import RESAMPLES, SEED, check_resampling

    chosen = RESAMPLES if resamples is None else resamples, SEED if seed is None else seed
    check_resampling(*chosen)
    return chosen


def compared_files(gold: str, preds: Sequence[str | None], settings: Settings, draws: tuple[int, int]) -> "Comparison":
    """It keeps each record's counts, and not the spans or the text."""
    from spaneval.explain.comparison import Comparison
    from spaneval.explain.ledger import Ledger

    ledgers = [Ledger.for_comparing(settings, len(preds)) for _ in preds]
    with progress_bar() as progress:
        tallies = run_files(gold, preds, settings, [ledger.add for ledger in ledgers], progress)
    return Comparison.of(list(map(Result, tallies)), *draws, ledgers=ledgers)
