"""A record's spans where they are not a plain list: by label, by column, or by group."""

from collections.abc import Mapping
from typing import Any

from spaneval.core.errors import listed, quoted
from spaneval.readers.records.batch import shown
from spaneval.readers.records.span_keys import is_span


def as_spans(value: Any, group: str | None = None) -> list[Any]:
    """Raises ValueError with the problem. `group` names one of spaCy's span groups."""
    if value is None or isinstance(value, list | tuple):
        return list(value or ())
    if not isinstance(value, Mapping):
        raise ValueError(f"expected a list of spans, not {shown(value)}")
    if group is not None or list(value) == ["entities"]:
        return as_spans(value.get(group or "entities"))
    try:
        if "start" in value and "end" in value:  # a list for each part, as Hugging Face datasets write them
            return [dict(zip(value, parts, strict=True)) for parts in zip(*value.values(), strict=True)]
        groups = [name for name, members in value.items() if _is_group(members)]
        if len(groups) < 2:
            return [span for label, members in value.items() for span in _labelled(label, members)]
    except (TypeError, ValueError, LookupError):
        raise ValueError(f"cannot read spans from {shown(value)}; give a list of [start, end, label]") from None
    raise ValueError(f"there are several groups of spans: {listed(map(quoted, groups))}. Name one with --column")


def _is_group(members: Any) -> bool:
    return isinstance(members, list) and bool(members) and is_span(members[0], strings=False)


def _labelled(label: str, members: Any) -> list[Any]:
    if isinstance(members, Mapping):  # CLUENER: the places of each string, with inclusive ends
        return [
            {"start": start, "end": last + 1, "label": label, "text": string}
            for string, places in members.items()
            for start, last in places
        ]
    if members is None or _is_group(members):
        return members or []
    if not isinstance(members, list):
        raise TypeError
    return [_with_label(member, label) for member in members]


def _with_label(member: Any, label: str) -> Any:
    if isinstance(member, Mapping):
        return {**member, "label": label}
    return (member, label) if isinstance(member, str) else (*member, label)
