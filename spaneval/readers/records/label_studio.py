"""Label Studio's JSON export: tasks with `data`, `annotations` and `predictions`, made into plain records."""

from typing import Any

from spaneval.core.arrays import Ints
from spaneval.core.block import PRED, Origin
from spaneval.core.errors import InputError, listed, quoted
from spaneval.core.settings import Settings
from spaneval.readers.records.record_keys import TEXT_KEYS, Record

ANNOTATIONS, PREDICTIONS = "annotations", "predictions"
_OLD_ANNOTATIONS = "completions"  # before Label Studio 1.0


def are_tasks(records: list[Record]) -> bool:
    return isinstance(records[0].get("data"), dict) and any(
        key in record for record in records for key in (ANNOTATIONS, PREDICTIONS, _OLD_ANNOTATIONS)
    )


class Tasks:
    """One side's reading of the tasks."""

    def __init__(self, first: list[Record], origin: Origin, side: int, settings: Settings) -> None:
        self._origin, self._allow_missing = origin, settings.allow_missing
        self._text_key = settings.token_column[side]
        named = settings.column[side]
        if named not in ("auto", ANNOTATIONS, PREDICTIONS):
            raise InputError(f"in Label Studio tasks, --column is {ANNOTATIONS} or {PREDICTIONS}", origin.name)
        # One choice for the whole file: task by task, annotations would pass for the predictions that are missing.
        predicted = side == PRED and any(task.get(PREDICTIONS) for task in first)
        self.key = named if named != "auto" else PREDICTIONS if predicted else ANNOTATIONS
        self._stands_in = side == PRED and named == "auto" and not predicted

    def records(self, tasks: list[Record], lines: Ints) -> tuple[list[Record], Ints]:
        records, kept = [], []
        for index, task in enumerate(tasks):
            try:
                record = self._record(task)
            except ValueError as error:
                raise InputError(str(error), self._origin.place(int(lines[index]))) from None
            except (TypeError, LookupError, AttributeError):
                problem = f"this task's {self.key} are not as Label Studio exports them, each with a list of results"
                raise InputError(problem, self._origin.place(int(lines[index]))) from None
            if record is not None:
                records.append(record)
                kept.append(index)
        return records, lines[kept]

    def _record(self, task: Record) -> Record | None:
        annotations = task.get(ANNOTATIONS) or task.get(_OLD_ANNOTATIONS) or []
        done = [own for own in annotations if not (own.get("was_cancelled") or own.get("skipped"))]
        cancelled = not done and bool(annotations or task.get("cancelled_annotations"))
        if self._stands_in and task.get(PREDICTIONS):
            raise ValueError(f"this task has predictions and the first tasks have none; choose with {_CHOOSE}")
        record: Record = {"id": task.get("id"), "text": self._text(task["data"]), self.key: [], "answer": "accept"}
        if self.key == ANNOTATIONS and cancelled:
            return record | {"answer": "reject"}
        versions = done if self.key == ANNOTATIONS else task.get(PREDICTIONS) or []
        if not versions and self.key == PREDICTIONS and (cancelled or self._allow_missing):
            return None
        if len(versions) != 1 or isinstance(versions[0], int):
            raise ValueError(_not_one(versions, self.key))
        return record | {self.key: [_span(result) for result in versions[0]["result"] if _marks_a_span(result)]}

    def _text(self, data: Record) -> str:
        strings = [key for key, value in data.items() if isinstance(value, str)]
        wanted = [*TEXT_KEYS, *strings * (len(strings) == 1)] if self._text_key == "auto" else [self._text_key]
        if (key := next(filter(strings.__contains__, wanted), None)) is None:
            raise ValueError(f"this task's data has {listed(map(quoted, data))}; name its text with --token-column")
        text: str = data[key]
        return text


_CHOOSE = f"--column {ANNOTATIONS},{PREDICTIONS} or --column {ANNOTATIONS}"


def _not_one(versions: list[Any], key: str) -> str:
    if not versions:
        way_out = "Export the annotated tasks only" if key == ANNOTATIONS else "To score it so, add --allow-missing"
        return f"this task has no {key}. {way_out}"
    if isinstance(versions[0], int):
        return f"this export lists its predictions by id only. To score its annotations, add --column {ANNOTATIONS}"
    makers = "annotator" if key == ANNOTATIONS else "model"
    return f"this task has {len(versions)} {key}, and only one can be scored; export those of one {makers}"


def _marks_a_span(result: Record) -> bool:
    """Choices, relations and comments are not spans. Regions that are not stretches of plain text cannot be read."""
    value = result.get("value", {})
    kind = result.get("type", "labels" if "labels" in value else "")
    if kind != "labels" and (kind.endswith("labels") or (kind == "taxonomy" and "start" in value)):
        raise ValueError(f"this task has results of the type {quoted(kind)}; only 'labels' on a text can be read")
    return bool(kind == "labels")


def _span(result: Record) -> Record:
    value: Record = result["value"]
    return value if result.get("score") is None else value | {"score": result["score"]}
