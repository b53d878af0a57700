"""Expressions of the language to typed IR."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace

from tablesdsl._errors import RulesetError
from tablesdsl._ir import bounds, expressions as x
from tablesdsl._lower import values
from tablesdsl._lower.ambiguities import refuse_backward_range, refuse_dash_for_range, refuse_unclear_sum
from tablesdsl._lower.environment import Environment, bind, blaming, int_literal
from tablesdsl._lower.terms import ZONES, counter, known_fact, mover_is, own_or_enemy, reading_as_number
from tablesdsl._syntax import Node, Word, parts_of, text_of

_ACTORS = {"mover": x.Side.OWN, "opponent": x.Side.ENEMY}


def number(node: Node, env: Environment) -> x.Expr:
    return values.as_number(lower(node, env), node.span)


def truth(node: Node | None, env: Environment) -> x.Expr:
    """A condition that is left out always holds."""
    return values.as_truth(lower(node, env), node.span) if node else x.TRUE


def lower(node: Node, env: Environment) -> x.Value:
    context = env.context
    context.grow(node.span)
    context.check_depth(node.span)
    context.nesting += 1
    try:
        return _lower(node, env)
    finally:
        context.nesting -= 1


def _lower(node: Node, env: Environment) -> x.Value:
    span, parts = node.span, node.parts
    match node.kind:
        case "number":
            return x.Number(int_literal(parts[0]))
        case "brackets":
            return lower(parts[0], env)
        case "name":
            return _name(node, env, env)
        case "opponents_name":
            return _name(node, env, env.flipped())
        case "for_opponent":
            return lower(parts[0], env.flipped())
        case "fact":
            return known_fact(node.phrase, env)
        case "both":
            return values.conjunction(truth(parts[0], env), truth(parts[1], env))
        case "either":
            return values.disjunction(truth(parts[0], env), truth(parts[1], env))
        case "negation":
            return values.negation(truth(parts[0], env))
        case "choose":
            return _choose(node, env)
        case "quantified":
            return _quantified(node, env)
        case "compare":
            return values.compare(parts[1].phrase, lower(parts[0], env), lower(parts[2], env), span)
        case "is_value":
            return _negated(parts[1], _is_value(parts[0], parts[2], env))
        case "move_is":
            env.context.mentions.append(("move", parts[1]))
            return _negated(parts[0], x.MoveIs(parts[1].text))
        case "mover_is":
            return _negated(parts[0], mover_is(parts[1], env))
        case "within":
            return _within(node, env)
        case "arithmetic":
            refuse_unclear_sum(node)
            refuse_dash_for_range(node)
            return values.arithmetic(parts[1].phrase, lower(parts[0], env), lower(parts[2], env), span)
        case "minus":
            return values.arithmetic("-", x.Number(0), number(parts[0], env), span)
        case "extremum_of":
            return values.arithmetic(parts[0].phrase, lower(parts[1], env), lower(parts[2], env), span)
        case "count":
            return _by_side(parts[0], env, lambda pieces: x.Count(pieces, where(parts[1], env)))
        case "all_in":
            return _by_side(parts[0], env, lambda pieces: x.AllIn(pieces, where(parts[1], env)))
        case "none_in":
            count = _by_side(parts[0], env, lambda pieces: x.Count(pieces, where(parts[1], env)))
            return x.Compare("=", count, x.Number(0))
        case "can":
            die = number(parts[2], env) if parts[2] else None
            return x.CanPlay(env.side(_ACTORS[parts[0].phrase]), parts[1].phrase, die)
        case "neither_can":
            return x.Not(x.Or(*(x.CanPlay(side, parts[0].phrase, None) for side in _ACTORS.values())))
        case "dice_showing" | "numbers_showing":
            return x.Showing(number(parts[0], env), pending=node.kind == "numbers_showing")
        case "places":
            return _places(node, env)
        case "step_at":
            spot = values.as_spot(lower(parts[1], env), env.frame(), parts[1].span)
            return values.numbered(spot, env.frame(parts[0].phrase))
        case "end_piece":
            side = own_or_enemy(parts[1], env)
            return x.Spot(x.Frame(side.value), x.EndPiece(side, parts[0].phrase == "foremost"))
    raise AssertionError(node.kind)


def where(node: Node | None, env: Environment) -> x.Where:
    if node is None:
        return x.Zone.ANYWHERE
    if node.kind in ZONES:
        return ZONES[node.kind]
    value = lower(node, env)
    return value if isinstance(value, x.Stretch) else values.as_spot(value, env.frame(), node.span)


def loop_range(
    name: Word, domain: Node, env: Environment
) -> tuple[x.Bound, x.Expr, x.Expr, x.Expr | None, Environment]:
    """The variable and the limits of a quantifier or loop, and the environment of its body.

    Between these comes, for a list of places, the condition that the variable is one of them.
    """
    first, last, places = _domain(domain, env)
    variable = x.Bound(env.depth, bounds(first)[0], max(bounds(first)[0], bounds(last)[1]), name.text)
    value = x.Spot(places.frame, variable) if places else variable
    is_listed = x.Within(x.Spot(places.frame, variable), places) if places and places.gaps else None
    return variable, first, last, is_listed, env.binding(name, value)


def _name(node: Node, env: Environment, view: Environment) -> x.Value:
    """Arguments are read in `env`; the name itself from the side of `view`."""
    name, arguments = node.parts[0], node.parts[1] if len(node.parts) > 1 else None
    definition = env.scope.definitions.get(name.text)
    if name.text in env.bindings:
        if view is not env:
            raise RulesetError(f"'{name.text}' is a given value, so it cannot be the opponent's.", node.span)
        bind(name.text, None, [x.TRUE for _ in parts_of(arguments)], node.span)
        env.context.write_out(env.bindings[name.text], node.span)
        return env.bindings[name.text]
    if definition is None:
        return reading_as_number(name, env)
    given = [lower(argument, env) for argument in parts_of(arguments)]
    if definition.kind == "counter":
        bind(name.text, None, given, node.span)
        held = counter(definition)
        return x.CounterValue(held, view.side(x.Side.OWN) if held.lifetime == "player" else x.Side.BOTH)
    if name.text in env.defining:
        raise RulesetError(f"'{name.text}' is defined in terms of itself.", name.span)
    _, parameters, wording, body = definition.parts
    bindings = bind(name.text, parameters, given, node.span)
    with blaming(node.span, name.text) if given else nullcontext():
        value = lower(body, replace(view, bindings=bindings, defining=(*env.defining, name.text)))
    if isinstance(value, x.Stretch):
        plain = wording and not parameters and not view.for_opponent
        return replace(value, wording=wording.text) if plain else value
    if isinstance(value, x.Spot):
        return value
    if definition.kind == "region":
        raise RulesetError("a region is a stretch of the board, such as 'steps 1..6'.", body.span)
    return x.Named(value, name.text, text_of(wording), tuple(bindings.items()), view.for_opponent)


def _negated(word_not: Node | None, condition: x.Expr) -> x.Expr:
    return values.negation(condition) if word_not else condition


def _is_value(subject: Node, value: Word, env: Environment) -> x.Expr:
    variant = env.context.variant
    if subject.kind == "name":
        name = subject.parts[0]
        is_other = name.text in env.bindings or name.text in env.scope.definitions
        if name.text not in env.bindings and (name.text in env.scope.readings or not is_other):
            env.context.consult(variant.reading(env.scope, name))
            return x.Truth(variant.has_value(env.scope, name, value))
    if value.text.isdecimal():
        return values.compare("=", lower(subject, env), x.Number(int_literal(value)), subject.span)
    if subject.kind == "fact" and subject.phrase == "die":
        env.context.mentions.append(("label", value))
        return x.DieIs(value.text)
    raise RulesetError("'is' tests the value of a reading. To compare two numbers, write '='.", value.span)


def _by_side(whose: Node, env: Environment, build: Callable[[x.Pieces], x.Expr]) -> x.Expr:
    if whose.kind == "either_side":
        return build(x.Pieces(x.Side.BOTH, None))
    side, state_name = whose.parts
    state = env.state(state_name)
    if side.phrase in ("own", "enemy"):
        return build(x.Pieces(own_or_enemy(side, env), state))
    if_white = x.Side.OWN if side.phrase == "white" else x.Side.ENEMY
    options = (build(x.Pieces(option, state)) for option in (if_white, if_white.other))
    return x.Choose(x.Fact(x.Known.MOVER_IS_WHITE), *options)


def _choose(node: Node, env: Environment) -> x.Value:
    test, first, second = node.parts
    condition, then, otherwise = truth(test, env), lower(first, env), lower(second, env)
    if (known := values.constant(condition)) is not None:
        return then if known else otherwise
    if isinstance(then, x.Spot) and isinstance(otherwise, x.Spot):
        return x.Spot(then.frame, x.Choose(condition, then.at, values.numbered(otherwise, then.frame)))
    is_condition = not isinstance(then, x.Spot | x.Stretch) and x.is_truth(then)
    convert = values.as_truth if is_condition else values.as_number
    return x.Choose(condition, convert(then, first.span), convert(otherwise, second.span))


def _quantified(node: Node, env: Environment) -> x.Expr:
    quantifier, name, domain, body = node.parts
    kind = quantifier.phrase.removesuffix(" of")
    variable, first, last, listed, inner = loop_range(name, domain, env)
    inside = number(body, inner) if kind == "sum" else truth(body, inner)
    if listed and kind == "sum":
        inside = x.Choose(listed, inside, x.Number(0))
    elif listed:
        inside = x.Or(x.Not(listed), inside) if kind == "all" else x.And(listed, inside)
    result = x.Quantified("any" if kind == "no" else kind, variable, first, last, inside)
    values.check_range(result, node.span)
    return x.Not(result) if kind == "no" else result


def _domain(node: Node, env: Environment) -> tuple[x.Expr, x.Expr, x.Stretch | None]:
    """The ends of a range, and its places unless it is one of plain numbers."""
    if node.kind != "span":
        stretch = lower(node, env)
        if isinstance(stretch, x.Spot):
            stretch = x.Stretch(stretch.frame, stretch.at, stretch.at)
        if not isinstance(stretch, x.Stretch):
            raise RulesetError("a range such as '1..6', or a region, is needed here.", node.span)
        return stretch.first, stretch.last, stretch
    refuse_backward_range(*node.parts)
    ends = [lower(part, env) for part in node.parts]
    frame = next((end.frame for end in ends if isinstance(end, x.Spot)), None)
    first, last = (
        values.numbered(end, frame) if frame and isinstance(end, x.Spot) else values.as_number(end, node.span)
        for end in ends
    )
    return first, last, x.Stretch(frame, first, last) if frame else None


def _within(node: Node, env: Environment) -> x.Expr:
    subject = lower(node.parts[0], env)
    first, last, places = _domain(node.parts[1], env)
    if places:
        return x.Within(values.as_spot(subject, env.frame(), node.parts[0].span), places)
    limits = (values.compare(">=", subject, first, node.span), values.compare("<=", subject, last, node.span))
    return values.conjunction(*limits)


def _places(node: Node, env: Environment) -> x.Value:
    words, first, last, *more = node.parts
    frame, board = env.frame(words.phrase), env.context.board
    size, what = (board.points, "a point") if frame is x.Frame.BOARD else (board.steps, "a step")

    def end(part: Node) -> x.Expr:
        value = lower(part, env)
        if isinstance(value, x.Spot) and value.frame is not frame:
            raise RulesetError(
                "this place is numbered another way. Renumber it with 'step at ...'.", part.span
            )
        if part.kind == "number":
            int_literal(part.parts[0], 1, size, f"on this board {what}")
        return values.as_number(value, part.span)

    def fixed(part: Node) -> int:
        value = values.constant(end(part))
        if value is None or not 1 <= value <= size:
            raise RulesetError(f"each place of a list must be a fixed number from 1 to {size}.", part.span)
        return value

    if more:
        listed: set[int] = set()
        for low, high in ((first, last), *(run.parts for run in more)):
            refuse_backward_range(low, high or low)
            listed.update(range(fixed(low), fixed(high or low) + 1))
        least, most = min(listed, default=1), max(listed, default=0)
        gaps = tuple(number for number in range(least, most) if number not in listed)
        return x.Stretch(frame, x.Number(least), x.Number(most), gaps=gaps)
    if last is None:
        return x.Spot(frame, end(first))
    refuse_backward_range(first, last)
    return x.Stretch(frame, end(first), end(last))
