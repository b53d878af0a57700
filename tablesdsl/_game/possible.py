"""Refuses arrangements of pieces that a game's rules could never bring about."""

from __future__ import annotations

import itertools
from functools import cached_property

from tablesdsl._errors import LimitError, PositionError
from tablesdsl._ir import expressions as x
from tablesdsl._ir.clauses import COLOURS, MoveRule
from tablesdsl._ir.effects import Transfer
from tablesdsl._reference.plays import Engine
from tablesdsl._reference.state import Phase, State, Token


class Possible:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._rules = engine.rules
        self._start = engine.start(0)
        self._points = range(1, engine.rules.board.points + 1)

    def check(self, state: State) -> None:
        self._check_totals(state)
        for side, colour in enumerate(COLOURS):
            for place in self._rules.board.places[side]:
                held = [name for name in self._rules.states if self._count(state, side, place, name)]
                if held and place not in self._reachable[side]:
                    where = f"point {place}" if isinstance(place, int) else f"'{place}'"
                    raise PositionError(f"{colour} has a piece on {where}, where these rules never put one.")
                for name in self._held_down.intersection(held):
                    if not self._count(state, 1 - side, place) or isinstance(place, str):
                        raise PositionError(
                            f"{colour}'s piece on {place} is {name}, but no enemy piece is on it."
                        )
        shared = self._shared_points(state)
        if shared and not self._sharing_occurs:
            raise PositionError(
                f"both sides have pieces on point {shared[0]}, which these rules never allow."
            )

    def _count(self, state: State, side: int, place: int | str, name: str = x.FREE) -> int:
        return state.counts[self._index(side, place, name)]

    def _index(self, side: int, place: int | str, name: str = x.FREE) -> int:
        return self._engine.meaning.index(side, name, self._rules.board.slot_of[side][place])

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
        ends = [node.destination for node in (*rules.all(MoveRule), *rules.nodes(Transfer))]
        strays = rules.owners_change or any(
            isinstance(end, x.Spot) and end.frame is not x.Frame.OWN for end in ends
        )
        strays = strays or any(
            node.becoming.side is x.Side.ENEMY and isinstance(node.destination, x.Spot)
            for node in (*rules.all(MoveRule), *rules.nodes(Transfer))
        )
        return [
            {*(self._points if strays else route), *rules.holdings, *(pile.place for pile in setup.piles)}
            for route, setup in zip(rules.board.routes, rules.setups, strict=True)
        ]

    @cached_property
    def _held_down(self) -> set[str]:
        """The states that a piece takes only from an enemy's landing on it, and that rules can lift again."""
        rules = self._rules
        on_landing = [node for node in x.walk(rules.hooks("landing")) if isinstance(node, Transfer)]
        pinning = [
            node
            for node in on_landing
            if node.pieces.side is x.Side.ENEMY and node.origin == node.destination
        ]
        others = [node for node in (*rules.all(MoveRule), *rules.nodes(Transfer)) if node not in pinning]
        set_out = {pile.state for setup in rules.setups for pile in setup.piles}
        lifted = {node.pieces.state for node in others if isinstance(node, Transfer)}
        made = {node.becoming.state or x.FREE for node in pinning} - {node.becoming.state for node in others}
        return (made & lifted) - set_out - {x.FREE}

    def _shared_points(self, state: State) -> list[int]:
        return [
            point for point in self._points if self._count(state, 0, point) and self._count(state, 1, point)
        ]

    @cached_property
    def _sharing_occurs(self) -> bool:
        """Tries landing on one enemy piece and on two, on every point, with every flag down and up."""
        if self._shared_points(self._start):
            return True
        if not self._rules.has_contact and len(self._rules.states) > 1:
            return True  # a piece can come free where it stands, which no landing shows
        trials = itertools.product((0, 1), (1, 2), (0, 1), self._points)
        return any(self._lands_beside(*trial) for trial in trials)

    def _lands_beside(self, side: int, enemies: int, flags: int, point: int) -> bool:
        rules, engine = self._rules, self._engine
        route, enemy_start = rules.board.routes[side], rules.board.routes[1 - side][0]
        if point not in route:
            return False
        step, die = route.index(point), rules.face_values[0]
        entries = [("bar", step + 1), ("hand", step + 1)] if step + 1 in rules.face_values else []
        for source, number in [*entries, *([(route[step - die], die)] if step >= die else [])]:
            state = engine.start(side)
            state.counts = [0] * len(state.counts)
            state.counters = [flags if c.is_flag else c.initial for c in rules.counters for _ in COLOURS]
            state.counts[self._index(1 - side, point)] = enemies
            state.counts[self._index(side, source)] += 1
            # A hit piece may be sent back to where the hitter's side stands.
            state.counts[self._index(side, enemy_start)] += enemy_start != point
            state.phase, state.tokens = Phase.PLAY, (Token(number, 1, 0),)
            try:
                if any(
                    self._shared_points(engine.after(state, a, judge=False)) for a in engine.candidates(state)
                ):
                    return True
            except LimitError:
                continue
        return False
