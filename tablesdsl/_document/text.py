"""The writer of plain text, for a terminal."""

from __future__ import annotations

import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import filterfalse, zip_longest
from typing import assert_never

from tablesdsl._document.blocks import (
    Block,
    Diagram,
    Figure,
    Finding,
    Findings,
    Item,
    Link,
    Listing,
    Section,
    Table,
)

WIDTH = 80
_WIDEST_PROSE, _NARROWEST_PROSE = 100, 18
_UNDERLINES = "=-."
_GAP = "  "


def without_controls(text: object, keep: str = "") -> str:
    """Text without the control characters that would move a terminal's cursor or break a row or a file."""
    return "".join(
        c if c in keep or unicodedata.category(c) not in ("Cc", "Cs", "Zl", "Zp") else " " for c in str(text)
    )


def wrapped(text: str, first: str = "", rest: str = "", width: int = WIDTH) -> str:
    """A paragraph, with `first` before its first line and `rest` before the others."""
    return textwrap.fill(
        " ".join(without_controls(text).split()),
        min(width, _WIDEST_PROSE),
        initial_indent=first,
        subsequent_indent=rest,
        break_long_words=False,
        break_on_hyphens=False,
    )


def as_text(title: str, subtitle: str, blocks: Sequence[Block], width: int) -> str:
    """A whole document, without its figures."""
    if not subtitle:
        return _block(Section(title, list(blocks)), width, 0) or wrapped(title, width=width)
    heading = "\n".join(wrapped(line, width=width) for line in (title, subtitle))
    return f"{heading}\n\n{_blocks(blocks, width, 1)}".rstrip()


def table_text(table: Table, width: int | None = None) -> str:
    """Aligned columns. If they are wider than `width`, the prose wraps, or else they come in parts."""
    lines = [[without_controls(cell) for cell in row] for row in (table.header, *table.rows)]
    columns = list(zip(*filterfalse(table.is_heading, lines), strict=True))
    widths = [max(map(len, column)) for column in columns]
    indent = _GAP * (table.prose == 0 and any(map(table.is_heading, lines)))
    widths[0] += len(indent)
    if width and table.prose is not None and sum(widths) + len(_GAP) * (len(widths) - 1) > width:
        whole = widths[table.prose]
        widths = [max(map(len, [*head.split(), *cells, " "])) for head, *cells in columns]
        others = sum(widths) - widths[table.prose] + len(_GAP) * (len(widths) - 1)
        widths[table.prose] = min(whole, max(width - others, _NARROWEST_PROSE))
    keys = list(range(min(table.keys, len(widths))))
    parts = [keys[:]]
    for column in range(len(keys), len(widths)):
        needed = sum(widths[i] + len(_GAP) for i in parts[-1]) + widths[column]
        if width and needed > width and parts[-1] != keys:
            parts.append(keys[:])
        parts[-1].append(column)

    def cell(text: str, column: int, first: str, rest: str) -> list[str]:
        pieces = [first + text]
        if len(pieces[0]) > widths[column]:
            pieces = textwrap.wrap(text, widths[column], initial_indent=first, subsequent_indent=rest)
        return [(str.rjust if column in table.right else str.ljust)(each, widths[column]) for each in pieces]

    def aligned(part: list[int]) -> Iterator[str]:
        margin = ""
        shown = lines if part is parts[0] else _with_content(table, lines, part[len(keys) :])
        for number, line in enumerate(shown):
            if table.is_heading(line):
                margin = indent
                yield textwrap.fill(line[0], width or WIDTH, subsequent_indent=_GAP)
                continue
            cells = [cell(line[i], i, margin * (i == 0), (margin + _GAP) * bool(number)) for i in part]
            for texts in zip_longest(*cells):
                yield _GAP.join(text or " " * widths[i] for i, text in zip(part, texts, strict=True)).rstrip()

    return "\n\n".join("\n".join(aligned(part)) for part in parts)


def _with_content(table: Table, lines: list[list[str]], columns: list[int]) -> list[list[str]]:
    """The header, and the rows that have something in these columns, each under its heading."""
    kept, heading = lines[:1], []
    for line in lines[1:]:
        if table.is_heading(line):
            heading = [line]
        elif any(line[column] for column in columns):
            kept += [*heading, line]
            heading = []
    return kept


def _blocks(blocks: Sequence[Block], width: int, depth: int) -> str:
    text = ""
    for before, block in zip([None, *blocks], blocks, strict=False):
        if part := _block(block, width, depth):
            text += ("\n" if isinstance(before, Item) and isinstance(block, Item) else "\n\n") + part
    return text.lstrip("\n")


def _block(block: Block, width: int, depth: int) -> str:
    match block:
        case str():
            return wrapped(block, width=width)
        case Section():
            title, body = wrapped(block.title, width=width), _blocks(block.blocks, width, depth + 1)
            return body and f"{title}\n{_UNDERLINES[min(depth, 2)] * min(len(title), width)}\n{body}"
        case Findings():
            return "\n".join(_findings(block, width, ""))
        case Item(text, label, note, detail):
            first = f"{without_controls(label).strip():>3} "
            indent, source = " " * len(first), note and f" [{note}]"
            if not detail:
                return wrapped(text + source, first, indent, width)
            return f"{wrapped(text, first, indent, width)}\n{wrapped(detail + source, indent, indent, width)}"
        case Link(text, target):
            return wrapped(f"{text} ({target})", width=width)
        case Table():
            return f"{table_text(block, width)}\n\n{wrapped(block.note, width=width)}".rstrip()
        case Diagram() | Listing():
            caption = wrapped(block.caption, width=width) if isinstance(block, Diagram) else ""
            return "\n".join(filter(None, [caption, without_controls(block.text.rstrip(), keep="\n\t")]))
        case Figure():
            return ""
        case _:
            assert_never(block)


def _findings(findings: Iterable[Finding], width: int, indent: str) -> Iterator[str]:
    for finding in findings:
        yield wrapped(f"{finding.lead} {finding.text}", f"{indent}- ", f"{indent}  ", width)
        if finding.command:
            yield f"{indent}    {without_controls(finding.command)}"
        yield from _findings(finding.details, width, indent + "  ")
