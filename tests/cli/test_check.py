import json

import pytest

SOUND = "-DOCSTART- O\n\nAna B-PER\nsaw O\nBob B-PER\n\nLake B-LOC\nOrta I-LOC\n"


@pytest.fixture
def check(write, spaneval):
    def run(content, options=""):
        done = spaneval(f"check {write('in', content)} --json {options}")
        found = json.loads(done.out)
        assert done.status == (not found["sound"])
        return found

    return run


def test_a_sound_file(check, spaneval):
    found = check(SOUND)
    assert [found[key] for key in ("scheme", "documents", "sentences", "tokens", "total")] == ["iob2", 1, 2, 5, 3]
    assert (found["labels"], found["faults"], found["sound"]) == ({"LOC": 1, "PER": 2}, [], True)
    assert spaneval("check in").out.endswith("No faults.\n")


def test_a_fault_has_its_line_and_its_mending(check, spaneval):
    found = check(SOUND + "\nin O\nNew I-LOC\nYork I-LOC\n")
    assert found["faults"] == [
        {"file": "in", "line": 11, "text": "New York", "tags": "I-LOC I-LOC", "expected": "B-LOC I-LOC"}
    ]
    done = spaneval("check in")
    assert done.status == 1
    assert "in:11  New York  I-LOC I-LOC  B-LOC I-LOC" in done.out


def test_the_scheme_is_found_or_given(check):
    iob1 = "a I-X\nb B-X\nc O\nd I-X\n"
    assert (check(iob1)["scheme"], check(iob1)["sound"]) == ("iob1", True)
    assert [fault["line"] for fault in check(iob1, "--scheme iob2")["faults"]] == [1, 4]
    assert [fault["expected"] for fault in check(iob1, "--scheme ioe1")["faults"]] == ["I-X"]


@pytest.mark.parametrize("size", [16, 100_000])
def test_the_first_faults_are_listed_though_the_scheme_shows_late(check, spaneval, block_size, size):
    block_size(size)
    found = check("a B-X\n\nb I-X\n\n" * 5 + "c U-X\n\n" * 20, "--top 3")
    assert (found["scheme"], found["ill_formed"]) == ("bilou", 10)
    assert [(fault["line"], fault["expected"]) for fault in found["faults"]] == [(1, "U-X"), (3, "U-X"), (5, "U-X")]
    assert "and 7 more" in spaneval("check in --top 3").out


def test_a_long_fault_is_quoted_by_its_ends(check):
    (fault,) = check("the I-X\nold I-X\n" * 50 + "end I-X\n", "--scheme iobes")["faults"]
    assert (fault["text"], fault["expected"]) == ("the old the … end", "B-X I-X I-X … E-X")


def test_skipped_tags_are_passed_over(check):
    (fault,) = check("a I-X\n##b X\nc I-X\n", "--skip X --scheme iob2")["faults"]
    assert (fault["text"], fault["tags"]) == ("a c", "I-X I-X")


def test_two_spellings_of_a_label_are_a_fault(check):
    text = "a B-PER\nb B-per\n"
    assert [note["code"] for note in check(text)["notes"]] == ["label-case"]
    assert [check(text, options)["sound"] for options in ("", "--exact-labels", "--map per=PER")] == [False, True, True]


def test_a_file_with_both_sides(check):
    found = check("a B-X B-X\nb O O\nc B-X I-Y\n", "--scheme iob2")
    assert (found["labels"], found["prediction"]["labels"]) == ({"X": 2}, {"X": 1, "Y": 1})
    assert ([fault["line"] for fault in found["prediction"]["faults"]], found["faults"]) == ([3], [])


def test_other_formats(check):
    found = check('{"text": "Ana sang", "entities": [[0, 3, "PER"], [0, 3, "PER"], [0, 8, "EVENT"]]}\n')
    assert (found["labels"], found["scheme"], found["tokens"]) == ({"EVENT": 1, "PER": 1}, None, None)
    assert [note["code"] for note in found["notes"]] == ["duplicates"]
    assert check('{"tags": ["B-X"]}\n{"tags": ["O", "I-X"]}\n', "--scheme iob2")["faults"][0]["line"] == 2
    assert check("我 爱 中国\n你好\n")["total"] == 4
    assert check("the DT\ndog NN\nfood NN\n", "--task labels")["labels"] == {"DT": 1, "NN": 2}
    words = [("1-2", "del"), ("1", "de"), ("2", "el"), ("3", "mar")]
    found = check("".join(f"{number}\t{form}" + "\t_" * 8 + "\n" for number, form in words))
    assert (found["tokens"], found["total"]) == (2, 3)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (SOUND + "x ORG\n", "in:9: 'ORG' is not a tag"),
        ("the DT\ndog NN\n", "--task labels"),
        ('{"text": "fine", "label": 1}\n', "found no tags"),
    ],
)
def test_what_cannot_be_read_is_refused(write, spaneval, content, words):
    done = spaneval(f"check {write('in', content)}")
    assert done.status == 2
    assert words in done.err


def test_wnut(data, spaneval):
    assert spaneval(f"check {data}/wnut17/gold.conll").status == 0
    done = spaneval(f"check {data}/wnut17/spinningbytes.conll")
    assert (done.status, done.out.count("spinningbytes.conll:") - 1) == (1, 34)


def test_offsets_inside_a_word_are_noted(check):
    record = {
        "text": "Mpule left Mochudi for 北京市",
        "entities": [[1, 5, "P"], [11, 17, "L"], [6, 10, "V"], [23, 25, "L"]],
    }
    (note,) = check(json.dumps(record))["notes"]
    assert (note["code"], note["count"]) == ("cut-words", 2)
    assert "in:1 has 'pule'" in note["message"]
