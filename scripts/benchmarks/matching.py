"""Partial credit: SemEval's modes against nervaluate, and spans that lie on each other."""

import random
from functools import partial

from nervaluate import Evaluator

from benchmarks import corpus
from benchmarks.harness import agree, amount, faster, race, within
from spaneval import InputError, score_spans, score_tags


def measure(folder):
    yield from _semeval()
    _, gold, pred = corpus.tagged(1_000_000)
    modes = ("strict", "partial", "overlap", "coverage")
    strict, *others = race(*(partial(score_tags, gold, pred, match=mode) for mode in modes))
    for mode, timed in zip(modes[1:], others, strict=True):
        yield within(f"`match={mode!r}`, 1M tags", timed.seconds, "`match='strict'`", strict.seconds)
    yield from _piled()


def _semeval():
    for size, labels in ((50_000, corpus.LABELS[:4]), (50_000, corpus.LABELS)):
        _, gold, pred = corpus.tagged(size, labels=labels)
        ours, theirs = race(
            lambda gold=gold, pred=pred: score_tags(gold, pred, semeval=True).semeval,
            lambda gold=gold, pred=pred, labels=labels: Evaluator(gold, pred, labels, "list").evaluate()["overall"],
        )
        for mode, counts in ours.value.items():
            # nervaluate's greedy pairing may lose a little credit.
            agree(counts.f1, theirs.value[mode.replace("type", "ent_type")].f1, tolerance=0.005)
        work = f"`semeval=True`, {size // 1000}k tags, {len(labels)} labels"
        yield faster(work, ours.seconds, "nervaluate", theirs.seconds, floor=30, aim=60)


def _piled():
    rng = random.Random(0)

    def piled(size):
        return [(start, 10**6 + rng.randrange(10**6), "X") for start in rng.sample(range(10**6), size)]

    for size, options in (
        (2_000, {"match": "overlap", "min_overlap": 0.8}),
        (25_000, {"match": "overlap"}),
        (25_000, {"match": "coverage"}),
    ):
        (timed,) = race(partial(_outcome, piled(size), piled(size), **options), seconds=0, rounds=1)
        work = f"{2 * size:,} spans that all overlap, {options['match']}: {timed.value}"
        yield amount(work, timed.seconds, "s", ceiling=20)


def _outcome(gold, pred, **options):
    try:
        score_spans(gold, pred, **options)
    except InputError:
        return "refused"
    return "scored"
