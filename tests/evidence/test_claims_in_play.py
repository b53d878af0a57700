"""Tests of play, and every reading at once."""

import pytest
from statsmodels.stats.proportion import confint_proportions_2indep

import simulate
import tablesdsl
from simulate._engine import RunOptions
from simulate._evidence import PlayTester, open_subject
from simulate._runs import Workers
from simulate.reporting import report_of

# A game of one throw: a doublet is drawn, a total above 9 wins 2 for White, and the rest are lost.
ONE_THROW = """
replace topic endings {
  reading equal { option drawn ending same after each throw: draw when doublet   option plain }
  reading worth { option 2   option 1 }
  ending high after each throw: mover wins when total of the dice > 9 scoring worth
  ending low after each throw: opponent wins
}
"""
DOUBLES = """
replace topic dice { %s doubles { option four use doubles_four_times   option two use plain_doubles  %s } }
"""


def in_play(*tests):
    return "\n".join(f'claim P{n} text "x" {{ in play "t" {{ {test} }} }}' for n, test in enumerate(tests, 1))


def figures(found):
    return [claim["tests"][0] for claim in found.to_dict()["claims"]]


def test_each_figure_is_what_the_dice_say_it_must_be(written):
    chances = {"draws": 6, "wins": 30, "greater wins": 4, "white wins": 4, "black wins": 26}
    chances |= {"games ending by low": 26, "games ending by other": 0, "unfinished games": 0}
    tests = [f"the share of {event} with random is at least 50%" for event in chances]
    tests += [f"the mean number of {thing} with random is at most 1" for thing in ("turns", "moves", "hits")]
    found = figures(simulate.evidence(written(in_play(*tests), ONE_THROW), games=5000))
    wanted = [*(ways / 36 for ways in chances.values()), 1, 0, 0]
    assert [figure["value"] for figure in found] == pytest.approx(wanted, abs=0.025)


def test_a_verdict_needs_the_whole_interval(written):
    bounds = ("least 10%", "least 16.7%", "least 25%", "most 10%", "most 16.7%", "most 25%")
    path = written(in_play(*(f"the share of draws with random is at {bound}" for bound in bounds)), ONE_THROW)
    verdicts = list(simulate.evidence(path, games=1000, rounds=1).claims["verdict"])
    assert verdicts == ["holds", "undecided", "fails", "fails", "undecided", "holds"]


def test_only_an_undecided_claim_is_tried_again_on_more_games_and_fresh_dice(written):
    bounds = ("5%", "14%", "16.67%")
    path = written(
        in_play(*(f"the share of draws with random is at least {bound}" for bound in bounds)), ONE_THROW
    )
    clear, near, level = figures(simulate.evidence(path, games=200))
    assert [figure["verdict"] for figure in (clear, near, level)] == ["holds", "holds", "undecided"]
    assert clear["games"] == 200 < near["games"] <= level["games"] == 3200
    assert level["runs"][0]["seed"] != clear["runs"][0]["seed"]
    again = simulate.run(path, games=3200, seed=level["runs"][0]["seed"])
    assert again["winner"].isna().mean() == level["value"]


def test_trying_again_adds_no_wrong_verdicts(written):
    """The truth is on the threshold, so any verdict is luck. Three rounds at 95% would give 14 in 100."""
    path = written(in_play("the share of draws with random is at least 16.666667%"), ONE_THROW)
    wanted = [(tablesdsl.load(path), open_subject(path, None, ()).play_tests[0])]
    testers = (PlayTester(RunOptions.parse(40, seed=seed), Workers(jobs=1), rounds=3) for seed in range(120))
    verdicts = [tester.measure(wanted)[wanted[0]].verdict() for tester in testers]
    assert 1 <= 120 - verdicts.count("undecided") <= 11


def test_a_variant_with_an_undecided_claim_is_no_survivor(written):
    path = written(in_play("the share of draws with random is at least 16.67%"), ONE_THROW)
    found = simulate.evidence(path, all_readings=True, games=50)
    survey = found.to_dict()["all_readings"]
    assert [len(survey[name]) for name in ("survivors", "undecided", "fail_in_play")] == [0, 2, 2]
    assert not found.variants["survives"].any()
    assert "No variant survives" not in str(found)
    assert report_of(found).find("summary").header[1:] == ["Undecided"]


def test_a_variant_that_is_ruled_out_gets_no_more_rounds(written):
    tests = (f"the share of draws with random is at least {bound}" for bound in ("16.67%", "90%"))
    found = simulate.evidence(written(in_play(*tests), ONE_THROW), all_readings=True, games=50)
    measured = found.survey.candidates[0].cells[0].measured.values()
    assert [(figure.verdict(), figure.games) for (figure,) in measured] == [("undecided", 50), ("fails", 50)]


def test_a_comparison_can_be_repeated_from_its_runs(written):
    tests = [
        f"the share of white wins with greedy against random is at least 5% {way} that with random"
        for way in ("above", "below")
    ]
    path = written(in_play(*tests))
    above, below = figures(simulate.evidence(path, games=100, seed=3))
    assert (above["verdict"], below["verdict"], below["value"]) == ("holds", "fails", -above["value"])
    assert len({run["seed"] for run in above["runs"]}) == 2
    runs = [simulate.run(path, games=100, agents=run["agents"], seed=run["seed"]) for run in above["runs"]]
    first, second = (int((games["winner"] == "white").sum()) for games in runs)
    interval = confint_proportions_2indep(first, 100, second, 100, method="newcomb")
    assert (above["low"], above["high"]) == pytest.approx(interval)


def test_agents_seek_endings_by_what_they_give(written):
    test = (
        "share of draws with greedy seeking a draw when behind seeking a greater win at zeal 5 is at least 1%"
    )
    (figure,) = figures(simulate.evidence(written(in_play(test), ONE_THROW), games=10))
    assert figure["runs"][0]["agents"] == ["greedy+high+same@behind+zeal=5"] * 2


def test_seeking_an_ending_that_the_rules_lack_fails_outright(written):
    test = "the share of draws with greedy seeking a draw is at least 1% above that with greedy"
    (figure,) = figures(simulate.evidence(written(in_play(test)), games=2))
    assert (figure["verdict"], figure["low"], figure["high"]) == ("fails", 0, 0)


def test_all_readings_gives_survivors_blame_and_thresholds(written):
    dossier = 'claim A1 summary "x" { use doubles_four_times }\n'
    dossier += in_play("the share of draws with random is at least 10%")
    path = written(dossier, ONE_THROW + DOUBLES % ("reading", ""))
    found = simulate.evidence(path, all_readings=True)
    survey = found.to_dict()["all_readings"]
    assert (survey["variants"], survey["pass_rules_and_positions"]) == (8, 0)  # the game ends on the throw
    assert "No variant survives" in str(found)

    found = simulate.evidence(path, all_readings=True, without="summary")
    survey = found.to_dict()["all_readings"]
    assert [row["readings"]["equal"] for row in survey["survivors"]] == ["drawn"] * 4
    blamed = {
        (r["reading"], r["value"]): r["always_against"] for r in survey["readings"] if r["always_against"]
    }
    assert blamed == {("equal", "plain"): ["P1(1)"]}
    steps = {step["threshold"]: step["survivors"] for step in survey["thresholds"][0]["steps"]}
    assert (steps[0], steps[0.1], steps[max(steps)] <= 4) == (8, 4, True)
    assert list(steps.values()) == sorted(steps.values(), reverse=True)
    assert found.variants.groupby("reading.equal")["fails"].first().to_dict() == {
        "drawn": "",
        "plain": "P1(1)",
    }


def test_variants_that_fail_the_cheap_claims_are_not_played_and_equal_rules_once(written, monkeypatch):
    played, chunks = [], Workers.chunks
    monkeypatch.setattr(
        Workers, "chunks", lambda self, plans: played.append(len(plans)) or chunks(self, plans)
    )
    dossier = 'claim A1 text "x" { use doubles_four_times }\n' + in_play(
        "share of wins with random is at least 1%"
    )
    rules = DOUBLES % ("reading", "option same use doubles_four_times")
    found = simulate.evidence(written(dossier, rules), all_readings=True, games=10)
    assert list(found.variants["survives"]) == [True, False, True]
    assert played[0] == 1


def test_evidence_eliminates_no_custom(written):
    dossier = 'claim A1 text "x" { use doubles_four_times } claim A2 text "y" { use plain_doubles }'
    as_custom, as_reading = (
        simulate.evidence(written(dossier, DOUBLES % (kind, ""), kind), all_readings=True).variants
        for kind in ("custom", "reading")
    )
    assert list(as_custom["survives"]) == [True]
    assert list(as_reading["fails"]) == ["A2", "A1"]


def test_a_control_eliminates_a_value_of_a_shared_reading(written):
    game = written('claim A1 text "x" { 2 dice }', DOUBLES % ("reading", "option other"), "game")
    control = written('claim C1 text "x" { use plain_doubles }', DOUBLES % ("reading", ""), "control")
    assert simulate.evidence(game, all_readings=True).variants["survives"].all()
    found = simulate.evidence([game, control], all_readings=True)
    assert list(found.variants["fails"]) == ["control C1", "", "control C1"]
    assert "control has no doubles=other" in str(found)
    with pytest.raises(tablesdsl.TablesError, match="vary together"):
        simulate.evidence([f"{game}:doubles=four", f"{control}:doubles=two"], all_readings=True)


def test_a_faulty_variant_is_ruled_out_and_named(written):
    path = written('claim A1 text "x" { 2 dice }', DOUBLES % ("reading", "option bad use nothing_such"))
    found = simulate.evidence(path, all_readings=True)
    assert list(found.variants["survives"]) == [True, True, False]
    assert "nothing_such" in found.variants["fault"][2]


def test_a_variant_whose_games_could_not_be_played_is_said_to_be_untried(written, monkeypatch):
    def refuse(self, plans):
        return ((index, tablesdsl.TablesError("too many plays.")) for index in range(len(plans)))

    monkeypatch.setattr("simulate._runs.workers.Workers.chunks", refuse)
    path = written(in_play("the share of draws with random is at least 50%"), ONE_THROW)
    found = simulate.evidence(path, all_readings=True, games=10)
    assert "a claim about play was never tried: 4 variants of mine" in " ".join(str(found).split())
    assert not found.variants["survives"].any()
    assert set(found.variants["fault"]) == {"the games could not be played: too many plays."}


def test_a_fragment_is_not_said_to_have_been_played(written):
    path = written(in_play("the share of draws with random is at least 50%"), "topic landing unknown")
    assert "were played" not in " ".join(str(simulate.evidence(path, all_readings=True)).split())


def test_a_test_for_so_many_dice_is_open_while_the_dice_are_unknown(written):
    path = written(
        'claim F1 text "x" { white travels 1..24   with 3 dice { 15 pieces } }', "topic equipment unknown"
    )
    (claim,) = simulate.evidence(path).to_dict()["claims"]
    assert (claim["verdict"], claim["detail"]) == (
        "not testable",
        "with 3 dice: the ruleset leaves this unknown.",
    )
