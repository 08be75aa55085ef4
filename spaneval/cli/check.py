"""`spaneval check`"""

from typing import Annotated

import typer

from spaneval.cli.options import OUTPUT, READING, Json, with_settings
from spaneval.cli.output import write_document, write_json
from spaneval.explain.survey import survey
from spaneval.model.settings import Settings
from spaneval.render.survey import survey_report

EXAMPLES = """Examples:

spaneval check train.conll

spaneval check pred.conll --scheme iob2 --json"""


@with_settings([*READING, "scheme", "suffix", "skip", "label_map", "exact_labels"], one_file=True)
def command(
    file: Annotated[str, typer.Argument(metavar="FILE", help="In any format; - for standard input.")],
    *,
    settings: Settings,
    as_json: Json = False,
    top: Annotated[int, typer.Option(metavar="N", help="How many faults to list.", rich_help_panel=OUTPUT)] = 100,
) -> None:
    """Describe one file and find its ill-formed tags. Exits with 1 if it has faults."""
    first, *others = sides = survey(file, settings, top)
    sound = all(side.sound for side in sides)
    if as_json:
        write_json(first.to_dict() | {"sound": sound} | ({"prediction": others[0].to_dict()} if others else {}))
    else:
        leads = ("Gold", "Prediction") if others else ("File",)
        write_document([section for side in zip(sides, leads, strict=True) for section in survey_report(*side)])
    if not sound:
        raise typer.Exit(1)
