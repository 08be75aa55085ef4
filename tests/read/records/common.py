"""Records for the tests of every record format."""

import json

from spaneval import score_files
from tests.support import counts, refusal

TEXT = "Ana Lima left New York"
TOKENS = TEXT.split()
GOLD = {"text": TEXT, "entities": [[0, 8, "PER"], [14, 22, "LOC"]]}
COLUMNS = "Ana B-PER\nLima I-PER\nleft O\nNew B-LOC\nYork I-LOC\n"


def json_lines(*records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


class Files:
    """Scores two sides, each given as a file's text, a record or a tuple of records."""

    def __init__(self, write):
        self._write = write

    def score(self, gold, pred, **options):
        return score_files(self._saved("g", gold), None if pred is None else self._saved("p", pred), **options)

    def counts(self, gold, pred, **options):
        return counts(self.score(gold, pred, **options))

    def refusal(self, gold, pred, **options):
        return refusal(self.score, gold, pred, **options)

    def _saved(self, name, side):
        if not isinstance(side, str):
            side = json_lines(*side) if isinstance(side, tuple) else json_lines(side)
        return self._write(name, side)


def notes(result):
    return {note.code: note.count for note in result.notes}
