import json
import re
from html.parser import HTMLParser

import pytest

import tablesdsl

LEAK = re.compile(r"\w_\w|[{}=<>]|\.\.|\bis None\b|\bown pieces on (the bar|step \()|\btarget\b|\b[A-Z]\w+\(")


def english(text, **options):
    return tablesdsl.explain(tablesdsl.parse(text), **options).rules


@pytest.mark.parametrize("name", tablesdsl.names())
def test_a_games_english_leaks_nothing_and_follows_its_readings(name):
    ruleset = tablesdsl.ruleset(name)
    default = tablesdsl.explain(ruleset)
    prose = [
        line for line in str(default).splitlines() if "|" not in line and set(line) not in ({"="}, {"."})
    ]
    assert [line for line in prose if LEAK.search(line)] == []
    assert not LEAK.search(" ".join(tablesdsl.explain(ruleset, literal=True).rules.values()))
    for reading in ruleset.readings.values():
        for value in reading.values[1:]:
            other = tablesdsl.explain(ruleset, {reading.name: value})
            assert not LEAK.search(" ".join(other.rules.values()))
            if other._known.rules.fingerprint != default._known.rules.fingerprint:
                assert list(other.rules.values()) != list(default.rules.values()), (reading.name, value)


def test_emperador_can_be_played_from_its_english():
    text = " ".join(str(tablesdsl.explain("emperador")).split())
    said = [
        "three dice, marked 1 to 6. [attested E1]",
        "Black's route is points 24 to 1.",
        "Black starts with 15 pieces on point 24 (step 1).",
        "two or more enemy pieces",
        "On steps 1 to 12, no piece may land where its own side already has a piece. [attested E11]",
        "steps 19 to 24",
        "bear off every piece",
        "wins by a prime",
        "neither could enter",
    ]
    assert sorted(said, key=text.index) == said


def test_a_redefined_region_shows_in_the_rules_that_rest_on_it():
    for wording in ("", '"the last six steps"'):
        rules = english(f"extends standard  region home {wording} = steps 13..24")
        assert "steps 13 to 24" in rules["all_home_first"]
        assert "19" not in rules["all_home_first"]


def test_a_redefined_condition_replaces_the_wording_that_rested_on_it():
    rules = english("extends backgammon  define doublet = highest die = 6")
    assert "if the highest die is 6" in rules["doubles_four_times"]
    assert "same number" not in rules["doubles_four_times"]
    rules = english('extends emperador  define wall "the player has a wall" = own pieces on step 13 >= 9')
    assert "nine or more pieces on step 13" in rules["prime"]
    assert "six steps in a row" not in " ".join(rules.values())


def test_a_users_wording_is_followed_by_what_the_rule_does():
    rules = english("""extends standard  topic landing {
        rule crowding "At most five pieces may share a point.":
          forbid landing when own pieces on target >= 3 }""")
    assert rules["crowding"] == (
        "At most five pieces may share a point. Exactly: No piece may land if the player has three or more "
        "pieces on the point of arrival."
    )


@pytest.mark.parametrize("wording", ["Points hold few pieces.", "At most {nothing} pieces."])
def test_a_wording_that_hides_a_parameter_is_set_aside(wording):
    rules = english(f"""extends standard  topic landing {{ use cap(4) }}
        rule cap(most) "{wording}": forbid landing when own pieces on target >= most""")
    assert rules["cap"] == "No piece may land if the player has four or more pieces on the point of arrival."


def test_a_statement_of_absence_yields_to_a_rule_that_is_added():
    assert english("extends standard")["plain_doubles"].startswith("Equal dice give nothing extra")
    rules = english("extends standard  topic dice { use doubles_four_times }")
    assert rules["plain_doubles"].startswith("Unless another rule says otherwise")


def test_a_counter_that_nothing_keeps_is_pointed_out():
    rules = english("extends emperador  topic endings { drop count_wall_hits }")
    assert "No rule ever changes that." in rules["prime"]


def test_conditions_are_seen_from_the_right_side():
    rules = english("""extends standard  define ahead = own pieces on steps 13..24 > 2
        topic endings {
          ending caught: opponent wins when not (the opponent's ahead or own pieces on the bar = 0) }""")
    assert rules["caught"] == (
        "Caught: the opponent wins if the opponent has at most two pieces on the opponent's steps 13 to 24 "
        "and the player has at least one piece on the bar."
    )


def test_a_fragment_says_what_is_known_and_invents_nothing():
    text = " ".join(str(tablesdsl.explain("tabal")).split())
    assert "Partly known: equipment. Unknown: routes, setting up" in text
    assert "24 points" in text and "two dice" in text and "Each player has" not in text
    assert tablesdsl.explain("tavlej").rules == {}
    rules = english("""topic equipment unknown  topic routes unknown
        topic setup { each player has 3 on step 2, the rest in hand }  topic landing { use closed_by_two }""")
    assert list(rules) == ["white_start", "black_start", "closed_by_two"]
    assert rules["black_start"] == "Black starts with 3 pieces on step 2 and the rest of the pieces in hand."


def test_a_fragment_can_start_with_pieces_on_their_second_pass():
    rules = english("topic routes unknown  topic setup { white has 2 on 3 again, 1 on point 3 }")
    assert rules["white_start"] == "White starts with 2 returning pieces on point 3 and 1 piece on point 3."


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.names.add(tag)

    def handle_data(self, data):
        self.text += data


def test_a_users_text_stays_text(command, tmp_path):
    words = "<script>alert(1)</script> *a* [b](c) $d$ & `e`"
    (tmp_path / "odd.tables").write_text(
        f"""game "{words}"  source "{words}"  note "# {words}"  extends standard
        topic landing {{ rule cap "{words}": forbid landing when own pieces on target > 4 }}""",
        encoding="utf-8",
    )
    for call in (["explain", "odd"], ["diff", "odd", "backgammon"], ["replay", "odd"]):
        assert command(*call, "--out", "page.html")[0] == 0
        html = (tmp_path / "page.html").read_text(encoding="utf-8")
        assert words in Tags(html).text
        assert "<script>alert" not in html
    markdown = command("explain", "odd", "--format", "markdown")[1]
    escaped = r"&lt;script&gt;alert(1)&lt;/script&gt; \*a\* \[b\](c) \$d\$ &amp; \`e\`"
    assert rf"\# {escaped}" in markdown and markdown.startswith(f"# {escaped}")


def test_the_command(command, tmp_path):
    document = json.loads(command("explain", "emperador:doubling=after_first_table", "--json")[1])
    rule = next(rule for rule in document["rules"] if rule["name"] == "singles_in")
    assert "steps 1 to 6" in rule["text"]
    assert (rule["provenance"]["claims"], rule["readings"]) == (["E8"], {"doubling": "after_first_table"})
    assert "(doubling=anywhere)" in command("explain", "emperador", "--names")[1]
    status, _, error = command("explain", "emperador", "--out", "emperador.tables")
    assert status == 1 and ".html" in error and not list(tmp_path.iterdir())


def test_games_and_rulesets_show_their_rules_in_a_notebook():
    assert "<svg" in tablesdsl.load("emperador")._repr_html_()
    assert "Unknown" in tablesdsl.ruleset("tavlej")._repr_html_()


@pytest.mark.parametrize("topic", ["equipment", "routes", "setup"])
def test_a_library_that_lacks_a_fact_is_explained_as_far_as_it_goes(topic):
    library = tablesdsl.parse(f'library "x" extends standard topic {topic} {{ drop all }}')
    assert "borne off" in " ".join(str(tablesdsl.explain(library)).split())


def test_a_rule_with_no_words_and_no_clauses_goes_by_its_name():
    assert english('extends standard topic dice { rule no_cheating "" }')["no_cheating"].endswith(
        "o cheating."
    )
