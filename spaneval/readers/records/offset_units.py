"""Whether the spans of records that have tokens count tokens or characters."""

from typing import Any

from spaneval.core.errors import Fault, InputError, quoted
from spaneval.readers.records.record_keys import Keys
from spaneval.readers.records.span_keys import TOKEN_OFFSETS, keys_of

_Span = tuple[int, int, str, list[Any]]  # its offsets, and its record's text and tokens


def counts_tokens(keys: Keys, key: Any, text_key: str | None, token_key: str | None) -> bool:
    listing = [record for record in keys.records if record.get(key) and isinstance(record[key], (list, tuple))]
    if not listing:
        return text_key is None and token_key is not None
    try:
        parts = keys_of(listing[0][key][:1])
    except Fault:
        return False  # reading it will say what is wrong, and where
    if parts.start == TOKEN_OFFSETS[0]:
        return True
    if token_key is None or (parts.start is None and parts.fragments is None):
        return False
    if text_key is None:
        return True
    if parts.start not in ("start", 0, 1) or parts.label == "entity_group":
        return False
    try:
        spans = [
            (span[parts.start], span[parts.end], record[text_key], record[token_key])
            for record in listing
            for span in record[key]
        ]
        if not all(end <= len(tokens) and isinstance(tokens[0], str) for _, end, _, tokens in spans):
            return False
        misfits = sum(map(_cuts_a_token, spans))
    except (TypeError, LookupError, AttributeError):
        return False
    if 0 < 2 * misfits <= len(spans):
        raise InputError(
            f"these offsets could count characters or tokens. Say which with --token-column {text_key} or "
            f"--token-column {token_key}, the key of what {quoted(key)} refers to",
            keys.place,
        )
    return misfits > 0


def _cuts_a_token(span: _Span) -> bool:
    """Whether, read as characters, it is anything but whole tokens."""
    start, end, text, tokens = span
    edges = [len("".join(text[:at].split())) for at in (start, end)]
    bounds = {0}
    total = 0
    for token in tokens[:end]:
        bounds.add(total := total + len("".join(token.split())))
    return edges[0] == edges[1] or not bounds.issuperset(edges)
