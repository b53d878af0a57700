"""Random backgammon in two other engines, each driven from Python as its users would."""

from __future__ import annotations

import random
import time
from collections.abc import Callable

# One side as GNU Backgammon keeps it: its points from 1 to 24, then the bar.
_SET_UP = tuple({5: 5, 7: 3, 12: 5, 23: 2}.get(index, 0) for index in range(25))


def open_spiel_game() -> Callable[[], None]:
    """It draws evenly among OpenSpiel's actions, each of which is up to two moves."""
    import pyspiel

    backgammon, draw = pyspiel.load_game("backgammon"), random.Random(0).random

    def play() -> None:
        state = backgammon.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                left = draw()
                for action, chance in state.chance_outcomes():  # noqa: B007 (the last one read is played)
                    if (left := left - chance) < 0:
                        break
            else:
                legal = state.legal_actions()
                action = legal[int(draw() * len(legal))]
            state.apply_action(action)

    return play


def gnubg_game() -> Callable[[], None]:
    """It draws evenly among the distinct results of a throw, as `uniform` does."""
    import gnubg_nn

    results_of, board_of, draw = gnubg_nn.moves, gnubg_nn.board_from_position_key, random.Random(0).random

    def play() -> None:
        idle = on_roll = _SET_UP
        while any(idle):
            fall = int(draw() * 36)
            if results := results_of((idle, on_roll), fall // 6 + 1, fall % 6 + 1):
                idle, on_roll = board_of(results[int(draw() * len(results))])
            idle, on_roll = on_roll, idle

    return play


def games_a_second(play: Callable[[], None], budget: float) -> float:
    games, start = 0, time.process_time()
    while (used := time.process_time() - start) < budget:
        play()
        games += 1
    return games / used
