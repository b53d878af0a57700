"""Arithmetic, masks, vectors and memory for a function being written. What is constant is worked out here."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from simulate._engine.codegen.builder import (
    WIDEST,
    Builder,
    Register,
    Value,
    Variable,
    text_of,
    type_of,
    typed,
)
from tablesdsl._ir import COMPARISONS

ALL = -1  # the mask with every bit
_PREDICATES = {"=": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}


def span(value: Value) -> tuple[int, int]:
    return (value.least, value.most) if isinstance(value, Register) else (value, value)


def bounded(value: Value, least: int, most: int) -> Value:
    if isinstance(value, Register) and least >= -WIDEST and most < WIDEST:
        value.least, value.most = max(least, value.least), min(most, value.most)
    return value


class Module:
    """One function that the drivers call, with the private functions and the tables that it uses."""

    def __init__(self, width: int) -> None:
        """`width` is the number of lanes in a vector of counts."""
        self.name, self.width = "", width
        self.functions: dict[str, Code] = {}
        self.declarations: set[str] = set()
        self._tables: dict[bytes, Register] = {}

    def function(self, name: str, parameters: str) -> Code:
        """The first is the module's own. The others are named after it, so that modules can be joined."""
        is_private, self.name = bool(self.name), self.name or name
        self.functions[name] = Code(
            self, f"{self.name}.{name}" if is_private else name, parameters, is_private
        )
        return self.functions[name]

    def table(self, data: bytes) -> Register:
        return self._tables.setdefault(data, Register(f"@{self.name}.table{len(self._tables)}", "ptr", 0))

    def text(self) -> str:
        tables = (
            f'{name} = private constant [{len(data)} x i8] c"\\{data.hex(chr(92))}", align 64'
            for data, name in self._tables.items()
        )
        return "\n".join([*tables, *(code.text() for code in self.functions.values())])


class Code(Builder):
    """A builder that also has arithmetic, masks and memory."""

    def __init__(self, module: Module, name: str, parameters: str, private: bool) -> None:
        super().__init__(name, parameters, private)
        self.module, self.width = module, module.width

    # ---- Numbers and truths

    def op(self, name: str, a: Value, b: Value, fold: Callable[[int, int], int] | None = None) -> Value:
        if fold and isinstance(a, int) and isinstance(b, int):
            return fold(a, b)
        return self.pure(type_of(a), f"{name} {typed(a)}, {text_of(b)}", a, b)

    def add(self, a: Value, b: Value) -> Value:
        if a == 0 or b == 0:
            return a or b
        return bounded(self.op("add", a, b, operator.add), span(a)[0] + span(b)[0], span(a)[1] + span(b)[1])

    def sub(self, a: Value, b: Value) -> Value:
        if b == 0 or a is b:
            return 0 if a is b else a
        return bounded(self.op("sub", a, b, operator.sub), span(a)[0] - span(b)[1], span(a)[1] - span(b)[0])

    def mul(self, a: Value, b: Value) -> Value:
        if a in (0, 1) or b in (0, 1):
            return 0 if 0 in (a, b) else b if a == 1 else a
        return self.op("mul", a, b, operator.mul)

    def remainder(self, a: Value, b: Value) -> Value:
        """As Python's, for a positive `b`."""
        if isinstance(a, int) and isinstance(b, int):
            return a % max(b, 1)
        rest = self.op("srem", a, self.greater(b, 1))
        return self.select(self.compare("<", rest, 0), self.add(rest, b), rest)

    def divide(self, a: Value, b: Value) -> Value:
        return self.op("sdiv", self.sub(a, self.remainder(a, b)), self.greater(b, 1), operator.floordiv)

    def lesser(self, a: Value, b: Value) -> Value:
        if span(a)[1] <= span(b)[0] or span(b)[1] <= span(a)[0]:
            return a if span(a)[1] <= span(b)[0] else b
        return bounded(self.select(self.compare("<", a, b), a, b), -WIDEST, min(span(a)[1], span(b)[1]))

    def greater(self, a: Value, b: Value) -> Value:
        if span(a)[1] <= span(b)[0] or span(b)[1] <= span(a)[0]:
            return b if span(a)[1] <= span(b)[0] else a
        return bounded(self.select(self.compare(">", a, b), a, b), max(span(a)[0], span(b)[0]), WIDEST - 1)

    def clamp(self, value: Value, least: int, most: int) -> Value:
        return self.lesser(self.greater(value, least), most)

    def compare(self, sign: str, a: Value, b: Value) -> Value:
        (a_least, a_most), (b_least, b_most) = span(a), span(b)
        extremes = {COMPARISONS[sign](a_least, b_most), COMPARISONS[sign](a_most, b_least)}
        is_apart = a_most < b_least or b_most < a_least or (isinstance(a, int) and isinstance(b, int))
        if len(extremes) == 1 and (is_apart or sign not in ("=", "!=")):
            return extremes.pop()
        return self.pure("i1", f"icmp {_PREDICATES[sign]} i64 {text_of(a)}, {text_of(b)}", a, b)

    def between(self, value: Value, least: Value, most: Value) -> Value:
        above, below = self.compare(">=", value, least), self.compare("<=", value, most)
        if (
            isinstance(least, int)
            and isinstance(most, int)
            and not isinstance(above, int)
            and not isinstance(below, int)
        ):
            shifted = self.sub(value, least)
            return most >= least and self.pure("i1", f"icmp ule {typed(shifted)}, {most - least}", shifted)
        return self.both(above, below)

    def both(self, a: Value, b: Value) -> Value:
        """And, of truths or of masks; `either`, `differ` and `invert` are alike."""
        for known, other in ((a, b), (b, a)):
            if known is True or known in (0, ALL):
                return other if known else known
        result = self.op("and", a, b, operator.and_)
        return bounded(result, 0, b) if isinstance(b, int) and b > 0 else result

    def either(self, a: Value, b: Value) -> Value:
        for known, other in ((a, b), (b, a)):
            if known is True or known in (0, ALL):
                return known if known else other
        return self.op("or", a, b, operator.or_)

    def differ(self, a: Value, b: Value) -> Value:
        return a if b == 0 else self.op("xor", a, b, operator.xor)

    def invert(self, a: Value) -> Value:
        return self.differ(a, True if type_of(a) == "i1" else ALL)

    def select(self, condition: Value, a: Value, b: Value) -> Value:
        if isinstance(condition, int) or text_of(a) == text_of(b):
            return a if condition else b
        result = self.pure(type_of(a), f"select {typed(condition)}, {typed(a)}, {typed(b)}", condition, a, b)
        return bounded(result, min(span(a)[0], span(b)[0]), max(span(a)[1], span(b)[1]))

    def convert(self, instruction: str, value: Value, type: str) -> Value:
        return self.pure(type, f"{instruction} {typed(value)} to {type}", value)

    def number(self, value: Value) -> Value:
        """A truth, a byte or another short integer as an i64."""
        if isinstance(value, int):
            return int(value)
        if value.type == "i64":
            return value
        return bounded(self.convert("zext", value, "i64"), 0, 2 ** int(value.type[1:]) - 1)

    def narrow(self, value: Value, type: str) -> Value:
        if isinstance(value, int):
            bits = int(type[1:])
            return Register(str((value + 2 ** (bits - 1)) % 2**bits - 2 ** (bits - 1)), type, 0)
        return value if value.type == type else self.convert("trunc", value, type)

    def intrinsic(self, name: str, type: str, *operands: Value) -> Value:
        self.module.declarations.add(f"declare {type} @llvm.{name}({', '.join(map(type_of, operands))})")
        return self.pure(type, f"call {type} @llvm.{name}({', '.join(map(typed, operands))})", *operands)

    # ---- Masks

    def shift_up(self, mask: Value, by: Value) -> Value:
        """`by` must be from 0 to 63: beyond that, a shift has no defined result."""
        return (
            mask
            if by == 0
            else self.op("shl", mask, by, lambda a, b: ((a << b) + WIDEST) % (2 * WIDEST) - WIDEST)
        )

    def shift_down(self, mask: Value, by: Value) -> Value:
        return mask if by == 0 else self.op("lshr", mask, by, lambda a, b: a % (2 * WIDEST) >> b)

    def bit(self, mask: Value, index: Value) -> Value:
        return self.compare("!=", self.both(self.shift_down(mask, index), 1), 0)

    def spread(self, truth: Value) -> Value:
        return self.select(truth, ALL, 0)

    def bits_from(self, first: Value) -> Value:
        """Masks use bits 0 to 62, so that this is empty for any `first` above them."""
        return self.shift_up(ALL, self.clamp(first, 0, 63))

    def bits_between(self, first: Value, last: Value) -> Value:
        return self.both(self.bits_from(first), self.invert(self.bits_from(self.add(last, 1))))

    def count_bits(self, mask: Value) -> Value:
        return bounded(self.intrinsic("ctpop.i64", "i64", mask), 0, 64)

    def lowest_bit(self, mask: Value) -> Value:
        return bounded(self.intrinsic("cttz.i64", "i64", mask, False), 0, 64)

    def highest_bit(self, mask: Value) -> Value:
        return self.sub(63, bounded(self.intrinsic("ctlz.i64", "i64", mask, False), 0, 64))

    @contextmanager
    def each_bit(self, mask: Value, *changing: Variable, until: Variable | None = None) -> Iterator[Value]:
        """A loop over the bits of a mask, which stops early once `until` is true."""
        rest = self.variable(mask)

        def goes_on() -> Value:
            return self.both(self.compare("!=", rest.value, 0), self.invert(until.value if until else False))

        with self.repeat(goes_on, rest, *changing, *([until] if until else [])):
            yield self.lowest_bit(rest.value)
            rest.value = self.both(rest.value, self.add(rest.value, ALL))

    @contextmanager
    def each(
        self, first: Value, last: Value, *changing: Variable, writes: tuple[str, ...] = ()
    ) -> Iterator[Value]:
        index = self.variable(first)
        with self.repeat(lambda: self.compare("<=", index.value, last), index, *changing, writes=writes):
            yield index.value
            index.value = self.add(index.value, 1)

    # ---- Vectors of counts

    def constants(self, type: str, numbers: Sequence[int]) -> Value:
        return Register(f"<{', '.join(f'{type} {n}' for n in numbers)}>", f"<{len(numbers)} x {type}>", 0)

    def padded(self, type: str, numbers: Sequence[int]) -> Value:
        """A vector that begins with these numbers, and has 0 in its other lanes."""
        return self.constants(type, [*numbers, *[0] * (self.width - len(numbers))])

    def permute(self, vector: Value, lanes: Sequence[int]) -> Value:
        type, order = type_of(vector), self.constants("i32", lanes)
        return self.pure(type, f"shufflevector {typed(vector)}, {type} poison, {typed(order)}", vector)

    def in_every_lane(self, number: Value) -> Value:
        type, byte = f"<{self.width} x i8>", self.narrow(number, "i8")
        if isinstance(number, int):
            return Register(f"splat ({typed(byte)})", type, 0)
        first = self.pure(type, f"insertelement {type} poison, {typed(byte)}, i32 0", byte)
        return self.permute(first, [0] * self.width)

    def compare_lanes(self, sign: str, vector: Value, number: Value) -> Value:
        """The mask of the lanes that compare so with a number."""
        other, test = self.in_every_lane(self.clamp(number, -1, 127)), _PREDICATES[sign]
        truths = self.pure(f"<{self.width} x i1>", f"icmp {test} {typed(vector)}, {other}", vector, other)
        return self.number(self.convert("bitcast", truths, f"i{self.width}"))

    def keep_lanes(self, vector: Value, mask: Value) -> Value:
        truths = self.convert("bitcast", self.narrow(mask, f"i{self.width}"), f"<{self.width} x i1>")
        return self.select(truths, vector, Register("zeroinitializer", type_of(vector), 0))

    def sum_lanes(self, vector: Value, weights: Sequence[int] | None = None) -> Value:
        """The sum of a vector of bytes, each perhaps weighted."""
        wide = self.convert("zext", vector, f"<{self.width} x i32>")
        if weights:
            wide = self.op("mul", wide, self.padded("i32", weights))
        return self.number(self.intrinsic(f"vector.reduce.add.v{self.width}i32", "i32", wide))

    # ---- Memory

    def address(self, base: Value, offset: Value) -> Value:
        return (
            base
            if offset == 0
            else self.pure("ptr", f"getelementptr i8, {typed(base)}, {typed(offset)}", base, offset)
        )

    def load(self, type: str, address: Value, part: str = "") -> Value:
        """`part` names the memory, so that a store there is noticed; a constant table needs none."""
        return self.pure(
            type, f"load {type}, {typed(address)}, align 1", address, reads=(part,) if part else ()
        )

    def store(self, value: Value, address: Value, part: str) -> None:
        self.perform(f"store {typed(value)}, {typed(address)}, align 1", writes=(part,))
        self.remember(f"load {type_of(value)}, {typed(address)}, align 1", (part,), value)

    def output(self, value: Value, address: Value) -> None:
        """A store to memory that this function never reads."""
        self.perform(f"store {typed(value)}, {typed(address)}, align 1")

    def call(self, name: str, *arguments: Value, writes: tuple[str, ...] = ()) -> Value:
        return self.perform(
            f"call i64 @{self.module.name}.{name}({', '.join(map(typed, arguments))})", "i64", writes
        )
