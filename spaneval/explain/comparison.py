"""Systems on one gold: an interval for each one's F1, and a paired test of each against the first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from numbers import Integral
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from spaneval.explain.ledger import ENOUGH_UNITS, Ledger
from spaneval.explain.printable import Printable
from spaneval.explain.resampling import bootstrap, holm, interval, p_value
from spaneval.explain.result import Result
from spaneval.explain.same_gold import check_same_gold
from spaneval.explain.slices import Intervals, slice_intervals
from spaneval.explain.units import Units, sentence_name, units_of
from spaneval.model.block import PRED
from spaneval.model.counts import Counts
from spaneval.model.errors import InputError, counted, quoted
from spaneval.scoring.notes import Note

if TYPE_CHECKING:
    from spaneval.render.document import Document, Table
    from spaneval.render.tables import TableForm

RESAMPLES, SEED = 10_000, 0
ENOUGH_RESAMPLES, MOST_RESAMPLES = 1000, 1_000_000
ALPHA = 0.05


@dataclass(frozen=True, slots=True)
class System:
    name: str
    overall: Counts
    ci: tuple[float, float]  # the 95% interval of its F1
    result: Result = field(repr=False, compare=False)  # its scores and notes, without the spans
    oov_ci: tuple[float, float] | None = None  # with a vocabulary, the interval of its recall on unseen items
    slice_cis: Intervals = field(default_factory=dict, repr=False, compare=False)

    def scores(self) -> dict[str, Any]:
        """The result's JSON, with the intervals of its parts."""
        scores = self.result.to_dict()
        if self.oov_ci:
            scores["oov"]["ci"] = list(self.oov_ci)
        for key, own in self.slice_cis.items():
            for name, ci in own.items():
                scores["slices"][key][name]["ci"] = ci and list(ci)
        return scores

    def to_dict(self) -> dict[str, Any]:
        scores = self.scores()
        more: dict[str, Any] = {
            name: scores[name]
            for name in ("iv", "oov", "oov_rate", "semeval", "slices", "notes", "pairing")
            if name in scores
        }
        return {"name": self.name, "overall": scores["overall"], "ci": list(self.ci), **more}


@dataclass(frozen=True, slots=True)
class Difference:
    """System `b` against the baseline, `a`."""

    a: str
    b: str
    delta: float  # b's F1 minus a's
    ci: tuple[float, float]
    p: float
    p_adjusted: float  # by Holm's method, over all the pairs
    oov: Difference | None = None  # with a vocabulary, the same for recall on unseen items

    @property
    def significant(self) -> bool:
        return self.p_adjusted <= ALPHA

    def to_dict(self) -> dict[str, Any]:
        found = {name: getattr(self, name) for name in ("a", "b", "delta", "ci", "p", "p_adjusted", "significant")}
        return found | {"ci": list(self.ci)} | ({"oov": self.oov.to_dict()} if self.oov else {})


@dataclass(frozen=True, repr=False)
class Comparison(Printable):
    """What `compare` returns: intervals and paired tests."""

    systems: tuple[System, ...]
    pairs: tuple[Difference, ...]  # one for each system after the first
    unit: str  # what was resampled: document, sentence, record, set, item or run
    units: int
    resamples: int
    seed: int
    notes: tuple[Note, ...]  # about the resampling; each system has its own too

    @classmethod
    def of(
        cls,
        results: Sequence[Result],
        resamples: int = RESAMPLES,
        seed: int = SEED,
        names: Sequence[str] | None = None,
        ledgers: Sequence[Ledger] = (),
    ) -> Self:
        """The first result is the baseline. With no other, there is only its interval.

        `ledgers` are for results that kept no stretches; see `Ledger.for_comparing`.
        """
        check_resampling(resamples, seed)
        resamples, seed = int(resamples), int(seed)
        names = checked_names(results, names, "compare")
        for name, result in zip(names, results, strict=True):
            if result.slices.keys() != results[0].slices.keys():
                raise InputError(f"{names[0]} and {name} are sliced by other keys; score both with the same by")
        tallies, sentence = [result.tally for result in results], sentence_name(results[0].tally)
        ledgers = ledgers or [Ledger.for_comparing(one.settings, len(tallies)).filled(one) for one in tallies]
        if digests := [ledger.digest for ledger in ledgers if ledger.digest]:
            check_same_gold(tallies, digests, names)
        units = units_of(ledgers, sentence)
        intervals, pairs = _resampled(units, [result.f1 for result in results], names, resamples, seed)
        systems = [
            System(
                name,
                result.overall,
                ci,
                Result(replace(result.tally, stretches=None)),
                None,
                slice_intervals(ledger, resamples, seed),
            )
            for name, result, ledger, ci in zip(names, results, ledgers, intervals, strict=True)
        ]
        if recalls := [result.oov.recall for result in results if result.oov and result.oov.gold]:
            intervals, unseen = _resampled(units_of(ledgers, sentence, unseen=True), recalls, names, resamples, seed)
            systems = [replace(system, oov_ci=ci) for system, ci in zip(systems, intervals, strict=True)]
            pairs = [replace(pair, oov=oov) for pair, oov in zip(pairs, unseen, strict=True)]
        notes = tuple(_notes(units, resamples, results[0]))
        return cls(tuple(systems), tuple(pairs), units.name, units.counts.shape[2], resamples, seed, notes)

    @property
    def mean(self) -> float:
        """Of the systems' F1, for when they are runs of one model."""
        return float(np.mean([system.overall.f1 for system in self.systems]))

    @property
    def sd(self) -> float | None:
        """The sample standard deviation of the systems' F1; None for one system."""
        return float(np.std([system.overall.f1 for system in self.systems], ddof=1)) if self.pairs else None

    @property
    def signature(self) -> str:
        """Every setting that can change a number, and the version."""
        scoring, mark, version = self.systems[0].result.signature.rpartition("|version:")
        return f"{scoring}|resamples:{self.resamples}|seed:{self.seed}|unit:{self.unit}{mark}{version}"

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON, as `spaneval compare --json` prints it."""
        tally = self.systems[0].result.tally
        return {
            "task": tally.task,
            "match": tally.settings.match,
            "systems": [system.to_dict() for system in self.systems],
            "mean": self.mean,
            "sd": self.sd,
            "pairs": [pair.to_dict() for pair in self.pairs],
            **{name: getattr(self, name) for name in ("unit", "units", "resamples", "seed")},
            "notes": list(map(asdict, self.notes)),
            "signature": self.signature,
        }

    def scores_dict(self) -> dict[str, Any]:
        """The first system's scores with their interval, as `spaneval score --ci --json` prints them."""
        scores = self.systems[0].scores()
        scores["notes"] += map(asdict, self.notes)
        return scores | {"signature": self.signature, "ci": list(self.systems[0].ci)}

    @property
    def verdict(self) -> str:
        """What the tests found, in plain words, a line for each pair."""
        from spaneval.render.comparison import verdicts, with_short_names

        return "\n".join(paragraph.text for paragraph in verdicts(with_short_names(self)))

    def __repr__(self) -> str:
        systems = "; ".join(f"{one.name} f1={one.overall.f1:.4f}" for one in self.systems)
        return f"<Comparison {systems}>"

    def _report(self) -> Document:
        from spaneval.render.comparison import comparison_report

        return comparison_report(self)

    def _table(self, form: TableForm) -> Table:
        from spaneval.render.comparison import comparison_table

        return comparison_table(self, form)


def _resampled(
    units: Units, observed: list[float], names: list[str], resamples: int, seed: int
) -> tuple[list[tuple[float, float]], list[Difference]]:
    """The interval of each system's score, and each later system's difference from the first."""
    scores = bootstrap(units.counts, resamples, seed).T
    p_values = [p_value(units.counts[0], counts, resamples, seed) for counts in units.counts[1:]]
    later = zip(names[1:], observed[1:], scores[1:], p_values, holm(p_values), strict=True)
    return list(map(interval, scores)), [
        Difference(names[0], name, score - observed[0], interval(drawn - scores[0]), p, adjusted)
        for name, score, drawn, p, adjusted in later
    ]


def check_resampling(resamples: object, seed: object) -> None:
    if not isinstance(resamples, Integral) or not 1 <= int(resamples) <= MOST_RESAMPLES:
        raise InputError(f"--resamples takes a whole number from 1 to {MOST_RESAMPLES:,}, not {quoted(resamples)}")
    if not isinstance(seed, Integral) or int(seed) < 0:
        raise InputError(f"--seed takes a whole number from 0 up, not {quoted(seed)}")


def checked_names(results: Sequence[Result], given: Sequence[str] | None, function: str) -> list[str]:
    """The systems' names, once it is sure that they were scored alike."""
    for result in results:
        if not isinstance(result, Result):
            way_out = f"write {function}(*results)" if isinstance(result, list | tuple) else "score each system first"
            raise InputError(f"{function} takes results, one an argument, not {quoted(result)}; {way_out}")
    if given is not None and (isinstance(given, str) or len(given) != len(results)):
        raise InputError(f"names takes a list of {counted(len(results), 'name')}, not {quoted(given)}")
    names = _default_names(results) if given is None else list(map(str, given))
    for name, result in zip(names, results, strict=True):
        if result.signature != results[0].signature:
            raise InputError(
                "results made with different settings cannot be compared:\n"
                f"  {names[0]}: {results[0].signature}\n  {name}: {result.signature}"
            )
    return names


def _default_names(results: Sequence[Result]) -> list[str]:
    readings = (result.tally.readings[PRED] for result in results)
    return [reading.name if reading.is_file else f"system {at}" for at, reading in enumerate(readings, 1)]


def _notes(units: Units, resamples: int, first: Result) -> Iterator[Note]:
    filled = int(np.count_nonzero(units.counts[:, 1].any(axis=0)))
    if filled < ENOUGH_UNITS:
        message = (
            f"F1 rests on only {counted(filled, units.name)}. With fewer than {ENOUGH_UNITS}, intervals come out too "
            "narrow and a test can show little. Score more data."
        )
        yield Note("few-units", filled, message)
    if small := sum(one.records < ENOUGH_UNITS for own in first.slices.values() for one in own.values()):
        message = f"{counted(small, 'slice')} with under {ENOUGH_UNITS} records: their intervals come out too narrow."
        yield Note("small-slices", small, message)
    if resamples < ENOUGH_RESAMPLES:
        message = (
            f"With only {counted(resamples, 'resample')}, intervals and p-values change much with the seed. "
            f"Use at least {ENOUGH_RESAMPLES:,}."
        )
        yield Note("few-resamples", resamples, message)
