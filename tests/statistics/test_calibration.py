"""The statistics, tested as statistics: over many seeds, on a game whose answers are known exactly."""

import itertools
from collections import Counter, defaultdict

import pytest

import simulate

SEEDS = 300


def exact_answers(pips=6):
    """One piece a side, one die, and exact bearing off: the chances of every course of the game, summed."""
    live, lengths = {(pips, pips): 1.0}, {}
    blocked = white_wins = 0.0
    for turn in range(1, 400):
        following = defaultdict(float)
        for ((mover, other), chance), die in itertools.product(live.items(), range(1, 7)):
            if die == mover:
                lengths[turn] = lengths.get(turn, 0) + chance / 6
                white_wins += chance / 6 * (turn % 2)
            else:
                following[other, mover - die if die < mover else mover] += chance / 6
                blocked += chance / 6 * (die > mover)
        live = following
    turns = sum(length * chance for length, chance in lengths.items())
    below = dict(zip(lengths, itertools.accumulate(lengths.values()), strict=True))
    return {
        "white_share": white_wins,
        "turns": turns,
        "moves": turns - blocked,
        "blocked_turns": blocked / turns,
        "turns_median": min(length for length in lengths if below[length] >= 0.5),
        "turns_p90": min(length for length in lengths if below[length] >= 0.9),
    }


def test_the_exact_answers_agree_with_a_sum_by_hand():
    # Every turn ends the game with chance 1/6, wherever the piece stands.
    assert exact_answers()["turns"] == pytest.approx(6)
    assert exact_answers()["white_share"] == pytest.approx(6 / 11)


def test_intervals_cover_the_truth_95_times_in_100(race):
    game, truth, covered = race().game(), exact_answers(), Counter()
    for seed in range(SEEDS):
        summary = simulate.summarise(
            simulate.run(game, games=400, seed=seed, metrics="choices", jobs=1), game
        )
        covered.update(
            name for name, value in truth.items() if summary[name].low <= value <= summary[name].high
        )
    # Three standard errors of 300 seeds are 3.8 points. Lengths are whole, so their quantiles cover more.
    for name in ("white_share", "turns", "moves", "blocked_turns"):
        assert 0.912 <= covered[name] / SEEDS <= 0.988, name
    for name in ("turns_median", "turns_p90"):
        assert covered[name] / SEEDS >= 0.912, name


def test_a_ruleset_seldom_differs_from_itself(race):
    game, seeds, alarms, p_values = race(pieces=3).game(), 120, 0, []
    for seed in range(seeds):
        tests = simulate.compare(game, game, games=300, seed=seed, jobs=1).differences
        alarms += tests["conclusion"].isin(["differs", "slight"]).any()
        p_values += tests.loc[tests["metric"] == "turns", "p"].tolist()
    assert alarms <= 11  # 5% of 120 is 6, and 12 or more has a chance of 2%
    # With shared dice the two runs would be identical, and this test could not fail.
    assert 0.35 < sum(p < 0.5 for p in p_values) / seeds < 0.65
