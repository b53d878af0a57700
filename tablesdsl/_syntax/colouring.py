"""Pygments lexers for rulesets and dossiers, whose keywords are those of the grammars."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from pygments import highlight
from pygments.formatters.html import HtmlFormatter
from pygments.lexer import Lexer
from pygments.style import Style
from pygments.token import Comment, Keyword, Name, Number, Operator, String, Text

from tablesdsl._syntax.lalr import load_table
from tablesdsl._syntax.lexer import CLOSING_MARKS, FORMS, OPENING_MARKS, closing_mark, folded

_PIECE = re.compile(r"\s+|#[^\n]*|\d+(?:\.\d+)?|\w+(?:['’][sS]\b)?|.")
_MARKS = ("attested", "interpreted", "borrowed", "assumed", "unchecked")


@cache
def _keywords(grammar: str, start: str) -> frozenset[str]:
    words = " ".join(load_table(grammar, start).keywords).split()
    return frozenset({*words, *FORMS, "the"})


class TablesLexer(Lexer):
    """A Pygments lexer for rulesets."""

    name = "Tables ruleset"
    aliases = ("tables",)
    filenames = ("*.tables",)
    grammar = ("tables", "ruleset")

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, Any, str]]:
        start = 0
        while found := _PIECE.match(text, start):
            if found[0] in OPENING_MARKS:
                kind, end = String, (closing_mark(text, start) or len(text) - 1) + 1
            else:
                kind, end = self._kind(folded(found[0].replace("’", "'"))), found.end()
            yield start, kind, text[start:end]
            start = end

    def _kind(self, word: str) -> Any:
        if word.isspace():
            return Text.Whitespace
        if word[0] == "#":
            return Comment.Single
        if word[0].isdecimal():
            return Number
        if word in _MARKS:
            return Name.Decorator
        if not word[0].isidentifier():
            return Operator
        return Keyword if word in _keywords(*self.grammar) else Name


class DossierLexer(TablesLexer):
    """A Pygments lexer for dossiers."""

    name = "Tables dossier"
    aliases = ("dossier",)
    filenames = ("*.dossier",)
    grammar = ("dossier", "dossier")


class _Colours(Style):
    """The Pygments style of listings in reports."""

    styles = {Keyword: "#1f4e9c", String: "#20662b", Comment: "#666666", Name.Decorator: "#9c3d00"}  # noqa: RUF012


LEXERS = {"tables": TablesLexer, "dossier": DossierLexer}


def vocabulary() -> dict[str, object]:
    """What the JupyterLab extension needs, to colour text as these lexers do."""
    keywords = {language: sorted(_keywords(*lexer.grammar)) for language, lexer in LEXERS.items()}
    return {"keywords": keywords, "marks": _MARKS, "quotes": CLOSING_MARKS}


def coloured_html(text: str, language: str) -> str:
    """What goes inside a <pre>. It carries its own colours, so that it also shows in a notebook."""
    formatter = HtmlFormatter(nowrap=True, noclasses=True, style=_Colours)
    return str(highlight(text, LEXERS[language](stripnl=False), formatter)).removesuffix("\n")
