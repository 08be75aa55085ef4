"""Users' text stays text in every form, and columns line up."""

import csv
import io
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from spaneval import score_labels, score_tags
from spaneval.render.terminal import display_width
from tests.support import refusal

NASTY = ["<b>x</b>", "a|b", "*x*", "_x_", "[x](y)", "`x`", "a\\", "&amp;", "=1+1", "$x$", "WORK_OF_ART", '"q",']


class Cells(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.cells = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.cells += [""] * (tag == "td")

    def handle_data(self, data):
        if self.cells:
            self.cells[-1] += data.strip("\n")


def test_columns_line_up_with_wide_and_combining_labels():
    tags = ["B-人名", "B-สถานที่", "B-ORG"]
    table = str(score_tags(tags, tags)).split("\n\n")[2].split("\n")[:7]
    assert [line.split()[0] for line in table[2:5]] == ["ORG", "สถานที่", "人名"]
    assert len(set(map(display_width, table))) == 1
    assert (display_width("人名"), display_width("สถานที่")) == (4, 5)


def test_control_codes_are_spelled_out():
    printed = str(score_labels(["a"], ["\x1b[2J\u202e"]))
    assert "\\x1b[2J\\u202e" in printed
    assert "\x1b" not in printed


def test_markdown():
    page = Cells(MarkdownIt().enable("table").render(score_labels(NASTY, NASTY).table("markdown")))
    assert page.tags == {"table", "thead", "tbody", "tr", "th", "td"}
    assert set(NASTY) <= set(page.cells)


def test_notebook():
    assert set(NASTY) <= set(Cells(score_labels(NASTY, NASTY)._repr_html_()).cells)


def test_csv():
    labels = [*NASTY, "-2", "@x", " +1"] * 1000
    rows = list(csv.reader(io.StringIO(score_labels(labels, labels).table("csv"))))
    assert {"'=1+1", "'-2", "'@x", "' +1", '"q",'} <= {row[0] for row in rows}
    assert rows[1][1:] == ["100.00", "100.00", "100.00", "1000", "1000", "1000", "0", "0"]


@pytest.mark.parametrize(
    ("label", "written"),
    [("A_B&C%", r"A\_B\&C\%"), (r"\input{x}", r"\textbackslash{}input\{x\}"), ("[1]", "{[}1{]}"), ("a--b", "a-{}-b")],
)
def test_latex(label, written):
    assert f"\n{written} & 100.00 & " in score_labels([label], [label]).table("latex")


def test_an_unknown_form():
    assert "markdown, latex, csv" in refusal(score_tags([], []).table, "html")
