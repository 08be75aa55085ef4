"""Precision-recall curves: against scikit-learn on class labels, and against plain scoring on spans."""

from functools import partial

import numpy as np
from sklearn.metrics import average_precision_score

from benchmarks import corpus
from benchmarks.harness import SPANEVAL, agree, command, faster, race, within
from spaneval import score_labels


def measure(folder):
    rng = np.random.default_rng(0)
    gold = rng.integers(0, 2, 1_000_000)
    scores = rng.normal(gold)
    pred = (scores > 0.5).astype(int)
    ours, theirs = race(
        lambda: score_labels(gold, pred, positive=1, scores=scores).curve().average_precision,
        partial(average_precision_score, gold, scores),
    )
    agree(ours.value, theirs.value)
    yield faster("average precision of 1M class labels", ours.seconds, "scikit-learn", theirs.seconds)

    tagged = corpus.tagged(1_000_000)
    confidence = [[f"{score:.6f}" for score in rng.random(len(sentence)).tolist()] for sentence in tagged.tokens]
    gold_file = corpus.save(folder / "gold.conll", corpus.columns(tagged.tokens, tagged.gold))
    pred_file = corpus.save(folder / "pred.conll", corpus.columns(tagged.tokens, tagged.pred, confidence))
    for mode in ("strict", "partial"):
        arguments = gold_file, pred_file, "--match", mode
        curve, score = race(
            command(SPANEVAL, "curve", *arguments), command(SPANEVAL, "score", *arguments, "--threshold", "0.5")
        )
        yield within(f"`curve --match {mode}`, 1M tokens", curve.seconds, "`score --threshold`", score.seconds)
