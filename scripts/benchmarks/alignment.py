"""Files whose tokens or text differ."""

import random

from benchmarks import corpus
from benchmarks.harness import SPANEVAL, agree, amount, command, overall, peak_memory, race, within
from spaneval import score_files


def rewritten(sentences, share):
    rng = random.Random(1)
    return [[word[::-1] + "q" if rng.random() < share else word for word in sentence] for sentence in sentences]


def in_pieces(tokens, tags):
    """Words of over five letters as two word pieces."""
    rows = [
        [
            row
            for word, tag in zip(*sentence, strict=True)
            for row in ([(word, tag)] if len(word) < 6 else [(word[:4], tag), (f"##{word[4:]}", "O")])
        ]
        for sentence in zip(tokens, tags, strict=True)
    ]
    return [[[row[column] for row in sentence] for sentence in rows] for column in (0, 1)]


def measure(folder):
    tokens, gold, pred = corpus.tagged(1_000_000, seed=11)

    def saved(name, *sides, times=1):
        return corpus.save(folder / name, corpus.columns(*sides), times)

    def score(*files):
        return command(SPANEVAL, "score", *files, "--json")

    edited = rewritten(tokens, 0.01)
    gold_file = saved("gold", tokens, gold)
    same, differing, heavy, pieces = race(
        score(gold_file, saved("same", tokens, pred)),
        score(gold_file, saved("edited", edited, pred)),
        score(gold_file, saved("heavy", rewritten(tokens, 0.1), pred)),
        score(gold_file, saved("pieces", *in_pieces(tokens, pred))),
    )
    for work, timed, ceiling in (
        ("1% rewritten", differing, 5),
        ("10% rewritten", heavy, None),
        ("word pieces", pieces, None),
    ):
        agree(overall(timed.value)["f1"], overall(same.value)["f1"])
        yield within(
            f"`score`, 1M tokens, {work}", timed.seconds, "the same tokens on both sides", same.seconds, ceiling
        )

    large = saved("gold10", tokens, gold, times=10), saved("edited10", edited, pred, times=10)
    (tenfold,) = race(score(*large), rounds=1)
    agree(overall(tenfold.value)["f1"], overall(same.value)["f1"])
    yield within("`score`, 10M tokens, 1% rewritten", tenfold.seconds, "1M tokens", differing.seconds, 10)
    yield amount("the same, peak memory", peak_memory(SPANEVAL, "score", *large), "MiB", 150)

    other = saved("other", *corpus.tagged(1_000_000, seed=12)[:2])
    (refused,) = race(command(SPANEVAL, "score", gold_file, other, status=2))
    yield amount(f"two unrelated {other.stat().st_size / 1e6:.0f} MB files refused", refused.seconds, "s", 3)

    def unrelated(size):
        sides = (corpus.tagged(size, seed=seed)[:2] for seed in (13, 14))
        files = [saved(f"unrelated{size}-{at}", *side) for at, side in enumerate(sides)]
        return lambda: score_files(*files, allow_missing=True)

    large, small = race(unrelated(400_000), unrelated(40_000), seconds=0, rounds=2)
    yield within("400k unrelated tokens, `allow_missing`", large.seconds, "a tenth", small.seconds, 13)
