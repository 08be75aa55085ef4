"""Word segmentation: against a plain loop over sets of offsets, and CoNLL-U against udtools' scorer."""

import random
import sys
from functools import partial

from benchmarks import corpus
from benchmarks.harness import SPANEVAL, agree, amount, command, faster, overall, peak_memory, race, within
from spaneval import score_words

LOOP = "a loop over sets of offsets"
UDTOOLS = """
import sys
from udtools import udeval
print(udeval.evaluate(*map(udeval.load_conllu_file, sys.argv[1:]))["Words"].correct)
"""


def offsets(words):
    found, start = set(), 0
    for word in words:
        found.add((start, start := start + len(word)))
    return found


def plain_loop(gold, pred):
    right = gold_words = pred_words = 0
    for gold_sentence, pred_sentence in zip(gold, pred, strict=True):
        right += len(offsets(gold_sentence) & offsets(pred_sentence))
        gold_words += len(gold_sentence)
        pred_words += len(pred_sentence)
    return 2 * right / (gold_words + pred_words)


def plain_loop_on_text(gold, pred):
    return plain_loop(map(str.split, gold.splitlines()), map(str.split, pred.splitlines()))


def f1(gold, pred):
    return score_words(gold, pred).f1


def conllu(sentences, multiwords):
    """With trees, which udtools needs. This share of the vocabulary is multiword tokens of two words."""
    split = {word: random.Random(word).random() < multiwords for word in set().union(*sentences)}
    lines = []
    for count, sentence in enumerate(sentences):
        lines += f"# sent_id = {count}", f"# text = {' '.join(sentence)}"
        number = 1
        for token in sentence:
            if split[token]:
                lines.append(f"{number}-{number + 1}\t{token}" + "\t_" * 8)
            for word in (token[:2], "le") if split[token] else (token,):
                tag = ("NOUN", "VERB", "ADP")[len(word) % 3]
                lines.append(f"{number}\t{word}\t{word}\t{tag}\tNN\tNumber=Sing\t{int(number > 1)}\tdep\t_\t_")
                number += 1
        lines.append("")
    return "\n".join(lines) + "\n"


def measure_library():
    for language, alphabet in (("Chinese", corpus.HAN), ("Thai", corpus.THAI)):
        gold = corpus.words(1_000_000, alphabet=alphabet)
        lists = gold, corpus.resegmented(gold)
        texts = ["\n".join(map(" ".join, side)) for side in lists]
        for form, sides, loop, floor, aim in (
            ("text", texts, plain_loop_on_text, 6, 10),
            ("word lists", lists, plain_loop, 2, 3),
        ):
            ours, theirs = race(partial(f1, *sides), partial(loop, *sides))
            agree(ours.value, theirs.value)
            yield faster(f"`score_words`, {language} {form}, 1M words", ours.seconds, LOOP, theirs.seconds, floor, aim)


def measure_conllu(folder):
    gold = corpus.words(1_000_000)
    sides = {"gold": gold, "pred": corpus.resegmented(gold)}
    files = [corpus.save(folder / f"{name}.conllu", conllu(side, 0.05)) for name, side in sides.items()]
    score = SPANEVAL, "score", *files, "--json"
    ours, theirs = race(command(*score), command(sys.executable, "-c", UDTOOLS, *files), seconds=0, rounds=1)
    agree(overall(ours.value)["tp"], int(theirs.value))
    yield faster("`spaneval score`, CoNLL-U, 1M words", ours.seconds, "udtools' scorer", theirs.seconds, 5)
    yield amount("the same, peak memory", peak_memory(*score), "MiB", 150, 64)


def analysed(sentences):
    """As MeCab prints it with IPADIC: nine features, of which three are about as long as the word."""
    tags = "名詞,一般,*,*,*,*", "助詞,格助詞,一般,*,*,*", "動詞,自立,*,*,五段・ラ行,基本形"
    rows = (
        "".join(f"{word}\t{tags[len(word) % 3]},{word},{word},{word}\n" for word in sentence) for sentence in sentences
    )
    return "EOS\n".join([*rows, ""])


def measure_mecab(folder):
    gold = corpus.words(1_000_000)
    sides = {"gold": gold, "pred": corpus.resegmented(gold)}
    analyses = [corpus.save(folder / f"{name}.mecab", analysed(side)) for name, side in sides.items()]
    texts = [corpus.save(folder / f"{name}.txt", "\n".join(map(" ".join, side))) for name, side in sides.items()]
    ours, plain = race(*(command(SPANEVAL, "score", *files, "--json") for files in (analyses, texts)))
    agree(overall(ours.value)["f1"], overall(plain.value)["f1"])
    yield within("`spaneval score`, MeCab's output, 1M words", ours.seconds, "segmented text", plain.seconds, 3)


def measure(folder):
    yield from measure_library()
    yield from measure_mecab(folder)
    yield from measure_conllu(folder)
