"""The report of what changed between two systems."""

from dataclasses import replace

from spaneval.explain.changes import CHANGES, Change, Diff
from spaneval.model.block import GOLD
from spaneval.model.errors import counted
from spaneval.render.document import Cell, Document, Paragraph, Ratio, Table, shown
from spaneval.render.errors import LISTED, error_paragraphs, named, one_line
from spaneval.render.notes import note_paragraphs, signature_paragraph
from spaneval.render.scores import paired_prediction, readings


def change_report(diff: Diff) -> Document:
    systems = {"Old": diff.old, "New": diff.new}
    inputs = [
        replace(paired_prediction(result), lead=role.ljust(len("Prediction"))) for role, result in systems.items()
    ]
    old, new = (shown(Ratio(result.f1)) for result in systems.values())
    headline = f"F1 goes from {old}% to {new}% ({100 * (diff.new.f1 - diff.old.f1):+.2f} points)"
    title = " or ".join(diff.only_labels)
    kinds: list[list[Cell]] = [[kind, diff.counts[kind], CHANGES[kind]] for kind in diff.only_kinds or CHANGES]
    changes = list(diff.first(LISTED if diff.top is None else diff.top))
    labelled = len({*diff.old.labels, *diff.new.labels}) > 1
    report: Document = [
        [readings(diff.old)[GOLD], *inputs],
        [Paragraph(headline, "strong")],
        [Table([f"Change in {title}" if title else "Change", "Spans", "Meaning"], kinds)],
    ]
    report += ([*_paragraphs(change, labelled)] for change in changes)
    if len(changes) < diff.total:
        listed = f"Listed: the first {len(changes):,} of {counted(diff.total, 'change')}. Choose how many with --top N."
        report.append([Paragraph(listed)])
    notes = (
        replace(note, text=f"{role}: {note.text}")
        for role, result in systems.items()
        for note in note_paragraphs(result.notes)
    )
    return [*report, [*notes], [signature_paragraph(diff.old.signature)]]


def _paragraphs(change: Change, labelled: bool) -> list[Paragraph]:
    """The error that the span is in, under the change's name, with its prediction named for the system."""
    title, *sides = error_paragraphs(change.error, labelled)
    span = f"[{one_line(named(change.span))}]{change.span.label * labelled}"
    system = "  old " if change.kind in ("fixed", "removed") else "  new "
    return [
        replace(title, lead=change.kind, text=f"{span}  {title.text}"),
        *(replace(side, lead=system) if side.lead.strip() == "pred" else side for side in sides),
    ]


def change_table(diff: Diff) -> Table:
    """A row a change."""

    def row(change: Change) -> list[Cell]:
        error, span = change.error, change.span
        record = None if error.id is None else str(error.id)
        return [
            change.kind,
            named(span),
            span.label,
            span.place,
            error.kind,
            error.sentence,
            record,
            one_line(error.context or ""),
        ]

    return Table(
        ["Change", "Span", "Label", "Place", "Error", "Sentence", "Id", "Context"], list(map(row, diff.first(diff.top)))
    )
