"""Random numbers: SplitMix64, as simulate._engine.rng has it in Python."""

from __future__ import annotations

from simulate._engine.kernel.abi import MULTIPLIERS, STEP, signed
from simulate._engine.kernel.context import Context
from simulate._engine.kernel.memory import as_i64
from simulate._engine.kernel.primitives import high_product, inlined, plus, shift_down, times

_STEP, _FIRST, _SECOND = (signed(number) for number in (STEP, *MULTIPLIERS))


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
def choose(ctx: Context, count: int) -> int:
    ctx.choices = advanced(ctx.choices)
    return below(ctx.choices, count)


@inlined
def throw_of(ctx: Context, state: int) -> int:
    throw: int = as_i64(ctx.rolls)[below(state, ctx.roll_count)]
    return throw
