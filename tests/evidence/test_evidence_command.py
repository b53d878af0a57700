"""`tablesdsl evidence`, and the evidence in other commands."""

import json

import pytest

from simulate._cli.main import main
from tablesdsl import TablesError

LUDII = "emperador:entry=optional,doubling=anywhere,bear_off=any_time,prime=none,tie=neither_moves"


@pytest.fixture
def call(capsys):
    def run(*words, status=0):
        assert main([str(word) for word in words]) == status
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in words else " ".join((printed.out + printed.err).split())

    return run


def verdicts(document):
    return {claim["id"]: claim["verdict"] for claim in document["claims"]}


def test_ludiis_emperador_fails_the_prime_and_the_pairs(call):
    document = call("evidence", LUDII, "--games", 10, "--json")
    found = verdicts(document)
    assert [found[claim] for claim in ("E1", "E7", "E9", "E10", "E11")] == ["holds", *["fails"] * 4]
    pairs = next(test for test in document["claims"][-1]["tests"] if test["verdict"] == "fails")
    assert (pairs["position"]["white"]["6"], pairs["pending"]) == (1, [2])
    assert {"E11"} <= set(document["rulesets"][0]["uncited_claims"])


def test_the_default_passes_the_texts_claims_about_rules_and_positions(call):
    document = call("evidence", "emperador", "--without", "summary", "--games", 5, "--json")
    found = verdicts(document)
    del found["E7"]  # about play
    assert found == {f"E{number}": "holds" for number in (1, 2, 3, 4, 5, 6, 8, 9, 10, 11)}
    assert document["claims"][-1]["cited_by"] == ["singles_in"]
    assert "advance" in document["rulesets"][0]["rules_without_claims"]


def test_a_claim_stays_while_it_has_another_witness(call):
    found = verdicts(call("evidence", "emperador", "--without", "text,summary", "--json"))
    assert list(found) == ["E1", "E2"]
    assert "Did you mean 'summary'" in call("evidence", "emperador", "--without", "sumary", status=1)


def test_a_failure_is_shown_with_its_position(call):
    text = call("evidence", "tabula-zeno:bear_off_gate=no_gate", "--full")
    assert "claims of its dossier: F6." in text.partition("The verdicts on")[0]
    assert "F6 fails." in text
    assert "The position: white has 7 on 6, 1 on 9," in text


def test_a_fragment_is_judged_as_far_as_it_goes(call):
    assert verdicts(call("evidence", "tabal", "--json"))["F2"] == "holds"
    assert verdicts(call("evidence", "tavlej", "--all-readings", "--json"))["F2"] == "not testable"
    found = verdicts(call("evidence", "tabal", "--dossier", "alfonso-emperador", "--json"))
    assert (found["E1"], found["E7"], found["E8"]) == ("fails", "not testable", "not testable")


@pytest.mark.parametrize("command", ["evidence", "check"])
def test_citing_a_claim_that_does_not_exist_is_an_error_with_its_line(call, written, command):
    rules = "topic dice { reading r { option a\n option b use doubles_four_times attested A1, A2 } }"
    text = call(command, written('claim A1 text "x"', rules), status=1)
    assert "mine.tables:4:47: the dossier 'mine' has no claim A2." in text


def test_a_missing_dossier_says_what_to_do(call, tmp_path):
    path = tmp_path / "bare.tables"
    path.write_text("extends standard", encoding="utf-8")
    assert 'Add evidence "NAME"' in call("evidence", path, status=1)
    assert verdicts(call("evidence", path, "--dossier", "tabal", "--json"))["F2"] == "holds"
    path.write_text('extends standard\nevidence "tabl"', encoding="utf-8")
    assert "bare.tables:2:10: there is no file 'tabl.dossier'" in call("evidence", path, status=1)


def test_a_dossier_beside_the_ruleset_comes_before_the_librarys(call, written):
    path = written('claim Z1 text "x" { 3 dice }', name="irish")
    assert verdicts(call("evidence", path, "--json")) == {"Z1": "fails"}


def test_a_report_draws_the_failure_and_keeps_text_as_text(call, written, tmp_path):
    path = written('claim A1 text "<script>x</script>" quoting "<b>dos</b>" { use one_closes }')
    call("evidence", path, "--report", tmp_path / "page.html", "--export", tmp_path / "out")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "<svg" in page and "&lt;script&gt;x" in page and "<b>dos" not in page
    assert (tmp_path / "out" / "README.md").exists()


def test_compare_and_sweep_name_the_claims_that_a_variant_fails(call):
    text = call("compare", "irish", "irish:bear_off=any_time", "--games", 20, "--full")
    assert "irish:bear_off=any_time goes against some claim" in text
    assert "Claims about play were not tried" in text
    assert "irish none irish:bear_off=any_time F7" in text
    for ruleset, readings, who in (
        ("irish", "bear_off", "irish:bear_off=any_time goes"),
        ("emperador", "bear_off,entry,doubling", "Several variants go"),
    ):
        assert f"{who} against some claim" in call("sweep", ruleset, "--readings", readings, "--games", 20)
    assert "irish:bear_off=any_time F7" in call(
        "sweep", "irish", "--readings", "bear_off", "--games", 20, "--full"
    )


def test_compare_does_not_pass_claims_that_it_could_not_try(call, monkeypatch):
    def failed(dossier, game):
        if game.readings["bear_off"] == "any_time":
            raise TablesError("too many plays.")
        return []

    monkeypatch.setattr("simulate._reports.of_claims._failed", failed)
    text = call("compare", "irish", "irish:bear_off=any_time", "--games", 5, "--full")
    assert "could not be tried on irish:bear_off=any_time: too many plays. No other variant" in text
