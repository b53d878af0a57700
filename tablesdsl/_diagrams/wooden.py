"""A board as a player sees it: a wooden case, turned pieces and dice, and where each place can be clicked."""

from __future__ import annotations

import itertools
from abc import abstractmethod
from collections.abc import Iterable, Sequence

from tablesdsl._diagrams.drawing import INKS, Box, Drawing, label
from tablesdsl._diagrams.grid import EDGE, SQUARE, GridDrawing
from tablesdsl._diagrams.scene import TALLEST, Scene, Stack, heights
from tablesdsl._ir import FREE

_COLUMN, _RADIUS, _FRAME, _RIM, _BAND, _DIE = 40, 17, 22, 12, 48, 32
_CASE, _WELL, _FIELD, _INLAY, _BRASS = "#5b3820", "#8a6440", "#dcb983", "#f4e6c8", "#c9a24a"
_POINTS = ("#8f2f22", "#2f4f43")
_PIECES = (("#f8efd9", "#b9a57c"), ("#2a2320", "#7d6e62"))  # each side's wood, and its turned rings
_CORNERS = [(-1, -1), (1, 1), (-1, 1), (1, -1)]
_PIPS = {
    1: [(0, 0)],
    2: _CORNERS[2:],
    3: [*_CORNERS[2:], (0, 0)],
    4: _CORNERS,
    5: [*_CORNERS, (0, 0)],
    6: [*_CORNERS, (-1, 0), (1, 0)],
}


class WoodenDrawing(Drawing):
    """A board to play on. It brings its own background, so it suits a light page and a dark one."""

    _paper, _ink, _caption_ink = _CASE, _INLAY, _INLAY
    _radius, _clearance, _count_size = _RADIUS, 10, 14

    @abstractmethod
    def box(self, place: int | str, side: int) -> Box:
        """A point, or one side's part of a tray."""

    @abstractmethod
    def _dice_centre(self, side: int) -> tuple[int, int]: ...

    def dice(self, faces: Sequence[int], spent: Iterable[bool], side: int, are_sticks: bool) -> str:
        x, y = self._dice_centre(side)
        pitch = 20 if are_sticks else _DIE + 8
        return "".join(
            f'<g transform="translate({x + pitch * (2 * i + 1 - len(faces)) // 2} {y}) '
            f'rotate({(face * 7 + i * 5) % 17 - 8})" opacity="{0.4 if is_spent else 1}">'
            f"{_stick(face) if are_sticks else _die(face, side)}</g>"
            for i, (face, is_spent) in enumerate(zip(faces, spent, strict=True))
        )

    def _piece(self, x: int, y: int, side: int, state: str) -> str:
        (wood, rings), radius = _PIECES[side], self._radius
        return (
            f'<g transform="translate({x} {y})"><circle cx="1" cy="2" r="{radius}" opacity=".35"/>'
            f'<g fill="{wood}" stroke="{rings}"><circle r="{radius}"/><circle r="{radius - 5}"/></g>'
            f"{'' if state == FREE else self._ring(0, 0, state)}</g>"
        )


class WoodenTables(WoodenDrawing):
    """A hinged case with inlaid points. Hit pieces wait on its bar, and the others in trays at its ends."""

    def __init__(self, scene: Scene) -> None:
        self._scene, rows = scene, scene.rows
        self._depth = 2 * _RADIUS * (TALLEST if len(rows) < 3 else 3)
        self._first = _RIM + (_COLUMN + _RIM) * ("hand" in scene.holdings)
        self._columns: dict[int, tuple[Box, bool]] = {}  # with whether the pieces hang from the top
        self._panels = [(_FRAME, self._depth * min(len(rows), 2) + _BAND)]  # the top and height of each
        for _ in rows[2:]:
            self._panels.append((sum(self._panels[-1]) + _FRAME, self._depth))
        for index, row in enumerate(rows):
            top, height = self._panels[max(index - 1, 0)]
            hangs = scene.hangs(index)
            y = top if hangs else top + height - self._depth
            for column, point in enumerate(row):
                if point:
                    self._columns[point] = Box(self._left(column), y, _COLUMN, self._depth), hangs
        self._has_bar = len(rows[0]) == 2 * scene.table
        self._trays = {"hand": _RIM} if "hand" in scene.holdings else {}
        x = self._left(len(rows[0]) - 1) + _COLUMN + _RIM
        for place in scene.holdings:
            if place == "bar" and self._has_bar:
                self._trays[place] = self._left(scene.table) - _COLUMN
            elif place != "hand":
                self._trays[place], x = x, x + _COLUMN + _RIM
        super().__init__(scene, x, sum(self._panels[-1]) + _FRAME)

    def box(self, place: int | str, side: int) -> Box:
        return self._column(place, side)[0]

    def pieces(self, place: int | str, stacks: tuple[Stack, ...]) -> str:
        if isinstance(place, int):
            return self._pile(*self._columns[place], stacks)
        by_side = (tuple(stack for stack in stacks if stack.side == side) for side in (0, 1))
        return "".join(self._pile(*self._column(place, side), held) for side, held in enumerate(by_side))

    def _left(self, column: int) -> int:
        return self._first + (column + column // self._scene.table) * _COLUMN

    def _column(self, place: int | str, side: int) -> tuple[Box, bool]:
        if isinstance(place, int):
            return self._columns[place]
        top, height = self._panels[0]
        half = height // 2 - 4
        box = Box(self._trays[place], top if side else top + height - half, _COLUMN, half)
        return box, bool(side) != (place == "bar")  # those on the bar gather at its middle

    def _centre(self, place: int | str, side: int) -> tuple[int, int]:
        box, hangs = self._column(place, side)
        pile = [s for s in self._scene.stacks.get(place, ()) if isinstance(place, int) or s.side == side]
        along = min(_RADIUS * (2 * max(sum(s.pieces for s in pile), 1) - 1), box.height - _RADIUS)
        return box.x + _COLUMN // 2, box.y + (along if hangs else box.height - along)

    def _dice_centre(self, side: int) -> tuple[int, int]:
        table = self._scene.table
        left = self._left(0 if side else len(self._scene.rows[0]) - table)
        return left + table * _COLUMN // 2, _FRAME + _BAND // 2 + self._depth * self._scene.hangs(0)

    def _board(self) -> str:
        scene, parts = self._scene, [_grain(Box(0, 0, self._width, self._bottom), "#2e1a0c")]
        tables = range(0, len(scene.rows[0]), scene.table)
        for (top, height), first in itertools.product(self._panels, tables):
            field = Box(self._left(first), top, scene.table * _COLUMN, height)
            parts += (_sunk(field, _FIELD), _grain(field, "#9a6f3a"))
            if first:
                parts.append(_hinges(field.x - _COLUMN // 2, top, height))
        for point, (box, hangs) in self._columns.items():
            base, way = (box.y, 1) if hangs else (box.y + box.height, -1)
            parts.append(
                f'<path d="M{box.x + 2} {base}l{_COLUMN // 2 - 2} {way * (box.height - 8)}'
                f'L{box.x + _COLUMN - 2} {base}z" fill="{_POINTS[point % 2]}" stroke="{_INLAY}"/>'
            )
            parts.append(label(box.x + _COLUMN // 2, base - way * 12, point, _INLAY, size=14))
        for place, x in self._trays.items():
            if place != "bar" or not self._has_bar:
                parts += (_sunk(self.box(place, side), _WELL) for side in (0, 1))
                parts.append(label(x + _COLUMN // 2, sum(self._panels[0]) + 12, place, _INLAY, size=13))
        return "".join(parts)

    def _pile(self, box: Box, hangs: bool, stacks: tuple[Stack, ...]) -> str:
        drawn = heights(stacks)
        pitch = min(2 * _RADIUS, (box.height - 2 * _RADIUS) // max(sum(drawn) - 1, 1))
        ys = (box.y + (up if hangs else box.height - up) for up in itertools.count(_RADIUS, pitch))
        return self._stacked(box.x + _COLUMN // 2, ys, stacks, drawn)


class WoodenGrid(WoodenDrawing, GridDrawing):
    """A board of squares on a wooden table, with room below it for the dice."""

    _radius, _tray, _below = 15, _WELL, _BAND

    def box(self, place: int | str, side: int) -> Box:
        if isinstance(place, int):
            return Box(*self._corners[place], SQUARE, SQUARE)
        half = self._height // 2 - EDGE
        return Box(self._centre(place, side)[0] - 19, EDGE + side * half, 38, half)

    def _dice_centre(self, side: int) -> tuple[int, int]:
        return self._board_width * (1 if side else 3) // 4, self._height + _BAND // 2

    def _board(self) -> str:
        return _grain(Box(0, 0, self._width, self._bottom), "#2e1a0c") + super()._board()


def wooden_drawing(scene: Scene) -> WoodenDrawing:
    return WoodenGrid(scene) if scene.is_grid else WoodenTables(scene)


def _sunk(box: Box, fill: str) -> str:
    return Box(box.x - 2, box.y - 2, box.width + 4, box.height + 4).filled("#301c0e", 3) + box.filled(fill)


def _grain(box: Box, colour: str) -> str:
    xs = (box.x + x + x * x % 11 for x in range(5, box.width - 16, 17))
    lines = "".join(f"M{x} {box.y}q{x % 9 - 4} {box.height // 2} 0 {box.height}" for x in xs)
    return f'<path d="{lines}" fill="none" stroke="{colour}" opacity=".22"/>'


def _hinges(x: int, top: int, height: int) -> str:
    plates = (Box(x - 7, top + height * share // 6 - 14, 14, 28).filled(_BRASS, 2) for share in (1, 5))
    return f'{"".join(plates)}<path d="M{x} {top - _FRAME}v{height + 2 * _FRAME}" stroke="#24140a"/>'


def _die(face: int, side: int) -> str:
    half, (wood, edge) = _DIE // 2, _PIECES[side]
    pips = "".join(f'<circle cx="{8 * x}" cy="{8 * y}" r="3"/>' for x, y in _PIPS.get(face, ()))
    return (
        f'<g stroke="{edge}">{Box(-half, -half, _DIE, _DIE).filled(wood, 6)}</g>'
        f'<g fill="{INKS[side]}">{pips or label(0, 0, face, INKS[side], bold=True, size=16)}</g>'
    )


def _stick(face: int) -> str:
    """A two-sided lot, light side up when it counts."""
    return f'<g stroke="{_INLAY}">{Box(-6, -18, 12, 36).filled(_PIECES[not face][0], 5)}</g>'
