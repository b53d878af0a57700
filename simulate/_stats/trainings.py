"""Intervals for games that players of several training seeds took in turn.

Two trainings give two players, and no number of games removes the difference between them. So the seed
becomes the unit: its games carry both its own ways and their dice.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from scipy.special import stdtrit

from simulate._stats.intervals import ALPHA, Estimate


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class EstimateOverSeeds(Estimate):
    """An estimate whose interval and error include the spread between some training `seeds`."""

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


def freedom_of(estimate: Estimate) -> int:
    """The degrees of freedom of its error."""
    return (estimate.seeds if isinstance(estimate, EstimateOverSeeds) else estimate.games) - 1


def dice_error(estimate: Estimate) -> float:
    return estimate.dice_error if isinstance(estimate, EstimateOverSeeds) else estimate.error
