"""Speaks the Language Server Protocol, on standard input and output."""

from __future__ import annotations

from lsprotocol import types
from pygls.lsp.server import LanguageServer

import tablesdsl
from tablesdsl._errors import TablesError
from tablesdsl._lsp.checker import Checker
from tablesdsl._lsp.completion import Kind, completions
from tablesdsl._lsp.documents import OpenDocument
from tablesdsl._lsp.hover import describe

_ICONS: dict[Kind, types.CompletionItemKind] = {
    "rule": types.CompletionItemKind.Function,
    "reading": types.CompletionItemKind.Enum,
    "value": types.CompletionItemKind.Value,
    "claim": types.CompletionItemKind.Reference,
    "definition": types.CompletionItemKind.Variable,
    "file": types.CompletionItemKind.File,
    "keyword": types.CompletionItemKind.Keyword,
}


def _plain(text: str) -> types.MarkupContent:
    """Never Markdown, in which a ruleset's words could fetch a picture from the network."""
    return types.MarkupContent(types.MarkupKind.PlainText, text)


def serve() -> None:
    """Runs until the editor says to stop, or goes away."""
    server = LanguageServer(
        "tablesdsl", tablesdsl.__version__, text_document_sync_kind=types.TextDocumentSyncKind.Full
    )
    checker = Checker(server)

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def did_change(params: types.DidOpenTextDocumentParams | types.DidChangeTextDocumentParams) -> None:
        checker.check([params.text_document.uri])

    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def did_save(params: types.DidSaveTextDocumentParams) -> None:
        checker.check(server.workspace.text_documents)  # the others may extend or cite this one

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def did_close(params: types.DidCloseTextDocumentParams) -> None:
        checker.close(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_COMPLETION)
    def complete(params: types.CompletionParams) -> list[types.CompletionItem]:
        document = OpenDocument(server, params.text_document.uri)
        draft, offset = document.locate(params.position)
        if draft is None:
            return []
        try:
            typed, found = completions(draft, offset)
        except TablesError:  # the text is over the limit of size, and is underlined for that
            return []
        return [
            types.CompletionItem(
                one.text,
                kind=_ICONS[one.kind],
                detail=one.kind,
                documentation=_plain(one.meaning) if one.meaning else None,
                sort_text=f"{place:04}",
                text_edit=types.TextEdit(document.range(draft, offset - typed, offset), one.text),
            )
            for place, one in enumerate(found)
        ]

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def hover(params: types.HoverParams) -> types.Hover | None:
        draft, offset = OpenDocument(server, params.text_document.uri).locate(params.position)
        try:
            meaning = describe(draft, offset) if draft else None
        except TablesError:
            return None
        return types.Hover(_plain(meaning)) if meaning else None

    server.start_io()
