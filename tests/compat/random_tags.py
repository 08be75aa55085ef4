"""Random tags, many of them ill formed."""

LETTERS = {"IOB1": "BI", "IOB2": "BI", "IOE1": "IE", "IOE2": "IE", "IOBES": "BIES", "BILOU": "BILU"}
LABELS = ["PER", "per", "LOC", "creative-work", "span", "地名", "A_LABEL_WIDER_THAN_THE_AVERAGES", ""]


def random_sides(rng, letters, suffix=False, labels=LABELS):
    """Gold and a prediction. Sentences may be empty, and either side may have no spans."""
    parts = [(letter, label) for label in rng.sample(labels, rng.randint(1, 3)) for letter in letters]
    tags = ["-".join(filter(None, part[::-1] if suffix else part)) for part in parts]
    tags += ["O"] * rng.choice([1, len(tags), 10 * len(tags)])
    gold = [rng.choices(tags, k=rng.randrange(12)) for _ in range(rng.randint(1, 6))]
    return gold, [[tag if rng.random() < 0.8 else rng.choice(tags) for tag in sentence] for sentence in gold]
