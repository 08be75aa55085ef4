"""Seeded, made-up corpora with the proportions of real ones."""

import random
from itertools import accumulate
from typing import NamedTuple

# OntoNotes' labels.
LABELS = [
    "PERSON",
    "NORP",
    "FAC",
    "ORG",
    "GPE",
    "LOC",
    "PRODUCT",
    "EVENT",
    "WORK_OF_ART",
    "LAW",
    "LANGUAGE",
    "DATE",
    "TIME",
    "PERCENT",
    "MONEY",
    "QUANTITY",
    "ORDINAL",
    "CARDINAL",
]
LATIN = "etaoinshrdlucmfwypvbgkqjxz"
HAN = "".join(map(chr, range(0x4E00, 0x4E00 + 3000)))
THAI = "".join(map(chr, range(0x0E01, 0x0E3A)))


class Tagged(NamedTuple):
    """Lists of sentences."""

    tokens: list
    gold: list
    pred: list


def _zipf(size):
    return list(accumulate(1 / rank for rank in range(1, size + 1)))


def words(size, seed=0, alphabet=LATIN, sentence=(5, 35)):
    """Sentences of `size` words in all, drawn from a Zipfian vocabulary."""
    rng = random.Random(seed)
    lengths = (1, 1, 2, 2, 2, 2, 3, 4) if alphabet == HAN else (1, 2, 2, 3, 3, 3, 4, 4, 5, 5, 6, 7, 8, 9, 12)
    letters = _zipf(len(alphabet))
    vocabulary = ["".join(rng.choices(alphabet, cum_weights=letters, k=rng.choice(lengths))) for _ in range(20_000)]
    drawn = rng.choices(vocabulary, cum_weights=_zipf(len(vocabulary)), k=size)
    sentences, start = [], 0
    while start < size:
        sentences.append(drawn[start : (start := start + rng.randint(*sentence))])
    return sentences


def tagged(size, seed=0, labels=LABELS, inside=1 / 6, **shape):
    """IOB2 tags with this share of tokens inside an entity. About one entity in five is predicted wrongly."""
    rng = random.Random(seed)
    opening = inside / (2 - inside)  # entities are two tokens long on average
    tags = [(f"B-{label}", f"I-{label}") for label in labels]
    corpus = Tagged(words(size, seed, **shape), [], [])
    for sentence in corpus.tokens:
        gold, pred = [], []
        while len(gold) < len(sentence):
            if rng.random() >= opening:
                gold.append("O")
                pred.append("O" if rng.random() < 0.995 else rng.choice(tags)[0])
                continue
            length, (begin, go_on), luck = rng.randint(1, 3), rng.choice(tags), rng.random()
            gold += [begin] + [go_on] * (length - 1)
            if luck < 0.07:
                begin, go_on = rng.choice(tags)
            kept = length if luck < 0.07 or luck > 0.2 else rng.randrange(length)
            pred += ([begin] + [go_on] * length)[:kept] + ["O"] * (length - kept)
        corpus.gold.append(gold[: len(sentence)])
        corpus.pred.append(pred[: len(sentence)])
    return corpus


def resegmented(sentences, seed=0):
    """The same text with about one word in ten joined to the last or split."""
    rng = random.Random(seed)
    result = []
    for sentence in sentences:
        cut = []
        for word in sentence:
            luck = rng.random()
            if luck < 0.05 and cut:
                cut[-1] += word
            else:
                cut += [word[:1], word[1:]] if luck > 0.93 and len(word) > 1 else [word]
        result.append(cut)
    return result


def columns(*sides, delimiter=" "):
    """The text of a column file, with a column for each list of sentences."""
    return "".join(
        "\n".join(map(delimiter.join, zip(*sentence, strict=True))) + "\n\n" for sentence in zip(*sides, strict=True)
    )


def save(path, text, times=1):
    with path.open("w", encoding="utf-8", newline="") as file:
        file.writelines([text] * times)
    return path
