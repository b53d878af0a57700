"""The engines agree on rules and positions that nobody chose."""

from agreement import assert_same_games, assert_same_results, session_for, table_for
from hypothesis import HealthCheck, given, reject, seed, settings
from hypothesis import strategies as st
from invented import Inventor

import tablesdsl


def check_invented_game(random):
    inventor = Inventor(random)
    try:
        game = tablesdsl.parse(inventor.text()).game()
    except tablesdsl.RulesetError:
        return False
    sessions = [session_for(game, masks=True), session_for(game, masks=False)]
    for _ in range(12):
        assert_same_results(game, sessions, inventor.scatter(game._engine), random.choice(game._rules.throws))
    agents = random.choice(["random", "random", "uniform", "greedy,random"])
    plain = [playout.row for playout in assert_same_games(game, 2, agents, turn_limit=25)]
    watched = table_for(game, agents, 25, metrics="all").rows(range(2))
    assert watched[:, : len(plain[0])].tolist() == plain
    return True


@seed(1283)
@settings(max_examples=25, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.randoms(use_true_random=True))
def test_reference_masks_and_loops_agree(random):
    if not check_invented_game(random):
        reject()
