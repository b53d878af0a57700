"""Which single moves the move rules allow and the prohibitions leave."""

from __future__ import annotations

from collections.abc import Iterator

from tablesdsl import _limits
from tablesdsl._ir import Forbid, MoveRule, Rules, expressions as x
from tablesdsl._reference.effects import Effects
from tablesdsl._reference.expressions import EvalContext, Evaluator, spending
from tablesdsl._reference.state import Action, State


class PreparedMove:
    """One move rule, ready to be tried."""

    def __init__(self, move: MoveRule, rules: Rules, evaluator: Evaluator, effects: Effects) -> None:
        self.move = move
        self._board, self._effects = rules.board, effects
        self._origin = evaluator.place(move.origin) if move.origin else None
        self._destination = evaluator.place(move.destination)
        self._step_left = evaluator.slot(x.Side.OWN, move.origin) if move.origin else None
        self._step_reached = evaluator.slot(x.Side.OWN, move.destination)
        self._slot_reached = evaluator.slot(move.becoming.side, move.destination)
        self._leaves_its_step = move.leaves_own_step and move.pieces.side is x.Side.OWN
        self.condition = evaluator.of(move.condition)
        binding = [
            (forbid, evaluator.of(forbid.condition)) for forbid in rules.all(Forbid) if forbid.binds(move)
        ]
        self.forbids = [(forbid.rule, holds) for forbid, holds in binding if forbid.strict]
        self.avoids = {forbid: holds for forbid, holds in binding if not forbid.strict}

    def sources(self, m: EvalContext) -> list[int]:
        """The values of `Action.source` worth trying."""
        if self._step_left:
            return [self._step(self._step_left(m)) if self.move.leaves_own_step else 0]
        steps, pieces = range(1, self._board.steps + 1), self.move.pieces
        if pieces.side is x.Side.ENEMY:
            return list(steps)
        row = self._effects.row(m, pieces)
        return [step for step in steps if m.state.counts[row + step]]

    def aim(self, m: EvalContext, source: int) -> tuple[int | str, int | str] | None:
        """Puts the move into `m`, and gives its two places; None if a place or the piece is missing."""
        m.move = self.move
        start = self._origin(m) if self._origin else self._board.routes[m.mover][source - 1]
        if start is None:
            return None
        m.source = self._step(self._step_left(m)) if self._step_left else source
        if self.slot_left(m, start) is None:
            return None
        end = self._destination(m)
        if end is None:
            return None
        m.target = self._step(self._step_reached(m))
        return start, end

    def slot_left(self, m: EvalContext, start: int | str) -> int | None:
        """The slot of the piece to be moved: its step if that is named, or else the first that has one."""
        row, side = self._effects.row(m, self.move.pieces), m.side(self.move.pieces.side)
        for slot in (m.source,) if self._leaves_its_step else self._board.slots_on[side][start]:
            if m.state.counts[row + slot]:
                return slot
        return None

    def carried(self, m: EvalContext, start: int | str) -> int:
        """How many pieces a move that has been aimed would take along."""
        row = self._effects.row(m, self.move.pieces)
        return self.move.together or m.state.counts[row + (self.slot_left(m, start) or 0)]

    def shift(self, m: EvalContext, start: int | str) -> None:
        """Moves the pieces of a move that has been aimed."""
        move, counts = self.move, m.state.counts
        left, reached = self.slot_left(m, start), self._slot_reached(m)
        assert left is not None and reached is not None
        if move.stays and move.pieces.side is move.becoming.side:
            reached = left
        moved = self.carried(m, start)
        counts[self._effects.row(m, move.pieces) + left] -= moved
        counts[self._effects.row(m, move.becoming) + reached] += moved

    def allows(self, m: EvalContext, source: int) -> bool:
        if not self.aim(m, source) or not self.condition(m):
            return False
        for _, forbidden in self.forbids:  # noqa: SIM110 (a generator is much slower here)
            if forbidden(m):
                return False
        return True

    def _step(self, slot: int | None) -> int:
        return slot if slot and slot <= self._board.off_slot else 0


class Moves:
    """One variant's move rules, ready to list and make single moves."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self.evaluator = Evaluator(rules, self.can_play)
        self.effects = Effects(rules, self.evaluator)
        self.ways = [PreparedMove(move, rules, self.evaluator, self.effects) for move in rules.all(MoveRule)]
        shapes = [way.move.shape for way in self.ways]
        self._shapes = [shapes.index(shape) for shape in shapes]
        self._turn_counters = [
            (2 * index, counter.initial)
            for index, counter in enumerate(rules.counters)
            if counter.lifetime == "turn"
        ]

    def aimed(self, state: State, action: Action) -> tuple[PreparedMove, EvalContext, int | str, int | str]:
        """The rule of a move that is open, a context with the move in it, and its two places."""
        way, m = self.ways[action.rule], spending(state, state.tokens[action.token])
        places = way.aim(m, action.source)
        assert places
        return way, m, *places

    def with_number(self, m: EvalContext) -> Iterator[tuple[int, int]]:
        """The move rule and the source of each move that `m.die` allows."""
        if not self._rules.avoided:
            return self._not_forbidden(m)
        moves = list(self._not_forbidden(m))
        for avoid in self._rules.avoided:
            moves = [move for move in moves if not self._is_avoided(m, avoid, *move)] or moves
        return iter(moves)

    def _is_avoided(self, m: EvalContext, avoid: Forbid, index: int, source: int) -> bool:
        way = self.ways[index]
        return bool(avoid in way.avoids and way.aim(m, source) and way.avoids[avoid](m))

    def _not_forbidden(self, m: EvalContext) -> Iterator[tuple[int, int]]:
        seen: set[tuple[int, int]] = set()
        for index, way in enumerate(self.ways):
            for source in way.sources(m):
                if (self._shapes[index], source) not in seen and way.allows(m, source):
                    seen.add((self._shapes[index], source))
                    yield index, source

    def can_play(self, state: State, side: int, ability: str, die: int | None) -> bool:
        fresh = state.copy()
        self.clear_turn(fresh, side)
        for value in self._rules.face_values if die is None else (die,):
            m = EvalContext(fresh, side, die=value)
            ways = (way for way in self.ways if way.move.serves(ability))
            if 1 <= value <= _limits.TOKEN and any(way.allows(m, s) for way in ways for s in way.sources(m)):
                return True
        return False

    def clear_turn(self, state: State, thrower: int) -> None:
        """Forgets all that belongs to one turn."""
        state.thrower = state.mover = state.decider = thrower
        state.faces = state.tokens = ()
        state.group = state.moves = state.lost = 0
        state.again = state.opening = state.passed = False
        for index, initial in self._turn_counters:
            state.counters[index] = initial
