"""Plays whole games, and writes a row for each. A game that can never go on is a deadlock."""

from __future__ import annotations

from simulate._engine.kernel.abi import (
    AT_LIMIT,
    BAD_CALL,
    CHOICES,
    DEADLOCKED,
    DICE,
    LOTS,
    NAMING,
    NOBODY,
    OVER,
    PLAY,
    SCORE,
    VOID,
)
from simulate._engine.kernel.context import (
    START_BYTES,
    Context,
    context_at,
    copy_state,
    give_up,
    group_at,
    has_fault,
    head,
    must_stop,
    row_at,
    same_from,
    set_fault,
    set_thrower,
    start_at,
)
from simulate._engine.kernel.legality import ACTION, list_legal, rule_of
from simulate._engine.kernel.memory import as_i64
from simulate._engine.kernel.plays import DISTINCT
from simulate._engine.kernel.primitives import call, inlined, lowest_bit, native
from simulate._engine.kernel.rng import advanced, below, stream, throw_of
from simulate._engine.kernel.turn import play_turn


def play_games(context: int) -> None:
    """Plays from game `ctx.done`. After a fault, that is the game to play again or to report."""
    ctx = context_at(context)
    while ctx.done < ctx.last:
        if ctx.row + ctx.row_bytes > ctx.rows_end:
            set_fault(ctx, BAD_CALL)
            break
        ctx.dice, ctx.choices, ctx.lots = (
            stream(ctx.seed, ctx.done, DICE),
            stream(ctx.seed, ctx.done, CHOICES),
            stream(ctx.seed, ctx.done, LOTS),
        )
        for index in range(ctx.row_bytes >> 3):
            as_i64(ctx.row)[index] = 0
        _take_notes(ctx, False)
        _play_game(ctx)
        if has_fault(ctx):
            break
        if ctx.lead_at:
            call(ctx.sum_up_leads, context, 0, 0, 0)
        ctx.done, ctx.row = ctx.done + 1, ctx.row + ctx.row_bytes


@inlined
def _take_notes(ctx: Context, counts: bool) -> None:
    if ctx.rules_at:
        call(ctx.take_notes, ctx.address, counts, 0, 0)


@inlined
def _is_deadlocked(ctx: Context, state: int) -> bool:
    return call(ctx.is_deadlocked, ctx.address, state, 0, 0) != 0


@native
def _set_up(ctx: Context) -> int:
    """Sets the pieces out and draws who begins. Returns the opening throw, or -1 for a fresh one."""
    ctx.lots = advanced(ctx.lots)
    drawn, start = below(ctx.lots, ctx.start_weight), ctx.starts
    while start_at(start).total <= drawn:
        start += START_BYTES
    copy_state(ctx, ctx.state, ctx.set_up)
    set_thrower(ctx.state, start_at(start).first)
    return start_at(start).throw


@inlined
def _play_game(ctx: Context) -> None:
    h, row = head(ctx.state), row_at(ctx.row)
    throw, begun_at = _set_up(ctx), 0
    row.first, row.winner = h.thrower, NOBODY
    if ctx.lead_at:
        call(ctx.record_lead, ctx.address, 0, 0, 0)
    while not must_stop(ctx, 0):
        at_limit = row.turns == ctx.turn_limit
        if _is_deadlocked(ctx, ctx.state) if at_limit else not _take_turn(ctx, throw):
            if ctx.judge_deadlock:
                call(ctx.judge_deadlock, ctx.state, ctx.notes, 0, 0)
                _take_notes(ctx, True)
            # A void set-up that allows no turn would be made again for ever.
            if h.phase != OVER or (h.winner == VOID and row.turns == begun_at):
                row.ending = DEADLOCKED
                return
        elif at_limit:
            row.ending = AT_LIMIT
            return
        throw = -1
        if h.phase == OVER and h.winner == VOID:
            throw, begun_at = _set_up(ctx), row.turns
        elif h.phase == OVER:
            row.ending, row.winner, row.score = (
                h.ending & 255,
                h.winner,
                as_i64(ctx.state + SCORE)[0] << 32 >> 32,
            )
            return


@inlined
def _take_turn(ctx: Context, throw: int) -> bool:
    """Plays a turn. If it shows that the game was already deadlocked, it is taken back."""
    row = row_at(ctx.row)
    moves, lost_dice = row.moves, row.lost_dice
    copy_state(ctx, ctx.before, ctx.state)
    if throw < 0:
        ctx.dice = advanced(ctx.dice)
        throw = throw_of(ctx, ctx.dice)
    else:
        head(ctx.state).opening = 1
    call(ctx.real_begin, ctx.state, ctx.notes, throw, 0)
    if ctx.choices_at:
        is_in_play = head(ctx.state).phase == PLAY
        ctx.options = call(ctx.list_plays, ctx.address, ctx.outer, ctx.state, DISTINCT) if is_in_play else 0
    play_turn(ctx)
    has_moved = row.moves != moves
    if not has_moved and head(ctx.state).phase != OVER and _is_deadlocked(ctx, ctx.before):
        copy_state(ctx, ctx.state, ctx.before)
        row.lost_dice = lost_dice
        _take_notes(ctx, False)
        return False
    row.turns, row.blocked_turns = row.turns + 1, row.blocked_turns + (not has_moved)
    if ctx.choices_at | ctx.lead_at | ctx.points_at | ctx.rules_at:
        call(ctx.observe_turn, ctx.address, has_moved, 0, 0)
    return True


def is_deadlocked(context: int, state: int) -> int:
    """Whether, between turns, no throw of either player could change anything."""
    ctx = context_at(context)
    for turn in range(2):
        side = head(state).thrower ^ turn ^ 1  # the thrower has just failed to move, and so is tried last
        for throw in range(ctx.throw_count):
            copy_state(ctx, ctx.naming_stack, state)
            set_thrower(ctx.naming_stack, side)
            call(ctx.begin, ctx.naming_stack, ctx.notes, throw, 0)
            if _can_change(ctx, state):
                return False
    return True


@inlined
def _can_act(ctx: Context, state: int) -> bool:
    """Duties never strike every move, so they need not be asked which they leave."""
    if ctx.has_bans or ctx.naming_is_bound:
        return list_legal(ctx, state, ctx.entries) != 0
    return head(state).left != 0 and call(ctx.list, state, ctx.entries, 0, 0) != 0


@inlined
def _can_change(ctx: Context, before: int) -> bool:
    """Follows the turn on the stack through every naming of a number."""
    top, visits = ctx.naming_stack, 0
    while top >= ctx.naming_stack and not must_stop(ctx, visits):
        visits += 1
        if head(top).phase != PLAY:
            if head(top).phase == OVER or not same_from(ctx, top, before, ctx.persistent_offset):
                return True
            top -= ctx.size
        elif not _can_act(ctx, top):
            give_up(ctx, top)
        elif rule_of(group_at(ctx.entries).action) != NAMING:
            return True
        else:
            copy_state(ctx, ctx.saved, top)
            values, top = group_at(ctx.entries).sources, top - ctx.size
            while values:
                top += ctx.size
                copy_state(ctx, top, ctx.saved)
                call(ctx.apply, top, ctx.notes, group_at(ctx.entries).action & ACTION | lowest_bit(values), 1)
                values &= values - 1
    return has_fault(ctx)
