"""The meaning of effects: each becomes a procedure that changes the state."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeAlias, assert_never

from tablesdsl import _limits
from tablesdsl._errors import LimitError
from tablesdsl._ir import Rules, effects as e, expressions as x
from tablesdsl._reference.expressions import EvalContext, Evaluator
from tablesdsl._reference.state import State, Token

Procedure: TypeAlias = Callable[[EvalContext], None]

NUMBER_TOO_LARGE = f"a counter or a score went past {_limits.NUMBER:,}, which is the limit."
THROW_TOO_LARGE = (
    f"a throw gave a number above {_limits.TOKEN}, or more numbers than that, which is the limit."
)


def in_range(number: int) -> int:
    if abs(number) > _limits.NUMBER:
        raise LimitError(NUMBER_TOO_LARGE)
    return int(number)


def add_token(state: State, new: Token) -> None:
    """Equal numbers share a token. Nothing is added for a value or a count below 1."""
    if new.left < 1 or (new.value < 1 and not new.namer):
        return
    if new.value > _limits.TOKEN or state.left + state.lost + new.left > _limits.TOKEN:
        raise LimitError(THROW_TOO_LARGE)
    for index, token in enumerate(state.tokens):
        if token._replace(left=0) == new._replace(left=0) and not new.namer:
            set_token(state, index, token._replace(left=token.left + new.left))
            return
    state.tokens += (new,)


def set_token(state: State, index: int, token: Token) -> None:
    state.tokens = (*state.tokens[:index], token, *state.tokens[index + 1 :])


def lose(state: State, is_lost: Callable[[Token], object]) -> None:
    before = state.left
    state.tokens = tuple(token._replace(left=0) if is_lost(token) else token for token in state.tokens)
    state.lost += before - state.left


class Effects:
    """A compiler from effects to Python procedures."""

    def __init__(self, rules: Rules, evaluator: Evaluator) -> None:
        self._rules = rules
        self._evaluator = evaluator
        self.start_counts = evaluator.counts(
            (side, pile.state, pile.place, pile.count) for side in (0, 1) for pile in rules.setups[side].piles
        )

    def of(self, effects: Iterable[e.Effect]) -> Procedure:
        procedures = [self._one(effect) for effect in effects]

        def in_order(m: EvalContext) -> None:
            for procedure in procedures:
                procedure(m)

        return in_order

    def _one(self, effect: e.Effect) -> Procedure:
        evaluator = self._evaluator
        match effect:
            case e.SetCounter(counter, value):
                index, number = evaluator.counter_index(counter), evaluator.of(value)
                return lambda m: m.state.counters.__setitem__(index(m), in_range(number(m)))
            case e.Branch(condition, then, otherwise):
                test, first, second = evaluator.of(condition), self.of(then), self.of(otherwise)
                return lambda m: first(m) if test(m) else second(m)
            case e.ThrowAgain():
                return lambda m: setattr(m.state, "again", True)
            case e.SetUpAgain():
                return lambda m: setattr(m.state, "counts", self.start_counts[:])
            case e.SwapPieces():
                return lambda m: setattr(m.state, "mover", 1 - m.state.thrower)
            case e.LoseRest():
                return lambda m: lose(m.state, lambda token: True)
            case e.Loop():
                return self._loop(effect)
            case e.Transfer():
                return self._transfer(effect)
            case e.GiveNumbers():
                return self._give(effect)
        assert_never(effect)

    def _loop(self, effect: e.Loop) -> Procedure:
        first, last = self._evaluator.of(effect.first), self._evaluator.of(effect.last)
        body = self.of(effect.body)

        def loop(m: EvalContext) -> None:
            for value in range(first(m), last(m) + 1):
                m.bound[effect.variable.depth] = value
                body(m)

        return loop

    def row(self, m: EvalContext, pieces: x.Pieces) -> int:
        """Where the counts of such pieces begin."""
        return self._evaluator.index(m.side(pieces.side), pieces.state or x.FREE)

    def _transfer(self, effect: e.Transfer) -> Procedure:
        origin = self._evaluator.place(effect.origin)
        destination = self._evaluator.slot(effect.becoming.side, effect.destination)
        amount = self._evaluator.of(effect.amount) if effect.amount else None

        def transfer(m: EvalContext) -> None:
            start, end, counts = origin(m), destination(m), m.state.counts
            if start is None or end is None:
                return
            row, to_row = self.row(m, effect.pieces), self.row(m, effect.becoming)
            wanted = max(0, amount(m)) if amount else sum(counts)
            slots = self._rules.board.slots_on[m.side(effect.pieces.side)][start]
            for slot, count in [(slot, counts[row + slot]) for slot in slots]:
                taken = min(wanted, count)
                wanted -= taken
                counts[row + slot] -= taken
                counts[to_row + (slot if effect.stays else end)] += taken

        return transfer

    def _give(self, effect: e.GiveNumbers) -> Procedure:
        label = self._rules.labels.index(effect.label)
        items = [
            (self._values(numbers.value), self._evaluator.of(numbers.times)) for numbers in effect.numbers
        ]

        def give(m: EvalContext) -> None:
            state = m.state
            wanted = [(value, namer, times(m)) for values, times in items for value, namer in values(m)]
            if effect.sequence == "instead":
                state.tokens = ()
            group, in_any_case = 0, False
            if state.tokens and effect.sequence == "also":
                group, in_any_case = state.tokens[-1].group, state.tokens[-1].in_any_case
            elif state.tokens:
                group, in_any_case = state.tokens[-1].group + 1, effect.sequence == "afterwards"
            for value, namer, times in wanted:
                add_token(state, Token(value, times, group, effect.optional, in_any_case, namer, label))

        return give

    def _values(self, value: x.Expr | x.Side | str) -> Callable[[EvalContext], list[tuple[int, int]]]:
        """Each value with its namer."""
        if isinstance(value, str):
            return lambda m: [(face, 0) for face in m.state.faces]
        if isinstance(value, x.Side):
            return lambda m: [(0, 1 if value is x.Side.OWN else 2)]
        number = self._evaluator.of(value)
        return lambda m: [(number(m), 0)]
