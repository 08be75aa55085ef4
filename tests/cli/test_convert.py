import gzip
import io
import json
import sys
from pathlib import Path

import pytest

TAGGED = "Ana NNP B-PER\nsaw VBD O\n\nLake NNP B-LOC\nOrta NNP I-LOC\n\n"
AS_IOBES = "Ana NNP S-PER\nsaw VBD O\n\nLake NNP B-LOC\nOrta NNP E-LOC\n\n"
ILL = "Ana B-PER\nsaw O\nOslo I-LOC\n\nBob B-PER\n"


def jsonl(*records):
    return "".join(json.dumps(record) + "\n" for record in records)


def records(text):
    return list(map(json.loads, text.splitlines()))


@pytest.fixture
def converted(write, spaneval):
    def run(content, options="", name="in"):
        done = spaneval(f"convert {write(name, content)} - {options}")
        assert done.status == 0, done.err
        return done.out

    return run


@pytest.fixture
def refused(write, spaneval):
    def run(content, options=""):
        done = spaneval(f"convert {write('in', content)} - {options}")
        assert (done.status, done.out) == (2, "")
        return done.err

    return run


def test_between_schemes(converted):
    assert converted(TAGGED, "--to-scheme BIOES") == AS_IOBES


@pytest.mark.parametrize("size", [8, 100_000])
def test_all_but_the_tags_is_kept(converted, block_size, size):
    text = (
        "# made by B-PER\n-DOCSTART- -X- O O\n\n\n"
        "1   B-PER   {}   x\n2   saw     O       y\n# aside\n3 New York {} z\n\n\n"
        "1   Oslo    {}   x\n2   is      O       x\n3   far     O       x\n\n# the end\n# truly\n"
    )
    block_size(size)
    found = converted(text.format("B-PER", "B-LOC", "B-LOC"), "--to-scheme bilou --column 3 --token-column 2")
    assert found == text.format("U-PER", "U-LOC", "U-LOC")


def test_a_header_stays_and_other_tag_columns_must_be_chosen_between(converted, refused):
    assert converted("word\ttag\tscore\nAna\tB-X\t0.5\n", "--to-scheme io") == "word\ttag\tscore\nAna\tI-X\t0.5\n"
    assert "--column" in refused("Ana B-X B-Y\nsaw O O\n")
    assert converted("Ana B-X B-Y\nsaw O O\n", "--to-scheme iobes --column 3") == "Ana B-X S-Y\nsaw O O\n"


def test_output_is_utf8_with_plain_line_ends(converted):
    assert converted("Zoë B-X\r\n\r\n".encode("utf-16"), "--encoding utf-16") == "Zoë B-X\n\n"


def test_ill_formed_spans_are_mended_dropped_or_refused(write, spaneval, converted, refused):
    done = spaneval(f"convert {write('in', ILL)} -")
    assert done.out == ILL.replace("I-LOC", "B-LOC")
    assert "1 span broke IOB2: mended" in done.err
    assert "in:3" in done.err
    assert converted(ILL, "--scheme iob2 --repair discard") == ILL.replace("I-LOC", "O")
    assert "in:3" in refused(ILL, "--scheme iob2 --repair error")


def test_labels_mapped_to_one_stay_two_spans(converted):
    text = "a I-A\nb I-B\nc I-C\nd I-D\n"
    assert converted(text, "--map A=X --map B=X --map C=O") == "a I-X\nb B-X\nc O\nd I-D\n"
    assert converted(text, "--only A --only B --ignore D") == "a I-A\nb I-B\nc O\nd O\n"


def test_a_label_that_is_not_there_is_noted(write, spaneval):
    assert "unknown-label" in spaneval(f"convert {write('in', TAGGED)} - --map PRE=X").err


def test_other_spellings_of_tags(converted):
    assert converted("a PER-B\nb PER-I\n", "--suffix --to-scheme iobes") == "a PER-B\nb PER-E\n"
    assert converted("a PER\nb PER\nc O\n", "--scheme io --to-scheme iob2") == "a B-PER\nb I-PER\nc O\n"
    assert converted("a B\nb I\nc O\nd B\n", "--to-scheme iobes") == "a B\nb E\nc O\nd S\n"
    assert converted("a B-per\nb B-PER\n", "--to-scheme iobes") == "a S-per\nb S-PER\n"


def test_tags_with_no_tokens(converted):
    assert converted("B-X\nO\n\nB-Y\n", "--to jsonl") == '{"tags":["B-X","O"]}\n{"tags":["B-Y"]}\n'
    assert converted(jsonl({"tags": ["B-X", "O"]}, {"tags": ["B-Y"]}), "--to conll") == "B-X\nO\n\nB-Y\n\n"


def test_words_become_tagged_characters(converted):
    assert converted("我 爱 中国人\n你好\n") == "我\tS\n爱\tS\n中\tB\n国\tM\n人\tE\n\n你\tB\n好\tE\n\n"


def test_text_is_cut_at_words_and_at_spans(converted):
    text = jsonl({"text": "Ana's in Oslofjord.", "entities": [[0, 3, "PER"], [9, 13, "LOC"]]})
    assert converted(text, "--to conll") == "Ana\tB-PER\n'\tO\ns\tO\nin\tO\nOslo\tB-LOC\nfjord\tO\n.\tO\n\n"


def test_documents_are_marked_and_their_lines_are_sentences(write, spaneval):
    write("notes/a.txt", "Ana sang\nin Lake\nOrta\n")
    write("notes/a.ann", "T1\tLOC 12 21\tLake Orta\n")
    write("notes/b.txt", "Hi")
    write("notes/b.ann", "")
    first, second = "Ana\tO\nsang\tO\n\nin\tO\nLake\tB-LOC\nOrta\tI-LOC\n\n", "Hi\tO\n\n"
    assert spaneval("convert notes - --to conll").out == f"-DOCSTART-\tO\n\n{first}-DOCSTART-\tO\n\n{second}"
    assert [record["id"] for record in records(spaneval("convert notes -").out)] == ["a", "b"]


def test_records_keep_ids_scores_nesting_and_fragments(converted):
    spans = [
        {"start": 0, "end": 4, "label": "A", "score": 0.5},
        {"fragments": [[0, 4], [15, 19]], "label": "B"},
        {"start": 9, "end": 19, "label": "B"},
    ]
    given = [{"id": 7, "text": "", "spans": []}, {"id": "x", "text": "left and right lung\n", "spans": spans}]
    assert records(converted(jsonl(*given))) == given


@pytest.mark.parametrize(
    "given",
    [
        [{"id": 2, "spans": [{"start": 10**11, "end": 10**11 + 1, "label": "A"}]}, {"id": 1, "spans": []}],
        [{"tokens": ["a", "b"], "spans": [{"start": 0, "end": 2, "label": "A"}]}] * 2,
        [{"id": 5, "tokens": ["a\tb", " "], "tags": ["B-A", "O"]}, {"id": 3, "tokens": ["c"], "tags": ["O"]}],
    ],
)
def test_other_records_come_back_as_they_were(converted, given):
    assert records(converted(jsonl(*given))) == given


def test_ids_stay_with_their_records_past_those_left_out(converted):
    given = [{"id": at, "tokens": ["a"] * size, "tags": ["B-A"] * size} for at, size in enumerate([1, 0, 2, 3])]
    given = [record | {"answer": "reject" if record["id"] == 2 else "accept"} for record in given]
    assert [(one["id"], len(one["tags"])) for one in records(converted(jsonl(*given)))] == [(0, 1), (3, 3)]


@pytest.mark.parametrize(
    ("spans", "words"),
    [
        ([[0, 9, "A"], [5, 9, "B"]], "the span 'Orta' (B) overlaps 'Lake Orta' (A)"),
        ([[0, 4, "A"], [0, 4, "B"]], "only one tag"),
        ([{"fragments": [[0, 2], [5, 9]], "label": "A"}], "discontinuous"),
        ([[4, 5, "A"]], "blank"),
    ],
)
def test_spans_that_tags_cannot_hold(refused, spans, words):
    message = refused(jsonl({"text": "Hi", "spans": []}, {"text": "Lake Orta", "spans": spans}), "--to conll")
    assert message.startswith("spaneval: in:2: ")
    assert words in message


@pytest.mark.parametrize("size", [4, 100_000])
def test_io_cannot_hold_touching_spans(refused, block_size, size):
    block_size(size)
    assert "in:3: the span 'c' follows another" in refused("a O\nb B-X\nc B-X\n", "--to-scheme io")


@pytest.mark.parametrize("token", ["a\tb", "a\nb", "a\rb", "", "\u3000", "-DOCSTART-", "# a = b", "\ufeffa"])
def test_tokens_that_columns_cannot_carry(refused, token):
    text = jsonl({"tokens": ["a"], "tags": ["O"]}, {"tokens": ["b", token], "tags": ["B-X", "O"]})
    assert f"in:2: a column file cannot carry the token {token!r}" in refused(text, "--to conll")


def test_text_with_nul_cannot_be_tokens(refused):
    assert "in:1: this text has a NUL" in refused(jsonl({"text": "a \0 b", "spans": []}), "--to-scheme iob2")


def test_a_label_with_a_space_needs_tabs(converted, refused):
    assert "cannot stand in a tag" in refused("a B-X\n", "--map 'X=a b'")
    assert converted("a\tB-X\n", "--map 'X=a b'") == "a\tB-a b\n"


def test_a_scheme_that_changes_on_the_way_must_be_named(refused, block_size):
    block_size(1 << 16)
    assert "start as IOB2" in refused("a B-X\n\n" * 40_000 + "a S-X\n\n" * 50_000)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--to xml", "--to cannot be 'xml'"),
        ("--to-scheme auto", "--to-scheme cannot be 'auto'"),
        ("--to-scheme iob1,iob2", "--to-scheme cannot be"),
        ("--scheme iob1,iob2", "one file has one --scheme"),
        ("--task labels", "--task labels"),
        ("--task words", "would drop"),
        ("--offsets bytes", "does not apply"),
        ("--match overlap", "No such option"),
    ],
)
def test_options_that_mean_nothing_here(refused, options, words):
    assert words in refused(TAGGED, options)


def test_the_outputs_name_picks_the_format(write, spaneval):
    write("in", TAGGED)
    assert "Wrote  out.jsonl.gz: 2 spans, JSON Lines, IOB2 tags" in spaneval("convert in out.jsonl.gz").out
    assert records(gzip.decompress(Path("out.jsonl.gz").read_bytes()))[0]["tokens"] == ["Ana", "saw"]
    assert "not .csv" in spaneval("convert in out.csv").err


def test_standard_input(spaneval, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TAGGED.encode())))
    assert spaneval("convert - - --to-scheme iobes").out == AS_IOBES


def test_output_is_whole_or_absent_and_never_the_input(write, spaneval, block_size):
    block_size(1 << 16)
    text = "a B-X\n\n" * 50_000 + "a B-X\nb B-X\n"
    write("in", text)
    write("out", "as it was")
    for output in ("out", "new", "-", "./in"):
        done = spaneval(f"convert in {output} --to-scheme io")
        assert (done.status, done.out) == (2, "")
    assert "one of the inputs" in done.err
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"in": text, "out": "as it was"}
