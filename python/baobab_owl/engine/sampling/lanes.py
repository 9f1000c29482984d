"""Eight words as one value in a kernel, with the operators &, |, ^ and ~. LLVM gives it the widest registers there are.

Numba would vectorise a loop over the words too, but the checks before so short a loop cost more than the loop.
"""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, overload, register_model

WIDTH = 8

_WORD, _INDEX = ir.IntType(64), ir.IntType(32)
_VECTOR = ir.VectorType(_WORD, WIDTH)


class _Lanes(types.Type):  # type: ignore[misc]
    pass


_LANES = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    place = builder.add(builder.mul(arguments[1], builder.extract_value(array.shape, 1)), arguments[2])
    return builder.bitcast(builder.gep(array.data, [place]), _VECTOR.as_pointer())


def _reordered(builder: Any, lanes: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(lanes, lanes, ir.VectorType(_INDEX, WIDTH)(order))


def _repeated(builder: Any, word: Any) -> Any:
    return _reordered(builder, builder.insert_element(_VECTOR(None), word, _INDEX(0)), [0] * WIDTH)


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, array: Any, row: Any, first: Any) -> Any:
    """array[row, first : first + WIDTH], of a contiguous array."""
    signature = _LANES(types.uint64[:, ::1], types.intp, types.intp)
    return signature, lambda *call: call[1].load(_address(*call), align=8)


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, array: Any, row: Any, first: Any, lanes: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[3], _address(context, builder, signature, arguments), align=8)

    return types.none(types.uint64[:, ::1], types.intp, types.intp, _LANES), build


@intrinsic  # type: ignore[untyped-decorator]
def repeated(_: Any, word: Any) -> Any:
    return _LANES(types.intp), lambda context, builder, signature, arguments: _repeated(builder, arguments[0])


@intrinsic  # type: ignore[untyped-decorator]
def some(_: Any, lanes: Any) -> Any:
    """Whether any bit is set."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        flags = builder.bitcast(builder.icmp_unsigned("!=", arguments[0], _VECTOR(None)), ir.IntType(WIDTH))
        return builder.icmp_unsigned("!=", flags, flags.type(0))

    return types.boolean(_LANES), build


@intrinsic  # type: ignore[untyped-decorator]
def permuted(_: Any, lanes: Any, words: Any, bits: Any) -> Any:
    """Word i goes to i ^ words, and is rotated by so many bits. The same words and -bits undo that."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        lanes, words, bits = arguments
        for step in (1, 2, 4):
            is_moved = builder.icmp_unsigned("!=", builder.and_(words, _WORD(step)), _WORD(0))
            lanes = builder.select(is_moved, _reordered(builder, lanes, [i ^ step for i in range(WIDTH)]), lanes)
        left, right = (_repeated(builder, builder.and_(each, _WORD(63))) for each in (bits, builder.neg(bits)))
        return builder.or_(builder.shl(lanes, left), builder.lshr(lanes, right))

    return _LANES(_LANES, types.intp, types.intp), build


def _define(function: Any, instruction: str) -> None:
    @intrinsic  # type: ignore[untyped-decorator]
    def apply(_: Any, a: Any, b: Any) -> Any:
        return a(a, b), lambda context, builder, signature, arguments: getattr(builder, instruction)(*arguments)

    overload(function)(lambda a, b: (lambda a, b: apply(a, b)) if a == b == _LANES else None)


for _function, _instruction in ("and", "and_"), ("or", "or_"), ("xor", "xor"):
    _define(getattr(operator, _instruction), _instruction)
    _define(getattr(operator, f"i{_function}"), _instruction)
overload(operator.invert)(lambda a: (lambda a: a ^ repeated(-1)) if a == _LANES else None)
