"""The report on one file."""

from dataclasses import replace

from spaneval.explain.survey import Survey
from spaneval.model.block import GOLD
from spaneval.model.counts import ratio
from spaneval.model.errors import counted
from spaneval.render.document import Cell, Document, Paragraph, Ratio, Table
from spaneval.render.notes import note_paragraphs
from spaneval.render.scores import readings

_COUNTED = {"spans": "Spans", "words": "Words", "labels": "Items"}


def survey_report(survey: Survey, lead: str) -> Document:
    reading = readings(survey.result)[GOLD]
    documents = f"\n{counted(survey.documents, 'document')}" * bool(survey.documents)
    return [
        [replace(reading, lead=lead, text=reading.text + documents)],
        [_labels(survey)],
        _faults(survey),
        [*note_paragraphs(survey.notes)],
        [Paragraph(_verdict(survey), "strong")],
    ]


def _labels(survey: Survey) -> Table:
    result = survey.result
    total = result.micro.gold
    rows: list[list[Cell]] = [[name, one.gold, Ratio(ratio(one.gold, total))] for name, one in result.labels.items()]
    return Table(("Label", _COUNTED[result.task], "Share"), rows, [["all", total, None]] if len(rows) != 1 else [])


def _faults(survey: Survey) -> list[Paragraph | Table]:
    if not survey.listed:
        return []
    rows = [[f"{fault.file}:{fault.line}", fault.text, fault.tags, fault.expected] for fault in survey.listed]
    table = Table(("Place", "Text", "Tags", "Well formed"), rows)
    if unlisted := survey.ill_formed - len(rows):
        return [table, Paragraph(f"and {unlisted:,} more; to list them all, add --top {survey.ill_formed}", "faint")]
    return [table]


def _verdict(survey: Survey) -> str:
    scheme = survey.result.schemes[GOLD]
    if survey.ill_formed and scheme:
        return (
            f"{counted(survey.ill_formed, 'span')} broke {scheme.upper()}. "
            f"To mend the tags: spaneval convert IN OUT --to-scheme {scheme}"
        )
    return "No faults." if survey.sound else "Labels are spelled inconsistently."
