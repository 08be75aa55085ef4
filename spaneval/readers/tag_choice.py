"""Which columns hold gold and the prediction: by option, else by heading, else by what they look like."""

from collections.abc import Sequence

from spaneval.core.block import GOLD, PRED
from spaneval.core.errors import InputError, listed, quoted
from spaneval.readers.headings import Role
from spaneval.readers.profiles import Profile, class_profiles, tag_profiles
from spaneval.readers.request import Request

_OWN_ROLE = {GOLD: Role.GOLD, PRED: Role.PRED}
_OTHER_ROLE = {GOLD: Role.PRED, PRED: Role.GOLD}
_TAG_ROLES = (Role.TAG, Role.GOLD, Role.PRED)


def any_word_is_a_tag(request: Request) -> bool:
    settings = request.settings
    return settings.task == "labels" or any(settings.scheme[side] == "io" for side in request.sides)


def given_column(value: str, option: str, columns: Sequence[Profile], request: Request) -> Profile | None:
    """The column that an option names, by heading or by number."""
    if value == "auto":
        return None
    exact = [column for column in columns if column.heading == value and not value.isdecimal()]
    folded = [column for column in columns if column.heading.casefold() == value.casefold()]
    numbered = [column for column in columns if str(column.at + 1) == value]
    for found in (exact, numbered, folded):
        if len(found) == 1:
            return found[0]
    headings = listed(quoted(column.heading) for column in columns if column.heading)
    known = f"1 to {len(columns)}" + (f", or {headings}" if headings else "")
    raise InputError(f"{option} {quoted(value)} names no single column; there are {known}", request.file.origin.name)


class TagChoice:
    def __init__(self, columns: list[Profile], token: Profile | None, request: Request) -> None:
        self._columns, self._request = columns, request
        self._token = token
        self._classes = request.settings.task == "labels"
        self.candidates = self._candidates([column for column in columns if column is not token])

    def choose(self) -> list[Profile]:
        """A column for each side that the file holds."""
        request, sides = self._request, self._request.sides
        if (
            not self._classes
            and not self.candidates
            and (lists := next(filter(Profile.holds_tag_lists, self._columns), None))
        ):
            raise self._refusal(
                f"{lists.name} has a whole sentence's tags in each cell. Give each token a row, as pandas' explode "
                "does, or save the table as JSON Lines with lists of tokens and tags"
            )
        given = {
            side: given_column(request.settings.column[side], "--column", self._columns, request) for side in sides
        }
        chosen = {side: column for side in sides if (column := given[side] or self._headed(side))}
        if GOLD in sides and GOLD not in chosen:
            chosen[GOLD] = self._gold(chosen.get(PRED))
        if PRED in sides and PRED not in chosen:
            chosen[PRED] = self._prediction(chosen.get(GOLD))
        if len(sides) > 1:
            self._check_pair(chosen[GOLD], chosen[PRED], by_option=all(given.values()))
        return [chosen[side] for side in sides]

    def _candidates(self, columns: list[Profile]) -> list[Profile]:
        wanted = len(self._request.sides)
        tagged = [] if self._classes else tag_profiles(columns)
        if len(tagged) >= wanted or not any_word_is_a_tag(self._request):
            return tagged
        headed = [column for column in columns if column.role in _TAG_ROLES and not column.is_filler()]
        unknown = [column for column in columns if column.role in (None, Role.TAG_NUMBER)]
        if not headed:
            # With a heading over the text, no other column has to be taken for it.
            has_text = self._token or any(column.role in (Role.TOKEN, Role.SENTENCE) for column in columns)
            return class_profiles(unknown, len(unknown) if has_text else wanted)
        alike = [column for column in unknown if not column.role and any(map(column.shares_values, headed))]
        return [column for column in columns if column in headed or (column in alike and not column.holds_serials())]

    def _headed(self, side: int) -> Profile | None:
        """The column whose heading gives it to this side."""
        headed = [column for column in self._columns if column.role is _OWN_ROLE[side] and column is not self._token]
        likely = [column for column in headed if column in self.candidates]
        # A prediction is taken even if it does not look like one, or gold's column might be taken for it.
        found = _without_phrases(likely, 1) or (headed if side == PRED or not self.candidates else [])
        found = [column for column in found if not column.holds_numbers()] or found
        if len(found) > 1:
            raise self._several(side, found)
        if found and found[0].holds_fractions():
            raise self._refusal(f"{found[0].name} holds scores, not tags or classes. Name their column with --column")
        return found[0] if found else None

    def _gold(self, pred: Profile | None) -> Profile:
        beside_prediction = len(self._request.sides) > 1
        free = self._free(GOLD, pred, 2 if beside_prediction and not pred else 1)
        if not beside_prediction:
            if len(free) > 1:
                raise self._several(GOLD, free)
            return free[0]
        headed = [column for column in free if column.role is Role.TAG]
        if len(headed) == 1:  # "label" beside "bert"
            return headed[0]
        return free[-1] if pred else free[-2]

    def _prediction(self, gold: Profile | None) -> Profile:
        *others, last = free = self._free(PRED, gold, 1)
        plain_last = last.role is Role.TAG and any(column.role is None for column in others)  # "bert" before "label"
        layer = self._request.settings.column[GOLD].casefold()  # it may have gold's layers, or gold's own column
        if plain_last or (gold is None and any(column.heading.casefold() == layer for column in others)):
            raise self._several(PRED, free)
        for later in self._columns[last.at + 1 :]:
            unexplained = later.role is None and later not in (self._token, *self.candidates)
            if unexplained and self._may_be_prediction(later, last):
                raise self._refusal(
                    f"{last.name} has the last tags, but {later.name}, with {quoted(later.cells[0])}, may be the "
                    f"prediction. If it is, write it as tags; if not, add --column auto,{last.at + 1}"
                )
        return last

    def _may_be_prediction(self, column: Profile, tags: Profile) -> bool:
        """If it is, the tags before it are gold, which would be scored against itself."""
        if tags.role is Role.GOLD:
            return not column.is_filler()
        if self._classes and tags.heading and column.shares_values(tags, least=0.05):  # free answers, a few usable
            return True
        return column.may_restate(tags)

    def _free(self, side: int, taken: Profile | None, needed: int) -> list[Profile]:
        """The candidates that are open to a side, of which there must be so many."""
        free = [column for column in self.candidates if column is not taken and column.role is not _OTHER_ROLE[side]]
        if len(self._request.sides) == 1:
            free = free or self.candidates
        if taken is None or not taken.holds_phrases():
            free = _without_phrases(free, needed)
        if len(free) >= needed:
            return free
        if len(self._request.sides) == 1:
            raise self._refusal(
                "found no tag column. Name it with --column, or add --task labels if tags have no prefix"
            )
        raise self._refusal(
            f"found {'only one' if self.candidates else 'no'} tag column. Give the prediction as a second file, or "
            "name both columns with --column GOLD,PRED" + ("" if self._classes else "; for classes, add --task labels")
        )

    def _check_pair(self, gold: Profile, pred: Profile, by_option: bool) -> None:
        if gold is pred:
            raise self._refusal(f"{gold.name} cannot be scored against itself; give --column GOLD,PRED")
        if not self._classes or by_option or (gold.holds_numbers() and pred.holds_numbers()):
            return
        if {cell.casefold() for cell in gold.uses}.isdisjoint(cell.casefold() for cell in pred.uses):
            raise self._refusal(
                f"{gold.name} and {pred.name} have no class in common. If they are gold and the prediction, add "
                f"--column {gold.at + 1},{pred.at + 1}; else name the right two, or give a second file"
            )

    def _several(self, side: int, columns: list[Profile]) -> InputError:
        first = columns[0].heading or columns[0].at + 1
        names = listed(column.name for column in columns)
        if side == PRED:
            return self._refusal(
                f"several columns may be the prediction: {names}. Choose one, as in --column auto,{first}"
            )
        return self._refusal(
            f"gold has several tag columns: {names}. Choose one: --column {first} names it in both files, "
            f"--column {first},auto in gold alone"
        )

    def _refusal(self, problem: str) -> InputError:
        return InputError(problem, self._request.file.origin.name)


def _without_phrases(columns: list[Profile], needed: int) -> list[Profile]:
    """Phrase chunks are passed over for other tags. A column of nothing but O may be a poor guess at them."""
    others = [column for column in columns if not column.holds_phrases()]
    return others if len(others) >= needed or any(column.labels for column in others) else columns
