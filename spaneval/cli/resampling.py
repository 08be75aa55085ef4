"""The options of the commands that resample. `score` declares them without loading the statistics."""

from typing import Annotated

import typer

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
