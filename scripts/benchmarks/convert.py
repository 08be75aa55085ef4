"""`check` and `convert`, against `score` on the same file, which reads it twice."""

import json

from benchmarks import corpus
from benchmarks.harness import SPANEVAL, agree, amount, command, overall, peak_memory, race, within

TOKENS = 1_000_000


def measure(folder):
    tagged = corpus.tagged(TOKENS)
    text = corpus.columns(tagged.tokens, tagged.gold)
    source = corpus.save(folder / "in.conll", text)
    score = command(SPANEVAL, "score", source, source, "--json")

    ours, yardstick = race(command(SPANEVAL, "check", source, "--json"), score)
    agree(json.loads(ours.value)["total"], overall(yardstick.value)["gold"])
    yield within("`check`, 1M tokens", ours.seconds, "`score`", yardstick.seconds, ceiling=1.2)

    for work, old, new, ceiling in (
        ("to another scheme", "in.conll", "out.conll", 2),
        ("to JSON Lines", "in.conll", "out.jsonl", 4),
        ("from JSON Lines", "out.jsonl", "back.conll", 4),
    ):
        ours, yardstick = race(command(SPANEVAL, "convert", folder / old, folder / new, "--to-scheme", "bilou"), score)
        agree(overall(command(SPANEVAL, "score", source, folder / new, "--json")())["f1"], 1)
        yield within(f"`convert` {work}, 1M tokens", ours.seconds, "`score`", yardstick.seconds, ceiling)

    large = corpus.save(folder / "large.conll", text, times=10)
    for name, more in (("check", ()), ("convert", ("-", "--to-scheme", "bilou"))):
        yield amount(f"`{name}`, memory for 10M tokens", peak_memory(SPANEVAL, name, large, *more), "MiB", 100)
