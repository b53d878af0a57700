"""What the kernel needs that Numba lacks: calls by address, and bit operations."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

import numba
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.core.typing import signature
from numba.extending import intrinsic, models, register_model

F = TypeVar("F", bound=Callable[..., Any])

_HALF_WORD, _WORD, _DOUBLE_WORD = ir.IntType(32), ir.IntType(64), ir.IntType(128)
_BLOCK = ir.VectorType(_WORD, 4)
_CALLED = ir.FunctionType(_WORD, [_WORD] * 4).as_pointer()
BLOCK_BYTES = 32  # a state is a whole number of these


class _HelperType(types.Dispatcher):  # type: ignore[misc]
    """Numba's type for a helper. A constant argument does not make it compile another copy."""

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        return super().get_call_type(context, tuple(map(types.unliteral, args)), kws)


register_model(_HelperType)(models.OpaqueModel)


class _Helper:
    """A function that only the kernel calls. It is compiled once for all callers, under their settings."""

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        self._function, self._options = function, options

    @cached_property
    def _numba_type_(self) -> Any:
        self._dispatcher = numba.njit(
            _nrt=False, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True, **self._options
        )(self._function)
        return _HelperType(self._dispatcher)


def native(function: F) -> F:
    """Compiles a function when the kernel calls it. It allocates nothing and raises nothing."""
    return cast(F, _Helper(function))


def inlined(function: F) -> F:
    return cast(F, _Helper(function, forceinline=True))


def operation(result: Any, *operands: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """Makes a function of the given Numba types from one that writes its LLVM instructions."""

    def define(emit: Callable[..., Any]) -> Callable[..., Any]:
        @wraps(emit)  # Numba reads the arguments, after the first, from the function that types them
        def typer(*_: Any) -> Any:
            return signature(result, *operands), lambda _, builder, __, values: emit(builder, *values)

        return cast(Callable[..., Any], intrinsic(typer))

    return define


def _operation(emit: Callable[..., Any]) -> Callable[..., int]:
    """An operation on whole numbers."""
    return operation(*[types.int64] * len(inspect.signature(emit).parameters))(emit)


@_operation
def call(builder: Any, function: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """Calls a unit, or one of a ruleset's functions. Those that take fewer arguments ignore the rest."""
    return builder.call(builder.inttoptr(function, _CALLED), [a, b, c, d])


@_operation
def call_inline(builder: Any, function: Any, a: Any, b: Any, c: Any, d: Any) -> Any:
    """As `call`, where much time is spent. A kernel that is specialised has the function's body here."""
    return builder.call(builder.inttoptr(function, _CALLED), [a, b, c, d], attrs=("alwaysinline",))


@_operation
def load_shared(builder: Any, address: Any) -> Any:
    """Reads a word that another thread may write."""
    return builder.load_atomic(builder.inttoptr(address, _WORD.as_pointer()), "monotonic", 8)


@_operation
def copy_block(builder: Any, target: Any, source: Any) -> Any:
    block = builder.load(builder.inttoptr(source, _BLOCK.as_pointer()), align=8)
    builder.store(block, builder.inttoptr(target, _BLOCK.as_pointer()), align=8)
    return target


@_operation
def copy_bytes(builder: Any, target: Any, source: Any, count: Any) -> Any:
    pointers = (builder.inttoptr(address, cgutils.voidptr_t) for address in (target, source))
    cgutils.raw_memcpy(builder, *pointers, count, 1)
    return target


@_operation
def plus(builder: Any, a: Any, b: Any) -> Any:
    """Wraps round, which Numba's own signed arithmetic need not; `times` is alike."""
    return builder.add(a, b)


@_operation
def times(builder: Any, a: Any, b: Any) -> Any:
    return builder.mul(a, b)


@_operation
def high_product(builder: Any, a: Any, b: Any) -> Any:
    """The upper 64 bits of the unsigned product."""
    product = builder.mul(builder.zext(a, _DOUBLE_WORD), builder.zext(b, _DOUBLE_WORD))
    return builder.trunc(builder.lshr(product, _DOUBLE_WORD(64)), _WORD)


@_operation
def small_quotient(builder: Any, a: Any, b: Any) -> Any:
    """Of two positive numbers below 2**32, which is much quicker than Python's rounding of any two."""
    return builder.zext(builder.udiv(builder.trunc(a, _HALF_WORD), builder.trunc(b, _HALF_WORD)), _WORD)


@_operation
def pick(builder: Any, condition: Any, then: Any, otherwise: Any) -> Any:
    """One of two numbers, by a condition that is too hard to predict for a jump."""
    chosen = builder.select(cgutils.is_not_null(builder, condition), then, otherwise)
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


@_operation
def shift_down(builder: Any, a: Any, by: Any) -> Any:
    return builder.lshr(a, by)


@_operation
def count_bits(builder: Any, mask: Any) -> Any:
    return builder.ctpop(mask)


@_operation
def lowest_bit(builder: Any, mask: Any) -> Any:
    return builder.cttz(mask, cgutils.false_bit)


@_operation
def nth_bit(builder: Any, mask: Any, n: Any) -> Any:
    """The place of a mask's nth bit, from 0."""
    if deposits_bits():
        deposit = cgutils.get_or_insert_function(
            builder.module, ir.FunctionType(_WORD, [_WORD] * 2), "llvm.x86.bmi.pdep.64"
        )
        return builder.cttz(builder.call(deposit, [builder.shl(_WORD(1), n), mask]), cgutils.false_bit)
    rest = cgutils.alloca_once_value(builder, mask)
    with cgutils.for_range(builder, n):
        bits = builder.load(rest)
        builder.store(builder.and_(bits, builder.sub(bits, _WORD(1))), rest)
    return builder.cttz(builder.load(rest), cgutils.false_bit)


def deposits_bits() -> bool:
    if numba.config.CPU_NAME or numba.config.CPU_FEATURES is not None:  # compiled for some other processor
        return False
    try:
        return bool(binding.get_host_cpu_features().get("bmi2"))
    except RuntimeError:
        return False
