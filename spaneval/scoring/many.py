"""Many runs scored at once, on every core or on any executor."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from spaneval.model.block import GOLD
from spaneval.model.errors import InputError, counted
from spaneval.model.settings import Settings
from spaneval.read.ahead import usable_cores
from spaneval.read.patterns import Run
from spaneval.read.plan import HeldGold
from spaneval.read.stream import InputFile
from spaneval.scoring.pipeline import Progress, run_files
from spaneval.scoring.tally import Tally

_FEWEST_BYTES = 8_000_000  # of predictions; less is scored sooner than processes start
_JOBS_A_CORE = 4


class _Job(NamedTuple):
    gold: str
    content: bytes | None  # None for a folder
    preds: list[str]
    settings: Settings


def run_many(
    runs: Sequence[Run], settings: Settings, executor: Executor | None, progress: Progress | None
) -> list[Tally]:
    """In the order of the runs. If any is refused, the refusal names them all."""
    cores = usable_cores()
    place = os.path.abspath if executor else str  # its workers may have another working folder
    by_gold: dict[str, list[str]] = {}
    for run in runs:
        by_gold.setdefault(place(run.gold), []).append(place(run.pred))
    jobs = list(_jobs(by_gold, -(-len(runs) // (_JOBS_A_CORE * cores)), settings))
    outcomes: dict[str, Tally | InputError] = {}
    with ExitStack() as closing:
        if (
            not executor
            and min(cores, len(jobs)) > 1
            and sum(Path(run.pred).stat().st_size for run in runs) >= _FEWEST_BYTES
        ):
            executor = ProcessPoolExecutor(min(cores, len(jobs)))
            closing.callback(executor.shutdown, cancel_futures=True)
        futures = [executor.submit(_scored, job) for job in jobs] if executor else []
        for job, found in zip(jobs, (one.result() for one in futures) if executor else map(_scored, jobs), strict=True):
            outcomes.update(zip(job.preds, found, strict=True))
            if progress:
                progress(len(outcomes) / len(runs))
    _refuse_all({pred: one for pred, one in outcomes.items() if isinstance(one, InputError)}, len(runs))
    return [one for run in runs if isinstance(one := outcomes[place(run.pred)], Tally)]


def _refuse_all(refused: dict[str, InputError], runs: int) -> None:
    """A fault in gold is told once, with the predictions that it stopped."""
    stopped: dict[str, list[str]] = {}
    for pred, error in refused.items():
        stopped.setdefault(f"{error.place or pred}: {error.message}", []).append(pred)
    lines = (
        reason if reason.startswith(preds[0]) else f"{', '.join(preds)}: {reason}" for reason, preds in stopped.items()
    )
    if refused:
        raise InputError("\n  ".join([f"{len(refused):,} of {counted(runs, 'run')} cannot be scored:", *lines]))


def _jobs(by_gold: dict[str, list[str]], most_runs: int, settings: Settings) -> Iterator[_Job]:
    for gold, preds in by_gold.items():
        with ExitStack() as closing:
            content = InputFile(gold, settings.encoding[GOLD], closing).held()
        yield from (_Job(gold, content, preds[at : at + most_runs], settings) for at in range(0, len(preds), most_runs))


def _scored(job: _Job) -> list[Tally | InputError]:
    found: list[Tally | InputError] = []
    with ExitStack() as closing:
        gold, settings = HeldGold(job.gold, job.content, closing), job.settings
        for pred in job.preds:
            try:
                (tally,) = run_files(gold, [pred], settings, keep=False)
                found.append(tally)
                settings = tally.settings  # with the vocabulary read
            except InputError as error:
                found.append(error)
    return found
