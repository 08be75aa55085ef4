"""The stand-ins, each beside what it replaces."""

import re
from functools import partial

import numpy as np
from seqeval import metrics as seqeval
from seqeval.scheme import IOB2

from benchmarks import corpus
from benchmarks.harness import SPANEVAL, agree, command, faster, overall, race, within
from spaneval.compat.seqeval import metrics as ours
from spaneval.compat.transformers import compute_metrics

# Whole processes vary by about this much from run to run.
AS_FAST = 1.1


def measure(folder):
    tagged = corpus.tagged(200_000)
    yield from _seqeval(tagged.gold, tagged.pred)
    yield _trainer(tagged.gold[:3000], tagged.pred[:3000])
    yield _conlleval(folder, tagged)
    yield _sighan(folder)


def _seqeval(gold, pred):
    strict = {"mode": "strict", "scheme": IOB2}
    for work, name, options, targets in (
        ("200k tags", "classification_report", {}, (80, 150)),
        ("200k tags, strict", "classification_report", strict, ()),
        ("200k tags", "f1_score", {}, ()),
    ):
        mine, theirs = race(*(partial(getattr(module, name), gold, pred, **options) for module in (ours, seqeval)))
        agree(mine.value == theirs.value, True)
        yield faster(f"stand-in `{name}`, {work}", mine.seconds, "seqeval", theirs.seconds, *targets)


def _trainer(gold, pred):
    """A validation set as a Trainer gathers it: padded to 128 positions, with -100 at the start and the end."""
    tags = ["O", *(f"{prefix}-{label}" for label in corpus.LABELS for prefix in "BI")]
    ids = np.full((len(gold), 128), -100)
    logits = np.random.default_rng(0).random((*ids.shape, len(tags)), np.float32)
    for row, (wanted, given) in enumerate(zip(gold, pred, strict=True)):
        positions = np.arange(len(wanted)) + 1
        ids[row, positions] = list(map(tags.index, wanted))
        logits[row, positions, list(map(tags.index, given))] = 2

    def glue():
        """What Hugging Face's examples do, with the calls that evaluate's metric makes."""
        rows = list(zip(logits.argmax(axis=2), ids, strict=True))
        y_pred = [[tags[one] for one, label in zip(*row, strict=True) if label != -100] for row in rows]
        y_true = [[tags[label] for _, label in zip(*row, strict=True) if label != -100] for row in rows]
        report = seqeval.classification_report(y_true, y_pred, output_dict=True)
        return {"f1": report["micro avg"]["f1-score"], "accuracy": seqeval.accuracy_score(y_true, y_pred)}

    mine, theirs = race(partial(compute_metrics(tags), (logits, ids)), glue)
    for key, value in theirs.value.items():
        agree(mine.value[key], value)
    return faster("`compute_metrics`, logits of 3,000 sentences", mine.seconds, "argmax and seqeval", theirs.seconds)


def _conlleval(folder, tagged):
    path = corpus.save(folder / "both.txt", corpus.columns(*tagged), times=15)
    mine, score = race(command(SPANEVAL, "conlleval", path), command(SPANEVAL, "score", path, "--json"), rounds=5)
    agree(int(re.search(r"correct: (\d+)", mine.value)[1]), overall(score.value)["tp"])
    return within("`spaneval conlleval`, 3M tokens", mine.seconds, "`spaneval score`", score.seconds, AS_FAST, 1)


def _sighan(folder):
    sentences = corpus.words(100_000, alphabet=corpus.HAN)
    gold, pred = (
        corpus.save(folder / name, "".join(" ".join(words) + "\n" for words in side), times=10)
        for name, side in (("gold.txt", sentences), ("pred.txt", corpus.resegmented(sentences)))
    )
    seen = corpus.save(folder / "words.txt", "\n".join({word for words in sentences[::2] for word in words}))
    mine, score = race(
        command(SPANEVAL, "sighan", seen, gold, pred),
        command(SPANEVAL, "score", gold, pred, "--vocab", seen, "--json"),
        rounds=5,
    )
    agree(float(re.search(r"F MEASURE:\t(\S+)", mine.value)[1]), overall(score.value)["f1"], 0.0005)
    return within("`spaneval sighan`, 1M words", mine.seconds, "`spaneval score`", score.seconds, AS_FAST, 1)
