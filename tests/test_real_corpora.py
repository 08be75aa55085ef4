"""Published scores, and counts from independent scripts, on corpora that are not part of the project."""

import random

import pytest

from spaneval import score_files
from tests.support import codes, counts, refusal


@pytest.mark.parametrize(
    ("system", "published_f1", "expected", "notes"),
    [
        ("uh_ritual", 41.86, (355, 262, 724), set()),
        ("arcada", 39.98, (373, 414, 706), set()),
        ("spinningbytes", 40.78, (388, 436, 691), {"ill-formed"}),
        ("mic_cis", 37.06, (365, 526, 714), {"text-differs", "ill-formed"}),
    ],
)
def test_wnut_2017(data, system, published_f1, expected, notes):
    result = score_files(data / "wnut17/gold.conll", data / f"wnut17/{system}.conll")
    assert round(100 * result.f1, 2) == published_f1
    assert counts(result) == expected
    assert codes(result) == notes


def test_jieba(data):
    folder = data / "ud_chinese"
    result = score_files(folder / "gold.txt", folder / "jieba.txt", vocab=folder / "vocab.txt")
    assert counts(result) == (9151, 1753, 2861)
    assert (result.oov.gold, result.oov.tp, result.iv.tp) == (3213, 2357, 6794)
    assert (result.boundaries.gold, result.boundaries.pred, result.boundaries.tp) == (11512, 10404, 10124)


@pytest.mark.parametrize(("pieces", "expected"), [("first", (877, 640, 198)), ("each", (712, 1032, 363))])
def test_word_pieces(data, pieces, expected):
    result = score_files(data / "uner_pud/gold.iob2", data / "uner_pud/bert_wordpiece.conll", pieces=pieces)
    assert counts(result) == expected


@pytest.mark.parametrize("share", [0.1, 0.3, 0.7])
def test_missing_sentences_cost_only_their_own_spans(data, share, write):
    rng = random.Random(2)
    gold, pred = ((data / f"wnut17/{name}.conll").read_text("utf-8").split("\n\n") for name in ("gold", "uh_ritual"))
    kept = [pair for pair in zip(gold, pred, strict=False) if rng.random() > share]
    part = score_files(
        *(write(name, "\n\n".join(side)) for name, side in zip("gp", zip(*kept, strict=True), strict=True))
    )
    assert counts(score_files(data / "wnut17/gold.conll", "p", allow_missing=True)) == (
        part.tp,
        part.fp,
        1079 - part.tp,
    )


def test_the_wrong_file(data):
    assert "wnut17/gold.conll:1" in refusal(score_files, data / "wnut17/gold.conll", data / "ncbi/gold.conll")
