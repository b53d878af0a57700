"""The clauses of named rules in English, from their expressions."""

from __future__ import annotations

from dataclasses import replace
from typing import assert_never

from tablesdsl._english.effects import change_phrase, effect_phrase, piece_kind
from tablesdsl._english.phrases import Phraser
from tablesdsl._english.words import grouped, quoted, sentence, spelt
from tablesdsl._ir import clauses as c, expressions as x
from tablesdsl._text import listing

_FORBIDDEN = {
    None: "no move may be made",
    x.Known.ENTERING: "no piece may enter",
    x.Known.LANDING: "no piece may land",
    x.Known.BEARING_OFF: "no piece may be borne off",
}
_HOOKS = {
    "throw": "as soon as the dice are thrown",
    "landing": "when a piece has landed on a point",
    "move": "after each move",
    "turn": "at the end of each turn",
    "deadlock": "when no throw would let either player move",
}
_VERDICTS = {
    "mover wins": "the player wins",
    "opponent wins": "the opponent wins",
    "draw": "the game is drawn",
    "void": "the game is void, and is played again",
}
_DIE = x.Fact(x.Known.DIE)
_FORWARD = x.Spot(x.Frame.OWN, x.Arithmetic("+", x.Fact(x.Known.SOURCE), _DIE))


def is_idle(clause: c.Clause) -> bool:
    """Whether the readings have left a clause that can never act."""
    if isinstance(clause, c.Hook):
        return not clause.effects
    return x.bare(getattr(clause, "condition", x.TRUE)) == x.FALSE


def timing(events: tuple[c.Event, ...]) -> str:
    return listing(_HOOKS[event] for event in events)


def clause_sentence(clause: c.Clause, say: Phraser) -> str:
    return sentence(_clause(clause, say))


def counter_sentence(counter: x.Counter, say: Phraser) -> str:
    """How a counter starts, and how long it lasts."""
    subject = say.own_counter(counter)
    start = "at the start of each turn" if counter.lifetime == "turn" else "at the start of the game"
    shared = " (the two players share this)" if counter.lifetime == "game" else ""
    if counter.is_flag:
        counts = "counts" if counter.initial else "does not count"
        return sentence(f"{start} it {counts} that {subject}{shared}")
    return sentence(f"{start}, set {subject} to {counter.initial}{shared}")


def _clause(clause: c.Clause, say: Phraser) -> str:
    match clause:
        case c.MoveRule():
            choice = ". A player who has only such moves need not make one" * clause.optional
            return _move(clause, say) + _when(clause.condition, say, ", provided that") + choice
        case c.Forbid(_, scope, condition, strict):
            escape = "" if strict else ", unless that number can be played in no other way"
            return _FORBIDDEN[scope] + _when(condition, say) + escape
        case c.TurnBan(_, strict, condition):
            escape = ", even if it began so" if strict else ", unless no play avoids it"
            return f"a turn may not end in a position where {grouped(say.clause(condition))}{escape}"
        case c.Duty(_, measure, condition):
            duty = f"the player must choose a play that uses as many {measure} as possible"
            return duty + _when(condition, say)
        case c.NamingDuty():
            return "a player who names a number must name one that lets as much as possible be played"
        case c.Passing(_, condition, optional):
            plays = "may play it or decline it" if optional else "plays it if possible"
            passing = f"a number that the player cannot use passes to the opponent, who {plays}"
            return passing + _when(condition, say, ", provided that")
        case c.Saving(_, condition):
            return (
                f"if {say.clause(condition)}, nothing moves yet: the numbers are saved, and the player "
                "throws again. After any other throw, it and all those saved are played, in any order"
            )
        case c.Hook(_, event, effects):
            first, *rest = (effect_phrase(effect, say) for effect in effects)
            return " ".join([sentence(f"{_HOOKS[event]}: {first}"), *(sentence(f"next, {p}") for p in rest)])
        case c.Ending(_, _, verdict, condition, score):
            worth = "" if score == x.Number(1) else f". That win scores {say.number(score)}"
            return f"{_VERDICTS[verdict]}{_when(condition, say)}{worth}"
        case c.Score(_, value, ending, condition):
            say = replace(say, own="the winner", enemy="the loser")
            win = f"a win by {quoted(ending)}" if ending else "a win"
            return f"{win} scores {say.number(value)}{_when(condition, say)}"
        case c.Distance(_, value):
            return f"how far the player is from winning is measured by {say.number(value)}"
    assert not isinstance(clause, c.FactClause)
    assert_never(clause)


def _when(condition: x.Expr, say: Phraser, joint: str = " if") -> str:
    return "" if x.bare(condition) == x.TRUE else f"{joint} {say.clause(condition)}"


def _move(move: c.MoveRule, say: Phraser) -> str:
    owner = "" if move.pieces.side is x.Side.OWN else f" of {say.enemy}'s"
    kind = piece_kind(move.pieces)
    several = f"{spelt(move.together) if move.together else 'all the'} {kind}s{owner} together"
    piece = f"one {kind}{owner}" if move.together == 1 else several
    origin = say.place(move.origin) if move.origin else "any step"
    change = change_phrase(move.pieces, move.becoming, say)
    if move.stays:
        becomes = f" and becomes {change}" * bool(change)
        return f"a number may be spent on {piece} on {origin}, which stays there{becomes}"
    if move.destination is x.Zone.OFF:
        action = f"bear off {piece} from {origin}"
    elif move.destination == _FORWARD:
        action = f"move {piece} that many steps forward" + f" from {origin}" * bool(move.origin)
    else:
        action = f"move {piece} from {origin} to {say.place(move.destination)}"
    return f"a number may be used to {action}" + f", where it becomes {change}" * bool(change)
