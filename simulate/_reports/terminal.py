"""A report as plain text."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Iterable, Iterator

from simulate._reports.blocks import (
    Block,
    Finding,
    Findings,
    Listing,
    Markup,
    Report,
    Section,
    Table,
    printable,
)

_WIDEST_PROSE = 100
_GAP = "  "


def as_text(report: Report) -> str:
    width = max(40, shutil.get_terminal_size((120, 24)).columns)
    parts = ["\n".join(_wrap(line, width) for line in (report.title, report.subtitle) if line)]
    for section in report.sections:
        parts += _block(section, width)
    return "\n\n".join(parts)


def _block(block: Block, width: int) -> Iterator[str]:
    match block:
        case str():
            yield _wrap(block, width)
        case Section():
            parts = [part for inner in block.blocks for part in _block(inner, width)]
            if parts:
                title = printable(block.title)
                yield f"{title}\n{'-' * min(len(title), width)}\n{parts[0]}"
                yield from parts[1:]
        case Findings():
            yield "\n".join(_findings(block, width, ""))
        case Table():
            yield from _table(block, width)
            if block.note:
                yield _wrap(block.note, width)
        case Listing() | Markup() if block.text:
            yield printable(block.text.rstrip(), keep="\n\t")


def _wrap(text: str, width: int, first: str = "") -> str:
    return textwrap.fill(
        printable(text),
        min(width, _WIDEST_PROSE),
        initial_indent=first,
        subsequent_indent=" " * len(first),
        break_long_words=False,
        break_on_hyphens=False,
    )


def _findings(findings: Iterable[Finding], width: int, indent: str) -> Iterator[str]:
    for finding in findings:
        yield _wrap(f"{finding.lead} {finding.text}".strip(), width, f"{indent}- ")
        if finding.command:
            yield f"{indent}    {printable(finding.command)}"
        yield from _findings(finding.details, width, indent + "  ")


def _table(table: Table, width: int) -> Iterator[str]:
    lines = [[printable(cell) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    keys = list(range(min(table.keys, len(widths))))
    parts = [keys[:]]
    for column in range(len(keys), len(widths)):
        needed = sum(widths[i] + len(_GAP) for i in parts[-1]) + widths[column]
        if needed > width and parts[-1] != keys:
            parts.append(keys[:])
        parts[-1].append(column)
    for part in parts:
        aligned = (
            ((str.rjust if i in table.right else str.ljust)(line[i], widths[i]) for i in part)
            for line in lines
        )
        yield "\n".join(_GAP.join(cells).rstrip() for cells in aligned)
