"""The rules of reading. Each case is two sides, the options, and the counts or the words of the refusal."""

import json

import numpy as np
import pytest

from spaneval import InputError, score_files, score_labels, score_spans, score_tags
from tests.read.records.common import json_lines, notes
from tests.support import counts, refusal

TEXT = "Ines rowed to Oban"
SPANS = [[0, 4, "PER"], [14, 18, "LOC"]]
GOLD = {"text": TEXT, "entities": SPANS}
MARKED = "<PER>Ines</PER> rowed to <LOC>Oban</LOC>"
COLUMNS = "Ines B-PER\nrowed O\nto O\nOban B-LOC\n"
CLASSES = {"task": "labels"}


def classes(**fields):
    """Records from a list of values for each key."""
    return tuple(dict(zip(fields, values, strict=True)) for values in zip(*fields.values(), strict=True))


def conllu(*rows):
    return "".join("\t".join((str(at), *row, *"_" * (9 - len(row)))) + "\n" for at, row in enumerate(rows, 1))


# Names


@pytest.mark.parametrize(
    "others",
    [
        {"prediction_errors": []},
        {"response_metadata": {}},
        {"response": None},
        {"response": "Here is what I found."},
        {"system": "Mark names as in <PER>Bo</PER>."},
        {"references": []},
    ],
    ids=str,
)
def test_a_name_counts_only_if_the_content_fits(files, others):
    assert files.counts(GOLD | {"references": []}, {"entities": SPANS[:1]} | others) == (1, 0, 1)


@pytest.mark.parametrize("name", ["predict", "y_hat", "model_output", "Prediction"])
def test_a_name_means_the_same_as_a_key_and_as_a_heading(files, write, name):
    gold, pred = classes(label="aab"), classes(**{"label": "aab", name: "abb"})
    assert files.counts(gold, pred, **CLASSES) == (2, 1, 1)
    assert counts(score_files("g", write("p.csv", f"{name},label\na,a\nb,a\nb,b\n"), **CLASSES)) == (2, 1, 1)
    assert files.counts(GOLD, {"label": MARKED, name: "<ORG>Ines</ORG> rowed to Oban"}) == (0, 1, 2)


def test_a_text_with_its_markup_is_no_span(files):
    assert files.counts(COLUMNS, ({"id": 3, "text": TEXT, "label": MARKED},)) == (2, 0, 0)


def test_a_class_is_the_same_everywhere(files, write):
    pred = write("p.jsonl", json_lines(*classes(label=[True, 0.0, "1.0", False])))
    assert counts(score_files(write("g.csv", "label\n1\n0\nTRUE\n1\n"), pred, **CLASSES)) == (3, 1, 1)
    pooled = score_labels([True, False], [True, True]) + score_labels([1, 0], [1, 0])
    assert sorted((own.gold, own.pred, own.tp) for own in pooled.labels.values()) == [(2, 1, 1), (2, 3, 2)]


def test_o_is_no_label():
    groups = [{"entity_group": "PER", "start": 0, "end": 4}, {"entity_group": "O", "start": 5, "end": 13}]
    assert counts(score_spans(SPANS, groups, texts=TEXT)) == (1, 0, 1)


def test_tokens_with_tags_are_no_strings(files):
    rows = classes(sentence_id=[1, 1], word=["Loch", "Ness"], tag=["B-LOC", "I-LOC"])
    assert "a token with its tag" in files.refusal(rows, rows)


# A perfect score


@pytest.mark.parametrize(
    "unread",
    [
        {"found": {"ORG": ["Ines"]}},
        {"llm": "<ORG>Ines</ORG> rowed to Oban"},
        {"llm": '[{"text": "Ines", "label": "ORG"}]'},
        {"prediction": None},
        {"meta": {"pred": [[0, 4, "ORG"]]}},
    ],
    ids=str,
)
def test_a_perfect_score_beside_what_could_be_annotation(files, unread):
    (name,) = unread
    assert f"'{name}' may be the prediction" in files.refusal(GOLD, GOLD | unread)
    assert files.counts(GOLD, GOLD | unread, column="auto,entities") == (2, 0, 0)
    assert files.counts(GOLD | unread, GOLD | unread) == (2, 0, 0)


def test_a_perfect_score_beside_harmless_fields(files):
    pred = {"entities": SPANS, "model": "small-3", "seconds": 0.2, "input_ids": [7, 9]}
    assert files.counts(GOLD | {"genre": "travel"}, pred) == (2, 0, 0)


@pytest.mark.parametrize("answers", ["abba", [0, 1, 1, 0], ["Good", "Bad", "Bad", "Good"]], ids=str)
def test_perfect_classes_beside_other_classes(files, write, answers):
    gold = classes(label="aabb")
    assert "--column" in files.refusal(gold, classes(label="aabb", bert=answers), **CLASSES)
    sheet = "bert,label\n" + "".join(f"{answer},{label}\n" for answer, label in zip(answers, "aabb", strict=True))
    assert "--column" in refusal(score_files, "g", write("p.csv", sheet), **CLASSES)


def test_the_prediction_before_golds_copy(files):
    pred = "Ines B-ORG B-PER\nrowed O O\nto O O\nOban B-LOC B-LOC\n"
    assert "add --column auto,2" in files.refusal(COLUMNS, pred)
    assert files.counts(COLUMNS, pred, column="auto,2") == (1, 1, 1)


def test_a_label_that_is_also_a_kind_of_phrase(files):
    assert "--column auto,3" in files.refusal("Fir B-VC\nOy B-ORG\n", "Fir B-VC B-VC\nOy B-ORG B-VC\n")


def test_four_columns_of_tags_in_one_file(files):
    both = "Oban B-ORG B-LOC B-ORG O\nTimes I-ORG O I-ORG O\n"
    assert "--column" in files.refusal(both, None)
    assert files.counts(both, None, column="3,5") == (0, 0, 1)


def test_conllu_that_differs_only_in_what_is_not_scored(files):
    gold, pred = (conllu(("Snow", lemma, "NOUN"), ("fell", "fall", "VERB")) for lemma in ("snow", "snows"))
    assert "differ in LEMMA" in files.refusal(gold, pred)
    assert files.counts(gold, pred, task="words") == (2, 0, 0)
    assert files.counts("Snow fell\n", pred) == (2, 0, 0)  # plain words have no column that could be meant
    assert "--task words" in files.refusal(gold, "Snow B-PER\nfell O\n")


# Segmented text


@pytest.mark.parametrize(
    ("gold", "pred", "words"),
    [
        ("@PER{Ines} rowed to @LOC{Oban}\nso did @PER{Bo}\n", "@ORG{Ines} rowed to Oban\nso did Bo\n", "--task words"),
        (
            "[Ines Roy] rowed to [Oban]\nit rained on us\n",
            "[Ines] Roy rowed to [Oban]\nit rained on us\n",
            "--task words",
        ),
        ("雪_が_降っ_た\n", "雪が_降っ_た\n", "--separator _"),
        ("今天 下 雪\n", "['今天', '下', '雪']\n", "not read"),
        ('<?xml version="1.0"?>\n<a>Ines</a>\n', "Ines\n", "XML"),
        ("#FORMAT=WebAnno TSV 3.3\n", "Ines\n", "WebAnno"),
        ("PAR1 \n", "Ines\n", "Parquet"),
    ],
)
def test_segmented_text_is_not_whatever_is_left_over(files, gold, pred, words):
    assert words in files.refusal(gold, pred)


@pytest.mark.parametrize("mark", "_,·+\u200b")
def test_the_other_sides_text_shows_the_separator(files, mark):
    gold, pred = "今天 下 雪 了\n我 在 家\n", "今天 下雪 了\n我 在 家\n"
    assert files.counts(gold, pred.replace(" ", mark)) == files.counts(gold.replace(" ", mark), pred) == (5, 1, 2)


def test_one_rewritten_mark_among_real_errors(files):
    result = files.score("她 问 ： 谁\n今 天 下 雪\n", "她 问 ; 谁\n今天 下雪\n")
    assert (counts(result), notes(result)) == ((3, 3, 5), {"text-differs": 1})


def test_words_in_json(files):
    tokens = [{"id": at, "start": start, "end": end} for at, (start, end) in enumerate([(0, 4), (5, 10)])]
    doc = {"text": "Ines rowed", "ents": [{"start": 0, "end": 4, "label": "PER"}], "tokens": tokens}
    assert files.counts(doc, doc, task="words") == (2, 0, 0)
    assert files.counts("今天 下 雪\n", {"text": "今天下雪", "pred": "今天 下雪"}, task="words") == (1, 1, 2)
    assert files.counts({"gold": "今天/下/雪", "pred": "今天/下雪"}, None, task="words") == (1, 1, 2)


def test_georgian_has_spaces_between_its_words():
    """So a string takes a whole word before a part of one."""
    result = score_spans([(0, 4, "X")], [("ანა", "PER")], texts="ანას და ანა", match="overlap", unlabeled=True)
    assert counts(result) == (0, 1, 1)


# Rows


def test_a_quote_as_token_and_lemma_is_no_quoting(files, write):
    gold, pred = (
        conllu(("Go", "go", "VERB", "VB"), ('"', '"', "PUNCT", tag), ("on", "on", "ADP", "RP")) for tag in "QN"
    )
    assert files.counts(gold, pred, task="labels", column=5) == (2, 1, 1)
    sheet = write("g.tsv", 'Go\tgo\tO\n"\t"\tO\nBo\tBo\tB-PER\n')
    assert counts(score_files(sheet, sheet)) == (1, 0, 0)


@pytest.mark.parametrize("size", [2, 6, 30, 3000])
def test_classes_of_two_words_at_any_length(files, size):
    gold, pred = (
        "".join(f"{at}\t{first if not at else 'very'} {'gb'[at % 2]}\n" for at in range(size))
        for first in ("very", "not")
    )
    assert files.counts(gold, pred, **CLASSES) == (size - 1, 1, 1)


@pytest.mark.parametrize("heading", ["weather", "0"])
def test_no_header_is_scored_as_an_item(files, heading):
    rows = f"{heading}\n" + "sun\nrain\n" * 4
    assert "may be a header" in files.refusal(rows, rows, **CLASSES)


def test_a_header_that_names_both_sides_among_other_words(write):
    sheet = write("s.csv", "actual_topic,predicted_topic\nart,art\nlaw,art\nsea,sea\n")
    assert counts(score_files(sheet, **CLASSES)) == (2, 1, 1)


def test_classes_as_numpy_saves_them(write):
    np.savetxt(write("p", ""), [1, 0, 12, 12])
    assert counts(score_files(write("g", "1\n0\n12\n0\n"), "p", **CLASSES)) == (3, 1, 1)


def test_a_class_that_is_spelled_like_the_header(files):
    rows = "category\nsport\ncategory\nnews\n"
    assert "g:3" in files.refusal(rows, rows, **CLASSES)


def test_label_studios_labels_may_hold_spaces(files):
    rows = "-DOCSTART- -X- O\nLoch -X- _ B-Body of water\nNess -X- _ I-Body of water\nis -X- _ O\n"
    assert list(files.score(rows, rows).labels) == ["Body of water"]


# A sample settles only what it has evidence for

PLAIN = {"text": "so it goes on", "entities": []}


@pytest.mark.parametrize(
    ("early", "late", "words"),
    [
        (GOLD | {"pred": None}, GOLD | {"pred": SPANS}, "--column auto,pred"),
        ({"entities": SPANS}, GOLD, "'text'"),
        (GOLD, GOLD | {"id": 7}, "--id order"),
    ],
)
def test_late_content_that_contradicts_the_reading(files, early, late, words):
    message = files.refusal((GOLD,) * 5001, (early,) * 5000 + (late,))
    assert message.startswith("p:5001: ")
    assert words in message


def test_annotation_that_first_comes_late_is_read(files):
    assert files.counts((PLAIN,) * 5000 + (GOLD,), ({"text": PLAIN["text"]},) * 5000 + (GOLD,)) == (2, 0, 0)


@pytest.mark.parametrize("size", [10, 1100, 5000])
def test_markup_that_first_comes_late_is_read(files, size):
    gold = ({"text": "so", "label": "so"},) * size + ({"text": TEXT, "label": MARKED},)
    assert files.counts(gold, ({"output": "so"},) * size + ({"output": MARKED},)) == (2, 0, 0)


def test_offsets_by_token_that_first_come_late(files):
    plain = {"text": TEXT, "tokens": TEXT.split(), "entities": []}
    pred = (plain,) * 5000 + (plain | {"entities": [{"start": 3, "end": 4, "type": "LOC"}]},)
    assert files.counts((plain,) * 5000 + (GOLD,), pred) == (1, 0, 1)


def test_offsets_that_fit_characters_and_tokens_alike_until_late(files):
    early = {"text": "雪大", "tokens": ["雪", "大"], "entities": [[0, 1, "X"]]}
    late = {"text": TEXT, "tokens": TEXT.split(), "entities": [[3, 4, "LOC"]]}
    message = files.refusal((early,) * 3000 + (GOLD,), (early,) * 3000 + (late,))
    assert message.startswith("p:3001: these offsets could count characters or tokens")


def test_inline_tags_that_first_come_late(files):
    plain = "so it goes on and on\n" * 1500
    assert "--format inline,auto" in files.refusal(plain + MARKED, plain + MARKED)
    assert files.counts(plain + MARKED, plain + MARKED, format="inline,auto") == (2, 0, 0)


def test_one_span_group_is_chosen_for_the_whole_file(files):
    span = [{"start": 0, "end": 4, "label": "PER"}]
    records = {"text": TEXT, "spans": {"sc": span, "rules": []}}, {"text": TEXT, "spans": {"sc": [], "rules": span}}
    assert "'sc', 'rules'" in files.refusal(records, records)


# Offsets

WIDE = "🚣 Inês rowed to Oban, then to Perth"


@pytest.mark.parametrize("ends", ["exclusive", "inclusive"])
@pytest.mark.parametrize(
    ("unit", "codec", "width"), [("chars", "utf-32-le", 4), ("utf16", "utf-16-le", 2), ("bytes", "utf-8", 1)]
)
def test_conventions_are_proven_by_strings_and_suggested_by_words(files, unit, codec, width, ends):
    places = [(WIDE.index(name), WIDE.index(name) + len(name)) for name in ("Inês", "Oban", "Perth")]
    gold = {"text": WIDE + " .......", "entities": [[*place, "X"] for place in places]}
    stated = [
        {"start": start, "end": end - (ends == "inclusive"), "label": "X", "text": WIDE[slice(*place)]}
        for place in places
        for start, end in [[len(WIDE[:at].encode(codec)) // width for at in place]]
    ]
    result = files.score(gold, {"entities": stated})
    usual = (unit, ends) == ("chars", "exclusive")
    assert counts(result) == (3, 0, 0)
    assert (f"with {ends} ends" in str(result)) != usual
    bare = {"entities": [[span["start"], span["end"], "X"] for span in stated]}
    assert files.counts(gold, bare, offsets=f"chars,{unit}", ends=f"exclusive,{ends}") == (3, 0, 0)
    if not usual:
        message = files.refusal(gold, bare)
        assert (f"--offsets auto,{unit}" in message, "--ends auto,inclusive" in message) == (
            unit != "chars",
            ends == "inclusive",
        )


@pytest.mark.parametrize("key", ["entity", "value", "word", "name"])
def test_a_string_under_any_key_proves_inclusive_ends(files, key):
    pred = {"entities": [{"start_idx": 0, "end_idx": 1, "type": "LOC", key: "北京"}]}
    assert files.counts({"text": "北京下雪", "entities": [[0, 2, "LOC"]]}, pred) == (1, 0, 0)


def test_a_start_and_a_length():
    found = [{"text": "Oban", "category": "LOC", "offset": 11, "length": 4}]
    assert counts(score_spans([(11, 15, "LOC")], found, texts="Oban wine? Oban.")) == (1, 0, 0)


def test_a_piece_of_no_width(files):
    rows = [("B-LOC", "Loch", 0, 4), ("I-LOC", "Ġ", 5, 5), ("I-LOC", "ĠNess", 6, 10), ("I-LOC", "ĠTay", 15, 18)]
    pieces = [dict(zip(("entity", "word", "start", "end"), row, strict=True)) for row in rows]
    gold = {"text": "Loch  Ness and Tay", "entities": [[0, 10, "LOC"], [15, 18, "LOC"]]}
    assert files.counts(gold, json.dumps(pieces)) == (2, 0, 0)


def test_a_float32_score_at_the_threshold():
    assert score_spans([(0, 4, "X")], [(0, 4, "X", np.float32(0.7))], threshold=0.7).tp == 1


def test_spans_in_arrays():
    assert counts(score_spans([np.array([[0, 3, 1], [4, 6, 1]])], [[(0, 3, 1)]])) == (1, 0, 1)


# Gold that is not gold


@pytest.mark.parametrize(
    ("done", "not_done"),
    [
        ({"annotator": 2, "annotation_id": 5}, {"annotator": "", "annotation_id": None}),
        (
            {"_view_id": "ner_manual", "answer": "accept"},
            {"_view_id": "ner", "answer": "accept", "entities": SPANS[:1]},
        ),
    ],
    ids=["Label Studio", "Prodigy's binary answers"],
)
def test_what_its_tool_marks_as_not_annotated_is_left_out(files, done, not_done):
    open_task = {"id": 2, "text": TEXT} | not_done
    result = files.score((GOLD | {"id": 1} | done, open_task), (GOLD | {"id": 2}, {"id": 1, "entities": SPANS[:1]}))
    assert (counts(result), notes(result)) == ((1, 0, 1), {"unannotated": 1})
    assert "no annotations" in files.refusal(open_task | {"entities": []}, GOLD | {"id": 2})


# Python


def test_errors_name_keywords():
    with pytest.raises(InputError, match=r'(?s)scheme="io".*label_map=\{"PER": "O"\}') as caught:
        score_tags(["PER"], ["PER"])
    assert "--" not in str(caught.value)
    with pytest.raises(InputError, match=r"^scheme cannot be '--io'"):
        score_tags(["O"], ["O"], scheme="--io")
