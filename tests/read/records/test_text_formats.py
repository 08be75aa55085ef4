"""brat, PubTator and inline tags."""

import pytest

from spaneval import score_files
from tests.read.records.common import COLUMNS, GOLD, notes
from tests.support import counts, refusal

ARMS = "left and right arm"
LEFT, RIGHT = "T1\tBody 0 4;15 18\tleft arm\n", "T2\tBody 9 18\tright arm\n"
OTHER_LINES = (
    "R1\tNear Arg1:T1 Arg2:T2\nE1\tBody:T1\nA1\tOld T1\nN1\tRef T1 W:1\tarm\n#1\tNotes T1\tx\n*\tEquiv T1 T2\n\n"
)


def test_brat_fragments(write):
    write("g/a.txt", ARMS)
    write("g/a.ann", LEFT + OTHER_LINES + RIGHT)
    write("g/._a.ann", b"\0\5")
    for annotations, expected in {
        "T1\tBody 0 18\tleft and right arm\n" + RIGHT: (1, 1, 1),
        "T1\tBody 0 5;14 18\tleft arm\r\nT2\tBody 9 14;15 18\tright arm\r\n": (2, 0, 0),
        "T1\tBody 0 8;15 18\n": (0, 1, 2),
        "": (0, 0, 2),
    }.items():
        write("p/a.ann", annotations)
        assert counts(score_files("g", "p")) == counts(score_files("g/a.ann", "p/a.ann")) == expected


def test_brat_files_pair_by_name(write):
    for name in ("a", "deep/b"):
        write(f"g/{name}.txt", ARMS)
        write(f"g/{name}.ann", RIGHT)
    write("p/deep/b.ann", RIGHT)
    assert "g/a.txt:1: p has no record left with the id 'a'" in refusal(score_files, "g", "p")
    write("p/c.ann", LEFT.replace("\tleft arm", "") + RIGHT)
    result = score_files("g", "p", allow_missing=True)
    assert (counts(result), notes(result)) == ((1, 2, 1), {"missing": 2})
    assert counts(score_files("p", "p")) == (3, 0, 0)


@pytest.mark.parametrize(("text", "start"), [("a\r\nOslo", 3), ("\ufeffa\nOslo", 3), ("\ufeffa\nOslo", 2)])
def test_brat_counts_the_text_as_it_is_saved(write, text, start):
    write("g/a.txt", text)
    write("g/a.ann", f"\ufeffT1\tLOC {start} {start + 4}\tOslo\n")
    assert counts(score_files("g", write("p", "a O\nOslo B-LOC\n"))) == (1, 0, 0)


@pytest.mark.parametrize(
    ("text", "annotations", "expected"),
    [
        (ARMS, LEFT + "T2\tBody nine 18\tx\n", "g/a.ann:2: 'T2"),
        (ARMS, RIGHT + LEFT.replace("left", "lost"), "g/a.ann:2: the span from 0 to 18 says"),
        (ARMS, "T1\tBody 0 9;4 18\n", "overlap"),
        ("a\r\nb\r\nOslo .", "T1\tLOC 4 8\tOslo\n", "CRLF"),
        (b"a\n\xe9", "", "g/a.txt:2: this is not UTF-8"),
    ],
)
def test_brat_refusals(write, text, annotations, expected):
    write("g/a.txt", text)
    write("g/a.ann", annotations)
    assert expected in refusal(score_files, "g", "g")


def test_a_folder_of_something_else(write):
    write("g/a.conll", COLUMNS)
    assert "no .ann files" in refusal(score_files, "g", "g")


PUBTATOR = (
    '7|t|Ana Lima\n7|a|left "New York"\n7\t0\t8\tAna Lima\tPER\tQ1\n7\t14\t24\t New York \tLOC\n7\tCID\tD1\tD2\n\n'
)


def test_pubtator(files):
    other = "8|t|Oslo\n8\t0\t4\tOslo\tLOC\t-\n"
    assert files.counts(PUBTATOR + other, other + PUBTATOR.replace("PER", "LOC")) == (2, 1, 1)
    assert files.counts(PUBTATOR, "7\t0\t8\tAna Lima\tPER\n", format="pubtator") == (1, 0, 1)
    assert "p:3: the span from 0 to 7" in files.refusal(PUBTATOR, PUBTATOR.replace("\t8\t", "\t7\t"))
    assert "p:3: '7\\t0\\tx" in files.refusal(PUBTATOR, PUBTATOR.replace("\t8\t", "\tx\t"))
    assert "p:3: this mention is of '9'" in files.refusal(PUBTATOR, PUBTATOR.replace("7\t0", "9\t0"))


@pytest.mark.parametrize(
    ("pred", "expected"),
    [
        ("<PER>Ana Lima</PER> has left <LOC>New York</LOC>", (2, 0, 0)),
        ("\n<PER> Ana Lima </PER>\n\nleft New <LOC>York</LOC>\n", (1, 1, 1)),
        ("<PER><PER>Ana</PER> Lima</PER> <unk> <LOC>New <work of art>York</work of art></LOC>", (2, 2, 0)),
        ("""<ENAMEX TYPE="PER">Ana Lima</ENAMEX> left <e id=1 type='LOC'>New York</e>""", (2, 0, 0)),
    ],
)
def test_inline_tags(files, pred, expected):
    assert files.counts(GOLD, pred) == files.counts(COLUMNS, pred) == expected


@pytest.mark.parametrize(
    ("second", "expected"),
    [("<PER>Bo left", "not closed"), ("Bo</LOC> left", "not open"), ("<PER></PER> left", "nothing in it")],
)
def test_broken_inline_tags(files, second, expected):
    message = files.refusal(GOLD, "<PER>Ana</PER> left\n" + second)
    assert message.startswith("p:2: ")
    assert expected in message


def test_real_corpora(data):
    brat, pubtator = data / "brat", data / "ncbi/gold.pubtator"
    assert counts(score_files(brat, brat)) == (23, 0, 0)
    assert counts(score_files(pubtator, pubtator)) == (960, 0, 0)


def test_lines_that_are_one_entity_each_are_not_tagged_words(write):
    gold, pred = write("g", "Ana B-PER\n\nOslo B-LOC\n"), write("p", "<PER>Ana</PER>\n<LOC>Oslo</LOC>\n")
    assert counts(score_files(gold, pred)) == (2, 0, 0)


@pytest.mark.parametrize("start", [6, 8], ids=["added since", "counted"])
def test_blanks_after_a_pubtator_title(files, start):
    gold = f"7|t|Gout.  \n7|a|Aspirin helps.\n7\t0\t4\tGout\tDisease\n7\t{start}\t{start + 7}\tAspirin\tChemical\n"
    assert files.counts(gold, "7|t|Gout.\n7|a|Aspirin helps.\n7\t6\t13\tAspirin\tChemical\n") == (1, 0, 1)
