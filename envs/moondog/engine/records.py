"""Fixed-size records. One annotated class gives the memory layout and the types that mypy checks.

A record is a ctypes structure, so Python reads the same bytes as compiled code, as plain ints.
"""

import ctypes
import enum
import functools
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any, Generic, Self, TypeVar, get_args, get_origin

import numpy as np

T = TypeVar("T")

Int8 = Annotated[int, ctypes.c_int8]
Int16 = Annotated[int, ctypes.c_int16]
Int32 = Annotated[int, ctypes.c_int32]
UInt8 = Annotated[int, ctypes.c_uint8]
UInt16 = Annotated[int, ctypes.c_uint16]
UInt32 = Annotated[int, ctypes.c_uint32]
UInt64 = Annotated[int, ctypes.c_uint64]
Float64 = Annotated[float, ctypes.c_double]  # a plain `float` field has 32 bits

_BUILTINS = {bool: ctypes.c_bool, int: ctypes.c_int64, float: ctypes.c_float}


class Array(Generic[T]):
    """The annotation of a run of values. Indices count from 0 only: there are no slices in rules."""

    if TYPE_CHECKING:

        def __len__(self) -> int: ...
        def __iter__(self) -> Iterator[T]: ...
        def __getitem__(self, index: int) -> T: ...
        def __setitem__(self, index: int, value: T) -> None: ...


def sized(*lengths: int) -> Any:
    """The lengths of an `Array` field, outermost first."""
    return lengths


def storage(annotation: Any, lengths: Sequence[int] = ()) -> Any:
    """The ctypes type that holds a value of this annotation."""
    if get_origin(annotation) is Array:
        return storage(get_args(annotation)[0], lengths[1:]) * lengths[0]
    if get_origin(annotation) is Annotated:
        return get_args(annotation)[1]
    return _BUILTINS.get(annotation, annotation)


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
            cls._fields_ = [
                (name, storage(annotation, cls.__dict__.get(name, ())))
                for name, annotation in cls.__annotations__.items()
            ]

    class Record(ctypes.Structure, metaclass=_RecordType):
        """Subclass and annotate the fields. A subclass starts with its parent's fields."""


def fields(record: type[Record]) -> dict[str, tuple[int, Any]]:
    """The byte offset and ctypes type of each field."""
    return {
        name: (getattr(record, name).offset, ctype)
        for parent in reversed(record.__mro__)
        for name, ctype in parent.__dict__.get("_fields_", ())
    }


def size_of(record: Any) -> int:
    return ctypes.sizeof(record)


def address_of(record: Any) -> int:
    """Valid only while the caller keeps the record alive."""
    return ctypes.addressof(record)


def layout(ctype: Any) -> str:
    """A text that differs between any two layouts, and is the same on every system."""
    if issubclass(ctype, Record):
        return "{" + ",".join(f"{name}:{layout(part)}" for name, (_, part) in fields(ctype).items()) + "}"
    if issubclass(ctype, ctypes.Array):
        return f"{ctype._length_}*{layout(ctype._type_)}"
    return str(np.dtype(ctype).str)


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


class NamesType(enum.EnumType):
    """Lets the compiler tell `Names` from other libraries' enums."""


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
