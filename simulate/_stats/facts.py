"""What the verdicts need to know from the rules themselves."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from tablesdsl._ir.clauses import MoveRule, Points
from tablesdsl._ir.expressions import Pips, Zone
from tablesdsl._reference.meaning import Moment

if TYPE_CHECKING:
    from tablesdsl import Game


@dataclass(frozen=True)
class Facts:
    fingerprint: str
    readings: dict[str, str]
    distances: tuple[int, int]  # White's and Black's from winning, at the start
    in_pips: bool
    can_hit: bool
    bar_is_final: bool  # pieces are sent to the bar, and no move leaves it
    row: int  # points in a row of the board


def facts_of(game: Game) -> Facts:
    rules = game._rules
    distance, start = game._engine.meaning.of(rules.distance), game._engine.start(0)
    leaves_bar = any(move.origin is Zone.BAR for move in rules.all(MoveRule))
    return Facts(
        rules.fingerprint,
        game.readings,
        (distance(Moment(start, 0)), distance(Moment(start, 1))),
        isinstance(rules.distance, Pips),
        rules.has_contact,
        "bar" in rules.holdings and not leaves_bar,
        rules.all(Points)[0].row,
    )
