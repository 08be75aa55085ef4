"""The keys of records that are not scored, summed up for the rule on perfect scores (see `read/unread.py`)."""

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from typing import Any

from spaneval.model.block import PRED
from spaneval.model.classes import class_name, label_key
from spaneval.model.errors import quoted
from spaneval.model.schemes import parse_tag
from spaneval.model.settings import Settings
from spaneval.read.containers.by_column import Record, column
from spaneval.read.containers.record_fields import Holds, RecordField, is_filled
from spaneval.read.containers.record_plan import RecordPlan
from spaneval.read.names import TEXT_ROLES, Role, meaning_of
from spaneval.read.notations.markup import closed_names
from spaneval.read.notations.span_keys import is_span
from spaneval.read.notations.tags import are_tags
from spaneval.read.unread import Digest

_NOT_ANNOTATION = (*TEXT_ROLES, Role.TOKENS, Role.SCORE, Role.ID)
_DEEPEST = 6  # levels of a value in which annotation is looked for


def unread_keys(keys: Set[Any], plan: RecordPlan, side: int) -> list[Any]:
    """Those that are not read, and whose names do not rule out annotation: on the predicted side, a prediction."""
    ruled_out = (*_NOT_ANNOTATION, Role.GOLD) if side == PRED else _NOT_ANNOTATION
    others = keys - {plan.scored, plan.text, plan.tokens, plan.scores}
    return [key for key in others if meaning_of(key).role not in ruled_out and not meaning_of(key).is_id]


def key_digests(
    dicts: Sequence[Record], keys: list[Any], plan: RecordPlan, side: int, names: list[str], settings: Settings
) -> Iterator[tuple[str, Digest]]:
    """`names` are the side's tags or labels."""
    scored, predicts, classes = column(dicts, plan.scored), side == PRED, settings.task == "labels"
    spelled = (name if plan.holds is not Holds.TAGS else (parse_tag(name) or ("", name))[1] for name in names)
    labels = {label_key(name, "labels", True) for name in spelled} - {""}
    for key in keys:
        role, firm, _ = meaning_of(key)
        values = column(dicts, key)
        if role is Role.OTHER:  # such as `meta`, in which a prediction may be put away
            values = [value for value in values if isinstance(value, Mapping) and any(map(_names_a_prediction, value))]
        filled = list(filter(is_filled, values))
        nulls = len(values) - len(filled) if role is Role.PRED else 0
        suspect = role is Role.PRED and (firm or not filled)
        if predicts and not suspect and (classes or role is not Role.CLASS):
            suspect = any(_could_be_annotation(value, labels, classes) for value in filled)
            suspect |= classes and RecordField(key, dicts, settings).may_rename(len(labels))
        checksum = sum(map(hash, map(repr, filled))) + nulls
        yield quoted(key), Digest(checksum % 2**64, suspect, predicts and repr(values) == repr(scored))


def _names_a_prediction(key: Any) -> bool:
    return meaning_of(key)[:2] == (Role.PRED, True)


def _could_be_annotation(value: Any, labels: Set[str], classes: bool, depth: int = 0) -> bool:
    """Whether a value has the structure of annotation, or speaks of one of the labels that are scored."""
    if depth > _DEEPEST:
        return False
    if isinstance(value, Mapping):
        parts = (*value, *value.values())
        return is_span(value) or any(_could_be_annotation(part, labels, classes, depth + 1) for part in parts)
    if isinstance(value, list | tuple):
        flat = bool(value) and isinstance(value[0], str | int)
        return flat or any(_could_be_annotation(item, labels, classes, depth + 1) for item in value[:1])
    if (name := class_name(value)) is None or not (classes or isinstance(value, str)):
        return False
    words = [name, *re.findall(r"\w+", name[:2000])] if " " in name or not name[0].isalnum() or classes else [name]
    if any(label_key(word, "labels", True) in labels for word in words if word is name or not word.isdecimal()):
        return True
    if classes:
        return bool(re.fullmatch(r"LABEL_\d+", name))
    return (
        bool(closed_names([name])) or name.startswith(("[", "{", "```")) or (len(name) > 1 and are_tags(name.split()))
    )
