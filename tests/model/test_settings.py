from typing import Literal, get_args, get_origin, get_type_hints

import pytest

from spaneval import Options, __version__, score_sets, score_tags, score_words
from spaneval.model.settings import OPTIONS, Settings
from tests.support import refusal

TAGS = ["B-X", "O"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"match": "fuzzy"}, "choose from strict, partial"),
        ({"scheme": "a,b,c"}, "GOLD,PRED"),
        ({"min_overlap": 0.5}, "needs --match partial"),
        ({"min_overlap": 50, "match": "overlap"}, "from 0 to 1"),
        ({"beta": 0}, "above 0"),
        ({"beta": float("nan")}, "takes a number"),
        ({"only": "X", "ignore": "X"}, "both"),
        ({"label_map": ["X"]}, "FROM=TO"),
        ({"label_map": ["X=Y", "X=Z"]}, "two values"),
        ({"unlabeled": "no"}, "True or False"),
        ({"encoding": "gbk"}, "--encoding does not apply"),
        ({"positive": "X"}, "--positive does not apply to the spans task"),
        ({"k": 3}, "k does not apply"),
        ({"threshold": 0.5}, "no confidence score"),
        ({"vocab": {"a"}}, "needs the text"),
    ],
)
def test_an_option_is_heeded_or_refused(options, words):
    assert words in refusal(score_tags, TAGS, TAGS, **options)


def test_options_that_a_task_has_no_use_for():
    assert "--only does not apply" in refusal(score_words, "a b", "a b", only="X")
    assert "neither side has any" in refusal(score_words, "a b", "a b", scheme="iob2")
    assert "--match does not apply" in refusal(score_sets, {1}, {1}, match="partial")


def test_a_misspelled_option_is_a_type_error():
    with pytest.raises(TypeError, match="'ignored'"):
        score_tags(TAGS, TAGS, ignored="X")


def test_the_signature_holds_what_was_given():
    signature = score_tags(TAGS, TAGS, scheme="bio,auto", ignore=["B", "A"], label_map={"X": "Y"}).signature
    assert signature == f"task:spans|match:strict|scheme:iob2,auto|repair:keep|ignore:A,B|map:X=Y|version:{__version__}"


def test_the_signature_tells_vocabularies_apart_by_content():
    one, same, other = (score_words("a b", "a b", vocab).signature for vocab in (["a", "b"], {"b", "a"}, ["a", "c"]))
    assert one == same != other


def test_every_option_has_its_type():
    hints = get_type_hints(Options)
    assert hints.keys() == OPTIONS.keys() - {"k"}
    for name, hint in hints.items():
        if get_origin(literal := get_args(hint)[0]) is Literal:
            assert set(get_args(literal)) == set(OPTIONS[name].choices)


def test_a_flag_is_told_its_keyword():
    with pytest.raises(TypeError, match="did you mean 'label_map'"):
        Settings.of({"map": {"A": "B"}})
