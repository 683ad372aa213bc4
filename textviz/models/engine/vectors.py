"""Sixteen floats as one numba value.

LLVM maps its portable vector type to whatever the processor has. Plain loops over so few topics
are about three times slower, as they spend their time on set-up and remainders.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model

LANES = 16
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_INT = ir.IntType(32)


class _Vector(types.Type):
    def __init__(self) -> None:
        super().__init__("textviz.vector")


_vector = _Vector()


@register_model(_Vector)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _FLOATS)


def _address(context: Any, builder: Any, signature: Any, args: Any, pointee: Any = _FLOATS) -> Any:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    return builder.bitcast(builder.gep(data, [args[1]]), pointee.as_pointer())


def _shuffle(builder: Any, vector: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INT, len(lanes)), list(lanes)))


@intrinsic
def load(_: Any, array: Any, at: Any) -> Any:
    """The floats from place `at` of a contiguous array, counted as if it were flat. No bounds check."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_address(context, builder, signature, args), align=4)

    return _vector(array, types.intp), build


@intrinsic
def store(_: Any, array: Any, at: Any, vector: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, signature, args), align=4)

    return types.void(array, types.intp, _vector), build


@intrinsic
def prefetch(_: Any, array: Any, at: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        address = _address(context, builder, signature, args, ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [address.type, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _INT(0), _INT(3), _INT(1)])

    return types.void(array, types.intp), build


@intrinsic
def spread(_: Any, number: Any) -> Any:
    """`number` in every lane."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _shuffle(builder, builder.insert_element(_FLOATS(None), args[0], _INT(0)), [0] * LANES)

    return _vector(types.float32), build


@intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of the lanes, always added in the same order."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left = args[0]
        for half in (8, 4, 2, 1):
            halves = (_shuffle(builder, left, range(start, start + half)) for start in (0, half))
            left = builder.fadd(*halves)
        return builder.extract_element(left, _INT(0))

    return types.float32(_vector), build


def _lane_by_lane(instruction: Callable[..., Any]) -> Any:
    @intrinsic
    def apply(_: Any, a: Any, b: Any) -> Any:
        return _vector(_vector, _vector), lambda context, builder, signature, args: instruction(
            builder, *args
        )

    return apply


def _define(symbol: Callable[..., Any], name: str) -> None:
    apply = _lane_by_lane(lambda builder, a, b: getattr(builder, name)(a, b, flags=("contract",)))
    overload(symbol)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _vector else None)


larger = _lane_by_lane(lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
smaller = _lane_by_lane(lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
