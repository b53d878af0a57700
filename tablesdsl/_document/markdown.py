"""The writer of Markdown."""

from __future__ import annotations

import html
import re
from collections.abc import Iterable, Iterator, Sequence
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
from tablesdsl._document.files import CaptionCounter, anchors, as_csv, as_picture, link_address
from tablesdsl._document.text import without_controls

# An underscore inside a word is no emphasis, and names are full of them.
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[#=]|^[-+](?=[\s+-]|$)|#$|(?<=\w):(?=//)")


def escape(text: object) -> str:
    plain = html.escape(without_controls(text).strip(), quote=False)
    return re.sub(r"^(\d+)([.)](?:\s|$))", r"\1\\\2", _MARKUP.sub(r"\\\g<0>", plain))


def table_markdown(table: Table) -> str:
    rule = ["--:" if column in table.right else ":--" for column in range(len(table.header))]
    rows = ([f"**{escape(row[0])}**"] if table.is_heading(row) else [*map(escape, row)] for row in table.rows)
    lines = [[*map(escape, table.header)], rule, *rows]
    return "\n".join(f"| {' | '.join(map(str, table.filled(cells)))} |" for cells in lines)


class MarkdownWriter:
    """Writes one document, and collects the tables and figures that it links to in `files`."""

    def __init__(self, every_format: bool = False) -> None:
        self.files: dict[str, str | bytes] = {}
        self._every_format = every_format
        self._captions = CaptionCounter()

    def document(
        self, title: str, subtitle: str, blocks: Sequence[Block], summary: Sequence[Block] = ()
    ) -> str:
        parts = list(self._block(Section(title, [subtitle, *summary]), 1))
        if summary and (sections := anchors(blocks)):
            links = (f"- [{escape(section.title)}](#{anchor})" for section, anchor in sections)
            parts += ["## Contents", "\n".join(links)]
        parts += (part for block in blocks for part in self._block(block, 2))
        return "\n\n".join(filter(None, parts)) + "\n"

    def _block(self, block: Block, level: int) -> Iterator[str]:
        match block:
            case str():
                yield escape(block)
            case Section():
                yield f"{'#' * level} {escape(block.title)}" if block.blocks else ""
                yield from (part for inner in block.blocks for part in self._block(inner, level + 1))
            case Findings():
                yield "\n".join(_findings(block, ""))
            case Item(text, label, note, detail):
                bullet = label if re.fullmatch(r"-|\d+\.", label) else f"- **{escape(label)}**"
                yield " ".join(
                    filter(None, [bullet, escape(text), escape(detail), note and f"*({escape(note)})*"])
                )
            case Link(text, target):
                yield f"[{escape(text)}]({link_address(target)})"
            case Table():
                label, stem = self._captions.take(block)
                self.files[f"tables/{stem}.csv"] = as_csv(block)
                if self._every_format:
                    self.files[f"tables/{stem}.md"] = table_markdown(block) + "\n"
                yield f"**{label}.** {escape(block.caption)} ([CSV](tables/{stem}.csv))"
                yield table_markdown(block)
                yield escape(block.note)
            case Figure():
                label, stem = self._captions.take(block)
                drawn = block.draw()
                for suffix in ("svg", "png") if self._every_format else ("svg",):
                    self.files[f"figures/{stem}.{suffix}"] = as_picture(drawn, suffix)
                yield f"![{label}](figures/{stem}.svg)"
                yield f"**{label}.** {escape(block.caption)}"
            case Diagram():
                yield escape(block.caption)
                yield _listing(Listing(block.text))
            case Listing():
                yield _listing(block)
            case _:
                assert_never(block)


def _findings(findings: Iterable[Finding], indent: str) -> Iterator[str]:
    for finding in findings:
        words = [f"**{escape(finding.lead)}**" if finding.lead else "", escape(finding.text)]
        if finding.command:
            ticks = _fence(finding.command, 1)
            words.append(f"{ticks} {without_controls(finding.command)} {ticks}")
        yield f"{indent}- {' '.join(filter(None, words))}"
        yield from _findings(finding.details, indent + "  ")


def _fence(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _listing(listing: Listing) -> str:
    fence, text = _fence(listing.text, 3), without_controls(listing.text.rstrip(), keep="\n\t")
    code = f"{fence}{listing.language}\n{text}\n{fence}"
    title = html.escape(without_controls(listing.title))
    return f"<details><summary>{title}</summary>\n\n{code}\n\n</details>" if title else code
