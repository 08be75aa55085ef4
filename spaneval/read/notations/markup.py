"""Inline markup: spans that are marked within their text. Each style is a row of `STYLES`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import cache, lru_cache
from typing import NamedTuple

from spaneval.model.errors import Fault, quoted
from spaneval.model.text import squeezed

MarkedSpan = tuple[int, int, str]

_ATTRIBUTE = re.compile(r"""([\w:-]+)\s*=\s*("[^"]*"|'[^']*'|[^\s"']+)""")
_LABEL_KEY = re.compile(r"\b(?:type|label|category|class)$", re.IGNORECASE)
_GENERIC = {"em", "enamex", "ent", "entity", "mark", "mention", "ne", "numex", "rs", "span", "tag", "timex"}
# Segmented text from the web has these too.
HTML_NAMES = frozenset(("a", "b", "div", "em", "font", "i", "p", "s", "strong", "sub", "sup", "u"))
_FORUM_NAMES = HTML_NAMES | {"code", "color", "img", "list", "quote", "size", "spoiler", "url"}
_ID_KEY = re.compile(r"(?:id|ref|key|url)$", re.IGNORECASE)
_NAME = r"[^\W\d][\w.-]{0,60}"
_CAPITALS = r"[A-Z][A-Z0-9_:.-]{1,60}"
# (city), (city:synonym), {"entity": "city"} or a list of such. A link has a dot or a slash.
_RASA = r"""\](?:\(([^\W\d][\w-]{0,60})(?::[^()/@\n]{0,200})?\)|(\{[^{}]{0,500}\}|\[\{[^\[\]]{0,1000}\}\]))"""


class Style(NamedTuple):
    """Either tags that close by name, or brackets of which one has the label. Other brackets stay text."""

    example: str
    tag: str = ""  # its groups are the slash, the name and the attributes
    opening: str = ""
    closing: str = ""
    brackets: tuple[str, str] = ("[", "]")


XML = Style(
    "<PER>Ana</PER>", r"<(/?)([^\W\d][\w.:/-]*(?: [\w.-]+){0,5})(\s+[\w:-]+\s*=[^<>]{0,500})?\s*>", brackets=("<", ">")
)
RASA = Style("[Ana](PER)", closing=_RASA)
STYLES = (
    XML,
    Style("[PER]Ana[/PER]", rf"\[(/?)({_NAME})()\]"),
    RASA,
    Style("[PER : Ana]", opening=rf"\[({_NAME}) : "),
    Style("[ Ana | PER ]", closing=rf"\| ({_NAME}(?: [\w-]{{1,30}}){{0,4}}) ?(?:\| [^\[\]]{{1,200}})?\]"),
    Style("[PER Ana]", opening=rf"\[({_CAPITALS}) (?![:|] )"),
    Style("<Ana:PER>", closing=rf":({_CAPITALS})>", brackets=("<", ">")),
    Style("@@Ana##", opening=r"@@()(?=\S)", brackets=("@@", "##")),
)


class _Mark(NamedTuple):
    start: int
    end: int
    labels: Sequence[str] = ()


@cache
def _pattern(style: Style) -> re.Pattern[str]:
    opens, closes = map(re.escape, style.brackets)
    return re.compile(style.tag or "|".join(filter(None, (style.opening, style.closing, opens, closes))))


def style_of(texts: Iterable[str], least_share: float = 0, unmarked: str = "") -> Style | None:
    """Tags such as <PER> if any text has them; else the style that most texts have, if over `least_share` do.

    `unmarked` is the same text with no markup: what it has too is no markup.
    """
    texts = list(texts)
    return XML if closed_names(texts) else commonest_style(texts, least_share * len(texts), squeezed(unmarked))


def commonest_style(texts: Sequence[str], least: float, plain: str = "") -> Style | None:
    """The style that most texts have, if more than `least` of them do."""
    uses = {XML: sum(bool(closed_names([text])) for text in texts)}
    for style in STYLES[1:]:
        uses[style] = sum(bool(_marked(text, style, plain)) for text in texts if style.brackets[0] in text)
    best = max(uses, key=uses.__getitem__)
    return best if uses[best] > least else None


def may_be_plain(texts: Sequence[str], style: Style) -> bool:
    """Whether square brackets may be the text's own. Markup has several spans, in most texts or with one label."""
    if style.tag or style.brackets[0] != "[":
        return False
    marked = [own for text in texts if (own := _marked(text, style))]
    spans = set[tuple[str, str]]().union(*marked)
    label_recurs = len({label for _, label in spans}) < len(spans)
    return not label_recurs and (len(spans) < 2 or 2 * len(marked) <= len(texts))


def _marked(text: str, style: Style, plain: str = "") -> set[tuple[str, str]]:
    """The string and the label of each span; none if the markup is faulty."""
    if style.tag and not closed_names([text], style) - _FORUM_NAMES:
        return set()
    try:
        bare, spans = parsed(text, style, set(), plain)
    except ValueError:
        return set()
    return {(bare[start:end], label) for start, end, label in spans}


def closed_names(texts: Iterable[str], style: Style = XML) -> set[str]:
    """The names of the tags that both open and close in one of the texts."""
    names, closing = set(), style.brackets[0] + "/"
    for tags in (_pattern(style).findall(text) for text in texts if style.tag and closing in text):
        names |= {name for slash, name, _ in tags if slash} & {name for slash, name, _ in tags if not slash}
    return names


def lone_tag(line: str) -> tuple[bool, str]:
    """Whether the line is just a closing tag; and the name of a tag that is all of the line, if any."""
    tag = _pattern(XML).fullmatch(line.strip())
    return (bool(tag[1]), tag[2]) if tag else (False, "")


def without_markup(texts: Iterable[str], style: Style, names: set[str]) -> tuple[list[str], list[list[MarkedSpan]]]:
    """Each text without its marks, and its spans."""
    plain, spans = [], []
    for index, text in enumerate(texts):
        try:
            bare, found = parsed(text, style, names)
        except ValueError as error:
            raise Fault(index, str(error)) from None
        plain.append(bare)
        spans.append(found)
    return plain, spans


def parsed(text: str, style: Style, names: set[str], plain: str = "") -> tuple[str, list[MarkedSpan]]:
    """Raises ValueError with the problem. `names` are the tags that are known to mark spans, and grows.

    `plain` is the text as it should be, without its whitespace, if that is known. Marks that it has are text.
    """
    if style.brackets[0] not in text and style.brackets[1] not in text:
        return text, []
    if style.tag:
        tags = [tag for tag in _pattern(style).finditer(text) if not plain or squeezed(tag[0]) not in plain]
        names.update(tag[2] for tag in tags if tag[1])
        return _without_tags(text, tags, names)
    pairs = [
        pair for pair in _bracket_pairs(text, style, plain) if squeezed(text[pair[0].start : pair[1].end]) not in plain
    ]
    return _without_brackets(text, pairs)


def _without_tags(text: str, tags: list[re.Match[str]], names: Set[str]) -> tuple[str, list[MarkedSpan]]:
    """A tag whose name is never closed, such as <unk>, is part of the text."""
    pieces, spans, taken, removed = [], [], 0, 0
    opened: dict[str, list[tuple[int, str, str]]] = defaultdict(list)
    for tag in tags:
        slash, name, attributes = tag.groups()
        if name not in names:
            continue
        pieces.append(text[taken : tag.start()])
        here, taken = tag.start() - removed, tag.end()
        removed = taken - here
        if not slash:
            opened[name].append((here, _label(name, attributes) if attributes else name, tag[0]))
        elif not opened[name]:
            raise ValueError(f"{quoted(tag[0])} closes a tag that is not open; mend the line")
        elif (span := opened[name].pop())[0] == here:
            raise ValueError(f"{quoted(tag[0])} closes a span with nothing in it; remove the pair")
        else:
            spans.append((span[0], here, span[1]))
    for name, (_, _, mark) in ((name, starts[0]) for name, starts in opened.items() if starts):
        opens, closes = mark[0], mark[-1]
        raise ValueError(
            f"{quoted(opens + name + closes)} is not closed on this line; add {quoted(f'{opens}/{name}{closes}')}"
        )
    return "".join([*pieces, text[taken:]]), spans


def _bracket_pairs(text: str, style: Style, plain: str) -> Iterator[tuple[_Mark, _Mark]]:
    """The brackets that open and close each span, inner ones first."""
    opened: list[_Mark] = []
    for found in _pattern(style).finditer(text):
        mark = _Mark(*found.span(), () if found.lastindex is None else _labels(found[found.lastindex]))
        if found[0].startswith(style.brackets[0]):
            opened.append(mark)
        elif opened:
            if (opening := opened.pop()).labels or mark.labels:
                yield opening, mark
        elif mark.labels and squeezed(found[0]) not in plain:
            raise ValueError(f"{quoted(found[0])} closes a span that is not open; mend the line")
    for mark in (mark for mark in opened if mark.labels and squeezed(text[mark.start : mark.end]) not in plain):
        raise ValueError(
            f"{quoted(text[mark.start : mark.end])} is not closed on this line; add {quoted(style.brackets[1])}"
        )


def _labels(written: str) -> list[str]:
    """One label, or those of Rasa's JSON."""
    return re.findall(r"""["']entity["']\s*:\s*["']([^"']+)""", written) if written[:1] in ("{", "[") else [written]


def _without_brackets(text: str, pairs: list[tuple[_Mark, _Mark]]) -> tuple[str, list[MarkedSpan]]:
    pieces, taken, size, places = [], 0, 0, {}
    for mark in sorted(mark for pair in pairs for mark in pair):
        pieces.append(text[taken : mark.start])
        places[mark.start] = size = size + mark.start - taken
        taken = mark.end
    bare, spans = "".join([*pieces, text[taken:]]), list[MarkedSpan]()
    for opening, closing in pairs:
        start, end = places[opening.start], places[closing.start]
        if not (inside := bare[start:end]).strip():
            raise ValueError(f"{quoted(text[opening.start : closing.end])} is a span with nothing in it; remove it")
        start, end = end - len(inside.lstrip()), start + len(inside.rstrip())
        spans += ((start, end, label) for label in opening.labels or closing.labels)
    return bare, spans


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
