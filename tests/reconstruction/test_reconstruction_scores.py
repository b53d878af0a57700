"""The scores, on donors whose places and dates give figures that can be worked out by hand."""

import itertools
import math

import pytest

from simulate._reconstruction.problem import Limits, prepare
from simulate._reconstruction.scores import Loan
from simulate._reconstruction.search import CombinationSearch
from tablesdsl import TablesError

DEGREE = 6371 * math.pi / 180
FOUR = "replace topic dice { use doubles_four_times attested }"
BLOCK = "replace topic landing { use closed_by_one attested }"
AGAIN = "replace topic dice { use throw_again_if(doublet) attested }"


def test_each_score_follows_its_formula(lost, donor, rebuild):
    fragment = lost("dice", "landing", more="topic equipment { 15 pieces  2 dice attested }")
    donor("north", FOUR + " topic equipment { 15 pieces  3 dice attested }", "58.86, 2.35", "1750-1800")
    donor("south", BLOCK + " topic equipment { 15 pieces  2 dice attested }", "28.86, 2.35", "1300-1400")
    options = {"pin": {"dice": "north", "landing": "south"}, "weights": {"temporal": 3}}
    (candidate,) = rebuild(fragment, cultural={"north": 0.8, "south": 0.4}, **options).candidates
    expected = {
        "geographical": 1 - 15 * DEGREE / 20_000,
        "temporal": 1 - (200 + 100) / 2 / 2_000,
        "conceptual": (1 / 2 + 2 / 2) / 2,
        "cultural": 0.6,
        "support": 1,
        "parsimony": 0.5,
    }
    combined = (sum(expected.values()) + 2 * expected["temporal"]) / 8
    assert candidate.scores == pytest.approx({**expected, "combined": combined})
    assert candidate.later_donors == ("north",)


def test_a_missing_figure_is_blank_and_neither_earns_nor_costs(lost, donor, rebuild):
    for name, rules in (("high", FOUR), ("low", AGAIN), ("none", "topic dice { keep all attested }")):
        donor(name, rules)
    result = rebuild(lost("dice"), cultural={"high": 0.9, "low": 0.1}, weights={})
    found = [(candidate.donors, candidate.scores["cultural"]) for candidate in result.candidates]
    assert found == [(("high",), 0.9), (("none",), None), (("low",), 0.1)]
    assert result.table["conceptual"].isna().all()


def test_one_source_is_one_voice_and_an_assumption_is_none(lost, donor, rebuild):
    for name in "abc":
        donor(name, FOUR, source="One book")
    donor("d", AGAIN)
    donor(
        "e",
        'replace topic dice { rule more "More.": after each throw { throw again when doublet } attested }',
    )
    donor("f", AGAIN.replace("attested", "assumed"))
    answers = rebuild(lost("dice")).answers
    assert answers[["donors", "works"]].to_numpy().tolist() == [
        [["d", "e", "f"], ["d", "e"]],
        [["a", "b", "c"], ["One book"]],
    ]
    assert answers["support"].tolist() == pytest.approx([2 / 3, 1 / 3])


def test_the_last_step_is_not_merged_with_step_24(lost, donor, rebuild):
    donor("last", "topic landing { use at_most_in(5, home) }")
    donor("numbered", "topic landing { use at_most_in(5, steps 19..24) }")
    funnel = rebuild(lost("landing")).funnel.set_index("stage")["left"]
    assert (funnel["merged"], funnel["distinct"]) == (2, 1)


def test_a_beaten_candidate_is_not_marked_and_the_order_moves_with_the_weights(lost, donor, rebuild):
    donor("near", FOUR, date="1900")
    donor("timely", AGAIN, "38.86, 2.35")
    donor("neither", "topic dice { keep all attested }", "18.86, 2.35", "1950")
    table = rebuild(lost("dice")).table
    assert table["donors"].tolist() == ["timely", "near", "neither"]
    assert table["unbeaten"].tolist() == [True, True, False]
    assert (table["best_place"].tolist(), table["worst_place"].tolist()) == ([1, 1, 3], [2, 2, 3])
    assert rebuild(lost("dice"), weights={"temporal": 0}).candidates[0].donors == ("near",)


@pytest.mark.parametrize("most_donors", [None, 2])
def test_the_search_reaches_every_combination_and_credits_the_best_donors(lost, most_donors):
    donors = ["nard", "irish", "fevga", "kotra", "emperador", "schuster"]
    problem = prepare(lost("setup", "dice", "landing", "obligation"), donors, Limits(), None, None, None)
    lendings = ([Loan(a, donor) for a in hole.choices for donor in a.donors] for hole in problem.holes)
    best = {}
    for loans in itertools.product(*lendings):
        if len({loan.donor for loan in loans}) <= (most_donors or 4):
            answers = tuple(loan.answer for loan in loans)
            best[answers] = max(best.get(answers, 0), problem.scorer.combined(loans))
    search, found = CombinationSearch(problem.holes, problem.scorer, most_donors), []
    while batch := search.take(7):
        found += [(tuple(loan.answer for loan in one.loans), one.combined) for one in batch]
    assert len(found) == len(best)
    assert dict(found) == pytest.approx(best)
    assert found[0][1] == pytest.approx(max(best.values()))


def test_cultural_figures_are_read_from_a_file(lost, donor, rebuild, write):
    donor("a", FOUR)
    result = rebuild(lost("dice"), cultural=write("ties.csv", "\ufeffgame,figure\na, 0.25\n\nzz,1\n"))
    assert result.candidates[0].scores["cultural"] == 0.25
    assert any("not known here: zz" in warning for warning in result.warnings)
    for text, message in (("a,0.5\nb,85", "line 2 of .* from 0 to 1"), ("a;0,5;x,1", "a name, a comma")):
        with pytest.raises(TablesError, match=message):
            rebuild(lost("dice"), cultural=write("ties.csv", text))
