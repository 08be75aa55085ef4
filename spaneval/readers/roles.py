"""Which column holds what: by option, else by heading, else by what the first rows look like."""

from collections.abc import Sequence
from typing import NamedTuple

from spaneval.core.block import PRED
from spaneval.core.errors import InputError
from spaneval.readers.headings import Role, words_of
from spaneval.readers.profiles import Profile, column_name, profiles_of
from spaneval.readers.request import Request
from spaneval.readers.tag_choice import TagChoice, given_column


class Roles(NamedTuple):
    """Columns, counted from 0."""

    token: int | None
    tags: tuple[int, ...]  # one for each side that the file holds
    score: int | None
    header: Sequence[str] | None
    sentence: int | None = None  # ids: a sentence starts where they change
    document: int | None = None
    item: int | None = None  # in the labels task, what tells a row from the others

    @property
    def columns(self) -> list[int]:
        """All that are read."""
        others = self.token, self.score, self.sentence, self.document, self.item
        return list(dict.fromkeys([*self.tags, *(column for column in others if column is not None)]))

    def name(self, column: int) -> str:
        return column_name(column, self.header)

    def description(self, classes: bool = False) -> str:
        held = ["classes" if classes else "tags"] if len(self.tags) == 1 else ["gold", "prediction"]
        parts = [
            ("documents", self.document),
            ("sentences", self.sentence),
            ("ids", self.item),
            ("text" if classes else "tokens", self.token),
            *zip(held, self.tags, strict=True),
            ("scores", self.score),
        ]
        return ", ".join(f"{role} in {self.name(column)}" for role, column in parts if column is not None)


def choose_roles(
    rows: Sequence[Sequence[str]], header: Sequence[str] | None, request: Request, has_breaks: bool = True
) -> Roles:
    """`rows` are the first of the file, all of one length, with their cells stripped.

    Unless empty lines part the sentences (`has_breaks`), a column with no heading may be their ids.
    """
    columns = profiles_of(rows, header, request.settings)
    classes = request.settings.task == "labels"
    token = given_column(request.option("token_column"), "--token-column", columns, request)
    choice = TagChoice(columns, token, request)
    tags = choice.choose()
    if token in tags:
        raise InputError(f"{token.name} cannot hold both the tokens and the tags; set --column and --token-column")
    free = [column for column in columns if column not in (token, *tags, *choice.candidates)]
    token = token or _token(free, tags, headed_only=classes and header is not None)
    free = [column for column in free if column is not token]
    item = _item(free) if classes else None
    free = [column for column in free if column is not item]
    sentence = _first(free, Role.SENTENCE)
    if not sentence and not has_breaks:
        ids = [column for column in free if column.role is Role.ID or not classes]
        sentence = _unheaded_sentence(ids, min(column.at for column in (token, *tags) if column))
    score = _score(free, tags[-1], request.settings.positive) if request.scores and PRED in request.sides else None
    at = [column.at if column else None for column in (token, score, sentence, _first(free, Role.DOCUMENT), item)]
    return Roles(at[0], tuple(column.at for column in tags), at[1], header, *at[2:])


def _first(columns: list[Profile], role: Role) -> Profile | None:
    return next((column for column in columns if column.role is role and not column.is_filler()), None)


def _token(free: list[Profile], tags: list[Profile], headed_only: bool) -> Profile | None:
    headed = [column for column in free if column.role is Role.TOKEN and not column.is_filler()]
    if headed:  # "text" may be the whole sentence, on each row of a "token"
        return next(filter(Profile.holds_words, headed), headed[0])
    sentence = _first(free, Role.SENTENCE)
    if sentence and sentence.holds_words() and not sentence.holds_sentence_ids() and (headed_only or len(free) == 1):
        return sentence
    unknown = [] if headed_only else [column for column in free if column.role is None]
    if wordy := next(filter(Profile.holds_words, unknown), None):
        return wordy
    # In a short file the tokens may all be numbers, or all alike.
    before = [column for column in unknown if column.at == tags[0].at - 1 and not column.heading]
    return next((column for column in before if not column.holds_serials() and not column.is_filler()), None)


def _item(free: list[Profile]) -> Profile | None:
    named = [column for role in (Role.ID, Role.SENTENCE, Role.DOCUMENT) for column in free if column.role is role]
    counting = [column for column in free if column.role is Role.INDEX or not column.heading]
    distinct = [column for column in named if column.is_distinct()]
    serial = [column for column in counting if column.holds_serials() and not column.holds_fractions()]
    repeating = [column for column in named if column.role is Role.ID and not column.holds_sentence_ids()]
    return next(iter(distinct or repeating or serial), None)


def _unheaded_sentence(free: list[Profile], before: int) -> Profile | None:
    earlier = [column for column in free[::-1] if column.at < before and column.role is not Role.DOCUMENT]
    return next(filter(Profile.holds_sentence_ids, earlier), None)


def _score(free: list[Profile], prediction: Profile, positive: str | None) -> Profile | None:
    """None where there are several, such as one a class, unless one is headed with the positive class."""
    found = [column for column in free if column.role is Role.SCORE]
    if not prediction.heading:
        found = [column for column in free if column.at > prediction.at and column.holds_scores()]
    if len(found) > 1 and positive:
        found = [column for column in found if positive.lower() in words_of(column.heading)]
    return found[0] if len(found) == 1 else None
