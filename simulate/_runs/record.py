"""One game of a run, move by move."""

from __future__ import annotations

from dataclasses import dataclass, field

import tablesdsl
from simulate._defaults import SEED, TURN_LIMIT
from simulate._engine import (
    MOST_GAMES,
    UNFINISHED,
    AgentPair,
    GameRunner,
    PlayedTurn,
    RunOptions,
    checked_int,
)
from tablesdsl import Game, Move, Position, TablesError
from tablesdsl._game import Loadable, engine_of, make_move, rules_of
from tablesdsl._ir import COLOURS, SeriesRotation
from tablesdsl._reference import NOBODY


@dataclass(frozen=True)
class Turn:
    """One throw and its play. `positions` has the position after each of the `moves`."""

    thrower: str
    dice: tuple[int, ...]
    before: Position
    moves: tuple[Move, ...]
    positions: tuple[Position, ...]
    after: Position


@dataclass(frozen=True)
class GameRecord:
    """One game of a run, with all its turns. `simulate.replay` makes one."""

    game: Game
    number: int
    ending: str
    winner: str | None
    score: int
    turns: tuple[Turn, ...] = field(repr=False)

    def _ipython_display_(self) -> None:
        from simulate._board import display_record

        display_record(self)


def replay(
    ruleset: Loadable,
    number: int = 0,
    *,
    agents: AgentPair = "random",
    seed: int = SEED,
    first: str | None = None,
    turn_limit: int = TURN_LIMIT,
) -> GameRecord:
    """Game `number` of the run with these options, played again and checked by the reference engine."""
    game = tablesdsl.load(ruleset)
    if rules_of(game).all(SeriesRotation):
        raise TablesError(f"{game.name} is a series of games, and only a single game can be replayed.")
    options = RunOptions.parse(1, agents, seed, first, turn_limit, engine="reference")
    number = checked_int(number, "the number of the game", 0, MOST_GAMES)
    if options.has_learnt:
        from simulate._learning import ready

        options = ready(options, game, number)
    playout = GameRunner(rules_of(game), options, game).playout(number)
    winner = COLOURS[playout.winner] if playout.winner < NOBODY else None
    turns = tuple(_turn(game, turn) for turn in playout.turns)
    ending = (*game.endings, *UNFINISHED)[playout.ending]
    return GameRecord(game, number, ending, winner, playout.score, turns)


def _turn(game: Game, played: PlayedTurn) -> Turn:
    moves = tuple(make_move(engine_of(game), state, action) for state, action in played.steps)
    positions = tuple(Position(game, state) for state, _ in played.steps)  # each has now had its move made
    before, after = Position(game, played.before), Position(game, played.after)
    return Turn(COLOURS[played.before.thrower], played.faces, before, moves, positions, after)
