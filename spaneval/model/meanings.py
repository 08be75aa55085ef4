"""What a tag or label means under the options: --map first, then --only, --ignore and --unlabeled."""

from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

from spaneval.model.block import GOLD
from spaneval.model.classes import label_key
from spaneval.model.errors import quoted
from spaneval.model.id2label import IGNORED_ID
from spaneval.model.schemes import OUTSIDE, PREFIXES, B, E, I, S, parse_tag, split_layers
from spaneval.model.settings import Settings

# In place of a label's key: no span, as for O; a position that --skip drops; a name that means nothing.
LEFT_OUT, SKIPPED, REFUSED = -1, -2, -3
_LANE_WIDTH = 1 << 36
_FAR = _LANE_WIDTH // 4  # more than any block's size
_MOST_REMEMBERED = 20_000


class Meaning(NamedTuple):
    key: str | int  # what tells its label from others, or one of the three above
    name: str = ""  # the label's name in results; for REFUSED, the problem
    spelling: str = ""  # the label after --map
    written: str = ""  # the label before --map
    letter: str = ""
    prefix: int = S
    # Tags continue each other only within a lane: one for each label as written, so that two labels that are mapped
    # to one still make two spans. Lanes lie so far apart that a lane plus a position is one number for both.
    lane: int = 0
    # A tag continues the one before if what it seeks, plus its position, is what that one offers, plus that one's.
    offers: int = _FAR
    seeks: int = -_FAR
    deeper: str = ""  # the tags that are stacked after this one


class _Rules(NamedTuple):
    task: str  # or `tagged`, for the parts of speech of the words task
    fold_case: bool
    prefixed: bool
    gold: bool  # told apart only where the sides' rules differ
    runs: bool
    suffix: bool
    stacks: bool
    skip: tuple[str, ...]
    label_map: tuple[tuple[str, str], ...]
    id2label: tuple[tuple[str, str], ...]
    only: tuple[str, ...]
    ignore: tuple[str, ...]
    unlabeled: bool
    decided: str | None  # the positive class, where a threshold decides it


class Meanings(dict[str, Meaning]):
    """By name, each worked out when it is first asked for."""

    def __init__(self, rules: _Rules) -> None:
        self._rules = rules
        self._renames = dict(rules.label_map)
        self._names_of_ids = dict(rules.id2label)
        self._as_map_spells = {self._key(label): label for label in self._renames}
        self._lanes: dict[tuple[str, str], int] = {}
        self._fresh = count(_LANE_WIDTH, _LANE_WIDTH)
        self._only, self._ignore = set(map(self._key, rules.only)), set(map(self._key, rules.ignore))

    def __missing__(self, name: str) -> Meaning:
        meaning = self[name] = self._of_name(name)
        return meaning

    def _named(self, name: str) -> str:
        """What --id2label calls an id. A pipeline whose model has no names writes LABEL_3."""
        return self._names_of_ids.get(name.removeprefix("LABEL_"), name)

    def of_label(self, label: str, letter: str = "S") -> Meaning:
        rules = self._rules
        mapped = label if label in self._renames else self._as_map_spells.get(self._key(label), label)
        name = spelling = self._renames.get(mapped, label)
        if mapped != label and self._key(name) == self._key(label):
            name = spelling = label
        elif (
            mapped != label
            and rules.gold
            and label_key(mapped, rules.task, False) != label_key(label, rules.task, False)
        ):
            problem = f"gold has the label {quoted(label)}, and --map names {quoted(mapped)}."
            return Meaning(REFUSED, f"{problem} Spell it as gold does or, if these are two labels, add --exact-labels")
        unwanted = self._key(name) in self._ignore or (self._only and self._key(name) not in self._only)
        # O is never a span's label. It may be a class, or a word's part of speech.
        no_span = name == OUTSIDE and (rules.task == "spans" or (rules.task != "labels" and label != OUTSIDE))
        if no_span or (unwanted and rules.task != "words"):  # a word is one whatever its tag
            return Meaning(LEFT_OUT, "", spelling, label)
        if rules.task == "words":
            name = "word"
        elif rules.unlabeled or not name:
            name = "span"
        elif rules.decided is not None and self._key(name) != self._key(rules.decided):
            name = f"not {rules.decided}"  # a threshold says only whether an item is positive
        key = self._key(name)
        lane = self._lanes.setdefault((self._key(label), key), next(self._fresh))
        prefix = PREFIXES[letter]
        offers, seeks = lane + (1 if prefix in (B, I) else _FAR), lane - (0 if prefix in (I, E) else _FAR)
        return Meaning(key, name, spelling, label, letter, prefix, lane, offers, seeks)

    def _key(self, label: str) -> str:
        return label_key(label, self._rules.task, self._rules.fold_case)

    def _of_name(self, name: str) -> Meaning:
        rules = self._rules
        name = self._named(name)
        if rules.gold and (name in rules.skip or (rules.id2label and name == str(IGNORED_ID))):
            return Meaning(SKIPPED)
        if rules.id2label and name.removeprefix("LABEL_").isdecimal() and name not in self._names_of_ids.values():
            return Meaning(REFUSED, f"--id2label has no name for {quoted(name)}; is it this model's?")
        if not rules.prefixed:
            return self.of_label(name)
        first, deeper = split_layers(name, rules.suffix)
        if deeper and rules.stacks and name not in self._renames:
            return self[first]._replace(deeper=deeper)
        tag = self._renames.get(name, name)
        if rules.runs and tag != OUTSIDE:  # a bare label is renamed like any other, once its run is decoded
            tag = name
        parsed = parse_tag(tag, rules.suffix, rules.runs)
        if parsed is None:
            return Meaning(REFUSED, self._not_a_tag(tag))
        letter, label = parsed
        return Meaning(LEFT_OUT) if letter == OUTSIDE else self.of_label(label, letter)

    def _not_a_tag(self, tag: str) -> str:
        suffix = self._rules.suffix
        found = not_a_tag(tag, suffix)
        if parse_tag(tag, not suffix):
            return f"{found} {'Drop --suffix' if suffix else 'For tags like PER-B, add --suffix'}"
        if tag.removeprefix("LABEL_").isdecimal() and tag != "0":
            return f"{found} If the tags are numbered, name them with --id2label"
        word = tag if tag.isprintable() and 0 < len(tag) < 30 else "TAG"
        if parse_tag(tag.partition("/")[0], suffix):  # as CRF++ -v1 prints
            return f"{found} If a confidence follows the slash, give it a column of its own"
        if tag in self._rules.skip:
            return f"{quoted(tag)} is predicted where gold has another tag, so --skip keeps it. Add `--map {word}=O`"
        ways_out = {
            "--scheme io": "each run of one label is a span",
            "--task labels": "each token has one label, like a part of speech",
            f"`--skip {word}`": "leave out the tokens where gold has it",
            f"`--map {word}=O`": "it means O",
            **({"--id2label": "the tags are numbered"} if tag in ("0", "LABEL_0") else {}),
        }
        return f"{found} Say what it means:" + "".join(f"\n  {way}: {why}" for way, why in ways_out.items())


def not_a_tag(tag: object, suffix: bool) -> str:
    return f"{quoted(tag)} is not a tag: a tag is O, or a prefix and a label, like {'PER-B' if suffix else 'B-PER'}."


# A training loop scores batch after batch with the same few tags, and parsing them would be half of each call.
@lru_cache(maxsize=16)
def _remembered(*rules: Any) -> Meanings:
    return Meanings(_Rules(*rules))


def meanings(settings: Settings, task: str, side: int, fold_case: bool, prefixed: bool) -> Meanings:
    """Where names are not `prefixed` tags, each is a whole label."""
    found = _remembered(
        task,
        fold_case,
        prefixed,
        side == GOLD and (fold_case or bool(settings.skip or settings.id2label)),
        settings.scheme[side] == "io",
        settings.suffix,
        settings.stacked_tags,
        settings.skip,
        settings.label_map,
        settings.id2label,
        settings.only,
        settings.ignore,
        settings.unlabeled,
        None if settings.threshold is None else settings.positive,
    )
    if len(found) > _MOST_REMEMBERED:
        _remembered.cache_clear()
    return found
