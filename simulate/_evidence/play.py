"""Judges tests of play. Identical rules with identical players are played only once."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import pandas as pd

from simulate._engine import LEARNT, Agent, LearntAgent, Player, RunOptions
from simulate._runs import Plan, VariantSpec, Workers
from simulate._stats import (
    ALPHA,
    UNFINISHED,
    Estimate,
    Metric,
    MetricDifference,
    derived_seed,
    intervals,
    players,
    wording,
)
from tablesdsl._dossier import FAILS, HOLDS, NOT_TESTABLE, UNDECIDED, AgentDescription, PlayTest, TestResult
from tablesdsl._errors import TablesError
from tablesdsl._game import Game, rules_of
from tablesdsl._ir import Ending, Rules, Score, bounds
from tablesdsl._text import counted

_RunKey: TypeAlias = tuple[Game, tuple[Player, Player]]  # games are equal if their rules are
_GROWTH = 4  # each round has this many times the games of the last, which halves the interval


@dataclass(frozen=True)
class Arm:
    """One run, with what it takes to repeat it."""

    agents: tuple[str, str]
    seed: int
    estimate: Estimate
    stopped: int  # games cut off at the turn limit
    trainings: tuple[Mapping[str, Any], ...] = field(default=(), compare=False)  # of its learnt players


@dataclass(frozen=True)
class Measured:
    """The figure that is held against the threshold. With a `fault`, the games could not be played."""

    test: PlayTest
    arms: tuple[Arm, ...] = ()
    estimate: Estimate = intervals.UNKNOWN
    fault: str = ""
    bounds: tuple[float, float] = (math.nan, math.nan)  # the interval that decides, widened for the rounds

    @property
    def games(self) -> int:
        """Of each run, in the last round."""
        return self.estimate.games

    def verdict(self, threshold: float | None = None) -> str:
        """It holds or fails only if the whole of `bounds` lies on one side."""
        if self.fault:
            return NOT_TESTABLE
        bar = self.test.threshold if threshold is None else threshold
        low, high = self.bounds
        if self.test.at_least:
            return HOLDS if low >= bar else FAILS if high < bar else UNDECIDED
        return HOLDS if high <= bar else FAILS if low > bar else UNDECIDED

    def result(self) -> TestResult:
        return TestResult(self.test.title, "play", self.verdict(), self.fault or self._sentence())

    @property
    def difference(self) -> str:
        """The figure less its baseline, whichever way the test points."""
        sign, found = self.test.sign, self.estimate
        ends = (sign * found.low, sign * found.high)[::sign]
        return wording.gap_text(metric_of(self.test), sign * found.value, *ends)

    def _sentence(self) -> str:
        test, metric = self.test, metric_of(self.test)
        first, *baseline = (
            f"{wording.estimate_text(metric, arm.estimate)} with {players(arm.agents)}" for arm in self.arms
        )
        figure = f"the {'share' if test.is_share else 'mean number'} of {test.measure} is {first}"
        if baseline and self.arms[0].agents == self.arms[1].agents:
            figure += ". These rules have no such ending to seek, so the difference is 0"
        elif baseline:
            figure += f" and {baseline[0]}, a difference of {self.difference}"
        stopped = sum(arm.stopped for arm in dict.fromkeys(self.arms))
        cut = f" The turn limit stopped {counted(stopped, 'game')}." if stopped else ""
        games = counted(self.games, "game") + " each" * bool(baseline)
        near = " That is too near to call." * (self.verdict() == UNDECIDED)
        learnt = "".join(dict.fromkeys(f" {each['sentence']}" for arm in self.arms for each in arm.trainings))
        asked = f"The dossier's writer asks for {threshold_text(test)}."
        return f"in {games}, {figure}. {asked}{near}{cut}{learnt}"


def metric_of(test: PlayTest) -> Metric:
    return Metric(test.measure, test.measure, "share" if test.is_share else "mean")


def threshold_text(test: PlayTest, threshold: float | None = None) -> str:
    value = round((test.threshold if threshold is None else threshold) * (100 if test.is_share else 1), 9)
    unit = "" if not test.is_share else "%" if not test.baseline else " percentage point" + "s" * (value != 1)
    way = "" if not test.baseline else " more" if test.sign > 0 else " less"
    return f"at {'least' if test.at_least else 'most'} {value + 0.0:g}{unit}{way}"


@dataclass(frozen=True)
class PlayTester:
    """A judge of tests of play. Each pair of agents has a seed of its own, so that runs are independent.

    A test that stays undecided is tried again on more games and fresh dice, in `rounds` rounds at most. Each
    round has an equal part of the 5% that may be wrong, so that trying again adds nothing to it.
    """

    options: RunOptions
    workers: Workers
    rounds: int = 1

    def measure(
        self, wanted: Iterable[tuple[Game, PlayTest]], until_one_fails: bool = False
    ) -> dict[tuple[Game, PlayTest], Measured]:
        """With `until_one_fails`, a game that has failed one test gets no more rounds for the others."""
        undecided = list(dict.fromkeys(wanted))
        results: dict[tuple[Game, PlayTest], Measured] = {}
        for number in range(self.rounds):
            results |= self._round(undecided, number)
            undecided = [key for key in undecided if results[key].verdict() == UNDECIDED]
            if until_one_fails:
                failed = {game for (game, _), found in results.items() if found.verdict() == FAILS}
                undecided = [(game, test) for game, test in undecided if game not in failed]
            if not undecided:
                break
        return results

    def _round(
        self, wanted: Sequence[tuple[Game, PlayTest]], number: int
    ) -> dict[tuple[Game, PlayTest], Measured]:
        asked: dict[_RunKey, dict[PlayTest, list[int]]] = {}
        for game, test in wanted:
            for agents in _agents_of(test, rules_of(game)):
                asked.setdefault((game, agents), {})[test] = [0, 0, 0]
        keys = list(asked)
        plans = {key: self._plan(*key, number) for key in keys}
        faults: dict[_RunKey, str] = {}
        for index, chunk in self.workers.chunks(list(plans.values())):
            if isinstance(chunk, TablesError):
                faults[keys[index]] = f"the games could not be played: {chunk}"
                continue
            for test, sums in asked[keys[index]].items():
                each = _of_each(test, chunk)
                sums[0] += int(each.sum())
                sums[1] += int((each * each).sum())
                sums[2] += int(chunk["ending"].isin(["turn_limit"]).sum())
        results = {}
        for game, test in wanted:
            runs = [(game, agents) for agents in _agents_of(test, rules_of(game))]
            if fault := next((faults[run] for run in runs if run in faults), ""):
                results[game, test] = Measured(test, fault=fault)
            else:
                arms = tuple(_arm(test, plans[run], *asked[run][test]) for run in runs)
                results[game, test] = _measured(test, arms, ALPHA / self.rounds)
        return results

    def _plan(self, game: Game, agents: tuple[Player, Player], number: int) -> Plan:
        stream = f"evidence, round {number + 1}" if number else "evidence"
        seed = derived_seed(self.options.seed, stream, *(agent.name for agent in agents))
        games = self.options.games * _GROWTH**number
        return Plan(VariantSpec.of(game), replace(self.options, agents=agents, seed=seed, games=games))


def _arm(test: PlayTest, plan: Plan, total: int, squares: int, cut: int) -> Arm:
    options, games = plan.options, plan.options.games
    estimate = intervals.share(total, games) if test.is_share else intervals.mean(games, total, squares)
    return Arm(options.agent_names, options.seed, estimate, cut, tuple(p.to_dict() for p in plan.players))


def _measured(test: PlayTest, arms: tuple[Arm, ...], alpha: float) -> Measured:
    first = arms[0].estimate
    if not test.baseline:
        return Measured(test, arms, first, bounds=intervals.at_level(first, alpha, test.is_share))
    if arms[0].agents == arms[1].agents:  # the very same players, so there is nothing to estimate
        return Measured(test, arms, Estimate(0.0, 0.0, 0.0, first.games, 0.0), bounds=(0.0, 0.0))
    higher, lower = arms[:: test.sign]
    gap = MetricDifference(metric_of(test), higher.estimate, lower.estimate)
    estimate = Estimate(gap.value, *gap.interval(), first.games, gap.error)
    return Measured(test, arms, estimate, bounds=gap.interval(alpha))


def _agents_of(test: PlayTest, rules: Rules) -> list[tuple[Player, Player]]:
    """White's and Black's, for the figure and then for its baseline."""
    pairs = filter(None, (test.players, test.baseline))
    return [(_agent(white, rules), _agent(black, rules)) for white, black in pairs]


def _of_each(test: PlayTest, games: pd.DataFrame) -> pd.Series[int]:
    """What each game adds to the figure."""
    if not test.is_share:
        return games[test.measure].astype("int64")
    is_won, is_unfinished = games["winner"].notna(), games["ending"].isin(UNFINISHED)
    match test.measure.split():
        case ["draws"]:
            counted = ~is_won & ~is_unfinished
        case ["wins"]:
            counted = is_won
        case ["greater", _]:
            counted = is_won & (games["score"] > 1)
        case ["unfinished", _]:
            counted = is_unfinished
        case [colour, "wins"]:
            counted = games["winner"].isin([colour])
        case words:
            counted = games["ending"].isin([words[-1]])
    return counted.astype("int64")


def _agent(described: AgentDescription, rules: Rules) -> Player:
    if described.kind == LEARNT:
        return LearntAgent()
    always = [name for goal in described.goals for name in _sought(goal, rules)]
    behind = [name for goal in described.goals_when_behind for name in _sought(goal, rules)]
    agent = Agent(described.kind, plays_for=always, when_behind=behind)
    return replace(agent, zeal=described.zeal) if described.zeal and (always or behind) else agent


def _sought(goal: str, rules: Rules) -> Iterator[str]:
    """The endings that give a goal, whatever they are called. A ruleset may have none."""
    raised = {score.ending for score in rules.all(Score) if bounds(score.value)[1] > 1}
    for ending in rules.all(Ending):
        match goal.split():
            case ["a", "draw"]:
                is_sought = ending.verdict == "draw"
            case ["a", "greater", _]:
                is_greater = bounds(ending.score)[1] > 1 or ending.rule in raised
                is_sought = ending.verdict.endswith("wins") and is_greater
            case words:
                is_sought = ending.rule == words[-1]
        if is_sought:
            yield ending.rule
