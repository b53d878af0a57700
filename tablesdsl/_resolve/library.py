"""Finds ruleset files by name or path, and parses each once."""

from __future__ import annotations

import os
import re
from functools import lru_cache
from pathlib import Path

from tablesdsl._errors import RulesetError, Source, add_note
from tablesdsl._locations import cached_for_library, shipped
from tablesdsl._resolve.document import ParsedFile
from tablesdsl._syntax import (
    Word,
    cells_by_name,
    files_in,
    find_cell,
    find_file,
    is_file,
    loosely,
    name_of,
    read_source,
    ruleset_parser,
)
from tablesdsl._text import suggestion

SUFFIX = ".tables"
STANDARD = "standard"

_MISSAVED = (".docx", ".doc", ".rtf", ".odt")  # opened only to say what is wrong with them
_TITLE = re.compile(r'^game "([^"]*)"', re.MULTILINE)


def shipped_names() -> list[str]:
    """The library's games, with numbers in their natural order."""

    def order(name: str) -> tuple[str, int]:
        stem, _, number = name.rpartition("-")
        return (stem, int(number)) if number.isdigit() else (name, 0)

    return sorted((path.stem for path in shipped("rulesets").glob(f"*{SUFFIX}")), key=order)


def shipped_document(name: str) -> ParsedFile:
    return _read(shipped("rulesets") / f"{name}{SUFFIX}")


def open_document(name_or_path: str | Path) -> ParsedFile:
    """The file that a user names: a path, or else a shipped game."""
    typed = str(name_or_path)
    if is_file(Path(typed)) and Path(typed).suffix:
        return _read(Path(typed))
    name = os.path.expanduser(typed.strip().strip("\"'“”"))  # noqa: PTH111 (Path's raises for an unknown user)
    path = Path(name)
    if found := (path if path.suffix and is_file(path) else find_file(Path(), name, SUFFIX)):
        return _read(found)
    if game := _shipped_name(name):
        return shipped_document(game)
    bare = name.removesuffix(SUFFIX)
    for other in (
        name,
        f"{bare}.txt",
        *(f"{stem}{end}" for stem in (bare + SUFFIX, bare) for end in _MISSAVED),
    ):
        if is_file(Path(other)):
            return _read(Path(other))
    if name and os.path.exists(name):  # noqa: PTH110 (it takes any name without raising)
        what = "a folder" if path.is_dir() else "not an ordinary file"
        raise RulesetError(f"'{typed}' is {what}. Name a ruleset's file, such as mine{SUFFIX}.")
    known = {*shipped_names(), *map(name_of, files_in(path.parent, SUFFIX))}
    near = suggestion(loosely(name_of(path)), sorted(known)) or " 'tablesdsl list' shows the shipped games."
    raise RulesetError(f"there is no ruleset or file called '{typed}'.{near}")


def _shipped_name(typed: str) -> str | None:
    """By the name of the file, or else by the title."""
    names, wanted = shipped_names(), loosely(typed)
    if wanted in names:
        return wanted
    for name in names:
        title = _TITLE.search((shipped("rulesets") / f"{name}{SUFFIX}").read_text(encoding="utf-8"))
        if title and loosely(title[1]) == wanted:
            return name
    return None


def referred_document(name: Word, referrer: ParsedFile) -> ParsedFile:
    """The file that another one extends or borrows from: in a cell, beside it, or else in the library."""
    if name.text.casefold() == STANDARD:
        return standard()
    if (cell := find_cell(referrer.cells, name.text, SUFFIX)) and cell != referrer.source:
        try:
            return parse_document(cell, name_of(Path(cell.path)), referrer.folder, referrer.cells)
        except RulesetError as fault:
            raise add_note(fault, "that cell is needed here.", name.span) from None
    itself = Path(referrer.source.path)  # a user's file may extend the library's of the same name
    for folder in _folders(referrer):
        if path := find_file(folder, name.text, SUFFIX, name.span, itself):
            try:
                return _read(path)
            except RulesetError as fault:
                raise add_note(fault, "that file is needed here.", name.span) from None
    if game := _shipped_name(name.text):
        return shipped_document(game)
    where = "in a cell above, " * bool(referrer.cells) + "beside this file"
    raise RulesetError(
        f"there is no ruleset called '{name.text}' {where} or in the library."
        + suggestion(loosely(name.text), referable_names(referrer)),
        name.span,
    )


def referable_names(referrer: ParsedFile) -> list[str]:
    """The rulesets that a file could extend or borrow from."""
    known = {name_of(path) for folder in _folders(referrer) for path in files_in(folder, SUFFIX)}
    return [STANDARD, *sorted({*known, *cells_by_name(referrer.cells, SUFFIX)} - {referrer.name})]


def _folders(referrer: ParsedFile) -> list[Path]:
    folders = (referrer.folder, shipped("rulesets"), shipped("rulesets") / "frames")
    return list(dict.fromkeys(filter(None, folders)))


def is_shipped(source: Source) -> bool:
    return Path(source.path).is_relative_to(shipped("rulesets"))


@cached_for_library
def standard() -> ParsedFile:
    """The standard rules: all the files of rulesets/standard, read as one."""
    folder = shipped("rulesets") / STANDARD
    files = [_read(path) for path in sorted(folder.glob(f"*{SUFFIX}"))]
    statements = tuple(statement for file in files for statement in file.statements)
    return ParsedFile(STANDARD, Source(str(folder), ""), statements, None)


@lru_cache(maxsize=256)
def parse_document(
    source: Source, name: str, folder: Path | None, cells: tuple[Source, ...] = ()
) -> ParsedFile:
    return ParsedFile(name, source, ruleset_parser().parse(source).parts, folder, cells)


def _read(path: Path) -> ParsedFile:
    return _parse_file(read_source(path), path.absolute())


@lru_cache(maxsize=256)  # a cache of their own, so that a long series of texts does not drive the files out
def _parse_file(source: Source, path: Path) -> ParsedFile:
    return parse_document(source, name_of(path), path.parent)
