"""The records that the kernel works on. Every field is a whole number, and many are addresses."""

from __future__ import annotations

from numba import int8

from simulate._engine.kernel.abi import NO_RULE, OUT_OF_ROOM, STOPPED, Fixed, Head, RowRecord
from simulate._engine.kernel.memory import as_i8, as_i64, dtype_of, record_view
from simulate._engine.kernel.primitives import (
    BLOCK_BYTES,
    call,
    copy_bytes,
    high_product,
    inlined,
    load_shared,
    times,
)

_VISITS_A_NODE = 16
MOST_ACTIONS = 256  # in one play: each spends, names or gives up numbers, of which there are at most 120


class ActionGroup:
    """Actions that differ only in their source."""

    sources: int
    action: int  # with the weight of each above it
    total: int  # the weight of this entry and all before it


class CostFrame:
    """One level of the search for the cost of a play."""

    entry: int
    sources: int  # those of the entry that are still to try
    weight: int  # of the whole list
    key: int  # under which the cost is to be cached, or 0
    least: int
    skipped: int


class Edge:
    """One action in the search for whole plays."""

    parent: int  # the edge before it
    action: int
    key: int  # lines with the same key lead to the same state
    state: int  # that it leads to; until its move is made, the one that it leaves
    give_ups: int  # how often something had to be given up after it


class LastMoves:
    """Lines that differ only in the source of their last move, which has not been made."""

    edge: int  # that leads to the state before it
    action: int  # with source 0; GIVE_UP for one line that is already whole
    sources: int
    kept: int  # a bit for each source, the first highest: whether its line is not known to repeat another
    place: int  # that they would have had in the queue of edges


class PlaySearch:
    """Room for the plays of one throw."""

    nodes: int  # states
    edges: int
    last_edge: int  # after this one there is room for just one more list
    results: int  # the edges at which plays end
    values: int  # for each result
    last_moves: int  # in place of the results, if lines are left unfinished
    last_moves_limit: int
    seen: int  # a hash table of states, with the hash and the generation in each slot
    slot_mask: int
    generation: int  # slots of an older one are empty
    lines: int  # the keys of recent lines
    changes: int  # room for what `key_changes` writes
    entries: int

    # The search in hand
    is_unfiltered: int  # the duties are not asked, until a play is met that they might forbid
    compares_states: int  # within a play too, since keys do not find all that repeat
    heeds_order: int  # keys also count what the order of the moves can change
    last_moves_end: int
    found: int  # results, or unfinished lines
    filled: int  # slots


class PlayerRecord:
    """One side's agent."""

    kind: Fixed
    aims: int  # pairs of an ending and whether it is wanted only when behind
    aim_count: Fixed
    zeal: int
    is_behind: int


class OpeningRecord:
    """One way in which the opening can come out."""

    total: int  # its weight, with that of those before it
    first: int
    throw: int  # or -1 for a fresh one


class Context:
    """All that one thread needs to play one variant."""

    cancel: int  # the address of a word that another thread sets, to end the work
    done: int  # the number of the current game

    # The ruleset's functions; 0 for one that it does not need.
    begin: Fixed
    list: Fixed
    apply: Fixed
    close: Fixed
    skip: Fixed
    stop_cost: Fixed
    lead: Fixed
    occupied: Fixed
    evaluate: Fixed
    gap: Fixed
    departed: Fixed
    key_changes: Fixed
    # For the game itself, as against searches: these may note the rules that matter.
    real_begin: Fixed
    real_apply: Fixed
    real_close: Fixed
    judge_deadlock: Fixed
    note_forbids: Fixed

    # The kernel's units; 0 for one that this run does not need. They too are called by address, with that of
    # this context first, so that each is compiled by itself.
    address: int
    is_deadlocked: int
    cost_after: Fixed
    keep_legal: Fixed
    play_checked: Fixed
    list_plays: Fixed
    choose_line: Fixed
    draw_result: Fixed
    look_ahead: Fixed
    note_decision: int
    take_notes: int
    observe_turn: int
    record_lead: int
    sum_up_leads: int

    # For learnt players, whose records are in learning/records.py
    choose_unlearnt: int  # the usual choose_line, when theirs has taken its place
    evaluators: int  # White's and Black's
    recording: int

    # What the rules are like
    size: Fixed  # of a state
    persistent_offset: Fixed  # where the part of a state begins that outlasts a turn
    list_bytes: Fixed
    has_bans: Fixed
    naming_is_bound: Fixed
    moves_commute: Fixed
    rule_count: int
    filters: int  # the numbers of the rules with a duty or a ban
    filter_count: int
    naming_rule: int
    rolls: int  # the throw of each equally likely roll of the dice
    roll_count: Fixed
    chances: int  # the rolls of each throw
    throw_count: Fixed
    starts: int
    start_weight: int
    set_up: int
    salts: int  # random words, for hashing
    half_throw: int  # the address of a real number

    # The run
    seed: int
    last: int  # the number after that of the last game
    turn_limit: int
    players: int
    row: int
    rows_end: int
    row_bytes: int
    choices_at: Fixed  # where each opt-in metric is in a row; 0 if it is off
    lead_at: Fixed
    points_at: Fixed
    rules_at: Fixed
    script: int  # the next action of the scripted players
    script_end: int

    # The current game
    dice: int  # three streams of random numbers
    choices: int
    lots: int
    state: int
    before: int  # the state before this turn's throw
    options: int  # of this turn
    ignored: int  # a rule that keep_legal is to leave out
    notes: int
    leads: int
    lead_room: int

    # Room to work in
    capacity: int  # nodes in a search
    slot_mask: int
    saved: int
    scratch: int  # a state on which plays are tried
    entries: int  # three lists
    frame: int
    line: int
    outer: int  # the search for the play to make
    inner: int  # the search for the plays that may follow it
    probes: int  # a stack of states for the cost of a play, with its frames and lists
    probe_frames: int
    probe_entries: int
    costs: int  # a cache of two words a slot
    naming_stack: int


head = record_view(Head, int8, is_shared=True)
group_at = record_view(ActionGroup, is_shared=True)
frame_at = record_view(CostFrame)
edge_at = record_view(Edge)
last_moves_at = record_view(LastMoves)
search_at = record_view(PlaySearch)
player_at = record_view(PlayerRecord)
start_at = record_view(OpeningRecord)
row_at = record_view(RowRecord, is_shared=True)
context_at = record_view(Context)

EDGE_BYTES, LAST_MOVES_BYTES, FRAME_BYTES, PLAYER_BYTES, START_BYTES = (
    dtype_of(r).itemsize for r in (Edge, LastMoves, CostFrame, PlayerRecord, OpeningRecord)
)
SALTS = 1 << 16  # one for each action of a piece


@inlined
def has_fault(ctx: Context) -> bool:
    return bool(as_i8(ctx.notes)[0] != 0)


@inlined
def set_fault(ctx: Context, fault: int) -> None:
    if not has_fault(ctx):
        as_i8(ctx.notes)[0] = fault


@inlined
def must_stop(ctx: Context, visits: int) -> bool:
    """Whether a search that keeps no nodes has looked at too many states, or the work is called off."""
    if load_shared(ctx.cancel):
        set_fault(ctx, STOPPED)
    elif visits > _VISITS_A_NODE * ctx.capacity:
        set_fault(ctx, OUT_OF_ROOM)
    return has_fault(ctx)


@inlined
def copy_state(ctx: Context, target: int, source: int) -> None:
    """No state has fewer than four blocks, and few have more than six."""
    size = ctx.size
    copy_bytes(target, source, 4 * BLOCK_BYTES)
    if size > 6 * BLOCK_BYTES:
        copy_bytes(target + 4 * BLOCK_BYTES, source + 4 * BLOCK_BYTES, size - 4 * BLOCK_BYTES)
    elif size > 4 * BLOCK_BYTES:
        copy_bytes(target + size - 2 * BLOCK_BYTES, source + size - 2 * BLOCK_BYTES, 2 * BLOCK_BYTES)


@inlined
def same_from(ctx: Context, a: int, b: int, offset: int) -> bool:
    """Whether two states agree from an offset on."""
    index = offset >> 3
    while index < ctx.size >> 3 and as_i64(a)[index] == as_i64(b)[index]:
        index += 1
    return index == ctx.size >> 3


@inlined
def fold(a: int, b: int) -> int:
    return times(a, b) ^ high_product(a, b)


@inlined
def hash_state(ctx: Context, state: int) -> int:
    digest, offset = 0, ctx.size
    while offset:
        offset -= BLOCK_BYTES
        block, salt = as_i64(state + offset), as_i64(ctx.salts + offset)
        digest ^= fold(block[0] ^ salt[0], block[1] ^ salt[1]) ^ fold(block[2] ^ salt[2], block[3] ^ salt[3])
    return digest


@inlined
def set_thrower(state: int, side: int) -> None:
    h = head(state)
    h.thrower = h.mover = h.decider = side


@inlined
def give_up(ctx: Context, state: int) -> None:
    """Goes on from a state in which nothing is legal."""
    if ctx.skip == 0 or call(ctx.skip, state, NO_RULE, 0, 0) < 0:
        call(ctx.close, state, ctx.notes, 0, 0)
