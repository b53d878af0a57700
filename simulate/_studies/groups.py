"""The variants of a sweep that play alike."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np

from simulate._stats import ALPHA, Values, Z, critical_t, critical_z, paired_error
from simulate._studies.contrasts import MetricGrid


def group_numbers(grid: MetricGrid) -> Values:
    """A number for each cell, 1 for the largest group and 0 for a cell that was not played.

    Each variant in turn joins the nearest group of which every member is like it.
    """
    played = [cell for cell, run in enumerate(grid.runs) if run]
    distances: Callable[[int, Values], Values] = partial(_in_margins, grid)
    if grid.as_released:
        pairs = len(played) * (len(played) - 1) // 2
        distances = partial(_in_errors, grid, critical_z(ALPHA / max(1, len(grid.metrics) * pairs)))
    member_of, groups = np.zeros(len(grid.runs), dtype=int), 0
    # Many readings change nothing. A variant whose games repeat another's need not be compared again.
    distinct: dict[int, int] = {}
    for cell in played:
        twin = distinct.setdefault(cell if grid.as_released else _games_hash(grid, cell), cell)
        if twin != cell and distances(cell, np.array([twin]))[0] <= 1:
            member_of[cell] = member_of[twin]
            continue
        earlier = np.fromiter(distinct.values(), int)[: len(distinct) - (twin == cell)]
        furthest = np.full(groups + 1, np.inf)
        furthest[member_of[earlier]] = 0
        np.maximum.at(furthest, member_of[earlier], distances(cell, earlier))
        member_of[cell] = furthest.argmin() if furthest.min() <= 1 else groups
        groups = max(groups, member_of[cell] + 1)
    by_size = np.argsort(np.argsort(-np.bincount(member_of[played]), kind="stable"))
    numbers = np.zeros(len(grid.runs), dtype=int)
    numbers[played] = by_size[member_of[played]] + 1
    return numbers


def _in_margins(grid: MetricGrid, cell: int, others: Values) -> Values:
    """How many margins the 95% interval of the least alike metric reaches from zero, if one or less.

    All metrics must pass, so their number needs no correction.
    """
    reach, near = np.zeros(len(others)), np.arange(len(others))
    for index, shared in enumerate(grid.residuals):
        values, errors, cells = grid.values[index], grid.errors[index], others[near]
        gaps = np.abs(values[cells] - values[cell])
        if grid.metrics[index].name.startswith("ending."):
            gaps[(values[cells] > 0) != (values[cell] > 0)] = np.inf
        close = gaps <= grid.margins[index]
        cells = cells[close]
        if shared:
            steps = np.maximum(shared.steps[cells], shared.steps[cell])
            error = paired_error(shared.parts[cells] - shared.parts[cell], steps)
            gaps[close] += critical_t(shared.freedom) * error
        else:
            gaps[close] += Z * np.hypot(errors[cells], errors[cell])
        reach[near] = np.fmax(reach[near], gaps / grid.margins[index])  # passes over a figure that one lacks
        near = near[reach[near] <= 1]
    return reach


def _in_errors(grid: MetricGrid, z: float, cell: int, others: Values) -> Values:
    """As in release 0.1.0, where variants were grouped unless they were shown to differ."""
    squares = (grid.values[:, others] - grid.values[:, [cell]]) ** 2
    spread = np.maximum(grid.errors[:, others] ** 2 + grid.errors[:, [cell]] ** 2, 1e-18)
    return np.asarray(np.nan_to_num(squares / spread).max(axis=0) / z**2)


def _games_hash(grid: MetricGrid, cell: int) -> int:
    parts = (shared.parts[cell].tobytes() for shared in grid.residuals if shared)
    return hash((grid.values[:, cell].tobytes(), *parts))
