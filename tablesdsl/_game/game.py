"""One variant of a ruleset, ready to be asked what its rules allow."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tablesdsl._errors import IllegalMoveError, PositionError
from tablesdsl._game import placing
from tablesdsl._game.moves import Move, Play, make_move
from tablesdsl._game.position import Position
from tablesdsl._game.possible import Possible
from tablesdsl._game.refusals import is_meant, refusal
from tablesdsl._ir import effects
from tablesdsl._lower import lower_known, lower_variant
from tablesdsl._reference import Action, Engine, Phase, State
from tablesdsl._resolve import Variant

if TYPE_CHECKING:
    from tablesdsl._game.rulesets import Ruleset


class Game:
    """A ruleset with a value for each reading. `tablesdsl.load` makes one."""

    def __init__(self, ruleset: Ruleset, variant: Variant) -> None:
        self._ruleset = ruleset
        self._variant = variant
        self._rules = lower_variant(variant)

    @property
    def ruleset(self) -> Ruleset:
        return self._ruleset

    @property
    def name(self) -> str:
        return self._ruleset.name

    @property
    def readings(self) -> dict[str, str]:
        """The value chosen for each reading."""
        return dict(self._variant.choices)

    @property
    def label(self) -> str:
        """The name with the readings that differ from the default, as a command takes it."""
        return self._ruleset._label(self._variant.choices)

    @property
    def endings(self) -> tuple[str, ...]:
        """The names of the ruleset's own endings, in the order in which they are tried."""
        return self._rules.ending_names

    def start(self, mover: str | None = None) -> Position:
        """The set-up. Unless `mover` or the rules say who begins, White is to throw."""
        first = mover or self._rules.opening.first or "white"
        return Position(self, self._engine.start(placing.side_of(first)))

    def position(
        self,
        pieces: Mapping[str, Mapping[Any, Any]],
        /,
        mover: str = "white",
        vars: Mapping[str, Mapping[str, int]] | None = None,
        pending: Iterable[int] | None = None,
        *,
        dice: Iterable[int] | None = None,
    ) -> Position:
        """A position from each side's counts by board point.

        `pending` are the numbers still to play in mid-turn, in any order, and `dice` the throw that they
        are left from, for rules that ask about it. As after `throw`, numbers that the mover cannot play
        have already passed to the opponent, if the rules pass them.
        """
        return Position(self, self._ready(self._placed(pieces, mover, vars, pending, dice)))

    def throw(self, position: Position, dice: Iterable[int]) -> Position:
        """The position with that throw's numbers pending. A turn that cannot go on is ended first."""
        return Position(self, self._ready(self._thrown(position, dice)))

    def moves(self, position: Position) -> list[Move]:
        """The legal next moves; none if the numbers pending cannot be played."""
        state = self._ready(self._state_of(position))
        moves = (make_move(self._engine, state.copy(), action) for action in self._engine.legal(state))
        return list(dict.fromkeys(moves))

    def apply(self, position: Position, move: Move | tuple[int | str, int | str, int]) -> Position:
        """The position after a move, or a (source, target, die). What then cannot be played is given up.

        A move that ends the game at once need not be in `moves`, if a legal play has the same outcome.
        """
        if isinstance(move, tuple | list) and len(move) == 3:
            move = Move(*move)
        if not isinstance(move, Move):
            raise IllegalMoveError(
                f"{move!r} is not a move: give one of game.moves(), or (source, target, die)."
            )
        state = self._ready(self._state_of(position))
        for action in self._engine.legal(state):
            after = state.copy()
            if is_meant(move, make_move(self._engine, after, action)):
                self._engine.advance(after)
                return self._judged(after)
        for action in self._engine.candidates(state):
            after = state.copy()
            if is_meant(move, make_move(self._engine, after, action)) and self._ends_alike(state, after):
                return Position(self, after)
        raise refusal(self._engine, state, move)

    def plays(self, position: Position, dice: Iterable[int] | None = None) -> list[Play]:
        """One play for each distinct result of a throw, or of the numbers pending.

        A play stops where the choice passes to the other player, who may then have numbers pending.
        """
        state = self._state_of(position) if dice is None else self._thrown(position, dice)
        if dice is None and state.phase is not Phase.PLAY:
            raise PositionError("no numbers are pending here: give the dice that were thrown.")
        found = list(self._engine.plays(state))  # all first, so that too many are refused sooner
        return [self._play(state, line, result) for line, result in found]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and (
            self is other or self._rules.fingerprint == other._rules.fingerprint
        )

    def __hash__(self) -> int:
        return hash(self._rules.fingerprint)

    def __repr__(self) -> str:
        return f"<Game {self.label}>"

    def _repr_html_(self) -> str:
        from tablesdsl._english import explain

        return explain(self)._repr_html_()

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self._ruleset, self._variant)

    @cached_property
    def _engine(self) -> Engine:
        return Engine(self._rules)

    @cached_property
    def _possible(self) -> Possible:
        return Possible(self._engine)

    def _placed(
        self,
        pieces: Mapping[str, Mapping[Any, Any]],
        mover: str,
        vars: Mapping[str, Mapping[str, int]] | None,
        pending: Iterable[int] | None,
        dice: Iterable[int] | None = None,
    ) -> State:
        state = self._engine.start(placing.side_of(mover), placing.read_piles(self._rules, pieces))
        self._possible.check(state)
        placing.set_counters(self._rules, state, {} if vars is None else vars)
        placing.set_pending(self._rules, state, () if pending is None else pending, dice)
        return state

    def _state_of(self, position: Position) -> State:
        """A copy of the position's state. One from another variant is carried over by point and name."""
        if not isinstance(position, Position):
            raise PositionError("this is not a position. Make one with game.start() or game.position(...).")
        if position._game == self:
            return position._state.copy()
        if position.outcome:
            raise PositionError("this position is from another game, and that game is over.")
        names = {counter.name for counter in self._rules.counters}
        shared = {who: {n: v for n, v in held.items() if n in names} for who, held in position.vars.items()}
        theirs = position._state
        waiting = (token for token in theirs.tokens if token.left)
        if any(t.group != theirs.group or t.optional or t.namer or t.label for t in waiting):
            raise PositionError("this position is from another game, in the middle of a special throw.")
        state = self._placed(position.to_dict(), position.mover, shared, position.pending)
        # The turn goes on as it stood, as far as these rules have such dice and such further throws.
        faces = theirs.faces if theirs.faces in self._rules.distinct_throws else state.faces
        again = theirs.again and bool(self._rules.nodes(effects.ThrowAgain))
        return replace(
            theirs,
            counts=state.counts,
            counters=state.counters,
            tokens=state.tokens,
            group=0,
            faces=faces,
            again=again,
        )

    def _thrown(self, position: Position, dice: Iterable[int]) -> State:
        state = self._state_of(position)
        faces = placing.read_throw(self._rules, dice)
        if state.phase is Phase.PLAY and self._engine.advance(state):
            raise PositionError(f"{list(position.pending)} must be played before the next throw.")
        if state.phase is Phase.OVER:
            raise PositionError("the game is over.")
        self._engine.begin(state, faces)
        return state

    def _ready(self, state: State) -> State:
        """The state at its next choice in this turn; unchanged if there is none."""
        ahead = state.copy()
        return ahead if self._engine.advance(ahead) else state

    def _ends_alike(self, state: State, after: State) -> bool:
        """Whether the game is over in `after`, with an outcome that some legal play from `state` has."""
        outcome = Position(self, after).outcome
        results = (Position(self, result) for _, result in self._engine.plays(state))
        return outcome is not None and any(result.outcome == outcome for result in results)

    def _judged(self, state: State) -> Position:
        self._engine.judge_deadlock(state)
        return Position(self, state)

    def _play(self, start: State, line: Iterable[Action], result: State) -> Play:
        state, moves = start.copy(), []
        for action in line:
            while self._engine.rules.has_skips and action not in self._engine.legal(state):
                self._engine.give_up(state)
            moves.append(make_move(self._engine, state, action))
        return Play(tuple(moves), self._judged(result))


class KnownPart(Game):
    """The rules that a variant has, playable as far as they go, for the sake of a fragment's examples."""

    def __init__(self, ruleset: Ruleset, variant: Variant) -> None:
        self._ruleset, self._variant, self._rules = ruleset, variant, lower_known(variant)
