"""`spaneval conlleval`"""

from typing import Annotated

import typer

from spaneval.cli.options import NO_VALUE
from spaneval.cli.output import complain, write
from spaneval.compat.conlleval import score
from spaneval.compat.conlleval.reading import Dialect
from spaneval.compat.conlleval.report import latex_report, text_report
from spaneval.model.block import GOLD
from spaneval.model.schemes import OUTSIDE
from spaneval.read.stream import STANDARD_INPUT

EXAMPLES = r"""Examples:

spaneval conlleval < output.txt

spaneval conlleval -d '\t' output.tsv

spaneval conlleval -r -o NONE < pos.txt"""


def command(
    file: Annotated[
        str,
        typer.Argument(
            metavar="FILE",
            help="A token a line, ending in gold's tag and the predicted one. Leave it out for standard input.",
            show_default=False,
        ),
    ] = STANDARD_INPUT,
    latex: Annotated[bool, typer.Option("-l", metavar=NO_VALUE, help="Print the rows of a LaTeX table.")] = False,
    raw: Annotated[
        bool, typer.Option("-r", metavar=NO_VALUE, help="Tags have no prefix, and each token is a chunk.")
    ] = False,
    delimiter: Annotated[
        str,
        typer.Option(
            "-d", metavar="DELIMITER", help="A character or regular expression, if not blanks.", show_default=False
        ),
    ] = " ",
    outside: Annotated[str, typer.Option("-o", metavar="TAG", help="The tag of tokens in no chunk.")] = OUTSIDE,
    encoding: Annotated[
        str, typer.Option(metavar="CODEC", help="Any Python codec. Tokens may be any bytes.")
    ] = "utf-8",
) -> None:
    """A stand-in for conlleval.pl: its input, flags and output."""
    result = score(file, encoding, Dialect(delimiter, raw, outside))
    write(latex_report(result) if latex else text_report(result))
    notes = [note.message for note in result.notes if note.code != "unknown-label"]  # the user named no label
    if notes:
        complain("\n".join([*notes, "These options belong to `spaneval score`."]))
    if not result.tally.readings[GOLD].tokens:
        complain("the input has no tokens; check that the step before this one wrote any")
