"""Effects of the language to typed IR."""

from __future__ import annotations

from typing import Literal

from tablesdsl._errors import RulesetError
from tablesdsl._ir import effects as e, expressions as x
from tablesdsl._lower import values
from tablesdsl._lower.environment import Environment
from tablesdsl._lower.expressions import loop_range, number, truth, where
from tablesdsl._lower.terms import counter, own_or_enemy
from tablesdsl._syntax import Node, text_of
from tablesdsl._text import suggestion

_PLAIN: dict[str, e.Effect] = {
    "throw_again": e.ThrowAgain(),
    "lose_rest": e.LoseRest(),
    "swap_pieces": e.SwapPieces(),
    "set_up_again": e.SetUpAgain(),
}
_ONLY_AFTER = {"play": ("throw",), "swap_pieces": ("throw",), "lose_rest": ("throw", "landing", "move")}


def lower_effects(block: Node, event: str, env: Environment) -> tuple[e.Effect, ...]:
    nodes = block.parts if block.kind == "effects" else (block,)
    return tuple(effect for node in nodes for effect in _effect(node, event, env))


def one_place(node: Node, env: Environment) -> e.Place:
    place = where(node, env)
    if isinstance(place, x.Stretch) or place in (x.Zone.BOARD, x.Zone.IN_PLAY):
        raise RulesetError("one place is needed here: a step, a point, the bar, the hand or off.", node.span)
    return place


def becoming(node: Node | None, pieces: x.Pieces, env: Environment) -> x.Pieces:
    """Unless `as` says otherwise, a piece keeps its owner and arrives free."""
    side, state = node.parts if node else (None, None)
    owner = own_or_enemy(side, env) if side and side.kind == "side" else pieces.side
    return x.Pieces(owner, env.state(state) or x.FREE)


def _effect(node: Node, event: str, env: Environment) -> tuple[e.Effect, ...]:
    env.context.grow(node.span)
    if node.kind == "loop":
        name, domain, body = node.parts
        variable, first, last, listed, inner = loop_range(name, domain, env)
        effects = lower_effects(body, event, inner)
        return (e.Loop(variable, first, last, (e.Branch(listed, effects),) if listed else effects),)
    if node.kind == "guarded":
        condition = truth(node.parts[1], env)
        then: tuple[e.Effect, ...] = (_action(node.parts[0], event, env),)
        otherwise: tuple[e.Effect, ...] = ()
    else:
        condition = truth(node.parts[0], env)
        then = lower_effects(node.parts[1], event, env)
        otherwise = lower_effects(node.parts[2], event, env) if node.parts[2] else ()
    known = values.constant(condition)
    return (e.Branch(condition, then, otherwise),) if known is None else then if known else otherwise


def _action(node: Node, event: str, env: Environment) -> e.Effect:
    if event not in _ONLY_AFTER.get(node.kind, (event,)):
        raise RulesetError(f"this belongs under 'after each {_ONLY_AFTER[node.kind][-1]}'.", node.span)
    match node.kind:
        case "set" | "clear" | "add":
            return _set(node, env)
        case "send" | "mark":
            return _transfer(node, env)
        case "play":
            sequence, may, *played, label = node.parts
            numbers = tuple(_numbers(item, env) for item in played)
            return e.GiveNumbers(
                sequence.phrase if sequence else "instead", numbers, bool(may), text_of(label)
            )
    return _PLAIN[node.kind]


def _set(node: Node, env: Environment) -> e.SetCounter:
    opponents, name = node.parts[node.kind == "add"].parts
    definition = env.scope.definitions.get(name.text)
    if definition is None or definition.kind != "counter":
        known = [other for other, statement in env.scope.definitions.items() if statement.kind == "counter"]
        message = f"there is no counter or flag '{name.text}'.{suggestion(name.text, known)}"
        raise RulesetError(f"{message} A new one is declared with 'counter {name.text}'.", name.span)
    held = counter(definition)
    side = (x.Side.ENEMY if opponents else x.Side.OWN) if held.lifetime == "player" else x.Side.BOTH
    target = x.CounterValue(held, side)
    if node.kind == "clear":
        return e.SetCounter(target, x.FALSE if held.is_flag else x.Number(0))
    if held.is_flag:
        if node.kind == "add":
            raise RulesetError(f"'{name.text}' is a flag: it can be set or cleared, not added to.", name.span)
        return e.SetCounter(target, truth(node.parts[1], env))
    if node.kind == "add":
        return e.SetCounter(target, x.Arithmetic("+", target, number(node.parts[0], env)))
    if node.parts[1] is None:
        raise RulesetError(f"'{name.text}' is a counter: say what to set it to.", node.span)
    return e.SetCounter(target, number(node.parts[1], env))


def _transfer(node: Node, env: Environment) -> e.Transfer:
    amount, whose, origin, *rest = node.parts
    if whose.kind == "either_side":
        raise RulesetError("say whose pieces, as 'own' or 'enemy'.", whose.span)
    pieces = x.Pieces(own_or_enemy(whose.parts[0], env), env.state(whose.parts[1]) or x.FREE)
    start = one_place(origin, env)
    if start is x.Zone.OUT:
        raise RulesetError("pieces that are out of the game stay there, as they are.", origin.span)
    end = one_place(rest[0], env) if node.kind == "send" else start
    return e.Transfer(
        number(amount, env) if amount else None, pieces, start, end, becoming(rest[-1], pieces, env)
    )


def _numbers(node: Node, env: Environment) -> e.Numbers:
    what, repeats = node.parts
    times = (
        x.Number(1) if repeats is None else x.Number(2) if repeats.kind == "twice" else number(repeats, env)
    )
    value: x.Expr | x.Side | Literal["each die"]
    if what.kind == "named_number":
        value = x.Side.OWN if what.parts[0].phrase == "mover" else x.Side.ENEMY
    else:
        value = "each die" if what.kind == "each_die" else number(what, env)
    return e.Numbers(value, times)
