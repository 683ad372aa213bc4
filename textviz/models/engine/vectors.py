"""A whole row of a table as one numba value.

A row is some of LLVM's portable 16-float vectors, which it maps to whatever registers the
processor has. Plain loops over so few topics are several times slower, as they spend their time on set-up
and remainders. A row's width is part of its type, so a kernel is compiled once for each width it meets.

numba's cache does not notice changes to this file: after one, delete the `__pycache__` beside it.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from textviz.jit import Array

LANES = 16  # floats in a cache line; every width is a multiple
Width = tuple[int, ...]
intrinsic: Any = extending.intrinsic  # its stubs count the typing context as an argument of every call
_INT = ir.IntType(32)
_VECTOR = ir.VectorType(ir.FloatType(), LANES)


def width_of(table: Array) -> Width:
    """A table's width in a form that numba knows when it compiles: as the length of a tuple."""
    return (0,) * (table.shape[-1] // LANES)


class _Row(types.Type):
    def __init__(self, n_vectors: int) -> None:
        self.n_vectors = n_vectors
        super().__init__(f"textviz.row{n_vectors}")


@register_model(_Row)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Row) -> None:
        super().__init__(manager, kind, ir.ArrayType(_VECTOR, kind.n_vectors))


def _addresses(context: Any, builder: Any, signature: Any, args: Any, n_vectors: int) -> list[Any]:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    rows = builder.bitcast(data, ir.ArrayType(_VECTOR, n_vectors).as_pointer())
    return [builder.gep(rows, [args[1], _INT(i)]) for i in range(n_vectors)]


def _shuffle(builder: Any, vector: Any, lanes: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INT, len(lanes)), list(lanes)))


@intrinsic
def load(_: Any, table: Any, row: Any, width: Any) -> Any:
    """A row of a contiguous float32 table. There is no bounds check."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        addresses = _addresses(context, builder, signature, args, len(width))
        return cgutils.pack_array(builder, [builder.load(address, align=4) for address in addresses])

    return _Row(len(width))(table, types.intp, width), build


@intrinsic
def store(_: Any, table: Any, row: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for i, address in enumerate(_addresses(context, builder, signature, args, value.n_vectors)):
            builder.store(builder.extract_value(args[2], i), address, align=4)

    return types.void(table, types.intp, value), build


@intrinsic
def prefetch(_: Any, table: Any, row: Any, width: Any) -> Any:
    """Asks for a row to be brought into the cache."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kind = ir.FunctionType(ir.VoidType(), [_VECTOR.as_pointer(), _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        for address in _addresses(context, builder, signature, args, len(width)):
            builder.call(function, [address, _INT(0), _INT(3), _INT(1)])

    return types.void(table, types.intp, width), build


@intrinsic
def broadcast(_: Any, number: Any, width: Any) -> Any:
    """`number` in every lane."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = _shuffle(builder, builder.insert_element(_VECTOR(None), args[0], _INT(0)), [0] * LANES)
        return cgutils.pack_array(builder, [vector] * len(width))

    return _Row(len(width))(types.float32, width), build


@intrinsic
def total(_: Any, value: Any) -> Any:
    """The sum of the lanes, always added in the same order."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vectors = cgutils.unpack_tuple(builder, args[0])
        while len(vectors) > 1:
            vectors.append(builder.fadd(vectors.pop(0), vectors.pop(0), flags=("contract",)))
        left = vectors[0]
        for half in (8, 4, 2, 1):
            left = builder.fadd(*(_shuffle(builder, left, range(at, at + half)) for at in (0, half)))
        return builder.extract_element(left, _INT(0))

    return types.float32(value), build


def _lane_by_lane(name: Callable[..., Any], instruction: Callable[[Any, Any, Any], Any]) -> None:
    """Teaches numba what `name` means for two rows."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        a, b = (cgutils.unpack_tuple(builder, row) for row in args)
        return cgutils.pack_array(builder, [instruction(builder, x, y) for x, y in zip(a, b, strict=True)])

    type_callable(name)(lambda _: lambda a, b: a if isinstance(a, _Row) and a == b else None)
    lower_builtin(name, _Row, _Row)(build)


def larger(a: Array, b: Array) -> Array:
    return np.maximum(a, b)


def smaller(a: Array, b: Array) -> Array:
    return np.minimum(a, b)


_lane_by_lane(larger, lambda builder, a, b: builder.select(builder.fcmp_ordered(">", a, b), a, b))
_lane_by_lane(smaller, lambda builder, a, b: builder.select(builder.fcmp_ordered("<", a, b), a, b))
_lane_by_lane(operator.add, lambda builder, a, b: builder.fadd(a, b, flags=("contract",)))
_lane_by_lane(operator.sub, lambda builder, a, b: builder.fsub(a, b, flags=("contract",)))
_lane_by_lane(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=("contract",)))
