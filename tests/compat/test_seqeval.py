import inspect
import json
import random
import subprocess
import sys
import warnings

import numpy as np
import pytest
import seqeval.metrics.sequence_labeling as real
import seqeval.metrics.v1 as real_v1
import seqeval.scheme as real_scheme
from sklearn.exceptions import UndefinedMetricWarning

from spaneval.compat.seqeval import metrics, scheme
from spaneval.compat.seqeval.metrics import sequence_labeling as ours
from spaneval.compat.seqeval.metrics import v1
from tests.compat.random_tags import LABELS, LETTERS, random_sides
from tests.support import refusal

pytestmark = pytest.mark.filterwarnings("ignore")

AVERAGES = [None, "micro", "macro", "weighted"]
# seqeval's strict IOB1 and IOE1 are faulty, so they are no oracle.
STRICT = ["IOB2", "IOE2", "IOBES", "BILOU"]
SPANLESS = [([[]], [[]]), ([["O"]], [["O"]]), ([[], ["O", "O"], []], [[], ["O", "O"], []])]


def cases(name, count=40):
    """Both sides and the options, in strict mode if a scheme is named."""
    rng = random.Random(name or "default")
    mode = {"mode": "strict", "scheme": getattr(real_scheme, name)} if name else {}
    for gold, pred in SPANLESS:
        for zero_division in ("warn", 0, 1):
            yield gold, pred, mode | {"zero_division": zero_division}
    for _ in range(count):
        options = {"suffix": rng.random() < 0.3, "zero_division": rng.choice(["warn", 0, 1])}
        yield *random_sides(rng, LETTERS.get(name, "BIES"), options["suffix"]), mode | options


def outcome(function, *arguments, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        value = function(*arguments, **options)
    return value, [str(warning.message) for warning in caught if warning.category is UndefinedMetricWarning]


def assert_same(name, *arguments, modules=(ours, real), **options):
    """The same values to the last bit, and the same warnings."""
    np.testing.assert_equal(*(outcome(getattr(module, name), *arguments, **options) for module in modules))


@pytest.mark.parametrize("name", [None, *STRICT])
@pytest.mark.parametrize("function", ["precision_score", "recall_score", "f1_score"])
def test_scores_are_seqevals(function, name):
    for gold, pred, options in cases(name):
        for average in AVERAGES:
            assert_same(function, gold, pred, average=average, **options)


@pytest.mark.parametrize("name", [None, *STRICT])
def test_all_scores_at_once_are_seqevals(name):
    rng = random.Random(0)
    for gold, pred, options in cases(name):
        options.pop("mode", None)
        options["beta"] = rng.choice([0, 0.5, 1, 2, np.inf])
        options["warn_for"] = rng.choice([(), ("f-score",), ("recall",), ("precision", "f-score")])
        modules = (v1, real_v1) if name else (ours, real)
        for average in AVERAGES:
            assert_same("precision_recall_fscore_support", gold, pred, modules=modules, average=average, **options)


@pytest.mark.parametrize("name", [None, *STRICT])
def test_reports_are_seqevals_to_the_character(name, block_size):
    rng = random.Random(0)
    for gold, pred, options in cases(name):
        block_size(rng.choice([8, 1000]))
        assert_same("classification_report", gold, pred, output_dict=True, **options)
        report = ours.classification_report(gold, pred, output_dict=True, **options)
        assert list(json.loads(json.dumps(report))) == list(
            real.classification_report(gold, pred, 2, output_dict=True, **options)
        )
        if len(report) > 3:  # seqeval cannot print a report with no labels
            assert_same("classification_report", gold, pred, rng.choice([0, 2, 4, 15]), **options)


def test_averages_over_many_labels_agree_to_the_last_bit():
    rng = random.Random(0)
    tags = [f"B-{number}" for number in range(300)]
    gold = [rng.choices(tags, k=2000)]
    assert_same("classification_report", gold, [[rng.choice([tag, *tags[:3]]) for tag in gold[0]]], output_dict=True)


def test_token_measures_and_entities_are_seqevals():
    for gold, pred, options in cases(None, 100):
        for sides in ((gold, pred), (gold[0], pred[0])):
            assert_same("performance_measure", *sides)
            assert_same("get_entities", sides[1], options.get("suffix", False))
            if any(sides[0]):
                assert_same("accuracy_score", *sides)
    assert ours.accuracy_score([[1, 2], [3]], [[1, 2], [4]]) == 2 / 3


@pytest.mark.parametrize("name", STRICT)
def test_scheme_module_is_seqevals(name):
    for gold, pred, options in cases(name):
        suffix = options.get("suffix", False)
        mine, theirs = (module.Entities(gold, getattr(module, name), suffix) for module in (scheme, real_scheme))
        assert repr(mine.entities) == repr(theirs.entities)
        assert mine.unique_tags == theirs.unique_tags
        for label in LABELS:
            assert {one.to_tuple() for one in mine.filter(label)} == {one.to_tuple() for one in theirs.filter(label)}
        mine, theirs = (module.Tokens(gold[0], getattr(module, name), suffix) for module in (scheme, real_scheme))
        assert repr(mine.entities) == repr(theirs.entities)
        assert_same("unique_labels", gold, pred, options["scheme"], suffix, modules=(v1, real_v1))
        try:
            detected = real_scheme.auto_detect(gold, suffix)
        except ValueError:
            continue
        assert scheme.auto_detect(gold, suffix).__name__ == detected.__name__
        if detected.__name__ == name:
            assert_same("classification_report", gold, pred, modules=(v1, real_v1), suffix=suffix, output_dict=True)


def test_arguments_are_seqevals():
    def parameters(function):
        return [(one.name, one.kind, one.default) for one in inspect.signature(function).parameters.values()]

    for name in metrics.__all__:
        assert parameters(getattr(metrics, name)) == parameters(getattr(real, name))


def test_one_span_of_two_is_right():
    assert metrics.f1_score([["B-ORG", "I-ORG", "O", "B-LOC"]], [["B-ORG", "O", "O", "B-LOC"]]) == 0.5


def test_strict_mode_says_when_it_drops_gold():
    gold, pred = [["I-X", "O", "B-Y"]], [["B-X", "O", "B-Y"]]
    assert metrics.recall_score(pred, gold, mode="strict", scheme=scheme.IOB2) == 0.5
    with pytest.warns(UserWarning, match="dropped 1 span of gold that broke IOB2") as caught:
        assert metrics.recall_score(gold, pred, mode="strict", scheme=scheme.IOB2) == 1
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("name", "tags", "spans"),
    [
        ("IOB1", "I-X B-X I-X O I-Y", [(0, 1), (1, 3), (4, 5)]),
        ("IOB1", "B-X I-X O I-X B-Y", [(3, 4)]),
        ("IOE1", "E-X I-X I-X O I-Y", [(0, 1), (1, 3), (4, 5)]),
        ("IOE1", "I-X E-X O E-X I-Y", [(4, 5)]),
    ],
)
def test_strict_iob1_and_ioe1(name, tags, spans):
    assert [(one.start, one.end) for one in scheme.Tokens(tags.split(), getattr(scheme, name)).entities] == spans
    report = metrics.classification_report([tags.split()], [tags.split()], output_dict=True, mode="strict", scheme=name)
    assert report["micro avg"]["support"] == len(spans)


def test_bilou_is_read_in_the_default_mode():
    assert metrics.f1_score([["U-LOC", "U-LOC", "O", "B-ORG", "L-ORG"]], [["U-LOC", "O", "O", "B-ORG", "L-ORG"]]) == 0.8


def test_strict_mode_alone_detects_the_scheme():
    assert metrics.recall_score([["B-X", "O", "B-Y"]], [["I-X", "O", "B-Y"]], mode="strict") == 0.5
    assert metrics.precision_score([["O"]], [["S-X"]], mode="strict") == 0
    assert "not a tag of IOB2" in refusal(metrics.f1_score, [["B-X", "I-X"]], [["B-X", "E-X"]], mode="strict")
    assert "scheme=IOB1" in refusal(metrics.f1_score, [["I-X"]], [["I-X"]], mode="strict")


def test_a_scheme_alone_is_refused_where_the_mode_matters():
    assert metrics.recall_score([["B-X", "B-Y"]], [["B-X", "O"]], scheme=scheme.IOB2) == 0.5
    assert "mode='strict'" in refusal(metrics.f1_score, [["B-X"]], [["I-X"]], scheme=scheme.IOB2)


@pytest.mark.parametrize("name", [None, "IOBES"])
def test_a_weight_counts_like_copies_of_its_sentence(name, block_size):
    rng = random.Random(0)
    for gold, pred, options in cases(name):
        block_size(rng.choice([4, 1000]))
        weights = [rng.randint(1, 3) for _ in gold]
        copies = [
            [one for one, times in zip(side, weights, strict=True) for _ in range(times)] for side in (gold, pred)
        ]
        np.testing.assert_equal(
            ours.classification_report(gold, pred, output_dict=True, sample_weight=weights, **options),
            real.classification_report(*copies, output_dict=True, **options),
        )


def test_weights_may_be_fractions_or_zero():
    gold, pred = [["B-X"], ["B-X"], ["B-X"]], [["B-X"], ["O"], ["O"]]
    scores = metrics.precision_recall_fscore_support(gold, pred, average="micro", sample_weight=[0.5, 1.5, 0])
    assert scores == (1, 0.25, 0.4, 2)


def test_input_that_seqeval_fails_on_is_scored():
    assert metrics.f1_score([], []) == metrics.accuracy_score([], []) == 0
    assert "micro avg       0.00      0.00      0.00         0" in metrics.classification_report([["O"]], [["O"]])
    assert metrics.recall_score(np.array([["B-X", "B-X"]]), [("B-X", "O")]) == 0.5
    assert metrics.recall_score(["B-X", "B-X"], ["B-X", "O"]) == 0.5


@pytest.mark.parametrize(
    ("pred", "options", "words"),
    [
        ([["O"], ["O", "ORG"]], {}, "prediction, sentence 2, token 2: 'ORG' is not a tag"),
        ([["O"], ["O", "PER-B"]], {}, "suffix=True"),
        ([["O"], ["S-X", "O"]], {"mode": "strict", "scheme": scheme.IOB2}, "token 1: 'S-X' is not a tag of IOB2"),
        ([["O"], ["O"]], {}, "sentence 2: gold has 2 tags"),
        (None, {"mode": "Strict"}, "mode is None or 'strict'"),
        (None, {"scheme": scheme.Token}, "choose from IOB1"),
        (None, {"average": "samples"}, "average is"),
        (None, {"zero_division": "0"}, "zero_division is"),
        (None, {"sample_weight": [1]}, "each of 2 sentences"),
        (None, {"sample_weight": [1, -1]}, "not below 0"),
    ],
)
def test_refusals(pred, options, words, block_size):
    block_size(1)
    gold = [["O"], ["B-X", "O"]]
    assert words in refusal(metrics.f1_score, gold, pred or gold, **options)


@pytest.mark.parametrize("function", [metrics.accuracy_score, metrics.performance_measure])
def test_token_measures_refuse_unequal_lengths(function):
    assert "sentence 1" in refusal(function, [["O", "O"], ["O"]], [["O"], ["O", "O"]])


def test_neither_scikit_learn_nor_a_framework_is_imported():
    program = (
        "import sys, spaneval.compat.evaluate, spaneval.compat.transformers, spaneval.compat.seqeval.metrics as m;"
        "m.classification_report([['O']], [['O']]);"
        "print({'sklearn', 'scipy', 'seqeval', 'torch', 'transformers'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout == "set()\n"
    assert "UserWarning: Precision and F-score are ill-defined" in done.stderr


def test_real_submissions_get_seqevals_report(data):
    def tags(name):
        sentences = (data / "wnut17" / name).read_text().replace("\t\n", "\n").strip().split("\n\n")
        return [[line.split()[-1] for line in sentence.split("\n") if line.strip()] for sentence in sentences]

    for options in ({}, {"mode": "strict"}):
        assert_same("classification_report", tags("gold.conll"), tags("spinningbytes.conll"), 4, **options)
