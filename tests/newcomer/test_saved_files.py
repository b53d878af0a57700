"""Files and names as people save and type them give the same result as clean ones."""

import codecs
import re
import unicodedata

import pytest

import tablesdsl
from simulate._cli.main import main
from tablesdsl._dossier.reading import open_dossier

RULESET = """game "Brädspel, après Müller"   date c. 1250-1300   # a remark
extends standard   evidence "alfonso-emperador"
topic routes { black travels 13..24, 1..12   attested E5s }
topic landing {
  reading größe { option é use singles_in(steps 1..6)   option b }
  rule far: forbid landing when target = the opponent's step 1 and die - 1 >= 4
}
"""
DOSSIER = """dossier "Brädspel, après Müller"   date c. 1250-1300
claim F1a text "Two dice." { 2 dice of 1..6   black travels 13..24, 1..12 }
"""


def quoted(opening, closing):
    return lambda text: re.sub('"(.*?)"', rf"{opening}\1{closing}", text).encode()


def shouted(text):
    return re.sub(r'(".*?")|[^"]+', lambda found: found[1] or found[0].upper(), text).encode()


SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "two BOMs": lambda text: codecs.BOM_UTF8 + text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 BE": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 unmarked": lambda text: text.encode("utf-16-le"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "Windows-1252": lambda text: quoted("“", "”")(text).decode().encode("cp1252"),
    "two encodings": lambda text: text.encode() + "# Añadido\n".encode("cp1252"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode() + b"\x1a",
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "line separators": lambda text: text.replace("\n", "\u2028").encode(),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "no-break spaces": lambda text: text.replace(" ", "\xa0").encode(),
    "invisible signs": lambda text: text.replace("travels", "tra\xadvels\u200b").encode(),
    "curly": quoted("“", "”"),
    "German": quoted("„", "“"),
    "Swedish": quoted("”", "”"),
    "French": quoted("«\xa0", "\xa0»"),
    "closing mark retyped": quoted('"', "”"),
    "opening mark retyped": quoted("“", '"'),
    "apostrophe": lambda text: text.replace("'", "’").encode(),
    "en dash": lambda text: text.replace("..", "–").replace("0-1", "0–1").replace(" - ", " – ").encode(),
    "hyphen": lambda text: text.replace("..", "-").encode(),
    "ellipsis": lambda text: text.replace("..", "…").encode(),
    "printed signs": lambda text: text.replace(">=", "≥").replace(" - ", " − ").encode(),
    "capitals": shouted,
    "decomposed": lambda text: unicodedata.normalize("NFD", text).encode(),
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path


def meaning(ruleset):
    rules = ruleset.game()._rules
    marks = [str(rule.provenance) for rule in rules.rules]
    return ruleset.title, ruleset.date, ruleset.game().readings, rules.fingerprint, marks


@pytest.mark.parametrize("way", SAVED)
def test_a_ruleset_means_the_same_however_it_is_saved(folder, way):
    (folder / "a.tables").write_bytes(SAVED[way](RULESET))
    assert meaning(tablesdsl.ruleset("a.tables")) == meaning(tablesdsl.parse(RULESET))


@pytest.mark.parametrize("way", SAVED)
def test_so_does_a_dossier(folder, way):
    (folder / "a.dossier").write_bytes(SAVED[way](DOSSIER))
    dossier = open_dossier("a.dossier")
    assert (dossier.title, str(dossier.date)) == ("Brädspel, après Müller", "c. 1250-1300")
    assert {name: len(claim.tests) for name, claim in dossier.claims.items()} == {"F1a": 2}


@pytest.mark.parametrize(
    ("typed", "date"),
    [
        ("1283", "1283"), ("c.1283", "c. 1283"), ("ca. 1283", "c. 1283"), ("Circa 1283", "c. 1283"),
        ('"c. 1283"', "c. 1283"), ("1250 – 1300", "1250-1300"), ("1250 to 1300", "1250-1300"),
        ("AD 480", "480"), ("480 CE", "480"), ("1900 to the Present", "1900-present"),
    ],
)  # fmt: skip
def test_dates(typed, date):
    assert str(tablesdsl.parse(f"date {typed}\ncounter a").date) == date


@pytest.mark.parametrize("text", ["He says “twice” here.", "A 5” board.", "It is «le jan», or ”Jan”."])
def test_other_marks_inside_quoted_text_are_text(text):
    assert tablesdsl.parse(f'note "{text}" note "x"').notes == (text, "x")


def test_curly_marks_can_nest():
    assert tablesdsl.parse("note “He says “twice” here.” note “x”").notes == ("He says “twice” here.", "x")


@pytest.mark.parametrize("name", ["тавлеи", "雙六", "पासा", "نَرد", "تخته\u200cنرد", "ΤΆΒΛΙΣ", "สกา", "año"])
def test_names_in_any_script(folder, name):
    text = f"extends standard topic dice {{ reading {name} {{ option a option {name} use pin }} }}"
    (folder / f"{name}.tables").write_text(text, encoding="utf-8")
    typed = unicodedata.normalize("NFD", name.upper())
    assert "pin" in tablesdsl.load(f"{typed}:{typed}={typed}")._rules.names


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        ("Svensk Brädspel", "svensk-bradspel"),
        ("Tavlej-8", "tavlej-8"),
        ("tavlej_8", "tavlej-8"),
        ("Tavlej, reconstruction 8", "tavlej-8"),
        ("Kız Tavlası", "kiz-tavlasi"),
        ("“Emperador”", "emperador"),
        ("EMPERADOR: Bear-off = Any Time, ", "emperador:bear_off=any_time"),
    ],
)
def test_shipped_games_by_the_names_that_people_type(typed, label):
    assert tablesdsl.load(typed).label == label


@pytest.mark.parametrize("saved", ["My Game.tables", "My Game.tables.txt", "My Game.TABLES", "My Game.txt"])
@pytest.mark.parametrize("typed", ["My Game", "My Game.tables"])
def test_a_file_under_the_name_that_an_editor_gave_it(folder, saved, typed):
    (folder / "My Documents").mkdir()
    (folder / "My Documents" / saved).write_text("extends standard", encoding="utf-8")
    assert tablesdsl.load(f"My Documents/{typed}").name == "My Game"


def test_files_that_a_ruleset_names_are_found_likewise(folder, capsys):
    (folder / "Old Game.tables.txt").write_text('extends "Svensk Brädspel"', encoding="utf-8")
    (folder / "My Source.dossier.txt").write_text(DOSSIER, encoding="utf-8")
    text = 'extends "old-game" evidence "my source" topic equipment { 2 dice attested f1A }'
    (folder / "a.tables").write_text(text, encoding="utf-8")
    assert main(["check", "a", "My Source.dossier.txt"]) == 0, capsys.readouterr().err


def test_notes_about_a_shipped_game_are_not_taken_for_it(folder):
    (folder / "nard.txt").write_text("My notes", encoding="utf-8")
    assert tablesdsl.load("nard").name == "nard"


def test_a_name_that_fits_two_files_is_refused(folder):
    for name in ("my game", "my_game"):
        (folder / f"{name}.tables").write_text("extends standard", encoding="utf-8")
    assert tablesdsl.load("my_game").name == "my_game"
    with pytest.raises(tablesdsl.RulesetError, match=r"'my game\.tables' or 'my_game\.tables'"):
        tablesdsl.load("My-Game")


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.tables", b"PK\x03\x04\x14\x00", "word processor's document"),
        ("a.tables.docx", b"PK\x03\x04\x14\x00", "word processor's document"),
        ("a.tables.rtf", rb"{\rtf1\ansi game}", "rich text"),
        ("a.tables", b"\xd0\xcf\x11\xe0\xa1", "Word document"),
        ("a.tables", codecs.BOM_UTF8 + b"\r\n", "is empty"),
        ("a.tables", b"%PDF-1.7", "a PDF"),
        ("a.tables", b"\n<!DOCTYPE html>", "a web page"),
        ("a.tables", bytes(range(256)), "not text"),
        ("a.tables", "game".encode("utf-16")[:-1], "damaged"),
        ("a.tables", '\ngame "Тавлеи"'.encode("cp1251"), r"a\.tables:2:7: .* old encoding"),
        ("a.tables", 'game "Brädspel"'.encode("mac_roman"), "old encoding"),
    ],
)
def test_what_is_not_plain_text_is_named(folder, name, data, cause):
    (folder / name).write_bytes(data)
    with pytest.raises(tablesdsl.RulesetError, match=cause):
        tablesdsl.load("a")


def test_a_folder_is_named_as_one(folder):
    with pytest.raises(tablesdsl.RulesetError, match="is a folder"):
        tablesdsl.load(folder)
