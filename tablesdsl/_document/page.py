"""The writer of HTML: a page that needs no other file and no network, or a part of a notebook."""

from __future__ import annotations

import base64
import html
from collections.abc import Iterable, Mapping, Sequence
from importlib.resources import files
from typing import TYPE_CHECKING, assert_never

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
from tablesdsl._document.markdown import table_markdown
from tablesdsl._document.text import without_controls

if TYPE_CHECKING:
    from tablesdsl._document.report import Report

_MEDIA_TYPES = {"csv": "text/csv", "md": "text/markdown", "svg": "image/svg+xml", "png": "image/png"}


def escape_html(text: object) -> str:
    return html.escape(without_controls(text))


def as_html(report: Report, is_page: bool) -> str:
    """A whole page, or else a fragment for a notebook, with smaller headings and no downloads of tables.

    After a summary, the sections are folded away.
    """
    writer, level = _HtmlWriter(is_page), 1 if is_page else 3
    style = _tag("style", files(__package__).joinpath("style.css").read_text(encoding="utf-8"))
    body = _text(f"h{level}", report.title) + _text("p", report.subtitle, "subtitle")
    body += _tag("div", writer.blocks(report.summary, level + 1), "answer")
    body += (writer.folded if report.summary else writer.blocks)(report.blocks, level + 1)
    if not is_page:  # the last two classes keep Jupyter from reading dollar signs as mathematics
        return style + _tag("div", body, "tablesdsl tex2jax_ignore mathjax_ignore")
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8"><link rel="icon" href="data:,">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"{_text('title', report.title)}{style}</head>\n"
        f'<body class="tablesdsl page{" sheet" * report.is_sheet}"><main>\n{body}\n</main></body></html>\n'
    )


class _HtmlWriter:
    """Writes the blocks of one document, and numbers its tables and figures."""

    def __init__(self, is_page: bool) -> None:
        self._is_page = is_page
        self._captions = CaptionCounter()

    def blocks(self, blocks: Sequence[Block], level: int) -> str:
        return "".join(f"\n{self._block(block, min(level, 6))}" for block in blocks)

    def folded(self, blocks: Sequence[Block], level: int) -> str:
        """A list of contents, and each section closed. A link's target is inside the fold, which opens it."""
        anchor_of = {id(section): escape_html(anchor) for section, anchor in anchors(blocks)}
        links, body = "", ""
        for block in blocks:
            if isinstance(block, Section) and (anchor := anchor_of.get(id(block))):
                links += f'<li><a href="#{anchor}">{escape_html(block.title)}</a></li>'
                inside = f'<section id="{anchor}">{self.blocks(block.blocks, level + 1)}</section>'
                heading = _tag("summary", _text(f"h{level}", block.title))
                body += "\n" + _tag("details", heading + inside, "fold")
            else:
                body += self.blocks([block], level)
        contents = _tag("nav", _text(f"h{level}", "Contents") + _tag("ol", links))
        return (contents if links and self._is_page else "") + body

    def _block(self, block: Block, level: int) -> str:
        match block:
            case str():
                return _text("p", block)
            case Section():
                body = self.blocks(block.blocks, level + 1)
                return body and _tag("section", _text(f"h{level}", block.title) + body)
            case Findings():
                return _tag("ul", _findings(block))
            case Item(text, label, note, detail):
                margin = _text("span", "•" if label == "-" else label, "label")
                after = _text("span", note, "source") + _text("span", detail, "detail")
                return _tag("div", f"{margin}<p>{escape_html(text)} {after}</p>", "item")
            case Link(text, target):
                return f'<p><a href="{escape_html(link_address(target))}">{escape_html(text)}</a></p>'
            case Table():
                caption = ""
                if self._is_page:
                    forms = {"csv": as_csv(block), "md": table_markdown(block)}
                    contents = {suffix: text.encode("utf-8", "replace") for suffix, text in forms.items()}
                    caption = _tag("p", self._caption(block, contents), "caption")
                return caption + _tag("div", _table(block), "scroll") + _text("p", block.note, "note")
            case Figure():
                drawn = block.draw()
                contents = {suffix: as_picture(drawn, suffix) for suffix in ("svg", "png")}
                image = f'<img src="{_data_url("svg", contents["svg"])}" alt="{escape_html(block.caption)}">'
                caption = _tag("figcaption", self._caption(block, contents))
                return _tag("figure", _tag("div", image, "picture") + caption)
            case Diagram():
                return _tag("figure", block.html + _text("figcaption", block.caption))
            case Listing():
                text = without_controls(block.text.rstrip(), keep="\n\t")
                escaped = block.highlight(text, block.language) if block.highlight else html.escape(text)
                code = _tag("pre", escaped)
                return _tag("details", _text("summary", block.title) + code) if block.title else code
            case _:
                assert_never(block)

    def _caption(self, block: Table | Figure, contents: Mapping[str, bytes]) -> str:
        """The numbered caption, with a download for each of the block's files, given by suffix."""
        label, stem = self._captions.take(block)
        links = "".join(
            f' <a download="{stem}.{suffix}" href="{_data_url(suffix, content)}">'
            f"{'Markdown' if suffix == 'md' else suffix.upper()}</a>"
            for suffix, content in contents.items()
        )
        return f"<strong>{label}.</strong> {escape_html(block.caption)}{_tag('span', links, 'downloads')}"


def _tag(name: str, content: str, css_class: str = "") -> str:
    """An element around HTML, or nothing if that is empty."""
    attribute = css_class and f' class="{css_class}"'
    return content and f"<{name}{attribute}>{content}</{name}>"


def _text(name: str, text: str, css_class: str = "") -> str:
    """An element around plain text."""
    return _tag(name, escape_html(text), css_class)


def _data_url(suffix: str, content: bytes) -> str:
    return f"data:{_MEDIA_TYPES[suffix]};base64,{base64.b64encode(content).decode()}"


def _findings(findings: Iterable[Finding]) -> str:
    return "\n".join(
        f"<li>{_text('strong', each.lead)} {escape_html(each.text)} {_text('code', each.command, 'command')}"
        f"{_tag('ul', _findings(each.details))}</li>"
        for each in findings
    )


def _table(table: Table) -> str:
    """Alignment is set in each cell, so that it survives pasting into Word."""

    # On a phone, a wide table puts each row's prose on a line of its own, and shares out the next by need.
    is_stacked = table.prose == 0 and len(table.header) > 3
    full = [cells for cells in table.rows if not table.is_heading(cells)]
    needs = [
        max([*map(len, head.split()), *(len(str(cells[column])) for cells in full), 1]) + 2
        for column, head in enumerate(table.header)
    ]

    def row(cells: Sequence[object], name: str, scope: str = "") -> str:
        if table.is_heading(cells):
            heading = f'<td class="prose" colspan="{len(table.header)}" style="text-align:left">'
            return _tag("tr", f"{heading}{escape_html(cells[0])}</td>", "heading")
        written = ""
        for column, cell in enumerate(cells):
            kind = "number" if column in table.right else "prose" if column == table.prose else "text"
            side = "right" if column in table.right else "left"
            side += f";flex-grow:{needs[column]}" * is_stacked
            written += f'<{name}{scope} class="{kind}" style="text-align:{side}">{escape_html(cell)}</{name}>'
        return _tag("tr", written)

    head = _tag("thead", row(table.header, "th", ' scope="col"'))
    body = _tag("tbody", "\n".join(row(cells, "td") for cells in table.rows))
    return _tag("table", head + body, "with-prose" * is_stacked)
