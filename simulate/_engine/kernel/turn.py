"""Plays one turn of the current game."""

from __future__ import annotations

from simulate._engine.kernel.abi import (
    BAD_SCRIPT,
    ENTRY_BYTES,
    GIVE_UP,
    NAMING,
    NO_RULE,
    OVER,
    PLAY,
    RANDOM,
    WEIGHT_SHIFT,
)
from simulate._engine.kernel.context import (
    PLAYER_BYTES,
    Context,
    context_at,
    copy_state,
    frame_at,
    group_at,
    has_fault,
    head,
    player_at,
    row_at,
    set_fault,
)
from simulate._engine.kernel.legality import (
    ACTION,
    is_filtered,
    list_legal,
    next_action,
    open_frame,
    rule_of,
    sources_listed,
)
from simulate._engine.kernel.memory import as_i64
from simulate._engine.kernel.primitives import (
    call,
    call_inline,
    inlined,
    native,
    nth_bit,
    pick,
    small_quotient,
)
from simulate._engine.kernel.rng import choose


@inlined
def play_turn(ctx: Context) -> None:
    h = head(ctx.state)
    while h.phase == PLAY and not has_fault(ctx):
        player = player_at(ctx.players + h.decider * PLAYER_BYTES)
        if player.kind == RANDOM:
            if ctx.note_forbids or ctx.naming_is_bound or not _play_optimistically(ctx):
                call(ctx.play_checked, ctx.address, 0, 0, 0)
        else:
            for index in range(call(ctx.choose_line, ctx.address, 0, 0, 0) - 1, -1, -1):
                _take(ctx, as_i64(ctx.line)[index])


def follow_script(context: int) -> int:
    """Takes the place of `choose_line`. The script comes from outside, so only a listed action is taken."""
    ctx = context_at(context)
    weight, action = list_legal(ctx, ctx.state, ctx.entries), GIVE_UP
    if weight:
        if ctx.script < ctx.script_end:
            action, ctx.script = as_i64(ctx.script)[0], ctx.script + 8
        source = action & 255
        if action & ~ACTION or source > 63 or not sources_listed(ctx.entries, weight, action) >> source & 1:
            set_fault(ctx, BAD_SCRIPT)
            return 0
    as_i64(ctx.line)[0] = action
    return 1


@native
def _take(ctx: Context, action: int) -> None:
    if ctx.note_forbids:
        call(ctx.note_decision, ctx.address, 0, 0, 0)
    if action == GIVE_UP:
        _give_up(ctx)
    else:
        row = row_at(ctx.row)
        row.hits += call(ctx.real_apply, ctx.state, ctx.notes, action, 1)
        row.moves += rule_of(action) < NAMING


@inlined
def _give_up(ctx: Context) -> None:
    h = head(ctx.state)
    if ctx.skip == 0 or call(ctx.skip, ctx.state, NO_RULE, 0, 0) < 0:
        unplayed = h.lost + h.left
        call(ctx.real_close, ctx.state, ctx.notes, 0, 0)
        if h.phase != PLAY:
            row_at(ctx.row).lost_dice += unplayed


@inlined
def _draw(ctx: Context, entries: int, weight: int) -> int:
    """An action by lot: each counts once for each unplayed die that it could spend."""
    drawn = choose(ctx, weight)
    entry, before = group_at(entries), 0
    sources, action, total = entry.sources, entry.action, entry.total
    while True:
        # Most lists are this short. A loop would be mispredicted, and to read the one entry would be to wait.
        for _ in range(2):
            entries += ENTRY_BYTES
            entry, is_past = group_at(entries), total <= drawn
            sources, action = pick(is_past, entry.sources, sources), pick(is_past, entry.action, action)
            before, total = pick(is_past, total, before), pick(is_past, entry.total, total)
        if drawn < total:
            break
    place = drawn - before
    if action >> WEIGHT_SHIFT > 1:
        place = small_quotient(place, action >> WEIGHT_SHIFT)
    return action & ACTION | nth_bit(sources, place)


def play_checked(context: int) -> None:
    """Draws a candidate and, only if that is not legal, draws again among those that are."""
    ctx = context_at(context)
    state, entries, h = ctx.state, ctx.entries, head(ctx.state)
    decider = h.decider
    while h.phase == PLAY and h.decider == decider and not has_fault(ctx):
        weight = call(ctx.list, state, entries, 0, 0) if h.left else 0
        action = _draw(ctx, entries, weight) if weight else GIVE_UP
        if (
            weight
            and is_filtered(ctx, state, entries)
            and call(ctx.cost_after, ctx.address, state, action, NO_RULE)
        ):
            weight = call(ctx.keep_legal, ctx.address, state, entries, weight)
            if not sources_listed(entries, weight, action) >> (action & 255) & 1:
                action = _draw(ctx, entries, weight) if weight else GIVE_UP
        _take(ctx, action)


@native
def _is_least(ctx: Context, cost: int) -> bool:
    """Whether no play from the saved state costs less. Then each move of one that costs so much was legal."""
    if ctx.has_bans:
        return False
    entries, frame = ctx.entries, frame_at(ctx.frame)
    open_frame(frame, entries, call(ctx.list, ctx.saved, entries, 0, 0))
    action = next_action(frame)
    while action >= 0 and call(ctx.cost_after, ctx.address, ctx.saved, action, NO_RULE) >= cost:
        action = next_action(frame)
    return action < 0


@inlined
def _play_optimistically(ctx: Context) -> bool:
    """Plays at random with no look-ahead. A play that breaks no duty or ban was legal at every move.

    Any other is taken back, with its random numbers, so that the game is the one `play_checked` plays.
    """
    state, entries, h, row = ctx.state, ctx.entries, head(ctx.state), row_at(ctx.row)
    decider, choices, hits, moves, has_chosen = h.decider, ctx.choices, 0, 0, False
    has_given_up = ctx.skip != 0
    if ctx.stop_cost:
        copy_state(ctx, ctx.saved, state)
    while h.phase == PLAY and h.decider == decider:
        left = h.left
        weight = call_inline(ctx.list, state, entries, 0, 0) if left else 0
        if weight:
            action = _draw(ctx, entries, weight)
            hits += call_inline(ctx.apply, state, ctx.notes, action, 1)
            moves += rule_of(action) < NAMING
            has_chosen |= (weight != group_at(entries).action >> WEIGHT_SHIFT) | (ctx.has_bans != 0)
            is_in_doubt = (
                h.phase == OVER and has_chosen and ctx.stop_cost != 0 and (left > 1 or ctx.has_bans != 0)
            )
        else:
            might_cost = has_chosen and ctx.stop_cost != 0 and (left != 0 or ctx.has_bans != 0)
            cost = call(ctx.stop_cost, state, NO_RULE, 0, 0) if might_cost else 0
            is_in_doubt = cost != 0 and (has_given_up or not _is_least(ctx, cost))
            has_given_up = True
            if not is_in_doubt:
                _give_up(ctx)
        if is_in_doubt:
            copy_state(ctx, state, ctx.saved)
            ctx.choices = choices
            return False
    row.hits, row.moves = row.hits + hits, row.moves + moves
    return True
