"""`simulate.predict`, its model, and the doubts as a ruleset."""

import numpy as np
import pytest
from scipy.optimize import check_grad

import simulate
import tablesdsl
from simulate._reconstruction.model import PRIOR, Vote
from tablesdsl import TablesError

FOUR = "replace topic dice { use doubles_four_times attested }"
AGAIN = "replace topic dice { use throw_again_if(doublet) attested }"
CROWDED = "topic landing { use at_most(5) attested }"
OPEN = "topic landing { keep all attested }"


@pytest.fixture
def kin(donor, tmp_path):
    """Two kinds of game, in each of which the dice go with the landing. The first is the commoner."""
    for name in "abcd":
        donor(name, f"{FOUR} {OPEN} topic equipment {{ 5 pieces }}")
    for name in "xyz":
        donor(name, f"{AGAIN} {CROWDED} topic equipment {{ 5 pieces }}")
    return tmp_path / "kin"


def first(table, topic="dice"):
    return "".join(sorted(table[table["topic"] == topic].iloc[0]["donors"]))


def test_the_chances_of_a_topic_add_up_with_a_rule_that_no_donor_has(lost, kin):
    table = simulate.predict(lost("dice", "landing"), kin)
    assert table.groupby("topic")["chance"].sum().tolist() == pytest.approx([1, 1])
    new = table[table["donors"].map(len) == 0]
    assert (new["topic"].tolist(), new["text"].tolist()) == (["dice", "landing"], ["", ""])
    assert (new["chance"] > 0).all()
    assert table["reasons"][0].startswith("Found in 4 games, from 4 of 7 sources.")


def test_the_text_of_an_answer_fills_the_topic(lost, kin, write):
    rival = simulate.predict(lost("dice"), kin).iloc[1]
    assert "throw_again_if" in tablesdsl.explain(write("filled.tables", f'extends "lost" {rival.text}')).rules


def test_a_known_rule_informs_an_unknown_one(lost, kin):
    assert first(simulate.predict(lost("dice", "landing"), kin)) == "abcd"
    table = simulate.predict(lost("dice", more=CROWDED), kin)
    assert first(table) == "xyz"
    assert "landing" in table["reasons"][0].partition("agrees in")[2]


def test_filled_topics_inform_each_other(lost, kin, rebuild):
    result = rebuild(lost("dice", "landing", more="topic equipment { 5 pieces }"))
    kinds = [{donor in "abcd" for donor in c.borrowed.values()} for c in result.candidates]
    assert kinds == [{True}, {False}, {True, False}, {True, False}]


def test_excluded_games_are_out_of_the_fit_too(lost, kin):
    fragment = lost("dice")
    fewer = simulate.predict(fragment, kin, exclude=["a", "x"])
    named = simulate.predict(fragment, [kin / f"{name}.tables" for name in "bcdyz"])
    assert fewer.equals(named)
    assert fewer.attrs["weights"] != simulate.predict(fragment, kin).attrs["weights"]


def test_a_claim_rules_an_answer_out_unless_it_is_left_unread(lost, donor, write, tmp_path):
    write("lost.dossier", 'dossier "Lost" work "W" claim F1 text "Three dice." { 3 dice }')
    donor("two")
    donor("three", "topic equipment { 3 dice }")
    fragment = lost("equipment", more='evidence "lost"')
    assert simulate.predict(fragment, tmp_path / "kin")["donors"].sum() == ["three"]
    assert len(simulate.predict(fragment, tmp_path / "kin", claims=False)["donors"].sum()) == 2


def test_a_fragment_of_which_nothing_is_known_is_told_what_that_is_worth(kin):
    table = simulate.predict(tablesdsl.parse("topic dice unknown"), kin)
    assert first(table) == "abcd"
    assert "would be the same for any lost game" in table["reasons"][0]
    assert "too few to calibrate" in table.attrs["warnings"][1]


def test_a_fragment_borrows_within_its_family_unless_another_is_named(lost, donor, write, kin):
    stranger = donor("stranger", "family race")
    table = simulate.predict(lost("dice"), kin)
    assert "stranger" not in table["donors"].sum()
    assert "not of the family tables: stranger" in table.attrs["warnings"][0]
    assert "stranger" in simulate.predict(lost("dice"), [kin, stranger])["donors"].sum()
    with pytest.raises(TablesError, match=r"(?s)no game of the family mancala.*race or tables"):
        simulate.predict(write("sown.tables", "family mancala  topic dice unknown"))


def test_where_a_family_has_only_proposals_they_lend_with_a_warning(write):
    table = simulate.predict(write("twenty.tables", 'extends "aseb"  replace topic dice unknown'))
    assert {tablesdsl.ruleset(name).family for name in table["donors"].sum()} == {"race"}
    assert "modern proposals" in table.attrs["warnings"][0]


def test_the_doubts_can_be_swept_and_are_kept_once_edited(lost, kin, rebuild, tmp_path):
    result = rebuild(lost("dice", "landing", more="topic equipment { 7 pieces }"), out=tmp_path / "out")
    path = tmp_path / "out" / "doubts" / "lost-doubts.tables"
    assert "as in x, y and z" in path.read_text(encoding="utf-8")
    assert len(simulate.sweep(path, games=5).summaries) == 4
    assert "throw_again_if" in tablesdsl.explain(path, {"dice": "as_x"}).rules
    path.write_text("# mine", encoding="utf-8")
    with pytest.raises(TablesError, match=r"lost-doubts\.tables has been edited"):
        result.write(tmp_path / "out")


def test_a_topic_on_which_the_donors_agree_is_the_least_worth_knowing(lost, kin, rebuild):
    assert list(rebuild(lost("equipment", "dice", "landing"), count=1).worth_knowing)[-1] == "equipment"


def test_the_gradient_is_that_of_the_loss():
    draw = np.random.default_rng(0)
    terms, answers = draw.normal(size=(4, 6, 7)), np.eye(3)[[0, 0, 1, 1, 2, 2]]
    vote = Vote(terms, np.ones((4, 6), bool), answers, draw.normal(size=(4, 3)), draw.normal(size=4))
    truth, weights = np.arange(4), np.array(list(PRIOR.values()))
    assert check_grad(lambda w: vote.loss(w, truth)[0], lambda w: vote.loss(w, truth)[1], weights) < 1e-5


def test_a_fragment_that_no_file_can_name_is_refused_and_not_given_a_certain_new_rule(lost, write):
    fragment = write("two  spaces/lost.tables", lost("dice").read_text(encoding="utf-8"))
    with pytest.raises(TablesError, match="double spaces"):
        simulate.predict(fragment, "nard")


@pytest.mark.parametrize("study", [simulate.predict, simulate.reconstruct])
def test_a_ruleset_whose_file_has_other_rules_is_refused(study, lost, donor):
    fragment, lender = tablesdsl.ruleset(lost("dice")), tablesdsl.ruleset(donor("a", FOUR))
    edited = lost("dice", more="topic equipment { 5 pieces }")
    donor("a", AGAIN)
    for name, ruleset, donors in (("lost", fragment, "nard"), ("a", edited, lender)):
        with pytest.raises(TablesError, match=f"other rules than the {name} that was given"):
            study(ruleset, donors=donors)
