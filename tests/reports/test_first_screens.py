"""What a result says first."""

import re
from functools import partial

import pytest

import simulate
import tablesdsl
from simulate._cli.main import main
from simulate._engine import LearntAgent
from simulate._reports import changes, comparison_summary
from simulate._reports.of_players import player_warnings, players
from simulate._stats import Names, figures, metric
from simulate.reporting import Report, Table, report_of


def words(text):
    return " ".join(str(text).split())


@pytest.fixture(scope="module")
def readings():
    return simulate.compare("emperador", each_reading=True, games=300)


@pytest.mark.parametrize("columns", ["80", "120"])
def test_the_doubts_are_ranked_on_one_screen_in_the_rulesets_words(readings, monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", columns)
    lines = str(readings).splitlines()
    assert len(lines) + 2 <= 45  # the command adds two
    assert max(map(len, lines)) <= int(columns)
    text = words(readings)
    assert "It is put straight on its first step" in text
    order = ["Must a waiting piece enter", "When may a piece be borne off", "What does a prime score"]
    assert sorted(order, key=text.index) == order


def test_a_doubt_changes_the_game_only_if_it_is_shown_to_pass_the_margin():
    comparison = simulate.compare("backgammon", "nard", games=30)
    found = comparison.differences
    said = [row[-1] for row in report_of(comparison).find("summary").rows]
    assert [each == "yes" for each in said] == found.loc[found["metric"] != "white_share", "matters"].tolist()
    assert {"yes", "not shown"} <= set(said)


def test_colour_is_discussed_only_where_the_rules_differ_by_it():
    alike, unlike = (simulate.summarise(simulate.run(name, games=40)) for name in ("emperador", "tavlej-8"))
    assert "White" not in str(report_of(alike)).partition("The rulesets")[0]
    assert "white_share" in alike.table.index
    assert "White takes" in words(unlike)
    assert "prime came about in none" in words(alike) and "See game" not in words(report_of(alike))


def test_labels_reach_the_text_and_the_plots_but_not_the_data(readings):
    short = readings.labelled({"entry=optional": "May wait", "entry": "Entering", "tie": "a draw"})
    assert "May wait (entry=optional)" in words(short) and "May wait" not in words(readings)
    assert "games ended by a draw" in words(short)
    assert "May wait" in [tick.get_text() for tick in simulate.plots.endings(short).axes[0].get_yticklabels()]
    assert short.differences.equals(readings.differences)
    with pytest.raises(tablesdsl.TablesError, match="Did you mean 'entry=optional'"):
        readings.labelled({"entry=optinal": "x"})


def test_a_wrong_label_does_not_cost_the_games(capsys):
    assert main(["run", "nard", "--games", "5", "--label", "nard", "Nard", "--label", "born_off", "x"]) == 1
    printed = capsys.readouterr()
    assert printed.out.startswith("Nard\n") and "nothing called 'born_off'" in printed.err


def test_a_learnt_player_is_described_with_its_strength_and_flagged_if_weak():
    weak = {
        "ruleset": "nard",
        "fingerprint": "f",
        "digest": "d",
        "games": 500,
        "seed": 0,
        "strength": {"points": -0.2, "low": -0.3, "high": -0.1},
        "beats_greedy": False,
        "still_improving": True,
    }
    method = words(Report("", blocks=players([("learnt", "greedy+tie@behind")], [weak])))
    for part in ("neural network", "tie while it is behind", "-0.20 (-0.30 to -0.10)", "still improving"):
        assert part in method
    assert "nard is not shown to beat greedy" in next(player_warnings([weak]))
    assert list(player_warnings([weak | {"beats_greedy": True, "still_improving": False}])) == []


def test_a_saved_player_is_known_by_its_ending_whatever_its_path():
    method = words(Report("", blocks=players([("greedy+more/Mine.PLAYER+depth=2",)])))
    assert "against itself; it looks one throw ahead." in method


def test_a_page_folds_its_sections_under_a_list_of_contents(tmp_path):
    report = Report("T", "S")
    report.open_with("The answer.", Table("t", "c", ["a", "b"], [["<Heading>"], ["x", 1]], prose=0))
    report.add("The detail", "Much.")
    report.add("Empty")
    page = report.html()
    marks = ["The answer.", "&lt;Heading&gt;", 'href="#the-detail"', "<details", 'id="the-detail"', "Much."]
    assert sorted(marks, key=page.index) == marks and "Empty" not in page
    assert "Much." not in str(report.brief()) and "Much." in str(report)
    assert "- [The detail](#the-detail)" in report.export(tmp_path).read_text(encoding="utf-8")


def test_a_change_that_matters_through_a_figure_with_no_column_gives_that_figure(readings, monkeypatch):
    monkeypatch.setattr(comparison_summary, "_METRICS_SHOWN", {1: 1})  # as with three kinds of play
    table = report_of(readings).find("ranking")
    exact, optional = (
        next(row for row in table.rows if option in row[0]) for option in ("=all_home_exact", "=optional")
    )
    assert table.header[1:-1] == ["Tie"] and exact[-1] == optional[-1] == "yes"
    assert re.search(r"it raises the .+ from [\d.]+ to [\d.]+\.$", exact[0]) and ": it " not in optional[0]


def test_a_sentence_says_what_a_change_raises_or_lowers_and_how_that_depends_on_who_plays():
    variants = "emperador", "emperador:doubling=anywhere", "emperador:doubling=entry_only"
    text = words(simulate.compare(*variants, agents="random,greedy", games=200))
    for sentence in (
        "with random play, it lowers the share of games ended by tie from 59.5% to 0.0% and raises the"
        " average number of turns in a game from 118.6 to 181.8.",
        "In emperador, the share of games ended by tie is 59.5% with random play and 21.0% with greedy play.",
        "Changing to emperador:doubling=anywhere or emperador:doubling=entry_only raises the average number"
        " of turns in a game with random play, but lowers it with greedy play.",
    ):
        assert sentence in text


def test_a_sweep_gives_a_fall_and_its_interval_without_signs():
    sweep = simulate.sweep("emperador", readings="entry", games=100)
    tie = sweep.effects.set_index("metric").loc["ending.tie", ["effect", "high", "low"]]
    fall = "by {:.1f} percentage points ({:.1f} to {:.1f})".format(*-100 * tie)
    assert f"it lowers the share of games ended by tie {fall}." in words(sweep)


@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("white_share", "White's share of wins"),
        ("first_share", "the first mover's share of wins"),
        ("ending.deadlock", "the share of games deadlocked"),
        ("blocked_turns", "the share of turns with no move"),
        ("lost_dice", "the average number of dice lost in a turn"),
        ("score", "the average score of a win"),
    ],
)
def test_a_metric_is_named_in_a_sentence_by_what_it_measures(name, said):
    assert changes.quantity(Names(), name) == said


def test_games_that_are_only_long_are_not_said_never_to_end():
    summary = simulate.summarise(simulate.run("nard", games=20, turn_limit=20))
    assert "Outlasts the turn limit" in words(summary) and "never ends" not in words(summary).lower()
    assert summary.verdicts[0].kind == "never_ends"


def test_matches_are_not_called_games():
    mixed = words(simulate.compare("backgammon", "tavli", games=60))
    assert "turns in a game or match from" in mixed and "tavli are for whole matches" in mixed
    matches = simulate.compare("tavli", agents=["random", "greedy"], games=60)
    assert "60 matches each" in words(matches) and "Turns a match" in words(matches)
    assert "a game " not in words(report_of(matches).find("summary").rows) and "whole matches" not in str(
        matches
    )
    assert simulate.plots.endings(matches).axes[0].get_xlabel() == "Share of matches"


def test_a_ladder_says_whether_better_play_pays():
    ladder = simulate.ladder("nard", agents="random,greedy", games=40)
    share = ladder.rungs["share"].iloc[0]
    assert report_of(ladder).summary[0].startswith("Better play pays in nard.")
    assert f"greedy takes {share:.1%} of the wins against random" in words(ladder)
    both = simulate.compare("nard", "irish", ladder="random,greedy", games=40)
    assert report_of(both).summary[0].startswith("Better play pays")
    assert "do worse in nard" in words(simulate.ladder("nard", agents="greedy,random", games=40))
    assert "not shown to pay" in words(simulate.ladder("nard", agents="random,uniform", games=10))


def test_evidence_takes_labels_and_flags_a_weak_learnt_player(tmp_path, monkeypatch):
    monkeypatch.setattr("simulate._evidence.play.LearntAgent", partial(LearntAgent, budget=1))
    (tmp_path / "letter.dossier").write_text(
        'claim L1 text "Doublets count twice over." { use doubles_four_times }\n'
        'claim L2 text "Soon." { in play "soon" { the mean number of turns with learnt is at most 999 } }'
    )
    (tmp_path / "race.tables").write_text(
        "extends standard   evidence letter   topic equipment { 3 pieces }\n"
        "replace topic dice { reading doubles {"
        " option two use plain_doubles   option four use doubles_four_times } }"
    )
    found = simulate.evidence(tmp_path / "race.tables", all_readings=True, games=20, rounds=1)
    short = found.labelled({"race": "The race", "doubles=four": "fourfold doublets", "doubles=two": "plain"})
    assert "settle fourfold doublets" in words(short) and "plain by L1" in words(short)
    assert "The verdicts on The race" in words(report_of(short))
    assert short.to_dict() == found.to_dict()
    assert "is not shown to beat greedy" in words(short)
    assert len(report_of(short).find("players").rows) == len(found.to_dict()["players"]) == 2


def test_differences_that_cancel_are_written_as_zero_and_a_rare_event_is_not():
    cancelled, rare = figures(metric("first_share"), 0.3 - 0.1 - 0.2, 1e-6, signed=True)
    assert (cancelled, rare) == ("0.0", "+0.0001")
    assert figures(metric("hits"), 0.3 - 0.1 - 0.2, signed=True) == ["0.00"]
    assert figures(metric("hits"), 100.3 - 100.1 - 0.2, 1e-4, signed=True) == ["0.00000", "+0.00010"]
