"""Finds a ruleset or a dossier by its name as a person types it, and as an editor saved it."""

from __future__ import annotations

import os
import re
import unicodedata
from functools import lru_cache
from pathlib import Path

from tablesdsl._errors import RulesetError, Span
from tablesdsl._locations import confinement
from tablesdsl._paths import OWN_ENDING
from tablesdsl._text import listing, printable

_PLAIN_LETTERS = str.maketrans({"ı": "i", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae"})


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
