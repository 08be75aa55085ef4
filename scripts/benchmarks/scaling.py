"""Each kind of input, and each command, at its usual size and at ten times that."""

import json

from benchmarks import corpus
from benchmarks.harness import SPANEVAL, Row, command, peak_memory, race, within

SIZE = 300_000


def two_files(**shape):
    tokens, gold, pred = corpus.tagged(SIZE, seed=21, **shape)
    return corpus.columns(tokens, gold), corpus.columns(tokens, pred)


def segmented(alphabet):
    gold = corpus.words(SIZE, seed=22, alphabet=alphabet)
    return ["".join(" ".join(words) + "\n" for words in side) for side in (gold, corpus.resegmented(gold))]


def as_json_lines(tokens, tags):
    return "".join(json.dumps({"tokens": words, "tags": own}) + "\n" for words, own in zip(tokens, tags, strict=True))


def inputs():
    tokens, gold, pred = corpus.tagged(SIZE, seed=23)
    yield "dense tags", two_files(inside=1)
    yield "1,000 labels", two_files(labels=[f"LABEL_{number}" for number in range(1000)])
    yield "one-token sentences", two_files(sentence=(1, 1))
    yield "no sentence break", [text.replace("\n\n", "\n") for text in two_files()]
    yield "Chinese words", segmented(corpus.HAN)
    yield "Thai words", segmented(corpus.THAI)
    yield "JSON Lines against columns", (corpus.columns(tokens, gold), as_json_lines(tokens, pred))
    yield "CSV", [corpus.columns(tokens, tags, delimiter=",") for tags in (gold, pred)]


def grown(work, folder, texts, *arguments, flat):
    small, large = (
        [corpus.save(folder / f"{side}{times}", text, times) for side, text in enumerate(texts)] for times in (1, 10)
    )
    lines = [(SPANEVAL, arguments[0], *files, *arguments[1:]) for files in (small, large)]
    once, tenfold = race(*(command(*line) for line in lines), seconds=0)
    before, after = (peak_memory(*line) for line in lines)
    yardstick = f"300k; memory goes from {before:.0f} to {after:.0f} MiB"
    row = within(f"{work}, 3M tokens", tenfold.seconds, yardstick, once.seconds, 10)
    return Row(row.cells, row.missed or (flat and after > 150))


def measure(folder):
    for work, texts in inputs():
        yield grown(f"`score`, {work}", folder, texts, "score", flat=True)
    usual = two_files()
    yield grown("`score --ci`", folder, usual, "score", "--ci", flat=False)
    yield grown("`errors --json`", folder, usual, "errors", "--json", flat=False)
    yield grown("`report`", folder, usual, "report", "-o", folder / "page.html", flat=False)
