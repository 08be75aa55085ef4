"""Which column holds what: by option, else by header, else by what the first rows look like."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from spaneval.core.block import GOLD, PRED
from spaneval.core.errors import InputError, listed, quoted
from spaneval.core.schemes import OUTSIDE, parse_tag
from spaneval.core.settings import Settings
from spaneval.readers.request import Request

_HEADERS = {
    "token": "token tokens word words form text char character surface",
    "gold": "gold true truth ytrue goldtag goldlabel truetag truelabel groundtruth reference ref "
    "actual expected target",
    "pred": "pred preds predicted prediction predictions ypred predtag predlabel predictedtag predictedlabel "
    "system sys hyp hypothesis guess output",
    "tag": "tag tags label labels ner nertag nertags ne entity bio iob iob2 class category",
    "score": "score scores confidence conf prob proba probability yscore",
    "sentence": "sentence sentenceid sentenceidx sentenceno sentencenumber sent sentid sentidx",
    "document": "doc docid document documentid",
}
_ROLES = {name: role for role, names in _HEADERS.items() for name in names.split()}
_PHRASES = {"NP", "VP", "PP", "ADJP", "ADVP", "CONJP", "INTJ", "LST", "PRT", "SBAR", "UCP"}
_PROBABILITY = re.compile(r"[01]([.,]\d*)?|\d([.,]\d+)?[eE]-\d+|\.\d+")


def role_of(heading: str) -> str | None:
    """What a column with this heading usually holds."""
    return _ROLES.get(re.sub(r"[\W_]+", "", heading.lower()))


def is_tag(cell: str, settings: Settings) -> bool:
    """Whether a cell is a prefixed tag, O, or something that the options make a tag of."""
    return bool(parse_tag(cell, settings.suffix)) or cell in settings.skip or (cell, OUTSIDE) in settings.label_map


def any_word_is_a_tag(request: Request) -> bool:
    settings = request.settings
    return settings.task == "labels" or any(settings.scheme[side] == "io" for side in request.sides)


@dataclass(frozen=True)
class Roles:
    """Columns, counted from 0."""

    token: int | None
    tags: tuple[int, ...]  # one for each side that the file holds
    score: int | None
    header: Sequence[str] | None

    def name(self, column: int) -> str:
        return _name(column, self.header)

    def description(self) -> str:
        held = ["tags"] if len(self.tags) == 1 else ["gold", "prediction"]
        parts = [("tokens", self.token), *zip(held, self.tags, strict=True), ("scores", self.score)]
        return ", ".join(f"{role} in {self.name(column)}" for role, column in parts if column is not None)


class _Column:
    def __init__(self, cells: Sequence[str], settings: Settings) -> None:
        self.cells = cells
        self.uses = Counter(cells)
        # Tags in the other order count too, so that the refusal can name --suffix.
        parsed = {cell: parse_tag(cell, settings.suffix) or parse_tag(cell, not settings.suffix) for cell in self.uses}
        self.tags = {cell for cell, parts in parsed.items() if parts or is_tag(cell, settings)}
        self.labelled = {cell: parts[1] for cell, parts in parsed.items() if parts and parts[1]}
        self.share = sum(self.uses[tag] for tag in self.tags) / len(cells)
        self.bare = any(parts and parts[0] != OUTSIDE and not parts[1] for parts in parsed.values())

    def holds_tags(self, first: bool) -> bool:
        """Faulty tags count: a column passed over for them could leave gold scored against itself."""
        if self.share > 0.5:
            return True
        capitals = any(cell[0].isupper() for cell in self.labelled)
        return not first and (
            (capitals and len(self.uses) - len(self.tags) <= 2) or 3 * self.uses[OUTSIDE] >= len(self.cells)
        )

    def holds_phrases(self) -> bool:
        phrases = sum(self.uses[cell] for cell, label in self.labelled.items() if label in _PHRASES)
        return 2 * phrases > sum(self.uses[cell] for cell in self.labelled)

    def holds_scores(self) -> bool:
        return all(map(_PROBABILITY.fullmatch, self.uses)) and not all(map(str.isdigit, self.uses))

    def holds_words(self) -> bool:
        """Not an index, an offset, or an id that runs over many rows."""
        if all(re.fullmatch(r"[\d.-]*", cell) for cell in self.uses):
            return False
        repeats = sum(one == other for one, other in pairwise(self.cells))
        return len(self.cells) < 4 or 3 * repeats < 2 * len(self.cells)


def tag_columns(rows: Sequence[Sequence[str]], settings: Settings) -> list[int]:
    """The columns that look like tags. Rows are of one length."""
    return _tag_columns([_Column(cells, settings) for cells in zip(*rows, strict=True)])


def _tag_columns(columns: list[_Column]) -> list[int]:
    found = [at for at, column in enumerate(columns) if column.holds_tags(first=not at)]
    if len(found) > 1 and not found[0] and columns[0].share < 0.9:
        found = found[1:]  # tokens such as O and B-52, in a short file
    if any(columns[at].labelled and not columns[at].bare for at in found):
        found = [at for at in found if not columns[at].bare or (at and columns[at].labelled)]
    return found


def choose_roles(rows: Sequence[Sequence[str]], header: Sequence[str] | None, request: Request) -> Roles:
    """`rows` are the first of the file, all of one length, with their cells stripped."""
    columns = [_Column(cells, request.settings) for cells in zip(*rows, strict=True)]
    roles = [role_of(heading) for heading in header] if header else [None] * len(columns)
    tagged = [at for at in _tag_columns(columns) if roles[at] != "token"]
    token = _given(request.option("token_column"), "--token-column", header, len(columns), request)
    tags = _choose_tags(columns, [at for at in tagged if at != token], roles, header, request)
    if token is None:
        free = [at for at, column in enumerate(columns) if at not in (*tags, *tagged) and any(column.uses)]
        free = [at for at in free if roles[at] in (None, "token") and not columns[at].holds_scores()]
        named = [at for at in free if roles[at] == "token"]
        wordy = [at for at in free if columns[at].holds_words()]
        token = next(iter(named or wordy or ([] if header else [at for at in free if at < max(tags)][-1:])), None)
    elif token in tags:
        raise InputError(
            f"{_name(token, header)} cannot hold both the tokens and the tags; set --column and --token-column"
        )
    scored = [at for at, role in enumerate(roles) if role == "score"] or [
        at for at in range(tags[-1] + 1, len(columns))[:1] if not header and columns[at].holds_scores()
    ]
    return Roles(token, tags, scored[-1] if scored and request.scores and PRED in request.sides else None, header)


def _choose_tags(
    columns: list[_Column],
    tagged: list[int],
    roles: Sequence[str | None],
    header: Sequence[str] | None,
    request: Request,
) -> tuple[int, ...]:
    place, sides = request.file.origin.name, request.sides
    chosen = {side: _given(request.settings.column[side], "--column", header, len(columns), request) for side in sides}
    for side, role in ((GOLD, "gold"), (PRED, "pred")):
        if side in chosen and chosen[side] is None and roles.count(role) == 1:
            chosen[side] = roles.index(role)
    if request.settings.task == "labels" or (any_word_is_a_tag(request) and not tagged):
        named = [at for at, role in enumerate(roles) if role in ("tag", "gold", "pred")]
        unnamed = [
            at
            for at, column in enumerate(columns)
            if any(column.uses) and roles[at] is None and not column.holds_scores()
        ]
        tagged = named or unnamed[-len(sides) :]
    # A column headed as the other side's is never this side's, nor is one that the other side has taken.
    free = [
        at for at in tagged if at not in chosen.values() and (len(sides) > 1 or roles[at] != ("pred", "gold")[sides[0]])
    ] or (tagged if len(sides) == 1 else [])
    free = [at for at in free if not columns[at].holds_phrases()] or free
    wanted = [side for side in sides if chosen[side] is None]
    if len(free) < len(wanted):
        found = "no tag column" if not tagged else "only one tag column"
        raise InputError(
            f"found {found}. Give the prediction as a second file, or name both columns with --column GOLD,PRED"
            if len(sides) > 1
            else "found no tag column. Name it with --column, or add --task labels if tags have no prefix",
            place,
        )
    if sides == (GOLD,) and wanted and len(free) > 1:
        raise InputError(
            f"gold has several tag columns: {listed(_name(at, header) for at in free)}. "
            f"Choose one, as in --column {header[free[0]] if header else free[0] + 1},auto",
            place,
        )
    chosen.update(zip(wanted, free[len(free) - len(wanted) :], strict=True))
    tags = tuple(column for column in chosen.values() if column is not None)
    if len(set(tags)) < len(tags):
        raise InputError(f"{_name(tags[0], header)} cannot be scored against itself; give --column GOLD,PRED", place)
    return tags


def _given(value: str, option: str, header: Sequence[str] | None, width: int, request: Request) -> int | None:
    if value == "auto":
        return None
    headings = list(header or ())
    for candidates, wanted in ((headings, value), ([heading.casefold() for heading in headings], value.casefold())):
        if candidates.count(wanted) == 1:
            return candidates.index(wanted)
    if value.isdecimal() and 1 <= int(value) <= width:
        return int(value) - 1
    known = f"1 to {width}" + (f", or {listed(map(quoted, headings))}" if headings else "")
    raise InputError(f"{option} {quoted(value)} names no single column; there are {known}", request.file.origin.name)


def _name(column: int, header: Sequence[str] | None) -> str:
    return f"column {column + 1}" + (f" ({header[column]})" if header and header[column] else "")
