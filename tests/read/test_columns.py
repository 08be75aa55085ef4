"""Column files as people save them: the clean file's counts, or a refusal that names the cause."""

import pytest

from spaneval import score_files
from tests.support import codes, counts, refusal

GOLD = "Ines B-PER\nrowed O\n\nLoch B-LOC\nNess I-LOC\n"
PRED = "Ines B-PER\nrowed O\n\nLoch B-LOC\nNess O\n"
BOTH = "Ines B-PER B-PER\nrowed O O\n\nLoch B-LOC B-LOC\nNess I-LOC O\n"
FILLER = "word O\nmore O\n\n" * 400  # takes a fault past the lines that decide the layout

SAME_AS_GOLD = {
    "BOM and CRLF": "\ufeff" + GOLD.replace("\n", "\r\n"),
    "CR alone": GOLD.replace("\n", "\r"),
    "CR CR LF": GOLD.replace("\n", "\r\r\n"),
    "no last newline": GOLD.rstrip(),
    "ragged blanks": "\n\nInes   B-PER \nrowed\tO\t\n \n\n\n Loch  B-LOC\nNess I-LOC\n\n\n",
    "doubled tabs": "Ines\t\tB-PER\nrowed\tO\n\nLoch\tB-LOC\nNess\tI-LOC\n",
    "padded cells": "Ines \t B-PER \nrowed\t O\n \t \nLoch \t B-LOC\nNess \t I-LOC\n",
    "underscores": GOLD.replace("-", "_"),
    "tag first": "B-PER\tInes\nO\trowed\n\nB-LOC\tLoch\nI-LOC\tNess\n",
    "tags alone": "B-PER\nO\n\nB-LOC\nI-LOC\n",
    "CoNLL 2003": "-DOCSTART- -X- -X- O\n\nInes NNP B-NP B-PER\nrowed VBD B-VP O\n\nLoch NNP B-NP B-LOC\n"
    "Ness NNP I-NP I-LOC\n",
    "a mark with no empty line": "-DOCSTART- O\n" + GOLD,
    "a lower-cased mark": "-docstart- O\n\n" + GOLD,
    "conlleval's boundary": GOLD.replace("\n\n", "\n-X- O\n"),
    "MultiCoNER": "# id 5b2f\tdomain=en\nInes _ _ B-PER\nrowed _ _ O\n\n# id 77c0\tdomain=en\nLoch _ _ B-LOC\n"
    "Ness _ _ I-LOC\n",
    "Universal NER": "# newdoc id = a\n# text = Plan B\n1\tInes\tB-PER\t-\tann\n2\trowed\tO\t-\t-\n\n# text = O\n"
    "1\tLoch\tB-LOC\t-\tann\n2\tNess\tI-LOC\t-\tann\n",
    "metadata that ends like a row": "# text = O\n" + GOLD.replace(" ", " _ _ "),
    "offsets": "Ines d1 0 4 B-PER\nrowed d1 5 10 O\n\nLoch d1 11 15 B-LOC\nNess d1 16 20 I-LOC\n",
    "coded ids": "s1_t1 Ines B-PER\ns1_t2 rowed O\n\ns2_t1 Loch B-LOC\ns2_t2 Ness I-LOC\n",
    "a word-position feature": "Ines S B-PER\nrowed S O\n\nLoch B B-LOC\nNess E I-LOC\n",
    "a title": "Test set, version 2\n" + GOLD,
    "a title with a tag in it": "Table B-1 , model O\n\ntoken tag\n" + GOLD,
    "a header": "Word NER\n" + GOLD,
    "a header again": "token tag\n" + GOLD.replace("\n\n", "\n\ntoken tag\n"),
    "pasted": "Ines NNP\tB-PER\nrowed VBD\tO\n\t\nLoch NNP\tB-LOC\nNess NNP\tI-LOC\n",
}


@pytest.mark.parametrize("name", SAME_AS_GOLD)
def test_a_dialect_reads_as_the_clean_file_on_either_side(write, name):
    dialect, clean = write("dialect", SAME_AS_GOLD[name]), write("clean", PRED)
    for result in (score_files(dialect, clean), score_files(clean, dialect)):
        assert counts(result) == (1, 1, 1)
        assert not codes(result)


@pytest.mark.parametrize(
    "text",
    [
        BOTH,
        BOTH.replace(" B-PER B", " NNP B-NP B-PER B")
        .replace(" O O", " V B-VP O O")
        .replace("h B", "h N B-NP B")
        .replace("ss I", "ss N I-NP I"),
        "Ines B-PER B-PER 0.98\nrowed O O 1.0\n\nLoch B-LOC B-LOC 0.7\nNess I-LOC O 0.5\n",
        "Ines B-PER\tInes B-PER\nrowed O\trowed O\n\t\nLoch B-LOC\tLoch B-LOC\nNess I-LOC\tNess O\n",
        "B-PER B-PER\nO O\n\nB-LOC B-LOC\nI-LOC O\n",
        "# 0.48\n" + BOTH,
    ],
)
def test_one_file_holds_both_sides(write, text):
    assert counts(score_files(write("both", text))) == (1, 1, 1)


@pytest.mark.parametrize(
    "header", ["token pred gold", "# token pred gold", "token bert gold", "token bert label", "w y_pred y_true"]
)
def test_headings_settle_which_side_is_which(write, header):
    assert counts(score_files(write("both", f"{header}\nInes O B-PER\nNess B-LOC B-LOC\n"))) == (1, 0, 1)


def test_a_prediction_file_uses_its_last_tags(write):
    assert counts(score_files(write("g", GOLD), write("p", BOTH))) == (1, 1, 1)


def test_chunks_are_scored_when_there_is_nothing_else(write):
    assert counts(score_files(write("both", "the DT B-NP B-NP\nboat NN I-NP B-NP\nsank VBD B-VP B-VP\n"))) == (1, 2, 1)
    assert counts(score_files(write("both", "the DT B-NP O\nboat NN I-NP O\nsank VBD B-VP O\n"))) == (0, 0, 2)


@pytest.mark.parametrize(
    "last",
    [
        ["1", "0", "3", "0"],
        ["0", "0", "0", "0"],
        ["LABEL_1", "LABEL_0", "LABEL_3", "LABEL_0"],
        ["PER", "O", "LOC", "O"],
        ["PER", "-", "LOC", "LOC"],
        ["B-PER", "_", "B-LOC", "_"],
        ["B-PER/0.9", "O/0.99", "B-LOC/0.8", "O/0.5"],
        ["['B-PER']", "['O']", "['B-LOC']", "['O']"],
    ],
)
def test_gold_is_not_taken_for_a_prediction_that_is_no_tags(write, last):
    rows = zip(GOLD.replace("\n\n", "\n").splitlines(), last, strict=True)
    assert (
        refusal(score_files, write("g", GOLD), write("p", "".join(f"{row} {cell}\n" for row, cell in rows)))[0] == "p"
    )


def test_nor_for_one_with_other_names(write):
    pred = "Ines B-PER person\nrowed O none\nhome O none\n"
    assert "may be the prediction" in refusal(
        score_files, write("g", "Ines B-PER\nrowed O\nhome O\n"), write("p", pred)
    )


def test_a_label_with_a_space_is_never_cut(write):
    gold = "Ines\tB-first name\nAna\tI-first name\nTam\tB-first name\n"
    assert counts(score_files(write("g", gold), write("p", gold.replace("name", "aid", 2)))) == (1, 1, 1)
    assert refusal(score_files, write("g", "a O\nb O\nTam B-first name\nc O\n"), "g").startswith("g:3: ")


def test_bare_prefixes_after_gold_are_the_prediction(write):
    pred = "Ines B-PER B\nrowed O O\n\nLoch B-LOC B\nNess I-LOC O\n"
    assert counts(score_files(write("g", GOLD), write("p", pred), unlabeled=True)) == (1, 1, 1)


@pytest.mark.parametrize("header", ["token bert label", "token pred_a pred_b"])
def test_a_prediction_that_could_be_either_column_is_refused(write, header):
    assert "--column auto," in refusal(score_files, write("g", GOLD), write("p", f"{header}\n{BOTH}"))


def test_gold_with_two_layers_must_be_told_which(write):
    layers = "TOKEN\tOUTER\tINNER\nInes\tB-PER\tO\nrowed\tO\tO\n\nLoch\tB-LOC\tO\nNess\tI-LOC\tB-LOC\n"
    files = write("g", layers), write("p", PRED)
    assert "column 2 (OUTER), column 3 (INNER)" in refusal(score_files, *files)
    assert counts(score_files(*files, column="outer,auto")) == (1, 1, 1)
    assert counts(score_files(*files, column="3,2")) == (0, 2, 1)
    assert counts(score_files("g", "g", column="OUTER")) == (2, 0, 0)
    assert "could be the prediction" in refusal(score_files, "g", "g", column="OUTER,auto")
    assert "names no single field" in refusal(score_files, *files, column="4,2")


def test_one_column_is_never_both_sides(write):
    assert "against itself" in refusal(score_files, write("both", BOTH), column="3")
    assert "one side only" in refusal(score_files, write("g", GOLD))


@pytest.mark.parametrize("delimiter", [" ", "\t"])
@pytest.mark.parametrize(
    "token", ["#", "#oban", "##ing", "=", '"', "O", "B-52", "a\xa0b", "a\x85b", "a\x0cb", "New Ayr"]
)
@pytest.mark.parametrize("before", ["", FILLER], ids=["first", "late"])
def test_an_odd_token_is_a_token(write, token, delimiter, before):
    text = (before + "@ B-MISC\nrowed O\nhome O\n").replace(" ", delimiter).replace("@", token)
    result = score_files(write("g", text), write("p", text.replace("B-MISC", "O")))
    assert counts(result) == (0, 0, 1)
    assert result.errors().to_dict()["errors"][0]["gold"][0]["line"] == before.count("\n") + 1


@pytest.mark.parametrize("token", ["", " ", "\u3000"])
def test_a_blank_token_does_not_end_the_sentence(write, token):
    text = f"北\tB-LOC\n{token}\tI-LOC\n区\tI-LOC\n"
    assert counts(score_files(write("g", text), write("p", text))) == (1, 0, 0)


@pytest.mark.parametrize("row", ["Loch", "Loch 0", "Loch B-LOC B-PER", "Loch\t"])
@pytest.mark.parametrize("before", ["Ines B-PER\nrowed O\n", FILLER], ids=["early", "late"])
def test_a_faulty_row_is_refused_by_its_line(write, row, before):
    gold, pred = write("g", before + "Loch B-LOC\nNess O\n"), write("p", f"{before}{row}\nNess O\n")
    assert refusal(score_files, gold, pred).startswith(f"p:{before.count(chr(10)) + 1}: ")


@pytest.mark.parametrize("row", ["Ines", "word PER", "text 0", "Ines [CLS]"])
def test_a_faulty_first_row_is_no_title_or_header(write, row):
    assert refusal(score_files, write("g", GOLD), write("p", PRED.replace("Ines B-PER", row))).startswith("p:1: ")


def test_runs_of_bare_labels(write):
    gold = write("g", "Ines\tperson-artist\nrowed\tO\n\nLoch\tlocation-water\nNess\tlocation-water\n")
    pred = write("p", "Ines\tperson-artist\nrowed\tO\n\nLoch\tlocation-water\nNess\tO\n")
    assert counts(score_files(gold, pred, scheme="io")) == (1, 1, 1)
    assert counts(score_files(write("both", "PER PER\nLOC LOC\nLOC PER\n"), scheme="io")) == (1, 2, 1)


def test_a_column_of_scores_serves_the_threshold(write):
    pred = write("p", "Ines B-PER 0.9\nrowed O 1.0\n\nLoch B-LOC 0,4\nNess O 1e-3\n")
    assert counts(score_files(write("g", GOLD), pred, threshold=0.5)) == (1, 0, 1)


@pytest.mark.parametrize("size", [1, 7, 1 << 18])
def test_sentence_ids_with_no_heading_part_sentences(write, block_size, size):
    block_size(size)
    text = "s1 Ines I-PER\ns1 Ross I-PER\ns2 Tam I-PER\ns2 rowed O\n"
    assert counts(score_files(write("g", text), write("p", text))) == (2, 0, 0)


@pytest.mark.parametrize(
    ("text", "cause"), [("token tag\n", "no rows"), ("-DOCSTART- O\n\n", "no rows"), ("\n \n", "empty")]
)
def test_a_file_with_no_rows_is_refused(write, text, cause):
    assert cause in refusal(score_files, write("g", text), write("p", PRED), format="conll")


@pytest.mark.parametrize(
    "text", ["I like boats\n", "I row\nI sail\n", "the B-52 flew\n", "take vitamin E now\n", "e o mar\n"]
)
def test_a_short_text_with_a_tag_like_word_is_no_column_file(write, text):
    assert score_files(write("g", text), write("p", text)).to_dict()["task"] == "words"
