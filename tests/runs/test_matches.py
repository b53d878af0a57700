import pandas as pd
import pytest

import simulate
import tablesdsl
from simulate._engine import RunOptions
from simulate._runs import Plan, VariantSpec, matches
from simulate._runs.chunks import work_of

WHITE, BLACK, DRAW = 0, 1, 2


def tavli_with(results, spec="tavli"):
    """A match whose games have these winners and scores. Returns it, and each game's member and opener."""
    work, played = work_of(Plan(VariantSpec.of(spec), RunOptions.parse())), []

    class Scripted(matches.Matches):
        def _game(self, table, number, totals):
            played.append((work.rules.index(table.rules), table.options.first))
            winner, score = results[len(played) - 1]
            row = dict.fromkeys(matches.COLUMNS, 0) | {"winner": winner, "score": score}
            return row, [score * (winner == side) for side in (WHITE, BLACK)]

    row = Scripted(work.rules, work.games, work.settings[0], None).rows(range(1))[0]
    return dict(zip(matches.COLUMNS, row.tolist(), strict=True)), played


def test_the_games_rotate_and_the_winner_opens_the_next():
    match, played = tavli_with([(WHITE, 1), (BLACK, 2), (WHITE, 2), (WHITE, 2), (WHITE, 2)])
    assert played == [(0, None), (1, "white"), (2, "black"), (0, "white"), (1, "white")]
    assert (match["white_points"], match["black_points"], match["winner"], match["games"]) == (7, 2, WHITE, 5)


def test_a_double_game_at_five_to_six_wins_the_match():
    match, _ = tavli_with([(BLACK, 2)] * 3 + [(WHITE, 2), (WHITE, 2), (WHITE, 1), (WHITE, 2)])
    assert (match["white_points"], match["black_points"], match["winner"]) == (7, 6, WHITE)


@pytest.mark.parametrize(("spec", "member"), [("tavli", 2), ("tavli:after_draw=replay", 1)])
def test_after_a_draw(spec, member):
    _, played = tavli_with([(WHITE, 1), (DRAW, 0), *[(WHITE, 2)] * 3], spec)
    assert played[2] == (member, None)


@pytest.mark.parametrize(
    ("spec", "target"),
    [("tavli", 7), ("mughrabieh", 31), ("julbahar", 31), ("julbahar:match_end=at_once", 31)],
)
def test_matches_end_at_their_target_on_both_engines(spec, target):
    native = simulate.matches(spec, matches=1, seed=3)
    pd.testing.assert_frame_equal(native, simulate.matches(spec, matches=1, seed=3, engine="reference"))
    row = native.iloc[0]
    assert row.ending == "match" and row.score == row[f"{row.winner}_points"] >= target
    assert row.score > min(row.white_points, row.black_points)


def test_a_total_is_the_sum_of_the_games():
    match = simulate.matches("mughrabieh:next_starter=by_lot", matches=1).iloc[0]
    games = simulate.run("mughrabieh", games=match.games)
    assert match.turns == games["turns"].sum()
    assert match.white_points == games["score"][games["winner"] == "white"].sum()


def test_a_rotation_is_run_as_matches_and_a_single_game_has_none():
    assert set(simulate.run("tavli", games=5)["ending"]) == {"match"}
    with pytest.raises(tablesdsl.TablesError, match="has no match"):
        simulate.matches("backgammon")


def test_a_percentile_allows_that_a_stopped_match_may_have_been_short():
    whole, cut = (simulate.summarise(simulate.run("tavli", 600, turn_limit=limit)) for limit in (2500, 180))
    assert whole.stopped == 0 < cut.stopped
    for name in ("turns_p10", "turns_median", "turns_p90"):
        assert cut[name].low <= whole[name].low and whole[name].high <= cut[name].high
