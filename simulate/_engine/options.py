"""How games are played: all that decides them besides the rules."""

from __future__ import annotations

import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from simulate._defaults import GAMES, SEED, TURN_LIMIT
from simulate._engine.agents import (
    AgentError,
    AgentPair,
    LearntAgent,
    Player,
    PythonAgent,
    agent_pair,
    is_whole,
)
from simulate._engine.columns import METRICS
from simulate._engine.rng import SEEDS
from tablesdsl._errors import TablesError
from tablesdsl._ir import COLOURS
from tablesdsl._reference import Engine, Start, starts
from tablesdsl._text import suggestion

ENGINES = ("native", "reference")
MOST_THREADS = 1_024
MOST_TURNS = 10_000_000
MOST_GAMES = 10**12


@dataclass(frozen=True)
class RunOptions:
    """The checked options of a run. Each public function makes one with `parse`, and passes it down."""

    agents: tuple[Player, Player]
    seed: int
    first: str | None
    turn_limit: int
    engine: str
    metrics: tuple[str, ...]
    games: int = GAMES

    @classmethod
    def parse(
        cls,
        games: int = GAMES,
        agents: AgentPair = "random",
        seed: int = SEED,
        first: str | None = None,
        turn_limit: int = TURN_LIMIT,
        metrics: str | Iterable[str] = (),
        engine: str = "native",
    ) -> RunOptions:
        """From the arguments of `simulate.run`, as a user gives them."""
        names = metrics.split(",") if isinstance(metrics, str) else metrics or ()
        wanted = {_one_of(name, (*METRICS, "all"), "metric") for name in names if str(name).strip()}
        return cls(
            agent_pair(agents),
            checked_seed(seed),
            None if first is None else _one_of(first, COLOURS, "player"),
            checked_int(turn_limit, "the turn limit", 1, MOST_TURNS),
            _one_of(engine, ENGINES, "engine"),
            tuple(metric for metric in METRICS if wanted & {metric, "all"}),
            checked_int(games, "the number of games", 1, MOST_GAMES),
        )

    @property
    def agent_names(self) -> tuple[str, str]:
        return self.agents[0].name, self.agents[1].name

    def __post_init__(self) -> None:
        if len({agent.seeds for agent in self.agents if isinstance(agent, LearntAgent)} - {1}) > 1:
            raise AgentError("give both learnt agents the same number of seeds.")

    @property
    def is_native(self) -> bool:
        """Whether whole games can be played without Python."""
        return self.engine == "native" and not any(isinstance(agent, PythonAgent) for agent in self.agents)

    @property
    def has_learnt(self) -> bool:
        return any(isinstance(agent, LearntAgent) for agent in self.agents)

    @property
    def trainings(self) -> int:
        """How many training seeds take the games in turn."""
        return max(agent.seeds if isinstance(agent, LearntAgent) else 1 for agent in self.agents)

    def starts(self, engine: Engine) -> list[Start]:
        return [Start(COLOURS.index(self.first), (), 1)] if self.first else starts(engine)

    def describe(self) -> dict[str, Any]:
        """What decides each game, as plain data."""
        return {
            "agents": self.agent_names,
            "seed": self.seed,
            "first": self.first,
            "turn_limit": self.turn_limit,
        }


def checked_seed(seed: object) -> int:
    return checked_int(seed, "the seed", 0, SEEDS - 1)


def thread_count(jobs: int | None) -> int:
    """By default, one for each core."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return cores if jobs is None else checked_int(jobs, "the number of jobs", 1, MOST_THREADS)


def checked_int(value: Any, what: str, least: int, most: int) -> int:
    if not is_whole(value, least, most):
        raise TablesError(f"{what} must be a whole number from {least:,} to {most:,}, not {value!r}.")
    return int(value)


def _one_of(value: object, known: tuple[str, ...], what: str) -> str:
    name = str(value).strip().casefold()
    if name not in known:
        raise TablesError(f"there is no {what} {value!r}.{suggestion(name, known)}")
    return name
