"""Tags from memory: lists, arrays, tensors and logits."""

import random

import numpy as np
import pytest
from seqeval.metrics import f1_score

from spaneval import score_tags
from tests.support import counts, refusal

NAMES = ["O", "B-LOC", "I-LOC"]
GOLD = np.array([[-100, 1, -100, 2, 0, 1, -100]])
PRED = np.array([[0, 1, 1, 2, 0, 0, 2]])
LOGITS = np.eye(3)[PRED] * 4 - 1


class Tensor:
    """Like PyTorch's on a GPU: numpy cannot read it until it is detached and moved."""

    def __init__(self, array, steps=()):
        self.array, self.steps, self.shape, self.dtype = array, steps, array.shape, "torch.float32"

    def detach(self):
        return Tensor(self.array, (*self.steps, "detach"))

    def cpu(self):
        return Tensor(self.array, (*self.steps, "cpu"))

    def __array__(self, dtype=None, copy=None):
        assert set(self.steps) == {"detach", "cpu"}
        return self.array


@pytest.mark.parametrize(
    ("gold", "pred", "id2label"),
    [
        (GOLD, PRED, NAMES),
        (GOLD[0], PRED[0], NAMES),
        (GOLD.tolist(), PRED.tolist(), dict(enumerate(NAMES))),
        (GOLD[0].tolist(), PRED[0].tolist(), {"2": "I-LOC", "0": "O", "1": "B-LOC"}),
        (list(GOLD), list(PRED), NAMES),
        (GOLD.astype(float), PRED.astype(float), NAMES),
        (GOLD, LOGITS, NAMES),
        (GOLD[0], LOGITS[0], NAMES),
        (GOLD.tolist(), LOGITS.tolist(), NAMES),
        (GOLD[0].tolist(), LOGITS[0].tolist(), NAMES),
        (list(GOLD), list(LOGITS), NAMES),
        (Tensor(GOLD), Tensor(LOGITS), NAMES),
        ([Tensor(GOLD[0])], [Tensor(LOGITS[0])], NAMES),
        (np.where(GOLD < 0, GOLD, GOLD * 10), PRED * 10, {0: "O", 10: "B-LOC", 20: "I-LOC"}),
        (GOLD, np.where(GOLD < 0, -100, PRED), [*NAMES, "[PAD]"]),
        (GOLD, [[NAMES[id_] for id_ in PRED[0]]], NAMES),
        ([["B-LOC", "I-LOC", "O", "B-LOC"]], [[1, 2, 0, 0]], NAMES),
        (np.array([["B-LOC", "I-LOC", "O", "B-LOC"]]), iter([("B-LOC", "I-LOC", "O", "O")]), None),
    ],
)
def test_every_form_gives_the_same(gold, pred, id2label):
    assert counts(score_tags(gold, pred, id2label)) == (1, 0, 1)


@pytest.mark.parametrize("labels", [3, 200])
def test_padded_batches_equal_seqeval_on_the_lists(labels, block_size):
    block_size(100)
    rng = random.Random(labels)
    names = [f"{prefix}-L{label}" for label in range(labels) for prefix in "BI"] + ["O"]
    gold = np.array([[rng.choice([-100, -100, 0, 1, rng.randrange(len(names))]) for _ in range(30)] for _ in range(50)])
    pred = np.array([[id_ if id_ >= 0 and rng.random() < 0.8 else len(names) - 1 for id_ in row] for row in gold])
    lists = [
        [[names[id_] for id_ in row[kept]] for row, kept in zip(side, gold >= 0, strict=True)] for side in (gold, pred)
    ]
    assert score_tags(gold, pred, names).f1 == pytest.approx(f1_score(*lists))
    assert score_tags(*lists).f1 == pytest.approx(f1_score(*lists))


@pytest.mark.parametrize(
    ("gold", "pred", "id2label", "words"),
    [
        ([["O"], ["O"] * 5], [["O"], ["O"] * 3], None, "sentence 2: gold has 5 tags and the prediction has 3"),
        ([["O"], ["O"]], [["O"]], None, "2 sentences"),
        ([["O", None]], [["O", "O"]], None, "gold, sentence 1, token 2: None is not a tag"),
        ([["O"], "O"], [["O"], ["O"]], None, "gold, sentence 2"),
        ("B-X O", "B-X O", None, "not the str"),
        ({"O"}, ["O"], None, "not the set"),
        (None, ["O"], None, "not None"),
        ([[["O"]]], [["O"]], None, "all of one kind"),
        (GOLD, PRED, None, "pass id2label"),
        (GOLD, PRED, NAMES[:2], "gold, sentence 1, token 4: the id 2 is not in id2label"),
        (PRED, GOLD, NAMES, "prediction, sentence 1, token 1: the id -100"),
        (GOLD, LOGITS, [*NAMES, "B-X"], "id2label has 4 ids"),
        (GOLD, LOGITS * np.nan, NAMES, "NaN"),
        (LOGITS, GOLD, NAMES, "gold comes first"),
        (GOLD, PRED + 0.5, NAMES, "1.5 is not a label id"),
        (GOLD, PRED, {"O": 0, "B-LOC": 1}, "from id to tag"),
        ([["O"]], [["O"]], NAMES, "drop it"),
    ],
)
def test_refusals(gold, pred, id2label, words):
    assert words in refusal(score_tags, gold, pred, id2label)
