import json

import pytest

from spaneval import score_files, score_words
from tests.support import refusal

GOLD, PRED = "我 爱 中国 人民\n", "我 爱 中 国 人民\n"


def seen(result):
    return result.iv.gold, result.iv.tp, result.oov.gold, result.oov.tp


@pytest.mark.parametrize(
    "vocab",
    [
        "我\n中国\n北京\n",
        "\ufeff 我 \r\n\r\n中国\r\n",
        "1/2\n1/4\n1,000\n我\n中国\n",
        "我 在 中国\n北京 大学\n",
        "我 在\n中国 好\n" * 10,
        "我/在/中国\n",
        "我/r 在/p 中国/ns\n",
        "我 S\n在 S\n中 B\n国 E\n",
        "我\tPN\n在\tP\n中国\tNR\n",
        "".join(f"{number}\t{word}" + "\t_" * 8 + "\n" for number, word in enumerate(["我", "中国"], 1)),
    ],
)
def test_a_list_or_training_data(write, vocab):
    result = score_files(write("gold", GOLD), write("pred", PRED), vocab=write("vocab", vocab))
    assert (seen(result), result.oov_rate) == ((2, 1, 2, 2), 0.5)
    assert seen(score_words(GOLD, PRED, vocab="vocab")) == (2, 1, 2, 2)


def test_items_with_spaces_are_not_split(write):
    vocab = write("vocab", "học sinh\nđi\n" + "".join(f"từ số{letter}\n" for letter in "abcdefghij"))
    words = [["học sinh", "đi", "học"]]
    assert seen(score_words(words, words, vocab=vocab)) == (2, 2, 1, 1)


@pytest.mark.parametrize(
    "vocab",
    [
        "Lake Orta\nNew York\n",
        "Lake B-LOC\nOrta I-LOC\nsaw O\nAna O\n" * 5,
        "Lake/B-LOC Orta/I-LOC saw/O Ana/O\n",
        json.dumps({"tokens": ["Lake", "Orta", "Ana"], "tags": ["B-LOC", "I-LOC", "O"]}),
    ],
)
def test_names(write, vocab):
    gold = "Ana B-PER\nsaw O\nLake B-LOC\nOrta I-LOC\n"
    result = score_files(write("gold", gold), write("pred", gold.replace("I-LOC", "O")), vocab=write("vocab", vocab))
    assert seen(result) == (1, 0, 1, 1)


@pytest.mark.parametrize("vocab", ["我 328841 r\n中国 129470 ns\n", "我\t3\n中国\t1\n"])
def test_words_with_counts_are_refused(write, vocab):
    assert "a word and a number" in refusal(score_words, GOLD, PRED, vocab=write("vocab", vocab))


def test_look_up_is_exact():
    words = [["３", "本", "Book"]]
    assert seen(score_words(words, words, vocab={"3", "本", "book"})) == (1, 1, 2, 2)


def test_any_collection_of_strings():
    assert seen(score_words(GOLD, PRED, vocab={"我": 3, "中国": 1})) == (2, 1, 2, 2)
    assert seen(score_words(GOLD, PRED, vocab=[])) == (0, 0, 4, 3)
    assert "collection of strings" in refusal(score_words, GOLD, PRED, vocab=[1])


def test_real_unseen_words(data):
    folder = data / "ud_chinese"
    for gold in ("gold.txt", "gold.conllu"):
        result = score_files(folder / gold, folder / "jieba.txt", vocab=folder / "vocab.txt")
        assert seen(result) == (12012 - 3213, 6794, 3213, 2357)
