"""What a column holds, going by its heading."""

import re
from enum import Enum, auto
from functools import lru_cache


class Role(Enum):
    TOKEN = auto()
    TAG = auto()  # of either side
    GOLD = auto()
    PRED = auto()
    TAG_NUMBER = auto()
    SCORE = auto()
    SENTENCE = auto()
    DOCUMENT = auto()
    ID = auto()
    INDEX = auto()  # a row number, which says less than an id: another file may count afresh


_HEADINGS = {
    Role.TOKEN: "token tokens word words form text char character surface tweet utterance",
    Role.TAG: "tag tags label labels ner nertag nertags nerlabel ne netag entity bio biotag iob iobtag iob2 "
    "class category sentiment intent pos upos xpos postag",
    Role.GOLD: "gold true truth ytrue ytest goldtag goldlabel truetag truelabel groundtruth reference references ref "
    "actual expected target",
    Role.PRED: "pred preds predict predicted prediction predictions ypred yhat predtag predlabel predictedtag "
    "predictedlabel system sys hyp hypothesis guess output",
    Role.TAG_NUMBER: "labelid labelids tagid tagids classid",
    Role.SCORE: "score scores confidence conf prob probs proba probability yscore yprob",
    Role.SENTENCE: "sentence sentenceid sentenceidx sentenceindex sentenceno sentencenr sentencenum sentencenumber "
    "sent sentid sentidx sentno sentnum sid",
    Role.DOCUMENT: "doc docid docidx docno document documentid",
    Role.ID: "id uid uuid guid idx key file filename",
    Role.INDEX: "index row unnamed0",
}
PROSE = ("text", "tweet", "utterance")  # beside a heading such as "word", these stand over whole sentences
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}
# In a heading of several words, such as pred_score or gold_ner, the first of these that it holds decides.
_TELLING_WORDS = {
    Role.SCORE: {"score", "scores", "confidence", "conf", "prob", "probs", "proba", "probability"},
    Role.PRED: {"pred", "preds", "predicted", "prediction", "predictions"},
    Role.GOLD: {"gold", "true", "truth", "actual"},
    Role.ID: {"id"},
}
_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W_a-z]+")
_LONGEST = 40


def words_of(heading: str) -> list[str]:
    return [word.lower() for word in _WORD.findall(heading[:_LONGEST])]


def is_usual(heading: str) -> bool:
    """Whether it is one of the usual headings, and so a sign of a header. Some are as likely to be classes."""
    name = "".join(words_of(heading))
    return name in _ROLES and name not in ("pos", "true")


@lru_cache(maxsize=256)
def role_of(heading: str) -> Role | None:
    words = words_of(heading)
    by_word = (role for role, telling in _TELLING_WORDS.items() if not telling.isdisjoint(words))
    return _ROLES.get("".join(words)) or next(by_word, None)
