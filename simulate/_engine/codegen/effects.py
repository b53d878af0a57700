"""Code for effects."""

from __future__ import annotations

from collections.abc import Iterable
from typing import assert_never

from simulate._engine.codegen import moves, tokens
from simulate._engine.codegen.builder import Value, typed
from simulate._engine.codegen.expressions import EmitContext
from simulate._engine.codegen.record import EVERYTHING, Record
from simulate._engine.kernel import abi as at
from tablesdsl._ir import Event, effects as e, expressions as x


def run_hooks(m: EmitContext, event: Event) -> None:
    record, code = m.record, m.record.code
    for hook in record.rules.hooks(event):
        before = _snapshot(record) if record.target.watching else []
        perform(m, hook.effects)
        if record.target.watching:
            changed: Value = False
            for old, new in zip(before, _snapshot(record), strict=True):
                changed = code.either(changed, code.pure("i1", f"icmp ne {typed(old)}, {new}", old, new))
            record.note(hook.rule, changed)


def _snapshot(record: Record) -> list[Value]:
    addresses = [record.at(start) for start in range(0, record.layout.size, 32)]
    return [record.code.perform(f"load i256, {typed(address)}, align 1", "i256") for address in addresses]


def perform(m: EmitContext, effects: Iterable[e.Effect]) -> None:
    record, code = m.record, m.record.code
    for effect in effects:
        match effect:
            case e.SetCounter(counter, value):
                record.set_counter(counter.counter, m.holder(counter.side), m.value(value))
            case e.Branch():
                _branch(m, effect)
            case e.Loop(variable, first, last, body):
                with code.each(m.value(first), m.value(last), writes=EVERYTHING) as index:
                    perform(m.knowing({variable.depth: index}), body)
            case e.ThrowAgain():
                record["again"] = 1
            case e.SetUpAgain():
                rows = bytes(record.layout.pack(record.target.reference.start(0))[record.layout.rows :])
                set_up = code.load(f"<{len(rows)} x i8>", code.module.table(rows))
                code.store(set_up, record.at(record.layout.rows), "rows")
            case e.SwapPieces():
                record["mover"] = code.differ(record["thrower"], 1)
            case e.LoseRest():
                tokens.lose(record, lambda index: True)
            case e.Transfer():
                _transfer(m, effect)
            case e.GiveNumbers():
                _give(m, effect)
            case _:
                assert_never(effect)


def _branch(m: EmitContext, effect: e.Branch) -> None:
    code, condition = m.record.code, m.value(effect.condition)
    if isinstance(condition, int):
        perform(m, effect.then if condition else effect.otherwise)
    elif effect.otherwise:
        code.branch(condition, lambda: perform(m, effect.then), lambda: perform(m, effect.otherwise))
    else:
        with code.when(condition):
            perform(m, effect.then)


def row_of(m: EmitContext, pieces: x.Pieces) -> Value:
    return m.record.row(m.places.side(pieces.side), pieces.state or x.FREE)


def _transfer(m: EmitContext, effect: e.Transfer) -> None:
    record, code = m.record, m.record.code
    row, slots = row_of(m, effect.pieces), moves.slots_on(m, effect.pieces.side, effect.origin)
    counts = [record.count(code.add(row, slot)) for slot in slots]
    wanted = m.value(effect.amount) if effect.amount else None
    exists, to_row = moves.exists(m, effect.destination), row_of(m, effect.becoming)
    to_slot = moves.slot(m, effect.becoming.side, effect.destination)
    for slot, taken in zip(slots, counts, strict=True):
        if wanted is not None:
            taken = code.greater(code.lesser(wanted, taken), 0)
            wanted = code.sub(wanted, taken)
        record.move_pieces(
            code.select(exists, taken, 0), row, slot, to_row, slot if effect.stays else to_slot
        )


def _give(m: EmitContext, effect: e.GiveNumbers) -> None:
    record, code = m.record, m.record.code
    wanted: list[tuple[Value, Value, int]] = []
    for numbers in effect.numbers:
        times = m.value(numbers.times)
        if isinstance(numbers.value, str):
            wanted += [(record.face(die), times, 0) for die in range(record.rules.dice.count)]
        elif isinstance(numbers.value, x.Side):
            wanted.append((0, times, 1 if numbers.value is x.Side.OWN else 2))
        else:
            wanted.append((m.value(numbers.value), times, 0))
    group: Value = 0
    flags: Value = effect.optional * at.OPTIONAL | record.rules.labels.index(effect.label) << at.LABEL_SHIFT
    if effect.sequence == "instead":
        tokens.empty(record)
    else:
        last = code.greater(code.sub(record["tokens"], 1), 0)  # in an empty queue, a token of zeros
        follows = code.number(code.compare(">", record["tokens"], 0))
        group = code.add(record.token(last, "group"), 0 if effect.sequence == "also" else follows)
        if effect.sequence == "also":
            flags = code.either(flags, code.both(record.token(last, "flags"), at.IN_ANY_CASE))
        elif effect.sequence == "afterwards":
            flags = code.either(flags, code.mul(follows, at.IN_ANY_CASE))
    for value, times, namer in wanted:
        tokens.add(record, value, times, group, code.either(flags, namer << at.NAMER_SHIFT))
