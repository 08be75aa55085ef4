"""Inline tags: `<PER>Ana</PER>`, or with the label as an attribute, `<ENAMEX TYPE="PERSON">Ana</ENAMEX>`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Set
from functools import lru_cache

from spaneval.model.errors import Fault, quoted

Span = tuple[int, int, str]

_TAG = re.compile(r"<(/?)([^\W\d][\w.:/-]*(?: [\w.-]+){0,5})(\s+[\w:-]+\s*=[^<>]{0,500})?\s*>")
_ATTRIBUTE = re.compile(r"""([\w:-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s"']+)""")
_LABEL_KEY = re.compile(r"\b(?:type|label|category|class)$", re.IGNORECASE)
_GENERIC = {"em", "enamex", "ent", "entity", "mark", "mention", "ne", "numex", "rs", "span", "tag", "timex"}
# Segmented text from the web has these too.
HTML_NAMES = frozenset(("a", "b", "div", "em", "font", "i", "p", "s", "strong", "sub", "sup", "u"))
_ID_KEY = re.compile(r"(?:id|ref|key|url)$", re.IGNORECASE)


def closed_names(texts: Iterable[str]) -> set[str]:
    """The names of the tags that both open and close in one of the texts."""
    names = set()
    for tags in map(_TAG.findall, texts):
        names |= {name for slash, name, _ in tags if slash} & {name for slash, name, _ in tags if not slash}
    return names


def lone_tag(line: str) -> tuple[bool, str]:
    """Whether the line is just a closing tag; and the name of a tag that is all of the line, if any."""
    tag = _TAG.fullmatch(line.strip())
    return (bool(tag[1]), tag[2]) if tag else (False, "")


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
            opened[name].append((here, _label(name, attributes) if attributes else name))
        elif not opened[name]:
            raise ValueError(f"{quoted(tag[0])} closes a tag that is not open; mend the line")
        elif (span := opened[name].pop())[0] == here:
            raise ValueError(f"{quoted(tag[0])} closes a span with nothing in it; remove the pair")
        else:
            spans.append((span[0], here, span[1]))
    if unclosed := [name for name, starts in opened.items() if starts]:
        raise ValueError(f"{quoted(f'<{unclosed[0]}>')} is not closed on this line; add {quoted(f'</{unclosed[0]}>')}")
    return "".join([*pieces, text[taken:]]), spans


@lru_cache(maxsize=1024)
def _label(name: str, attributes: str) -> str:
    """An attribute that is named for it; else the tag's name; but of a generic tag, its one telling attribute."""
    values = {key: value for key, written in _ATTRIBUTE.findall(attributes) if (value := written.strip("\"'"))}
    if named := next(filter(_LABEL_KEY.search, values), None):
        return str(values[named])
    if name.lower() not in _GENERIC:
        return name
    keys = [key for key, value in values.items() if not _ID_KEY.search(key) and value[0].isalpha()]
    if len(keys) > 1:
        raise ValueError(
            f"the label of {quoted(f'<{name}>')} could be in {' or '.join(map(quoted, keys))}. "
            "Rename that attribute to 'type' or, if the tag's name is the label, remove them"
        )
    return values[keys[0]] if keys else name
