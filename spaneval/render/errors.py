"""The error report."""

import re
import sys
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate

from spaneval.explain.breakdown import Confusion, Lengths
from spaneval.explain.errors import Errors, Phrases
from spaneval.explain.excerpts import CUT
from spaneval.explain.grouping import KINDS
from spaneval.explain.listing import Context, Error, Span
from spaneval.explain.result import Result
from spaneval.explain.units import sentence_name
from spaneval.model.block import GOLD, PRED
from spaneval.model.counts import ratio
from spaneval.model.errors import counted
from spaneval.render.document import Cell, Document, Paragraph, Ratio, Table
from spaneval.render.notes import note_paragraphs, signature_paragraph
from spaneval.render.scores import by_vocabulary, headline, inputs, semeval_tables, slice_tables
from spaneval.render.terminal import display_width

LISTED = 20  # errors, unless more are asked for
FREQUENT = 10
_WIDEST_MATRIX = 120
_MOST_CONFUSED = 15  # pairs of labels, where the matrix is too wide
_MOST_SPANS = 12  # named on one side of an error
_MARGIN = 34  # columns of context on each side of an error
_CELL = 36
_GAPS = re.compile(r"[\t\n\r]")


def error_report(errors: Errors) -> Document:
    top = errors.top
    result, labelled = errors.result, len(errors.labels) > 1
    tables = [kind_table(errors), _frequent(errors, FREQUENT if top is None else top)]
    if errors.only_kinds or errors.only_labels:
        tables.append(recall_table(result))
    else:
        tables += [_confusion(errors.matrix)] * labelled + [recall_table(result, errors.lengths), worst_table(errors)]
    first = list(errors.first(LISTED if top is None else top))
    report: Document = [[*inputs(result)], [headline(result), Paragraph(_total(errors), "strong"), _right(errors)]]
    report += ([table] for table in (*semeval_tables(result), *slice_tables(result)))
    report += ([table] for table in tables if table.rows and errors.total)
    report += ([*error_paragraphs(error, labelled)] for error in first)
    if len(first) < errors.total:
        report.append([Paragraph(cut_short(len(first), errors.total))])
    return [*report, list(note_paragraphs(errors.notes)), [signature_paragraph(result.signature)]]


def cut_short(listed: int, total: int) -> str:
    return f"Listed: the first {listed:,} of {counted(total, 'error')}. Choose how many with --top N."


def error_table(errors: Errors) -> Table:
    """A row an error."""
    with_seen, with_unparsed = errors.result.oov is not None, "unparsed" in errors.result.tally.remarks

    def side(spans: Sequence[Span]) -> list[Cell]:
        place = spans[0].place if spans else None
        names = ((span.text or "") if errors.result.task == "labels" else named(span) for span in spans)
        return [" | ".join(names), " | ".join(span.label for span in spans), place]

    def row(error: Error) -> list[Cell]:
        cells = [error.kind, *side(error.gold), *side(error.pred), error.sentence, _whole_context(error)]
        seen = " | ".join("yes" if span.seen else "no" for span in error.gold)
        return (
            cells
            + [seen] * with_seen
            + ["yes" if error.unparsed else "no"] * with_unparsed
            + [_id(error.id)] * bool(errors.ids)
        )

    headings = ["Kind", "Gold", "Gold label", "Gold place", "Pred", "Pred label", "Pred place", "Sentence", "Context"]
    return Table(
        headings + ["Gold seen"] * with_seen + ["Unparsed"] * with_unparsed + ["Id"] * bool(errors.ids),
        list(map(row, errors.first(errors.top))),
    )


def _whole_context(error: Error) -> str:
    """With brackets round its spans, as a word may stand in it several times."""
    context = error.contexts[GOLD] or error.contexts[PRED]
    if context is None:
        return ""
    marks = {(start, end, "") for start, end in context.marks if start < end and error.unit != "item"}
    return one_line(with_brackets(context.text, marks, sys.maxsize) if marks else context.text)


def _frequent(errors: Errors, top: int) -> Table:
    labelled = len(errors.labels) > 1

    def side(phrases: Phrases) -> str:
        parts = (_bracketed(text or "", label if labelled else "") for text, label in phrases[:_MOST_SPANS])
        return _head(" ".join(parts), _CELL)

    rows = [(error.kind, side(error.gold), side(error.pred), error.times) for error in errors.most_frequent(top)]
    return Table(("Most frequent", "Gold", "Predicted", "Times"), rows)


def recall_table(result: Result, lengths: Iterable[Lengths] = ()) -> Table:
    """By length, and on seen and unseen items."""
    rows: list[list[Cell]] = [[_length(row), Ratio(row.recall), row.gold, row.tp] for row in lengths]
    rows += ([name, Ratio(counts.recall), counts.gold, counts.tp] for name, counts in by_vocabulary(result).items())
    return Table(("Gold items", "Recall", "Gold", "TP"), rows)


def _length(row: Lengths) -> str:
    if row.min == row.max:
        return counted(row.min, row.unit.removesuffix("s"))
    return f"{row.min}+ {row.unit}" if row.max is None else f"{row.min}-{row.max} {row.unit}"


def _total(errors: Errors) -> str:
    filters = (("of kind", errors.only_kinds), ("with label", errors.only_labels))
    chosen = (f"{lead} {' or '.join(names)}" for lead, names in filters if names)
    positive = errors.result.positive
    scope = [] if positive is None else [f"in the positive class {positive}"]
    return " ".join([counted(errors.total, "error"), *chosen, *scope])


def kind_table(errors: Errors) -> Table:
    """The kind whose mending gains the most comes first."""
    rows = [
        (kind, errors.kinds[kind], Ratio(ratio(errors.kinds[kind], errors.total)), Ratio(gain), KINDS[kind])
        for kind, gain in errors.gains.items()
    ]
    return Table(("Kind", "Errors", "Share", "F1 gain", "Meaning"), rows)


def _right(errors: Errors) -> Paragraph:
    right, total = errors.records["right"], errors.records["total"]
    records = counted(total, sentence_name(errors.result.tally))
    return Paragraph(f"No error in {right:,} of {records} ({ratio(right, total):.1%})")


def worst_table(errors: Errors) -> Table:
    """Items have one error each, so none is worse than another."""
    unit = sentence_name(errors.result.tally)
    rows = [
        [str(one.sentence), *[_id(one.id)] * bool(errors.ids), one.errors] for one in errors.worst if unit != "item"
    ]
    return Table([f"Worst {unit}", *["Id"] * bool(errors.ids), "FP + FN"], rows)


def _id(value: object) -> Cell:
    return None if value is None else str(value)


def _confusion(confusion: Confusion) -> Table:
    """The matrix if it fits, else its largest cells off the diagonal."""
    rows, columns = (sorted({cell[axis] for cell in confusion.cells}) for axis in (0, 1))
    headings = ["Gold \\ predicted", *(confusion.columns[column] for column in columns)]
    if sum(max(display_width(heading), 5) + 2 for heading in headings) <= _WIDEST_MATRIX:
        cells = confusion.cells
        return Table(headings, [[confusion.rows[row], *(cells.get((row, at), 0) for at in columns)] for row in rows])
    wrong = sorted((-count, cell) for cell, count in confusion.cells.items() if cell[0] != cell[1])
    return Table(
        ("Most confused: gold", "Predicted", "Spans"),
        [(confusion.rows[row], confusion.columns[column], -count) for count, (row, column) in wrong[:_MOST_CONFUSED]],
    )


def error_paragraphs(error: Error, labelled: bool) -> list[Paragraph]:
    found = [
        Paragraph(
            "  ".join(
                [*error.places, *[f"id {error.id}"] * (error.id is not None), *["(unparsed answer)"] * error.unparsed]
            ),
            "strong",
            error.kind,
        )
    ]
    for lead, spans, context in zip(("  gold", "  pred"), (error.gold, error.pred), error.contexts, strict=True):
        if spans:
            bare_class = error.unit == "item" and context is None
            text = spans[0].label if bare_class else marked(spans, context, labelled)
            found.append(Paragraph(one_line(text), lead=lead))
    return found


def one_line(text: str) -> str:
    return _GAPS.sub(" ", text)


def named(span: Span) -> str:
    return f"{span.start}:{span.end}" if span.text is None else span.text


def _bracketed(text: str, label: str) -> str:
    return f"[{text}]{label}" if text else label


def marked(spans: Sequence[Span], context: Context | None, labelled: bool) -> str:
    """The sentence with `[text]LABEL` for each span. The spans are named too if that does not show what they are."""
    more = f" (and {counted(len(spans) - _MOST_SPANS, 'more span')})" * (len(spans) > _MOST_SPANS)
    spans = spans[:_MOST_SPANS]
    labels = [span.label if labelled else "" for span in spans]
    names = " ".join(map(_bracketed, map(named, spans), labels))
    if context is None:
        return names + more
    marks = context.marks[:_MOST_SPANS]
    placed = {(start, end, label) for (start, end), label in zip(marks, labels, strict=True) if start < end}
    if not placed:
        return f"{names}{more} is not in: {_head(context.text, 2 * _MARGIN)}"
    plain = all(context.text[slice(*mark)].strip() == span.text for span, mark in zip(spans, marks, strict=True))
    return with_brackets(context.text, placed) + (more if plain else f"  = {_head(names, 2 * _MARGIN)}{more}")


def with_brackets(text: str, spans: set[tuple[int, int, str]], margin: int = _MARGIN) -> str:
    # Where brackets meet, spans close before others open, and the inner close first.
    opening = [(start, 1, -end, "[") for start, end, _ in spans]
    closing = [(end, 0, -start, f"]{label}") for start, end, label in spans]
    done = min(opening)[0]
    pieces = [_head(text[:done][::-1], margin)[::-1]]
    for place, _, _, bracket in sorted(opening + closing):
        pieces += text[done:place], bracket
        done = place
    return "".join(pieces) + _head(text[done:], margin)


def _head(text: str, width: int) -> str:
    """As much as fits in these columns, in whole words if there are any."""
    if display_width(text) <= width:
        return text
    size = bisect_left(list(accumulate(map(display_width, text))), width)
    space = text.rfind(" ", size // 2, size)
    return text[: size if space < 0 else space + 1] + CUT
