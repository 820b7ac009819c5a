"""The few operations that rules cannot spell in Python. Each has a compiled twin in the front end."""

import ctypes
from collections.abc import Iterator
from typing import Any, TypeVar

from moondog.compiler.records import Record

R = TypeVar("R", bound=Record)

GOLDEN = 0x9E3779B97F4A7C15
SCRAMBLE = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1))  # SplitMix64's finalizer
CACHE_LINE = 64  # bytes
_WORD_MASK = 2**64 - 1


def mix(key: int, number: int) -> int:
    """Hashes two integers to 63 bits. All chance and all derived seeds come from here."""
    value = 0
    for part in (key, number):
        value = (value + (part + 1) * GOLDEN) & _WORD_MASK
        for shift, factor in SCRAMBLE:
            value = ((value ^ value >> shift) * factor) & _WORD_MASK
    return value >> 1


def count_bits(members: int) -> int:
    """The number of members of a set held as bits."""
    return members.bit_count()


def lowest_bit(members: int) -> int:
    """The smallest member of a set that is not empty."""
    return (members & -members).bit_length() - 1


def bits(members: int) -> Iterator[int]:
    """The members of a set held as bits, ascending."""
    while members:
        yield lowest_bit(members)
        members &= members - 1


def clear(target: Any) -> None:
    """Zeroes a record or an array."""
    clear_bytes(target, ctypes.sizeof(target))


def clear_bytes(target: Any, size: int) -> None:
    ctypes.memset(ctypes.byref(target), 0, size)


def copy_bytes(target: Any, source: Any, size: int) -> None:
    """Copies the first `size` bytes of one record onto another."""
    ctypes.memmove(ctypes.byref(target), ctypes.byref(source), size)


def local(record: type[R]) -> R:
    """A zeroed record on the stack, for scratch work. It must not outlive the calling rule."""
    return record.__new__(record)


def beyond(record: type[R], start: Any, offset: int) -> R:
    """The record that lies so many bytes after the start of another. Unlike an address, that holds on any device."""
    return record.from_address(ctypes.addressof(start) + offset)  # type: ignore[attr-defined, no-any-return]


def further(start: R, offset: int) -> R:
    """The record of the same kind that lies so many bytes on."""
    return beyond(type(start), start, offset)


def copy_capped(target: Any, source: Any, most: int, start: int = 0) -> None:
    """Fills an array of bytes from an unsigned array, with no item above `most`. It works on many items at once.

    It takes the items from `start` on, until either array ends.
    """
    for index in range(min(len(target), len(source) - start)):
        target[index] = min(source[start + index], most)


def unpack_bits(target: Any, members: int) -> None:
    """Sets each of up to 64 bools or bytes to whether its index is in a set. It works on many items at once."""
    for index in range(len(target)):
        target[index] = members >> index & 1


def unpack_words(target: Any, start: int, words: Any, count: int) -> None:
    """As `unpack_bits`, for the `count` bytes from `start` on, and a set that is held in an array of 64-bit words."""
    for index in range(count):
        target[start + index] = words[index >> 6] >> (index & 63) & 1


def differences(one: Any, other: Any, labels: Any, size: int) -> int:
    """The union of the labels of the bytes in which two records differ. Each byte's label is a set of 8 bits."""
    union = 0
    for index, (first, second) in enumerate(zip(bytes(one)[:size], bytes(other)[:size], strict=True)):
        union |= labels[index] * (first != second)
    return union


def widen(floats: Any, narrow: Any, scales: Any, count: int) -> None:
    """Each byte times its scale. It is worked in 32 bits, where a rule's 64 would take four times as long."""
    for index in range(count):
        floats[index] = narrow[index] * scales[index]


def prefetch(start: Any, offset: int, size: int) -> None:
    """Tells a CPU that these bytes will be wanted soon. They need not exist."""
