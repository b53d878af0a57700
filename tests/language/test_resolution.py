"""Extending, borrowing, readings and provenance."""

import pytest

import tablesdsl


def rules_of(text, folder=None, **readings):
    return tablesdsl.parse(text, folder=folder).game(readings)._rules


def marks_of(text, folder=None, **readings):
    return {rule.name: str(rule.provenance) for rule in rules_of(text, folder, **readings).rules}


def values_of(text, folder=None):
    return {name: reading.values for name, reading in tablesdsl.parse(text, folder=folder).readings.items()}


def in_topic(rules, topic):
    return [rule.name for rule in rules.rules if rule.topic == topic]


def test_layout_capitals_and_plurals_do_not_change_the_rules():
    plain = "extends standard topic equipment { 3 dice } topic setup { each player has 15 pieces on step 2 }"
    loose = "EXTENDS standard\r\n Topic\tequipment{3 Die}# a remark\n"
    loose += "topic setup{each player have 15 men on the steps 2}"
    assert (
        rules_of(plain).fingerprint == rules_of(loose).fingerprint != rules_of("extends standard").fingerprint
    )


def test_keywords_can_name_readings_and_values():
    text = "extends standard topic equipment { reading dice { option two 2 dice option score 3 dice } }"
    assert values_of(text) == {"dice": ("two", "score")}
    assert rules_of(text, dice="score").dice.count == 3


def test_a_later_fact_overrides_and_rules_add_up():
    rules = rules_of('extends "irish" topic equipment { 3 dice } topic landing { use at_most(5) }')
    assert (rules.dice.count, rules.pieces) == (3, 15)
    assert in_topic(rules, "landing") == ["closed_by_two", "hit_to_bar", "at_most"]


@pytest.mark.parametrize(
    ("edit", "names"),
    [
        ("topic landing { drop hit_to_bar }", ["closed_by_two"]),
        ("topic landing { drop all use pin }", ["pin"]),
        ("topic landing { replace closed_by_two with use closed_by_one }", ["closed_by_one", "hit_to_bar"]),
        ("topic landing { before hit_to_bar: use pin as hold }", ["closed_by_two", "hold", "hit_to_bar"]),
        ("replace topic landing { }", []),
        ('topic landing from "fevga"', ["closed_by_one", "never_leave", "avoid_leaving"]),
    ],
)
def test_edits(edit, names):
    assert in_topic(rules_of(f"extends standard {edit}"), "landing") == names


def test_replacing_a_topic_takes_its_readings_away():
    assert "bear_off" not in values_of('extends "irish" replace topic bearing_off { use bear_off_any }')


def test_settle_prefer_and_leave_open():
    assert "tie" not in values_of('extends "emperador" settle tie as neither_moves')
    assert values_of('extends "emperador" prefer entry as optional')["entry"] == ("optional", "first")
    assert values_of('extends "western"') == {}
    assert values_of('extends "western" leave open doubles') == {"doubles": ("plain", "fourfold")}
    assert values_of('extends "irish" prefer doubles as fourfold')["doubles"] == ("fourfold", "plain")


def test_a_reading_declared_anew_keeps_its_rules_and_meanings():
    ruleset = tablesdsl.parse('extends "irish" reading bear_off { option any_time option all_home }')
    assert ruleset.game() == tablesdsl.load("irish", bear_off="any_time")
    assert ruleset.readings["bear_off"].question == tablesdsl.ruleset("irish").readings["bear_off"].question


def test_a_definition_is_overridden_inside_the_standard_rules():
    game = tablesdsl.parse("extends standard region home = steps 13..24").game()
    position = game.position({"white": {13: 1, 24: 14}, "black": {1: 15}}, pending=[1])
    assert "24/off" in map(str, game.moves(position))


def test_a_borrowed_topic_brings_only_the_readings_that_it_needs():
    assert set(values_of('extends standard topic landing from "emperador"')) == {"hit_piece", "doubling"}
    assert set(values_of('extends standard topic landing from "emperador" with doubling is anywhere')) == {
        "hit_piece"
    }


def test_a_borrowed_reading_that_clashes_takes_its_donors_name():
    readings = values_of('extends "irish" topic landing from "garanguet"')
    assert readings["entry"] == ("first", "optional")
    assert readings["garanguet_entry"] == ("by_die", "to_pile")


def test_borrowed_rules_keep_the_donors_definitions():
    game = tablesdsl.parse('extends standard topic bearing_off from "xii-scripta"').game()
    position = game.position({"white": {13: 1, 24: 14}, "black": {1: 15}}, pending=[1])
    assert "24/off" in map(str, game.moves(position))


@pytest.mark.parametrize(
    "start", ["each player has all on step 1", "white has all on point 1 black has all on point 24"]
)
def test_a_borrowed_start_follows_the_new_route(tmp_path, start):
    (tmp_path / "donor.tables").write_text(f"extends standard topic setup {{ {start} }}", encoding="utf-8")
    text = 'extends standard topic routes { black travels 13..24, 1..12 } topic setup from "donor"'
    assert tablesdsl.parse(text, folder=tmp_path).game().start().to_dict()["black"]["13"] == 15


def test_a_file_may_extend_the_library_game_of_its_own_name(tmp_path):
    path = tmp_path / "nard.tables"
    path.write_text('extends "nard" settle doubles as four_moves', encoding="utf-8")
    assert tablesdsl.load(path) == tablesdsl.load("nard:doubles=four_moves")


def test_a_mark_covers_what_stands_since_the_last():
    marks = marks_of(
        "extends standard topic equipment { 24 points 15 pieces attested E1, e2 3 dice }"
        'topic landing { keep closed_by_two interpreted E8 unchecked keep hit_to_bar borrowed from "x" }'
    )
    assert marks["board"] == marks["pieces"] == "attested E1, E2"
    assert marks["dice"] == "assumed"
    assert marks["closed_by_two"] == "interpreted E8 (unchecked)"
    assert marks["hit_to_bar"] == "borrowed from x"


def test_a_rule_has_the_mark_and_the_readings_of_its_option():
    rule = tablesdsl.load("emperador", hit_piece="restarts")._rules.rule("hit_back_to")
    assert (str(rule.provenance), rule.readings) == ("interpreted E5s", (("hit_piece", "restarts"),))
    assert (
        marks_of('extends "western" settle doubles as fourfold attested F2')["doubles_four_times"]
        == "attested F2"
    )


def test_a_reading_that_a_condition_tests_is_among_the_rules_readings():
    rule = tablesdsl.load("backgammon-1674", double_finish="needed")._rules.rule("double_finish")
    assert ("double_finish", "needed") in rule.readings


def test_claims_are_not_inherited_under_other_evidence():
    assert marks_of('extends "emperador"')["singles_in"] == "attested E11"
    other = marks_of('extends "emperador" evidence "nard"')
    assert (other["singles_in"], other["advance"]) == ("borrowed from emperador", "assumed")
    assert (
        marks_of('extends "emperador" with the same claims evidence "nard"')["singles_in"] == "attested E11"
    )


def test_borrowed_rules_and_options_are_marked_so():
    text = 'extends standard topic landing from "emperador" topic entry { use enemy_hucke from "tokkadille" }'
    marks = marks_of(text)
    assert (marks["singles_in"], marks["enemy_hucke"]) == (
        "borrowed from emperador",
        "borrowed from tokkadille",
    )
    assert {option.provenance.donor for option in tablesdsl.parse(text).readings["doubling"].options} == {
        "emperador"
    }


def test_second_hand_sources_mark_every_claim():
    text = 'extends standard source "A" second hand {} topic equipment {{ 3 dice attested F1 }}'
    assert marks_of(text.format(""))["dice"] == "attested F1 (at second hand)"
    assert marks_of(text.format('source "B"'))["dice"] == "attested F1"


def test_holes_are_named_and_can_be_filled():
    text = "extends standard topic entry unknown topic landing { unknown }"
    assert tablesdsl.parse(text).holes == ("landing", "entry")
    with pytest.raises(tablesdsl.RulesetError, match="unknown: landing and entry"):
        tablesdsl.parse(text).game()
    filled = tablesdsl.parse('extends "grand-trictrac" topic bearing_off { use bear_off_any }')
    assert filled.holes == ("endings",)


@pytest.mark.parametrize("items", ['unknown   use all from "heir"', 'use all from "heir"   unknown'])
def test_a_donor_that_extends_another_file_does_not_hide_a_hole(tmp_path, items):
    (tmp_path / "parent.tables").write_text("extends standard topic dice { use doubles_four_times }")
    (tmp_path / "heir.tables").write_text('extends parent topic dice { rule plain "No more." }')
    text = f"extends standard replace topic dice {{ {items} }}"
    assert tablesdsl.parse(text, folder=tmp_path).holes == ("dice",)


def test_what_is_known_of_a_topic_stands_when_the_rest_is_borrowed():
    topics = "equipment routes setup opening dice movement landing entry bearing_off obligation endings"
    text = 'extends "tabal" ' + " ".join(f'topic {topic} from "emperador"' for topic in topics.split())
    assert rules_of(text).dice.count == 2
    assert marks_of(text)["pieces"] == "borrowed from emperador"
    assert rules_of(text.replace("topic equipment", "replace topic equipment")).dice.count == 3


def test_the_heading():
    ruleset = tablesdsl.ruleset("tavlej-8")
    assert (str(ruleset.date), ruleset.place.latitude, ruleset.state) == (
        "c. 1500-1599",
        55.75,
        "reconstruction",
    )
    assert ruleset.published["combined"] == 0.912
    assert tablesdsl.ruleset("emperador").stalls() is None
    assert "deadlocks" in tablesdsl.ruleset("emperador").stalls({"tie": "full_quadrants"})


def test_an_edit_to_an_ancestor_is_seen_at_once(tmp_path):
    (tmp_path / "heir.tables").write_text("extends parent", encoding="utf-8")
    for pieces in (5, 7, 5):
        text = f"extends standard  topic equipment {{ {pieces} pieces }}"
        (tmp_path / "parent.tables").write_text(text, encoding="utf-8")
        assert tablesdsl.load(tmp_path / "heir.tables").start().to_dict()["white"]["1"] == pieces


def test_what_one_borrower_settles_stays_open_for_the_next():
    borrowing = "extends standard  topic dice from nard"
    assert "doubles" not in tablesdsl.parse(f"{borrowing} with doubles is four_moves").readings
    assert "doubles" in tablesdsl.parse(borrowing).readings


def test_a_borrowed_start_on_a_second_pass_follows_the_new_route(tmp_path):
    routes = "topic routes { white travels 1..12, 11..1   black travels 24..13, 14..24 }"
    setup = "topic setup { white has all on 3 again   black has all on point 22 }"
    (tmp_path / "donor.tables").write_text(f"extends standard {routes} {setup}")
    start = tablesdsl.parse('extends standard topic setup from "donor"', folder=tmp_path).game().start()
    assert start.to_dict()["white"]["21"] == start.to_dict()["black"]["22"] == 15
