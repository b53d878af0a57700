"""Every fault has its path, line and column. In these texts, ^ stands just before the fault."""

import pytest

import tablesdsl
from tablesdsl._checks.variants import check_ruleset


def rule(clauses):
    return f"topic movement {{ rule r: {clauses} }}"


def example(steps):
    return f'example "x" {{ {steps} }}'


FAULTS = [
    ("^topik landing { }", "Did you mean 'topic'"),
    ("topic ^landings { }", "Did you mean 'landing'"),
    ("topic landing { use pin^", "the file ends too soon"),
    ('note ^"never closed', "never closed"),
    ("topic equipment { 24 ^} ", "'pieces'"),
    ("topic equipment { ^61 points }", "from 1 to 60"),
    ("topic equipment { ^0 dice }", "from 1 to 6"),
    ("topic equipment { ^2 dice of 0 }", "above 0"),
    ("topic equipment { 2 dice ^3 dice }", "already given"),
    ("topic routes { white travels 1..^25 }", "from 1 to 24"),
    ("topic routes { ^white travels 1..21, 1, 2, 1 }", "point 1 is on this route 3 times"),
    ("topic routes { ^white travels 1..12, 12..23 }", "twice in a row"),
    ("topic routes { white travels 1..23, 1   ^black travels 24..1 }", "equally many points twice"),
    ("topic equipment { 24 points in ^a grid { row 1..12   row 13..23 } }", "point 24 is nowhere"),
    ("topic equipment { 24 points in ^a grid { row 1..13   row 13..24 } }", "point 13 is more than once"),
    ("topic equipment { reading n { option 7   option few }   ^n pieces }", "not every value"),
    ("topic equipment { ^several pieces }", "neither a number nor a reading"),
    ("topic landing { use ^singles_in(steps 1, 3) }", "inside brackets of its own"),
    ("topic landing { rule r: forbid landing when target in steps ^die, 3 }", "a fixed number"),
    ("topic movement { rule r: move from any step ^out of the game }", "no move ends out of the game"),
    (
        "topic dice { use lower_die_first   ^rule r: save the numbers and throw again when doublet }",
        "plain numbers",
    ),
    ("^date 2400-2600 BC", "2600-2400 BC"),
    ("topic routes { ^black travels 1..12 }", "equally long"),
    ("topic setup { white has ^14 on step 1 }", "sets out 14 pieces"),
    ("topic setup { white has ^16 on step 1 }", "sets out 16 pieces"),
    ("topic setup { white has all on ^3 }", "'step 3'"),
    ("topic setup { white has all on ^steps 1..2 }", "on each of"),
    ("topic setup { white has all ^tired on step 1 }", "pieces may be tired"),
    ("topic landing { use ^closed_by_too }", "Did you mean 'closed_by_two'"),
    ("topic landing { drop ^closed_by_too }", "Did you mean 'closed_by_two'"),
    ("topic landing { use ^singles_in }", "singles_in(stretch)"),
    ("topic landing { use ^singles_in(3) }", "'singles_in' does not work here"),
    ("topic dice { use ^closed_by_two }", "already given"),
    ("topic dice { ^rule empty }", "says nothing"),
    ('topic dice from ^"nardd"', "Did you mean 'nard'"),
    ("topic dice { reading a { option x option ^x } }", "twice"),
    ("topic dice { reading a { option x option y } if a is ^z: use pin }", "no value 'z'"),
    ("topic dice { if ^a is z: use pin }", "no reading 'a'"),
    ("leave open ^doubles", "no reading 'doubles'"),
    ('stalls if ^a is b "Why."', "no reading 'a'"),
    ("state ^done", "playable"),
    ("^date 1300-1250", "earlier first"),
    ('^place "X" at 100, 0', "latitude"),
    ("define a = 1 define ^a = 2", "defined twice"),
    ("define unused = ^hom", "Did you mean 'home'"),
    ("define a = ^a + 1 " + rule("forbid move when a > 1"), "in terms of itself"),
    (rule("forbid move when ^own pieces on target"), "a condition is needed"),
    (rule("forbid move when ^doublet + 1 > 2"), "a number is needed"),
    (rule("forbid move when ^holds(3, 2)"), "'holds' does not work here"),
    (rule("forbid move when ^6 / die > 1"), "divide by zero"),
    (rule("forbid move when own pieces on step 3 ^+ 1 > 0"), "not clear"),
    (rule("forbid move when target in steps ^6..1"), "smaller number first"),
    (rule("forbid move when target = step ^25"), "from 1 to 24"),
    (rule("forbid move when move is ^advanse"), "Did you mean 'advance'"),
    (rule("^forbid move when hit"), "not known at this moment"),
    (rule("^forbid move when opponent can move"), "cannot ask"),
    (rule("^after each throw { throw again when source = 1 }"), "not known at this moment"),
    (rule("after each move { ^play 6 }"), "after each throw"),
    (rule("after each move { add 1 to ^tally }"), "counter tally"),
    (rule("^forbid move when any a in 1..999: any b in 1..999: a = b"), "shorter ranges"),
    ("topic endings { ^ending deadlock: draw }", "choose another name"),
    ("topic endings { ending e: draw scoring ^2 }", "only a win"),
    # Faults that only some readings bring out
    ("topic dice { reading a { option x option y use ^nothing } }", "if a is y, "),
    ("topic dice { reading n { option 1 option 0 } rule r: score ^6 / n }", "if n is 0, "),
    (
        "topic dice { reading a { option x option y } "
        "reading b { option p option q if a is y: use ^nothing } }",
        "if a is y and b is q, ",
    ),
    # Examples that the rules do not bear out
    (example("^expect no move"), "a throw must come before"),
    (example("^white throws 7-1"), "not 7"),
    (example("white has 14 on 1 ^white throws 6-1"), "must have 15"),
    (example("given ^a is b"), "no reading 'a'"),
    (example("white throws 6-1 ^expect 3 results"), "the rules give 2"),
    (example("white throws 6-1 ^expect no move"), "allow 1/7 and 1/2"),
    (example("white throws 6-1 ^expect moves 1/7"), "also allow 1/2"),
    (example("white throws 6-1 expect moves 1/7 1/2 ^1/3"), "do not allow"),
    (example("white throws 6-1 expect legal 1/7 ^1/7"), "do not allow"),
    (example("white throws 6-1 expect legal ^1/7*"), "do not allow"),
    (example("white throws 6-1 expect legal ^1/7 with 1"), "do not allow"),
    (example("white throws 6-1 ^expect illegal 1/7 7/8"), "the rules allow this"),
    (example("white throws 6-1 ^expect only 1/7 7/8"), "another result: white has 13 on 1, 1 on 2, 1 on 7"),
    (example("white throws 6-1 expect only ^1/7"), "not complete"),
    (example("white throws 6-1 ^expect white wins"), "black throws next"),
    (example("white throws 6-1 ^expect white throws next"), "black throws next"),
    (example("white throws 6-1 ^expect draw"), "this result"),
    (example("white throws 6-1 ^expect where own pieces on step 8 = 1"), "1 on 7"),
    (example("white throws 6-1 ^expect some result { white has 15 on 1 }"), "no result is like this"),
    (example("white throws 6-1 ^expect no result { white has 14 on 1, 1 on 8 }"), "1 on 8"),
    (example("white has 1 on 24, 14 off black has 15 on 1 white throws 6-1 ^expect white wins 2"), "wins 1"),
    (example("white throws 6-1 ^black plays 24/18"), "white who is to play"),
    (example("white throws 6-1 ^then black throws 2-1"), "several ways"),
    (example("white throws 6-1 white plays 1/7 7/8 ^then white throws 2-1"), "not white's turn"),
]


def first_fault(path):
    try:
        return check_ruleset(tablesdsl.ruleset(path), {}).faults[0]
    except tablesdsl.RulesetError as fault:
        return fault


@pytest.mark.parametrize(("text", "words"), FAULTS)
def test_a_fault_is_shown_in_its_place(tmp_path, text, words):
    path, line = tmp_path / "mine.tables", text.replace("^", "")
    path.write_text(f"# A remark\nextends standard\n{line}\n", encoding="utf-8")
    fault = first_fault(path)
    assert words in fault.message
    assert (fault.path, fault.line, fault.column) == (str(path), 3, text.index("^") + 1)
    assert line in str(fault)


def test_a_syntax_error_offers_words_and_not_the_parsers_names():
    with pytest.raises(tablesdsl.RulesetError) as raised:
        tablesdsl.parse("topic routes { white travels ; }")
    assert raised.value.message.startswith("';' cannot stand here. What could come next: a whole number.")


def test_a_missing_fact_is_named_with_an_example():
    with pytest.raises(tablesdsl.RulesetError, match=r"never says White's route.*white travels"):
        tablesdsl.parse("topic equipment { 24 points 15 pieces 2 dice }").game()


@pytest.mark.parametrize("statement", ['extends "{}"', 'topic dice from "{}"'])
def test_files_cannot_build_on_each_other_in_a_circle(tmp_path, statement):
    for name, other in ("ab", "ba"):
        (tmp_path / f"{name}.tables").write_text(statement.format(other), encoding="utf-8")
    assert "itself" in first_fault(tmp_path / "a.tables").message


@pytest.mark.parametrize(
    "condition", ["(" * 5000 + "true" + ")" * 5000, " and ".join(["die > 1"] * 5000)], ids=len
)
def test_deep_nesting_is_refused(condition):
    with pytest.raises(tablesdsl.RulesetError, match="nested more than"):
        tablesdsl.parse(rule(f"forbid move when {condition}"))


def test_definitions_that_double_at_each_step_are_refused():
    doubling = " ".join(f"define d{n + 1} = d{n} + d{n}" for n in range(30))
    with pytest.raises(tablesdsl.RulesetError, match="limit"):
        tablesdsl.parse(
            f"extends standard define d0 = die {doubling} {rule('forbid move when d30 > 1')}"
        ).game()


def test_a_file_that_is_not_text_is_refused(tmp_path):
    (tmp_path / "a.tables").write_bytes(b"\x80\x81\xff\x00")
    assert first_fault(tmp_path / "a.tables").path == str(tmp_path / "a.tables")
