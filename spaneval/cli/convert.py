"""`spaneval convert`"""

import gzip
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Annotated

import typer

from spaneval.cli.options import OUTPUT, with_settings
from spaneval.cli.output import write_document
from spaneval.cli.saving import saving
from spaneval.convert import Converted, Target, convert
from spaneval.core.block import GOLD
from spaneval.core.errors import InputError, counted
from spaneval.core.schemes import SCHEMES
from spaneval.core.settings import OPTIONS, Settings
from spaneval.render.document import Paragraph, Table
from spaneval.render.noting import note_paragraphs
from spaneval.render.scores import readings
from spaneval.render.terminal import as_text

EXAMPLES = """Examples:

spaneval convert train.conll train.iobes.conll --to-scheme iobes

spaneval convert pred.conll mended.conll --scheme iob2 --repair discard

spaneval convert train.conll train.jsonl --map PERSON=PER --ignore MISC"""

_READING = {name for name, option in OPTIONS.items() if option.group == "Reading"}


@with_settings(*OPTIONS.keys() - _READING - {"scheme", "suffix", "repair", "only", "ignore", "label_map"})
def command(
    source: Annotated[str, typer.Argument(metavar="IN", help="In any format; - for standard input.")],
    output: Annotated[str, typer.Argument(metavar="OUT", help="The file to write; - for standard output.")],
    *,
    settings: Settings,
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
) -> None:
    """Rewrite a file in another tag scheme or format, mending tags and renaming labels."""
    target = Target.of(output, to, to_scheme)
    with _standard_output() if output == "-" else _file(output, source) as file:
        done = convert(source, file, target, settings)
    if output not in ("-", "/dev/stdout"):
        write_document([_account(done, output)])
    if done.notes:
        print(as_text([[*note_paragraphs(done.notes)]]), file=sys.stderr)


def _account(done: Converted, output: str) -> list[Paragraph | Table]:
    summary = done.summary
    facts = [counted(summary.micro.gold, summary.task.removesuffix("s"))]
    facts.append("a column file" if done.format == "conll" else "JSON Lines")
    if done.scheme:
        facts.append(f"{done.scheme.upper()} tags")
    return [replace(readings(summary)[GOLD], lead="Read "), Paragraph(f"{output}: {', '.join(facts)}", lead="Wrote")]


@contextmanager
def _standard_output() -> Iterator[IO[bytes]]:
    """Held back until the end: the next program in a pipe would take a part for the whole."""
    try:
        with tempfile.SpooledTemporaryFile(1 << 22) as held:
            yield held
            held.seek(0)
            shutil.copyfileobj(held, sys.stdout.buffer)
            sys.stdout.buffer.flush()
    except OSError as error:
        raise InputError(f"cannot write: {error.strerror or error}", "standard output") from error


@contextmanager
def _file(name: str, source: str) -> Iterator[IO[bytes]]:
    with saving(name, [source]) as file:
        if not name.lower().endswith(".gz"):
            yield file
            return
        with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as zipped:
            yield zipped  # type: ignore[misc]
