"""Real files, damaged as pipelines damage them. The right counts follow from the damage, by arithmetic."""

import random

import pytest
from seqeval.metrics.sequence_labeling import get_entities

from spaneval import InputError, score_files
from tests.read.test_every_format import expected
from tests.support import conll, counts

SENTENCES = 40  # in each trial
CORPORA = {"wnut17/gold.conll": (0, 1), "ncbi/gold.conll": (0, -1), "uner_pud/gold.iob2": (1, 2)}


def read(path, token, tag):
    blocks = (block.splitlines() for block in path.read_text("utf-8").replace("\t\n", "\n").split("\n\n"))
    rows = ([line.split("\t") for line in lines if "\t" in line and not line.startswith("# ")] for lines in blocks)
    return [[(row[token], row[tag]) for row in own] for own in rows if own]


def spans(sentence):
    return len(get_entities([tag for _, tag in sentence]))


def replaced(rng, gold, corpus):
    """A stranger in place of one sentence: all its spans are spurious."""
    at, stranger = rng.randrange(len(gold)), rng.choice([one for one in corpus if one not in gold])
    return [*gold[:at], stranger, *gold[at + 1 :]], (spans(stranger), spans(gold[at]))


def swapped(rng, gold, corpus):
    pred, (one, other) = list(gold), rng.sample(range(len(gold)), 2)
    pred[one], pred[other] = pred[other], pred[one]
    return pred, (0, 0)


def shuffled(rng, gold, corpus):
    return rng.sample(gold, len(gold)), (0, 0)


def of_tokens(change):
    """`change` takes a sentence and a place that is outside any span, as is the next. Three sentences get it."""

    def damage(rng, gold, corpus):
        pred = list(gold)
        for at in rng.sample(range(len(gold)), 3):
            rows = gold[at]
            if places := [place for place in range(len(rows) - 2) if rows[place][1] == rows[place + 1][1] == "O"]:
                pred[at] = change(rows, rng.choice(places))
        return pred, (0, sum(map(spans, gold)) - sum(map(spans, pred)))

    return damage


def split(rows, at):
    return [*rows[:at], *((part, "O") for part in (rows[at][0][:2], rows[at][0][2:]) if part), *rows[at + 1 :]]


def merged(rows, at):
    return [*rows[:at], (rows[at][0] + rows[at + 1][0], "O"), *rows[at + 2 :]]


def dropped(rows, at):
    return rows[:at] + rows[at + 1 :]


def masked(rows, at):
    return [("[UNK]" if abs(place - at) < 2 else token, tag) for place, (token, tag) in enumerate(rows)]


def cut_short(rows, at):
    return rows[: at + 1]


def outcomes(write, path, columns, damage, trials):
    """For each trial, whether its counts were right; None if it was refused."""
    rng, corpus = random.Random(path.parent.name), read(path, *columns)
    for _ in range(trials):
        start = rng.randrange(len(corpus) - SENTENCES)
        gold = corpus[start : start + SENTENCES]
        pred, (spurious, missed) = damage(rng, gold, corpus)
        try:
            found = counts(score_files(write("g", conll(gold, "\t")), write("p", conll(pred, "\t"))))
            yield found == (sum(map(spans, gold)) - missed, spurious, missed)
        except InputError:
            yield None


@pytest.mark.parametrize("damage", [replaced, swapped, shuffled])
def test_other_sentences_are_refused_or_right(data, write, damage):
    found = [one for name, columns in CORPORA.items() for one in outcomes(write, data / name, columns, damage, 35)]
    assert found.count(False) <= 0.03 * len(found)


@pytest.mark.parametrize("name", CORPORA)
@pytest.mark.parametrize("most", [5, 10, 20])
def test_every_sentence_cut_at_a_maximum_length(data, write, name, most):
    gold = read(data / name, *CORPORA[name])
    pred = [sentence[:most] for sentence in gold]
    assert counts(score_files(write("g", conll(gold, "\t")), write("p", conll(pred, "\t")))) == expected(gold, pred)


@pytest.mark.parametrize("change", [split, merged, dropped, masked, cut_short])
def test_changed_tokens_are_right(data, write, change):
    damage = of_tokens(change)
    found = [one for name, columns in CORPORA.items() for one in outcomes(write, data / name, columns, damage, 35)]
    assert found.count(True) >= 0.99 * len(found)
