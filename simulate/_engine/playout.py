"""A whole game on the reference engine. It checks every action that a native agent chooses."""

from __future__ import annotations

import bisect
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from simulate._engine.columns import COUNTS
from simulate._engine.kernel.abi import ALWAYS, AT_LIMIT, CHOICES, DEADLOCKED, DICE, LOTS
from simulate._engine.options import RunOptions
from simulate._engine.rng import Stream
from tablesdsl._reference import NAMING, NOBODY, VOID, Action, Engine, Phase, State

Chooser = Callable[[State, Stream], Sequence[Action]]  # gives the decider's next actions


@dataclass
class PlayedTurn:
    """One turn of a playout, with what it adds to each count in the game's row."""

    before: State
    faces: tuple[int, ...]
    after: State
    steps: list[tuple[State, Action]] = field(default_factory=list)  # each action with the state that it met
    moves: int = 0
    hits: int = 0
    lost_dice: int = 0
    turns = 1

    @property
    def blocked_turns(self) -> int:
        return int(not self.moves)


class Playout:
    """One game, played when it is made. `ending` indexes the ruleset's endings; negative is unfinished."""

    def __init__(self, engine: Engine, options: RunOptions, choose: Chooser, number: int) -> None:
        self._engine, self._options, self._choose = engine, options, choose
        self._dice, self._choices, self._lots = (
            Stream(options.seed, number, use) for use in (DICE, CHOICES, LOTS)
        )
        self.turns: list[PlayedTurn] = []
        # With those of a turn that is taken back for showing a deadlock, in which a number may be named.
        self.actions: list[Action] = []
        self.state, faces = self._set_up()
        self.first, self.winner, self.score = self.state.thrower, NOBODY, 0
        self.ending = self._play(faces)

    @property
    def row(self) -> list[int]:
        """The columns that every game has. A count is the sum of its turns' fields of that name."""
        return [
            sum(getattr(turn, name) for turn in self.turns) if name in COUNTS else getattr(self, name)
            for name in ALWAYS
        ]

    def _set_up(self) -> tuple[State, tuple[int, ...]]:
        starts = self._options.starts(self._engine)
        totals = list(itertools.accumulate(start.weight for start in starts))
        start = starts[bisect.bisect_right(totals, self._lots.below(totals[-1]))]
        return self._engine.start(start.first), start.faces

    def _play(self, faces: tuple[int, ...]) -> int:
        engine, begun_at = self._engine, 0
        while True:
            turn = None if len(self.turns) == self._options.turn_limit else self._turn(faces)
            is_idle = turn is None or (not turn.moves and turn.after.phase is not Phase.OVER)
            if is_idle and engine.is_deadlocked(self.state):
                self.state = self.state.copy()
                engine.judge_deadlock(self.state)
                if self.state.phase is not Phase.OVER or (
                    self.state.winner == VOID and len(self.turns) == begun_at
                ):
                    return DEADLOCKED
            elif turn is None:
                return AT_LIMIT
            else:
                self.turns.append(turn)
                self.state = turn.after
            faces = ()
            if self.state.phase is Phase.OVER and self.state.winner == VOID:
                (self.state, faces), begun_at = self._set_up(), len(self.turns)
            elif self.state.phase is Phase.OVER:
                self.winner, self.score = self.state.winner, self.state.score
                return self.state.ending

    def _turn(self, faces: tuple[int, ...]) -> PlayedTurn:
        engine, state = self._engine, self.state.copy()
        state.opening = bool(faces)
        turn = PlayedTurn(
            self.state, faces or engine.rules.throws[self._dice.below(len(engine.rules.throws))], state
        )
        engine.begin(state, turn.faces)
        while state.phase is Phase.PLAY:
            is_own_choice = getattr(self._options.agents[state.decider], "kind", None) == "random"
            line = self._choose(state, self._choices)
            if not line:
                self._give_up(turn)
            for action in line:
                if not is_own_choice:
                    self._verify(turn, action)
                turn.steps.append((state.copy(), action))
                self.actions.append(action)
                turn.hits += engine.apply(state, action)
                turn.moves += action.rule < NAMING
        return turn

    def _verify(self, turn: PlayedTurn, action: Action) -> None:
        while turn.after.phase is Phase.PLAY and not self._engine.legal(turn.after):
            self._give_up(turn)
        if action not in self._engine.legal(turn.after):
            raise AssertionError(f"the engines disagree: {action} is not legal in {turn.after}")

    def _give_up(self, turn: PlayedTurn) -> None:
        unplayed = turn.after.lost + turn.after.left
        self._engine.give_up(turn.after)
        turn.lost_dice = unplayed if turn.after.phase is not Phase.PLAY else 0
