"""Positions, and how a game ended."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tablesdsl._ir import COLOURS, FREE, SecondPass, SlotPlace, saved_numbers
from tablesdsl._reference import NOBODY, Phase, State

if TYPE_CHECKING:
    from tablesdsl._game.game import Game


@dataclass(frozen=True)
class Outcome:
    """One of the ruleset's own endings. With no winner, the score is 0."""

    ending: str
    winner: str | None
    score: int

    def __str__(self) -> str:
        if self.winner:
            return f"{self.winner} wins {self.score} by {self.ending}"
        return f"no winner ({self.ending})"


class Position:
    """One moment of a game. It never changes: `Game.throw` and `Game.apply` give new ones."""

    __slots__ = ("_game", "_state")

    def __init__(self, game: Game, state: State) -> None:
        self._game = game
        self._state = state

    @property
    def mover(self) -> str:
        """Whose pieces move next; between turns, who throws next."""
        return COLOURS[self._state.mover]

    @property
    def decider(self) -> str:
        """Who makes the next choice: the mover, unless a rule gives it to the opponent."""
        return COLOURS[self._state.decider]

    @property
    def dice(self) -> tuple[int, ...]:
        """The throw in hand, highest die first; empty between turns."""
        return self._state.faces

    @property
    def pending(self) -> tuple[int, ...]:
        """The numbers still to play. One that a player has yet to name is 0."""
        return tuple(token.value for token in self._state.tokens for _ in range(token.left))

    @property
    def saved(self) -> tuple[int, ...]:
        """The numbers that the mover has saved up from earlier throws. They are among the `vars`."""
        return tuple(saved_numbers(self._game._rules.clauses, self.vars[self.mover]))

    @property
    def vars(self) -> dict[str, dict[str, int]]:
        """The counters and flags (0 or 1) of each player, and under `game` those that they share, if any."""
        held: dict[str, dict[str, int]] = {colour: {} for colour in COLOURS}
        for index, counter in enumerate(self._game._rules.counters):
            for side, holder in enumerate(COLOURS if counter.lifetime == "player" else ["game"]):
                held.setdefault(holder, {})[counter.name] = self._state.counters[2 * index + side]
        return held

    @property
    def outcome(self) -> Outcome | None:
        state = self._state
        if state.phase is not Phase.OVER:
            return None
        winner = COLOURS[state.winner] if state.winner < NOBODY else None
        return Outcome(self._game.endings[state.ending], winner, state.score)

    def to_dict(self) -> dict[str, dict[str, Any]]:
        """The pieces by board point, in the form that `Game.position` takes.

        Pieces on their second pass of point 12 are under "12 again", and those out of the game under "out".
        """
        return {colour: self._side(side) for side, colour in enumerate(COLOURS)}

    def _side(self, side: int) -> dict[str, Any]:
        rules = self._game._rules
        slot_of = rules.board.slot_of[side]
        places: list[SlotPlace] = [*range(1, rules.board.points + 1), "bar", "off", "hand"]
        places += [place for place in slot_of if place == "out" or isinstance(place, SecondPass)]
        always = ("bar", "off", "hand") if "hand" in rules.holdings else ("bar", "off")
        pieces: dict[str, Any] = {}
        for name in rules.states:
            row = self._game._engine.evaluator.index(side, name)
            counts = {str(place): self._state.counts[row + slot_of[place]] for place in places}
            if name == FREE:
                pieces = {place: count for place, count in counts.items() if count or place in always}
            elif any(counts.values()):
                pieces[name] = {place: count for place, count in counts.items() if count}
        return pieces

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return self._state.key() == other._state.key() and self._game == other._game

    def __hash__(self) -> int:
        return hash(self._state.key())

    def to_svg(self) -> str:
        """The board as a picture. `str()` gives it as text."""
        from tablesdsl._diagrams import position_svg

        return position_svg(self)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def __str__(self) -> str:
        from tablesdsl._diagrams import position_text

        return position_text(self)

    def __repr__(self) -> str:
        if outcome := self.outcome:
            turn = str(outcome)
        else:
            turn = f"{self.mover} to " + (f"play {list(self.pending)}" if self.pending else "throw")
        return f"<Position {self.to_dict()}, {turn}>"
