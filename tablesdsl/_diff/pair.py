"""Two games played side by side on the reference engine."""

from __future__ import annotations

import random
from dataclasses import dataclass
from operator import itemgetter
from typing import NamedTuple, TypeAlias

from tablesdsl._diff.portable import PortablePosition, kinds_of
from tablesdsl._errors import LimitError, PositionError
from tablesdsl._game import Game, check_possible, rules_of
from tablesdsl._ir import Rules
from tablesdsl._reference import DECLINING, NAMING, Action, Engine, Phase, State

States: TypeAlias = tuple[State, State]
Throw: TypeAlias = tuple[int, ...]
View: TypeAlias = tuple[object, ...]  # all that a player can see of a state between turns

MOST_POSITIONS = 3000  # within one throw; a throw that leads to more is too large to be a good test


class TurnResult(NamedTuple):
    """Where a turn can end, with each action on the way and the state in which it was taken."""

    line: tuple[tuple[State, Action], ...]
    state: State


Results: TypeAlias = dict[View, TurnResult]


@dataclass(frozen=True)
class PairedThrow:
    """One throw in one position, with all that each game lets come of it."""

    states: States
    throw: Throw
    results: tuple[Results, Results]

    @property
    def differs(self) -> bool:
        return self.results[0].keys() != self.results[1].keys()

    def only(self, side: int) -> list[TurnResult]:
        return [result for view, result in self.results[side].items() if view not in self.results[1 - side]]

    @property
    def intricacy(self) -> int:
        """Few piles and few plays make a position easy to check by hand."""
        plays = len(self.results[0]) + len(self.results[1])
        return sum(map(bool, self.states[0].counts)) + 2 * plays.bit_length()


class _Metered(Engine):
    """An engine that charges the search for all that it does, its own looking ahead included."""

    def __init__(self, rules: Rules, pair: Pair) -> None:
        super().__init__(rules)
        self._pair = pair

    def candidates(self, state: State) -> list[Action]:
        self._pair.work += 0.7
        return super().candidates(state)

    def apply(self, state: State, action: Action, judge: bool = True) -> int:
        self._pair.work += 0.3
        return super().apply(state, action, judge)

    def stop_cost(self, state: State, ignored: str | None = None) -> int:
        self._pair.work += 0.3
        return super().stop_cost(state, ignored)


class Pair:
    """Two games played side by side. They must have as many points, and a throw in common."""

    def __init__(self, a: Game, b: Game) -> None:
        self.games = (a, b)
        self.engines = (_Metered(rules_of(a), self), _Metered(rules_of(b), self))
        others = set(rules_of(b).throws)
        self.throws = [throw for throw in rules_of(a).throws if throw in others]
        # Counted in moves. The search is bounded by this and not by time, so that it repeats exactly.
        self.work = 0.0
        self.passed_over = 0
        layouts = [{kind: index for index, kind in enumerate(kinds_of(game))} for game in self.games]
        every = list(layouts[0] | layouts[1])
        self._in_order = [itemgetter(*(layout.get(kind, -1) for kind in every)) for layout in layouts]
        self._shared_endings = set(a.endings) & set(b.endings)

    def __reduce__(self) -> tuple[object, ...]:
        return Pair, self.games, {"work": self.work, "passed_over": self.passed_over}  # engines do not pickle

    def set_up(self, position: PortablePosition) -> States | None:
        """The position in both games, unless one of them could never have it."""
        if not all(position.fits(game) for game in self.games):
            return None
        states = (position.state(self.games[0]), position.state(self.games[1]))
        try:
            for game, state in zip(self.games, states, strict=True):
                check_possible(game, state)
        except PositionError:
            return None
        return states

    def is_live(self, states: States) -> bool:
        """Whether both games could still be going on: no ending holds already."""
        both = zip(self.engines, states, strict=True)
        return not any(engine.has_ended(state, side) for engine, state in both for side in (0, 1))

    def view(self, side: int, state: State) -> View:
        pieces = self._in_order[side]([*state.counts, 0])
        if state.phase is not Phase.OVER:
            return pieces, state.phase, state.mover, state.decider
        # An ending that only one game has may be the other's under another name.
        ending = self.games[side].endings[state.ending]
        name = ending if ending in self._shared_endings else ""
        return pieces, state.phase, state.winner, state.score, name

    def play_throw(self, states: States, throw: Throw, most: int = MOST_POSITIONS) -> PairedThrow | None:
        """None if the throw leads to more than `most` positions."""
        first = self.results(0, self.engines[0], states[0], throw, most)
        second = first and self.results(1, self.engines[1], states[1], throw, most)
        if first and second:
            return PairedThrow(states, throw, (first, second))
        self.passed_over += most == MOST_POSITIONS
        return None

    def results(self, side: int, engine: Engine, before: State, throw: Throw, most: int) -> Results | None:
        """To the end of the turn, whoever makes its choices."""
        results: Results = {}
        seen: set[object] = set()
        try:
            stack = [TurnResult((), engine.thrown(before, throw))]
            while stack and len(seen) <= most:
                line, state = stack.pop()
                if (key := state.key()) in seen:
                    continue
                seen.add(key)
                actions = engine.advance(state)
                stack += [
                    TurnResult((*line, (state, act)), engine.after(state, act)) for act in reversed(actions)
                ]
                if not actions:
                    engine.judge_deadlock(state)
                    results.setdefault(self.view(side, state), TurnResult(line, state))
        except LimitError:
            return None
        return None if stack else results

    def step(self, before: States, throw: Throw, chance: random.Random) -> States | None:
        """Plays one turn at random in both games; None as soon as they seem to part."""
        states = (self.engines[0].thrown(before[0], throw), self.engines[1].thrown(before[1], throw))
        while True:
            first, second = map(_open_moves, self.engines, states)
            if not first and not second:
                for engine, state in zip(self.engines, states, strict=True):
                    engine.judge_deadlock(state)
            if first.keys() != second.keys() or self.view(0, states[0]) != self.view(1, states[1]):
                return None
            if not first:
                return states
            move = chance.choice(list(first))
            self.engines[0].apply(states[0], first[move])
            self.engines[1].apply(states[1], second[move])


def _open_moves(engine: Engine, state: State) -> dict[object, Action]:
    """The actions of the next choice, by what they do, which is alike in both games."""
    moves: dict[object, Action] = {}
    for action in engine.advance(state):
        if action.rule in (NAMING, DECLINING):
            moves[action.rule, action.source] = action
        else:
            way, m, start, end = engine.moves.aimed(state, action)
            moves[start, end, way.move.pieces, way.move.becoming, m.die, m.label] = action
    return moves
