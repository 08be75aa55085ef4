"""A tally's scores, each derived when it is first asked for."""

from collections.abc import Mapping
from dataclasses import asdict
from functools import cached_property
from types import MappingProxyType
from typing import Any

from spaneval.core.block import GOLD, PRED
from spaneval.core.counts import Average, Counts, plain, ratio
from spaneval.core.notes import Note, notes_of
from spaneval.core.schemes import same_scheme
from spaneval.core.tally import Tally

WORD_SCORES = ("boundaries", "sentences", "tokens", "tagged")
SEMEVAL_MODES = ("strict", "exact", "partial", "type")


class _ByName(dict[str, Counts]):
    def __missing__(self, name: object) -> Counts:
        if isinstance(name, str) or str(name) not in self:
            raise KeyError(name)
        return self[str(name)]  # classes that were given as numbers


def _order(name: str) -> tuple[bool, int, str]:
    """Numbers by value, then the rest."""
    return not name.isdecimal(), len(name) * name.isdecimal(), name


class Summary:
    """Precision, recall and F1, overall and for each label, with all that goes with them."""

    tally: Tally

    def __init__(self, tally: Tally) -> None:
        self.__dict__["tally"] = tally

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"a result cannot be changed, so {name!r} cannot be set")

    def __delattr__(self, name: str) -> None:
        raise AttributeError(f"a result cannot be changed, so {name!r} cannot be deleted")

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.tally,)

    @property
    def task(self) -> str:
        return self.tally.task

    @property
    def signature(self) -> str:
        """Every setting that can change a number, and the version."""
        return self.tally.signature

    @cached_property
    def labels(self) -> Mapping[str, Counts]:
        """The counts of each label of either side, by name."""
        return MappingProxyType(_ByName(sorted(self.tally.labels.items(), key=lambda label: _order(label[0]))))

    @cached_property
    def micro(self) -> Counts:
        """All labels' counts pooled."""
        return Counts.of(*map(sum, zip((0, 0, 0), *self.tally.by_label.values(), strict=True)))

    @property
    def overall(self) -> Counts:
        """The headline: all labels pooled or, if one was named, the positive class."""
        return self.micro if self.positive is None else self.labels.get(self.positive, Counts())

    @property
    def positive(self) -> str | None:
        """The positive class, as gold spells it."""
        given = self.tally.settings.positive
        if given is None or self.tally.spellings is None:
            return given
        return next((name for name in self.labels if name.casefold() == given.casefold()), given)

    @property
    def precision(self) -> float:
        return self.overall.precision

    @property
    def recall(self) -> float:
        return self.overall.recall

    @property
    def f1(self) -> float:
        return self.overall.f1

    @property
    def fbeta(self) -> float | None:
        beta = self.tally.settings.beta
        return self.overall.fbeta(beta) if beta else None

    @property
    def tp(self) -> float:
        return self.overall.tp

    @property
    def fp(self) -> float:
        return self.overall.fp

    @property
    def fn(self) -> float:
        return self.overall.fn

    @property
    def tn(self) -> float | None:
        """With a positive class: the items that neither side gives it."""
        if self.positive is None:
            return None
        return plain(max(self.tally.others["items"].gold - self.overall.gold - self.overall.fp, 0))

    @cached_property
    def confusion(self) -> Mapping[str, Mapping[str, float]] | None:
        """In the labels task: how many items of each gold class were given each predicted class."""
        if self.task != "labels":
            return None
        rows: dict[str, dict[str, float]] = {name: {} for name, counts in self.labels.items() if counts.gold}
        for (gold, pred), items in sorted(self.tally.confusion.items(), key=lambda cell: _order(cell[0][1])):
            rows[gold][pred] = plain(items)
        return MappingProxyType({gold: MappingProxyType(row) for gold, row in rows.items()})

    @cached_property
    def macro(self) -> Average:
        """The plain mean over the labels of either side."""
        return Average.of(list(self.labels.values()), [1] * len(self.labels), self.tally.settings.beta)

    @cached_property
    def weighted(self) -> Average:
        """The mean over labels, weighted by their gold counts."""
        labels = list(self.labels.values())
        return Average.of(labels, [counts.gold for counts in labels], self.tally.settings.beta)

    @cached_property
    def schemes(self) -> tuple[str | None, str | None]:
        """Each side's tag scheme, as given or as found; None for a side with no tags."""
        gold_forms, pred_forms = self.tally.forms
        given = self.tally.settings.scheme
        gold = gold_forms.scheme(given[GOLD]) if gold_forms else None
        return gold, pred_forms.scheme(given[PRED], gold or "iob2") if pred_forms else None

    @property
    def accuracy(self) -> float | None:
        """The share of tags that agree, before any repair; None unless they pair in one scheme."""
        if self.task == "labels":
            return self.micro.recall
        gold, pred = self.schemes
        if self.tally.tags is None or (gold and pred and not same_scheme(gold, pred)):
            return None
        return self.tally.tags.recall

    @property
    def boundaries(self) -> Counts | None:
        """Word ends, other than those of gold's sentences."""
        return self.tally.others.get("boundaries")

    @property
    def sentences(self) -> Counts | None:
        return self.tally.others.get("sentences")

    @property
    def tokens(self) -> Counts | None:
        """CoNLL-U's surface tokens."""
        return self.tally.others.get("tokens")

    @property
    def tagged(self) -> Counts | None:
        """Words whose part of speech is right too."""
        return self.tally.others.get("tagged")

    @property
    def iv(self) -> Counts | None:
        """Gold items in the vocabulary. Only `gold`, `tp` and `recall` have meaning, here and in `oov`."""
        return self.tally.others.get("iv")

    @property
    def oov(self) -> Counts | None:
        return self.tally.others.get("oov")

    @property
    def oov_rate(self) -> float | None:
        return ratio(self.oov.gold, self.oov.gold + self.iv.gold) if self.oov and self.iv else None

    @property
    def semeval(self) -> Mapping[str, Counts] | None:
        if not self.tally.settings.semeval:
            return None
        return MappingProxyType({mode: self.tally.others[f"semeval {mode}"] for mode in SEMEVAL_MODES})

    @cached_property
    def notes(self) -> tuple[Note, ...]:
        return tuple(notes_of(self.tally, self.schemes))

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON, as `--json` prints it. Ratios run from 0 to 1 and are not rounded."""
        beta = self.tally.settings.beta
        found: dict[str, Any] = {
            "task": self.task,
            "match": self.tally.settings.match,
            "overall": self.overall.to_dict(beta),
            "labels": {name: counts.to_dict(beta) for name, counts in self.labels.items()},
            "macro": self.macro.to_dict(),
            "weighted": self.weighted.to_dict(),
        }
        if self.accuracy is not None:
            found["accuracy"] = self.accuracy
        if self.tn is not None:
            found["overall"]["tn"] = self.tn
        if self.confusion is not None:
            found["confusion"] = {gold: dict(row) for gold, row in self.confusion.items()}
        for name in WORD_SCORES:
            if counts := self.tally.others.get(name):
                found[name] = counts.to_dict(beta)
        if self.oov and self.iv:
            for name, counts in (("oov", self.oov), ("iv", self.iv)):
                found[name] = {"gold": plain(counts.gold), "tp": plain(counts.tp), "recall": counts.recall}
            found["oov_rate"] = self.oov_rate
        if self.semeval:
            found["semeval"] = {mode: counts.to_dict(beta) for mode, counts in self.semeval.items()}
        return found | {"notes": list(map(asdict, self.notes)), "signature": self.signature}
