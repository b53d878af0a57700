"""`check` warns of rules that are legal but surely not meant, and of nothing else."""

# ruff: noqa: E501 (one case a line)

import json

import pytest

import tablesdsl
from simulate._cli.main import main
from tablesdsl._checks.variants import check_ruleset

# ^ stands just before the place of the warning.
ODD = [
    ("topic routes { white travels 1..18 black travels 24..7 } topic setup { ^white has all on point 20 }", "route does not pass"),
    ("topic setup { white has all on step 2 ^black has all on step 24 attested }", "Black's step 1 is point 24"),
    ("topic setup { white has all on point 2 ^black has all on point 2 }", "both sides start with pieces on point 2"),
    ("replace topic ^movement { }", "no first move"),
    ("topic ^movement { rule wall: forbid move when target > 9 }", "past step 9"),
    ("replace topic ^endings { }", "no ending"),
    ("replace topic bearing_off { } topic ^endings { }", "no rule bears a piece off"),
    ("replace topic entry { } topic ^landing { }", "on the bar, but no rule"),
    ("topic setup { ^each player has 1 on step 1, the rest in hand }", "use enter_from_hand"),
    ("topic dice { reading ^idle { option a option b } }", "changes nothing"),
    ("reading ^loose { option a use pin option b }", "Put the reading inside a topic"),
    ("define ^spare = 1", "no rule uses it"),
    ("counter ^spare", "no rule uses it"),
    ("rule ^five: forbid landing when own pieces on target > 4", "not in force"),
    ("topic ^endings { reading r { option a option b drop borne_off } }", "if r is b, the game has no ending"),
    ("reading n { option 2 option 3 } topic movement { rule r: forbid move when die > ^n (die + 1) }", "write 'n * (...)'"),
    ("reading n { option a option b } topic landing { rule r: forbid move when ^n(1) is b and source = 3 }", "is left out"),
    *(
        (f"topic opening {{ ^higher throw begins playing that throw ranked by (highest die + {more}) }}", "worked out for White")
        for more in ("pips to go", "the rearmost own piece", "numbers left showing 6", "step at point 3 + step at point (lowest die)")
    ),
]  # fmt: skip
MEANT = [
    "region home = steps 13..24",
    'note "The sources differ over idle, which two players cannot notice." topic dice { reading idle { option a option b } }',
    "reading n { option 1 option 2 } topic dice { use added_number(n) }",
    "replace topic landing { use shared_points } topic setup { each player has all on point 2 }",
    "topic setup { white has all on step 3 }",
    "topic movement { rule ditch: forbid landing when target in steps 9..13 }",
]  # fmt: skip


def warnings_of(ruleset):
    report = check_ruleset(ruleset, {})
    assert [str(fault) for fault in report.faults] == []
    return report.warnings


@pytest.mark.parametrize(("text", "words"), ODD)
def test_a_warning_is_shown_in_its_place(text, words):
    (warning,) = warnings_of(tablesdsl.parse("extends standard\n" + text.replace("^", "")))
    assert words in warning.message
    assert (warning.line, warning.column) == (2, text.index("^") + 1)


@pytest.mark.parametrize("text", MEANT)
def test_what_may_be_meant_gets_no_warning(text):
    assert warnings_of(tablesdsl.parse(f"extends standard {text}")) == []


def test_a_warning_is_printed_and_fails_nothing(capsys):
    assert main(["check", "tavlej-2"]) == 0
    out, err = capsys.readouterr()
    assert out.endswith("with 1 warning.\n") and err.startswith("warning: ")
    assert main(["check", "tavlej-2", "--json"]) == 0
    (result,) = json.loads(capsys.readouterr().out)
    assert result["ok"] and "last step" in result["warnings"][0]["message"]
