"""The opt-in metrics. Each has its place in the game's row."""

from __future__ import annotations

from simulate._drivers.desk import (
    NO_RULE,
    OUT_OF_ROOM,
    OVER,
    PLAY,
    Desk,
    entry_at,
    head,
    row_at,
    set_fault,
)
from simulate._drivers.legality import is_filtered, rule_of, sources_listed
from simulate._drivers.plays import DISTINCT
from simulate._drivers.primitives import call, lowest_bit, native, octets, reals, words
from simulate._runs.columns import LEAD_FIGURES, LEAD_MARKS
from tablesdsl._native.layout import ENTRY_BYTES, RULE_NOTES
from tablesdsl._reference.state import NAMING, NOBODY

_FIRST_MARK, _LAST_MARK = len(LEAD_FIGURES), len(LEAD_MARKS) - 1


@native
def count_options(d: Desk) -> None:
    d.options = (
        call(d.list_plays, d.address, d.outer, d.state, DISTINCT) if head(d.state).phase == PLAY else 0
    )


@native
def note_decision(d: Desk) -> None:
    """Notes each prohibition, duty and ban without which one more action would be legal now."""
    state, legal, other = d.state, d.entries + d.list_bytes, d.entries + 2 * d.list_bytes
    if head(state).left == 0:
        return
    call(d.note_forbids, state, d.notes, 0, 0)
    weight = call(d.list, state, legal, 0, 0)
    if weight == 0 or not is_filtered(d, state, legal):
        return
    is_naming = rule_of(entry_at(legal).action) == NAMING
    kept = call(d.keep_legal, d.address, state, legal, weight)
    if kept == weight:
        return
    if is_naming:
        octets(d.notes)[RULE_NOTES + d.naming_rule] = 1
    for index in range(d.filter_count):
        rule = d.ignored = words(d.filters)[index]
        without = call(d.keep_legal, d.address, state, other, call(d.list, state, other, 0, 0))
        d.ignored = NO_RULE
        address, total = other, 0
        while total < without:
            entry = entry_at(address)
            if entry.sources & ~sources_listed(legal, kept, entry.action):
                octets(d.notes)[RULE_NOTES + rule] = 1
            address, total = address + ENTRY_BYTES, entry.total


@native
def take_notes(d: Desk, counts: bool) -> None:
    """Clears the notes of the rules that mattered, adding them to the row if the turn counts."""
    for rule in range(d.rule_count if d.rules_at else 0):
        words(d.row + d.rules_at)[rule] += counts * octets(d.notes)[RULE_NOTES + rule]
        octets(d.notes)[RULE_NOTES + rule] = 0


@native
def observe_turn(d: Desk, has_moved: bool) -> None:
    take_notes(d, True)
    if d.choices_at and (has_moved or d.options > 1):
        figures = words(d.row + d.choices_at)
        figures[0] += d.options
        figures[1 if d.options > 1 else 2] += 1
    if d.lead_at:
        record_lead(d)
    held = call(d.occupied, d.state, 0, 0, 0) if d.points_at else 0
    while held:
        words(d.row + d.points_at)[lowest_bit(held) - 1] += 1
        held &= held - 1


@native
def record_lead(d: Desk) -> None:
    """White's lead: the difference in distance to go, and half a mean throw for the side that throws next."""
    turn, h = row_at(d.row).turns, head(d.state)
    if turn >= d.lead_room:
        set_fault(d, OUT_OF_ROOM)
        return
    on_roll = 0 if h.phase == OVER else 1 - 2 * h.thrower
    reals(d.leads)[turn] = call(d.lead, d.state, 0, 0, 0) + on_roll * reals(d.half_throw)[0]


@native
def sum_up_leads(d: Desk) -> None:
    row, leads = row_at(d.row), reals(d.leads)
    whole, real = words(d.row + d.lead_at), reals(d.row + d.lead_at)
    leader, for_winner = 0, 1 - 2 * row.winner if row.winner < NOBODY else 0
    for turn in range(row.turns + 1):
        sign = int(leads[turn] > 0) - int(leads[turn] < 0)
        whole[0] += sign * leader < 0
        leader = sign if sign else leader
        if turn and sign * for_winner < 0:
            whole[1], whole[2], real[3] = whole[1] + 1, turn, max(real[3], abs(leads[turn]))
    real[4] = leads[row.turns]
    for mark in range(_LAST_MARK + 1):
        real[_FIRST_MARK + mark] = leads[(2 * mark * row.turns + _LAST_MARK) // (2 * _LAST_MARK)]
