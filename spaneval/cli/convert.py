"""`spaneval convert`"""

import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Annotated

import typer

from spaneval.cli.options import OUTPUT, READING, with_settings
from spaneval.cli.output import warn, write_document
from spaneval.cli.saving import STANDARD_OUTPUT, saving
from spaneval.convert import Converted, Target, convert
from spaneval.model.block import GOLD
from spaneval.model.errors import counted
from spaneval.model.schemes import SCHEMES
from spaneval.model.settings import Settings
from spaneval.render.document import Paragraph, Table
from spaneval.render.notes import note_paragraphs
from spaneval.render.scores import readings

EXAMPLES = """Examples:

spaneval convert train.conll train.iobes.conll --to-scheme iobes

spaneval convert pred.conll mended.conll --scheme iob2 --repair discard

spaneval convert train.conll train.jsonl --map PERSON=PER --ignore MISC"""


@with_settings([*READING, "scheme", "suffix", "repair", "only", "ignore", "label_map"], one_file=True)
def command(
    source: Annotated[str, typer.Argument(metavar="IN", help="In any format; - for standard input.")],
    output: Annotated[str, typer.Argument(metavar="OUT", help="The file to write; - for standard output.")],
    *,
    to: Annotated[
        str | None,
        typer.Option(
            metavar="FORMAT", help="conll or jsonl. By default, as OUT is named, else as IN is.", rich_help_panel=OUTPUT
        ),
    ] = None,
    to_scheme: Annotated[
        str | None,
        typer.Option(metavar="NAME", help=f"{', '.join(SCHEMES)}. By default, IN's own.", rich_help_panel=OUTPUT),
    ] = None,
    settings: Settings,
) -> None:
    """Rewrite a file in another tag scheme or format, mending tags and renaming labels."""
    target = Target.of(output, to, to_scheme)
    with _file(output, source) as file:
        done = convert(source, file, target, settings)
    if output not in STANDARD_OUTPUT:
        write_document([_account(done, output)])
    warn(note_paragraphs(done.notes))


def _account(done: Converted, output: str) -> list[Paragraph | Table]:
    result = done.result
    facts = [counted(result.micro.gold, result.task.removesuffix("s"))]
    facts.append("a column file" if done.format == "conll" else "JSON Lines")
    if done.scheme:
        facts.append(f"{done.scheme.upper()} tags")
    return [replace(readings(result)[GOLD], lead="Read "), Paragraph(f"{output}: {', '.join(facts)}", lead="Wrote")]


@contextmanager
def _file(name: str, source: str) -> Iterator[IO[bytes]]:
    with saving(name, [source]) as file:
        if not name.lower().endswith(".gz"):
            yield file
            return
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as zipped:
            yield zipped  # type: ignore[misc]
