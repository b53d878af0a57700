"""Writes candidates into a folder, and knows its own files from those that someone has edited."""

from __future__ import annotations

import hashlib
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from tablesdsl._errors import TablesError
from tablesdsl._files import check_writable, write_atomically
from tablesdsl._paths import user_path
from tablesdsl._resolve import SUFFIX
from tablesdsl._syntax import read_source
from tablesdsl._text import listing

_SEAL = (
    "# Written by 'tablesdsl reconstruct', which will not overwrite this file once you edit it. Checksum {}\n"
)


def candidate_name(fragment: str, number: int) -> str:
    return f"{fragment}-candidate-{number}"


def doubts_path(folder: Path, fragment: str) -> Path:
    """In a folder of its own, so that `folder` holds just the candidates."""
    return folder / "doubts" / f"{fragment}-doubts{SUFFIX}"


def check_folder(
    folder: str | os.PathLike[str], fragment: str, count: int, force: bool, doubts: bool
) -> None:
    """Refuses a folder in which writing would fail, or would cost somebody's work."""
    check_writable(folder, user_path(folder))
    edited = [
        path.name
        for number, path in _present(user_path(folder), fragment)
        if number <= count and _is_edited(path)
    ]
    if doubts:
        path = doubts_path(user_path(folder), fragment)
        if path.parent.exists():
            check_writable(path.parent, path.parent)
        edited += [f"{path.parent.name}/{path.name}"] * (path.exists() and _is_edited(path))
    if edited and not force:
        raise TablesError(
            f"nothing was written: in {folder}, {listing(edited)} {'have' if edited[1:] else 'has'} been"
            " edited. Rename what you want to keep, choose another folder, or overwrite with --force."
        )


def write_candidates(folder: Path, fragment: str, texts: Mapping[str, str]) -> list[Path]:
    """An earlier run's unedited candidates beyond these are removed, lest they pass for this run's."""
    paths = [folder / f"{name}{SUFFIX}" for name in texts]
    for path, text in zip(paths, texts.values(), strict=True):
        write_sealed(path, text)
    for number, path in _present(folder, fragment):
        if number > len(texts) and not _is_edited(path):
            path.unlink()
    return paths


def write_sealed(path: Path, text: str) -> None:
    write_atomically(path, _sealed(text))


def _present(folder: Path, fragment: str) -> Iterator[tuple[int, Path]]:
    """In either case, since some file systems do not tell them apart."""
    pattern = re.compile(rf"{re.escape(fragment)}-candidate-([1-9]\d*){re.escape(SUFFIX)}", re.IGNORECASE)
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if found := pattern.fullmatch(path.name):
            yield int(found[1]), path


def _sealed(text: str) -> str:
    return _SEAL.format(hashlib.sha256(text.encode("utf-8")).hexdigest()[:8]) + text


def _is_edited(path: Path) -> bool:
    try:
        text = read_source(path).text
    except TablesError:
        return True
    return text != _sealed(text.partition("\n")[2])
