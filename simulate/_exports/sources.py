"""Copies of the rulesets and dossiers of a study, laid out so that they find each other in the export."""

from __future__ import annotations

import itertools
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePosixPath

from simulate._exports.manifest import INPUTS, LIBRARY
from tablesdsl import Ruleset
from tablesdsl._dossier import SUFFIX as DOSSIER_SUFFIX, Dossier, dossier_named_in
from tablesdsl._errors import Source, TablesError
from tablesdsl._game import file_of, scope_of
from tablesdsl._locations import LIBRARY_FOLDERS, shipped
from tablesdsl._resolve import STANDARD, SUFFIX, ParsedFile
from tablesdsl._syntax import Word, loosely, name_of, read_source

_NOT_IN_A_NAME = re.compile(r'[<>:"/\\|?*\s]|^\.')


class SourceCopies:
    """The files of an export's rulesets and dossiers, with their text as it was when they were played."""

    def __init__(self, cited: Iterable[tuple[Ruleset, Dossier | None]] = ()) -> None:
        """`cited` has the dossiers that the study read, whose files may since have changed."""
        self._cited = {_citing(ruleset): dossier for ruleset, dossier in cited}
        self._places: dict[object, str] = {}
        self._texts: dict[str, str] = {}
        self._references: dict[str, dict[Word, str]] = defaultdict(dict)
        self.add_library(f"{STANDARD}/*")

    def add_library(self, *patterns: str) -> None:
        for folder, pattern, suffix in itertools.product(LIBRARY_FOLDERS, patterns, (SUFFIX, DOSSIER_SUFFIX)):
            for path in sorted(shipped(folder).glob(pattern + suffix)):
                self._place(source := read_source(path), source, name_of(path), suffix)

    def add_ruleset(self, ruleset: Ruleset) -> str:
        """Adds it with all that it extends, borrows from and cites, and gives its path in the export."""
        place = self._add_file(file_of(ruleset))
        for referrer, name, referred in scope_of(ruleset).references():
            if name.text.casefold() != STANDARD:
                self._references[self._add_file(referrer)][name] = self._add_file(referred)
        return place

    def add_dossier(self, dossier: Dossier) -> str:
        source = Source(dossier.path, dossier.text)
        return self._place((Path(source.path).resolve(), source.text), source, dossier.name, DOSSIER_SUFFIX)

    def files(self) -> dict[str, str]:
        return {place: self._text(place) for place in sorted(self._texts)}

    def _add_file(self, document: ParsedFile) -> str:
        key = (document.source, document.folder, document.cells)
        is_new = key not in self._places
        place = self._place(key, document.source, document.name, SUFFIX)
        if is_new and (name := document.word("evidence")):
            with suppress(TablesError):  # a study that needs the dossier has already failed without it
                dossier = self._cited.get(document) or dossier_named_in(document, name)
                self._references[place][name] = self.add_dossier(dossier)
        return place

    def _place(self, key: object, source: Source, name: str, suffix: str) -> str:
        if key not in self._places:
            self._places[key] = place = _place_in_library(source) or self._free_place(name, suffix)
            self._texts[place] = source.text
        return self._places[key]

    def _free_place(self, name: str, suffix: str) -> str:
        """The user's files share one folder, but for those whose names would clash."""
        stem = _NOT_IN_A_NAME.sub(lambda found: " " if found[0] == " " else "-", name)[:100] or "untitled"
        folders = itertools.chain([INPUTS], (f"{INPUTS}/{number}" for number in itertools.count(2)))
        return next(
            f"{folder}/{stem}{suffix}" for folder in folders if not self._beside(folder, stem, suffix)
        )

    def _beside(self, folder: str, name: str, suffix: str) -> str | None:
        """The file of a folder that a name would be taken for."""
        for path in map(PurePosixPath, self._texts):
            if (str(path.parent), loosely(path.stem), path.suffix) == (folder, loosely(name), suffix):
                return str(path)
        return None

    def _text(self, place: str) -> str:
        """Where a name would not lead to the same file in the export, the way to that file replaces it."""
        text, folder = self._texts[place], posixpath.dirname(place)
        if place.startswith(f"{LIBRARY}/"):
            return text
        for name, target in sorted(self._references[place].items(), key=lambda pair: -pair[0].span.start):
            found = self._beside(folder, name_of(Path(name.text)), posixpath.splitext(target)[1])
            is_found = found == target or (found in (None, place) and target.startswith(f"{LIBRARY}/"))
            if re.search(r"[/\\:]", name.text) or not is_found:
                way = posixpath.relpath(f"/{target}", f"/{folder}")
                text = f'{text[: name.span.start]}"{way}"{text[name.span.end :]}'
        return text


def _citing(ruleset: Ruleset) -> ParsedFile | None:
    return next((file for file in reversed(scope_of(ruleset).chain) if file.word("evidence")), None)


def _place_in_library(source: Source) -> str | None:
    for folder in LIBRARY_FOLDERS:
        if Path(source.path).is_relative_to(shipped(folder)):
            way = posixpath.normpath(Path(source.path).relative_to(shipped(folder)).as_posix())
            return None if way.startswith("..") else f"{LIBRARY}/{folder}/{way}"
    return None
