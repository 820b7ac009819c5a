"""What an observation's record says of its features. They are all floats, or all bytes that are scaled to floats."""

import ctypes
import functools
from collections.abc import Callable, Iterator
from typing import Annotated, Any, NamedTuple, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from moondog.compiler.records import Array, Record, fields, size_of


class Feature(NamedTuple):
    name: str
    stored: Any
    most: int
    """The byte that reads as 1: `Annotated[UInt8, most]`, 1 for a bool, and otherwise 255."""


features: Callable[[Any], list[Feature]] = functools.cache(lambda record: list(_features("", record, record)))


def _features(name: str, annotation: Any, stored: Any) -> Iterator[Feature]:
    if issubclass(stored, Record):
        hints = get_type_hints(stored, include_extras=True)
        for field, (_, part) in fields(stored).items():
            yield from _features(f"{name}.{field}".lstrip("."), hints[field], part)
    elif get_origin(annotation) is Array:
        for index in range(stored._length_):
            yield from _features(f"{name}[{index}]", get_args(annotation)[0], stored._type_)
    else:
        limits = get_args(annotation)[2:] if get_origin(annotation) is Annotated else ()
        yield Feature(name, stored, limits[0] if limits else 1 if stored is ctypes.c_bool else 255)


def is_bytes(record: Any) -> bool:
    return all(each.stored in (ctypes.c_uint8, ctypes.c_bool) for each in features(record))


def _scale(record: Any) -> NDArray[np.float32] | None:
    """What each byte is multiplied by, or None for a record of floats."""
    largest = np.array([feature.most for feature in features(record)], np.float32)
    return np.reciprocal(largest) if is_bytes(record) else None


scale: Callable[[Any], NDArray[np.float32] | None] = functools.cache(_scale)


def shapes(record: Any) -> dict[str, tuple[int, ...]]:
    """Of each field: its arrays' lengths, and then the size of the record in them, if there is one."""
    width = 1 if is_bytes(record) else 4
    found = {}
    for name, (_, stored) in fields(record).items():
        shape = []
        while issubclass(stored, ctypes.Array):
            shape.append(stored._length_)
            stored = stored._type_
        found[name] = (*shape, size_of(stored) // width) if issubclass(stored, Record) or not shape else tuple(shape)
    return found
