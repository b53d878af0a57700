import pandas as pd
import pytest

import simulate
import tablesdsl


def rows(comparison, metric):
    return comparison.differences.query("metric == @metric")


def test_what_differs_what_does_not_and_what_is_undecided():
    comparison = simulate.compare("emperador", "emperador:entry=optional", games=300)
    conclusions = comparison.differences.set_index("metric")["conclusion"]
    assert conclusions[["ending.tie", "score", "white_share"]].tolist() == ["differs", "alike", "undecided"]
    assert rows(comparison, "white_share")["games_needed"].item() > 300
    tie = rows(comparison, "ending.tie").iloc[0]
    assert tie.adjusted_low < tie.low < tie.difference < tie.high < tie.adjusted_high < -0.4
    assert "emperador:entry=optional plays differently from emperador" in str(comparison)


def test_a_conclusion_that_changes_with_the_players_is_marked():
    """White's head start wins at random, but a Black who plays well overcomes it."""
    comparison = simulate.compare("backgammon", "tavlej-7", games=500, agents=["random", "greedy"])
    shares = rows(comparison, "white_share")
    assert (shares["difference"] > 0).tolist() == [True, False]
    assert set(shares["across_agents"]) == {"changes"}
    assert set(rows(comparison, "hits")["across_agents"]) == {"holds"}
    said = "raises White's share of wins with random play, but lowers it with greedy play."
    assert said in " ".join(str(comparison).split())


def test_each_reading_is_tested_against_the_ruleset_that_it_changes():
    comparison = simulate.compare("nard", "tavlej-8", each_reading=True, games=20)
    against = dict(rows(comparison, "turns")[["ruleset", "against"]].to_numpy())
    assert against["tavlej-8"] == "nard"
    assert against["tavlej-8:obligation=none"] == "tavlej-8"


def test_all_pairs(race):
    comparison = simulate.compare([race(n, name=f"race{n}") for n in (2, 3, 4)], games=50, all_pairs=True)
    assert len(rows(comparison, "turns")) == 3


@pytest.mark.parametrize("dice", ["shared", "separate"])
def test_a_variants_games_depend_on_neither_the_others_nor_the_store(tmp_path, dice):
    few = simulate.compare("backgammon", "tavlej-8", games=40, seed=3, dice=dice)
    more = simulate.compare("nard", "tavlej-8", "backgammon", games=60, seed=3, dice=dice, store=tmp_path)
    assert more.summaries[2].seed == few.summaries[0].seed
    assert [run.seed == 3 for run in few.summaries] == [dice == "shared"] * 2
    stored = simulate.compare("backgammon", "tavlej-8", games=40, seed=3, dice=dice, store=tmp_path)
    pd.testing.assert_frame_equal(stored.differences, few.differences)
    pd.testing.assert_frame_equal(stored.table, few.table)
    again = simulate.run("backgammon", games=40, seed=few.summaries[0].seed)
    assert again["turns"].mean() == few.summaries[0]["turns"].value
    assert len(simulate.load(tmp_path)) == 3 * 60  # and none of the games played only to count choices


def test_a_variant_that_fails_is_named_and_the_others_are_kept(tmp_path):
    faulty = tmp_path / "faulty.tables"
    faulty.write_text("extends standard\ntopic landing { use no_such_rule }", encoding="utf-8")
    comparison = simulate.compare(faulty, "backgammon", "tavlej", "nard", "nosuch", games=20)
    assert [run.ruleset for run in comparison.summaries] == ["backgammon", "nard"]
    causes = {failure.ruleset: failure.cause for failure in comparison.failures}
    assert len(causes) == 3
    assert "unknown" in causes["tavlej"]
    assert "no_such_rule" in str(comparison)
    assert set(comparison.differences["against"]) == {"backgammon"}


@pytest.mark.parametrize(
    ("fault", "cause"), [(lambda: 1 / 0, "ZeroDivisionError"), (lambda: "pass", "'pass'")]
)
def test_an_agent_that_fails_in_one_variant_costs_only_that_one(race, fault, cause):
    def fragile(game, position, plays, rng):
        return fault() if game.name == "b" else plays[0]

    comparison = simulate.compare([race(3, name=name) for name in "abc"], agents=fragile, games=10)
    assert [run.ruleset for run in comparison.summaries] == ["a", "c"]
    (failure,) = comparison.failures
    assert (failure.ruleset, failure.agents) == ("b", "fragile")
    assert cause in failure.cause


@pytest.mark.parametrize(
    ("rulesets", "options", "message"),
    [
        (["backgammon"], {}, "two variants or more"),
        (["nosuch", "neither"], {}, "no variant could be played"),
        (["backgammon", "nard"], {"agents": "gready"}, "Did you mean 'greedy'"),
        (["backgammon", "nard"], {"agents": [lambda *_: 0, lambda *_: 1]}, "its own name"),
        (["backgammon"], {"agents": ["greedy", "greedy"]}, "several agents"),
        (["backgammon", "nard"], {"dice": "same"}, "'shared' or 'separate'"),
        (["backgammon", "nard"], {"games": 0}, "number of games"),
        (["backgammon", "nard"], {"seed": -1}, "the seed"),
        (["backgammon", "nard"], {"ladder": ["random"]}, "two agents or more"),
    ],
)
def test_a_wrong_call_is_refused(rulesets, options, message):
    with pytest.raises(tablesdsl.TablesError, match=message):
        simulate.compare(rulesets, **options)


def test_the_ladder_tells_skill_from_luck(race):
    ladder = simulate.ladder(race(), "backgammon", agents=["random", "greedy"], games=300)
    luck, skill = ladder.table.itertuples()
    assert luck.skill == 0  # the same dice, seats swapped, and nothing to choose: every pair is split
    assert skill.low > 0.85
    rung = ladder.rungs.iloc[1]
    seats = {"white": ("greedy", "random"), "black": ("random", "greedy")}
    wins = [
        simulate.run("backgammon", games=150, agents=a, seed=rung.seed)["winner"] == s
        for s, a in seats.items()
    ]
    assert rung.share == pd.concat(wins).mean()


def test_findings_say_when_the_turn_limit_has_shaped_them(race):
    assert "The turn limit stopped 20 games." in str(
        simulate.compare(race(3), race(4), games=10, turn_limit=2)
    )


def test_a_verdict_names_the_agents_where_there_are_several(race):
    comparison = simulate.compare(race(3), race(4), games=10, turn_limit=2, agents=["random", "uniform"])
    assert "- race, random: 10 of 10 games" in str(simulate.reporting.report_of(comparison))


@pytest.mark.parametrize("first", ["white", "black"])
def test_one_advantage_is_not_counted_as_two(race, first):
    tested = set(simulate.compare(race(1), race(2), games=20, first=first).differences["metric"])
    assert tested & {"white_share", "first_share"} == {"white_share"}


def test_choices_that_could_not_be_counted_do_not_pass_for_sound(race):
    comparison = simulate.compare(race(2, name="a"), race(3, name="b"), games=10)
    assert "could not be judged" not in str(comparison)
    comparison.summaries[1].probe = None
    assert "real choices could not be judged for b." in str(comparison)
