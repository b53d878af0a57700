"""Whether a game can never go on."""

from __future__ import annotations

from simulate._drivers.desk import (
    OVER,
    PLAY,
    Desk,
    copy_state,
    entry_at,
    give_up,
    has_fault,
    head,
    must_stop,
    same_from,
    set_thrower,
)
from simulate._drivers.legality import ACTION, list_legal, rule_of
from simulate._drivers.primitives import call, lowest_bit, native
from tablesdsl._reference.state import NAMING


@native
def is_deadlocked(d: Desk, state: int) -> bool:
    """Whether, between turns, no throw of either player could change anything."""
    for side in (1 - head(state).thrower, 0 + head(state).thrower):  # the thrower has just failed to move
        for throw in range(d.throw_count):
            copy_state(d, d.naming_stack, state)
            set_thrower(d.naming_stack, side)
            call(d.begin, d.naming_stack, d.notes, throw, 0)
            if _can_change(d, state):
                return False
    return True


@native
def _can_change(d: Desk, before: int) -> bool:
    """Follows the turn on the stack through every naming of a number."""
    top, visits = d.naming_stack, 0
    while top >= d.naming_stack and not must_stop(d, visits):
        visits += 1
        if head(top).phase != PLAY:
            if head(top).phase == OVER or not same_from(d, top, before, d.lasting):
                return True
            top -= d.size
        elif list_legal(d, top, d.entries) == 0:
            give_up(d, top)
        elif rule_of(entry_at(d.entries).action) != NAMING:
            return True
        else:
            copy_state(d, d.saved, top)
            values, top = entry_at(d.entries).sources, top - d.size
            while values:
                top += d.size
                copy_state(d, top, d.saved)
                call(d.apply, top, d.notes, entry_at(d.entries).action & ACTION | lowest_bit(values), 1)
                values &= values - 1
    return has_fault(d)
