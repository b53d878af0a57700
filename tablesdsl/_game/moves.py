"""Moves and plays, as a program or a person sees them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from tablesdsl._game.position import Outcome, Position
from tablesdsl._reference import DECLINING, NAMING, Action, Engine, State


@dataclass(frozen=True)
class Move:
    """One die spent. `source` and `target` are board points, or "bar", "hand" or "off".

    Naming a number (which is then `die`) and declining optional numbers are moves too, of no piece.
    """

    source: int | str | None
    target: int | str | None
    die: int
    hit: bool = False
    kind: Literal["move", "name", "decline"] = "move"
    rule: str | None = field(default=None, repr=False)  # the rule that allows it
    label: str | None = field(default=None, repr=False)  # what the number is played as, if a rule says
    pieces: int = field(default=1, repr=False)  # how many move together
    step: int | None = field(default=None, repr=False)  # the step left, if the route passes that point twice

    def __str__(self) -> str:
        if self.kind == "move":
            together = f" ({self.pieces} pieces)" if self.pieces != 1 else ""
            return f"{self.source}/{self.target}{'*' if self.hit else ''}{together}"
        return f"naming {self.die}" if self.kind == "name" else "decline"


@dataclass(frozen=True)
class Play:
    """The moves of a whole throw, and the position that they leave."""

    moves: tuple[Move, ...]
    result: Position

    @property
    def outcome(self) -> Outcome | None:
        return self.result.outcome

    def __str__(self) -> str:
        return " ".join(map(str, self.moves)) or "no move"


def make_move(engine: Engine, state: State, action: Action) -> Move:
    """Applies the action to `state`, and says what it did."""
    token = state.tokens[action.token]
    if action.rule in (NAMING, DECLINING):
        engine.apply(state, action)
        if action.rule == NAMING:
            return Move(None, None, action.source, kind="name")
        return Move(None, None, token.value, kind="decline")
    way, m, start, end = engine.moves.aimed(state, action)
    pieces, rules = way.carried(m, start), engine.rules
    step = m.source if len(rules.board.slots_on[m.mover][start]) > 1 else None
    hit = engine.apply(state, action) > 0
    return Move(start, end, token.value, hit, "move", way.move.rule, rules.labels[token.label], pieces, step)
