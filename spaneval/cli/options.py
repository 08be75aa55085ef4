"""The arguments and options that several commands share. The scoring options come from `Settings`."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

import typer

from spaneval.core.settings import LIBRARY_ONLY, OPTIONS, Form, Settings, flag

OUTPUT = "Output"

Gold = Annotated[str, typer.Argument(metavar="GOLD", help="The right answers; - for standard input.")]
Pred = Annotated[
    str | None,
    typer.Argument(
        metavar="[PRED]", help="The predictions. Leave it out if GOLD holds both sides.", show_default=False
    ),
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.", rich_help_panel=OUTPUT)]
TableForm = Annotated[
    str | None,
    typer.Option("--table", metavar="FORM", help="Print a table: markdown, latex or csv.", rich_help_panel=OUTPUT),
]

_TYPES: dict[Form, Any] = {"switch": bool, "number": float | None, "list": list[str] | None, "map": list[str] | None}


def with_settings(*without: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Give a command the scoring options, but for those named. It gets them as its `settings` parameter."""
    names = [name for name, option in OPTIONS.items() if name not in without and option.group != LIBRARY_ONLY]

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def with_options(**values: Any) -> None:
            command(settings=Settings.of({name: values.pop(name) for name in names}), **values)

        own = [one for one in inspect.signature(command).parameters.values() if one.name != "settings"]
        parameters = [*own, *map(_parameter, names)]
        with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        with_options.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return with_options

    return decorate


def _parameter(name: str) -> inspect.Parameter:
    option = OPTIONS[name]
    text = option.help
    if option.choices:
        text += f" One of: {option.choices[0]} (default), {', '.join(option.choices[1:])}."
    text += {"sided": " Two values are GOLD,PRED.", "list": " Repeatable.", "map": " Repeatable."}.get(option.form, "")
    metavar = None if option.form == "switch" else option.metavar or "NAME"
    declared = typer.Option(flag(name), help=text, metavar=metavar, rich_help_panel=option.group, show_default=False)
    return inspect.Parameter(
        name,
        inspect.Parameter.KEYWORD_ONLY,
        default=False if option.form == "switch" else None,
        annotation=Annotated[_TYPES.get(option.form, str | None), declared],
    )
