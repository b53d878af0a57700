"""Writes a file whole or not at all."""

from __future__ import annotations

import os
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tablesdsl._errors import TablesError

PARTIAL = ".partial"


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Gives a scratch path to write to, which takes the place of `path` only if all goes well."""
    target = Path(path)
    scratch = target.parent / f".{uuid.uuid4().hex}{PARTIAL}"
    try:
        if target.is_dir():
            raise TablesError(f"{target} is a folder: give the name of a file.")
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno else str(error)
        raise TablesError(f"{target} cannot be written: {cause}.") from error


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    with replacing(path) as scratch:
        scratch.write_bytes(content.encode("utf-8") if isinstance(content, str) else content)


def check_writable(path: str | os.PathLike[str], folder: Path) -> None:
    """Refuses before any work is done if `path` could not be made in `folder`, which need not exist yet."""
    nearest = next(place for place in (folder.absolute(), *folder.absolute().parents) if place.exists())
    if not nearest.is_dir():
        raise TablesError(f"{path} cannot be written: {nearest} is a file, not a folder.")
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise TablesError(f"{path} cannot be written: {error.strerror}.") from error
