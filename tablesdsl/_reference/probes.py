"""Finds out what the rules allow on a point, by trying landings on an almost empty board."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from tablesdsl._errors import LimitError
from tablesdsl._ir import COLOURS, FREE, SlotPlace
from tablesdsl._reference.plays import Engine
from tablesdsl._reference.state import Phase, State, Token


def count_index(engine: Engine, side: int, place: SlotPlace) -> int:
    return engine.evaluator.index(side, FREE, engine.rules.board.slot_of[side][place])


def landings(
    engine: Engine, side: int, point: int, standing: Mapping[tuple[int, int], int]
) -> Iterator[State]:
    """What can follow when one more piece, from any place in reach, is given the number to reach the point.

    `standing` has the other pieces, by side and point. It is tried with all flags down, and all up.
    """
    rules, route = engine.rules, engine.rules.board.routes[side]
    step = route.index(point) + 1 if point in route else 0
    sources: list[tuple[SlotPlace, int]] = [
        (route[step - 1 - die], die) for die in rules.face_values[:2] if die < step
    ]
    sources += [
        (zone, step) for zone in ("bar", "hand") if zone in rules.holdings and step in rules.face_values
    ]
    others = [(owner, FREE, place, count) for (owner, place), count in standing.items()]
    for flags in (0, 1) if any(counter.is_flag for counter in rules.counters) else (0,):
        for source, number in sources:
            state = engine.start(side, [*others, (side, FREE, source, 1)])
            state.counters = [flags if c.is_flag else c.initial for c in rules.counters for _ in COLOURS]
            state.phase, state.tokens = Phase.PLAY, (Token(number, 1, 0),)
            try:
                yield from (engine.after(state, action, judge=False) for action in engine.candidates(state))
            except LimitError:
                continue


def steps_for_singles(engine: Engine) -> list[int]:
    """The steps on which neither side may ever land a second piece."""

    def can_pair(side: int, point: int) -> bool:
        results = landings(engine, side, point, {(side, point): 1})
        return any(state.counts[count_index(engine, side, point)] > 1 for state in results)

    points = enumerate(zip(*engine.rules.board.routes, strict=True), 1)
    return [
        step for step, pair in points if not any(can_pair(side, point) for side, point in enumerate(pair))
    ]
