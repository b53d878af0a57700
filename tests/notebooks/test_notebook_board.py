"""The board of a notebook, driven as the browser drives it."""

import itertools
import json
import pickle
import random
import sys
from xml.etree import ElementTree

import pytest
from traitlets.config import Config

import simulate
import tablesdsl
from simulate._board.api import open_mode
from simulate._board.session import BoardSession
from tablesdsl import TablesError
from tablesdsl._checks import check_ruleset
from tablesdsl._game import library

WIDGET = "application/vnd.jupyter.widget-view+json"


def opened(source, agents="human", **options):
    return BoardSession(open_mode(source, agents, **options))


def thrown(name, dice, pieces=None):
    game = tablesdsl.load(name)
    return game.throw(game.position(pieces) if pieces else game.start("white"), dice)


def lit(board, light):
    return {spot.key for spot in board.view.spots if spot.light == light}


def click(board, *keys):
    for key in keys:
        board.act("click", str(key))


def choices(board):
    return {control.label: control for control in board.view.choices}


def choose(board, label):
    board.act(choices(board)[label].action, choices(board)[label].value)


def wander(board, clicks):
    """Clicks what is lit or offered, none of which may be refused."""
    chance = random.Random(0)
    for _ in range(clicks):
        open_now = [("click", key) for key in sorted(lit(board, "source") | lit(board, "target"))]
        open_now += [(control.action, control.value) for control in board.view.choices]
        if board.view.is_waiting or open_now:
            board.act(*(chance.choice(open_now) if open_now else ("go on",)))
            assert not board.view.is_refusal, board.view.notice


def overlap(a, b):
    return all(a[i] + a[i + 2] > b[i] + 0.05 and b[i] + b[i + 2] > a[i] + 0.05 for i in (0, 1))


def test_every_board_of_the_library_is_drawn_and_lights_its_legal_moves():
    for ruleset in (ruleset for ruleset in library() if ruleset.playable):
        game = ruleset.game()
        board = opened(game, seed=1)
        wander(board, 2)
        board.act("drop")
        position, view = board.mode.position, json.loads(json.dumps(board.to_dict()))
        ElementTree.fromstring(view["picture"])
        boxes = [spot["box"] for spot in view["spots"]]
        assert all(0 <= x < x + w <= 100 and 0 <= y < y + h <= 100 for x, y, w, h in boxes), game
        assert not any(overlap(a, b) for a, b in itertools.combinations(boxes, 2)), game
        sources = {str(move.source) for move in game.moves(position) if move.kind == "move"}
        assert {key.split()[-1] for key in lit(board, "source")} == sources, game


def test_a_game_is_clicked_to_its_end_and_its_file_holds_all_of_it(tmp_path, monkeypatch):
    board = opened("doblet", seed=3)
    wander(board, 500)
    assert "wins" in board.view.status
    monkeypatch.chdir(tmp_path)
    board.act("save")
    assert opened("doblet-game.json").mode.position == board.mode.position


def test_the_two_passes_of_a_square_are_told_apart_also_in_the_file(tmp_path):
    pieces = {"white": {13: 1, "13 again": 1, "off": 5}, "black": {"hand": 7}}
    board = opened(thrown("ur:path=skiriuk", (1, 0, 0, 0), pieces), save=tmp_path / "game.json")
    click(board, 13)
    assert lit(board, "target") == {"12", "14"}
    click(board, 12)
    assert opened(tmp_path / "game.json").mode.position.to_dict()["white"]["12 again"] == 1


def test_pieces_that_move_together_are_saved_so(tmp_path):
    ruleset = tablesdsl.parse(
        """extends standard
        topic movement { rule pair "Two.": move 2 pieces from any step to step (source + die) }"""
    )
    board = opened(thrown(ruleset, (6, 5)), save=tmp_path / "game.json")
    click(board, 1, 7)
    choose(board, "1/7 (2 pieces)")
    assert opened(ruleset, save=tmp_path / "game.json").mode.position.to_dict()["white"]["7"] == 2


def test_an_agent_of_ones_own_replies_and_undo_takes_back_the_reply_too():
    start = thrown("backgammon", (6, 5))
    board = opened(start, lambda game, position, plays, rng: plays[0])
    click(board, 1, 12)
    assert board.view.is_waiting and not lit(board, "source")
    click(board, 12)
    assert board.view.notice == ["It is not your move."] and board.view.is_waiting
    board.act("go on")
    assert board.view.log[-2].startswith("Black plays")
    board.act("undo")
    assert board.mode.position == start


def test_an_illegal_move_is_answered_with_the_rule_and_its_source():
    board = opened(thrown("emperador", (6, 6, 1)))
    click(board, 1, 7, 1, 7)
    assert board.view.is_refusal and board.view.notice[0] == "1/7 is not legal:"
    assert "E11" in board.view.notice[1] and board.view.notice[2].strip().startswith("Source:")
    assert board.mode.position.pending == (6, 1)


def test_a_click_on_another_own_piece_picks_that_up():
    board = opened(thrown("backgammon", (2, 1)))
    click(board, 1, 19)
    assert lit(board, "selected") == {"19"} and not board.view.notice


def test_two_ways_to_one_point_are_offered_only_if_they_differ():
    pieces = {"white": {1: 15}, "black": {3: 1, 24: 14}}
    board = opened(thrown("backgammon", (2, 1), pieces))
    click(board, 1, 4)
    assert set(choices(board)) == {"1/3* 3/4", "1/2 2/4"}
    choose(board, "1/3* 3/4")
    assert board.mode.position.to_dict()["black"]["bar"] == 1


def test_a_number_is_named_by_a_button():
    board = opened(thrown("acey-deucey", (2, 1)))
    click(board, "white hand", 3)
    choose(board, "Name 4")
    assert board.mode.position.pending == (4, 4, 4, 4)


def test_an_optional_move_can_be_declined_and_a_saved_throw_is_played_later():
    board = opened("senet-kendall", seed=1)
    while not any("saves the throw" in line for line in board.view.log):
        wander(board, 1)
    assert len(board.mode.position.pending) > 1
    pieces = {"white": {30: 1, "off": 6}, "black": {1: 1, "off": 6}}
    board = opened(thrown("senet-kendall", (1, 1, 0, 0), pieces))
    choose(board, "Decline to play")
    assert board.mode.position.to_dict()["white"]["30"] == 1 and "White plays decline." in board.view.log


def test_numbers_that_pass_light_the_opponents_pieces():
    pieces = {"white": {2: 1, 4: 1, "off": 10}, "black": {19: 2, "off": 10}}
    board = opened(thrown("doblet", (6, 2, 1), pieces))
    click(board, 2, "white off")
    assert board.view.status.startswith("Black to play") and lit(board, "source") == {"19"}


def test_a_move_or_a_throw_can_be_typed():
    board = opened(thrown("backgammon", (6, 5)))
    board.act("dice", "own")
    board.act("type", "1/12")
    board.act("type", "7-1")
    assert "not 7" in board.view.notice[0]
    board.act("type", "3 1")
    assert board.view.status == "Black to play 3 and 1."


def test_a_change_of_reading_changes_the_plays_of_the_same_position():
    start = thrown("emperador", (6, 6, 6))
    board = opened(start)
    board.act("panel", "readings")
    assert board.view.lists[0][0] == "2 legal plays"
    board.act("reading doubling", "anywhere")
    assert board.mode.position.to_dict() == start.to_dict() and board.mode.position.pending == (6, 6, 6)
    assert board.view.lists[0] == ("1 newly legal", ["1/7 1/7 1/7"])
    board.act("reading doubling", "after_middle")
    assert board.view.lists[0] == ("1 no longer legal", ["1/7 1/7 1/7"])
    board.act("undo")
    assert "doubling=anywhere" in board.view.title


def test_a_reading_that_only_adds_an_empty_hand_changes_no_play():
    options = "option bar use hit_to_bar   option hand use hit_to_hand"
    text = f"extends standard  topic landing {{ drop hit_to_bar  reading hits {{ {options} }} }}"
    game = tablesdsl.parse(text).game()
    board = opened(game.throw(game.start("white"), (2, 1)))
    board.act("panel", "readings")
    board.act("reading hits", "hand")
    assert board.view.lists[0] == ("That change makes no difference to this throw.", [])


def test_a_reading_that_blocks_the_throw_stays_on_that_throw():
    pieces = {"white": {10: 1, "off": 6}, "black": {12: 1, "hand": 6}}
    board = opened(thrown("ur:rosettes=unsafe", (1, 1, 0, 0), pieces))
    board.act("panel", "readings")
    board.act("reading rosettes", tablesdsl.ruleset("ur").readings["rosettes"].default)
    assert board.view.lists[0] == ("1 no longer legal", ["10/12*"]) and "Go on" in choices(board)
    board.act("reading rosettes", "unsafe")
    assert board.view.lists[0] == ("1 newly legal", ["10/12*"])


def test_a_change_of_reading_does_not_bring_the_same_throws_again():
    board, throws = opened("emperador", seed=1), []
    for value in ("anywhere", "after_middle") * 4:
        turns = board.mode.match.turns
        while board.mode.match.turns == turns:
            board.act("type", str(board.mode.match.game.moves(board.mode.position)[0]))
        throws.append(board.mode.position.dice)
        board.act("reading doubling", value)
    assert len(set(throws)) > 4


def example_of(board):
    return board.view.panel[-1].value


def test_a_position_is_set_up_by_hand_and_played_from():
    board = opened("plakoto", seed=1)
    board.act("set up")
    board.act("clear")
    click(board, 8, 8, 3)
    board.act("tool", "Add black pinned")
    click(board, 9)
    assert "no enemy piece is on it" in board.view.notice[0] and not example_of(board)
    board.act("tool", "Move a piece")
    click(board, 3, 9)
    board.act("mover", "white")
    board.act("throw", "6-1")
    assert example_of(board).splitlines()[1:4] == [
        "  white has 2 on 8, 1 on 9, 12 off",
        "  black has 14 off, 1 pinned on 9",
        "  white throws 6-1",
    ]
    board.act("play")
    assert lit(board, "source") == {"8", "9"}


@pytest.mark.parametrize("name", ["ur:path=skiriuk", "senet-bell", "doblet"])
def test_the_example_that_is_copied_out_is_one_that_check_accepts(name):
    board = opened(name, seed=2)
    wander(board, 16)
    board.act("set up")
    game = tablesdsl.load(name)
    position = game.throw(board.mode.position, map(int, board.view.panel[1].value.split("-")))
    text = example_of(board).replace("# Add what", f"expect legal {game.moves(position)[0]} #")
    mine = tablesdsl.parse(f'extends "{game.name}"\n{text}')
    assert position.to_dict() != game.start().to_dict() and not check_ruleset(mine, game.readings).faults


def test_running_the_cell_again_takes_up_the_saved_game_of_an_unsaved_ruleset(tmp_path):
    ruleset, file = tablesdsl.parse('extends "acey-deucey"', "mine"), tmp_path / "game.json"
    board = opened(thrown(ruleset, (2, 1)), save=file)
    wander(board, 12)
    again = opened(ruleset, None, save=file)
    assert again.mode.position == board.mode.position
    assert json.loads(file.read_text())["version"] == 2
    with pytest.raises(TablesError, match="holds a game of mine, not of nard"):
        opened("nard", save=file)


def test_a_new_game_never_overwrites_a_saved_one(tmp_path):
    board = opened("nard", seed=1, save=tmp_path / "first.json")
    wander(board, 6)
    position = board.mode.position
    board.act("new")
    assert len(list(tmp_path.iterdir())) == 1
    wander(board, 6)
    assert opened(tmp_path / "first.json").mode.position == position
    assert opened(tmp_path / "nard-game.json").mode.position == board.mode.position


@pytest.mark.parametrize("damage", [{"tokens": [[6]]}, {"thrower": 2}, {"faces": "65"}])
def test_a_damaged_start_is_refused(damage, tmp_path):
    opened(thrown("nard", (6, 5)), save=(file := tmp_path / "game.json"))
    saved = json.loads(file.read_text())
    saved["start"]["turn"] |= damage
    file.write_text(json.dumps(saved))
    with pytest.raises(TablesError, match="damaged"):
        opened(file)


@pytest.fixture(scope="module")
def record():
    return simulate.replay("doblet", 2)


def test_a_replay_steps_by_moves_and_turns_and_can_be_played_on_from(record):
    board = opened(record, None)
    assert board.mode.position == record.turns[-1].after
    board.act("frame", "1")
    assert board.mode.position == record.turns[0].before
    board.act("play")
    assert board.mode.match.history[0].step.dice == record.turns[0].dice
    board.act("back")
    board.act("turn on")
    board.act("turn on")
    assert board.mode.position.to_dict() == record.turns[1].after.to_dict()
    board.act("play")
    assert lit(board, "source")
    board.act("back")
    assert board.view.status.startswith("Turn 2.")


@pytest.fixture
def displayed(monkeypatch):
    """Gives what a notebook would keep of a result, by media type."""
    from IPython.core.interactiveshell import InteractiveShell
    from IPython.display import display
    from IPython.utils.capture import capture_output

    def outputs(result):
        with capture_output() as captured:
            display(result)
        return {kind: data for output in captured.outputs for kind, data in output.data.items()}

    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # the shell replaces it
    InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    yield outputs
    InteractiveShell.clear_instance()


def test_a_record_leaves_a_still_picture_with_or_without_anywidget(record, displayed, monkeypatch):
    assert set(displayed(record)) == {WIDGET, "image/svg+xml", "text/plain"}
    monkeypatch.setitem(sys.modules, "anywidget", None)
    bundle = displayed(record)
    assert WIDGET not in bundle and f"{record.winner.title()} wins" in bundle["image/svg+xml"]
    with pytest.raises(TablesError, match=r"needs anywidget(?s:.*)pip install"):
        simulate.board("doblet")


def test_a_run_and_a_verdict_give_the_very_game_that_was_played(displayed):
    games = simulate.run("doblet:travel=full_circuit", games=4, seed=5, turn_limit=3)
    record = simulate.replay("doblet:travel=full_circuit", 2, seed=5, turn_limit=3)
    assert simulate.board(games, game=2).position == record.turns[-1].after
    verdict = pickle.loads(pickle.dumps(simulate.summarise(games).verdicts[0]))
    assert verdict.title in displayed(verdict)["image/svg+xml"]
    games.attrs["fingerprint"] = "other"
    with pytest.raises(TablesError, match="not at hand"):
        simulate.board(games, game=2)


def test_the_widget_answers_every_message_even_a_senseless_one():
    widget = simulate.board(thrown("nard", (6, 5)), "human")
    for answers, message in enumerate([{"action": "click", "value": "99"}, {}, {"action": "reading x"}], 1):
        widget._handle_custom_msg(message, [])
        assert widget.view["answers"] == answers and widget.view["is_refusal"]
