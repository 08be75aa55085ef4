import json
import random

import pytest
from seqeval import metrics
from seqeval.scheme import IOB2

from spaneval.compat import evaluate
from tests.compat.random_tags import random_sides
from tests.support import refusal

pytestmark = pytest.mark.filterwarnings("ignore")


def test_the_keys_and_their_order():
    scores = evaluate.load("seqeval").compute(predictions=[["B-X", "O", "O"]], references=[["B-X", "O", "B-X"]])
    assert json.dumps(scores) == json.dumps(
        {
            "X": {"precision": 1.0, "recall": 0.5, "f1": 2 / 3, "number": 2},
            "overall_precision": 1.0,
            "overall_recall": 0.5,
            "overall_f1": 2 / 3,
            "overall_accuracy": 2 / 3,
        }
    )


def test_batches_pool_and_each_computation_starts_afresh():
    rng, metric = random.Random(0), evaluate.load("seqeval")
    for _ in range(20):
        gold, pred = random_sides(rng, "BI")
        metric.add_batch(predictions=pred, references=gold)
        metric.add(prediction=["I-X"], reference=["B-X"])
        scores = metric.compute(mode="strict", scheme="IOB2")
        sides = [*gold, ["B-X"]], [*pred, ["I-X"]]
        assert scores["overall_f1"] == metrics.f1_score(*sides, mode="strict", scheme=IOB2)
        assert scores["overall_accuracy"] == metrics.accuracy_score(*sides)


def test_refusals():
    assert "only the metric 'seqeval'" in refusal(evaluate.load, "bleu")
    assert "nothing to score" in refusal(evaluate.load().compute)
    assert "2 and 1" in refusal(evaluate.load().add_batch, predictions=[["O"]], references=[["O"], ["O"]])


def test_the_usual_keywords_of_load():
    metric = evaluate.load("seqeval", cache_dir="cache", experiment_id="run-1", keep_in_memory=True)
    assert metric.compute(predictions=[["B-X"]], references=[["B-X"]])["overall_f1"] == 1
    assert "one process" in refusal(evaluate.load, "seqeval", num_process=2)
