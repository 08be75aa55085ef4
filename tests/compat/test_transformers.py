import inspect
import json
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
from seqeval import metrics

from spaneval.compat.transformers import compute_metrics
from tests.support import refusal

TAGS = ["O", "B-PER", "I-PER", "B-LOC", "I-LOC"]


def outputs(seed=0, sentences=24):
    """Logits and label ids."""
    rng = np.random.default_rng(seed)
    ids = rng.integers(len(TAGS), size=(sentences, 10))
    logits = (rng.normal(size=(*ids.shape, len(TAGS))) + 2 * np.eye(len(TAGS))[ids]).astype(np.float32)
    return logits, np.where(rng.random(ids.shape) < 0.3, -100, ids)


def by_seqeval(logits, ids):
    gold, pred = (
        [[TAGS[tag] for tag in row[kept]] for row, kept in zip(side, ids != -100, strict=True)]
        for side in (ids, logits.argmax(-1))
    )
    report = metrics.classification_report(gold, pred, output_dict=True)
    keys = {"precision": "precision", "recall": "recall", "f1": "f1-score"}
    expected = {key: report["micro avg"][name] for key, name in keys.items()}
    for label in ("PER", "LOC"):
        expected |= {f"{label}_{key}": report[label][name] for key, name in (keys | {"number": "support"}).items()}
    return pytest.approx(expected | {"accuracy": metrics.accuracy_score(gold, pred)})


def test_padding_is_skipped():
    logits = np.eye(2)[[[0, 1, 1, 1]]]
    assert compute_metrics({0: "O", 1: "B-X"})((logits, np.array([[-100, 1, 0, -100]])))["f1"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    "form",
    [
        lambda logits, ids: (logits, ids),
        lambda logits, ids: SimpleNamespace(predictions=logits, label_ids=ids),
        lambda logits, ids: (logits, ids, "inputs"),
        lambda logits, ids: (logits.argmax(-1), ids),
        lambda logits, ids: (logits.argmax(-1).tolist(), ids.tolist()),
        lambda logits, ids: (list(logits), list(ids)),
        lambda logits, ids: ((logits, (np.zeros((24, 10, 8)),)), ids),
        lambda logits, ids: ((logits.argmax(-1), logits), ids),
        lambda logits, ids: (np.split(logits, 3), np.split(ids, 3)),
        lambda logits, ids: ([(part, part) for part in np.split(logits, 3)], np.split(ids, 3)),
    ],
)
def test_every_form_of_output_gives_seqevals_scores(form):
    found = compute_metrics(dict(enumerate(TAGS)))(form(*outputs()))
    assert json.loads(json.dumps(found)) == by_seqeval(*outputs())


def test_batches_pool_and_each_evaluation_starts_afresh():
    function = compute_metrics(TAGS)
    assert "compute_result" in inspect.signature(function).parameters  # a Trainer checks this
    for seed in range(3):
        logits, ids = outputs(seed)
        for first in range(24):
            found = function((logits[first : first + 1], ids[first : first + 1]), compute_result=first == 23)
        assert found == by_seqeval(logits, ids)
        assert function.result.f1 == found["f1"]
        assert "PER" in str(function.result)


def test_what_is_held_between_batches_does_not_grow():
    function, sizes = compute_metrics(TAGS), []
    for seed in range(100):
        function(outputs(seed), compute_result=False)
        sizes.append(len(pickle.dumps(function)))
    assert sizes[-1] < sizes[1] + 200


def test_an_evaluation_that_broke_off_is_forgotten():
    function = compute_metrics(TAGS)
    logits, ids = outputs()
    function(outputs(1), compute_result=False)
    assert "NaN" in refusal(function, (logits * np.nan, ids), compute_result=False)
    assert function((logits, ids)) == by_seqeval(logits, ids)
    function(outputs(1), compute_result=False)
    function.reset()
    assert function((logits, ids)) == by_seqeval(logits, ids)


def test_accuracy_is_given_when_the_prediction_looks_like_another_scheme():
    assert compute_metrics(TAGS)(([[2, 0, 4, 0]], [[1, 0, 3, 0]]))["accuracy"] == 0.5


def test_options_take_effect():
    evaluation = [[2, 0, 3, 0]], [[1, 0, 3, 4]]
    assert compute_metrics(TAGS, scheme="iob2", repair="discard")(evaluation)["PER_recall"] == 0
    assert compute_metrics(TAGS, beta=2)(evaluation)["fbeta"] == 0.5
    assert compute_metrics(TAGS, semeval=True)(evaluation)["semeval_type_f1"] == 1
    assert compute_metrics(["NOUN", "VERB"], task="labels")(([[0, 1, 1, 1]], [[0, 0, 1, -100]]))["accuracy"] == 2 / 3


def test_refusals():
    logits, ids = outputs()
    assert "EvalPrediction" in refusal(compute_metrics(TAGS), logits)
    assert "several arrays" in refusal(compute_metrics(TAGS), ((logits, logits), (ids, ids)))
    assert "id2label has 3 ids" in refusal(compute_metrics(TAGS[:3]), (logits, np.minimum(ids, 2)))
