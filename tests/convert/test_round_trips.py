"""Conversions lose nothing. The expected tags come from the schemes' definitions, written out a token at a time."""

import json
import random
from itertools import pairwise
from pathlib import Path

import pytest

from spaneval import score_files
from spaneval.model.schemes import SCHEMES
from tests.support import codes, conll, counts

TOKENS = ["Ana", "#tag", "#", "中国", "naïve", '"', "\\", "a-very-long-token-indeed", "😀", "3.5"]


def sentence(rng, touching):
    """Runs of tokens, each with a label or None."""
    runs = []
    for _ in range(rng.choice([1, 4, 25])):
        label = rng.choice([None, None, "PER", "PER", "work-of.art"])
        if touching or not runs or label != runs[-1][0]:
            runs.append((label, rng.choices(TOKENS, k=rng.choice([1, 1, 2, 4]))))
    return runs


def prefix(scheme, first, last, before, after):
    four = {"iobes": "SBIE", "bilou": "UBIL", "bmes": "SBME"}
    if scheme in four:
        return four[scheme][0 if first and last else 1 if first else 3 if last else 2]
    if first and (scheme == "iob2" or (scheme == "iob1" and before)):
        return "B"
    return "E" if last and (scheme == "ioe2" or (scheme == "ioe1" and after)) else "I"


def rows(runs, scheme):
    labels = [None, *(label for label, _ in runs), None]
    return [
        (token, f"{prefix(scheme, not at, at == len(tokens) - 1, label == before, label == after)}-{label}")
        if label
        else (token, "O")
        for (label, tokens), before, after in zip(runs, labels, labels[2:], strict=False)
        for at, token in enumerate(tokens)
    ]


@pytest.mark.parametrize("size", [40, 100_000])
@pytest.mark.parametrize("seed", range(3))
def test_through_every_scheme_and_both_formats(write, spaneval, block_size, seed, size):
    rng = random.Random(seed)
    sentences = [sentence(rng, touching=bool(seed)) for _ in range(6)]
    spans = sum(bool(label) for runs in sentences for label, _ in runs)
    schemes = [scheme for scheme in rng.sample(SCHEMES, len(SCHEMES)) if scheme != "io" or not seed]
    source = write("0.conll", conll([rows(runs, "iob2") for runs in sentences], "\t"))
    block_size(size)
    names = [source, *(f"{at}.{rng.choice(['conll', 'jsonl'])}" for at in range(1, len(schemes) + 2))]
    for (old, new), scheme in zip(pairwise(names), [*schemes, "iob2"], strict=True):
        done = spaneval(f"convert {old} {new} --to-scheme {scheme}")
        assert (done.status, done.err) == (0, "")
        written = Path(new).read_text(encoding="utf-8")
        expected = [rows(runs, scheme) for runs in sentences]
        if new.endswith("conll"):
            assert written == conll(expected, "\t")
        else:
            records = map(json.loads, written.splitlines())
            assert [list(zip(one["tokens"], one["tags"], strict=True)) for one in records] == expected
        result = score_files(source, new)
        assert (counts(result), codes(result)) == ((spans, 0, 0), set())


@pytest.mark.parametrize("scheme", SCHEMES)
def test_a_file_keeps_its_own_scheme(write, spaneval, scheme):
    rng = random.Random(0)
    text = conll([rows(sentence(rng, touching=scheme != "io"), scheme) for _ in range(8)], "\t")
    assert spaneval(f"convert {write('in', text)} -").out == text


@pytest.mark.parametrize("seed", range(6))
def test_spans_by_offset_score_in_full_against_their_source(write, spaneval, block_size, seed):
    rng = random.Random(seed)
    records = []
    for _ in range(8):
        text = "".join(rng.choices(["Ana", " ", " ", "  ", "\n", "中国", ",", "😀", "it's"], k=30)) + "."
        edges = sorted(rng.sample(range(len(text)), 8))
        spans = [{"start": a, "end": b, "label": rng.choice("XY")} for a, b in pairwise(edges) if text[a:b].strip()]
        records.append({"text": text, "spans": rng.sample(spans, len(spans) // 2)})
    write("in.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    block_size(rng.choice([50, 100_000]))
    for arguments in ("out.jsonl", "out.conll", "tags.jsonl --to-scheme iob1"):
        assert spaneval(f"convert in.jsonl {arguments}").status == 0
        result = score_files("in.jsonl", arguments.split()[0])
        assert (counts(result), codes(result)) == ((sum(len(one["spans"]) for one in records), 0, 0), set())
    for record in records:
        record["spans"].sort(key=lambda span: span["start"])
    assert list(map(json.loads, Path("out.jsonl").read_bytes().splitlines())) == records


@pytest.mark.parametrize(
    ("name", "output"),
    [
        ("wnut17/spinningbytes.conll", "out.conll --to-scheme bilou"),
        ("uner_pud/gold.iob2", "out.jsonl --to-scheme ioe1"),
        ("uner_pud/bert_first.jsonl", "out.conll"),
        ("ncbi/gold.pubtator", "out.conll"),
        ("ncbi/gold.pubtator", "out.jsonl"),
        ("brat", "out.jsonl"),
        ("ud_chinese/gold.txt", "out.conll"),
        ("thai/gold.txt", "out.jsonl"),
    ],
)
def test_real_corpora(data, write, spaneval, name, output):
    done = spaneval(f"convert {data / name} {output}")
    assert done.status == 0, done.err
    result = score_files(data / name, output.split()[0])
    assert (result.f1, "text-differs" in codes(result)) == (1, False)
