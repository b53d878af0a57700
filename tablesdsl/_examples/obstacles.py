"""Why a move of an example is not legal: the rules that stand in its way, and one reason in words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tablesdsl._english import Phraser, clause_sentence
from tablesdsl._game import (
    NO_PIECE,
    Move,
    Position,
    engine_of,
    game_of,
    is_meant,
    prohibitions,
    reason_against,
    rules_of,
    state_in,
)
from tablesdsl._ir import Forbid, MoveRule, Rules, TurnBan


class Obstacles(NamedTuple):
    """What stands in the way of a move."""

    rules: frozenset[str]
    reason: str  # a sentence or more, without its first capital
    lacks_piece: bool


def obstacles(positions: Sequence[Position], move: Move) -> Obstacles:
    """A move whose die is 0 is tried with each number pending."""
    game = game_of(positions[0])
    legal = (one for position in positions for one in game.moves(position))
    if any(is_meant(replace(move, die=move.die or one.die), one) for one in legal):
        return Obstacles(frozenset(), "that move hits nothing.", False)
    reasons, forbidding = [], set[str]()
    for position in positions:
        state = state_in(game, position)
        for die in [move.die] if move.die else dict.fromkeys(position.pending or [0]):
            reasons.append(reason_against(engine_of(game), state, replace(move, die=die)))
            forbidding.update(prohibitions(engine_of(game), state, replace(move, die=die)))
    named = {rule for _, rule in reasons if rule}
    only_allow = {clause.rule for clause in rules_of(game).all(MoveRule)} - forbidding
    # A number that would not take the piece there anyway gives a reason that is beside the point.
    words, rule = min(reasons, key=lambda reason: (reason[1] is None, reason[1] in only_allow))
    if len(set(reasons)) > 1:
        words = words.replace("with that number", "with these numbers")
    if not positions[0].pending and not positions[0].outcome:
        words = "the turn is over before it"
    reason = f"{words}.{_prohibition(rules_of(game), rule)}"
    return Obstacles(frozenset(named | forbidding), reason, NO_PIECE in words)


def _prohibition(rules: Rules, name: str | None) -> str:
    """What the rule forbids, which shows the flags and counters that it asks about."""
    clauses = rules.rule(name).clauses if name else ()
    said = [clause_sentence(clause, Phraser()) for clause in clauses if isinstance(clause, Forbid | TurnBan)]
    return f" It says: {' '.join(said)}" if said else ""
