"""Counts, and the ratios that derive from them. A ratio with a zero denominator is 0."""

from __future__ import annotations

from dataclasses import dataclass


def ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0


def plain(number: float) -> float:
    """An int where the number is whole: only half credit and weights make fractions."""
    return int(number) if number == int(number) else float(number)


@dataclass(frozen=True, slots=True)
class Counts:
    """How many items each side has, and the credit that the predictions earned."""

    gold: float = 0
    pred: float = 0
    tp: float = 0

    @classmethod
    def of(cls, gold: float, pred: float, tp: float) -> Counts:
        return cls(gold, pred, tp) if type(gold + pred + tp) is int else cls(plain(gold), plain(pred), plain(tp))

    def __add__(self, other: Counts) -> Counts:
        return Counts.of(self.gold + other.gold, self.pred + other.pred, self.tp + other.tp)

    @property
    def fp(self) -> float:
        return self.pred - self.tp

    @property
    def fn(self) -> float:
        return self.gold - self.tp

    @property
    def precision(self) -> float:
        return ratio(self.tp, self.pred)

    @property
    def recall(self) -> float:
        return ratio(self.tp, self.gold)

    @property
    def f1(self) -> float:
        return ratio(2 * self.tp, self.gold + self.pred)

    def fbeta(self, beta: float) -> float:
        """The F-score in which recall counts `beta` times as much as precision."""
        # As a weighted mean of the two totals, no beta is too large or too small.
        inverse = 1 / beta if beta > 1 else beta
        lesser = inverse**2 / (1 + inverse**2)
        heavy, light = (self.gold, self.pred) if beta > 1 else (self.pred, self.gold)
        return ratio(self.tp, heavy + lesser * (light - heavy))

    def to_dict(self, beta: float | None = None) -> dict[str, float]:
        names = ("gold", "pred", "tp", "fp", "fn", "precision", "recall", "f1")
        return {name: getattr(self, name) for name in names} | ({"fbeta": self.fbeta(beta)} if beta else {})


@dataclass(frozen=True, slots=True, eq=False)
class Slice(Counts):
    """The counts of the records that have one value of a field. It equals any `Counts` with the same three counts."""

    records: int = 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Counts) and (self.gold, self.pred, self.tp) == (other.gold, other.pred, other.tp)

    def __hash__(self) -> int:
        return hash((self.gold, self.pred, self.tp))

    def to_dict(self, beta: float | None = None) -> dict[str, float]:
        return Counts.to_dict(self, beta) | {"records": self.records}


@dataclass(frozen=True, slots=True)
class Average:
    """Each label's ratios, averaged."""

    precision: float
    recall: float
    f1: float
    fbeta: float | None = None

    @classmethod
    def of(cls, labels: list[Counts], weights: list[float], beta: float | None) -> Average:
        def mean(values: list[float]) -> float:
            return ratio(sum(value * weight for value, weight in zip(values, weights, strict=True)), sum(weights))

        return cls(
            mean([counts.precision for counts in labels]),
            mean([counts.recall for counts in labels]),
            mean([counts.f1 for counts in labels]),
            mean([counts.fbeta(beta) for counts in labels]) if beta else None,
        )

    def to_dict(self) -> dict[str, float]:
        ratios = {"precision": self.precision, "recall": self.recall, "f1": self.f1}
        return ratios if self.fbeta is None else ratios | {"fbeta": self.fbeta}
