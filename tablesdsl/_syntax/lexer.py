"""Cuts text into words. The parser says what may come next, so no word is reserved everywhere."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping

from tablesdsl._errors import RulesetError, Source, Span
from tablesdsl._syntax.table import END
from tablesdsl._syntax.tree import Word

# Other forms of a keyword, so that rules can be grammatical.
FORMS = {
    "an": "a",
    "dice": "die",
    "have": "has",
    "is": "are",
    "man": "pieces",
    "men": "pieces",
    "moves": "move",
    "number": "numbers",
    "piece": "pieces",
    "player": "mover",
    "plays": "play",
    "point": "points",
    "results": "result",
    "steps": "step",
    "throws": "throw",
}

_SKIPPED = re.compile(r"(?:\s+|#[^\n]*|the(?![\w'-]))*", re.IGNORECASE)
_STRING = re.compile(r'"([^"]*)"')
_WORD = re.compile(r"[^\W\d]\w*(?:'s\b)?|\d+(?:\.\d+)?|\.\.|[<>!]=|\S")
_FILE = re.compile(r"\w[\w-]*")
_CLAIM = re.compile(r"[^\W\d_]+\d+\w*")
_DATE = re.compile(r"(?:c\.?\s*)?\d+(?:\s*(?:-|\.\.)\s*(?:\d+|present))?", re.IGNORECASE)


class Lexer:
    def __init__(self, source: Source, keywords: Mapping[str, str]) -> None:
        """`keywords` maps each fixed word or sign of the grammar to its terminal."""
        self._source = source
        self._keywords = keywords
        self._offset = 0

    def next(self, expected: Container[str]) -> tuple[str, Word]:
        """The next word with its terminal, which is one of those `expected` if it can be."""
        text = self._source.text
        skipped = _SKIPPED.match(text, self._offset)
        start = skipped.end() if skipped else self._offset
        if start == len(text):
            return END, Word("", Span(self._source, self._offset, self._offset))
        kind, value, self._offset = self._read(text, start, expected)
        return kind, Word(value, Span(self._source, start, self._offset))

    def _read(self, text: str, start: int, expected: Container[str]) -> tuple[str, str, int]:
        if text[start] == '"':
            quoted = _STRING.match(text, start)
            if not quoted:
                raise RulesetError(
                    "this quotation mark is never closed.", Span(self._source, start, start + 1)
                )
            return "FILE" if "FILE" in expected else "STRING", " ".join(quoted[1].split()), quoted.end()
        for kind, pattern in (("FILE", _FILE), ("CLAIM", _CLAIM), ("DATE", _DATE)):
            if kind in expected and (found := pattern.match(text, start)):
                return kind, found[0], found.end()
        found = _WORD.match(text, start)
        assert found
        word = found[0].casefold()
        for form in (word, FORMS.get(word, word)):
            if form in self._keywords and self._keywords[form] in expected:
                return self._keywords[form], form, found.end()
        if word[0].isdecimal():
            return "DECIMAL" if "." in word else "NUMBER", word, found.end()
        return "NAME" if word.isidentifier() else "UNKNOWN", word, found.end()
