"""Fixed-size records. One annotated class gives the memory layout and the types that mypy checks.

A record is a ctypes structure, so Python reads the same bytes as compiled code, as plain ints.
"""

import ctypes
import enum
import functools
import inspect
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, Self, TypeVar, get_args, get_origin

import numpy as np

from moondog.compiler.places import at_their_line

T = TypeVar("T")


def _cache(function: T) -> T:
    """mypy does not see that a class can be hashed."""
    return functools.cache(function)  # type: ignore[arg-type, return-value]


Int8 = Annotated[int, ctypes.c_int8]
Int16 = Annotated[int, ctypes.c_int16]
Int32 = Annotated[int, ctypes.c_int32]
UInt8 = Annotated[int, ctypes.c_uint8]
UInt16 = Annotated[int, ctypes.c_uint16]
UInt32 = Annotated[int, ctypes.c_uint32]
UInt64 = Annotated[int, ctypes.c_uint64]
Float64 = Annotated[float, ctypes.c_double]  # a plain `float` field has 32 bits

_BUILTINS = {bool: ctypes.c_bool, int: ctypes.c_int64, float: ctypes.c_float}


class NamesType(enum.EnumType):
    """Lets the compiler tell `Names` from other libraries' enums."""


class Array(Generic[T]):
    """The annotation of a run of values. Indices count from 0 only: there are no slices in rules."""

    if TYPE_CHECKING:

        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[T]: ...
        def __getitem__(self, index: int) -> T: ...
        def __setitem__(self, index: int, value: T) -> None: ...


class _Lengths(tuple[int, ...]):
    """What `sized` gives."""


def sized(*lengths: int) -> Any:
    """The lengths of an `Array` field, outermost first. `Array[Array[int]]` takes two."""
    return _Lengths(lengths)


def storage(annotation: Any, lengths: Sequence[int] = ()) -> Any:
    """The ctypes type that holds a value of this annotation."""
    if annotation is Array:
        raise TypeError("an Array needs the type of its items, as in `Array[UInt8]`")
    if get_origin(annotation) is Array:
        if not lengths:
            raise TypeError("an Array needs its length, as in `= sized(4)`")
        return storage(get_args(annotation)[0], lengths[1:]) * lengths[0]
    if get_origin(annotation) is Annotated:
        stored = get_args(annotation)[1]
        if not isinstance(stored, type):
            raise TypeError(f"a largest value goes with a byte; write `Annotated[UInt8, {stored!r}]`")
        return stored
    if isinstance(annotation, type) and issubclass(annotation, ctypes.Structure | ctypes.Array | ctypes.c_float):
        return annotation
    if isinstance(annotation, NamesType) or annotation in _BUILTINS:
        return _BUILTINS.get(annotation, ctypes.c_int16)
    kinds = "int, bool, float, a sized integer such as UInt8, a Record, or an Array of these"
    raise TypeError(f"rules have no {getattr(annotation, '__name__', annotation)}; use {kinds}")


def _field_storage(annotation: Any, given: Any) -> Any:
    """`given` is what follows the field's `=`, or None."""
    depth = 0
    item = annotation
    while get_origin(item) is Array:
        depth += 1
        (item,) = get_args(item)
    if not isinstance(given, _Lengths):
        if depth:
            raise TypeError(f"an Array needs its length, as in `= sized({', '.join('4' * depth)})`")
        return storage(annotation)
    if not given or not all(isinstance(length, int | np.integer) and length > 0 for length in given):
        raise TypeError(f"a length is a whole number of at least 1, as in `sized(4)`, unlike {list(given)}")
    if len(given) != depth and annotation is not Array:
        lengths = ", ".join(map(str, given))
        wanted = "Array[" * len(given) + "..." + "]" * len(given)
        raise TypeError(f"each length in sized needs an Array of its own, so `sized({lengths})` goes with `{wanted}`")
    return storage(annotation, given)


if TYPE_CHECKING:

    class Record:
        @classmethod
        def from_buffer(cls, source: Any) -> Self: ...
        @classmethod
        def from_buffer_copy(cls, source: Any) -> Self: ...
        def __buffer__(self, flags: int) -> memoryview: ...
        def __bytes__(self) -> bytes: ...

else:

    class _RecordType(type(ctypes.Structure)):
        def __init__(cls, *args):
            super().__init__(*args)
            cls._given = dict(getattr(cls, "_given", {}))
            annotations = inspect.get_annotations(cls, eval_str=True)
            assigned = [name for name, value in vars(cls).items() if isinstance(value, _Lengths | int | float | list)]
            stored = []
            for name in dict.fromkeys([*annotations, *(name for name in assigned if name[0].islower())]):
                try:
                    stored.append((name, cls._declare(name, annotations.get(name))))
                except TypeError as error:
                    raise TypeError(at_their_line(f"{cls.__name__}.{name}: {error}", rf"^\s*{name}\s*[:=]")) from None
            cls._fields_ = stored

        def _declare(cls, name, annotation):
            given = vars(cls).get(name)
            if annotation is None:
                example = "Array[UInt8] = sized(4)" if isinstance(given, _Lengths | list) else "int"
                raise TypeError(f"a field needs its type, as in `{name}: {example}`")
            stored = _field_storage(annotation, given)
            if name in vars(cls) and not isinstance(given, _Lengths):
                if not hasattr(cls, "_has_defaults"):
                    raise TypeError("a record starts as zeros, so it takes no default; give it its value in set_up")
                cls._given[name] = given
            return stored

    class Record(ctypes.Structure, metaclass=_RecordType):
        """Subclass and annotate the fields. A subclass starts with its parent's fields."""


class Weights(Record):
    """A record of settings, whose fields have defaults: `Style(wage=2.0)` changes one."""

    _has_defaults = True
    if TYPE_CHECKING:
        _given: ClassVar[dict[str, float]]

    def __init__(self, **changes: float) -> None:
        for name, value in (self._given | changes).items():
            getattr(self, name)  # ctypes would take any name
            setattr(self, name, value)


@_cache
def extended(parent: type[Record], **parts: Any) -> Any:
    """A record with more fields after its parent's, of these ctypes types. They may hide the parent's names."""
    return type(parent.__name__, (parent,), {"__annotations__": parts})


@_cache
def fields(record: type[Record]) -> dict[str, tuple[int, Any]]:
    """The byte offset and ctypes type of each field."""
    return {
        name: (getattr(record, name).offset, ctype)
        for parent in reversed(record.__mro__)
        for name, ctype in parent.__dict__.get("_fields_", ())
    }


def size_of(record: Any) -> int:
    """The number of bytes in a record, or in a record of this type."""
    return ctypes.sizeof(record)


@_cache
def layout(ctype: Any) -> str:
    """A text that differs between any two layouts, and is the same on every system."""
    if issubclass(ctype, Record):
        return "{" + ",".join(f"{name}:{layout(part)}" for name, (_, part) in fields(ctype).items()) + "}"
    if issubclass(ctype, ctypes.Array):
        return f"{ctype._length_}*{layout(ctype._type_)}"
    return str(np.dtype(ctype).str)


def name_of(ctype: Any) -> str:
    """A stored type's name, as an author writes it."""
    if issubclass(ctype, ctypes.Array):
        return f"Array[{name_of(ctype._type_)}]"
    if issubclass(ctype, Record):
        return str(ctype.__name__)
    name = np.dtype(ctype).name
    return {"int64": "int", "float32": "float", "bool": "bool"}.get(name) or name.title().replace("Uint", "UInt")


def to_plain(value: Any) -> Any:
    """A record, an array or a number as JSON data."""
    if isinstance(value, Record):
        return {name: to_plain(getattr(value, name)) for name in fields(type(value))}
    return [to_plain(item) for item in value] if isinstance(value, ctypes.Array) else value


class Table:
    """Marks an array that compiled code takes as a constant."""


def table(values: Any, element: Any = Int16) -> Any:
    """A constant array, nested as `values` is, for rules to index."""
    ctype = storage(element)
    data = np.array(values, dtype=ctype)
    for length in reversed(data.shape):
        ctype = ctype * length
    constant: Any = type("Table", (ctype, Table), {})
    return constant.from_buffer_copy(data.tobytes())


class Names(enum.IntEnum, metaclass=NamesType):
    """Named numbers, counted from 0. To compiled code a member is a plain integer."""

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list[Any]) -> int:
        return count

    @classmethod
    @functools.cache
    def labels(cls) -> tuple[str, ...]:
        """Each member's name in lower-case words."""
        return tuple(member.name.lower().replace("_", " ") for member in cls)
