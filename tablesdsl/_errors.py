"""The faults that a user can cause, and how they are put into words."""

from __future__ import annotations

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Source:
    """The text of one file, and the path by which messages call it."""

    path: str
    text: str = field(repr=False)


@dataclass(frozen=True, slots=True)
class Span:
    """A stretch of a source, as offsets into its text."""

    source: Source
    start: int
    end: int

    @property
    def line(self) -> int:
        return self.source.text.count("\n", 0, self.start) + 1

    @property
    def column(self) -> int:
        return self.start - self.source.text.rfind("\n", 0, self.start)

    @property
    def text(self) -> str:
        return self.source.text[self.start : self.end]

    def describe(self, message: str) -> str:
        """The message under its place, then the line itself with carets."""
        first = self.start - self.column + 1
        line = self.source.text[first:].partition("\n")[0].replace("\t", " ")
        width = max(1, min(self.end - self.start, len(line) - self.column + 1))
        carets = " " * (self.column - 1) + "^" * width
        return f"{self.source.path}:{self.line}:{self.column}: {message}\n    {line}\n    {carets}"


class TablesError(ValueError):
    """Base of every error that tablesdsl raises for bad input."""

    def _render_traceback_(self) -> list[str]:
        """A notebook shows this in place of a traceback."""
        return [f"error: {self}"]


class RulesetError(TablesError):
    """A fault in a ruleset. `line` and `column` count from 1, and are None where no line is at fault."""

    def __init__(self, message: str, span: Span | None = None, path: str | None = None) -> None:
        super().__init__(message, span, path)
        self.message = message
        self.span = span
        self.path = span.source.path if span else path
        self.line = span.line if span else None
        self.column = span.column if span else None

    def __str__(self) -> str:
        if self.span:
            return self.span.describe(self.message)
        return f"{self.path}: {self.message}" if self.path else self.message


class PositionError(TablesError):
    """A position or a throw that cannot occur in the game."""


class IllegalMoveError(TablesError):
    """A move that the rules forbid. `rule` names the rule responsible, where there is one."""

    def __init__(self, message: str, rule: str | None = None) -> None:
        super().__init__(message)
        self.rule = rule


class LimitError(TablesError):
    """Play went past one of the engines' stated limits. Nothing is ever cut short in silence."""


def listing(words: Iterable[object], joint: str = "and") -> str:
    """'a, b and c'."""
    *rest, last = [str(word) for word in words] or ["nothing"]
    return f"{', '.join(rest)} {joint} {last}" if rest else last


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence that offers the near matches of `word`, or else the choices if they are few."""
    choices = list(known)
    near = difflib.get_close_matches(word, choices, n=3, cutoff=0.6)
    if near:
        return f" Did you mean {listing((repr(match) for match in near), 'or')}?"
    if 0 < len(choices) <= 14:
        return f" The choices are {listing(choices)}."
    return ""
