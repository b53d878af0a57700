"""The library's own fragments, on small budgets, and the experiment that hides a known topic."""

import importlib.util
import itertools
import sys
from pathlib import Path

import pandas as pd
import pytest

import simulate
import tablesdsl
from simulate._board.api import open_mode
from simulate._board.session import BoardSession

pytestmark = pytest.mark.slow

FRAGMENTS = ["buffa-cortesa", "grand-trictrac", "shuanglu", "tabal", "tavla-ottoman"]


@pytest.fixture(scope="module")
def tavlej():
    return simulate.reconstruct("tavlej", budget=24, count=4, games=20)


def test_the_candidates_for_tavlej_are_distinct_and_finish(tavlej):
    games = [candidate.ruleset.game() for candidate in tavlej.candidates]
    assert len(set(games)) == 4
    for game in games:
        assert simulate.run(game, games=300, seed=7)["ending"].isin(game.endings).mean() >= 0.95
    assert not tavlej.donors["donor"].str.contains("tavlej|conjecture").any()


def test_the_funnel_adds_up_and_admits_how_little_it_saw(tavlej):
    left, reasons = tavlej.funnel["left"].tolist(), tavlej.funnel["reasons"].tolist()
    assert [a - b for a, b in itertools.pairwise(left)] == [sum(r.values()) for r in reasons[1:]]
    assert left[2] == 24
    assert tavlej.coverage == 24 / left[1] < 1e-6


def test_the_first_screen_gives_the_answer_and_its_worth(tavlej):
    text = " ".join(str(tavlej).split())
    assert text.index("give no rule of Tavlej") < text.index("the chance that all are is 1 in") < 400
    assert "would narrow the doubt most" in text
    assert len(str(tavlej).splitlines()) < 55


def test_the_likeliest_comes_first(tavlej):
    chances = tavlej.table["chance"].tolist()
    assert chances == sorted(chances, reverse=True)
    assert 0 < sum(chances) < 0.05


def test_the_doubts_are_readings_whose_defaults_make_the_first_candidate(tavlej):
    assert list(tavlej.doubts.readings) == list(tablesdsl.ruleset("tavlej").holes)
    assert tablesdsl.explain(tavlej.doubts).rules == tablesdsl.explain(tavlej.candidates[0].ruleset).rules


def test_the_file_of_doubts_serves_the_board_a_sweep_and_the_evidence(tmp_path):
    simulate.reconstruct("tavlej", budget=4, count=1, games=5, out=tmp_path)
    path = tmp_path / "doubts" / "tavlej-doubts.tables"
    for name, reading in tablesdsl.ruleset(path).readings.items():
        for value in reading.values[1:]:
            board = BoardSession(open_mode(path, "human", seed=1))
            board.act(f"reading {name}", value)
            assert f"{name}={value}" in board.view.title
            assert any(spot.light == "source" for spot in board.view.spots)
    assert len(simulate.sweep(path, sample=4, games=5).summaries) == 4
    assert set(simulate.evidence(path, games=5).claims["verdict"]) == {"holds", "not testable"}


def test_present_day_rules_do_not_pass_for_old_ones(tavlej):
    years = tavlej.donors.set_index("donor")["years"]
    assert years["backgammon"] > 350 > 100 > years["backgammon-1674"]


def test_the_published_ten_are_put_to_the_same_tests(tavlej):
    earlier = tavlej.earlier.set_index("ruleset")
    assert earlier["fault"].dropna().index.tolist() == [f"tavlej-{number}" for number in (2, 4, 5, 6, 7)]
    eighth = earlier.loc["tavlej-8"]
    assert (eighth["published.combined"], eighth["later_donors"]) == (0.912, "svensk-bradspel nard")
    assert 280 <= eighth["years"] <= 289


def test_a_limit_on_the_share_of_wins_binds_the_published_ten_too():
    result = simulate.reconstruct("tavlej", donors="irish", budget=1, games=1_000, max_share=0.55)
    shares = result.earlier.set_index("ruleset")[["white_share", "first_share"]]
    lopsided = (shares - 0.5).abs().max(axis=1) > 0.1
    assert result.earlier.set_index("ruleset")["fault"][lopsided].notna().all()
    assert result.earlier["fault"].str.contains("takes over 55% of the wins").any()


def test_the_same_seed_gives_the_same_result_on_any_number_of_threads():
    one, three = (
        simulate.reconstruct(
            "tabal", donors=["nard", "fevga", "kotra"], budget=8, count=2, games=10, jobs=jobs
        )
        for jobs in (1, 3)
    )
    assert one.to_dict() == three.to_dict()


def test_no_fragment_of_the_library_is_left_out_here():
    assert [name for name in tablesdsl.names() if tablesdsl.ruleset(name).holes] == [*FRAGMENTS, "tavlej"]


@pytest.mark.parametrize("name", FRAGMENTS)
def test_every_fragment_can_be_reconstructed_and_keeps_what_is_attested(name):
    def attested(ruleset):
        rules = tablesdsl.explain(ruleset).to_dict()["rules"]
        return {
            rule["name"]: rule["provenance"] for rule in rules if rule["provenance"]["standing"] == "attested"
        }

    (candidate,) = simulate.reconstruct(name, donors=["irish", "nard"], budget=2, count=1, games=5).candidates
    assert attested(candidate.ruleset) == attested(name) != {}
    assert "fails" not in candidate.claims.values()


def test_a_reading_that_is_chosen_for_the_fragment_is_the_candidates_default():
    result = simulate.reconstruct("grand-trictrac:hit_count=each_target", donors="nard", games=5)
    assert result.candidates[0].ruleset.game().readings["hit_count"] == "each_target"


@pytest.fixture(scope="module")
def recovery():
    spec = importlib.util.spec_from_file_location(
        "recovery", Path(__file__).parents[2] / "benchmarks/recovery.py"
    )
    module = sys.modules["recovery"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_a_recovery_is_counted_by_behaviour(recovery):
    def game(text):
        return tablesdsl.parse(f"extends standard  topic equipment {{ 5 pieces }}  {text}").game()

    truth = recovery.Truth(game(""), {})
    assert truth.is_matched_by(game("topic landing { use at_most(5) }"))
    assert not truth.is_matched_by(game("topic landing { use at_most(4) }"))
    assert not truth.is_matched_by(game("topic endings { use double_if_none_off }"))


def test_a_games_own_variants_are_barred_from_its_recovery(recovery):
    irish, heir, nard = map(recovery.Donor.of, ("irish", "backgammon-1674", "nard"))
    assert recovery.are_variants(irish, heir)
    assert recovery.are_variants(heir, irish)
    assert not recovery.are_variants(irish, nard)


def test_a_tie_is_broken_by_lot(recovery):
    answers = [
        {"donors": count, "hit": hit} for count, hit in ((5, False), (2, True), (2, False), (2, False))
    ]
    found = [recovery.found_within(answers, "donors", places) for places in (1, 2, 3, 4)]
    assert found == pytest.approx([0, 1 / 3, 2 / 3, 1])


def test_the_manual_gives_the_published_figures():
    root = Path(__file__).parents[2]
    manual = (root / "docs/reconstruction.md").read_text(encoding="utf-8")
    tested = pd.read_csv(root / "benchmarks/recovery/accuracy.csv").query("sources == 'all'")
    for row in (
        tested.set_index("known").loc[["all other topics", "two topics", "place and date"]].itertuples()
    ):
        assert (
            f"| {row.stated:.1%} | {row.model:.1%} | {row.commonest:.1%} | {100 * row.gain:+.1f} (" in manual
        )
