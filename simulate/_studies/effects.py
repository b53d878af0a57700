"""What a sweep shows: the effect of each reading, and the interactions."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr

from simulate._stats import ALPHA, LoneEnding, conclude, critical_t, holm
from simulate._studies.contrasts import Contrast, MetricGrid

_READINGS_PAIRED = 8  # interactions are sought among this many of a metric's strongest readings
_TESTED = ["effect", "low", "high", "p_holm", "margin", "conclusion", "matters"]


def main_effects(grid: MetricGrid) -> pd.DataFrame:
    found = [item for index in range(len(grid.metrics)) for item in grid.contrasts(index)]
    settings = sum(len(contrast.each) for _, contrast in found if contrast.each is not None)
    lone = [grid.lone_ending(index, contrast) for index, contrast in found]
    tests = _tested(grid, found, [None] * len(found) if grid.as_released else lone)
    rows = []
    for (index, contrast), tested, ending in zip(found, tests, lone, strict=True):
        reading, value = grid.names(contrast)
        against = grid.design.levels[reading][0]
        counts: list[int | None] = [None, None]
        if contrast.each is not None and contrast.errors is not None:
            chance = critical_t(contrast.freedom, ALPHA / settings) * contrast.errors
            doubt = critical_t(contrast.freedom) * contrast.errors
            bar = np.maximum(chance, grid.margins[index] + (0 if grid.as_released else doubt))
            counts = [len(bar), int(np.sum(np.abs(contrast.each) > bar))]
        only_in = (value, against)[ending.side] if ending else None
        rows.append([grid.metrics[index].name, reading, value, against, *tested, *counts, only_in])
    columns = ["metric", "reading", "value", "against", *_TESTED, "settings", "settings_changed", "only_in"]
    types = {"settings": "Int64", "settings_changed": "Int64", "matters": "bool"}
    return pd.DataFrame(rows, columns=columns).astype(types)


def ranking(effects: pd.DataFrame) -> pd.DataFrame:
    """For each metric, the readings by the gap between their highest and their lowest value."""
    rows = []
    for name, of_metric in effects.groupby("metric", sort=False):
        spreads = []
        for reading, changes in of_metric.groupby("reading", sort=False):
            levels = {changes["against"].iloc[0]: 0.0}
            levels.update(zip(changes["value"], changes["effect"], strict=True))
            lowest, *_, highest = sorted(levels, key=levels.__getitem__)
            spreads.append((reading, levels[highest] - levels[lowest], lowest, highest))
        spreads.sort(key=lambda entry: -entry[1])
        rows += [(name, rank, *entry) for rank, entry in enumerate(spreads, 1)]
    return pd.DataFrame(rows, columns=["metric", "rank", "reading", "spread", "lowest", "highest"])


def interactions(grid: MetricGrid, ranked: pd.DataFrame) -> pd.DataFrame:
    """For each metric and pair of readings, the values that most change each other's effect."""
    order = list(grid.design.levels)
    found = []
    for index, measured in enumerate(grid.metrics):
        strongest = ranked.loc[ranked["metric"] == measured.name, "reading"].iloc[:_READINGS_PAIRED]
        for pair in itertools.combinations(sorted(map(order.index, strongest)), 2):
            found += grid.contrasts(index, pair)
    rows = [
        [grid.metrics[index].name, *grid.names(contrast), *tested]
        for (index, contrast), tested in zip(found, _tested(grid, found, [None] * len(found)), strict=True)
    ]
    columns = ["metric", "reading", "value", "other_reading", "other_value", *_TESTED]
    table = pd.DataFrame(rows, columns=columns).astype({"matters": bool})
    # In margins, so that shares and means can be ranked together; by the near end, so that noise ranks low.
    size = np.maximum(table["low"], -table["high"]) / table["margin"].where(table["margin"] > 0)
    table = table.assign(size=size).sort_values("size", ascending=False, kind="stable").drop(columns="size")
    return table.drop_duplicates(["metric", "reading", "other_reading"]).reset_index(drop=True)


def _tested(
    grid: MetricGrid, found: Sequence[tuple[int, Contrast]], lone: Sequence[LoneEnding | None]
) -> list[list[Any]]:
    # An effect that is no more than rounding is none, even where the games have no variance.
    adjusted = holm([2 * stdtr(c.freedom, -abs(c.effect) / max(c.error, 1e-9)) for _, c in found])
    rows = []
    for (index, contrast), p, ending in zip(found, adjusted, lone, strict=True):
        half, allowed = critical_t(contrast.freedom) * contrast.error, grid.margins[index]
        low, high = contrast.effect - half, contrast.effect + half
        rows.append([contrast.effect, low, high, p, allowed, *conclude(low, high, p, allowed, ending)])
    return rows
