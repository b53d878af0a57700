"""Finds a dossier, and reads it."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

from tablesdsl._dossier.model import Claim, Confidence, Dossier
from tablesdsl._dossier.tests import TestReader
from tablesdsl._errors import RulesetError, Source, Span
from tablesdsl._game import Ruleset, scope_of
from tablesdsl._locations import cached_for_library, shipped
from tablesdsl._lower import int_literal
from tablesdsl._resolve import ParsedFile, read_date, read_figure, read_place
from tablesdsl._syntax import (
    Node,
    Parser,
    Word,
    cells_by_name,
    files_in,
    find_cell,
    find_file,
    name_of,
    parts_of,
    read_source,
)
from tablesdsl._text import suggestion

SUFFIX = ".dossier"
_ENDING = re.compile(rf"{re.escape(SUFFIX)}(\.(txt|rtf|docx?|odt))?$", re.IGNORECASE)
_SAID_ONCE = ("title", "work", "place", "date", "confidence", "closeness")
_IMPORTED = "tables__"  # Lark puts this before the names of the rules that come from tables.lark


def names_a_dossier(path: str) -> bool:
    """Whether a file is meant as one, also if an editor has added an ending of its own."""
    return bool(_ENDING.search(path))


def open_dossier(source: str | os.PathLike[str]) -> Dossier:
    """The dossier at a path, or else the shipped one of that name."""
    if not isinstance(source, str | os.PathLike):
        raise RulesetError(f"a dossier is given by its name or its path, not by {source!r}.")
    return _find(os.path.expanduser(source), Path(), None)  # noqa: PTH111 (a name stays as typed)


def dossier_of(ruleset: Ruleset) -> Dossier | None:
    """The dossier that `evidence` names: in a cell, beside the file that says so, or else a shipped one."""
    for document in reversed(scope_of(ruleset).chain):
        if name := document.word("evidence"):
            return dossier_named_in(document, name)
    return None


def dossier_named_in(document: ParsedFile, name: Word) -> Dossier:
    return _find(name.text, document.folder, name.span, document.cells)


def dossier_names(folder: Path | None, cells: tuple[Source, ...]) -> list[str]:
    """The dossiers that a ruleset could name as its evidence."""
    saved = {name_of(path) for place in _folders(folder) for path in files_in(place, SUFFIX)}
    return sorted({*saved, *cells_by_name(cells, SUFFIX)})


def _find(name: str, folder: Path | None, span: Span | None, cells: tuple[Source, ...] = ()) -> Dossier:
    if cell := find_cell(cells, name, SUFFIX):
        return read_dossier(cell, name_of(Path(cell.path)))
    for place in _folders(folder):
        if path := find_file(place, name, SUFFIX, span):
            return read_dossier(read_source(path), name_of(path))
    file_name = name if name.endswith(SUFFIX) else name + SUFFIX
    where = "in a cell above, " * bool(cells) + ("beside this file" if span else "here")
    near = suggestion(Path(file_name).stem, dossier_names(folder, cells))
    raise RulesetError(f"there is no file '{file_name}' {where} or in the library.{near}", span)


def _folders(folder: Path | None) -> list[Path]:
    return [place for place in (folder, shipped("seeds")) if place is not None]


@cache
def dossier_parser() -> Parser:
    return Parser("dossier", "dossier")


def _statements(source: Source) -> tuple[Node, ...]:
    return _renamed(dossier_parser().parse(source)).parts


def _renamed(node: Node) -> Node:
    parts = tuple(_renamed(part) if isinstance(part, Node) else part for part in node.parts)
    return Node(node.kind.removeprefix(_IMPORTED), parts, node.span)


@cached_for_library
def _standard_tests() -> TestReader:
    return TestReader(_standard_statements(), None)


def named_tests(statements: tuple[Node, ...]) -> dict[str, str]:
    """The tests that a claim among these statements can take up with `use`, each with its wording."""
    named = (node for node in (*_standard_statements(), *statements) if node.kind == "named_test")
    return {node.parts[0].text: node.parts[1].text if node.parts[1] else "" for node in named}


@cached_for_library
def _standard_statements() -> tuple[Node, ...]:
    return _statements(read_source(shipped("seeds") / "standard" / f"tests{SUFFIX}"))


@lru_cache(maxsize=256)
def read_dossier(source: Source, name: str) -> Dossier:
    statements = _statements(source)
    said: dict[str, Node] = {}
    for statement in statements:
        if statement.kind in _SAID_ONCE and said.setdefault(statement.kind, statement) is not statement:
            raise RulesetError("this is given twice in the dossier; keep one.", statement.span)
    tests = TestReader(statements, _standard_tests())
    tests.check_all()
    claims: dict[str, Claim] = {}
    for node in (statement for statement in statements if statement.kind == "claim"):
        claim = _claim(node, tests)
        if claims.setdefault(claim.id, claim) is not claim:
            raise RulesetError(f"there is already a claim {claim.id}.", node.parts[0].span)
    title = _text(said.get("title")) or name
    cited = (node.parts for node in statements if node.kind == "source")
    return Dossier(
        name=name,
        path=source.path,
        text=source.text,
        title=title,
        work=_text(said.get("work")) or title,
        sources=tuple(work.text + " (at second hand)" * bool(caveat) for work, caveat in cited),
        place=read_place(said["place"]) if "place" in said else None,
        date=read_date(said["date"]) if "date" in said else None,
        confidence=_confidence(said["confidence"]) if "confidence" in said else None,
        notes=_notes(statements),
        closeness=_closeness(parts_of(said.get("closeness"))[1:]),
        closeness_credit=_text(said.get("closeness")),
        claims=claims,
    )


def _claim(node: Node, tests: TestReader) -> Claim:
    number, witnesses, location, caveats, statement, quotation, body = node.parts
    marks = {caveat.kind for caveat in caveats.parts}
    return Claim(
        id=number.text[0].upper() + number.text[1:],
        statement=statement.text,
        witnesses=tuple(dict.fromkeys(witness.phrase for witness in witnesses.parts)),
        location=_text(location),
        quotation=_text(quotation),
        second_hand="second_hand" in marks,
        unchecked="unchecked" in marks,
        notes=_notes(parts_of(body)),
        tests=tests.read(body) if body else (),
    )


def _text(node: Node | None) -> str | None:
    return node.parts[0].text if node else None


def _notes(nodes: tuple[Node, ...]) -> tuple[str, ...]:
    return tuple(node.parts[0].text for node in nodes if node.kind == "note")


def _confidence(node: Node) -> Confidence:
    level, basis = node.parts
    if level.phrase.isdecimal():
        int_literal(level.parts[0], 0, 100, "a confidence")
    return Confidence(level.phrase, basis.text)


def _closeness(groups: tuple[Node, ...]) -> Mapping[str, float]:
    figures: dict[str, float] = {}
    for group in groups:
        figure = read_figure(group.parts[0])
        if not 0 <= figure <= 1:
            raise RulesetError("closeness is a figure from 0 to 1.", group.parts[0].span)
        for game in group.parts[1:]:
            if game.text in figures:
                raise RulesetError(f"'{game.text}' already has a figure.", game.span)
            figures[game.text] = figure
    return figures
