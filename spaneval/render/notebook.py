"""A document as the HTML that a notebook shows."""

from collections.abc import Sequence
from html import escape

from spaneval.render.document import Cell, Document, Paragraph, Table, numeric_columns, shown


def as_html(document: Document) -> str:
    return "".join(
        _table(part) if isinstance(part, Table) else _paragraph(part) for section in document for part in section
    )


def _text(text: str) -> str:
    return escape(text).replace("$", "<span>$</span>").replace("\n", "<br>")  # notebooks read $…$ as TeX


def _paragraph(paragraph: Paragraph) -> str:
    lead = f"<b>{_text(paragraph.lead)}</b> " if paragraph.lead else ""
    wrapper = {"strong": "b", "faint": "small"}.get(paragraph.style, "span")
    return f"<p>{lead}<{wrapper}>{_text(paragraph.text)}</{wrapper}></p>"


def _table(table: Table) -> str:
    sides = ["right" if numeric else "left" for numeric in numeric_columns(table)]

    def rows(cells: Sequence[Sequence[Cell]], tag: str) -> str:
        return "".join(
            "<tr>"
            + "".join(
                f'<{tag} style="text-align:{side}">{_text(shown(cell))}</{tag}>'
                for cell, side in zip(row, sides, strict=True)
            )
            + "</tr>"
            for row in cells
        )

    body = rows(table.rows, "td") + rows(table.totals[:1], "th") + rows(table.totals[1:], "td")
    return f"<table><thead>{rows([table.headings], 'th')}</thead><tbody>{body}</tbody></table>"
