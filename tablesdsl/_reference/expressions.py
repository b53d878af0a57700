"""The meaning of expressions: each becomes a function of the moment of play."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias, assert_never

from tablesdsl._ir import ARITHMETIC, COMPARISONS, MoveRule, Rules, SlotPlace, expressions as x
from tablesdsl._reference.state import State, Token


@dataclass(slots=True)
class EvalContext:
    """A state as `mover` sees it, and the move in hand if there is one."""

    state: State
    mover: int
    move: MoveRule | None = None
    source: int = 0
    target: int = 0
    die: int = 0
    label: int = 0
    hit: int = 0
    bound: dict[int, int] = field(default_factory=dict)

    def side(self, side: x.Side) -> int:
        return 1 - self.mover if side is x.Side.ENEMY else self.mover


def spending(state: State, token: Token) -> EvalContext:
    """The context in which the mover plays one of a token's numbers."""
    return EvalContext(state, state.mover, die=token.value, label=token.label)


Function: TypeAlias = Callable[[EvalContext], int]
Piles: TypeAlias = Iterable[tuple[int, str, SlotPlace, int]]  # each with its side, state, place and size

_FACTS: dict[x.Known, Function] = {
    x.Known.SOURCE: lambda m: m.source,
    x.Known.TARGET: lambda m: m.target,
    x.Known.DIE: lambda m: m.die,
    x.Known.PIECES_HIT: lambda m: m.hit,
    x.Known.HIGHEST_DIE: lambda m: max(m.state.faces, default=0),
    x.Known.MIDDLE_DIE: lambda m: m.state.faces[len(m.state.faces) // 2] if m.state.faces else 0,
    x.Known.LOWEST_DIE: lambda m: min(m.state.faces, default=0),
    x.Known.TOTAL: lambda m: sum(m.state.faces),
    x.Known.OPENING_THROW: lambda m: m.state.opening,
    x.Known.MOVES_MADE: lambda m: m.state.moves,
    x.Known.NUMBERS_LEFT: lambda m: m.state.left,
    x.Known.NUMBERS_LOST: lambda m: m.state.lost,
    x.Known.MOVER_IS_WHITE: lambda m: m.mover == 0,
    x.Known.MOVER_IS_THROWER: lambda m: m.mover == m.state.thrower,
}
_QUANTIFIERS: dict[str, Callable[..., int]] = {
    "any": any,
    "all": all,
    "count": sum,
    "sum": sum,
    "least": lambda results: min(results, default=0),
}


class Evaluator:
    """A compiler from expressions to Python functions."""

    def __init__(self, rules: Rules, can_play: Callable[[State, int, str, int | None], bool]) -> None:
        self._rules = rules
        self._board = rules.board
        self._can_play = can_play
        self._numberings = {
            frame: [rules.board.numbering(frame, side) for side in (0, 1)] for frame in x.Frame
        }

    def index(self, side: int, state: str, slot: int = 0) -> int:
        """Where a count is in `State.counts`."""
        return (side * len(self._rules.states) + self._rules.states.index(state)) * self._board.slots + slot

    def counts(self, piles: Piles) -> list[int]:
        counts = [0] * self.index(2, x.FREE)
        for side, state, place, size in piles:
            counts[self.index(side, state, self._board.slot_of[side][place])] += size
        return counts

    def held(self, state: State, side: int, place: int | str, name: str = x.FREE) -> int:
        """How many pieces in the state `name` a side has in a zone, or on either pass of a point."""
        row = self.index(side, name)
        return sum(state.counts[row + slot] for slot in self._board.slots_on[side].get(place, ()))

    def counter_index(self, value: x.CounterValue) -> Function:
        base, side = 2 * self._rules.counters.index(value.counter), value.side
        return lambda m: base + (0 if side is x.Side.BOTH else m.side(side))

    def place(self, place: x.Spot | x.Zone) -> Callable[[EvalContext], int | str | None]:
        """The board point or zone meant, or None if the number names no place."""
        if isinstance(place, x.Zone):
            return lambda m: place.value
        at, numberings = self.of(place.at), self._numberings[place.frame]
        size = len(numberings[0])
        return lambda m: numberings[m.mover][number - 1] if 1 <= (number := at(m)) <= size else None

    def slot(self, side: x.Side, place: x.Spot | x.Zone) -> Callable[[EvalContext], int | None]:
        """Where a side's piece is put: on the step named, if it is that side's, or else on its first pass."""
        if isinstance(place, x.Spot) and x.is_own_route(side, place.frame):
            at, steps = self.of(place.at), self._board.steps
            return lambda m: step if 1 <= (step := at(m)) <= steps else None
        point, slot_of = self.place(place), self._board.slot_of
        return lambda m: None if (p := point(m)) is None else slot_of[m.side(side)][p]

    def _number_in(self, frame: x.Frame, mover: int, point: int | str | None) -> int:
        numbering = self._numberings[frame][mover]
        return numbering.index(point) + 1 if point in numbering else 0

    def of(self, expr: x.Expr) -> Function:
        match expr:
            case x.Number(constant) | x.Truth(constant):
                return lambda m: constant
            case x.Named(body):
                return self.of(body)
            case x.Fact(known):
                return _FACTS.get(known) or (lambda m: m.move is not None and known in m.move.traits)
            case x.Bound(depth):
                return lambda m: m.bound[depth]
            case x.CounterValue():
                index = self.counter_index(expr)
                return lambda m: m.state.counters[index(m)]
            case x.MoveIs(rule):
                return lambda m: m.move is not None and m.move.rule == rule
            case x.DieIs(label):
                number = self._rules.labels.index(label)
                return lambda m: m.label == number
            case x.Showing(value, pending):
                shown = self.of(value)
                if pending:
                    return lambda m: sum(token.left for token in m.state.tokens if token.value == shown(m))
                return lambda m: m.state.faces.count(shown(m))
            case x.Not(operand):
                inner = self.of(operand)
                return lambda m: not inner(m)
            case x.And(left, right):
                a, b = self.of(left), self.of(right)
                return lambda m: a(m) and b(m)
            case x.Or(left, right):
                a, b = self.of(left), self.of(right)
                return lambda m: a(m) or b(m)
            case x.Arithmetic(name, left, right) | x.Compare(name, left, right):
                operate, a, b = ARITHMETIC.get(name) or COMPARISONS[name], self.of(left), self.of(right)
                return lambda m: operate(a(m), b(m))
            case x.Choose(condition, then, otherwise):
                test, a, b = self.of(condition), self.of(then), self.of(otherwise)
                return lambda m: a(m) if test(m) else b(m)
            case x.Quantified():
                return self._quantified(expr)
            case x.CanPlay(side, ability, die):
                pips = self.of(die) if die else None
                return lambda m: self._can_play(m.state, m.side(side), ability, pips(m) if pips else None)
            case x.Renumbered(spot, frame):
                point = self.place(spot)  # of two passes, this gives the first
                return lambda m: self._number_in(frame, m.mover, point(m))
            case x.Within(spot, stretch) if spot.frame is stretch.frame:
                at, numbers = self.of(spot.at), self._numbers(stretch)
                return lambda m: at(m) in numbers(m)
            case x.Within(spot, stretch):
                point, points = self.place(spot), self._points(stretch)
                return lambda m: point(m) in points(m)
            case x.Count(pieces, where):
                return self._count(pieces, where)
            case x.AllIn(pieces, where):
                there = self._count(pieces, where)
                every = self._count(pieces, x.counted_by_all_in(where))
                return lambda m: there(m) == every(m)
            case x.Pips(side):
                return lambda m: sum(map(int.__mul__, self._by_slot(m.state, m.side(side)), self._board.pips))
            case x.EndPiece(side, foremost):
                return lambda m: self._end_piece(m.state, m.side(side), foremost)
        assert_never(expr)

    def _quantified(self, expr: x.Quantified) -> Function:
        first, last, body = self.of(expr.first), self.of(expr.last), self.of(expr.body)
        gather, depth = _QUANTIFIERS[expr.kind], expr.variable.depth

        def at(m: EvalContext, value: int) -> int:
            m.bound[depth] = value
            return body(m)

        def quantified(m: EvalContext) -> int:
            outer = m.bound.get(depth, 0)
            result = gather(at(m, value) for value in range(first(m), last(m) + 1))
            m.bound[depth] = outer
            return result

        return quantified

    def _numbers(self, stretch: x.Stretch) -> Callable[[EvalContext], Sequence[int]]:
        if stretch.gaps:
            listed = stretch.listed()
            return lambda m: listed
        first, last = self.of(stretch.first), self.of(stretch.last)
        size = len(self._numberings[stretch.frame][0])
        return lambda m: range(max(first(m), 1), min(last(m), size) + 1)

    def _points(self, stretch: x.Stretch) -> Callable[[EvalContext], set[int]]:
        numbers, numberings = self._numbers(stretch), self._numberings[stretch.frame]
        return lambda m: {numberings[m.mover][number - 1] for number in numbers(m)}

    def _count(self, pieces: x.Pieces, where: x.Where) -> Function:
        """One place is a whole point. A stretch of a side's own steps has only the pieces on those steps."""
        if pieces.side is x.Side.BOTH:
            own, enemy = (self._count(x.Pieces(s, pieces.state), where) for s in (x.Side.OWN, x.Side.ENEMY))
            return lambda m: own(m) + enemy(m)
        states = [pieces.state] if pieces.state else self._rules.states
        owners = (0, 1) if pieces.side is x.Side.OWN else (1, 0)
        rows = [[self.index(side, state) for state in states] for side in owners]
        slots_on = [self._board.slots_on[side] for side in owners]
        if isinstance(where, x.Zone):
            slots = self._board.zone_slots(where)
            indices = [[row + slot for row in seen for slot in slots] for seen in rows]
            return lambda m: sum(map(m.state.counts.__getitem__, indices[m.mover]))
        if isinstance(where, x.Stretch) and x.is_own_route(pieces.side, where.frame):
            steps = self._numbers(where)
            return lambda m: sum(m.state.counts[row + step] for step in steps(m) for row in rows[m.mover])
        on_point = [
            {place: [row + slot for row in seen for slot in slots] for place, slots in by_place.items()}
            for seen, by_place in zip(rows, slots_on, strict=True)
        ]
        if isinstance(where, x.Stretch):
            points = self._points(where)
            return lambda m: sum(m.state.counts[index] for p in points(m) for index in on_point[m.mover][p])
        point = self.place(where)

        def on_one_point(m: EvalContext) -> int:
            total = 0
            if (p := point(m)) is not None:
                for index in on_point[m.mover][p]:
                    total += m.state.counts[index]
            return total

        return on_one_point

    def _by_slot(self, state: State, side: int) -> list[int]:
        starts = (self.index(side, name) for name in self._rules.states)
        rows = (state.counts[start : start + self._board.slots] for start in starts)
        return [sum(column) for column in zip(*rows, strict=True)]

    def _end_piece(self, state: State, side: int, foremost: bool) -> int:
        off = self._board.off_slot
        counts = self._by_slot(state, side)[: self._board.slots - self._board.has_out]
        steps = [slot if slot <= off else 0 for slot, count in enumerate(counts) if count]
        return max(steps, default=0) if foremost else min(steps, default=off)
