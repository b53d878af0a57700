"""Estimates with 95% intervals. The unit is the game or the training seed, never the turn."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import NormalDist

from scipy.special import bdtr, bdtrik, stdtrit

ALPHA = 0.05


def critical_z(alpha: float) -> float:
    return -NormalDist().inv_cdf(alpha / 2)


def critical_t(freedom: float, alpha: float = ALPHA) -> float:
    return -float(stdtrit(freedom, alpha / 2))


Z = critical_z(ALPHA)


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure with its 95% interval and standard error, from `games` games. What is unknown is NaN."""

    value: float
    low: float
    high: float
    games: int
    error: float = math.nan

    @property
    def known(self) -> bool:
        return not math.isnan(self.value)

    def __eq__(self, other: object) -> bool:
        return self._figures() == other._figures() if isinstance(other, Estimate) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._figures())

    def _figures(self) -> tuple[float | None, ...]:
        """With None for NaN, which would not equal its own copy."""
        figures = (self.value, self.low, self.high, self.games, self.error)
        return tuple(None if math.isnan(figure) else figure for figure in figures)


UNKNOWN = Estimate(math.nan, math.nan, math.nan, 0)


def wilson(share: float, size: float, z: float = Z) -> tuple[float, float]:
    shrink = 1 + z * z / size
    centre = (share + z * z / (2 * size)) / shrink
    half = z * math.sqrt(share * (1 - share) / size + (z / (2 * size)) ** 2) / shrink
    return 0.0 if share == 0 else centre - half, 1.0 if share == 1 else centre + half


def share(count: int, games: int) -> Estimate:
    """A share of games, with Wilson's interval."""
    if not games:
        return UNKNOWN
    smoothed = (count + 0.5) / (games + 1)  # so that none in n does not pass for certainty
    error = math.sqrt(smoothed * (1 - smoothed) / games)
    return Estimate(count / games, *wilson(count / games, games), games, error)


def ratio(games: int, x: int, y: int, xx: int, xy: int, yy: int) -> Estimate:
    """The sum of x over the sum of y, from their sums and products, with a t interval over games.

    Where y is 1 this is the mean and its usual interval; otherwise it is the delta method.
    """
    if not y:
        return UNKNOWN
    if games < 2:
        return Estimate(x / y, math.nan, math.nan, games)
    residual = xx * y * y - 2 * x * y * xy + x * x * yy  # exact, as whole numbers
    error = math.sqrt(residual * games / (games - 1)) / (y * y)
    half = float(stdtrit(games - 1, 1 - ALPHA / 2)) * error
    return Estimate(x / y, x / y - half, x / y + half, games, error)


def mean(games: int, total: int, squares: int) -> Estimate:
    return ratio(games, total, games, squares, total, games)


def at_level(estimate: Estimate, alpha: float, is_share: bool) -> tuple[float, float]:
    """The interval of a share or a mean that misses with chance `alpha`, in place of 5%."""
    if is_share:
        return wilson(estimate.value, estimate.games, critical_z(alpha))
    half = critical_t(estimate.games - 1, alpha) * estimate.error
    return estimate.value - half, estimate.value + half


def quantile(counts: Mapping[int, int], stopped: int, part: float) -> Estimate:
    """A quantile of lengths, between two order statistics.

    `counts` has the games of each length; the `stopped` games are known only to be longer. A bound or a
    quantile that falls among them is unknown.
    """
    games = sum(counts.values()) + stopped
    lengths = sorted(counts.items())

    def at(rank: int) -> float:
        if rank < 1:
            return math.nan
        for length, count in lengths:
            rank -= count
            if rank <= 0:
                return float(length)
        return math.nan

    if not games:
        return UNKNOWN
    low, high = (_binomial_quantile(tail, games, part) for tail in (ALPHA / 2, 1 - ALPHA / 2))
    return Estimate(at(math.ceil(round(part * games, 6))), at(low), at(high + 1), games)


def _binomial_quantile(tail: float, trials: int, chance: float) -> int:
    near = float(bdtrik(tail, trials, chance))
    count = max(0, math.floor(near) - 1) if math.isfinite(near) else 0
    while count < trials and bdtr(count, trials, chance) < tail:
        count += 1
    return count


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class EstimateOverSeeds(Estimate):
    """An estimate whose interval and error include the spread between some training `seeds`.

    Two trainings give two players, and no number of games removes the difference between them. So the seed
    becomes the unit: its games carry both its own ways and their dice.
    """

    seeds: int
    dice_error: float  # the standard error that the games alone would give


def over_seeds(
    pooled: Estimate, each: Sequence[Estimate], least: float = -math.inf, most: float = math.inf
) -> Estimate:
    """Student's t over the seeds. A few may agree by luck, so it is never narrower than that of the games."""
    known = [estimate for estimate in each if estimate.known]
    if len(known) < 2 or not pooled.known:
        return pooled
    seeds, games = len(known), sum(estimate.games for estimate in known)
    squares = sum((e.games / games * (e.value - pooled.value)) ** 2 for e in known)
    error = math.sqrt(squares * seeds / (seeds - 1))
    half = float(stdtrit(seeds - 1, 1 - ALPHA / 2)) * error
    # max and min keep their first argument if it is NaN.
    low = min(pooled.low, max(pooled.value - half, least))
    high = max(pooled.high, min(pooled.value + half, most))
    return EstimateOverSeeds(
        pooled.value, low, high, pooled.games, max(pooled.error, error), seeds=seeds, dice_error=pooled.error
    )
