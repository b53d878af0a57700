"""Reads a user's file into text, however an editor saved it."""

from __future__ import annotations

import codecs
import re
import stat
import unicodedata
from functools import lru_cache
from pathlib import Path

from tablesdsl import _limits
from tablesdsl._errors import RulesetError, Source, Span
from tablesdsl._paths import OWN_ENDING
from tablesdsl._text import printable

_SAVE = "Save it as plain text, with the encoding UTF-8."
_OTHER_FORMATS = (
    (b"PK\x03\x04", "a word processor's document (.docx, .odt or .pages) or a zip archive"),
    (b"\xd0\xcf\x11\xe0", "a Word document (.doc)"),
    (b"{\\rtf", "rich text (RTF)"),
    (b"%pdf-", "a PDF"),
    (b"<!doctype", "a web page"),
    (b"<html", "a web page"),
    (b"<?xml", "XML"),
    (b"\x1f\x8b", "a compressed file (.gz)"),
)
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# What other old encodings look like when read as Windows-1252: a byte that it lacks, a word made of
# accented letters alone, or a capital or a sign inside a word.
_NOT_WESTERN = re.compile(r"\ufffd|[À-ÿ]{4}|[a-z][À-ÖØ-ÞŠŽŸŒƒˆ‰]|[a-z][€‚„†‡‹›•˜¡-¬¯-³¹¼-¿][a-z]")
_LINE_BREAK = re.compile(r"\r+\n|[\r\x0b\x0c\x85\u2028\u2029]")
# Soft hyphens, spaces of no width, and marks of direction, which can make a line look other than it reads.
_INVISIBLE = re.compile(r"[\xad\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")


def read_source(path: Path) -> Source:
    return _source_of(str(path), _bytes_of(path))


@lru_cache(maxsize=256)  # a file is read again whenever another names it, and has seldom changed
def _source_of(path: str, data: bytes) -> Source:
    source = make_source(path, _decoded(data, path))
    if not source.text.strip():
        raise RulesetError("this file is empty. Has it been saved?", path=source.path)
    return source


def make_source(path: str, text: str) -> Source:
    """No control character gets past here, so a ruleset's text is safe to print."""
    if len(text) > _limits.FILE_BYTES:
        raise _too_large(path)
    text = _INVISIBLE.sub("", _LINE_BREAK.sub("\n", text.rstrip("\x1a")))  # an old mark of a file's end
    return Source(path, unicodedata.normalize("NFC", printable(text)))


def _bytes_of(path: Path) -> bytes:
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # a pipe or a device might never end
            raise RulesetError("this is not an ordinary file.", path=str(path))
        if path.is_symlink() and OWN_ENDING.search(path.name) and not OWN_ENDING.search(path.resolve().name):
            message = "this is a link to a file that is not a ruleset or a dossier, so it is not read."
            raise RulesetError(message, path=str(path))
        with path.open("rb") as file:
            data = file.read(_limits.FILE_BYTES + 1)
    except OSError as error:
        raise RulesetError(f"this file cannot be read: {error.strerror}.", path=str(path)) from None
    opening = data.removeprefix(codecs.BOM_UTF8)[:100].lstrip().lower()
    for signature, what in _OTHER_FORMATS:
        if opening.startswith(signature.lower()):
            raise RulesetError(f"this file is {what}, not plain text. {_SAVE}", path=str(path))
    if len(data) > _limits.FILE_BYTES:
        raise _too_large(str(path))
    return data


def _too_large(path: str) -> RulesetError:
    return RulesetError(f"this file is over the limit of {_limits.FILE_BYTES:,} bytes.", path=path)


def _decoded(data: bytes, path: str) -> str:
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None)
    if encoding is None and b"\0" in data:
        encoding = _unmarked_utf16(data)
    try:
        text = data.decode(encoding or "utf-8")
    except UnicodeDecodeError:
        text = "\0" if encoding or b"\0" in data else _old_western(data, path)
    if "\0" in text:
        raise RulesetError(f"this file is not text, or it is damaged. {_SAVE}", path=path)
    return text


def _unmarked_utf16(data: bytes) -> str | None:
    """Keywords and spaces leave a zero in every other byte."""
    even, odd = data[::2].count(0), data[1::2].count(0)
    if max(even, odd) < len(data) / 8:
        return None
    return "utf-16-be" if even > odd else "utf-16-le"


def _old_western(data: bytes, path: str) -> str:
    """Line by line, since a file may have been added to in two encodings."""
    lines: list[str] = []
    for line in data.splitlines(keepends=True):
        try:
            lines.append(line.decode("utf-8"))
        except UnicodeDecodeError:
            lines.append(line.decode("cp1252", "replace"))
            if odd := _NOT_WESTERN.search(lines[-1]):
                source = make_source(path, "".join(lines))
                start = len(make_source(path, "".join([*lines[:-1], lines[-1][: odd.start()]])).text)
                message = "this file is in an old encoding, and its letters cannot be told for certain."
                raise RulesetError(f"{message} {_SAVE}", Span(source, start, start + len(odd[0]))) from None
    return "".join(lines)
