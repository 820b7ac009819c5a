"""Passes any contiguous Python buffer to a kernel as a record or an array, after checking its size."""

import ctypes
from typing import Any

from llvmlite import ir
from numba.core import cgutils
from numba.extending import NativeValue, unbox

from moondog.engine.native.references import POINTER, WORD, ArrayRef, RecordRef, make_array
from moondog.engine.records import Record

_INT = ir.IntType(32)
_CONTIGUOUS = _INT(0x8)  # PyBUF_ND: the shape without a format string, which NumPy is slow to build
_PY_BUFFER = ir.LiteralStructType(
    [POINTER, POINTER, WORD, WORD, _INT, _INT, POINTER, WORD.as_pointer(), POINTER, POINTER, POINTER]
)
_START, _BYTES, _ITEM_SIZE, _DIMENSIONS, _SHAPE = 0, 2, 3, 5, 7


def _from_buffer(kind: Any, source: Any, c: Any, convert: Any) -> Any:
    """Runs `convert(buffer) -> (value, fits)`. The caller's reference keeps the memory alive."""
    builder = c.builder
    buffer = cgutils.alloca_once(builder, _PY_BUFFER)
    value = cgutils.alloca_once(builder, c.context.get_value_type(kind))
    failed = cgutils.alloca_once_value(builder, cgutils.true_bit)
    get_type = ir.FunctionType(_INT, [source.type, buffer.type, _INT])
    get = cgutils.get_or_insert_function(builder.module, get_type, "PyObject_GetBuffer")
    release_type = ir.FunctionType(ir.VoidType(), [buffer.type])
    release = cgutils.get_or_insert_function(builder.module, release_type, "PyBuffer_Release")
    with builder.if_then(cgutils.is_null(builder, builder.call(get, [source, buffer, _CONTIGUOUS]))):
        converted, fits = convert(builder.load(buffer))
        builder.store(converted, value)
        builder.store(builder.not_(fits), failed)
        builder.call(release, [buffer])
        with builder.if_then(builder.not_(fits)):
            c.pyapi.err_set_string("PyExc_TypeError", f"this buffer does not hold a {kind}")
    return NativeValue(builder.load(value), is_error=builder.load(failed))


@unbox(RecordRef)
def _record(kind: RecordRef, source: Any, c: Any) -> Any:
    def convert(buffer: Any) -> tuple[Any, Any]:
        size = c.builder.extract_value(buffer, _BYTES)
        fits = c.builder.icmp_signed(">=", size, WORD(ctypes.sizeof(kind.record)))  # type: ignore[arg-type]
        return c.builder.extract_value(buffer, _START), fits

    return _from_buffer(kind, source, c, convert)


@unbox(ArrayRef)
def _array(kind: ArrayRef, source: Any, c: Any) -> Any:
    builder, width = c.builder, WORD(ctypes.sizeof(kind.element))

    def flat(buffer: Any) -> tuple[Any, Any]:
        length = builder.udiv(builder.extract_value(buffer, _BYTES), width)
        fits = builder.icmp_signed("==", builder.extract_value(buffer, _ITEM_SIZE), width)
        return make_array(builder, builder.extract_value(buffer, _START), length, width), fits

    def rows(buffer: Any) -> tuple[Any, Any]:
        """One record a row. A row may be longer than the record, which is then its header."""
        has_rows = cgutils.is_not_null(builder, builder.extract_value(buffer, _DIMENSIONS))
        no_shape = cgutils.alloca_once_value(builder, WORD(0))
        length = builder.load(builder.select(has_rows, builder.extract_value(buffer, _SHAPE), no_shape))
        empty = cgutils.is_null(builder, length)
        stride = builder.udiv(builder.extract_value(buffer, _BYTES), builder.select(empty, WORD(1), length))
        fits = builder.or_(empty, builder.icmp_signed(">=", stride, width))
        return make_array(builder, builder.extract_value(buffer, _START), length, stride), fits

    return _from_buffer(kind, source, c, rows if issubclass(kind.element, Record) else flat)
