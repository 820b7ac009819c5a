"""The compiled twins of the primitives."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, imputils, types
from numba.core.typing import signature
from numba.extending import lower_builtin, models, register_model, type_callable, typeof_impl

from moondog.compiler import primitives
from moondog.compiler.frontend.references import BYTE, POINTER, WORD, ArrayRef, RecordRef
from moondog.compiler.records import Record, size_of

_INT = types.int64


class _RecordClass(types.Dummy):
    def __init__(self, record: type[Record]) -> None:
        self.record = record
        super().__init__(f"type[{record.__name__}]")

    @property
    def key(self) -> Any:
        return self.record


class _Bits(types.SimpleIteratorType):
    def __init__(self) -> None:
        super().__init__("bits", _INT)


@register_model(_Bits)
class _BitsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD.as_pointer())


register_model(_RecordClass)(models.OpaqueModel)
typeof_impl.register(type(Record))(lambda record, _: _RecordClass(record))


def twin(function: Any, result: Callable[..., Any]) -> Any:
    """Decorates the lowering of a function. `result` takes the arguments' types, and gives its type or signature."""
    type_callable(function)(lambda context: result)
    return lower_builtin(function, types.VarArg(types.Any))


@twin(primitives.mix, lambda key, number: signature(_INT, _INT, _INT))
def _mix(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    value = WORD(0)
    for part in args:
        value = builder.add(value, builder.mul(builder.add(part, WORD(1)), WORD(primitives.GOLDEN)))
        for shift, factor in primitives.SCRAMBLE:
            value = builder.mul(builder.xor(value, builder.lshr(value, WORD(shift))), WORD(factor))
    return builder.lshr(value, WORD(1))


@twin(primitives.count_bits, lambda members: signature(_INT, _INT))
def _count_bits(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.ctpop(args[0])


@twin(primitives.lowest_bit, lambda members: signature(_INT, _INT))
def _lowest_bit(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.cttz(args[0], cgutils.false_bit)


@twin(primitives.bits, lambda members: _Bits() if members == _INT else None)
def _bits(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return cgutils.alloca_once_value(builder, args[0])


@lower_builtin("iternext", _Bits)
@imputils.iternext_impl(imputils.RefType.UNTRACKED)
def _next_bit(context: Any, builder: Any, sig: Any, args: Any, result: Any) -> None:
    members = builder.load(args[0])
    result.set_valid(cgutils.is_not_null(builder, members))
    result.yield_(builder.cttz(members, cgutils.false_bit))
    builder.store(builder.and_(members, builder.sub(members, WORD(1))), args[0])


@twin(primitives.clear, lambda target: types.none if isinstance(target, RecordRef | ArrayRef) else None)
def _clear(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    if isinstance(sig.args[0], RecordRef):
        start = args[0]
        size = WORD(size_of(sig.args[0].record))
    else:
        start, length, stride = cgutils.unpack_tuple(builder, args[0], 3)
        size = builder.mul(length, stride)
    cgutils.memset(builder, start, size, 0)
    return context.get_dummy_value()


@twin(primitives.clear_bytes, lambda target, size: signature(types.none, target, _INT))
def _clear_bytes(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    cgutils.memset(builder, *args, 0)
    return context.get_dummy_value()


@twin(primitives.copy_bytes, lambda target, source, size: signature(types.none, target, source, _INT))
def _copy_bytes(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    cgutils.raw_memcpy(builder, *args, 1)
    return context.get_dummy_value()


@twin(primitives.local, lambda record: RecordRef(record.record) if isinstance(record, _RecordClass) else None)
def _local(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    size = size_of(sig.return_type.record)
    with builder.goto_entry_block():
        space = builder.alloca(ir.ArrayType(BYTE, size))
        space.align = 8
    start = builder.bitcast(space, POINTER)
    cgutils.memset(builder, start, WORD(size), 0)
    return start


@twin(primitives.beyond, lambda record, start, offset: RecordRef(record.record))
def _beyond(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.gep(args[1], [args[2]], inbounds=True)


@twin(primitives.further, lambda start, offset: start)
def _further(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    return builder.gep(args[0], [args[1]], inbounds=True)


@twin(primitives.prefetch, lambda start, offset, size: signature(types.none, start, _INT, _INT))
def _prefetch(context: Any, builder: Any, sig: Any, args: Any) -> Any:
    start, offset, size = args
    settings = [cgutils.int32_t(each) for each in (0, 3, 1)]  # to read, into every cache, data
    kind = ir.FunctionType(ir.VoidType(), [POINTER, *(each.type for each in settings)])
    hint = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    with cgutils.for_range_slice(builder, offset, builder.add(offset, size), WORD(primitives.CACHE_LINE)) as (at, _):
        builder.call(hint, [builder.gep(start, [at]), *settings])
    return context.get_dummy_value()
