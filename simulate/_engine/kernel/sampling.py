"""Draws one of a throw's distinct results evenly, without working them all out.

Last moves are listed but not made. One line is drawn and played; it stands if no earlier line has the same
result, and otherwise another is drawn. Only lines whose last move leaves the right place need be tried.
"""

from __future__ import annotations

from simulate._engine.kernel.abi import GIVE_UP, PLAY
from simulate._engine.kernel.context import (
    EDGE_BYTES,
    LAST_MOVES_BYTES,
    Context,
    LastMoves,
    PlaySearch,
    context_at,
    copy_state,
    edge_at,
    give_up,
    has_fault,
    head,
    last_moves_at,
    same_from,
    search_at,
)
from simulate._engine.kernel.memory import as_i64
from simulate._engine.kernel.primitives import call_inline, count_bits, inlined, lowest_bit, native, nth_bit
from simulate._engine.kernel.rng import choose


def draw_result(context: int, count: int) -> int:
    """Draws one of the outer search's lines, and returns its index among the results."""
    ctx = context_at(context)
    s = search_at(ctx.outer)
    while True:
        drawn, place = choose(ctx, count) if count > 1 else 0, s.last_moves
        while drawn >= count_bits(last_moves_at(place).kept):
            drawn, place = drawn - count_bits(last_moves_at(place).kept), place + LAST_MOVES_BYTES
        moves = last_moves_at(place)
        later = nth_bit(moves.kept, count_bits(moves.kept) - 1 - drawn)
        source = nth_bit(moves.sources, count_bits(moves.sources) - 1 - later)
        edge = _finish(ctx, moves, source, s.last_edge + EDGE_BYTES, ctx.scratch)
        if not _is_repeat(ctx, s, edge_at(edge).state, place, source) or has_fault(ctx):
            as_i64(s.results)[0] = edge
            return 0


@inlined
def _is_repeat(ctx: Context, s: PlaySearch, wanted: int, last: int, source: int) -> bool:
    """Whether a state is the result of any line before one that ends with a move from `source`."""
    mover, place = head(s.nodes).mover, s.last_moves
    while place <= last:
        moves = last_moves_at(place)
        sources = moves.sources & ((place == last) << source) - 1
        if moves.action != GIVE_UP:
            departed = call_inline(ctx.departed, edge_at(moves.edge).state, wanted, mover, 0)
            # One move takes from at most one slot, and one from a fixed place is listed with source 0.
            sources &= (departed | 1) * (departed & departed - 1 == 0) | -int(departed == 0)
        while sources:
            other = _finish(ctx, moves, lowest_bit(sources), s.last_edge + 2 * EDGE_BYTES, ctx.saved)
            if same_from(ctx, edge_at(other).state, wanted, 0):
                return True
            sources &= sources - 1
        place += LAST_MOVES_BYTES
    return False


@native
def _finish(ctx: Context, moves: LastMoves, source: int, spare: int, room: int) -> int:
    """The last edge of a line. If its move is still to be made, it is `spare`, and its state is `room`."""
    if moves.action == GIVE_UP:
        return moves.edge
    edge = edge_at(spare)
    edge.parent, edge.action, edge.state = moves.edge, moves.action | source, room
    copy_state(ctx, room, edge_at(moves.edge).state)
    call_inline(ctx.apply, room, ctx.notes, edge.action, 1)
    edge.give_ups = head(room).phase == PLAY
    if edge.give_ups:
        give_up(ctx, room)
    return spare
