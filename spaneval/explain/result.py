"""What every scoring function returns: a tally's scores, each derived when it is first asked for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import cached_property
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal

from spaneval.explain.printable import Printable
from spaneval.model.arrays import Array
from spaneval.model.block import GOLD, PRED, SIDES
from spaneval.model.classes import label_key
from spaneval.model.counts import Average, Counts, Slice, plain, ratio
from spaneval.model.remarks import OFFSETS, SEARCHED, Remark
from spaneval.model.schemes import same_scheme
from spaneval.scoring.notes import Note, notes_of
from spaneval.scoring.tally import Tally

if TYPE_CHECKING:
    from spaneval.explain.curve import Curve
    from spaneval.explain.errors import Errors
    from spaneval.render.document import Document, Table
    from spaneval.render.tables import TableForm

WORD_SCORES = ("words", "boundaries", "sentences", "sentence-ends", "tokens", "tagged")
SEMEVAL_MODES = ("strict", "exact", "partial", "type")


class _ByName(dict[str, Counts]):
    def __missing__(self, name: object) -> Counts:
        """A class is found by any of its spellings, such as 1, "1" and True."""
        key = label_key(str(name), "labels", fold_case=False)
        for known, counts in self.items():
            if label_key(known, "labels", fold_case=False) == key:
                return counts
        raise KeyError(name)


def label_order(name: str) -> tuple[bool, int, str]:
    """Numbers by value, then the rest."""
    return not name.isdecimal(), len(name) * name.isdecimal(), name


def natural_order(name: str) -> tuple[bool, list[tuple[bool, int, str]]]:
    """`6-10` comes before `11-20`, and `(none)` last."""
    return name == "(none)", list(map(label_order, re.findall(r"\d+|\D+", name)))


class Result(Printable):
    """Precision, recall and F1, overall and for each label. It pickles, and adds: `sum(results)` pools the counts."""

    tally: Tally

    def __init__(self, tally: Tally) -> None:
        self.__dict__["tally"] = tally

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (self.tally,)

    def __add__(self, other: Result) -> Result:
        return Result(self.tally + other.tally) if isinstance(other, Result) else NotImplemented

    def __radd__(self, other: Literal[0]) -> Result:
        return self if isinstance(other, int) and not other else NotImplemented

    def __eq__(self, other: object) -> bool:
        """Equal scores, notes and settings, however the input was read."""
        return self._scores() == other._scores() if isinstance(other, Result) else NotImplemented

    def __hash__(self) -> int:
        return hash((self.overall, self.signature))

    def __repr__(self) -> str:
        return (
            f"<Result precision={self.precision:.4f} recall={self.recall:.4f} f1={self.f1:.4f} "
            f"tp={self.tp} fp={self.fp} fn={self.fn}>"
        )

    def errors(self, kind: str | Iterable[str] = (), label: str | Iterable[str] = (), top: int | None = None) -> Errors:
        """What went wrong and where, optionally of some kinds or labels only, listing the first `top`."""
        from spaneval.explain.errors import Errors

        return Errors(self, kind, label, top)

    def curve(self, precision: float | None = None, recall: float | None = None) -> Curve:
        """The scores at every confidence threshold. Give a precision or a recall to find the threshold for it."""
        from spaneval.explain.curve import Curve

        return Curve.of(self, precision, recall)

    def records(self) -> dict[str, Array]:
        """Arrays with an entry for each of gold's records: `id`, `gold`, `pred`, `tp`, `fp`, `fn` and `f1`.

        A record with nothing on either side has F1 1. Where gold has no ids, the records are numbered from 1.
        """
        from spaneval.explain.slices import records_of

        return records_of(self.tally)

    def metrics(self) -> dict[str, float]:
        """Every score under a flat name, such as `f1`, `macro_f1` or `PER_recall`, as experiment trackers take them."""
        from spaneval.explain.metrics import metrics_of

        return metrics_of(self)

    @cached_property
    def slices(self) -> Mapping[str, Mapping[str, Slice]]:
        """For each key of `by`, the headline's counts in the records with each of its values."""

        def in_order(slices: dict[str, tuple[float, ...]]) -> Iterable[tuple[str, Slice]]:
            for name in sorted(slices, key=natural_order):
                gold, tp, fp, records = slices[name]
                yield name, Slice(plain(gold), plain(tp + fp), plain(tp), int(records))

        return MappingProxyType({key: MappingProxyType(dict(in_order(own))) for key, own in self.tally.slices.items()})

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
        return MappingProxyType(_ByName(sorted(self.tally.labels.items(), key=lambda label: label_order(label[0]))))

    @property
    def micro(self) -> Counts:
        """All labels' counts pooled."""
        return Counts.of(*map(sum, zip((0, 0, 0), *self.tally.by_label.values(), strict=True)))

    @property
    def overall(self) -> Counts:
        """The headline: all labels pooled or, if one was named, the positive class."""
        return self.micro if self.tally.settings.positive is None else self.labels.get(self.positive or "", Counts())

    @property
    def positive(self) -> str | None:
        """The positive class, as gold spells it."""
        given, key = self.tally.settings.positive, self.tally.key
        return None if given is None else next((name for name in self.labels if key(name) == key(given)), given)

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
        for (gold, pred), items in sorted(self.tally.confusion.items(), key=lambda cell: label_order(cell[0][1])):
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
    def words(self) -> Counts | None:
        """In the words task, whatever the headline."""
        return self.tally.others.get("words")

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

    @property
    def pairing(self) -> dict[str, Any]:
        """How the sides were paired, how many strings were placed by search, and any offsets that strings proved."""
        (by, fields), remarks = self.tally.pairing, self.tally.remarks
        proven = {side: remarks[code].examples[0] for side, code in zip(SIDES, OFFSETS, strict=True) if code in remarks}
        return {
            "by": by,
            "fields": fields and list(fields),
            "searched": remarks.get(SEARCHED, Remark()).times,
            "offsets": proven,
        }

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON, as `--json` prints it. Ratios run from 0 to 1 and are not rounded."""
        return self._scores() | {"pairing": self.pairing}

    def _scores(self) -> dict[str, Any]:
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
        if self.task == "words":
            found["headline"] = self.tally.settings.headline
        for name in WORD_SCORES:
            if counts := self.tally.others.get(name):
                found[name.replace("-", "_")] = counts.to_dict(beta)
        if self.oov and self.iv:
            for name, counts in (("oov", self.oov), ("iv", self.iv)):
                found[name] = {"gold": plain(counts.gold), "tp": plain(counts.tp), "recall": counts.recall}
            found["oov_rate"] = self.oov_rate
        if self.semeval:
            found["semeval"] = {mode: counts.to_dict(beta) for mode, counts in self.semeval.items()}
        if self.slices:
            found["slices"] = {
                key: {name: one.to_dict(beta) for name, one in own.items()} for key, own in self.slices.items()
            }
        return found | {"notes": list(map(asdict, self.notes)), "signature": self.signature}

    def _report(self) -> Document:
        from spaneval.render.scores import score_report

        return score_report(self)

    def _table(self, form: TableForm) -> Table:
        from spaneval.render.scores import score_table

        return score_table(self)
