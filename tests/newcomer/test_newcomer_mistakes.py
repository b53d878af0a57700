"""What `check` says of the mistakes in mistakes.txt, word for word."""

import json
import pickle
import re
from pathlib import Path

import pytest

import tablesdsl
from simulate._cli.main import main
from tablesdsl._locations import shipped

CASES = re.findall(
    r"^==== (.*?)\n(.*?)^----\n(.*?)(?=\n====|\Z)",
    Path(__file__).with_name("mistakes.txt").read_text(encoding="utf-8"),
    re.DOTALL | re.MULTILINE,
)
# A place in the library is kept as the file's name alone, so that the library can be edited.
IN_LIBRARY = re.compile(re.escape(str(shipped("rulesets"))) + r"\S*[/\\]([\w-]+\.tables):\d+:\d+")


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(text, name="mine.tables"):
    Path(name).write_text(text, encoding="utf-8")


def test_there_are_forty_mistakes_or_more():
    assert len({title for title, _, _ in CASES}) >= 40


@pytest.mark.parametrize(("text", "said"), [case[1:] for case in CASES], ids=[case[0] for case in CASES])
def test_the_message_for_a_mistake(text, said, capsys):
    save(text)
    assert main(["check", "mine.tables"]) == 1
    assert IN_LIBRARY.sub(r"\1", capsys.readouterr().err) == said
    assert not re.search(r"\b(NAME|NUMBER|STRING|LBRACE|RBRACE)\b(?![.\"' ])|\$END|__", said)


@pytest.mark.parametrize("sign", ",.;?!•@[")
def test_a_stray_sign_is_not_taken_for_the_keyword_unknown(sign):
    with pytest.raises(tablesdsl.RulesetError, match="cannot stand here"):
        tablesdsl.parse(f"extends standard topic equipment {{ 3 dice {sign} }}")


def test_loading_tells_of_all_the_faults_and_stands_at_the_first():
    with pytest.raises(tablesdsl.RulesetError) as raised:
        tablesdsl.parse("extends standard\ntopic dice { use one }\ntopic landing { use other }").game()
    for fault in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert (fault.line, fault.column) == (2, 18)
        assert re.findall(r"no rule '(\w+)'", str(fault)) == ["one", "other"]


@pytest.mark.parametrize(
    ("theirs", "words"),
    [
        ("topic landing { rule r: forbid move when nothing }", "'nothing' has not been defined"),
        ("topic landing { use nothing }", "no rule 'nothing'"),
        ("topic landing { use }", "cannot stand here"),
    ],
)
@pytest.mark.parametrize("taking", ['extends "theirs"', 'extends standard topic landing from "theirs"'])
def test_a_fault_in_another_file_shows_both_places(theirs, words, taking, capsys):
    save(f"extends standard\n\n{theirs}", "theirs.tables")
    save(f"# Mine\n{taking}")
    assert main(["check", "mine.tables", "--json"]) == 1
    (fault,) = json.loads(capsys.readouterr().out)[0]["faults"]
    assert words in fault["message"]
    assert (Path(fault["path"]).name, fault["line"]) == ("theirs.tables", 3)
    assert [(note["path"], note["line"]) for note in fault["notes"]] == [("mine.tables", 2)]


def test_the_caret_stands_under_the_fault_after_wide_letters():
    with pytest.raises(tablesdsl.RulesetError) as raised:
        tablesdsl.parse('game "雙六"\ttopik')
    assert str(raised.value).splitlines()[1:] == ['    game "雙六" topik', " " * 16 + "^^^^^"]


def test_only_part_of_a_very_long_line_is_shown():
    with pytest.raises(tablesdsl.RulesetError) as raised:
        tablesdsl.parse('note "x" ' * 5000 + "topik" + ' note "x"' * 5000)
    _, line, carets = str(raised.value).splitlines()
    assert len(line) < 400 and line[carets.index("^") :].startswith("topik")
