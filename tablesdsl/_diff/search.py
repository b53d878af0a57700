"""Looks for a position and a throw at which two games part: in play, in examples, and by construction."""

from __future__ import annotations

import itertools
import random
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from tablesdsl._diff.constructing import PositionBuilder
from tablesdsl._diff.goals import Goal, goals
from tablesdsl._diff.pair import Pair, PairedThrow, States, Throw
from tablesdsl._diff.portable import PortablePosition, to_portable
from tablesdsl._errors import LimitError, TablesError
from tablesdsl._examples import ExampleRunner
from tablesdsl._game import Game, Position, engine_of, rules_of, scope_of, state_of
from tablesdsl._lower import examples as ex, examples_in
from tablesdsl._reference import Phase

# Each stage's share of the search, in moves made or tried.
_PLAY, _EXAMPLES, _CONSTRUCTION, _CHOICE = 10_000, 8_000, 30_000, 3_000
_ENOUGH = 12  # positions to choose the simplest from
_LONGEST_GAME, _LONGEST_STANDSTILL = 300, 12  # in turns
_SMALL_THROW = 400  # positions within one throw


@dataclass(frozen=True)
class Find:
    """A throw at which the two games part, and how it was found."""

    paired: PairedThrow
    origin: Literal["play", "example", "constructed"]
    example: str | None = None
    turn: int | None = None
    start_of: int | None = None  # whose set-up the play began from, if the two differ


@dataclass
class Searched:
    """The counts of what a search tried."""

    games: int = 0
    turns: int = 0
    examples: int = 0
    constructed: int = 0
    passed_over: int = 0  # throws with too many plays to compare


class WitnessSearch:
    """One search for a position and a throw at which two games part."""

    def __init__(self, pair: Pair, differing: Sequence[Collection[str]], seed: int, effort: int) -> None:
        self._pair, self._differing, self._effort = pair, differing, effort
        self._chance = random.Random(seed)
        self._builder = PositionBuilder(pair, self._chance)
        self.searched = Searched()

    def run(self) -> Find | None:
        found = self._in_play(_PLAY) or self._in_examples()
        if found is None:
            found = self._by_construction() or self._in_play(3 * _PLAY)
        elif found.origin == "example" and not self._pair.is_live(found.paired.states):
            # One game would be over already, so the move before makes the better test.
            found = self._near(to_portable(self._pair.games[0], found.paired.states[0])) or found
        self.searched.passed_over = self._pair.passed_over
        return found

    def _in_play(self, share: int) -> Find | None:
        pair, finds = self._pair, list[Find]()
        setups = [to_portable(game, engine_of(game).start(0)) for game in pair.games]
        are_alike = setups[0].pieces == setups[1].pieces
        starts = [(side, position) for side, position in enumerate(setups) if pair.set_up(position)]
        limit = pair.work + share * self._effort
        for side, start in itertools.cycle(starts):
            if pair.work >= limit or len(finds) == _ENOUGH:
                break
            first = rules_of(pair.games[side]).opening.first
            thrower = int(first == "black") if first else self._chance.randrange(2)
            states = pair.set_up(PortablePosition(start.pieces, {}, thrower))
            assert states
            for game, state in zip(pair.games, states, strict=True):
                state.opening = rules_of(game).opening.play != "fresh"
            paired, turns = self._play_on(states, _LONGEST_GAME)
            self.searched.games += 1
            self.searched.turns += turns
            if paired:
                finds.append(Find(paired, "play", turn=turns, start_of=None if are_alike else side))
                limit = min(limit, pair.work + _CHOICE)
        return min(finds, key=lambda find: find.paired.intricacy, default=None)

    def _play_on(self, states: States, most: int) -> tuple[PairedThrow | None, int]:
        """Random play until the games part. Also gives the number of turns begun."""
        pair, idle, turn = self._pair, 0, 0
        with suppress(LimitError):
            while turn < most and idle < _LONGEST_STANDSTILL and states[0].phase is not Phase.OVER:
                turn += 1
                throw = self._chance.choice(pair.throws)
                after = pair.step(states, throw, self._chance)
                if after is None:  # different moves may still come to the same results
                    paired = pair.play_throw(states, throw)
                    if paired is None or paired.differs:
                        return paired, turn
                    view = self._chance.choice(list(paired.results[0]))
                    after = (paired.results[0][view].state, paired.results[1][view].state)
                idle = idle + 1 if after[0].counts == states[0].counts else 0
                states = after
        return None, turn

    def _in_examples(self) -> Find | None:
        pair, finds = self._pair, []
        limit = pair.work + _EXAMPLES * self._effort
        games = {game.ruleset.text: game for game in pair.games}.values()
        for title, position, throw in itertools.chain.from_iterable(map(example_throws, games)):
            if pair.work < limit and throw in pair.throws and (states := pair.set_up(position)):
                self.searched.examples += 1
                if (paired := pair.play_throw(states, throw)) and paired.differs:
                    finds.append(Find(paired, "example", example=title))
        return min(finds, key=lambda f: (not pair.is_live(f.paired.states), f.paired.intricacy), default=None)

    def _by_construction(self) -> Find | None:
        pair = self._pair
        limit = pair.work + _CONSTRUCTION * self._effort
        for goal in itertools.cycle([None, *list(goals(pair, self._differing)) * 3]):
            if pair.work >= limit:
                break
            if found := self._towards(goal) if goal else self._at_random():
                return found
        return None

    def _at_random(self) -> Find | None:
        for _ in range(30):
            states = self._live(self._builder.scattered())
            if states and (paired := self._play_on(states, 4)[0]):
                return self._simplified(paired)
        return None

    def _towards(self, goal: Goal) -> Find | None:
        position = self._builder.anneal(goal)
        return self._near(position) if position else None

    def _near(self, position: PortablePosition) -> Find | None:
        throws = [(position, self._chance.choice(self._pair.throws)) for _ in range(4)]
        tries = itertools.chain(throws, self._builder.just_before(position))
        limit = self._pair.work + _CHOICE
        for before, throw in tries:
            if paired := self._differing_throw(before, throw, limit):
                return self._simplified(paired)
        return None

    def _live(self, position: PortablePosition) -> States | None:
        self._pair.work += 2
        states = self._pair.set_up(position)
        if states is None or not self._pair.is_live(states):
            return None
        self.searched.constructed += 1
        return states

    def _differing_throw(self, position: PortablePosition, throw: Throw, limit: float) -> PairedThrow | None:
        """Nothing is tried once the work has reached `limit`."""
        states = self._live(position) if self._pair.work < limit else None
        paired = self._pair.play_throw(states, throw, _SMALL_THROW) if states else None
        return paired if paired and paired.differs else None

    def _simplified(self, paired: PairedThrow) -> Find:
        games, limit = self._pair.games, self._pair.work + _CHOICE
        position, other = map(to_portable, games, paired.states)
        initial = {counter.name: counter.initial for game in games for counter in rules_of(game).counters}
        counters = other.counters | position.counters
        position.counters = {key: value for key, value in counters.items() if value != initial[key[0]]}
        while True:
            for simpler in self._builder.simpler(position):
                if found := self._differing_throw(simpler, paired.throw, limit):
                    position, paired = simpler, found
                    break
            else:
                return Find(paired, "constructed")


class _Watcher(ExampleRunner):
    """An example runner that notes each position and throw that it meets."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.seen: list[tuple[PortablePosition, Throw]] = []

    def position_before(self, step: ex.Throws) -> Position:
        position = super().position_before(step)
        throw = tuple(sorted((int(face.text[:9]) for face in step.numbers), reverse=True))
        self.seen.append((to_portable(self.game, state_of(position)), throw))
        return position


def example_throws(game: Game) -> Iterator[tuple[str, PortablePosition, Throw]]:
    """Each with its example's title. An example that does not fit the game is passed over."""
    for document in reversed(scope_of(game.ruleset).chain):
        for example in examples_in(document):
            watcher = _Watcher(game)
            with suppress(TablesError):
                watcher.run(step for step in example.steps if not isinstance(step, ex.Expectation))
            yield from ((example.title.text, position, throw) for position, throw in watcher.seen)
