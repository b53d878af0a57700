"""What a learnt player makes of a position: its worth, and the best plays."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from simulate._engine import GameRunner, LearntAgent, RunOptions, checked_int
from tablesdsl import Game, Play, Position, PositionError
from tablesdsl._game import engine_of, game_of, make_play, rules_of, state_of
from tablesdsl._ir import COLOURS
from tablesdsl._reference import Phase, State, starts

if TYPE_CHECKING:
    import pandas as pd

_LOOKED_INTO = 6  # plays, at the least, by a player that looks ahead


@dataclass(frozen=True)
class Worth:
    """The points that `player` may expect, and that player's chance of winning, with a draw as half a win."""

    player: str
    points: float
    chance: float

    def __str__(self) -> str:
        expected = f"{self.player.title()} may expect {self.points:+z.2f} points"
        return f"{expected}, with a chance of winning of about {self.chance:.0%}"


@dataclass(frozen=True)
class RankedPlay:
    """A play as a learnt player values it.

    `loss` is the points by which the play falls short of the best; `worth` is that of its result.
    """

    play: Play
    loss: float
    worth: Worth


def worth(agent: LearntAgent, position: Position) -> Worth:
    adviser = Adviser(agent, _game_of(position))
    state = state_of(position)
    if state.phase is Phase.PLAY:
        return adviser.ranked(state, 1)[0].worth
    return adviser.appraise(state, state.decider)[1]


def best_plays(agent: LearntAgent, position: Position, count: int) -> list[RankedPlay]:
    adviser = Adviser(agent, _game_of(position))
    if state_of(position).phase is not Phase.PLAY:
        raise PositionError("no numbers are pending here: throw the dice first, with game.throw.")
    return adviser.ranked(state_of(position), checked_int(count, "the number of plays", 1, 10**6))


def openings(agent: LearntAgent, game: Game) -> pd.DataFrame:
    import pandas as pd

    adviser, engine, rows = Adviser(agent, game), engine_of(game), []
    ways = starts(engine)
    for way in (way for way in ways if way.first == ways[0].first):
        for faces in [way.faces] if way.faces else rules_of(game).distinct_throws:
            state = engine.start(way.first)
            state.opening = bool(way.faces)
            engine.begin(state, faces)
            if state.phase is Phase.PLAY:
                best, *others = adviser.ranked(state, 2)
                second = (str(others[0].play), others[0].loss) if others else (None, math.nan)
                # The first choice may be the opponent's, who names a number.
                points = best.worth.points if state.decider == way.first else -best.worth.points
                rows.append((COLOURS[way.first], faces, str(best.play), points, *second))
    rows.sort(key=lambda row: row[1])
    table = pd.DataFrame(rows, columns=["player", "throw", "play", "points", "next_best", "loss"])
    return table.assign(throw=["-".join(map(str, faces)) for faces in table["throw"]])


def _game_of(position: Position) -> Game:
    if not isinstance(position, Position):
        raise PositionError("this is not a position. Make one with game.start() or game.position(...).")
    return game_of(position)


class Adviser:
    """Values the states of one variant with a player's network."""

    def __init__(self, agent: LearntAgent, game: Game) -> None:
        self._game = game
        self._sessions = {
            depth: GameRunner(rules_of(game), RunOptions.parse(agents=replace(agent, depth=depth))).session
            for depth in {1, agent.depth}
        }

    def appraise(self, state: State, side: int, depth: int = 1) -> tuple[float, Worth]:
        """The figure by which plays are chosen, and the worth."""
        choice, points, wins = self._sessions[depth].appraise(state, side)
        return choice, Worth(COLOURS[side], points, min(max((1 + wins) / 2, 0.0), 1.0))

    def ranked(self, state: State, count: int) -> list[RankedPlay]:
        """A very long throw is chosen in parts, as in a game."""
        plays = list(engine_of(self._game).plays(state.copy(), in_legs=True))
        for depth in sorted(self._sessions):
            appraised = [(*self.appraise(play[1], state.decider, depth), play) for play in plays]
            appraised.sort(key=lambda found: -found[0])
            plays = [play for _, _, play in appraised[: max(count, _LOOKED_INTO)]]
        most, best, _ = appraised[0]
        return [
            RankedPlay(
                make_play(self._game, state, *play),
                most - choice,
                # The output for points is rougher than the one that chooses, and could contradict it.
                Worth(best.player, best.points - (most - choice), its.chance),
            )
            for choice, its, play in appraised[:count]
        ]
