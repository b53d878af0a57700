"""The opt-in metrics. Each has its place in the game's row."""

from __future__ import annotations

from simulate._engine.kernel.abi import (
    ENTRY_BYTES,
    LEAD_FIGURES,
    LEAD_MARKS,
    NAMING,
    NO_RULE,
    NOBODY,
    OUT_OF_ROOM,
    OVER,
    RULE_NOTES,
)
from simulate._engine.kernel.context import context_at, group_at, head, row_at, set_fault
from simulate._engine.kernel.legality import is_filtered, rule_of, sources_listed
from simulate._engine.kernel.memory import as_f64, as_i8, as_i64
from simulate._engine.kernel.primitives import call, lowest_bit

_FIRST_MARK, _LAST_MARK = len(LEAD_FIGURES), len(LEAD_MARKS) - 1


def note_decision(context: int) -> None:
    """Notes each prohibition, duty and ban without which one more action would be legal now."""
    ctx = context_at(context)
    state, legal, other = ctx.state, ctx.entries + ctx.list_bytes, ctx.entries + 2 * ctx.list_bytes
    if head(state).left == 0:
        return
    call(ctx.note_forbids, state, ctx.notes, 0, 0)
    weight = call(ctx.list, state, legal, 0, 0)
    if weight == 0 or not is_filtered(ctx, state, legal):
        return
    is_naming = rule_of(group_at(legal).action) == NAMING
    kept = call(ctx.keep_legal, ctx.address, state, legal, weight)
    if kept == weight:
        return
    if is_naming:
        as_i8(ctx.notes)[RULE_NOTES + ctx.naming_rule] = 1
    for index in range(ctx.filter_count):
        rule = ctx.ignored = as_i64(ctx.filters)[index]
        without = call(ctx.keep_legal, ctx.address, state, other, call(ctx.list, state, other, 0, 0))
        ctx.ignored = NO_RULE
        address, total = other, 0
        while total < without:
            entry = group_at(address)
            if entry.sources & ~sources_listed(legal, kept, entry.action):
                as_i8(ctx.notes)[RULE_NOTES + rule] = 1
            address, total = address + ENTRY_BYTES, entry.total


def take_notes(context: int, counts: int) -> None:
    """Clears the notes of the rules that mattered, adding them to the row if the turn counts."""
    ctx = context_at(context)
    for rule in range(ctx.rule_count):
        as_i64(ctx.row + ctx.rules_at)[rule] += counts * as_i8(ctx.notes)[RULE_NOTES + rule]
        as_i8(ctx.notes)[RULE_NOTES + rule] = 0


def observe_turn(context: int, has_moved: int) -> None:
    ctx = context_at(context)
    if ctx.rules_at:
        call(ctx.take_notes, context, True, 0, 0)
    if ctx.choices_at and (has_moved or ctx.options > 1):
        figures = as_i64(ctx.row + ctx.choices_at)
        figures[0] += ctx.options
        figures[1 if ctx.options > 1 else 2] += 1
    if ctx.lead_at:
        call(ctx.record_lead, context, 0, 0, 0)
    held = call(ctx.occupied, ctx.state, 0, 0, 0) if ctx.points_at else 0
    while held:
        as_i64(ctx.row + ctx.points_at)[lowest_bit(held) - 1] += 1
        held &= held - 1


def record_lead(context: int) -> None:
    """White's lead: the difference in distance to go, and half a mean throw for the side that throws next."""
    ctx = context_at(context)
    turn, h = row_at(ctx.row).turns, head(ctx.state)
    if turn >= ctx.lead_room:
        set_fault(ctx, OUT_OF_ROOM)
        return
    on_roll = 0 if h.phase == OVER else 1 - 2 * h.thrower
    as_f64(ctx.leads)[turn] = call(ctx.lead, ctx.state, 0, 0, 0) + on_roll * as_f64(ctx.half_throw)[0]


def sum_up_leads(context: int) -> None:
    ctx = context_at(context)
    row, leads = row_at(ctx.row), as_f64(ctx.leads)
    whole, real = as_i64(ctx.row + ctx.lead_at), as_f64(ctx.row + ctx.lead_at)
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
