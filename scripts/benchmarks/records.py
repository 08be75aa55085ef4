"""JSON Lines, JSON, brat and score_spans."""

import json
import random
from itertools import accumulate

from benchmarks import corpus
from benchmarks.harness import SPANEVAL, agree, amount, command, peak_memory, race, within
from spaneval import score_files, score_spans

TOKENS = 1_000_000


def spans_of(tokens, tags):
    """By character of the tokens joined with spaces."""
    starts = [0, *accumulate(len(token) + 1 for token in tokens)]
    spans = []
    for at, tag in enumerate(tags):
        if tag[0] == "B":
            spans.append([starts[at], starts[at + 1] - 1, tag[2:]])
        elif tag[0] == "I":
            spans[-1][1] = starts[at + 1] - 1
    return list(map(tuple, spans))


def set_loop(gold, pred):
    """What a user would write: it checks nothing and counts no label."""
    return sum(len(set(own) & set(other)) for own, other in zip(gold, pred, strict=True))


def shapes(data, texts, gold, pred):
    """Each shape's records for gold and for the prediction."""

    def as_lists(side):
        return [
            {"id": at, "text": text, "label": spans} for at, (text, spans) in enumerate(zip(texts, side, strict=True))
        ]

    def as_dicts(side):
        return [
            {
                "text": text,
                "spans": [{"start": a, "end": b, "label": label, "text": text[a:b]} for a, b, label in spans],
            }
            for text, spans in zip(texts, side, strict=True)
        ]

    def as_tags(side):
        return [{"tokens": tokens, "ner_tags": tags} for tokens, tags in zip(data.tokens, side, strict=True)]

    yield "spans as lists", as_lists(gold), as_lists(pred)
    yield "spans as dicts", as_dicts(gold), as_dicts(pred)
    yield "tokens and tags", as_tags(data.gold), as_tags(data.pred)
    yield "predictions with no text", as_lists(gold), [{"id": at, "label": spans} for at, spans in enumerate(pred)]
    yield "shuffled", as_lists(gold), random.Random(0).sample(as_lists(pred), len(pred))


def json_lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def load_lines(paths):
    for path in paths:
        with path.open(encoding="utf-8") as file:
            for line in file:
                json.loads(line)


def save_brat(folder, texts, side):
    folder.mkdir()
    for number, (text, spans) in enumerate(zip(texts, side, strict=True)):
        lines = (f"T{at}\t{label} {a} {b}\t{text[a:b]}\n" for at, (a, b, label) in enumerate(spans, 1))
        corpus.save(folder / f"{number}.ann", "".join(lines))
        corpus.save(folder / f"{number}.txt", text)
    return folder


def measure(folder):
    data = corpus.tagged(TOKENS)
    texts = list(map(" ".join, data.tokens))
    gold, pred = (list(map(spans_of, data.tokens, side)) for side in (data.gold, data.pred))
    hits = set_loop(gold, pred)
    for name, *sides in shapes(data, texts, gold, pred):
        paths = [corpus.save(folder / f"{at}.jsonl", json_lines(side)) for at, side in enumerate(sides)]
        ours, theirs = race(lambda paths=paths: score_files(*paths).tp, lambda paths=paths: load_lines(paths))
        agree(ours.value, hits)
        ceiling = None if name == "shuffled" else 2
        yield within(f"JSON Lines, 1M tokens, {name}", ours.seconds, "json.loads", theirs.seconds, ceiling)

    _, *sides = next(shapes(data, texts, gold, pred))
    for times in (1, 10):
        paths = [corpus.save(folder / f"{at}.jsonl", json_lines(side), times) for at, side in enumerate(sides)]
        yield amount(f"JSON Lines, {times}M tokens: memory", peak_memory(SPANEVAL, "score", *paths), "MiB", 100)

    for name, size in (("1M tokens", len(gold)), ("32 sentences", 32)):
        some = gold[:size], pred[:size]
        ours, theirs = race(lambda some=some: score_spans(*some).tp, lambda some=some: set_loop(*some))
        agree(ours.value, theirs.value)
        yield within(f"score_spans, {name}", ours.seconds, "a bare loop over sets", theirs.seconds)

    calls = []
    for size in (10_000, 1000):
        paths = [save_brat(folder / f"{at}-{size}", texts[:size], side[:size]) for at, side in enumerate((gold, pred))]
        calls.append(lambda paths=paths: score_files(*paths).tp)
    large, small = race(*calls)
    agree(large.value, set_loop(gold[:10_000], pred[:10_000]))
    yield within("brat, 10,000 documents", large.seconds, "1,000 documents", small.seconds, 12)

    for name, content, status in (
        ("JSON nested 200,000 deep", "[" * 200_000 + "]" * 200_000, 2),
        ("a JSON array of 20M empty records", "[" + "[]," * 20_000_000 + "[]]", 2),
        ("a JSON line of 300 MB", '{"text": "' + "a" * 300_000_000 + '", "spans": []}', 2),
    ):
        path = corpus.save(folder / "hostile.json", content)
        (refused,) = race(command(SPANEVAL, "score", path, path, status=status), seconds=0, rounds=1)
        yield amount(f"{name}: refused in", refused.seconds, "s", 20)
