"""An mkdocs hook that writes the reference. Each page here has a marker, which is replaced as the site is built."""

import html
import re

import griffe
import typer

import spaneval
from spaneval.cli.app import application
from spaneval.model.settings import GROUPS, OPTIONS

PARTS = {
    "listing": "Error Span Context",
    "changes": "Change",
    "sweep": "Sweep Point",
    "comparison": "System Difference",
    "grid": "GridCell",
    "leaks": "Leak",
    "exposure": "Exposure",
    "agreement": "AnnotatorPair Disagreement",
}


class FenceExamples(griffe.Extension):
    """Markdown would take the `>>>` of a docstring's example for a quotation."""

    def on_instance(self, *, obj, **_):
        if obj.docstring:
            obj.docstring.value = re.sub(r"(?m)^>>> .*(\n.+)*", r"```pycon\n\g<0>\n```", obj.docstring.value)


def on_page_markdown(markdown, **_):
    sections = {"commands": commands, "options": options, "library": library}
    return re.sub(r"<!-- generated: (\w+) -->", lambda marker: "\n".join(sections[marker[1]]()), markdown)


def click_commands():
    return typer.main.get_command(application()).commands


def commands():
    for name, command in click_commands().items():
        arguments = [one.metavar or one.name.upper() for one in command.params if one.param_type_name == "argument"]
        yield f"## {name}\n\n`spaneval {name} {' '.join(arguments)}`\n\n{command.help.split('It also takes')[0]}\n"
        yield "| Argument or option | Meaning |\n|---|---|"
        shown = [one for one in command.params if one.help]
        yield from (row(spelled(one), html.escape(one.help or "")) for one in shown if one.name not in OPTIONS)
        if shared := [f"`{one.opts[0]}`" for one in shown if one.name in OPTIONS]:
            yield f"\n[Shared options](options.md): {', '.join(shared)}."
        examples = filter(None, (command.epilog or "").splitlines())
        yield "\n".join(["\n```text", *examples, "```\n"]) if command.epilog else ""


def options():
    flags = {one.name: spelled(one) for one in click_commands()["score"].params}
    for group in GROUPS:
        yield f"\n## {group or 'Library only'}\n\n| Flag | Keyword | Meaning |\n|---|---|---|"
        for name, option in OPTIONS.items():
            if option.group == group:
                yield row(flags.get(name, ""), f"`{name}`", meaning(option))


def library():
    for heading, is_wanted in (("Functions", str.islower), ("Classes", str.istitle)):
        yield f"## {heading}\n"
        yield from (f"::: spaneval.{name}\n" for name in spaneval.__all__ if name[0].isalpha() and is_wanted(name[0]))
    yield "## What results hold\n\nRead these objects, but do not import their classes, which may move.\n"
    for module, names in PARTS.items():
        for name in names.split():
            yield f"::: spaneval.explain.{module}.{name}\n    options:\n      show_root_full_path: false\n"


def meaning(option):
    sentences = [html.escape(option.help)]
    if option.choices:
        default, *others = (f"`{choice}`" for choice in option.choices)
        sentences.append(f"One of {default} (the default), {', '.join(others)}.")
    if option.syntax == "sided":
        sentences.append("Each side may have its own value.")
    if option.syntax in ("list", "map", "keys"):
        sentences.append("Repeatable.")
    return " ".join(sentences)


def spelled(parameter):
    if parameter.param_type_name == "argument":
        return f"`{parameter.metavar or parameter.name.upper()}`"
    return "`" + f"{', '.join(parameter.opts)} {parameter.metavar or ''}".strip() + "`"


def row(*cells):
    return "| " + " | ".join(" ".join(cell.split()).replace("|", r"\|") for cell in cells) + " |"
