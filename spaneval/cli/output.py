"""Results to standard output; refusals and progress to standard error."""

import io
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import Any

from spaneval.model.errors import InputError
from spaneval.render.document import Document, Paragraph, Table
from spaneval.render.terminal import WIDTH, as_text, printable
from spaneval.scoring.pipeline import Progress

JSON = "json"
_QUIET_SECONDS = 1.0
_ITEMS_A_WRITE = 1000


def write(text: str, end: str = "\n") -> None:
    """In UTF-8 whatever the locale, so that a redirected report is the same everywhere."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    print(text, end=end, flush=True)


def write_json(fields: dict[str, Any]) -> None:
    """A value that is an iterator is written as it comes, as a list with an item a line."""
    import json

    on_one_line = json.JSONEncoder(ensure_ascii=False, check_circular=False).encode
    for number, (key, value) in enumerate(fields.items()):
        write(f"{',' if number else '{'}\n  {on_one_line(key)}: ", end="")
        if not isinstance(value, Iterator):
            write(json.dumps(value, indent=2, ensure_ascii=False).replace("\n", "\n  "), end="")
            continue
        before = "["
        while items := list(map(on_one_line, islice(value, _ITEMS_A_WRITE))):
            write(f"{before}\n    " + ",\n    ".join(items), end="")
            before = ","
        write("[]" if before == "[" else "\n  ]", end="")
    write("\n}")


def write_document(document: Document) -> None:
    on_terminal = sys.stdout.isatty()
    colour = on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    write(as_text(document, colour, min(shutil.get_terminal_size().columns, WIDTH) if on_terminal else WIDTH))


def chosen_form(as_json: bool, table: str | None) -> str | None:
    """JSON, a form of table, or None for the report. Ask before the work, so that a bad one is refused at once."""
    if table is None:
        return JSON if as_json else None
    if as_json:
        raise InputError("--json and --table are two forms of the same output; choose one")
    from spaneval.render.tables import check_form

    check_form(table)
    return table


def write_result(
    form: str | None, data: Callable[[], Any], report: Callable[[], Document], table: Callable[[], Table]
) -> None:
    """Make and print the one form that was asked for."""
    if form is None:
        write_document(report())
    elif form == JSON:
        write_json(data())
    else:
        from spaneval.render.tables import as_table

        write(as_table(table(), form))
        # A table has no room for notes, and they must not go unseen.
        warn([part for section in report() for part in section if getattr(part, "style", "") == "warning"])


def warn(notes: Sequence[Paragraph | Table]) -> None:
    if notes:
        print(as_text([list(notes)]), file=sys.stderr)


def complain(message: str) -> None:
    print("spaneval:", "\n".join(map(printable, message.split("\n"))), file=sys.stderr)


def fail_with(failures: Sequence[str]) -> None:
    """Exit with 1 if a gate has failed."""
    for failure in failures:
        complain(failure)
    if failures:
        raise SystemExit(1)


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
