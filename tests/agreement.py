"""Holds the native engine against the reference."""

import itertools

from simulate._drivers.session import Session
from simulate._runs.setting import make_setting
from simulate._runs.table import Halt, Table
from tablesdsl._native.program import Program
from tablesdsl._reference.state import Phase

FEW_RESULTS = 150  # more would take the reference engine too long


def table_for(game, agents="random", turn_limit=2500, metrics=(), seed=5):
    return Table(game._rules, make_setting(agents, seed, None, turn_limit, "native", metrics), game)


def assert_same_games(game, games=1, agents="random", turn_limit=2500):
    """Both engines play the same games, in which no move makes or loses a piece. Returns the playouts."""
    table = table_for(game, agents, turn_limit)
    playouts = [table.playout(number) for number in range(games)]
    for number, playout in enumerate(playouts):
        assert table.rows(range(number, number + 1))[0].tolist() == playout.row
        assert table.session.state.key() == playout.state.key()
        states = [playout.state, *(state for turn in playout.turns for state, _ in turn.steps)]
        assert {pieces_of(game, state) for state in states} == {pieces_of(game, game._engine.start(0))}
        assert min(min(state.counts) for state in states) >= 0
    return playouts


def pieces_of(game, state):
    half = len(state.counts) // 2
    return (
        sum(state.counts)
        if game._rules.owners_change
        else (sum(state.counts[:half]), sum(state.counts[half:]))
    )


def session_for(game, masks=True):
    return Session(Program(game._rules, masks), table_for(game).setting, Halt())


def assert_same_results(game, sessions, before, faces):
    """Each native session finds the reference's results of a throw, each once."""
    state = before.copy()
    game._engine.begin(state, faces)
    if state.phase is not Phase.PLAY:
        return
    found = [sorted(result.key() for result in session.results(state)) for session in sessions]
    assert all(results == found[0] for results in found)
    if len(found[0]) <= FEW_RESULTS:
        wanted = itertools.islice(game._engine.plays(state, in_legs=True), FEW_RESULTS + 1)
        assert found[0] == sorted(result.key() for _, result in wanted)
