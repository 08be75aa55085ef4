"""Sides that differ in tokens, sentence breaks or text."""

import itertools
import random
import unicodedata

import pytest

from spaneval import score_files, score_tags, score_words
from spaneval.align import characters
from tests.support import codes, conll, counts, refusal

SIZES = [1 << 18, 3000, 200]


@pytest.fixture
def score(write):
    def score_sentences(gold, pred, **options):
        return score_files(write("g", conll(gold, "\t")), write("p", conll(pred, "\t")), **options)

    return score_sentences


def rows(text):
    """`Ana/B-PER left | ok` as sentences of rows."""
    return [[(*word.split("/"), "O")[:2] for word in sentence.split()] for sentence in text.split("|")]


def word(rng, alphabet="abcdefghiklmnoprstuvé中国"):
    return "".join(rng.choices(alphabet, k=rng.randint(2, 8)))


def corpus(rng, sentences=150, **shape):
    """Gold and a prediction on the same tokens, and their counts by arithmetic."""
    gold, pred, tp, fp, fn = [], [], 0, 0, 0
    for _ in range(sentences):
        ours, theirs = [], []
        for _ in range(rng.randint(1, 3)):
            plain = [(word(rng, **shape), "O") for _ in range(rng.randint(3, 6))]
            entity = [(word(rng, **shape), tag) for tag in ("B-X", "I-X", "I-X")[: rng.randint(2, 3)]]
            right = rng.random() < 0.7
            ours += plain + entity
            theirs += plain + (entity if right else [*entity[:-1], (entity[-1][0], "O")])
            tp, fp, fn = tp + right, fp + (not right), fn + (not right)
        gold.append([*ours, (".", "O")])
        pred.append([*theirs, (".", "O")])
    return gold, pred, (tp, fp, fn)


def recut(rng, sentence):
    cut = []
    for token, tag in sentence:
        luck = rng.random()
        if luck < 0.25 and cut and (tag == "I-X" or tag == cut[-1][1] == "O"):
            cut[-1] = (cut[-1][0] + token, cut[-1][1])
        elif luck > 0.75 and len(token) > 1:
            at = rng.randrange(1, len(token))
            cut += [(token[:at], tag), (token[at:], tag.replace("B", "I"))]
        else:
            cut.append((token, tag))
    return cut


def rebreak(rng, sentences, rate):
    result = [[]]
    for row in itertools.chain(*sentences):
        if row[1] != "I-X" and result[-1] and rng.random() < rate:
            result.append([])
        result[-1].append(row)
    return result


def edited(rng, sentence, gold):
    """Drop, add and rewrite words that have no span of either side on or beside them."""
    result = []
    for at, row in enumerate(sentence):
        luck = rng.random() if at and all(tag == "O" for _, tag in gold[at - 1 : at + 2]) else 1
        if luck < 0.1:
            result += [row, (word(rng, "wxyz"), "O")]
        elif luck < 0.2:
            result.append((word(rng, "wxyz"), "O"))
        elif luck > 0.3:
            result.append(row)
    return result


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("seed", range(4))
def test_cutting_and_breaking_differently_changes_nothing(seed, size, score, block_size):
    block_size(size)
    rng = random.Random(seed)
    gold, pred, expected = corpus(rng, alphabet="ab")  # so repetitive that matching tokens would go astray
    result = score(
        rebreak(rng, gold, [0.1, 0][seed // 2]), rebreak(rng, [recut(rng, s) for s in pred], [0.1, 0][seed % 2])
    )
    assert (counts(result), codes(result)) == (expected, set())


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("seed", range(6))
def test_editing_away_from_the_spans_changes_nothing(seed, size, score, block_size):
    block_size(size)
    rng = random.Random(seed)
    gold, pred, (tp, fp, fn) = corpus(rng, 300)
    pred = [edited(rng, *pair) for pair in zip(pred, gold, strict=True)]
    if seed % 2:
        pred = [recut(rng, sentence) for sentence in pred]
    result = score(gold, pred)
    assert (counts(result), codes(result)) == ((tp, fp, fn), {"text-differs"})
    assert counts(score(pred, gold)) == (tp, fn, fp)


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("rate", [0.04, 0.6])
def test_tokens_rewritten_one_for_one_keep_their_places(rate, size, score, block_size):
    block_size(size)
    rng = random.Random(5)
    gold, pred, expected = corpus(rng, 300)
    pred = [  # with every other token kept, no sentence becomes unrelated
        [(word(rng, "wxyz") if at % 2 and rng.random() < rate else token, tag) for at, (token, tag) in enumerate(s)]
        for s in pred
    ]
    rewritten = sum(a[0] != b[0] for a, b in zip(itertools.chain(*gold), itertools.chain(*pred), strict=True))
    result = score(gold, pred)
    assert counts(result) == expected
    assert [(note.code, note.count) for note in result.notes] == [("text-differs", rewritten)]
    assert result.accuracy == score(gold, pred, align="position").accuracy


@pytest.mark.parametrize("size", SIZES)
def test_word_pieces_are_joined(size, score, block_size):
    block_size(size)
    rng = random.Random(6)
    gold, pred, expected = corpus(rng)

    def pieces(token, tag):
        later = [(f"##{token[at : at + 3]}", rng.choice(["O", "B-X"])) for at in range(3, len(token), 3)]
        return [("[UNK]", tag)] if rng.random() < 0.02 else [(token[:3], tag), *later]

    result = score(gold, [[piece for row in sentence for piece in pieces(*row)] for sentence in pred])
    assert counts(result) == expected
    assert result.accuracy == score(gold, pred).accuracy


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(
    "lost", [range(1), range(90, 91), range(40, 160), range(5, 200, 7), range(170, 200), range(150)]
)
def test_missing_sentences(lost, size, score, block_size, monkeypatch):
    block_size(size)
    monkeypatch.setattr(characters, "LOOKAHEAD", max(size // 4, 5000))
    gold = [[("The", "O"), *sentence] for sentence in corpus(random.Random(7), 200)[0]]
    pred = [sentence for number, sentence in enumerate(gold) if number not in lost]
    line = 1 + sum(len(sentence) + 1 for sentence in gold[: lost[0]])
    kept, whole = (sum(tag == "B-X" for _, tag in itertools.chain(*side)) for side in (pred, gold))
    for sides, name, expected in (
        ((gold, pred), "g", (kept, 0, whole - kept)),
        ((pred, gold), "p", (kept, whole - kept, 0)),
    ):
        message = refusal(score, *sides)
        assert f"{name}:{line}" in message or f"{name}:{line + 1}" in message
        assert "--allow-missing" in message
        result = score(*sides, allow_missing=True)
        assert counts(result) == expected
        assert [(note.code, note.count) for note in result.notes] == [("missing", len(lost))]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("breaks", [0.1, 0])
def test_unrelated_reordered_and_truncated_files_are_refused(breaks, size, score, block_size):
    block_size(size)
    rng = random.Random(8)
    gold, other = corpus(rng)[0], corpus(rng)[0]
    for pred in (other, gold[:50] + other[:20] + gold[70:], gold[75:] + gold[:75], gold[:100]):
        problem = refusal(score, rebreak(rng, gold, breaks), rebreak(rng, pred, breaks))
        assert "--allow-missing" in problem or (pred[0] == gold[75] and "another order" in problem)


def test_an_unrelated_stretch_earns_nothing(score):
    gold = corpus(random.Random(9), 60)[0]
    other = [[(token[::-1].upper() + "q", tag) for token, tag in sentence] for sentence in gold[20:40]]
    lost, whole = (sum(tag == "B-X" for _, tag in itertools.chain(*side)) for side in (other, gold))
    assert counts(score(gold, gold[:20] + other + gold[40:], allow_missing=True)) == (whole - lost, lost, lost)


@pytest.mark.parametrize(
    ("gold", "pred", "expected", "differs"),
    [
        ("the Oslo-bound bus to Bergen/B-L", "the Oslo/B-L - bound bus to Bergen/B-L", (1, 1, 0), False),
        ("New/B-L York/I-L isn't", "NewYork/B-L is n't", (1, 0, 0), False),
        ("New/B-L York/I-L isn't", "NewYork/B-L is not", (1, 0, 0), True),
        ("Ana/B-P really likes Turku/B-L", "Ana/B-P likes Turku/B-L", (2, 0, 0), True),
        ("in Lake/B-L Orta/I-L today", "in Lake/B-L today", (0, 1, 1), True),
        ("in Lake/B-L Orta/I-L today", "in Orta/B-L today", (0, 1, 1), True),
        ("in Lake/B-L today", "in Lake/B-L Orta/I-L today", (0, 1, 1), True),
        ("Bank/B-X of/I-X Oslo/I-X", "Bank/B-X Oslo/I-X", (1, 0, 0), True),
        ("on Tuesday Turku/B-L won", "on Turkuu/B-L won", (1, 0, 0), True),
        ("to Turku/B-L really fast", "to Turk/B-L fast", (1, 0, 0), True),
        ("see u/B-P you", "see you/B-P your", (1, 0, 0), True),
        ("and so he said Yo/B-P u know what I mean", "and so he said You/B-P u know what I mean", (1, 0, 0), True),
        ("Kühn/B-P can", "[CLS] kuhn/B-P can [SEP]", (1, 0, 0), True),
        ("to the Köln/B-L now", "to Koln/B-L now", (1, 0, 0), True),
        ("really Ana/B-P", "Ana/B-P left", (1, 0, 0), True),
        ("STRAßE/B-L ﬁn Zoe\u0308/B-P ３", "strasse/B-L fin Zoë/B-P 3", (2, 0, 0), False),
        ("ab😀/B-P x", "ab/B-P [UNK] x", (0, 1, 1), True),
        ("##tag/B-P Gr/B-P oep", "##tag/B-P Gr/B-P o ##ep", (2, 0, 0), False),
        ("##tag/B-P x", "#/B-P #/I-P tag/I-P x", (1, 0, 0), False),
        ("a Ana/B-P | Bo/B-P b", "a Ana/B-P Bo/B-P | b", (2, 0, 0), False),
    ],
)
def test_examples(gold, pred, expected, differs, score):
    result = score(rows(gold), rows(pred))
    assert counts(result) == expected
    assert ("text-differs" in codes(result)) == differs


def test_the_note_shows_the_differences_and_the_hits_they_touch(score):
    (note,) = score(rows("a Putin/B-P gt Bo/B-P"), rows("a Putting/B-P get Bo/B-P")).notes
    assert "1 differs in text" in note.message
    assert "g:2 has 'Putin', p:2 has 'Putting'" in note.message


def test_each_piece_can_be_scored(score):
    gold, pred = rows("Groep/B-P x"), rows("G/B-P ##roep/B-P x")
    assert (counts(score(gold, pred)), counts(score(gold, pred, pieces="each"))) == ((1, 0, 0), (0, 2, 1))


def test_skipped_tokens_go_with_what_stands_opposite(score):
    gold = rows("[CLS]/X New/B-L York/I-L [SEP]/X")
    for pred in ("[CLS]/B-L NewYork/B-L [SEP]/X", "NewYork/B-L"):
        assert counts(score(gold, rows(pred), skip="X")) == (1, 0, 0)


def test_a_blank_token_at_a_spans_edge_changes_nothing(score):
    gold = [[("北", "B-L"), ("\u3000", "I-L"), ("", "O"), ("海", "B-L")]]
    pred = [[("北", "B-L"), ("\u3000", "O"), ("", "B-L"), ("海", "I-L")]]
    assert counts(score(gold, pred)) == (2, 0, 0)
    assert counts(score(gold, pred, align="position")) == (0, 2, 2)


def test_lengths_count_golds_characters_as_written(score):
    gold, pred = rows("Straße/B-L gt/B-L x"), rows("STRASSE/B-L greater/B-L x/B-L")
    assert counts(score(gold, pred, match="coverage")) == (8, 1, 0)


def test_what_a_prediction_adds_does_not_lengthen_a_gold_span(score):
    gold = rows("in Lake/B-L Orta/I-L now")
    assert counts(score(gold, rows("in Lake/B-L zzzzzz Orta/B-L now"), match="coverage")) == (8, 0, 0)
    assert counts(score(gold, rows("in Lake zzzzzz/B-L Orta now"), match="coverage")) == (0, 0, 8)
    assert counts(score(gold, rows("in Lake Orta now zzz/B-L"), match="coverage")) == (0, 3, 8)


def test_a_skipped_token_is_in_no_spans_text(score):
    gold, pred = rows("Ana/B-P [SEP]/X Bo/I-P c"), rows("Ana [SEP] Bo c")
    errors = score(gold, pred, skip="X").errors()
    assert errors[0].gold[0].text == "Ana Bo"
    assert [(length.min, length.gold) for length in errors.lengths] == [(2, 1)]
    assert score(gold, gold, skip="X", vocab={"Ana Bo"}).iv.gold == 1


def test_skipped_tokens_have_no_length(score):
    gold, pred = rows("Ana/B-P ##xx/X Bo/I-P c"), rows("Ana/B-P ##xx Bo c")
    assert counts(score(gold, pred, skip="X", match="coverage")) == (3, 0, 2)
    tags = ["B-P", "X", "X", "I-P"], ["B-P", "O", "O", "O"]
    assert counts(score_tags(*tags, skip="X", match="overlap", min_overlap=0.5)) == (1, 0, 0)


@pytest.mark.parametrize("marks", [("[CLS]", "[SEP]"), ("", "!")])
@pytest.mark.parametrize("lost", [0, 7, 19])
def test_stray_tokens_do_not_hide_a_missing_sentence(marks, lost, score):
    gold = corpus(random.Random(lost), 20)[0]
    pred = [[(token, tag) for token, tag in [(marks[0], "O"), *s, (marks[1], "O")] if token] for s in gold]
    assert codes(score(gold, pred)) == {"text-differs"}
    assert "nothing opposite" in refusal(score, gold, pred[:lost] + pred[lost + 1 :])


def test_a_sentence_that_was_rewritten_whole_is_not_missing(score):
    gold = rows("look at this one/B-X | https:example.org/O | 😀 😀 😀 | and that one/B-X")
    assert counts(score(gold, rows("look at this one/B-X url | [UNK] | and that one/B-X"))) == (2, 0, 0)


def test_tags_alone_need_the_same_length_and_sentences(write):
    write("g", "a B-X\nb O\n\nc B-X\n")
    assert refusal(score_files, "g", write("p", "B-X\nO\n")).startswith("g:4: p ends after 2 tokens")
    assert refusal(score_files, "g", write("p", "B-X\n\nO\nB-X\n")).startswith("p:3: a sentence starts here")
    assert counts(score_files("g", write("p", "B-X\nO\nB-X\n"))) == (2, 0, 0)


def test_a_long_text_with_no_shared_boundary_is_still_the_same_text():
    words = [word(random.Random(number)) for number in range(600)]
    result = score_words([[*words, "end"]], [["".join([*words[:300], "?", *words[300:]]), "end"]])
    assert (counts(result), codes(result)) == ((1, 1, 600), {"text-differs"})


def test_a_word_is_right_only_with_its_characters():
    assert counts(score_words(list("0121013461"), list("02211134611"))) == (8, 3, 2)
    assert counts(score_words([["共", "３", "本", "书"]], [["共", "3", "本", "画"]])) == (3, 1, 1)


@pytest.mark.parametrize("form", ["NFC", "NFD", "NFKC", "NFKD"])
def test_normal_forms_are_the_same_text(form):
    words = ["한국어", "ﬃ", "…", "น้ำ", "a\u0307\u0323", "①", "ｶﾞ", "İ", "ǅ", "㈱"]
    result = score_words([words], [[unicodedata.normalize(form, word).casefold() for word in words]])
    assert (counts(result), codes(result)) == ((len(words), 0, 0), set())
