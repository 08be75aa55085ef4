"""score_tags, score_labels and score_sets."""

import random
from itertools import chain

import numpy as np
from seqeval.metrics import f1_score
from sklearn.metrics import classification_report

from benchmarks import corpus
from benchmarks.harness import agree, amount, faster, race
from spaneval import score_labels, score_sets, score_tags
from spaneval.compat.seqeval import metrics as seqeval_stand_in
from spaneval.model.errors import counted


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
    return faster(work, ours.seconds, "seqeval `f1_score` on ready-made lists", theirs.seconds, 90, 200)


def small_calls(sentences, floor, aim):
    """No two calls have the same input."""
    _, gold, pred = corpus.tagged(100_000, seed=4)
    calls = [(gold[at : at + sentences], pred[at : at + sentences]) for at in range(0, len(gold), sentences)]
    ours, stand_in, theirs = race(
        lambda: [score_tags(*call).f1 for call in calls],
        lambda: [seqeval_stand_in.f1_score(*call, zero_division=0) for call in calls],
        lambda: [f1_score(*call, zero_division=0) for call in calls],
    )
    for name, timed in (("`score_tags`", ours), ("stand-in `f1_score`", stand_in)):
        agree(sum(timed.value), sum(theirs.value))
        work, seconds = f"{name}, {counted(sentences, 'sentence')} a call", timed.seconds / len(calls)
        yield faster(work, seconds, "seqeval `f1_score`", theirs.seconds / len(calls), floor, aim)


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
    yield from small_calls(1, 1, 2)
    yield from small_calls(32, 5, 10)
    yield lists("50,000 tokens", corpus.tagged(50_000, seed=2), 20, 40)
    yield lists("300,000 tokens", corpus.tagged(300_000, seed=1), 24, 40)
    yield lists("1,000,000 tokens", corpus.tagged(1_000_000, seed=3), 20, 40)
    yield lists("1,000,000 tokens, 15% of them changed to new strings", garbled(corpus.tagged(1_000_000, seed=6)))
    yield lists("200,000 tokens, all in chunks", corpus.tagged(200_000, inside=1))
    yield lists("200,000 tokens, 1,000 labels", corpus.tagged(200_000, labels=[f"LABEL_{n}" for n in range(1000)]))
    yield lists("200,000 sentences of one token", corpus.tagged(200_000, sentence=(1, 1)))
    yield lists("one sentence of 200,000 tokens", corpus.tagged(200_000, sentence=(200_000, 200_000)))
    yield padded(50_000)
    yield padded(1_000_000)
    yield classes("integers in arrays", np.array, range(20))
    yield classes("integers in lists", list, range(20))
    yield classes("strings in lists", list, corpus.LABELS)
    yield sets(100_000)
