"""The parts of a board in SVG: what all boards share, and the triangles of a tables board."""

from __future__ import annotations

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from html import escape
from typing import NamedTuple

from tablesdsl._diagrams.scene import PLAYERS, TALLEST, Scene, Stack, heights
from tablesdsl._ir import FREE

_COLUMN, _PIECE, _EDGE, _DIVIDE, _NUMBERS, _TRAY, _KEY = 36, 26, 8, 12, 20, 50, 24
FILLS, INKS = ("#fffdf6", "#26221f"), ("#26221f", "#fffdf6")
_STATE_COLOURS = ("#d6281e", "#1b8fd6", "#2e9e4f")
_STATE_DASHES = ("none", "5 3", "2 2", "8 2")
_MOVED = "#0b62c4"


class Box(NamedTuple):
    """A rectangle of the picture."""

    x: int
    y: int
    width: int
    height: int

    def filled(self, fill: str, radius: int = 0) -> str:
        x, y, width, height = self
        return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}" fill="{fill}"/>'


class Drawing(ABC):
    """The geometry of one board, and the parts that are drawn on it."""

    _paper, _ink, _caption_ink = "#fff", "#444", "#222"
    _clearance = 0  # left at each end of the arrow of a move
    _count_size = 12  # of the figure on a tall pile

    def __init__(self, scene: Scene, width: int, bottom: int) -> None:
        self._scene, self._width, self._bottom = scene, max(width, 320), bottom

    @property
    def size(self) -> tuple[int, int]:
        """The width and height of the picture, without a caption."""
        return self._width, self._bottom + _KEY * self._key()[1]

    def frame(self, content: str, description: str, caption: str = "") -> str:
        """The whole picture, with `content` on the board."""
        key, lines = self._key()
        height, under = self._bottom + _KEY * lines, ""
        for line in caption.splitlines():
            under += label(self._width // 2, height + _KEY // 2, line, self._caption_ink, size=14)
            height += _KEY
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {self._width} {height}" '
            f'width="{self._width}" style="max-width:100%;height:auto" role="img" '
            f'aria-label="{escape(description)}" '
            f'font-family="sans-serif" font-size="12" text-anchor="middle">'
            f'<rect width="{self._width}" height="{height}" fill="{self._paper}"/>'
            f'{self._board()}{self._routes()}{key}{under}<g class="pieces">{content}</g></svg>'
        )

    def arrow(self, side: int, source: int | str, target: int | str) -> str:
        """Marks a move."""
        (x1, y1), (x2, y2) = (self._centre(place, side) for place in (source, target))
        if source == target:
            return f'<circle cx="{x1}" cy="{y1}" r="8" fill="none" stroke="{_MOVED}" stroke-width="3"/>'
        share = self._clearance / max(math.dist((x1, y1), (x2, y2)), 3 * self._clearance, 1)
        dx, dy = round(share * (x2 - x1)), round(share * (y2 - y1))
        return arrow_along([(x1 + dx, y1 + dy), (x2 - dx, y2 - dy)], _MOVED, "#fff")

    @abstractmethod
    def pieces(self, place: int | str, stacks: tuple[Stack, ...]) -> str:
        """The pieces on one point, or in one tray."""

    @abstractmethod
    def _centre(self, place: int | str, side: int) -> tuple[int, int]:
        """Where the arrow of a move begins or ends."""

    @abstractmethod
    def _board(self) -> str: ...

    def _routes(self) -> str:
        return ""

    def _stacked(self, x: int, ys: Iterator[int], stacks: tuple[Stack, ...], drawn: list[int]) -> str:
        """So many pieces of each stack, one on each level. The last has the count, if some are left out."""
        parts: list[str] = []
        for stack, height in zip(stacks, drawn, strict=True):
            own = list(itertools.islice(ys, height))
            parts += (self._piece(x, y, stack.side, stack.state) for y in own)
            if height < stack.pieces:
                ink = INKS[stack.side]
                parts.append(label(x, own[-1], stack.pieces, ink, bold=True, size=self._count_size))
        return "".join(parts)

    def _piece(self, x: int, y: int, side: int, state: str) -> str:
        disc = f'<circle cx="{x}" cy="{y}" r="{_PIECE / 2 - 0.5}" fill="{FILLS[side]}" stroke="#26221f"/>'
        return disc if state == FREE else disc + self._ring(x, y, state)

    def _ring(self, x: int, y: int, state: str) -> str:
        index = self._scene.states.index(state)
        colour = _STATE_COLOURS[index % len(_STATE_COLOURS)]
        return (
            f'<circle cx="{x}" cy="{y}" r="9" fill="none" stroke="{colour}" '
            f'stroke-width="3" stroke-dasharray="{_STATE_DASHES[index % len(_STATE_DASHES)]}"/>'
        )

    def _key_entries(self) -> list[tuple[str, str]]:
        """Each symbol, with its meaning."""
        steps = [
            (f'<circle r="8" fill="{fill}" stroke="#26221f"/>', f"{name}'s steps")
            for name, fill, _ in zip(PLAYERS, FILLS, self._scene.routes, strict=False)
        ]
        return steps + [(self._ring(0, 0, state), state.replace("_", " ")) for state in self._scene.states]

    def _key(self) -> tuple[str, int]:
        """The key, and how many lines it takes."""
        left = x = _EDGE + 10
        parts, line = [], 0
        for symbol, words in self._key_entries():
            if x > left and x + 15 + 7 * len(words) > self._width:
                x, line = left, line + 1
            y = self._bottom + _KEY // 2 + _KEY * line
            text = f'<text x="15" y="4" text-anchor="start" fill="{self._ink}">{escape(words)}</text>'
            parts.append(f'<g transform="translate({x} {y})">{symbol}{text}</g>')
            x += 40 + 7 * len(words)
        return "".join(parts), line + bool(parts)


class TablesDrawing(Drawing):
    """A board of triangles, on which the pieces are piled from the edge."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._depth = 92 if scene.routes else TALLEST * _PIECE + 12
        columns = len(scene.rows[0])
        self._board_width = self._left(columns - 1) + _COLUMN + _EDGE
        self._bases: dict[int, tuple[int, int, int]] = {}  # a point's x, its y, and the way it points
        self._panels: list[tuple[int, int]] = []  # the top and the height of each frame
        y = _NUMBERS if scene.hangs(0) else 0
        for index, row in enumerate(scene.rows):
            if index != 1:
                self._panels.append((y, self._depth * (2 if scene.hangs(index) else 1) + 2 * _EDGE))
                y += _EDGE
            base, way = (y, 1) if scene.hangs(index) else (y + self._depth, -1)
            self._bases |= {p: (self._left(i) + _COLUMN // 2, base, way) for i, p in enumerate(row) if p}
            y += self._depth + (0 if scene.hangs(index) else _EDGE + _NUMBERS)
        super().__init__(scene, self._board_width + _TRAY * len(scene.holdings), y)

    def pieces(self, place: int | str, stacks: tuple[Stack, ...]) -> str:
        if isinstance(place, int):
            return self._pile(self._bases[place], stacks)
        by_side = (tuple(stack for stack in stacks if stack.side == side) for side in (0, 1))
        return "".join(self._pile(self._base(place, side), held, 2) for side, held in enumerate(by_side))

    def _centre(self, place: int | str, side: int) -> tuple[int, int]:
        return self._along(self._base(place, side), 0.8)

    def _left(self, column: int) -> int:
        return _EDGE + column * _COLUMN + column // self._scene.table * _DIVIDE

    def _base(self, place: int | str, side: int) -> tuple[int, int, int]:
        if isinstance(place, int):
            return self._bases[place]
        x = self._board_width + _TRAY * self._scene.holdings.index(place) + _TRAY // 2 + 2
        return (x, _NUMBERS + _EDGE, 1) if side else (x, self._bottom - _NUMBERS - _EDGE, -1)

    def _along(self, base: tuple[int, int, int], share: float) -> tuple[int, int]:
        return base[0], base[1] + round(base[2] * share * self._depth)

    def _board(self) -> str:
        scene, parts = self._scene, []
        for top, height in self._panels:
            parts.append(
                f'<rect y="{top}" width="{self._board_width}" height="{height}" rx="4" fill="#6b4a2f"/>'
            )
            parts += (
                f'<rect x="{self._left(first)}" y="{top + _EDGE}" width="{scene.table * _COLUMN}" '
                f'height="{height - 2 * _EDGE}" fill="#ead9b5"/>'
                for first in range(0, len(scene.rows[0]), scene.table)
            )
        for point, (x, y, way) in self._bases.items():
            tip, half = self._along((x, y, way), 0.88)[1], _COLUMN // 2 - 1
            fill = "#c9a56e" if point % 2 else "#b5825a"
            parts.append(f'<path d="M{x - half} {y}L{x} {tip}L{x + half} {y}z" fill="{fill}"/>')
            parts.append(label(x, y - way * (_EDGE + _NUMBERS // 2), point, "#444"))
        for place in scene.holdings:
            x, height = self._base(place, 0)[0], self._bottom - 2 * _NUMBERS
            parts.append(Box(x - 19, _NUMBERS, 38, height).filled("#e9e4da", 4))
            parts.append(label(x, self._bottom - _NUMBERS // 2, place, "#444"))
        return "".join(parts)

    def _pile(self, base: tuple[int, int, int], stacks: tuple[Stack, ...], most: int = TALLEST) -> str:
        x, y, way = base
        drawn = [min(height, most if len(self._scene.rows) == 1 else TALLEST) for height in heights(stacks)]
        pitch = min(_PIECE, TALLEST * _PIECE // max(sum(drawn), 1))
        return self._stacked(x, itertools.count(y + way * (_PIECE // 2 + 1), way * pitch), stacks, drawn)

    def _routes(self) -> str:
        parts = []
        for side, route in enumerate(self._scene.routes):
            shares = ((0.24, 0.62)[side] + 0.2 * (point in route[:step]) for step, point in enumerate(route))
            bases = (self._bases[point] for point in route)
            stops = [self._along(base, share) for base, share in zip(bases, shares, strict=True)]
            path = [*self._bent(route, stops), self._beyond(stops)]
            parts.append(arrow_along(path, FILLS[side], INKS[side]))
            parts += (step_disc(x, y, step, side) for step, (x, y) in enumerate(stops, 1))
        return "".join(parts)

    def _bent(self, route: tuple[int, ...], stops: list[tuple[int, int]]) -> Iterable[tuple[int, int]]:
        """The stops, with corners that take a change of row round the stops between."""
        yield stops[0]
        for point, (x1, y1), (x2, y2) in zip(route, stops, stops[1:], strict=False):
            if x1 == x2:
                is_outer = abs(y1 - self._bases[point][1]) < self._depth / 2
                aside = (19 if is_outer else 14) * (1 if 2 * x1 > self._board_width else -1)
                yield from ((x1 + aside, y1), (x1 + aside, y2))
            yield x2, y2

    def _beyond(self, stops: list[tuple[int, int]]) -> tuple[int, int]:
        x, y = stops[-1]
        return x + (-24 if len(stops) > 1 and stops[-2][0] > x else 24), y


def step_disc(x: int, y: int, step: int, side: int) -> str:
    disc = f'<circle cx="{x}" cy="{y}" r="{12 if step == 1 else 9}" fill="{FILLS[side]}" stroke="#26221f"/>'
    return disc + label(x, y, step, INKS[side], bold=step == 1, size=10 + 3 * (step == 1))


def label(x: int, y: int, words: object, fill: str, bold: bool = False, size: int = 12) -> str:
    style = (' font-weight="bold"' if bold else "") + (f' font-size="{size}"' if size != 12 else "")
    return f'<text x="{x}" y="{y + size // 3}" fill="{fill}"{style}>{escape(str(words))}</text>'


def arrow_along(path: list[tuple[int, int]], colour: str, outline: str) -> str:
    (x1, y1), (x2, y2) = path[-2:]
    line = "M" + "L".join(f"{x} {y}" for x, y in path)
    angle = math.degrees(math.atan2(y2 - y1, x2 - x1))
    return (
        f'<g fill="none" stroke-linejoin="round"><path d="{line}" stroke="{outline}" stroke-width="4"/>'
        f'<path d="{line}" stroke="{colour}" stroke-width="2.5"/></g>'
        f'<path d="M2 0L-11 -7L-11 7z" fill="{colour}" stroke="{outline}" '
        f'transform="translate({x2} {y2}) rotate({angle:.0f})"/>'
    )
