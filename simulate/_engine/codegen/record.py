"""Code that reads and writes a state's fields. No index leaves the record: each is checked or clamped."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from simulate._engine.codegen.builder import Value, Variable, typed
from simulate._engine.codegen.code import Code, Module, bounded
from simulate._engine.codegen.layout import Layout
from simulate._engine.kernel import abi as at
from tablesdsl import _limits
from tablesdsl._ir import Rules, expressions as x
from tablesdsl._reference import Engine

TURN = (*at.HEAD, "faces", "queue")  # the parts of memory that belong to one turn
EVERYTHING = (*TURN, "counters", "rows")
SHORT_QUEUE = 4
_SIDES = ("thrower", "mover", "decider")


@dataclass
class Target:
    """What is being compiled, and how."""

    rules: Rules
    layout: Layout
    reference: Engine  # works out what is the same in every game, such as the set-up
    module: Module
    masks: bool = True  # else conditions are tried point by point
    watching: bool = False  # whether to note the rules that matter
    specialised: bool = False  # for a long run, in which more code is worth its time


class Record:
    """A state in memory, as the function being written sees it."""

    def __init__(self, target: Target, code: Code, notes: Value = 0) -> None:
        """The state is the function's first argument."""
        self.target, self.rules, self.layout, self.code = target, target.rules, target.layout, code
        self.pointer, self.notes = code.arguments[0], notes

    def at(self, offset: Value) -> Value:
        return self.code.address(self.pointer, offset)

    def byte(self, offset: Value, part: str, most: int = 255) -> Value:
        return bounded(self.code.number(self.code.load("i8", self.at(offset), part)), 0, most)

    def set_byte(self, offset: Value, part: str, value: Value) -> None:
        self.code.store(self.code.narrow(self.code.number(value), "i8"), self.at(offset), part)

    def __getitem__(self, name: str) -> Value:
        return self.byte(at.HEAD.index(name), name, 1 if name in _SIDES else 255)

    def __setitem__(self, name: str, value: Value) -> None:
        self.set_byte(at.HEAD.index(name), name, value)

    def face(self, index: int) -> Value:
        """A die's face, or -1 between turns."""
        return self.code.sub(self.byte(at.FACES + index, "faces"), 1)

    # ---- Tokens

    def token(self, index: Value, field: str) -> Value:
        return self.byte(self._token_offset(index, field), "queue")

    def set_token(self, index: Value, field: str, value: Value) -> None:
        self.set_byte(self._token_offset(index, field), "queue", value)

    def spend(self, index: Value) -> None:
        """One number of a token has made a move."""
        code = self.code
        self.set_token(index, "left", code.sub(self.token(index, "left"), 1))
        change = (1 << 8 * at.HEAD.index("moves")) - (1 << 8 * at.HEAD.index("left"))
        code.output(
            code.add(code.perform(f"load i64, {typed(self.pointer)}, align 1", "i64"), change), self.pointer
        )
        code.forget(("moves", "left"))

    def flag(self, index: Value, flag: int) -> Value:
        return self.code.compare("!=", self.code.both(self.token(index, "flags"), flag), 0)

    def namer(self, index: Value) -> Value:
        return self.code.both(self.code.shift_down(self.token(index, "flags"), at.NAMER_SHIFT), 3)

    def label(self, index: Value) -> Value:
        has_labels = len(self.rules.labels) > 1
        return self.code.shift_down(self.token(index, "flags"), at.LABEL_SHIFT) if has_labels else 0

    @contextmanager
    def each_token(self, *changing: Variable, writes: tuple[str, ...] = ()) -> Iterator[Value]:
        """A short queue is gone through whole, unused tokens too: a fixed count is never mispredicted."""
        kinds = self.rules.token_kinds
        last = kinds - 1 if kinds <= SHORT_QUEUE else self.code.sub(self["tokens"], 1)
        with self.code.each(0, last, *changing, writes=writes) as index:
            yield index

    def _token_offset(self, index: Value, field: str) -> Value:
        return self.code.add(self.code.mul(index, len(at.TOKEN)), at.TOKENS + at.TOKEN.index(field))

    # ---- Counters

    def counter(self, counter: x.Counter, side: Value) -> Value:
        stored = self.code.load("i32", self._counter_address(counter, side), "counters")
        return self.code.convert("sext", stored, "i64")

    def set_counter(self, counter: x.Counter, side: Value, value: Value) -> None:
        self.code.store(
            self.code.narrow(self.in_range(value), "i32"), self._counter_address(counter, side), "counters"
        )

    def in_range(self, value: Value) -> Value:
        """The value if it is within the limit; otherwise a fault is noted, and play goes on safely with 0."""
        number = self.code.number(value)
        fits = self.code.between(number, -_limits.NUMBER, _limits.NUMBER)
        self.fault(self.code.invert(fits), at.NUMBER_FAULT)
        return self.code.select(fits, number, 0)

    def _counter_address(self, counter: x.Counter, side: Value) -> Value:
        start = self.layout.counters + 8 * self.rules.counters.index(counter)
        return self.at(self.code.add(self.code.mul(side, 4), start))

    # ---- Counts

    def row(self, side: Value, state: str) -> Value:
        """The offset of a side's row of counts."""
        start = self.layout.rows + self.rules.states.index(state) * self.layout.width
        return self.code.add(self.code.mul(side, self.layout.side_bytes), start)

    def count(self, offset: Value) -> Value:
        return self.byte(offset, "rows", 2 * _limits.PIECES)

    def move_pieces(self, count: Value, row: Value, slot: Value, to_row: Value, to_slot: Value) -> None:
        """Whole rows are written: a processor is slow to read a row just after one byte of it was written."""
        code, width = self.code, self.layout.width
        type = f"<{width} x i8>"
        window = self.target.module.table(bytes([0] * width + [1 if count == 1 else 255] + [0] * (width - 1)))
        for operation, offset, lane in (("sub", row, slot), ("add", to_row, to_slot)):
            change = code.load(type, code.address(window, code.sub(width, lane)))
            if count != 1:
                change = code.op("and", change, code.in_every_lane(count))
            changed = code.op(operation, code.load(type, self.at(offset), "rows"), change)
            if operation == "sub" and to_row == row:
                code.remember(f"load {type}, {typed(self.at(offset))}, align 1", ("rows",), changed)
            else:
                code.store(changed, self.at(offset), "rows")

    def counts(self, side: Value, state: str | None) -> Value:
        """A side's row as a vector; with no state, the sum of its rows."""
        type = f"<{self.layout.width} x i8>"
        first, *others = (
            self.code.load(type, self.at(self.row(side, name)), "rows")
            for name in ([state] if state else self.rules.states)
        )
        for other in others:
            first = self.code.op("add", first, other)
        return first

    # ---- Notes

    def fault(self, condition: Value, fault: int) -> None:
        if condition is not False:
            with self.code.when(condition):
                self.code.output(self.code.narrow(fault, "i8"), self.notes)

    def note(self, rule: str, condition: Value = True) -> None:
        """Notes that a rule mattered."""
        if self.target.watching:
            with self.code.when(condition):
                address = self.code.address(self.notes, at.RULE_NOTES + self.rules.names.index(rule))
                self.code.output(self.code.narrow(1, "i8"), address)
