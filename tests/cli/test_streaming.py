"""The commands that explain a score keep no text. What they print is what the library finds in the whole."""

import json
import random

import pytest

from spaneval import compare, score_files
from tests.support import conll

LABELS = ["PER", "LOC", "ORG"]


def tagged(rng):
    """Few words, so that errors repeat. The prediction spells its labels otherwise, and meets one before gold does."""
    words = [rng.choices("abcd", k=rng.randint(1, 9)) for _ in range(120)]
    tags = ["O"] * 6 + [f"{prefix}-{label}" for prefix in "BI" for label in LABELS]
    gold = [[rng.choice(tags) if at > 10 else "O" for _ in own] for at, own in enumerate(words)]
    preds = [[[tag if rng.random() < 0.7 else rng.choice(tags).title() for tag in own] for own in gold] for _ in "12"]
    return [conll(map(zip, words, side)) for side in (gold, *preds)]


def nested(rng):
    def record(number):
        starts = rng.choices([0, 2, 4], k=3)
        spans = [[start, start + rng.choice([1, 3]), rng.choice(LABELS)] for start in starts]
        return json.dumps({"id": number, "text": "a b c d", "part": number % 3, "spans": spans}) + "\n"

    return ["".join(map(record, range(60))) for _ in range(3)]


def classes(rng):
    return ["".join(f"{rng.choice(LABELS)}\n" for _ in range(200)) for _ in range(3)]


def words(rng):
    def line():
        return "".join(character + " " * (rng.random() < 0.6) for character in "我爱中国人民") + "\n"

    return ["".join(line() for _ in range(100)) for _ in range(3)]


CASES = [
    (tagged, {}),
    (tagged, {"match": "partial"}),
    (tagged, {"distinct": "corpus"}),
    (tagged, {"vocab": "gold"}),
    (nested, {"by": "part"}),
    (classes, {"task": "labels", "positive": "LOC"}),
    (words, {}),
]


@pytest.fixture(params=CASES, ids=lambda case: f"{case[0].__name__} {case[1]}")
def case(request, write, block_size):
    """The options as flags, and each prediction's result from whole files. Afterwards files come in small chunks."""
    make, options = request.param
    gold, *preds = map(write, ("gold", "old", "new"), make(random.Random(1)))
    results = [score_files(gold, pred, **options) for pred in preds]
    block_size(200)
    return " ".join(f"--{name} {value}" for name, value in options.items()), results


@pytest.mark.parametrize("top", [None, 0, 7])
def test_errors(spaneval, case, top):
    flags, (result, _) = case
    printed = spaneval(f"errors gold old --json {flags}" + f" --top {top}" * (top is not None)).json
    assert printed == result.errors(top=top).to_dict()


def test_errors_of_one_label(spaneval, case):
    flags, (result, _) = case
    label = next(iter(result.labels))
    assert spaneval(f"errors gold old --json --label {label} {flags}").json == result.errors(label=label).to_dict()


def test_compare(spaneval, case):
    flags, results = case
    assert (
        spaneval(f"compare gold old new --json --resamples 200 {flags}").json
        == compare(*results, resamples=200).to_dict()
    )


def test_an_exact_label_must_be_spelled_exactly(spaneval, write):
    write("both", "a B-PER O\nb O O\n")
    assert spaneval("errors both --label per --json").json["total"] == 1
    assert "neither side has the label" in spaneval("errors both --label per --exact-labels").err
