"""One board, without the widget: it takes what the browser sends, and gives what the browser draws."""

from __future__ import annotations

import dataclasses
import textwrap
from typing import Any

from simulate._board.view import Mode
from simulate._play import Blocked, Numbering, why_refused
from tablesdsl import TablesError
from tablesdsl._diagrams import draw_text
from tablesdsl._english import sentence


class BoardSession:
    """The present mode of a board, and its latest view."""

    def __init__(self, mode: Mode) -> None:
        self.mode, self.view = mode, mode.view()

    def act(self, action: str, value: str = "") -> None:
        try:
            self.mode = self.mode.act(action, value)
        except Blocked as blocked:
            self.refuse(action, *why_refused(blocked, Numbering(self.mode.position)))
        except TablesError as error:
            self.refuse(action, sentence(str(error)))
        else:
            self.view = self.mode.view()

    def refuse(self, action: str, *lines: str) -> None:
        view = self.mode.view()
        # An agent that has failed is not asked again and again.
        is_waiting = view.is_waiting and action != "go on"
        self.view = dataclasses.replace(view, notice=list(lines), is_refusal=True, is_waiting=is_waiting)

    def to_dict(self) -> dict[str, Any]:
        view = self.view
        parts = {
            name: [vars(part) for part in getattr(view, name)]
            for name in ("spots", "choices", "tools", "panel")
        }
        return vars(view) | parts | {"picture": view.picture.svg()}

    def still(self, name: str = "still") -> dict[str, object]:
        """The board for a reader that cannot run a widget, by media type."""
        view = self.view
        lines = [view.detail, draw_text(view.picture.scene), view.status]
        picture = view.picture.svg(
            "\n".join(textwrap.fill(words, 60) for words in (view.caption, view.status) if words)
        )
        return {
            "image/svg+xml": picture.replace("<svg ", f'<svg class="{name}" ', 1),
            "text/plain": "\n".join(filter(None, lines)),
        }
