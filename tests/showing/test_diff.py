import json

import pytest

import tablesdsl
from tablesdsl._diff import search

EMPERADOR = tablesdsl.ruleset("emperador")
NEIGHBOURS = [(name, value) for name, reading in EMPERADOR.readings.items() for value in reading.values[1:]]


@pytest.fixture
def briefly(monkeypatch):
    """Where random play is known to find nothing, the tests need not wait for it."""
    monkeypatch.setattr(search, "_PLAY", 500)


def variant(text, name="variant"):
    return tablesdsl.parse(text, name=name).game()


def results(game, found, side):
    position = game.position(found["position"], found["mover"], found[side]["vars"])
    return {
        json.dumps([play.result.to_dict(), play.outcome and vars(play.outcome)])
        for play in game.plays(position, found["dice"])
    }


def confirmed(a, b, **options):
    """The test position, once the reference engine has shown that it is one."""
    found = tablesdsl.diff(a, b, **options).to_dict()["test_position"]
    first, second = results(tablesdsl.load(a), found, "a"), results(tablesdsl.load(b), found, "b")
    assert first != second
    for side, only in (("a", first - second), ("b", second - first)):
        assert {json.dumps([play["position"], play["outcome"]]) for play in found[side]["only"]} == only
    return found


def blamed(found):
    return [(entry["ruleset"], entry["rule"]) for entry in found["responsible"]]


@pytest.mark.parametrize(("reading", "value"), NEIGHBOURS)
@pytest.mark.slow
def test_each_reading_of_emperador_has_a_test_position(reading, value, monkeypatch):
    if reading == "prime" or value == "neither_moves":
        monkeypatch.setattr(search, "_PLAY", 500)
    games = {"a": EMPERADOR.game(), "b": EMPERADOR.game({reading: value})}
    monkeypatch.setattr(search, "_CHOICE", 1500)
    found = confirmed(*games.values())
    assert blamed(found)
    assert all(reading in dict(games[side]._rules.rule(rule).readings) for side, rule in blamed(found))


def test_only_the_rule_that_matters_here_is_blamed():
    found = confirmed("emperador", "emperador:doubling=anywhere,prime=none,bear_off=any_time")
    assert (found["origin"], blamed(found)) == ("play", [("a", "singles_in")])
    assert found["a"]["results"] + found["b"]["results"] < 20


def test_a_position_from_an_example_is_labelled(briefly):
    difference = tablesdsl.diff("emperador", "emperador:prime=none")
    assert difference.to_dict()["test_position"]["origin"] == "example"
    assert "from the example" in " ".join(str(difference).split())


def test_a_rare_ending_is_constructed_and_labelled(briefly):
    rare = variant("""extends standard  topic endings {
        ending towers: mover wins when own pieces on step 9 = 7 and own pieces on step 17 = 7 scoring 5 }""")
    found = confirmed(variant("extends standard"), rare)
    assert (found["origin"], blamed(found)) == ("constructed", [("b", "towers")])
    assert found["b"]["only"][0]["outcome"]["score"] == 5


def test_a_difference_of_score_alone_is_found():
    found = confirmed(
        variant("extends standard"), variant("extends standard  topic endings { use worth(3) }")
    )
    assert [found[side]["only"][0]["outcome"]["score"] for side in "ab"] == [1, 3]


def test_the_order_of_endings_is_a_difference():
    endings = ["use borne_off", "ending quits: draw when all own pieces are off"]
    a, b = (
        variant(f"extends standard  replace topic endings {{ {' '.join(order)} }}")
        for order in (endings, endings[::-1])
    )
    assert "another order" in str(tablesdsl.diff(a, b))
    confirmed(a, b)


def test_the_order_of_moves_to_avoid_is_a_difference():
    rules = ["rule a: avoid move when source = 1", "rule b: avoid move when source != 1"]
    a, b = (
        variant(f"extends standard  topic movement {{ {' '.join(order)} }}") for order in (rules, rules[::-1])
    )
    assert "another order" in str(tablesdsl.diff(a, b))
    confirmed(a, b)
    a, b = (variant(game.ruleset.text.replace("avoid", "forbid")) for game in (a, b))
    assert tablesdsl.diff(a, b).to_dict()["topics"] == []


def test_other_routes_and_other_kinds_of_piece():
    chase = variant("""extends standard  topic routes { black travels 13..24, 1..12 }
        topic setup { black has all on point 24 }""")
    assert ("a", "black_route") in blamed(confirmed(chase, variant("extends standard")))
    assert blamed(confirmed("plakoto", "portes"))


def test_a_fruitless_search_says_how_far_it_went(briefly, monkeypatch):
    monkeypatch.setattr(search, "_CONSTRUCTION", 1500)
    idle = variant("extends standard  topic landing { use at_most(15) }")
    difference = tablesdsl.diff(variant("extends standard"), idle)
    document = difference.to_dict()
    assert document["test_position"] is None
    assert f"{document['searched']['turns']:,} turns" in document["why_none"]
    assert document["searched"]["constructed"] > 0
    assert "does not prove" in document["why_none"]


def test_a_difference_of_start_alone_is_drawn():
    other = variant("extends standard  topic setup { each player has all on step 2 }")
    text = " ".join(str(tablesdsl.diff(variant("extends standard"), other)).split())
    assert "differ only in how the pieces are set out" in text and "The start of B." in text


def test_a_shorter_route_does_not_make_every_rule_differ():
    short = variant("extends standard  topic routes { white travels 1..12  black travels 24..13 }")
    topics = tablesdsl.diff(variant("extends standard"), short).to_dict()["topics"]
    assert [rule["name"] for topic in topics for rule in topic["b"]] == [
        "white_route",
        "black_route",
        "all_home_first",
    ]


def test_names_and_wording_are_no_difference():
    renamed = variant("""extends standard  topic landing {
        replace closed_by_two with rule shut "Pairs are safe.":
          forbid landing when enemy pieces on target >= 2 }""")
    assert tablesdsl.diff(variant("extends standard"), renamed).to_dict()["topics"] == []


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        ("xii-scripta", "boards differ"),
        ("backgammon", "no throw in common"),
        ("doblet", "numbers of pieces"),
        ("tabal", "unknown topics"),
    ],
)
def test_games_that_share_no_position(other, reason):
    document = tablesdsl.diff("emperador", other).to_dict()
    assert document["topics"][0]["topic"] == "equipment"
    assert document["test_position"] is None and reason in document["why_none"]


def test_the_command(command):
    status, printed, _ = command("diff", "emperador", "emperador:hit_piece=restarts")
    text = " ".join(printed.split())
    assert status == 0
    assert "A: A piece that lands on a lone enemy piece hits it. The hit piece goes to the bar." in text
    assert "reached in random play" in text and "under B." in text and "responsible" in text
    assert command("diff", "emperador", "emperador:hit_piece=restarts")[1] == printed
    assert json.loads(command("diff", "emperador", "emperador", "--json")[1])["topics"] == []


def test_rotations_that_differ_only_in_a_later_game():
    found = tablesdsl.diff("tavli", tablesdsl.parse("extends tavli  topic landing { drop pin }"))
    assert "game 2 of the rotation" in str(found)
    assert [topic["topic"] for topic in found.to_dict()["topics"]] == ["landing"]
    assert "no rule differs" in tablesdsl.diff("tavli", "tavli").to_dict()["why_none"]
