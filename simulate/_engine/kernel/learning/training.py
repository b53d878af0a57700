"""Records games, and learns from them by temporal differences."""

from __future__ import annotations

from simulate._engine.kernel.abi import AT_LIMIT, NOBODY
from simulate._engine.kernel.context import Context, context_at, copy_state, has_fault, head, row_at, start_at
from simulate._engine.kernel.learning import records as r
from simulate._engine.kernel.learning.records import (
    CHOICE,
    POINTS,
    ROW_BYTES,
    WINS,
    GameLog,
    NetworkRecord,
    Recording,
)
from simulate._engine.kernel.learning.valuing import (
    evaluator_of,
    forget,
    hidden_layer,
    output_row,
    score_unit,
    worth_of_win,
)
from simulate._engine.kernel.learning.vectors import (
    added,
    differing_bytes,
    dot,
    load_float,
    load_layer,
    scaled,
    store_layer,
    where_positive,
)
from simulate._engine.kernel.memory import as_f64, as_i8, as_i64, dtype_of, record_view
from simulate._engine.kernel.primitives import call, inlined, lowest_bit, native

recording_at, log_at = record_view(Recording), record_view(GameLog)
_LOG_BYTES = dtype_of(GameLog).itemsize
_LARGEST_ERROR = 2.0  # in units of score: one rare, huge score must not undo what has been learnt
_USUAL_ROWS = 32  # a position that adds more rows learns more slowly in each, so as not to overshoot


@inlined
def _record(ctx: Context, recording: Recording, state: int) -> None:
    log = log_at(recording.log)
    if log.count == recording.room:
        log.is_cut_short = 1
    else:
        copy_state(ctx, log.states + log.count * ctx.size, state)
        log.count += 1


def choose_recorded(context: int) -> int:
    """Takes the place of `choose_line`, and first records the state that the last decision left."""
    ctx = context_at(context)
    recording, turn = recording_at(ctx.recording), row_at(ctx.row).turns
    _record(ctx, recording, ctx.state if turn == recording.turn else ctx.before)
    recording.turn = turn
    return call(recording.choose_line, context, 0, 0, 0)


def play_recorded(context: int, first: int, last: int) -> None:
    """Plays games from `ctx.done` to `last`, as `play_games` does. The first log is for game `first`."""
    ctx = context_at(context)
    recording, row = recording_at(ctx.recording), ctx.row
    set_up, starts, start_weight = ctx.set_up, ctx.starts, ctx.start_weight
    while ctx.done < last and not has_fault(ctx):
        index = ctx.done - first
        recording.log, recording.turn = recording.logs + index * _LOG_BYTES, -1
        log, origin = log_at(recording.log), as_i64(recording.origins)[index]
        log.states, log.count, log.is_cut_short = recording.states + index * recording.room * ctx.size, 0, 0
        if origin:
            start = start_at(recording.start)
            start.total, start.first, start.throw = 1, head(origin).thrower, -1
            ctx.set_up, ctx.starts, ctx.start_weight = origin, recording.start, 1
        ctx.last = ctx.done + 1
        call(recording.play_games, context, 0, 0, 0)
        ctx.set_up, ctx.starts, ctx.start_weight, ctx.row = set_up, starts, start_weight, row
        if recording.turn < row_at(row).turns - 1:  # the throw itself ended the game, before any decision
            _record(ctx, recording, ctx.before)
        log.winner, log.score, log.ending = row_at(row).winner, row_at(row).score, row_at(row).ending
        log.is_cut_short |= log.ending == AT_LIMIT


def learn_from(context: int, logs: int, count: int, rates: int) -> None:
    """Goes backwards through each game, and moves the value of each state towards its lambda-return."""
    ctx = context_at(context)
    e, rate, output_rate, trace = evaluator_of(ctx, 0), as_f64(rates)[0], as_f64(rates)[1], as_f64(rates)[2]
    for game in range(count):
        log = log_at(logs + game * _LOG_BYTES)
        # The returns are White's.
        wins = 0.0 if log.winner >= NOBODY else 1.0 - 2.0 * log.winner
        choice, points = wins * worth_of_win(e, log.score), wins * log.score / score_unit(e)
        for index in range(log.count - 1, -1, -1):
            state = log.states + index * ctx.size
            sign = 1.0 - 2.0 * head(state).decider
            # The last state of a game that was cut short has no return but its own value.
            heed = 0.0 if log.is_cut_short and index == log.count - 1 else 1.0
            forget(e)
            hidden = hidden_layer(e, state)
            row = output_row(e, state, CHOICE)
            slope = where_positive(hidden, load_layer(row))
            error = _fit(row, hidden, sign * choice, heed * output_rate)
            _adjust_inputs(e, slope, heed * rate * _clipped(error))
            kept = sign * (1.0 - heed * trace)
            choice = (choice - kept * error) * as_f64(e.discount)[0]
            points -= kept * _fit(output_row(e, state, POINTS), hidden, sign * points, heed * output_rate)
            wins -= kept * _fit(output_row(e, state, WINS), hidden, sign * wins, heed * output_rate)


@inlined
def _fit(row: int, hidden: object, target: float, rate: float) -> float:
    """Moves an output towards a target, and returns by how much it fell short."""
    error: float = target - dot(hidden, load_layer(row))
    _nudge(row, scaled(hidden, rate * _clipped(error)))
    return error


@inlined
def _clipped(error: float) -> float:
    return min(max(error, -_LARGEST_ERROR), _LARGEST_ERROR)


@inlined
def _nudge(row: int, change: object) -> None:
    store_layer(row, added(load_layer(row), change))


@native
def _rows_added(e: NetworkRecord) -> int:
    rows = 0
    for index in range(e.view_bytes >> 3):
        pairs = (as_i64(e.this_view)[index] & 0x00FF00FF00FF00FF) + (
            as_i64(e.this_view)[index] >> 8 & 0x00FF00FF00FF00FF
        )
        rows += (pairs & 0xFFFF) + (pairs >> 16 & 0xFFFF) + (pairs >> 32 & 0xFFFF) + (pairs >> 48)
    return rows


@inlined
def _adjust_inputs(e: NetworkRecord, slope: object, step: float) -> None:
    """Moves every row that went into the view just valued."""
    change, first_rows = (
        scaled(slope, step * _USUAL_ROWS / max(_rows_added(e), _USUAL_ROWS)),
        as_i64(e.first_rows),
    )
    weights = e.weights
    _nudge(weights + r.BIAS_ROW * ROW_BYTES, change)
    for index in range(r.MEASURES):
        _nudge(
            weights + (r.MEASURE_ROW + index) * ROW_BYTES, scaled(change, load_float(e.inputs + 4 * index))
        )
    for start in range(0, e.view_bytes, 64):
        held = differing_bytes(e.this_view + start, e.blank)
        while held:
            place = start + lowest_bit(held)
            row = first_rows[place]
            end = min(row + as_i8(e.this_view)[place], first_rows[place + 1])
            while row < end:
                _nudge(weights + row * ROW_BYTES, change)
                row += 1
            held &= held - 1
