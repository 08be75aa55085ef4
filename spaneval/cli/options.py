"""The arguments and options that several commands share. The scoring options come from `Settings`."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import typer

from spaneval.model.errors import InputError
from spaneval.model.option_syntax import Syntax
from spaneval.model.settings import GROUPS, LIBRARY_ONLY, OPTIONS, Settings, flag

if TYPE_CHECKING:
    from spaneval.explain.metrics import Gate

OUTPUT = "Output"
NO_VALUE = " "  # as a switch's metavar; typer would show <bool>, as if it took one

Gold = Annotated[str, typer.Argument(metavar="GOLD", help="The right answers; - for standard input.")]
Pred = Annotated[
    str | None,
    typer.Argument(metavar="PRED", help="The predictions. Leave it out if GOLD holds both sides.", show_default=False),
]
Json = Annotated[bool, typer.Option("--json", metavar=NO_VALUE, help="Print JSON.", rich_help_panel=OUTPUT)]
TableForm = Annotated[
    str | None,
    typer.Option("--table", metavar="FORM", help="Print a table: markdown, latex or csv.", rich_help_panel=OUTPUT),
]

Labels = Annotated[
    list[str] | None,
    typer.Option("--label", metavar="LABEL", help="List only what has this label. Repeatable.", rich_help_panel=OUTPUT),
]

Require = Annotated[
    list[str] | None,
    typer.Option(
        metavar="'NAME>=BOUND'",
        help="Exit with 1 unless a number keeps a bound, with >= or <=. Repeatable.",
        rich_help_panel=OUTPUT,
    ),
]

NO_SLICES = {"by": "has no place in this command's output; use `spaneval score --by`"}
SCORING = tuple(name for name, option in OPTIONS.items() if option.group != LIBRARY_ONLY)
READING = ("task", *(name for name, option in OPTIONS.items() if option.group == "Reading"))
_OF_INPUT = ("Tags", "Alignment", "Reading")
_SEE_SCORE = "It also takes the options under Tags, Alignment and Reading in `spaneval score --help`."

_Command: TypeAlias = Callable[..., None]
_TYPES: dict[Syntax, Any] = {
    "switch": bool,
    "number": float | None,
    "count": int | None,
    "list": list[str] | None,
    "keys": list[str] | None,
    "map": list[str] | None,
}
_HELP_FOR_ONE_FILE = {
    "task": "What the file holds.",
    "format": "The file's format.",
    "span_key": "Where a span has its start, end, length, label, text or score.",
    "skip": "Drop the positions that have this tag.",
    "only": "Keep only this label.",
    "ignore": "Leave this label out.",
    "label_map": "Rename a label, or map a whole tag to O.",
}


def with_settings(
    names: Iterable[str] = SCORING,
    *,
    one_file: bool = False,
    refused: Mapping[str, str] | None = None,
    in_full: bool = False,
) -> Callable[[_Command], _Command]:
    """Give a command these options after its own, in place of its `settings` parameter, through which it gets them.

    `refused` says why some of them can have no effect in this command, and the help leaves those out. Unless it is
    `in_full`, it also leaves the options for reading a pair of files to the help of `score`.
    """
    reasons, brief = refused or {}, not in_full and not one_file
    names = sorted(names, key=lambda name: GROUPS.index(OPTIONS[name].group))
    options = [
        _parameter(name, one_file, name in reasons, brief and OPTIONS[name].group in _OF_INPUT) for name in names
    ]

    def decorate(command: _Command) -> _Command:
        @wraps(command)
        def with_options(**values: Any) -> None:
            settings = Settings.of({option.name: values.pop(option.name) for option in options})
            settings.refuse_given(reasons)
            command(settings=settings, **values)

        own = inspect.signature(command).parameters.values()
        parameters = [*(one for one in own if one.name != "settings"), *options]
        with_options.__doc__ = f"{inspect.getdoc(command)}\n\n{_SEE_SCORE}" if brief else command.__doc__
        with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return with_options

    return decorate


def kind_option(kinds: Iterable[str]) -> Any:
    return typer.Option(
        "--kind", metavar="KIND", help=f"Only this kind: {', '.join(kinds)}. Repeatable.", rich_help_panel=OUTPUT
    )


def top_option(effect: str) -> Any:
    return typer.Option(metavar="N", help=effect, rich_help_panel=OUTPUT)


def refuse_top_in_counts(table: str | None, top: int | None) -> None:
    if table and top:
        raise InputError("--top says how many to list, and this table has only counts; drop one of them")


def gates_of(required: list[str] | None) -> list["Gate"]:
    """Call it before any file is read, so that a faulty one is refused at once."""
    if not required:
        return []
    from spaneval.explain.metrics import Gate

    return list(map(Gate.of, required))


def failures_of(gates: list["Gate"], metrics: Callable[[], Mapping[str, float]]) -> list[str]:
    found = metrics() if gates else {}
    return list(filter(None, (gate.failure(found) for gate in gates)))


def _parameter(name: str, one_file: bool, refused: bool, unlisted: bool) -> inspect.Parameter:
    option = OPTIONS[name]
    declared = typer.Option(
        flag(name),
        help=None if refused else _help(name, one_file),
        metavar=NO_VALUE if option.syntax == "switch" else option.metavar or "NAME",
        rich_help_panel=option.group,
        show_default=False,
        hidden=refused or unlisted,
    )
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=False if option.syntax == "switch" else None,
        annotation=Annotated[_TYPES.get(option.syntax, str | None), declared],
    )


def _help(name: str, one_file: bool) -> str:
    option = OPTIONS[name]
    text = _HELP_FOR_ONE_FILE.get(name, option.help) if one_file else option.help
    if option.choices:
        text += f" One of: {option.choices[0]} (default), {', '.join(option.choices[1:])}."
    if option.syntax == "sided" and not one_file:
        text += " Two values are GOLD,PRED."
    return text + " Repeatable." * (option.syntax in ("list", "map", "keys"))
