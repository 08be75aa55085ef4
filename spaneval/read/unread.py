"""A perfect score must account for how the files differ.

A prediction often keeps gold's field beside its own. If the wrong one were read, gold would be scored against its
own copy. So while all that was scored is right, each side sums up the fields that it does not score. At the end,
one that could hold annotation, and that gold lacks or fills differently, is refused.
"""

from collections import deque
from collections.abc import Callable, Iterable
from typing import NamedTuple

from spaneval.model.errors import InputError

_MOST_WAITING = 40  # batches; most runs meet their first error before any is looked at


class Digest(NamedTuple):
    """What one field holds in some records. Digests of the same records are equal in any order."""

    checksum: int = 0
    suspect: bool = False  # it could hold annotation
    copy: bool = True  # it is the same as the field that is scored

    def plus(self, other: "Digest") -> "Digest":
        return Digest((self.checksum + other.checksum) % 2**64, self.suspect or other.suspect, self.copy and other.copy)


Look = Callable[[], Iterable[tuple[str, Digest]]]  # gives a batch's digests, by each field's title


class UnreadFields:
    """One side's digests. `refusal` makes the error for a field's title."""

    def __init__(self, refusal: Callable[[str], InputError]) -> None:
        self.refusal = refusal
        self._digests: dict[str, Digest] = {}
        self._waiting: deque[Look] | None = deque()

    def add(self, look: Look) -> None:
        """Looking is put off, since it is wasted once a prediction is wrong."""
        if self._waiting is not None:
            self._waiting.append(look)
            if len(self._waiting) > _MOST_WAITING:
                self._look(self._waiting.popleft())

    def catch_up(self) -> None:
        while self._waiting:
            self._look(self._waiting.popleft())

    def digests(self) -> dict[str, Digest]:
        self.catch_up()
        return self._digests

    def stop(self) -> None:
        self._waiting = None

    def _look(self, look: Look) -> None:
        for title, digest in look():
            self._digests[title] = self._digests.get(title, Digest()).plus(digest)


def check_perfect_score(gold: UnreadFields | None, pred: UnreadFields) -> None:
    suspects = {title: digest for title, digest in pred.digests().items() if digest.suspect and not digest.copy}
    in_gold = {title: digest.checksum for title, digest in gold.digests().items()} if gold and suspects else {}
    for title, digest in suspects.items():
        under_another_name = digest.checksum and digest.checksum in in_gold.values()
        if digest.checksum != in_gold.get(title, 0) and not under_another_name:
            raise pred.refusal(title)


def may_be_the_prediction(scored: str, rival: str, keep: str, switch: str) -> str:
    """The usual problem. `keep` and `switch` are the options that name each of the two fields."""
    return (
        f"everything in {scored} is right, so it may be a copy of gold, and {rival} may be the prediction. "
        f"To score that, add {switch}; if the score really is perfect, add {keep}"
    )
