"""The report of annotators' agreement."""

from collections.abc import Iterator

from spaneval.explain.agreement import Agreement, Disagreement
from spaneval.model.errors import counted
from spaneval.render.document import Cell, Coefficient, Document, Paragraph, Ratio, Table, shown
from spaneval.render.errors import LISTED, marked, one_line
from spaneval.render.notes import note_paragraphs, signature_paragraph

_WIDEST_MATRIX = 10  # annotators


def agreement_report(agreement: Agreement) -> Document:
    f1 = "undefined" if agreement.f1 is None else f"{shown(Ratio(agreement.f1))}%"
    headline = f"Mean F1 {f1}   alpha {shown(_coefficient(agreement.alpha))}   ({len(agreement.annotators)} annotators)"
    units = f"Kappa and alpha count {agreement.unit}s. Each pair is compared on the records that both annotated."
    labels = Table(("Label", "Mean F1"), [(name, Ratio(f1)) for name, f1 in agreement.labels.items()])
    listed = list(agreement.first(LISTED if agreement.top is None else agreement.top))
    report: Document = [
        [Paragraph(headline, "strong"), Paragraph(counted(agreement.total, "disagreement"), "strong")],
        [_matrix(agreement)] if 2 < len(agreement.annotators) <= _WIDEST_MATRIX else [],
        [pair_table(agreement), Paragraph(units, "faint")],
        [labels] if len(labels.rows) > 1 else [],
    ]
    report += ([*_paragraphs(one, len(labels.rows) > 1, agreement.unit == "item")] for one in listed)
    if len(listed) < agreement.total:
        report.append([Paragraph(f"Listed: the {len(listed):,} most divided. Choose how many with --top N.")])
    return [*report, [*note_paragraphs(agreement.notes)], [signature_paragraph(agreement.signature)]]


def pair_table(agreement: Agreement) -> Table:
    rows: list[list[Cell]] = [
        [one.a, one.b, one.records, _ratio(one.f1), _coefficient(one.kappa), None] for one in agreement.pairs
    ]
    total: list[Cell] = ["all", None, None, _ratio(agreement.f1), None, _coefficient(agreement.alpha)]
    return Table(("Annotator", "Against", "Records", "F1", "Kappa", "Alpha"), rows, [total])


def _matrix(agreement: Agreement) -> Table:
    scores = {frozenset(pair[:2]): _ratio(pair.f1) for pair in agreement.pairs}
    names = agreement.annotators
    rows: list[list[Cell]] = [
        [f"{at}  {one}", *(scores.get(frozenset((one, other))) for other in names)] for at, one in enumerate(names, 1)
    ]
    return Table(["F1", *map(str, range(1, len(names) + 1))], rows)


def _ratio(value: float | None) -> Cell:
    return None if value is None else Ratio(value)


def _coefficient(value: float | None) -> Cell:
    return "undefined" if value is None else Coefficient(value)


def _paragraphs(one: Disagreement, labelled: bool, are_items: bool) -> Iterator[Paragraph]:
    first = next(span for own in one.versions.values() for span in own.spans)
    places = ([first.place] if first.place else []) + [f"id {one.id}"] * (one.id is not None)
    yield Paragraph("  ".join([f"{one.divided:.0%} of the pairs differ", *places]), "strong")
    width = max(map(len, one.versions))
    for name, (spans, context) in one.versions.items():
        text = (
            "nothing"
            if not spans
            else spans[0].label
            if are_items and not context
            else marked(spans, context, labelled)
        )
        yield Paragraph(one_line(text), lead=f"  {name:{width}}")
