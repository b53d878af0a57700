"""`tablesdsl lsp`, spoken to as an editor speaks to it."""

import asyncio
import sys

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient

import tablesdsl
from tablesdsl._lsp.checker import underlines
from tablesdsl._lsp.documents import drafts_of

NOTEBOOK = "work.ipynb.python-tables.tables"
DOSSIER = 'claim M1 text at "f. 3" "Each side has three men." { 3 pieces }'


class Editor:
    def __init__(self, folder):
        self.folder, self.wait = folder, asyncio.Runner()
        self.client, self.published = LanguageClient("editor", "1"), asyncio.Queue()
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self.published.put_nowait(params)
        )
        self.wait.run(self.client.start_io(sys.executable, "-m", "tablesdsl", "lsp"))
        self.ask("initialize", types.InitializeParams(types.ClientCapabilities()))
        self.versions = {}

    def ask(self, method, params):
        async def answer():
            return await asyncio.wait_for(self.client.protocol.send_request_async(method, params), 60)

        return self.wait.run(answer())

    def type(self, text, name):
        uri = (self.folder / name).as_uri()
        version = self.versions[uri] = self.versions.get(uri, 0) + 1
        if version == 1:
            document = types.TextDocumentItem(uri, "tables", version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(document))
        else:
            change = types.TextDocumentContentChangeWholeDocument(text)
            document = types.VersionedTextDocumentIdentifier(version=version, uri=uri)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        return uri

    def underlined(self, text, name="mine.tables"):
        """Each underlined piece of text, with its message."""
        uri = self.type(text, name)
        while True:
            params = self.wait.run(asyncio.wait_for(self.published.get(), 60))
            if (params.uri, params.version) == (uri, self.versions[uri]):
                break
        lines = [line.encode("utf-16-le") for line in text.split("\n")]
        ranges = ((found.range.start, found.range.end, found.message) for found in params.diagnostics)
        return {lines[a.line][2 * a.character : 2 * b.character].decode("utf-16-le"): m for a, b, m in ranges}

    def at_bar(self, text, name):
        before = text[: text.index("|")].split("\n")
        document = types.TextDocumentIdentifier(self.type(text.replace("|", ""), name))
        return document, types.Position(len(before) - 1, len(before[-1].encode("utf-16-le")) // 2)

    def offered(self, text, name="mine.tables"):
        items = self.ask("textDocument/completion", types.CompletionParams(*self.at_bar(text, name)))
        return {item.label: item for item in items}

    def hover(self, text, name="mine.tables"):
        found = self.ask("textDocument/hover", types.HoverParams(*self.at_bar(text, name)))
        assert found is None or found.contents.kind == types.MarkupKind.PlainText
        return found and " ".join(found.contents.value.split())


@pytest.fixture(scope="module")
def editor(tmp_path_factory):
    editor = Editor(tmp_path_factory.mktemp("Tablas de Alfonso é"))
    yield editor
    editor.ask("shutdown", None)
    editor.client.exit(None)
    editor.wait.run(asyncio.wait_for(editor.client.stop(), 60))
    editor.wait.close()


def notebook(*cells):
    return "\n\n".join(f"{cell}\n" for cell in cells)


@pytest.mark.parametrize("before", ["", "\r\n", 'note "🎲 e\u0301 soft\u00adhyphen \x0c" '])
def test_a_fault_is_underlined_in_its_place_and_cleared(editor, before):
    text = f"extends standard {before}replace topic landing {{ use closed_by_too }}"
    assert "closed_by_two" in editor.underlined(text)["closed_by_too"]
    assert editor.underlined(text.replace("too", "two")) == {}


def test_an_unfinished_file_has_an_underline_that_can_be_seen(editor):
    assert list(editor.underlined("extends standard\nsettle\n\n")) == ["settle"]
    assert editor.underlined("") == {}


def test_a_fault_in_another_file_is_shown_here_with_its_place(editor):
    (editor.folder / "broken.tables").write_text("extends standard\ntopic {", encoding="utf-8")
    assert editor.underlined("extends broken")["broken"].startswith("broken.tables, line 2: ")


def test_a_dossier_is_checked(editor):
    assert editor.underlined(DOSSIER, "mine.dossier") == {}
    assert list(editor.underlined(DOSSIER.replace("3 pieces", "use nonesuch"), "mine.dossier")) == [
        "nonesuch"
    ]


def test_cells_extend_and_cite_those_above_them(editor):
    cells = [
        f"%%dossier folio\n{DOSSIER}",
        "%%tables base\nextends standard evidence folio\ntopic equipment { 3 pieces attested M1 }",
        "%%tables heir --save\nextends base\ntopic dice { keep all interpreted M1 }",
    ]

    def messages(*cells):
        drafts = drafts_of(editor.folder / NOTEBOOK, notebook(*cells))
        return [" ".join(line.message for line in underlines(draft)) for draft in drafts]

    assert messages(*cells) == ["", "", ""]
    assert "in a cell above" in messages(cells[0], cells[2], cells[1])[1]
    assert "has no claim M1" in messages(cells[0].replace("M1", "M2"), *cells[1:])[2]
    assert "%%tables NAME" in editor.underlined(notebook("%%tables\nextends standard"), NOTEBOOK)["%%tables"]
    assert "M1" in editor.offered(notebook(*cells[:2], "%%tables b\nextends base\nattested |"), NOTEBOOK)
    assert editor.offered(notebook(*cells[:2], "%%tables b|\nextends base"), NOTEBOOK) == {}


@pytest.mark.parametrize(
    ("text", "wanted", "unwanted"),
    [
        ("topic landing { use closed_by_t| }", "closed_by_two", "closed_by_one"),
        ("topic landing { use singles_in(steps 1..6), hit_to_bar,\n |", "closed_by_two", "topic"),
        ('rule own_rule "Mine."\ntopic dice { nonsense 3 }\ntopic landing { use |', "own_rule", "topic"),
        ("extends emperador attested e|", "E5s", "entry"),
        ("topic |", "bearing_off", "closed_by_two"),
        ("extends emperador\nsettle |", "doubling", "wall"),
        ("extends emperador\nsettle entry as |", "optional", "anywhere"),
        ("extends emperador\ntopic dice { if entry is not |", "optional", "anywhere"),
        ("extends emperador\ntopic landing { drop |", "closed_by_two", "advance"),
        ("extends emperador\ntopic dice { use plain_doubles attested E1, e|", "E10", "entry"),
        ("extends emperador\nrule r: forbid move when w|", "wall", "doubling"),
        (
            "extends standard topic dice {\n reading pace { option slow option fast }\n if pace is |\n}",
            "fast",
            "pace",
        ),
        ('extends "tavlej-|"', "tavlej-8", "emperador"),
        ("evidence alf|", "alfonso-emperador", "emperador"),
        ("topic landing { rule r: forbid |", "landing", "topic"),
        ("ext|", "extends", "evidence"),
    ],
)
def test_completion_offers_what_can_stand_there(editor, text, wanted, unwanted):
    offered = editor.offered(text)
    assert wanted in offered and unwanted not in offered


def test_a_completion_replaces_what_was_typed_and_says_what_it_means(editor):
    item = editor.offered("topic landing { use Closed_by_t| }")["closed_by_two"]
    assert (item.text_edit.range.start.character, item.text_edit.range.end.character) == (20, 31)
    assert item.documentation.value.startswith("No piece may land")
    assert next(iter(editor.offered("topic bearing off { use |"))).startswith("all_home")
    assert "backgammon_array" in editor.offered('claim A1 text "So." { use b|', "mine.dossier")


@pytest.mark.parametrize("text", ["# ext|", "topic landing { use # |", 'note "ext|', 'note "a top|"'])
def test_nothing_is_offered_in_comments_or_quotations(editor, text):
    assert editor.offered(text) == {}


@pytest.mark.parametrize(
    ("place", "readings", "rule"),
    [
        ("use singles_in(steps 1..6", {"doubling": "after_first_table"}, "singles_in"),
        ("use all_home_first, bear_off_ex", {}, "bear_off_exact"),
        ("draw when neither player can move and", {"tie": "full_quadrants"}, "tie"),
        ("black trav", {}, "black_route"),
    ],
)
def test_hover_gives_the_english_of_explain(editor, place, readings, rule):
    text = tablesdsl.ruleset("emperador").text
    english = tablesdsl.explain(tablesdsl.parse(text), readings).rules[rule]
    assert editor.hover(text.replace(place, f"{place[:-1]}|{place[-1]}", 1)) == english


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("extends emperador\ntopic dice { keep all attested E|4 }", "whoever wins the 'battle'. (ff. 75-76)"),
        ("extends emperador\nsettle en|try as first", "optional: No: any piece may move."),
        ("extends emperador\nrule r: forbid move when wa|ll", "wall: the player has a wall"),
        ("extends emperador\ntopic landing { drop closed_b|y_two }", "No piece may land"),
        ("topic landing { use closed_b|y_two }\ntopic dice { use", "No piece may land"),
    ],
)
def test_hover_explains_names(editor, text, words):
    assert words in editor.hover(text)
