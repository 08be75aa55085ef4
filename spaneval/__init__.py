"""Precision, recall and F1 for named entities and word segmentation."""

from spaneval.api import score_files, score_tags, score_words
from spaneval.core.counts import Average, Counts
from spaneval.core.errors import InputError
from spaneval.core.notes import Note
from spaneval.core.version import __version__
from spaneval.result import Result

__all__ = [
    "Average",
    "Counts",
    "InputError",
    "Note",
    "Result",
    "__version__",
    "score_files",
    "score_tags",
    "score_words",
]
