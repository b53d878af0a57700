"""Whole plays: which actions the duties and bans leave legal, what they lead to, and deadlock."""

from __future__ import annotations

from collections.abc import Iterator

from tablesdsl import _limits
from tablesdsl._errors import LimitError
from tablesdsl._ir import NamingDuty, Rules, TurnBan
from tablesdsl._reference.expressions import EvalContext
from tablesdsl._reference.state import NAMING, Action, Phase, State
from tablesdsl._reference.turns import FORBIDDEN, Turns

SEARCH_TOO_LARGE = f"one throw leads to more than {_limits.SEARCH_STATES:,} positions, which is the limit."
TOO_MANY_PLAYS = (
    f"this throw has more than {_limits.PLAYS:,} results, which is the most that are listed. "
    "It can still be played move by move."
)
_REMEMBERED_COSTS = 100_000


class Engine(Turns):
    """The reference interpreter of one variant."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._has_bans = bool(rules.all(TurnBan))
        self._naming_is_bound = bool(rules.all(NamingDuty))
        self._judges_deadlock = bool(rules.endings("deadlock"))
        self._costs: dict[tuple[object, ...], int] = {}

    def after(self, state: State, action: Action, judge: bool = True) -> State:
        result = state.copy()
        self.apply(result, action, judge)
        return result

    def legal(self, state: State, ignored: str | None = None) -> list[Action]:
        """The candidates that begin a play of the least cost."""
        actions = self.candidates(state)
        if not self._is_filtered(state, actions):
            return actions
        self._forget_costs()
        costs = [self._least_cost(self.after(state, action, judge=False), ignored) for action in actions]
        may_stop = self._has_bans and actions[0].rule != NAMING
        least = min([*costs, self.stop_cost(state, ignored)] if may_stop else costs)
        allowed = least < FORBIDDEN or actions[0].rule == NAMING
        return [action for action, cost in zip(actions, costs, strict=True) if cost == least and allowed]

    def is_legal(self, state: State, actions: list[Action], action: Action) -> bool:
        """Whether one of the candidates is legal. One that begins a play of no cost needs no comparison."""
        if not self._is_filtered(state, actions):
            return True
        self._forget_costs()
        cost = self._least_cost(self.after(state, action, judge=False), None)
        return cost == 0 or action in self.legal(state)

    def give_up(self, state: State) -> None:
        """Goes on from a state in which nothing is legal."""
        if self.skip(state) is None:
            self.close(state)

    def settle(self, state: State, decider: int) -> list[Action]:
        """Gives up what `decider` cannot play. Returns the legal actions, or none if the play is over."""
        while state.phase is Phase.PLAY and state.decider == decider:
            if actions := self.legal(state):
                return actions
            self.give_up(state)
        return []

    def advance(self, state: State) -> list[Action]:
        """Gives up what neither player can play. Returns the legal actions, or none if the turn is over."""
        while state.phase is Phase.PLAY:
            if actions := self.settle(state, state.decider):
                return actions
        return []

    def plays(self, start: State, in_legs: bool = False) -> Iterator[tuple[tuple[Action, ...], State]]:
        """Each distinct result with the first line that reaches it, depth first in the order of actions.

        Agents choose `in_legs`: of a long throw, only the group in hand, and only so many moves of it.
        """
        start = start.copy()
        decider = start.decider
        self.settle(start, decider)
        is_cut = in_legs and start.left > _limits.LEG
        visited: set[tuple[object, ...]] = set()
        results: set[tuple[object, ...]] = set()
        stack: list[tuple[tuple[Action, ...], State]] = [((), start.copy())]
        while stack:
            line, state = stack.pop()
            if (key := state.key()) in visited:
                continue
            visited.add(key)
            if len(visited) > _limits.SEARCH_STATES:
                raise LimitError(SEARCH_TOO_LARGE)
            actions = self.settle(state, decider)
            if is_cut and line and (state.group != start.group or state.moves - start.moves == _limits.LEG):
                actions = []
            stack += [((*line, action), self.after(state, action)) for action in reversed(actions)]
            if not actions and (key := state.key()) not in results:
                results.add(key)
                if len(results) > _limits.PLAYS:
                    raise LimitError(TOO_MANY_PLAYS)
                yield line, state

    def is_deadlocked(self, state: State) -> bool:
        """Whether, between turns, no throw of either player could change anything."""
        for thrower in (state.thrower, 1 - state.thrower):
            for faces in self.rules.distinct_throws:
                trial = state.copy()
                self.moves.clear_turn(trial, thrower)
                self.begin(trial, faces)
                if self._changes(trial, state):
                    return False
        return True

    def judge_deadlock(self, state: State) -> None:
        """Ends the game by the ruleset's own ending for a deadlock, if it has one and this is one."""
        if self._judges_deadlock and state.phase is Phase.THROW and self.is_deadlocked(state):
            self.judge(EvalContext(state, state.thrower), "deadlock")

    def _changes(self, start: State, before: State) -> bool:
        """Follows a turn through every naming of a number."""
        waiting = [start]
        for _ in range(_limits.SEARCH_STATES):
            if not waiting:
                return False
            state = waiting.pop()
            actions = self.advance(state)
            if actions and actions[0].rule != NAMING:
                return True
            waiting += [self.after(state, action) for action in actions]
            has_changed = (state.counts, state.counters) != (before.counts, before.counters)
            if not actions and (state.phase is Phase.OVER or has_changed):
                return True
        raise LimitError(SEARCH_TOO_LARGE)

    def _forget_costs(self) -> None:
        if len(self._costs) > _REMEMBERED_COSTS:
            self._costs = {}

    def _is_filtered(self, state: State, actions: list[Action]) -> bool:
        if not actions or (state.left == 1 and not self._has_bans):
            return False  # whichever is taken, every duty is met
        return self.rules.filters_plays and (actions[0].rule != NAMING or self._naming_is_bound)

    def _least_cost(self, state: State, ignored: str | None) -> int:
        """The cost of the best play from here. The search stops at a number that is still to be named."""
        key = (ignored, *state.key())
        if key in self._costs:
            return self._costs[key]
        if len(self._costs) > _limits.SEARCH_STATES:
            raise LimitError(SEARCH_TOO_LARGE)
        actions = self.candidates(state)
        if not actions and (skipped := self.skip(state, ignored)) is not None:
            least = skipped + self._least_cost(state, ignored)
        elif not actions:
            least = self.stop_cost(state, ignored)
        elif actions[0].rule == NAMING or (state.left == 1 and not self._has_bans):
            least = 0
        else:
            least = self.stop_cost(state, ignored) if self._has_bans else 2 * FORBIDDEN
            for action in actions:
                if least == 0:
                    break
                least = min(least, self._least_cost(self.after(state, action, judge=False), ignored))
        self._costs[key] = least
        return least
