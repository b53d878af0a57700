"""What a diagram shows, whether it is drawn as text or as SVG."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from tablesdsl._ir import FREE, MoveRule, Points, Rules, SecondPass, Setup, SlotPlace, on_board
from tablesdsl._reference import State

PLAYERS = ("White", "Black")
HOLDINGS = {"hand": "in hand", "bar": "on the bar", "off": "off", "out": "out of the game"}
RETURNING = "returning"  # shown like a state: a piece on its second pass of a point
TABLE = 6  # points between the divisions of a row
TALLEST = 5  # pieces drawn on one point; a taller pile shows its count


class Stack(NamedTuple):
    """The pieces of one side, in one state, on one place."""

    side: int
    state: str
    pieces: int


@dataclass(frozen=True)
class Scene:
    """A board with what stands on it, ready to be drawn."""

    rows: tuple[tuple[int | None, ...], ...]  # the far row first, each from the left; None is a gap
    stacks: Mapping[int | str, tuple[Stack, ...]] = field(default_factory=dict)  # the lowest first
    holdings: tuple[str, ...] = ()
    states: tuple[str, ...] = ()  # those other than free
    routes: tuple[tuple[int, ...], ...] = ()  # only if they are to be drawn
    is_grid: bool = False  # whether the points are squares, and not the triangles of a tables board
    marks: Mapping[int, str] = field(default_factory=dict)  # the name of the mark on each marked square

    @property
    def table(self) -> int:
        """How many columns stand together."""
        width = len(self.rows[0])
        return TABLE if width % TABLE == 0 else width

    @property
    def routes_cross(self) -> bool:
        """Whether the routes differ and yet share a point, so that a grid cannot show both at once."""
        return len(set(self.routes)) > 1 and not set(self.routes[0]).isdisjoint(self.routes[1])

    def hangs(self, row: int) -> bool:
        """Whether a row's pieces are stacked downwards from its edge."""
        return row == 0 and len(self.rows) > 1

    def describe(self) -> str:
        """The position in words, for those who cannot see the picture."""
        return " ".join(f"{line}." for line in self.held_on(self.stacks))

    def held_on(self, places: Collection[int | str]) -> Iterator[str]:
        """A line for each player who has pieces in these places."""
        for side, name in enumerate(PLAYERS):
            stacks = ((stack, place) for place in places for stack in self.stacks.get(place, ()))
            if held := [describe_stack(stack, place) for stack, place in stacks if stack.side == side]:
                yield f"{name}: {', '.join(held)}"


def describe_stack(stack: Stack, place: int | str) -> str:
    state = "" if stack.state == FREE else f" {stack.state.replace('_', ' ')}"
    return f"{stack.pieces}{state} {HOLDINGS[place] if isinstance(place, str) else f'on point {place}'}"


def heights(stacks: tuple[Stack, ...]) -> list[int]:
    """How many pieces of each stack to draw, so that they fit on their point."""
    drawn = [min(stack.pieces, TALLEST) for stack in stacks]
    while sum(drawn) > TALLEST and max(drawn) > 1:
        drawn[drawn.index(max(drawn))] -= 1
    return drawn


def lay_out(points: Points) -> tuple[tuple[int | None, ...], ...]:
    """The numbers wind from the near left corner; on three rows they begin in the middle, as in Rome."""
    if points.grid:
        return points.grid
    rows = []
    for index, first in enumerate(range(1, points.count + 1, points.row)):
        row = tuple(point if point <= points.count else None for point in range(first, first + points.row))
        rows.append(row[::-1] if index % 2 else row)
    return (rows[1], rows[0], rows[2]) if len(rows) == 3 else tuple(reversed(rows))


def board_scene(rules: Rules) -> Scene:
    points = rules.all(Points)[0]
    marks = {point: name for name, marked in points.marks for point in marked}
    return Scene(lay_out(points), is_grid=bool(points.grid), marks=marks)


def route_scene(rules: Rules) -> Scene:
    return replace(board_scene(rules), routes=rules.board.routes)


def start_scene(rules: Rules) -> Scene:
    piles = (
        (pile.place, Stack(side, pile.state, pile.count))
        for side, setup in enumerate(rules.setups if rules.all(Setup) else ())
        for pile in setup.piles
    )
    return _scene(rules, piles)


def state_scene(rules: Rules, state: State) -> Scene:
    counts = iter(state.counts)
    piles = (
        (place, Stack(side, name, next(counts)))
        for side in (0, 1)
        for name in rules.states
        for place in rules.board.places[side]
    )
    return _scene(rules, piles)


def _scene(rules: Rules, piles: Iterable[tuple[SlotPlace, Stack]]) -> Scene:
    totals: dict[int | str, dict[tuple[int, str], int]] = {}
    for place, (side, state, pieces) in piles:
        if pieces:
            held = totals.setdefault(on_board(place), {})
            kind = side, _returning(state) if isinstance(place, SecondPass) else state
            held[kind] = held.get(kind, 0) + pieces
    # A piece that cannot move lies under the others, and one that is special but can move lies on top.
    movable = {FREE, *(move.pieces.state or FREE for move in rules.all(MoveRule))}
    movable |= {*map(_returning, movable)}
    stacks = {
        place: tuple(
            Stack(*kind, totals[place][kind])
            for kind in sorted(totals[place], key=lambda kind: (kind[1] in movable, kind[1] != FREE, kind))
        )
        for place in (*range(1, rules.board.points + 1), *HOLDINGS)
        if place in totals
    }
    holdings = tuple(name for name in HOLDINGS if name in rules.holdings or name in stacks)
    states = (*rules.states[1:], *(map(_returning, rules.states) if rules.board.passes > 1 else ()))
    return replace(board_scene(rules), stacks=stacks, holdings=holdings, states=states)


def _returning(state: str) -> str:
    return RETURNING if state == FREE else f"{state}_{RETURNING}"
