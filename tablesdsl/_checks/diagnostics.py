"""Turns a ruleset or a dossier, saved or not, into located faults and warnings, for `check` and editors."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from tablesdsl._checks.variants import Diagnostics, check_ruleset
from tablesdsl._dossier import check_citations, names_a_dossier, open_dossier, read_dossier
from tablesdsl._errors import RulesetError, Source, notes_of
from tablesdsl._game import Ruleset, open_with_readings
from tablesdsl._resolve import parse_document
from tablesdsl._syntax import make_source, name_of


@dataclass(frozen=True)
class Diagnostic:
    """A fault, a warning or a note on one, with its place.

    `start` and `end` are offsets in characters, and `line` and `column` count from 1. All four are None
    if the file as a whole is at fault. The `path` may be that of another file, which this one extends.
    """

    severity: Literal["error", "warning", "note"]
    message: str
    path: str | None
    line: int | None
    column: int | None
    start: int | None
    end: int | None
    notes: tuple[Diagnostic, ...]

    @classmethod
    def of(
        cls, fault: RulesetError, severity: Literal["error", "warning", "note"], typed: Source | None = None
    ) -> Diagnostic:
        """In the file that is `typed`, offsets refer to that text. Elsewhere they refer to it as read."""
        start, end = (fault.span.start, fault.span.end) if fault.span else (None, None)
        if typed and fault.span and fault.path == typed.path and fault.span.source != typed:
            start, end = _as_typed(typed, fault.span.start), _as_typed(typed, fault.span.end)
        notes = tuple(cls.of(note, "note", typed) for note in notes_of(fault))
        return cls(severity, fault.message, fault.path, fault.line, fault.column, start, end, notes)

    def to_dict(self) -> dict[str, Any]:
        """The form that `check --json` prints."""
        found = {"path": self.path, "line": self.line, "column": self.column, "message": self.message}
        return found | ({"notes": [note.to_dict() for note in self.notes]} if self.notes else {})


def diagnose(
    text: str,
    path: Path,
    cells: tuple[Source, ...] = (),
    progress: Callable[[list[Diagnostic], bool], None] = lambda so_far, are_all: None,
) -> list[Diagnostic]:
    """The faults and warnings of a text, as if it were saved at `path`. Nothing need be there.

    It can refer to the `cells` of a notebook as it would to files beside it. After each variant,
    `progress` is given the faults so far, and whether those are all.
    """
    typed = Source(str(path), text)

    def faults(report: Diagnostics) -> list[Diagnostic]:
        return [Diagnostic.of(fault, "error", typed) for fault in report.faults]

    report = check_source(
        str(path), text, cells, lambda so_far: progress(faults(so_far), so_far.has_all_faults)
    )
    return faults(report) + [Diagnostic.of(warning, "warning", typed) for warning in report.warnings]


def check_source(
    source: str,
    text: str | None = None,
    cells: tuple[Source, ...] = (),
    progress: Callable[[Diagnostics], None] = lambda so_far: None,
) -> Diagnostics:
    """Checks a ruleset or a dossier, given by name or path. `text` stands in for what is saved there."""
    report, path = Diagnostics(), Path(source)
    try:
        unsaved = None if text is None else make_source(source, text)
        if names_a_dossier(source):
            dossier = read_dossier(unsaved, name_of(path)) if unsaved else open_dossier(source)
            return Diagnostics(claims=len(dossier.claims))
        chosen: dict[str, str] = {}
        if unsaved:
            ruleset = Ruleset(parse_document(unsaved, name_of(path), path.absolute().parent, cells))
        else:
            ruleset, chosen = open_with_readings(source)
        report = check_ruleset(ruleset, chosen, progress)
        check_citations(ruleset)
        report.holes = () if report.faults else ruleset.holes
    except RulesetError as fault:
        report.add(fault)
    return report


def _as_typed(typed: Source, offset: int) -> int:
    """Reading drops invisible characters, and joins each CR LF and each letter with its accent."""

    def length_as_read(end: int) -> int:
        return len(make_source(typed.path, typed.text[:end]).text)

    return bisect_right(range(len(typed.text) + 1), offset, key=length_as_read) - 1
