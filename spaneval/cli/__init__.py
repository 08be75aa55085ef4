"""The `spaneval` command."""

import gc
import os
import signal
import sys


def main() -> None:
    """Set the process up before numpy loads: most of a small run is start-up."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads take longer to start than they could save
    gc.set_threshold(200_000)  # imports and parsed records make many objects, and no garbage in cycles
    if hasattr(signal, "SIGPIPE"):  # end quietly when the reader has gone, as in `| head`
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        from spaneval.cli.app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 128 + signal.SIGINT
    gc.freeze()  # or Python would search every module for garbage on its way out
    sys.exit(status)
