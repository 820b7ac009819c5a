"""Teaches Numba to use records and arrays through bare pointers.

Numba's own record arrays build a full array header at every `state.ships[seat]`, which dominates
the compile time, and its bounds checks miss both negative indices and integers that wrap when
stored. Here every integer loads as int64, and the checked build catches all three faults.
"""

import ctypes
import operator
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.core.typeconv import Conversion
from numba.core.typing import signature, templates
from numba.extending import lower_builtin, lower_cast, models, register_model, typeof_impl

from moondog.compiler.records import NamesType, Record, Table, fields, name_of

BYTE = ir.IntType(8)
WORD = ir.IntType(64)
POINTER = BYTE.as_pointer()
_WHOLE = (types.Integer, types.Boolean)
_FLOATS = {ctypes.c_float: ir.FloatType(), ctypes.c_double: ir.DoubleType()}


class RecordRef(types.Type):
    def __init__(self, record: type[Record]) -> None:
        self.record = record
        self.fields = fields(record)
        super().__init__(record.__name__)

    @property
    def key(self) -> Any:
        return self.record  # not its name, which a notebook's next version of it has too

    def can_convert_to(self, context: Any, other: Any) -> Any:
        if isinstance(other, RecordRef) and issubclass(self.record, other.record):
            return Conversion.safe
        return None


class ArrayRef(types.IterableType):
    """A pointer, a length and a stride. For a field the last two are constants and cost nothing."""

    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"Array[{name_of(element)}]")

    @property
    def key(self) -> Any:
        return self.element

    @property
    def iterator_type(self) -> Any:
        return ArrayIterator(self)


class ArrayIterator(types.SimpleIteratorType):
    def __init__(self, array: ArrayRef) -> None:
        self.array = array
        super().__init__(f"iter({array})", value_type(array.element))

    @property
    def key(self) -> Any:
        return self.array


class NamesClass(types.IntEnumClass):
    basename = "Names"
    member_type = types.int64


@register_model(RecordRef)
class _RecordModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, POINTER)


@register_model(ArrayRef)
class _ArrayModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, ir.LiteralStructType([POINTER, WORD, WORD]))


@register_model(ArrayIterator)
class _IteratorModel(models.StructModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, [("array", kind.array), ("next", types.EphemeralPointer(types.int64))])


register_model(NamesClass)(models.OpaqueModel)
typeof_impl.register(NamesType)(lambda names, _: NamesClass(names, types.int64))
typeof_impl.register(Table)(lambda constant, _: ArrayRef(constant._type_))


def value_type(ctype: Any) -> Any:
    """What compiled code gets when it reads a value stored as `ctype`."""
    if issubclass(ctype, Record):
        return RecordRef(ctype)
    if issubclass(ctype, ctypes.Array):
        return ArrayRef(ctype._type_)
    if ctype in _FLOATS:
        return types.float64
    return types.boolean if ctype is ctypes.c_bool else types.int64


def make_array(builder: Any, start: Any, length: Any, stride: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, [start, length, stride])


def require(context: Any, builder: Any, holds: Any, error: type[Exception], message: str) -> None:
    with cgutils.if_unlikely(builder, builder.not_(holds)):
        context.call_conv.return_user_exc(builder, error, (message,))


def _widen(builder: Any, ctype: Any, value: Any) -> Any:
    return builder.sext(value, WORD) if ctype(-1).value < 0 else builder.zext(value, WORD)


def _load(builder: Any, ctype: Any, place: Any) -> Any:
    if issubclass(ctype, Record):
        return place
    if issubclass(ctype, ctypes.Array):
        return make_array(builder, place, WORD(ctype._length_), WORD(ctypes.sizeof(ctype._type_)))
    if ctype in _FLOATS:
        return builder.fpext(builder.load(builder.bitcast(place, _FLOATS[ctype].as_pointer())), ir.DoubleType())
    value = builder.load(builder.bitcast(place, ir.IntType(8 * ctypes.sizeof(ctype)).as_pointer()))
    return builder.trunc(value, ir.IntType(1)) if ctype is ctypes.c_bool else _widen(builder, ctype, value)


def _store(context: Any, builder: Any, ctype: Any, place: Any, value: Any, given: Any, name: str) -> None:
    value = context.cast(builder, value, given, value_type(ctype))
    if issubclass(ctype, ctypes.Array):
        value, length, _ = cgutils.unpack_tuple(builder, value, 3)
        if context.checked:
            fits = builder.icmp_signed("==", length, WORD(ctype._length_))
            require(context, builder, fits, IndexError, f"{name} is given an array of another length")
    if issubclass(ctype, Record | ctypes.Array):
        cgutils.raw_memmove(builder, place, value, WORD(ctypes.sizeof(ctype)), 1)
        return
    if ctype in _FLOATS:
        stored = builder.fptrunc(value, _FLOATS[ctype])
    elif ctype is ctypes.c_bool:
        stored = builder.zext(value, BYTE)
    else:
        stored = builder.trunc(value, ir.IntType(8 * ctypes.sizeof(ctype)))
        if context.checked:
            fits = builder.icmp_signed("==", _widen(builder, ctype, stored), value)
            require(context, builder, fits, OverflowError, f"{name} overflows")
    builder.store(stored, builder.bitcast(place, stored.type.as_pointer()))


def _element(context: Any, builder: Any, array: Any, index: Any) -> Any:
    start, length, stride = cgutils.unpack_tuple(builder, array, 3)
    if context.checked:
        inside = builder.icmp_unsigned("<", index, length)
        require(context, builder, inside, IndexError, "index out of range; it counts from 0, and never from the end")
    return builder.gep(start, [builder.mul(index, stride)], inbounds=True)


@lower_cast(RecordRef, RecordRef)
def _as_parent(context: Any, builder: Any, given: Any, wanted: Any, record: Any) -> Any:
    return record


@templates.infer_getattr
class _Fields(templates.AttributeTemplate):
    key = RecordRef

    def generic_resolve(self, record: RecordRef, name: str) -> Any:
        return value_type(record.fields[name][1]) if name in record.fields else None


@imputils.lower_getattr_generic(RecordRef)
def _get_field(context: Any, builder: Any, kind: RecordRef, record: Any, name: str) -> Any:
    offset, ctype = kind.fields[name]
    return _load(builder, ctype, builder.gep(record, [WORD(offset)], inbounds=True))


@imputils.lower_setattr_generic(RecordRef)
def _set_field(context: Any, builder: Any, sig: Any, args: Any, name: str) -> None:
    offset, ctype = sig.args[0].fields[name]
    place = builder.gep(args[0], [WORD(offset)], inbounds=True)
    _store(context, builder, ctype, place, args[1], sig.args[1], name)


def _array_method(function: Any, describe: Any) -> None:
    """Types `function` for arrays, with the signature that `describe(array, item)` gives."""

    class Template(templates.AbstractTemplate):
        key = function

        def generic(self, args: Any, keywords: Any) -> Any:
            fits = isinstance(args[0], ArrayRef) and all(isinstance(each, _WHOLE) for each in args[1:2])
            return describe(args[0], value_type(args[0].element)) if fits else None

    templates.infer_global(function)(Template)


_array_method(len, lambda array, item: signature(types.int64, array))
_array_method(operator.getitem, lambda array, item: signature(item, array, types.int64))
_array_method(operator.setitem, lambda array, item: signature(types.none, array, types.int64, item))


@lower_builtin(len, ArrayRef)
def _length(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.extract_value(args[0], 1)


@lower_builtin(operator.getitem, ArrayRef, types.int64)
def _get_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return _load(builder, sig.args[0].element, _element(context, builder, *args))


@lower_builtin(operator.setitem, ArrayRef, types.int64, types.Any)
def _set_item(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    place = _element(context, builder, args[0], args[1])
    _store(context, builder, sig.args[0].element, place, args[2], sig.args[2], "an array item")
    return context.get_dummy_value()


@lower_builtin("getiter", ArrayRef)
def _iterate(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    iterator = context.make_helper(builder, sig.return_type)
    iterator.array = args[0]
    iterator.next = cgutils.alloca_once_value(builder, WORD(0))
    return iterator._getvalue()


@lower_builtin("iternext", ArrayIterator)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next_item(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    iterator = context.make_helper(builder, sig.args[0], args[0])
    index = builder.load(iterator.next)
    more = builder.icmp_signed("<", index, builder.extract_value(iterator.array, 1))
    result.set_valid(more)
    with builder.if_then(more):
        # It needs no check. That lets Numba's own helpers, such as max, iterate in a context that is not ours.
        start, _, stride = cgutils.unpack_tuple(builder, iterator.array, 3)
        place = builder.gep(start, [builder.mul(index, stride)], inbounds=True)
        result.yield_(_load(builder, sig.args[0].array.element, place))
        builder.store(builder.add(index, WORD(1)), iterator.next)


@imputils.lower_constant(ArrayRef)
def _constant(context: Any, builder: Any, kind: ArrayRef, constant: Any) -> Any:
    data = cgutils.make_bytearray(bytes(constant))
    stored = cgutils.global_constant(builder.module, builder.module.get_unique_name("table"), data)
    stored.align = 8
    stored.unnamed_addr = True
    start = builder.bitcast(stored, POINTER)
    return make_array(builder, start, WORD(len(constant)), WORD(ctypes.sizeof(kind.element)))
