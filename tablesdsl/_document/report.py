"""A whole document, and the ways to print and save it."""

from __future__ import annotations

import io
import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from tablesdsl._document.blocks import Block, Figure, Section, Table
from tablesdsl._document.markdown import MarkdownWriter
from tablesdsl._document.page import as_html
from tablesdsl._document.text import as_text
from tablesdsl._errors import TablesError
from tablesdsl._files import FileInUseError, write_atomically
from tablesdsl._paths import OWN_ENDING, user_path
from tablesdsl._text import suggestion

PAGE_ENDINGS = (".html", ".htm")
_DOCTYPE = b"<!doctype html>"
_STAMP = "<!-- Written by tablesdsl: changes made here are lost when it is exported again. -->"


@dataclass
class Report:
    """A title and the blocks under it, which can be written as text, Markdown or HTML.

    The `summary` is its first screen. Where there is one, a list of contents follows it.
    """

    title: str
    subtitle: str = ""
    blocks: list[Block] = field(default_factory=list)
    summary: list[Block] = field(default_factory=list)
    is_sheet: bool = False  # whether its page is set closely, to print on a sheet or two

    def open_with(self, *blocks: Block | None) -> None:
        """Adds to the summary. A string is a paragraph, and None is skipped."""
        self.summary += [block for block in blocks if block]

    def add(self, title: str, *blocks: Block | None) -> Section:
        """Adds a section at the end. A string is a paragraph, and None is skipped."""
        section = Section(title, [block for block in blocks if block])
        self.blocks.append(section)
        return section

    def section(self, title: str) -> Section:
        """The first section with this title, for use in another report."""
        sections = [block for block in _walk(self._all) if isinstance(block, Section)]
        return sections[_position(title, [section.title for section in sections], "section")]

    def find(self, name: str) -> Table | Figure:
        """The first table or figure with this name, for use in another report."""
        named = [block for block in _walk(self._all) if isinstance(block, Table | Figure)]
        return named[_position(name, [block.name for block in named], "table or figure")]

    def brief(self) -> Report:
        """The first screen alone, without its figure, for a terminal or a notebook."""
        return Report(self.title, self.subtitle, [b for b in self.summary if not isinstance(b, Figure)])

    def text(self, width: int | None = None) -> str:
        """Plain text without the figures, by default as wide as the terminal."""
        width = width or max(40, shutil.get_terminal_size((120, 24)).columns)
        return as_text(self.title, self.subtitle, self._all, width)

    def __str__(self) -> str:
        return self.text()

    @property
    def _all(self) -> list[Block]:
        return [*self.summary, *self.blocks]

    def html(self) -> str:
        """A whole page, which needs no other file."""
        return as_html(self, is_page=True)

    def _repr_html_(self) -> str:
        return as_html(self, is_page=False)

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Writes the HTML page, never over a file of another kind, and gives its path."""
        target = user_path(path)
        _check_is_page(target)
        write_atomically(target, self.html())
        return target

    def export(self, folder: str | os.PathLike[str], every_format: bool = True) -> Path:
        """Writes README.md, tables/*.csv and figures/*.svg; with `every_format`, also .md and .png."""
        check_folder(user_path(folder))
        return write_export(user_path(folder), export_files(self, every_format))


def export_files(report: Report, every_format: bool = True) -> dict[str, str | bytes]:
    """By their paths in the folder. The page comes first, as its stamp marks the folder as ours."""
    writer = MarkdownWriter(every_format)
    text = writer.document(report.title, report.subtitle, report.blocks, report.summary)
    return {"README.md": f"{_STAMP}\n\n{text}", **writer.files}


def write_export(folder: Path, files: Mapping[str, str | bytes]) -> Path:
    page, contents = check_folder(folder), {folder / name: content for name, content in files.items()}
    # Where no earlier export is, a file of the same name is somebody's own.
    if not page.is_file() and (taken := [path for path in contents if path.exists()]):
        raise would_be_lost(taken[0])
    in_use = []
    for path, content in contents.items():
        try:
            write_atomically(path, content)
        except FileInUseError as error:
            in_use.append(str(error))
    if in_use:
        raise FileInUseError("\n".join(in_use))
    return page


def _walk(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        if isinstance(block, Section):
            yield from _walk(block.blocks)


def _position(name: str, names: list[str], kind: str) -> int:
    if name not in names:
        raise TablesError(f"this report has no {kind} '{name}'.{suggestion(str(name), names)}")
    return names.index(name)


def check_folder(folder: Path) -> Path:
    """Where the report will go. A README.md that is somebody's own work is never replaced."""
    page = folder / "README.md"
    if page.is_file() and not page.read_bytes().startswith(_STAMP.encode()):
        raise would_be_lost(page)
    return page


def would_be_lost(path: Path) -> TablesError:
    return TablesError(f"{path} was not written by tablesdsl, and would be lost. Export to another folder.")


def _check_is_page(path: Path) -> None:
    """Refuses the name of a ruleset or a dossier, and a file that is there already and is no web page."""
    if path.suffix.casefold() in PAGE_ENDINGS:
        return
    try:
        with path.open("rb") if path.is_file() else io.BytesIO() as file:
            is_replaceable = file.read(len(_DOCTYPE)).lower() in (b"", _DOCTYPE)
    except OSError:
        is_replaceable = False
    if OWN_ENDING.search(path.name) or not is_replaceable:
        raise TablesError(f"the report '{path}' must end in .html. Nothing was written.")
