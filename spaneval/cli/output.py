"""Results to standard output; refusals and progress to standard error."""

import io
import json
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from spaneval.pipeline import Progress
from spaneval.render.document import Document
from spaneval.render.terminal import WIDTH, as_text, printable

_QUIET_SECONDS = 1.0


def write(text: str) -> None:
    """Text and a newline, in UTF-8 whatever the locale, so that a redirected report is the same everywhere."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    print(text)


def write_json(value: Any) -> None:
    write(json.dumps(value, indent=2, ensure_ascii=False))


def write_document(document: Document) -> None:
    on_terminal = sys.stdout.isatty()
    colour = on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    write(as_text(document, colour, min(shutil.get_terminal_size().columns, WIDTH) if on_terminal else WIDTH))


def complain(message: str) -> None:
    print("spaneval:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)


@contextmanager
def progress_bar() -> Iterator[Progress | None]:
    """A bar that appears, on a terminal, once a run has taken about a second."""
    if not sys.stderr.isatty():
        yield None
        return
    started = time.monotonic()
    bars: list[Any] = []

    def show(share: float | None) -> None:
        if not bars and time.monotonic() - started > _QUIET_SECONDS:
            import rich.console
            import rich.progress

            bars.append(
                closing.enter_context(rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True))
            )
            bars[0].add_task("Scoring", total=None if share is None else 1)
        for bar in bars:
            bar.update(bar.task_ids[0], completed=share or 0)

    with ExitStack() as closing:
        yield show
