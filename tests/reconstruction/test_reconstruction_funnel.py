"""What the funnel lets through, what it says of the rest, and the limits on donors."""

import pytest

import simulate
import tablesdsl
from simulate.reporting import report_of
from tablesdsl import TablesError

pytestmark = pytest.mark.slow

FOUR = "replace topic dice { use doubles_four_times attested }"
AGAIN = "replace topic dice { use throw_again_if(doublet) attested }"


def losses(result):
    return {row.stage: row.reasons for row in result.funnel.itertuples() if row.reasons}


def test_starts_that_do_not_fit_are_dropped_with_their_reasons(lost, donor, rebuild):
    starts = {
        "sound": "each player has all on step 1",
        "twin": "each player has 15 on step 1",
        "last": "white has all on step 24  black has all on step 2",
        "partly": "each player has 1 on step 24, the rest on step 20",
        "shared": "white has all on step 12  black has all on step 13",
        "raised": "each player has all raised on step 1",
    }
    for name, start in starts.items():
        donor(name, f"topic setup {{ {start} }}")
    donor("also-sound")
    donor("twelve", "topic equipment { 12 pieces }  topic setup { each player has 12 on step 1 }")
    result = rebuild(lost("setup"))
    assert result.funnel["left"].tolist() == [8, 7, 7, 6, 5, 5, 1, 1]
    assert losses(result)["compile"] == {"this sets out 12 pieces, and a side has 15": 1}
    assert losses(result)["playable"] == {
        "a side starts on its last point": 2,
        "both sides start on one point": 1,
        "its topics are for different kinds of piece": 1,
    }
    assert result.coverage == 1
    assert "Every combination" in str(report_of(result))


def test_games_that_never_end_are_dropped(lost, donor, rebuild):
    donor("sound")
    donor("stuck", 'topic movement { rule wall "A wall.": forbid landing when target > 11 }')
    donor("endless", "topic movement { rule back: move a piece from any step to step 1  forbid bearing off }")
    lost_ones = losses(rebuild(lost("movement"), turn_limit=600))["playable"]
    assert lost_ones == {"too many games never end": 1, "too many games deadlock": 1}


def test_a_game_of_pure_chance_is_marked_and_kept_unless_weights_are_given(lost, donor, rebuild):
    donor("lone", "topic equipment { 1 piece  1 die }")
    assert "no real choices" in rebuild(lost("equipment")).candidates[0].marks
    with pytest.raises(TablesError, match=r"no real choices \(1\)"):
        rebuild(lost("equipment"), weights={})


def test_a_game_that_sometimes_deadlocks_is_marked_and_kept(write):
    fragment = write("lost.tables", 'extends "ludus-anglicorum"  replace topic opening unknown')
    (candidate,) = simulate.reconstruct(fragment, donors="myles", games=200).candidates
    assert "deadlock" in candidate.marks


def test_claims_about_rules_and_about_play_and_examples_all_bind(lost, donor, rebuild, write):
    write(
        "lost.dossier",
        'dossier "Lost" work "W" claim F1 text "Two dice." { 2 dice }\n'
        'claim F2 text "Short." { in play "short" { mean number of turns with random is at most 120 } }',
    )
    example = 'example "four" { white throws 2-1  expect some result { where own pieces > 3 } }'
    for name, equipment in {
        "three": "5 pieces 3 dice",
        "long": "15 pieces",
        "short": "5 pieces",
        "few": "3 pieces",
    }.items():
        donor(name, f"topic equipment {{ {equipment} }}")
    result = rebuild(lost("equipment", more=f'evidence "lost"  {example}'), games=100)
    assert losses(result)["claims"] == {
        "it fails claim F1": 1,
        'it fails the example "four"': 1,
    }
    assert losses(result)["play_claims"] == {"it fails claim F2": 1}
    (candidate,) = result.candidates
    assert (candidate.donors, candidate.claims) == (("short",), {"F1": "holds", "F2": "holds"})


def test_a_lopsided_game_is_shown_and_is_dropped_only_on_request(lost, donor, rebuild):
    donor("even")
    donor("odds", "topic setup { white has all on step 1  black has 1 on step 1, the rest on step 20 }")
    shown = {c.donors[0]: [v.kind for v in c.summary.verdicts] for c in rebuild(lost("setup")).candidates}
    assert "decided_by_setup" in shown["odds"]
    fair = rebuild(lost("setup"), max_share=0.65)
    assert [candidate.donors for candidate in fair.candidates] == [("even",)]
    assert losses(fair)["fair"] == {"one colour takes over 65% of the wins": 1}


def test_the_chosen_differ_in_more_than_trifles(lost, donor, rebuild):
    donor("plain")
    donor("trifle", "replace topic endings { use borne_off, double_if_none_off }")
    donor("other", FOUR, "28.86, 2.35")
    result = rebuild(lost("dice", "endings"), count=2, weights={"support": 0})
    assert [c.borrowed["dice"] == "other" for c in result.candidates] == [False, True]


def test_what_is_known_of_a_topic_outranks_the_donor(lost, donor, rebuild):
    donor("a", "topic equipment { 6 pieces  3 dice }")
    donor("b", "topic equipment { 6 pieces }")
    result = rebuild(lost(more="replace topic equipment { 24 points  2 dice  attested  unknown }"))
    (candidate,) = result.candidates
    marks = {rule["name"]: rule for rule in tablesdsl.explain(candidate.ruleset).to_dict()["rules"]}
    assert "two dice" in marks["dice"]["text"]
    assert [marks[name]["provenance"]["standing"] for name in ("dice", "pieces")] == ["attested", "borrowed"]


def test_two_donors_readings_of_one_name_keep_their_own_defaults(lost, donor, rebuild):
    donor("a", "topic dice { reading form { option old use doubles_four_times  option new } }")
    donor("b", "topic landing { reading form { option new use at_most(9)  option old } }")
    (candidate,) = rebuild(lost("dice", "landing"), pin={"dice": "a", "landing": "b"}).candidates
    assert {"doubles_four_times", "at_most"} <= tablesdsl.explain(candidate.ruleset).rules.keys()


def test_a_donor_can_be_pinned_under_another_reading(lost):
    result = simulate.reconstruct(
        lost("dice"), donors="irish", pin={"dice": "nard:doubles=four_moves"}, games=5
    )
    assert "doubles_four_times" in tablesdsl.explain(result.candidates[0].ruleset).rules


@pytest.mark.parametrize(
    ("limit", "left"),
    [
        ({"exclude": "near"}, ["far", "nowhere"]),
        ({"exclude": "Néar"}, ["far", "nowhere"]),
        ({"within": 500}, ["near"]),
        ({"before": 1400}, ["far"]),
        ({"after": 1600}, ["nowhere"]),
        ({"nearest": 2}, ["far", "near"]),
    ],
)
def test_donors_can_be_limited(lost, donor, rebuild, limit, left):
    donor("near")
    donor("far", place="28.86, 2.35", date="1300")
    donor("nowhere", place=None, date="1500-present")
    assert rebuild(lost("dice"), **limit).donors["donor"].tolist() == left


def test_conjectures_faulty_files_and_the_game_itself_lend_nothing(lost, donor, rebuild, write):
    donor("sound")
    donor("guess", f"state reconstruction {FOUR}")
    write("kin/heir.tables", f'extends "../lost" {AGAIN}')
    write("kin/broken.tables", "topic dice {")
    result = rebuild(lost("dice"))
    assert result.donors["donor"].tolist() == ["sound"]
    assert "broken.tables:1" in result.warnings[0]


def test_without_place_or_date_the_scores_are_blank_and_the_user_is_told_what_to_add(lost, donor, rebuild):
    donor("a")
    result = rebuild(lost("dice", heading=""))
    assert [result.candidates[0].scores[name] for name in ("geographical", "temporal")] == [None, None]
    assert 'place "Novgorod" at' in result.warnings[0]
    assert "date c. 1500-1599" in result.warnings[1]
    with pytest.raises(TablesError, match=r"no place with coordinates\. Add a line"):
        rebuild(lost("dice", heading=""), within=100)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"donors": "tabal"}, "no donor can fill dice and landing: .* Allow more donors"),
        ({"donors": "tavlej-8"}, "itself a conjecture"),
        ({"donors": "tavli"}, "rotation"),
        ({"before": 100}, "none is known before 100. Widen"),
        ({"exclude": "narrd"}, "Did you mean 'nard'"),
        ({"pin": {"routes": "nard"}}, "no unknown topic 'routes'"),
        ({"pin": {"dice": "tabal"}}, "Pin another"),
        ({"pin": {"dice": "nard", "Dice": "fevga"}}, "pinned to two donors"),
        ({"pin": {"dice": "nard", "landing": "fevga"}, "max_donors": 1}, "Raise --max-donors"),
        ({"weights": {"temporl": 1}}, "Did you mean 'temporal'"),
        ({"weights": {"temporal": float("nan")}}, "must be a number"),
        (
            {"weights": dict.fromkeys(("geographical", "temporal", "support", "parsimony"), 0)},
            "weight above 0",
        ),
        ({"max_share": 60}, "above 0.5 and at most 1"),
        ({"budget": 0}, "the budget must be"),
        ({"turn_limit": 5}, r"(?s)no candidate is left .* never end .* raise --turn-limit"),
    ],
)
def test_a_dead_end_says_what_to_do(lost, options, message):
    with pytest.raises(TablesError, match=message):
        simulate.reconstruct(lost("dice", "landing"), **{"donors": "nard", **options})


def test_a_ruleset_with_no_hole_is_refused():
    with pytest.raises(TablesError, match=r"(?s)no unknown topic.*topic landing unknown"):
        simulate.reconstruct("backgammon")


def test_a_donor_saved_with_a_txt_ending_is_not_left_out_in_silence(lost, donor, rebuild):
    donor("sound")
    saved = donor("notepad")
    saved.rename(saved.with_name("notepad.tables.txt"))
    assert "save notepad as a .tables file" in " ".join(rebuild(lost("dice")).warnings)


def test_a_pinned_rule_is_told_in_its_own_donors_words(lost, donor, rebuild):
    donor("a", AGAIN)
    donor("b", 'replace topic dice { rule more "Once more.": after each throw { throw again when doublet } }')
    text = " ".join(str(rebuild(lost("dice"), pin={"dice": "b"})).split())
    assert "Once more. [b]" in text and "No rule" not in text


def test_donors_from_an_iterator_are_in_the_command_that_repeats_the_study(lost, rebuild):
    assert "--donors nard" in str(report_of(rebuild(lost("dice"), donors=iter(["nard"]))))


def test_pins_need_no_other_donor(lost, rebuild):
    (candidate,) = rebuild(lost("dice"), donors=[], pin={"dice": "nard"}).candidates
    assert (candidate.borrowed, candidate.chance) == ({"dice": "nard"}, 1)
