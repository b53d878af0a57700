"""Memory by address: records with named fields, and rows of numbers.

Each access is tagged with what it touches. LLVM then knows that a store to a state leaves a context's fields
as they were, and `specialising.py` can find where a field is read.
"""

from __future__ import annotations

import inspect
import operator
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from llvmlite import ir
from numba import types
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_getattr, infer_global
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)
from numpy.typing import NDArray

from simulate._engine.kernel.abi import SHARED_TAG, TAG_ROOT

R = TypeVar("R")


class _View(types.Type):  # type: ignore[misc]
    """Numba's type for an address at which items of one type lie. `tags` has one for each named item."""

    def __init__(self, name: str, item: Any, tags: dict[str, str]) -> None:
        super().__init__(name)
        self.item, self.tags = item, tags


@register_model(_View)
class _ViewModel(models.PrimitiveModel):  # type: ignore[misc]
    """Tells Numba that a view is a pointer."""

    def __init__(self, manager: Any, view: _View) -> None:
        super().__init__(manager, view, manager.lookup(view.item).get_value_type().as_pointer())


def _tagged(builder: Any, access: Any, name: str) -> Any:
    add, zero = builder.module.add_metadata, ir.IntType(64)(0)
    kind = add([name, add([TAG_ROOT]), zero])
    access.set_metadata("tbaa", add([kind, kind, zero]))
    return access


@infer_getattr
class _FieldTyping(AttributeTemplate):  # type: ignore[misc]
    """Types `record.field`."""

    key = _View

    def generic_resolve(self, view: _View, name: str) -> Any:
        return view.item if name in view.tags else None


def _field(builder: Any, view: _View, record: Any, name: str) -> Any:
    return builder.gep(record, [ir.IntType(64)(list(view.tags).index(name))])


@lower_getattr_generic(_View)  # type: ignore[untyped-decorator]
def _get_field(context: Any, builder: Any, view: _View, record: Any, name: str) -> Any:
    return _tagged(builder, builder.load(_field(builder, view, record, name)), view.tags[name])


@lower_setattr_generic(_View)  # type: ignore[untyped-decorator]
def _set_field(context: Any, builder: Any, typed: Any, values: Any, name: str) -> None:
    view, value = typed.args[0], context.cast(builder, values[1], typed.args[1], typed.args[0].item)
    _tagged(builder, builder.store(value, _field(builder, view, values[0], name)), view.tags[name])


@infer_global(operator.getitem)
@infer_global(operator.setitem)
class _ItemTyping(AbstractTemplate):  # type: ignore[misc]
    """Types `row[index]`, and an assignment to it."""

    def generic(self, operands: Any, _: Any) -> Any:
        view = operands[0]
        if not isinstance(view, _View):
            return None
        return (
            signature(view.item, view, types.int64)
            if len(operands) == 2
            else signature(types.none, view, types.int64, view.item)
        )


@lower_builtin(operator.getitem, _View, types.Integer)  # type: ignore[untyped-decorator]
def _get_item(context: Any, builder: Any, typed: Any, values: Any) -> Any:
    return _tagged(builder, builder.load(builder.gep(values[0], [values[1]])), SHARED_TAG)


@lower_builtin(operator.setitem, _View, types.Integer, types.Any)  # type: ignore[untyped-decorator]
def _set_item(context: Any, builder: Any, typed: Any, values: Any) -> None:
    _tagged(builder, builder.store(values[2], builder.gep(values[0], [values[1]])), SHARED_TAG)


def _view(type: _View) -> Callable[[int], Any]:
    def view(context: Any, address: Any) -> Any:
        return signature(type, types.int64), lambda target, builder, _, words: builder.inttoptr(
            words[0], target.get_value_type(type)
        )

    return cast(Callable[[int], Any], intrinsic(view))


def dtype_of(fields: type) -> np.dtype[np.void]:
    return np.dtype([(name, "i8") for name in inspect.get_annotations(fields)])


def fixed_fields(fields: type, records: NDArray[np.void]) -> dict[str, int]:
    """By their tags, the values of the `Fixed` fields that are alike in all the records."""
    names = (name for name, kind in inspect.get_annotations(fields).items() if kind == "Fixed")
    values = {f"{fields.__name__}.{name}": set(records[name].tolist()) for name in names}
    return {tag: found.pop() for tag, found in values.items() if len(found) == 1}


def record_view(fields: type[R], item: Any = types.int64, is_shared: bool = False) -> Callable[[int], R]:
    """A function from an address to the record there, which has the fields that a class declares.

    A record `is_shared` if its memory is also reached in another way: as a row, or by a ruleset's functions.
    """
    names, record = inspect.get_annotations(fields), fields.__name__
    return _view(_View(record, item, {n: SHARED_TAG if is_shared else f"{record}.{n}" for n in names}))


as_i64, as_f64, as_i8 = (
    _view(_View(f"Row{item}", item, {})) for item in (types.int64, types.float64, types.int8)
)
