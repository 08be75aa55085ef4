"""Inline tags: `<PER>Ana</PER>`, or with the label as an attribute, `<ENAMEX TYPE="PERSON">Ana</ENAMEX>`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Set

from spaneval.core.errors import quoted
from spaneval.readers.records.batch import Fault

Span = tuple[int, int, str]

_TAG = re.compile(r"<(/?)([^\W\d][\w.:/-]*(?: [\w.-]+){0,5})(\s+[\w:-]+\s*=[^<>]{0,500})?\s*>")
_LABEL = re.compile(r"""\b(?:type|label|category|class)\s*=\s*(?:"([^"]+)"|'([^']+)'|([^\s"']+))""", re.IGNORECASE)


def closed_names(texts: Iterable[str]) -> set[str]:
    """The names of the tags that both open and close in one of the texts."""
    names = set()
    for tags in map(_TAG.findall, texts):
        names |= {name for slash, name, _ in tags if slash} & {name for slash, name, _ in tags if not slash}
    return names


def without_markup(texts: Iterable[str], names: set[str]) -> tuple[list[str], list[list[Span]]]:
    """Each text without its tags, and its spans. `names` are those known to mark spans, and grows."""
    plain, spans = [], []
    for index, text in enumerate(texts):
        parts = _TAG.split(text)
        names.update(name for slash, name in zip(parts[1::4], parts[2::4], strict=True) if slash)
        try:
            bare, found = _parsed(text, names) if len(parts) > 1 else (text, [])
        except ValueError as error:
            raise Fault(index, str(error)) from None
        plain.append(bare)
        spans.append(found)
    return plain, spans


def _parsed(text: str, names: Set[str]) -> tuple[str, list[Span]]:
    """A tag whose name is never closed, such as <unk>, is part of the text."""
    pieces, spans, taken, removed = [], [], 0, 0
    opened: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for tag in _TAG.finditer(text):
        slash, name, attributes = tag.groups()
        if name not in names:
            continue
        pieces.append(text[taken : tag.start()])
        here, taken = tag.start() - removed, tag.end()
        removed = taken - here
        if not slash:
            label = attributes and _LABEL.search(attributes)
            opened[name].append((here, label[label.lastindex or 0] if label else name))
        elif not opened[name]:
            raise ValueError(f"{quoted(tag[0])} closes a tag that is not open; mend the line")
        elif (span := opened[name].pop())[0] == here:
            raise ValueError(f"{quoted(tag[0])} closes a span with nothing in it; remove the pair")
        else:
            spans.append((span[0], here, span[1]))
    if unclosed := [name for name, starts in opened.items() if starts]:
        raise ValueError(f"{quoted(f'<{unclosed[0]}>')} is not closed on this line; add {quoted(f'</{unclosed[0]}>')}")
    return "".join([*pieces, text[taken:]]), spans
