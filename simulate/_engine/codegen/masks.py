"""Code that tries a condition for all places at once, with a bit for each.

A *lane* is one value of the thing that varies: the source of a move, or the variable of a quantifier.
"own pieces on the target >= 2" becomes one comparison of a vector and a shift by the die. A part of a
condition that has no such form is tried lane by lane, for just the lanes that are still in question.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from simulate._engine.codegen.builder import Value
from simulate._engine.codegen.code import span
from tablesdsl._ir import constant_width, cost, expressions as x

if TYPE_CHECKING:
    from simulate._engine.codegen.expressions import EmitContext

_MIRRORED = {"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
_UNROLLED_COST = 300


class Lanes:
    """A writer of conditions as bit masks, with one lane for each place."""

    def __init__(self, context: EmitContext, offsets: Mapping[x.Known | int, Value]) -> None:
        """`offsets` has each fact or variable that is the lane plus something, with that something."""
        self._context, self._offsets = context, offsets
        self._code, self._places = context.record.code, context.places

    def where(self, condition: x.Expr, among: Value) -> Value:
        """The lanes of `among` in which the condition holds."""
        code = self._code
        if among == 0:
            return 0
        if not self.varies(condition):
            return code.select(self._context.value(condition), among, 0)
        match condition:
            case x.Named(body):
                return self.where(body, among)
            case x.Not(operand):
                return code.differ(among, self.where(operand, among))
            case x.And(left, right):
                return self.where(right, self.where(left, among))
            case x.Or(left, right):
                found = self.where(left, among)
                return code.either(found, self.where(right, code.differ(among, found)))
            case x.Choose(test, then, otherwise):
                found = self.where(test, among)
                return code.either(self.where(then, found), self.where(otherwise, code.differ(among, found)))
            case x.Quantified("any" | "all") if (unrolled := self._unrolled(condition, among)) is not None:
                return unrolled
            case x.Compare(sign, left, right):
                for form in ((sign, left, right), (_MIRRORED[sign], right, left)):
                    if (mask := self._compared(*form)) is not None:
                        return code.both(among, mask)
            case x.Within(spot, stretch) if (mask := self._within(spot, stretch)) is not None:
                return code.both(among, mask)
        return self._one_by_one(condition, among)

    def varies(self, part: object) -> bool:
        return not x.leaves(part).isdisjoint(self._offsets)

    def offset(self, expr: x.Expr) -> Value | None:
        """What the expression adds to the lane, if that is all it does."""
        code = self._code
        match x.bare(expr):
            case x.Fact(key) | x.Bound(key):
                return self._offsets.get(key)
            case x.Arithmetic("+" | "-" as sign, left, right) if not self.varies(right):
                if (offset := self.offset(left)) is not None:
                    return (code.add if sign == "+" else code.sub)(offset, self._context.number(right))
            case x.Arithmetic("+", left, right) if not self.varies(left):
                return self.offset(x.Arithmetic("+", right, left))
        return None

    def shifted(self, numbers: Value, offset: Value) -> Value:
        """The lanes that the offset takes into a mask of places, which never has bit 0 or bit 63."""
        code = self._code
        down = code.shift_down(numbers, code.clamp(offset, 0, 63))
        return down if span(offset)[0] >= 0 else code.shift_up(down, code.clamp(code.sub(0, offset), 0, 63))

    def _compared(self, sign: str, left: x.Expr, right: x.Expr) -> Value | None:
        code, left = self._code, x.bare(left)
        offset = self.offset(left)
        if self.varies(right):
            other = self.offset(right)
            return None if offset is None or other is None else code.spread(code.compare(sign, offset, other))
        if offset is not None:
            lane = code.sub(self._context.number(right), offset)
            if sign in ("=", "!="):
                mask = code.bits_between(lane, lane)
            else:
                mask = code.bits_from(lane if sign in (">=", "<") else code.add(lane, 1))
            return code.invert(mask) if sign in ("!=", "<", "<=") else mask
        match left:
            case x.Count(pieces, x.Spot(frame, at)) if (offset := self.offset(at)) is not None:
                vector = self._places.view(pieces, frame)
            case x.Renumbered(x.Spot(frame, at), into) if (offset := self.offset(at)) is not None:
                vector = self._places.renumbered(frame, into)
            case _:
                return None
        number = self._context.number(right)
        if_empty = code.spread(code.compare(sign, 0, number))  # both are 0 for a number that names no place
        holds = code.compare_lanes(sign, vector, number)
        unlike_empty = code.both(code.differ(holds, if_empty), self._places.numbers(frame))
        return code.differ(self.shifted(unlike_empty, offset), if_empty)

    def _within(self, spot: x.Spot, stretch: x.Stretch) -> Value | None:
        if self.varies(stretch) or (offset := self.offset(spot.at)) is None:
            return None
        first, last = self._context.value(stretch.first), self._context.value(stretch.last)
        if isinstance(first, int) and isinstance(last, int):
            return self.shifted(self._places.renumber_stretch(stretch, first, last, spot.frame), offset)
        if stretch.frame is not spot.frame:
            return None
        numbers = self._code.both(self._code.bits_between(first, last), self._places.numbers(spot.frame))
        return self.shifted(numbers, offset)

    def _unrolled(self, expr: x.Quantified, among: Value) -> Value | None:
        """A short range that moves with the lane, such as k..k+5."""
        width, offset = constant_width(expr.first, expr.last), self.offset(expr.first)
        if width is None or offset is None or cost(expr) > _UNROLLED_COST:
            return None
        holding = expr.body if expr.kind == "all" else x.Not(expr.body)
        rest = among
        for step in range(width + 1):
            offsets = {**self._offsets, expr.variable.depth: self._code.add(offset, step)}
            rest = Lanes(self._context, offsets).where(holding, rest)
        return rest if expr.kind == "all" else self._code.differ(among, rest)

    def _one_by_one(self, condition: x.Expr, among: Value) -> Value:
        code = self._code
        found = code.variable(0)
        with code.each_bit(among, found) as lane:
            context = self._context.knowing(
                {key: code.add(lane, offset) for key, offset in self._offsets.items()}
            )
            found.value = code.either(found.value, code.shift_up(context.number(condition), lane))
        return found.value
