"""The agents that choose among whole plays."""

from __future__ import annotations

from simulate._engine.kernel.abi import (
    BAD_CALL,
    EXPECTIMAX,
    GREEDY,
    NOBODY,
    OVER,
    PIP,
    PLAY,
    SCORE,
    SCRIPT,
    UNIFORM,
)
from simulate._engine.kernel.context import (
    PLAYER_BYTES,
    Context,
    PlayerRecord,
    context_at,
    copy_state,
    head,
    must_stop,
    player_at,
    search_at,
    set_fault,
)
from simulate._engine.kernel.memory import as_i8, as_i64
from simulate._engine.kernel.plays import DISTINCT, UNFINISHED, WITH_REPEATS, is_new, result_at, trace_line
from simulate._engine.kernel.primitives import call, call_inline, inlined, native
from simulate._engine.kernel.rng import advanced, choose, mix, throw_of

WIDTH = 5  # the plays, the best by greedy's measure, that are looked into further
ROLLOUTS, ROLLOUT_TURNS = 36, 4  # for each play that the rollout agent looks into

_WIN = 1 << 28  # more than any position in play is worth
_STAKE = 1 << 20
_FORESEEN_WIN = 200 * PIP  # in an average over throws, where a sure win would drown all that is likelier
_PASSED_OVER = -(1 << 62)


@inlined
def _value(ctx: Context, state: int, side: int) -> int:
    """The value of a state to the side that has just played."""
    h = head(state)
    if h.phase != OVER:
        return call_inline(ctx.evaluate, state, side, 0, 0)
    if h.winner >= NOBODY:
        return 0
    worth: int = (
        _WIN + _STAKE * min(max(as_i64(state + SCORE)[0], 0), 100) if as_i8(state + SCORE)[3] >= 0 else _WIN
    )
    return worth if h.winner == side else -worth


@native
def _aim_bonus(ctx: Context, player: PlayerRecord, state: int, side: int, reached: int) -> int:
    """What a state adds for the endings that a player is after. Having one is worth `reached`."""
    bonus, h = 0, head(state)
    for index in range(player.aim_count):
        aim = as_i64(player.aims + 16 * index)
        if aim[1] and not player.is_behind:
            continue
        if h.phase != OVER:
            bonus -= player.zeal * PIP * call(ctx.gap, state, side, aim[0], 0)
        elif h.ending & 255 == aim[0] and h.winner != 1 - side:
            bonus += reached
    return bonus


def choose_line(context: int) -> int:
    """Writes the decider's choice in `ctx.state` into `ctx.line`, and returns its length."""
    ctx = context_at(context)
    s, side = search_at(ctx.outer), head(ctx.state).decider
    player = player_at(ctx.players + side * PLAYER_BYTES)
    if not UNIFORM <= player.kind < SCRIPT:  # for the others, the functions called below may be missing
        set_fault(ctx, BAD_CALL)
        return 0
    is_sampled = player.kind == UNIFORM and ctx.departed != 0
    mode = UNFINISHED if is_sampled else WITH_REPEATS if player.kind == GREEDY else DISTINCT
    count = call(ctx.list_plays, context, ctx.outer, ctx.state, mode)
    if count and is_sampled:
        return trace_line(ctx, s, call(ctx.draw_result, context, count, 0, 0))
    if count <= 1:
        return trace_line(ctx, s, 0) if count else 0
    if player.kind == UNIFORM:
        return trace_line(ctx, s, choose(ctx, count))
    player.is_behind = player.aim_count != 0 and call(ctx.lead, ctx.state, side, 0, 0) < 0
    values = as_i64(s.values)
    for index in range(count):
        values[index] = _value(ctx, result_at(s, index), side)
        if player.aim_count:
            values[index] += _aim_bonus(ctx, player, result_at(s, index), side, _WIN)
    best = _take_best(ctx, count)
    if player.kind != GREEDY and values[best] < _WIN:
        best = call(ctx.look_ahead, context, count, best, 0)
    return trace_line(ctx, s, best)


@native
def _take_best(ctx: Context, count: int) -> int:
    """The index of a result of the greatest value, by lot among the distinct ones."""
    s = search_at(ctx.outer)
    values, equals = as_i64(s.values), as_i64(search_at(ctx.inner).values)
    most, found, distinct = values[0], 0, 0
    for index in range(count):
        most = max(most, values[index])
    for index in range(count):
        equals[found] = index
        found += values[index] == most
    if found == 1:
        return int(equals[0])
    s.generation, s.slot_mask = s.generation + 1, s.slot_mask if 2 * found < s.slot_mask else ctx.slot_mask
    for place in range(found):
        equals[distinct] = equals[place]
        distinct += is_new(ctx, s, result_at(s, equals[place]))
    return int(equals[choose(ctx, distinct) if distinct > 1 else 0])


def look_ahead(context: int, count: int, index: int) -> int:
    """Of the few best results, the one that does best on the throws to come. All meet the same dice."""
    ctx = context_at(context)
    s, player = search_at(ctx.outer), player_at(ctx.players + head(ctx.state).decider * PLAYER_BYTES)
    ctx.choices = advanced(ctx.choices)
    dice, best, most = mix(ctx.choices), index, _PASSED_OVER
    is_exact = player.kind == EXPECTIMAX
    for rank in range(min(count, WIDTH)):
        if rank:
            index = _take_best(ctx, count)
        as_i64(s.values)[index] = _PASSED_OVER
        total = 0
        for sample in range(ctx.throw_count if is_exact else ROLLOUTS):
            # The first throws of a rollout are spread evenly over the ways in which the dice can fall.
            throw = (
                sample
                if is_exact
                else as_i64(ctx.rolls)[
                    (sample * ctx.roll_count + (dice & 0xFFFF) % ctx.roll_count) // ROLLOUTS % ctx.roll_count
                ]
            )
            copy_state(ctx, ctx.scratch, result_at(s, index))
            value = _play_on(ctx, player, throw, 1 if is_exact else ROLLOUT_TURNS, mix(dice ^ sample))
            total += value * (as_i64(ctx.chances)[sample] if is_exact else 1)
        if total > most:
            best, most = index, total
    return best


@native
def _play_on(ctx: Context, player: PlayerRecord, throw: int, turns: int, dice: int) -> int:
    """The value of `ctx.scratch` to the player, after some greedy turns."""
    s, state, h = search_at(ctx.inner), ctx.scratch, head(ctx.scratch)
    side = last = head(ctx.state).decider
    while h.phase != OVER and not must_stop(ctx, 0):
        if h.phase == PLAY:
            last = h.decider
            count, best, most = (
                call(ctx.list_plays, ctx.address, ctx.inner, state, WITH_REPEATS),
                0,
                _PASSED_OVER,
            )
            for index in range(count if count > 1 else 0):
                value = _value(ctx, result_at(s, index), last)
                if value > most:
                    best, most = index, value
            if count:
                copy_state(ctx, state, result_at(s, best))
        elif turns:
            call(ctx.begin, state, ctx.notes, throw, 0)
            dice, turns = advanced(dice), turns - 1
            throw = throw_of(ctx, dice)
        else:
            break
    worth = _value(ctx, state, last)
    if h.phase == OVER and worth:
        stake = _FORESEEN_WIN + (abs(worth) - _WIN) // _STAKE * _FORESEEN_WIN // 2
        worth = stake if worth > 0 else -stake
    return (worth if last == side else -worth) + _aim_bonus(ctx, player, state, side, _FORESEEN_WIN)
