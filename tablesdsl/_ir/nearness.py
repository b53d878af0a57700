"""How far a position is from an ending, derived from the ending's own condition.

An agent that looks one or two turns ahead would never see a rare ending coming. So a condition becomes a
number, 0 where it holds: the pieces that a count is short by, summed over "and" and the least over "or".
"""

from __future__ import annotations

from dataclasses import replace
from functools import reduce

from tablesdsl._ir import expressions as x
from tablesdsl._ir.clauses import Ending
from tablesdsl._ir.rules import Rules

_MOST_FOR_A_COMPARISON = 15  # or a comparison of pips would drown all else
_OPPOSITE = {"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_NONE, _ONE = x.Number(0), x.Number(1)


def gap(ending: Ending, rules: Rules) -> x.Expr:
    condition = ending.condition
    if ending.events == ("deadlock",):
        stuck = x.Not(x.Or(x.CanPlay(x.Side.OWN, "move", None), x.CanPlay(x.Side.ENEMY, "move", None)))
        condition = x.both(stuck, condition)
    return _gap(condition, True, rules)


def _gap(condition: x.Expr, wanted: bool, rules: Rules) -> x.Expr:
    match x.bare(condition):
        case x.Not(operand):
            return _gap(operand, not wanted, rules)
        case x.And(left, right) | x.Or(left, right) as joined:
            needs_both = isinstance(joined, x.And) == wanted
            return x.Arithmetic(
                "+" if needs_both else "lesser", _gap(left, wanted, rules), _gap(right, wanted, rules)
            )
        case x.Choose(test, then, otherwise):
            return x.Choose(test, _gap(then, wanted, rules), _gap(otherwise, wanted, rules))
        case x.Quantified(kind, body=body) as quantified:
            return replace(
                quantified,
                kind="sum" if (kind == "all") == wanted else "least",
                body=_gap(body, wanted, rules),
            )
        case x.Compare(sign, left, right) if (sign if wanted else _OPPOSITE[sign]) != "!=":
            return _shortfall(sign if wanted else _OPPOSITE[sign], left, right)
        case x.AllIn(pieces, where) if wanted:
            every = x.Zone.ANYWHERE if where in (x.Zone.OFF, x.Zone.ANYWHERE) else x.Zone.IN_PLAY
            return x.Arithmetic("-", x.Count(pieces, every), x.Count(pieces, where))
        case x.CanPlay(side, ability, None) if not wanted:
            faces = (
                x.Choose(x.CanPlay(side, ability, x.Number(face)), _ONE, _NONE) for face in rules.face_values
            )
            return reduce(lambda total, face: x.Arithmetic("+", total, face), faces, x.bare(_NONE))
    return x.Choose(condition, *((_NONE, _ONE) if wanted else (_ONE, _NONE)))


def _shortfall(sign: str, left: x.Expr, right: x.Expr) -> x.Expr:
    above, below = x.Arithmetic("-", left, right), x.Arithmetic("-", right, left)
    short: x.Expr = x.Arithmetic("greater", above, below) if sign == "=" else above if "<" in sign else below
    if sign in ("<", ">"):
        short = x.Arithmetic("+", short, _ONE)
    return x.Arithmetic("lesser", x.Arithmetic("greater", short, _NONE), x.Number(_MOST_FOR_A_COMPARISON))
