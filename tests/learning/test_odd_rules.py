"""Learning under rules that are unlike backgammon's."""

import pytest

import simulate
import tablesdsl
from simulate._engine import Batch, CancelFlag, Inputs, Recorder, RunOptions, program_of
from tablesdsl._game import rules_of

SMALL = """
extends "race"
topic equipment { 40 points   3 pieces   1 die }
topic routes { white travels 1..20   black travels 21..40 }
topic dice { use one_number }
replace topic landing { }
"""
# No race: each colour scores on its own kind of step, and the eleventh throw ends the game.
COUNTING = """
counter tally "the player's points" starting at 1000
counter throws "the throws made" for the game
topic endings {
  rule count "White scores on an odd step, and Black on an even one.":
    after each throw { add 1 to throws }
    after each move {
      if any n in 1..10: target = 2 * n - (if mover is white then 1 otherwise 0) { add 5 to tally }
    }
  ending counted "The higher tally wins." after each throw:
    mover wins when throws > 10 and tally > the opponent's tally scoring 40 * (tally - the opponent's tally)
    opponent wins when throws > 10 and tally < the opponent's tally
      scoring 40 * (the opponent's tally - tally)
    draw when throws > 10
}
"""
GATHERING = """
topic endings {
  keep all
  ending gathered "Three pieces on step 17 win three points.":
    mover wins when own pieces on step 17 = 3 scoring 3
}
"""


@pytest.fixture
def small(tmp_path):
    def load(text):
        (tmp_path / "small.tables").write_text(SMALL + text, encoding="utf-8")
        return tablesdsl.load(tmp_path / "small.tables")

    return load


def points_for(side, games):
    return (games["score"] * ((games["winner"] == side) * 2 - 1)).mean()


def test_each_colour_learns_its_own_aim_from_counters_and_large_scores(small):
    game = small(COUNTING)
    player = simulate.learn(game, games=8_000)
    plain = simulate.run(game, games=1_000, agents="uniform")
    for side, agents in (("white", (player, "uniform")), ("black", ("uniform", player))):
        gained = points_for(side, simulate.run(game, games=1_000, agents=agents)) - points_for(side, plain)
        assert gained > 150  # a scoring move is worth 200
    own = simulate.run(game, games=2_000, agents=player)
    assert own["winner"].isna().any()
    assert player.worth(game.start("white")).points == pytest.approx(points_for("white", own), abs=50)


def test_the_position_before_a_throw_that_ends_the_game_is_learnt_from(small):
    program = program_of(rules_of(small(COUNTING)))
    batch = Batch(program, 1, 20)
    batch.numbers = range(1)
    Recorder(program, RunOptions.parse(agents="greedy"), CancelFlag()).record(batch, batch.numbers)
    assert len(batch.between_turns(0)) == 11


@pytest.mark.parametrize("namer", ["thrower", "opponent"])
def test_the_points_of_an_opening_are_those_of_the_player_who_begins(small, namer):
    game = small(f"""
        topic dice {{ keep all   use {namer}_adds_number }}
        topic endings {{ ending at_once after each move: mover wins when moves this turn > 0 scoring 3 }}
    """)
    openings = simulate.learn(game, games=2_000).openings(game)
    assert set(openings["player"]) == {"white"}
    assert list(openings["points"]) == pytest.approx([3] * 6, abs=0.5)


def test_a_rare_ending_is_found_with_no_hint(small):
    game = small(GATHERING)
    greedy, learnt = (
        (simulate.run(game, games=1_000, agents=agent)["ending"] == "gathered").mean()
        for agent in ("greedy", "learnt+games=8000")
    )
    assert greedy < 0.02 and learnt > 0.1


@pytest.mark.parametrize(("black", "told"), [("all in hand", False), ("2 in hand, 1 on step 5", True)])
def test_colours_are_told_apart_if_an_unequal_set_up_comes_again(small, black, told):
    game = small(f"""
        replace topic setup {{ white has all in hand   black has {black}   use enter_from_hand }}
        topic movement {{ keep all   rule again: after each move {{ if target = 13 {{ set up again }} }} }}
    """)
    assert Inputs(rules_of(game)).tells_colours == told


@pytest.mark.filterwarnings("ignore:The player that learnt")
@pytest.mark.parametrize("ruleset", ["doblet", "acey-deucey", "ur:men=2"])
def test_both_engines_agree_with_passed_and_named_numbers_and_extra_throws(ruleset):
    native, reference = (
        simulate.run(ruleset, games=2, agents="learnt+games=20,greedy", engine=engine)
        for engine in ("native", "reference")
    )
    assert native.equals(reference)
