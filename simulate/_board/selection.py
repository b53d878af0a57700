"""A move made by two clicks: on a piece, and then on where it is to go."""

from __future__ import annotations

from simulate._board.view import Control, Light, Place, spot_key
from simulate._play import (
    Blocked,
    Hop,
    MoveSequence,
    distinct_ways,
    has_piece,
    is_forbidden,
    journeys,
    no_piece_words,
    spell,
)
from tablesdsl import Move, Position, TablesError
from tablesdsl._game import game_of, state_of


class Selection:
    """The piece that a person has picked up in one position, and the choices that are open there."""

    def __init__(self, position: Position) -> None:
        self.position, self._game = position, game_of(position)
        self._side = state_of(position).mover
        self._legal = self._game.moves(position)
        self.drop()

    def drop(self) -> None:
        self.source: Place | None = None
        self._ways: list[MoveSequence] = []
        self._offered: list[tuple[Move, ...]] = [(move,) for move in self._legal if move.kind != "move"]

    def lights(self) -> dict[str, Light]:
        if self.source is None:
            return {spot_key(m.source, self._side): "source" for m in self._legal if m.kind == "move"}
        lights: dict[str, Light] = {spot_key(self.source, self._side): "selected"}
        return lights | {spot_key(way.moves[-1].target, self._side): "target" for way in self._ways}

    def choices(self) -> list[Control]:
        return [
            Control("button", "choose", self._words(moves), str(i)) for i, moves in enumerate(self._offered)
        ]

    def chosen(self, index: str) -> tuple[Move, ...]:
        if not index.isdecimal() or int(index) >= len(self._offered):
            raise TablesError("that choice is no longer open.")
        return self._offered[int(index)]

    def click(self, place: Place) -> tuple[Move, ...]:
        """The moves that the click completes, if it does. An illegal one raises `Blocked`."""
        source = self.source
        if ways := [way for way in self._ways if way.moves[-1].target == place]:
            direct = [way for way in ways if len(way.moves) == 1]
            first, *others = distinct_ways(self._game, direct or ways)
            if not others:
                return first.moves
            self._offered = [way.moves for way in (first, *others)]
            return ()
        self.drop()
        if place == source:
            return ()
        is_own = has_piece(self.position, place)
        if source is not None:
            # A click on another own piece picks that up instead, unless a rule is what stops the move.
            hop = Hop(source, place)
            if not is_own or place == "off" or is_forbidden(self.position, hop):
                raise Blocked(hop, MoveSequence((), self.position))
        if not is_own:
            raise TablesError(f"{no_piece_words(self.position, place)}.")
        self.source, self._ways = place, list(journeys(self._game, self.position, place))
        return ()

    @property
    def is_stuck(self) -> bool:
        """Whether the piece picked up can go nowhere."""
        return self.source is not None and not self._ways

    @property
    def is_ambiguous(self) -> bool:
        return any(moves[0].kind == "move" for moves in self._offered)

    def _words(self, moves: tuple[Move, ...]) -> str:
        move = moves[0]
        if move.kind != "move":
            return f"Name {move.die}" if move.kind == "name" else "Decline to play"
        words = spell(moves, self._offered)
        twins = [other[0] for other in self._offered if spell(other, self._offered) == words]
        if len({twin.step for twin in twins}) > 1:
            return f"{words}, from step {move.step}"
        return f"{words} ({(move.label or move.rule or '').replace('_', ' ')})" if twins[1:] else words
