"""The report of what a redactor left readable."""

from collections.abc import Mapping

from spaneval.explain.exposure import Exposure
from spaneval.explain.leaks import Leak, Leaks
from spaneval.explain.units import sentence_name
from spaneval.model.counts import ratio
from spaneval.model.errors import counted
from spaneval.render.document import Cell, Document, Paragraph, Ratio, Table
from spaneval.render.errors import LISTED, named, one_line, with_brackets
from spaneval.render.notes import note_paragraphs, signature_paragraph
from spaneval.render.scores import inputs

_HEADINGS = ("Spans", "Leaked spans", "Characters", "Leaked characters", "Documents", "Leaked documents", "At most %")


def leak_report(leaks: Leaks) -> Document:
    overall, unit = leaks.overall, "document" if leaks.has_documents else sentence_name(leaks.result.tally)
    share = ratio(overall.leaked_documents, overall.documents)
    summary = [
        Paragraph(
            f"{overall.leaked_spans:,} of {counted(overall.spans, 'span')} left readable, in whole or in part", "strong"
        ),
        Paragraph(
            f"{overall.leaked_documents:,} of {counted(overall.documents, unit)} with a leak ({share:.2%}); "
            f"with 95% confidence, at most {overall.leaked_documents_bound:.2%}"
        ),
        Paragraph(f"{counted(overall.needless_characters or 0, 'character')} hidden needlessly"),
    ]
    report: Document = [[*inputs(leaks.result)], [*summary], [_table("Label", leaks.labels, {"overall": overall})]]
    report += ([_table(f"By {key}", own, {})] for key, own in leaks.slices.items())
    report.append([Table(("Hidden needlessly", "Times"), leaks.needless)] if leaks.needless else [])
    listed = list(leaks.first(LISTED if leaks.top is None else leaks.top))
    report += ([*_paragraphs(leak)] for leak in listed)
    if 0 < len(listed) < overall.leaked_spans:
        more = f"Listed: {len(listed):,} of {counted(overall.leaked_spans, 'leak')}. Choose how many with --top N."
        report.append([Paragraph(more)])
    return [*report, [*note_paragraphs(leaks.notes)], [signature_paragraph(leaks.signature)]]


def leak_table(leaks: Leaks) -> Table:
    """The counts alone."""
    slices = {f"{key}: {name}": one for key, own in leaks.slices.items() for name, one in own.items()}
    return _table("Label", leaks.labels, {"overall": leaks.overall} | slices)


def _table(title: str, rows: Mapping[str, Exposure], totals: Mapping[str, Exposure]) -> Table:
    def row(name: str, one: Exposure) -> list[Cell]:
        counts = one.spans, one.leaked_spans, one.characters, one.leaked_characters, one.documents, one.leaked_documents
        return [name, *counts, Ratio(one.leaked_documents_bound)]

    return Table([title, *_HEADINGS], [row(*one) for one in rows.items()], [row(*one) for one in totals.items()])


def _paragraphs(leak: Leak) -> list[Paragraph]:
    span = leak.span
    places = [span.place or f"record {leak.sentence}"]
    places += (f"{name} {value}" for name, value in (("document", leak.document), ("id", leak.id)) if value is not None)
    marks = {(start, end, "") for start, end in leak.context.marks}
    return [
        Paragraph("  ".join([one_line(named(span)), *places]), "strong", span.label),
        Paragraph(
            one_line(with_brackets(leak.context.text, marks)) if marks else "past the part shown", lead="  readable"
        ),
    ]
