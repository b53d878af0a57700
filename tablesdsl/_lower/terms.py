"""The terms of an expression that have no expression inside them: facts, counters, sides and readings."""

from __future__ import annotations

from dataclasses import replace

from tablesdsl import _limits
from tablesdsl._errors import RulesetError
from tablesdsl._ir import expressions as x
from tablesdsl._lower.environment import Environment, int_literal, usable_name
from tablesdsl._syntax import Node, Word, text_of
from tablesdsl._text import suggestion

ZONES = {zone.name.lower(): zone for zone in x.Zone}  # by their names in the grammar


def own_or_enemy(side: Node, env: Environment) -> x.Side:
    if side.phrase not in ("own", "enemy"):
        raise RulesetError("say whose pieces, as 'own' or 'enemy'.", side.span)
    return env.side(x.Side(side.phrase))


def counter(statement: Node) -> x.Counter:
    kind, name, wording, lifetime, initial = statement.parts
    is_flag = kind.phrase == "flag"
    start = int_literal(initial, most=1 if is_flag else _limits.NUMBER) if initial else 0
    return x.Counter(
        usable_name(name), lifetime.phrase if lifetime else "player", is_flag, start, text_of(wording)
    )


def reading_as_number(name: Word, env: Environment) -> x.Expr:
    variant = env.context.variant
    reading = variant.space.reading(env.scope, name.text)
    if reading is None:
        known = [*env.bindings, *env.scope.definitions, *env.scope.readings]
        raise RulesetError(f"'{name.text}' has not been defined.{suggestion(name.text, known)}", name.span)
    if not all(value.isdecimal() for value in reading.values):
        example = f"{name.text} is {reading.default}"
        raise RulesetError(f"'{name.text}' is a reading: test its value, as in '{example}'.", name.span)
    env.context.consult(reading)
    return x.Number(int_literal(Word(variant.value(reading), name.span)))


def known_fact(phrase: str, env: Environment) -> x.Value:
    board, dice = env.context.board, env.context.dice
    match phrase:
        case "true" | "false":
            return x.Truth(phrase == "true")
        case "last step":
            return x.Number(board.steps)
        case "pips to go":
            return x.Pips(env.side(x.Side.OWN))
        case "hit":
            hits = x.Compare(">", x.Fact(x.Known.PIECES_HIT, 2 * _limits.PIECES), x.Number(0))
            return x.Named(hits, "hit", "the move hits", (), False)
        case "source" | "target":
            return x.Spot(x.Frame.OWN, x.Fact(x.Known(phrase), board.off_slot))
        case "highest die" | "middle die" | "lowest die":
            return x.Fact(x.Known(phrase), max(dice.faces))
        case "total of die":
            return x.Fact(x.Known.TOTAL, dice.count * max(dice.faces))
    fact = x.Fact(x.Known(phrase))
    return fact if x.is_truth(fact) else replace(fact, most=_limits.TOKEN)


def mover_is(word: Word, env: Environment) -> x.Expr:
    if word.text not in ("white", "black", "thrower"):
        raise RulesetError("the mover can be 'white', 'black' or 'the thrower'.", word.span)
    fact = x.Fact(x.Known.MOVER_IS_THROWER if word.text == "thrower" else x.Known.MOVER_IS_WHITE)
    return x.Not(fact) if (word.text == "black") != env.for_opponent else fact
