"""Values a state with a network."""

from __future__ import annotations

from typing import Any

from simulate._engine.kernel.abi import PLAY, TOKEN, TOKENS
from simulate._engine.kernel.context import Context, head
from simulate._engine.kernel.learning import records as r
from simulate._engine.kernel.learning.records import ROW_BYTES, NetworkRecord
from simulate._engine.kernel.learning.vectors import (
    activate,
    add_rows,
    differing_bytes,
    dot,
    load_float,
    load_layer,
    standardise,
    store_layer,
)
from simulate._engine.kernel.memory import as_i8, as_i64, dtype_of, record_view
from simulate._engine.kernel.primitives import (
    BLOCK_BYTES,
    call_inline,
    copy_block,
    copy_bytes,
    inlined,
    lowest_bit,
    native,
)

evaluator_at, counter_at = record_view(NetworkRecord), record_view(r.CounterRecord)
EVALUATOR_BYTES, _COUNTER_BYTES = dtype_of(NetworkRecord).itemsize, dtype_of(r.CounterRecord).itemsize
_TOKEN_BYTES = len(TOKEN)
_FLOAT_ONE, _FLOAT_SIGN = 0x3F800000, 0x80000000  # the bits of a 32-bit float
_SCORELESS_WIN = 0.25  # of the unit of score


@inlined
def evaluator_of(ctx: Context, side: int) -> NetworkRecord:
    return evaluator_at(ctx.evaluators + side * EVALUATOR_BYTES)


@inlined
def int32_at(address: int) -> int:
    value: int = as_i64(address & -8)[0] << (32 - 8 * (address & 4)) >> 32
    return value


@inlined
def score_unit(e: NetworkRecord) -> float:
    unit: float = load_float(e.weights + 4 * r.SCORE_UNIT)
    return unit


@inlined
def worth_of_win(e: NetworkRecord, score: int) -> float:
    """A win that scores nothing is still better than a loss."""
    return score / score_unit(e) if score else _SCORELESS_WIN


@inlined
def _copy(target: int, source: int, count: int) -> None:
    copy_block(target, source)
    if count > BLOCK_BYTES:
        copy_bytes(target + BLOCK_BYTES, source + BLOCK_BYTES, count - BLOCK_BYTES)


@inlined
def forget(e: NetworkRecord) -> None:
    """Sums are rounded as they are carried from view to view, so each decision starts them afresh."""
    for side in range(2):
        _copy(e.last_views + side * e.view_bytes, e.blank, e.view_bytes)
        store_layer(e.last_sums + side * ROW_BYTES, load_layer(e.weights + r.BIAS_ROW * ROW_BYTES))


@inlined
def _level(value: int) -> int:
    level = 0
    while value >= 2 * r.EXACT_LEVELS:
        value, level = value >> 1, level + 4
    return (
        level + value if value <= r.EXACT_LEVELS else level + r.EXACT_LEVELS + (value - r.EXACT_LEVELS >> 2)
    )


@native
def _view_turn(state: int, turn: int) -> None:
    h, counts = head(state), as_i8(turn)
    for index in range(h.tokens):
        token = as_i8(state + TOKENS + _TOKEN_BYTES * index)
        counts[min(token[0], r.LARGEST_NUMBER)] += token[1]
    counts[r.IN_PLAY], counts[r.THROWS_AGAIN], counts[r.HAS_PASSED] = h.phase == PLAY, h.again, h.passed
    counts[r.IS_NOT_THROWER], counts[r.IS_NOT_MOVER] = h.decider != h.thrower, h.decider != h.mover


@inlined
def _take_view(e: NetworkRecord, state: int) -> None:
    h, pieces, turn = head(state), state + e.pieces_at, e.this_view + 2 * e.side_bytes
    _copy(e.this_view, pieces + h.decider * e.side_bytes, e.side_bytes)
    _copy(e.this_view + e.side_bytes, pieces + (1 - h.decider) * e.side_bytes, e.side_bytes)
    copy_block(turn, e.blank)
    if h.phase == PLAY or h.tokens:
        _view_turn(state, turn)
    if e.tells_colours:
        as_i8(turn)[r.IS_BLACK] = h.decider
    for index in range(e.counter_count):
        counter, levels = counter_at(e.counters + index * _COUNTER_BYTES), as_i8(turn + r.TURN_BYTES)
        change = int32_at(state + (counter.for_black if h.decider else counter.for_white)) - counter.initial
        if counter.is_for_the_turn and h.phase != PLAY:
            change = 0
        levels[2 * index], levels[2 * index + 1] = _level(max(change, 0)), _level(max(-change, 0))


@inlined
def hidden_layer(e: NetworkRecord, state: int) -> Any:
    """The results of one throw are much alike, so only the rows in which they differ are added or taken."""
    side, weights, first_rows = head(state).decider, e.weights, as_i64(e.first_rows)
    _take_view(e, state)
    call_inline(e.measure, state, side, e.measures, 0)
    view, last, sums = e.this_view, e.last_views + side * e.view_bytes, e.last_sums + side * ROW_BYTES
    change = e.changes
    for start in range(0, e.view_bytes, 64):
        changed = differing_bytes(view + start, last + start)
        while changed:
            place = start + lowest_bit(changed)
            first, now, before = first_rows[place], as_i8(view)[place], as_i8(last)[place]
            row = weights + (first + min(now, before)) * ROW_BYTES
            count = min(max(now, before), first_rows[place + 1] - first) - min(now, before)
            sign, words = _FLOAT_ONE | (now - before) & _FLOAT_SIGN, as_i64(change)
            # Nearly always it is one row or two, which is not worth a loop's wrong guesses.
            words[0], words[1], words[2], words[3] = row, sign, row + ROW_BYTES, sign
            index = 2
            while index < count:
                words[2 * index], words[2 * index + 1], index = row + index * ROW_BYTES, sign, index + 1
            change, changed = change + 16 * max(count, 0), changed & changed - 1
        copy_bytes(last + start, view + start, 64)
    as_i64(change)[0] = 0
    standardise(e.inputs, e.measures, weights + r.CONSTANTS_ROW * ROW_BYTES)
    add_rows(sums, e.changes)
    return load_layer(activate(e.hidden, sums, weights + r.MEASURE_ROW * ROW_BYTES, e.inputs))


@inlined
def output_row(e: NetworkRecord, state: int, output: int) -> int:
    return e.weights + (r.OUTPUT_ROW + 2 * output + (e.tells_colours & head(state).decider)) * ROW_BYTES


@native
def estimate(e: NetworkRecord, state: int, output: int) -> float:
    """An output for the side that decides next, in a game that is not over."""
    value: float = dot(hidden_layer(e, state), load_layer(output_row(e, state, output)))
    return value
