"""How a learnt player chooses."""

from __future__ import annotations

from simulate._engine.kernel.abi import NOBODY, OVER, PLAY, SCORE, THROW
from simulate._engine.kernel.context import Context, context_at, copy_state, head, must_stop, search_at
from simulate._engine.kernel.learning.records import CHOICE, POINTS, WINS, NetworkRecord
from simulate._engine.kernel.learning.valuing import (
    estimate,
    evaluator_of,
    forget,
    int32_at,
    score_unit,
    worth_of_win,
)
from simulate._engine.kernel.memory import as_f64, as_i64
from simulate._engine.kernel.plays import DISTINCT, result_at, trace_line
from simulate._engine.kernel.primitives import call, inlined, native

_WIDTH, _MARGIN = 6, 0.15  # the plays that are looked into: so many, and within so much of the best
_PASSED_OVER = -1e30


@inlined
def _worth(e: NetworkRecord, state: int, side: int) -> float:
    """Numbers pass and turns repeat, so the sign comes from who decides next, and does not alternate."""
    h = head(state)
    if h.phase != OVER:
        value = estimate(e, state, CHOICE)
        return value if h.decider == side else -value
    if h.winner >= NOBODY:
        return 0.0
    value = worth_of_win(e, int32_at(state + SCORE))
    return value if h.winner == side else -value


@native
def _best_result(e: NetworkRecord, search: int, count: int, side: int) -> int:
    """Leaves the worth of each result in the search's values. Among equals, the first is best."""
    s, best, most = search_at(search), 0, _PASSED_OVER
    for index in range(count):
        value = as_f64(s.values)[index] = _worth(e, result_at(s, index), side)
        if value > most:
            best, most = index, value
    return best


def choose_learnt(context: int) -> int:
    """Takes the place of `choose_line` in a game that has a learnt player."""
    ctx = context_at(context)
    side = head(ctx.state).decider
    e = evaluator_of(ctx, side)
    if e.weights == 0:
        return call(ctx.choose_unlearnt, context, 0, 0, 0)
    count, best = call(ctx.list_plays, context, ctx.outer, ctx.state, DISTINCT), 0
    if count > 1:
        forget(e)
        best = _best_result(e, ctx.outer, count, side)
        if e.depth > 1:
            best = _look_ahead(ctx, e, count, best)
    return trace_line(ctx, search_at(ctx.outer), best) if count else 0


@native
def _look_ahead(ctx: Context, e: NetworkRecord, count: int, index: int) -> int:
    """Of the few best results, the one that does best over every next throw."""
    s, side = search_at(ctx.outer), head(ctx.state).decider
    values = as_f64(s.values)
    best, most, least = index, _PASSED_OVER, values[index] - _MARGIN
    for rank in range(_WIDTH):
        values[index], runner_up = _PASSED_OVER, index
        for other in range(count):
            if values[other] > values[runner_up]:
                runner_up = other
        is_last = values[runner_up] < least
        if is_last and rank == 0:
            break
        value = _worth_after_throw(ctx, e, result_at(s, index), side)
        if value > most:
            best, most = index, value
        if is_last:
            break
        index = runner_up
    return best


@native
def _worth_after_throw(ctx: Context, e: NetworkRecord, state: int, side: int) -> float:
    """The mean over the next throw, with its best play. Within a turn, the next decision stands for it."""
    if head(state).phase == OVER:
        return _worth(e, state, side)
    is_thrown, total = head(state).phase == THROW, 0.0
    for throw in range(ctx.throw_count if is_thrown else 1):
        copy_state(ctx, ctx.scratch, state)
        if is_thrown:
            call(ctx.begin, ctx.scratch, ctx.notes, throw, 0)
        if head(ctx.scratch).phase == PLAY:
            decider = head(ctx.scratch).decider
            count = call(ctx.list_plays, ctx.address, ctx.inner, ctx.scratch, DISTINCT)
            if must_stop(ctx, 0):
                return 0.0
            value = as_f64(search_at(ctx.inner).values)[_best_result(e, ctx.inner, count, decider)]
            value = value if decider == side else -value
        else:
            value = _worth(e, ctx.scratch, side)
        total += value * (as_i64(ctx.chances)[throw] / ctx.roll_count if is_thrown else 1.0)
    discount: float = as_f64(e.discount)[0]
    return total * discount


def appraise(context: int, side: int, figures: int) -> None:
    """Writes what `ctx.state` is worth to a side, by each output: scores in points, and wins less losses."""
    ctx = context_at(context)
    e, h, written = evaluator_of(ctx, side), head(ctx.state), as_f64(figures)
    forget(e)
    is_deep = e.depth > 1
    worth = _worth_after_throw(ctx, e, ctx.state, side) if is_deep else _worth(e, ctx.state, side)
    written[CHOICE] = worth * score_unit(e)
    if h.phase == OVER:
        written[WINS] = 0 if h.winner >= NOBODY else 1 if h.winner == side else -1
        written[POINTS] = written[WINS] * int32_at(ctx.state + SCORE)
    else:
        sign = 1 if h.decider == side else -1
        for output in range(POINTS, WINS + 1):
            written[output] = (
                sign * estimate(e, ctx.state, output) * (score_unit(e) if output == POINTS else 1.0)
            )
