"""Takes what an editor has open apart into drafts: one for a file, and one for each cell of a notebook."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from tablesdsl._dossier import names_a_dossier
from tablesdsl._errors import Source, TablesError
from tablesdsl._syntax import cell_name, make_source, with_cell

# JupyterLab joins a notebook's cells into a document of such a name: see extension/src/cells.ts.
_NOTEBOOK = re.compile(r".*\.ipynb\.[^.]+\.tables")
_HEADER = re.compile(r"^[^\S\n]*%%(tables|dossier)(?!\S)(.*)", re.MULTILINE)


@dataclass(frozen=True)
class Draft:
    """A ruleset or a dossier as it is being typed. Its `text` begins at `start` in the editor's document."""

    path: Path
    text: str
    start: int = 0
    cells: tuple[Source, ...] = ()  # of a cell, itself and those above it
    header: str = ""  # of a cell, the line that ends at `start`
    header_fault: str | None = None

    @property
    def is_dossier(self) -> bool:
        return names_a_dossier(self.path.name)

    def contains(self, offset: int) -> bool:
        return self.start + bool(self.header) <= offset <= self.start + len(self.text)

    def read(self, end: int | None = None) -> Source:
        """The text as the parser takes it, which may be a little shorter than as it was typed."""
        return make_source(str(self.path), self.text[:end])


def drafts_of(path: Path, text: str) -> list[Draft]:
    if not _NOTEBOOK.fullmatch(path.name):
        return [Draft(path, text)]
    headers = list(_HEADER.finditer(text))
    drafts: list[Draft] = []
    cells: tuple[Source, ...] = ()
    for header, following in zip(headers, [*headers[1:], None], strict=False):
        language, line = header.groups()
        # JupyterLab ends each cell with a line break, and puts two more between cells.
        body = text[header.end() : following.start() if following else None]
        body = body.removesuffix("\n\n\n" if following else "\n")
        own, fault = path.with_name(f"untitled.{language}"), None
        try:
            own = own.with_stem(cell_name(language, line))
            cells = with_cell(cells, make_source(str(own), body))
        except TablesError as error:
            fault = str(error)
        drafts.append(Draft(own, body, header.end(), cells, header[0], fault))
    return drafts


class OpenDocument:
    """One version of what an editor has open, with its drafts and its way of counting places."""

    def __init__(self, server: LanguageServer, uri: str) -> None:
        document = server.workspace.get_text_document(uri)
        self.uri, self.version, self._text = uri, document.version, document.source
        # `tablesdsl lab` has to send a notebook's Python here too.
        self.drafts = [] if document.language_id == "python" else drafts_of(Path(document.path), self._text)
        self._units = server.workspace.position_codec.client_num_units
        # Not pygls's lines: it also breaks them at a form feed, which editors do not.
        self._starts = [0, *(found.end() for found in re.finditer(r"\r\n?|\n", self._text))]

    def locate(self, position: types.Position) -> tuple[Draft | None, int]:
        """The draft at a position, and the offset in it."""
        offset = self._starts[position.line] if position.line < len(self._starts) else len(self._text)
        left = position.character
        while left > 0 and self._text[offset : offset + 1] not in ("", "\r", "\n"):
            left -= self._units(self._text[offset])
            offset += 1
        draft = next((draft for draft in self.drafts if draft.contains(offset)), None)
        return draft, offset - draft.start if draft else 0

    def range(self, draft: Draft, start: int, end: int) -> types.Range:
        return types.Range(self._position(draft.start + start), self._position(draft.start + end))

    def _position(self, offset: int) -> types.Position:
        line = bisect_right(self._starts, offset) - 1
        return types.Position(line, self._units(self._text[self._starts[line] : offset]))
