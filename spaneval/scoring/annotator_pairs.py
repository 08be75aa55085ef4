"""Every pair of annotators, scored on the records that both annotated."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import TypeAlias

from spaneval.align.left_out import AS_THEY_ARE
from spaneval.model.block import GOLD
from spaneval.model.errors import InputError, quoted, told_apart
from spaneval.model.settings import Settings
from spaneval.read.annotators import by_annotator, export_records
from spaneval.read.objects.any_input import Input, object_candidates
from spaneval.read.plan import HeldGold
from spaneval.read.records import RecordSource
from spaneval.read.request import Candidate, Request
from spaneval.read.stream import InputFile
from spaneval.scoring.pipeline import Progress, run_files
from spaneval.scoring.tally import Tally

Annotation: TypeAlias = Callable[[Request], Iterator[Candidate]]  # lists the readings of one annotator's work

_OTHER_RECORDS = "If the annotators did different records, give the records ids, or add `--id text`"


def run_pairs(
    inputs: Sequence[Input], names: Sequence[str] | None, settings: Settings, progress: Progress | None
) -> tuple[list[str], dict[tuple[int, int], Tally]]:
    """The annotators' names, and a tally for each pair of them."""
    inputs, own_names = _annotators(inputs, settings)
    names = own_names if names is None else list(map(str, names))
    if len(set(names)) != len(inputs):
        raise InputError(
            f"each of the {len(inputs)} annotators needs a name of their own, and there are {quoted(names)}"
        )
    task = "labels" if settings.task == "auto" and any(one.kind == "labels" for one in inputs) else settings.task
    settings, pairs = replace(settings, task=task, between_annotators=True), list(combinations(range(len(inputs)), 2))
    found: dict[tuple[int, int], Tally] = {}
    with ExitStack() as closing:
        annotations = [_as_gold(_readings(one, settings, closing)) for one in inputs]
        for one, other in pairs:
            found[one, other] = _scored(annotations[one], annotations[other], (names[one], names[other]), settings)
            if progress:
                progress(len(found) / len(pairs))
    return names, found


def _annotators(inputs: Sequence[Input], settings: Settings) -> tuple[Sequence[Input], list[str]]:
    if len(inputs) == 1:
        kind, value = inputs[0]
        found = (
            by_annotator(export_records(value, settings), str(value))
            if kind == "path"
            else by_annotator(value, "export")
        )
        return [Input("records", records) for records in found.values()], list(found)
    names = [str(value) if kind == "path" else f"annotator {at}" for at, (kind, value) in enumerate(inputs, 1)]
    return inputs, told_apart(names)


def _readings(given: Input, settings: Settings, closing: ExitStack) -> Annotation:
    if given.kind != "path":
        return partial(object_candidates, given, spans_key=None)
    return HeldGold(given.value, InputFile(given.value, settings.encoding[GOLD], closing).held_if_piped(), closing)


def _scored(one: Annotation, other: Annotation, names: tuple[str, str], settings: Settings) -> Tally:
    try:
        (tally,) = run_files(one, [other], settings)
    except InputError as error:
        message = error.message.replace(AS_THEY_ARE, _OTHER_RECORDS)
        raise InputError(f"{message}\n  This came of comparing {' with '.join(names)}", error.place) from None
    if differences := tally.remarks.get("text-differs"):
        raise InputError(f"agreement needs the same text, and {' and '.join(names)} differ: {differences.examples[0]}")
    return tally


def _as_gold(annotation: Annotation) -> Annotation:
    """Neither side is a prediction, so each is read as gold is, and none is suspected of being a copy."""

    def trusted(source: RecordSource) -> RecordSource:
        if source.unread:
            source.unread.stop()
        return replace(source, unread=None)

    def of(candidate: Candidate) -> Candidate:
        return candidate._replace(has_rivals=False, open=lambda other: list(map(trusted, candidate.open(other))))

    return lambda request: map(of, annotation(replace(request, sides=(GOLD,))))
