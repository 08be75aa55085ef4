"""The subcommands. Each is a module with `command` and `EXAMPLES`, which is loaded only if it runs."""

import sys
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from typing import Annotated

import typer

from spaneval.cli.output import complain
from spaneval.model.errors import InputError
from spaneval.model.version import __version__

_GROUPS = {
    "Scoring": ("score", "compare", "grid"),
    "Explaining a score": ("errors", "diff", "curve", "report"),
    "Auditing": ("leaks", "agree"),
    "One file": ("check", "convert"),
    "Stand-ins for other tools": ("conlleval", "sighan"),
}
COMMANDS = {name: group for group, names in _GROUPS.items() for name in names}
REFUSED = 2


def _print_version(asked: bool) -> None:
    if asked:
        print(f"spaneval {__version__}")
        raise typer.Exit


def _spaneval(
    version: Annotated[
        bool, typer.Option("--version", metavar=" ", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Precision, recall and F1 for named entities and word segmentation.

    Start with: spaneval score GOLD PRED
    """


def run(arguments: list[str]) -> int:
    """Run a command line and give its exit status."""
    try:
        status = _run(arguments)
        sys.stdout.flush()
        return status
    except InputError as error:
        problem = error.for_command_line()
    except OSError as error:  # a named file that fails is an InputError
        problem = f"cannot write the output: {error.strerror or error}. Send it somewhere else, or make room"
    except MemoryError:
        problem = "out of memory. `spaneval score` needs the least; or split the input into parts"
    with suppress(OSError):
        complain(problem)
    return REFUSED


def application(names: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_spaneval)
    for name in names:
        module = import_module(f"spaneval.cli.{name}")
        app.command(name, epilog=module.EXAMPLES, rich_help_panel=COMMANDS[name])(module.command)
    return app


def _run(arguments: list[str]) -> int:
    app = application([name for name in COMMANDS if name in arguments[:1]] or COMMANDS)
    try:
        app(arguments, prog_name="spaneval")
    except SystemExit as exit_:
        return int(exit_.code or 0)
    return 0
