"""Positions in a form that belongs to neither game, so that they can be set up in both."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from tablesdsl._game import Game, engine_of, rules_of
from tablesdsl._ir import SlotPlace
from tablesdsl._reference import State


class Kind(NamedTuple):
    """Pieces that are alike."""

    side: int
    state: str
    place: SlotPlace


@dataclass
class PortablePosition:
    """A position by place and name, which either game can set up."""

    pieces: dict[Kind, int]
    counters: dict[tuple[str, int], int]  # by name and side
    thrower: int

    def copy(self) -> PortablePosition:
        return PortablePosition(dict(self.pieces), dict(self.counters), self.thrower)

    def shift(self, source: Kind, target: Kind, count: int = 1) -> None:
        count = min(count, self.pieces[source])
        self.pieces[target] = self.pieces.get(target, 0) + count
        self.pieces[source] -= count
        if not self.pieces[source]:
            del self.pieces[source]

    def kinds(self, side: int) -> list[Kind]:
        return [kind for kind in self.pieces if kind.side == side]

    def fits(self, game: Game) -> bool:
        rules = rules_of(game)
        return all(
            kind.state in rules.states and kind.place in rules.board.slot_of[kind.side]
            for kind in self.pieces
        )

    def state(self, game: Game) -> State:
        piles = ((*kind, count) for kind, count in self.pieces.items())
        state = engine_of(game).start(self.thrower, piles)
        for index, counter in enumerate(rules_of(game).counters):
            for side in (0, 1):
                value = self.counters.get((counter.name, side), counter.initial)
                state.counters[2 * index + side] = int(bool(value)) if counter.is_flag else value
        return state


def kinds_of(game: Game) -> list[Kind]:
    """What each of a state's counts stands for."""
    rules = rules_of(game)
    places = rules.board.places
    return [Kind(side, name, place) for side in (0, 1) for name in rules.states for place in places[side]]


def to_portable(game: Game, state: State) -> PortablePosition:
    pieces = {kind: count for kind, count in zip(kinds_of(game), state.counts, strict=True) if count}
    counters = {
        (counter.name, side): state.counters[2 * index + side]
        for index, counter in enumerate(rules_of(game).counters)
        for side in (0, 1)
    }
    return PortablePosition(pieces, counters, state.thrower)
