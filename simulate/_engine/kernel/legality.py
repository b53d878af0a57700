"""Which candidates the duties and bans leave legal: those that begin a play of the least cost.

A play's cost measures what the duties ask for and it fails to do; a banned play costs FORBIDDEN.
"""

from __future__ import annotations

from simulate._engine.kernel.abi import ENTRY_BYTES, FORBIDDEN, NAMING, RULE_SHIFT, WEIGHT_SHIFT
from simulate._engine.kernel.context import (
    FRAME_BYTES,
    Context,
    CostFrame,
    context_at,
    copy_state,
    frame_at,
    group_at,
    has_fault,
    hash_state,
    head,
    must_stop,
)
from simulate._engine.kernel.memory import as_i64
from simulate._engine.kernel.primitives import call, call_inline, count_bits, inlined, lowest_bit, native
from simulate._engine.kernel.rng import mix

ACTION = (1 << WEIGHT_SHIFT) - 1
_NO_PLAY = 2 * FORBIDDEN
# The numbers left from which a search is slower than a look into the cache. A ban can make any search long.
_WORTH_CACHING, _WORTH_CACHING_WITH_BANS = 4, 2


@inlined
def rule_of(action: int) -> int:
    return action >> RULE_SHIFT & 255


@inlined
def open_frame(frame: CostFrame, entries: int, weight: int) -> None:
    frame.entry, frame.sources, frame.weight = entries, group_at(entries).sources, weight


@inlined
def next_action(frame: CostFrame) -> int:
    """The next action of a frame's list, or -1 at its end."""
    if frame.sources == 0:
        if group_at(frame.entry).total == frame.weight:
            return -1
        frame.entry += ENTRY_BYTES
        frame.sources = group_at(frame.entry).sources
    source = lowest_bit(frame.sources)
    frame.sources &= frame.sources - 1
    return group_at(frame.entry).action & ACTION | source


@inlined
def _open_probe(ctx: Context, depth: int, ignored: int) -> None:
    """Sets a frame to try the actions of its state, or to the cost if that is already known."""
    state, entries = ctx.probes + depth * ctx.size, ctx.probe_entries + depth * ctx.list_bytes
    frame = frame_at(ctx.probe_frames + depth * FRAME_BYTES)
    frame.weight = frame.skipped = frame.key = 0
    if head(state).left >= (_WORTH_CACHING_WITH_BANS if ctx.has_bans else _WORTH_CACHING):
        key = (hash_state(ctx, state) ^ mix(ignored)) | 1
        slot = as_i64(ctx.costs + (key >> 1 & ctx.slot_mask) * 16)
        if slot[0] == key:
            frame.least = slot[1]
            return
        frame.key = key
    while True:
        weight = call_inline(ctx.list, state, entries, 0, 0) if head(state).left else 0
        skipped = call(ctx.skip, state, ignored, 0, 0) if weight == 0 and ctx.skip else -1
        if skipped < 0:
            break
        frame.skipped += skipped
    if weight and (
        rule_of(group_at(entries).action) == NAMING or (head(state).left == 1 and not ctx.has_bans)
    ):
        frame.least = 0
    else:
        frame.least = call(ctx.stop_cost, state, ignored, 0, 0) if weight == 0 or ctx.has_bans else _NO_PLAY
        open_frame(frame, entries, weight)


def cost_after(context: int, state: int, action: int, ignored: int) -> int:
    """The cost of the best play that begins with an action. Endings are not judged on the way."""
    ctx, depth, visits = context_at(context), -1, 0
    while True:
        if action >= 0:
            depth, visits = depth + 1, visits + 1
            if must_stop(ctx, visits):
                return 0
            child = ctx.probes + depth * ctx.size
            copy_state(ctx, child, child - ctx.size if depth else state)
            call_inline(ctx.apply, child, ctx.notes, action, 0)
            _open_probe(ctx, depth, ignored)
        frame = frame_at(ctx.probe_frames + depth * FRAME_BYTES)
        action = next_action(frame) if frame.weight and frame.least else -1
        if action < 0:
            cost = frame.least + frame.skipped
            if frame.key and not has_fault(ctx):
                slot = as_i64(ctx.costs + (frame.key >> 1 & ctx.slot_mask) * 16)
                slot[0], slot[1] = frame.key, cost
            if depth == 0:
                return cost
            depth -= 1
            parent = frame_at(ctx.probe_frames + depth * FRAME_BYTES)
            parent.least = min(parent.least, cost)


@inlined
def is_filtered(ctx: Context, state: int, entries: int) -> bool:
    """Whether some of the candidates listed might not be legal."""
    if ctx.stop_cost == 0 or (head(state).left == 1 and not ctx.has_bans):
        return False
    return ctx.naming_is_bound != 0 or rule_of(group_at(entries).action) != NAMING


def keep_legal(context: int, state: int, entries: int, weight: int) -> int:
    """Strikes from a list of candidates those that are not legal, and returns the weight of the rest."""
    ctx = context_at(context)
    ignored, is_naming = ctx.ignored, rule_of(group_at(entries).action) == NAMING
    least = call(ctx.stop_cost, state, ignored, 0, 0) if ctx.has_bans and not is_naming else 2 * _NO_PLAY
    kept, total, read, is_last = entries, 0, entries, False
    while not is_last:
        entry = group_at(read)
        sources, action, is_last = entry.sources, entry.action, entry.total == weight
        best = 0
        while sources and not has_fault(ctx):
            cost = call(ctx.cost_after, context, state, action & ACTION | lowest_bit(sources), ignored)
            if cost < least:
                least, kept, total, best = cost, entries, 0, 0
            if cost == least:
                best |= sources & -sources
            sources &= sources - 1
        if best:
            total += count_bits(best) * (action >> WEIGHT_SHIFT)
            entry = group_at(kept)
            entry.sources, entry.action, entry.total = best, action, total
            kept += ENTRY_BYTES
        read += ENTRY_BYTES
    return total if least < FORBIDDEN or is_naming else 0


@inlined
def list_legal(ctx: Context, state: int, entries: int) -> int:
    weight = call(ctx.list, state, entries, 0, 0) if head(state).left else 0
    if weight and is_filtered(ctx, state, entries):
        return call(ctx.keep_legal, ctx.address, state, entries, weight)
    return weight


@native
def sources_listed(entries: int, weight: int, action: int) -> int:
    """The sources that a list has for an action's number and rule."""
    while weight:
        entry = group_at(entries)
        if (entry.action & ACTION) >> RULE_SHIFT == (action & ACTION) >> RULE_SHIFT:
            return entry.sources
        if entry.total == weight:
            break
        entries += ENTRY_BYTES
    return 0
