"""Makes up positions: at random, and by working towards the conditions of the rules that differ."""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Iterator

from tablesdsl._diff.goals import Goal
from tablesdsl._diff.pair import Pair, Throw
from tablesdsl._diff.portable import Kind, PortablePosition, to_portable
from tablesdsl._game import rules_of
from tablesdsl._ir import SlotPlace, expressions as x
from tablesdsl._reference import EvalContext, Function

_TEMPERATURE = 0.12
_AVOIDANCE = 8  # so that annealing does not settle where both games end alike
_PATIENCE = 400  # changes without progress, after which annealing is given up


class PositionBuilder:
    """A source of made-up positions for a pair of games."""

    def __init__(self, pair: Pair, chance: random.Random) -> None:
        self._pair, self._chance = pair, chance
        rules = [rules_of(game) for game in pair.games]
        self._start = to_portable(pair.games[0], pair.engines[0].start(0))
        self._routes = [places[1 : rules[0].board.off_slot] for places in rules[0].board.places]
        self._faces = sorted({face for throw in pair.throws for face in throw if face})
        self._holdings = sorted(rules[0].holdings & rules[1].holdings)
        self._counters = list(dict.fromkeys(n for r in rules for n in r.counters if n.lifetime != "turn"))
        self._states = [name for name in rules[0].states[1:] if name in rules[1].states]

    def scattered(self, bears_off: bool = True) -> PortablePosition:
        """Each side in a few piles or many, on some stretch of its route."""
        chance = self._chance
        position = PortablePosition({}, {}, chance.randrange(2))
        for side, route in enumerate(self._routes):
            total = sum(self._start.pieces[kind] for kind in self._start.kinds(side))
            first = chance.choice([0, chance.randrange(len(route)), max(0, len(route) - 6)])
            taken = {kind.place for kind in position.pieces}
            free: list[SlotPlace] = [point for point in route[first:] if point not in taken] or [route[0]]
            places = chance.sample(free, min(len(free), chance.choice([1, 2, 4, 7])))
            places += [name for name in self._holdings if name != "off" and chance.random() < 0.25]
            has_off = bears_off and "off" in self._holdings and chance.random() < 0.1 + first / 40
            off = chance.randrange(total) if has_off else 0
            chosen = ["off"] * off + chance.choices(places, k=total - off)
            position.pieces |= Counter(Kind(side, x.FREE, place) for place in chosen)
        for _ in range(chance.randrange(3)):
            self._change_counter(position)
            self._change_state(position)
        return position

    def anneal(self, goal: Goal) -> PortablePosition | None:
        """A position in which the goal's condition holds for the thrower, found by annealing."""
        chance, position = self._chance, self.scattered(goal.bears_off)
        holdings = [name for name in self._holdings if goal.bears_off or name != "off"]
        move, escapes = self._any_move(), [chance.choice(ways) for ways in goal.escapes]
        short, best, idle = math.inf, math.inf, 0
        while idle < _PATIENCE:
            if chance.random() < 0.05:
                changed, other = position, self._any_move()
            else:
                changed, other = self._changed(position, holdings), move
            most = short + chance.expovariate(1 / _TEMPERATURE)
            if (new := self._shortfall(goal, escapes, changed, other, most)) < most:
                position, move, short = changed, other, new
            best, idle = (short, 0) if short < best else (best, idle + 1)
            if short == 0:
                return position
        return None

    def just_before(self, position: PortablePosition) -> Iterator[tuple[PortablePosition, Throw]]:
        """Positions from which one move could lead to this one, each with a throw that has that number."""
        options = [
            (kind, die, hit) for kind in position.pieces for die in self._faces for hit in (False, True)
        ]
        self._chance.shuffle(options)
        for kind, die, hit in sorted(options, key=lambda option: option[0].side != position.thrower):
            route, waiting = self._routes[kind.side], Kind(1 - kind.side, x.FREE, "bar")
            step = (
                len(route) if kind.place == "off" else route.index(kind.place) if kind.place in route else -2
            )
            if step - die < -1 or (hit and waiting not in position.pieces):
                continue
            before = position.copy()
            before.thrower = kind.side
            before.shift(kind, kind._replace(place=route[step - die] if step >= die else "bar"))
            if hit:
                before.shift(waiting, waiting._replace(place=kind.place))
                before.counters = {key: max(0, value - 1) for key, value in position.counters.items()}
            # Equal dice give the fewest plays.
            throws = [throw for throw in self._pair.throws if die in throw]
            yield before, min(self._chance.choices(throws, k=30), key=lambda throw: len(set(throw)))

    def simpler(self, position: PortablePosition) -> Iterator[PortablePosition]:
        """The position with one pile or one counter fewer."""
        for key in position.counters:
            reset = position.copy()
            del reset.counters[key]
            yield reset
        by_size = sorted(position.pieces, key=position.pieces.__getitem__)
        for source in by_size:
            larger = (kind for kind in reversed(by_size) if kind[:2] == source[:2] and kind != source)
            for target in list(larger)[:2]:
                merged = position.copy()
                merged.shift(source, target, position.pieces[source])
                yield merged

    def _any_move(self) -> tuple[int, int]:
        return self._chance.randrange(len(self._routes[0]) + 1), self._chance.choice(self._faces)

    def _shortfall(
        self,
        goal: Goal,
        escapes: list[Function],
        position: PortablePosition,
        move: tuple[int, int],
        most: float,
    ) -> float:
        """0 at the goal. The reckoning stops once it is past `most`."""
        pair, (source, die) = self._pair, move

        def context(side: int) -> EvalContext:
            state = position.state(pair.games[side])
            return EvalContext(state, position.thrower, None, source, source + die, die)

        pair.work += 1
        if not all(map(position.fits, pair.games)):
            return math.inf
        own = context(goal.side)
        short: float = goal.distance(own)
        for side in goal.immobile if 0 < short < most else ():
            # Each move fewer is progress, even while every number can still be played.
            tries = (EvalContext(own.state, own.side(side), die=face) for face in self._faces)
            short += sum(0.5 for one in tries for _ in pair.engines[goal.side].moves.with_number(one))
        if short < most and escapes:
            other = context(1 - goal.side)
            short += _AVOIDANCE * sum(min(1, escape(other)) for escape in escapes)
        return short if short < most and pair.set_up(position) else math.inf

    def _changed(self, position: PortablePosition, holdings: list[str]) -> PortablePosition:
        chance, changed = self._chance, position.copy()
        roll, side = chance.random(), chance.randrange(2)
        if roll < 0.1 and self._counters:
            self._change_counter(changed)
        elif roll < 0.2 and self._states:
            self._change_state(changed)
        elif kinds := changed.kinds(side):
            places: list[SlotPlace] = (
                [kind.place for kind in kinds] if roll > 0.75 else [*self._routes[side], *holdings * 2]
            )
            target = Kind(side, x.FREE, chance.choice(places))
            if 0.2 < roll < 0.27:
                for kind in kinds:
                    changed.shift(kind, target, position.pieces[kind])
                return changed
            for _ in range(chance.choice([1, 2])):
                kinds = changed.kinds(side)
                # Two pieces on a point are likely to be there for a reason.
                weights = [0.3 if changed.pieces[kind] == 2 else changed.pieces[kind] for kind in kinds]
                source = chance.choices(kinds, weights)[0]
                changed.shift(source, target, chance.choice([1, 1, 1, 1, changed.pieces[source]]))
        return changed

    def _change_counter(self, position: PortablePosition) -> None:
        if self._counters:
            counter = self._chance.choice(self._counters)
            key = (counter.name, self._chance.randrange(2) if counter.lifetime == "player" else 0)
            value = position.counters.get(key, counter.initial)
            position.counters[key] = (
                1 - value if counter.is_flag else max(0, value + self._chance.randint(-2, 3))
            )

    def _change_state(self, position: PortablePosition) -> None:
        """Half the time an enemy piece is put on top, for a state that is a way of being held down."""
        if self._states:
            kind = self._chance.choice(list(position.pieces))
            position.shift(kind, kind._replace(state=self._chance.choice(self._states)))
            if (enemies := position.kinds(1 - kind.side)) and self._chance.random() < 0.5:
                position.shift(self._chance.choice(enemies), Kind(1 - kind.side, x.FREE, kind.place))
