import io
import json

import pytest

import tablesdsl
from simulate._play import Blocked, Hop, MoveSequence, Numbering, why_refused

TWO = ["--agents", "human", "--own-dice", "--first", "white"]


@pytest.fixture
def play(command):
    """Two people type their throws and moves. Gives how the game stands, and what was said."""

    def run(ruleset, *lines, options=()):
        status, printed, said = command(
            "play", ruleset, *TWO, *options, "--json", typed="".join(f"{line}\n" for line in lines)
        )
        assert status == 0
        return json.loads(printed), " ".join(said.split())

    return run


@pytest.fixture
def set_up(tmp_path):
    def write(white, black, parent="backgammon"):
        text = f"extends {parent}  replace topic setup {{ white has {white}   black has {black} }}"
        (tmp_path / "mine.tables").write_text(text, encoding="utf-8")
        return "mine.tables"

    return write


def test_an_illegal_move_is_answered_with_its_rule_and_source(play):
    game, said = play("emperador", "2-2-2", "1/3 1/3")
    assert "After 1/3, 1/3 is not legal: On steps 1 to 12, no piece may land where its own side" in said
    assert "[attested E11] Source: Alfonso X" in said and "E11 (f. 79)" in said
    assert game["position"]["white"]["1"] == 15 and game["pending"] == [2, 2, 2]


@pytest.mark.parametrize(
    ("throw", "typed", "answer"),
    [
        ("5-5", "1/6", "two or more enemy pieces"),
        ("5-5", "1/11", "because of 1/6 on the way"),
        ("6-5", "19/off", "in play are in"),
        ("6-5", "1/3", "cannot be done with 6 and 5"),
        ("6-5", "2/8", "White has no piece on point 2"),
        ("6-5", "bar/5", "White has no piece on the bar"),
        ("6-5", "1/7 7/12 12/17", "the turn is over"),
        ("6-5", "decline", "no such number"),
        ("6-5", "Pass", "White cannot pass while there is a move"),
        ("6-5", "30/24", "no point 30"),
        ("6-7", "", "not 7"),
    ],
)
def test_other_refusals(play, throw, typed, answer):
    assert answer in play("backgammon", throw, typed)[1]


@pytest.mark.parametrize("typed", ["1/12", "1/7/12", "1-7, 7-12", "7/12 1/7", "1/7 with 6 7/12."])
def test_ways_to_type_one_play(play, typed):
    game, _ = play("backgammon", "6-5", typed)
    assert (game["position"]["white"]["12"], game["mover"]) == (6, "black")


def test_a_short_play_with_two_results_is_not_guessed(play, set_up):
    ruleset = set_up("15 on point 1", "1 on point 3, 1 on point 5, 13 on point 24")
    game, said = play(ruleset, "4-2", "1/7")
    assert "'1/5* 5/7' or '1/3* 3/7'" in said and game["pending"] == [4, 2]


@pytest.mark.parametrize(("typed", "hit"), [("1/7", 0), ("1/7*", 1), ("1/3/7", 1), ("1/3*/7", 1)])
def test_no_star_means_no_hit_on_the_way(play, set_up, typed, hit):
    game, _ = play(set_up("15 on point 1", "1 on point 3, 14 on point 24"), "4-2", typed)
    assert (game["position"]["black"]["bar"], game["mover"]) == (hit, "black")


@pytest.mark.parametrize(
    ("typed", "numbering"),
    [("bar/17(2)", "board"), ("25/17(2)", "board"), ("25/21/17 (2)", "board"), ("25/17(2)", "mover")],
)
def test_pieces_take_turns_where_they_must(play, set_up, typed, numbering):
    ruleset = set_up("15 on point 1", "2 on the bar, 13 on point 6")
    game, _ = play(ruleset, "4-4", typed, options=["--first", "black", "--numbering", numbering])
    assert game["position"]["black"] == {"6": 13, "17": 2, "bar": 0, "off": 0}


def test_a_number_past_the_end_enters_from_the_hand_too(play):
    assert play("lange-puff", "5-2", "0/2 0/5")[0]["position"]["white"]["hand"] == 13


def test_the_movers_numbers_are_read_shown_and_saved(play, command):
    game, said = play("backgammon", "6-5", "23/17", "24/18", "moves", options=["--numbering", "mover"])
    assert "23/17 is not legal: White has no piece on point 23" in said
    assert "White plays 24/18." in said and "18/13" in said and "24 23 22 21 20 19" in said
    game = json.loads(command("play", "--resume", game["saved"], "--json", typed="18/13\n")[1])
    assert game["position"]["white"]["12"] == 6


def test_pass_is_taken_after_a_throw_that_cannot_be_played(play, set_up):
    game, said = play(set_up("1 on the bar, 14 on point 19", "15 on point 6"), "6-6", "Pass", "2-1")
    assert "White has passed." in said and (game["mover"], game["pending"]) == ("black", [2, 1])
    assert play("lange-puff", "1-1", "hand/1(2)", "pass")[0]["mover"] == "black"


def test_bearing_off_is_the_whole_play_unless_its_number_is_given(play, set_up):
    ruleset = set_up("1 on point 21, 2 on point 24, 12 off", "15 on point 1")
    game, said = play(ruleset, "6-2", "moves", "21/25")
    assert game["mover"] == "black" and said.count("21/off with 6") == 2
    assert play(ruleset, "6-2", "21/off with 6")[0]["pending"] == [2]


def test_the_last_piece_goes_off_with_one_die_where_two_would_do(play, set_up, tmp_path):
    game, _ = play(set_up("1 on point 22, 14 off", "15 on point 1"), "6-1", "22/off")
    assert (game["ending"], game["winner"], game["saved"]) == ("borne_off", "white", None)
    assert not list(tmp_path.glob("*.json"))


def test_either_die_may_bear_off_where_it_makes_no_difference(play, set_up):
    game, _ = play(set_up("3 on point 23, 12 off", "15 on point 1"), "6-5", "23/off", "23/off")
    assert game["position"]["white"]["off"] == 14


def test_a_number_that_must_wait_is_refused_by_the_rule_that_orders_them(play):
    assert (
        "hand/5 is not legal: Of two unequal dice the lower is played first."
        in play("lange-puff", "5-2", "hand/5")[1]
    )


def test_either_die_may_be_named_for_the_last_piece(play, set_up):
    ruleset = set_up("1 on point 24, 14 off", "15 on point 1", "standard")
    assert [play(ruleset, "5-4", f"24/off with {die}")[0]["winner"] for die in (5, 4)] == ["white", "white"]


def test_naming_and_declining(play):
    assert play("lange-puff", "1-1", "hand/1(2)", "decline")[0]["mover"] == "black"
    assert play("acey-deucey", "2-1", "hand/3", "name 4")[0]["pending"] == [4, 4, 4, 4]


def test_undo_goes_back_past_the_agent_and_keeps_the_dice(command):
    def after(typed):
        return json.loads(
            command(
                "play",
                "emperador",
                "--agents",
                "random",
                "--seed",
                1,
                "--first",
                "white",
                "--json",
                typed=typed,
            )[1]
        )

    start, later, undone = after(""), after("auto\nauto\n"), after("auto\nauto\nundo\nundo\nundo\n")
    assert later["turns"] == 5
    assert {**undone, "saved": None} == {**start, "saved": None}


class Interrupting(io.StringIO):
    def readline(self):
        if line := super().readline():
            return line
        raise KeyboardInterrupt


@pytest.mark.parametrize(("stream", "status"), [(io.StringIO, 0), (Interrupting, 130)])
def test_nothing_is_lost_to_nonsense_or_the_end_of_input(command, stream, status):
    typed = stream(
        "6-2-1\n1/7\n\n???\n1/" + "9" * 5000 + "\n\x00\x1b[2J\n٣/٤\n1/3(99)\nname 3\nmoves\nhelp\nrules\n"
    )
    found, printed, _ = command("play", "emperador:entry=optional", *TWO, typed=typed)
    assert found == status and "tablesdsl play --resume emperador-game.json" in printed
    game = json.loads(command("play", "--resume", "emperador-game.json", "--json", typed="1/3\n")[1])
    assert game["ruleset"] == "emperador:entry=optional"
    assert (game["position"]["white"], game["pending"]) == (
        {"1": 13, "3": 1, "7": 1, "bar": 0, "off": 0},
        [1],
    )
    game = json.loads(command("play", "--resume", "emperador-game.json", "--json", typed="undo\nundo\n")[1])
    assert game["pending"] == [6, 2, 1]


def test_a_saved_game_is_never_overwritten(command, play):
    assert [play("backgammon")[0]["saved"] for _ in range(2)] == [
        "backgammon-game.json",
        "backgammon-game-2.json",
    ]
    status, _, error = command("play", "backgammon", "--save", "backgammon-game.json")
    assert status == 1 and "exists already" in error


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"version": 2}, "version 2"),
        ({"format": "x"}, "not a game"),
        ({"steps": [3]}, "damaged"),
        ({"seed": float("inf")}, "'seed' of the game"),
        ({"own_dice": "false"}, "'own_dice' of the game"),
        ({"agents": ["human"]}, "'agents' of the game"),
        ({"steps": [{"dice": [float("nan"), 1], "moves": [], "typed": True}]}, "step 1"),
        ({"steps": [{"dice": [2, 1], "moves": [{"source": []}], "typed": True}]}, "'source' of a move"),
        ({"steps": [{"dice": [9, 9], "moves": [], "typed": True}]}, "not 9"),
    ],
)
def test_a_faulty_file_is_refused_and_left_alone(command, play, tmp_path, change, complaint):
    file = tmp_path / play("backgammon")[0]["saved"]
    text = json.dumps(json.loads(file.read_text(encoding="utf-8")) | change)
    file.write_text(text, encoding="utf-8")
    status, _, error = command("play", "--resume", file)
    assert status == 1 and complaint in error
    assert file.read_text(encoding="utf-8") == text


def test_a_game_whose_player_is_gone_is_taken_up_with_another(command, play, tmp_path):
    file = tmp_path / play("backgammon")[0]["saved"]
    saved = json.loads(file.read_text(encoding="utf-8")) | {"agents": ["human", "gone.player"]}
    file.write_text(json.dumps(saved), encoding="utf-8")
    status, printed, _ = command("play", "--resume", file, "--agents", "human", "--json")
    assert status == 0 and json.loads(printed)["agents"] == ["human", "human"]


def test_a_file_cut_short_is_called_damaged(command, play, tmp_path):
    file = tmp_path / play("backgammon")[0]["saved"]
    file.write_bytes(file.read_bytes()[:60])
    status, _, error = command("play", "--resume", file)
    assert status == 1 and "damaged at line 1" in error


@pytest.mark.parametrize("ruleset", ["doblet", "sice-ace", "tsun-ki", "plakoto"])
def test_a_whole_game_against_an_agent(command, ruleset):
    printed = command("play", ruleset, "--agents", "random", "--seed", 2, "--json", typed="auto\n" * 400)[1]
    assert json.loads(printed)["winner"] in ("white", "black")


def test_a_piece_on_its_second_pass_is_not_said_to_be_missing():
    game = tablesdsl.load("ur:path=skiriuk")
    position = game.throw(
        game.position({"white": {"13 again": 1, "off": 6}, "black": {"hand": 7}}), (1, 0, 0, 0)
    )
    blocked = Blocked(Hop(13, 9), MoveSequence((), position))
    answer, *_ = why_refused(blocked, Numbering(position))
    assert answer == "13/9 is not legal: it cannot be done with 1."
