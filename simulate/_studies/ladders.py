"""Skill against luck: how often each agent beats the next weaker, on the same dice with seats swapped."""

from __future__ import annotations

import dataclasses
import itertools
import math
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from simulate._defaults import GAMES, SEED, TURN_LIMIT
from simulate._engine import RunOptions, one_agent
from simulate._runs import Plan, VariantSpec, Workers
from simulate._stats import Estimate, Result, StudyCall, Values, intervals, kept_agents, over_seeds
from simulate._studies import study
from simulate._studies.study import Failure
from tablesdsl._errors import TablesError
from tablesdsl._game import Loadable

AGENTS = ("random", "greedy", "expectimax")
_RUNG_COLUMNS = ("ruleset", "stronger", "weaker", "seed", "pairs", "won_games", "share", "low", "high")


def ladder(
    *rulesets: Loadable | Iterable[Loadable],
    agents: Sequence[Any] = AGENTS,
    games: int = GAMES,
    seed: int = SEED,
    first: str | None = None,
    turn_limit: int = TURN_LIMIT,
    jobs: int | None = None,
    store: str | os.PathLike[str] | None = None,
    scheduler: Any = None,
    progress: bool = False,
) -> Ladder:
    """Each of the `agents`, weakest first, plays `games` against the one before it, half in each seat."""
    variants, failures = study.open_variants(study.flattened(rulesets))
    if not variants and not failures:
        raise TablesError("name at least one ruleset.")
    workers = Workers(jobs=jobs, store=store, scheduler=scheduler, progress=progress)
    options = RunOptions.parse(games, seed=seed, first=first, turn_limit=turn_limit)
    result = run_ladder(variants, agents, options, workers, failures)
    if result.rungs.empty:
        raise study.nothing_played(result.failures)
    return result


@dataclass(frozen=True, repr=False, eq=False)
class Ladder(Result):
    """A measure of skill, from agents of rising strength.

    `rungs` has the stronger agent's share of the won games, for each variant and pair of agents.
    """

    rungs: pd.DataFrame
    agents: tuple[str, ...]
    seed: int
    failures: tuple[Failure, ...]
    variants: tuple[VariantSpec, ...]
    turn_limit: int
    trainings: tuple[Mapping[str, Any], ...] = ()  # each learnt player's `to_dict()`

    @cached_property
    def table(self) -> pd.DataFrame:
        """Each variant's skill: the mean over its rungs of wins less losses. 0 is all luck, and 1 none."""
        rows = []
        for label, rungs in self.rungs.groupby("ruleset", sort=False):
            if len(rungs) == len(self.agents) - 1:
                skill = 2 * rungs["share"].mean(skipna=False) - 1
                below, above = (
                    2 * math.hypot(*(rungs[end] - rungs["share"])) / len(rungs) for end in ("low", "high")
                )
                rows.append((label, skill, skill - below, skill + above))
        return pd.DataFrame(rows, columns=["ruleset", "skill", "low", "high"])

    def to_dict(self) -> dict[str, Any]:
        return {
            "agents": list(self.agents),
            "seed": self.seed,
            "skill": study.records(self.table),
            "rungs": study.records(self.rungs),
            "failures": [dataclasses.asdict(failure) for failure in self.failures],
        } | ({"players": list(self.trainings)} if self.trainings else {})

    def __repr__(self) -> str:
        return f"<Ladder of {', '.join(self.agents)}>"


def run_ladder(
    variants: Sequence[VariantSpec],
    agents: Sequence[Any],
    options: RunOptions,
    workers: Workers,
    unopened: Sequence[Failure] = (),
) -> Ladder:
    steps = agents.split(",") if isinstance(agents, str) else study.one_or_more(agents)
    if len(steps) < 2:
        raise TablesError("a ladder needs two agents or more, weakest first, such as random,greedy.")
    players, pairs = [one_agent(step) for step in steps], (options.games + 1) // 2
    of_a_seat = replace(options, games=pairs, metrics=())
    matches = [
        study.plan_with_own_dice(variant, replace(of_a_seat, agents=(stronger, weaker)))
        for variant in variants
        for weaker, stronger in itertools.pairwise(players)
    ]
    seats = [seat for match in matches for seat in (match, _with_seats_swapped(match))]
    results: dict[int, list[Values]] = defaultdict(list)  # 1 where the stronger won, -1 where it lost
    faults: dict[int, TablesError] = {}
    for index, chunk in workers.chunks(seats):
        if isinstance(chunk, TablesError):
            faults[index // 2] = chunk
        else:
            white, black = ((chunk["winner"] == side).to_numpy(dtype=np.int8) for side in ("white", "black"))
            results[index].append(black - white if index % 2 else white - black)
    rows, failures = [], list(unopened)
    trainings: dict[str, Mapping[str, Any]] = {}
    for index, match in enumerate(matches):
        label, (stronger, weaker) = match.variant.label, match.options.agent_names
        if index in faults:
            failures.append(Failure(label, f"{stronger}/{weaker}", str(faults[index])))
            continue
        one, other = (np.concatenate(results[2 * index + seat]) for seat in (0, 1))
        seeds = match.options.trainings
        each = [paired_share(one[first::seeds], other[first::seeds]) for first in range(seeds)]
        e = over_seeds(paired_share(one, other), each, 0.0, 1.0)
        trainings |= {player.digest: player.to_dict() for player in seats[2 * index].players}
        rows.append((label, stronger, weaker, match.options.seed, pairs, e.games, e.value, e.low, e.high))
    rungs = pd.DataFrame(rows, columns=_RUNG_COLUMNS)
    names = tuple(player.name for player in players)
    learnt = tuple(trainings.values())
    result = Ladder(rungs, names, options.seed, tuple(failures), tuple(variants), options.turn_limit, learnt)
    played = [*(variant.source for variant in variants), *(None for _ in unopened)]
    call = StudyCall.of("ladder", options, workers.players, rulesets=played, agents=kept_agents(players))
    return result.made_by(call)


def _with_seats_swapped(plan: Plan) -> Plan:
    white, black = plan.options.agents
    return Plan(plan.variant, replace(plan.options, agents=(black, white)))


def paired_share(one: Values, other: Values) -> Estimate:
    """The share of wins in pairs of games, each 1 (won), -1 (lost) or 0.

    Wilson's interval, for as many independent games as the variance over pairs is worth: a t interval
    would have no width when one agent wins every game.
    """
    x = (one > 0).astype(np.int64) + (other > 0)
    y = (one != 0).astype(np.int64) + (other != 0)
    pairs, decided = int(np.count_nonzero(y)), int(y.sum())
    over_pairs = intervals.ratio(pairs, *(int(part.sum()) for part in (x, y, x * x, x * y, y * y)))
    if not over_pairs.known:
        return over_pairs
    p, error = over_pairs.value, over_pairs.error
    worth = p * (1 - p) / error**2 if error > 0 else pairs
    return Estimate(p, *intervals.wilson(p, worth), decided, error)
