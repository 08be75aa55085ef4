"""Which keys of a record are read: the one that is scored, and those with its text, tokens and scores."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any, NamedTuple

from spaneval.model.errors import Fault, quoted
from spaneval.model.schemes import OUTSIDE
from spaneval.model.text import squeezed
from spaneval.read.containers.by_column import Record
from spaneval.read.containers.record_fields import (
    LISTS,
    Holds,
    RecordField,
    chosen_holds,
    fields_of,
    is_filled,
    lists_strings,
    surely_holds,
    text_fields,
    token_fields,
)
from spaneval.read.conventions import (
    Offer,
    class_fields,
    key_fields,
    named_field,
    score_field,
    scored_fields,
)
from spaneval.read.fields import Field
from spaneval.read.names import (
    ANNOTATION_ROLES,
    SIDE_ROLES,
    Role,
)
from spaneval.read.notations.markup import closed_names
from spaneval.read.notations.span_keys import Given, keys_of
from spaneval.read.notations.span_tables import groups_in, several_groups
from spaneval.read.paths import at_path
from spaneval.read.records import Key
from spaneval.read.request import Request


class RecordPlan(NamedTuple):
    """How one side's records are read. The fields are given by their keys."""

    scored: Any
    holds: Holds
    group: Any  # the one of spaCy's span groups that is read
    text: Any
    tokens: Any
    scores: Any
    by_token: bool | None  # whether offsets count tokens; None while no span has shown it


def plan_records(records: list[Record], request: Request) -> list[RecordPlan]:
    """A plan for each side that the records hold."""
    fields = fields_of(records, request.settings)
    by_key = {field.key: field for field in fields}
    groups = {side: _named_group(by_key.get("spans"), fields, side, request) for side in request.sides}
    if any(groups.values()):
        chosen = [by_key["spans"] if groups[side] else _scored(fields, request.for_side(side))[0] for side in groups]
    else:
        chosen = _scored(fields, request)
    return [
        _plan(field, groups[side], fields, records, request.for_side(side))
        for side, field in zip(groups, chosen, strict=True)
    ]


def record_keys(fields: Sequence[RecordField], plan: RecordPlan, request: Request) -> dict[Key, Field]:
    free = [
        field for field in fields if (field.is_scalar or field.is_id) and field.key not in (plan.scored, plan.scores)
    ]
    return key_fields(free, fields, request)


def _named_group(spans: RecordField | None, fields: list[RecordField], side: int, request: Request) -> str | None:
    """--column may name one of spaCy's span groups."""
    name = request.settings.column[side]
    if spans is None or any(field.name == name for field in fields):
        return None
    return name if any(isinstance(groups, Mapping) and name in groups for groups in spans.values) else None


def _scored(fields: list[RecordField], request: Request) -> list[RecordField]:
    task = request.settings.task
    if task == "labels":
        lists = [field for field in fields if field.role in ANNOTATION_ROLES and isinstance(field.first, LISTS)]
        scalars = [field for field in fields if field.is_scalar]
        fitting = [*class_fields(scalars, len(request.sides)), *(field for field in lists if field.filled)]
    else:
        roles = None, Role.ANNOTATION, *SIDE_ROLES
        fitting = [field for field in fields if field.role in roles and surely_holds(field)]
        unnamed_answers = [field for field in fields if field.role is None and isinstance(field.first, str)]
        if len(request.sides) == 1 and any(field.role is Role.ANNOTATION for field in fitting):  # as parsed from them
            fitting = [field for field in fitting if field not in unnamed_answers]
    if task == "words":
        fitting = _word_fields(fields, fitting) or fitting
    possible = [field for field in fields if field not in fitting and _is_possible(field, task)]
    if task != "labels" and len(request.sides) == 1 and any(field.role is not Role.GOLD for field in fitting):
        possible = [field for field in possible if isinstance(field.first, (*LISTS, Mapping))]  # not nulls, nor prose
    if not fitting and not possible:
        fitting = [field for field in fields if field.role is Role.TEXT and surely_holds(field) is Holds.ANSWERS]
    chosen = scored_fields(Offer(fields, fitting, possible), request)
    return [next(field for field in fields if field is one) for one in chosen]


def _is_possible(field: RecordField, task: str) -> bool:
    """Whether its name is that of annotation, and its content, though empty or faulty, does not rule that out."""
    if field.role is Role.PRED and field.firm:
        return task == "labels" or not field.is_scalar or isinstance(field.first, str)
    if field.role in SIDE_ROLES and isinstance(field.first, str):
        return task != "labels" and (field.firm or bool(closed_names(field.uses)))
    named = field.role is Role.ANNOTATION or (field.role is Role.GOLD and (field.firm or bool(field.filled)))
    return named and not field.is_scalar and task != "labels"


def _word_fields(fields: list[RecordField], annotated: Sequence[Field]) -> list[Field]:
    """Tags that cut the text into words; else lists of words. Entities are not words."""
    tags = [field for field in fields if field in annotated and surely_holds(field) is Holds.TAGS]
    cutting = [field for field in tags if OUTSIDE not in field.uses]
    named = [field for field in fields if field.role in SIDE_ROLES and field not in annotated]
    own = [field for field in named if lists_strings(field) or (field.firm and isinstance(field.first, str))]
    return [*cutting, *own] if cutting else [*own, *token_fields(fields)[:1]]


def _plan(
    scored: RecordField, group: str | None, fields: list[RecordField], records: list[Record], request: Request
) -> RecordPlan:
    holds = Holds.SPANS if group else chosen_holds(scored, request.settings.task)
    if holds is Holds.SPANS and group is None:
        groups = list(dict.fromkeys(name for value in scored.filled for name in groups_in(value)))
        if len(groups) > 1:
            raise request.refusal(several_groups(groups))
        group = next(iter(groups), None)
    texts, tokens = text_fields(fields), token_fields(fields)
    if holds is Holds.CLASS:  # an item's text only shows that the sides are in step, and `input` may be a prompt
        texts = [field for field in texts if field.firm and None not in field.values]
    if named := named_field("token_column", request.sides[0], fields, request):
        chosen = [field for field in fields if field is named]
        texts, tokens = ([], chosen) if isinstance(chosen[0].first, LISTS) else (chosen, [])
    text, token = (next((field for field in found if field is not scored), None) for found in (texts, tokens))
    scores = [field for field in fields if isinstance(field.first, int | float if holds is Holds.CLASS else list)]
    score = score_field(scores, scored, request) if holds in (Holds.TAGS, Holds.CLASS) else None
    text_key, token_key, score_key = (field.key if field else None for field in (text, token, score))
    plan = RecordPlan(scored.key, holds, group, text_key, token_key, score_key, by_token=False)
    if holds is not Holds.SPANS:
        return plan
    try:
        return plan._replace(by_token=counts_tokens(records, plan, request.settings.span_key))
    except Fault as fault:
        raise request.refusal(fault.problem) from None


def counts_tokens(records: Sequence[Record], plan: RecordPlan, given: Given) -> bool | None:
    """Whether the offsets count tokens, and not characters. None if these records fit both alike."""
    listing = [record for record in records if record.get(plan.scored) and isinstance(record[plan.scored], LISTS)]
    if not listing:
        tables = any(is_filled(record.get(plan.scored)) for record in records)
        return False if tables or plan.tokens is None else None if plan.text is not None else True
    try:
        keys = keys_of(listing[0][plan.scored][:1], given=given)
    except Fault:
        return False  # reading it will say what is wrong, and where
    if keys.counts_tokens():
        return True
    if plan.tokens is None or (keys.start is None and keys.fragments is None):
        return False
    if plan.text is None:
        return True
    says_characters = "char" in str(keys.start) or not (isinstance(keys.start, tuple) or keys.start in ("start", 0, 1))
    if says_characters or keys.end is None or keys.label == "entity_group":
        return False
    try:
        spans = [
            (at_path(span, keys.start), at_path(span, keys.end), record)
            for record in listing
            for span in record[plan.scored]
        ]
        if not all(end <= len(own[plan.tokens]) and isinstance(own[plan.tokens][0], str) for _, end, own in spans):
            return False
        misfits = [own for start, end, own in spans if _cuts_a_token(start, end, own[plan.text], own[plan.tokens])]
        alike = all(
            squeezed(own[plan.text][start:end]) == "".join(own[plan.tokens][start:end]) for start, end, own in spans
        )
    except (TypeError, LookupError, AttributeError):
        return False
    if alike:  # as where each character is a token
        return None
    if 0 < 2 * len(misfits) <= len(spans):
        raise Fault(list(records).index(misfits[0]), characters_or_tokens(plan))
    return bool(misfits)


def characters_or_tokens(plan: RecordPlan) -> str:
    return (
        f"these offsets could count characters or tokens. Say which with `--token-column {plan.text}` or "
        f"`--token-column {plan.tokens}`, the key of what {quoted(plan.scored)} refers to (GOLD,PRED for one each)"
    )


def _cuts_a_token(start: int, end: int, text: str, tokens: list[str]) -> bool:
    """Whether, read as characters, a span is anything but whole tokens."""
    edges = {len(squeezed(text[:at])) for at in (start, end)}
    token_ends = accumulate((len(squeezed(token)) for token in tokens[:end]), initial=0)
    return len(edges) == 1 or not edges.issubset(token_ends)
