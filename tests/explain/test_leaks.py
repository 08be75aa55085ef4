"""What a redactor left readable, against sets of characters."""

import json
import pickle
import random

import pytest
from scipy.stats import beta

from spaneval import leaks
from spaneval.explain.exposure import Exposure
from tests.support import refusal

TEXT = "Call Ana Lima at Lumo on 555 0199"
GOLD = {"id": "n1", "text": TEXT, "entities": [[5, 13, "PER"], [17, 21, "ORG"], [25, 33, "PHONE"]]}
PRED = {"id": "n1", "entities": [[0, 8, "PER"], [17, 21, "LOC"], [25, 28, "ID"], [29, 33, "ID"]]}


def random_spans(rng, text):
    """Nested and discontinuous ones among them. Each fragment starts and ends at a letter."""
    letters = [at for at, character in enumerate(text) if character != " "]
    spans = set()
    for _ in range(rng.randrange(4)):
        edges = sorted(rng.sample(letters[::2], rng.choice((2, 2, 4))))
        spans.add((tuple((a, b + 1) for a, b in zip(edges[::2], edges[1::2], strict=True)), rng.choice("AB")))
    return spans


def characters(text, spans):
    return {at for fragments, _ in spans for a, b in fragments for at in range(a, b) if text[at] != " "}


def oracle(documents, label=None):
    totals = [0] * 7
    for text, gold, pred in documents:
        gold, hidden = [span for span in gold if label in (None, span[1])], characters(text, pred)
        wanted, leaking = characters(text, gold), sum(bool(characters(text, [span]) - hidden) for span in gold)
        own = len(wanted), len(wanted - hidden), len(gold), leaking, 1, bool(leaking), len(hidden - wanted)
        totals = [total + one for total, one in zip(totals, own, strict=True)]
    return Exposure(*totals)


@pytest.mark.parametrize("seed", range(25))
def test_the_counts_are_those_of_sets_of_characters(write, block_size, seed):
    rng = random.Random(seed)
    block_size(rng.choice((50, 100_000)))
    texts = [" ".join(rng.choices(("ab", "café", "中国", "xyz"), k=9)) for _ in range(12)]
    documents = [(text, random_spans(rng, text), random_spans(rng, text)) for text in texts]
    for at, (text, *sides) in enumerate(documents):
        for folder, spans in zip("gp", sides, strict=True):
            write(f"{folder}/{at}.txt", text)
            lines = (
                f"T{number}\t{label} {';'.join(f'{a} {b}' for a, b in parts)}\t"
                f"{' '.join(text[a:b] for a, b in parts)}\n"
                for number, (parts, label) in enumerate(spans, 1)
            )
            write(f"{folder}/{at}.ann", "".join(lines))
    found = pickle.loads(pickle.dumps(leaks("g", "p", by="document")))
    assert found.overall == oracle(documents)
    assert found.labels == {label: oracle(documents, label)._replace(needless_characters=None) for label in "AB"}
    assert found.slices["document"] == {str(at): oracle([one]) for at, one in enumerate(documents)}
    assert leaks("g", "p", ignore="B").overall == leaks("g", "p", only="A").overall == oracle(documents, "A")
    open_counts = [
        len(characters(text, [span]) - characters(text, pred)) for text, gold, pred in documents for span in gold
    ]
    assert sorted(len("".join(leak.exposed).replace(" ", "")) for leak in found.leaks) == sorted(
        filter(None, open_counts)
    )
    harm = [found.slices["document"][leak.document].leaked_characters for leak in found.leaks]
    assert harm == sorted(harm, reverse=True)


@pytest.mark.parametrize(("leaked", "total"), [(0, 1), (0, 300), (1, 10), (69, 397), (5000, 100_000), (9, 10)])
def test_the_bound_is_clopper_and_pearson_s(leaked, total):
    bound = Exposure(0, 0, 0, 0, total, leaked).leaked_documents_bound
    assert bound == pytest.approx(beta.ppf(0.95, leaked + 1, total - leaked))


def test_any_label_hides_and_a_part_left_open_is_a_leak(write, spaneval):
    write("g", json.dumps(GOLD)), write("p", json.dumps(PRED))
    found = spaneval("leaks g p --json").json
    assert [found["overall"][name] for name in ("characters", "leaked_characters", "needless_characters")] == [18, 4, 4]
    assert [(one["text"], one["exposed"], one["id"], one["line"]) for one in found["leaks"]] == [
        ("Ana Lima", ["Lima"], "n1", 1)
    ]
    assert "Call Ana [Lima] at" in spaneval("leaks g p").out
    statuses = [
        spaneval(f"leaks g p {more}").status
        for more in ("--require PER_leaked_spans<=0", "--require ORG_leaked_spans<=0", "--match partial")
    ]
    assert statuses == [1, 0, 2]


def test_tokens_against_pieces_and_a_threshold(write):
    gold = write("g", "Ana B-PER\nLima I-PER\nleft O\n")
    assert leaks(gold, write("p", "ana B-X\nli O\nma B-X\nleft B-X\n")).leaks[0].exposed == ("Li",)
    pred = [{"text": "Ana Lima left", "entities": [{"start": 0, "end": 8, "label": "X", "score": 0.4}]}]
    assert [leaks(gold, pred, threshold=least).overall.leaked_characters for least in (0.3, 0.5)] == [0, 7]
    assert leaks(gold, [{"text": "Ana Lima left", "entities": [[9, 13, "X"]]}]).needless == (("left", 1),)
    assert "needs its text" in refusal(leaks, ["B-PER"], ["O"])


@pytest.mark.parametrize("form", ["", "--json", "--table csv"])
@pytest.mark.parametrize(
    "pred", [[["Zelda", "PER"], ["Call", "PER"]], [{"start": 0, "end": 4, "text": "Zelda", "label": "X"}]]
)
def test_top_0_prints_no_text_even_in_notes_and_refusals(write, spaneval, form, pred):
    write("g", json.dumps(GOLD)), write("p", json.dumps({"id": "n1", "entities": pred}))
    shown, hidden = (spaneval(f"leaks g p {form} {top}") for top in ("", "--top 0"))
    assert "Zelda" in shown.out + shown.err
    assert not any(word in hidden.out + hidden.err for word in ("Zelda", "Call", "Lima", "0199"))


def test_bert_as_a_redactor(data):
    found = leaks(data / "uner_pud/gold.iob2", data / "uner_pud/bert_simple.jsonl")
    assert (found.overall.leaked_characters, found.overall.leaked_spans, found.overall[4:]) == (
        250,
        97,
        (397, 69, 3565),
    )


def test_nothing_unchecked_passes_for_clean():
    extra = [{"id": at, "text": "Bo left", "entities": [[0, 2, "PER"]]} for at in range(30)]
    found = leaks([GOLD], [PRED, *extra], allow_missing=True).overall
    assert (found.documents, found.needless_characters) == (1, 4)
    assert "rejected" in refusal(leaks, [GOLD], [PRED | {"answer": "reject"}])
    assert "'PERSON'" in refusal(leaks, [GOLD], [PRED], only="PERSON")


@pytest.mark.parametrize("options", ["", "--format auto,inline"])
def test_redacted_text_is_not_a_prediction(options, write, spaneval):
    write("g", json.dumps(GOLD))
    write("p", "Call <PER> at Lumo on 555 0199\n")
    assert "not the redacted text" in spaneval(f"leaks g p {options}").err


def test_ignoring_a_label_that_only_the_prediction_has():
    (note,) = leaks([GOLD], [PRED], ignore="ID").notes
    assert note.message.startswith("No span of gold has")
