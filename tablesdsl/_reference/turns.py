"""The course of a turn: a throw becomes numbers, actions spend them, and what is left is given up."""

from __future__ import annotations

from tablesdsl import _limits
from tablesdsl._ir import Rules, clauses as c, expressions as x
from tablesdsl._reference.effects import add_token, in_range, lose, set_token
from tablesdsl._reference.expressions import EvalContext, Piles, spending
from tablesdsl._reference.moves import Moves
from tablesdsl._reference.state import DECLINING, NAMING, NOBODY, VOID, Action, Phase, State, Token

_EVENTS: tuple[c.Event, ...] = ("throw", "landing", "move", "turn", "deadlock")

# Legal plays are those of least cost. A play's cost counts the bans that it breaks and the numbers that a
# duty wanted played. A ban outweighs any duty, and one duty those after it.
DUTY_SCALE = _limits.TOKEN**2 + 1
AVOIDED = 1 << 48
FORBIDDEN = 1 << 58


def duty_weights(rules: Rules) -> dict[str, int]:
    measures = list(dict.fromkeys(duty.measure for duty in rules.all(c.Duty)))
    return {measure: DUTY_SCALE**rank for rank, measure in enumerate(reversed(measures))}


class Turns:
    """The part of the interpreter that takes a turn one action at a time.

    Methods that take a state change it in place, unless they only ask about it.
    """

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.moves = Moves(rules)
        self.evaluator = evaluator = self.moves.evaluator
        effects = self.moves.effects
        self._hooks = {
            event: effects.of(effect for hook in rules.hooks(event) for effect in hook.effects)
            for event in _EVENTS
        }
        self._endings = {
            event: [(e, evaluator.of(e.condition), evaluator.of(e.score)) for e in rules.endings(event)]
            for event in _EVENTS
        }
        self._scores = [
            (s.ending, evaluator.of(s.condition), evaluator.of(s.value)) for s in rules.all(c.Score)
        ]
        self._passing = [(passing, evaluator.of(passing.condition)) for passing in rules.all(c.Passing)]
        self._bans = [(ban, evaluator.of(ban.condition)) for ban in rules.all(c.TurnBan)]
        self._duties = [(duty, evaluator.of(duty.condition)) for duty in rules.all(c.Duty)]
        self._weights = duty_weights(rules)
        target = x.Spot(x.Frame.OWN, x.Fact(x.Known.TARGET))
        self._enemies_on_target = evaluator.of(x.Count(x.Pieces(x.Side.ENEMY, None), target))

    def start(self, first: int, piles: Piles | None = None) -> State:
        """A new game. `piles` take the place of the set-up."""
        counts = self.moves.effects.start_counts[:] if piles is None else self.evaluator.counts(piles)
        counters = [counter.initial for counter in self.rules.counters for _ in c.COLOURS]
        return State(counts, counters, first, first, first)

    def begin(self, state: State, faces: tuple[int, ...]) -> None:
        self.give_numbers(state, faces)
        self.judge(EvalContext(state, state.thrower), "throw")

    def thrown(self, state: State, faces: tuple[int, ...]) -> State:
        """A copy of the state, with its turn begun."""
        result = state.copy()
        self.begin(result, faces)
        return result

    def give_numbers(self, state: State, faces: tuple[int, ...]) -> None:
        state.phase, state.faces = Phase.PLAY, faces
        for face in faces:
            add_token(state, Token(face, 1, 0))
        self._hooks["throw"](EvalContext(state, state.thrower))
        self._next_group(state)

    def candidates(self, state: State) -> list[Action]:
        """The actions open to the decider, before duties and bans on whole plays."""
        group = [
            (index, token)
            for index, token in enumerate(state.tokens)
            if token.left and token.group == state.group
        ]
        for index, token in group:
            if token.namer:
                return [Action(index, NAMING, value) for value in self.rules.face_values]
        actions = [
            Action(index, rule, source)
            for index, token in group
            for rule, source in self.moves.with_number(spending(state, token))
        ]
        if actions and self.rules.has_options:
            moves = (self.moves.ways[action.rule].move for action in actions)
            if all(token.optional for _, token in group) or all(move.optional for move in moves):
                actions.append(Action(group[-1][0], DECLINING, 0))
        return actions

    def apply(self, state: State, action: Action, judge: bool = True) -> int:
        """Returns how many pieces were hit. A look-ahead does not `judge` endings."""
        token = state.tokens[action.token]
        if action.rule == DECLINING:
            self._lose_group(state)
            return 0
        if action.rule == NAMING:
            set_token(state, action.token, token._replace(value=action.source, namer=0))
            state.decider = 1 - state.decider if token.namer == 2 else state.decider
            self._next_group(state)
            return 0
        way, m, start, _ = self.moves.aimed(state, action)
        way.shift(m, start)
        set_token(state, action.token, token._replace(left=token.left - 1))
        state.moves += 1
        if x.Known.LANDING in way.move.traits:
            enemies = self._enemies_on_target(m)
            self._hooks["landing"](m)
            m.hit = max(0, enemies - self._enemies_on_target(m))
        self._hooks["move"](m)
        if not any(other.left for other in state.tokens if other.group == state.group):
            self._next_group(state)
        if judge:
            self.judge(m, "move")
        return m.hit

    def skip(self, state: State, ignored: str | None = None) -> int | None:
        """Gives up a blocked group for a later one that is played in any case. Returns the cost, if so."""
        if (resumed := _resumed_group(state)) is None:
            return None
        cost = self._debt(state, [token for token in state.tokens if token.group < resumed], ignored)
        self._lose_group(state)
        return cost

    def close(self, state: State) -> None:
        """The mover can do no more: the numbers left pass to the opponent or are lost, and the turn ends."""
        if self._passing and not state.passed:
            self._pass_on(state)
            if state.left:
                state.passed, state.mover, state.decider = True, 1 - state.mover, 1 - state.decider
                self._next_group(state)
                return
        lose(state, lambda token: True)
        m = EvalContext(state, state.thrower)
        self._hooks["turn"](m)
        self.judge(m, "turn")
        if state.phase is Phase.PLAY:
            state.phase = Phase.THROW
            self.moves.clear_turn(state, state.thrower if state.again else 1 - state.thrower)

    def _pass_on(self, state: State) -> None:
        """Loses the numbers that no rule passes. One that only `may pass` becomes optional."""
        m, passing = EvalContext(state, state.mover), {}
        for token in state.tokens:
            m.die, m.label = token.value, token.label
            can_pass = token.left and not token.namer
            passing[token] = [clause for clause, passes in self._passing if can_pass and passes(m)]
        before = state.tokens
        lose(state, lambda token: not passing[token])
        for index, token in enumerate(before):
            if passing[token] and all(clause.optional for clause in passing[token]):
                set_token(state, index, token._replace(optional=True))

    def stop_cost(self, state: State, ignored: str | None = None) -> int:
        """What it costs to stop here: 0 if every duty is met and no ban is broken."""
        m = EvalContext(state, state.mover)
        broken = [ban for ban, holds in self._bans if ban.rule != ignored and holds(m)]
        penalty = FORBIDDEN if any(ban.strict for ban in broken) else AVOIDED * len(broken)
        return penalty + self._debt(state, list(state.tokens), ignored)

    def judge(self, m: EvalContext, event: c.Event) -> None:
        state = m.state
        for ending, holds, score in self._endings[event]:
            if not holds(m):
                continue
            state.phase, state.ending = Phase.OVER, self.rules.ending_names.index(ending.rule)
            if ending.verdict.endswith("wins"):
                state.winner = m.mover if ending.verdict == "mover wins" else 1 - m.mover
                won = EvalContext(state, state.winner)
                raised = [
                    value(won)
                    for name, applies, value in self._scores
                    if name in (None, ending.rule) and applies(won)
                ]
                state.score = in_range(max([score(m), *raised]))
            else:
                state.winner = VOID if ending.verdict == "void" else NOBODY
            self.moves.clear_turn(state, m.mover)
            return

    def has_ended(self, state: State, side: int) -> bool:
        """Whether the game would be over, had this side just moved."""
        judged = state.copy()
        self.judge(EvalContext(judged, side), "move")
        return judged.phase is Phase.OVER

    def _debt(self, state: State, tokens: list[Token], ignored: str | None) -> int:
        m = EvalContext(state, state.mover)
        binding = {duty.measure for duty, holds in self._duties if duty.rule != ignored and holds(m)}
        return sum(
            self._weights[measure] * token.left * (token.value if measure == "pips" else 1)
            for token in tokens
            if not token.optional
            for measure in binding
        )

    def _lose_group(self, state: State) -> None:
        """Loses the group in hand, and those after it up to one that is played in any case."""
        resumed = _resumed_group(state)
        lose(state, lambda token: resumed is None or token.group < resumed)
        self._next_group(state)

    def _next_group(self, state: State) -> None:
        """Turns to the first group that has numbers left, and to whoever must name one of them."""
        waiting = [token for token in state.tokens if token.left]
        if waiting:
            state.group = waiting[0].group
            namers = [token.namer for token in waiting if token.namer and token.group == state.group]
            if namers and namers[0] == 2:
                state.decider = 1 - state.decider


def _resumed_group(state: State) -> int | None:
    """The first group after the one in hand that is played in any case."""
    groups = (token.group for token in state.tokens if token.left and token.in_any_case)
    return min((group for group in groups if group > state.group), default=None)
