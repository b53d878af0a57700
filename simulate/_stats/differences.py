"""The difference between two runs in one metric: whether it is real, and whether it is enough to matter."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import chdtrc, ndtr, stdtr

from simulate._stats.intervals import ALPHA, Estimate, EstimateOverSeeds, Z, critical_t, critical_z, wilson
from simulate._stats.metrics import METRICS, Metric, Values, metric
from simulate._stats.pairing import Residuals, paired_error
from simulate._stats.summary import Summary

DIFFERS, SLIGHT, ALIKE, UNDECIDED = "differs", "slight", "alike", "undecided"

LEAST_MARGIN = 0.02  # 2 in 100 games or turns, which is the whole margin of a share
MEAN_MARGIN = 0.05  # of the mean's size

_POWER_Z = critical_z(0.4)  # 80% power
_UNSETTLED_WIDTH = 0.4  # in standard errors: a normal estimate falls in such a band 16% of the time at most

_LEADING = ("turns", "first_share")  # in tables; the others keep the order of METRICS
_COMPARED = tuple(dict.fromkeys([*_LEADING, *(known.name for known in METRICS if known.compared)]))


def compared_metrics(summaries: Sequence[Summary]) -> list[Metric]:
    """The metrics that are tested: the endings that vary, and one figure for each other question."""
    games = sum(summary.games for summary in summaries)
    endings = dict.fromkeys(f"ending.{name}" for summary in summaries for name in summary.tally.endings)
    names = [name for name in endings if 0 < sum(summary.tally.count(name) for summary in summaries) < games]
    names += [name for name in _COMPARED if all(name in summary.tally.sums for summary in summaries)]
    if not {"white_first", "black_first"} <= {kind for run in summaries for kind in run.tally.examples}:
        names.remove("first_share")  # one colour always begins, so this is that colour's share again
    return [metric(name) for name in names]


def telling_first(names: Sequence[str]) -> list[str]:
    """The order in which to show metrics that differ. The first of several endings is just the remainder."""
    is_remainder = len(names) > 1 and names[1].startswith("ending.")
    return [*names[1:], names[0]] if is_remainder else list(names)


class LoneEnding(NamedTuple):
    """An ending that came about on one `side` of a comparison only."""

    side: int
    is_impossible: bool  # the rules of the other side have no such ending


def lone_ending(name: str, *sides: Sequence[Summary]) -> LoneEnding | None:
    seen = [any(run.tally.count(name) for run in side) for side in sides]
    if not name.startswith("ending.") or seen[0] == seen[1]:
        return None
    side = seen.index(True)
    return LoneEnding(side, not any(name in run.tally.sums for run in sides[1 - side]))


def margin(measured: Metric, size: float, as_released: bool = False) -> float:
    """The largest difference that is taken not to matter. In release 0.1.0 that of a mean had no floor."""
    if measured.is_percentage:
        return LEAST_MARGIN
    return max(MEAN_MARGIN * abs(size), 0.0 if as_released else LEAST_MARGIN)


def holm(p_values: ArrayLike) -> Values:
    values = np.asarray(p_values, dtype=float)
    order, adjusted = np.argsort(values), np.empty_like(values)
    adjusted[order] = np.maximum.accumulate(values[order] * np.arange(len(values), 0, -1))
    return adjusted.clip(max=1)


def conclude(
    low: float, high: float, p_holm: float, allowed: float, lone: LoneEnding | None = None
) -> tuple[str, bool]:
    """The conclusion, and whether the difference is shown to matter.

    That an ending happens at all matters, however seldom, so a lone ending has no margin. If the other rules
    lack it, one game is proof.
    """
    is_small = not lone and -allowed <= low and high <= allowed
    if p_holm >= ALPHA and not (lone and lone.is_impossible):
        return ALIKE if is_small else UNDECIDED, False
    return SLIGHT if is_small else DIFFERS, bool(lone or low > allowed or high < -allowed)


@dataclass(frozen=True)
class MetricDifference:
    """`a` less `b`: Newcombe's interval and Agresti and Caffo's test for shares, Welch's for the rest."""

    metric: Metric
    a: Estimate
    b: Estimate
    lone: LoneEnding | None = None
    as_released: bool = False  # with the margins and the advice of release 0.1.0

    @property
    def value(self) -> float:
        return self.a.value - self.b.value

    @property
    def error(self) -> float:
        return math.hypot(self.a.error, self.b.error)

    @property
    def testable(self) -> bool:
        return not math.isnan(self.error)

    @property
    def margin(self) -> float:
        return margin(self.metric, max(abs(self.a.value), abs(self.b.value)), self.as_released)

    def interval(self, alpha: float = ALPHA) -> tuple[float, float]:
        if self._is_binomial:
            a, b, z = self.a.value, self.b.value, critical_z(alpha)
            (a_low, a_high), (b_low, b_high) = wilson(a, self.a.games, z), wilson(b, self.b.games, z)
            return a - b - math.hypot(a - a_low, b_high - b), a - b + math.hypot(a_high - a, b - b_low)
        half = self.error and critical_t(self._freedom, alpha) * self.error
        return self.value - half, self.value + half

    @property
    def p(self) -> float:
        if self._is_binomial:
            m, n = self.a.games + 2, self.b.games + 2
            a, b = (self.a.value * self.a.games + 1) / m, (self.b.value * self.b.games + 1) / n
            return 2 * float(ndtr(-abs(a - b) / math.sqrt(a * (1 - a) / m + b * (1 - b) / n)))
        if not self.error:  # each run has one value throughout: the chance of that if they are shuffled
            fewer = min(self.a.games, self.b.games, 500)
            return 2 / math.comb(2 * fewer, fewer) if self.value else 1.0
        return 2 * float(stdtr(self._freedom, -abs(self.value) / self.error))

    @property
    def effect_size(self) -> float:
        """Cohen's d: the difference in standard deviations of one game."""
        squares = sum((_dice_error(e) * e.games) ** 2 for e in (self.a, self.b))
        pooled = math.sqrt(squares / (self.a.games + self.b.games))
        return self.value / pooled if pooled else math.copysign(math.inf, self.value) if self.value else 0.0

    def games_to_settle(self, games: int, tests: int) -> int | None:
        """Games of each that settle it at least four times in five, wherever in its interval the gap lies.

        A new run stays undecided only if its estimate is too large to be shown small and too small to be
        shown real. So either that band must be narrow, or the whole interval must lie well beyond it.
        """
        if self._has_seeds:  # no number of games makes up for too few training seeds
            return None
        z, (low, high) = critical_z(ALPHA / tests), self.interval()
        if self.as_released:  # which took the gap to be just as it was seen
            error = max(abs(self.value) / (z + _POWER_Z), (self.margin - abs(self.value)) / (Z + _POWER_Z))
        else:
            error = max(self.margin / (Z + z - _UNSETTLED_WIDTH), max(low, -high) / (z + _POWER_Z))
        needed = games * (self.error / error) ** 2
        if self.lone and not self.as_released:  # it must come about often enough, even at its lowest rate
            needed = max(needed, ((z + _POWER_Z) ** 2 + Z**2) / (self.a, self.b)[self.lone.side].low)
        needed = max(needed, games + 1)
        step = 10 ** max(0, math.floor(math.log10(needed)) - 1)
        return int(math.ceil(needed / step) * step)

    @property
    def _has_seeds(self) -> bool:
        return any(isinstance(estimate, EstimateOverSeeds) for estimate in (self.a, self.b))

    @property
    def _is_binomial(self) -> bool:
        return self.metric.kind == "share" and not self._has_seeds

    @property
    def _freedom(self) -> float:
        return self.error**4 / sum(e.error**4 / _freedom_of(e) for e in (self.a, self.b))


@dataclass(frozen=True, kw_only=True)
class PairedDifference(MetricDifference):
    """`a` less `b` where both had the same dice: a paired t interval and test."""

    residuals: Residuals

    @cached_property
    def parts(self) -> Values:
        return np.asarray(self.residuals.parts[0] - self.residuals.parts[1])

    @property
    def error(self) -> float:
        return float(paired_error(self.parts, self.residuals.steps.max()))

    def interval(self, alpha: float = ALPHA) -> tuple[float, float]:
        error = paired_error(self.parts, self.residuals.steps.max(), critical_z(alpha))
        half = critical_t(self.residuals.freedom, alpha) * float(error)
        most = 1.0 if self.metric.is_percentage else math.inf
        return max(self.value - half, -most), min(self.value + half, most)

    @property
    def p(self) -> float:
        return 2 * float(stdtr(self.residuals.freedom, -abs(self.value) / self.error))


def difference(measured: Metric, one: Summary, other: Summary, as_released: bool) -> MetricDifference:
    """`one` less `other`, paired if their games allow it."""
    name = measured.name
    a, b, lone = one.estimate(name), other.estimate(name), lone_ending(name, [one], [other])
    unpaired = MetricDifference(measured, a, b, lone, as_released)
    residuals = Residuals.of(name, [(one.tally.blocks, a), (other.tally.blocks, b)], one.games)
    if residuals is None or not unpaired.testable:
        return unpaired
    return PairedDifference(measured, a, b, lone, residuals=residuals)


def p_of_disagreement(gaps: Sequence[MetricDifference]) -> float:
    """Cochran's Q: the chance of gaps as unlike as these, if they are truly one."""
    covariance = np.diag([max(gap.error, 1e-9) ** 2 for gap in gaps])
    # Gaps on the same dice rise and fall together.
    paired = [(index, gap) for index, gap in enumerate(gaps) if isinstance(gap, PairedDifference)]
    for row, gap in paired:
        for column, other in paired:
            if row != column and len(gap.parts) == len(other.parts):
                covariance[row, column] = gap.parts @ other.parts
        # The error of a few training seeds is itself uncertain.
        covariance[row, row] *= (critical_t(gap.residuals.freedom) / Z) ** 2
    values, weights = np.array([gap.value for gap in gaps]), np.linalg.inv(covariance)
    spread = values - (weights @ values).sum() / weights.sum()
    return float(chdtrc(len(gaps) - 1, max(spread @ weights @ spread, 0.0)))


def _freedom_of(estimate: Estimate) -> int:
    """The degrees of freedom of its error."""
    return (estimate.seeds if isinstance(estimate, EstimateOverSeeds) else estimate.games) - 1


def _dice_error(estimate: Estimate) -> float:
    return estimate.dice_error if isinstance(estimate, EstimateOverSeeds) else estimate.error
