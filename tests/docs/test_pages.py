"""Every example in the manual runs. Each page starts in an empty folder."""

import io
import re
import shlex
from pathlib import Path

import pytest

from simulate._cli.main import COMMANDS, main

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)
FILE_NAME = re.compile(r"# ([\w-]+\.(?:tables|dossier))\n")


def command(words):
    try:
        return main(words)
    except SystemExit as exit:
        return exit.code


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    names = {}
    for language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        lines = []
        if language == "python":
            exec(compile(text, page.name, "exec"), names)
        elif language == "sh":
            lines = [line for line in text.replace("\\\n", " ").splitlines() if line.startswith("tablesdsl ")]
        elif language == "tables":
            named = FILE_NAME.match(text)
            path = tmp_path / (named[1] if named else "example.tables")
            path.write_text(text, encoding="utf-8")
            lines = [f"tablesdsl check {path.name}"] if path.suffix == ".tables" else []
        for line in lines:
            # A line says so where its command is meant to report a failure.
            wanted = 1 if "exit status 1" in line else 0
            assert command(shlex.split(line, comments=True)[1:]) == wanted, (
                f"{line}\n{capsys.readouterr().err}"
            )


@pytest.mark.parametrize(
    "page",
    [*PAGES, *sorted((ROOT / "reports").rglob("README.md"))],
    ids=lambda page: str(page.relative_to(ROOT)),
)
def test_links_lead_somewhere(page):
    text = BLOCK.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", text)
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_in_the_manual(name, capsys):
    assert command([name, "--help"]) == 0
    options = set(re.findall(r"--[a-z][a-z-]+", capsys.readouterr().out.partition("\n\n")[0]))
    manual = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    assert {option for option in options if option not in manual} == set()
