import random

import pytest

from spaneval import InputError, score_files
from tests.support import counts, refusal

GOLD = """\
# newdoc id = a
# text = Vámonos al mar
1-2	Vámonos	_	_	_	_	_	_	_	_
1	Vamos	ir	VERB	_	_	0	root	_	_
2	nos	yo	PRON	_	_	1	obj	_	_
3-4	al	_	_	_	_	_	_	_	_
3	a	a	ADP	_	_	5	case	_	_
3.1	voy	ir	VERB	_	_	_	_	1:conj	_
4	el	el	DET	_	_	5	det	_	_
5	mar	mar	NOUN	_	_	1	obl	_	_

# newdoc
0.1	son	ser	AUX	_	_	_	_	1:cop	_
1	10 000	10 000	NUM	_	_	0	root	_	_
2	#	#	SYM	_	_	1	punct	_	_

"""
PRED = """\
1	Vámonos	_	VERB	_	_	_	_	_	_
2-3	al	_	_	_	_	_	_	_	_
2	A	_	ADP	_	_	_	_	_	_
3	el	_	PRON	_	_	_	_	_	_
4	mar	_	NOUN	_	_	_	_	_	_

1	10000	_	NUM	_	_	_	_	_	_
2	#	_	PUNCT	_	_	_	_	_	_
"""


def row(*cells):
    return "\t".join([*map(str, cells), *"_" * (10 - len(cells))]) + "\n"


def each_row(text, change):
    return "".join(change(line) + "\n" if line[:1].isdigit() else line + "\n" for line in text.splitlines())


@pytest.mark.parametrize("size", [1, 50, 10_000])
@pytest.mark.parametrize(
    "saved",
    [
        str,
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: "\n\n" + text.replace("\n\n", "\n\t\t\t\n \n"),
        lambda text: text.replace("\n\n", "\n"),
        lambda text: each_row(text, lambda line: line + "\t"),
        lambda text: each_row(text, lambda line: line.removesuffix("_")),
        lambda text: text.replace("10 000", "10000").replace("\t", "   "),
        lambda text: each_row(text, lambda line: line.replace("\t", " \t")),
        lambda text: (
            "# global.columns = ID UPOS FORM\n" + each_row(text, lambda line: "{0}\t{3}\t{1}".format(*line.split("\t")))
        ),
    ],
)
def test_words_tokens_sentences_and_tags(write, block_size, saved, size):
    block_size(size)
    result = score_files(write("gold", saved(GOLD)), write("pred", saved(PRED)))
    assert (result.task, counts(result)) == ("words", (5, 1, 2))
    assert (result.tokens.gold, result.tokens.tp, result.sentences.gold, result.sentences.tp) == (5, 5, 2, 2)
    assert (result.tagged.gold, result.tagged.pred, result.tagged.tp) == (7, 6, 3)


@pytest.mark.parametrize("size", [1, 50, 10_000])
def test_documents(write, block_size, size):
    block_size(size)
    trail = score_files(write("gold", GOLD), write("pred", PRED)).tally.stretches
    assert [int(line) for part in trail for line in part.gold.block.lines[part.gold.block.documents]] == [3, 14]


def test_tags_count_only_where_both_sides_have_them(write):
    untagged = row(1, "Vámonos") + row(2, "al") + row(3, "mar") + row(4, "10000#")
    result = score_files(write("gold", GOLD), write("pred", untagged))
    assert (counts(result), result.tagged) == ((1, 3, 6), None)
    assert "without UPOS" in refusal(score_files, "gold", "pred", task="labels")


def test_the_first_columns_alone_in_a_conllu_file(write):
    short = each_row(PRED, lambda line: "\t".join(line.split("\t")[:2]))
    assert counts(score_files(write("gold", GOLD), write("pred.conllu", short))) == (5, 1, 2)


@pytest.mark.parametrize("size", [1, 10_000])
def test_the_labels_task_scores_each_words_upos(write, block_size, size):
    block_size(size)
    result = score_files(write("gold", GOLD), write("pred", GOLD.replace("DET", "PRON")), task="labels")
    assert counts(result) == (6, 1, 1)
    assert result.confusion["DET"] == {"PRON": 1}


def test_span_tags_in_a_column_are_scored_as_spans(write):
    tagged = row(1, "Ana", "_", "PROPN", *"_____", "B-PER") + row(2, "sang", "_", "VERB", *"_____", "O")
    assert list(score_files(write("gold.conllu", tagged), "gold.conllu").labels) == ["PER"]
    assert score_files("gold.conllu", "gold.conllu", task="words").tagged.tp == 2


@pytest.mark.parametrize("tags", [("S", "E", "B"), ("S----3MS2-", "U---------", "l-s---ma-")])
def test_parts_of_speech_that_look_like_span_tags(write, tags):
    text = "".join(row(number, "casa", "_", "NOUN", tag) for number, tag in enumerate(tags, 1))
    assert score_files(write("gold", text), "gold").tokens.tp == 3


def test_a_named_column_is_left_to_the_column_reader(write):
    gold, pred = (row(1, "lakes", "_", "NOUN", tag) + row(2, "!", "_", "PUNCT", ".") for tag in ("NNS", "NN"))
    assert counts(score_files(write("gold", gold), write("pred", pred), task="labels", column=5)) == (1, 1, 1)


def test_one_file_is_not_both_sides(write):
    assert "one side only" in refusal(score_files, write("gold", GOLD), task="labels")


@pytest.mark.parametrize("size", [1, 10_000])
@pytest.mark.parametrize(
    ("rows", "line", "cause"),
    [
        ("3\tc\t_\n", 3, "10 columns"),
        (row("x", "c"), 3, "an ID is like"),
        (row("3x", "c"), 3, "an ID is like"),
        (row("4-3", "c"), 3, "an ID is like"),
        (row("3-99999999", "c"), 3, "an ID is like"),
        (row(4, "c"), 3, "the ID 3 is due"),
        ("\n" + row(3, "c"), 4, "the ID 1 is due"),
        (row("3-4", "cd") + row(3, "c"), 3, "cut short"),
        (row("3-4", "cd") + row(3, "c") + "\n" + row(1, "d"), 3, "not followed by its words"),
        (row("3-4", "cd") + row(3, "c") + row(1, "d"), 3, "not followed by its words"),
        (row("3-4", "cd") + row("3-4", "cd") + row(3, "c") + row(4, "d"), 3, "not followed by its words"),
        (row("3-4", " ") + row(3, "c") + row(4, "d"), 3, "no form"),
    ],
)
def test_faulty_rows_are_named(write, block_size, size, rows, line, cause):
    block_size(size)
    message = refusal(score_files, write("gold", row(1, "a") + row(2, "b") + rows), "gold")
    assert message.startswith(f"gold:{line}:")
    assert cause in message


def test_damaged_files_are_scored_or_refused(write, block_size):
    rng, outcomes = random.Random(3), set()
    write("gold", GOLD)
    for _ in range(200):
        block_size(rng.choice((1, 60, 10_000)))
        start = rng.randrange(len(GOLD))
        damaged = (
            GOLD[:start]
            + rng.choice(("", "\t", "\n", "-", ".", "7", " "))
            + GOLD[start + rng.choice((0, 1, 40, 999)) :]
        )
        try:
            outcomes.add(score_files("gold", write("pred", damaged), format="conllu").overall.gold)
        except InputError:
            outcomes.add("refused")
    assert outcomes == {7, "refused"}


@pytest.mark.parametrize(
    ("gold", "pred", "expected", "tokens", "sentences"),
    [
        ("ud_conll18/gold.conllu", "ud_conll18/sys1.conllu", (13, 1, 2), 11, 2),
        ("ud_conll18/gold.conllu", "ud_conll18/sys2.conllu", (14, 1, 1), 13, 1),
        ("ud_conll18/gold.conllu", "ud_conll18/sys-space.conllu", (13, 1, 2), 13, 2),
        ("ud_conll18/case-gold.conllu", "ud_conll18/case-sys.conllu", (10, 0, 0), 8, 1),
        ("ud_chinese/gold.conllu", "ud_chinese/jieba.conllu", (9151, 1753, 2861), 9151, 500),
        ("ud_chinese/gold.conllu", "ud_chinese/jieba.txt", (9151, 1753, 2861), 9151, 500),
    ],
)
def test_real_treebanks(data, gold, pred, expected, tokens, sentences):
    result = score_files(data / gold, data / pred)
    assert (counts(result), result.tokens.tp, result.sentences.tp) == (expected, tokens, sentences)
