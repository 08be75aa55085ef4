"""The peak memory of the commands that explain a score."""

from benchmarks import corpus
from benchmarks.harness import SPANEVAL, amount, peak_memory

PART, TIMES = 1_000_000, 10


def measure(folder):
    tokens, *tags = corpus.tagged(PART, seed=31)
    words = corpus.words(PART, seed=32, alphabet=corpus.HAN)
    tagged = [corpus.columns(tokens, own) for own in tags]
    segmented = ["".join(" ".join(sentence) + "\n" for sentence in own) for own in (words, corpus.resegmented(words))]
    for kind, texts in (("tagged tokens", tagged), ("Chinese words", segmented)):
        gold, pred = (corpus.save(folder / str(side), text, TIMES) for side, text in enumerate(texts))
        for line, systems, ceiling, aim in (
            ("score --ci", [pred], 150, 80),
            ("errors --top 20", [pred], 200, 100),
            ("errors --json", [pred], 600, 200),
            ("compare", [pred, pred], 250, 100),
        ):
            peak = peak_memory(SPANEVAL, *line.split(), gold, *systems)
            yield amount(f"Peak memory, `{line}`, 10M {kind}", peak, "MiB", ceiling, aim)
