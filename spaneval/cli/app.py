"""The subcommands. Each is a module with `command` and `EXAMPLES`, which is loaded only if it runs."""

import sys
from contextlib import suppress
from importlib import import_module
from typing import Annotated

import typer

from spaneval.cli.output import complain
from spaneval.model.errors import InputError
from spaneval.model.version import __version__

COMMANDS = (
    "score",
    "errors",
    "compare",
    "diff",
    "grid",
    "curve",
    "report",
    "leaks",
    "agree",
    "check",
    "convert",
    "conlleval",
    "sighan",
)
REFUSED = 2


def _print_version(asked: bool) -> None:
    if asked:
        print(f"spaneval {__version__}")
        raise typer.Exit


def _spaneval(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Show the version.")] = False,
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


def _run(arguments: list[str]) -> int:
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_spaneval)
    for name in [name for name in COMMANDS if name in arguments[:1]] or COMMANDS:
        module = import_module(f"spaneval.cli.{name}")
        app.command(name, epilog=module.EXAMPLES)(module.command)
    try:
        app(arguments, prog_name="spaneval")
    except SystemExit as exit_:
        return int(exit_.code or 0)
    return 0
