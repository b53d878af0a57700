"""Lists the distinct results of a throw: shorter lines first, and otherwise in the order of actions.

States are told apart by a 64-bit hash. Two of one throw's would share one about once in 10**15 throws.
"""

from __future__ import annotations

from simulate._engine.kernel.abi import (
    ENTRY_BYTES,
    GIVE_UP,
    LEG,
    NAMING,
    NO_RULE,
    ORDER_NOTE,
    OUT_OF_ROOM,
    OVER,
    PLAY,
    RULE_SHIFT,
    SOURCES,
    TOKEN_SHIFT,
)
from simulate._engine.kernel.context import (
    EDGE_BYTES,
    LAST_MOVES_BYTES,
    Context,
    PlaySearch,
    context_at,
    copy_state,
    edge_at,
    give_up,
    group_at,
    has_fault,
    hash_state,
    head,
    last_moves_at,
    search_at,
    set_fault,
)
from simulate._engine.kernel.legality import ACTION, is_filtered, rule_of
from simulate._engine.kernel.memory import as_i8, as_i64
from simulate._engine.kernel.primitives import (
    call,
    call_inline,
    copy_bytes,
    count_bits,
    inlined,
    lowest_bit,
    native,
    plus,
)
from simulate._engine.kernel.rng import mix

# How results are listed. In the last mode, lines' last moves are left to be made, and noted as LastMoves.
DISTINCT, WITH_REPEATS, UNFINISHED = range(3)
RECENT_LINES = 1024  # slots in the table of lines; one that is pushed out only costs a second visit
_FEW_SLOTS = 255  # enough for most throws, and small enough for the processor's nearest cache
_REPEAT = -1  # in place of a weight: the state has been met before
_NEEDS_FILTER, _MORE_SLOTS, _ORDER_MATTERS, _NO_ROOM = -2, -3, -4, -5  # why a search must begin again


@inlined
def result_at(s: PlaySearch, index: int) -> int:
    return edge_at(as_i64(s.results)[index]).state


def list_plays(context: int, search: int, state: int, mode: int) -> int:
    """How many results there are, or how many lines if they are unfinished; 0 only after a fault.

    Most throws can be played out whatever the first move, and then the duties strike nothing. So the plays
    are first listed unfiltered, and again with the duties only if a play is met that they might forbid.
    Likewise, lines are first told apart in the quickest way that may do.
    """
    ctx, s = context_at(context), search_at(search)
    s.heeds_order = False
    s.is_unfiltered = ctx.stop_cost != 0 and head(state).left <= LEG and ctx.naming_is_bound == 0
    s.compares_states = not (ctx.moves_commute or _keys_by_effect(ctx, mode))
    s.slot_mask = _FEW_SLOTS if head(state).left <= 2 else 4 * _FEW_SLOTS + 3
    as_i8(ctx.notes)[ORDER_NOTE] = 0
    while True:
        count = _explore(ctx, s, state, mode)
        if has_fault(ctx) or count >= 0:
            return 0 if has_fault(ctx) else count
        if count == _NEEDS_FILTER:
            s.is_unfiltered = False
        elif count == _MORE_SLOTS and s.slot_mask < ctx.slot_mask:
            s.slot_mask = min(8 * s.slot_mask + 7, ctx.slot_mask)
        elif count == _ORDER_MATTERS:
            s.heeds_order = True
        elif not s.compares_states and mode != UNFINISHED:  # a very large search forgets keys, and so repeats
            s.compares_states = True
        else:
            set_fault(ctx, OUT_OF_ROOM)
            return 0


@inlined
def _keys_by_effect(ctx: Context, mode: int) -> bool:
    """Whether a key stands for a line's effect, and not just for its moves in any order."""
    return ctx.key_changes != 0 and mode != UNFINISHED  # what `uniform` draws depends on which lines are left


@inlined
def is_new(ctx: Context, s: PlaySearch, state: int) -> bool:
    """Remembers a state, and says whether this is the first time since `s.generation` rose."""
    return _is_new_hash(s, hash_state(ctx, state))


@inlined
def _is_new_hash(s: PlaySearch, key: int) -> bool:
    index = key
    slot = as_i64(s.seen + (index & s.slot_mask) * 16)
    while (slot[1] == s.generation) & (slot[0] != key):
        index = plus(index, 1)
        slot = as_i64(s.seen + (index & s.slot_mask) * 16)
    is_empty: bool = slot[1] != s.generation
    slot[0], slot[1] = key, s.generation
    return is_empty


@inlined
def _explore(ctx: Context, s: PlaySearch, start: int, mode: int) -> int:
    """Breadth first, through a queue of edges."""
    s.generation += 1
    s.found = s.filled = 0
    s.last_moves_end = s.last_moves
    edge, end = s.edges, s.edges + EDGE_BYTES
    state, last_state = s.nodes, s.nodes + (ctx.capacity - 1) * ctx.size
    edge_at(edge).key, edge_at(edge).state = mix(s.generation), state
    copy_state(ctx, state, start)
    is_usual = not s.compares_states and head(start).left <= LEG and (s.is_unfiltered or ctx.stop_cost == 0)
    # In the usual search, a state that has this phase and decider, and a number left, needs only listing.
    decider, usual_phase = head(start).decider, PLAY if is_usual else -1
    while True:
        h, weight = head(state), 0
        if h.phase == usual_phase and h.decider == decider and h.left:
            weight, edge_at(edge).give_ups = call_inline(ctx.list, state, s.entries, 0, 0), 0
        if weight == 0:
            weight = _visit(ctx, s, edge, decider, mode)
            if weight < _REPEAT:
                return weight
            if weight == _REPEAT:
                state -= ctx.size
        if weight > 0:
            end = _add_edges(ctx, s, edge, end, weight, mode)
            if end > s.last_edge or (mode == UNFINISHED and s.last_moves_end > s.last_moves_limit):
                return _NO_ROOM
        edge, state = edge + EDGE_BYTES, state + ctx.size
        if edge == end:
            return s.found if mode != DISTINCT or s.compares_states else _drop_repeats(ctx, s)
        if state > last_state:
            return _NO_ROOM
        parent = edge_at(edge).state
        copy_state(ctx, state, parent)
        call_inline(ctx.apply, state, ctx.notes, edge_at(edge).action, 1)
        if head(state).phase == OVER and s.is_unfiltered and (head(parent).left > 1 or ctx.has_bans):
            return _NEEDS_FILTER
        if _keys_by_effect(ctx, mode) and as_i8(ctx.notes)[ORDER_NOTE] > s.heeds_order:
            return _ORDER_MATTERS
        edge_at(edge).state = state


@inlined
def _visit(ctx: Context, s: PlaySearch, edge: int, decider: int, mode: int) -> int:
    """Lists what can be played after an edge, and returns its weight. If nothing can, it may be a result."""
    state, root = edge_at(edge).state, head(s.nodes)
    h, weight, give_ups, is_first = head(state), 0, 0, True
    is_compared = s.compares_states and h.left != 0 and edge != s.edges
    if is_compared:
        is_first = is_new(ctx, s, state)
        s.filled += is_first
    while is_first and h.phase == PLAY and h.decider == decider:
        if h.left:
            weight = call(ctx.list, state, s.entries, 0, 0)
            if weight and not s.is_unfiltered and is_filtered(ctx, state, s.entries):
                weight = call(ctx.keep_legal, ctx.address, state, s.entries, weight)
            if weight:
                break
        might_cost = (h.left or ctx.has_bans) and s.is_unfiltered and edge != s.edges
        if might_cost and call(ctx.stop_cost, state, NO_RULE, 0, 0):
            return _NEEDS_FILTER
        give_up(ctx, state)
        give_ups += 1
    is_cut = root.left > LEG and edge != s.edges  # a long throw is chosen in parts
    if is_cut and (h.group != root.group or h.moves - root.moves == LEG):
        weight = 0
    checks_results = mode == UNFINISHED or (mode == DISTINCT and s.compares_states)
    if give_ups != 0 if is_compared else weight == 0 and checks_results:
        is_first = is_new(ctx, s, state)
        s.filled += is_first
    edge_at(edge).give_ups = give_ups
    if weight == 0:
        _add_result(s, edge, is_first, mode)
    return _MORE_SLOTS if 2 * s.filled > s.slot_mask else weight if is_first else _REPEAT


@inlined
def _drop_repeats(ctx: Context, s: PlaySearch) -> int:
    """Keeps the first of equal results. In a loop of their own, the hashes wait for no move or look-up."""
    results, hashes, count, kept = as_i64(s.results), as_i64(s.values), s.found, 0
    for index in range(count):
        hashes[index] = hash_state(ctx, result_at(s, index))
    while 4 * count > s.slot_mask + 1:
        s.slot_mask = 2 * s.slot_mask + 1
    for index in range(count):
        results[kept] = results[index]
        kept += _is_new_hash(s, hashes[index])
    return kept


@inlined
def _add_result(s: PlaySearch, edge: int, is_first: bool, mode: int) -> None:
    if mode != UNFINISHED:
        as_i64(s.results)[s.found] = edge
    elif is_first:  # among last moves, it takes the place that it had in the queue
        place = s.last_moves_end
        while place != s.last_moves and last_moves_at(place - LAST_MOVES_BYTES).place > edge:
            copy_bytes(place, place - LAST_MOVES_BYTES, LAST_MOVES_BYTES)
            place -= LAST_MOVES_BYTES
        moves = last_moves_at(place)
        moves.edge, moves.action, moves.sources, moves.kept, moves.place = edge, GIVE_UP, 1, 1, edge
        s.last_moves_end += LAST_MOVES_BYTES
    s.found += is_first


@inlined
def _add_edges(ctx: Context, s: PlaySearch, parent: int, end: int, weight: int, mode: int) -> int:
    """Queues the actions listed, but for those that have the key of an earlier line."""
    entries, line, state = s.entries, edge_at(parent).key, edge_at(parent).state
    recent = as_i64(s.lines)
    while True:
        entry = group_at(entries)
        sources, action = entry.sources, entry.action & ACTION
        # A key is a sum of words from a table, since sums of mixed small numbers do collide.
        changes = as_i64(ctx.salts + 8 * (action >> TOKEN_SHIFT << 11 | (action >> RULE_SHIFT & 31) << 6))
        if _keys_by_effect(ctx, mode):
            changes = as_i64(s.changes)
            call_inline(ctx.key_changes, state, ctx.salts, entries, s.changes)
        elif not ctx.moves_commute:
            line = mix(line ^ entries)
        if mode == UNFINISHED and head(state).left == 1 and (ctx.moves_commute or rule_of(action) != NAMING):
            moves, kept = last_moves_at(s.last_moves_end), 0
            moves.edge, moves.action, moves.sources, moves.place = parent, action, sources, end
            while True:
                key = plus(line, changes[lowest_bit(sources)])
                kept = plus(plus(kept, kept), recent[key & RECENT_LINES - 1] != key)
                recent[key & RECENT_LINES - 1], sources = key, sources & sources - 1
                if sources == 0:
                    break
            moves.kept = kept
            s.found, s.last_moves_end = s.found + count_bits(kept), s.last_moves_end + LAST_MOVES_BYTES
        else:
            while True:
                source, edge = lowest_bit(sources), edge_at(end)
                key = plus(line, changes[source])
                edge.parent, edge.action, edge.key, edge.state = parent, action | source, key, state
                if ctx.key_changes and s.heeds_order:
                    key = plus(key, changes[SOURCES + source])
                end += EDGE_BYTES * (recent[key & RECENT_LINES - 1] != key)
                recent[key & RECENT_LINES - 1], sources = key, sources & sources - 1
                if sources == 0:
                    break
        if entry.total == weight:
            return end
        entries += ENTRY_BYTES


@native
def trace_line(ctx: Context, s: PlaySearch, index: int) -> int:
    """Writes the actions that lead to a result into `ctx.line`, the last first, and returns how many."""
    edge, length = as_i64(s.results)[index], 0
    while True:
        for _ in range(edge_at(edge).give_ups):
            as_i64(ctx.line)[length] = GIVE_UP
            length += 1
        if edge == s.edges:
            return length
        as_i64(ctx.line)[length] = edge_at(edge).action
        edge, length = edge_at(edge).parent, length + 1
