"""Precision, recall and F1 for named entities and word segmentation."""

from importlib import import_module
from typing import TYPE_CHECKING

from spaneval.core.errors import InputError
from spaneval.core.version import __version__

if TYPE_CHECKING:
    from spaneval.api import compare, score_files, score_labels, score_sets, score_spans, score_tags, score_words
    from spaneval.core.counts import Average, Counts
    from spaneval.core.notes import Note
    from spaneval.result.comparison import Comparison
    from spaneval.result.curve import Curve
    from spaneval.result.errors import Errors
    from spaneval.result.scores import Result
else:
    # Names load on first use, so that a command pays only for what it runs.
    _MODULES = {
        "Average": "core.counts",
        "Comparison": "result.comparison",
        "Counts": "core.counts",
        "Curve": "result.curve",
        "Errors": "result.errors",
        "Note": "core.notes",
        "Result": "result.scores",
    }

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'spaneval' has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"spaneval.{_MODULES.get(name, 'api')}"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    "Average",
    "Comparison",
    "Counts",
    "Curve",
    "Errors",
    "InputError",
    "Note",
    "Result",
    "__version__",
    "compare",
    "score_files",
    "score_labels",
    "score_sets",
    "score_spans",
    "score_tags",
    "score_words",
]
