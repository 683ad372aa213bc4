"""A whole row of a table as one numba value.

A row is some of LLVM's portable vectors of 8 or 16 floats, which it maps to whatever registers the
processor has. Plain loops over so few topics are several times slower, as they spend their time on set-up
and remainders. A row's width is part of its type, so a kernel is compiled once for each width it meets.
"""

import operator
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from textviz.jit import Array

LANES = 8  # floats in an AVX2 register; every width is a multiple
LINE = 16  # floats in a cache line, and in an AVX-512 register
Width = tuple[int, ...]
intrinsic: Any = extending.intrinsic  # its stubs count the typing context as an argument of every call
_INT = ir.IntType(32)


def width_of(table: Array) -> Width:
    """A table's width in a form that numba knows when it compiles: as the length of a tuple."""
    return (0,) * (table.shape[-1] // LANES)


class _Row(types.Type):
    def __init__(self, width: int) -> None:
        self.lanes = LANES if width * LANES % LINE else LINE
        self.n_vectors = width * LANES // self.lanes
        super().__init__(f"textviz.floats{width * LANES}")

    @property
    def vector(self) -> Any:
        return ir.VectorType(ir.FloatType(), self.lanes)


@register_model(_Row)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _Row) -> None:
        super().__init__(manager, kind, ir.ArrayType(kind.vector, kind.n_vectors))


def _addresses(context: Any, builder: Any, signature: Any, args: Any, kind: _Row) -> list[Any]:
    data = context.make_array(signature.args[0])(context, builder, args[0]).data
    rows = builder.bitcast(data, ir.ArrayType(kind.vector, kind.n_vectors).as_pointer())
    return [builder.gep(rows, [args[1], _INT(i)]) for i in range(kind.n_vectors)]


def _shuffle(builder: Any, vector: Any, lanes: Sequence[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INT, len(lanes)), list(lanes)))


@intrinsic
def load(_: Any, table: Any, row: Any, width: Any) -> Any:
    """A row of a contiguous float32 table. There is no bounds check."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        addresses = _addresses(context, builder, signature, args, _Row(len(width)))
        return cgutils.pack_array(builder, [builder.load(address, align=4) for address in addresses])

    return _Row(len(width))(table, types.intp, width), build


@intrinsic
def store(_: Any, table: Any, row: Any, value: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for i, address in enumerate(_addresses(context, builder, signature, args, value)):
            builder.store(builder.extract_value(args[2], i), address, align=4)

    return types.void(table, types.intp, value), build


@intrinsic
def prefetch(_: Any, table: Any, row: Any, width: Any) -> Any:
    """Asks for a row to be brought into the cache."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kind = _Row(len(width))
        call = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, _INT, _INT, _INT])
        function = cgutils.get_or_insert_function(builder.module, call, "llvm.prefetch.p0")
        for address in _addresses(context, builder, signature, args, kind)[:: LINE // kind.lanes]:
            builder.call(function, [builder.bitcast(address, cgutils.voidptr_t), _INT(0), _INT(3), _INT(1)])

    return types.void(table, types.intp, width), build


@intrinsic
def broadcast(_: Any, number: Any, width: Any) -> Any:
    """`number` in every lane."""
    kind = _Row(len(width))

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        one = builder.insert_element(kind.vector(None), args[0], _INT(0))
        return cgutils.pack_array(builder, [_shuffle(builder, one, [0] * kind.lanes)] * kind.n_vectors)

    return kind(types.float32, width), build


@intrinsic
def total(_: Any, value: Any) -> Any:
    """The sum of the lanes, always added in the same order."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vectors = cgutils.unpack_tuple(builder, args[0])
        while len(vectors) > 1:
            vectors.append(builder.fadd(vectors.pop(0), vectors.pop(0), flags=("contract",)))
        left = vectors[0]
        while half := left.type.count // 2:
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


def _extreme(name: str, builder: Any, a: Any, b: Any) -> Any:
    """LLVM may turn a comparison and a choice into a masked store, which is very slow on older Ryzens."""
    call = ir.FunctionType(a.type, [a.type, a.type])
    function = cgutils.get_or_insert_function(builder.module, call, f"llvm.{name}.v{a.type.count}f32")
    return builder.call(function, [a, b], fastmath=("nnan", "nsz"))


_lane_by_lane(larger, partial(_extreme, "maxnum"))
_lane_by_lane(smaller, partial(_extreme, "minnum"))
_lane_by_lane(operator.add, lambda builder, a, b: builder.fadd(a, b, flags=("contract",)))
_lane_by_lane(operator.sub, lambda builder, a, b: builder.fsub(a, b, flags=("contract",)))
_lane_by_lane(operator.mul, lambda builder, a, b: builder.fmul(a, b, flags=("contract",)))
