"""Draws one of a throw's distinct results evenly, without working them all out.

Last moves are listed but not made. One line is drawn and played; it stands if no earlier line has the same
result, and otherwise another is drawn. Only lines whose last move leaves the right place need be tried.
"""

from __future__ import annotations

from simulate._drivers.chance import choose
from simulate._drivers.desk import (
    PLAY,
    Desk,
    Edge,
    Search,
    copy_state,
    edge_at,
    give_up,
    has_fault,
    head,
    same_from,
)
from simulate._drivers.primitives import call, inlined, native, words


@inlined
def draw_result(d: Desk, s: Search, count: int) -> int:
    results, mover = words(s.results), head(s.nodes).mover
    while True:
        drawn = choose(d, count) if count > 1 else 0
        wanted = _result(d, edge_at(results[drawn]), d.trial)
        index, parent, departed = 0, 0, 0
        while index < drawn:
            edge = edge_at(results[index])
            if edge.state:
                may_be_same = True
            else:
                if edge.parent != parent:
                    parent = edge.parent
                    departed = call(d.departed, edge_at(parent).state, wanted, mover, 0)
                source = edge.action & 63
                may_be_same = (
                    (departed == 1 << source)
                    | (departed == 0)
                    | ((source == 0) & (departed & departed - 1 == 0))
                )
            if may_be_same and same_from(d, _result(d, edge, d.saved), wanted, 0):
                break
            index += 1
        if index == drawn or has_fault(d):
            return drawn


@native
def _result(d: Desk, edge: Edge, room: int) -> int:
    """The state that an edge leads to, worked out in `room` if its move has not been made."""
    if edge.state:
        return edge.state
    copy_state(d, room, edge_at(edge.parent).state)
    call(d.apply, room, d.notes, edge.action, 1)
    edge.give_ups = head(room).phase == PLAY
    if edge.give_ups:
        give_up(d, room)
    return room
