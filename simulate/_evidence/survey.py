"""Every combination of readings held against the claims. Readings of one name vary together."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from simulate._evidence.grid import Cell, Part, Values, VariantGrid, combinations
from simulate._evidence.play import PlayTester
from simulate._evidence.subject import Subject
from simulate._progress import progress_bar
from tablesdsl._dossier import FAILS, HOLDS, UNDECIDED, PlayTest
from tablesdsl._errors import TablesError

MOST_VARIANTS = 200_000
_MOST_STEPS = 6  # of a threshold, across the figures measured


@dataclass(frozen=True)
class SurveyRow:
    """One combination, with its variant of each ruleset."""

    choices: dict[str, str]
    cells: tuple[Cell, ...]

    @property
    def stands(self) -> bool:
        """Whether no claim rules it out."""
        return all(cell.stands for cell in self.cells)

    @property
    def survives(self) -> bool:
        """Whether it has passed, too: an undecided claim is no pass."""
        return self.stands and not any(cell.is_open for cell in self.cells)


@dataclass(frozen=True)
class ThresholdPoint:
    """How many of the combinations played meet one test at this threshold, and how many meet all."""

    threshold: float
    holds: int
    undecided: int
    survivors: int  # that no test rules out, though some may be undecided
    passing: int  # for which every test holds


@dataclass(frozen=True)
class ThresholdCurve:
    """The survivors at each threshold of one test of play."""

    grid: VariantGrid
    claim: str
    test: PlayTest
    steps: Sequence[ThresholdPoint]


class Survey:
    """The verdicts on every combination of the readings of some rulesets."""

    def __init__(self, subjects: Sequence[Subject], tester: PlayTester, progress: bool) -> None:
        self.pinned = _pinned(subjects)
        self.grids = [VariantGrid(subject, self.pinned) for subject in subjects]
        self.axes: dict[str, Values] = {}
        for grid in self.grids:
            for name, values in grid.axes.items():
                self.axes[name] = tuple(dict.fromkeys((*self.axes.get(name, ()), *values)))
        sizes = [math.prod(map(len, (*g.axes.values(), *g.customs.values()))) for g in self.grids]
        if (size := max(math.prod(map(len, self.axes.values())), *sizes)) > MOST_VARIANTS:
            raise TablesError(
                f"these readings have {size:,} combinations, and the limit is {MOST_VARIANTS:,}. "
                "Fix some of them, as in NAME:reading=value."
            )
        total = sum(math.prod(map(len, grid.axes.values())) for grid in self.grids)
        with progress_bar(progress, total, "variants") as bar:
            for grid in self.grids:
                grid.judge(bar.update)
        self.rows = [
            SurveyRow(choices, tuple(grid.cells[grid.at(choices)] for grid in self.grids))
            for choices in combinations(self.axes)
        ]
        self.candidates = [row for row in self.rows if row.stands]  # before any game is played
        for grid in self.grids:
            grid.play(dict.fromkeys(grid.at(row.choices) for row in self.candidates), tester)
        self.is_played = any(any(cell.measured.values()) for row in self.candidates for cell in row.cells)
        self.survivors = [row for row in self.candidates if row.survives]
        self.undecided = [row for row in self.candidates if row.stands and not row.survives]
        self.standing = [*self.survivors, *self.undecided]
        self.failed_in_play = [row for row in self.candidates if not row.stands]

    def name(self, grid: VariantGrid, part: Part) -> str:
        """A claim as tables name it."""
        owner = f"{grid.subject.ruleset.name} " if len(self.grids) > 1 else ""
        return f"{owner}{part.claim}{f'({part.play})' if part.play else ''}"

    def claims(self, row: SurveyRow, verdict: str) -> list[str]:
        return [
            self.name(grid, part)
            for grid, cell in zip(self.grids, row.cells, strict=True)
            for part, found in cell.verdicts.items()
            if found == verdict
        ]

    def against(self, name: str, value: str) -> tuple[list[str], list[str]]:
        """The claims against a value: those that fail whatever the other readings, and the rest."""
        always = {
            self.name(grid, part): is_always
            for grid in self.grids
            if value in grid.axes.get(name, ())
            for part, is_always in grid.against(name, value).items()
        }
        return [claim for claim in always if always[claim]], [claim for claim in always if not always[claim]]

    def hopeless(self) -> list[str]:
        """The claims that fail wherever they were tried, and so tell no reading from another."""
        return [
            self.name(grid, part)
            for grid in self.grids
            for part in grid.parts
            if all(cell.verdicts.get(part, FAILS) == FAILS for cell in grid.cells.values())
        ]

    def curves(self) -> Iterator[ThresholdCurve]:
        """For each test of play, the survivors as its threshold moves and the others stay."""
        for index, grid in enumerate(self.grids):
            for part, test in grid.in_play.items():
                cells = [row.cells[index] for row in self.candidates]
                estimates = (each.estimate for cell in cells for each in cell.measured.get(test, ()))
                if figures := [estimate.value for estimate in estimates if estimate.known]:
                    thresholds = _thresholds(test.threshold, max(min(figures), 0), max(*figures, 0))
                    others = [_other_verdicts(row, index, test) for row in self.candidates]
                    steps = [_step(threshold, test, cells, others) for threshold in thresholds]
                    yield ThresholdCurve(grid, self.name(grid, part), test, steps)


def count_with(rows: Sequence[SurveyRow], name: str, value: str) -> int:
    return sum(row.choices[name] == value for row in rows)


def _pinned(subjects: Sequence[Subject]) -> dict[str, str]:
    pinned: dict[str, str] = {}
    for name, value in (pair for subject in subjects for pair in subject.chosen.items()):
        if pinned.setdefault(name, value) != value:
            raise TablesError(
                f"the reading '{name}' is given as both '{pinned[name]}' and '{value}'. With all readings, "
                "those of one name vary together: give it one value, or none."
            )
    return pinned


def _other_verdicts(row: SurveyRow, index: int, test: PlayTest) -> set[str]:
    return {
        cell.passes(other)
        for place, cell in enumerate(row.cells)
        for other, figures in cell.measured.items()
        if figures and (place, other) != (index, test)
    }


def _step(
    threshold: float, test: PlayTest, cells: Sequence[Cell], others: Sequence[set[str]]
) -> ThresholdPoint:
    verdicts = [cell.passes(test, threshold) for cell in cells]
    every = [{verdict, *rest} for verdict, rest in zip(verdicts, others, strict=True)]
    standing, passing = sum(FAILS not in found for found in every), every.count({HOLDS})
    return ThresholdPoint(threshold, verdicts.count(HOLDS), verdicts.count(UNDECIDED), standing, passing)


def _thresholds(written: float, least: float, most: float) -> list[float]:
    """The writer's threshold, among round ones that span it and the figures."""
    least, most = min(least, written), max(most, written)
    span = (most - least) or abs(written) or 1.0
    power = 10.0 ** math.floor(math.log10(span / _MOST_STEPS))
    size = next(power * factor for factor in (1, 2, 5, 10) if span / (power * factor) <= _MOST_STEPS)
    rounds = (round(step * size, 12) for step in range(math.floor(least / size), math.floor(most / size) + 2))
    return sorted({written, *(each for each in rounds if not math.isclose(each, written))})
