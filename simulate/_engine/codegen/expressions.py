"""Code for the value of an expression."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import assert_never

from simulate._engine.codegen import masks, moves
from simulate._engine.codegen.builder import Value
from simulate._engine.codegen.places import Places, mask_of, sides_of
from simulate._engine.codegen.record import Record
from tablesdsl._ir import MoveRule, bounds, cost, expressions as x

_WORTH_A_BRANCH = 40  # below this cost, working out both sides is quicker than a mispredicted jump
_OF_THE_TURN = {
    x.Known.MOVES_MADE: "moves",
    x.Known.NUMBERS_LEFT: "left",
    x.Known.NUMBERS_LOST: "lost",
}
_SINGLE_ZONES = (x.Zone.BAR, x.Zone.HAND, x.Zone.OFF)
_ANY_OR_NONE = (("=", 0), ("!=", 0), (">", 0), (">=", 1))  # comparisons that need no exact count


@dataclass(frozen=True)
class EmitContext:
    """A state as `mover` sees it, and what is known of the move in hand."""

    record: Record
    mover: Value
    given: Mapping[x.Known | int, Value] = field(default_factory=dict)  # facts, and variables by depth
    label: Value = 0
    way: Value = 63  # the number of the move rule; 63 is none
    fresh: bool = False  # as if the mover's turn had just begun, with no throw
    supposing: bool = False  # as if the mover had a piece on the bar and in hand

    @property
    def places(self) -> Places:
        return Places(self.record, self.mover)

    def knowing(self, more: Mapping[x.Known | int, Value]) -> EmitContext:
        return replace(self, given={**self.given, **more})

    def holder(self, side: x.Side) -> Value:
        """Whose counter is meant. A shared one is kept as White's."""
        return 0 if side is x.Side.BOTH else self.places.side(side)

    def number(self, expr: x.Expr) -> Value:
        return self.record.code.number(self.value(expr))

    def value(self, expr: x.Expr) -> Value:
        """An i64 for a number, an i1 for a truth."""
        code, rules = self.record.code, self.record.rules
        match expr:
            case x.Number(value) | x.Truth(value):
                return value
            case x.Named(body):
                return self.value(body)
            case x.Fact(known):
                return self._fact(known)
            case x.Bound(depth):
                return self.given[depth]
            case x.CounterValue(counter, side):
                is_reset = self.fresh and counter.lifetime == "turn"
                held = counter.initial if is_reset else self.record.counter(counter, self.holder(side))
                return code.compare("!=", held, 0) if counter.is_flag else held
            case x.MoveIs(rule):
                return self._is_by(lambda move: move.rule == rule)
            case x.DieIs(label):
                return code.compare("=", self.label, rules.labels.index(label))
            case x.Showing(value, pending):
                return 0 if self.fresh else self._showing(self.value(value), pending)
            case x.Not(operand):
                return code.invert(self.value(operand))
            case x.And(left, right):
                return self._choose(self.value(left), right, x.FALSE)
            case x.Or(left, right):
                return self._choose(self.value(left), x.TRUE, right)
            case x.Choose(condition, then, otherwise):
                return self._choose(self.value(condition), then, otherwise)
            case x.Arithmetic(name, left, right):
                operations = {
                    "+": code.add,
                    "-": code.sub,
                    "*": code.mul,
                    "/": code.divide,
                    "mod": code.remainder,
                }
                operate = {**operations, "lesser": code.lesser, "greater": code.greater}[name]
                return operate(self.number(left), self.number(right))
            case x.Compare(sign, left, right):
                return self._compare(sign, x.bare(left), x.bare(right))
            case x.Quantified():
                return self._quantified(expr)
            case x.CanPlay(side, ability, die, supposing):
                return moves.can_play(
                    self.record, self.places.side(side), ability, self.value(die) if die else None, supposing
                )
            case x.Renumbered(spot, frame):
                return self.places.renumber(spot.frame, self.value(spot.at), frame)
            case x.Within(spot, stretch):
                return self._within(spot, stretch)
            case x.Count(pieces, where):
                return self._count(pieces, where)
            case x.AllIn(pieces, where):
                return self._all_in(pieces, where)
            case x.Pips(side):
                return code.sum_lanes(self.places.row(side, None), rules.board.pips)
            case x.EndPiece(side, foremost):
                held = self.places.steps_held(side)
                if foremost:
                    return code.highest_bit(code.either(held, 1))
                return code.lowest_bit(code.either(held, 1 << rules.board.off_slot))
        assert_never(expr)

    def _is_by(self, test: Callable[[MoveRule], bool]) -> Value:
        """Whether the move in hand is by a rule that passes the test."""
        ways = mask_of(way for way, move in enumerate(self.record.rules.all(MoveRule)) if test(move))
        return self.record.code.bit(ways, self.way)

    def _fact(self, known: x.Known) -> Value:
        record, code = self.record, self.record.code
        if known in x.MOVE_TRAITS:
            return self._is_by(lambda move: known in move.traits)
        dice = record.rules.dice.count
        faces = {
            x.Known.HIGHEST_DIE: [0],
            x.Known.MIDDLE_DIE: [dice // 2],
            x.Known.LOWEST_DIE: [dice - 1],
            x.Known.TOTAL: list(range(dice)),
        }
        if known in faces:
            total: Value = 0
            for index in () if self.fresh else faces[known]:
                total = code.add(total, code.greater(record.face(index), 0))
            return total
        match known:
            case x.Known.MOVER_IS_WHITE:
                return code.compare("=", self.mover, 0)
            case x.Known.MOVER_IS_THROWER:
                return self.fresh or code.compare("=", self.mover, record["thrower"])
            case x.Known.OPENING_THROW:
                return not self.fresh and code.compare("!=", record["opening"], 0)
        if known in _OF_THE_TURN and not self.fresh:
            return record[_OF_THE_TURN[known]]
        return self.given.get(known, 0)

    def _within(self, spot: x.Spot, stretch: x.Stretch) -> Value:
        code = self.record.code
        found: Value = False
        for which in self.places.passes(spot.frame, stretch.frame):
            number = self.places.renumber(spot.frame, self.value(spot.at), stretch.frame, which)
            if stretch.gaps:
                is_there = code.bit(mask_of(stretch.listed()), number)
            else:
                first, last = code.greater(self.value(stretch.first), 1), self.value(stretch.last)
                is_there = code.between(number, first, last)
            found = code.either(found, is_there)
        return found

    def _showing(self, shown: Value, pending: bool) -> Value:
        record, code = self.record, self.record.code
        total = code.variable(0)
        if pending:
            with record.each_token(total) as index:
                is_it = code.compare("=", record.token(index, "value"), shown)
                total.value = code.add(total.value, code.select(is_it, record.token(index, "left"), 0))
            return total.value
        for die in range(record.rules.dice.count):
            total.value = code.add(total.value, code.number(code.compare("=", record.face(die), shown)))
        return code.select(code.compare(">=", shown, 0), total.value, 0)

    def _choose(self, condition: Value, then: x.Expr, otherwise: x.Expr) -> Value:
        code = self.record.code
        if isinstance(condition, int):
            return self.value(then if condition else otherwise)
        if cost(then) + cost(otherwise) < _WORTH_A_BRANCH:
            if otherwise == x.FALSE:
                return code.both(condition, self.value(then))
            if then == x.TRUE:
                return code.either(condition, self.value(otherwise))
            return code.select(condition, self.value(then), self.value(otherwise))
        result = code.variable(False if x.is_truth(then) else 0)
        code.branch(
            condition,
            lambda: setattr(result, "value", self.value(then)),
            lambda: setattr(result, "value", self.value(otherwise)),
        )
        return result.value

    def _compare(self, sign: str, left: x.Expr, right: x.Expr) -> Value:
        code = self.record.code
        is_about_any = isinstance(right, x.Number) and (sign, right.value) in _ANY_OR_NONE
        if (
            is_about_any
            and isinstance(left, x.Count)
            and not isinstance(left.where, x.Spot)
            and left.where not in _SINGLE_ZONES
        ):
            held: Value = 0
            for vector, lanes in self._lanes(left.pieces, left.where):
                held = code.either(held, code.both(self.places.occupied(vector), lanes))
            return code.compare("=" if sign == "=" else "!=", held, 0)
        return code.compare(sign, self.number(left), self.number(right))

    def _lanes(self, pieces: x.Pieces, where: x.Zone | x.Stretch) -> Iterator[tuple[Value, Value]]:
        if isinstance(where, x.Zone):
            return self.places.in_zone(pieces, where)
        return self.places.in_stretch(pieces, where, self.value(where.first), self.value(where.last))

    def _count(self, pieces: x.Pieces, where: x.Where) -> Value:
        code = self.record.code
        if isinstance(where, x.Spot):
            return self.places.count_on(pieces, where.frame, self.value(where.at))
        if isinstance(where, x.Zone) and where in _SINGLE_ZONES:
            (slot,) = self.record.rules.board.zone_slots(where)
            counts = [self.places.count_in_slot(side, pieces.state, slot) for side in sides_of(pieces.side)]
        else:
            counts = [code.sum_lanes(code.keep_lanes(*lanes)) for lanes in self._lanes(pieces, where)]
        return code.add(counts[0], counts[1] if len(counts) > 1 else 0)

    def _all_in(self, pieces: x.Pieces, where: x.Where) -> Value:
        code = self.record.code
        every = x.counted_by_all_in(where)
        ends = (self.value(where.first), self.value(where.last)) if isinstance(where, x.Stretch) else ()
        if isinstance(where, x.Spot) or not all(isinstance(end, int) for end in ends):
            return code.compare("=", self._count(pieces, where), self._count(pieces, every))
        strays: Value = 0
        for (row, there), (_, counted) in zip(
            self._lanes(pieces, where), self._lanes(pieces, every), strict=True
        ):
            strays = code.either(
                strays, code.both(self.places.occupied(row), code.both(code.invert(there), counted))
            )
        return code.compare("=", strays, 0)

    def _quantified(self, expr: x.Quantified) -> Value:
        code, kind, depth = self.record.code, expr.kind, expr.variable.depth
        first, last = self.value(expr.first), self.value(expr.last)
        body, sign = (x.Not(expr.body), "=") if kind == "all" else (expr.body, "!=")  # all: none fails
        fits_a_mask = bounds(expr.first)[0] >= 0 and bounds(expr.last)[1] <= 62
        if self.record.target.masks and fits_a_mask and kind in ("any", "all", "count"):
            found = masks.Lanes(self, {depth: 0}).where(body, code.bits_between(first, last))
            return code.count_bits(found) if kind == "count" else code.compare(sign, found, 0)
        total = code.variable(0)
        with code.each(first, last, total) as index:
            each = self.knowing({depth: index}).number(body)
            if kind == "least":
                total.value = code.select(
                    code.compare("=", index, first), each, code.lesser(total.value, each)
                )
            else:
                total.value = code.add(total.value, each)
        return code.compare(sign, total.value, 0) if x.is_truth(expr) else total.value
