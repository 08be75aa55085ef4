"""Timing, and the rows of the table."""

import json
import math
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

SPANEVAL = str(Path(sys.executable).with_name("spaneval"))
# A child's peak memory starts at its parent's, so a small process stands between this one and the command.
_MEASURED = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
"""


class Row(NamedTuple):
    cells: tuple[str, ...]
    missed: bool

    def __str__(self):
        return f"| {' | '.join(self.cells)}{' **missed**' * self.missed} |"


class Timed(NamedTuple):
    seconds: float
    value: object


def race(*calls, seconds=2.0, rounds=3):
    """Each call's best time and its value. The calls take turns, so that a busy moment hits them alike."""
    best = [Timed(math.inf, None)] * len(calls)
    started, done = time.perf_counter(), 0
    while done < rounds or time.perf_counter() - started < seconds:
        for number, call in enumerate(calls):
            turn = time.perf_counter()
            while True:  # quick calls repeat, so that they are not only timed on a cold cache
                before = time.perf_counter()
                value = call()
                after = time.perf_counter()
                best[number] = Timed(min(best[number].seconds, after - before), value)
                if after - turn > 0.05:
                    break
        done += 1
    return best


def command(*arguments, status=0):
    """A call that runs a whole process and gives what it printed."""

    def call():
        done = subprocess.run(list(map(str, arguments)), capture_output=True, text=True, check=False)
        if done.returncode != status:
            raise RuntimeError(f"{arguments} exited with {done.returncode}: {done.stderr}")
        return done.stdout

    return call


def overall(printed):
    """The overall counts in what `--json` printed."""
    return json.loads(printed)["overall"]


def peak_memory(*arguments):
    """Of a whole process, in MiB."""
    return float(command(sys.executable, "-c", _MEASURED, *arguments)())


def agree(ours, theirs, tolerance=1e-9):
    if not math.isclose(ours, theirs, abs_tol=tolerance):
        raise AssertionError(f"the two sides disagree: {ours} against {theirs}")


def faster(work, ours, peer, theirs, floor=None, aim=None):
    """A row for being at least `floor` times as fast as a peer. Times are in seconds."""
    ratio = theirs / ours
    cells = work, _time(ours), peer, _time(theirs), f"{ratio:.1f}× as fast", _targets("≥", floor, aim, "×")
    return Row(cells, floor is not None and ratio < floor)


def within(work, ours, yardstick, theirs, ceiling=None, aim=None):
    """A row for taking at most `ceiling` times as long as a yardstick."""
    ratio = ours / theirs
    cells = work, _time(ours), yardstick, _time(theirs), f"{ratio:.2f}× the time", _targets("≤", ceiling, aim, "×")
    return Row(cells, ceiling is not None and ratio > ceiling)


def amount(work, value, unit, ceiling=None, aim=None):
    """A row for a figure with no peer, such as memory."""
    cells = work, f"{value:.3g} {unit}", "", "", "", _targets("≤", ceiling, aim, f" {unit}")
    return Row(cells, ceiling is not None and value > ceiling)


def _targets(sign, bound, aim, unit):
    return ", ".join(f"{sign} {value:g}{unit}" for value in (bound, aim) if value is not None)


def _time(seconds):
    if seconds < 1e-3:
        return f"{seconds * 1e6:.0f} µs"
    return f"{seconds * 1e3:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
