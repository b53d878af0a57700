"""Whether a game can never go on."""

from __future__ import annotations

from simulate._engine.kernel.abi import NAMING, OVER, PLAY
from simulate._engine.kernel.context import (
    Context,
    context_at,
    copy_state,
    give_up,
    group_at,
    has_fault,
    head,
    must_stop,
    same_from,
    set_thrower,
)
from simulate._engine.kernel.legality import ACTION, list_legal, rule_of
from simulate._engine.kernel.primitives import call, inlined, lowest_bit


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
