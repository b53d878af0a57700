"""The places of a game, and the slots in which the engines count a side's pieces.

A side's slots follow its own route: 0 is the bar, 1 to `steps` the route, then off, then the hand, then
the board points that the route leaves out. So a move is an addition, whoever makes it, and a point that
the route passes twice has two slots. If pieces can be put out of the game, they have the last slot.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from tablesdsl._ir.expressions import Frame, Zone

BAR_SLOT = 0


@dataclass(frozen=True)
class SecondPass:
    """A point, for a piece whose route has come to it for the second time."""

    point: int

    def __str__(self) -> str:
        return f"{self.point} again"


SlotPlace: TypeAlias = int | str | SecondPass  # what a slot stands for; a str is the value of a Zone


def on_board(place: SlotPlace) -> int | str:
    """The point or the zone, whichever pass it is."""
    return place.point if isinstance(place, SecondPass) else place


@dataclass(frozen=True)
class Board:
    """The points of a game, and the route of each side over them."""

    points: int
    routes: tuple[tuple[int, ...], tuple[int, ...]]  # White's and Black's: equal in steps and in points
    has_out: bool = False  # whether pieces can be put out of the game

    @cached_property
    def steps(self) -> int:
        return len(self.routes[0])

    @cached_property
    def passes(self) -> int:
        """The most times that a route passes one point: 1 or 2."""
        return 1 if len(set(self.routes[0])) == self.steps else 2

    @cached_property
    def off_slot(self) -> int:
        return self.steps + 1

    @cached_property
    def hand_slot(self) -> int:
        return self.steps + 2

    @cached_property
    def slots(self) -> int:
        return len(self.places[0])

    @cached_property
    def places(self) -> tuple[tuple[SlotPlace, ...], ...]:
        """For each side, the point or the zone that each slot stands for."""
        every = range(1, self.points + 1)
        return tuple(
            (
                "bar",
                *(SecondPass(point) if point in route[:step] else point for step, point in enumerate(route)),
                "off",
                "hand",
                *(point for point in every if point not in route),
                *["out"] * self.has_out,
            )
            for route in self.routes
        )

    @cached_property
    def slot_of(self) -> tuple[dict[SlotPlace, int], ...]:
        return tuple({place: slot for slot, place in enumerate(places)} for places in self.places)

    @cached_property
    def slots_on(self) -> tuple[dict[int | str, tuple[int, ...]], ...]:
        """For each side, all the slots of each point or zone, in the order of the route."""
        sides: tuple[dict[int | str, tuple[int, ...]], ...] = ({}, {})
        for slots, places in zip(sides, self.places, strict=True):
            for slot, place in enumerate(map(on_board, places)):
                slots[place] = (*slots.get(place, ()), slot)
        return sides

    def numbering(self, frame: Frame, mover: int) -> tuple[int, ...]:
        """The board points that a frame numbers from 1."""
        if frame is Frame.BOARD:
            return tuple(range(1, self.points + 1))
        return self.routes[mover if frame is Frame.OWN else 1 - mover]

    def zone_slots(self, zone: Zone) -> tuple[int, ...]:
        out = (self.slots - 1,) if self.has_out else ()
        holdings = {
            Zone.BAR: (BAR_SLOT,),
            Zone.OFF: (self.off_slot,),
            Zone.HAND: (self.hand_slot,),
            Zone.OUT: out,
        }
        if zone in holdings:
            return holdings[zone]
        left_out = {
            Zone.BOARD: sum(holdings.values(), ()),
            Zone.IN_PLAY: (self.off_slot, *out),
            Zone.ANYWHERE: (),
        }
        return tuple(slot for slot in range(self.slots) if slot not in left_out[zone])

    @cached_property
    def pips(self) -> tuple[int, ...]:
        """The pips that a piece in each slot has to go. One out of the game counts the whole way."""
        whole = self.steps + 1
        return (*range(whole, -1, -1), *[whole] * (self.slots - whole - 1))
