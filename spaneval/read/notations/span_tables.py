"""A record's spans where they are not a plain list: by label, by column, or in one of spaCy's groups."""

from collections.abc import Mapping
from typing import Any

from spaneval.model.errors import listed, quoted, shown
from spaneval.read.notations.span_keys import is_span


def groups_in(value: Any) -> list[Any]:
    """The names under which a dict has lists of whole spans, as against the places of one label."""
    return [name for name, members in value.items() if _is_group(members)] if isinstance(value, Mapping) else []


def several_groups(names: list[Any]) -> str:
    return f"there are several groups of spans: {listed(map(quoted, names))}. Name one with --column"


def as_spans(value: Any, group: Any, group_is_named: bool) -> list[Any]:
    """Raises ValueError with the problem. `group` is the one group that the file is read from, if it has groups."""
    if value is None or isinstance(value, list | tuple):
        return list(value or ())
    if not isinstance(value, Mapping):
        raise ValueError(f"expected a list of spans, not {shown(value)}")
    if others := [] if group_is_named else [name for name in groups_in(value) if name != group]:
        raise ValueError(several_groups([name for name in (group, *others) if name is not None]))
    if group is not None or list(value) == ["entities"]:
        return as_spans(value.get(group or "entities"), None, False)
    try:
        if "start" in value and "end" in value:  # a list for each part, as Hugging Face datasets write them
            return [dict(zip(value, parts, strict=True)) for parts in zip(*value.values(), strict=True)]
        return [span for label, members in value.items() for span in _labelled(label, members)]
    except (TypeError, ValueError, LookupError):
        raise ValueError(f"cannot read spans from {shown(value)}; give a list of [start, end, label]") from None


def _is_group(members: Any) -> bool:
    return isinstance(members, list) and bool(members) and is_span(members[0], strings=False)


def _labelled(label: str, members: Any) -> list[Any]:
    if isinstance(members, Mapping):  # CLUENER: the places of each string, with inclusive ends
        return [
            {"start": start, "length": last + 1 - start, "label": label, "text": string}
            for string, places in members.items()
            for start, last in places
        ]
    if not isinstance(members, list | None):
        raise TypeError
    return [_with_label(member, label) for member in members or ()]


def _with_label(member: Any, label: str) -> Any:
    if isinstance(member, Mapping):
        return {**member, "label": label}
    return (member, label) if isinstance(member, str) else (*member, label)
