import re
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from agreement import table_for
from scipy import stats

import simulate
import tablesdsl
from simulate._engine import GameRunner
from simulate._engine.kernel.abi import CHOICES
from simulate._engine.rng import Stream
from simulate._runs import chunks

LANE = """
topic equipment {{ 8 points   1 piece   1 die of 2 }}
topic routes    {{ white travels 1..4   black travels 5..8 }}
topic setup     {{ each player has all on step 1 }}
topic movement  {{ use advance, bear_off_any   {more} }}
topic endings   {{ use borne_off }}
"""


def lane(more=""):
    """Every throw is a 2, so White is off on the third turn."""
    return tablesdsl.parse(LANE.format(more=more))


@pytest.mark.parametrize("engine", ["native", "reference"])
def test_every_figure_of_a_game_that_can_be_followed_by_hand(engine):
    rules = "rule idle: forbid move when target = 4"
    row = simulate.run(lane(rules), games=1, metrics="all", engine=engine).iloc[0]
    wanted = {"first": "white", "winner": "white", "ending": "borne_off", "score": 1, "turns": 3, "moves": 3}
    wanted |= {
        "hits": 0,
        "blocked_turns": 0,
        "lost_dice": 0,
        "options": 3,
        "forced_turns": 3,
        "choice_turns": 0,
    }
    # White's lead is 0 + 1 for the throw, then 2 - 1, then 0 + 1, and at last 2.
    wanted |= {"lead.0": 1, "lead.35": 1, "final_lead": 2, "lead_changes": 0, "trailed_turns": 0}
    wanted |= {"point.1": 0, "point.3": 2, "point.5": 1, "point.7": 2}
    wanted |= {"rule.advance": 2, "rule.bear_off_any": 1, "rule.idle": 0, "rule.borne_off": 1}
    assert {name: row[name] for name in wanted} == wanted


def test_a_comeback_is_measured_from_the_winners_side():
    rules = "ending late: mover wins when the mover is black"
    handicap = LANE.replace(
        "each player has all on step 1", "white has all on step 2  black has all on step 1"
    )
    row = simulate.run(tablesdsl.parse(handicap.format(more=rules)), games=1, metrics="lead").iloc[0]
    # White leads by 3 - 1 after its turn, and by 1 when Black has moved and won.
    assert (row.winner, row.trailed_turns, row.last_trailed, row.worst_deficit) == ("black", 2, 2, 2.0)


@pytest.mark.parametrize("engine", ["native", "reference"])
@pytest.mark.parametrize(
    ("rules", "limit", "ending", "turns"),
    [
        ("", 2, "turn_limit", 2),
        ("", 3, "borne_off", 3),
        ("rule stay: forbid bearing off", 50, "deadlock", 2),
        ("rule stay: forbid bearing off", 2, "deadlock", 2),
        ("rule stay: forbid bearing off   ending stuck at deadlock: draw", 50, "stuck", 2),
        ("rule stay: forbid bearing off   ending again at deadlock: void", 51, "turn_limit", 51),
        ("rule stay: forbid move   ending again at deadlock: void", 50, "deadlock", 0),
    ],
)
def test_a_game_that_cannot_end_is_reported_as_that(engine, rules, limit, ending, turns):
    row = simulate.run(lane(rules), games=1, turn_limit=limit, engine=engine).iloc[0]
    assert (row.ending, row.turns, pd.isna(row.winner)) == (ending, turns, ending != "borne_off")


@pytest.mark.parametrize("engine", ["native", "reference"])
@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ("rule grow: after each move { set n to (n + 1) * 5000 }", "went past 1,000,000"),
        ("rule many: after each throw { play 1 (n + 121) times }", "above 120"),
    ],
)
def test_play_past_a_limit_is_an_error(engine, rules, cause):
    with pytest.raises(tablesdsl.LimitError, match=cause):
        simulate.run(tablesdsl.parse("counter n" + LANE.format(more=rules)), games=1, engine=engine)


def test_a_game_does_not_depend_on_how_many_are_played_or_on_the_threads():
    many = simulate.run("backgammon", games=6000, seed=4, jobs=2)
    pd.testing.assert_frame_equal(many[:2600], simulate.run("backgammon", games=2600, seed=4, jobs=1))
    record = simulate.replay("backgammon", 5999, seed=4)
    assert (record.winner, record.score, len(record.turns)) == tuple(
        many.loc[5999, ["winner", "score", "turns"]]
    )
    assert not many.equals(simulate.run("backgammon", games=6000, seed=5))


def test_a_thread_sets_up_the_engine_once_for_the_chunks_of_a_run(monkeypatch):
    made = []
    monkeypatch.setattr(chunks, "GameRunner", lambda *given: made.append(given) or GameRunner(*given))
    for seed in (1, 2):
        assert len(simulate.run(lane(), games=15_000, seed=seed, jobs=1)) == 15_000
    assert [options.seed for _, options, *_ in made] == [1, 2]


def test_first_skips_the_opening():
    assert set(simulate.run("backgammon", games=50)["first"]) == {"white", "black"}
    assert set(simulate.run("backgammon", games=50, first="black")["first"]) == {"black"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"agents": "gredy"}, "Did you mean 'greedy'"),
        ({"agents": "greedy+prim"}, "Did you mean 'prime'"),
        ({"agents": "random+tie"}, "cannot play for an ending"),
        ({"agents": "greedy+tie+zeal=x"}, "whole number of pips"),
        ({"agents": ["random"] * 3}, "this is 3"),
        ({"games": 0}, "number of games"),
        ({"games": 1.5}, "number of games"),
        ({"seed": -1}, "the seed"),
        ({"first": "red"}, "no player"),
        ({"engine": "fast"}, "no engine"),
        ({"metrics": "leed"}, "Did you mean 'lead'"),
        ({"jobs": 0}, "number of jobs"),
    ],
)
def test_a_wrong_option_is_named(options, cause):
    with pytest.raises(tablesdsl.TablesError, match=re.escape(cause)):
        simulate.run("emperador", **options)


@pytest.mark.parametrize(
    ("name", "pieces", "dice"),
    [
        (
            "backgammon",
            {"white": {"1": 2, "3": 1, "5": 1, "off": 11}, "black": {"7": 1, "2": 1, "off": 13}},
            [2, 1],
        ),
        (
            "backgammon",
            {"white": {"17": 1, "19": 2, "20": 1, "off": 11}, "black": {"22": 1, "off": 14}},
            [2, 2],
        ),
        ("emperador", {"white": {"1": 1, "3": 1, "off": 13}, "black": {"4": 1, "off": 14}}, [3, 2, 1]),
    ],
)
def test_uniform_gives_each_distinct_result_the_same_chance(name, pieces, dice):
    game = tablesdsl.load(name)
    position = game.throw(game.position(pieces), dice)
    session, choices, drawn = table_for(game, "uniform").session, Stream(0, 0, CHOICES), Counter()
    for line, times in Counter(tuple(session.choose(position._state, choices)) for _ in range(4000)).items():
        state = position._state.copy()
        for action in line:
            game._engine.apply(state, action)
        game._engine.advance(state)
        drawn[tablesdsl.Position(game, state)] += times
    assert set(drawn) == {play.result for play in game.plays(position)} and len(drawn) > 5
    assert stats.chisquare(list(drawn.values())).pvalue > 0.001


def wins(stronger, weaker, games):
    """Each dice sequence is played twice, with the seats swapped."""
    as_white = simulate.run("backgammon", games=games, agents=(stronger, weaker))["winner"] == "white"
    as_black = simulate.run("backgammon", games=games, agents=(weaker, stronger))["winner"] == "black"
    return (as_white.astype(float) + as_black) / 2


def test_greedy_beats_random_nearly_always():
    assert wins("greedy", "random", 1000).mean() >= 0.95


def test_expectimax_beats_greedy():
    assert stats.ttest_1samp(wins("expectimax", "greedy", 1000), 0.5).confidence_interval().low > 0.5


def test_an_agent_that_plays_for_an_ending_reaches_it_more_often():
    def share(agents, ending):
        return (simulate.run("emperador:entry=optional", games=200, agents=agents)["ending"] == ending).mean()

    assert share(simulate.Agent("greedy", plays_for=["prime"]), "prime") > share("greedy", "prime") + 0.15
    assert share("greedy+tie@behind", "tie") > share("greedy", "tie") + 0.15


def test_a_python_agent_is_shown_the_plays_and_is_obeyed():
    def hitter(game, position, plays, rng):
        assert position.mover == "white" and plays == game.plays(position)
        return max(plays, key=lambda play: (sum(move.hit for move in play.moves), rng.random()))

    options = {"agents": (hitter, "greedy"), "turn_limit": 12}
    games = simulate.run("backgammon", games=2, metrics="lead", **options)
    assert games.attrs["agents"] == ("hitter", "greedy")
    record = simulate.replay("backgammon", 1, **options)
    assert sum(move.hit for turn in record.turns for move in turn.moves) == games["hits"][1]
    for turn in (turn for turn in record.turns if turn.thrower == "white"):
        most = max(sum(move.hit for move in play.moves) for play in record.game.plays(turn.before, turn.dice))
        assert sum(move.hit for move in turn.moves) == most


@pytest.mark.parametrize(
    ("agent", "cause"),
    [(lambda *_: 1 / 0, "raised ZeroDivisionError"), (lambda *_: "1/7", "not a legal play")],
)
def test_a_faulty_python_agent_is_named(agent, cause):
    with pytest.raises(simulate.AgentError, match=f"'<lambda>'.*{cause}"):
        simulate.run("backgammon", games=1, agents=agent)


def test_a_turn_with_too_many_namings_to_follow_is_refused():
    named = ", ".join(["a number named by the mover"] * 20)
    text = LANE.format(more=f"rule stay: forbid move   rule call: after each throw {{ play {named} }}")
    with pytest.raises(tablesdsl.LimitError, match="1,000,000 positions"):
        simulate.run(tablesdsl.parse(text.replace("1 die of 2", "1 die")), games=1)


def test_zeal_is_any_whole_number_but_not_a_truth():
    agent = simulate.Agent("greedy", plays_for="prime", zeal=np.int64(20))
    assert agent.name == "greedy+prime+zeal=20" and type(agent.zeal) is int
    with pytest.raises(simulate.AgentError, match="whole number of pips"):
        simulate.Agent("greedy", plays_for="prime", zeal=True)
