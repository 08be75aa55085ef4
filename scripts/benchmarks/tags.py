"""score_tags, score_labels and score_sets."""

import random
from itertools import chain

import numpy as np
from seqeval.metrics import f1_score
from sklearn.metrics import classification_report

from benchmarks import corpus
from benchmarks.harness import agree, amount, faster, race
from spaneval import score_labels, score_sets, score_tags


def lists(work, tagged, floor=None, aim=None):
    _, gold, pred = tagged
    ours, theirs = race(lambda: score_tags(gold, pred).f1, lambda: f1_score(gold, pred))
    agree(ours.value, theirs.value)
    return faster(f"`score_tags`, {work}", ours.seconds, "seqeval `f1_score`", theirs.seconds, floor, aim)


def garbled(tagged):
    """Nearly every sentence has an error, and no two wrong tags are the same object."""
    rng = random.Random(6)
    pred = [[f"B-{rng.choice(corpus.LABELS)}" if rng.random() < 0.15 else tag for tag in tags] for tags in tagged.gold]
    return tagged._replace(pred=pred)


def padded(size):
    _, gold, pred = corpus.tagged(size, seed=3)
    names = sorted(set(chain(*gold, *pred)), key=lambda tag: (tag != "O", tag))
    ids = {name: number for number, name in enumerate(names)}
    arrays = np.full((2, len(gold), max(map(len, gold)) + 2), -100)
    for array, side in zip(arrays, (gold, pred), strict=True):
        for row, tags in zip(array, side, strict=True):
            row[1 : len(tags) + 1] = [ids[tag] for tag in tags]
    arrays[1] = arrays[1].clip(0)
    ours, theirs = race(lambda: score_tags(*arrays, names).f1, lambda: f1_score(gold, pred))
    agree(ours.value, theirs.value)
    work = f"`score_tags`, padded id arrays, {size:,} tokens"
    return faster(work, ours.seconds, "seqeval `f1_score` on ready-made lists", theirs.seconds, 60, 150)


def batches(size):
    _, gold, pred = corpus.tagged(size, seed=4)
    cuts = [(gold[at : at + 32], pred[at : at + 32]) for at in range(0, len(gold), 32)]
    ours, theirs = race(lambda: sum(score_tags(*cut) for cut in cuts).f1, lambda: [f1_score(*cut) for cut in cuts])
    agree(ours.value, f1_score(gold, pred))
    work = f"`score_tags` on each batch of 32 sentences and `sum`, {size:,} tokens"
    return faster(work, ours.seconds, "seqeval `f1_score` on each", theirs.seconds)


def classes(kind, form, names):
    rng = random.Random(5)
    gold = rng.choices(names, k=1_000_000)
    gold, pred = form(gold), form([name if rng.random() < 0.8 else rng.choice(names) for name in gold])
    ours, theirs = race(
        lambda: score_labels(gold, pred).to_dict()["macro"]["f1"],
        lambda: classification_report(gold, pred, output_dict=True)["macro avg"]["f1-score"],
    )
    agree(ours.value, theirs.value)
    return faster(f"`score_labels`, 1M {kind}", ours.seconds, "scikit-learn `classification_report`", theirs.seconds, 5)


def sets(size):
    gold, pred = set(range(size)), list(range(size // 2, size * 3 // 2))
    (ours,) = race(lambda: score_sets(gold, pred).tp)
    agree(ours.value, size // 2)
    return amount(f"`score_sets`, {size:,} items a side", ours.seconds * 1000, "ms")


def measure(folder):
    yield lists("500 tokens, the same tags each call", corpus.tagged(500, seed=1), 4, 10)
    yield lists("50,000 tokens", corpus.tagged(50_000, seed=2), 20, 35)
    yield lists("1,000,000 tokens", corpus.tagged(1_000_000, seed=3), 20, 35)
    yield lists("1,000,000 tokens, 15% of them changed to new strings", garbled(corpus.tagged(1_000_000, seed=6)))
    yield lists("200,000 tokens, all in chunks", corpus.tagged(200_000, inside=1))
    yield lists("200,000 tokens, 1,000 labels", corpus.tagged(200_000, labels=[f"LABEL_{n}" for n in range(1000)]))
    yield lists("200,000 sentences of one token", corpus.tagged(200_000, sentence=(1, 1)))
    yield lists("one sentence of 200,000 tokens", corpus.tagged(200_000, sentence=(200_000, 200_000)))
    yield padded(50_000)
    yield padded(1_000_000)
    yield batches(200_000)
    yield classes("integers in arrays", np.array, range(20))
    yield classes("integers in lists", list, range(20))
    yield classes("strings in lists", list, corpus.LABELS)
    yield sets(100_000)
