"""Refuses arrangements of pieces that a game's rules could never bring about."""

from __future__ import annotations

import itertools
from functools import cached_property

from tablesdsl._errors import PositionError
from tablesdsl._ir import COLOURS, Transfer, expressions as x, held_states, on_board
from tablesdsl._reference import Engine, State, landings


class Possible:
    """A check that a position could arise under the rules of one game."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._rules = engine.rules
        self._count = engine.evaluator.held
        self._start = engine.start(0)
        self._points = range(1, engine.rules.board.points + 1)

    def check(self, state: State) -> None:
        self._check_totals(state)
        for side, colour in enumerate(COLOURS):
            for place in self._rules.board.slots_on[side]:
                held = [name for name in self._rules.states if self._count(state, side, place, name)]
                if held and place not in self._reachable[side]:
                    where = f"point {place}" if isinstance(place, int) else f"'{place}'"
                    raise PositionError(f"{colour} has a piece on {where}, where these rules never put one.")
                for name in self._held_down.intersection(held):
                    if not self._count(state, 1 - side, place) or isinstance(place, str):
                        raise PositionError(
                            f"{colour}'s piece on {place} is {name}, but no enemy piece is on it."
                        )
        are_all_off = sum(state.counts) == self._count(state, 0, "off") + self._count(state, 1, "off")
        if are_all_off and all(self._engine.has_ended(state, side) for side in (0, 1)):
            raise PositionError(
                "both sides have borne off every piece, and the game ends when the first does."
            )
        shared = self._shared_points(state)
        if shared and not self._sharing_occurs:
            raise PositionError(
                f"both sides have pieces on point {shared[0]}, which these rules never allow."
            )

    def _check_totals(self, state: State) -> None:
        half = len(state.counts) // 2
        parts = {"the two sides have": slice(None)}
        if not self._rules.owners_change:
            parts = {"white has": slice(half), "black has": slice(half, None)}
        for who, part in parts.items():
            found, wanted = sum(state.counts[part]), sum(self._start.counts[part])
            if found != wanted:
                raise PositionError(
                    f"{who} {found} pieces here, and must have {wanted}. Count those that are 'off' too."
                )

    @cached_property
    def _reachable(self) -> list[set[int | str]]:
        rules = self._rules
        strays = rules.owners_change or any(
            isinstance(end := shift.destination, x.Spot) and (end.frame.value != shift.becoming.side.value)
            for shift in rules.shifts
            if shift.destination != shift.origin
        )
        set_out = [{on_board(pile.place) for pile in setup.piles} for setup in rules.setups]
        points = (self._points, self._points) if strays else rules.board.routes
        return [{*points[side], *rules.holdings, *set_out[side]} for side in (0, 1)]

    @cached_property
    def _held_down(self) -> set[str]:
        """The states that a piece takes only from an enemy's landing on it, and that rules can lift again."""
        rules = self._rules
        made_otherwise = {
            shift.becoming.state for shift in rules.shifts if shift.pieces.side is not x.Side.ENEMY
        }
        set_out = {pile.state for setup in rules.setups for pile in setup.piles}
        lifted = {transfer.pieces.state for transfer in rules.nodes(Transfer)}
        return {state for state in held_states(rules) - set_out if state in lifted - made_otherwise}

    def _shared_points(self, state: State) -> list[int]:
        return [
            point for point in self._points if self._count(state, 0, point) and self._count(state, 1, point)
        ]

    @cached_property
    def _sharing_occurs(self) -> bool:
        """Tries landing on one enemy piece and on two, on every point."""
        if self._shared_points(self._start):
            return True
        if not self._rules.has_contact and len(self._rules.states) > 1:
            return True  # a piece can come free where it stands, which no landing shows
        trials = itertools.product((0, 1), (1, 2), self._points)
        return any(self._lands_beside(*trial) for trial in trials)

    def _lands_beside(self, side: int, enemies: int, point: int) -> bool:
        # A hit piece may be sent back to where the hitter's side stands.
        enemy_start = self._rules.board.routes[1 - side][0]
        standing = {(side, enemy_start): int(enemy_start != point), (1 - side, point): enemies}
        return any(map(self._shared_points, landings(self._engine, side, point, standing)))
