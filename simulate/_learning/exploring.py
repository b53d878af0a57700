"""A first look at a variant, through games of the unlearnt agents: its scale, and the ways to each ending."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np

from simulate._defaults import TURN_LIMIT
from simulate._engine import ALWAYS, Agent, Batch, CancelFlag, Program, Recorder, RunOptions, Session, States
from tablesdsl._reference import NOBODY

GREEDY = Agent("greedy")
_GAMES, _BATCH = 48, 16
_STATES_MEASURED = 2_000
_SHORTEST_LIMIT = 600  # turns in a training game
_WORK, _TURN, _GAME = 120e6, 5, 20  # in units of what it costs to value one result
_DEARER = 1.5  # a result of three dice or more takes more moves to reach
_BUDGETS = [first * 10**zeros for zeros in (1, 2, 3, 4) for first in (10, 15, 20, 30, 50, 70)]
_DECAY_A_TURN, _DECAY_A_GAME = 0.003, 0.4  # the most that delay may take from a score
_ZEALS = (12, 40)
_GAMES_AN_ENDING, _LAST_TURNS = 200, 40  # that are kept, as places to begin from


@dataclass(frozen=True)
class GameProfile:
    """How long and large a variant's games are. It comes from whole numbers, so every processor agrees."""

    turns: float  # in a game
    results: float  # that a player must value in a game
    dice: int
    score_unit: float
    centres: tuple[float, ...]  # of the measures
    spreads: tuple[float, ...]

    @property
    def budget(self) -> int:
        """The games that take about a minute, reckoned from counts so that every computer agrees."""
        listing = self.results * (_DEARER if self.dice > 2 else 1)
        games = _WORK / (listing + _TURN * self.turns + _GAME)
        return min(_BUDGETS, key=lambda budget: max(budget / games, games / budget))

    @property
    def discount(self) -> float:
        """With none, a player that is sure to win need never finish. With much, long games have no aim."""
        return 1 - min(_DECAY_A_TURN, _DECAY_A_GAME / max(self.turns, 1))

    @property
    def turn_limit(self) -> int:
        return min(max(_SHORTEST_LIMIT, round(4 * self.turns)), TURN_LIMIT)


def profile_of(program: Program, cancel: CancelFlag) -> GameProfile:
    options = RunOptions.parse(agents=GREEDY, seed=0, metrics="choices")
    rows = Session(program, options, cancel).play(range(_GAMES))
    turns, scores = rows[:, ALWAYS.index("turns")], rows[:, ALWAYS.index("score")]
    scores = np.abs(scores[rows[:, ALWAYS.index("winner")] < NOBODY])
    recorder, batch = Recorder(program, options, cancel), Batch(program, _BATCH, TURN_LIMIT)
    batch.numbers = range(_BATCH)
    recorder.record(batch, batch.numbers)
    states = np.concatenate([batch.between_turns(index) for index in batch.numbers])
    measures = recorder.measures(states[:: 1 + len(states) // _STATES_MEASURED | 1]).T.tolist()
    count = max(len(measures[0]), 1)
    centres = [sum(values) / count for values in measures]
    squares = [sum(value * value for value in values) / count for values in measures]
    return GameProfile(
        turns=int(turns.sum()) / _GAMES,
        results=int(rows[:, len(ALWAYS)].sum()) / _GAMES,
        dice=program.rules.dice.count,
        score_unit=max(int(scores.sum()) / max(len(scores), 1), 1.0),
        centres=tuple(centres),
        spreads=tuple(math.sqrt(max(s - c * c, 0.0)) for s, c in zip(squares, centres, strict=True)),
    )


def ways_to_endings(
    program: Program, games: int, seed: int, turn_limit: int, cancel: CancelFlag
) -> list[States]:
    """For each ending that was reached, positions from the last turns of games that came to it.

    Self-play alone can miss an ending for ever: it never meets it, so it never learns to aim for it. Each
    ending is sought alike, in at most `games` games of players that aim at it, or at nothing.
    """
    names, found = program.rules.ending_names, []
    batch, aimless = Batch(program, _BATCH, turn_limit), Agent("uniform")
    for ending, name in enumerate(names if len(names) > 1 else ()):
        keen, keener = (Agent("greedy", plays_for=[name], zeal=zeal) for zeal in _ZEALS)
        pairs = [(keen, keen), (keener, keener), (keen, aimless), (aimless, keen), (aimless, aimless)]
        recorders = [
            Recorder(program, RunOptions.parse(agents=pair, seed=seed, turn_limit=turn_limit), cancel)
            for pair in pairs
        ]
        kept: list[States] = []
        for start in range(0, games, _BATCH):
            batch.numbers = range(start, start + _BATCH)
            recorders[start // _BATCH % len(recorders)].record(batch, batch.numbers)
            reached = np.flatnonzero(batch.logs["ending"] == ending)
            kept += [batch.between_turns(int(index))[-_LAST_TURNS:] for index in reached]
            if len(kept) >= _GAMES_AN_ENDING:
                break
        if sum(map(len, kept)):
            found.append(np.concatenate(kept))
    return found
