"""The figures of a sweep as arrays, and the effect on them of changing one reading, or two together."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from simulate._stats import (
    UNKNOWN,
    LoneEnding,
    Metric,
    Residuals,
    Summary,
    Values,
    lone_ending,
    margin,
    paired_error,
)
from simulate._studies.design import Design

Change: TypeAlias = tuple[int, int]  # a reading, and the value that takes the place of its baseline


@dataclass(frozen=True)
class Contrast:
    """The effect of one value of a reading against another.

    `each` and `errors` have the effect under each setting of the other readings, where that is known.
    """

    changes: tuple[Change, ...]
    effect: float
    error: float
    each: Values | None = None
    errors: Values | None = None
    freedom: float = math.inf


class MetricGrid:
    """Each metric's value and standard error in each cell of a design. A cell that failed has no run."""

    def __init__(
        self, design: Design, metrics: Sequence[Metric], runs: Sequence[Summary | None], as_released: bool
    ) -> None:
        self.design, self.metrics, self.runs, self.as_released = design, metrics, runs, as_released
        cells = [[run.estimate(m.name) if run else UNKNOWN for run in runs] for m in metrics]
        self.values = np.array([[estimate.value for estimate in row] for row in cells])
        self.errors = np.array([[estimate.error for estimate in row] for row in cells])
        blocks = [run.tally.blocks if run else None for run in runs]
        games = next(run.games for run in runs if run)
        self.trainings = max(len(run.tally.by_training) for run in runs if run)
        self.residuals = [
            Residuals.of(m.name, list(zip(blocks, row, strict=True)), games)
            for m, row in zip(metrics, cells, strict=True)
        ]
        known = [row[~np.isnan(row)] for row in self.values]
        self.margins = [
            margin(m, float(row.mean()) if len(row) else 0.0, as_released)
            for m, row in zip(metrics, known, strict=True)
        ]

    def contrasts(self, index: int, readings: Sequence[int] = ()) -> list[tuple[int, Contrast]]:
        found = contrasts(
            self.design, self.values[index], self.errors[index], readings, self.residuals[index]
        )
        if self.trainings > 1:  # on separate dice too, the errors rest on only so many training seeds
            found = (replace(contrast, freedom=self.trainings - 1) for contrast in found)
        return [(index, contrast) for contrast in found]

    def names(self, contrast: Contrast) -> list[str]:
        """The reading and the value of each change."""
        levels = list(self.design.levels.items())
        return [word for at, level in contrast.changes for word in (levels[at][0], levels[at][1][level])]

    def lone_ending(self, index: int, contrast: Contrast) -> LoneEnding | None:
        """Whether the metric is an ending that comes about only with the new value, or only without it."""
        ((reading, level),) = contrast.changes
        played = [(cell, run) for cell, run in zip(self.design.cells, self.runs, strict=True) if run]
        sides = ([run for cell, run in played if cell[reading] == value] for value in (level, 0))
        return lone_ending(self.metrics[index].name, *sides)


def contrasts(
    design: Design,
    values: Values,
    errors: Values,
    readings: Sequence[int] = (),
    shared: Residuals | None = None,
) -> Iterator[Contrast]:
    """The main effects; or, given two readings, their interactions. A cell without a figure is NaN.

    Without the residuals of `shared` dice, the cells are independent.
    """
    singles = [(reading, level) for reading, size in enumerate(design.shape) for level in range(1, size)]
    mains: list[tuple[Change, ...]] = [(single,) for single in singles]
    pairs = list(itertools.product(*([s for s in singles if s[0] == reading] for reading in readings)))
    wanted = pairs if readings else mains
    if design.sampled:
        terms = [*mains, *pairs] if readings else mains
        found = _fitted(np.array(design.cells), values, errors, terms, wanted, shared)
    else:
        found = filter(None, (_matched(design, values, errors, changes, shared) for changes in wanted))
    return (replace(contrast, freedom=shared.freedom) if shared else contrast for contrast in found)


def _matched(
    design: Design, values: Values, errors: Values, changes: tuple[Change, ...], shared: Residuals | None
) -> Contrast | None:
    """Sets each variant against those that differ only in these readings, so that gaps bias nothing else."""
    corners: list[tuple[int, Any]] = [(1, np.arange(len(values)).reshape(design.shape))]
    for reading, level in sorted(changes, reverse=True):
        ends = ((1, level), (-1, 0))
        corners = [(sign * way, cube.take(at, reading)) for sign, cube in corners for way, at in ends]
    signs = np.array([sign for sign, _ in corners])
    cells = np.array([np.ravel(cube) for _, cube in corners])  # a column for each setting of the others
    cells = cells[:, ~np.isnan(values + errors)[cells].any(axis=0)]
    if not cells.size:
        return None
    each = signs @ values[cells]
    if shared is None:
        variances = (errors[cells] ** 2).sum(axis=0)
        error, each_error = math.sqrt(variances.sum()) / len(each), np.sqrt(variances)
    else:
        parts, steps = np.einsum("c,csb->sb", signs, shared.parts[cells]), shared.steps[cells].max(axis=0)
        error, each_error = float(paired_error(parts.mean(axis=0), steps.mean())), paired_error(parts, steps)
    return Contrast(changes, float(each.mean()), error, each, each_error)


def _fitted(
    cells: Values,
    values: Values,
    errors: Values,
    terms: Sequence[tuple[Change, ...]],
    wanted: Sequence[tuple[Change, ...]],
    shared: Residuals | None,
) -> Iterator[Contrast]:
    """A sample has few matched pairs, so effects are fitted. Robust errors take in the luck of the sample."""
    known = ~np.isnan(values + errors)
    cells, values, errors = cells[known], values[known], errors[known]
    columns = [np.all([cells[:, reading] == level for reading, level in term], axis=0) for term in terms]
    usable = [(term, column) for term, column in zip(terms, columns, strict=True) if column.any()]
    matrix = np.column_stack([np.ones(len(cells)), *(column for _, column in usable)])
    if len(cells) < 2 * matrix.shape[1] or np.linalg.matrix_rank(matrix) < matrix.shape[1]:
        return
    weights = np.linalg.pinv(matrix)
    effects, leverage = weights @ values, (matrix * weights.T).sum(axis=1)

    def robust(observed: Values) -> Values:
        """The variance of each effect by HC3, summed over the columns of `observed`."""
        with np.errstate(divide="ignore", invalid="ignore"):
            misfit = ((observed - matrix @ (weights @ observed)) ** 2).sum(axis=1) / (1 - leverage) ** 2
            return np.asarray(weights**2 @ misfit)

    # The fit cannot see luck that the variants share. It does see the rest, which must not count twice.
    if shared is None:
        of_dice = seen = weights**2 @ errors**2
    else:
        parts = shared.parts[known]
        of_dice, seen = paired_error(weights @ parts, shared.steps[known].mean()) ** 2, robust(parts)
    with np.errstate(invalid="ignore"):
        spreads = np.sqrt(of_dice + np.maximum(robust(values[:, None]) - seen, 0))
    for (term, column), effect, error in zip(usable, effects[1:], spreads[1:], strict=True):
        if term in wanted and column.sum() > 1 and math.isfinite(error):
            yield Contrast(term, float(effect), float(error))
