"""Segmented text, tagged words, and lines of tags."""

import random

import pytest

from spaneval import InputError, score_files
from tests.support import counts, refusal

GOLD = [["我", "爱", "中", "国"], ["他", "说", "1/2", "的", "话", "。"], ["好"]]
PRED = [["我", "爱", "中国"], ["他说", "1/2", "的", "话", "。"], ["好"]]


def bmes(word):
    return "S" if len(word) == 1 else "B" + "M" * (len(word) - 2) + "E"


def lines(separator, form="{}", end="\n"):
    return lambda sentences: "".join(separator.join(map(form.format, words)) + end for words in sentences)


def by_character(form, end):
    def saved(sentences):
        pairs = ([pair for word in words for pair in zip(word, bmes(word), strict=True)] for words in sentences)
        return "".join("".join(form.format(*pair) for pair in sentence) + end for sentence in pairs)

    return saved


FORMS = {
    "spaces": lines(" "),
    "two spaces and CRLF": lines("  ", end="  \r\n"),
    "ideographic spaces": lines("\u3000"),
    "tabs and empty lines": lines("\t", end="\n\n"),
    "bars": lines("|", end="|\n"),
    "bars with spaces as words": lines("| |"),
    "a word a line": lines("\n", end="\n\n"),
    "a character a line": by_character("{}\t{}\n", "\n"),
    "characters with tags": by_character("{}/{} ", "\n"),
    "characters with small tags": lambda sentences: by_character("{}/{}  ", "\n")(sentences).lower(),
    "word/POS": lines(" ", "{}/n"),
    "word_POS": lines(" ", "{}_NN"),
    "word#POS": lines(" ", "{}#NN"),
    "word/POS between bars": lines("|", "{}/NN"),
}


@pytest.mark.parametrize("size", [3, 10_000])
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_counts(write, block_size, form, size):
    block_size(size)
    write("gold", FORMS[form](GOLD))
    for pred in FORMS[form](PRED), FORMS["spaces"](PRED):
        result = score_files("gold", write("pred", pred))
        assert (result.task, counts(result), result.notes) == ("words", (7, 2, 4), ())
        assert (result.boundaries.gold, result.boundaries.pred, result.sentences.tp) == (8, 6, 3)


@pytest.mark.parametrize(
    ("gold", "pred", "expected"),
    [
        ("我/爱/中/国\n", "我/ 爱/ 中国\n", (2, 1, 2)),
        ("占 1/2 的 人\n", "占 1/2 的人\n", (2, 1, 2)),
        ("占/1///2/的/人\n", "占 1/2 的 人\n", (3, 1, 3)),
        ("ฉัน|รัก| |ภาษา|ไทย\n", "ฉัน|รัก| |ภาษาไทย\n", (2, 1, 2)),
        ("I/love/NY\n", "I loveNY\n", (1, 1, 2)),
        ("New/York\nthe/lake\n", "New York\nthelake\n", (2, 1, 2)),
        ("học_sinh sinh_học\n", "học_sinh sinh_ học\n", (1, 2, 1)),
        ("他 说 ：\n“ 你好 ”\n", "他 说 ： “\n你好 ”\n", (6, 0, 0)),
    ],
)
def test_separators(write, gold, pred, expected):
    assert counts(score_files(write("gold", gold), write("pred", pred))) == expected


@pytest.mark.parametrize(
    "text",
    ["a b c", "a b c\nd e f", "I love NY", "O meu gato\nO teu cão", "e-mail me now", "维生素 B 很 好"],
)
def test_words_that_look_like_tags(write, text):
    assert counts(score_files(write("gold", text), "gold")) == (len(text.split()), 0, 0)


def test_a_named_separator(write):
    assert counts(score_files(write("gold", "a+b c+d\n"), write("pred", "ab+c+d\n"), separator="+")) == (1, 2, 2)
    assert "one character" in refusal(score_files, "gold", "pred", separator="++")


def test_gbk(write):
    files = write("gold", "我\u3000爱\u3000中\u3000国\r\n\r\n", "gbk"), write("pred", "我  爱  中国  \n")
    assert counts(score_files(*files, encoding="gbk,utf-8")) == (2, 1, 2)


@pytest.mark.parametrize("rows", ["Zoë NNP\nsaw VBD\n\nit PRP\n. .\n", "我\tr\n爱\tv\n\n中\tf\n国\tn\n"])
def test_rows_of_a_token_and_its_tag_are_not_segmented_text(write, rows):
    words = " ".join(rows.split()[::2])
    assert "--task labels" in refusal(score_files, write("gold", rows), "gold")
    assert "--task words" in refusal(score_files, "gold", write("pred", words))
    assert counts(score_files("gold", "pred", task="words")) == (4, 0, 0)
    assert score_files("gold", "gold", task="words").tagged.tp == 4
    assert score_files("gold", "gold", format="words").tp == 8


def test_a_class_a_line_is_not_a_word_a_line(write):
    assert "--task labels" in refusal(score_files, write("g", "pos\nneg\nneg\n"), write("p", "neg\nneg\npos\n"))


@pytest.mark.parametrize(
    "pred",
    ["我/r 爱/n 中国/ns\n", "我_r 爱_n 中国_ns\n", "我 S-r\n爱 S-n\n中 B-ns\n国 E-ns\n", "我/r  /x 爱/n 中国/ns\n"],
)
def test_parts_of_speech(write, pred):
    result = score_files(write("gold", "我/r 爱/v 中/f 国/n\n"), write("pred", pred))
    assert counts(result) == (2, 1, 2)
    assert (result.tagged.gold, result.tagged.pred, result.tagged.tp) == (4, 3, 1)


def test_joint_tags_as_words(write):
    gold, pred = "我 S-PN\n爱 S-VV\n中 B-NR\n国 E-NR\n", "我 S-PN\n爱 S-NN\n中 S-NR\n国 S-NR\n"
    result = score_files(write("gold", gold), write("pred", pred), task="words")
    assert (counts(result), result.tagged.tp) == ((2, 2, 1), 1)
    assert counts(score_files("gold", "pred")) == (1, 3, 2)


def test_english_with_tags(write):
    gold, pred = "The/at 1/2/cd //sym lake/nn ./.\n", "The/at 1/2/nn //sym lake/nn ./.\n"
    result = score_files(write("gold", gold), write("pred", pred))
    assert (counts(result), result.tagged.tp) == ((5, 0, 0), 4)
    assert counts(score_files("gold", "pred", task="labels")) == (4, 1, 1)


def test_classes_with_a_joint_stay_whole(write):
    files = write("gold", "topic/NLP\nlang/NLP\n"), write("pred", "lang/NLP\nlang/NLP\n")
    assert counts(score_files(*files, task="labels")) == (1, 1, 1)


def test_peoples_daily_markup(write):
    gold = "19980101-01-001-001/m  [/w  看/v  ]/w  [中央/n  电视台/n]nt  的/u  [1]/m  节目/n\n"
    result = score_files(write("gold", gold), write("pred", "[/w 看/v ]/w 中央/n 电视台/n 的/u [1]/m 节目/n\n"))
    assert (counts(result), result.tagged.tp, result.notes) == ((8, 0, 0), 8, ())
    assert "People's Daily" in result.tally.readings[0].description


def test_a_word_with_no_tag_is_named(write):
    message = refusal(score_files, write("gold", "我/r 爱/v 你/r 们/k\n中/f 国\n"), "gold")
    assert message.startswith("gold:2: '国' has no tag")


@pytest.mark.parametrize("joint", "/_|")
def test_span_tags_on_words(write, joint):
    gold = "Ana/B-PER saw/O Lake/B-LOC Orta/I-LOC\n".replace("/", joint)
    result = score_files(write("gold", gold), write("pred", "Ana B-PER\nsaw O\nLake B-LOC\nOrta O\n"))
    assert (result.task, counts(result)) == ("spans", (1, 1, 1))


def test_bare_labels_on_words_need_a_scheme(write):
    assert "--scheme io" in refusal(score_files, write("gold", "Ana/PERSON Li/PERSON saw/O it/O\n"), "gold")
    assert counts(score_files("gold", "gold", scheme="io")) == (1, 0, 0)


@pytest.mark.parametrize("size", [3, 10_000])
@pytest.mark.parametrize(
    ("gold", "pred", "expected"),
    [
        ("B-PER O O\nO B-LOC I-LOC O\n", "B-PER O O\nO B-LOC O O\n", (1, 1, 1)),
        ("B-PER O B-LOC\n", "B-PER O O\n", (1, 0, 1)),
        ("B-PER O O O O\nO O O O B-LOC\n", "B-PER O O O O\nO O O O O\n", (1, 0, 1)),
        ("Ana B-PER\nsang O\n\nin O\nLake B-LOC\nOrta I-LOC\n", "B-PER O\nO B-LOC O\n", (1, 1, 1)),
        ("B M E S\nB E\n", "B E S S\nB E\n", (2, 2, 1)),
    ],
)
def test_a_sentences_tags_on_a_line(write, block_size, size, gold, pred, expected):
    block_size(size)
    assert counts(score_files(write("gold", gold), write("pred", pred))) == expected


def test_a_sentences_parts_of_speech_on_a_line(write):
    files = write("gold", "DT NN VBD RB .\nUH !\n"), write("pred", "DT NN VBN RB .\nUH !\n")
    assert counts(score_files(*files, task="labels")) == (6, 1, 1)


def test_two_columns_of_tags_are_not_two_tags_of_a_sentence(write):
    assert counts(score_files(write("both", "B-PER B-PER\nO O\nB-LOC O\n"))) == (1, 0, 1)
    assert "several fields could be gold" in refusal(score_files, "both", "both")
    assert counts(score_files("both", "both", format="tagged-words")) == (3, 0, 0)


def test_a_faulty_tag_on_a_line_is_named(write):
    message = refusal(score_files, write("gold", "B-PER O O O\nO O LOC O O\n"), "gold")
    assert message.startswith("gold:2: 'LOC' is not a tag")


@pytest.mark.parametrize("format", ["auto", "words", "tagged-words"])
def test_damaged_files_are_scored_or_refused(write, block_size, format):
    rng, outcomes = random.Random(4), set()
    for _ in range(100):
        block_size(rng.choice((2, 10_000)))
        text = rng.choice(list(FORMS.values()))(GOLD)
        start = rng.randrange(len(text))
        text = text[:start] + rng.choice(["", *"/_| \n[O"]) + text[start + rng.choice((0, 1, 5, 99)) :]
        try:
            result = score_files(write("gold", text), "gold", format=format)
            outcomes.add(result.fp + result.fn)
        except InputError:
            outcomes.add("refused")
    assert outcomes - {"refused"} == {0}


def test_real_thai(data):
    assert counts(score_files(data / "thai/gold.txt", data / "thai/gold.txt")) == (3344, 0, 0)
