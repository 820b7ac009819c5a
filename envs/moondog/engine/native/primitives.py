"""The few operations that rules cannot spell in Python: each has a plain body and a compiled twin."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.extending import lower_builtin, models, register_model, type_callable, typeof_impl

from moondog.engine.native.compiler import declare
from moondog.engine.native.references import BYTE, POINTER, WORD, ArrayRef, RecordRef
from moondog.engine.records import Record, address_of, size_of

R = TypeVar("R", bound=Record)

_WORD_MASK = 2**64 - 1
_GOLDEN = 0x9E3779B97F4A7C15
_SCRAMBLE = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))  # SplitMix64's finalizer


class _RecordClass(types.Dummy):
    def __init__(self, record: type[Record]) -> None:
        self.record = record
        super().__init__(f"type[{RecordRef(record)}]")


class _Bits(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("bits", types.int64)


@register_model(_Bits)
class _BitsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD.as_pointer())


register_model(_RecordClass)(models.OpaqueModel)
typeof_impl.register(type(Record))(lambda record, _: _RecordClass(record))


def _generic(function: Any, result: Callable[..., Any]) -> Any:
    """Like `declare`, for a function whose result type `result` works out from its arguments."""
    type_callable(function)(lambda context: result)
    return lower_builtin(function, types.VarArg(types.Any))


def mix(key: int, number: int) -> int:
    """Hashes two integers to 63 bits. All chance and all derived seeds come from here."""
    value = 0
    for part in (key, number):
        value = (value + (part + 1) * _GOLDEN) & _WORD_MASK
        for shift, factor in _SCRAMBLE:
            value = ((value ^ value >> shift) * factor) & _WORD_MASK
    return value >> 1


@declare(mix)
def _mix(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    value = WORD(0)
    for part in args:
        value = builder.add(value, builder.mul(builder.add(part, WORD(1)), WORD(_GOLDEN)))
        for shift, factor in _SCRAMBLE:
            value = builder.mul(builder.xor(value, builder.lshr(value, WORD(shift))), WORD(factor))
    return builder.lshr(value, WORD(1))


def count_bits(members: int) -> int:
    return members.bit_count()


@declare(count_bits)
def _count_bits(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.ctpop(args[0])


def lowest_bit(members: int) -> int:
    """The smallest member of a set that is not empty."""
    return (members & -members).bit_length() - 1


@declare(lowest_bit)
def _lowest_bit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.cttz(args[0], cgutils.false_bit)


def bits(members: int) -> Iterator[int]:
    """The members of a set held as bits, ascending."""
    while members:
        yield lowest_bit(members)
        members &= members - 1


@_generic(bits, lambda members: _Bits() if members == types.int64 else None)
def _bits(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return cgutils.alloca_once_value(builder, args[0])


@lower_builtin("iternext", _Bits)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next_bit(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    members = builder.load(args[0])
    result.set_valid(cgutils.is_not_null(builder, members))
    result.yield_(builder.cttz(members, cgutils.false_bit))
    builder.store(builder.and_(members, builder.sub(members, WORD(1))), args[0])


def clear(target: Any) -> None:
    """Zeroes a record or an array."""
    ctypes.memset(address_of(target), 0, size_of(target))


@_generic(clear, lambda target: types.none if isinstance(target, RecordRef | ArrayRef) else None)
def _clear(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    if isinstance(sig.args[0], RecordRef):
        start, size = args[0], WORD(size_of(sig.args[0].record))
    else:
        start, length, stride = cgutils.unpack_tuple(builder, args[0], 3)
        size = builder.mul(length, stride)
    cgutils.memset(builder, start, size, 0)
    return context.get_dummy_value()


def clear_bytes(target: Record, size: int) -> None:
    ctypes.memset(address_of(target), 0, size)


@declare(clear_bytes)
def _clear_bytes(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    cgutils.memset(builder, *args, 0)
    return context.get_dummy_value()


def copy_bytes(target: Record, source: Record, size: int) -> None:
    ctypes.memmove(address_of(target), address_of(source), size)


@declare(copy_bytes)
def _copy_bytes(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    cgutils.raw_memcpy(builder, *args, 1)
    return context.get_dummy_value()


def local(record: type[R]) -> R:
    """A zeroed record on the stack, for scratch work. It must not outlive the calling rule."""
    return record()


@_generic(local, lambda record: RecordRef(record.record))
def _local(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    size = size_of(sig.return_type.record)
    with builder.goto_entry_block():
        space = builder.alloca(ir.ArrayType(BYTE, size))
        space.align = 8
    start = builder.bitcast(space, POINTER)
    cgutils.memset(builder, start, WORD(size), 0)
    return start


def at(record: type[R], address: int) -> R:
    """The record that lies at an address."""
    return record.from_address(address)  # type: ignore[attr-defined, no-any-return]


@_generic(at, lambda record, address: RecordRef(record.record))
def _at(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.inttoptr(args[1], POINTER)


def call(address: int, *arguments: Record | int) -> int:
    """Calls the rule at `Unit.address(rule)`. An integer may stand for the record at that address."""
    raise TypeError("a rule can be called by its address only from compiled code")


@_generic(call, lambda address, a, b=None, c=None, d=None, e=None: types.int64)
def _call(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    convention, kinds = context.call_conv, sig.args[1:]
    function = builder.inttoptr(args[0], convention.get_function_type(types.int64, kinds).as_pointer())
    status, result = convention.call_function(builder, function, types.int64, kinds, args[1:])
    with cgutils.if_unlikely(builder, status.is_error):
        convention.return_status_propagate(builder, status)
    return result
