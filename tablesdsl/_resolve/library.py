"""Finds ruleset files by name or path, and parses each once."""

from __future__ import annotations

from functools import cache, lru_cache
from pathlib import Path

from tablesdsl._errors import RulesetError, Source, suggestion
from tablesdsl._locations import shipped
from tablesdsl._resolve.document import Document
from tablesdsl._syntax.files import read_source
from tablesdsl._syntax.parser import ruleset_parser
from tablesdsl._syntax.tree import Word

SUFFIX = ".tables"
STANDARD = "standard"


def shipped_names() -> list[str]:
    """The library's games, with numbers in their natural order."""

    def order(name: str) -> tuple[str, int]:
        stem, _, number = name.rpartition("-")
        return (stem, int(number)) if number.isdigit() else (name, 0)

    return sorted((path.stem for path in shipped("rulesets").glob(f"*{SUFFIX}")), key=order)


def shipped_document(name: str) -> Document:
    return _read(shipped("rulesets") / f"{name}{SUFFIX}")


def open_document(name_or_path: str | Path) -> Document:
    """The file that a user names: a path, or else a shipped game."""
    path = Path(name_or_path)
    for candidate in (path, Path(f"{path}{SUFFIX}")):
        if candidate.suffix and _is_file(candidate):
            return _read(candidate)
    if str(name_or_path) in shipped_names():
        return shipped_document(str(name_or_path))
    if _is_file(path):
        return _read(path)
    near = suggestion(path.stem, shipped_names()) or " 'tablesdsl list' shows the shipped games."
    raise RulesetError(f"there is no ruleset or file called '{name_or_path}'.{near}")


def referred_document(name: Word, referrer: Document) -> Document:
    """The file that another one extends or borrows from: beside it, or else in the library."""
    if name.text.casefold() == STANDARD:
        return standard()
    file_name = name.text if name.text.endswith(SUFFIX) else name.text + SUFFIX
    folders = [referrer.folder, shipped("rulesets"), shipped("rulesets") / "frames"]
    for folder in filter(None, folders):
        path = folder / file_name
        # A user's file may extend the library's file of the same name.
        if _is_file(path) and path.resolve() != Path(referrer.source.path).resolve():
            return _read(path)
    known = [path.stem for folder in filter(None, folders) for path in folder.glob(f"*{SUFFIX}")]
    raise RulesetError(
        f"there is no ruleset called '{name.text}' beside this file or in the library."
        + suggestion(name.text, [STANDARD, *sorted(set(known))]),
        name.span,
    )


@cache
def standard() -> Document:
    """The standard rules: all the files of rulesets/standard, read as one."""
    folder = shipped("rulesets") / STANDARD
    files = [_read(path) for path in sorted(folder.glob(f"*{SUFFIX}"))]
    statements = tuple(statement for file in files for statement in file.statements)
    return Document(STANDARD, Source(str(folder), ""), statements, None)


@lru_cache(maxsize=256)
def parse_document(source: Source, name: str, folder: Path | None) -> Document:
    return Document(name, source, ruleset_parser().parse(source).parts, folder)


def _read(path: Path) -> Document:
    return parse_document(read_source(path), path.name.removesuffix(SUFFIX), path.absolute().parent)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:  # such as a name too long for the system
        return False
