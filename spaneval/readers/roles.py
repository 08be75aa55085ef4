"""Which column holds what: by option, else by heading, else by what the first rows look like."""

from collections.abc import Sequence
from typing import NamedTuple

from spaneval.core.block import PRED
from spaneval.core.errors import InputError
from spaneval.readers.headings import PROSE, Role, words_of
from spaneval.readers.profiles import Profile, column_name, profiles_of, tag_profiles
from spaneval.readers.request import Request
from spaneval.readers.tag_choice import TagChoice, any_word_is_a_tag, given_column


class Roles(NamedTuple):
    """Columns, counted from 0."""

    token: int | None
    tags: tuple[int, ...]  # one for each side that the file holds
    score: int | None
    header: Sequence[str] | None
    sentence: int | None = None  # ids: a sentence starts where they change
    document: int | None = None
    item: int | None = None  # in the labels task, what tells a row from the others
    position: int | None = None  # a token's number: a sentence starts where it does

    @property
    def columns(self) -> list[int]:
        """All that are read."""
        others = self.token, self.score, self.sentence, self.document, self.item, self.position
        return list(dict.fromkeys([*self.tags, *(column for column in others if column is not None)]))

    def name(self, column: int) -> str:
        return column_name(column, self.header)

    def description(self, classes: bool = False) -> str:
        held = ["classes" if classes else "tags"] if len(self.tags) == 1 else ["gold", "prediction"]
        parts = [
            ("documents", self.document),
            ("sentences", self.sentence),
            ("ids", self.item),
            ("places in the sentence", self.position),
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
    if not token and not any_word_is_a_tag(request):
        token = _token_despite_heading(columns)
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
    position = None
    if not sentence and not has_breaks:
        ids = [column for column in free if column.role is Role.ID or not classes]
        earlier = [column for column in ids if all(column.at < own.at for own in (token, *tags) if own)]
        sentence = _unheaded_sentence(earlier, ids, tags)
        position = None if sentence or classes else next(filter(Profile.holds_positions, earlier), None)
    score = _score(free, tags[-1], request.settings.positive) if request.scores and PRED in request.sides else None
    found = token, score, sentence, _first(free, Role.DOCUMENT), item, position
    at = [column.at if column else None for column in found]
    return Roles(at[0], tuple(column.at for column in tags), at[1], header, *at[2:])


def _first(columns: list[Profile], role: Role) -> Profile | None:
    return next((column for column in columns if column.role is role and not column.is_filler()), None)


def _token_despite_heading(columns: list[Profile]) -> Profile | None:
    """The only words are the tokens, even under "sentence" or under a title such as "Predicted tags"."""
    tags = tag_profiles(columns)
    wordy = [column for column in columns if column not in tags and column.holds_words()]
    roles = {column.role for column in columns}
    if not tags or not wordy or Role.TOKEN in roles or any(column.role is None for column in wordy):
        return None
    words = wordy[0]
    if words.role in (Role.SENTENCE, Role.DOCUMENT):
        return words if words.holds_prose() else None
    faulty_prediction = words.role is Role.PRED and Role.GOLD in roles
    return None if words.at or faulty_prediction or any(map(words.may_restate, tags)) else words


def _token(free: list[Profile], tags: list[Profile], headed_only: bool) -> Profile | None:
    headed = [column for column in free if column.role is Role.TOKEN and not column.is_filler()]
    if headed:
        headed.sort(key=lambda column: "".join(words_of(column.heading)) in PROSE)
        return next(filter(Profile.holds_words, headed), headed[0])
    sentence = _first(free, Role.SENTENCE) or (None if headed_only else _first(free, Role.DOCUMENT))
    if sentence and sentence.holds_prose() and (headed_only or len(free) == 1):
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


def _unheaded_sentence(earlier: list[Profile], free: list[Profile], tags: list[Profile]) -> Profile | None:
    """After the tokens or tags, features stand too: there it must hold codes, and not the tags' own."""
    coded = [column for column in free if column.role in (None, Role.ID) and column.holds_sentence_ids()]
    later = [column for column in coded if column.holds_codes() and not any(map(column.renames, tags))]
    likely = [column for column in (*earlier[::-1], *later) if column.role is not Role.DOCUMENT]
    return next(filter(Profile.holds_sentence_ids, likely), None)


def _score(free: list[Profile], prediction: Profile, positive: str | None) -> Profile | None:
    """None where there are several, such as one a class, unless one is headed with the positive class."""
    found = [column for column in free if column.role is Role.SCORE]
    if not prediction.heading:
        found = [column for column in free if column.at > prediction.at and column.holds_scores()]
    if len(found) > 1 and positive:
        found = [column for column in found if positive.lower() in words_of(column.heading)]
    return found[0] if len(found) == 1 else None
