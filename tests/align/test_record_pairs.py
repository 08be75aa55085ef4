"""Which record stands opposite which, and what the result says of it."""

import itertools
import random

import pytest

from spaneval import score_files, score_spans
from tests.read.records.common import json_lines, notes
from tests.read.test_plan import CLASSES, GOLD, MARKED, SPANS, TEXT, classes
from tests.support import conll, counts, refusal

OTHER = {"text": "Snow fell on Perth at noon", "entities": [[13, 18, "LOC"]]}


def tagged(*sentences):
    """A capital starts a name."""
    return conll([[(word, "B-X" if word.istitle() else "O") for word in sentence.split()] for sentence in sentences])


def rows(key, *spans):
    return [{key: document, "start": start, "end": start + 2, "label": "X"} for document, start in spans]


# By id


@pytest.mark.parametrize(
    ("gold_name", "pred_name", "ids"),
    [
        ("id", "id", [2**64 + 1, 2**64 + 2, 2**64 + 3]),
        ("id", "custom_id", ["a", "b", "c"]),
        ("uid", "filename", ["a", "b", "c"]),
        ("document", "doc_id", [7, 8, 9]),
    ],
)
def test_ids_pair_a_table_with_json(files, gold_name, pred_name, ids):
    gold = f"{gold_name},label\n" + "".join(map("{},{}\n".format, ids, "xyy"))
    result = files.score(gold, classes(**{pred_name: ids[::-1], "label": "yyx"}), **CLASSES)
    assert counts(result) == (3, 0, 0)
    assert result.to_dict()["pairing"]["fields"] == [gold_name, pred_name]
    assert "Pairing     by id" in str(result)


def test_ids_that_identify_a_record_only_together():
    keys = itertools.product(range(4), range(4))
    gold = [{"doc_id": doc, "sent_id": sent, "spans": [(0, 1 + 4 * doc + sent, "X")]} for doc, sent in keys]
    assert counts(score_spans(gold, random.Random(0).sample(gold, 16))) == (16, 0, 0)


def test_two_ids_that_pair_differently(files):
    gold, pred = classes(id=[0, 1], uid="ab", label="xy"), classes(id=[0, 1], uid="ba", label="yx")
    assert "in one way by 'id' and in another by 'uid'" in files.refusal(gold, pred, **CLASSES)
    assert files.counts(gold, pred, id="uid", **CLASSES) == (2, 0, 0)
    assert files.counts(gold, pred, id="order", **CLASSES) == (0, 2, 2)


def test_ids_that_disagree_give_way_to_texts_that_agree(files):
    gold = GOLD | {"id": 1}, OTHER | {"id": 2}
    result = files.score(gold, (GOLD | {"id": 8}, OTHER | {"id": 9}))
    assert (counts(result), result.pairing["by"]) == ((3, 0, 0), "order")
    assert "--id order" in files.refusal(gold, ({"id": 8, "entities": SPANS}, {"id": 9, "entities": []}))


def test_an_id_that_is_constant_in_the_sample_must_agree(files):
    gold = classes(doc_id=["a"] * 20_000 + ["b"] * 20_000, label="x" * 20_000 + "y" * 20_000)
    assert "--id doc_id" in files.refusal(gold, gold[::-1], **CLASSES)
    assert files.counts(gold, gold[::-1], id="doc_id", **CLASSES) == (40_000, 0, 0)


def test_a_shortened_text_does_not_end_pairing_by_id(files):
    gold = GOLD | {"id": 1}, OTHER | {"id": 2}, GOLD | {"id": 3}
    assert files.counts(gold, ({"id": 1, "text": "Ines", "entities": SPANS[:1]}, *gold[:0:-1])) == (4, 0, 1)


def test_sentences_that_each_side_numbers_and_breaks_in_its_own_way(files):
    gold, pred = (
        "".join(f"# sent_id = {at}\n{tagged(sentence)}" for at, sentence in enumerate(text.split("|"), 1))
        for text in ("Ines rowed to Oban|snow fell on us at Perth", "Ines rowed to Oban|snow fell on us at|Perth")
    )
    assert files.counts(gold, pred) == (3, 0, 0)


def test_records_that_were_numbered_after_one_was_lost(files):
    last = {"text": "Bo swam across the Tay twice", "entities": [[0, 2, "PER"]]}
    gold, pred = (
        tuple(record | {"id": at} for at, record in enumerate(side)) for side in ((GOLD, OTHER, last), (GOLD, last))
    )
    result = files.score(gold, pred, allow_missing=True)
    assert (counts(result), notes(result)) == ((3, 0, 1), {"missing": 1})


def test_a_null_id(files):
    assert files.refusal(classes(id=[1, 2], label="xy"), classes(id=[None, 1], label="yx"), **CLASSES).startswith("p:1")


def test_a_brat_document_is_its_text_file(write):
    for name, record in (("a", GOLD), ("b", OTHER)):
        write(f"g/{name}.txt", record["text"])
        write(f"g/{name}.ann", "".join(f"T1\t{label} {start} {end}\n" for start, end, label in record["entities"]))
    pred = '{"file": "b.txt", "entities": [[13, 18, "LOC"]]}\n{"file": "a.txt", "entities": []}\n'
    assert counts(score_files("g", write("p", pred))) == (1, 0, 2)


def test_a_missing_item_is_a_false_negative_and_nothing_else(files):
    result = files.score(classes(id=[1, 2], label="xy"), classes(id=[1], label="x"), allow_missing=True, **CLASSES)
    assert (counts(result), notes(result), list(result.labels)) == ((1, 0, 1), {"missing": 1}, ["x", "y"])


# In order


@pytest.mark.parametrize(("gold_name", "pred_name"), [("photo", "photo"), ("photo", "path"), ("text", "input")])
def test_any_field_that_tells_records_apart_must_agree(files, gold_name, pred_name):
    gold = classes(**{gold_name: ["a.png", "b.png", "c.png"], "label": "xyx"})
    pred = classes(**{pred_name: ["b.png", "a.png", "c.png"], "label": "yxx"})
    option = ",".join(dict.fromkeys((gold_name, pred_name)))
    assert f"--id {option};" in files.refusal(gold, pred, **CLASSES)
    assert files.counts(gold, pred, id=option, **CLASSES) == (3, 0, 0)


# A span a row


@pytest.mark.parametrize("key", ["doc_id", "doc", "sentence", "filename"])
def test_rows_are_grouped_by_their_document(files, key):
    gold, pred = rows(key, ("d1", 0), ("d2", 0), ("d2", 5)), rows(key, ("d2", 0), ("d3", 5))
    assert counts(score_spans(gold, pred)) == files.counts(tuple(gold), tuple(pred)) == (1, 1, 2)
    assert counts(score_spans(gold, [])) == (0, 0, 3)


@pytest.mark.parametrize("key", ["id", "uuid", "ann_id", "term_id"])
def test_a_spans_own_id_is_not_its_documents(key):
    assert counts(score_spans(rows(key, ("a", 0), ("b", 5)), rows(key, ("c", 0), ("d", 5)))) == (2, 0, 0)


def test_rows_whose_ids_never_meet_or_never_repeat(files):
    gold = rows("doc_id", ("a", 0), ("b", 0))
    assert "no record here pairs" in refusal(score_spans, gold, rows("doc_id", ("A", 0), ("B", 0)))
    numbered = tuple(rows("id", *zip(range(20), range(20), strict=True)))
    assert "--id id" in files.refusal(numbered, numbered)
    assert files.counts(numbered, numbered[5:], id="id") == (15, 0, 5)


# By text


@pytest.mark.parametrize(
    "sentences",
    [
        ["trains from Oban to Perth", "trains from Ayr to Troon"],
        ["Ines rowed", "to Oban"],
        ["Ines rowed to Oban at noon", "yes", "snow fell on Perth all day", "yes"],
    ],
)
def test_sentences_in_another_order(files, sentences):
    gold, pred = tagged(*sentences), tagged(*sentences[::-1])
    assert "--id text" in files.refusal(gold, pred)
    result = files.score(gold, pred, id="text")
    assert (counts(result), result.pairing["by"]) == ((gold.count("B-X"), 0, 0), "text")


def test_documents_in_another_order_are_refused_however_they_are_broken_up(files):
    rng = random.Random(3)
    documents = [[" ".join(f"w{rng.randrange(10**5)}" for _ in range(12)) for _ in range(4)] for _ in range(12)]
    gold = tuple({"text": " ".join(document), "entities": []} for document in documents)
    pred = tagged(*itertools.chain(*documents[::-1]))
    assert "another order" in files.refusal(gold, pred, allow_missing=True)
    assert notes(files.score(gold, tagged(*itertools.chain(*documents[2:])), allow_missing=True)) == {"missing": 2}


def test_the_report_says_how_many_records_a_side_lacks(files):
    result = files.score((GOLD | {"id": 1}, OTHER | {"id": 2}), OTHER | {"id": 2}, allow_missing=True)
    assert "g: 2 records\n" in str(result)
    assert "p: 2 records (it lacks 1 of them)\n" in str(result)


def test_an_unrelated_sentence_has_nothing_opposite(files):
    gold, pred = (
        tagged("Ines rowed", middle, "Bo swam") for middle in ("snow fell on Perth today", "we like my Ayr kiwis")
    )
    assert files.refusal(gold, pred).startswith("g:4: ")
    result = files.score(gold, pred, allow_missing=True)
    assert (counts(result), notes(result)) == ((2, 1, 1), {"missing": 2})


def test_a_sentence_of_placeholders_is_a_rewrite(files):
    gold, pred = (
        tagged("Ines rowed") + conll([zip(words, ["B-X", "O", "O", "O"], strict=True)]) + tagged("Bo swam")
        for words in ("京都は雪", ["[UNK]"] * 4)
    )
    assert files.counts(gold, pred) == (3, 0, 0)


# What a model wrote


def test_markup_needs_golds_text_to_match(files):
    invented = {"output": MARKED.replace("Oban", "Obin")}
    assert files.counts(GOLD, invented) == (1, 1, 1)
    assert files.counts(GOLD, invented, span_text="any") == (2, 0, 0)
    retyped = GOLD | {"text": TEXT.replace("Oban", "Obin")}
    assert (files.counts(GOLD, retyped), files.counts(GOLD, retyped, span_text="same")) == ((2, 0, 0), (1, 1, 1))
    assert files.counts(GOLD, {"text": TEXT, "output": TEXT}) == (0, 0, 2)


@pytest.mark.parametrize("seed", range(20))
def test_strings_score_as_their_best_placing(seed):
    """For each text and label, the hits are the fewer of gold's and the predicted, however the words repeat."""
    rng = random.Random(seed)
    words = rng.choices(["Ayr", "Tay", "Dee"], k=12)
    gold = [(4 * at, 4 * at + 3, rng.choice("XY")) for at in range(12) if rng.random() < 0.5]
    pred = [(word, rng.choice("XY")) for word in words if rng.random() < 0.6]
    in_gold = [(words[start // 4], label) for start, _, label in gold]
    hits = sum(min(in_gold.count(item), pred.count(item)) for item in set(pred))
    result = score_spans([gold], [pred], texts=[" ".join(words)])
    assert counts(result) == (hits, len(pred) - hits, len(gold) - hits)
    assert result.to_dict()["pairing"]["searched"] == len(pred)
    assert counts(score_spans([in_gold], [pred])) == counts(result)  # with no text at all


def test_a_perfect_extractor_of_strings(data, write):
    found = {}
    for cells in (line.split("\t") for line in (data / "ncbi/gold.pubtator").read_text("utf-8").splitlines()):
        if len(cells) > 4:
            found.setdefault(cells[0], []).append([cells[3], cells[4]])
    pred = write("p", json_lines(*({"id": key, "entities": strings} for key, strings in found.items())))
    assert counts(score_files(data / "ncbi/gold.pubtator", pred)) == (960, 0, 0)


# Records that one side lacks, in the other tasks


def test_an_item_with_its_text_is_missing(files):
    gold = classes(text=["a fine film", "far too long for me", "worth the ticket"], label="xyx")
    result = files.score(gold, gold[::2], allow_missing=True, **CLASSES)
    assert (counts(result), notes(result)) == ((2, 0, 1), {"missing": 1})


def test_a_segmented_record_is_missing(files):
    gold = classes(id=[1, 2, 3], tokens=[["今天", "下雪"], ["我", "在", "家"], ["好"]])
    result = files.score(gold, gold[::-2], allow_missing=True, task="words")
    assert (counts(result), counts(result.sentences), counts(result.boundaries)) == ((3, 0, 3), (2, 0, 1), (1, 0, 2))


def test_sentences_pair_by_a_document_id_on_its_first_row_only(files):
    gold = "doc_id,word,tag\na,Ines,B-X\n,,\n,Bo,B-X\n,,\nb,Tay,B-X\n"
    pred = "doc_id,word,tag\nb,Tay,O\n,,\na,Ines,B-X\n,,\n,Bo,B-X\n"
    assert files.counts(gold, pred) == (2, 0, 1)


def test_the_other_side_may_have_dropped_what_is_left_out(files):
    rejected = OTHER | {"answer": "reject"}
    result = files.score((GOLD, GOLD), (GOLD | {"answer": "accept"}, rejected, GOLD | {"entities": []}))
    assert (counts(result), notes(result)) == ((2, 0, 2), {"rejected": 1})


def test_rows_of_spans_need_ids_on_the_other_side(files):
    assert "no ids" in files.refusal((GOLD, OTHER), tuple(rows("doc_id", (1, 0), (2, 0))))
