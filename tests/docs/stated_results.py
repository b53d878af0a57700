"""What the prose of each page says that its examples give."""

import json
import re
from pathlib import Path

import pytest
from manual import command, shows

import simulate
import tablesdsl


def readme(reader):
    reader.states("which readings change the game, and how much")
    compared = reader.output("compare emperor.tables")
    assert "doubling=anywhere" in compared and re.search(r"from [\d.]+%? to [\d.]+%?", compared)
    reader.states("the rules that differ, and a position that shows it")
    assert reader.json("diff emperor.tables")["test_position"]


def tutorial(reader):
    assert "carters.tables" in reader.output("new carters")
    assert reader.output("check carters").strip() == reader.states(r"The first answers `(.*?)`")

    reader.states("Two readings with two options each make four")
    assert tablesdsl.ruleset("carters.tables").variants == 4
    reader.states("`check` tries three of them")
    assert "3 variants" in command("tablesdsl check carters")

    differences = reader.json("compare carters")["differences"]
    again, at_will = (
        {row["metric"]: row for row in differences if f"carters:{choice}" in row.values()}
        for choice in ("doubles=again", "entry=at_will")
    )
    reader.states("a game takes about a fifth more turns, and more men are struck")
    turns = reader.json("run carters")["metrics"]["turns"]["value"]
    assert again["turns"]["difference"] / turns == pytest.approx(1 / 5, abs=0.04)
    assert again["hits"]["difference"] > 0
    assert again["turns"]["conclusion"] == again["hits"]["conclusion"] == "differs"
    reader.states("more men are struck too, but the game is about as long")
    assert at_will["hits"]["difference"] > 0 and at_will["hits"]["matters"]
    assert abs(at_will["turns"]["difference"]) < 0.05 * turns
    reader.states(r"The first mover's share of the wins is \*undecided\*")
    for shares in (again["first_share"], at_will["first_share"]):
        assert shares["conclusion"] == "undecided" and shares["games_needed"]
    assert shows(reader.block("Variant "), reader.output("compare carters"))

    reader.states("It has the answer, tables and plots, the method, and the text of your rules")
    report = Path("carters.html").read_text(encoding="utf-8")
    assert "Games to settle it" in report
    assert [part for part in ("<table", "<figure", "Method", "closed_by_two") if part not in report] == []

    reader.states("To see a position in which two readings part ways")
    assert reader.json("diff carters")["test_position"]

    right, wrong = reader.states(r"Change `(\w+` to `\w+)`").split("` to `")
    Path("carters.tables").write_text(
        reader.block("# carters.tables").replace(right, wrong), encoding="utf-8"
    )
    *fault, count = reader.block("error:").splitlines(keepends=True)
    printed = command("tablesdsl check carters", status=1)
    assert shows("".join(fault), printed) and shows(count, printed), printed
    assert f".tables:{reader.states(r'The fault is in line ([0-9]+)')}:" in printed


def python(reader):
    games, longest = reader.names["games"], reader.names["longest"]
    assert len(longest.turns) == games["turns"].max()
    reader.states("its row does not depend on threads, chunks or workers")
    few = simulate.run("emperador", games=20, agents=("random", "greedy"), seed=1, metrics="lead", jobs=1)
    assert few.equals(games[:20])


def agents(reader):
    written = reader.states(r"In Python the last line is also `(.*?)`")
    last = re.findall(r"^\| `(greedy\+.*?)`", reader.text, re.MULTILINE)[-1]
    by_class, by_name = (
        simulate.run("emperador", games=5, agents=agent) for agent in (eval(written, reader.names), last)
    )
    assert by_class.equals(by_name)


def explaining(reader):
    reader.states("Of a fragment it says which topics are known, partly known and unknown")
    assert "unknown" in reader.output("explain tabal").casefold()
    reader.states("the `home` above appears as steps 13 to 24")
    assert "steps 13 to 24" in " ".join(reader.output("explain crowded.tables").split())


def games(reader):
    keys = re.findall(r"`(\w+)`", reader.states(r"prints an array of objects with (.*?), which gives"))
    listed = json.loads(reader.output("list --after"))
    assert listed and all(set(keys) <= set(entry) for entry in listed)


def long_studies(reader):
    reader.states("More games extend those that are there, as above")
    assert set(reader.names["games"].groupby("run", observed=True).size()) == {400}


def reconstruction(reader):
    reader.states("Each file extends the fragment, so it keeps its place, date")
    fragment = tablesdsl.ruleset("harbour.tables")
    candidates = [tablesdsl.ruleset(path) for path in Path("candidates").glob("harbour-candidate-*.tables")]
    assert len(candidates) == int(re.search(r"--count (\d+)", reader.line("reconstruct harbour"))[1])
    for candidate in candidates:
        assert (candidate.place, candidate.date) == (fragment.place, fragment.date)
        assert re.search(r'topic dice +borrowed from "', candidate.text)


STATED = {
    "README.md": readme,
    "agents.md": agents,
    "explaining.md": explaining,
    "games.md": games,
    "long-studies.md": long_studies,
    "python.md": python,
    "reconstruction.md": reconstruction,
    "tutorial.md": tutorial,
}
