"""The seqeval metric of Hugging Face evaluate, with no download: `load("seqeval").compute(...)`."""

from typing import Any

from spaneval.compat.seqeval.counting import count
from spaneval.compat.seqeval.metrics import accuracy_score
from spaneval.compat.seqeval.ratios import ZeroDivision
from spaneval.compat.seqeval.report import report_rows
from spaneval.model.block import SIDES
from spaneval.model.errors import InputError, quoted
from spaneval.read.objects.sequences import as_sentences

_KEYS = {"precision": "precision", "recall": "recall", "f1": "f1-score", "number": "support"}


class Seqeval:
    """Sentences that are added are held until `compute`, which is when the mode and scheme are given."""

    def __init__(self) -> None:
        self._gold: list[list[str]] = []
        self._pred: list[list[str]] = []

    def add(self, *, prediction: Any, reference: Any) -> None:
        self.add_batch(predictions=[prediction], references=[reference])

    def add_batch(self, *, predictions: Any, references: Any) -> None:
        sides = zip((references, predictions), SIDES, strict=True)
        gold, pred = (as_sentences(value, side, "tag")[0] for value, side in sides)
        if len(gold) != len(pred):
            raise InputError(f"the references and predictions differ in number: {len(gold):,} and {len(pred):,}")
        self._gold += map(list, gold)
        self._pred += map(list, pred)

    def compute(
        self,
        *,
        predictions: Any = None,
        references: Any = None,
        suffix: bool = False,
        scheme: str | None = None,
        mode: str | None = None,
        sample_weight: Any = None,
        zero_division: ZeroDivision = "warn",
    ) -> dict[str, Any]:
        """The scores of what was added and what is given here. The next call starts afresh."""
        if predictions is not None or references is not None:
            self.add_batch(predictions=predictions, references=references)
        elif not self._gold:
            raise InputError("there is nothing to score: pass predictions and references, or call add_batch first")
        gold, pred, self._gold, self._pred = self._gold, self._pred, [], []
        labels, averages = report_rows(count(gold, pred, mode, scheme, suffix, sample_weight), zero_division)
        by_label = {label: {key: row[heading] for key, heading in _KEYS.items()} for label, row in labels.items()}
        overall = {f"overall_{key}": averages["micro avg"][_KEYS[key]] for key in ("precision", "recall", "f1")}
        return {**by_label, **overall, "overall_accuracy": accuracy_score(gold, pred)}


def load(
    path: str = "seqeval",
    config_name: str | None = None,
    module_type: str | None = None,
    process_id: int = 0,
    num_process: int = 1,
    cache_dir: Any = None,
    experiment_id: str | None = None,
    keep_in_memory: bool = False,
    download_config: Any = None,
    download_mode: Any = None,
    revision: Any = None,
    trust_remote_code: bool | None = None,
) -> Seqeval:
    """It has the parameters of `evaluate.load`. Most say where to download and cache, and nothing is, anywhere."""
    if num_process != 1 or process_id != 0:
        raise InputError("this stand-in sees one process only; gather the tags first, or add up spaneval's results")
    if module_type not in (None, "metric") or config_name not in (None, "default"):
        raise InputError("seqeval is a metric with one configuration; drop module_type and config_name")
    if path not in ("seqeval", "evaluate-metric/seqeval"):
        raise InputError(f"only the metric 'seqeval' is here; load {quoted(path)} with Hugging Face evaluate")
    return Seqeval()
