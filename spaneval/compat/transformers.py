"""Metrics for a Hugging Face Trainer. Neither Transformers nor PyTorch is imported."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Unpack

from spaneval.explain.result import Result
from spaneval.model.counts import Counts
from spaneval.model.errors import InputError, quoted
from spaneval.model.options import TagOptions
from spaneval.model.settings import Settings
from spaneval.read.objects.tag_lists import tag_sources
from spaneval.scoring.pipeline import run
from spaneval.scoring.tally import Tally


class TrainerMetrics:
    """What `compute_metrics` returns. `result` is the last finished evaluation, with its report and notes."""

    def __init__(self, id2label: Sequence[str] | Mapping[Any, str], settings: Settings) -> None:
        self.result: Result | None = None
        self._id2label, self._settings = id2label, settings
        self._so_far: Tally | None = None

    def __call__(self, evaluation: Any, compute_result: bool = True) -> dict[str, float]:
        """With `batch_eval_metrics`, a Trainer calls this for each batch, and sets `compute_result` for the last."""
        total, self._so_far = self._so_far, None  # so that a refused batch ends its evaluation too
        for gold, pred in _batches(evaluation):
            sources = tag_sources(gold, pred, self._id2label, scores=self._settings.threshold is not None)
            tally = run(*sources, self._settings, keep=False)
            total = tally if total is None else total + tally
        assert total is not None
        if not compute_result:
            self._so_far = total
            return {}
        self.result = Result(total)
        return _flat(self.result)

    def reset(self) -> None:
        """Forget the batches of an evaluation that was interrupted."""
        self._so_far = None


def compute_metrics(id2label: Sequence[str] | Mapping[Any, str], **options: Unpack[TagOptions]) -> TrainerMetrics:
    """The function to give a Trainer as its `compute_metrics`. The options are those of `score_tags`.

    It returns `precision`, `recall`, `f1` and `accuracy`, and for a label such as PER, `PER_precision`,
    `PER_recall`, `PER_f1` and `PER_number`. Positions where the label id is -100 are skipped.
    Predictions may be logits, ids, or a tuple that starts with either.
    """
    # The task is fixed, as one batch could not be trusted to tell it.
    return TrainerMetrics(id2label, Settings.of({"task": "spans", **options}))


def _batches(evaluation: Any) -> Iterator[tuple[Any, Any]]:
    """Label ids, and logits or predicted ids."""
    if hasattr(evaluation, "label_ids"):
        outputs, gold = evaluation.predictions, evaluation.label_ids
    elif isinstance(evaluation, tuple | list) and len(evaluation) > 1:
        outputs, gold = evaluation[:2]
    else:
        raise InputError(f"expected an EvalPrediction or (predictions, label_ids), not {quoted(evaluation)}")
    if not _holds_batches(gold):
        yield gold, _logits(outputs)
    elif isinstance(gold, list) and isinstance(outputs, list) and len(gold) == len(outputs):
        yield from zip(gold, map(_logits, outputs), strict=True)  # eval_do_concat_batches=False
    else:
        raise InputError("label_ids holds several arrays; pass (predictions, label_ids) with the tags' ids alone")


def _holds_batches(value: Any) -> bool:
    return isinstance(value, tuple | list) and bool(value) and getattr(value[0], "ndim", 0) > 1


def _logits(outputs: Any) -> Any:
    """A model that also returns hidden states or attentions puts its logits first."""
    return outputs[0] if isinstance(outputs, tuple) and _holds_batches(outputs) else outputs


def _flat(result: Result) -> dict[str, float]:
    beta, tags = result.tally.settings.beta, result.tally.tags

    def ratios(prefix: str, counts: Counts) -> dict[str, float]:
        found = {"precision": counts.precision, "recall": counts.recall, "f1": counts.f1}
        found |= {"fbeta": counts.fbeta(beta)} if beta else {}
        return {prefix + name: value for name, value in found.items()}

    # Not `result.accuracy`: an untrained model's tags may look like another scheme, but both sides share id2label.
    metrics = ratios("", result.overall) | {"accuracy": (tags or result.micro).recall}
    for label, counts in result.labels.items():
        metrics |= ratios(f"{label}_", counts) | {f"{label}_number": counts.gold}
    for mode, counts in (result.semeval or {}).items():
        metrics |= ratios(f"semeval_{mode}_", counts)
    return metrics
