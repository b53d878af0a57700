"""How well a network plays, measured against greedy and against its own earlier self."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from simulate._engine import (
    ALWAYS,
    AT_LIMIT,
    CancelFlag,
    LearntAgent,
    Network,
    Player,
    Program,
    RunOptions,
    Session,
)
from tablesdsl._reference import NOBODY

_Z = 1.984  # Student's t for a 95% interval, at the fewest pairs that are ever played
FEWEST_PAIRS = 100


@dataclass(frozen=True)
class Margin:
    """The points a game by which a player beats an opponent, with their 95% interval.

    Each of the `games` is one of a pair, played on the same dice with seats swapped. `at_limit` is the share
    that the turn limit stopped; they count for 0 points.
    """

    points: float
    low: float
    high: float
    games: int
    at_limit: float

    def __str__(self) -> str:
        return f"{self.points:+z.2f} points a game ({self.low:+z.2f} to {self.high:+z.2f})"


def margin(
    program: Program, network: Network, opponent: Player, pairs: int, seed: int, cancel: CancelFlag
) -> Margin:
    player, points, stopped = LearntAgent(networks=(network,)), np.zeros(pairs, np.int64), 0
    for side, agents in enumerate(((player, opponent), (opponent, player))):
        rows = Session(program, RunOptions.parse(agents=agents, seed=seed), cancel).play(range(pairs))
        winner, score, ending = (rows[:, ALWAYS.index(name)] for name in ("winner", "score", "ending"))
        points += np.where(winner == side, score, -score) * (winner < NOBODY)
        stopped += int((ending == AT_LIMIT).sum())
    total, squares = int(points.sum()), sum(value * value for value in points.tolist())
    mean = total / pairs / 2
    error = math.sqrt((pairs * squares - total * total) / (pairs - 1)) / pairs / 2
    return Margin(mean, mean - _Z * error, mean + _Z * error, 2 * pairs, stopped / pairs / 2)
