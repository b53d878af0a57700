"""Finds a ruleset or a dossier by its name as a person types it, and as an editor saved it.

The cells of a notebook stand in for files of the same names.
"""

from __future__ import annotations

import keyword
import os
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from tablesdsl._errors import RulesetError, Source, Span, TablesError
from tablesdsl._locations import confinement
from tablesdsl._paths import OWN_ENDING
from tablesdsl._text import listing, printable

_PLAIN_LETTERS = str.maketrans({"ı": "i", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae"})

SAVE = "--save"


@lru_cache(maxsize=4096)
def loosely(name: str) -> str:
    """What is left of a name without capitals, accents, and the difference between a space and a dash."""
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.casefold()))
    return re.sub(r"[\s_,‐‑–—-]+", "-", letters.translate(_PLAIN_LETTERS)).strip("-")


def name_of(path: Path) -> str:
    """What a ruleset or a dossier is called: its file's name without the endings."""
    bare = re.sub(r"(?i)\.txt$", "", OWN_ENDING.sub("", path.name))
    return unicodedata.normalize("NFC", printable(bare or path.name))


def is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (unlike Path.is_file, it takes any name without raising)


def files_in(folder: Path, suffix: str) -> list[Path]:
    return [folder / name for name in _file_names(folder, suffix)]


@lru_cache(maxsize=4096)
def _loose_name(file_name: str) -> str:
    return loosely(name_of(Path(file_name)))


def _file_names(folder: Path, suffix: str) -> list[str]:
    try:
        names = os.listdir(folder)  # noqa: PTH208 (a path for each file of a large folder would be slow)
    except (OSError, ValueError):
        return []
    return [name for name in sorted(names) if name.lower().endswith((suffix, f"{suffix}.txt"))]


def _is_same_file(path: Path, other: Path) -> bool:
    """Resolving a path is slow, so the system is asked first."""
    try:
        return path.samefile(other) and path.resolve() == other.resolve()
    except (OSError, ValueError):  # a text has a path, and no file
        return False


def find_file(
    folder: Path, name: str, suffix: str, span: Span | None = None, other_than: Path | None = None
) -> Path | None:
    """The file that `name` means in `folder`. Whatever the name says, it is one that ends in `suffix`."""
    if span and re.match(r"[\\/]{2}", name):
        raise RulesetError(
            "a file on another computer cannot be named here. Put a copy beside this one.", span
        )
    wanted = folder / re.sub(
        rf"(?i){re.escape(suffix)}(\.txt)?$", "", name.replace("\\", "/") if span else name
    )

    if wanted == folder:  # no name at all
        return None
    if (confined := confinement()) and not confined.holds(wanted.parent):
        refusal = RulesetError(
            f"'{name}' is outside the export's folder, and a rerun reads nothing there.", span
        )
        confined.refusals.append(refusal)
        raise refusal

    def usable(path: Path) -> bool:
        return is_file(path) and not (other_than and _is_same_file(path, other_than))

    if usable(exact := wanted.parent / f"{wanted.name}{suffix}"):
        return exact
    key = loosely(wanted.name)
    named = (wanted.parent / file for file in _file_names(wanted.parent, suffix) if _loose_name(file) == key)
    alike = list(filter(usable, named))
    alike = [path for path in alike if name_of(path) == wanted.name] or alike
    if len(alike) > 1:
        choices = listing((repr(path.name) for path in alike), "or")
        raise RulesetError(f"'{name}' could mean {choices}. Give the name exactly, or rename one.", span)
    return next(iter(alike), None)


def cell_name(language: str, line: str) -> str:
    """The name in the `line` that follows %%tables or %%dossier."""
    names = [word for word in line.split() if word != SAVE]
    if len(names) != 1 or not re.fullmatch(r"[^\W\d][\w-]*", names[0]):
        usage = f"%%{language} NAME"
        raise TablesError(
            f"begin the cell with {usage}, or {usage} {SAVE}. A name is a word such as my_game."
        )
    variable = names[0].replace("-", "_")
    if language == "tables" and (keyword.iskeyword(variable) or variable in ("simulate", "tablesdsl")):
        raise TablesError(f"'{names[0]}' already means something to Python: choose another name.")
    return names[0]


def cells_by_name(cells: Iterable[Source], suffix: str) -> dict[str, Source]:
    return {name_of(Path(cell.path)): cell for cell in cells if cell.path.endswith(suffix)}


def find_cell(cells: Iterable[Source], name: str, suffix: str) -> Source | None:
    """The cell that a ruleset means by `name`."""
    wanted = loosely(OWN_ENDING.sub("", name))
    return next((cell for own, cell in cells_by_name(cells, suffix).items() if loosely(own) == wanted), None)


def with_cell(cells: tuple[Source, ...], new: Source) -> tuple[Source, ...]:
    """The cells, with the new one in place of any of its name."""
    path = Path(new.path)
    earlier = find_cell(cells, path.name, path.suffix)
    return (*(cell for cell in cells if cell is not earlier), new)
