"""Files of a few lines, where a format or a column is easily taken for another."""

import pytest

from spaneval import score_files
from tests.support import codes, counts, refusal

GOLD = "Ines B-PER\nrowed O\n\nLoch B-LOC\nNess I-LOC\n"
PRED = "Ines B-PER\nrowed O\n\nLoch B-LOC\nNess O\n"


@pytest.mark.parametrize("size", [3, 10_000])
def test_tagged_tokens_one_a_line_are_one_sentence(write, block_size, size):
    block_size(size)
    gold = write("g", "Loch/I-LOC\nNess/I-LOC\n\nOban/I-LOC\n")
    assert counts(score_files(gold, write("p", "Loch/I-LOC\nNess/O\n\nOban/I-LOC\n"))) == (1, 1, 1)
    assert counts(score_files(write("g", "我/S\n中/B\n国/E\n\n好/S\n"), write("p", "我 中国\n好\n"))) == (3, 0, 0)


@pytest.mark.parametrize(
    "above",
    [
        "<doc id=1>\n",
        "Document one\n\n",
        "sentence tag\n",
        "Predicted tags\n\n",
        "Gold standard\n",
        "Test set\n\n",
        "Gold standard\ntoken tag\n",
        "Predicted tags\n\nword label\n",
    ],
)
def test_a_line_above_the_rows_leaves_the_tokens_alone(write, above):
    titled, recut = write("titled", above + GOLD), write("recut", PRED.replace("rowed O", "row O\ned O"))
    for result in (score_files(titled, recut), score_files(recut, titled)):
        assert (counts(result), codes(result)) == ((1, 1, 1), set())


@pytest.mark.parametrize("row", ["Ines PER", "Ines 0", "Ines LOC", "Ines"])
def test_a_faulty_sentence_of_one_token_is_no_title(write, row):
    assert refusal(score_files, write("g", f"Ines B-PER\n\n{GOLD}"), write("p", f"{row}\n\n{PRED}"))


@pytest.mark.parametrize(
    "table",
    [
        "id,sentence,tag\n1,in,O\n1,Oban,I-LOC\n2,Loch,I-LOC\n2,Ness,I-LOC\n",
        "text,word,tag\nin Oban,in,O\nin Oban,Oban,I-LOC\n\nLoch Ness,Loch,I-LOC\nLoch Ness,Ness,I-LOC\n",
        "token_id,word,tag\n1,in,O\n2,Oban,I-LOC\n1,Loch,I-LOC\n2,Ness,I-LOC\n",
        "0 in O\n1 Oban I-LOC\n0 Loch I-LOC\n1 Ness I-LOC\n",
        "word,tag,Satz\nin,O,1\nOban,I-LOC,1\nLoch,I-LOC,2\nNess,I-LOC,2\n",
        "word,Satz,tag\nin,s1,O\nOban,s1,I-LOC\nLoch,s2,I-LOC\nNess,s2,I-LOC\n",
    ],
)
@pytest.mark.parametrize("size", [3, 10_000])
def test_the_tokens_and_sentences_of_a_table(write, block_size, table, size):
    block_size(size)
    files = write("table", table), write("plain", "in O\nOban I-LOC\n\nLoch I-LOC\nNess I-LOC\n")
    for result in (score_files(*files), score_files(*files[::-1])):
        assert (counts(result), codes(result)) == ((2, 0, 0), set())


def test_the_numbers_of_tags_are_no_sentence_ids(write):
    gold = write("g", "Loch B-LOC 1\nna I-LOC 2\nh I-LOC 2\nOidhche I-LOC 2\n")
    assert counts(score_files(gold, write("p", "Loch B-LOC\nna I-LOC\nh I-LOC\nOidhche I-LOC\n"))) == (1, 0, 0)


@pytest.mark.parametrize(
    "text",
    [
        "my O\nInes B-first name\nx O\nRoss B-last name\n",
        "my O\nInes B-first name\nMay B-date of birth\n",
        "my O 0.9\nx O 0.8\nInes B-first name 0.7\n",
        "O my\nO x\nB-first name Ines\n",
    ],
)
def test_a_label_with_a_space_needs_tabs(write, text):
    assert "tabs" in refusal(score_files, write("g", text), "g")


def test_a_score_on_some_rows_only(write):
    pred = write("p", "Ines B-PER 0.9\nrowed O\n\nLoch B-LOC 0.4\nNess I-LOC 0.5\n")
    assert counts(score_files(write("g", GOLD), pred)) == (2, 0, 0)


@pytest.mark.parametrize("size", [3, 10_000])
@pytest.mark.parametrize(
    ("row", "usual"), [("#oban B-LOC", "O O"), ("#oban O", "O O"), ("# O", "O O"), ("#oban LOC", "O"), ("#oban 0", "O")]
)
def test_a_faulty_row_that_starts_with_a_hash_is_no_comment(write, block_size, row, usual, size):
    block_size(size)
    assert refusal(score_files, write("g", f"a {usual}\n{row}\nb {usual}\n"), "g", column="2").startswith("g:2: ")


@pytest.mark.parametrize("comment", ["# TODO", "#note here", "#checked", "# was B-PER once"])
def test_a_comment_within_a_sentence(write, comment):
    gold = write("g", "#corpus WNUT\n" + GOLD.replace("Ness", f"{comment}\nNess"))
    assert counts(score_files(gold, write("p", PRED))) == (1, 1, 1)


def test_conllevals_boundary_with_a_tag_is_a_token(write):
    assert counts(score_files(write("both", "a O O\n-X- B-MISC O\nb I-PER I-PER\n-X-\nc I-PER I-PER\n"))) == (2, 0, 1)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("2020/1/2 开会\n", 2),
        ("占1/2的人\n", 1),
        ("see\nhttp://a.org/b/c\n", 2),
        ("either\nand/or\nboth\n", 3),
        ("我/爱/中国\n他来\n", 4),
        ("我|爱|中国\n好\n是\n", 5),
        ("2020/年/1/月\n", 4),
        ("this is a sentence\n", 4),
        ("a word of text\n", 4),
        ("what a fine sentence\nand so I thought\n", 8),
        ("send an E-mail to me\n", 5),
        ("two B-29s flew\n", 3),
        ("we think I can\nyou know I do\nso then I ran\n", 12),
        ("E-mail me now , if you can\n", 7),
    ],
)
def test_short_segmented_text(write, text, words):
    result = score_files(write("g", text), "g")
    assert (result.task, result.tp) == ("words", words)


def test_inline_tags_beside_a_word_that_could_be_a_heading(write):
    gold = write("g", "Ines B-PER\nwon O\ngold O\ntoday O\n")
    assert counts(score_files(gold, write("p", "<PER>Ines</PER> won gold today\n"))) == (1, 0, 0)


@pytest.mark.parametrize("delimiter", "\t,;")
def test_texts_with_their_classes_are_not_words(write, delimiter):
    gold = "a fine film\tpos\nawful\tneg\nnot for me at all\tneg\n".replace("\t", delimiter)
    assert "--task labels" in refusal(score_files, write("g", gold), write("p", gold.replace("pos", "neg")))


@pytest.mark.parametrize(
    "text", ["B-52 B-MISC\n", "B-52 B-MISC\nO O\n", "Oban B-LOC\n, O\n", "1 Ines B-PER - ann\n", "Ines,B-first name\n"]
)
def test_a_row_or_two(write, text):
    assert counts(score_files(write("g", text), "g")) == (1, 0, 0)


@pytest.mark.parametrize(
    ("gold", "pred", "expected"),
    [
        ("我 S\n中 B\n国 E\n", "我 S 0.9\n中 S 0.3\n国 S 0.6\n", (1, 2, 1)),
        ("Ines B-PER\nrowed O\n", "Ines O 0.9\nrowed O 0.8\n", (0, 0, 1)),
        ("Ines B-PER\n", "Ines O 0.9\n", (0, 0, 1)),
    ],
)
def test_one_tag_throughout_before_a_column_of_scores(write, gold, pred, expected):
    assert counts(score_files(write("g", gold), write("p", pred))) == expected
