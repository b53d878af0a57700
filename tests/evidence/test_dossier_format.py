"""Each kind of test holds on one game and fails on another, and a faulty dossier is refused with its line."""

import re
import tracemalloc

import pytest

import simulate
import tablesdsl
from tablesdsl._dossier.reading import open_dossier
from tablesdsl._dossier.verdicts import judge
from tablesdsl._locations import shipped

PLAIN = "extends standard "
ODD = {
    "fixed": "topic dice { rule r: after each throw { play 3 } }",
    "optional": "topic dice { rule r: after each move { lose the remaining numbers } }",
    "free": "replace topic bearing_off { use bear_off_any }",
    "endless": "replace topic endings { ending e: draw when false }",
    "open": "replace topic landing { }",
}

STANDARD_TESTS = {
    "backgammon_array": ("irish", "nard:setup_direction=from_route_start"),
    "backgammon_array_either_way": ("nard:setup_direction=from_route_start", "plakoto"),
    "doubles_four_times": ("portes", "irish"),
    "plain_doubles": ("irish", "portes"),
    "pieces_travel": ("kotra", "paumecary"),
    "each_die_a_move": ("fevga", "optional"),
    "no_passing": ("irish", "optional"),
    "most_numbers": ("backgammon", "irish"),
    "higher_number": ("backgammon", "frangieh"),
    "pairs_close": ("irish", "open"),
    "one_closes": ("fevga", "irish"),
    "lone_piece_is_hit": ("irish", "plakoto"),
    "singles_in_first_table": ("ludus-lombardorum", "irish"),
    "singles_in_first_half": ("verquere", "emperador:doubling=after_first_table"),
    "hit_piece_starts_again": ("emperador:hit_piece=restarts", "tavlej-6"),
    "hit_piece_enters_by_die": ("irish", "emperador:hit_piece=restarts"),
    "hit_piece_enters_first": ("irish", "irish:entry=optional"),
    "exact_number_bears_off": ("irish", "sugoroku"),
    "all_home_first": ("irish", "free"),
    "larger_number_bears_off": ("free", "irish:bear_off=all_home_exact"),
    "larger_number_takes_rearmost": ("irish", "free"),
    "first_off_wins": ("irish", "endless"),
    "double_if_none_off": ("plakoto", "irish"),
}
OTHER_TESTS = {
    "24 points in rows of 12": ("irish", "xii-scripta"),
    "12 or 16 pieces": ("doblet", "irish"),
    "3 dice": ("emperador", "irish"),
    "dice of 1..3, 4, 5, 6": ("irish", "topic equipment { 2 dice of 1..4 }"),
    "the throw matters": ("sice-ace", "fixed"),
    "black travels 13..24, 1..12": ("fevga", "irish"),
    "each player has all in hand": ("acey-deucey", "irish"),
    "white has 2 on each of points 1..6": ("doblet", "dubblets"),
    "white begins": ("myles", "irish"),
    "higher throw begins playing both dice": ("backgammon", "portes"),
    "a throw of 2-1 gives 6, 2, 1": ("baralie", "emperador"),
    "match to 31 points": ("julbahar", "tavli"),
    "either { 3 dice } or { 16 points }": ("tsun-ki", "irish"),
    "either { with 3 dice { 24 points } } or { 16 points }": ("tsun-ki", "irish"),
    'example "x" { white has all on 30   white is to play 1   expect legal 30/31 }': ("xii-scripta", "irish"),
}


def judged(tmp_path, test, game):
    path = tmp_path / "one.dossier"
    path.write_text(f'claim A1 text "x" {{ {test} }}', encoding="utf-8")
    rules = ODD.get(game, game)
    loaded = tablesdsl.parse(PLAIN + rules).game() if "{" in rules else tablesdsl.load(game)
    return judge(open_dossier(path), loaded)[0]


def verdict_on(tmp_path, test, game):
    return judged(tmp_path, test, game).verdict


@pytest.mark.parametrize(
    ("test", "games"),
    [*((f"use {name}", games) for name, games in STANDARD_TESTS.items()), *OTHER_TESTS.items()],
)
def test_a_test_can_hold_and_can_fail(tmp_path, test, games):
    assert [verdict_on(tmp_path, test, game) for game in games] == ["holds", "fails"]


def test_no_standard_test_is_left_untried():
    text = (shipped("seeds") / "standard" / "tests.dossier").read_text(encoding="utf-8")
    assert set(re.findall(r"^test (\w+)", text, re.MULTILINE)) == set(STANDARD_TESTS)


def test_a_test_of_another_form_does_not_apply(tmp_path):
    test = "with 3 dice { 12 pieces }"
    verdicts = [verdict_on(tmp_path, test, game) for game in ("doblet", "emperador", "irish")]
    assert verdicts == ["holds", "fails", "not testable"]


def test_a_counter_that_the_ruleset_lacks_is_left_out(tmp_path):
    test = """example "x" {
        white has 2 on each of points 13..18, 1 on 3, 2 on 24   black has 1 on 5, 14 on 20
        white's wall_hits is 3   white is to play 2   white plays 3/5   expect %s }"""
    assert verdict_on(tmp_path, test % "white wins", "emperador") == "holds"
    assert verdict_on(tmp_path, test % "white wins", "irish") == "fails"
    assert verdict_on(tmp_path, test % "play goes on", "irish") == "holds"


def test_a_route_that_turns_back_is_reported_as_it_runs(tmp_path):
    routes = "white travels 1..12, 11..1"
    game = f"topic routes {{ {routes}   black travels 24..13, 14..24 }}"
    assert judged(tmp_path, "white travels 1..24", game).tests[0].detail == f"{routes}."


@pytest.mark.parametrize("fact", ["white travels", "dice of"])
def test_long_runs_of_numbers_are_not_written_out(tmp_path, fact):
    path = tmp_path / "long.dossier"
    path.write_text(f'claim A1 text "x" {{ {fact} {", ".join(["1..9999"] * 200)} }}', encoding="utf-8")
    dossier, game = open_dossier(path), tablesdsl.load("irish")
    tracemalloc.start()
    try:
        assert judge(dossier, game)[0].verdict == "fails"
        assert tracemalloc.get_traced_memory()[1] < 5_000_000  # two million numbers take 80 MB
    finally:
        tracemalloc.stop()


def test_a_claim_can_give_the_score_of_a_match(tmp_path):
    test = """example "x" {
        white has 1 on 24, 14 off   black has 15 on 3   white's score is %d
        white throws 2-1   expect white wins the match }"""
    game = "topic series { match to 11 points }"
    assert [verdict_on(tmp_path, test % score, game) for score in (10, 9)] == ["holds", "fails"]


def test_a_claim_keeps_its_witnesses_place_and_marks(written):
    path = written('claim a1 text, picture at "f. 3" second hand unchecked "Ours." quoting "Sus palabras"')
    (claim,) = simulate.evidence(path).to_dict()["claims"]
    wanted = {"id": "A1", "witnesses": ["text", "picture"], "location": "f. 3", "quotation": "Sus palabras"}
    assert (
        claim.items()
        >= (wanted | {"second_hand": True, "unchecked": True, "verdict": "not testable"}).items()
    )


def playing(words):
    return f'claim A1 text "x" {{ in play "y" {{ {words} }} }}'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('claim A1 text "x" claim a1 text "y"', "already a claim A1"),
        ('claim A1 txet "x"', "Did you mean 'text'"),
        ('claim A1 text "x" { use pairs_clos }', "Did you mean 'pairs_close'"),
        ("test a { use b } test b { use a }", "uses itself"),
        ("test a { 2 dice } test a { 3 dice }", "defined twice"),
        ("date 1 date 2", "given twice"),
        ('confidence 101 "x"', "from 0 to 100"),
        ('closeness "x" { 1.5 to nard }', "from 0 to 1"),
        ('closeness "x" { 1 to nard, nard }', "already has a figure"),
        ('claim A1 text "x" { dice }', "how many dice"),
        ('claim A1 text "x" { white travels 1..99999999999 }', "must be from"),
        ('claim A1 text "x" { either { } or { 2 dice } }', "no test between"),
        ('claim A1 text "x" { example "y" { expect draw } }', "a throw must come before"),
        ('claim A1 text "x" { example "y" { white throws 2-1 } }', "tests nothing"),
        (
            'claim A1 text "x" { example "y" { white throws 2-1 expect each player wins the match } }',
            "one player",
        ),
        ('claim A1 text "x" { example "y" { given a is b } }', "takes no 'given'"),
        (
            'claim A1 text "x" { example "y" { white throws 2-1 expect where wal } }',
            "'wal' has not been defined",
        ),
        (playing("share of draws with gredy is at least 1%"), "Did you mean 'greedy'"),
        (playing("share of draws with greedy is at least 0.1"), "as a percentage"),
        (playing("share of draws with greedy is at least 200%"), "from 0% to 100%"),
        (playing("mean number of turns with greedy is at least 5%"), "plain number"),
        (playing("share of draws with random seeking a draw is at least 1%"), "weighs nothing"),
        (playing("share of draws with greedy at zeal 3 is at least 1%"), "add 'seeking"),
    ],
)
def test_a_faulty_dossier_is_refused_with_its_line(written, text, message):
    with pytest.raises(tablesdsl.RulesetError, match=message) as raised:
        simulate.evidence(written(f"# a comment\n{text}"))
    assert raised.value.line == 2
    assert raised.value.path.endswith("mine.dossier")
