"""Where to go on reading after a fault, so that one pass finds the next without inventing any."""

from __future__ import annotations

import re
from collections.abc import Container

from tablesdsl._syntax.quotations import OPENING_MARKS, closing_mark

_LANDMARK = re.compile(rf"#[^\n]*|[{{}}{OPENING_MARKS}]|^[^\S\n]*(\w+)", re.MULTILINE)
_OPENS_BLOCK = re.compile(r"[\w ]{0,40}\{")
_NEVER_NESTED = ("topic", "claim")


def next_statement(text: str, offset: int, depth: int, statements: Container[str]) -> int | None:
    """The start of the next line that surely begins a statement. `depth` brackets are open at `offset`."""
    while found := _LANDMARK.search(text, offset):
        offset = found.end()
        if found[1]:
            word, is_indented = found[1].lower(), found.start(1) > found.start()
            is_statement = word in statements or _OPENS_BLOCK.match(text, offset)
            if is_statement and (word in _NEVER_NESTED or (depth <= 0 and not is_indented)):
                return found.start(1)
        elif found[0] in "{}":
            depth += 1 if found[0] == "{" else -1
        elif found[0] in OPENING_MARKS:
            close = closing_mark(text, found.start())
            if close is None:
                return None
            offset = close + 1
    return None
