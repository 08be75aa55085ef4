"""`spaneval errors` against `spaneval score`, and a report with 100,000 errors."""

import json
import re

from benchmarks import corpus
from benchmarks.harness import SPANEVAL, agree, amount, command, overall, race, within

TOKENS = 1_000_000


def measure(folder):
    tokens, gold, pred = corpus.tagged(TOKENS)
    tagged = corpus.save(folder / "both.conll", corpus.columns(tokens, gold, pred))
    yield _against_score("errors --top 20, 1M tagged tokens", tagged)

    words = corpus.words(TOKENS, alphabet=corpus.HAN)
    sides = {"gold.txt": words, "pred.txt": corpus.resegmented(words)}
    files = [corpus.save(folder / name, "\n".join(map(" ".join, side))) for name, side in sides.items()]
    yield _against_score("errors --top 20, 1M Chinese words", *files)

    page = folder / "report.html"
    (report,) = race(command(SPANEVAL, "report", *files, "-o", page), seconds=0, rounds=1)
    errors = json.loads(command(SPANEVAL, "errors", *files, "--top", 0, "--json")())["total"]
    yield amount(f"report that lists {errors:,} errors", report.seconds, "s")
    yield amount("its page", page.stat().st_size / 2**20, "MiB")


def _against_score(work, *files):
    errors, score = race(command(SPANEVAL, "errors", *files, "--top", 20), command(SPANEVAL, "score", *files, "--json"))
    found = json.loads(command(SPANEVAL, "errors", *files, "--top", 0, "--json")())
    wrong = sum(
        n for gold, row in found["confusion"].items() for pred, n in row.items() if pred != gold and gold[0] != "("
    )
    agree(wrong, overall(score.value)["fn"])
    agree(int(re.search(r"^([\d,]+) errors$", errors.value, re.MULTILINE)[1].replace(",", "")), found["total"])
    return within(work, errors.seconds, "spaneval score", score.seconds, ceiling=3)
