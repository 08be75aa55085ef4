"""The same corpus in other formats, each against a pair of column files."""

import csv
import io
import json
from functools import cached_property
from itertools import accumulate

import pyarrow
from pyarrow import parquet

from benchmarks import corpus
from benchmarks.harness import SPANEVAL, agree, amount, peak_memory, race, within
from benchmarks.records import json_lines, spans_of
from spaneval import score_files

TOKENS = 1_000_000


class Side:
    def __init__(self, tokens, tags):
        self.tokens, self.tags = tokens, tags
        self.sentences = list(zip(tokens, tags, strict=True))
        self.rows = [list(zip(*sentence, strict=True)) for sentence in self.sentences]

    @cached_property
    def records(self):
        return [(" ".join(tokens), spans_of(tokens, tags)) for tokens, tags in self.sentences]

    def column_file(self, row, cells=list):
        """`row` takes a token's number, the token and its cell."""
        numbered = (enumerate(zip(tokens, cells(tags), strict=True), 1) for tokens, tags in self.sentences)
        return "".join("".join(row(at, *own) + "\n" for at, own in rows) + "\n" for rows in numbered)


def by_token(tags):
    """Each span's first token, last token and label."""
    return [(start // 2, end // 2, label) for start, end, label in spans_of(["x"] * len(tags), tags)]


def brackets(tags):
    cells = ["*"] * len(tags)
    for first, last, label in by_token(tags):
        cells[first] = f"({label}*"
        cells[last] += ")"
    return cells


def table(rows):
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


def webanno(side):
    lines, begin = ["#FORMAT=WebAnno TSV 3.3", "#T_SP=webanno.custom.Entity|value", "", ""], 0
    for number, (tokens, tags) in enumerate(side.sentences, 1):
        cells = {at: f"{label}[{begin + a}]" for a, b, label in by_token(tags) for at in range(a, b + 1)}
        lines.append("#Text=" + " ".join(tokens))
        for at, token in enumerate(tokens):
            lines.append(f"{number}-{at + 1}\t{begin}-{begin + len(token)}\t{token}\t{cells.get(at, '_')}")
            begin += len(token) + 1
        lines.append("")
    return "\n".join(lines)


def in_tens(items):
    return [items[at : at + 10] for at in range(0, len(items), 10)]


def bioc(side):
    """Ten sentences to a document, as an abstract has."""
    documents = []
    for number, sentences in enumerate(in_tens(side.sentences)):
        tokens, tags = ([item for sentence in sentences for item in sentence[part]] for part in (0, 1))
        text = " ".join(tokens)
        annotations = "".join(
            f'<annotation><infon key="type">{label}</infon><location offset="{a}" length="{b - a}"/>'
            f"<text>{text[a:b]}</text></annotation>\n"
            for a, b, label in spans_of(tokens, tags)
        )
        passage = f"<passage><offset>0</offset><text>{text}</text>\n{annotations}</passage>"
        documents.append(f"<document><id>{number}</id>{passage}</document>\n")
    return f"<collection>\n{''.join(documents)}</collection>\n"


def dygie(side):
    def document(sentences):
        firsts = accumulate((len(tokens) for tokens, _ in sentences), initial=0)
        placed = zip(firsts, sentences, strict=False)
        ner = [[(first + a, first + b, label) for a, b, label in by_token(tags)] for first, (_, tags) in placed]
        return {"sentences": [tokens for tokens, _ in sentences], "ner": ner}

    return json_lines(map(document, in_tens(side.sentences)))


def presidio(side):
    parts = ("start_position", "end_position", "entity_type")
    return json_lines(
        {"full_text": text, "masked": "", "spans": [dict(zip(parts, span, strict=True)) for span in spans]}
        for text, spans in side.records
    )


TEXT_FORMATS = {
    "CSV, lists in cells": lambda side: table([("tokens", "tags"), *side.sentences]),
    "CSV, a span a row": lambda side: table(
        [("doc_id", "start", "end", "label"), *((at, *one) for at, (_, own) in enumerate(side.records) for one in own)]
    ),
    "JSON Lines, offsets as a pair": lambda side: json_lines(
        {"text": text, "entities": [{"span": [a, b], "type": label} for a, b, label in spans]}
        for text, spans in side.records
    ),
    "JSON Lines, DyGIE": dygie,
    "JSON Lines, presidio-research": presidio,
    "JSON Lines, Stanza": lambda side: json_lines([{"text": a, "ner": b} for a, b in rows] for rows in side.rows),
    "CoNLL-U, tags in MISC": lambda side: side.column_file(
        lambda at, token, tag: f"{at}\t{token}\t_\t_\t_\t_\t_\t_\t_\tname={tag}"
    ),
    "OntoNotes": lambda side: side.column_file(
        lambda at, token, cell: f"d 0 {at} {token} NN * - - - - {cell} -", brackets
    ),
    "stacked tags": lambda side: side.column_file(lambda at, token, tag: f"{token}\t{tag}|O"),
    "rows of uneven width": lambda side: side.column_file(lambda at, token, tag: token + "\tx" * (at % 3) + f"\t{tag}"),
    "WebAnno TSV": webanno,
    "BioC XML": bioc,
}
# These make a Python object for each token or element.
# These take a step of Python for each span. The aim is 4 times the time of column files, which use a second core.
CEILINGS = {
    "CSV, lists in cells": 7,
    "CSV, a span a row": 5,
    "JSON Lines, DyGIE": 5,
    "JSON Lines, Stanza": 11,
    "OntoNotes": 5,
    "WebAnno TSV": 10,
    "BioC XML": 12,
}


def save_parquet(path, side, times=1):
    names = sorted({tag for tags in side.tags for tag in tags})
    numbers = {name: number for number, name in enumerate(names)}
    feature = {"feature": {"names": names, "_type": "ClassLabel"}, "_type": "List"}
    metadata = {"huggingface": json.dumps({"info": {"features": {"ner_tags": feature}}})}
    columns = {"tokens": side.tokens, "ner_tags": [list(map(numbers.get, tags)) for tags in side.tags]}
    parquet.write_table(pyarrow.concat_tables([pyarrow.table(columns, metadata=metadata)] * times), path)
    return path


def measure(folder):
    data = corpus.tagged(TOKENS)
    sides = Side(data.tokens, data.gold), Side(data.tokens, data.pred)
    columns = [
        corpus.save(folder / f"{at}.conll", corpus.columns(one.tokens, one.tags)) for at, one in enumerate(sides)
    ]

    def against_columns(name, paths, *targets):
        ours, theirs = race(lambda: score_files(*paths).tp, lambda: score_files(*columns).tp)
        agree(ours.value, theirs.value)
        return within(f"{name}, 1M tokens", ours.seconds, "two column files", theirs.seconds, *targets)

    def saved_as_parquet(times):
        return [save_parquet(folder / f"{at}.parquet", side, times) for at, side in enumerate(sides)]

    yield against_columns("Parquet with numbered tags", saved_as_parquet(1), 1.5)
    for times in (1, 10):
        yield amount(
            f"Parquet, {times}M tokens: memory", peak_memory(SPANEVAL, "score", *saved_as_parquet(times)), "MiB", 250
        )
    for name, written in TEXT_FORMATS.items():
        suffix = ".csv" * name.startswith("CSV")
        texts = list(map(written, sides))
        paths = [corpus.save(folder / f"{at}{suffix}", text) for at, text in enumerate(texts)]
        yield against_columns(name, paths, *((CEILINGS[name], 4) if name in CEILINGS else (4,)))
        if name in ("CSV, lists in cells", "OntoNotes", "WebAnno TSV", "BioC XML"):
            paths = [corpus.save(folder / f"{at}{suffix}", tenfold(text)) for at, text in enumerate(texts)]
            yield amount(f"{name}, 10M tokens: memory", peak_memory(SPANEVAL, "score", *paths), "MiB", 150)


def tenfold(text):
    """A header that comes again is passed over, but XML has one root."""
    body = text.removeprefix("<collection>\n").removesuffix("</collection>\n")
    return (text + "\n") * 10 if body == text else f"<collection>\n{body * 10}</collection>\n"
