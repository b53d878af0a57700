"""Code for the queue of numbers to play. What a ruleset never does to it is left out."""

from __future__ import annotations

from collections.abc import Callable

from simulate._engine.codegen.builder import Register, Value, Variable
from simulate._engine.codegen.record import SHORT_QUEUE, Record
from simulate._engine.kernel import abi as at
from tablesdsl import _limits

NO_GROUP = 255
_QUEUE = ("queue", "tokens", "left")


def add(record: Record, value: Value, times: Value, group: Value, flags: Value) -> None:
    if "add_token" not in record.target.module.functions:
        function = record.target.module.function("add_token", "ppiiii")
        _write_add(Record(record.target, function, function.arguments[1]))
    record.code.call("add_token", record.pointer, record.notes, value, times, group, flags, writes=_QUEUE)


def _write_add(record: Record) -> None:
    code = record.code
    value, times, group, flags = code.arguments[2:]
    is_named = code.compare("!=", code.both(flags, 3 << at.NAMER_SHIFT), 0)
    with code.when(
        code.either(
            code.compare("<", times, 1), code.both(code.compare("<", value, 1), code.invert(is_named))
        )
    ):
        code.give()
    place = code.variable(record["tokens"])
    with code.each(0, code.sub(record["tokens"], 1), place) as index:
        same = code.invert(is_named)
        for field, wanted in (("value", value), ("group", group), ("flags", flags)):
            same = code.both(same, code.compare("=", record.token(index, field), wanted))
        place.value = code.select(same, index, place.value)
    numbers = code.add(code.add(record["left"], record["lost"]), times)
    is_too_large = code.compare(">", code.greater(value, numbers), _limits.TOKEN)
    with code.when(code.either(is_too_large, code.compare(">=", place.value, record.rules.token_kinds))):
        record.fault(True, at.THROW_FAULT)
        code.give()
    left = code.add(record.token(place.value, "left"), times)
    for field, new in zip(at.TOKEN, (value, left, group, flags), strict=True):
        record.set_token(place.value, field, new)
    record["tokens"] = code.greater(record["tokens"], code.add(place.value, 1))
    record["left"] = code.add(record["left"], times)


def empty(record: Record) -> None:
    blank = Register("zeroinitializer", f"<{record.layout.counters - at.TOKENS} x i8>", 0)
    record.code.store(blank, record.at(at.TOKENS), "queue")
    record["tokens"] = record["left"] = 0


def lose(record: Record, is_lost: Callable[[Value], Value]) -> None:
    """Takes the numbers of some tokens, chosen by index. The choice sees the queue as it was."""
    code = record.code
    chosen, lost = code.variable(0), code.variable(0)
    with record.each_token(chosen) as index:
        chosen.value = code.either(chosen.value, code.shift_up(code.number(is_lost(index)), index))
    with record.each_token(lost, writes=("queue",)) as index:
        left = record.token(index, "left")
        taken = code.select(code.bit(chosen.value, index), left, 0)
        record.set_token(index, "left", code.sub(left, taken))
        lost.value = code.add(lost.value, taken)
    record["left"] = code.sub(record["left"], lost.value)
    record["lost"] = code.add(record["lost"], lost.value)


def is_in_hand(record: Record, index: Value) -> Value:
    """Whether a token has numbers left, and is of the group being played."""
    code = record.code
    in_group = (
        code.compare("=", record.token(index, "group"), record["group"]) if record.rules.has_groups else True
    )
    return code.both(code.compare(">", record.token(index, "left"), 0), in_group)


def in_hand(record: Record) -> Value:
    """The mask of the tokens in hand."""
    code, kinds = record.code, record.rules.token_kinds
    found = code.variable(0)

    def include(index: Value) -> None:
        found.value = code.either(found.value, code.shift_up(code.number(is_in_hand(record, index)), index))

    if kinds <= SHORT_QUEUE:
        for fixed in range(kinds):
            include(fixed)
    else:
        with record.each_token(found) as index:
            include(index)
    return found.value


def for_each_in_hand(record: Record, write: Callable[[Value], None], *changing: Variable) -> None:
    """Most often there are one or two. In a long run they have code of their own, which sets up no loop."""
    code, held, is_specialised = record.code, in_hand(record), record.target.specialised

    def write_several() -> None:
        if is_specialised and record.rules.token_kinds == 2:
            with code.when(code.compare("!=", held, 0)):
                write(0)
                write(1)
        else:
            with code.each_bit(held, *changing) as index:
                write(index)

    if is_specialised:
        is_one = code.compare("=", code.count_bits(held), 1)
        code.branch(is_one, lambda: write(code.lowest_bit(held)), write_several)
    else:
        write_several()


def first_where(record: Record, test: Callable[[Value], Value]) -> Value:
    """The index of the first token that passes, or -1."""
    code = record.code
    found = code.variable(-1)
    with record.each_token(found) as index:
        found.value = code.select(
            code.both(code.compare("<", found.value, 0), test(index)), index, found.value
        )
    return found.value


def to_be_named(record: Record) -> Value:
    code = record.code
    return first_where(
        record, lambda i: code.both(is_in_hand(record, i), code.compare("!=", record.namer(i), 0))
    )


def resumed_group(record: Record) -> Value:
    """The next group that is played in any case, or NO_GROUP, which is above them all."""
    code = record.code
    found = code.variable(NO_GROUP)
    if record.rules.has_skips:
        with record.each_token(found) as index:
            group = record.token(index, "group")
            waits = code.both(
                code.compare(">", record.token(index, "left"), 0), record.flag(index, at.IN_ANY_CASE)
            )
            is_next = code.both(waits, code.compare(">", group, record["group"]))
            found.value = code.select(is_next, code.lesser(found.value, group), found.value)
    return found.value


def lose_group(record: Record) -> None:
    resumed = resumed_group(record)
    lose(record, lambda index: record.code.compare("<", record.token(index, "group"), resumed))
    next_group(record)


def next_group(record: Record) -> None:
    code, rules = record.code, record.rules
    if rules.has_groups:
        first = first_where(record, lambda index: code.compare(">", record.token(index, "left"), 0))
        with code.when(code.compare(">=", first, 0)):
            record["group"] = record.token(first, "group")
    if rules.has_naming:
        index = to_be_named(record)
        with code.when(code.compare(">=", index, 0)):
            hand_over(record, index)


def hand_over(record: Record, index: Value) -> None:
    """Changes the decider if it is the opponent who names that token."""
    code = record.code
    record["decider"] = code.differ(record["decider"], code.number(code.compare("=", record.namer(index), 2)))
