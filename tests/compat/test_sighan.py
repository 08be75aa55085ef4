import pytest

WORDS, GOLD, PRED = "我\n爱\n中\n", "我  爱  中  国\n你好\n", "我 爱 中国\n你好\n"
# Three of five words are found, among four; gold's unseen words are 国 and 你好.
SUMMARY = """\
=== TOTAL TRUE WORD COUNT:\t5
=== TOTAL TEST WORD COUNT:\t4
=== TOTAL TRUE WORDS RECALL:\t0.600
=== TOTAL TEST WORDS PRECISION:\t0.750
=== F MEASURE:\t0.667
=== OOV Rate:\t0.400
=== OOV Recall Rate:\t0.500
=== IV Recall Rate:\t0.667
"""


@pytest.fixture
def score(spaneval, write):
    def run(words=WORDS, gold=GOLD, pred=PRED, flags="", encoding="utf-8"):
        names = [write(name, text, encoding) for name, text in (("words", words), ("gold", gold), ("pred", pred))]
        return spaneval(f"sighan {' '.join(names)} {flags}")

    return run


def values(outcome):
    return [line.split("\t")[1] for line in outcome.out.splitlines()]


def test_summary(score):
    assert score() == (0, SUMMARY, "")


def test_the_bakeoffs_own_form(score):
    files = (text.replace("  ", "\u3000").replace("\n", "  \r\n") + "\r\n" for text in (WORDS, GOLD, PRED))
    assert score(*files, "--encoding gbk", "gbk") == (0, SUMMARY, "")


def test_recall_of_no_words_is_two_dashes(score):
    assert values(score(WORDS + "国\n你好\n"))[5:] == ["0.000", "--", "0.600"]
    assert values(score("他\n"))[5:] == ["1.000", "0.600", "--"]


def test_only_whitespace_separates_words(score):
    assert values(score(gold="1/2/3 O\n", pred="1/2/3O\n"))[:2] == ["2", "1"]


def test_a_word_is_right_only_in_its_place(score):
    assert values(score(gold="好 好好\n", pred="好好 好\n"))[2:5] == ["0.000"] * 3


def test_a_short_prediction_is_refused_unless_allowed(score):
    assert score(pred="我 爱 中国\n").status == 2
    allowed = score(pred="我 爱 中国\n", flags="--allow-missing")
    assert values(allowed)[:3] == ["5", "3", "0.400"]
    assert "nothing opposite" in allowed.err


def test_jieba_gets_what_the_script_gives(spaneval, data):
    folder = data / "ud_chinese"
    outcome = spaneval(f"sighan {folder}/vocab.txt {folder}/gold.txt {folder}/jieba.txt")
    assert values(outcome) == ["12012", "10904", "0.762", "0.839", "0.799", "0.267", "0.734", "0.772"]
