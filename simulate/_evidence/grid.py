"""The verdicts on every variant of one ruleset."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from simulate._evidence.play import Measured, PlayTester
from simulate._evidence.subject import Subject, tests_of_play
from tablesdsl._dossier import FAILS, HOLDS, NOT_TESTABLE, UNDECIDED, PlayTest
from tablesdsl._errors import RulesetError
from tablesdsl._game import resolve_variant

Values: TypeAlias = tuple[str, ...]
_BEST_FIRST = (HOLDS, UNDECIDED, FAILS, NOT_TESTABLE)


class Part(NamedTuple):
    """One of a claim's tests of play, numbered from 1; or, as 0, all its tests of rules and positions."""

    claim: str
    play: int = 0


@dataclass
class Cell:
    """One variant. It has a form for each choice among its customs, and a claim need suit only one."""

    verdicts: dict[Part, str] = field(default_factory=dict)
    forms: list[dict[str, str]] = field(default_factory=list)  # the readings of those that can be played
    measured: dict[PlayTest, list[Measured]] = field(default_factory=dict)
    fault: str = ""

    @property
    def stands(self) -> bool:
        return not self.fault and FAILS not in self.verdicts.values()

    @property
    def is_open(self) -> bool:
        """Whether a test of play is undecided, or its games could not be played."""
        return UNDECIDED in self.verdicts.values() or bool(self.play_fault)

    @property
    def play_fault(self) -> str:
        """Why a test of play could not be tried, if one could not."""
        untried = (figures for test, figures in self.measured.items() if self.passes(test) == NOT_TESTABLE)
        return next((measured.fault for figures in untried for measured in figures), "")

    def passes(self, test: PlayTest, threshold: float | None = None) -> str:
        return best(measured.verdict(threshold) for measured in self.measured.get(test, ()))


def best(verdicts: Iterable[str]) -> str:
    return min(verdicts, key=_BEST_FIRST.index, default=NOT_TESTABLE)


def combinations(axes: Mapping[str, Values]) -> Iterator[dict[str, str]]:
    return (dict(zip(axes, values, strict=True)) for values in itertools.product(*axes.values()))


class VariantGrid:
    """The verdicts on one ruleset, for each combination of its readings."""

    def __init__(self, subject: Subject, pinned: Mapping[str, str]) -> None:
        """A `pinned` reading keeps its value, if the ruleset has that value; if not, it keeps its default."""
        self.subject = subject
        self.axes: dict[str, Values] = {}
        self.customs: dict[str, Values] = {}
        self.fixed: dict[str, str] = {}
        for name, reading in subject.ruleset.readings.items():
            if name in pinned:
                self.fixed[name] = pinned[name] if pinned[name] in reading.values else reading.default
            else:
                (self.customs if reading.custom else self.axes)[name] = reading.values
        self.cells: dict[Values, Cell] = {}
        self.in_play = {
            Part(claim.id, number): test
            for claim in subject.claims
            for number, test in enumerate(tests_of_play(claim), 1)
        }

    def judge(self, tick: Callable[[], object]) -> None:
        for choices in combinations(self.axes):
            self.cells[tuple(choices.values())] = self._cell(self.fixed | choices)
            tick()

    def at(self, choices: Mapping[str, str]) -> Values:
        """Where a reading lacks the value chosen for another ruleset's, its own default stands."""
        return tuple(choices[name] if choices[name] in own else own[0] for name, own in self.axes.items())

    def play(self, wanted: Iterable[Values], tester: PlayTester) -> None:
        """Adds the verdicts of the tests of play to these cells."""
        if not (tests := self.subject.play_tests):
            return
        games = {values: list(map(self.subject.ruleset.game, self.cells[values].forms)) for values in wanted}
        played = tester.measure(
            ((game, test) for forms in games.values() for game in forms for test in tests),
            until_one_fails=not self.customs,  # a claim that one custom fails may suit another
        )
        for values, forms in games.items():
            cell = self.cells[values]
            cell.measured = {test: [played[game, test] for game in forms] for test in tests}
            cell.verdicts |= {part: cell.passes(test) for part, test in self.in_play.items()}

    def against(self, name: str, value: str) -> dict[Part, bool]:
        """The claims that fail with this value and hold when only it is changed: True if they always fail."""
        index = list(self.axes).index(name)
        mine = {values: cell for values, cell in self.cells.items() if values[index] == value}
        blamed = {
            part
            for values, cell in mine.items()
            for other in self.axes[name]
            for part, verdict in self.cells[(*values[:index], other, *values[index + 1 :])].verdicts.items()
            if verdict == HOLDS and cell.verdicts.get(part) == FAILS
        }
        return {
            part: all(cell.verdicts.get(part, FAILS) == FAILS for cell in mine.values())
            for part in self.parts
            if part in blamed
        }

    @property
    def parts(self) -> list[Part]:
        tried = {part for cell in self.cells.values() for part in cell.verdicts}
        order = [claim.id for claim in self.subject.claims]
        return sorted(tried, key=lambda part: (order.index(part.claim), part.play))

    def _cell(self, choices: dict[str, str]) -> Cell:
        cell, faults = Cell(), []
        found: dict[Part, list[str]] = {}
        forms = [choices | customs for customs in combinations(self.customs)]
        for form in forms:
            try:
                game, verdicts = self.subject.judged(resolve_variant(self.subject.ruleset, form))
            except RulesetError as fault:
                faults.append(fault.message)
                continue
            cell.forms += [form] if game else []
            for verdict in (verdict for verdict in verdicts if verdict.tests):
                found.setdefault(Part(verdict.claim.id), []).append(verdict.verdict)
        cell.fault = faults[0] if len(faults) == len(forms) else ""
        cell.verdicts = {part: best(verdicts) for part, verdicts in found.items()}
        return cell
