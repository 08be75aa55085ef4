"""The one decoder, against seqeval and against each scheme's own definition."""

import random
from collections import Counter

import pytest
from seqeval.metrics.sequence_labeling import get_entities
from seqeval.scheme import BILOU, IOB2, IOBES, IOE2, Entities

from spaneval import score_files, score_tags
from tests.support import codes, conll, counts, refusal

LABELS = ("PER", "LOC", "WORK_OF_ART")
PREFIXES = {"iob2": "BI", "ioe2": "IE", "iobes": "BIES", "bilou": "BILU"}


def noise(rng, lengths, prefixes):
    tags = ["O", "O", *(f"{prefix}-{label}" for prefix in prefixes for label in LABELS)]
    return [rng.choices(tags, k=length) for length in lengths]


def sides(seed, scheme):
    rng = random.Random(seed)
    gold = noise(rng, [rng.randrange(12) for _ in range(40)], PREFIXES[scheme])
    other = noise(rng, map(len, gold), PREFIXES[scheme])
    pred = [[rng.choice([a, a, a, b]) for a, b in zip(*pair, strict=True)] for pair in zip(gold, other, strict=True)]
    return gold, pred


def by_label(gold, pred):
    """(gold, predicted, right) for each label, from sets of spans whose first part is the label."""
    totals = [Counter(span[0] for span in spans) for spans in (gold, pred, gold & pred)]
    return {label: tuple(total[label] for total in totals) for label in totals[0] + totals[1]}


def found(result):
    return {label: (counts.gold, counts.pred, counts.tp) for label, counts in result.labels.items()}


def lenient(sentences):
    return {(*span, number) for number, tags in enumerate(sentences) for span in get_entities(tags)}


def strict(sentences, scheme):
    entities = Entities(sentences, scheme).entities
    return {(entity.tag, entity.start, entity.end - 1, entity.sent_id) for row in entities for entity in row}


@pytest.mark.parametrize("scheme", ["iob2", "ioe2", "iobes"])
@pytest.mark.parametrize("seed", range(20))
def test_counts_equal_seqevals(scheme, seed):
    gold, pred = sides(seed, scheme)
    assert found(score_tags(gold, pred)) == by_label(lenient(gold), lenient(pred))


@pytest.mark.parametrize(("scheme", "theirs"), [("iob2", IOB2), ("ioe2", IOE2), ("iobes", IOBES), ("bilou", BILOU)])
@pytest.mark.parametrize("seed", range(10))
def test_discard_keeps_the_predictions_of_seqevals_strict_mode(scheme, theirs, seed):
    gold, pred = sides(seed, scheme)
    as_iobes = [[tag.translate({76: "E", 85: "S"})[0] + tag[1:] for tag in tags] for tags in gold]
    result = score_tags(gold, pred, scheme=scheme, repair="discard")
    assert found(result) == by_label(lenient(as_iobes), strict(pred, theirs))


def encode(spans, size, scheme):
    tags = ["O"] * size
    for start, end, label in spans:
        prefixes = ["I"] * (end - start)
        if scheme == "iob2" or (scheme == "iob1" and any(span[1:] == (start, label) for span in spans)):
            prefixes[0] = "B"
        if scheme == "ioe2" or (scheme == "ioe1" and any(span[::2] == (end, label) for span in spans)):
            prefixes[-1] = "E"
        if letters := {"iobes": "BIES", "bilou": "BILU", "bmes": "BMES"}.get(scheme):
            prefixes = [letters[3]] if end - start == 1 else [letters[0], *letters[1] * (end - start - 2), letters[2]]
        tags[start:end] = [f"{prefix}-{label}" for prefix in prefixes]
    return tags


def random_spans(rng, size):
    bounds = [0, *sorted(rng.sample(range(1, size), size // 2)), size]
    return [(a, b, rng.choice("XY")) for a, b in zip(bounds, bounds[1:], strict=False) if rng.random() < 0.7]  # noqa: RUF007


@pytest.mark.parametrize("scheme", ["iob1", "iob2", "ioe1", "ioe2", "iobes", "bilou", "bmes"])
@pytest.mark.parametrize("size", [40, 1 << 18])
def test_every_scheme_is_told_and_read_even_when_cut_mid_sentence(scheme, size, write, block_size):
    block_size(size)
    spans = random_spans(random.Random(1), 400)
    files = [
        write(name, conll([[(f"w{at}", tag) for at, tag in enumerate(encode(spans, 400, each))]]))
        for name, each in (("g", "iob2"), ("p", scheme))
    ]
    result = score_files(*files)
    assert counts(result) == (len(spans), 0, 0)
    assert result.schemes == ("iob2", scheme)
    assert not result.notes
    assert (result.accuracy is None) == (scheme != "iob2")


@pytest.mark.parametrize("seed", range(5))
def test_nothing_depends_on_block_size(seed, write, block_size):
    gold, pred = sides(seed, "iobes")
    rows = [
        [(f"w{at}", *tags) for at, tags in enumerate(zip(*pair, strict=True))] for pair in zip(gold, pred, strict=True)
    ]
    write("both", conll(rows))
    write("g", conll([[row[:2] for row in sentence] for sentence in rows]))
    write("p", conll([[row[::2] for row in sentence] for sentence in rows], " \t "))
    results = []
    for size in (1 << 18, 200, 31, 7):
        block_size(size)
        results.append([score_tags(gold, pred), score_files("both"), score_files("g", "p")])
    assert all(row == results[0] for row in results)
    assert all(found(result) == by_label(lenient(gold), lenient(pred)) for result in results[0])


@pytest.mark.parametrize("seed", range(5))
def test_swapping_sides_swaps_precision_and_recall(seed):
    gold, pred = sides(seed, "iob2")
    one, other = score_tags(gold, pred), score_tags(pred, gold)
    assert (one.precision, one.recall, one.f1) == (other.recall, other.precision, other.f1)
    assert (one.macro.precision, one.macro.recall) == (other.macro.recall, other.macro.precision)


@pytest.mark.parametrize(
    ("gold", "pred", "options", "expected", "notes"),
    [
        ("B-ORG I-ORG I-ORG O B-LOC", "B-ORG I-ORG O O B-LOC", {}, (1, 1, 1), set()),
        ("B-LOC I-LOC O B-ORG", "I-LOC I-LOC O B-ORG", {}, (2, 0, 0), {"ill-formed"}),
        (
            "B-LOC I-LOC O B-ORG",
            "I-LOC I-LOC O B-ORG",
            {"scheme": "bio", "repair": "discard"},
            (1, 0, 1),
            {"ill-formed"},
        ),
        ("B-X L-X O B-Y O", "B-X L-X O O O", {"scheme": "bilou", "repair": "discard"}, (1, 0, 1), {"ill-formed"}),
        ("U-LOC U-LOC O B-ORG L-ORG", "U-LOC O O B-ORG L-ORG", {}, (2, 0, 1), set()),
        ("I-X I-X B-X O I-Y", "B-X E-X S-X O S-Y", {}, (3, 0, 0), set()),
        ("b_X i_X o w-X", "B-X E-X O S-X", {"scheme": "auto,iobes"}, (2, 0, 0), {"ill-formed"}),
        ("B-creative-work-a B-creative-work-b", "B-creative-work-a B-creative-work-a", {}, (1, 1, 1), set()),
        ("PER-B PER-I O a.b-c-B", "PER-B O O a.b-c-B", {"suffix": True}, (1, 1, 1), set()),
        ("PER PER O LOC L", "B-PER I-PER O B-LOC O", {"scheme": ("io", "auto")}, (2, 0, 1), set()),
        ("E_MAIL E_MAIL O", "E_MAIL O O", {"scheme": "io"}, (0, 1, 1), set()),
        ("B-LOC O B-ORG [SEP]", "B-LOC O O [SEP]", {"skip": ["[SEP]"]}, (1, 0, 1), set()),
        ("B-X X I-X O", "B-X O I-X O", {"skip": "X"}, (1, 0, 0), set()),
        ("B-X O", "B-X 0", {"label_map": {"0": "O"}}, (1, 0, 0), set()),
        ("O O O", "O B-DATE O", {}, (0, 1, 0), {"label-not-in-gold"}),
        ("B-X B-Y", "B-X B-X", {"only": "X"}, (1, 1, 0), set()),
        ("B-X B-Y", "B-X B-X", {"ignore": ["X"]}, (0, 0, 1), set()),
        ("B-X B-Y", "B-X B-X", {"only": "Z"}, (0, 0, 0), {"unknown-label"}),
        ("B-X B-Y", "B-X B-X", {"label_map": {"Y": "X"}, "only": "X"}, (2, 0, 0), set()),
        ("B-X B-Y", "B-X B-X", {"label_map": {"Y": "O"}}, (1, 1, 0), set()),
        ("I-X I-Y", "I-X I-X", {"label_map": {"Y": "X"}, "scheme": "io"}, (0, 1, 2), set()),
        ("B-X B-Y B-Z", "B-Y B-X B-X", {"unlabeled": True, "ignore": "Z"}, (2, 1, 0), set()),
        ("B-PER", "B-per", {}, (0, 1, 1), {"label-not-in-gold"}),
    ],
)
def test_examples(gold, pred, options, expected, notes):
    result = score_tags(gold.split(), pred.split(), **options)
    assert counts(result) == expected
    assert codes(result) == notes


def test_a_span_ends_with_its_sentence():
    assert counts(score_tags([["I-X"], ["I-X"]], [["B-X"], ["B-X"]])) == (2, 0, 0)


def test_bare_segmentation_tags_are_words():
    result = score_tags(list("BMESBE"), list("BESSBE"))
    assert (result.task, counts(result)) == ("words", (2, 2, 1))
    assert score_tags(list("BIOB"), list("BIOO")).task == "spans"


def test_a_thousand_labels():
    result = score_tags([f"B-L{i}" for i in range(1000)], [f"B-L{i % 744}" for i in range(1000)])
    assert counts(result) == (744, 256, 256)


def test_accuracy_is_measured_before_repair():
    result = score_tags(["B-X", "I-X", "O", "B-Y"], ["I-X", "I-X", "O", "B-Y"], scheme="iob2", repair="discard")
    assert result.accuracy == 0.75


@pytest.mark.parametrize(
    ("gold", "pred", "options", "words"),
    [
        (["O", "ORG"], ["O", "O"], {}, ["gold, sentence 1, token 2", "'ORG'", "--scheme io", "--task labels", "--map"]),
        (["O"], ["PER-B"], {}, ["prediction", "--suffix"]),
        (["O"], ["O/0.99"], {}, ["a column of its own"]),
        (["B-PER O"], ["O"], {}, ["'B-PER O' is not a tag"]),
        (["O", "X"], ["X", "X"], {"skip": "X"}, ["token 1", "--map X=O"]),
        (["O", "O"], ["O", "I-X"], {"scheme": "iob2", "repair": "error"}, ["prediction", "token 2", "'I-X'"]),
        (["I-X"], ["O"], {"scheme": "iob2", "repair": "error"}, ["gold", "IOB2"]),
        (["O"], ["O"], {"repair": "discard"}, ["--scheme"]),
    ],
)
def test_refusals(gold, pred, options, words):
    message = refusal(score_tags, gold, pred, **options)
    assert [word for word in words if word not in message] == []


def test_files_overlook_the_letter_case_of_predictions(write):
    write("g", "a O\nb B-PER\nc B-LOC\n")
    write("p", "a b-loc\nb b-per\nc B-LOC\n")
    result = score_files("g", "p")
    assert found(result) == {"PER": (1, 1, 1), "LOC": (1, 2, 1)}
    assert [(note.code, note.count) for note in result.notes] == [("label-case", 2)]
    assert counts(score_files("g", "p", exact_labels=True)) == (1, 2, 1)


def test_map_reaches_a_predicted_label_in_another_letter_case(write):
    write("g", "a B-PER\nb B-LOC\n"), write("p", "a B-per\nb B-loc\n")
    assert found(score_files("g", "p", label_map={"LOC": "GPE"})) == {"PER": (1, 1, 1), "GPE": (1, 1, 1)}
    assert found(score_files("g", "p", label_map={"LOC": "O"})) == {"PER": (1, 1, 1)}
    assert found(score_files("g", "p", label_map={"loc": "LOC"})) == {"PER": (1, 1, 1), "LOC": (1, 1, 1)}
    assert "Spell it as gold does" in refusal(score_files, "g", "p", label_map={"loc": "GPE"})


def test_two_spellings_in_gold_are_refused_until_settled(write):
    write("g", "a B-PER\nb O\nc B-Per\n")
    assert refusal(score_files, "g", "g").startswith("g:3: gold spells a label both 'PER' and 'Per'")
    assert found(score_files("g", "g", label_map={"Per": "PER"})) == {"PER": (2, 2, 2)}
    assert len(score_files("g", "g", exact_labels=True).labels) == 2
