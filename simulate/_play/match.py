"""A game in progress: who plays it, and every throw and move so far."""

from __future__ import annotations

import random
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from simulate._defaults import TURN_LIMIT
from simulate._engine import PLAYER_SUFFIX, Agent, AgentPair, LearntAgent, OneAgent, one_agent
from tablesdsl import Game, Move, Position, PositionError, TablesError
from tablesdsl._game import engine_of, judged_position, read_throw, rules_of, side_of, state_of
from tablesdsl._ir import COLOURS
from tablesdsl._reference import Phase, Start, starts

if TYPE_CHECKING:
    from simulate._learning import LearntPlayer

HUMAN = "human"


def seats_of(agents: AgentPair) -> tuple[OneAgent, OneAgent]:
    """White and Black, from both or from a person's opponent."""
    given = (
        agents.split(",") if isinstance(agents, str) else agents if isinstance(agents, Sequence) else [agents]
    )
    seats = [_tidied(seat) if isinstance(seat, str) else seat for seat in given]
    if len(seats) not in (1, 2):
        raise TablesError(f"give your opponent, or White and Black; this is {len(seats)} players.")
    return (HUMAN, seats[0]) if len(seats) == 1 else (seats[0], seats[1])


def _tidied(name: str) -> str:
    return name.strip() if PLAYER_SUFFIX in name.casefold() else name.strip().casefold()


def _ready(player: OneAgent, game: Game) -> OneAgent:
    """An agent learns, or is refused, before the game begins."""
    agent = one_agent(player)
    if isinstance(agent, LearntAgent):
        from simulate._learning import player_for

        return player_for(agent, game)
    if isinstance(agent, Agent):
        agent.aims_in(rules_of(game))
    return agent


@dataclass(frozen=True)
class Step:
    """A throw, or some moves. `typed` marks what a person entered, which is what undo takes back."""

    dice: tuple[int, ...] = ()
    moves: tuple[Move, ...] = ()
    typed: bool = False


class HistoryEntry(NamedTuple):
    """A step, with who took it and the position that it left."""

    step: Step
    player: str
    after: Position

    @property
    def is_blocked(self) -> bool:
        """Whether it is a throw of which the thrower can play nothing."""
        after = self.after
        return not self.step.moves and not after.outcome and bool(not after.pending or state_of(after).passed)


class InteractiveGame:
    """A game that people play, with no input or output of its own."""

    def __init__(
        self,
        game: Game,
        players: Sequence[OneAgent],
        seed: int | None,
        first: str | None,
        start: Position | None = None,
        own_dice: bool = False,
    ) -> None:
        """`start` is where play begins, if not at the set-up. Without a `seed`, one is drawn."""
        self.game, self.first, self.start, self.own_dice = game, first, start, own_dice
        self.seed = secrets.randbelow(10**6) if seed is None else seed
        self.numbering = "board"
        self.seat(players)
        first = start.mover if start else first
        openings = [Start(side_of(first), (), 1)] if first else starts(engine_of(game))
        self.opening = self._chance("opening").choices(openings, [start.weight for start in openings])[0]
        self._first_position = self._at_a_choice(start) if start else game.start(COLOURS[self.opening.first])
        # One append or cut changes it whole, so that an interruption cannot leave half a step.
        self.history: list[HistoryEntry] = []

    def seat(self, players: Sequence[OneAgent]) -> None:
        """White and Black, each `HUMAN` or an agent."""
        self._agents = [None if player == HUMAN else _ready(player, self.game) for player in players]
        self.seats = tuple(players)
        self.players = tuple(p if isinstance(p, str) else one_agent(p).name for p in players)

    @property
    def position(self) -> Position:
        return self.before(len(self.history))

    def before(self, index: int) -> Position:
        """The position in which that step of the history was taken."""
        return self.history[index - 1].after if index else self._first_position

    @property
    def turns(self) -> int:
        return sum(bool(entry.step.dice) for entry in self.history)

    @property
    def is_begun(self) -> bool:
        """Whether a person has entered anything, which undo could take back."""
        return any(entry.step.typed for entry in self.history)

    @property
    def player(self) -> str:
        """The person or agent who has the next choice."""
        return self.players[COLOURS.index(self.position.decider)]

    @property
    def ending(self) -> str | None:
        position = self.position
        if position.outcome:
            return position.outcome.ending
        if position.pending:
            return None
        if engine_of(self.game).is_deadlocked(state_of(position)):
            return "deadlock"
        return "turn_limit" if self.turns >= TURN_LIMIT else None

    def next_dice(self) -> tuple[int, ...]:
        """They depend only on the seed and the turn, so taking a move back does not change them."""
        if not self.history and self.opening.faces:
            return self.opening.faces
        return self._chance(self.turns).choice(rules_of(self.game).throws)

    def adviser(self) -> LearntPlayer | None:
        """The player that gives hints: a learnt one in this game, or else the variant's own, if cached."""
        from simulate._learning import LearntPlayer, player_at_hand

        learnt = [agent for agent in self._agents if isinstance(agent, LearntPlayer)]
        player = learnt[0] if learnt else player_at_hand(self.game)
        return player and player.at_depth(2)

    def advice(self, agent: str | None = None) -> tuple[Move, ...]:
        """The play of that agent, or else of the one whose choice it is."""
        from simulate._engine import choose_play  # loads the compiler, which two people can do without

        seed = self._chance(f"choice {len(self.history)}").getrandbits(32)
        player = one_agent(agent or self._agents[COLOURS.index(self.position.decider)] or HUMAN)
        return choose_play(player, self.game, self.position, seed).moves

    def take(self, step: Step) -> None:
        before = after = self.position
        if step.dice:
            after = self._thrown(step.dice)
        for move in step.moves:
            after = self.game.apply(after, move)
        self.history.append(HistoryEntry(step, before.decider, after))

    def undo(self) -> bool:
        typed = [index for index, entry in enumerate(self.history) if entry.step.typed]
        if typed:
            del self.history[typed[-1] :]
        return bool(typed)

    def summary(self) -> dict[str, object]:
        position, outcome = self.position, self.position.outcome
        return {
            "ruleset": self.game.label,
            "agents": list(self.players),
            "seed": self.seed,
            "turns": self.turns,
            "ending": self.ending,
            "winner": outcome and outcome.winner,
            "score": outcome.score if outcome else 0,
            "position": position.to_dict(),
            "mover": position.mover,
            "pending": list(position.pending),
        }

    def _thrown(self, dice: tuple[int, ...]) -> Position:
        engine, state = engine_of(self.game), state_of(self.position).copy()
        if state.phase is not Phase.THROW:
            raise PositionError("it is not the moment for a throw.")
        state.opening = not self.history and (state.opening or bool(self.opening.faces))
        engine.begin(state, read_throw(rules_of(self.game), dice))
        engine.advance(state)
        return judged_position(self.game, state)

    def _at_a_choice(self, position: Position) -> Position:
        """A position may come with numbers that cannot be played, or with a turn that is not yet closed."""
        state = state_of(position).copy()
        if state.phase is Phase.PLAY:
            engine_of(self.game).advance(state)
        return position if position.outcome else judged_position(self.game, state)

    def _chance(self, purpose: object) -> random.Random:
        return random.Random(f"{self.seed} {purpose}")
