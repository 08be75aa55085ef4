"""Slices, records, gains and changes, against sets of spans."""

import json
import pickle
import random
import re
from collections import Counter

import numpy as np
import pytest

from spaneval import Counts, compare, diff, score, score_files, score_labels, score_sets, score_spans, score_tags
from tests.support import codes, counts, refusal

LABELS = "PER", "LOC"
WORDS = "ana", "bo", "café", "dee", "eve", "fin"


def random_spans(rng, size):
    """Token ranges that do not overlap."""
    cuts = sorted(rng.sample(range(size + 1), min(size + 1, 2 * rng.randrange(3)) // 2 * 2))
    return {(first, stop, rng.choice(LABELS)) for first, stop in zip(cuts[::2], cuts[1::2], strict=True)}


def corpus(rng, size=40):
    """Each record has its tokens, a language, a document, and gold's spans with two systems'."""
    records = []
    for at in range(size):
        tokens = rng.choices(WORDS, k=rng.choice((2, 4, 7, 12, 30)))
        gold = random_spans(rng, len(tokens))
        old = gold if rng.random() < 0.5 else random_spans(rng, len(tokens))
        new = rng.choice((gold, old, random_spans(rng, len(tokens))))
        lang = rng.choice(("fi", "pt", None)) if at else "fi"
        records.append(
            {"id": f"s{at}", "lang": lang, "doc": f"d{at // 7}", "tokens": tokens, "sides": (gold, old, new)}
        )
    return records


def tags(record, side):
    found = ["O"] * len(record["tokens"])
    for first, stop, label in record["sides"][side]:
        found[first:stop] = [f"B-{label}"] + [f"I-{label}"] * (stop - first - 1)
    return found


def as_columns(records, side):
    lines, last = [], None
    for one in records:
        lines += [f"# newdoc id = {one['doc']}"] * (one["doc"] != last) + [f"# sent_id = {one['id']}"]
        lines += [f"# lang = {one['lang']}"] * bool(one["lang"])
        lines += *map("\t".join, zip(one["tokens"], tags(one, side), strict=True)), ""
        last = one["doc"]
    return "\n".join(lines)


def as_table(records, side):
    rows = (
        f"{one['doc']},{one['id']},{one['lang'] or ''},{token},{tag}\n"
        for one in records
        for token, tag in zip(one["tokens"], tags(one, side), strict=True)
    )
    return "doc_id,sentence_id,lang,token,tag\n" + "".join(rows)


def as_json(records, side, fields):
    known = (
        {"id": one["id"], "doc_id": one["doc"]} | ({"lang": one["lang"]} if one["lang"] else {}) for one in records
    )
    return "".join(json.dumps(own | fields(one, side)) + "\n" for own, one in zip(known, records, strict=True))


def as_tagged(records, side):
    return as_json(records, side, lambda one, side: {"tokens": one["tokens"], "tags": tags(one, side)})


def as_offsets(records, side):
    def fields(one, side):
        ends = np.cumsum([0, *(len(token) + 1 for token in one["tokens"])]).tolist()
        spans = [[ends[first], ends[stop] - 1, label] for first, stop, label in one["sides"][side]]
        return {"text": " ".join(one["tokens"]), "entities": spans}

    return as_json(records, side, fields)


def as_other_tokens(records, side):
    """In capitals, a character a row, with no ids."""
    rows = (
        [
            (letter, tag if not at else tag.replace("B-", "I-"))
            for token, tag in zip(one["tokens"], tags(one, side), strict=True)
            for at, letter in enumerate(token.upper())
        ]
        for one in records
    )
    return "".join("".join(f"{letter}\t{tag}\n" for letter, tag in own) + "\n" for own in rows)


WRITERS = as_columns, as_table, as_tagged, as_offsets


def oracle(records, side=1):
    gold, pred = ({(one["id"], *span) for one in records for span in one["sides"][own]} for own in (0, side))
    return len(gold & pred), len(pred - gold), len(gold - pred)


def scored(write, block_size, seed, **options):
    rng = random.Random(seed)
    block_size(rng.choice((60, 400, 100_000)))
    records = corpus(rng)
    gold = write("g", WRITERS[seed % len(WRITERS)](records, 0))
    preds = [write(f"p{side}", rng.choice((*WRITERS, as_other_tokens))(records, side)) for side in (1, 2)]
    return records, *(score_files(gold, pred, **options) for pred in preds)


@pytest.mark.parametrize("seed", range(24))
def test_slices_and_records_have_their_own_counts(write, block_size, seed):
    records, result, _ = scored(write, block_size, seed, by=["lang", "document", "length"])
    for key, field in (("lang", "lang"), ("document", "doc")):
        groups = {one[field]: [own for own in records if own[field] == one[field]] for one in records}
        expected = {name or "(none)": (oracle(own), len(own)) for name, own in groups.items()}
        assert {name: (counts(own), own.records) for name, own in result.slices[key].items()} == expected
    assert sum(result.slices["length"].values(), Counts()) == result.overall
    if WRITERS[seed % len(WRITERS)] is not as_offsets:
        sizes = Counter(max(len(one["tokens"]), 4) for one in records)
        expected = dict(zip(("1-5", "6-10", "11-20", "21-40"), (sizes[size] for size in (4, 7, 12, 30)), strict=True))
        assert {name.split()[0]: own.records for name, own in result.slices["length"].items()} == expected
    found = result.records()
    assert found["id"].tolist() == [one["id"] for one in records]
    assert list(zip(found["tp"], found["fp"], found["fn"], strict=True)) == [oracle([one]) for one in records]
    doubled = pickle.loads(pickle.dumps(result + result))
    assert doubled.slices["lang"]["fi"].records == 2 * result.slices["lang"]["fi"].records
    assert doubled.records()["tp"].tolist() == 2 * found["tp"].tolist()
    errors = result.errors()
    assert errors.records["right"] == sum(one["sides"][0] == one["sides"][1] for one in records)
    assert errors.worst[0].errors == max(sum(oracle([one])[1:]) for one in records)
    assert [error.id for error in errors] == [f"s{error.sentence - 1}" for error in errors]


@pytest.mark.parametrize("seed", range(40))
def test_changes_are_the_differences_of_sets(write, block_size, seed):
    records, old, new = scored(write, block_size, seed)
    gold, before, after = ({(one["id"], *span) for one in records for span in one["sides"][side]} for side in range(3))
    expected = {
        "fixed": gold & after - before,
        "broken": gold & before - after,
        "removed": before - gold - after,
        "added": after - gold - before,
    }
    found = diff(old, new)
    assert found.counts == {kind: len(spans) for kind, spans in expected.items()}
    listed = Counter((change.kind, change.error.id, change.span.label) for change in found.changes)
    assert listed == Counter((kind, span[0], span[3]) for kind, spans in expected.items() for span in spans)
    only = diff(old, new, kind="broken", label="PER")
    assert (only.broken, only.fixed) == (sum(span[3] == "PER" for span in expected["broken"]), 0)


@pytest.mark.parametrize("options", [{"match": "partial"}, {"match": "overlap", "min_overlap": 0.4}])
@pytest.mark.parametrize("seed", range(8))
def test_with_partial_credit_the_parts_sum_to_the_whole(write, block_size, seed, options):
    _, old, new = scored(write, block_size, seed, by="lang", **options)
    found = diff(old, new)
    assert (new.tp, new.fp) == (old.tp + found.fixed - found.broken, old.fp + found.added - found.removed)
    assert counts(sum(old.slices["lang"].values(), Counts())) == counts(old)
    assert tuple(old.records()[name].sum() for name in ("tp", "fp", "fn")) == counts(old)


@pytest.mark.parametrize("match", ["strict", "partial"])
@pytest.mark.parametrize("seed", range(10))
def test_a_gain_is_that_of_the_mended_predictions(seed, match):
    gold, pred, _ = zip(*(one["sides"] for one in corpus(random.Random(seed))), strict=True)
    result = score_spans(list(map(list, gold)), list(map(list, pred)), match=match)
    gains = result.errors().gains
    assert list(gains.values()) == sorted(gains.values(), reverse=True)
    for kind, gain in gains.items():
        mended = list(map(set, pred))
        for error in result.errors(kind=kind):
            mended[error.sentence - 1] -= {(span.start, span.end, span.label) for span in error.pred}
            mended[error.sentence - 1] |= {(span.start, span.end, span.label) for span in error.gold}
        assert score_spans(list(map(list, gold)), list(map(list, mended)), match=match).f1 == pytest.approx(
            result.f1 + gain
        )


def test_values_from_python_in_every_task():
    by = {"lang": ["en", "fi", "en"]}
    results = (
        score_tags([["B-X"], [], ["B-X"]], [["B-X"], [], ["O"]], by=by),
        score(
            [{"tokens": ["a"], "tags": ["B-X"]}, {"tokens": [], "tags": []}, {"tokens": ["b"], "tags": ["B-X"]}],
            [["B-X"], [], ["O"]],
            by=by,
        ),
        score_spans([[(0, 1, "X")], [], [(0, 1, "X")]], [[(0, 1, "X")], [], []], by=by),
        score_labels([1, 0, 1], [1, 0, 0], positive=1, by=by),
        sum(score_sets({"a"}, found, by={"lang": ["en"]}) for found in ({"a"}, set())),
    )
    for result in results:
        assert (counts(result.slices["lang"]["en"]), result.slices["lang"]["en"].records) == ((1, 0, 1), 2)


def test_changes_of_classes_and_of_sets():
    old, new = (
        score_labels([1, 1, 0, 0], pred, positive=1, weights=[1, 2, 3, 4]) for pred in ([1, 0, 1, 0], [0, 1, 0, 1])
    )
    assert diff(old, new).counts == {"fixed": 2, "broken": 1, "removed": 3, "added": 4}
    old, new = (score_sets({"a", "b"}, pred) for pred in (["x", "y", "a"], ["b", "y"]))
    assert diff(old, new).counts == {"fixed": 1, "broken": 1, "removed": 1, "added": 0}


def test_a_record_with_nothing_is_perfect():
    records = score_tags([["B-X", "B-Y"], ["O"], ["O"]], [["B-X", "O"], ["O"], ["B-X"]]).records()
    assert list(records) == ["id", "gold", "pred", "tp", "fp", "fn", "f1"]
    assert (records["id"].tolist(), records["f1"].tolist()) == ([1, 2, 3], [2 / 3, 1, 0])


def test_other_sources_of_slices(files):
    conllu = "# genre = chat\n1\t我" + "\t_" * 8 + "\n\n# genre = news\n1\t中国" + "\t_" * 8 + "\n"
    assert counts(files.score(conllu, "我\n\n中 国\n", by="genre").slices["genre"]["news"]) == (0, 2, 1)
    marked = "-DOCSTART- O\n\nAna B-PER\n\nBo B-PER\n\n-DOCSTART- O\n\nCy B-PER\n"
    assert {name: own.tp for name, own in files.score(marked, marked, by="document").slices["document"].items()} == {
        "1": 2,
        "2": 1,
    }
    nested = {"text": "Ana", "entities": [[0, 3, "PER"]], "meta": {"year": 2020.0}}
    assert list(files.score(nested, nested, by="meta.year").slices["meta.year"]) == ["2020"]
    assert "'meta.year'" in files.refusal(nested, nested, by="year")
    assert "no record of gold has 'document'" in files.refusal("Ana B-PER\n", "Ana O\n", by="document")


def test_values_that_do_not_fit_are_refused():
    sides = [["B-X"], ["O"]], [["B-X"], ["O"]]
    for values in (["en"], ["en", "fi", "pt"]):
        assert "gold has 2 records" in refusal(score_tags, *sides, by={"lang": values})
    assert "other keys" in refusal(lambda: score_tags(*sides, by="length") + score_tags(*sides))


def test_a_slice_s_interval_is_that_of_its_records_alone():
    records = corpus(random.Random(0), 200)
    gold, pred = ([tags(one, side) for one in records] for side in (0, 1))
    whole = compare(score_tags(gold, pred, by={"half": [at // 100 for at in range(200)]}))
    alone = compare(score_tags(gold[100:], pred[100:]))
    assert whole.scores_dict()["slices"]["half"]["1"]["ci"] == pytest.approx(alone.systems[0].ci)


def test_predictions_that_cut_words_are_noted():
    texts, gold = ["Turku froze"] * 3, [[(0, 5, "LOC")]] * 3
    assert "cut-words" in codes(score_spans(gold, [[(0, 3, "LOC")]] * 3, texts).errors())
    assert "cut-words" not in codes(score_spans(gold, [[(0, 11, "LOC")]] * 3, texts).errors())


def test_metrics_have_names_that_trackers_take():
    metrics = score_labels(
        ["PRP$", "macro", "a b", ".."], ["PRP$", "macro", "macro", ".."], by={"l": ["en", "fi", "en", "a/b"]}
    ).metrics()
    assert all(re.fullmatch(r"\w[\w.-]*", name) and type(value) in (int, float) for name, value in metrics.items())
    assert (metrics["PRPx24_f1"], metrics["label_macro_precision"], metrics["a_b_fn"]) == (1, 0.5, 1)
    assert (metrics["macro_recall"], metrics["l_en_recall"], metrics["fp"]) == (0.75, 0.5, 1)


def test_real_output(data):
    gold, old, new = (data / f"wnut17/{name}.conll" for name in ("gold", "uh_ritual", "spinningbytes"))
    assert score_files(gold, old).errors().records == {"total": 1287, "right": 701}
    assert diff(score_files(gold, old), score_files(gold, new)).counts == {
        "fixed": 120,
        "broken": 87,
        "removed": 191,
        "added": 365,
    }


def test_a_record_s_id_is_never_a_token_s(files):
    rows = "".join(f"# sent_id = s{at}\n1\tAna" + "\t_" * 7 + "\tNE=B-PER\n\n" for at in (7, 8))
    assert files.score(rows, rows).records()["id"].tolist() == ["s7", "s8"]


def test_ids_that_tell_records_apart_pair_before_those_of_documents(files):
    names = "Ana", "Bruno", "Carla", "Dimitri", "Eva", "Fabio"
    gold = "doc_id,sentence_id,word,tag\n" + "".join(
        f"d{at // 3},s{at},{name},B-PER\n" for at, name in enumerate(names)
    )
    pred = [
        {"id": f"s{at}", "doc_id": f"d{at // 3}", "text": name, "entities": [[0, len(name), "PER"]]}
        for at, name in enumerate(names)
    ]
    assert files.counts(gold, tuple(pred[1:]), allow_missing=True) == (5, 0, 1)


def test_values_that_pandas_lacks():
    values = pytest.importorskip("pandas").Series(["a", None], dtype="string")
    assert list(score_tags([["B-X"], ["O"]], [["B-X"], ["O"]], by={"key": values}).slices["key"]) == ["a", "(none)"]
    assert "goes in a dict" in refusal(score_tags, ["B-X"], ["B-X"], by=values)


def test_a_text_that_counts_once_is_in_no_one_slice(files):
    gold = "Paris B-LOC\n\nParis B-LOC\n"
    assert "--by does not apply" in files.refusal(gold, gold, distinct="corpus", by="length")
    first, second = (files.score(gold, pred, distinct="corpus") for pred in (gold.replace("B-LOC", "O", 1), gold))
    assert compare(first, second).pairs[0].delta == 0
    assert "--distinct" in refusal(diff, first, second)


def test_label_studio_s_data_are_fields(files):
    task = {"id": 1, "data": {"text": "Ana", "lang": "pt", "doc_id": "d"}, "annotations": [{"result": []}]}
    found = files.score(json.dumps([task]), {"id": 1, "entities": [[0, 3, "PER"]]}, by=["lang", "document"]).slices
    assert (found["lang"]["pt"].fp, found["document"]["d"].fp) == (1, 1)


def test_a_column_beside_a_span_a_row(files):
    rows = "doc_id,lang,text,start,end,label\nd1,pt,Ana saiu,0,3,PER\nd2,fi,Oulu on,0,4,LOC\n"
    assert {
        name: own.tp for name, own in files.score(rows, rows.replace("LOC", "PER"), by="lang").slices["lang"].items()
    } == {"fi": 0, "pt": 1}


def test_a_diff_of_huge_offsets_takes_no_room_for_the_text_between():
    gold = [(0, 3, "X"), (5 * 10**11, 5 * 10**11 + 3, "X")]
    assert diff(score_spans(gold, gold[:1]), score_spans(gold, gold)).counts["fixed"] == 1
