"""Reads a user's file into text."""

from __future__ import annotations

from pathlib import Path

from tablesdsl import _limits
from tablesdsl._errors import RulesetError, Source


def read_source(path: Path) -> Source:
    try:
        with path.open("rb") as file:
            data = file.read(_limits.FILE_BYTES + 1)
    except OSError as error:
        raise RulesetError(f"this file cannot be read: {error.strerror}.", path=str(path)) from None
    if len(data) > _limits.FILE_BYTES:
        raise RulesetError(f"this file is over the limit of {_limits.FILE_BYTES:,} bytes.", path=str(path))
    try:
        return make_source(str(path), data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise RulesetError("this file is not UTF-8 text.", path=str(path)) from None


def make_source(path: str, text: str) -> Source:
    return Source(path, text.replace("\r\n", "\n").replace("\r", "\n"))
