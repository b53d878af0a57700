import pickle
import re

import pytest

import tablesdsl

START = {"white": {"1": 15}, "black": {"24": 15}}


@pytest.fixture(scope="module")
def emperador():
    return tablesdsl.load("emperador")


def test_readings_can_be_given_in_three_ways():
    games = [
        tablesdsl.load("emperador", entry="optional"),
        tablesdsl.load("emperador", readings={"entry": "optional"}),
        tablesdsl.load("emperador:entry=optional"),
    ]
    assert {game.label for game in games} == {"emperador:entry=optional"}
    assert games[0].readings["tie"] == "neither_enters" and games[0] != tablesdsl.load("emperador")


def test_a_turn_move_by_move(emperador):
    position = emperador.throw(emperador.start(), [6, 6, 2])
    assert position.pending == (6, 6, 2)
    assert [(m.source, m.target, m.die) for m in emperador.moves(position)] == [(1, 7, 6), (1, 3, 2)]
    for move in [(1, 7, 6), (7, 13, 6), (1, 3, 2)]:
        position = emperador.apply(position, move)
    assert (position.mover, position.pending) == ("black", ())
    assert position.to_dict()["white"] == {"1": 13, "3": 1, "13": 1, "bar": 0, "off": 0}


def test_a_throw_that_cannot_be_played_is_one_empty_play(emperador):
    position = emperador.position({"white": {"bar": 1, "1": 14}, "black": {"2": 2, "24": 13}})
    (play,) = emperador.plays(position, [2, 2, 1])
    assert (play.moves, play.outcome, play.result.mover) == ((), None, "black")
    blocked = emperador.throw(position, [2, 2, 1])
    assert emperador.moves(blocked) == [] and emperador.throw(blocked, [3, 3, 3]).mover == "black"


def test_dice_that_pass_to_the_opponent_are_pending_in_the_result():
    game = tablesdsl.load("doblet")
    (play,) = game.plays(game.start(), [5, 5, 2])
    assert (play.result.mover, play.result.pending) == ("black", (5,))
    (answer,) = game.plays(play.result)
    assert (answer.result.mover, answer.result.pending) == ("black", ())


@pytest.mark.parametrize(
    ("name", "pieces", "dice", "move", "rule"),
    [
        ("emperador", {"white": {"1": 14, "4": 1}, "black": {"24": 15}}, [3], (1, 4, 3), "singles_in"),
        ("emperador", {"white": {"1": 15}, "black": {"4": 2, "24": 13}}, [3, 1], (1, 4, 3), "closed_by_two"),
        ("emperador", {"white": {"1": 14, "bar": 1}, "black": {"24": 15}}, [3], (1, 4, 3), "enter_first"),
        (
            "backgammon",
            {"white": {"1": 1, "24": 14}, "black": {"2": 13, "12": 2}},
            [6, 5],
            (1, 6, 5),
            "play_higher_number",
        ),
        ("emperador", START, [3], (2, 5, 3), None),
    ],
)
def test_an_illegal_move_is_refused_with_its_rule(name, pieces, dice, move, rule):
    game = tablesdsl.load(name)
    with pytest.raises(tablesdsl.IllegalMoveError) as caught:
        game.apply(game.position(pieces, pending=dice), move)
    assert caught.value.rule == rule and (rule or "no piece") in str(caught.value)


@pytest.mark.parametrize(
    ("pieces", "options", "cause"),
    [
        ({"white": {"1": 16}, "black": {"24": 15}}, {}, "white has 16 pieces"),
        ({"white": {"1": 15}}, {}, "black has 0 pieces"),
        ({"white": {"1": 16, "2": -1}, "black": {"24": 15}}, {}, "must be from 0"),
        ({"white": {"1": 14.5}, "black": {"24": 15}}, {}, "whole number"),
        ({"white": {"25": 15}, "black": {"24": 15}}, {}, "no place '25'"),
        ({"white": {"hand": 15}, "black": {"24": 15}}, {}, "never put one"),
        ({"white": {"5": 15}, "black": {"5": 15}}, {}, "both sides have pieces on point 5"),
        ({"white": {"off": 15}, "black": {"off": 15}}, {}, "both sides"),
        ({"white": {"1": 14, "pinned": {"2": 1}}, "black": {"24": 15}}, {}, "can be 'pinned'"),
        ({"whte": {"1": 15}}, {}, "Did you mean 'white'"),
        ([1, 2], {}, "must be a table"),
        (START, {"mover": "red"}, "no player 'red'"),
        (START, {"vars": {"white": {"wall_hit": 1}}}, "Did you mean 'wall_hits'"),
        (START, {"pending": [7]}, "from 1 to 6"),
        (START, {"pending": [1, 1, 1, 1]}, "no throw of this game"),
    ],
)
def test_an_impossible_position_is_refused(emperador, pieces, options, cause):
    with pytest.raises(tablesdsl.PositionError, match=re.escape(cause)):
        emperador.position(pieces, **options)


def test_a_pinned_piece_needs_a_pinner():
    game = tablesdsl.load("plakoto")
    pieces = {"white": {"1": 14, "pinned": {"8": 1}}, "black": {"8": 1, "24": 14}}
    assert game.position(pieces).to_dict()["white"]["pinned"] == {"8": 1}
    with pytest.raises(tablesdsl.PositionError, match="no enemy piece is on it"):
        game.position({**pieces, "black": {"24": 15}})


@pytest.mark.parametrize("dice", [[1, 2], [1, 2, 7], "123", [1, 2, None]])
def test_an_impossible_throw_is_refused(emperador, dice):
    with pytest.raises(tablesdsl.PositionError):
        emperador.plays(emperador.start(), dice)


def test_a_position_can_be_put_to_another_variant(emperador):
    position = emperador.position({"white": {"1": 14, "4": 1}, "black": {"24": 15}}, pending=[3])
    assert len(emperador.moves(position)) == 1
    assert len(tablesdsl.load("emperador", doubling="anywhere").moves(position)) == 2


@pytest.mark.parametrize(
    ("rule", "dice", "moves"),
    [
        ("after each throw { throw again }", (2, 1), []),
        ("forbid move when highest die = 6 and source = 1 and die = 1", (6, 1), [(1, 7, 6)]),
        ("forbid move when moves this turn = 1 and source = 1", (6, 1), [(1, 7, 6)]),
        ("after each throw { play 0 }", (2, 1), []),
    ],
)
def test_another_variant_goes_on_with_the_same_turn(rule, dice, moves):
    text = f"extends standard  topic movement {{ rule r: {rule} }}"
    game, other = (tablesdsl.parse(text + more).game() for more in ("", " topic endings { use worth(3) }"))
    position = game.throw(game.start(), dice)
    for move in moves:
        position = game.apply(position, move)
    own, carried = ([(str(play), play.result.mover) for play in one.plays(position)] for one in (game, other))
    assert carried == own


def test_games_and_positions_can_be_pickled(emperador):
    position = emperador.throw(emperador.start(), [1, 2, 3])
    game, copy = pickle.loads(pickle.dumps((emperador, position)))
    assert copy == position and game.moves(copy) == emperador.moves(position)


def test_a_throw_with_too_many_results_is_refused_and_can_still_be_played(monkeypatch):
    game = tablesdsl.load("backgammon")
    assert len(game.plays(game.start(), [2, 2])) == 75
    monkeypatch.setattr("tablesdsl._limits.PLAYS", 74)
    with pytest.raises(tablesdsl.LimitError, match="move by move"):
        game.plays(game.start(), [2, 2])
    assert game.moves(game.throw(game.start(), [2, 2]))


def test_pending_numbers_have_passed_as_they_would_after_a_throw():
    game = tablesdsl.load("doblet")
    black = {**dict.fromkeys(range(19, 24), 2), 24: 1, "raised": {24: 1}}
    pieces = {"white": game.start().to_dict()["white"], "black": black}
    placed = game.position(pieces, mover="black", pending=[3, 2])
    assert (placed.mover, placed.decider, placed.pending) == ("white", "white", (3, 2))
    assert [str(move) for move in game.moves(placed)] == ["3/3", "2/2"]
    thrown = game.throw(game.position(pieces, mover="black"), [4, 3, 2])
    assert game.position(pieces, mover="black", pending=[4, 3, 2]) == thrown
    # In another variant, too, it was Black's throw, and White has the next.
    (play,) = tablesdsl.load("doblet", bearing_die="higher_allowed").plays(placed)
    assert (play.result.mover, play.result.pending) == ("white", ())


@pytest.mark.parametrize("passed_dice", ["any_stage", "same_stage"])
@pytest.mark.parametrize(
    ("white", "black", "is_passed"),
    [
        ({10: 1, "off": 11}, {12: 2, "off": 10}, False),
        ({10: 1, "off": 11}, {12: 2, 2: 1, "off": 9}, False),
        ({24: 1, "off": 11}, {2: 2, "off": 10}, True),
        ({1: 1, "raised": {1: 1}, "off": 10}, {23: 1, "raised": {23: 1}, "off": 10}, True),
        ({24: 1, "off": 11}, {12: 2, "off": 10}, "any_stage"),
    ],
)
def test_on_doblets_full_circuit_numbers_pass_only_at_either_end(passed_dice, white, black, is_passed):
    game = tablesdsl.load("doblet", travel="full_circuit", passed_dice=passed_dice)
    thrown = game.throw(game.position({"white": white, "black": black}), [2, 2, 2])
    assert (thrown.decider == "black") == bool(game.moves(thrown)) == (is_passed in (True, passed_dice))


def test_the_last_piece_may_go_off_by_one_die_where_a_legal_play_ends_alike():
    game = tablesdsl.load("backgammon")
    position = game.position({"white": {20: 15}, "black": {4: 1, "off": 14}}, "black", pending=[6, 2])
    assert [str(move) for move in game.moves(position)] == ["4/2"]
    assert game.apply(position, (4, "off", 6)) == game.plays(position)[0].result
    with pytest.raises(tablesdsl.IllegalMoveError):
        game.apply(position, (4, "off", 2))


def test_the_last_piece_may_not_go_off_by_one_die_for_another_outcome():
    text = "extends backgammon   topic endings { rule quick: score 9 when numbers left > 0 }"
    game = tablesdsl.parse(text).game()
    position = game.position({"white": {20: 15}, "black": {4: 1, "off": 14}}, "black", pending=[6, 2])
    with pytest.raises(tablesdsl.IllegalMoveError, match="allows no play that begins so"):
        game.apply(position, (4, "off", 6))
