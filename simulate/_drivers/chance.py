"""Random numbers: SplitMix64, as simulate._runs.chance has it in Python."""

from __future__ import annotations

from simulate._drivers.desk import Desk
from simulate._drivers.primitives import high_product, inlined, plus, shift_down, times, words
from simulate._runs import chance

_STEP, _FIRST, _SECOND = (chance.signed(number) for number in (chance.STEP, *chance.MULTIPLIERS))


@inlined
def mix(word: int) -> int:
    word = times(word ^ shift_down(word, 30), _FIRST)
    word = times(word ^ shift_down(word, 27), _SECOND)
    return word ^ shift_down(word, 31)


@inlined
def stream(seed: int, game: int, purpose: int) -> int:
    return mix(plus(mix(plus(seed, times(game, _STEP))), purpose))


@inlined
def advanced(state: int) -> int:
    return plus(state, _STEP)


@inlined
def below(state: int, bound: int) -> int:
    """The number under `bound` that a stream gives in this state."""
    return high_product(mix(state), bound)


@inlined
def choose(d: Desk, count: int) -> int:
    d.choices = advanced(d.choices)
    return below(d.choices, count)


@inlined
def throw_of(d: Desk, state: int) -> int:
    throw: int = words(d.falls)[below(state, d.fall_count)]
    return throw
