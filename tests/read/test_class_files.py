"""Files of the labels task, in which a row is an item and any word may be a class."""

import random
from contextlib import ExitStack

import pytest

from spaneval import score_files
from spaneval.model.block import Block
from spaneval.model.settings import Settings
from spaneval.read.plan import plan_files
from tests.support import counts, refusal

GOLD = ["pos", "neg", "neg", "pos", "pos"]
PRED = ["pos", "neg", "pos", "neg", "pos"]
TEXTS = ["a fine film", "# 1 = worst", "dull, and long", "label", "I liked it a lot"]
CONFUSION = {"pos": {"pos": 2, "neg": 1}, "neg": {"neg": 1, "pos": 1}}


def lines(header, row, **columns):
    columns = {"n": range(1, 6), "text": TEXTS, "gold": GOLD, "pred": PRED} | columns
    rows = (row.format(**dict(zip(columns, cells, strict=True))) for cells in zip(*columns.values(), strict=True))
    return "".join(f"{line}\n" for line in (header, *rows) if line)


def confusion(*files, **options):
    found = score_files(*files, task="labels", **options).to_dict()["confusion"]
    return {gold: {pred: n for pred, n in row.items() if n} for gold, row in found.items()}


@pytest.mark.parametrize(
    ("name", "header", "row"),
    [
        ("f", "", "@"),
        ("f", "label", "@"),
        ("f.csv", "label", '"@"'),
        ("f.csv", ",0", "{n},@"),
        ("f.csv", "text,label", '"{text}",@'),
        ("f.csv", "text,polarity", '"{text}",@'),
        ("f.csv", "Nr,Klasse", "{n},@"),
        ("f.csv", "label,text", '@,"{text}\nmore"'),
        ("f.csv", "id;label;score", "{n};@;0,{n}"),
        ("f", "id,label", "r{n},@"),
        ("f", "", "{n},@"),
        ("f", "", "{text}\t@"),
        ("f", "", "@\t{text}"),
        ("f", "", "@ 0.{n}"),
        ("f.tsv", "index\tsentence\tlabel", '{n}\t"{text}\t@'),
    ],
)
def test_a_file_for_each_side(write, name, header, row):
    gold, pred = (write(side + name, lines(header, row.replace("@", f"{{{side}}}"))) for side in ("gold", "pred"))
    assert confusion(gold, pred) == CONFUSION
    assert confusion(gold, write("plain", "\n".join(PRED))) == CONFUSION


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("id,label,pred,score", "{n},{gold},{pred},0.{n}"),
        ("y_pred,y_true", "{pred},{gold}"),
        ("text,label,bert", '"{text}",{gold},{pred}'),
        ("id,polarity,predicted_polarity", "{n},{gold},{pred}"),
        ("", "{gold},{pred}"),
        ("", "{n},{gold},{pred},0.{n}"),
    ],
)
def test_a_sheet_with_both_sides(write, header, row):
    sheet = write("sheet.csv", lines(header, row))
    assert confusion(sheet) == CONFUSION
    assert confusion(write("gold", "\n".join(GOLD)), sheet) == CONFUSION


@pytest.mark.parametrize(
    "names", [("very good", "bad"), ("5 stars", "1 star"), ("true", "false"), ("#1", "#2"), ("O", "NA")]
)
def test_a_class_may_be_any_text(write, names):
    spelled = dict(zip(("pos", "neg"), names, strict=True))
    gold, pred = (write(name, "\n".join(map(spelled.get, side))) for name, side in (("g", GOLD), ("p", PRED)))
    assert confusion(gold, pred) == {
        spelled[g]: {spelled[p]: n for p, n in row.items()} for g, row in CONFUSION.items()
    }


def test_one_class_throughout_beside_its_scores(write):
    assert confusion(write("g", "1\n0\n"), write("p", "1 0.9\n1 0.6\n")) == {"1": {"1": 1}, "0": {"1": 1}}


def test_floats_are_the_whole_numbers_that_they_equal(write):
    assert confusion(write("s.csv", "label,pred\n1,1.0\n0,1.0\n0,0.0\n")) == {"1": {"1": 1}, "0": {"1": 1, "0": 1}}


def test_parts_of_speech_keep_their_hash_tokens(write):
    text = "# sent_id = 1\n# Title\nword NN\nis VBZ\n\n" + "the DT\nlake NN\n\n" * 400 + "# SYM\n#fun X\n"
    assert score_files(write("g", text), write("p", text), task="labels").tp == 804


def test_each_row_is_a_sentence_unless_the_file_groups_them(write):
    def sentences(text):
        with ExitStack() as closing:
            gold = plan_files(write("s.csv", text), None, Settings.of({"task": "labels"}), False, closing).gold
            return Block.join([records.block for records in gold.batches]).sentences.tolist()

    assert sentences("label,pred\na,a\nb,a\n,\nb,b\n") == [0, 1, 2]
    assert sentences("sent_id,word,gold,pred\n1,x,a,a\n1,y,b,a\n2,z,b,b\n") == [0, 2]
    assert sentences("x A A\ny B A\n\nz B B\n") == [0, 2]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (lines("text,label", '"{text}",{gold}'), "one side only"),
        (lines("", '"{text}",{gold}'), "no class in common"),
        (lines("label,pred", "{gold},{n}"), "no class in common"),
        (lines("label,pred", "{gold},0.{n}"), "holds scores"),
        (lines("label,pred_a,pred_b", "{gold},{pred},{pred}"), "several fields"),
        (lines("id,label,pred", "{n},1,0") + "Total,5,0\n", "s.csv:7: this row starts with 'Total'"),
        (lines("text,label,pred", "t,{gold},{pred}") + "#wow, great,pos,pos\n", "s.csv:7: cannot read the row"),
        (lines("Soll,Ist", "{gold},{pred}"), "may be a header"),
        (lines("label,pred", "{gold},{pred}") + "pos,\n", "s.csv:7: column 2 (pred) is empty"),
        (lines("label,pred", "{gold},{pred}") + "pos,neg,pos\n", "s.csv:7: cannot read the row"),
    ],
)
def test_sheets_that_are_refused(write, text, cause):
    assert cause in refusal(confusion, write("s.csv", text))


def test_a_side_is_not_read_from_the_other_side_s_column(write):
    gold = write("gold", "\n".join(GOLD))
    assert "several fields" in refusal(confusion, write("both", lines("", "{gold} {pred}")), gold)
    answers = lines("label,answer", "{gold},{pred}", pred=["pos", "It is neg", "Sure!", "Hard to say", "Positive."])
    assert "may be the prediction" in refusal(confusion, gold, write("p.csv", answers))


def test_a_text_with_no_class_does_not_lend_its_last_word(write):
    text = lines("", "{text}\t{gold}") + "great film\n"
    assert refusal(confusion, write("g", text), "g").startswith("g:6: ")


def test_the_score_of_the_positive_class_is_chosen(write):
    sheet = write("s.csv", "label,pred,prob_1,prob_0\n1,1,0.9,0.1\n0,1,0.6,0.4\n")
    assert counts(score_files(sheet, task="labels", positive="1", threshold=0.7)) == (1, 0, 0)


def right_items(gold, pred, **options):
    return score_files(gold, pred, task="labels", **options).tp


@pytest.mark.parametrize("size", [1, 100, 1 << 18])
@pytest.mark.parametrize("in_step", [0, 150, 200])
def test_rows_pair_by_id(write, block_size, size, in_step):
    block_size(size)
    rng = random.Random(in_step)
    rows = [(f"review-{at:05},text {at}", rng.choice("abc"), rng.choice("abc")) for at in range(200)]
    shuffled = rows[:in_step] + rng.sample(rows[in_step:], 200 - in_step)
    gold = write("g.csv", "id,text,label\n" + "".join(f"{item},{label}\n" for item, label, _ in rows))
    pred = write("p.csv", "ID,text,pred\n" + "".join(f"{item},{label}\n" for item, _, label in shuffled))
    assert right_items(gold, pred) == sum(label == guess for _, label, guess in rows)


@pytest.mark.parametrize(
    ("pred", "cause"),
    [
        ("id,pred\n0,a\n1,b\n2,b\n", "g.csv:4: p.csv has no record left with the id '3'"),
        ("id,pred\n1,a\n2,b\n3,b\n4,a\n", "p.csv:5: g.csv has no record left with the id '4'"),
        ("id,pred\n3,a\n2,b\n1,b\n4,a\n", "p.csv:5: g.csv has no record left with the id '4'"),
        ("id,pred\n2,a\n2,b\n1,b\n", "g.csv:4: p.csv has no record left with the id '3'"),
        (",pred\n1,a\n3,b\n2,b\n", "g.csv:3: this record has '2' under 'id'"),
    ],
)
def test_ids_that_do_not_pair_are_refused(write, pred, cause):
    assert cause in refusal(right_items, write("g.csv", "id,label\n1,a\n2,b\n3,b\n"), write("p.csv", pred))


def test_align_position_ignores_ids(write):
    files = write("g.csv", "id,label\n1,a\n2,b\n"), write("p.csv", "id,pred\n2,a\n1,b\n")
    assert (right_items(*files), right_items(*files, align="position")) == (0, 2)
