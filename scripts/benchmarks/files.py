"""Column files and tables."""

import csv
import io
import re
import sys

from seqeval.metrics import f1_score

from benchmarks import corpus
from benchmarks.harness import SPANEVAL, agree, amount, command, faster, overall, peak_memory, race, within
from spaneval import score_files

PART = 250_000  # tokens are drawn once and repeated, as drawing millions takes longer than scoring them
PEER = "`python -m conlleval`"


def measure(folder):
    tagged = corpus.tagged(PART)
    text = corpus.columns(*tagged)
    both = corpus.save(folder / "both.conll", text, 20)
    yield from _against_conlleval(folder, tagged, both)
    yield _small(folder)
    yield _test_set(folder)
    yield amount("Peak memory, 5M tokens", peak_memory(SPANEVAL, "score", both), "MiB", 150, 64)
    yield _memory(folder, "50M tokens", text, 200)
    yield _memory(folder, "10M tokens with no sentence break", text.replace("\n\n", "\n"), 40)
    yield from _dialects(folder, tagged, both)
    yield from _shapes(folder)


def _score(*files):
    return command(SPANEVAL, "score", *files, "--json")


def _conlleval(file):
    return command(sys.executable, "-m", "conlleval", file)


def _check(printed, peer_printed):
    found = re.search(r"with (\d+) phrases; found: (\d+) phrases; correct: (\d+)", peer_printed)
    for key, count in zip(("gold", "pred", "tp"), found.groups(), strict=True):
        agree(overall(printed)[key], int(count))


def _against_conlleval(folder, tagged, both):
    gold = corpus.save(folder / "gold.conll", corpus.columns(tagged.tokens, tagged.gold), 20)
    pred = corpus.save(folder / "pred.conll", corpus.columns(tagged.tokens, tagged.pred), 20)
    (peer,) = race(_conlleval(both), seconds=0, rounds=2)
    one, two = race(_score(both), _score(gold, pred), rounds=5)
    for work, ours, targets in (("one file", one, (24, 40)), ("two files", two, (20, 30))):
        _check(ours.value, peer.value)
        yield faster(f"`spaneval score`, 5M tokens, {work}", ours.seconds, PEER, peer.seconds, *targets)


_EMPTY_APP = "import numpy, typer; app = typer.Typer(); app.command()(lambda: None); app([])"


def _small(folder):
    file = corpus.save(folder / "small.conll", corpus.columns(*corpus.tagged(50_000)))
    ours, imports = race(_score(file), command(sys.executable, "-c", _EMPTY_APP), rounds=15)
    _check(ours.value, _conlleval(file)())
    return within(
        "`spaneval score`, 50k tokens", ours.seconds, "an empty typer app that imports numpy", imports.seconds, 1.7, 1.3
    )


def _plainly_read(path):
    sentences = path.read_text(encoding="utf-8").strip().split("\n\n")
    return [[line.split()[-1] for line in sentence.split("\n")] for sentence in sentences]


def _test_set(folder):
    tokens, *sides = corpus.tagged(20_000, seed=7)
    files = [corpus.save(folder / f"test{at}.conll", corpus.columns(tokens, tags)) for at, tags in enumerate(sides)]
    ours, theirs = race(lambda: score_files(*files).f1, lambda: f1_score(*map(_plainly_read, files)))
    agree(ours.value, theirs.value)
    return faster("`score_files`, 20k tokens", ours.seconds, "a plain reader and seqeval", theirs.seconds, 6, 12)


def _memory(folder, work, text, times):
    file = corpus.save(folder / "large.conll", text, times)
    peak = peak_memory(SPANEVAL, "score", file)
    file.unlink()
    return amount(f"Peak memory, {work}", peak, "MiB", 150, 64)


def _ten_columns(tagged):
    lines = []
    for number, sentence in enumerate(zip(*tagged, strict=True)):
        lines += f"# sent_id = {number}", f"# text = {' '.join(sentence[0])}"
        for at, (token, gold, pred) in enumerate(zip(*sentence, strict=True), 1):
            lines.append(f"{at}\t{token}\t{token.upper()}\tNOUN\tNN\tNumber=Sing\t{at - 1}\tnmod\t{gold}\t{pred}")
        lines.append("")
    return "\r\n".join(lines) + "\r\n"


def _aligned(tagged):
    padded = ([[cell.ljust(14) for cell in sentence] for sentence in side] for side in tagged[:2])
    return corpus.columns(*padded, tagged.pred)


def _table(tagged, quoting):
    """One token in twenty is a comma, which has to be quoted."""
    text = io.StringIO()
    writer = csv.writer(text, quoting=quoting)
    writer.writerow(["sentence_id", "token", "gold", "pred"])
    for number, sentence in enumerate(zip(*tagged, strict=True)):
        rows = enumerate(zip(*sentence, strict=True))
        writer.writerows((number, "," if at % 20 == 3 else token, gold, pred) for at, (token, gold, pred) in rows)
    return text.getvalue()


def _dialects(folder, tagged, clean):
    """The same corpus, saved in other ways."""
    dialects = [
        ("CRLF, tabs, ten columns and comments", "wide.conll", _ten_columns(tagged), 1.5),
        ("Columns aligned with spaces", "aligned.conll", _aligned(tagged), None),
        ("CSV with sentence ids", "table.csv", _table(tagged, csv.QUOTE_MINIMAL), None),
        ("CSV with every cell quoted", "table.csv", _table(tagged, csv.QUOTE_ALL), None),
    ]
    size = clean.stat().st_size
    for work, name, text, ceiling in dialects:
        times = round(size / len(text))
        file = corpus.save(folder / name, text, times)
        ours, plain = race(_score(file), _score(clean))
        agree(overall(ours.value)["tp"] / times, overall(plain.value)["tp"] / 20)
        as_many_bytes = plain.seconds * file.stat().st_size / size
        yield within(work, ours.seconds, "a clean file, byte for byte", as_many_bytes, ceiling)


def _shapes(folder):
    """Corpora that nothing was tuned to."""
    shapes = {
        "Dense tags": {"inside": 0.9},
        "1,000 labels": {"labels": [f"TYPE_{number}" for number in range(1000)]},
        "One-token sentences": {"sentence": (1, 1)},
        "No sentence break": {"sentence": (PART, PART)},
        "Chinese": {"alphabet": corpus.HAN},
    }
    for work, shape in shapes.items():
        text = corpus.columns(*corpus.tagged(PART, **shape))
        file = corpus.save(folder / "shape.conll", text[:-1] if work == "No sentence break" else text, 8)
        (peer,), (ours,) = race(_conlleval(file), seconds=0, rounds=1), race(_score(file), seconds=0)
        _check(ours.value, peer.value)
        yield faster(f"{work}, 2M tokens", ours.seconds, PEER, peer.seconds)
