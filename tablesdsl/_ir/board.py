"""The places of a game, and the slots in which the engines count a side's pieces.

A side's slots follow its own route: 0 is the bar, 1 to `steps` the route, then off, then the hand, then
the board points that the route leaves out. So a move is an addition, whoever makes it.
"""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from tablesdsl._ir.expressions import Frame, Zone

BAR_SLOT = 0


@dataclass(frozen=True)
class Board:
    points: int
    routes: tuple[tuple[int, ...], tuple[int, ...]]  # White's and Black's, equally long

    @cached_property
    def steps(self) -> int:
        return len(self.routes[0])

    @cached_property
    def off_slot(self) -> int:
        return self.steps + 1

    @cached_property
    def hand_slot(self) -> int:
        return self.steps + 2

    @cached_property
    def slots(self) -> int:
        return self.points + 3

    @cached_property
    def places(self) -> tuple[tuple[int | str, ...], ...]:
        """For each side, the point or the zone that each slot stands for."""
        every = range(1, self.points + 1)
        return tuple(
            ("bar", *route, "off", "hand", *(point for point in every if point not in route))
            for route in self.routes
        )

    @cached_property
    def slot_of(self) -> tuple[dict[int | str, int], ...]:
        return tuple({place: slot for slot, place in enumerate(places)} for places in self.places)

    def numbering(self, frame: Frame, mover: int) -> tuple[int, ...]:
        """The board points that a frame numbers from 1."""
        if frame is Frame.BOARD:
            return tuple(range(1, self.points + 1))
        return self.routes[mover if frame is Frame.OWN else 1 - mover]

    def zone_slots(self, zone: Zone) -> tuple[int, ...]:
        holdings = {Zone.BAR: BAR_SLOT, Zone.OFF: self.off_slot, Zone.HAND: self.hand_slot}
        if zone in holdings:
            return (holdings[zone],)
        left_out = {Zone.BOARD: tuple(holdings.values()), Zone.IN_PLAY: (self.off_slot,), Zone.ANYWHERE: ()}
        return tuple(slot for slot in range(self.slots) if slot not in left_out[zone])

    @cached_property
    def pips(self) -> tuple[int, ...]:
        """The pips that a piece in each slot has to go."""
        whole = self.steps + 1
        return (*range(whole, -1, -1), *[whole] * (self.slots - whole - 1))
