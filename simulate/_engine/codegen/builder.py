"""Writes one LLVM function as text.

LLVM's own passes leak memory and take longer than all the rest, so only long runs use them. The simplest
are done here: variables become SSA values, an instruction is never written twice, and what does not change in
a loop is worked out before it. (llvmlite.ir does none of that, and is several times slower than text.)
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeAlias

WIDEST = 2**63


@dataclass(eq=False, slots=True)
class Register:
    """A value known only in play. `least` and `most` bound an i64, so that needless guards are left out."""

    name: str
    type: str
    depth: int
    least: int = -WIDEST
    most: int = WIDEST - 1

    def __str__(self) -> str:
        return self.name


Value: TypeAlias = Register | int  # a bool is an i1, any other int an i64


def type_of(value: Value) -> str:
    return value.type if isinstance(value, Register) else "i1" if isinstance(value, bool) else "i64"


def text_of(value: Value) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def typed(value: Value) -> str:
    return f"{type_of(value)} {text_of(value)}"


@dataclass(eq=False)
class Variable:
    """A value that may change across branches and loops."""

    value: Value


@dataclass(eq=False)
class _Block:
    """A basic block of LLVM text."""

    label: str
    lines: list[str] = field(default_factory=list)
    end: str = ""


@dataclass(eq=False)
class _Scope:
    """A branch or a loop's body. Instructions may be lifted out of one that is `read_only`."""

    before: _Block
    read_only: bool
    known: dict[object, Value] = field(default_factory=dict)


class Builder:
    """A writer of the blocks and control flow of one LLVM function."""

    def __init__(self, name: str, parameters: str, private: bool = False) -> None:
        """`parameters` has a letter for each: p for a pointer, i for an integer."""
        self.arguments = [
            Register(f"%a{i}", "ptr" if kind == "p" else "i64", 0) for i, kind in enumerate(parameters)
        ]
        linkage = "private " if private else ""
        self._heading = f"define {linkage}i64 @{name}({', '.join(map(typed, self.arguments))}) nounwind {{"
        self._count = 0
        self._blocks: list[_Block] = []
        self._block = self._new_block()
        self._scopes = [_Scope(self._block, False)]
        self._variables: list[Variable] = []
        self._versions: dict[str, int] = {}

    def text(self) -> str:
        blocks = ("\n".join([f"{b.label}:", *b.lines, b.end or "ret i64 0"]) for b in self._blocks)
        return "\n".join([self._heading, *blocks, "}"])

    # ---- Instructions

    def pure(self, type: str, instruction: str, *operands: Value, reads: tuple[str, ...] = ()) -> Value:
        """An instruction with no effect, that is safe wherever its operands are. `reads` names memory."""
        key = self._key(instruction, reads)
        for scope in reversed(self._scopes):
            if key in scope.known:
                return scope.known[key]
        needed = max((operand.depth for operand in operands if isinstance(operand, Register)), default=0)
        depth, block = len(self._scopes) - 1, self._block
        while depth > needed and self._scopes[depth].read_only:
            depth, block = depth - 1, self._scopes[depth].before
        result = self._scopes[depth].known[key] = self._register(type, depth)
        block.lines.append(f"{result} = {instruction}")
        return result

    def perform(self, instruction: str, type: str = "", writes: tuple[str, ...] = ()) -> Value:
        """An instruction that stays where it is."""
        result = self._register(type, len(self._scopes) - 1) if type else 0
        self._block.lines.append(f"{result} = {instruction}" if type else instruction)
        self.forget(writes)
        return result

    def remember(self, instruction: str, reads: tuple[str, ...], value: Value) -> None:
        self._scopes[-1].known[self._key(instruction, reads)] = value

    def forget(self, memory: tuple[str, ...]) -> None:
        for part in memory:
            self._versions[part] = self._versions.get(part, 0) + 1

    def variable(self, value: Value) -> Variable:
        self._variables.append(Variable(value))
        return self._variables[-1]

    # ---- Control

    def give(self, value: Value = 0) -> None:
        """Returns from the function. It must be the last thing in its branch."""
        self._block.end = f"ret {typed(value)}"

    @contextmanager
    def when(self, condition: Value, read_only: bool = False) -> Iterator[None]:
        start, values = self._block, self._values()
        inside = self._block = self._new_block()
        with self._scope(start, read_only):
            yield
        after = self._join([(start, values), (self._block, self._values())])
        start.end = f"br {typed(condition)}, label %{inside.label}, label %{after.label}"

    def branch(self, condition: Value, then: Callable[[], object], otherwise: Callable[[], object]) -> None:
        start, values = self._block, self._values()
        labels, exits = [], []
        for arm in (then, otherwise):
            self._block = self._new_block()
            labels.append(self._block.label)
            for variable, value in zip(self._variables, values, strict=True):
                variable.value = value
            with self._scope(start, False):
                arm()
            exits.append((self._block, self._values()))
        start.end = f"br {typed(condition)}, label %{labels[0]}, label %{labels[1]}"
        self._join(exits)

    @contextmanager
    def repeat(
        self, test: Callable[[], Value], *changing: Variable, writes: tuple[str, ...] = ()
    ) -> Iterator[None]:
        """A loop while `test` holds. It must be told the variables and the memory that its body changes."""
        start = self._block
        head = self._block = self._new_block()
        start.end = f"br label %{head.label}"
        first = [variable.value for variable in changing]
        self.forget(writes)
        with self._scope(start, read_only=not writes):
            for variable in changing:
                variable.value = self._register(type_of(variable.value), len(self._scopes) - 1)
            current = [variable.value for variable in changing]
            condition, tested = test(), self._block
            body = self._block = self._new_block()
            yield
            last = self._block
            last.end = f"br label %{head.label}"
        for variable, initial, merged in zip(changing, first, current, strict=True):
            arms = f"[{text_of(initial)}, %{start.label}], [{text_of(variable.value)}, %{last.label}]"
            head.lines.insert(0, f"{merged} = phi {type_of(merged)} {arms}")
            variable.value = merged
            assert isinstance(merged, Register)
            merged.depth = len(self._scopes) - 1
        self.forget(writes)
        self._block = self._new_block()
        tested.end = f"br {typed(condition)}, label %{body.label}, label %{self._block.label}"

    def _join(self, exits: list[tuple[_Block, list[Value]]]) -> _Block:
        after = self._block = self._new_block()
        live = [(block, values) for block, values in exits if not block.end]
        for block, _ in live:
            block.end = f"br label %{after.label}"
        for index, variable in enumerate(self._variables if live else ()):
            arms = [(values[index], block) for block, values in live]
            variable.value = arms[0][0]
            if any(text_of(value) != text_of(variable.value) for value, _ in arms):
                variable.value = merged = self._register(type_of(variable.value), len(self._scopes) - 1)
                listed = ", ".join(f"[{text_of(value)}, %{block.label}]" for value, block in arms)
                after.lines.append(f"{merged} = phi {merged.type} {listed}")
        return after

    @contextmanager
    def _scope(self, before: _Block, read_only: bool) -> Iterator[None]:
        outer_variables = len(self._variables)
        self._scopes.append(_Scope(before, read_only))
        yield
        self._scopes.pop()
        del self._variables[outer_variables:]

    def _values(self) -> list[Value]:
        return [variable.value for variable in self._variables]

    def _key(self, instruction: str, reads: tuple[str, ...]) -> object:
        return (instruction, *(self._versions.get(part, 0) for part in reads)) if reads else instruction

    def _register(self, type: str, depth: int) -> Register:
        self._count += 1
        return Register(f"%v{self._count}", type, depth)

    def _new_block(self) -> _Block:
        self._blocks.append(_Block(f"b{len(self._blocks)}"))
        return self._blocks[-1]
