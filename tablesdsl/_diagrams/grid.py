"""The SVG of a board of squares, which may have gaps and marks."""

from __future__ import annotations

from tablesdsl._diagrams.drawing import FILLS, INKS, Box, Drawing, arrow_along, label, step_disc
from tablesdsl._diagrams.scene import PLAYERS, Scene, Stack

SQUARE, EDGE, _TRAY, _CAPTION = 52, 8, 50, 20
# The tint of a marked square and the sign in its corner, for each kind of mark in turn.
_TINTS = ("#e3a587", "#a9c9de", "#b9d3a2", "#d7b6d9", "#e8d070")
_SIGNS = (
    "M0 -7L2 -2L7 0L2 2L0 7L-2 2L-7 0L-2 -2z",
    "M-5 -5H5V5H-5z",
    "M0 -6L6 5H-6z",
    "M-6 -2H6V2H-6z",
    "M0 6L6 -5H-6z",
)


class GridDrawing(Drawing):
    """A board drawn as squares.

    Routes that meet but differ are drawn on a board each, one below the other.
    """

    _tray, _below = "#e9e4da", 0  # the colour of the trays, and the room to leave under the board

    def __init__(self, scene: Scene) -> None:
        self._corners = {
            point: (EDGE + column * SQUARE, EDGE + index * SQUARE)
            for index, row in enumerate(scene.rows)
            for column, point in enumerate(row)
            if point
        }
        self._kinds = list(dict.fromkeys(scene.marks.values()))
        self._boards = 2 if scene.routes_cross else 1
        self._board_width = len(scene.rows[0]) * SQUARE + 2 * EDGE
        self._height = max(len(scene.rows), 2 * bool(scene.holdings)) * SQUARE + 2 * EDGE
        bottom = self._boards * self._height + max(_CAPTION * bool(scene.holdings), self._below)
        super().__init__(scene, self._board_width + _TRAY * len(scene.holdings), bottom)

    def pieces(self, place: int | str, stacks: tuple[Stack, ...]) -> str:
        """One piece stands for each stack, with the count on it if there are several."""
        parts = []
        for stack in stacks:
            beside = [other for other in stacks if isinstance(place, int) or other.side == stack.side]
            x, y = self._centre(place, stack.side)
            x += round(24 * (beside.index(stack) / (len(beside) - 1) - 0.5)) if beside[1:] else 0
            parts.append(self._piece(x, y, stack.side, stack.state))
            parts.append(label(x, y, stack.pieces, INKS[stack.side], bold=True) if stack.pieces > 1 else "")
        return "".join(parts)

    def _centre(self, place: int | str, side: int) -> tuple[int, int]:
        if isinstance(place, int):
            x, y = self._corners[place]
            return x + SQUARE // 2, y + SQUARE // 2 + 6
        x = self._board_width + _TRAY * self._scene.holdings.index(place) + _TRAY // 2
        return x, self._height - EDGE - SQUARE // 2 if side else EDGE + SQUARE // 2

    def _board(self) -> str:
        parts = [
            self._square(point, x, y + board * self._height)
            for board in range(self._boards)
            for point, (x, y) in self._corners.items()
        ]
        for place in self._scene.holdings:
            x, height = self._centre(place, 0)[0], self._height - 2 * EDGE
            parts.append(Box(x - 19, EDGE, 38, height).filled(self._tray, 4))
            parts.append(label(x, self._height + 4, place, self._ink))
        return "".join(parts)

    def _square(self, point: int, x: int, y: int) -> str:
        fill, sign = "#ead9b5", ""
        if (mark := self._scene.marks.get(point)) is not None:
            fill = self._tint(mark)
            sign = f'<g transform="translate({x + SQUARE - 10} {y + 10})">{self._sign(mark)}</g>'
        return (
            f'<rect x="{x}" y="{y}" width="{SQUARE}" height="{SQUARE}" fill="{fill}" stroke="#6b4a2f" '
            f'stroke-width="2"/>{label(x + 10, y + 10, point, "#444", size=11)}{sign}'
        )

    def _tint(self, mark: str) -> str:
        return _TINTS[self._kinds.index(mark) % len(_TINTS)]

    def _sign(self, mark: str) -> str:
        return f'<path d="{_SIGNS[self._kinds.index(mark) % len(_SIGNS)]}" fill="#6b4a2f"/>'

    def _routes(self) -> str:
        parts = []
        for side, route in enumerate(dict.fromkeys(self._scene.routes)):
            stops = [self._stop(route, step, side) for step in range(len(route))]
            (x1, y1), (x2, y2) = stops[-2:] if stops[1:] else ((stops[0][0] - 1, stops[0][1]), stops[0])
            is_across = abs(x2 - x1) >= abs(y2 - y1)
            ahead = 25 if (x2 > x1 if is_across else y2 > y1) else -25
            beyond = (x2 + ahead, y2) if is_across else (x2, y2 + ahead)
            parts.append(arrow_along([*stops, beyond], FILLS[side], INKS[side]))
            parts += (step_disc(x, y, step, side) for step, (x, y) in enumerate(stops, 1))
        return "".join(parts)

    def _stop(self, route: tuple[int, ...], step: int, side: int) -> tuple[int, int]:
        """The two passes of a square stand apart on it."""
        point = route[step]
        x, y = self._centre(point, side)
        aside = 0 if route.count(point) == 1 else -1 if route.index(point) == step else 1
        return x + 11 * aside, y + 6 * aside + 2 * abs(aside) + self._height * side * (self._boards - 1)

    def _key_entries(self) -> list[tuple[str, str]]:
        entries = super()._key_entries()
        if len(set(self._scene.routes)) == 1:
            entries[: len(PLAYERS)] = [(entries[0][0], "each player's steps")]
        return entries + [(self._swatch(mark), mark) for mark in self._kinds]

    def _swatch(self, mark: str) -> str:
        return f'<rect x="-9" y="-9" width="18" height="18" fill="{self._tint(mark)}"/>{self._sign(mark)}'
