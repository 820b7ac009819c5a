"""The compiled twins of the primitives that work on whole arrays.

They are written as vectors of fixed widths, which every back end has or splits. LLVM's own vectorisers choose by the
processor's name, and cannot tell that a game's loops are short.
"""

import ctypes
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import signature

from moondog.compiler import primitives
from moondog.compiler.frontend.intrinsics import twin
from moondog.compiler.frontend.references import BYTE, POINTER, WORD, ArrayRef, require

_INT = types.int64
_BYTES = (ctypes.c_uint8, ctypes.c_bool)
_UNSIGNED = (ctypes.c_uint8, ctypes.c_uint16, ctypes.c_uint32)


def _in_pieces(builder: Any, length: Any, widest: int, emit: Callable[[Any, int], None]) -> None:
    """Covers `length` items with calls of `emit(offset, width)`. The last piece may overlap the one before it.

    An array's length is nearly always a constant once rules are inlined, and then only one width is left.
    """
    width = widest
    while width:
        suits = builder.icmp_signed(">=", length, WORD(width))
        if width < widest:
            suits = builder.and_(suits, builder.icmp_signed("<", length, WORD(2 * width)))
        with builder.if_then(suits):
            last = builder.sub(length, WORD(width))
            with cgutils.for_range_slice(builder, WORD(0), last, WORD(width)) as (offset, _):
                emit(offset, width)
            emit(last, width)
        width //= 2


def _place(builder: Any, array: Any, offset: Any, vector: ir.VectorType) -> Any:
    """In an array, or in the bytes of a record."""
    start = array if array.type == POINTER else builder.extract_value(array, 0)
    first = builder.bitcast(start, vector.element.as_pointer())
    return builder.bitcast(builder.gep(first, [offset]), vector.as_pointer())


def _load(builder: Any, array: Any, offset: Any, item: ir.Type, width: int) -> Any:
    return builder.load(_place(builder, array, offset, ir.VectorType(item, width)), align=1)


def _store(builder: Any, array: Any, offset: Any, vector: Any) -> None:
    builder.store(vector, _place(builder, array, offset, vector.type), align=1)


def _repeated(builder: Any, value: Any, width: int) -> Any:
    blank = ir.VectorType(value.type, width)(None)
    first = builder.insert_element(blank, value, cgutils.int32_t(0))
    return builder.shuffle_vector(first, blank, ir.VectorType(cgutils.int32_t, width)(None))


def _as_bytes(builder: Any, members: Any, width: int) -> Any:
    """A byte for each of the lowest bits."""
    flags = builder.bitcast(builder.trunc(members, ir.IntType(width)), ir.VectorType(ir.IntType(1), width))
    return builder.zext(flags, ir.VectorType(BYTE, width))


def _holds(array: Any, items: tuple[Any, ...]) -> bool:
    return isinstance(array, ArrayRef) and array.element in items


def _copy_capped_signature(target: Any, source: Any, most: Any, start: Any = None) -> Any:
    if not (_holds(target, (ctypes.c_uint8,)) and _holds(source, _UNSIGNED)):
        return None
    return signature(types.none, target, source, *[_INT] * (1 if start is None else 2))


@twin(primitives.copy_capped, _copy_capped_signature)
def _copy_capped(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    target, source, most, start = (*args, WORD(0))[:4]
    source_length = builder.extract_value(source, 1)
    if context.checked:
        require(context, builder, builder.icmp_unsigned("<=", start, source_length), IndexError, "index out of range")
        require(context, builder, builder.icmp_unsigned("<=", most, WORD(255)), OverflowError, "most overflows a byte")
    item = ir.IntType(8 * ctypes.sizeof(sig.args[1].element))

    def emit(offset: Any, width: int) -> None:
        values = _load(builder, source, builder.add(start, offset), item, width)
        limit = _repeated(builder, builder.trunc(most, item), width)
        capped = builder.select(builder.icmp_unsigned("<", values, limit), values, limit)
        _store(builder, target, offset, builder.trunc(capped, ir.VectorType(BYTE, width)))

    room = builder.extract_value(target, 1)
    left = builder.sub(source_length, start)
    _in_pieces(builder, builder.select(builder.icmp_signed("<", room, left), room, left), 16, emit)
    return context.get_dummy_value()


@twin(
    primitives.unpack_bits,
    lambda target, members: signature(types.none, target, _INT) if _holds(target, _BYTES) else None,
)
def _unpack_bits(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    target, members = args
    length = builder.extract_value(target, 1)
    if context.checked:
        require(context, builder, builder.icmp_unsigned("<=", length, WORD(64)), IndexError, "a set has only 64 bits")

    def emit(offset: Any, width: int) -> None:
        _store(builder, target, offset, _as_bytes(builder, builder.lshr(members, offset), width))

    _in_pieces(builder, length, 16, emit)
    return context.get_dummy_value()


@twin(primitives.unpack_words, lambda target, start, words, count: signature(types.none, target, _INT, words, _INT))
def _unpack_words(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    target, start, words, count = args
    if context.checked:
        fits = builder.icmp_unsigned("<=", builder.add(start, count), builder.extract_value(target, 1))
        require(context, builder, fits, IndexError, "index out of range")
    last_word = builder.sub(builder.mul(builder.extract_value(words, 1), WORD(8)), WORD(8))

    def emit(offset: Any, width: int) -> None:
        # A piece may begin at any bit, so its word is read from the nearest byte that keeps it inside the array.
        byte = builder.lshr(offset, WORD(3))
        byte = builder.select(builder.icmp_unsigned("<", byte, last_word), byte, last_word)
        word = builder.bitcast(_load(builder, words, byte, BYTE, 8), WORD)
        members = builder.lshr(word, builder.sub(offset, builder.shl(byte, WORD(3))))
        _store(builder, target, builder.add(start, offset), _as_bytes(builder, members, width))

    _in_pieces(builder, count, 32, emit)
    return context.get_dummy_value()


@twin(primitives.differences, lambda one, other, labels, size: signature(_INT, one, other, labels, _INT))
def _differences(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    one, other, labels, size = args
    widest = 32
    union = cgutils.alloca_once_value(builder, ir.VectorType(BYTE, widest)(None))

    def emit(offset: Any, width: int) -> None:
        first, second, label = (_load(builder, each, offset, BYTE, width) for each in (one, other, labels))
        found = builder.select(builder.icmp_unsigned("!=", first, second), label, label.type(None))
        place = builder.bitcast(union, found.type.as_pointer())
        builder.store(builder.or_(builder.load(place, align=1), found), place, align=1)

    _in_pieces(builder, size, widest, emit)
    lanes = builder.load(builder.bitcast(union, ir.VectorType(BYTE, widest).as_pointer()), align=1)
    kind = ir.FunctionType(BYTE, [lanes.type])
    reduce = cgutils.get_or_insert_function(builder.module, kind, f"llvm.vector.reduce.or.v{widest}i8")
    return builder.zext(builder.call(reduce, [lanes]), WORD)


@twin(primitives.widen, lambda floats, narrow, scales, count: signature(types.none, floats, narrow, scales, _INT))
def _widen(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    floats, narrow, scales, count = args

    def emit(offset: Any, width: int) -> None:
        # Some processors slow their clock for vectors of more than eight floats.
        for first in range(0, width, 8):
            at = builder.add(offset, WORD(first))
            scale = _load(builder, scales, at, ir.FloatType(), min(width, 8))
            values = builder.uitofp(_load(builder, narrow, at, BYTE, min(width, 8)), scale.type)
            _store(builder, floats, at, builder.fmul(values, scale))

    _in_pieces(builder, count, 16, emit)
    return context.get_dummy_value()
