"""What a Result promises: its arithmetic, pooling, pickling and plain JSON."""

import json
import pickle
import random
import subprocess
import sys

import pytest
from sklearn.metrics import fbeta_score

import spaneval
from spaneval import Counts, score_files, score_spans, score_tags, score_words
from tests.support import counts, refusal

GOLD = [["B-PER", "I-PER", "O", "B-LOC"], ["B-LOC", "O", "B-LOC"]]
PRED = [["B-PER", "O", "O", "B-LOC"], ["B-LOC", "B-ORG", "O"]]


def test_averages():
    result = score_tags(GOLD, PRED, beta=2)
    # LOC has 2 of 3 with none wrong; PER and ORG have nothing right.
    assert result.labels["LOC"] == Counts(gold=3, pred=2, tp=2)
    assert (result.precision, result.recall, result.f1, result.accuracy) == (0.5, 0.5, 0.5, 4 / 7)
    assert result.macro.to_dict() == pytest.approx(
        {"precision": 1 / 3, "recall": 2 / 9, "f1": 0.8 / 3, "fbeta": 5 / 21}
    )
    assert (result.weighted.precision, result.weighted.f1) == pytest.approx((0.75, 0.6))


@pytest.mark.parametrize("beta", [0.1, 0.5, 1, 2, 30])
def test_fbeta_equals_scikit_learns(beta):
    expected = fbeta_score([1] * 7 + [0] * 2, [1] * 3 + [0] * 4 + [1] * 2, beta=beta)
    assert Counts(gold=7, pred=5, tp=3).fbeta(beta) == pytest.approx(expected)


def test_extreme_betas_give_recall_and_precision():
    assert (Counts(7, 5, 3).fbeta(1e300), Counts(7, 5, 3).fbeta(1e-300)) == (3 / 7, 3 / 5)


@pytest.mark.parametrize("nothing", [[], [[]], [["O"], []]])
def test_a_ratio_with_a_zero_denominator_is_zero(nothing):
    result = score_tags(nothing, nothing)
    assert (result.precision, result.recall, result.f1, result.macro.f1, result.weighted.f1) == (0, 0, 0, 0, 0)
    assert "overall" in str(result)


@pytest.mark.parametrize("seed", range(10))
def test_the_sum_of_the_parts_is_the_whole(seed):
    rng = random.Random(seed)
    lengths = [rng.randrange(6) for _ in range(30)]
    gold, pred = ([rng.choices(["O", "O", "B-X", "I-X", "B-Y", "I-Z"], k=n) for n in lengths] for _ in range(2))
    parts = [score_tags(gold[at : at + 4], pred[at : at + 4]) for at in range(0, 30, 4)]
    assert sum(parts).to_dict() == score_tags(gold, pred).to_dict()
    assert sum(parts).errors().to_dict() == score_tags(gold, pred).errors().to_dict()


@pytest.mark.parametrize("seed", range(10))
def test_a_sum_lists_errors_in_the_order_of_the_whole(seed):
    """Spans on one place are in the order of their labels, which each part numbers in its own way."""
    rng = random.Random(seed)
    gold, pred = (
        [[(start := rng.randrange(3), start + 1, rng.choice("XYZ")) for _ in range(3)] for _ in range(12)] for _ in "gp"
    )
    parts = [score_spans(gold[at : at + 2], pred[at : at + 2]) for at in range(0, 12, 2)]
    assert list(sum(parts).errors()) == list(score_spans(gold, pred).errors())


def test_a_label_that_only_another_part_has_in_gold(write):
    write("g1", "a O\n"), write("p1", "a B-per\n"), write("g2", "b B-PER\n")
    pooled = score_files("g1", "p1") + score_files("g2", "g2")
    assert dict(pooled.labels) == {"PER": Counts(1, 2, 1)}
    assert [note.code for note in pooled.notes] == ["label-case"]


def test_an_empty_batch_adds_to_words():
    words = score_tags(list("BES"), list("BES"))
    assert score_tags([], []) + words == words == words + score_tags([], [])


def test_different_settings_do_not_add():
    assert "different settings" in refusal(sum, [score_tags(GOLD, PRED), score_tags(GOLD, PRED, ignore="PER")])
    assert "different settings" in refusal(sum, [score_tags(GOLD, PRED), score_words("a", "a")])


def test_a_long_sum_pickles():
    pooled = pickle.loads(pickle.dumps(sum([score_tags(GOLD, PRED)] * 3000)))
    assert counts(pooled) == (6000, 6000, 6000)
    assert sum(pooled.errors().to_dict()["kinds"].values()) == 9000


def test_a_result_cannot_be_changed():
    result = score_tags(GOLD, PRED)
    with pytest.raises(AttributeError):
        result.f1 = 1.0
    with pytest.raises(TypeError):
        result.labels["PER"] = Counts()


def test_to_dict_is_plain_json():
    found = score_tags(GOLD, PRED).to_dict()
    assert json.loads(json.dumps(found)) == found
    scores = ["overall", "labels", "macro", "weighted", "accuracy"]
    assert list(found) == ["task", "match", *scores, "notes", "signature", "pairing"]
    assert [type(value) for value in found["overall"].values()] == [int] * 5 + [float] * 3


def test_every_public_name_exists():
    assert all(getattr(spaneval, name) for name in spaneval.__all__)


def test_scoring_tags_loads_numpy_and_nothing_heavier():
    code = "import sys, spaneval; print(spaneval.score_tags(['O'], ['O'])); print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "numpy" in loaded
    assert not loaded & {"typer", "rich", "rapidfuzz", "orjson", "jinja2", "python_calamine", "matplotlib", "scipy"}
