"""Dates, families, lists of places, and readings that stand for numbers."""

import json

import pytest
from agreement import assert_same_games

import tablesdsl
from simulate._cli.main import main
from tablesdsl._checks.variants import check_ruleset


def parsed(text):
    return tablesdsl.parse(f"extends standard {text}")


@pytest.mark.parametrize(
    ("typed", "first", "last", "shown"),
    [
        ("c. 2500 BC", -2500, -2500, "c. 2500 BC"),
        ("2600-2400 B.C.", -2600, -2400, "2600-2400 BC"),
        ("100 BCE - A.D. 200", -100, 200, "100 BC-AD 200"),
        ("13th century", 1201, 1300, "13th century"),
        ("the 11th to the 21st centuries", 1001, 2100, "11th-21st century"),
        ("2nd century BC", -200, -101, "2nd century BC"),
        ("1st century BC-2nd century AD", -100, 200, "1st century BC-2nd century AD"),
        ("3rd-1st millennium BC", -3000, -1, "3rd-1st millennium BC"),
        ("1201-1300", 1201, 1300, "1201-1300"),
        ("c. 1200-1300", 1200, 1300, "c. 1200-1300"),
        ("500 BC-present", -500, None, "500 BC-present"),
    ],
)
def test_a_date_is_read_and_shown(typed, first, last, shown):
    date = parsed(f"date {typed}").date
    assert (date.first, date.last, str(date)) == (first, last, shown)
    assert parsed(f"date {shown}").date == date


def test_years_bc_run_backwards():
    with pytest.raises(tablesdsl.RulesetError, match="2600-2400 BC"):
        parsed("date 2400-2600 BC")


def test_a_family_is_inherited_and_is_otherwise_tables():
    families = [tablesdsl.parse(text).family for text in ('extends "ur"', "extends standard", "family Goose")]
    assert families == ["race", "tables", "goose"]


def test_list_filters_by_family_and_by_years_bc(capsys):
    def listed(*flags):
        main(["list", "--json", *flags])
        return {ruleset["name"] for ruleset in json.loads(capsys.readouterr().out)}

    races = listed("--family", "race")
    assert races == {"ur", "aseb", "senet-kendall", "senet-bell", "fifty-eight-holes"}
    assert listed("--family", "tables") == listed() - races
    assert listed("--before", "-2500") == {"ur", "senet-kendall", "senet-bell"}


@pytest.mark.parametrize(
    ("values", "facts"),
    [
        ((7, 5), "topic equipment { N pieces }"),
        ((2, 3), "topic equipment { N dice }"),
        ((6, 4), "topic equipment { 2 dice of 1..N }"),
        ((6, 4), "topic equipment { 2 dice of 0, N }"),
        ((12, 6), "topic equipment { 24 points in rows of N }"),
        ((24, 30), "topic equipment { N points } topic routes { white travels 1..N   black travels N..1 }"),
        ((2, 3), "topic setup { each player has N on step N, the rest on step 1 }"),
        ((5, 7), "topic series { match to N points }"),
    ],
)
def test_a_reading_stands_for_any_number_of_a_fact(values, facts):
    options = " ".join(f"option {value}" for value in values)
    ruleset = parsed(f"topic equipment {{ reading N {{ {options} }} }} {facts}")
    for value in values:
        written_out = parsed(facts.replace("N", str(value))).game()
        assert ruleset.game({"n": str(value)})._rules.clauses == written_out._rules.clauses


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("topic equipment { reading n { option few option many } n pieces }", "not every value of 'n'"),
        ("topic equipment { 2 dice of 1..sides }", "'sides' is neither a number nor a reading"),
    ],
)
def test_a_name_that_is_no_number(text, words):
    with pytest.raises(tablesdsl.RulesetError, match=words):
        parsed(text).game()


def test_a_list_of_places_serves_a_start_a_region_and_a_count():
    ruleset = parsed("""
        region pits = points 4, 8, 10..11
        topic setup { white has 5 on each of steps 1, 3, 7 }
        topic landing { rule r: forbid landing when target in pits }
        example "e" {
          white throws 3-1   expect moves 1/2 3/6
          white throws 6-6   expect where own pieces on points 2, 4..6, 8 = 0 and (sum of p in pits: 1) = 4
        }""")
    assert check_ruleset(ruleset, {}).faults == []


def test_an_example_knows_the_score_of_the_match():
    def faults(score):
        last_piece = "white has 1 on 24, 14 off   black has 15 on 3   white throws 2-1"
        example = f'example "e" {{ white\'s score is {score}   {last_piece}   expect white wins the match }}'
        return check_ruleset(parsed(f"topic series {{ match to 11 points }} {example}"), {}).faults

    assert not faults(10) and faults(9)


def test_the_number_of_the_source_on_another_route_is_another_place():
    move = "move from any step to the opponent's step (step at source)"
    game = parsed(f"topic movement {{ drop all   rule across: {move} }} topic equipment {{ 1 die }}").game()
    (play,) = game.plays(game.position({"white": {"3": 15}, "black": {"22": 1, "10": 14}}), [1])
    after = play.result.to_dict()
    assert (after["white"]["3"], after["white"]["22"], after["black"]["bar"]) == (14, 1, 1)
    assert_same_games(game, turn_limit=20)
