"""A network's hidden layer as one Numba value, which LLVM spreads over whatever registers there are.

Every operation is a plain IEEE one, lane by lane, and sums follow a fixed tree. With no reordering, and
no multiply-add fused where that could round otherwise, each processor gives the same bits.
"""

from __future__ import annotations

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from simulate._engine.kernel.learning.records import MEASURE_ROOM, MEASURES, ROW_BYTES, UNITS
from simulate._engine.kernel.primitives import operation

_FARTHEST_INPUT = 6.0  # standard deviations
_FLOAT, _DOUBLE, _LANE, _WORD = ir.FloatType(), ir.DoubleType(), ir.IntType(32), ir.IntType(64)
_LAYER, _BYTES = ir.VectorType(_FLOAT, UNITS), ir.VectorType(ir.IntType(8), 64)
_HALF = ir.VectorType(_FLOAT, UNITS // 2)  # a whole layer would leave no register free
_ZEROS = ir.Constant(_LAYER, None)


class _LayerType(types.Type):  # type: ignore[misc]
    """Numba's type for a hidden layer."""

    def __init__(self) -> None:
        super().__init__(name="HiddenLayer")


@register_model(_LayerType)
class _LayerModel(models.PrimitiveModel):  # type: ignore[misc]
    """Tells Numba that a hidden layer is one LLVM vector."""

    def __init__(self, manager: Any, numba_type: Any) -> None:
        super().__init__(manager, numba_type, _LAYER)


_layer, _word, _real = _LayerType(), types.int64, types.float64


def _load(builder: Any, type: Any, address: Any, offset: int = 0) -> Any:
    return builder.load(builder.inttoptr(builder.add(address, _WORD(offset)), type.as_pointer()), align=4)


def _store(builder: Any, value: Any, address: Any, offset: int = 0) -> None:
    place = builder.add(address, _WORD(offset))
    builder.store(value, builder.inttoptr(place, value.type.as_pointer()), align=4)


def _lanes(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_LANE, len(lanes)), lanes))


def _spread(builder: Any, factor: Any, count: int) -> Any:
    return _lanes(builder, builder.insert_element(_ZEROS, factor, _LANE(0)), [0] * count)


@operation(_layer, _word)
def load_layer(builder: Any, address: Any) -> Any:
    return _load(builder, _LAYER, address)


@operation(_word, _word, _layer)
def store_layer(builder: Any, address: Any, layer: Any) -> Any:
    _store(builder, layer, address)
    return address


@operation(_real, _word)
def load_float(builder: Any, address: Any) -> Any:
    return builder.fpext(_load(builder, _FLOAT, address), _DOUBLE)


@operation(_layer, _layer, _layer)
def added(builder: Any, a: Any, b: Any) -> Any:
    return builder.fadd(a, b)


@operation(_layer, _layer, _real)
def scaled(builder: Any, layer: Any, factor: Any) -> Any:
    return builder.fmul(layer, _spread(builder, builder.fptrunc(factor, _FLOAT), UNITS))


@operation(_word, _word, _word)
def add_rows(builder: Any, sums: Any, changes: Any) -> Any:
    """Adds rows to the layer at `sums`, or takes them away, in turn.

    `changes` lists pairs of words: a row's address, and 1 or -1 as a float. It ends with 0, since
    LLVM would unroll a loop that had a count. A product with 1 or -1 is exact, so it may be fused
    with the sum.
    """
    kind = ir.FunctionType(_HALF, [_HALF] * 3)
    fused = cgutils.get_or_insert_function(builder.module, kind, f"llvm.fmuladd.v{_HALF.count}f32")
    for start in (0, ROW_BYTES // 2):
        total = cgutils.alloca_once_value(builder, _load(builder, _HALF, sums, start))
        place = cgutils.alloca_once_value(builder, changes)
        test, body, end = (builder.append_basic_block() for _ in range(3))
        builder.branch(test)
        builder.position_at_end(test)
        change = builder.load(place)
        row = _load(builder, _WORD, change)
        builder.cbranch(cgutils.is_not_null(builder, row), body, end)
        builder.position_at_end(body)
        sign = _spread(builder, _load(builder, _FLOAT, change, 8), _HALF.count)
        builder.store(
            builder.call(fused, [_load(builder, _HALF, row, start), sign, builder.load(total)]), total
        )
        builder.store(builder.add(change, _WORD(16)), place)
        builder.branch(test)
        builder.position_at_end(end)
        _store(builder, builder.load(total), sums, start)
    return sums


@operation(_word, _word, _word, _word)
def standardise(builder: Any, inputs: Any, measures: Any, constants: Any) -> Any:
    """Writes each measure as a float: less its centre, times its scale, and held within bounds."""
    words, halves = ir.VectorType(_WORD, MEASURE_ROOM), ir.VectorType(_LANE, MEASURE_ROOM)
    floats, reals = ir.VectorType(_FLOAT, MEASURE_ROOM), ir.VectorType(_DOUBLE, MEASURE_ROOM)
    centres = builder.fpext(_load(builder, floats, constants), reals)
    scales = builder.fpext(_load(builder, floats, constants, 4 * MEASURES), reals)
    values = builder.sitofp(builder.trunc(_load(builder, words, measures), halves), reals)
    values = builder.fmul(builder.fsub(values, centres), scales)
    for sign, bound in (("<", -_FARTHEST_INPUT), (">", _FARTHEST_INPUT)):
        bounds = ir.Constant(reals, [bound] * MEASURE_ROOM)
        values = builder.select(builder.fcmp_ordered(sign, values, bounds), bounds, values)
    _store(builder, builder.fptrunc(values, floats), inputs)
    return inputs


@operation(_word, _word, _word, _word, _word)
def activate(builder: Any, hidden: Any, sums: Any, rows: Any, inputs: Any) -> Any:
    """Writes the hidden layer: `sums`, with each measure's row scaled by its input and added; 0 if less."""
    factors = [_spread(builder, _load(builder, _FLOAT, inputs, 4 * i), _HALF.count) for i in range(MEASURES)]
    with cgutils.for_range_slice(builder, _WORD(0), _WORD(ROW_BYTES), _WORD(ROW_BYTES // 2)) as (at, _):
        total, zeros = _load(builder, _HALF, builder.add(sums, at)), ir.Constant(_HALF, None)
        for index, factor in enumerate(factors):
            row = _load(builder, _HALF, builder.add(rows, at), index * ROW_BYTES)
            total = builder.fadd(total, builder.fmul(row, factor))
        total = builder.select(builder.fcmp_ordered(">", total, zeros), total, zeros)
        _store(builder, total, builder.add(hidden, at))
    return hidden


@operation(_layer, _layer, _layer)
def where_positive(builder: Any, test: Any, layer: Any) -> Any:
    """The layer, with 0 in each lane where `test` is not above 0."""
    return builder.select(builder.fcmp_ordered(">", test, _ZEROS), layer, _ZEROS)


@operation(_real, _layer, _layer)
def dot(builder: Any, a: Any, b: Any) -> Any:
    terms, count = builder.fmul(a, b), UNITS
    while count > 1:
        count //= 2
        halves = (_lanes(builder, terms, list(range(start, start + count))) for start in (0, count))
        terms = builder.fadd(*halves)
    return builder.fpext(builder.extract_element(terms, _LANE(0)), _DOUBLE)


@operation(_word, _word, _word)
def differing_bytes(builder: Any, a: Any, b: Any) -> Any:
    """The mask of the places at which 64 bytes differ from 64 others."""
    differs = builder.icmp_unsigned("!=", _load(builder, _BYTES, a), _load(builder, _BYTES, b))
    return builder.bitcast(differs, _WORD)
