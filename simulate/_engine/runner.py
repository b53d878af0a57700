"""Plays the games of one variant, on whichever engine the options call for."""

from __future__ import annotations

import random
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from simulate._engine.agents import Agent, AgentError, OneAgent, PythonAgent, one_agent
from simulate._engine.kernel.abi import CHOICES
from simulate._engine.options import RunOptions
from simulate._engine.playout import Playout
from simulate._engine.rng import SEEDS, Stream
from tablesdsl import Game, Play, Position
from tablesdsl._game import engine_of, judged_position, make_move, make_play, rules_of, state_in
from tablesdsl._ir import Rules
from tablesdsl._reference import Action, Engine, State

if TYPE_CHECKING:
    from simulate._engine.codegen.program import Program
    from simulate._engine.session import Session

_FINDING = threading.Lock()


class Stopped(Exception):
    """The work was called off."""


class CancelFlag:
    """A signal by which one thread calls off the games of others. Native code reads it after every turn."""

    def __init__(self) -> None:
        self.word = np.zeros(1, np.int64)

    def signal(self) -> None:
        self.word[0] = 1


@dataclass(frozen=True)
class _SameRules:
    """Rules as a key, so that variants that play alike share their machine code."""

    fingerprint: str
    names: tuple[str, ...]
    rules: Rules = field(compare=False)


@lru_cache(maxsize=32)
def _program(key: _SameRules) -> Program:
    from simulate._engine.codegen.program import Program

    return Program(key.rules)


def program_of(rules: Rules) -> Program:
    with _FINDING:
        return _program(_SameRules(rules.fingerprint, rules.names, rules))


class GameRunner:
    """A player of games by number, for one variant.

    For one thread. Only a Python agent needs the `game`; the others need just its rules.
    """

    def __init__(
        self, rules: Rules, options: RunOptions, game: Game | None = None, cancel: CancelFlag | None = None
    ) -> None:
        self.rules, self.options, self._game, self._cancel = rules, options, game, cancel or CancelFlag()
        self._session: Session | None = None
        for agent in options.agents:
            if isinstance(agent, Agent):
                agent.aims_in(rules)

    def rows(self, games: range) -> NDArray[np.int64]:
        if self.options.is_native and games.step == 1:
            return self.session.play(games)
        if self.options.is_native:
            return np.concatenate([self.session.play(range(number, number + 1)) for number in games])
        return np.array([self._row(number) for number in games], np.int64)

    def playout(self, number: int) -> Playout:
        if self._cancel.word[0]:
            raise Stopped
        return Playout(self._engine, self.options, self.choose, number)

    def choose(self, state: State, choices: Stream) -> Sequence[Action]:
        """The decider's next actions in a game on the reference engine; none if nothing is legal."""
        agent = self.options.agents[state.decider]
        if isinstance(agent, Agent) and agent.kind == "random":
            return self._at_random(state, choices)
        if not self._engine.legal(state):
            return ()
        if isinstance(agent, PythonAgent):
            return self._ask(agent, state, choices)
        return self.session.choose(state, choices)

    @property
    def session(self) -> Session:
        # Not a cached_property: in Python 3.11 that holds one lock for all tables, and this compiles.
        self._session = self._session or self._make_session(False)
        return self._session

    @cached_property
    def _engine(self) -> Engine:
        return Engine(self.rules)

    @cached_property
    def _scripted(self) -> Session:
        return self._make_session(True)

    def _make_session(self, scripted: bool) -> Session:
        from simulate._engine.session import Session

        return Session(program_of(self.rules), self.options, self._cancel, scripted)

    def _row(self, number: int) -> list[int]:
        """The opt-in metrics are gathered in one place only: by playing the same game natively."""
        playout = self.playout(number)
        if not self.options.metrics:
            return playout.row
        row: list[int] = self._scripted.play(range(number, number + 1), playout.actions)[0].tolist()
        if row[: len(playout.row)] != playout.row:
            raise AssertionError(f"the engines disagree on game {number}: {row} and {playout.row}")
        return row

    def _at_random(self, state: State, choices: Stream) -> Sequence[Action]:
        """Draws a candidate and, only if that is not legal, again among those that are: an even chance."""

        def draw(actions: list[Action]) -> list[Action]:
            weighted = [action for action in actions for _ in range(state.tokens[action.token].left)]
            return [weighted[choices.below(len(weighted))]] if weighted else []

        candidates = self._engine.candidates(state)
        drawn = draw(candidates)
        if drawn and not self._engine.is_legal(state, candidates, drawn[0]):
            return draw(self._engine.legal(state))
        return drawn

    def _ask(self, agent: PythonAgent, state: State, choices: Stream) -> Sequence[Action]:
        assert self._game
        game, position = self._game, Position(self._game, state.copy())
        lines = {
            make_play(game, state, line, result): line
            for line, result in self._engine.plays(state, in_legs=True)
        }
        try:
            chosen = agent.choose(game, position, list(lines), random.Random(choices.below(SEEDS)))
        except Exception as error:
            raise AgentError(f"the agent '{agent.name}' raised {type(error).__name__}: {error}") from error
        if not isinstance(chosen, Play) or chosen not in lines:
            shown = f"the play {chosen}" if isinstance(chosen, Play) else repr(chosen)
            raise AgentError(
                f"the agent '{agent.name}' returned {shown}, which is not a legal play in {position!r}."
            )
        return lines[chosen]


def choose_play(agent: OneAgent, game: Game, position: Position, seed: int) -> Play:
    """What an agent plays in a position, until the turn ends or the choice passes to the other player."""
    options = RunOptions.parse(agents=[one_agent(agent)], seed=seed, engine="reference")
    runner, choices = GameRunner(rules_of(game), options, game), Stream(seed, 0, CHOICES)
    engine, state, moves = engine_of(game), state_in(game, position), []
    decider = state.decider
    while engine.settle(state, decider):
        for action in runner.choose(state, choices):
            engine.settle(state, decider)
            moves.append(make_move(engine, state, action))
    return Play(tuple(moves), judged_position(game, state))
