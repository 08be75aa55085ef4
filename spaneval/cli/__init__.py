"""The `spaneval` command."""

import gc
import os
import signal
import sys
from contextlib import suppress


def main() -> None:
    """Set the process up before numpy loads: most of a small run is start-up."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads take longer to start than they could save
    gc.set_threshold(200_000)  # imports and parsed records make many objects, and no garbage in cycles
    if hasattr(signal, "SIGPIPE"):  # end quietly when the reader has gone, as in `| head`
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    for name in ("SIGTERM", "SIGHUP"):  # unwind as on Ctrl-C, so that no half-written file stays
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:  # not under nohup
            signal.signal(getattr(signal, name), _exit_on_signal)
    _replace_closed_streams()
    try:
        from spaneval.cli.app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):  # what could not be written was refused; Python would try again, and exit with 120
            stream.close()
    gc.freeze()  # or Python would search every module for garbage on its way out
    sys.exit(status)


def _exit_on_signal(number: int, frame: object) -> None:
    sys.exit(128 + number)


def _replace_closed_streams() -> None:
    """Python has None for a stream that was closed, as by `<&-`. Make using one fail as any bad file does."""
    if sys.stdin is None:
        sys.stdin = os.fdopen(os.open(os.devnull, os.O_WRONLY), "r")
    if sys.stdout is None:
        sys.stdout = os.fdopen(os.open(os.devnull, os.O_RDONLY), "w")
    if sys.stderr is None:
        sys.stderr = os.fdopen(os.open(os.devnull, os.O_WRONLY), "w")
