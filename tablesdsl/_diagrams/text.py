"""A board in plain ASCII."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Mapping

from tablesdsl._diagrams.scene import HOLDINGS, PLAYERS, Scene, Stack, heights
from tablesdsl._ir import FREE

_MARKS = "*+^~!%&"  # one for each state that a piece can be in, other than free
_SIGNS = "#@$?:"  # one for each kind of marked square; any further kinds share the last
_CELL = 4


def draw_text(scene: Scene) -> str:
    lines = _grids(scene) if scene.is_grid else _rows(scene)
    return "\n".join(line.rstrip() for line in [*lines, *_legend(scene)])


def _rows(scene: Scene) -> Iterator[str]:
    for index, row in enumerate(scene.rows):
        if scene.routes:
            yield from [""] * bool(index) + _route_row(scene, row)
        else:
            yield from _row(scene, index)


def _line(scene: Scene, row: tuple[int | None, ...], cell: Callable[[int], object], edge: str) -> str:
    cells = [f"{cell(point) if point else '':>2}".ljust(3).rjust(_CELL) for point in row]
    tables = ("".join(cells[first : first + scene.table]) for first in range(0, len(cells), scene.table))
    return edge + edge.join(tables) + edge


def _row(scene: Scene, index: int) -> list[str]:
    row = scene.rows[index]
    columns = {point: _column(scene, scene.stacks.get(point, ())) for point in row if point}
    levels = [
        _line(scene, row, lambda point: "".join(columns[point][level : level + 1]), "|")  # noqa: B023
        for level in range(max(map(len, columns.values())) + 1)
    ]
    border = "+" + "+".join(["-" * _CELL * scene.table] * (len(row) // scene.table)) + "+"
    numbers = _line(scene, row, str, " ")
    if scene.hangs(index):
        return [numbers, border, *levels[:-1]]
    faces_the_far_row = index == 1
    return [*[border] * (not faces_the_far_row), *reversed(levels), border, numbers]


def _column(scene: Scene, stacks: tuple[Stack, ...]) -> list[str]:
    cells = []
    for stack, drawn in zip(stacks, heights(stacks), strict=True):
        letter, mark = PLAYERS[stack.side][0], _mark(scene, stack.state)
        cells += [f" {letter}{mark}"] * drawn
        if drawn < stack.pieces:
            cells[-1] = f"{stack.pieces}" if drawn > 1 else f"{stack.pieces}{letter}{mark}"
    return cells or ["."]


def _mark(scene: Scene, state: str) -> str:
    return "" if state == FREE else _MARKS[scene.states.index(state)]


def _route_row(scene: Scene, row: tuple[int | None, ...]) -> list[str]:
    lines = [f"{'point':<13}" + _line(scene, row, str, "|")]
    for name, route in zip(PLAYERS, scene.routes, strict=True):
        steps = {point: route.index(point) + 1 for point in route}
        along = [steps[point] for point in row if point in steps]
        arrow = "" if len(along) < 2 else " -->" if along == sorted(along) else ""
        arrow = " <--" if len(along) > 1 and along == sorted(along, reverse=True) else arrow
        cells = _line(scene, row, lambda point: steps.get(point, "."), "|")  # noqa: B023
        lines.append(f"{name}'s step {cells}{arrow}")
        later = {point: step for step, point in enumerate(route, 1) if step != steps[point]}
        if later.keys() & row:
            lines.append(f"{'and again':>12} " + _line(scene, row, lambda p: later.get(p, "."), "|"))  # noqa: B023
    return lines


def _grids(scene: Scene) -> Iterator[str]:
    """The board with its pieces; or one for each route, with the steps in their place."""
    if not scene.routes:
        yield from _grid(scene, {p: [_pile(scene, s) for s in held] for p, held in scene.stacks.items()})
        return
    steps: dict[str, dict[int | str, list[str]]] = {name: {} for name in PLAYERS}
    for name, route in zip(PLAYERS, scene.routes, strict=True):
        for step, point in enumerate(route, 1):
            steps[name].setdefault(point, []).append(f"({step})")
    if not scene.routes_cross:
        steps = {"Each player": steps["White"] | steps["Black"]}
    for name, own in steps.items():
        yield f"{name}'s steps, in brackets:"
        yield from _grid(scene, own)


def _pile(scene: Scene, stack: Stack) -> str:
    return f"{stack.pieces if stack.pieces > 1 else ''}{PLAYERS[stack.side][0]}{_mark(scene, stack.state)}"


def _grid(scene: Scene, contents: Mapping[int | str, list[str]]) -> Iterator[str]:
    """Each square has its number and its mark, and below them a line for each thing on it."""
    blank = (None,) * len(scene.rows[0])
    for above, row in itertools.pairwise([blank, *scene.rows, blank]):
        edges = [bool(upper or lower) for upper, lower in zip(above, row, strict=True)]
        yield _ruled(["-" * _CELL if edge else None for edge in edges], "+")
        if row is blank:
            break
        yield _ruled([f"{p:<3}{_sign(scene, p)}" if p else None for p in row], "|")
        held = [contents.get(point or 0, []) for point in row]
        for level in range(max(1, *map(len, held))):
            cells = ("".join(things[level : level + 1]).center(_CELL) for things in held)
            yield _ruled([cell if p else None for p, cell in zip(row, cells, strict=True)], "|")


def _ruled(cells: list[str | None], edge: str) -> str:
    """The cells of a line, with an edge on both sides of each that is not a gap."""
    pairs = itertools.pairwise([None, *cells, None])
    return "".join((edge if left or cell else " ") + (cell or " " * _CELL) for left, cell in pairs)


def _sign(scene: Scene, point: int) -> str:
    kinds = list(dict.fromkeys(scene.marks.values()))
    return _SIGNS[min(kinds.index(scene.marks[point]), len(_SIGNS) - 1)] if point in scene.marks else " "


def _legend(scene: Scene) -> Iterator[str]:
    if signs := dict.fromkeys(f"{_sign(scene, point)} {name}" for point, name in scene.marks.items()):
        yield "   ".join(signs)
    yield from scene.held_on(HOLDINGS)
    shown = {stack.state for stacks in scene.stacks.values() for stack in stacks}
    yield from (f"{_mark(scene, name)} {name.replace('_', ' ')}" for name in scene.states if name in shown)
