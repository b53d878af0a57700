"""Judges claims about rules and positions. No game is played out, so this is quick."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from tablesdsl._dossier.facts import FactChecker, Unknown
from tablesdsl._dossier.model import Claim, Dossier, Either, OnlyWith, PlayTest, RuleTest, Test
from tablesdsl._errors import PositionError, RulesetError
from tablesdsl._examples import ExampleRunner, is_match_score
from tablesdsl._game import Game, Position, rules_of
from tablesdsl._ir import Clause, Dice
from tablesdsl._lower import Example, examples as ex
from tablesdsl._syntax import Node

HOLDS, FAILS, UNDECIDED, NOT_TESTABLE = "holds", "fails", "undecided", "not testable"
_WORST_FIRST = (FAILS, UNDECIDED, NOT_TESTABLE, HOLDS)
_UNKNOWN = "the ruleset leaves this unknown."


@dataclass(frozen=True)
class TestResult:
    """One test, tried. `about` is rules, position or play; `position` shows a failure."""

    test: str
    about: str
    verdict: str
    detail: str = ""
    position: Position | None = None

    def __str__(self) -> str:
        return f"{self.test}: {self.detail}" if self.detail else self.test


@dataclass(frozen=True)
class ClaimVerdict:
    """A claim with the results of its tests. It holds only if they all do."""

    claim: Claim
    tests: tuple[TestResult, ...]

    @property
    def verdict(self) -> str:
        return _worst(self.tests)

    @property
    def detail(self) -> str:
        """Why it does not hold."""
        if not self.claim.tests:
            return "it has no test"
        if not self.tests:
            return "its tests are for another form of the game, or of play"
        return "" if self.verdict == HOLDS else next(str(t) for t in self.tests if t.verdict == self.verdict)


def _worst(tests: Iterable[TestResult]) -> str:
    return min((test.verdict for test in tests), key=_WORST_FIRST.index, default=NOT_TESTABLE)


def judge(dossier: Dossier, game: Game) -> list[ClaimVerdict]:
    """A verdict on each claim, by its tests of rules and positions."""
    tester = ClaimTester(rules_of(game).clauses, game)
    return [tester.verdict(claim) for claim in dossier.claims.values()]


def first_failure(dossier: Dossier, game: Game) -> ClaimVerdict | None:
    """A claim that the game fails, if there is one. The cheapest tests are tried first."""
    tester = ClaimTester(rules_of(game).clauses, game)
    tests = [(claim, test) for claim in dossier.claims.values() for test in claim.tests]
    for claim, test in sorted(tests, key=lambda pair: not isinstance(pair[1], RuleTest)):
        if failed := tuple(tried for tried in tester.tried((test,)) if tried.verdict == FAILS):
            return ClaimVerdict(claim, failed)
    return None


def admitted(dossier: Dossier, without: Collection[str]) -> list[Claim]:
    return [claim for claim in dossier.claims.values() if not claim.rests_on(without)]


class ClaimTester:
    """A judge of claims for one game. It tries each test once. A fragment has `clauses`, and no `game`."""

    def __init__(self, clauses: Sequence[Clause], game: Game | None) -> None:
        self._facts = FactChecker(clauses, game)
        self._done: dict[Test, tuple[TestResult, ...]] = {}

    def verdict(self, claim: Claim) -> ClaimVerdict:
        return ClaimVerdict(claim, self.tried(claim.tests))

    def tried(self, tests: Iterable[Test]) -> tuple[TestResult, ...]:
        found: list[TestResult] = []
        for test in tests:
            if test not in self._done:
                self._done[test] = tuple(self._try(test))
            found += self._done[test]
        return tuple(dict.fromkeys(found))

    def _try(self, test: Test) -> Iterator[TestResult]:
        match test:
            case RuleTest() | Example():
                yield self._single(test)
            case Either(alternatives):
                yield from self._either(alternatives)
            case OnlyWith(count, tests):
                try:
                    dice = self._facts.stated(Dice)
                except Unknown:
                    yield TestResult(f"with {count} dice", "rules", NOT_TESTABLE, _UNKNOWN)
                else:
                    yield from self.tried(tests) if dice.count == count else ()
            case PlayTest():
                return

    def _either(self, alternatives: Iterable[Iterable[Test]]) -> tuple[TestResult, ...]:
        """The first alternative that holds; failing that one that is open, or what is wrong with each."""
        outcomes = []
        for tried in filter(None, map(self.tried, alternatives)):  # tests for other dice offer no way out
            if _worst(tried) == HOLDS:
                return tried
            outcomes.append(tried)
        for tried in outcomes:
            if _worst(tried) != FAILS:
                return tried
        failed = [next(test for test in tried if test.verdict == FAILS) for tried in outcomes]
        return (*failed[:1], *(replace(other, test=f"or else, {other.test}") for other in failed[1:]))

    def _single(self, test: RuleTest | Example) -> TestResult:
        named = (_typed(test.node), "rules") if isinstance(test, RuleTest) else (test.title.text, "position")
        result = partial(TestResult, *named)
        try:
            if isinstance(test, RuleTest):
                instead = getattr(self._facts, test.node.kind)(test.node)
                return result(FAILS, f"{instead}.") if instead else result(HOLDS)
            runner = _ClaimExampleRunner(self._facts.game)
            for unmet in runner.run(test.steps):
                position = runner.thrown.get(unmet.position, unmet.position)
                return result(FAILS, f"at '{_typed(unmet)}', {unmet.message}", position)
        except Unknown:
            return result(NOT_TESTABLE, _UNKNOWN)
        except RulesetError as error:  # the text was checked when read, so it is this game that differs
            return result(FAILS, f"it cannot occur in this game: {error.message}")
        except PositionError as error:
            return result(FAILS, str(error))
        return result(HOLDS)


class _ClaimExampleRunner(ExampleRunner):
    """An example runner for claims, which may be tried on any game."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.thrown: dict[Position | None, Position] = {}  # for a position reached, the one at its throw

    def follow(self, step: ex.Follows) -> None:
        start = self.current(step.span)[0]
        if start.outcome:
            raise self.unmet_at(f"the game is already over: {start.outcome}.", step.span)
        super().follow(step)
        self.thrown[self.positions[0]] = self.thrown.get(start, start)

    def set_value(self, step: ex.HeldValue) -> None:
        """A ruleset that lacks the counter is tried without it."""
        if is_match_score(step, self.game) or step.name in self.game.start().vars.get(step.holder, ()):
            super().set_value(step)


def _typed(thing: Node | RulesetError) -> str:
    return " ".join(thing.span.text.split()) if thing.span else ""
