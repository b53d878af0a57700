"""A ruleset from a stranger reads nothing but rulesets and dossiers, and cannot steer a terminal."""

import os

import pytest

import tablesdsl
from simulate._cli.main import main

SECRET = "swordfish"
NAMINGS = [
    'extends "{}"',
    'extends standard topic dice from "{}"',
    'extends standard topic dice {{ use x from "{}" }}',
    'topic series {{ rotate "{}" match to 3 points }}',
    'extends standard evidence "{}"',
]
on_posix = pytest.mark.skipif(os.name != "posix", reason="needs links and pipes")


@pytest.fixture
def inbox(tmp_path, monkeypatch):
    for name in ("private", "private.txt"):
        (tmp_path / name).write_text(SECRET, encoding="utf-8")
    (tmp_path / "inbox").mkdir()
    monkeypatch.chdir(tmp_path / "inbox")
    return tmp_path / "inbox"


def refusal(inbox, text, capsys):
    (inbox / "gift.tables").write_text(text, encoding="utf-8")
    assert main(["check", "gift.tables"]) == 1
    said = "".join(capsys.readouterr())
    assert SECRET not in said
    return said


@pytest.mark.parametrize("naming", NAMINGS)
@pytest.mark.parametrize(
    "name", ["../private", "../private.txt", "..\\private", "{}/private", "../private\x01", ".."]
)
def test_a_path_reaches_no_other_kind_of_file(inbox, naming, name, capsys):
    assert "there is no" in refusal(inbox, naming.format(name.format(inbox.parent)), capsys)


@on_posix
@pytest.mark.parametrize("naming", NAMINGS)
def test_nor_does_a_link(inbox, naming, capsys):
    for ending in ("tables", "dossier"):
        (inbox / f"other.{ending}").symlink_to("../private.txt")
    assert "is a link" in refusal(inbox, naming.format("other"), capsys)


@on_posix
def test_the_file_itself_may_be_a_link_only_to_a_ruleset(inbox):
    (inbox.parent / "real.tables").write_text("extends standard", encoding="utf-8")
    (inbox / "good.tables").symlink_to("../real.tables")
    (inbox / "bad.tables").symlink_to("../private")
    assert tablesdsl.load("good").name == "good"
    with pytest.raises(tablesdsl.RulesetError, match="is a link"):
        tablesdsl.load("bad.tables")


@on_posix
@pytest.mark.parametrize("naming", NAMINGS)
@pytest.mark.parametrize(
    "make", [os.mkdir, getattr(os, "mkfifo", None), lambda path: path.symlink_to(path.name)]
)
def test_a_folder_a_pipe_and_a_circular_link_are_not_opened(inbox, naming, make, capsys):
    for ending in ("tables", "dossier"):
        make(inbox / f"other.{ending}")
    assert "there is no" in refusal(inbox, naming.format("other"), capsys)


def test_a_network_path_is_refused_by_its_form(inbox, capsys):
    # It leads only into the test's own folder, should the refusal ever be lost.
    name = "//" + (inbox / "other").as_posix().lstrip("/")
    assert "another computer" in refusal(inbox, f'extends "{name}"', capsys)


def test_a_ruleset_in_another_folder_can_be_named(inbox):
    (inbox.parent / "real.tables").write_text("extends standard topic equipment { 3 dice }", encoding="utf-8")
    for name in ("../real", "..\\real.tables"):
        assert tablesdsl.parse(f'extends "{name}"', folder=inbox).game()._rules.dice.count == 3


@pytest.mark.parametrize("command", ["check", "explain"])
@pytest.mark.parametrize(
    "text", ['game "{}" extends standard define a = 1', 'note "{}" topik', "{}", 'extends "{}"']
)
def test_no_control_character_reaches_the_terminal(inbox, command, text, capsys):
    (inbox / "gift.tables").write_text(text.format("a\x1b[2J\x07\x9b\x08\u202eb"), encoding="utf-8")
    main([command, "gift.tables"])
    said = "".join(capsys.readouterr())
    assert "[2J" in said and not set(said) & set("\x1b\x07\x9b\x08\u202e")
