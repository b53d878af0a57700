"""The faults that a user can cause, and how they are put into words."""

from __future__ import annotations

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from tablesdsl import _limits
from tablesdsl._text import printable

_SHOWN = 120  # characters of a long line, on each side of a fault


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
        column = self.column
        before = self.source.text[self.start - min(column - 1, _SHOWN + 1) : self.start].replace("\t", " ")
        rest = self.source.text[self.start : self.start + 2 * _SHOWN].partition("\n")[0].replace("\t", " ")
        before = f"...{before[4:]}" if len(before) > _SHOWN else before
        carets = " " * _width(before) + "^" * max(1, _width(rest[: self.end - self.start]))
        rest = f"{rest}..." if len(rest) == 2 * _SHOWN else rest
        return f"{self.source.path}:{self.line}:{column}: {message}\n    {before}{rest}\n    {carets}"

    def contains(self, other: Span) -> bool:
        return self.source == other.source and self.start <= other.start and other.end <= self.end


def _width(text: str) -> int:
    """The columns that a terminal gives to the text."""
    spacing = (sign for sign in text if unicodedata.category(sign) not in ("Mn", "Me", "Cf"))
    return sum(2 if unicodedata.east_asian_width(sign) in "WF" else 1 for sign in spacing)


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
        self._notes: tuple[tuple[str, Span], ...] = ()  # other places that bear on the fault
        self._others: tuple[RulesetError, ...] = ()  # further faults that the same pass found

    def __str__(self) -> str:
        return "\n".join(fault._describe() for fault in separately(self))

    def _describe(self) -> str:
        placed = f"{self.path}: {self.message}" if self.path else self.message
        parts = [self.span.describe(self.message) if self.span else placed]
        parts += (f"note: {span.describe(note)}" for note, span in self._notes)
        return printable("\n".join(parts))


def add_note(fault: RulesetError, note: str, span: Span) -> RulesetError:
    """The fault, which now also shows a second place."""
    fault._notes += ((note, span),)
    return fault


def notes_of(fault: RulesetError) -> list[RulesetError]:
    """The other places that bear on a fault, each with what is said of it."""
    return [RulesetError(note, span) for note, span in fault._notes]


def reworded(fault: RulesetError, message: str, span: Span | None = None) -> RulesetError:
    """One fault in other words, and perhaps in another place."""
    new = RulesetError(message, span or fault.span, fault.path)
    new._notes = fault._notes
    return new


def combine_errors(faults: Sequence[RulesetError]) -> RulesetError:
    """The first fault, carrying the rest. One that is met twice counts once."""
    distinct = {(one.span, one.message): one for fault in faults for one in separately(fault)}
    first, *others = list(distinct.values())[: _limits.FAULTS]
    carrier = reworded(first, first.message)
    carrier._others = tuple(others)
    return carrier


def separately(fault: RulesetError) -> list[RulesetError]:
    return [reworded(fault, fault.message), *fault._others] if fault._others else [fault]


class PositionError(TablesError):
    """A position or a throw that cannot occur in the game."""


class IllegalMoveError(TablesError):
    """A move that the rules forbid. `rule` names the rule responsible, where there is one."""

    def __init__(self, message: str, rule: str | None = None) -> None:
        super().__init__(message)
        self.rule = rule


class LimitError(TablesError):
    """Play went past one of the engines' stated limits. Nothing is ever cut short in silence."""
