"""Every scoring option, declared once for the library, the command line and the signature."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from spaneval.model.arrays import Array, objects
from spaneval.model.errors import InputError, quoted
from spaneval.model.option_syntax import BySide, Option
from spaneval.model.schemes import SCHEMES
from spaneval.model.version import __version__

FORMATS = (
    *("conll", "conllu", "words", "tagged-words", "mecab", "json", "brat", "pubtator", "inline", "table"),
    *("parquet", "spacy", "webanno", "xml"),
)
SPAN_PARTS = ("start", "end", "length", "label", "text", "score")
MATCHES = ("strict", "partial", "overlap", "coverage")
HEADLINES = ("words", "tagged", "boundaries", "sentences", "sentence-ends", "tokens")
LIBRARY_ONLY = ""
GROUPS = ("Counting", "Labels", "More scores", "Tags", "Alignment", "Reading", LIBRARY_ONLY)  # as the help lists them
_ALWAYS_SIGNED = ("match", "scheme", "repair")


def _option(default: Any, *option: Any, **more: Any) -> Any:
    return field(default=default, metadata={"option": Option(*option, **more)})


_AUTO = ("auto", "auto")


@dataclass(frozen=True)
class Settings:
    """Checked options. Make them with `Settings.of`."""

    task: str = _option("auto", "value", "Counting", "What to count.", choices=("auto", "spans", "words", "labels"))
    format: BySide = _option(_AUTO, "sided", "Reading", "The files' format.", choices=("auto", *FORMATS))
    encoding: BySide = _option(("utf-8", "utf-8"), "sided", "Reading", "Any Python codec. Never guessed.", "CODEC")
    column: BySide = _option(
        _AUTO,
        "sided",
        "Reading",
        "The field that is scored: a heading, a key, a path such as result.found, a number, or layers such as 3+4.",
        "COLUMN",
    )
    token_column: BySide = _option(
        _AUTO, "sided", "Reading", "The field with the tokens or the text, named as for --column.", "COLUMN"
    )
    span_key: tuple[tuple[str, str], ...] = _option(
        (),
        "map",
        "Reading",
        f"Where a span has its {', '.join(SPAN_PARTS[:-1])} or score. Two paths are GOLD,PRED.",
        "ROLE=PATH",
    )
    id2label: tuple[tuple[str, str], ...] = _option(
        (), "names", "Reading", "The names of numbered tags: a model's config.json, or a name a line.", "FILE"
    )
    separator: BySide = _option(_AUTO, "sided", "Reading", "The character between words, or 'space'.", "CHAR")
    features: int = _option(1, "count", "Reading", "How many of an analyser's features make a word's tag.", "N")
    offsets: BySide = _option(
        _AUTO, "sided", "Reading", "What offsets count.", choices=("auto", "chars", "utf16", "bytes")
    )
    ends: BySide = _option(
        _AUTO,
        "sided",
        "Reading",
        "Whether the character at a span's end offset is part of it.",
        choices=("auto", "exclusive", "inclusive"),
    )
    scheme: BySide = _option(
        _AUTO, "sided", "Tags", "The tag scheme; bio and bioes are aliases.", choices=("auto", *SCHEMES)
    )
    suffix: bool = _option(False, "switch", "Tags", "Tags are written PER-B, not B-PER.")
    repair: str = _option(
        "keep", "value", "Tags", "What to do with ill-formed spans.", choices=("keep", "discard", "error")
    )
    skip: tuple[str, ...] = _option((), "list", "Tags", "Drop the positions where gold has this tag.", "TAG")
    only: tuple[str, ...] = _option((), "list", "Labels", "Score only this label.", "LABEL")
    ignore: tuple[str, ...] = _option((), "list", "Labels", "Leave this label out on both sides.", "LABEL")
    label_map: tuple[tuple[str, str], ...] = _option(
        (), "map", "Labels", "Rename a label on both sides, or map a whole tag to O.", "FROM=TO", flag="--map"
    )
    exact_labels: bool = _option(False, "switch", "Labels", "Letter case tells labels apart.")
    unlabeled: bool = _option(False, "switch", "Labels", "Treat all labels as one.")
    positive: str | None = _option(None, "value", "Labels", "The positive class of a labels task.", "LABEL")
    id: BySide = _option(
        _AUTO, "sided", "Alignment", "How records pair: by a field, by 'text', or in 'order'.", "FIELD"
    )
    align: str = _option(
        "auto", "value", "Alignment", "'position' ignores the tokens' text.", choices=("auto", "position")
    )
    allow_missing: bool = _option(False, "switch", "Alignment", "Score sentences that the other side lacks.")
    pieces: str = _option("first", "value", "Alignment", "Which tags of word pieces count.", choices=("first", "each"))
    headline: str = _option(
        "words", "value", "Counting", "Which score of a segmentation is the main one.", choices=HEADLINES
    )
    match: str = _option("strict", "value", "Counting", "What earns credit.", choices=MATCHES)
    span_text: str = _option(
        "auto", "value", "Counting", "Whether an exact match needs gold's text.", choices=("auto", "same", "any")
    )
    distinct: str = _option(
        "none",
        "value",
        "Counting",
        "Count each text and label once in a document, or once in all.",
        choices=("none", "document", "corpus"),
    )
    min_overlap: float | None = _option(
        None, "number", "Counting", "The least intersection over union that is an overlap.", "RATIO"
    )
    threshold: float | None = _option(
        None, "number", "Counting", "Drop the predictions whose confidence is lower.", "SCORE"
    )
    semeval: bool = _option(False, "switch", "More scores", "Add SemEval 2013's four modes.")
    beta: float | None = _option(None, "number", "More scores", "Add F-beta.", "BETA")
    vocab: Any = _option(
        None, "file", "More scores", "A word list or training data: adds recall on seen and unseen items.", "FILE"
    )
    by: tuple[str, ...] = _option(
        (), "keys", "More scores", "Add a score for each value of a field of gold's, or by document or length.", "KEY"
    )
    k: int | None = _option(None, "count", LIBRARY_ONLY, "Score the first k items of a ranked list.", flag="k")

    # Not options
    by_values: Mapping[str, Array] | None = field(default=None, compare=False)  # of the keys that came with their own
    between_annotators: bool = False  # a record that one side lacks is left out
    stacked_tags: bool = True  # the stand-ins for other tools take `B-ORG|U-LOC` for one tag, as those tools do

    @classmethod
    def of(cls, options: Mapping[str, Any]) -> Settings:
        """Settings from keyword arguments. None stands for the default."""
        if not options:
            return _DEFAULTS
        if unknown := options.keys() - OPTIONS.keys():
            raise TypeError(_unknown_option(min(unknown)))
        given = {name: OPTIONS[name].checked(value) for name, value in options.items() if value is not None}
        if not given:
            return _DEFAULTS
        if given.get("headline") == "tagged" and given.get("task", "auto") == "auto":
            given["task"] = "words"  # tags like B-NN would be read as spans
        if isinstance(by := options.get("by"), Mapping):
            given["by_values"] = {str(key): _each_record(key, values) for key, values in by.items()}
        settings = cls(**given)
        settings._check_together()
        return settings

    def __hash__(self) -> int:
        return hash(self.given)  # which is quick, and enough to tell the few settings in use apart

    @cached_property
    def given(self) -> tuple[str, ...]:
        """The names of the settings that are not at their defaults."""
        return tuple(name for name in OPTIONS if _differs(getattr(self, name), getattr(_DEFAULTS, name)))

    @cached_property
    def needs_lengths(self) -> bool:
        return self.match == "coverage" or self.min_overlap is not None or self.between_annotators

    def refuse_given(self, reasons: Mapping[str, str]) -> None:
        """`reasons` say, by name, why some options can have no effect."""
        for name in self.given:
            if name in reasons:
                raise InputError(f"{flag(name)} {reasons[name]}")

    def signature(self, task: str) -> str:
        """Every setting that can change a number, as given, and the version."""
        return f"task:{task}|{self._signed}|version:{__version__}"

    def as_flags(self) -> list[str]:
        """The settings that were given, as on the command line."""
        return [written for name in self.given for written in OPTIONS[name].as_flags(getattr(self, name))]

    @cached_property
    def _signed(self) -> str:
        names = dict.fromkeys(name for name in (*_ALWAYS_SIGNED, *self.given) if name not in ("task", "by"))
        return "|".join(f"{flag(name).lstrip('-')}:{OPTIONS[name].spelled(getattr(self, name))}" for name in names)

    @property
    def pairs_by_id(self) -> bool:
        """Beside another name, `text` is that of a field."""
        return self.id not in (("text", "text"), ("order", "order"))

    def _takes_away(self, label: str) -> bool:
        renames = dict(self.label_map)
        renamed = label in renames and label not in renames.values()
        return renamed or label in self.ignore or (bool(self.only) and label not in self.only)

    def _check_together(self) -> None:
        if self.repair != "keep" and self.scheme[1] == "auto":
            raise InputError(
                f"`--repair {self.repair}` needs to know what is well formed: name the scheme, as with --scheme iob2"
            )
        if self.id[0] != self.id[1] and "order" in self.id:
            raise InputError("records pair in order on both sides or on neither; add `--id order`, or name two fields")
        for part, _ in self.span_key:
            if part not in SPAN_PARTS:
                raise InputError(f"--span-key names one of {', '.join(SPAN_PARTS)}, not {quoted(part)}")
        if self.min_overlap is not None:
            if not 0 <= self.min_overlap <= 1:
                raise InputError(f"--min-overlap is a ratio from 0 to 1, not {self.min_overlap:g}")
            if self.match not in ("partial", "overlap") and not self.semeval:
                raise InputError("--min-overlap needs --match partial, --match overlap or --semeval")
        if self.distinct != "none" and (self.match != "strict" or self.semeval or self.vocab is not None):
            raise InputError("--distinct counts exact matches alone, so --match, --semeval and --vocab do not apply")
        if self.distinct != "none" and self.by:
            raise InputError("under --distinct a text may stand in several records, so --by does not apply")
        if self.headline not in ("words", "tokens") and self.match != "strict":
            raise InputError(f"`--headline {self.headline}` gives no partial credit; drop --match")
        if self.headline not in ("words", "tokens", "tagged") and self.vocab is not None:
            raise InputError(
                f"--vocab lists words, which `--headline {self.headline}` does not count; drop one of them"
            )
        if self.beta is not None and self.beta <= 0:
            raise InputError(f"--beta must be above 0, not {self.beta:g}")
        if self.task == "labels" and self.threshold is not None and self.positive is None:
            raise InputError("--threshold on labels needs --positive: the class that the scores are for")
        if self.task == "labels" and self.threshold is not None and (self.only or self.ignore):
            raise InputError("--threshold decides every item's class anew, so --only and --ignore do not apply")
        if self.positive is not None and self._takes_away(self.positive):
            raise InputError(f"--map, --only or --ignore takes away the positive class, {quoted(self.positive)}")
        if both := set(self.only) & set(self.ignore):
            raise InputError(f"{quoted(min(both))} is under both --only and --ignore; drop one of them")


OPTIONS: dict[str, Option] = {
    setting.name: option._replace(name=setting.name, flag=option.flag or "--" + setting.name.replace("_", "-"))
    for setting in fields(Settings)
    if (option := setting.metadata.get("option"))
}
_DEFAULTS = Settings()


def flag(name: str) -> str:
    """A setting's name on the command line, which messages use too."""
    return OPTIONS[name].flag


def as_keyword(option_flag: str, value: str | None = None) -> str:
    """A flag and its value as a Python call spells them."""
    name = _name_of(option_flag)
    syntax = OPTIONS[name].syntax if name in OPTIONS else "value"
    if syntax == "switch":
        return f"{name}=True"
    if value is None:
        return f"{name}="
    if syntax == "map":
        return '{}={{"{}": "{}"}}'.format(name, *value.partition("=")[::2])
    return f'{name}="{value}"'


def is_choice(option_flag: str, value: str) -> bool:
    option = OPTIONS.get(_name_of(option_flag))
    return option is not None and all(part in option.choices for part in value.split(","))


def _name_of(option_flag: str) -> str:
    renamed = (name for name, option in OPTIONS.items() if option.flag == option_flag)
    return next(renamed, option_flag.removeprefix("--").replace("-", "_"))


def _differs(value: object, default: object) -> bool:
    return value is not None if default is None else value != default  # a vocabulary may be an array


def _each_record(key: object, values: Any) -> Array:
    if isinstance(values, str | Mapping | Set) or not isinstance(values, Iterable):
        raise InputError(f"by takes a list under {quoted(key)}, with each record's value, not {quoted(values)}")
    return objects(list(values))


def _unknown_option(name: str) -> str:
    near = [option for option in OPTIONS if flag(option) == f"--{name}"]
    return f"unknown option {name!r}; " + (
        f"did you mean {near[0]!r}?" if near else f"the options are {', '.join(OPTIONS)}"
    )
