"""Published figures must stay repeatable. If one of these must change, raise ENGINE_VERSION with it."""

import hashlib

import pytest

import simulate
from simulate._runs.chunks import ENGINE_VERSION

DIGESTS = {
    ("backgammon", "random"): "c5de7ee96765",
    ("backgammon", "uniform"): "d6b3a03cc4aa",
    ("backgammon", "greedy"): "c3249fa5d3c0",
    ("backgammon", "expectimax,rollout"): "dc4250b43d0f",
    ("emperador", "random"): "cc1e9dc8d1d0",
    ("emperador", "greedy+prime,greedy+tie@behind"): "bb4629f6f6d9",
    ("plakoto", "uniform,greedy"): "8b1396a280c3",
    ("lange-puff", "random,greedy"): "f2f05d05de98",
}


@pytest.mark.parametrize(("ruleset", "agents"), DIGESTS)
def test_a_seed_gives_the_games_that_it_always_has(ruleset, agents):
    games = simulate.run(ruleset, games=3 if "rollout" in agents else 40, agents=agents, seed=1283)
    columns = games[["first", "winner", "ending", "score", "turns", "moves", "hits"]]
    digest = hashlib.sha256(columns.to_csv(index=False, lineterminator="\n").encode()).hexdigest()[:12]
    assert (ENGINE_VERSION, digest) == (1, DIGESTS[ruleset, agents])
