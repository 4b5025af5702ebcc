"""A numba type for several numbers that move in step through the CPU's vector registers.

A loop over `packed(array)` reads like scalar code, and solves one problem in each lane.
LLVM maps the lanes onto whatever registers the CPU has, so the code is right on any.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numba.np.arrayobj import populate_array
from numpy.typing import DTypeLike

from tksdl.arrays import Floats
from tksdl.hardware.jit import CPU_FEATURES

Lanes = Any  # For annotations: lanes, and arrays of them, exist in compiled code alone.
LANES = 8 if "+avx512f" in CPU_FEATURES else 4  # float64 numbers in one register
_CACHE_LINE = 64
_built_in: Callable[..., Callable[..., Lanes]] = intrinsic(prefer_literal=True)


def aligned_zeros(shape: tuple[int, ...], dtype: DTypeLike = np.float64) -> Floats:
    """Zeros that start on a cache line, so that no lanes straddle two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


class _LanesType(types.Type):
    def __init__(self, number: Any, width: int) -> None:
        self.number, self.width = number, width
        super().__init__(f"Lanes({number} x {width})")


@register_model(_LanesType)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _LanesType) -> None:
        number = manager.lookup(lanes.number).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(number, lanes.width))


def _view(array: Any, width: Any, ndim: int, layout: str) -> Any:
    """The signature and code of a view, as lanes, of the first `ndim` axes of an array."""
    if not isinstance(width, types.IntegerLiteral) or array.layout != "C":
        return None
    view = types.Array(_LanesType(array.dtype, width.literal_value), ndim, layout, aligned=False)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        source = context.make_array(array)(context, builder, arguments[0])
        result = context.make_array(view)(context, builder)
        populate_array(
            result,
            data=builder.bitcast(source.data, result.data.type),
            shape=cgutils.unpack_tuple(builder, source.shape)[:ndim],
            strides=cgutils.unpack_tuple(builder, source.strides)[:ndim],
            itemsize=source.itemsize,
            meminfo=None,  # The caller's argument keeps the memory alive.
        )
        return result._getvalue()

    return view(array, width), generate


@_built_in
def packed(_: Any, array: Any, width: Any) -> Any:
    """View an array of shape (..., width) as one of shape (...), holding lanes."""
    return _view(array, width, array.ndim - 1, "C")


@_built_in
def sliding(_: Any, array: Any, width: Any) -> Any:
    """View an array so that element [..., x] is the lanes array[..., x : x + width]."""
    return _view(array, width, array.ndim, "A")


def _broadcast(context: Any, builder: Any, value: Any, kind: Any, lanes: _LanesType) -> Any:
    if kind == lanes:
        return value
    vector = ir.Constant(context.get_value_type(lanes), ir.Undefined)
    number = context.cast(builder, value, kind, lanes.number)
    first = builder.insert_element(vector, number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, vector, ir.VectorType(ir.IntType(32), lanes.width)(None))


@_built_in
def filled(_: Any, array: Any, number: Any) -> Any:
    """Lanes like the array's, with the number in each."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _broadcast(context, builder, arguments[1], number, array.dtype)

    return array.dtype(array, number), generate


@_built_in
def choose(_: Any, a: Any, b: Any, yes: Any, no: Any) -> Any:
    """`yes if a >= b else no` in each lane, for integers. All but `a` may be plain numbers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(arguments, signature.args, strict=True)
        first, second, *options = (_broadcast(context, builder, *pair, a) for pair in pairs)
        return builder.select(builder.icmp_signed(">=", first, second), *options)

    return a(a, b, yes, no), generate


@_built_in
def smallest(_: Any, lanes: Any) -> Any:
    """The least of the lanes' integers."""

    def generate(_: Any, builder: Any, __: Any, arguments: Any) -> Any:
        vector = arguments[0].type
        symbol = f"llvm.vector.reduce.smin.v{vector.count}{vector.element.intrinsic_name}"
        signature = ir.FunctionType(vector.element, [vector])
        return builder.call(
            cgutils.get_or_insert_function(builder.module, signature, symbol), arguments
        )

    return lanes.number(lanes), generate


def _define(function: Callable[..., Any], arity: int, emit: Callable[..., Any]) -> None:
    """Teach numba a function of lanes. Plain numbers among its arguments are broadcast."""

    def result(*kinds: Any) -> Any:
        return next((kind for kind in kinds if isinstance(kind, _LanesType)), None)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(arguments, signature.args, strict=True)
        return emit(
            builder, *(_broadcast(context, builder, *p, signature.return_type) for p in pairs)
        )

    if arity == 1:
        type_callable(function)(lambda _: lambda a: result(a))
    else:
        type_callable(function)(lambda _: lambda a, b: result(a, b))
        lower_builtin(function, _LanesType, types.Number)(generate)
        lower_builtin(function, types.Number, _LanesType)(generate)
    lower_builtin(function, *[_LanesType] * arity)(generate)


def _instruction(for_floats: str, for_integers: str) -> Callable[..., Any]:
    """Integers wrap around. "contract" lets a product and a sum fuse into one instruction."""

    def emit(builder: Any, a: Any, b: Any) -> Any:
        if isinstance(a.type.element, ir.IntType):
            return getattr(builder, for_integers)(a, b)
        return getattr(builder, for_floats)(a, b, flags=["contract"])

    return emit


def _llvm_function(name: str) -> Callable[..., Any]:
    def emit(builder: Any, *values: Any) -> Any:
        vector = values[0].type
        signature = ir.FunctionType(vector, [vector] * len(values))
        symbol = f"llvm.{name}.v{vector.count}{vector.element.intrinsic_name}"
        return builder.call(
            cgutils.get_or_insert_function(builder.module, signature, symbol), values
        )

    return emit


for _names, _operators in {
    ("fadd", "add"): (operator.add, operator.iadd),
    ("fsub", "sub"): (operator.sub, operator.isub),
    ("fmul", "mul"): (operator.mul, operator.imul),
    ("fdiv", ""): (operator.truediv, operator.itruediv),
    ("", "and_"): (operator.and_,),
    ("", "ashr"): (operator.rshift,),
}.items():
    for _operator in _operators:
        _define(_operator, 2, _instruction(*_names))
_define(math.sqrt, 1, _llvm_function("sqrt"))
_define(math.log, 1, _llvm_function("log"))
_define(math.copysign, 2, _llvm_function("copysign"))
